//! A record's outcome, in one line.

use crate::model::{
    Body, Command, Record, Shard, Status,
    words::{counted, grouped},
};

const MOST_SHARDS_NAMED: usize = 8;

pub fn outcome(record: &Record) -> String {
    let tallies = record.tallies();
    let failing = tallies.iter().filter(|tally| !record.meets_expectation(tally)).count();
    let hunt = record.hunt().cloned().unwrap_or_default();
    let unit = if record.problems.iter().any(|problem| problem.puzzle.is_some()) {
        "query"
    } else {
        "input"
    };
    let (checked, seed) = (
        counted(hunt.checked, unit),
        hunt.seed.map(|seed| format!(" (seed {seed})")).unwrap_or_default(),
    );
    let runs = counted(record.results.len(), "run");
    let mut line = match (record.command(), &record.body) {
        _ if record.status() == Status::NotJudged => {
            "The judging itself failed (JE), so there is no verdict to trust.".to_owned()
        }
        (Command::Check, _) => record
            .results
            .iter()
            .map(|result| result.verdict.to_string())
            .collect::<Vec<_>>()
            .join(" "),
        (Command::Stress | Command::Verify, _) if hunt.counterexample.is_some() => {
            format!("Found a counterexample after {checked}{seed}.")
        }
        _ if failing > 0 && tallies.len() == 1 => {
            format!("{} did not get the expected verdict.", tallies[0].solution)
        }
        _ if failing > 0 => format!(
            "{} of {} did not get the expected verdict.",
            grouped(failing),
            counted(tallies.len(), "solution")
        ),
        (Command::Verify, Body::Verify(coverage)) if coverage.complete => {
            format!("Proof complete: right on {} ({checked}).", coverage.covers)
        }
        (Command::Verify, Body::Verify(coverage)) => {
            format!(
                "No failure in {} of {} queries; the proof of {} is not complete.",
                grouped(hunt.checked),
                grouped(coverage.states),
                coverage.covers
            )
        }
        (Command::Stress | Command::Verify, _) => format!("No counterexample in {checked}{seed}."),
        (Command::Bench, _) if record.changes.iter().flatten().any(|change| change.regression) => {
            "Significantly slower than before.".to_owned()
        }
        (Command::Bench, _) => "Every timed run was right.".to_owned(),
        (Command::Run, _) if record.interrupted || !record.missing_shards().is_empty() => {
            format!("No unexpected verdict in {runs}.")
        }
        (Command::Run, _) => {
            format!("Every verdict is as expected: {}, {runs}.", counted(tallies.len(), "solution"))
        }
    };
    match (&record.shards[..], record.missing_shards()) {
        (_, missing) if missing.is_empty() => {}
        ([only], _) if record.ok => {
            line += &format!(" This is shard {only}; `judge report` merges them.")
        }
        (_, missing) => line += &format!(" Missing shards: {}.", named(&missing)),
    }
    if record.changes.as_ref().is_some_and(Vec::is_empty) {
        line += " Nothing that could be compared has changed.";
    }
    if record.interrupted { format!("Interrupted. {line}") } else { line }
}

fn named(shards: &[Shard]) -> String {
    let mut names: Vec<String> =
        shards.iter().take(MOST_SHARDS_NAMED).map(Shard::to_string).collect();
    names.extend(
        (shards.len() > MOST_SHARDS_NAMED)
            .then(|| format!("and {} more", shards.len() - MOST_SHARDS_NAMED)),
    );
    names.join(", ")
}
