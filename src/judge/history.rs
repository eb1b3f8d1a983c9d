//! What earlier runs of a problem have shown, kept in the cache under the fingerprint of all that
//! decided it. Losing it only costs time.

use std::{fs, path::PathBuf, sync::Mutex, time::SystemTime};

use anyhow::Result;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::{
    build::cache::Cache,
    files::{self, Content, Stamp},
    locked,
    model::{CaseResult, Fingerprint},
    workspace::Spec,
};

/// Beyond what this run has used, so many older entries of each kind are kept.
const OLDER_ENTRIES: usize = 10_000;

/// What is kept of a pass.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Measured {
    cpu_ms: Option<f64>,
    wall_ms: Option<f64>,
    memory_kib: Option<u64>,
    score: Option<f64>,
    input_hash: Option<Fingerprint>,
}

impl Measured {
    pub fn of(result: &CaseResult) -> Self {
        let &CaseResult { cpu_ms, wall_ms, memory_kib, score, .. } = result;
        Self { cpu_ms, wall_ms, memory_kib, score, input_hash: result.input_hash.clone() }
    }

    pub fn reused(self, row: CaseResult) -> CaseResult {
        let Self { cpu_ms, wall_ms, memory_kib, score, input_hash } = self;
        CaseResult { cpu_ms, wall_ms, memory_kib, score, input_hash, reused: true, ..row }
    }
}

pub struct History {
    path: PathBuf,
    /// Before any file was read.
    opened: SystemTime,
    state: Mutex<State>,
}

/// In each map the newest entries come last.
#[derive(Default, Serialize, Deserialize)]
struct State {
    hashes: IndexMap<Stamp, Fingerprint>,
    passes: IndexMap<Fingerprint, Measured>,
    #[serde(skip)]
    used: usize,
    #[serde(skip)]
    has_changed: bool,
}

impl History {
    pub fn open(cache: &Cache, spec: &Spec) -> Self {
        let place = (spec.folder.as_os_str(), &spec.id, env!("CARGO_PKG_VERSION"));
        let path = cache.note_path(&Fingerprint::of("history", &place));
        let saved = fs::read(&path).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok());
        Self { path, opened: SystemTime::now(), state: Mutex::new(saved.unwrap_or_default()) }
    }

    /// A file that has not changed since it was last hashed is not read.
    pub fn hash(&self, content: &Content) -> Result<Fingerprint> {
        let stamp =
            content.path().and_then(Stamp::of).filter(|stamp| stamp.is_older_than(self.opened));
        if let Some(known) = stamp.and_then(|stamp| locked(&self.state).hashes.get(&stamp).cloned())
        {
            return Ok(known);
        }
        let hash = content.fingerprint()?;
        if let Some(stamp) = stamp {
            let mut state = locked(&self.state);
            state.hashes.insert(stamp, hash.clone());
            state.has_changed = true;
        }
        Ok(hash)
    }

    pub fn pass(&self, key: &Fingerprint) -> Option<Measured> {
        let mut state = locked(&self.state);
        state.used += 1;
        state.passes.get(key).cloned()
    }

    /// None for a failure, which wipes out an earlier pass.
    pub fn note(&self, key: Fingerprint, pass: Option<Measured>) {
        let mut state = locked(&self.state);
        state.used += 1;
        state.has_changed |= match pass {
            Some(pass) if key.is_known() => {
                state.passes.insert(key, pass);
                true
            }
            _ => state.passes.swap_remove(&key).is_some(),
        };
    }

    pub fn save(&self) {
        let mut state = locked(&self.state);
        if state.has_changed {
            let kept = 2 * state.used + OLDER_ENTRIES;
            let [hashes, passes] =
                [state.hashes.len(), state.passes.len()].map(|count| count.saturating_sub(kept));
            state.hashes.drain(..hashes);
            state.passes.drain(..passes);
            let _ = postcard::to_stdvec(&*state).map(|bytes| files::replace(&self.path, &bytes));
        }
    }
}
