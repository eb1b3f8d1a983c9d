//! The vocabulary that every stage shares: limits, verdicts, records and events. No I/O.

mod event;
mod expected;
mod finding;
mod fingerprint;
mod hunt;
mod limits;
mod record;
mod score;
mod shard;
mod status;
mod tally;
mod timing;
mod verdict;
pub mod words;

pub use event::{Event, Listener};
pub use expected::{Expected, ExpectedScore};
pub use finding::{Detail, Diff, Excerpt, Finding, MoveView, PuzzleView, Replay};
pub use fingerprint::Fingerprint;
pub use hunt::{Counterexample, Hunt, Proof};
pub use limits::{Limits, parse_size, parse_time};
pub use record::{
    Body, CaseResult, Change, Command, Machine, ProblemInfo, Record, SCHEMA, SolutionInfo,
};
pub use score::{Group, GroupScore, Scoring};
pub use shard::Shard;
pub use status::Status;
pub use tally::Tally;
pub use timing::{Bench, Comparison, Crossing, Largest, Scaling, Stop, Timing};
pub use verdict::Verdict;

/// The short form of a hash that records and file names carry.
pub fn short_hash(hash: blake3::Hash) -> String {
    hash.to_hex()[..16].to_owned()
}

pub fn milliseconds(time: std::time::Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}
