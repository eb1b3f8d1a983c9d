//! The one place that decides whether a record is a pass.

use std::collections::HashMap;

use super::{
    Body, Group, GroupScore, Record, Tally, Verdict,
    expected::either,
    score::{best_score, score},
    words,
};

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

    fn saw_every_input(&self) -> bool {
        matches!(self.body, Body::Run | Body::Stress(_))
            && !(self.partial || self.interrupted)
            && self.missing_shards().is_empty()
    }

    /// How a solution's results as a whole miss its `expect`, though each one may be allowed.
    pub fn shortfall(&self, tally: &Tally<'_>) -> Option<String> {
        let info = tally.info?;
        let expected = &info.expected;
        if expected.demands_failure() && tally.verdict() == Verdict::AC && self.saw_every_input() {
            return Some(format!("expected {expected}, but it passed every case"));
        }
        if matches!(self.body, Body::Run)
            && !expected.required.is_empty()
            && !tally.results.iter().any(|result| expected.required.contains(&result.verdict))
            && self.saw_every_input()
        {
            return Some(format!("expected {}, but no case got it", either(&expected.required)));
        }
        let (Body::Run, Some(wanted), groups @ [_, ..]) =
            (&self.body, expected.score, self.groups(tally.problem))
        else {
            return None;
        };
        let (least, total) = (GroupScore::sum(&info.groups), Group::total(groups));
        let most = info.score.unwrap_or_else(|| best_score(groups, &tally.results));
        let scored = match info.score {
            Some(score) => format!("scored {}", words::points(score)),
            None => format!("can score only {} to {}", words::points(least), words::points(most)),
        };
        (!wanted.allows(least, most, total))
            .then(|| format!("expected {wanted}, but it {scored} of {total}"))
    }

    pub fn meets_expectation(&self, tally: &Tally<'_>) -> bool {
        tally.unexpected().next().is_none() && self.shortfall(tally).is_none()
    }

    fn work_out_scores(&mut self) {
        let mut results: HashMap<_, Vec<_>> = HashMap::new();
        for result in &self.results {
            results.entry((&result.problem, &result.solution)).or_default().push(result);
        }
        let groups: HashMap<_, _> =
            self.problems.iter().map(|problem| (&problem.id, &problem.groups[..])).collect();
        for info in &mut self.solutions {
            let own = results.get(&(&info.problem, &info.name)).map_or(&[][..], Vec::as_slice);
            (info.score, info.groups) =
                score(groups.get(&info.problem).copied().unwrap_or_default(), own);
        }
    }

    /// Works out the fields that follow from the rest. A proof is complete when every state has
    /// been judged, and none failed.
    pub fn settled(mut self) -> Self {
        if matches!(self.body, Body::Run) {
            self.work_out_scores();
        }
        self.ok = self.status() == Status::Passed;
        let is_sound = self.ok && self.missing_shards().is_empty();
        if let Body::Verify(proof) = &mut self.body {
            proof.complete = is_sound && proof.states > 0 && proof.hunt.checked == proof.states;
        }
        self
    }
}
