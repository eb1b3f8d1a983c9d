//! The tables that the terminal and Markdown reports share.

use super::page::{BAD, BOLD, Cell, DIM, GOOD, PLAIN, Table, WARNING, cell, verdict_style};
use crate::model::{
    Bench, CaseResult, Change, Record, Tally, Timing, Verdict,
    words::{self, about, counted, grouped, rounded},
};

/// A figure past this share of its limit is worth a second look.
const NEAR_LIMIT: f64 = 0.8;

fn against_limit(used: Option<f64>, limit: Option<f64>, show: impl Fn(f64) -> String) -> Cell {
    match (used, limit) {
        (Some(used), Some(limit)) => {
            let style = if used > limit {
                BAD
            } else if used > limit * NEAR_LIMIT {
                WARNING
            } else {
                PLAIN
            };
            cell(style, format!("{} / {}", show(used), show(limit)))
        }
        _ => cell(PLAIN, used.map(show).unwrap_or_default()),
    }
}

pub fn verdicts<'a>(record: &Record, tallies: impl Iterator<Item = &'a Tally<'a>>) -> Table {
    let row = |tally: &Tally<'_>| {
        let (verdict, expected) = (tally.verdict(), tally.expected());
        let verdict = match record.meets_expectation(tally) {
            _ if tally.results.is_empty() => cell(DIM, "not run"),
            true if verdict != Verdict::AC => cell(GOOD, format!("{verdict} as expected")),
            false if expected.demands_failure() => {
                cell(BAD.bold(), format!("{verdict}, expected {expected}"))
            }
            _ => cell(verdict_style(verdict), verdict.to_string()),
        };
        let limits = tally.info.map(|info| info.limits);
        let slowest = tally.results.iter().filter_map(|result| result.cpu_ms).reduce(f64::max);
        let memory = tally.results.iter().filter_map(|result| result.memory_kib).max();
        let cases = tally.results.iter().filter(|result| result.case.is_some()).count();
        vec![
            cell(PLAIN, tally.solution),
            verdict,
            cell(
                PLAIN,
                if cases > 0 { format!("{}/{cases}", tally.passed()) } else { String::new() },
            ),
            against_limit(slowest, limits.map(|limits| limits.time_ms), words::time),
            against_limit(
                memory.map(|kib| kib as f64),
                limits.map(|limits| limits.memory_kib as f64),
                |kib| words::memory(kib as u64),
            ),
            cell(DIM, tally.info.map(|info| info.built_as()).unwrap_or_default()),
        ]
    };
    Table {
        headings: vec!["solution", "verdict", ">cases", ">slowest", ">memory", ""],
        rows: tallies.map(row).collect(),
    }
}

pub fn cases(results: &[&CaseResult]) -> Table {
    let row = |result: &&CaseResult| {
        vec![
            cell(PLAIN, result.case.as_deref().unwrap_or_default()),
            cell(verdict_style(result.verdict), result.verdict.to_string()),
            cell(PLAIN, result.cpu_ms.map(words::time).unwrap_or_default()),
            cell(PLAIN, result.wall_ms.map(words::time).unwrap_or_default()),
            cell(PLAIN, result.memory_kib.map(words::memory).unwrap_or_default()),
            cell(
                DIM,
                result
                    .message
                    .as_deref()
                    .and_then(|message| message.lines().next())
                    .unwrap_or_default(),
            ),
        ]
    };
    Table {
        headings: vec!["case", "verdict", ">cpu", ">wall", ">memory", ""],
        rows: results.iter().map(row).collect(),
    }
}

fn input_name(case: Option<&str>, queries: Option<usize>) -> String {
    case.map(str::to_owned).or(queries.map(|count| counted(count, "query"))).unwrap_or_default()
}

pub fn timings(bench: &Bench) -> Table {
    let mut rows = Vec::new();
    let pairs: std::collections::HashMap<_, _> = bench
        .comparisons
        .iter()
        .map(|pair| ((&pair.case, pair.queries, &pair.faster, &pair.slower), pair))
        .collect();
    for group in bench
        .timings
        .chunk_by(|first, second| (&first.case, first.queries) == (&second.case, second.queries))
    {
        let mut field: Vec<&Timing> = group.iter().collect();
        field.sort_by(|first, second| first.median_ms.total_cmp(&second.median_ms));
        let behind = |timing: &Timing| {
            pairs
                .get(&(&timing.case, timing.queries, &field[0].solution, &timing.solution))
                .copied()
        };
        let is_clear = field.len() > 1
            && field[1..].iter().all(|timing| behind(timing).is_some_and(|pair| pair.significant));
        for (place, timing) in field.iter().enumerate() {
            let ratio = match behind(timing) {
                _ if place == 0 => cell(GOOD, if is_clear { "fastest" } else { "" }),
                Some(pair) => {
                    let figures = format!(
                        "{}× ({}–{})",
                        rounded(pair.ratio),
                        rounded(pair.ratio_low),
                        rounded(pair.ratio_high)
                    );
                    if pair.significant {
                        cell(PLAIN, figures)
                    } else {
                        cell(DIM, figures + " tie")
                    }
                }
                None => cell(DIM, "tie"),
            };
            let interval = if timing.runs > 1 {
                words::time_range(timing.low_ms, timing.high_ms)
            } else {
                String::new()
            };
            rows.push(vec![
                cell(
                    BOLD,
                    if place == 0 {
                        input_name(timing.case.as_deref(), timing.queries)
                    } else {
                        String::new()
                    },
                ),
                cell(PLAIN, &timing.solution),
                cell(PLAIN, words::time(timing.median_ms)),
                cell(DIM, interval),
                cell(PLAIN, words::time(timing.wall_ms)),
                cell(PLAIN, words::memory(timing.memory_kib)),
                cell(DIM, grouped(timing.runs)),
                ratio,
            ]);
        }
    }
    Table {
        headings: vec![
            "input",
            "solution",
            ">cpu",
            ">95% interval",
            ">wall",
            ">memory",
            ">runs",
            "against the fastest",
        ],
        rows,
    }
}

pub fn scaling(bench: &Bench) -> Table {
    let row = |scaling: &crate::model::Scaling| {
        let mark = if scaling.limit_extrapolated { " (extrapolated)" } else { "" };
        vec![
            cell(PLAIN, &scaling.solution),
            cell(PLAIN, words::time(scaling.setup_ms)),
            cell(
                PLAIN,
                if scaling.per_query_ms > 0.0 {
                    words::time(scaling.per_query_ms)
                } else {
                    "too small to see".into()
                },
            ),
            cell(PLAIN, grouped(scaling.measured_up_to)),
            cell(
                PLAIN,
                scaling
                    .limit_at
                    .map(|count| format!("about {} queries{mark}", about(count)))
                    .unwrap_or_default(),
            ),
        ]
    };
    Table {
        headings: vec![
            "solution",
            ">set-up",
            ">each query",
            ">measured to",
            "passes the time limit at",
        ],
        rows: bench.scaling.iter().map(row).collect(),
    }
}

pub fn crossings(bench: &Bench) -> impl Iterator<Item = String> {
    bench.crossings.iter().map(|crossing| {
        let mark = if crossing.extrapolated { " (extrapolated)" } else { "" };
        format!(
            "{} overtakes {} at about {} queries{mark}",
            crossing.winner,
            crossing.loser,
            about(crossing.queries)
        )
    })
}

pub fn changes(changes: &[Change]) -> Table {
    let row = |change: &Change| {
        vec![
            cell(PLAIN, &change.problem),
            cell(PLAIN, &change.solution),
            cell(PLAIN, input_name(change.case.as_deref(), change.queries)),
            cell(PLAIN, &change.before),
            cell(if change.regression { BAD.bold() } else { PLAIN }, &change.after),
        ]
    };
    Table {
        headings: vec!["problem", "solution", "input", "before", "now"],
        rows: changes.iter().map(row).collect(),
    }
}
