//! How time grows with the number of queries: the line through it, the limit and crossings.

use crate::model::{Crossing, Scaling, Timing};

/// Nothing is extrapolated past this many queries.
const HORIZON: f64 = 1e9;
/// Outside the measured range, a lead counts only if it is this large.
const CLEAR_LEAD: f64 = 1.2;

pub struct Curve<'a> {
    name: &'a str,
    /// Queries and median time, by queries.
    points: Vec<(f64, f64)>,
    setup_ms: f64,
    per_query_ms: f64,
}

impl<'a> Curve<'a> {
    /// Needs timings at two counts or more, in order.
    pub fn through(timings: &[&'a Timing]) -> Option<Self> {
        let [first, .., last] = timings else { return None };
        let points: Vec<(f64, f64)> = timings
            .iter()
            .map(|timing| (timing.queries.unwrap_or(0) as f64, timing.median_ms))
            .collect();
        // Least squares on the relative error, so that the small counts fix the set-up cost.
        let sum = |term: &dyn Fn(f64, f64) -> f64| {
            points.iter().map(|&(count, time)| term(count, time) / (time * time)).sum::<f64>()
        };
        let (mean_count, mean_time) =
            (sum(&|count, _| count) / sum(&|_, _| 1.0), sum(&|_, time| time) / sum(&|_, _| 1.0));
        let slope = sum(&|count, time| (count - mean_count) * (time - mean_time))
            / sum(&|count, _| (count - mean_count).powi(2));
        let (setup_ms, per_query_ms) = match mean_time - slope * mean_count {
            // Growth that is lost in the noise is not projected.
            _ if last.low_ms <= first.high_ms || slope <= 0.0 => (mean_time, 0.0),
            ..0.0 => (0.0, sum(&|count, time| count * time) / sum(&|count, _| count * count)),
            setup => (setup, slope),
        };
        Some(Self { name: &first.solution, points, setup_ms, per_query_ms })
    }

    fn last(&self) -> (f64, f64) {
        self.points[self.points.len() - 1]
    }

    /// Between measured points by a straight line, and past the last at the fitted rate.
    fn time_at(&self, count: f64) -> f64 {
        match self.points.windows(2).find(|pair| count <= pair[1].0) {
            Some(&[(from, low), (to, high)]) => low + (high - low) * (count - from) / (to - from),
            _ => self.last().1 + (count - self.last().0) * self.per_query_ms,
        }
    }

    /// `timed_out_at` is the count at which a run passed the limit, if one did.
    pub fn scaling(&self, limit_ms: f64, timed_out_at: Option<usize>) -> Scaling {
        let (count, time) = self.last();
        let projected = Some(count + (limit_ms - time) / self.per_query_ms)
            .filter(|&count| count < HORIZON)
            .map(|count| count as u64);
        Scaling {
            solution: self.name.to_owned(),
            setup_ms: self.setup_ms,
            per_query_ms: self.per_query_ms,
            measured_up_to: count as usize,
            limit_at: projected.into_iter().chain(timed_out_at.map(|count| count as u64)).min(),
            limit_extrapolated: timed_out_at.is_none(),
            ..Scaling::default()
        }
    }

    /// Where this overtakes the other for good. `trails_at` and `leads_at` say whether a
    /// measured difference is significant, so that noise makes no crossing.
    pub fn overtakes(
        &self,
        other: &Self,
        trails_at: impl Fn(usize) -> bool,
        leads_at: impl Fn(usize) -> bool,
    ) -> Option<Crossing> {
        let measured = self.last().0.min(other.last().0);
        let counts =
            || self.points.iter().map(|&(count, _)| count).filter(|&count| count <= measured);
        let behind = counts().rfind(|&count| trails_at(count as usize))?;
        let is_cheaper =
            self.per_query_ms > 0.0 && other.per_query_ms > self.per_query_ms * CLEAR_LEAD;
        let beyond = || {
            [self.last().0.max(other.last().0), HORIZON].into_iter().find(|&count| {
                other.time_at(count) > self.time_at(count) * CLEAR_LEAD
                    && (count < HORIZON || is_cheaper)
            })
        };
        let ahead =
            counts().find(|&count| count > behind && leads_at(count as usize)).or_else(beyond)?;
        let (mut low, mut high) = (behind, ahead);
        while high - low > 0.01 {
            let middle = (low + high) / 2.0;
            if self.time_at(middle) > other.time_at(middle) { low = middle } else { high = middle }
        }
        Some(Crossing {
            winner: self.name.to_owned(),
            loser: other.name.to_owned(),
            queries: low.floor() as u64 + 1,
            cpu_ms: self.time_at(high),
            extrapolated: high > measured,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timings(name: &str, setup_ms: f64, per_query_ms: f64, counts: &[usize]) -> Vec<Timing> {
        let timing = |&count: &usize| {
            let time = setup_ms + per_query_ms * count as f64;
            let (solution, input_hash) = (name.to_owned(), Default::default());
            Timing {
                solution,
                case: None,
                queries: Some(count),
                median_ms: time,
                low_ms: time * 0.99,
                high_ms: time * 1.01,
                wall_ms: time,
                memory_kib: 0,
                runs: 9,
                input_hash,
            }
        };
        counts.iter().map(timing).collect()
    }

    #[test]
    fn costs_limit_and_crossing_are_recovered() {
        for (counts, extrapolated) in [(&[1, 10, 100, 1000][..], false), (&[1, 10][..], true)] {
            let (search, table) = (
                timings("search", 1.0, 2.0, counts),
                timings("table", 100.0, 0.01, &[1, 10, 100, 1000]),
            );
            let [search, table] =
                [&search, &table].map(|timings| Curve::through(&Vec::from_iter(timings)).unwrap());
            let scaling = search.scaling(5000.0, None);
            assert!(
                (scaling.setup_ms - 1.0).abs() < 1e-6 && (scaling.per_query_ms - 2.0).abs() < 1e-6
            );
            assert_eq!((scaling.limit_at, scaling.limit_extrapolated), (Some(2499), true));
            let crossing =
                table.overtakes(&search, |count| count < 50, |count| count > 50).unwrap();
            assert_eq!((crossing.queries, crossing.extrapolated), (50, extrapolated));
            assert!(search.overtakes(&table, |count| count > 50, |count| count < 50).is_none());
        }
    }

    #[test]
    fn flat_times_project_no_limit() {
        let flat = timings("flat", 100.0, 0.0001, &[1, 10]);
        assert_eq!(
            Curve::through(&Vec::from_iter(&flat)).unwrap().scaling(5000.0, None).limit_at,
            None
        );
    }
}
