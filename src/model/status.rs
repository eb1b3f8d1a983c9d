//! The one place that decides whether a record is a pass.

use super::{Body, Record, Tally, Verdict};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Passed,
    /// A verdict is not the expected one, or a benchmark is slower than before.
    Failed,
    /// The judging itself failed, for some problem or case.
    NotJudged,
    Interrupted,
    /// Nothing failed, but shards are missing from a merge.
    Incomplete,
}

impl Record {
    pub fn status(&self) -> Status {
        let is_slower =
            self.bench().is_some() && self.changes.iter().flatten().any(|change| change.regression);
        if !self.errors.is_empty() || self.results.iter().any(|row| row.verdict == Verdict::JE) {
            Status::NotJudged
        } else if self.interrupted {
            Status::Interrupted
        } else if is_slower || !self.tallies().iter().all(|tally| self.meets_expectation(tally)) {
            Status::Failed
        } else if self.is_merged && !self.missing_shards().is_empty() {
            Status::Incomplete
        } else {
            Status::Passed
        }
    }

    /// Whether a solution that is meant to fail saw every input and passed them all.
    pub fn escaped_failure(&self, tally: &Tally<'_>) -> bool {
        tally.expected().demands_failure()
            && tally.verdict() == Verdict::AC
            && matches!(self.body, Body::Run | Body::Stress(_))
            && !(self.partial || self.interrupted)
            && self.missing_shards().is_empty()
    }

    pub fn meets_expectation(&self, tally: &Tally<'_>) -> bool {
        tally.unexpected().next().is_none() && !self.escaped_failure(tally)
    }

    /// Works out the fields that follow from the rest. A proof is complete when every state has
    /// been judged, and none failed.
    pub fn settled(mut self) -> Self {
        self.ok = self.status() == Status::Passed;
        let is_sound = self.ok && self.missing_shards().is_empty();
        if let Body::Verify(proof) = &mut self.body {
            proof.complete = is_sound && proof.states > 0 && proof.hunt.checked == proof.states;
        }
        self
    }
}
