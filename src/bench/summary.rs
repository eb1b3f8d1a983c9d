//! Turns samples into the rows of the record.

use super::{
    Contest, WARM_AFTER_MS, Workload, conclusion::conclusion, sampling::Series, scaling::Curve,
    statistics::Estimate,
};
use crate::model::{Bench, Body, Comparison, Record, Timing, Verdict, words};

/// Fewer runs than this give so wide an interval that the user should be told.
const FEW_RUNS: usize = 3;

impl Contest<'_> {
    pub(super) fn summarise(self, series: Vec<Vec<Series>>, record: &mut Record) {
        let mut bench = Bench::default();
        for (workload, mut all) in series.into_iter().enumerate() {
            all.retain(|series| !self.is_wrong[series.solution]);
            for series in all
                .iter_mut()
                .filter(|series| series.samples.len() > 1 && series.cost_ms < WARM_AFTER_MS)
            {
                series.samples.remove(0);
            }
            bench.timings.extend(all.iter().map(|series| self.timing(workload, series)));
            for (index, first) in all.iter().enumerate() {
                bench.comparisons.extend(
                    all[index + 1..].iter().map(|second| self.comparison(workload, first, second)),
                );
            }
        }
        self.add_scaling(&mut bench, record);
        bench.conclusion =
            conclusion(&bench, self.task.space.sizes().map_or(1, |sizes| sizes.typical as usize));
        if bench.timings.iter().any(|timing| timing.runs < FEW_RUNS) {
            record.notes.push(format!(
                "some timings rest on fewer than {FEW_RUNS} runs; --time allows more"
            ));
        }
        record.body = Body::Bench(bench);
        record.results.extend(self.results.into_iter().flatten().flatten());
    }

    fn case_name(&self, workload: usize) -> Option<String> {
        match &self.workloads[workload] {
            Workload::Stored(case) => Some(case.name.clone()),
            Workload::Swept(_) => None,
        }
    }

    fn name(&self, series: &Series) -> String {
        self.entrants[series.solution].info.name.clone()
    }

    fn timing(&self, workload: usize, series: &Series) -> Timing {
        let cpu = series.cpu();
        let result = self.results[workload][series.solution].as_ref();
        Timing {
            solution: self.name(series),
            case: self.case_name(workload),
            queries: self.sizes[workload],
            median_ms: tidy(cpu.median),
            low_ms: tidy(cpu.low),
            high_ms: tidy(cpu.high),
            wall_ms: tidy(
                Estimate::of(series.samples.iter().map(|sample| sample.wall_ms).collect()).median,
            ),
            memory_kib: series.samples.iter().map(|sample| sample.memory_kib).max().unwrap_or(0),
            runs: cpu.samples,
            input_hash: result.and_then(|result| result.input_hash.clone()).unwrap_or_default(),
        }
    }

    fn comparison(&self, workload: usize, first: &Series, second: &Series) -> Comparison {
        let ratio = second.ratio_to(first);
        let (faster, slower, ratio) = if ratio.median >= 1.0 {
            (first, second, ratio)
        } else {
            (second, first, ratio.inverse())
        };
        let [faster_build, slower_build] = [faster, slower]
            .map(|series| &self.entrants[series.solution].info)
            .map(|info| (&info.source_hash, &info.compiler));
        Comparison {
            case: self.case_name(workload),
            queries: self.sizes[workload],
            faster: self.name(faster),
            slower: self.name(slower),
            ratio: tidy(ratio.median),
            ratio_low: tidy(ratio.low),
            ratio_high: tidy(ratio.high),
            // Two builds of one source can differ in where their pages lie, which is no merit.
            significant: ratio.names_a_winner() && faster_build != slower_build,
            same_program: faster_build == slower_build,
        }
    }

    fn add_scaling(&self, bench: &mut Bench, record: &mut Record) {
        let mut curves = Vec::new();
        for (solution, entrant) in
            self.entrants.iter().enumerate().filter(|&(solution, _)| !self.is_wrong[solution])
        {
            let info = &entrant.info;
            let stopped = self.stopped_at[solution];
            record.notes.extend(stopped.map(|(count, verdict)| {
                format!("{} gets {verdict} at {}", info.name, words::counted(count, "query"))
            }));
            let swept: Vec<&Timing> = bench
                .timings
                .iter()
                .filter(|timing| timing.case.is_none() && timing.solution == info.name)
                .collect();
            if let Some(curve) = Curve::through(&swept) {
                let timed_out_at =
                    stopped.filter(|&(_, verdict)| verdict == Verdict::TLE).map(|(count, _)| count);
                bench.scaling.push(curve.scaling(info.limits.time_ms, timed_out_at));
                curves.push((&info.name, curve));
            }
        }
        let beats = |faster: &String, slower: &String, count: usize| {
            let is_it = |pair: &Comparison| {
                pair.case.is_none()
                    && (pair.queries, &pair.faster, &pair.slower) == (Some(count), faster, slower)
            };
            bench.comparisons.iter().any(|pair| pair.significant && is_it(pair))
        };
        for (name, curve) in &curves {
            let crossing = |(rival, theirs): &(&String, Curve<'_>)| {
                curve.overtakes(
                    theirs,
                    |count| beats(rival, name, count),
                    |count| beats(name, rival, count),
                )
            };
            bench.crossings.extend(curves.iter().filter_map(crossing));
        }
        bench.crossings.sort_by_key(|crossing| crossing.queries);
    }
}

fn tidy(number: f64) -> f64 {
    (number * 1e4).round() / 1e4
}
