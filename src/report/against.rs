//! Compares a record with an earlier one of the same command, and says what was not alike.

use std::collections::HashMap;

use crate::model::{Bench, CaseResult, Change, Fingerprint, Record, Stop, Timing, words};

/// Separate runs drift more than interleaved ones, so the intervals must be this far apart.
const LEAST_SLOWDOWN: f64 = 1.10;

pub fn compare(mut record: Record, earlier: &Record) -> Record {
    let mut notes = Vec::new();
    let same_machine = record.machine == earlier.machine;
    if !same_machine {
        let machine = &earlier.machine;
        notes.push(format!(
            "the earlier results come from another machine ({}, {} cores, {})",
            machine.processor, machine.cores, machine.system
        ));
    }
    // Hashes of another scheme differ whatever they stand for.
    let is_comparable = record.fingerprint_scheme == earlier.fingerprint_scheme;
    let differ = |before: &Fingerprint, now: &Fingerprint| is_comparable && before.differs(now);
    if !is_comparable {
        notes.push("the earlier results come from another version of judge, so a change of a source or a checker cannot be told".into());
    }
    for problem in &record.problems {
        let before = earlier.problems.iter().find(|before| before.id == problem.id);
        if before.is_some_and(|before| {
            differ(&before.hash, &problem.hash) || before.limits != problem.limits
        }) {
            notes.push(format!("the checker or the limits of {} have changed", problem.id));
        }
    }
    let known: HashMap<_, _> =
        earlier.solutions.iter().map(|before| ((&before.problem, &before.name), before)).collect();
    for solution in &record.solutions {
        match known.get(&(&solution.problem, &solution.name)) {
            Some(before) => {
                notes.extend((before.compiler != solution.compiler).then(|| {
                    format!(
                        "{} was built with another compiler before: {}",
                        solution.name, before.compiler
                    )
                }));
                if differ(&before.source_hash, &solution.source_hash) {
                    notes.push(format!("the source of {} has changed", solution.name));
                } else if differ(&before.program_hash, &solution.program_hash)
                    && before.compiler == solution.compiler
                {
                    notes.push(format!(
                        "the flags or the libraries of {} have changed",
                        solution.name
                    ));
                }
            }
            None => notes.push(format!(
                "the earlier results do not have {} on {}",
                solution.name, solution.problem
            )),
        }
    }
    let mut unlike = Unlike::default();
    let mut changes = verdict_changes(&record, earlier, &mut unlike);
    if let (Some(now), Some(before), Some(problem)) =
        (record.bench(), earlier.bench(), record.problems.first())
    {
        unlike = Unlike::default();
        let same_problem = earlier.problems.first().is_some_and(|before| before.id == problem.id);
        // Another processor's times say nothing about this solution.
        let is_fair = record.machine.processor == earlier.machine.processor;
        notes.extend(
            (!is_fair).then(|| {
                "so a change in time is shown, but is not counted as a slowdown".to_owned()
            }),
        );
        if same_problem {
            changes.extend(time_changes(&problem.id, now, before, is_fair, &mut unlike));
        }
    }
    notes.extend((unlike.other_input > 0).then(|| {
        format!(
            "{} not compared: the input has changed, or its answer has",
            words::counted(unlike.other_input, "result")
        )
    }));
    notes.extend((unlike.new > 0).then(|| {
        format!("{} not compared: not in the earlier results", words::counted(unlike.new, "result"))
    }));
    record.notes.extend(notes);
    record.changes = Some(changes);
    record.settled()
}

#[derive(Default)]
struct Unlike {
    new: usize,
    other_input: usize,
}

fn has_other_answer(before: &CaseResult, now: &CaseResult) -> bool {
    before
        .answer_hash
        .as_ref()
        .zip(now.answer_hash.as_ref())
        .is_some_and(|(before, now)| before != now)
}

fn verdict_changes(record: &Record, earlier: &Record, unlike: &mut Unlike) -> Vec<Change> {
    let before: HashMap<_, _> = earlier
        .results
        .iter()
        .map(|result| ((&result.problem, &result.solution, &result.case), result))
        .collect();
    let overall: HashMap<_, _> = earlier
        .tallies()
        .iter()
        .map(|tally| ((tally.problem, tally.solution), tally.verdict()))
        .collect();
    let mut changes = Vec::new();
    for tally in record.tallies() {
        let expected = tally.expected();
        for result in &tally.results {
            let same_case = before.get(&(&result.problem, &result.solution, &result.case));
            // A compile error has no case, and stands for all of them.
            let uncompiled = before
                .get(&(&result.problem, &result.solution, &None))
                .map(|before| before.verdict);
            let verdict_before = match same_case {
                Some(before)
                    if before.input_hash != result.input_hash
                        || has_other_answer(before, result) =>
                {
                    unlike.other_input += 1;
                    continue;
                }
                Some(before) => Some(before.verdict),
                None if result.case.is_none() => {
                    overall.get(&(tally.problem, tally.solution)).copied()
                }
                None => uncompiled,
            };
            unlike.new += usize::from(verdict_before.is_none());
            changes.extend(verdict_before.filter(|&verdict| verdict != result.verdict).map(
                |verdict| Change {
                    problem: result.problem.clone(),
                    solution: result.solution.clone(),
                    case: result.case.clone(),
                    queries: None,
                    before: verdict.to_string(),
                    after: result.verdict.to_string(),
                    regression: !expected.allows(result.verdict),
                },
            ));
        }
    }
    changes
}

fn time_changes(
    problem: &str,
    now: &Bench,
    before: &Bench,
    is_fair: bool,
    unlike: &mut Unlike,
) -> Vec<Change> {
    let mut earlier: HashMap<_, _> = before
        .timings
        .iter()
        .map(|timing| ((&timing.solution, &timing.case, timing.queries), timing))
        .collect();
    let mut changes = Vec::new();
    for timing in &now.timings {
        let Some(before) = earlier.remove(&(&timing.solution, &timing.case, timing.queries)) else {
            unlike.new += 1;
            continue;
        };
        if before.input_hash != timing.input_hash {
            unlike.other_input += 1;
            continue;
        }
        let is_slower = timing.low_ms > before.high_ms * LEAST_SLOWDOWN;
        if timing.runs.min(before.runs) > 1
            && (is_slower || before.low_ms > timing.high_ms * LEAST_SLOWDOWN)
        {
            let ratio = timing.median_ms / before.median_ms;
            let how = if is_slower {
                format!("{}× slower", words::rounded(ratio))
            } else {
                format!("{}× faster", words::rounded(ratio.recip()))
            };
            changes.push(Change {
                problem: problem.to_owned(),
                solution: timing.solution.clone(),
                case: timing.case.clone(),
                queries: timing.queries,
                before: words::time(before.median_ms),
                after: format!("{}, {how}", words::time(timing.median_ms)),
                regression: is_slower && is_fair,
            });
        }
    }
    for Stop { solution, queries, verdict } in &now.stops {
        let has_passed = |timing: &&Timing| {
            timing.solution == *solution
                && timing.case.is_none()
                && timing.queries >= Some(*queries)
        };
        changes.extend(before.timings.iter().find(has_passed).map(|before| Change {
            problem: problem.to_owned(),
            solution: solution.clone(),
            case: None,
            queries: before.queries,
            before: words::time(before.median_ms),
            after: verdict.to_string(),
            regression: is_fair,
        }));
    }
    changes
}
