//! Lets a space shrink a failure, confirms the result with fresh processes, and saves it.

use std::time::Instant;

use anyhow::Result;

use super::{
    answers::Blame,
    hunter::{Failure, Hunter, Target},
};
use crate::{
    check::Input,
    exec::Cancelled,
    files,
    judge::{add_crash_line, growth_hint},
    locked,
    model::{Counterexample, Event, Fingerprint, Record, Verdict},
    pool::Worker,
    problem::{Intake, Stored},
    space::{Oracle, Origin},
    workspace::Case,
};

/// A run that takes this many times longer than any that passed is taken for a hang. The
/// final input is then confirmed under the real limit.
const HANG_FACTOR: f64 = 4.0;
const LEAST_HANG_MS: f64 = 150.0;
const CONFIRMATIONS: usize = 3;
/// A longer input that passes a limit is taken to do so by its size alone.
const LARGE_INPUT_BYTES: u64 = 16 << 10;

#[derive(Debug)]
struct OutOfTime;

impl std::fmt::Display for OutOfTime {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("out of time")
    }
}

impl std::error::Error for OutOfTime {}

struct Shrinker<'a> {
    hunter: &'a Hunter<'a>,
    worker: Worker,
    begun: Instant,
    probe_ms: f64,
    /// The smallest failure that fresh processes have confirmed, or else the first.
    failure: Failure,
    /// The last input that failed in the same way since then.
    candidate: Option<Failure>,
    /// The format that alone says that the inputs offered now are valid.
    guess: Option<String>,
    /// The last failure before that.
    before_guess: Option<Failure>,
    is_flaky: bool,
    notes: Vec<String>,
}

/// Shrinks a failure, saves it, and writes it into the record, even if that is interrupted.
pub fn report(hunter: &Hunter<'_>, failure: Failure, record: &mut Record) -> Result<()> {
    if failure.result.verdict == Verdict::JE {
        record.results.push(failure.result);
        return Ok(());
    }
    let Target { harness, problem, space, .. } = hunter.target;
    let mut shrinker = Shrinker {
        hunter,
        worker: harness.pool.worker(),
        begun: Instant::now(),
        probe_ms: f64::INFINITY,
        failure,
        candidate: None,
        guess: None,
        before_guess: None,
        is_flaky: false,
        notes: Vec::new(),
    };
    let outcome = shrinker.shrink().and_then(|()| shrinker.explain());
    let Shrinker {
        failure: Failure { input, mut result },
        guess,
        before_guess,
        is_flaky,
        mut notes,
        ..
    } = shrinker;
    let text = input.text.read()?;
    let before_guess =
        before_guess.filter(|before| before.input.text.read().is_ok_and(|before| before != text));
    let guessed =
        !problem.has_validator() && (space.origin() == Origin::Guessed || before_guess.is_some());
    let (mut path, mut generated_path) = (None, None);
    let to_save =
        if guessed { before_guess.as_ref().map(|before| &before.input) } else { Some(&input) };
    match to_save.map(|input| save(hunter, input, record)) {
        Some(Ok(stored)) if guessed => generated_path = stored.path.as_deref().map(files::shown),
        Some(Ok(stored)) => {
            (result.case, path) = (Some(stored.name), stored.path.as_deref().map(files::shown))
        }
        Some(Err(error)) => notes.push(format!("the counterexample was not saved: {error:#}")),
        None => {}
    }
    if guessed {
        record.input_format = record.input_format.take().or(guess);
    }
    let input = String::from_utf8_lossy(&text).into_owned();
    let found = Counterexample {
        solution: result.solution.clone(),
        input,
        path,
        flaky: is_flaky,
        guessed,
        generated_path,
    };
    record.hunt_mut().into_iter().for_each(|hunt| hunt.add(found.clone()));
    record.results.push(result);
    record.notes.extend(notes);
    outcome
}

fn save(hunter: &Hunter<'_>, input: &Input, record: &Record) -> Result<Stored> {
    let hash = Fingerprint::of_bytes(&input.text.read()?);
    let name = format!("{}-{}", record.command(), &hash.as_str()[..8]);
    let case = Case { name, input: input.text.clone(), answer: input.answer.clone() };
    Intake::new(&hunter.target.problem.spec)?.store(&case, true)
}

impl Shrinker<'_> {
    fn shrink(&mut self) -> Result<()> {
        let Target { harness, space, .. } = self.hunter.target;
        if harness.pool.cancel.is_cancelled() {
            return Err(Cancelled.into());
        }
        (harness.listener)(Event::Failed(&self.failure.result));
        (harness.listener)(Event::Working("shrinking"));
        let first = self.failure.clone();
        let is_timeout = first.result.verdict == Verdict::TLE;
        if self.fails_by_size()? {
            return Ok(());
        }
        // A timeout costs a whole limit to repeat, so it is repeated only once, at the end.
        if is_timeout {
            self.probe_ms = self
                .usual_ms()?
                .map_or(f64::INFINITY, |usual| (usual * HANG_FACTOR).max(LEAST_HANG_MS));
        } else if self.confirmed(&first, 1)?.is_none() {
            self.is_flaky = true;
            return Ok(());
        }
        self.worker.set_parking(true);
        let searched = space.shrink(&first.input, first.result.query, self);
        self.worker.set_parking(false);
        match searched {
            Err(error) if error.is::<OutOfTime>() => {
                self.notes.push("shrinking ran out of time; --shrink-time gives it more".into())
            }
            searched => searched?,
        }
        let times = if is_timeout { 1 } else { CONFIRMATIONS };
        for failure in
            [self.candidate.take(), self.before_guess.clone(), Some(first)].iter().flatten()
        {
            if let Some(confirmed) = self.confirmed(failure, times)? {
                self.failure = confirmed;
                return Ok(());
            }
            self.before_guess
                .take_if(|before| before.result.input_hash == failure.result.input_hash);
        }
        self.is_flaky = true;
        Ok(())
    }

    /// Whether a smaller input would only hide the failure.
    fn fails_by_size(&mut self) -> Result<bool> {
        let Failure { input, result } = &mut self.failure;
        if result.verdict == Verdict::TLE && result.hint.is_none() {
            result.hint = growth_hint(self.hunter.trial(input), &mut self.worker)?;
            if result.hint.is_some() {
                return Ok(true);
            }
        }
        // Among many queries, one may still be to blame.
        let is_large = result.verdict == Verdict::TLE
            && input.weight == 1
            && input.text.size() > LARGE_INPUT_BYTES;
        if is_large {
            self.notes.push(
                "the input is left whole, since a smaller one would pass for its size alone".into(),
            );
        }
        Ok(is_large)
    }

    /// The time of the slowest run that passed, or else of a simple input.
    fn usual_ms(&mut self) -> Result<Option<f64>> {
        if let Some(slowest) = locked(&self.hunter.progress).slowest_ms {
            return Ok(Some(slowest));
        }
        let input = self.hunter.target.space.sample(0, 0, &mut self.worker)?;
        let result = self.hunter.trial(&input).attempt(&mut self.worker)?;
        Ok(if result.verdict == Verdict::TLE { None } else { result.cpu_ms })
    }

    /// The failure with its last result, if it comes back every time.
    fn confirmed(&mut self, failure: &Failure, times: usize) -> Result<Option<Failure>> {
        let mut again = failure.clone();
        for _ in 0..times {
            again.result = self.hunter.trial(&failure.input).attempt(&mut self.worker)?;
            if again.result.verdict != failure.result.verdict {
                return Ok(None);
            }
        }
        Ok(Some(again))
    }

    /// Adds what shrinking has made possible or has lost: an answer, a crash's line, a firm hint.
    fn explain(&mut self) -> Result<()> {
        let (hunter, worker) = (self.hunter, &mut self.worker);
        let Failure { input, result } = &mut self.failure;
        if input.answer.is_none()
            && let Some(answered) = hunter.answers.answer(input.clone(), Blame::Nobody, worker)?
        {
            *input = answered;
        }
        add_crash_line(hunter.target.harness, hunter.trial(input), result, worker)?;
        let probe = |input: Input| hunter.trial(&input).attempt(worker);
        hunter
            .target
            .problem
            .checker
            .as_ref()
            .map_or(Ok(()), |checker| checker.hint_by_probing(input, result, probe))
    }

    fn failure_on(&mut self, input: Input) -> Result<Option<Failure>> {
        if self.time_spent() > 1.0 {
            return Err(OutOfTime.into());
        }
        let Hunter { answers, target, .. } = self.hunter;
        // A crash on an input that was too large for the reference is shrunk without it.
        let input = match self.failure.input.answer {
            Some(_) => answers.prepare(input, Blame::Nobody, &mut self.worker)?,
            None => target.problem.objection(&input, &mut self.worker)?.is_none().then_some(input),
        };
        let Some(input) = input else { return Ok(None) };
        let result = self.hunter.trial(&input).hurried(self.probe_ms).attempt(&mut self.worker)?;
        Ok((result.verdict == self.failure.result.verdict).then_some(Failure { input, result }))
    }
}

impl Oracle for Shrinker<'_> {
    fn fails(&mut self, input: Input) -> Result<bool> {
        let Some(failure) = self.failure_on(input)? else { return Ok(false) };
        self.candidate = Some(failure);
        Ok(true)
    }

    fn would_fail(&mut self, input: Input) -> Result<bool> {
        Ok(self.failure_on(input)?.is_some())
    }

    fn has_validator(&self) -> bool {
        self.hunter.target.problem.has_validator()
    }

    fn rely_on_guess(&mut self, format: &str) {
        if self.hunter.target.space.origin() != Origin::Guessed {
            self.guess = Some(format.to_owned());
            self.before_guess =
                Some(self.candidate.clone().unwrap_or_else(|| self.failure.clone()));
        }
    }

    fn time_spent(&self) -> f64 {
        self.begun.elapsed().div_duration_f64(self.hunter.target.shrink_time)
    }

    fn worker(&mut self) -> &mut Worker {
        &mut self.worker
    }
}
