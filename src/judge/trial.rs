//! One solution on one input.

use std::{fs::File, io::Seek};

use anyhow::{Context, Result};

use super::{excerpt::excerpt, interactive, verdict};
use crate::{
    check::{self, Input},
    exec::{self, Captured, Usage},
    model::{CaseResult, Finding, Fingerprint, Limits, Verdict, milliseconds, words},
    pool::{Pace, Worker},
    problem::{Fed, Feed, Problem, Solution, talk},
};

/// The most of a stderr that is kept where all of it is asked for, or searched for a crash.
const WHOLE_STDERR_BYTES: u64 = 64 << 10;
const CRASH_REPORT_BYTES: u64 = 1 << 20;
const FRESH_TRIES: usize = 10;

type Run = (CaseResult, Usage);

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub input: &'a Input,
    pub limits: Limits,
    /// Otherwise only crashes and limits count.
    pub checks_output: bool,
    /// Keep moves to show even if they are right.
    pub with_replay: bool,
    /// Keep the start of the output, or all of stderr, even if the run passes.
    pub with_output: bool,
    pub with_stderr: bool,
    /// The time limit was cut for a probe, so there is no spare time for idling either.
    pub is_hurried: bool,
}

impl<'a> Trial<'a> {
    pub fn new(problem: &'a Problem, solution: &'a Solution, input: &'a Input) -> Self {
        Self {
            problem,
            solution,
            input,
            limits: solution.info.limits,
            checks_output: input.answer.is_some() || !problem.spec.config.needs_answers(),
            with_replay: false,
            with_output: false,
            with_stderr: false,
            is_hurried: false,
        }
    }

    pub fn hurried(self, time_ms: f64) -> Self {
        let is_hurried = time_ms < self.limits.time_ms;
        let limits = Limits { time_ms: time_ms.min(self.limits.time_ms), ..self.limits };
        Self { limits, is_hurried, ..self }
    }

    /// Runs once, for a caller that takes no failure as a verdict.
    pub fn attempt(&self, worker: &mut Worker) -> Result<CaseResult> {
        Ok(Self::shared(worker, |worker| self.run(worker, 1.0))?.0)
    }

    /// The same, for a caller that takes every failure as a verdict, except a broken limit.
    pub fn judge_output(&self, worker: &mut Worker) -> Result<CaseResult> {
        let (result, _) = Self::shared(worker, |worker| {
            let first = self.run(worker, 1.0)?;
            if first.0.verdict.is_over_limit() {
                Ok(first)
            } else {
                self.confirm(first, worker, 1.0)
            }
        })?;
        Ok(result)
    }

    fn shared<T>(worker: &mut Worker, run: impl FnOnce(&mut Worker) -> T) -> T {
        match worker.gate.clone() {
            Some(gate) => gate.shared(|| run(worker)).0,
            None => run(worker),
        }
    }

    /// A parked copy's failure is sought again in fresh processes, since it may come by chance.
    fn confirm(&self, mut run: Run, worker: &mut Worker, patience: f64) -> Result<Run> {
        let (CaseResult { verdict, .. }, Usage { parked, .. }) = run;
        let tries = match verdict {
            _ if !parked || verdict == Verdict::AC => 0,
            _ if verdict.is_over_limit() => 1,
            _ => FRESH_TRIES,
        };
        for _ in 0..tries {
            run = worker.fresh(|worker| self.run(worker, patience))?;
            if run.0.verdict != Verdict::AC {
                break;
            }
        }
        Ok(run)
    }

    /// The verdict that counts. A failure stands only if a fresh process shows it, and a timeout
    /// only if other runs were not to blame.
    pub fn judge(&self, worker: &mut Worker) -> Result<CaseResult> {
        let gate = worker.gate.clone();
        let mut run = |patience| {
            let (result, usage) = self.confirm(self.run(worker, patience)?, worker, patience)?;
            let pace = match result.verdict {
                Verdict::TLE if usage.overrun.is_none() => Pace::Borderline,
                // A checker or an interactor can time out too.
                Verdict::TLE | Verdict::JE => Pace::Stopped,
                _ => Pace::InTime,
            };
            Ok((result, pace))
        };
        match gate {
            Some(gate) => gate.fairly(&self.solution.known_slow, run),
            None => Ok(run(1.0)?.0),
        }
    }

    /// The solution is stopped at `patience` times its time limit.
    fn run(&self, worker: &mut Worker, patience: f64) -> Result<Run> {
        let (program, invocation) = self.solution.start()?;
        let mut bounds = program.bounds(&self.limits);
        bounds.cpu = bounds.cpu.mul_f64(patience);
        if self.is_hurried {
            bounds.idle = bounds.cpu;
        }
        let call = (&*invocation, bounds);
        let (usage, finding, input_hash) = match &self.problem.feed {
            Feed::Interactor(interactor) => {
                let talk = talk(interactor, program.guard, call, self.input, worker)?;
                let (usage, finding) =
                    (talk.usage, interactive::finding(self, interactor, talk, worker)?);
                (usage, finding, Fingerprint::of_bytes(&self.input.text.read()?))
            }
            feed => {
                let launcher = worker.solution.ready(program.guard)?;
                let fed =
                    Fed::run(feed.files(), program, call, self.input, launcher, &worker.cancel)?;
                let finding = self.finding(&fed, worker)?;
                let Fed { run: Captured { usage, stdout, stderr }, stdin, input_hash, .. } = fed;
                worker.solution.recycle([stdin, stdout, stderr])?;
                (usage, finding, input_hash)
            }
        };
        let (info, case) = (&self.solution.info, self.input.case.as_deref());
        let result = CaseResult {
            cpu_ms: Some(milliseconds(usage.cpu)),
            wall_ms: Some(milliseconds(usage.wall)),
            memory_kib: Some(usage.memory_kib),
            input_hash: Some(input_hash),
            ..CaseResult::new(&info.problem, &info.name, case, finding)
        };
        Ok((result, usage))
    }

    fn finding(&self, fed: &Fed, worker: &mut Worker) -> Result<Finding> {
        let Captured { usage, stdout, stderr } = &fed.run;
        let failure = verdict::failure(usage, &self.limits, self.solution, stderr)?;
        let was_clean = failure.is_none();
        let mut finding = match (failure, &fed.missing_file) {
            (Some(mut failure), _) => {
                if let Some(checker) = &self.problem.checker
                    && (usage.overrun.is_some() || failure.verdict == Verdict::RE)
                {
                    let hint = checker.hint_for_unclean_end(self.input, stdout, &failure)?;
                    failure.hint = hint.or(failure.hint);
                }
                failure
            }
            (None, Some(name)) => {
                Finding::failure(Verdict::WA, "no output file", format!("there is no file {name}"))
            }
            (None, None) if self.checks_output => self.check(stdout, worker)?,
            (None, None) => Finding::default(),
        };
        if was_clean && finding.verdict == Verdict::WA {
            finding = verdict::thread_out_of_memory(&self.limits, self.solution, stderr)?
                .unwrap_or(finding);
        }
        if finding.verdict == Verdict::OLE && stdout.metadata()?.len() < self.limits.output_bytes {
            finding.message = Some("wrote too much to stderr or to a file".to_owned());
        }
        let (failed, detail) = (finding.verdict != Verdict::AC, &mut finding.detail);
        if self.with_output
            || (failed && was_clean && detail.diff.is_none() && detail.replay.is_none())
        {
            let mut stdout = stdout;
            stdout.rewind()?;
            detail.output = Some(excerpt(stdout, 0..usize::MAX)?);
        }
        if let Some(program) = &self.solution.program
            && program.sanitized
            && finding.verdict == Verdict::RE
        {
            detail.crash = program.crash_place(&exec::read_tail(stderr, CRASH_REPORT_BYTES)?);
        }
        if self.with_stderr && detail.crash.is_none() {
            let text = exec::read_tail(stderr, WHOLE_STDERR_BYTES + 1)?;
            let text = words::tail(text.trim_ascii_end(), WHOLE_STDERR_BYTES as usize);
            detail.stderr = Some(text).filter(|text| !text.is_empty());
        }
        if failed {
            finding.hint = fed.misuse.clone().or(finding.hint);
        }
        if matches!(finding.verdict, Verdict::RE | Verdict::MLE) && usage.overrun.is_none() {
            finding.hint = exec::low_limits().or(finding.hint);
        }
        verdict::with_stderr(finding, stderr)
    }

    fn check(&self, output: &File, worker: &mut Worker) -> Result<Finding> {
        let options = check::Options {
            with_replay: self.with_replay,
            exact_spacing: self.solution.site.as_ref().is_some_and(|site| site.exact_spacing),
        };
        let checker = self.problem.checker.as_ref().context("the problem has no checker")?;
        checker.check(self.input, output, options, worker)
    }
}
