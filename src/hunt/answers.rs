//! Makes a new input ready to be judged: sifted by the validator, and answered by the reference
//! where that can be done in time.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use anyhow::{Result, bail};

use crate::{
    check::Input,
    locked,
    model::{Fingerprint, milliseconds, words},
    pool::Worker,
    problem::{Feed, Problem, Reference, Unanswered},
    space::Space,
};

/// A reference that crashes on more than this is taken to be made for small inputs only.
const SMALL_INPUT_BYTES: u64 = 1024;
const LARGE_NUMBER_DIGITS: usize = 3;
const MOST_PROBES: u64 = 500;
const PROBING_TIME: Duration = Duration::from_secs(1);
/// Once it has been too slow for an input, longer ones get no more than this share of the time.
const WASTED_SHARE: f64 = 0.15;
/// It may always take this many times as long as it did on its first input.
const START_UP_FACTOR: f64 = 4.0;
const LEAST_FIRST_MS: f64 = 2000.0;

/// Whose fault an input is that the validator or the reference cannot take.
#[derive(Clone, Copy, PartialEq)]
pub enum Blame<'a> {
    /// Of the generator of this name, which made it from this seed.
    Generator(&'a str, u64),
    /// It fits a format, so the reference must answer it unless it is too large.
    Format,
    /// It is part of a proof, so the reference must answer it.
    Proof,
    /// Nobody's: it is a guess, or a step of shrinking.
    Nobody,
}

pub struct Answers<'a> {
    problem: &'a Problem,
    pub reference: Option<Reference>,
    /// The CPU time that the reference gets for an input that it need not answer.
    budget_ms: f64,
    begun: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    first_ms: Option<f64>,
    has_printed: bool,
    /// Of the first input and of its answer.
    first_hashes: Option<[Fingerprint; 2]>,
    has_had_other_inputs: bool,
    /// It has read stdin, or given another answer.
    heeds_input: bool,
    shortest_unanswered: Option<u64>,
    wasted_ms: f64,
    /// How often it crashed, and the length of the shortest such input with what it said.
    crashes: u64,
    shortest_crash: Option<(u64, String)>,
    typo: Option<String>,
}

impl<'a> Answers<'a> {
    pub fn new(problem: &'a Problem, reference: Option<Reference>, budget_ms: f64) -> Self {
        Self { problem, reference, budget_ms, begun: Instant::now(), state: Mutex::default() }
    }

    /// Whether the output on this input can be checked.
    pub fn can_check(&self, input: &Input) -> bool {
        input.answer.is_some()
            || (self.reference.is_none() && !self.problem.spec.config.needs_answers())
    }

    /// Whether outputs go unchecked for want of a reference. That an interactor leaves one to be
    /// compared shows only once it has run.
    pub fn are_lacking(&self) -> bool {
        let problem = self.problem;
        self.reference.is_none()
            && (problem.spec.config.needs_answers() || problem.unchecked_talk().is_some())
    }

    /// None for an input that is to be dropped.
    pub fn prepare(
        &self,
        input: Input,
        blame: Blame<'_>,
        worker: &mut Worker,
    ) -> Result<Option<Input>> {
        match (self.problem.objection(&input, worker)?, blame) {
            (None, _) => self.answer(input, blame, worker),
            (Some(why), Blame::Generator(name, seed)) => {
                bail!("{name} made an invalid input for seed {seed}: {why}")
            }
            (Some(_), _) => Ok(None),
        }
    }

    pub fn answer(
        &self,
        mut input: Input,
        blame: Blame<'_>,
        worker: &mut Worker,
    ) -> Result<Option<Input>> {
        let Some(reference) = &self.reference else { return Ok(Some(input)) };
        let (length, is_optional) =
            (input.text.size(), matches!(blame, Blame::Format | Blame::Nobody));
        let time_ms = {
            let state = locked(&self.state);
            if blame == Blame::Format
                && state.shortest_unanswered.is_some_and(|shortest| length >= shortest)
                && state.wasted_ms > milliseconds(self.begun.elapsed()) * WASTED_SHARE
            {
                return Ok(Some(input));
            }
            match state.first_ms {
                Some(first_ms) if is_optional => self.budget_ms.max(first_ms * START_UP_FACTOR),
                _ if is_optional && length > SMALL_INPUT_BYTES => self.budget_ms,
                // It may need a long set-up, but a guess may also send it into a loop.
                _ if blame == Blame::Nobody => self.budget_ms.max(LEAST_FIRST_MS),
                _ => f64::INFINITY,
            }
        };
        let begun = Instant::now();
        let outcome = reference.try_answer(&input, time_ms, worker)?;
        let mut state = locked(&self.state);
        if let Err(why) = &outcome
            && !why.was_stopped
        {
            state.crashes += 1;
            if why.has_typo && state.typo.is_none() {
                state.typo = Some(with_input(&why.message, &input)?);
            }
            if state.shortest_crash.as_ref().is_none_or(|(shortest, _)| length < *shortest) {
                state.shortest_crash = Some((length, with_input(&why.message, &input)?));
            }
        }
        match (outcome, blame) {
            (Ok(answered), _) => {
                state.first_ms.get_or_insert(answered.cpu_ms);
                state.has_printed |= answered.text.size() > 0;
                if !state.heeds_input {
                    let hashes = [input.text.fingerprint()?, answered.text.fingerprint()?];
                    let first = state.first_hashes.get_or_insert_with(|| hashes.clone()).clone();
                    state.has_had_other_inputs |= hashes[0] != first[0];
                    state.heeds_input = answered.has_read_stdin || hashes[1] != first[1];
                }
                input.answer = Some(answered.text);
            }
            (Err(_), Blame::Nobody) => return Ok(None),
            (Err(why), Blame::Format) if time_ms.is_finite() && is_excused(&why, &input)? => {
                // A crash costs little, and says nothing of longer inputs.
                if why.was_stopped {
                    state.shortest_unanswered =
                        Some(state.shortest_unanswered.unwrap_or(length).min(length));
                    state.wasted_ms += milliseconds(begun.elapsed());
                }
            }
            (Err(why), Blame::Generator(_, seed)) => {
                bail!("on the input of seed {seed}: {}", why.message)
            }
            (Err(why), _) => bail!(with_input(&why.message, &input)?),
        }
        Ok(Some(input))
    }

    /// A note on the crashes that were excused. A typo is not, nor a crash on the smallest case.
    pub fn review_crashes(&self, worker: &mut Worker) -> Result<Option<String>> {
        let State { crashes, shortest_crash: Some((_, message)), typo, .. } = &*locked(&self.state)
        else {
            return Ok(None);
        };
        if let Some(typo) = typo {
            bail!("{typo}");
        }
        let smallest = self.problem.examples(|case| !case.is_counterexample())?.into_iter().next();
        if let Some((reference, text)) = self.reference.as_ref().zip(smallest) {
            let input = Input::new(text);
            if let Err(why) = reference.try_answer(&input, self.budget_ms, worker)?
                && !is_excused(&why, &input)?
            {
                bail!(with_input(&why.message, &input)?);
            }
        }
        let inputs = words::counted(*crashes, "input");
        Ok(Some(format!("the reference crashed on {inputs}. On the shortest, {message}")))
    }

    /// No verdict may rest on a reference that never prints, or never looks at its input. As one
    /// answer can be right for many inputs, such a reference is first tried on others of the space.
    pub fn require_real(&self, space: &dyn Space, worker: &mut Worker) -> Result<()> {
        let Some(reference @ Reference { helper, .. }) = &self.reference else { return Ok(()) };
        // An interactor may judge alone, and leave nothing to compare.
        if matches!(self.problem.feed, Feed::Interactor(_)) {
            return Ok(());
        }
        let begun = Instant::now();
        worker.set_parking(true);
        for index in (0..MOST_PROBES).take_while(|_| begun.elapsed() < PROBING_TIME) {
            if let State { has_printed: true, heeds_input: true, .. } = *locked(&self.state) {
                return Ok(());
            }
            self.prepare(space.sample(0, index, worker)?, Blame::Nobody, worker)?;
        }
        // Reading /dev/stdin leaves no trace, but a program that does so fails without an input.
        let nothing = Input::new(Vec::new());
        let fails_without_input = reference
            .try_answer(&nothing, LEAST_FIRST_MS, worker)?
            .is_err_and(|why| !why.was_stopped);
        match *locked(&self.state) {
            State { first_ms: Some(_), has_printed: false, .. } => {
                bail!("{} printed nothing on any input, so no answer was compared", helper.name)
            }
            State { has_had_other_inputs: true, heeds_input: false, .. }
                if !fails_without_input =>
            {
                bail!(
                    "{} never read stdin, and gave one answer to every input; if it has a `freopen`, remove that, or give --files NAME if the problem uses files",
                    helper.name
                )
            }
            _ => Ok(()),
        }
    }
}

fn with_input(message: &str, input: &Input) -> Result<String> {
    let text = words::head(input.text.read()?.trim_ascii_end(), 400);
    Ok(format!("{message}\nIts input was:\n{text}"))
}

fn is_excused(why: &Unanswered, input: &Input) -> Result<bool> {
    Ok(!why.has_typo && (why.was_stopped || is_large(input)?))
}

/// A brute force may run out of memory or of stack on a long input, or on a large number.
fn is_large(input: &Input) -> Result<bool> {
    let is_large_number = |digits: &[u8]| digits.iter().all(u8::is_ascii_digit);
    Ok(input.text.size() > SMALL_INPUT_BYTES
        || input.text.read()?.windows(LARGE_NUMBER_DIGITS).any(is_large_number))
}
