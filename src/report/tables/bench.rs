//! The tables of a benchmark.

use std::collections::HashMap;

use crate::{
    model::{
        Bench, Comparison, Scaling, Timing,
        words::{self, grouped, rounded},
    },
    report::table::{
        Cell, Column, Table,
        Tone::{Dim, Good, Plain, Strong},
    },
};

/// Where nothing was run, a figure comes from the trend.
fn projected(is_projected: bool, text: String) -> String {
    if is_projected { text + " (projected)" } else { text }
}

pub fn input_name(bench: &Bench, case: Option<&str>, size: Option<usize>) -> String {
    case.map(str::to_owned).or(size.map(|size| bench.size(size))).unwrap_or_default()
}

fn ratio(pair: &Comparison) -> Cell {
    let mut figures = format!("{}×", rounded(pair.ratio));
    if pair.has_too_few_runs() {
        return Dim.cell(figures + ", too few runs");
    }
    figures += &format!(" ({}–{})", rounded(pair.ratio_low), rounded(pair.ratio_high));
    if pair.significant { Plain.cell(figures) } else { Dim.cell(figures + " tie") }
}

/// Every solution on every input, the fastest first.
pub fn timings(bench: &Bench) -> Table {
    let pairs: HashMap<_, _> = bench
        .comparisons
        .iter()
        .map(|pair| ((&pair.case, pair.queries, &pair.faster, &pair.slower), pair))
        .collect();
    let same_input = |a: &Timing, b: &Timing| (&a.case, a.queries) == (&b.case, b.queries);
    let mut rows = Vec::new();
    for group in bench.timings.chunk_by(same_input) {
        let mut field: Vec<&Timing> = group.iter().collect();
        field.sort_by(|first, second| first.median_ms.total_cmp(&second.median_ms));
        let pair = |faster: &Timing, slower: &Timing| {
            pairs.get(&(&faster.case, faster.queries, &faster.solution, &slower.solution)).copied()
        };
        let best = field[0];
        let is_clear = field.len() > 1
            && field[1..].iter().all(|timing| pair(best, timing).is_some_and(|it| it.significant));
        for (place, timing) in field.iter().enumerate() {
            let name = input_name(bench, timing.case.as_deref(), timing.queries);
            let interval = words::time_range(timing.low_ms, timing.high_ms);
            rows.push(vec![
                Strong.cell_if((place == 0).then_some(name)),
                Plain.cell(&timing.solution),
                Plain.cell(words::time(timing.median_ms)),
                Dim.cell_if((timing.runs > 1).then_some(interval)),
                Plain.cell(words::time(timing.wall_ms)),
                Plain.cell(words::memory(timing.memory_kib)),
                Dim.cell(grouped(timing.runs)),
                match (pair(best, timing), pair(timing, best)) {
                    _ if place == 0 => Good.cell_if(is_clear.then_some("fastest")),
                    (Some(pair), _) => ratio(pair),
                    (_, Some(pair)) if pair.has_too_few_runs() => Dim.cell("too few runs"),
                    _ => Dim.cell("tie"),
                },
            ]);
        }
    }
    let columns = vec![
        Column::text("input"),
        Column::text("solution"),
        Column::number("cpu"),
        Column::number("95% interval").optional(),
        Column::number("wall").optional(),
        Column::number("memory").optional(),
        Column::number("runs").optional(),
        Column::text("against the fastest"),
    ];
    Table::new(columns, rows)
}

/// Each solution on the input that takes it longest.
pub fn worst_cases(bench: &Bench) -> Table {
    let mut worst = bench.worst_cases();
    worst.sort_by(|first, second| first.median_ms.total_cmp(&second.median_ms));
    let row = |timing: &&Timing| {
        vec![
            Plain.cell(&timing.solution),
            Plain.cell(words::time(timing.median_ms)),
            Plain.cell(words::memory(timing.memory_kib)),
            Dim.cell(grouped(timing.runs)),
            Plain.cell(input_name(bench, timing.case.as_deref(), timing.queries)),
        ]
    };
    let columns = vec![
        Column::text("solution"),
        Column::number("slowest"),
        Column::number("memory"),
        Column::number("runs").optional(),
        Column::text("on"),
    ];
    Table::new(columns, worst.iter().map(row).collect())
}

/// Queries cost a set-up and so much each. Any other size has a growth instead.
pub fn scaling(bench: &Bench) -> Table {
    let counts_queries = bench.size_name.is_none();
    let row = |scaling: &Scaling| {
        let each = match scaling.per_query_ms > 0.0 {
            true => words::time(scaling.per_query_ms),
            false => "too small to see".to_owned(),
        };
        let largest = scaling.largest.filter(|largest| largest.size > 0);
        let limit = scaling.limit_at.map(|size| bench.about_size(size));
        vec![
            Plain.cell(&scaling.solution),
            Plain.cell_if(counts_queries.then(|| words::time(scaling.setup_ms))),
            Plain.cell_if(counts_queries.then_some(each)),
            Plain.cell_if(if counts_queries { None } else { scaling.growth.as_ref() }),
            Plain.cell(grouped(scaling.measured_up_to)),
            Plain.cell_if(largest.map(|at| projected(at.projected, words::time(at.cpu_ms)))),
            Plain.cell_if(limit.map(|text| projected(scaling.limit_extrapolated, text))),
        ]
    };
    let largest = bench.scaling.iter().find_map(|scaling| scaling.largest).map_or(0, |at| at.size);
    let at_largest = Column::number(format!("at {}", bench.size(largest)));
    let columns = vec![
        Column::text("solution"),
        Column::number("set-up"),
        Column::number("each query"),
        Column::text("growth"),
        Column::number("measured to").optional(),
        if counts_queries { at_largest.optional() } else { at_largest },
        Column::text("over the time limit at"),
    ];
    Table::new(columns, bench.scaling.iter().map(row).collect())
}

pub fn crossings(bench: &Bench) -> impl Iterator<Item = String> {
    bench.crossings.iter().map(|crossing| {
        let place = projected(crossing.extrapolated, bench.about_size(crossing.queries));
        format!("{} overtakes {} at {place}", crossing.winner, crossing.loser)
    })
}
