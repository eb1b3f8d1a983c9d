//! What a benchmark found.
//!
//! A generated input has a *size*: its number of queries, or a count in its format, such as `n`.
//! The fields named `queries` hold that size, whatever it counts.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Fingerprint, Verdict, words};

/// Where neither solution wins, they tie only if the ratio's whole interval lies below this.
const WIDEST_TIE: f64 = 1.25;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bench {
    /// The answer, in a sentence or two.
    pub conclusion: String,
    /// The count that the sizes are values of, such as `n`. None if they count queries.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size_name: Option<String>,
    pub timings: Vec<Timing>,
    pub comparisons: Vec<Comparison>,
    pub scaling: Vec<Scaling>,
    pub crossings: Vec<Crossing>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stops: Vec<Stop>,
    /// Some outputs were compared with nothing that is known to be right.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub answers_unchecked: bool,
}

/// The least size at which a solution broke a limit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stop {
    pub solution: String,
    pub queries: usize,
    pub verdict: Verdict,
}

impl Bench {
    /// Each solution's slowest timing: a time limit bites on the hardest case, which is not the
    /// same one for every solution.
    pub fn worst_cases(&self) -> Vec<&Timing> {
        let mut worst: IndexMap<&str, &Timing> = IndexMap::new();
        for timing in &self.timings {
            let known = worst.entry(&timing.solution).or_insert(timing);
            if timing.median_ms > known.median_ms {
                *known = timing;
            }
        }
        worst.into_values().collect()
    }

    /// `queries` or `n`, for the axis of a plot.
    pub fn axis(&self) -> &str {
        self.size_name.as_deref().unwrap_or("queries")
    }

    /// `1,024 queries` or `n = 1,024`.
    pub fn size(&self, size: usize) -> String {
        match &self.size_name {
            Some(name) => format!("{name} = {}", words::grouped(size)),
            None => words::counted(size, "query"),
        }
    }

    /// `about 1,000 queries` or `about n = 1,000`.
    pub fn about_size(&self, size: u64) -> String {
        match &self.size_name {
            Some(name) => format!("about {name} = {}", words::about(size)),
            None => format!("about {} queries", words::about(size)),
        }
    }
}

/// One solution on one input: a stored case, or, where `case` is none, a generated one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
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
    pub input_hash: Fingerprint,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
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
    /// The two are known to be one program, so any difference is noise.
    #[serde(default)]
    pub same_program: bool,
}

impl Comparison {
    /// Neither wins, but the runs do not show a tie either. One run has no interval at all.
    pub fn has_too_few_runs(&self) -> bool {
        let is_narrow = self.ratio_low < self.ratio_high && self.ratio_high < WIDEST_TIE;
        !(self.significant || self.same_program || is_narrow)
    }
}

/// How a solution's time grows with the size.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scaling {
    pub solution: String,
    /// The time that does not depend on the size.
    pub setup_ms: f64,
    /// What one more query, or one more of `n`, adds at the largest size measured.
    pub per_query_ms: f64,
    /// The largest size that it answered in time.
    pub measured_up_to: usize,
    /// The size at which it passes its time limit; none if it never does.
    pub limit_at: Option<u64>,
    /// No run reached the limit, so `limit_at` is projected.
    pub limit_extrapolated: bool,
    /// The slope of log time against log size, at the largest sizes measured.
    #[serde(default)]
    pub exponent: Option<f64>,
    /// Such as `about n^2`.
    #[serde(default)]
    pub growth: Option<String>,
    /// Its time on the largest input that the problem allows.
    #[serde(default)]
    pub largest: Option<Largest>,
    /// Sizes and times past `measured_up_to`, in order, for a plot to draw as projected.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub projection: Vec<(u64, f64)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Largest {
    pub size: usize,
    pub cpu_ms: f64,
    /// It was not run at that size; the time comes from its growth.
    pub projected: bool,
}

/// From the size `queries` on, `winner` is faster than `loser`, which led before.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Crossing {
    pub winner: String,
    pub loser: String,
    pub queries: u64,
    pub cpu_ms: f64,
    pub extrapolated: bool,
}
