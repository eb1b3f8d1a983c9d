//! `judge bench`: times solutions against each other, one run at a time, checking every run.

mod conclusion;
mod sampling;
mod scaling;
mod statistics;
mod summary;

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow, bail};

use crate::{
    check::Input,
    harness::Harness,
    judge::{Trial, cases_to_judge},
    model::{Bench, Body, CaseResult, Event, Record, Verdict, milliseconds, words},
    pool::Worker,
    problem::{Problem, Solution, Supply},
    workspace::{Case, CaseFilter, Spec},
};
use sampling::{Sample, Series};

const DEFAULT_SWEEP: [usize; 6] = [1, 10, 100, 1000, 10_000, 100_000];
/// The default sweep leaves out a run that would take more than this share of a solution's time.
const DEAREST_RUN_SHARE: f64 = 0.25;
/// A cold start is lost in a run this long, so its warm-up counts as a sample.
const WARM_AFTER_MS: f64 = 250.0;

pub struct Request {
    pub supply: Supply,
    pub solutions: Vec<PathBuf>,
    pub cases: Vec<String>,
    pub queries: Vec<usize>,
    pub time: Duration,
}

/// An input to time: a stored case, which is read for each run, or generated queries.
enum Workload {
    Stored(Case),
    Swept(Input),
}

struct Contest<'a> {
    harness: &'a Harness<'a>,
    task: &'a Problem,
    entrants: Vec<Solution>,
    workloads: Vec<Workload>,
    worker: Worker,
    /// For each workload and solution, the first run's result, or the first that was wrong.
    results: Vec<Vec<Option<CaseResult>>>,
    /// The number of queries in each workload, if it is a puzzle's.
    sizes: Vec<Option<usize>>,
    is_wrong: Vec<bool>,
    /// The count of queries at which each solution passed a limit.
    stopped_at: Vec<Option<(usize, Verdict)>>,
}

pub fn bench(harness: &Harness<'_>, spec: Spec, request: &Request) -> Result<Record> {
    harness.record(Body::Bench(Bench::default()), |record| hold(harness, spec, request, record))
}

fn hold(harness: &Harness<'_>, spec: Spec, request: &Request, record: &mut Record) -> Result<()> {
    let (task, workloads) = workloads(harness, spec, request)?;
    let solutions =
        task.spec.choose_solutions(&request.solutions, |path| harness.is_source(path))?;
    if solutions.is_empty() {
        bail!("{0} has no solutions; name some: judge bench {0} FILE...", task.info.id);
    }
    let entrants = harness.pool.map(&solutions, |worker, source| {
        let mut solution = Solution::build(harness, &task, source, &worker.cancel)?;
        solution.overlook_site();
        // A program must not lose for having been read from the disk since its build.
        solution.program.iter().for_each(|program| program.repack(&harness.builder.cache));
        Ok(solution)
    })?;
    record.problems.push(task.info.clone());
    record.solutions.extend(entrants.iter().map(|entrant| entrant.info.clone()));
    record.results.extend(entrants.iter().filter_map(Solution::compile_error));
    let mut contest = Contest {
        harness,
        task: &task,
        worker: harness.pool.worker(),
        results: vec![vec![None; entrants.len()]; workloads.len()],
        sizes: vec![None; workloads.len()],
        is_wrong: entrants.iter().map(|entrant| entrant.program.is_none()).collect(),
        stopped_at: vec![None; entrants.len()],
        entrants,
        workloads,
    };
    let (begun, budget_ms) = (Instant::now(), milliseconds(request.time));
    (harness.listener)(Event::Stage { unit: "ms", done: 0, total: Some(budget_ms as u64) });
    let mut series: Vec<Vec<Series>> = Vec::new();
    let share_ms =
        request.queries.is_empty().then(|| budget_ms / contest.entrants.len().max(4) as f64);
    let outcome = contest.warm_up(&mut series, share_ms).and_then(|()| {
        sampling::sample(
            &mut series,
            budget_ms - milliseconds(begun.elapsed()),
            |workload, solution, round| contest.time(workload, solution, round),
        )
    });
    contest.summarise(series, record);
    outcome
}

fn workloads(
    harness: &Harness<'_>,
    spec: Spec,
    request: &Request,
) -> Result<(Problem, Vec<Workload>)> {
    let problem = Problem::resolve(harness, spec)?;
    let space = problem.supply(harness, &request.supply)?;
    let mut workloads = Vec::new();
    let mut counts = request.queries.clone();
    match space.sizes() {
        None if !counts.is_empty() => bail!(
            "--queries needs a puzzle with many queries in a case, and {} is not one",
            problem.info.id
        ),
        Some(sizes) if counts.is_empty() && request.cases.is_empty() => {
            counts.extend(DEFAULT_SWEEP.map(|count| count.min(sizes.most as usize)))
        }
        Some(_) if request.cases.is_empty() => {}
        _ => {
            let cases = cases_to_judge(&problem.spec, &CaseFilter::new(&request.cases)?)?.cases;
            if cases.is_empty() {
                bail!("no case matches --case {}", request.cases.join(", "));
            }
            harness.pool.map(&cases, |worker, case| problem.validated(case, worker).map(drop))?;
            workloads.extend(cases.into_iter().map(Workload::Stored));
        }
    }
    counts.sort_unstable();
    counts.dedup();
    for count in counts {
        workloads.push(Workload::Swept(
            space.at_size(count as u64).map_err(|cause| anyhow!("--queries: {cause}"))?,
        ));
    }
    Ok((problem, workloads))
}

impl Contest<'_> {
    /// One checked run: its sample and its cost. Nothing if the solution is wrong or too slow.
    fn time(
        &mut self,
        workload: usize,
        solution: usize,
        round: usize,
    ) -> Result<Option<(Sample, f64)>> {
        if self.is_wrong[solution] {
            return Ok(None);
        }
        let begun = Instant::now();
        let loaded;
        let (input, name, swept) = match &self.workloads[workload] {
            Workload::Stored(case) => {
                loaded = self.task.load(case)?;
                (&loaded, case.name.clone(), None)
            }
            Workload::Swept(input) => (
                input,
                words::counted(input.size.unwrap_or(0) as usize, "query"),
                Some(input.size.unwrap_or(0) as usize),
            ),
        };
        self.sizes[workload] = Some(input.size.unwrap_or(0) as usize).filter(|&count| count > 0);
        let trial = Trial {
            with_replay: round == 0 && workload < 8,
            ..Trial::new(self.task, &self.entrants[solution], input)
        };
        let result = CaseResult { case: Some(name), ..trial.attempt(&mut self.worker)? };
        let cost_ms = milliseconds(begun.elapsed());
        (self.harness.listener)(Event::Advanced(cost_ms.round() as u64));
        let sample = Sample {
            round,
            cpu_ms: result.cpu_ms.unwrap_or_default().max(0.001),
            wall_ms: result.wall_ms.unwrap_or_default(),
            memory_kib: result.memory_kib.unwrap_or_default(),
        };
        let passed = result.verdict == Verdict::AC;
        match swept.filter(|&count| count > 1 && result.verdict.is_over_limit()) {
            // Finding where a solution stops fitting is what a sweep is for.
            Some(count) => {
                self.stopped_at[solution] = self.stopped_at[solution]
                    .filter(|&(known, _)| known < count)
                    .or(Some((count, result.verdict)));
                self.results[workload][solution] = None;
            }
            None if passed => _ = self.results[workload][solution].get_or_insert(result),
            None => {
                (self.harness.listener)(Event::Failed(&result));
                self.results[workload][solution] = Some(result);
                self.is_wrong[solution] = true;
            }
        }
        Ok(passed.then_some((sample, cost_ms)))
    }

    /// Runs everything once, smallest first. With `share_ms`, each solution's part of the budget,
    /// a sweep stops before the runs that would use it up.
    fn warm_up(&mut self, series: &mut Vec<Vec<Series>>, share_ms: Option<f64>) -> Result<()> {
        let mut growth: Vec<Vec<(f64, f64)>> = vec![Vec::new(); self.entrants.len()];
        for workload in 0..self.workloads.len() {
            series.push(Vec::new());
            let swept = match &self.workloads[workload] {
                Workload::Swept(input) => Some(input.size.unwrap_or(0) as usize as f64),
                Workload::Stored(_) => None,
            };
            for (solution, growth) in growth.iter_mut().enumerate() {
                let is_too_dear = match (swept, share_ms, &growth[..]) {
                    (
                        Some(count),
                        Some(share_ms),
                        [(first_count, first_ms), .., (last_count, last_ms)],
                    ) => {
                        let expected_ms = last_ms
                            + (last_ms - first_ms).max(0.0) * (count - last_count)
                                / (last_count - first_count);
                        let spent_ms: f64 = growth.iter().map(|(_, cost_ms)| cost_ms).sum();
                        // Mere set-up time is no reason to stop: its cost per query is still unknown.
                        let is_growing = *last_ms > first_ms * 1.5;
                        if is_growing {
                            expected_ms > share_ms * DEAREST_RUN_SHARE
                        } else {
                            spent_ms + last_ms > share_ms * 2.0
                        }
                    }
                    _ => false,
                };
                if is_too_dear || (swept.is_some() && self.stopped_at[solution].is_some()) {
                    continue;
                }
                if let Some((sample, cost_ms)) = self.time(workload, solution, 0)? {
                    growth.extend(swept.map(|count| (count, cost_ms)));
                    series[workload].push(Series {
                        solution,
                        samples: vec![sample],
                        cost_ms,
                        spent_ms: 0.0,
                    });
                }
            }
        }
        Ok(())
    }
}
