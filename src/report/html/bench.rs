//! A benchmark's tables, and the figures behind its plot.

use serde_json::{Value, json};

use super::table;
use crate::{
    model::{Bench, Record, Timing, words},
    report::{
        curves::{self, Curve},
        tables::bench as tables,
    },
};

const MOST_CURVES: usize = 24;
const MOST_POINTS: usize = 100;
const MOST_CROSSINGS: usize = 100;
/// The powers of ten, in milliseconds, that the time axis may span.
const DECADES: std::ops::RangeInclusive<i32> = -3..=10;
/// The plot goes past the measured sizes by this factor at most, to show a limit being met.
const FURTHEST_LIMIT: f64 = 1000.0;

pub fn view(record: &Record, bench: &Bench) -> Value {
    let measured = curves::largest_measured(bench);
    let limits = bench.scaling.iter().filter_map(|scaling| Some(scaling.limit_at? as f64));
    let limits = limits.filter(|&size| size <= measured * FURTHEST_LIMIT);
    let crossed = bench.crossings.iter().map(|crossing| crossing.queries as f64);
    let furthest = limits.chain(crossed).fold(measured, f64::max);
    let curves = curves::curves(bench, furthest).take(MOST_CURVES);
    let crossings = bench.crossings.iter().zip(tables::crossings(bench)).map(|(crossing, text)| {
        json!({
            "at": [crossing.queries as f64, crossing.cpu_ms],
            "projected": crossing.extrapolated,
            "text": text,
        })
    });
    json!({
        "conclusion": bench.conclusion,
        "axis": bench.axis(),
        "timings": table::view(tables::timings(bench)),
        "scaling": table::view(tables::scaling(bench)),
        "curves": Vec::from_iter(curves.map(|it| curve(record, bench, it))),
        "crossings": Vec::from_iter(crossings.take(MOST_CROSSINGS)),
        "decades": Vec::from_iter(DECADES.map(|power| time(10f64.powi(power)))),
    })
}

fn time(ms: f64) -> Value {
    json!([ms, words::time(ms)])
}

fn curve(record: &Record, bench: &Bench, curve: Curve<'_>) -> Value {
    let mark = |timing: &&Timing| {
        let text = format!(
            "{}: {} ({})",
            bench.size(timing.queries.unwrap_or(1)),
            words::time(timing.median_ms),
            words::time_range(timing.low_ms, timing.high_ms)
        );
        json!({ "at": curves::point(timing), "low": timing.low_ms, "high": timing.high_ms, "text": text })
    };
    let name = &curve.scaling.solution;
    let info = record.solutions.iter().find(|info| info.name == *name);
    json!({
        "name": name,
        "marks": Vec::from_iter(curve.timings.iter().take(MOST_POINTS).map(mark)),
        "measured": curve.measured,
        "projected": curve.projected,
        "limit": info.map(|info| time(info.limits.time_ms)),
    })
}
