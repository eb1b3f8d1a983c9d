//! Turns samples into the rows of the record.

use super::{
    conclusion::conclusion,
    sampling::Series,
    scaling::Curve,
    statistics::Estimate,
    sweep::Sweep,
    timer::{Timer, Workload},
};
use crate::{
    model::{Bench, Body, Comparison, Record, Stop, Timing, Verdict},
    problem::Solution,
};

/// Fewer runs than this give so wide an interval that the user should be told.
const FEW_RUNS: usize = 3;
/// A cold start is lost in a run this long, so its first run counts as a sample.
const WARM_AFTER_MS: f64 = 250.0;

pub fn summarise(
    mut timer: Timer<'_>,
    mut bench: Bench,
    sweep: Option<&Sweep>,
    record: &mut Record,
) {
    let solutions = timer.solutions;
    for (workload, all) in timer.workloads.iter_mut().zip(&mut timer.series) {
        all.retain(|series| !timer.standings[series.solution].is_wrong);
        // The first run is a warm-up, unless there are too few to spare it.
        let has_spare = all.iter().all(|series| series.samples.len() > FEW_RUNS);
        for series in all.iter_mut() {
            if has_spare && series.cost_ms < WARM_AFTER_MS {
                series.samples.remove(0);
            }
            bench.timings.push(timing(workload, series, &solutions[series.solution]));
        }
        for (index, first) in all.iter().enumerate() {
            let with = |second| comparison(workload, [first, second], solutions);
            bench.comparisons.extend(all[index + 1..].iter().map(with));
        }
    }
    if let Some(sweep) = sweep {
        add_scaling(&mut bench, &timer, sweep);
    }
    let typical = sweep.map_or(1, |sweep| sweep.range.typical as usize);
    let mut objections = Vec::new();
    for (solution, standing) in solutions.iter().zip(&timer.standings) {
        if let (Some((size, verdict)), false) = (standing.stopped_at, standing.is_wrong) {
            let note = format!("{} gets {verdict} at {}", solution.info.name, bench.size(size));
            objections.extend((size <= typical).then(|| (&solution.info.name, note.clone())));
            record.notes.push(note);
            bench.stops.push(Stop { solution: solution.info.name.clone(), queries: size, verdict });
        }
    }
    let objection = |name: &str| {
        let own = objections.iter().find(|(solution, _)| *solution == name);
        timer.disagreement.clone().or_else(|| Some(own?.1.clone()))
    };
    bench.conclusion = conclusion(&bench, &record.solutions, typical, objection);
    if bench.timings.iter().any(|timing| timing.runs < FEW_RUNS) {
        record
            .notes
            .push(format!("some timings rest on fewer than {FEW_RUNS} runs; --time allows more"));
    }
    record.body = Body::Bench(bench);
    record
        .results
        .extend(timer.workloads.into_iter().flat_map(|workload| workload.results).flatten());
}

/// The solution's result for this input gets the same figures, so that no report shows two.
fn timing(workload: &mut Workload, series: &Series, solution: &Solution) -> Timing {
    let (cpu, samples) = (series.cpu(), || series.samples.iter());
    let mut timing = Timing {
        solution: solution.info.name.clone(),
        case: workload.case.clone(),
        queries: workload.size,
        median_ms: tidy(cpu.median),
        low_ms: tidy(cpu.low),
        high_ms: tidy(cpu.high),
        wall_ms: tidy(Estimate::of(samples().map(|sample| sample.wall_ms).collect()).median),
        memory_kib: samples().map(|sample| sample.memory_kib).max().unwrap_or(0),
        runs: cpu.samples,
        ..Timing::default()
    };
    if let Some(result) = &mut workload.results[series.solution] {
        timing.input_hash = result.input_hash.clone().unwrap_or_default();
        (result.cpu_ms, result.wall_ms) = (Some(timing.median_ms), Some(timing.wall_ms));
        result.memory_kib = Some(timing.memory_kib);
    }
    timing
}

fn comparison(workload: &Workload, mut pair: [&Series; 2], solutions: &[Solution]) -> Comparison {
    let mut ratio = pair[1].ratio_to(pair[0]);
    if ratio.median < 1.0 {
        pair.reverse();
        ratio = ratio.inverse();
    }
    let [faster, slower] = pair.map(|series| &solutions[series.solution].info);
    // Two builds of one program can differ in where their pages lie, which is no merit.
    let same_program = faster.program_hash.matches(&slower.program_hash);
    Comparison {
        case: workload.case.clone(),
        queries: workload.size,
        faster: faster.name.clone(),
        slower: slower.name.clone(),
        ratio: tidy(ratio.median),
        ratio_low: tidy(ratio.low),
        ratio_high: tidy(ratio.high),
        significant: ratio.names_a_winner() && !same_program,
        same_program,
    }
}

fn add_scaling(bench: &mut Bench, timer: &Timer<'_>, sweep: &Sweep) {
    let mut curves = Vec::new();
    for (Solution { info, .. }, standing) in timer.solutions.iter().zip(&timer.standings) {
        let is_swept = |timing: &&Timing| timing.case.is_none() && timing.solution == info.name;
        let timings = Vec::from_iter(bench.timings.iter().filter(is_swept));
        if let Some(curve) = Curve::through(&timings, sweep.axis()) {
            let timeout = standing.stopped_at.filter(|&(_, verdict)| verdict == Verdict::TLE);
            bench.scaling.push(curve.scaling(info.limits.time_ms, timeout.map(|(size, _)| size)));
            curves.push((&info.name, curve));
        }
    }
    let beats = |faster: &String, slower: &String, size: usize| {
        bench.comparisons.iter().any(|pair| {
            pair.significant
                && pair.case.is_none()
                && (pair.queries, &pair.faster, &pair.slower) == (Some(size), faster, slower)
        })
    };
    for (name, curve) in &curves {
        let crossing = |(rival, theirs): &(&String, Curve<'_>)| {
            curve.overtakes(
                theirs,
                |size| beats(rival, name, size),
                |size| beats(name, rival, size),
            )
        };
        bench.crossings.extend(curves.iter().filter_map(crossing));
    }
    bench.crossings.sort_by_key(|crossing| crossing.queries);
}

fn tidy(number: f64) -> f64 {
    (number * 1e4).round() / 1e4
}
