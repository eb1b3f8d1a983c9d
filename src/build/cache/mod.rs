//! The build cache: folders of products, each found by a key and valid while what it came from
//! is unchanged. Small notes that outlive a run are kept beside them.
//!
//! `index/KEY` names a folder `products/KEY.UNIQUE.BYTES`. A folder is filled under another name
//! and its bytes never change once the index points to it, so a killed or concurrent build
//! breaks nothing. Whoever uses a folder holds a shared lock on it, which keeps it from eviction.

mod dependencies;
mod memory;
mod trim;

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    sync::Once,
    time::SystemTime,
};

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tempfile::TempDir;
use walkdir::WalkDir;

pub(super) use dependencies::{Dependencies, Scope, hash_file};
pub(super) use memory::Recent;

use crate::{
    files,
    model::{Fingerprint, parse_size},
};
use dependencies::Listed;
use memory::Turns;

/// Changes with the layout of the cache's folders.
const LAYOUT: &str = "v1";
/// Changes when the same key would stand for another entry.
const REVISION: u32 = 4;
const DEFAULT_LIMIT: u64 = 4 << 30;

pub struct Cache {
    root: PathBuf,
    limit: u64,
    /// Stands in for a cache folder that cannot be written, until the program ends.
    temporary: Option<TempDir>,
    turns: Turns,
    checked: Recent<Fingerprint, bool>,
    notes_trimmed: Once,
}

pub(super) struct Entry<T> {
    pub folder: PathBuf,
    pub facts: T,
    _lock: File,
}

pub(super) struct Draft {
    folder: TempDir,
    lock: File,
    begun: SystemTime,
}

#[derive(Serialize, Deserialize)]
struct Manifest<'a, T> {
    folder: &'a str,
    /// Each product's path in the folder and its size, which a crash or a cleaner would change.
    products: Vec<(Vec<u8>, u64)>,
    #[serde(borrow)]
    dependencies: Listed<'a>,
    facts: T,
}

/// The key of an entry. Unlike a program's fingerprint, it may hold paths, and another release
/// has other keys, since it may build in another way.
pub(super) fn entry_key(kind: &str, parts: &impl Serialize) -> Fingerprint {
    Fingerprint::of(kind, &(env!("CARGO_PKG_VERSION"), REVISION, parts))
}

impl Draft {
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// An empty list, for what is read from the making of this draft onward.
    pub fn dependencies(&self) -> Dependencies {
        Dependencies::since(self.begun)
    }
}

impl Cache {
    pub fn open() -> Result<Self> {
        let limit = match std::env::var("JUDGE_CACHE_LIMIT") {
            Ok(text) => parse_size(&text).map_err(|cause| anyhow!("JUDGE_CACHE_LIMIT: {cause}"))?,
            Err(_) => DEFAULT_LIMIT,
        };
        let chosen =
            std::env::var_os("JUDGE_CACHE_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
        let usual = chosen.or_else(|| Some(dirs::cache_dir()?.join("cantor-judge")));
        let is_usable = |root: &PathBuf| {
            let products = root.join("products");
            (products.is_dir() || fs::create_dir_all(&products).is_ok())
                && files::is_writable(&products)
        };
        if let Some(root) =
            usual.and_then(|root| std::path::absolute(root.join(LAYOUT)).ok()).filter(is_usable)
        {
            return Ok(Self::at(root, limit, None));
        }
        let temporary = TempDir::with_prefix("judge-cache-")
            .context("neither the cache folder nor the temporary folder can be written")?;
        fs::create_dir(temporary.path().join("products"))?;
        Ok(Self::at(temporary.path().to_owned(), limit, Some(temporary)))
    }

    fn at(root: PathBuf, limit: u64, temporary: Option<TempDir>) -> Self {
        let (turns, checked) = Default::default();
        Self { root, limit, temporary, turns, checked, notes_trimmed: Once::new() }
    }

    pub fn folder(&self) -> &Path {
        &self.root
    }

    pub fn is_temporary(&self) -> bool {
        self.temporary.is_some()
    }

    /// A place for a small file that outlives a run. Those written longest ago go first.
    pub fn note_path(&self, key: &Fingerprint) -> PathBuf {
        self.notes_trimmed.call_once(|| self.trim_notes());
        self.root.join("notes").join(key.as_str())
    }

    pub(super) fn holds(&self, path: &Path) -> bool {
        path.starts_with(&self.root)
    }

    /// Anything amiss with an entry is a miss.
    pub(super) fn find<T: DeserializeOwned>(&self, key: &Fingerprint) -> Option<Entry<T>> {
        let index = fs::read(self.index_path(key.as_str())).ok()?;
        let manifest: Manifest<'_, T> = postcard::from_bytes(&index).ok()?;
        let folder = self.root.join("products").join(manifest.folder);
        let lock = File::open(&folder).ok()?;
        lock.lock_shared().ok()?;
        let is_whole = |(path, size): &(Vec<u8>, u64)| {
            fs::metadata(folder.join(files::path_of(path))).is_ok_and(|found| found.len() == *size)
        };
        if !(manifest.products.iter().all(is_whole)
            && manifest.dependencies.still_hold(&self.checked))
        {
            return None;
        }
        // Eviction goes by this time. Another user's entry cannot be touched, which is harmless.
        let _ = lock.set_modified(SystemTime::now());
        Some(Entry { folder, facts: manifest.facts, _lock: lock })
    }

    /// The entry for a key, which `make` publishes if there is none. Of several threads that ask,
    /// one makes it.
    pub(super) fn find_or_make<T: DeserializeOwned>(
        &self,
        key: &Fingerprint,
        make: impl FnOnce() -> Result<Entry<T>>,
    ) -> Result<Entry<T>> {
        self.turns.take(key, || self.find(key).map_or_else(make, Ok))
    }

    /// A folder that holds these files, for programs that cannot read embedded ones.
    pub(super) fn unpack(&self, embedded: &[(&Path, &[u8])]) -> Result<Entry<()>> {
        let contents: Vec<_> =
            embedded.iter().map(|(path, bytes)| (path, Fingerprint::of_bytes(bytes))).collect();
        let key = entry_key("unpacked files", &contents);
        self.find_or_make(&key, || {
            let draft = self.draft()?;
            for (path, bytes) in embedded {
                files::create(&draft.folder().join(path), *bytes)?;
            }
            self.publish(&key, draft.dependencies(), draft, ())
        })
    }

    pub(super) fn draft(&self) -> Result<Draft> {
        let folder = TempDir::with_prefix_in("draft-", self.root.join("products"))
            .with_context(|| self.cannot_write())?;
        let lock = File::open(folder.path())?;
        lock.lock_shared()?;
        // The file system's clock, which is the one that stamps the sources.
        Ok(Draft { begun: lock.metadata()?.modified()?, folder, lock })
    }

    /// Makes a draft the entry for its key. If its dependencies are not settled, it serves this
    /// once and is not indexed.
    pub(super) fn publish<T: Serialize>(
        &self,
        key: &Fingerprint,
        dependencies: Dependencies,
        draft: Draft,
        facts: T,
    ) -> Result<Entry<T>> {
        let mut products = Vec::new();
        for product in WalkDir::new(draft.folder()) {
            let product = product?;
            if product.file_type().is_file() {
                products.push((
                    product.relative_path().as_os_str().as_encoded_bytes().to_vec(),
                    product.metadata()?.len(),
                ));
            }
        }
        let size: u64 = products.iter().map(|(_, size)| size).sum();
        let unique =
            draft.folder().file_name().unwrap_or_default().to_string_lossy().replace("draft-", "");
        let name = format!("{key}.{unique}.{size}");
        let folder = self.root.join("products").join(&name);
        fs::rename(draft.folder(), &folder).with_context(|| self.cannot_write())?;
        if dependencies.is_settled {
            dependencies.list(|dependencies| {
                let manifest = Manifest { folder: &name, products, dependencies, facts: &facts };
                files::replace(&self.index_path(key.as_str()), &postcard::to_stdvec(&manifest)?)
                    .with_context(|| self.cannot_write())
            })?;
        }
        self.trim_products();
        Ok(Entry { folder, facts, _lock: draft.lock })
    }

    fn index_path(&self, key: &str) -> PathBuf {
        self.root.join("index").join(key)
    }

    fn cannot_write(&self) -> String {
        format!(
            "cannot write to the cache in {}; JUDGE_CACHE_DIR can name another place",
            self.root.display()
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cache_of(limit: u64) -> Cache {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("products")).unwrap();
        Cache::at(folder.path().to_owned(), limit, Some(folder))
    }

    #[test]
    fn notes_are_bounded_and_push_no_build_out() {
        let cache = cache_of(16 * 10 * 4096);
        let (key, draft) = (Fingerprint::of("build", &0), cache.draft().unwrap());
        drop(cache.publish(&key, draft.dependencies(), draft, ()).unwrap());
        let notes: Vec<_> =
            (0..200).map(|n| cache.note_path(&Fingerprint::of("note", &n))).collect();
        for (second, note) in (0..).zip(&notes) {
            files::replace(note, b"note").unwrap();
            let written = SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(second);
            File::open(note).unwrap().set_modified(written).unwrap();
        }
        fs::remove_file(cache.root.join("notes-trimmed")).unwrap();
        cache.trim_notes();
        cache.trim_products();
        assert_eq!(
            Vec::from_iter(notes.iter().filter(|note| note.exists())),
            Vec::from_iter(&notes[190..])
        );
        assert!(cache.find::<()>(&key).is_some());
    }

    #[test]
    fn two_thousand_static_programs_fit() {
        let cache = cache_of(DEFAULT_LIMIT);
        let products = cache.root.join("products");
        for number in 0..2000 {
            fs::create_dir(products.join(format!("{number}.x.2000000"))).unwrap();
        }
        cache.trim_products();
        assert_eq!(fs::read_dir(products).unwrap().count(), 2000);
    }
}
