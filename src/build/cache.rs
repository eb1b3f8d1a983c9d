//! The build cache: folders of products, each found by a key and valid while the files that
//! it came from are unchanged.
//!
//! `index/KEY` names a folder `products/KEY.UNIQUE.BYTES`. A folder is filled under another name
//! and its bytes never change once the index points to it, so a killed or concurrent build
//! breaks nothing. Whoever uses a folder holds a shared lock on it, which keeps it from eviction.

use std::{
    collections::HashMap,
    fs::{self, File},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::{Duration, SystemTime},
};

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::{
    files, locked,
    model::{parse_size, short_hash},
};

/// Changes with the layout of the cache.
const LAYOUT: &str = "v1";
const DEFAULT_LIMIT: u64 = 1 << 30;
/// Each entry counts as at least this share of the limit, which bounds their number.
const MOST_ENTRIES: u64 = 1000;
/// A file changed within this time could change again without its times showing it.
const CLOCK_GRAIN: Duration = Duration::from_secs(2);
/// A draft has its lock by this age, unless its owner is dead.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);

pub struct Cache {
    root: PathBuf,
    limit: u64,
    /// Stands in for a cache folder that cannot be written, until the program ends.
    temporary: Option<TempDir>,
}

/// Makes threads that want the same cache entry take turns, so that it is built once.
#[derive(Default)]
pub struct Turns(Mutex<HashMap<String, Arc<Mutex<()>>>>);

impl Turns {
    pub fn take<T>(&self, key: &str, work: impl FnOnce() -> T) -> T {
        let turn = locked(&self.0).entry(key.to_owned()).or_default().clone();
        let _held = locked(&turn);
        work()
    }
}

pub struct Entry<T> {
    pub folder: PathBuf,
    pub facts: T,
    _lock: File,
}

pub struct Draft {
    folder: TempDir,
    lock: File,
    begun: SystemTime,
}

#[derive(Serialize, Deserialize)]
struct Manifest<T> {
    folder: String,
    /// Each product's path in the folder and its size, which a crash or a cleaner would change.
    products: Vec<(Vec<u8>, u64)>,
    sources: Vec<Source>,
    facts: T,
}

/// A file that an entry was made from.
#[derive(Clone, Serialize, Deserialize)]
struct Source {
    path: Vec<u8>,
    stamp: Option<Stamp>,
    hash: [u8; 32],
}

/// What is enough to tell, without reading it, that a file is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    inode: u64,
    size: u64,
    changed: SystemTime,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        let changed = SystemTime::UNIX_EPOCH
            + Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
        Some(Self { inode: metadata.ino(), size: metadata.len(), changed })
    }
}

fn path_of(bytes: &[u8]) -> &Path {
    Path::new(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes))
}

fn hash_file(path: &Path) -> Option<[u8; 32]> {
    Some(blake3::Hasher::new().update_reader(File::open(path).ok()?).ok()?.finalize().into())
}

impl Source {
    fn path(&self) -> &Path {
        path_of(&self.path)
    }

    fn is_unchanged(&self) -> bool {
        Stamp::of(self.path()).is_some_and(|stamp| {
            Some(stamp) == self.stamp || hash_file(self.path()) == Some(self.hash)
        })
    }
}

/// The key for whatever these values, in their debug form, determine.
pub fn key(parts: impl std::fmt::Debug) -> String {
    short_hash(blake3::hash(format!("{} {parts:?}", env!("CARGO_PKG_VERSION")).as_bytes()))
}

impl Draft {
    pub fn folder(&self) -> &Path {
        self.folder.path()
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
                && rustix::fs::access(&products, rustix::fs::Access::WRITE_OK).is_ok()
        };
        if let Some(root) =
            usual.and_then(|root| std::path::absolute(root.join(LAYOUT)).ok()).filter(is_usable)
        {
            return Ok(Self { root, limit, temporary: None });
        }
        let temporary = TempDir::with_prefix("judge-cache-")
            .context("neither the cache folder nor the temporary folder can be written")?;
        fs::create_dir(temporary.path().join("products"))?;
        Ok(Self { root: temporary.path().to_owned(), limit, temporary: Some(temporary) })
    }

    pub fn is_temporary(&self) -> bool {
        self.temporary.is_some()
    }

    /// A place for a small file that outlives a run.
    pub fn note_path(&self, key: &impl std::fmt::Display) -> PathBuf {
        self.root.join("notes").join(key.to_string())
    }

    /// Anything amiss with an entry is a miss.
    pub fn find<T: DeserializeOwned>(&self, key: &str) -> Option<Entry<T>> {
        let manifest: Manifest<T> =
            postcard::from_bytes(&fs::read(self.index_path(key)).ok()?).ok()?;
        let folder = self.root.join("products").join(manifest.folder);
        let lock = File::open(&folder).ok()?;
        lock.lock_shared().ok()?;
        let is_whole = |(path, size): &(Vec<u8>, u64)| {
            fs::metadata(folder.join(path_of(path))).is_ok_and(|found| found.len() == *size)
        };
        if !(manifest.products.iter().all(is_whole)
            && manifest.sources.iter().all(Source::is_unchanged))
        {
            return None;
        }
        // Eviction goes by this time. Another user's entry cannot be touched, which is harmless.
        let _ = lock.set_modified(SystemTime::now());
        Some(Entry { folder, facts: manifest.facts, _lock: lock })
    }

    pub fn draft(&self) -> Result<Draft> {
        let folder = TempDir::with_prefix_in("draft-", self.root.join("products"))
            .with_context(|| self.cannot_write())?;
        let lock = File::open(folder.path())?;
        lock.lock_shared()?;
        // The file system's clock, which is the one that stamps the sources.
        Ok(Draft { begun: lock.metadata()?.modified()?, folder, lock })
    }

    /// Makes a draft the entry for its key. If a source changed while it was being made, it
    /// serves this once and is not indexed.
    pub fn publish<T: Serialize>(
        &self,
        key: &str,
        draft: Draft,
        paths: &[PathBuf],
        facts: T,
    ) -> Result<Entry<T>> {
        let mut sources = Vec::new();
        let mut settled = true;
        for path in paths {
            let (Some(_), Some(hash), Some(stamp)) =
                (Stamp::of(path), hash_file(path), Stamp::of(path))
            else {
                continue;
            };
            settled &= stamp.changed <= draft.begun;
            let stamp = (stamp.changed + CLOCK_GRAIN < draft.begun).then_some(stamp);
            sources.push(Source {
                path: path.as_os_str().as_encoded_bytes().to_vec(),
                stamp,
                hash,
            });
        }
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
        let manifest =
            Manifest { folder: format!("{key}.{unique}.{size}"), products, sources, facts };
        let folder = self.root.join("products").join(&manifest.folder);
        fs::rename(draft.folder(), &folder).with_context(|| self.cannot_write())?;
        if settled {
            files::replace(&self.index_path(key), &postcard::to_stdvec(&manifest)?)
                .with_context(|| self.cannot_write())?;
        }
        self.trim();
        Ok(Entry { folder, facts: manifest.facts, _lock: draft.lock })
    }

    /// Removes abandoned drafts, and the entries used longest ago while the rest are too large.
    /// Failures are left for the next time.
    fn trim(&self) {
        let listing = fs::read_dir(self.root.join("products")).into_iter().flatten().flatten();
        let mut folders: Vec<_> = listing
            .filter_map(|folder| Some((folder.metadata().ok()?.modified().ok()?, folder)))
            .collect();
        folders.sort_by_key(|(used, _)| std::cmp::Reverse(*used));
        let mut total = 0;
        for (used, folder) in folders {
            let name = folder.file_name().to_string_lossy().into_owned();
            let size = name.rsplit_once('.').and_then(|(_, size)| size.parse::<u64>().ok());
            total += size.map_or(0, |size| size.max(self.limit / MOST_ENTRIES));
            let unwanted = match size {
                Some(_) => total > self.limit,
                None => used.elapsed().is_ok_and(|age| age > ABANDONED_AFTER),
            };
            if unwanted
                && let Ok(lock) = File::open(folder.path())
                && lock.try_lock().is_ok()
            {
                let index = self.index_path(name.split('.').next().unwrap_or_default());
                let indexed = fs::read(&index).unwrap_or_default();
                if postcard::from_bytes::<String>(&indexed).is_ok_and(|current| current == name) {
                    let _ = fs::remove_file(index);
                }
                let _ = fs::remove_dir_all(folder.path());
            }
        }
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
