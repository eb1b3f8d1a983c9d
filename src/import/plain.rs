//! Makes sure that a folder of plain cases holds nothing else that decides a verdict.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use super::folder::Folder;
use crate::{
    files,
    workspace::{CONFIG_FILE, Case, layouts::IsSource},
};

/// Files that only a package has.
const PACKAGE_FILES: [&str; 5] =
    ["problem.xml", "config.yaml", "config.yml", "data/sample", "data/secret"];
/// The settings of LibreOJ, UOJ and DMOJ.
const UNREAD_SETTINGS: [&str; 3] = ["data.yml", "problem.conf", "init.yml"];
const CHECKER_WORDS: [&str; 5] = ["chk", "check", "checker", "spj", "interactor"];
const DECIDING_KEYS: [&str; 9] = [
    "time_limit",
    "memory_limit",
    "output_limit",
    "languages",
    "checker",
    "interactor",
    "files",
    "site",
    "groups",
];

/// For an import, which writes a new `problem.yaml`.
pub fn require_no_own_settings(folder: &Folder<'_>) -> Result<()> {
    let Some(file) = folder.find("", CONFIG_FILE)? else { return Ok(()) };
    if let Some(key) = folder.keys(&file)?.iter().find(|key| DECIDING_KEYS.contains(&key.as_str()))
    {
        bail!(
            "an import would lose `{key}` in {}. Use the folder as it is, with --cases, or copy \
             the settings to problems/ID and the cases to cases/ID",
            files::shown(&folder.root.join(file))
        );
    }
    Ok(())
}

/// Refuses cases that come with a checker or with settings, since they would be judged without.
pub fn require_only_cases(
    folder: &Folder<'_>,
    cases: &[Case],
    is_source: IsSource<'_>,
) -> Result<()> {
    let inputs = cases.iter().filter_map(|case| case.input.path()?.strip_prefix(&folder.root).ok());
    for inner in inputs.flat_map(|input| input.ancestors().skip(1)).collect::<BTreeSet<_>>() {
        if PACKAGE_FILES.iter().any(|name| folder.has(inner.join(name))) {
            bail!(
                "{} is a problem of its own; unpack it if need be, and import it alone",
                inner.display()
            );
        }
        if let Some(name) = UNREAD_SETTINGS.iter().find(|name| folder.has(inner.join(name))) {
            return refuse_settings(folder, &inner.join(name));
        }
        if let Some(checker) = checker_in(folder, inner, is_source)? {
            bail!(
                "{} looks like a checker, and the cases would be judged without it. Move it away, \
                 or write a config.yaml beside the cases with the lines `checker_type: testlib` \
                 and `checker: {}`",
                files::shown(&folder.root.join(&checker)),
                checker.strip_prefix(inner)?.display()
            );
        }
    }
    Ok(())
}

pub fn refuse_settings<T>(folder: &Folder<'_>, file: &Path) -> Result<T> {
    bail!(
        "{} holds another judge's settings, which cannot be read. Move it away, and write its \
         limits, checker and points in problem.yaml afterwards",
        files::shown(&folder.root.join(file))
    )
}

/// A source such as `sum_spj.cpp`, or any source in a folder such as `checker`.
fn checker_in(
    folder: &Folder<'_>,
    inner: &Path,
    is_source: IsSource<'_>,
) -> Result<Option<PathBuf>> {
    let is_named = |path: &PathBuf| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        stem.split(['_', '-', '.']).any(|word| CHECKER_WORDS.contains(&word))
    };
    for entry in folder.entries(inner)?.into_iter().filter(is_named) {
        let mut paths = folder.entries(&entry)?.into_iter().chain([entry]);
        if let Some(source) = paths.find(|path| is_source(&folder.root.join(path))) {
            return Ok(Some(source));
        }
    }
    Ok(None)
}
