//! What a solution is meant to get: verdicts, and perhaps a score.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Verdict;

/// Scores are shown with two decimals, and `33.33` must do for a third of 100.
const SCORE_SLACK: f64 = 0.005;

/// By itself it is saved as its list of verdicts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Expected {
    /// Those that it may get. Unless AC is among them, it must fail somewhere.
    pub verdicts: Vec<Verdict>,
    /// If there are any, some case must get one of these.
    #[serde(skip)]
    pub required: Vec<Verdict>,
    #[serde(skip)]
    pub score: Option<ExpectedScore>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ExpectedScore {
    /// Some points, but not all.
    Partial,
    /// Both ends count.
    #[serde(untagged)]
    Between(f64, f64),
}

impl Default for Expected {
    fn default() -> Self {
        Self::any_of(vec![Verdict::AC])
    }
}

impl Expected {
    /// All that a run can get through the solution's own doing.
    pub const ANY_RUN: [Verdict; 7] = {
        use Verdict::*;
        [AC, WA, PE, TLE, MLE, OLE, RE]
    };

    pub fn any_of(verdicts: Vec<Verdict>) -> Self {
        Self { verdicts, required: Vec::new(), score: None }
    }

    /// A score, with any verdicts on the way to it.
    pub fn scoring(score: ExpectedScore) -> Self {
        Self { score: Some(score), ..Self::any_of(Self::ANY_RUN.to_vec()) }
    }

    /// A solution that is meant to fail still passes the easy cases.
    pub fn allows(&self, verdict: Verdict) -> bool {
        verdict == Verdict::AC || self.verdicts.contains(&verdict)
    }

    pub fn demands_failure(&self) -> bool {
        !self.verdicts.contains(&Verdict::AC)
    }

    /// Whether a solution that passes every case, and so scores `total`, is not as expected.
    pub fn rules_out_a_pass(&self, total: f64) -> bool {
        self.demands_failure()
            || !self.required.iter().all(|&verdict| verdict == Verdict::AC)
            || self.score.is_some_and(|score| !score.allows(total, total, total))
    }
}

impl ExpectedScore {
    /// Whether some score from `least` to `most` is as expected.
    pub fn allows(self, least: f64, most: f64, total: f64) -> bool {
        match self {
            Self::Partial => 0.0 < most && least < total,
            Self::Between(low, high) => low - SCORE_SLACK <= most && least <= high + SCORE_SLACK,
        }
    }
}

pub(super) fn either(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(Verdict::to_string).collect::<Vec<_>>().join(" or ")
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        if self.verdicts != Self::ANY_RUN || (self.score.is_none() && self.required.is_empty()) {
            parts.push(either(&self.verdicts));
        }
        if !self.required.is_empty() {
            parts.push(format!("at least one {}", either(&self.required)));
        }
        parts.extend(self.score.map(|score| score.to_string()));
        f.write_str(&parts.join(", with "))
    }
}

impl fmt::Display for ExpectedScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Partial => f.write_str("a partial score"),
            Self::Between(least, most) if least == most => write!(f, "a score of {least}"),
            Self::Between(least, most) => write!(f, "a score of {least} to {most}"),
        }
    }
}

/// In a record, `expected` is the list of verdicts, and the rest stands beside it.
pub(super) mod fields {
    use serde::{Deserializer, Serializer};

    use super::*;

    #[derive(Serialize, Deserialize)]
    struct Fields {
        expected: Vec<Verdict>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        required: Vec<Verdict>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        expected_score: Option<ExpectedScore>,
    }

    pub fn serialize<S: Serializer>(expected: &Expected, to: S) -> Result<S::Ok, S::Error> {
        let Expected { verdicts, required, score } = expected.clone();
        Fields { expected: verdicts, required, expected_score: score }.serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Expected, D::Error> {
        let Fields { expected, required, expected_score } = Fields::deserialize(from)?;
        Ok(Expected { verdicts: expected, required, score: expected_score })
    }
}
