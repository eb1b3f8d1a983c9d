//! What a benchmark found.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bench {
    /// The answer, in a sentence or two.
    pub conclusion: String,
    pub timings: Vec<Timing>,
    pub comparisons: Vec<Comparison>,
    pub scaling: Vec<Scaling>,
    pub crossings: Vec<Crossing>,
}

/// One solution on one input: a stored case, or, where `case` is none, generated queries.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Timing {
    pub solution: String,
    pub case: Option<String>,
    pub queries: Option<usize>,
    /// Median CPU time, with its 95% interval.
    pub median_ms: f64,
    pub low_ms: f64,
    pub high_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    pub runs: usize,
    pub input_hash: super::Fingerprint,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    pub case: Option<String>,
    pub queries: Option<usize>,
    pub faster: String,
    pub slower: String,
    /// The slower one's CPU time over the faster one's, with its 95% interval.
    pub ratio: f64,
    pub ratio_low: f64,
    pub ratio_high: f64,
    pub significant: bool,
}

/// A solution's time as `setup_ms + queries * per_query_ms`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scaling {
    pub solution: String,
    pub setup_ms: f64,
    pub per_query_ms: f64,
    /// The most queries that it answered in time.
    pub measured_up_to: usize,
    /// The count at which it passes its time limit; none if its time did not grow.
    pub limit_at: Option<u64>,
    /// No run reached the limit, so `limit_at` comes from the line alone.
    pub limit_extrapolated: bool,
}

/// From `queries` on, `winner` is faster than `loser`, which led before.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Crossing {
    pub winner: String,
    pub loser: String,
    pub queries: u64,
    pub cpu_ms: f64,
    pub extrapolated: bool,
}
