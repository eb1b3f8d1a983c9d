//! Inputs from a problem's own generator, with answers from its reference solution.

use anyhow::{Context, Result, bail};

use super::{Catch, Chase, Repeats, reduce::reduce};
use crate::{
    check::{Helper, Input},
    exec,
    judge::{Harness, Task, Worker},
};

/// How many more seeds are tried for a smaller failing input.
const EXTRA_SEEDS: u64 = 200;

pub struct Generator<'a> {
    task: &'a Task,
    generator: Helper,
    reference: Option<Helper>,
}

impl<'a> Generator<'a> {
    /// None if the problem names no generator.
    pub fn new(harness: &Harness<'_>, task: &'a Task) -> Result<Option<Self>> {
        let problem = &task.problem;
        let Some(generator) = harness.generator(problem)? else { return Ok(None) };
        let reference = if task.puzzle().is_some() { None } else { harness.reference(problem)? };
        if reference.is_none() && problem.config.needs_answers() {
            bail!(
                "stress needs answers to compare with: name a `reference` solution in the problem.yaml of {}",
                problem.id
            );
        }
        Ok(Some(Self {
            task,
            generator,
            reference: reference.filter(|_| problem.config.interactor.is_none()),
        }))
    }

    /// The generator's input for a seed, validated, with its answer.
    pub fn input(&self, seed: u64, worker: &mut Worker) -> Result<Input> {
        let input = self.task.generated(&self.generator, seed, worker)?;
        self.answered(input, worker).with_context(|| format!("on the input of seed {seed}"))
    }

    fn answered(&self, mut input: Input, worker: &mut Worker) -> Result<Input> {
        if let Some(reference) = &self.reference {
            input.answer = Some(
                reference.output(&[], &input.stdin()?, &mut worker.helper, &worker.cancel)?.into(),
            );
        }
        Ok(input)
    }

    /// The format is unknown, so this looks for smaller inputs that the generator makes, and
    /// then drops lines and words only if a validator can vouch for what is left.
    pub fn shrink(&self, chase: &Chase<'_>, catch: &mut Catch, next_seed: u64) -> Result<Repeats> {
        chase.shrink_with(catch, |shrinker, catch| {
            let mut smallest = catch.input.text.read()?;
            let begun = std::time::Instant::now();
            for seed in (0..EXTRA_SEEDS)
                .map(|offset| next_seed.wrapping_add(offset))
                .take_while(|_| begun.elapsed() < chase.shrink_time / 10)
            {
                let input = self.task.generated(&self.generator, seed, &mut shrinker.worker)?;
                let text = input.text.read()?;
                if text.len() < smallest.len() {
                    let input = self.answered(input, &mut shrinker.worker)?;
                    if shrinker.fails(input)? {
                        smallest = text;
                    }
                }
            }
            for separator in [b'\n', b' '].into_iter().filter(|_| self.task.has_validator()) {
                let whole = smallest.clone();
                reduce(whole.split_inclusive(|&byte| byte == separator).collect(), |pieces| {
                    shrinker.go_on()?;
                    let input =
                        Input { text: pieces.concat().into(), queries: Vec::new(), answer: None };
                    if self.task.objection(&input, &mut shrinker.worker)?.is_some() {
                        return Ok(false);
                    }
                    // A validator can be laxer than the reference, which is no counterexample.
                    let input = match self.answered(input, &mut shrinker.worker) {
                        Err(error) if !error.is::<exec::Cancelled>() => return Ok(false),
                        input => input?,
                    };
                    let fails = shrinker.fails(input)?;
                    if fails {
                        smallest = pieces.concat();
                    }
                    Ok(fails)
                })?;
            }
            Ok(())
        })
    }
}
