//! The verdicts that a run can get.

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
