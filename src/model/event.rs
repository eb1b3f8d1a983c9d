//! What a long job says while it works.

use super::CaseResult;

pub enum Event<'a> {
    /// A slow step without a measure, such as a build.
    Working(&'a str),
    /// A stage begins. `done` is above 0 when it resumes.
    Stage {
        unit: &'static str,
        done: u64,
        total: Option<u64>,
    },
    Advanced(u64),
    /// A solution's first unexpected verdict, told before the rest of its cases end.
    Failed(&'a CaseResult),
    Note(&'a str),
    /// The terminal is needed for something else.
    Finished,
}

pub type Listener<'a> = &'a (dyn Fn(Event<'_>) + Sync);
