//! Someone else's folder. Nothing in it is read before it is known to be a plain file that is
//! really inside it.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs,
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use serde::de::{DeserializeOwned, IgnoredAny};
use walkdir::WalkDir;

use crate::{
    exec::{Cancel, Cancelled},
    files::{self, Content, LARGEST_CASE},
    model::words,
    workspace::{Case, CaseFilter, cases_in},
    yaml,
};

const MOST_ENTRIES: usize = 2_000_000;
const MOST_BYTES: u64 = 32 << 30;
/// Links to folders that hold such links can multiply a few files without end.
const MOST_VISITS: usize = 100;

pub struct Folder<'a> {
    /// Free of links.
    pub root: PathBuf,
    cancel: &'a Cancel,
}

impl<'a> Folder<'a> {
    pub fn open(path: &Path, cancel: &'a Cancel) -> Result<Self> {
        let root =
            path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
        if !root.is_dir() {
            bail!("{} is not a folder or a zip", path.display());
        }
        Ok(Self { root, cancel })
    }

    pub fn has(&self, relative: impl AsRef<Path>) -> bool {
        self.root.join(relative).symlink_metadata().is_ok()
    }

    /// Where a path leads, if that is a visible part of this folder.
    fn confined(&self, path: &Path) -> Result<PathBuf> {
        let real =
            path.canonicalize().with_context(|| format!("cannot read {}", files::shown(path)))?;
        let is_hidden =
            |inner: &Path| inner.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        if real != path && real.strip_prefix(&self.root).map_or(true, is_hidden) {
            bail!(
                "{} is a link to {}, which is no part of what is imported; if you trust it, import a copy made with `cp -rL`",
                files::shown(path),
                real.display()
            );
        }
        Ok(real)
    }

    /// A file that the folder's own settings name.
    pub fn file(&self, relative: impl AsRef<Path>) -> Result<Content> {
        let relative = relative.as_ref();
        let is_visible = |part| match part {
            Component::Normal(name) => !name.as_encoded_bytes().starts_with(b"."),
            other => other == Component::CurDir,
        };
        if !relative.components().all(is_visible) {
            bail!("{} is no part of what is imported", relative.display());
        }
        let path = self.root.join(relative);
        self.confined(&path)?;
        files::require_file(&path, LARGEST_CASE).map(|()| Content::File(path))
    }

    /// A YAML file. A missing one says nothing.
    pub fn settings<T: DeserializeOwned + Default>(&self, relative: impl AsRef<Path>) -> Result<T> {
        let name = files::shown(&self.root.join(&relative));
        yaml::read(&self.text(relative)?.unwrap_or_default().into(), &name)
    }

    /// The keys at the top of a YAML file.
    pub fn keys(&self, relative: impl AsRef<Path>) -> Result<Vec<String>> {
        Ok(self.settings::<BTreeMap<String, IgnoredAny>>(relative)?.into_keys().collect())
    }

    /// The entry of a sub-folder that has this name, in any capitals.
    pub fn find(&self, inner: &str, name: &str) -> Result<Option<PathBuf>> {
        let is_it =
            |path: &PathBuf| path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name));
        Ok(self.entries(inner)?.into_iter().find(is_it))
    }

    /// A small file's text, if there is such a file.
    pub fn text(&self, relative: impl AsRef<Path>) -> Result<Option<Vec<u8>>> {
        if !self.has(&relative) {
            return Ok(None);
        }
        let path = self.root.join(relative);
        self.confined(&path)?;
        files::require_file(&path, yaml::LARGEST_FILE)?;
        Content::File(path).read().map(Some)
    }

    /// The visible entries of a sub-folder, in natural order; none if it is no folder.
    pub fn entries(&self, relative: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let path = self.root.join(&relative);
        if !path.is_dir() {
            return Ok(Vec::new());
        }
        let mut names = fs::read_dir(self.confined(&path)?)
            .and_then(|listing| {
                listing.map(|entry| Ok(entry?.file_name())).collect::<Result<Vec<_>, _>>()
            })
            .with_context(|| format!("cannot list {}", files::shown(&path)))?;
        names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
        names.sort_by(|first, second| {
            words::natural(&first.to_string_lossy(), &second.to_string_lossy())
        });
        Ok(names.iter().map(|name| relative.as_ref().join(name)).collect())
    }

    /// The visible files at or below a path, sorted, each by its path from the root.
    pub fn files(&self, relative: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let start = self.root.join(relative);
        self.confined(&start)?;
        let (mut found, mut bytes) = (Vec::new(), 0);
        let mut visits: HashMap<PathBuf, usize> = HashMap::new();
        let walk = WalkDir::new(&start).follow_links(true).into_iter();
        for (count, entry) in
            walk.filter_entry(|entry| entry.depth() == 0 || !entry.is_hidden()).enumerate()
        {
            if self.cancel.is_cancelled() {
                return Err(Cancelled.into());
            }
            let entry = entry.with_context(|| format!("cannot list {}", files::shown(&start)))?;
            let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
            let real = entry.path_is_symlink().then(|| self.confined(path)).transpose()?;
            if is_folder
                && let Some(real) = real
                && *visits.entry(real.clone()).and_modify(|visits| *visits += 1).or_insert(1)
                    > MOST_VISITS
            {
                bail!("links lead to {} more than {MOST_VISITS} times", files::shown(&real));
            }
            if !is_folder {
                files::require_file(path, LARGEST_CASE)?;
                bytes += fs::metadata(path)?.len();
                found.push(path.strip_prefix(&self.root)?.to_owned());
            }
            if count > MOST_ENTRIES || bytes > MOST_BYTES {
                let (entries, size) = (words::grouped(MOST_ENTRIES), MOST_BYTES >> 30);
                bail!("{} holds more than {entries} files or {size} GiB", files::shown(&start));
            }
        }
        found.sort_unstable_by(|first, second| first.as_os_str().cmp(second.as_os_str()));
        Ok(found)
    }

    /// The cases below a sub-folder, and the files there that belong to none.
    pub fn cases(&self, relative: impl AsRef<Path>) -> Result<(Vec<Case>, Vec<PathBuf>)> {
        let mut others = self.files(&relative)?;
        let cases = cases_in(&self.root.join(relative), &CaseFilter::default())?;
        let used: HashSet<&Path> = cases
            .iter()
            .flat_map(|case| case.answer.iter().chain([&case.input]))
            .filter_map(|content| match content {
                Content::File(path) => path.strip_prefix(&self.root).ok(),
                Content::Bytes(_) => None,
            })
            .collect();
        others.retain(|path| !used.contains(path.as_path()));
        Ok((cases, others))
    }
}
