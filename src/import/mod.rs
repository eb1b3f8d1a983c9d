//! Takes in problems from other tools. Each reader makes a `Plan`, and only `install` writes.

pub mod companion;
mod folder;
mod hydro;
mod install;
pub mod kattis;
pub mod listen;
mod loose;
mod pairs;
mod plain;
mod plan;
mod polygon;
mod settings;

use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::{
    build::Languages,
    exec::Cancel,
    workspace::{Case, Workspace, archive, bundled, check_id, layouts::IsSource},
};
use folder::Folder;
use plan::Plan;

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
        None => {
            let plan = pairs()?;
            plain::require_no_own_settings(&folder)?;
            plain::require_only_cases(&folder, &plan.cases, &|path| languages.knows(path))?;
            plan
        }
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

/// Refuses a folder whose cases cannot be judged rightly unless it is imported.
pub fn require_plain(
    path: &Path,
    cases: &[Case],
    is_source: IsSource<'_>,
    cancel: &Cancel,
) -> Result<()> {
    let folder = Folder::open(path, cancel)?;
    if package_reader(&folder).is_some() {
        bail!("it is a package with settings of its own; take it in with `judge import`");
    }
    plain::require_only_cases(&folder, cases, is_source)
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
