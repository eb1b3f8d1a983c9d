//! The problems and cases that are embedded in the binary.

use std::path::Path;

use include_dir::{Dir, DirEntry, include_dir};

use crate::files::Content;

pub static PROBLEMS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/problems");
pub static CASES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/cases");

pub type Embedded = (&'static Path, &'static [u8]);

/// Every file below a folder, with its path from the top of `root`.
pub fn files_in(root: &'static Dir<'static>, folder: &Path) -> Vec<Embedded> {
    let start = if folder.as_os_str().is_empty() { Some(root) } else { root.get_dir(folder) };
    let mut pending: Vec<&Dir<'_>> = start.into_iter().collect();
    let mut files = Vec::new();
    while let Some(folder) = pending.pop() {
        for entry in folder.entries() {
            match entry {
                DirEntry::Dir(inner) => pending.push(inner),
                DirEntry::File(file) => files.push((file.path(), file.contents())),
            }
        }
    }
    files
}

pub fn config(id: &str) -> Option<Content> {
    PROBLEMS
        .get_file(Path::new(id).join(super::CONFIG_FILE))
        .map(|file| Content::Bytes(file.contents().into()))
}

pub fn ids() -> impl Iterator<Item = String> {
    PROBLEMS
        .dirs()
        .map(|folder| folder.path().display().to_string())
        .filter(|id| config(id).is_some())
}
