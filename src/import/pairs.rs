//! Reads a folder of inputs and answers, in any layout that loose files may have.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rustc_hash::FxHashSet;

use super::{folder::Folder, plan::Plan};
use crate::{
    files::{self, Content, readable},
    workspace::{
        layouts::{
            CPH_FOLDER, Found, IsSource, cases_at, is_case_folder, is_input, sources_with_cases,
        },
        listing::some_names,
    },
};

/// The folders beside one of these are the rest of a project, such as `src`.
const TEST_FOLDERS: [&str; 2] = ["test", "tests"];

/// A folder called `test` or `data` goes by the name of the one above it.
pub fn problem_name(folder: &Path) -> String {
    let mut names = folder.iter().rev().map(|name| readable(name.as_ref()));
    names.find(|name| !is_case_folder(name)).unwrap_or_default()
}

/// Where the folder holds several problems, `id` must be the name of one's source.
pub fn plan(folder: &Folder<'_>, id: &str, is_source: IsSource<'_>) -> Result<Plan> {
    let entries = folder.entries("")?;
    let inner = only_case_folder(folder, &entries).unwrap_or(Path::new(""));
    // Listing a folder refuses the links that lead out of it.
    let mut others = folder.files(inner)?;
    if folder.has(inner.join(CPH_FOLDER)) {
        folder.files(inner.join(CPH_FOLDER))?;
    }
    let found = cases_of(id, &folder.root, inner, is_source)?;
    if found.cases.is_empty() {
        let notes: String = found.notes.iter().map(|note| format!("\n{note}")).collect();
        bail!(
            "{} has no .in files or other cases, nor the data/sample or data/secret of a Kattis package{notes}",
            files::shown(&folder.root.join(inner))
        );
    }
    let contents = found.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
    let used: FxHashSet<&Path> = contents.filter_map(Content::path).collect();
    others.retain(|path| !used.contains(&*folder.root.join(path)));
    if inner != "" {
        others.extend(entries.iter().filter(|entry| *entry != inner).cloned());
    }
    let mut plan = Plan::new("a folder of cases");
    let mebibytes = found.memory_limit.map(|bytes| bytes as f64 / f64::from(1 << 20));
    plan.set_limits(found.time_limit.map(|time| time.as_secs_f64()), mebibytes);
    others.iter().for_each(|path| plan.leave_out(readable(path), "no part of a case"));
    plan.assumptions.extend(found.notes);
    plan.cases = found.cases;
    Ok(plan)
}

fn cases_of(id: &str, root: &Path, inner: &Path, is_source: IsSource<'_>) -> Result<Found> {
    let all = cases_at(&root.join(inner), None, is_source)?;
    let sources = sources_with_cases(root, &all.cases, is_source)?;
    let stem = |source: &PathBuf| readable(source.file_stem().unwrap_or_default().as_ref());
    match sources.iter().find(|source| stem(source).eq_ignore_ascii_case(id)) {
        Some(source) => cases_at(&root.join(inner), Some(source), is_source),
        None if sources.len() > 1 => bail!(
            "{} holds the cases of several problems; choose one with --id: {}",
            files::shown(root),
            some_names(sources.iter().map(stem))
        ),
        None => Ok(all),
    }
}

/// The sub-folder that has all the cases, if there is one. Their names then leave it out.
fn only_case_folder<'a>(folder: &Folder<'_>, entries: &'a [PathBuf]) -> Option<&'a Path> {
    let (folders, files): (Vec<_>, Vec<_>) =
        entries.iter().partition(|entry| folder.root.join(entry).is_dir());
    let mut usual = folders.iter().filter(|name| is_case_folder(&readable(name)));
    let (Some(inner), None) = (usual.next(), usual.next()) else { return None };
    let is_alone = folders.len() == 1 || TEST_FOLDERS.iter().any(|name| inner == &Path::new(name));
    let has_own = folder.has(CPH_FOLDER) || files.iter().any(|file| is_input(&readable(file)));
    (is_alone && !has_own).then_some(inner)
}
