//! Finds a repeat among many keys.

use rustc_hash::FxHashSet;

use super::expr::Int;

/// From this many keys on, a set no longer fits in the processor's cache.
const MANY: Int = 1 << 16;

pub enum Distinct {
    /// Finds a repeat as it arrives.
    Set(FxHashSet<u64>),
    /// Finds one only at the end, but several times faster.
    List(Vec<u64>),
}

impl Distinct {
    pub fn new(expected: Int, may_wait: bool) -> Self {
        let capacity = expected.clamp(0, MANY) as usize;
        match may_wait && expected >= MANY {
            true => Self::List(Vec::with_capacity(capacity)),
            false => Self::Set(FxHashSet::with_capacity_and_hasher(capacity, Default::default())),
        }
    }

    pub fn is_known(&self, key: u64) -> bool {
        matches!(self, Self::Set(set) if set.contains(&key))
    }

    /// False if the key is known to be a repeat.
    #[inline]
    pub fn insert(&mut self, key: u64) -> bool {
        match self {
            Self::Set(set) => set.insert(key),
            Self::List(list) => {
                list.push(key);
                true
            }
        }
    }

    /// False if a repeat got in.
    pub fn finish(self) -> bool {
        let Self::List(mut list) = self else { return true };
        let last = list.iter().max().copied().unwrap_or(0);
        if last / 8 < list.len() as u64 {
            let mut seen = vec![false; last as usize + 1];
            return list.iter().all(|&key| !std::mem::replace(&mut seen[key as usize], true));
        }
        list.sort_unstable();
        list.is_sorted_by(|a, b| a < b)
    }
}
