//! How time grows with the size of the input: its power, its limit, and where two curves cross.

use crate::model::{Crossing, Largest, Scaling, Timing, words};

/// Outside the measured range, a lead counts only if it is this large.
const CLEAR_LEAD: f64 = 1.2;
/// Growth shows above the noise of starting a program once the time is this many times that.
const CLEAR_GROWTH: f64 = 1.3;
/// A slope is fitted to this many of the largest sizes.
const FITTED_POINTS: usize = 3;
/// A greater power is more likely no power at all.
const GREATEST_POWER: f64 = 4.5;
/// A plot that went further past the measured sizes would leave little room for them.
const DRAWN_REACH: f64 = 100.0;
const PROJECTED_POINTS: i32 = 16;

/// A size and a time in milliseconds.
pub type Point = (f64, f64);

/// What the sizes count, and how far they go.
#[derive(Clone, Copy)]
pub struct Axis<'a> {
    /// None for queries, each of which adds the same time.
    pub name: Option<&'a str>,
    /// The size of the largest input, where the problem states one.
    pub largest: Option<usize>,
    /// Nothing is projected past this size.
    pub horizon: f64,
}

/// Time as `setup_ms` plus a multiple of the size to some power.
pub struct Curve<'a> {
    solution: &'a str,
    axis: Axis<'a>,
    /// Median times, by size.
    points: Vec<Point>,
    setup_ms: f64,
    /// None if the times do not show it.
    power: Option<f64>,
    /// The slope at the last point; 0 where growth is lost in the noise.
    per_unit_ms: f64,
}

impl<'a> Curve<'a> {
    /// Needs timings at two sizes or more, in order.
    pub fn through(timings: &[&'a Timing], axis: Axis<'a>) -> Option<Self> {
        let [first, .., last] = timings else { return None };
        let point = |timing: &&Timing| (timing.queries.unwrap_or(0) as f64, timing.median_ms);
        let points: Vec<Point> = timings.iter().map(point).collect();
        let is_growing = last.low_ms > first.high_ms;
        let (setup_ms, power, per_unit_ms) = if axis.name.is_none() {
            let (setup_ms, per_query_ms) = fit_line(&points, is_growing);
            (setup_ms, (per_query_ms > 0.0).then_some(1.0), per_query_ms)
        } else {
            let (setup_ms, power) = fit_power(&points);
            let (size, time) = point(last);
            (setup_ms, power, power.map_or(0.0, |power| power * (time - setup_ms) / size))
        };
        Some(Self { solution: &first.solution, axis, points, setup_ms, power, per_unit_ms })
    }

    fn last(&self) -> Point {
        self.points[self.points.len() - 1]
    }

    /// Through the measured points, and past the last by the fitted power.
    fn time_at(&self, size: f64) -> f64 {
        let (power, (last_size, last_ms)) = (self.power.unwrap_or(1.0), self.last());
        let work = |size: f64| (size / last_size).powf(power);
        match self.points.windows(2).find(|pair| size <= pair[1].0) {
            Some(&[(from, low), (to, high)]) => {
                low + (high - low) * (work(size) - work(from)) / (work(to) - work(from))
            }
            _ => last_ms + self.per_unit_ms * last_size / power * (work(size) - 1.0),
        }
    }

    /// `timed_out_at` is the size at which a run passed the limit, if one did.
    pub fn scaling(&self, limit_ms: f64, timed_out_at: Option<usize>) -> Scaling {
        let (measured, horizon) = (self.last().0, self.axis.horizon);
        let is_over = |size| self.time_at(size) > limit_ms;
        let projected = is_over(horizon).then(|| first_size(measured, horizon, is_over) as u64);
        Scaling {
            solution: self.solution.to_owned(),
            setup_ms: self.setup_ms,
            per_query_ms: self.per_unit_ms,
            measured_up_to: measured as usize,
            limit_at: projected.into_iter().chain(timed_out_at.map(|size| size as u64)).min(),
            limit_extrapolated: timed_out_at.is_none(),
            exponent: log_slope(&self.points).map(|slope| (slope * 100.0).round() / 100.0),
            growth: self.growth(),
            largest: self.at_largest(limit_ms, timed_out_at),
            projection: self.projection(limit_ms),
        }
    }

    fn growth(&self) -> Option<String> {
        if self.power.is_none() && self.last().1 <= self.setup_ms * CLEAR_GROWTH {
            return Some("too little to see".into());
        }
        let halves = (self.power? * 2.0).round() / 2.0;
        Some(match self.axis.name {
            None => "linear".into(),
            Some(name) if halves > GREATEST_POWER => format!("more than {name}^4"),
            Some(name) if halves <= 0.0 => format!("about log {name}"),
            Some(name) if halves == 1.0 => format!("about {name}"),
            Some(name) => format!("about {name}^{}", words::rounded(halves)),
        })
    }

    /// Nothing where the growth is unknown or no power, or where a timeout showed it to be wrong.
    fn at_largest(&self, limit_ms: f64, timed_out_at: Option<usize>) -> Option<Largest> {
        let size = self.axis.largest?;
        let (cpu_ms, projected) = (self.time_at(size as f64), size as f64 > self.last().0);
        let is_refuted = timed_out_at.is_some() && cpu_ms < limit_ms;
        let is_sound = self.power.is_some_and(|power| power <= GREATEST_POWER) && !is_refuted;
        (!projected || is_sound).then_some(Largest { size, cpu_ms, projected })
    }

    /// Up to the largest size, or without one, towards the time limit.
    fn projection(&self, limit_ms: f64) -> Vec<(u64, f64)> {
        let (measured, horizon) = (self.last().0, self.axis.horizon);
        let end = match self.axis.largest {
            Some(size) if self.power <= Some(GREATEST_POWER) => size as f64,
            _ => first_size(measured, horizon.min(measured * DRAWN_REACH), |size| {
                self.time_at(size) > limit_ms
            }),
        };
        if self.power.is_none() || end <= measured {
            return Vec::new();
        }
        let step = (end / measured).powf(1.0 / f64::from(PROJECTED_POINTS));
        let sizes = (1..=PROJECTED_POINTS).map(|steps| (measured * step.powi(steps)).round());
        let mut points = Vec::from_iter(sizes.map(|size| (size as u64, self.time_at(size))));
        points.dedup_by_key(|point| point.0);
        points
    }

    /// Where this overtakes the other for good. `trails_at` and `leads_at` say whether a
    /// measured difference is significant, so that noise makes no crossing.
    pub fn overtakes(
        &self,
        other: &Self,
        trails_at: impl Fn(usize) -> bool,
        leads_at: impl Fn(usize) -> bool,
    ) -> Option<Crossing> {
        let (measured, horizon) = (self.last().0.min(other.last().0), self.axis.horizon);
        let sizes = || self.points.iter().map(|&(size, _)| size).filter(|&size| size <= measured);
        let behind = sizes().rfind(|&size| trails_at(size as usize))?;
        let beyond = || {
            let farthest = self.last().0.max(other.last().0);
            let horizon = self.power.and(other.power).map(|_| horizon);
            let mut sizes = [farthest].into_iter().chain(horizon);
            sizes.find(|&size| other.time_at(size) > self.time_at(size) * CLEAR_LEAD)
        };
        let ahead =
            sizes().find(|&size| size > behind && leads_at(size as usize)).or_else(beyond)?;
        let size = first_size(behind, ahead, |size| self.time_at(size) <= other.time_at(size));
        Some(Crossing {
            winner: self.solution.to_owned(),
            loser: other.solution.to_owned(),
            queries: size as u64,
            cpu_ms: self.time_at(size),
            extrapolated: size > measured,
        })
    }
}

/// The first whole size above `low` for which a rising condition holds, or `high`.
fn first_size(mut low: f64, mut high: f64, holds: impl Fn(f64) -> bool) -> f64 {
    loop {
        let middle = ((low + high) / 2.0).floor();
        if middle <= low || middle >= high {
            return high;
        }
        if holds(middle) { high = middle } else { low = middle }
    }
}

/// The set-up time and the time of each query, by least squares on the relative error, so that
/// the small counts fix the set-up.
fn fit_line(points: &[Point], is_growing: bool) -> (f64, f64) {
    let sum = |term: &dyn Fn(f64, f64) -> f64| {
        points.iter().map(|&(count, time)| term(count, time) / (time * time)).sum::<f64>()
    };
    let (mean_count, mean_time) =
        (sum(&|count, _| count) / sum(&|_, _| 1.0), sum(&|_, time| time) / sum(&|_, _| 1.0));
    let slope = sum(&|count, time| (count - mean_count) * (time - mean_time))
        / sum(&|count, _| (count - mean_count).powi(2));
    match mean_time - slope * mean_count {
        _ if !is_growing || slope <= 0.0 => (mean_time, 0.0),
        ..0.0 => (0.0, sum(&|count, time| count * time) / sum(&|count, _| count * count)),
        setup => (setup, slope),
    }
}

/// The set-up time, and the power by which the rest grows, if two sizes or more show it.
pub fn fit_power(points: &[Point]) -> (f64, Option<f64>) {
    let setup_ms = points.iter().map(|&(_, time)| time).fold(f64::INFINITY, f64::min);
    let flat = points.iter().rposition(|&(_, time)| time <= setup_ms * CLEAR_GROWTH);
    let rising = &points[flat.map_or(0, |last| last + 1)..];
    let work = Vec::from_iter(rising.iter().map(|&(size, time)| (size, time - setup_ms)));
    (setup_ms, log_slope(&work).filter(|&power| power > 0.0))
}

/// Of log time against log size at the largest sizes, by least squares.
fn log_slope(points: &[Point]) -> Option<f64> {
    let largest = points.iter().rev().take(FITTED_POINTS).filter(|&&(size, _)| size > 0.0);
    let logs = Vec::from_iter(largest.map(|&(size, time)| (size.ln(), time.ln())));
    let mean = logs.iter().map(|&(size, _)| size).sum::<f64>() / logs.len() as f64;
    let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
        logs.iter().map(|&(size, time)| (size - mean) * term(size, time)).sum()
    };
    (logs.len() > 1).then(|| sum(&|_, time| time) / sum(&|size, _| size))
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUERIES: Axis<'_> = Axis { name: None, largest: None, horizon: 1e9 };
    const N: Axis<'_> = Axis { name: Some("n"), largest: Some(200_000), horizon: 2e5 };
    const SIZES: [usize; 9] = [1, 10, 100, 200, 500, 1000, 2000, 5000, 10_000];

    fn timings(sizes: &[usize], time: impl Fn(f64) -> f64) -> Vec<Timing> {
        let timing = |&size: &usize| {
            let time = time(size as f64);
            let (median_ms, low_ms, high_ms) = (time, time * 0.99, time * 1.01);
            Timing { queries: Some(size), median_ms, low_ms, high_ms, ..Timing::default() }
        };
        sizes.iter().map(timing).collect()
    }

    fn curve<'a>(timings: &'a [Timing], axis: Axis<'a>) -> Curve<'a> {
        Curve::through(&Vec::from_iter(timings), axis).unwrap()
    }

    #[test]
    fn costs_limit_and_crossing_are_recovered() {
        for (counts, extrapolated) in [(&[1, 10, 100, 1000][..], false), (&[1, 10][..], true)] {
            let search = timings(counts, |count| 1.0 + 2.0 * count);
            let table = timings(&[1, 10, 100, 1000], |count| 100.0 + 0.01 * count);
            let [search, table] = [&search, &table].map(|timings| curve(timings, QUERIES));
            let scaling = search.scaling(5000.0, None);
            assert!(
                (scaling.setup_ms - 1.0).abs() < 1e-6 && (scaling.per_query_ms - 2.0).abs() < 1e-6
            );
            assert_eq!((scaling.limit_at, scaling.limit_extrapolated), (Some(2500), true));
            let crossing =
                table.overtakes(&search, |count| count < 50, |count| count > 50).unwrap();
            assert_eq!((crossing.queries, crossing.extrapolated), (50, extrapolated));
            assert!(search.overtakes(&table, |count| count > 50, |count| count < 50).is_none());
        }
    }

    #[test]
    fn flat_times_project_nothing() {
        let flat = timings(&[1, 10], |size| 100.0 + 0.0001 * size);
        for axis in [QUERIES, N] {
            let scaling = curve(&flat, axis).scaling(5000.0, None);
            assert_eq!((scaling.limit_at, scaling.exponent), (None, Some(0.0)));
            assert!(scaling.largest.is_none() && scaling.projection.is_empty());
        }
    }

    #[test]
    fn growth_is_named_and_projected_whatever_the_start_up_costs() {
        for (power, growth) in [(1.0, "about n"), (1.5, "about n^1.5"), (2.0, "about n^2")] {
            for setup_ms in [0.5, 20.0] {
                let time = |size: f64| setup_ms + 100.0 * (size / 1e4).powf(power);
                let scaling = curve(&timings(&SIZES, time), N).scaling(1000.0, None);
                let largest = scaling.largest.unwrap();
                assert_eq!(scaling.growth.as_deref(), Some(growth));
                assert!(largest.projected && (largest.cpu_ms / time(2e5) - 1.0).abs() < 0.02);
                assert!((time(scaling.limit_at.unwrap() as f64) / 1000.0 - 1.0).abs() < 0.02);
                assert_eq!(scaling.projection.last(), Some(&(200_000, largest.cpu_ms)));
                assert!(setup_ms > 1.0 || (scaling.exponent.unwrap() - power).abs() < 0.1);
            }
        }
    }

    #[test]
    fn a_timeout_or_exponential_growth_leaves_the_largest_size_unknown() {
        let linear = timings(&SIZES, |size| 1.0 + size / 1000.0);
        assert!(curve(&linear, N).scaling(1000.0, Some(20_000)).largest.is_none());
        let doubling = timings(&[1, 16, 18, 20, 22], |size| 1.0 + size.exp2() / 1e4);
        let scaling = curve(&doubling, N).scaling(1000.0, None);
        assert!(scaling.largest.is_none() && scaling.growth.unwrap() == "more than n^4");
    }
}
