//! Makes the timed runs, and keeps track of which solutions are wrong or have reached a limit.

use std::{borrow::Cow, time::Instant};

use anyhow::Result;

use super::{
    answers::Basis,
    sampling::{self, Sample, Series},
    scaling::Point,
};
use crate::{
    check::Input,
    harness::Harness,
    judge::{Trial, add_input},
    model::{CaseResult, Event, Verdict, milliseconds},
    pool::Worker,
    problem::{Problem, Solution},
    workspace::Case,
};

/// Right answers are kept for the replay viewer from this many inputs.
const REPLAYED_INPUTS: usize = 8;

enum Source {
    /// It is read for each run, so that many cases need little memory.
    Stored(Case),
    Generated(Input, Basis),
}

/// An input to time.
pub struct Workload {
    source: Source,
    /// As a result names its case.
    name: String,
    /// None for one of a sweep's sizes.
    pub case: Option<String>,
    pub size: Option<usize>,
    /// Finding where a solution stops fitting is what a sweep is for, so that is no failure.
    may_be_too_large: bool,
    /// For each solution, the result of its first run, or of the first that was wrong.
    pub results: Vec<Option<CaseResult>>,
}

/// What is known against a solution.
#[derive(Clone, Default)]
pub struct Standing {
    pub is_wrong: bool,
    /// The least size at which it passed a limit.
    pub stopped_at: Option<(usize, Verdict)>,
}

pub struct Timer<'a> {
    harness: &'a Harness<'a>,
    pub problem: &'a Problem,
    pub solutions: &'a [Solution],
    pub worker: Worker,
    pub standings: Vec<Standing>,
    pub workloads: Vec<Workload>,
    /// For each workload, the samples of each solution that passed it.
    pub series: Vec<Vec<Series>>,
    /// A sentence on the first two solutions that differed with no reference to decide.
    pub disagreement: Option<String>,
}

impl<'a> Timer<'a> {
    pub fn new(harness: &'a Harness<'a>, problem: &'a Problem, solutions: &'a [Solution]) -> Self {
        let standing = |solution: &Solution| Standing {
            is_wrong: solution.program.is_none(),
            stopped_at: None,
        };
        Self {
            harness,
            problem,
            solutions,
            worker: harness.pool.worker(),
            standings: solutions.iter().map(standing).collect(),
            workloads: Vec::new(),
            series: Vec::new(),
            disagreement: None,
        }
    }

    /// The solutions that may be given a larger input.
    pub fn running(&self) -> Vec<usize> {
        let standings = self.standings.iter().enumerate();
        let running =
            standings.filter(|(_, standing)| !standing.is_wrong && standing.stopped_at.is_none());
        running.map(|(solution, _)| solution).collect()
    }

    /// The CPU time of the solution's first run at each size of the sweep. A busy machine
    /// disturbs that far less than the wall time.
    pub fn costs(&self, solution: usize) -> Vec<Point> {
        let swept =
            self.workloads.iter().zip(&self.series).filter(|(workload, _)| workload.case.is_none());
        let cost = |(workload, all): (&Workload, &Vec<Series>)| {
            let series = all.iter().find(|series| series.solution == solution)?;
            Some((workload.size? as f64, series.samples[0].cpu_ms))
        };
        swept.filter_map(cost).collect()
    }

    pub fn add_case(&mut self, case: Case) -> Result<()> {
        let (input, name) = (self.problem.load(&case)?, case.name.clone());
        self.add(Source::Stored(case), &input, &name, &self.running(), false)
    }

    pub fn add_generated(
        &mut self,
        (input, basis): (Input, Basis),
        name: &str,
        solutions: &[usize],
        may_be_too_large: bool,
    ) -> Result<()> {
        self.add(Source::Generated(input.clone(), basis), &input, name, solutions, may_be_too_large)
    }

    /// Runs each of the solutions once on a new input.
    fn add(
        &mut self,
        source: Source,
        input: &Input,
        name: &str,
        solutions: &[usize],
        may_be_too_large: bool,
    ) -> Result<()> {
        let workload = self.workloads.len();
        self.workloads.push(Workload {
            source,
            name: name.to_owned(),
            case: input.case.clone(),
            size: input.size.map(|size| size as usize),
            may_be_too_large,
            results: vec![None; self.solutions.len()],
        });
        self.series.push(Vec::new());
        for &solution in solutions {
            if let Some((sample, cost_ms)) = self.time(workload, solution, 0)? {
                let samples = vec![sample];
                self.series[workload].push(Series { solution, samples, cost_ms, spent_ms: 0.0 });
            }
        }
        Ok(())
    }

    /// Runs them all again and again, until the intervals are tight or the budget is spent.
    pub fn repeat(&mut self, budget_ms: f64) -> Result<()> {
        let mut series = std::mem::take(&mut self.series);
        let outcome = sampling::sample(&mut series, budget_ms, |workload, solution, round| {
            self.time(workload, solution, round)
        });
        self.series = series;
        outcome
    }

    /// One checked run: its sample and its cost. Nothing if the solution is wrong or too slow.
    fn time(
        &mut self,
        index: usize,
        solution: usize,
        round: usize,
    ) -> Result<Option<(Sample, f64)>> {
        let (workload, standing) = (&mut self.workloads[index], &mut self.standings[solution]);
        if standing.is_wrong {
            return Ok(None);
        }
        let begun = Instant::now();
        let (input, basis) = match &workload.source {
            Source::Stored(case) => (Cow::Owned(self.problem.load(case)?), None),
            Source::Generated(input, basis) => (Cow::Borrowed(input), Some(basis)),
        };
        let mut trial = Trial::new(self.problem, &self.solutions[solution], &input);
        trial.with_replay = round == 0 && index < REPLAYED_INPUTS;
        trial.checks_output &= basis != Some(&Basis::Unchecked);
        let mut result = trial.attempt(&mut self.worker)?;
        result.case = Some(workload.name.clone());
        let cost_ms = milliseconds(begun.elapsed());
        (self.harness.listener)(Event::Advanced(cost_ms.round() as u64));

        if result.verdict == Verdict::AC {
            let sample = Sample {
                round,
                cpu_ms: result.cpu_ms.unwrap_or_default().max(0.001),
                wall_ms: result.wall_ms.unwrap_or_default(),
                memory_kib: result.memory_kib.unwrap_or_default(),
            };
            workload.results[solution].get_or_insert(result);
            return Ok(Some((sample, cost_ms)));
        }
        if let Some(size) = workload.size
            && workload.may_be_too_large
            && result.verdict.is_over_limit()
        {
            let stops = standing.stopped_at.into_iter().chain([(size, result.verdict)]);
            standing.stopped_at = stops.min_by_key(|&(size, _)| size);
            workload.results[solution] = None;
            return Ok(None);
        }
        if let (Some(Basis::Peer(peer)), Verdict::WA | Verdict::PE) = (basis, result.verdict) {
            let sentence = match *peer == result.solution {
                true => {
                    format!("{peer} gives different outputs from run to run at {}", workload.name)
                }
                false => format!(
                    "{} and {peer} give different outputs at {}, and either may be wrong",
                    result.solution, workload.name
                ),
            };
            result.hint = Some(format!("the expected output is only that of {peer}"));
            self.disagreement.get_or_insert(sentence);
        }
        add_input(&input, &mut result)?;
        (self.harness.listener)(Event::Failed(&result));
        (workload.results[solution], standing.is_wrong) = (Some(result), true);
        Ok(None)
    }
}
