//! Stable hashes of whatever decides a result. All reuse and merging is keyed on these.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Record;

/// The same on every machine and in every release of one `SCHEME`. The default stands for a
/// fingerprint that could not be known, and matches nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fingerprint(String);

impl Fingerprint {
    /// Raised when the same things would get other fingerprints. The first release has 0.
    pub const SCHEME: u32 = 1;

    /// `kind` keeps the fingerprints of different things apart. Pass a path as an `OsStr`.
    pub fn of(kind: &str, parts: &impl Serialize) -> Self {
        let mut hasher = blake3::Hasher::new_derive_key(kind);
        serde_json::to_writer(&mut hasher, parts).expect("the parts are plain data");
        hasher.finalize().into()
    }

    /// Of other fingerprints and some more. It is unknown if one of them is.
    pub fn joined(kind: &str, parts: &[&Self], more: &impl Serialize) -> Self {
        match parts.iter().all(|part| part.is_known()) {
            true => Self::of(kind, &(parts, more)),
            false => Self::default(),
        }
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        blake3::hash(bytes).into()
    }

    pub fn is_known(&self) -> bool {
        !self.0.is_empty()
    }

    /// Whether both are known to stand for the same thing.
    pub fn matches(&self, other: &Self) -> bool {
        self.is_known() && self == other
    }

    /// Whether both are known to stand for different things.
    pub fn differs(&self, other: &Self) -> bool {
        self.is_known() && other.is_known() && self != other
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<blake3::Hash> for Fingerprint {
    fn from(hash: blake3::Hash) -> Self {
        Self(hash.to_hex()[..16].to_owned())
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl Record {
    /// Of all that decides its results, whichever shard of the job it holds.
    pub fn job_fingerprint(&self) -> Fingerprint {
        let of_problems = self.problems.iter().map(|problem| {
            let parts = [&problem.hash, &problem.cases_hash];
            Fingerprint::joined("problem", &parts, &(&problem.id, &problem.groups))
        });
        let of_solutions = self.solutions.iter().map(|info| {
            let more = (&info.problem, &info.name, info.limits, &info.expected, &info.site);
            Fingerprint::joined("solution", &[&info.program_hash], &more)
        });
        let mut parts = Vec::from_iter(of_problems.chain(of_solutions));
        parts.sort_unstable_by(|first, second| first.0.cmp(&second.0));
        Fingerprint::joined("job", &Vec::from_iter(&parts), &self.command())
    }
}
