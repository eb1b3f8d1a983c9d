//! The tables that the terminal, Markdown and HTML reports share.

pub mod bench;

use super::{
    failures,
    scores::Score,
    section::{self, Section, cases_reused, cases_run},
    table::{
        Cell, Column, Table,
        Tone::{self, Bad, Dim, Good, Plain, Warning},
    },
};
use crate::model::{CaseResult, Record, Tally, Verdict, words};

/// A figure past this share of its limit is worth a second look.
const NEAR_LIMIT: f64 = 0.8;

fn against_limit(used: Option<f64>, limit: Option<f64>, show: impl Fn(f64) -> String) -> Cell {
    let (Some(used), Some(limit)) = (used, limit) else { return Plain.cell_if(used.map(show)) };
    let share = used / limit;
    let tone = match share {
        _ if share > 1.0 => Bad,
        _ if share > NEAR_LIMIT => Warning,
        _ => Plain,
    };
    Cell { share: Some(share), ..tone.cell(format!("{} / {}", show(used), show(limit))) }
}

/// A solution's verdict, set against the one that is expected of it.
pub fn verdict(record: &Record, tally: &Tally<'_>) -> Cell {
    let (verdict, expected) = (tally.verdict(), tally.expected());
    if let Some(fault) = section::source_fault(tally) {
        return Warning.cell(format!("{fault} source"));
    }
    match record.meets_expectation(tally) {
        _ if tally.results.is_empty() => Dim.cell("not run"),
        true if verdict != Verdict::AC => Good.cell(format!("{verdict} as expected")),
        true if record.hunt().is_some_and(|hunt| hunt.answers_unchecked) => {
            Warning.cell("no crash")
        }
        false if expected.demands_failure() => Bad.cell(format!("{verdict}, expected {expected}")),
        false if tally.unexpected().next().is_none() => {
            Bad.cell(format!("{verdict}, not as expected"))
        }
        _ => Tone::of(verdict).cell(verdict.to_string()),
    }
}

/// The greatest CPU time. In a benchmark, the time on each input is its median.
pub fn slowest(record: &Record, tally: &Tally<'_>) -> Option<f64> {
    let timings = record.bench().into_iter().flat_map(|bench| &bench.timings);
    let medians = timings.filter(|it| it.solution == tally.solution).map(|it| it.median_ms);
    let single_runs = || tally.results.iter().filter_map(|result| result.cpu_ms).reduce(f64::max);
    medians.reduce(f64::max).or_else(single_runs)
}

pub fn most_memory(tally: &Tally<'_>) -> Option<u64> {
    tally.results.iter().filter_map(|result| result.memory_kib).max()
}

pub fn verdicts<'a>(
    record: &Record,
    solutions: impl Iterator<Item = (&'a Section<'a>, &'a Tally<'a>)>,
) -> Table {
    let row = |(section, tally): (&Section<'_>, &Tally<'_>)| {
        let limits = tally.info.map(|info| info.limits);
        let (cases, reused) = (cases_run(tally), cases_reused(tally));
        let counts_cases = cases > 0 && record.hunt().is_none();
        vec![
            Plain.cell(tally.solution),
            verdict(record, tally),
            Score::of(section, tally).map(Score::cell).unwrap_or_default(),
            Plain.cell_if(counts_cases.then(|| format!("{}/{cases}", tally.passed()))),
            Dim.cell_if((reused > 0).then(|| words::grouped(reused))),
            against_limit(slowest(record, tally), limits.map(|it| it.time_ms), words::time),
            against_limit(
                most_memory(tally).map(|kib| kib as f64),
                limits.map(|limits| limits.memory_kib as f64),
                |kib| words::memory(kib as u64),
            ),
            Dim.cell_if(tally.info.map(|info| info.built_as())),
        ]
    };
    let columns = vec![
        Column::text("solution"),
        Column::text("verdict"),
        Column::number("score"),
        Column::number("cases"),
        Column::number("reused"),
        Column::number("slowest"),
        Column::number("memory").optional(),
        Column::text("built as").optional(),
    ];
    Table::new(columns, solutions.map(row).collect())
}

pub fn cases(results: &[&CaseResult]) -> Table {
    let row = |result: &&CaseResult| {
        vec![
            Plain.cell_if(result.case.as_ref()),
            Tone::of(result.verdict).cell(result.verdict.to_string()),
            Plain.cell_if(result.score.map(|share| format!("{}%", words::points(share * 100.0)))),
            Plain.cell_if(result.cpu_ms.map(words::time)),
            Plain.cell_if(result.wall_ms.map(words::time)),
            Plain.cell_if(result.memory_kib.map(words::memory)),
            Dim.cell(if result.reused { "reused" } else { failures::gist(result) }),
        ]
    };
    let columns = vec![
        Column::text("case"),
        Column::text("verdict"),
        Column::number("score"),
        Column::number("cpu"),
        Column::number("wall").optional(),
        Column::number("memory"),
        Column::text(""),
    ];
    Table::new(columns, results.iter().map(row).collect())
}

/// What `--against` found, the regressions first.
pub fn changes(record: &Record) -> Table {
    let mut changes: Vec<_> = record.changes.iter().flatten().collect();
    changes.sort_by_key(|change| !change.regression);
    let rows = changes.iter().map(|change| {
        let input = match record.bench() {
            Some(timed) => bench::input_name(timed, change.case.as_deref(), change.queries),
            None => change.case.clone().unwrap_or_default(),
        };
        vec![
            Plain.cell(&change.problem),
            Plain.cell(&change.solution),
            Plain.cell(input),
            Plain.cell(&change.before),
            if change.regression { Bad } else { Plain }.cell(&change.after),
        ]
    });
    let columns = ["problem", "solution", "input", "before", "now"].map(Column::text);
    Table::new(columns.into(), rows.collect())
}
