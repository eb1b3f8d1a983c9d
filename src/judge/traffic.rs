//! Knows how much a run overlapped others, and can clear the road for one.

use std::{
    sync::{Mutex, PoisonError, RwLock},
    time::{Duration, Instant},
};

use crate::locked;

#[derive(Default)]
pub struct Traffic {
    road: RwLock<()>,
    count: Mutex<Count>,
}

#[derive(Default)]
struct Count {
    running: usize,
    changed: Option<Instant>,
    /// All the time so far with more than one run going.
    crowded: Duration,
}

impl Traffic {
    /// Runs beside the others. Also says whether they were there for over a quarter of the time.
    pub fn shared<T>(&self, run: impl FnOnce() -> T) -> (T, bool) {
        let _road = self.road.read().unwrap_or_else(PoisonError::into_inner);
        let (started, crowded_before) = (Instant::now(), self.change(1));
        let result = run();
        (result, (self.change(-1) - crowded_before) * 4 > started.elapsed())
    }

    /// Waits for the runs in progress, and holds back new ones.
    pub fn alone<T>(&self, run: impl FnOnce() -> T) -> T {
        let _road = self.road.write().unwrap_or_else(PoisonError::into_inner);
        run()
    }

    fn change(&self, by: isize) -> Duration {
        let mut count = locked(&self.count);
        let now = Instant::now();
        if let Some(changed) = count.changed.replace(now).filter(|_| count.running > 1) {
            count.crowded += now - changed;
        }
        count.running = count.running.saturating_add_signed(by);
        count.crowded
    }
}
