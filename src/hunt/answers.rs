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
    model::{milliseconds, words},
    pool::Worker,
    problem::{Problem, Reference},
    space::Space,
};

/// A reference that crashes on more than this is taken to be made for small inputs only.
const SMALL_INPUT_BYTES: u64 = 1024;
const LARGE_NUMBER_DIGITS: usize = 3;
const SILENT_TRIES: u64 = 500;
const SILENT_TIME: Duration = Duration::from_secs(1);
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
    shortest_unanswered: Option<u64>,
    wasted_ms: f64,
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
        match (outcome, blame) {
            (Ok((answer, cpu_ms)), _) => {
                state.first_ms.get_or_insert(cpu_ms);
                state.has_printed |= answer.size() > 0;
                input.answer = Some(answer);
            }
            (Err(_), Blame::Nobody) => return Ok(None),
            (Err(why), Blame::Format)
                if time_ms.is_finite() && (why.was_stopped || is_large(&input)?) =>
            {
                state.shortest_unanswered =
                    Some(state.shortest_unanswered.unwrap_or(length).min(length));
                state.wasted_ms += milliseconds(begun.elapsed());
            }
            (Err(why), Blame::Generator(_, seed)) => {
                bail!("on the input of seed {seed}: {}", why.message)
            }
            (Err(why), _) => bail!(
                "{}\nIts input was:\n{}",
                why.message,
                words::head(input.text.read()?.trim_ascii_end(), 400)
            ),
        }
        Ok(Some(input))
    }

    /// No verdict may rest on a reference that never prints. As an empty answer can be right, one
    /// that has printed nothing so far is tried on other inputs of the space.
    pub fn require_output(&self, space: &dyn Space, worker: &mut Worker) -> Result<()> {
        let Some(reference) = &self.reference else { return Ok(()) };
        let (begun, has_printed) = (Instant::now(), || locked(&self.state).has_printed);
        worker.set_parking(true);
        for index in
            (0..SILENT_TRIES).take_while(|_| !has_printed() && begun.elapsed() < SILENT_TIME)
        {
            self.prepare(space.sample(0, index, worker)?, Blame::Nobody, worker)?;
        }
        if !has_printed() && locked(&self.state).first_ms.is_some() {
            bail!(
                "{} printed nothing on any input, so no answer was compared",
                reference.helper.name
            )
        }
        Ok(())
    }
}

/// A brute force may run out of memory or of stack on a long input, or on a large number.
fn is_large(input: &Input) -> Result<bool> {
    let is_large_number = |digits: &[u8]| digits.iter().all(u8::is_ascii_digit);
    Ok(input.text.size() > SMALL_INPUT_BYTES
        || input.text.read()?.windows(LARGE_NUMBER_DIGITS).any(is_large_number))
}
