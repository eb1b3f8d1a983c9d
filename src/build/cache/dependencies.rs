//! What a cache entry was made from: the files that were read, and those that were looked for
//! in vain. The entry is valid while each is as it was.

use std::{
    collections::HashMap,
    env,
    ffi::OsString,
    fs::{self, File},
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Recent;
use crate::{
    files::{self, Stamp},
    model::Fingerprint,
};

/// Whether many builds depend on a path in the same way, as on the system's headers. Those paths
/// are checked once for all of them.
#[derive(Clone, Copy)]
pub enum Scope {
    Own,
    Shared,
}

#[derive(Serialize, Deserialize)]
enum State {
    Missing,
    /// A folder, or whatever else cannot be read as a file.
    NoFile,
    File(Option<Stamp>, Fingerprint),
}

/// Gathers the dependencies of an entry, once it has been made.
pub struct Dependencies {
    begun: SystemTime,
    states: HashMap<PathBuf, (State, Scope)>,
    variables: Vec<(String, Option<OsString>)>,
    /// Nothing changed while the entry was being made.
    pub is_settled: bool,
}

/// The dependencies as they are stored.
#[derive(Serialize, Deserialize)]
pub struct Listed<'a> {
    own: &'a [u8],
    shared: &'a [u8],
    shared_hash: Fingerprint,
    variables: Vec<(String, Option<OsString>)>,
}

pub fn hash_file(path: &Path) -> Option<Fingerprint> {
    Some(blake3::Hasher::new().update_reader(File::open(path).ok()?).ok()?.finalize().into())
}

impl Dependencies {
    /// For work that began at this time, by the file system's clock.
    pub fn since(begun: SystemTime) -> Self {
        Self { begun, states: HashMap::new(), variables: Vec::new(), is_settled: true }
    }

    /// Adds a file that was read, and gives the fingerprint of its contents.
    pub fn read(&mut self, path: &Path, scope: Scope) -> Fingerprint {
        if let State::File(_, hash) = self.observe(path, scope) {
            return hash.clone();
        }
        self.is_settled = false;
        Fingerprint::default()
    }

    /// Adds a path that may be missing. One missing folder stands for all that is under it.
    pub fn looked_for(&mut self, path: &Path, scope: Scope) {
        let missing = path.ancestors().take_while(|path| !path.exists()).last();
        self.observe(missing.unwrap_or(path), scope);
    }

    pub fn variable(&mut self, name: String) {
        let value = env::var_os(&name);
        self.variables.push((name, value));
    }

    fn observe(&mut self, path: &Path, scope: Scope) -> &State {
        let mut look = || match (Stamp::of(path).and_then(|_| hash_file(path)), Stamp::of(path)) {
            (Some(hash), Some(stamp)) => {
                self.is_settled &= stamp.changed <= self.begun;
                State::File(stamp.is_older_than(self.begun).then_some(stamp), hash)
            }
            _ if path.exists() => State::NoFile,
            _ => State::Missing,
        };
        &self.states.entry(path.to_owned()).or_insert_with(|| (look(), scope)).0
    }

    /// Gives the stored form to `store`, which cannot keep it.
    pub fn list<T>(self, store: impl FnOnce(Listed<'_>) -> Result<T>) -> Result<T> {
        let (mut own, mut shared) = (Vec::new(), Vec::new());
        for (path, (state, scope)) in &self.states {
            let list = if matches!(scope, Scope::Own) { &mut own } else { &mut shared };
            list.push((path.as_os_str().as_encoded_bytes(), state));
        }
        shared.sort_by_key(|&(path, _)| path);
        let (own, shared) = (&postcard::to_stdvec(&own)?, &postcard::to_stdvec(&shared)?);
        let shared_hash = Fingerprint::of_bytes(shared);
        store(Listed { own, shared, shared_hash, variables: self.variables })
    }
}

impl Listed<'_> {
    pub fn still_hold(&self, checked: &Recent<Fingerprint, bool>) -> bool {
        self.variables.iter().all(|(name, value)| env::var_os(name) == *value)
            && are_unchanged(self.own)
            && checked.get(&self.shared_hash, || are_unchanged(self.shared))
    }
}

fn are_unchanged(list: &[u8]) -> bool {
    let is_unchanged = |(path, state): &(&[u8], State)| {
        let path = files::path_of(path);
        match state {
            State::Missing => !path.exists(),
            State::NoFile => fs::metadata(path).is_ok_and(|found| !found.is_file()),
            State::File(stamp, hash) => Stamp::of(path)
                .is_some_and(|now| Some(now) == *stamp || hash_file(path).as_ref() == Some(hash)),
        }
    };
    postcard::from_bytes::<Vec<_>>(list).is_ok_and(|list| list.iter().all(is_unchanged))
}
