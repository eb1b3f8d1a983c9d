//! Each solution's time against the size of its input, for the plots to draw.

use crate::model::{Bench, Scaling, Timing};

/// A straight line bends on log-log axes, so it is drawn through this many points.
const LINE_POINTS: u8 = 16;

/// A size, and a time in milliseconds.
pub type Point = (f64, f64);

pub struct Curve<'a> {
    pub scaling: &'a Scaling,
    pub timings: Vec<&'a Timing>,
    /// Through the timings.
    pub measured: Vec<Point>,
    /// From the last of them on.
    pub projected: Vec<Point>,
}

pub fn point(timing: &Timing) -> Point {
    (timing.queries.unwrap_or(1).max(1) as f64, timing.median_ms)
}

pub fn largest_measured(bench: &Bench) -> f64 {
    let generated = bench.timings.iter().filter(|timing| timing.case.is_none());
    generated.map(|timing| point(timing).0).fold(1.0, f64::max)
}

/// A cost for each query is carried on to the time limit, or to the size `furthest`.
pub fn curves(bench: &Bench, furthest: f64) -> impl Iterator<Item = Curve<'_>> {
    let counts_queries = bench.size_name.is_none();
    bench.scaling.iter().filter_map(move |scaling| {
        let is_own = |it: &&Timing| it.case.is_none() && it.solution == scaling.solution;
        let timings: Vec<&Timing> = bench.timings.iter().filter(is_own).collect();
        let mut measured: Vec<Point> = timings.iter().map(|timing| point(timing)).collect();
        let last = *measured.last()?;
        let mut projected = vec![last];
        projected.extend(scaling.projection.iter().map(|&(size, ms)| (size as f64, ms)));
        if counts_queries {
            let end = scaling.limit_at.map_or(furthest, |size| furthest.min(size as f64));
            if end > projected[projected.len() - 1].0 {
                projected.push((end, last.1 + (end - last.0) * scaling.per_query_ms));
            }
            (measured, projected) = (straight(&measured), straight(&projected));
        }
        Some(Curve { scaling, timings, measured, projected })
    })
}

/// Time is linear in the queries, and the crossings lie on such lines.
fn straight(corners: &[Point]) -> Vec<Point> {
    let mut points = corners[..1].to_vec();
    for &[from, to] in corners.array_windows().filter(|[from, to]| to.0 > from.0) {
        points.extend((1..=LINE_POINTS).map(|step| {
            let size = from.0 * (to.0 / from.0).powf(f64::from(step) / f64::from(LINE_POINTS));
            (size, from.1 + (to.1 - from.1) * (size - from.0) / (to.0 - from.0))
        }));
    }
    points
}
