//! One solution on one input.

use std::sync::atomic::Ordering;

use anyhow::{Context, Result, anyhow};

use super::{Entrant, Harness, Task, Worker, interactive, verdict};
use crate::{
    check::Input,
    exec::Usage,
    model::{CaseResult, Finding, Limits, Verdict, milliseconds},
};

/// Beside other runs, a solution may go this far past its time before it is stopped. One that
/// ends in between is borderline.
const BORDERLINE: f64 = 1.2;

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub task: &'a Task,
    pub entrant: &'a Entrant,
    pub input: &'a Input,
    pub case: Option<&'a str>,
    pub limits: Limits,
    /// Keep moves to show even if they are right.
    pub with_replay: bool,
    /// The time limit was cut for a probe, so there is no spare time for idling either.
    pub is_hurried: bool,
}

pub(super) struct Outcome {
    pub usage: Usage,
    pub finding: Finding,
}

impl<'a> Trial<'a> {
    pub fn new(task: &'a Task, entrant: &'a Entrant, input: &'a Input) -> Self {
        Self {
            task,
            entrant,
            input,
            case: None,
            limits: entrant.info.limits,
            with_replay: false,
            is_hurried: false,
        }
    }

    pub fn hurried(self, time_ms: f64) -> Self {
        let is_hurried = time_ms < self.limits.time_ms;
        Self {
            limits: Limits { time_ms: time_ms.min(self.limits.time_ms), ..self.limits },
            is_hurried,
            ..self
        }
    }

    /// Runs once, whatever else is running: for probes, whose timeouts are not verdicts.
    pub fn attempt(&self, worker: &mut Worker) -> Result<CaseResult> {
        self.run(worker, 1.0).map(|(result, _)| result)
    }

    /// Also says whether the solution had to be stopped.
    fn run(&self, worker: &mut Worker, patience: f64) -> Result<(CaseResult, bool)> {
        let program = self
            .entrant
            .program
            .as_ref()
            .map_err(|_| anyhow!("{} is not built", self.entrant.info.name))?;
        let invocation = program.invocation(&self.limits)?;
        let mut bounds = program.bounds(&self.limits);
        bounds.cpu = bounds.cpu.mul_f64(patience);
        if self.is_hurried {
            bounds.idle = bounds.cpu;
        }
        let launcher = worker.solution.ready(program.guard)?;
        let stdin = launcher.blank_file()?;
        let input_hash = self.input.copy_to(&stdin)?;
        let Outcome { usage, finding } = match &self.task.interactor {
            Some(interactor) => {
                interactive::run(self, interactor, program, (&invocation, bounds), worker)?
            }
            None => {
                let run = launcher.capture(&invocation, bounds, &stdin, &worker.cancel)?;
                let finding =
                    match verdict::failure(&run.usage, &self.limits, program, &run.stderr)? {
                        Some(failure) => failure,
                        None => {
                            let checker =
                                self.task.checker.as_ref().context("the problem has no checker")?;
                            let finding = checker.check(
                                self.input,
                                &run.stdout,
                                self.with_replay,
                                &mut worker.helper,
                                &worker.cancel,
                            )?;
                            verdict::with_stderr(finding, &run.stderr)?
                        }
                    };
                launcher.recycle([stdin, run.stdout, run.stderr])?;
                Outcome { usage: run.usage, finding }
            }
        };
        let result = CaseResult {
            cpu_ms: Some(milliseconds(usage.cpu)),
            wall_ms: Some(milliseconds(usage.wall)),
            memory_kib: Some(usage.memory_kib),
            input_hash: Some(input_hash),
            ..CaseResult::new(&self.task.info.id, &self.entrant.info.name, self.case, finding)
        };
        Ok((result, usage.overrun.is_some()))
    }
}

impl Harness<'_> {
    /// Runs once among the other workers, for a caller that takes no timeout as a verdict.
    pub fn probe(&self, trial: Trial<'_>, worker: &mut Worker) -> Result<CaseResult> {
        self.traffic.shared(|| trial.attempt(worker)).0
    }

    /// The verdict that counts. Runs that share a machine slow each other down, so a timeout
    /// among others is tried again alone, unless it is far over and the solution is known to be slow.
    pub fn judge(&self, trial: Trial<'_>, worker: &mut Worker) -> Result<CaseResult> {
        if !worker.has_company {
            return trial.attempt(worker);
        }
        let (first, was_crowded) = self.traffic.shared(|| trial.run(worker, BORDERLINE));
        let (result, was_stopped) = first?;
        let proven_slow = &trial.entrant.proven_slow;
        // A checker or an interactor can time out too.
        let may_be_load =
            |result: &CaseResult| matches!(result.verdict, Verdict::TLE | Verdict::JE);
        let is_far_over = was_stopped || result.verdict == Verdict::JE;
        let is_settled = || !was_crowded || (is_far_over && proven_slow.load(Ordering::Relaxed));
        let settle = |result: CaseResult| {
            proven_slow.fetch_or(may_be_load(&result), Ordering::Relaxed);
            result
        };
        if !may_be_load(&result) || is_settled() {
            return Ok(settle(result));
        }
        self.traffic
            .alone(|| if is_settled() { Ok(result) } else { trial.attempt(worker).map(settle) })
    }
}
