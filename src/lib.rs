//! The internals of the `judge` binary, which is the only supported interface.
//! `docs/architecture.md` describes how the modules fit together.

pub mod bench;
pub mod build;
pub mod bundle;
pub mod check;
pub mod cli;
pub mod exec;
pub mod files;
pub mod format;
pub mod guess;
pub mod harness;
pub mod hunt;
pub mod import;
pub mod judge;
pub mod model;
pub mod pool;
pub mod problem;
pub mod puzzle;
pub mod random;
pub mod report;
pub mod space;
pub mod workspace;
pub mod yaml;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic ends the program, so a poisoned lock needs no handling of its own.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Property tests try the same cases in every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1077),
        failure_persistence: None,
        ..Default::default()
    }
}
