//! Groups the failures, and chooses whose evidence fits in a page of bounded size.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::{evidence, make_printable};
use crate::model::{CaseResult, Record, Tally, Verdict};

const MOST_KINDS: usize = 100;
/// Bytes of JSON for: the first failure of each kind, other failures in full, the messages of
/// still more, and right answers to replay.
const LEADERS_BUDGET: usize = 150 << 10;
const FAILURES_BUDGET: usize = 120 << 10;
const MESSAGES_BUDGET: usize = 60 << 10;
const ANSWERS_BUDGET: usize = 80 << 10;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Failures {
    kinds: Vec<Value>,
    omitted_kinds: usize,
    evidence: Vec<Value>,
    /// Results have no other identity than their address.
    #[serde(skip)]
    places: HashMap<*const CaseResult, usize>,
    #[serde(skip)]
    places_by_json: HashMap<String, usize>,
}

impl Failures {
    pub fn of(record: &Record, tallies: &[Tally<'_>]) -> Self {
        let mut failures = Self::default();
        let mut leaders = Vec::new();
        for (solution, tally) in tallies.iter().enumerate() {
            for kind in tally.kinds() {
                if leaders.len() == MOST_KINDS {
                    failures.omitted_kinds += 1;
                    continue;
                }
                let run = tally.results.iter().position(|&result| std::ptr::eq(result, kind[0]));
                failures
                    .kinds
                    .push(json!({ "solution": solution, "run": run, "count": kind.len() }));
                leaders.push(kind[0]);
            }
        }
        let failed = || failures_in_turns(tallies);
        let passed = record.results.iter().filter(|result| result.verdict == Verdict::AC);
        failures.keep(leaders.into_iter(), evidence::full, LEADERS_BUDGET);
        failures.keep(failed(), evidence::full, FAILURES_BUDGET);
        failures.keep(failed(), evidence::brief, MESSAGES_BUDGET);
        failures.keep(passed, evidence::full, ANSWERS_BUDGET);
        failures
    }

    /// The place of a result's evidence, or -1.
    pub fn place_of(&self, result: &CaseResult) -> i64 {
        self.places.get(&std::ptr::from_ref(result)).map_or(-1, |&place| place as i64)
    }

    /// Keeps evidence until the budget is spent. Evidence that repeats is free.
    fn keep<'a>(
        &mut self,
        results: impl Iterator<Item = &'a CaseResult>,
        describe: fn(&CaseResult) -> Value,
        budget: usize,
    ) {
        let mut spent = 0;
        for result in results {
            if spent >= budget {
                break;
            }
            let is_bare = result.detail.is_none() && result.message.is_none();
            if self.place_of(result) >= 0 || (is_bare && result.verdict == Verdict::AC) {
                continue;
            }
            let mut evidence = describe(result);
            make_printable(&mut evidence);
            let place =
                self.places_by_json.entry(evidence.to_string()).or_insert_with_key(|json| {
                    spent += json.len();
                    self.evidence.push(evidence);
                    self.evidence.len() - 1
                });
            self.places.insert(result, *place);
        }
    }
}

/// One failure from each solution in turn, so that none uses up a budget alone.
fn failures_in_turns<'a>(tallies: &[Tally<'a>]) -> impl Iterator<Item = &'a CaseResult> {
    let numbered = tallies.iter().flat_map(|tally| {
        tally.results.iter().copied().filter(|result| result.verdict != Verdict::AC).enumerate()
    });
    let mut results: Vec<_> = numbered.collect();
    results.sort_by_key(|&(turn, _)| turn);
    results.into_iter().map(|(_, result)| result)
}
