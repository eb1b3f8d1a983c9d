//! Finds the files that a program reads, to be built or to import, where no compiler lists them
//! all. Each way may find too many, and says so where it could find too few.

pub mod depfile;
pub mod includes;
mod mentions;
mod python;

use std::{
    collections::BTreeSet,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::{
    cache::{Recent, hash_file},
    language::{Language, Reads},
    source::Source,
    toolchain::Toolchain,
};
use crate::model::Fingerprint;

/// Past this many, a program's files count as unknown.
pub const MOST_FILES: usize = 2000;
pub const LARGEST_SOURCE: u64 = 16 << 20;

/// One of the user's files.
#[derive(Clone, Serialize, Deserialize)]
pub struct OwnFile {
    pub path: OsString,
    /// What the program knows it by, which is the same in every checkout.
    pub name: String,
    pub hash: Fingerprint,
}

impl OwnFile {
    /// A file that is known by its path from `root`.
    pub fn under(root: &Path, path: &Path) -> Self {
        Self {
            path: path.into(),
            name: path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned(),
            hash: hash_file(path).unwrap_or_default(),
        }
    }
}

/// What a program may load that its build does not show. It is looked for anew each time.
#[derive(Default)]
pub struct Imports {
    pub files: Vec<OwnFile>,
    /// The names and versions of installed packages.
    pub packages: BTreeSet<String>,
    /// It may load other files too.
    pub is_partial: bool,
}

/// The names in folders, which many sources share.
#[derive(Default)]
pub struct Listings(Recent<PathBuf, Arc<BTreeSet<String>>>);

impl Listings {
    fn of(&self, folder: &Path) -> Arc<BTreeSet<String>> {
        self.0.get(&folder.to_owned(), || {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            Arc::new(entries.filter_map(|entry| entry.file_name().into_string().ok()).collect())
        })
    }
}

pub fn imports(
    language: &Language,
    source: &Source,
    toolchain: &Toolchain,
    listings: &Listings,
) -> Imports {
    match language.reads() {
        Reads::Python => python::imports(language, source, &toolchain.libraries, listings),
        Reads::Mentioned => mentions::imports(source, listings),
        Reads::Includes | Reads::Listed | Reads::Nothing => Imports::default(),
    }
}

/// The files at or under a path, in order and without hidden ones. None if they are too many.
pub fn files_under(path: &Path) -> Option<Vec<PathBuf>> {
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| {
        let name = entry.file_name().as_encoded_bytes();
        entry.depth() == 0 || !(name.starts_with(b".") || name == b"__pycache__")
    });
    let entries: Vec<_> = entries.flatten().take(MOST_FILES + 1).collect();
    if entries.len() > MOST_FILES {
        return None;
    }
    let files = entries.into_iter().filter(|entry| entry.file_type().is_file());
    Some(files.map(|entry| entry.into_path()).collect())
}

/// Cases, answers and reports lie beside sources too, and are no part of a program.
fn may_be_code(path: &Path) -> bool {
    const DATA: [&str; 9] = ["in", "out", "ans", "txt", "yaml", "json", "html", "xml", "md"];
    path.extension().is_some_and(|end| !DATA.iter().any(|data| end.eq_ignore_ascii_case(data)))
}

/// The text of a file that is small enough to be a source.
fn text_of(path: &Path) -> Option<String> {
    crate::files::require_file(path, LARGEST_SOURCE).ok()?;
    Some(super::source::decoded(&fs::read(path).ok()?))
}

/// The files that a command's words name, such as a library or a class path, and those in the
/// folders that it searches for them. None if they are too many.
pub fn named_by_flags(flags: &[String], home: &Path) -> Option<Vec<PathBuf>> {
    const SEARCHED: [&str; 6] =
        ["-L", "-cp", "-classpath", "--class-path", "-sourcepath", "--source-path"];
    let mut found = Vec::new();
    for (at, flag) in flags.iter().enumerate() {
        let is_searched =
            flag.starts_with("-L") || (at > 0 && SEARCHED.contains(&flags[at - 1].as_str()));
        for word in flag.trim_start_matches("-L").split([':', '=', ',']) {
            let path = home.join(word.trim_start_matches('@').trim_end_matches('*'));
            if path.is_file() || (is_searched && !word.is_empty()) {
                found.extend(files_under(&path)?);
            }
        }
    }
    Some(found)
}
