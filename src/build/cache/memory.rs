//! Keeps the threads of one process from doing the same work twice.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use crate::{locked, model::Fingerprint};

/// Long enough to serve a whole batch of look-ups, and too short for a person to edit a file
/// and ask again.
const FRESH_FOR: Duration = Duration::from_millis(100);

/// Makes threads that want the same cache entry take turns, so that it is built once.
#[derive(Default)]
pub struct Turns(Mutex<HashMap<Fingerprint, Arc<Mutex<()>>>>);

impl Turns {
    pub fn take<T>(&self, key: &Fingerprint, work: impl FnOnce() -> T) -> T {
        let turn = locked(&self.0).entry(key.clone()).or_default().clone();
        let _held = locked(&turn);
        work()
    }
}

/// What was found on the disk a moment ago.
pub struct Recent<K, V>(Mutex<HashMap<K, (Instant, V)>>);

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Recent<K, V> {
    pub fn get(&self, key: &K, look: impl FnOnce() -> V) -> V {
        if let Some((when, value)) = locked(&self.0).get(key)
            && when.elapsed() < FRESH_FOR
        {
            return value.clone();
        }
        let (when, value) = (Instant::now(), look());
        locked(&self.0).insert(key.clone(), (when, value.clone()));
        value
    }
}
