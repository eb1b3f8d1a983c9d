//! Groups the failures, and chooses whose evidence fits in a page of bounded size.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::{evidence, make_printable};
use crate::{
    model::{CaseResult, PuzzleView, Record, Tally, Verdict},
    report::{failures, section::Section},
};

const MOST_KINDS: usize = 100;
/// Bytes of JSON for: the first failure of each kind, other failures in full, the messages of
/// still more, and right answers to replay.
const LEADERS_BUDGET: usize = 150 << 10;
const FAILURES_BUDGET: usize = 120 << 10;
const MESSAGES_BUDGET: usize = 60 << 10;
const ANSWERS_BUDGET: usize = 80 << 10;

/// A solution's place among all of them, and a run's place among its results.
type RunIndex = (usize, usize);
type Solutions<'a> = [(&'a Section<'a>, &'a Tally<'a>)];

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Failures {
    kinds: Vec<Value>,
    omitted_kinds: usize,
    evidence: Vec<Value>,
    #[serde(skip)]
    places: HashMap<RunIndex, usize>,
    #[serde(skip)]
    places_by_json: HashMap<String, usize>,
}

impl Failures {
    pub fn of(record: &Record, solutions: &Solutions<'_>) -> Self {
        let mut page = Self::default();
        let (mut leaders, mut failed, mut passed) = (Vec::new(), Vec::new(), Vec::new());
        for (solution, (_, tally)) in solutions.iter().enumerate() {
            for kind in failures::kinds(record, tally) {
                if leaders.len() == MOST_KINDS {
                    page.omitted_kinds += 1;
                    continue;
                }
                let (run, gist) = (kind[0], failures::gist(tally.results[kind[0]]));
                let count = kind.len();
                page.kinds.push(
                    json!({ "solution": solution, "run": run, "count": count, "gist": gist }),
                );
                leaders.push((solution, run));
            }
            let runs = (0..tally.results.len()).map(|run| (solution, run));
            let (right, wrong): (Vec<_>, Vec<_>) =
                runs.partition(|&(_, run)| tally.results[run].verdict == Verdict::AC);
            passed.extend(right);
            failed.extend(wrong.into_iter().enumerate());
        }
        // One failure from each solution in turn, so that none uses up a budget alone.
        failed.sort_by_key(|&(turn, _)| turn);
        let failed: Vec<RunIndex> = failed.into_iter().map(|(_, run)| run).collect();
        page.keep(solutions, &leaders, evidence::full, LEADERS_BUDGET);
        page.keep(solutions, &failed, evidence::full, FAILURES_BUDGET);
        page.keep(solutions, &failed, evidence::brief, MESSAGES_BUDGET);
        page.keep(solutions, &passed, evidence::full, ANSWERS_BUDGET);
        page
    }

    /// The place of a run's evidence, or -1.
    pub fn place_of(&self, run: RunIndex) -> i64 {
        self.places.get(&run).map_or(-1, |&place| place as i64)
    }

    /// Keeps evidence until the budget is spent. Evidence that repeats is free.
    fn keep(
        &mut self,
        solutions: &Solutions<'_>,
        runs: &[RunIndex],
        describe: fn(&CaseResult, Option<&PuzzleView>) -> Value,
        budget: usize,
    ) {
        let mut spent = 0;
        for &run in runs {
            if spent >= budget {
                break;
            }
            let (section, tally) = solutions[run.0];
            let result = tally.results[run.1];
            let is_bare = result.detail.is_none() && result.message.is_none();
            if self.places.contains_key(&run) || (is_bare && result.verdict == Verdict::AC) {
                continue;
            }
            let mut evidence = describe(result, section.puzzle());
            make_printable(&mut evidence);
            let place =
                self.places_by_json.entry(evidence.to_string()).or_insert_with_key(|json| {
                    spent += json.len();
                    self.evidence.push(evidence);
                    self.evidence.len() - 1
                });
            self.places.insert(run, *place);
        }
    }
}
