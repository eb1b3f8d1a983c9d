//! Takes in problems from other tools. Each reader makes a `Plan`, and only `install` writes.

pub mod companion;
mod folder;
mod hydro;
mod install;
pub mod kattis;
pub mod listen;
mod loose;
mod pairs;
mod plan;
mod polygon;
mod settings;

use std::{
    collections::BTreeSet,
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result, bail};

use crate::{
    build::Languages,
    exec::Cancel,
    files,
    workspace::{Case, Workspace, archive, bundled, check_id},
};
use folder::Folder;
use plan::Plan;

/// Files that only a package has, and that a folder of plain cases would lose.
const PACKAGE_FILES: [&str; 5] =
    ["problem.xml", "config.yaml", "config.yml", "data/sample", "data/secret"];
const CHECKER_NAMES: [&str; 4] = ["chk", "checker", "spj", "interactor"];

type Reader = fn(&Folder<'_>, &Languages) -> Result<Plan>;

pub struct Imported {
    pub id: String,
    /// The new `problem.yaml`. None if the problem was there, and could only gain cases.
    pub config: Option<PathBuf>,
    pub cases: usize,
    pub solutions: usize,
    /// What was assumed, and what was left out.
    pub notes: Vec<String>,
}

/// Takes in a folder or a zip, in any format that is known.
pub fn from_folder(
    workspace: &Workspace,
    path: &Path,
    id: Option<&str>,
    languages: &Languages,
    cancel: &Cancel,
) -> Result<Imported> {
    let unpacked = path.is_file().then(|| archive::unpack(path, cancel)).transpose()?;
    let folder = Folder::open(unpacked.as_ref().map_or(path, |zip| zip.root()), cancel)?;
    let id = match id {
        Some(id) => id.to_owned(),
        None if unpacked.is_some() => problem_name(&path::absolute(path)?.with_extension("")),
        None => problem_name(&folder.root),
    };
    check_id(&id).context("choose an id with --id")?;
    let package = package_reader(&folder);
    let pairs = || pairs::plan(&folder, &id, &|path| languages.knows(path));
    if bundled::config(&id).is_some() && package.is_none() {
        return install::add_cases(workspace, &id, pairs()?, cancel);
    }
    if is_taken(workspace, &id) {
        bail!("there is a problem {id} already; choose another id with --id");
    }
    let plan = match package {
        Some(read) => read(&folder, languages)?,
        None => without_checker(pairs()?, &folder, languages)?,
    };
    install::create(workspace, &id, plan, cancel)
}

/// Polygon ends a package's name with `$linux`, and Hydro keeps its data in `testdata`.
fn problem_name(path: &Path) -> String {
    let outer = if path.ends_with("testdata") { path.parent().unwrap_or(path) } else { path };
    pairs::problem_name(outer).split('$').next().unwrap_or_default().to_owned()
}

fn package_reader(folder: &Folder<'_>) -> Option<Reader> {
    if kattis::is_package(folder) {
        Some(kattis::read)
    } else if polygon::is_package(folder) {
        Some(polygon::read)
    } else if hydro::is_package(folder) {
        Some(hydro::read)
    } else {
        None
    }
}

fn without_checker(plan: Plan, folder: &Folder<'_>, languages: &Languages) -> Result<Plan> {
    require_no_checker(folder, &plan.cases, languages)?;
    Ok(plan)
}

/// Refuses a folder whose cases cannot be judged rightly unless it is imported.
pub fn require_plain(
    path: &Path,
    cases: &[Case],
    languages: &Languages,
    cancel: &Cancel,
) -> Result<()> {
    let folder = Folder::open(path, cancel)?;
    if package_reader(&folder).is_some() {
        bail!("it is a package with settings of its own; take it in with `judge import`");
    }
    require_no_checker(&folder, cases, languages)
}

/// Refuses cases that come with a checker, since they would be judged without it.
fn require_no_checker(folder: &Folder<'_>, cases: &[Case], languages: &Languages) -> Result<()> {
    let inputs = cases.iter().filter_map(|case| case.input.path()?.strip_prefix(&folder.root).ok());
    for inner in inputs.flat_map(|input| input.ancestors().skip(1)).collect::<BTreeSet<_>>() {
        if PACKAGE_FILES.iter().any(|name| folder.has(inner.join(name))) {
            bail!(
                "{} is a problem of its own; unpack it if need be, and import it alone",
                inner.display()
            );
        }
        let is_checker = |path: &&PathBuf| {
            let stem = path.file_stem().unwrap_or_default();
            languages.knows(path)
                && CHECKER_NAMES.iter().any(|name| stem.eq_ignore_ascii_case(name))
        };
        if let Some(checker) = folder.entries(inner)?.iter().find(is_checker) {
            bail!(
                "{} looks like a checker, and the cases would be judged without it. Move it away, \
                 or write a config.yaml beside it with the lines `checker_type: testlib` and \
                 `checker: {}`",
                files::shown(&folder.root.join(checker)),
                checker.file_name().unwrap_or_default().display()
            );
        }
    }
    Ok(())
}

/// A page that is sent again adds its new cases. Another page with the same name gets a number.
pub fn from_companion(workspace: &Workspace, json: &[u8], cancel: &Cancel) -> Result<Imported> {
    let page = companion::parse(json)?;
    let mut id = page.id.clone();
    for number in 2.. {
        if !is_taken(workspace, &id) {
            break;
        }
        if page.id_is_exact || page.plan.was_written_to(&workspace.problem_folder(&id)) {
            return install::add_cases(workspace, &id, page.plan, cancel);
        }
        id = format!("{}-{number}", page.id);
    }
    install::create(workspace, &id, page.plan, cancel)
}

fn is_taken(workspace: &Workspace, id: &str) -> bool {
    let folders = [workspace.problem_folder(id), workspace.cases_folder(id)];
    check_id(id).is_err()
        || bundled::config(id).is_some()
        || folders.iter().any(|folder| folder.symlink_metadata().is_ok())
}
