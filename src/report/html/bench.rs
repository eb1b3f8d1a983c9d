//! A benchmark's tables, and the figures behind its plot.

use serde_json::{Value, json};

use super::table;
use crate::{
    model::{Bench, Record, Scaling, words},
    report::tables,
};

const MOST_CURVES: usize = 24;
const MOST_POINTS: usize = 100;
const MOST_CROSSINGS: usize = 100;
/// The powers of ten, in milliseconds, that the time axis may span.
const DECADES: std::ops::RangeInclusive<i32> = -3..=10;

pub fn view(record: &Record, bench: &Bench) -> Value {
    let curves = bench.scaling.iter().take(MOST_CURVES).map(|line| curve(record, bench, line));
    let crossings = bench.crossings.iter().zip(tables::crossings(bench)).map(|(crossing, text)| {
        json!({
            "queries": crossing.queries,
            "ms": crossing.cpu_ms,
            "extrapolated": crossing.extrapolated,
            "text": text,
        })
    });
    json!({
        "conclusion": bench.conclusion,
        "timings": table::view(tables::timings(bench)),
        "scaling": table::view(tables::scaling(bench)),
        "curves": Vec::from_iter(curves),
        "crossings": Vec::from_iter(crossings.take(MOST_CROSSINGS)),
        "decades": Vec::from_iter(DECADES.map(|power| time(10f64.powi(power)))),
    })
}

fn time(ms: f64) -> Value {
    json!([ms, words::time(ms)])
}

fn curve(record: &Record, bench: &Bench, scaling: &Scaling) -> Value {
    let swept = bench.timings.iter().filter(|timing| timing.case.is_none());
    let points = swept.filter(|timing| timing.solution == scaling.solution).filter_map(|timing| {
        let queries = timing.queries?;
        let text = format!(
            "{}: {} ({})",
            words::counted(queries, "query"),
            words::time(timing.median_ms),
            words::time_range(timing.low_ms, timing.high_ms)
        );
        Some(json!({
            "queries": queries,
            "ms": timing.median_ms,
            "low": timing.low_ms,
            "high": timing.high_ms,
            "text": text,
        }))
    });
    let info = record.solutions.iter().find(|info| info.name == scaling.solution);
    json!({
        "name": scaling.solution,
        "points": Vec::from_iter(points.take(MOST_POINTS)),
        "perQuery": scaling.per_query_ms,
        "limit": info.map(|info| time(info.limits.time_ms)),
        "limitAt": scaling.limit_at,
    })
}
