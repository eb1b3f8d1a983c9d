//! Lists the files that people mean to have in a folder.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use crate::{
    files::{self, readable},
    model::words::{self, natural},
};

const DEEPEST_FOLDER: usize = 32;
const MOST_ENTRIES: usize = 2_000_000;
const MOST_NAMES: usize = 5;

#[derive(Clone, Debug)]
pub struct Entry {
    /// The path from the folder that was listed, as [`readable`] text.
    pub name: String,
    pub path: PathBuf,
}

/// What systems leave in folders and archives unasked.
pub fn is_litter(name: &str) -> bool {
    name.starts_with("._")
        || ["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__"].contains(&name)
}

/// A folder's visible files, and its visible folders.
pub fn files_and_folders(folder: &Path) -> Result<(Vec<Entry>, Vec<Entry>)> {
    let failure = || format!("cannot list {}", files::shown(folder));
    let (mut files, mut folders) = (Vec::new(), Vec::new());
    for entry in fs::read_dir(or_here(folder)).with_context(failure)? {
        let entry = entry.with_context(failure)?;
        let file = entry.file_name();
        let (name, path) = (readable(file.as_ref()), folder.join(file));
        if !name.starts_with('.') && !is_litter(&name) {
            let kind = entry.file_type().with_context(failure)?;
            let is_folder = kind.is_dir() || (kind.is_symlink() && path.is_dir());
            if is_folder { &mut folders } else { &mut files }.push(Entry { name, path });
        }
    }
    Ok((files, folders))
}

/// The visible files at any depth below a folder.
pub fn files_below(folder: &Path) -> Result<Vec<Entry>> {
    let mut found = Vec::new();
    let walk = WalkDir::new(or_here(folder)).follow_links(true).min_depth(1).into_iter();
    for (count, entry) in walk.filter_entry(|entry| !entry.is_hidden()).enumerate() {
        let entry = entry.with_context(|| format!("cannot list {}", files::shown(folder)))?;
        if entry.depth() > DEEPEST_FOLDER {
            bail!("{} has folders nested more than {DEEPEST_FOLDER} deep", files::shown(folder));
        }
        if count >= MOST_ENTRIES {
            let most = words::grouped(MOST_ENTRIES);
            bail!("{} holds more than {most} files", files::shown(folder));
        }
        if !entry.file_type().is_dir() {
            found.push(Entry { name: readable(entry.relative_path()), path: entry.into_path() });
        }
    }
    Ok(found)
}

/// The parent of a bare file name is empty.
fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// The first few names in natural order, and how many more there are.
pub fn some_names(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names: Vec<_> = names.into_iter().collect();
    names.sort_unstable_by(|first, second| natural(first.as_ref(), second.as_ref()));
    let shown =
        names.iter().take(MOST_NAMES).map(|name| words::printable(name.as_ref().as_bytes()));
    let list = shown.collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(MOST_NAMES) {
        0 => list,
        more => format!("{list} and {} more", words::grouped(more)),
    }
}
