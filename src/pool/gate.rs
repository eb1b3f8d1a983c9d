//! Keeps a timeout from being blamed on a solution when other runs slowed it down.

use std::{
    sync::{
        Mutex, PoisonError, RwLock,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use anyhow::Result;

use crate::locked;

/// Beside other runs, a program may go this far past its time before it is stopped.
const SHARED_PATIENCE: f64 = 1.2;

/// Runs pass it side by side, or one alone.
#[derive(Default)]
pub struct Gate {
    lock: RwLock<()>,
    count: Mutex<Count>,
}

#[derive(Default)]
struct Count {
    running: usize,
    changed: Option<Instant>,
    /// All the time so far with more than one run going.
    crowded: Duration,
}

/// How a run stood to its time limit.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    InTime,
    /// It ended by itself, a little past the limit.
    Borderline,
    Stopped,
}

impl Gate {
    /// Runs beside the others. Also says whether they were there for over a quarter of the time.
    pub fn shared<T>(&self, run: impl FnOnce() -> T) -> (T, bool) {
        let _shared = self.lock.read().unwrap_or_else(PoisonError::into_inner);
        let (started, crowded_before) = (Instant::now(), self.change(1));
        let result = run();
        (result, (self.change(-1) - crowded_before) * 4 > started.elapsed())
    }

    /// Runs beside the others, and after a timeout among them once more alone. That is saved if
    /// the program was far over and is `known_slow` from a run alone. `run` gets the factor by
    /// which it may pass its time limit before it is stopped.
    pub fn fairly<T>(
        &self,
        known_slow: &AtomicBool,
        mut run: impl FnMut(f64) -> Result<(T, Pace)>,
    ) -> Result<T> {
        let (first, was_crowded) = self.shared(|| run(SHARED_PATIENCE));
        let (mut result, mut pace) = first?;
        let is_hopeless = || pace == Pace::Stopped && known_slow.load(Ordering::Relaxed);
        let mut _exclusive = None;
        if pace != Pace::InTime && was_crowded && !is_hopeless() {
            _exclusive = Some(self.lock.write().unwrap_or_else(PoisonError::into_inner));
            // Another run of the same program may have had its turn meanwhile.
            if !is_hopeless() {
                (result, pace) = run(1.0)?;
            }
        }
        known_slow.fetch_or(pace != Pace::InTime, Ordering::Relaxed);
        Ok(result)
    }

    fn change(&self, by: isize) -> Duration {
        let mut count = locked(&self.count);
        let now = Instant::now();
        if let Some(changed) = count.changed.replace(now)
            && count.running > 1
        {
            count.crowded += now - changed;
        }
        count.running = count.running.saturating_add_signed(by);
        count.crowded
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The runs that were made, each with whether it had the gate to itself, and `known_slow`.
    fn runs(paces: [Pace; 2], is_crowded: bool, known_slow: bool) -> (Vec<bool>, bool) {
        let (gate, known_slow) = (Gate::default(), AtomicBool::new(known_slow));
        let mut made = Vec::new();
        let last = gate.fairly(&known_slow, |_| {
            made.push(gate.lock.try_read().is_err());
            if is_crowded {
                locked(&gate.count).crowded += Duration::from_secs(3600);
            }
            Ok((made.len(), paces[made.len() - 1]))
        });
        assert_eq!(last.unwrap(), made.len(), "the last run's result counts");
        (made, known_slow.into_inner())
    }

    #[test]
    fn a_timeout_among_others_is_run_again_alone() {
        use Pace::*;
        assert_eq!(runs([Stopped, InTime], true, false), (vec![false, true], false));
        assert_eq!(runs([Stopped, Stopped], true, false), (vec![false, true], true));
        assert_eq!(runs([Borderline, InTime], true, true), (vec![false, true], true));
    }

    #[test]
    fn a_pass_a_lone_timeout_and_a_hopeless_one_are_not_run_again() {
        use Pace::*;
        assert_eq!(runs([InTime, InTime], true, false), (vec![false], false));
        assert_eq!(runs([Stopped, InTime], false, false), (vec![false], true));
        assert_eq!(runs([Stopped, InTime], true, true), (vec![false], true));
    }
}
