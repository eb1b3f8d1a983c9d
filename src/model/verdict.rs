//! Verdicts, and which of them a solution is meant to get.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Verdict {
    #[default]
    AC,
    WA,
    PE,
    TLE,
    MLE,
    OLE,
    RE,
    CE,
    /// The judging itself failed.
    JE,
}

impl Verdict {
    /// Whether a smaller input might have passed for no better reason than its size.
    pub fn is_over_limit(self) -> bool {
        matches!(self, Self::TLE | Self::MLE | Self::OLE)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}"))
    }
}

/// The verdicts that a solution may get. Unless AC is among them, it must fail somewhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expected(pub Vec<Verdict>);

impl Default for Expected {
    fn default() -> Self {
        Self(vec![Verdict::AC])
    }
}

impl Expected {
    /// A solution that is meant to fail still passes the easy cases.
    pub fn allows(&self, verdict: Verdict) -> bool {
        verdict == Verdict::AC || self.0.contains(&verdict)
    }

    pub fn demands_failure(&self) -> bool {
        !self.0.contains(&Verdict::AC)
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<String> = self.0.iter().map(Verdict::to_string).collect();
        f.write_str(&names.join(" or "))
    }
}
