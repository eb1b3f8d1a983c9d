//! Looks for an input on which a solution fails, shrinks it, and saves it as a case.

mod batches;
mod generated;
mod reduce;
mod shrink;
mod stress;
mod verify;

use std::{
    path::{Path, PathBuf},
    sync::Mutex,
    time::Duration,
};

use anyhow::{Context, Result};

pub use stress::stress;
pub use verify::verify;

use crate::{
    check::Input,
    files,
    judge::{Entrant, Harness, Task, Trial},
    locked,
    model::{CaseResult, Counterexample, Expected, Finding, Record, Verdict, short_hash},
};

pub struct Target<'a> {
    pub problem: &'a str,
    pub solution: &'a Path,
    pub shrink_time: Duration,
}

/// A failing input.
struct Catch {
    input: Input,
    result: CaseResult,
}

/// What `stress` and `verify` share.
struct Chase<'a> {
    harness: &'a Harness<'a>,
    task: &'a Task,
    entrant: Entrant,
    shrink_time: Duration,
    score: Mutex<Score>,
}

#[derive(Default)]
struct Score {
    checked: u64,
    slowest_ms: Option<f64>,
    most_memory_kib: Option<u64>,
    /// The failure with the earliest place in the order of the inputs.
    caught: Option<(usize, Catch)>,
}

impl<'a> Chase<'a> {
    /// Builds the solution. None if it does not compile, which the record then says.
    fn begin(
        harness: &'a Harness<'a>,
        task: &'a Task,
        target: &Target<'_>,
        record: &mut Record,
    ) -> Result<Option<Self>> {
        let mut solution = harness
            .solutions(&task.problem, &[PathBuf::from(target.solution)])?
            .pop()
            .context("no solution was named")?;
        // The question here is whether it is right, not whether it is known to be wrong.
        solution.expected = Expected::default();
        let entrant = harness.entrant(&task.problem, &solution, &harness.cancel)?;
        record.problems.push(task.info.clone());
        record.solutions.push(entrant.info.clone());
        record.results.extend(entrant.compile_error());
        Ok(entrant.program.is_ok().then(|| Self {
            harness,
            task,
            entrant,
            shrink_time: target.shrink_time,
            score: Mutex::default(),
        }))
    }

    fn trial<'t>(&'t self, input: &'t Input) -> Trial<'t> {
        Trial::new(self.task, &self.entrant, input)
    }

    /// Counts a run, and says whether it passed.
    fn note(&self, place: usize, input: Input, result: CaseResult) -> bool {
        let mut score = locked(&self.score);
        if result.verdict == Verdict::AC {
            score.checked += input.queries.len().max(1) as u64;
            score.slowest_ms = score.slowest_ms.into_iter().chain(result.cpu_ms).reduce(f64::max);
            score.most_memory_kib = score.most_memory_kib.max(result.memory_kib);
            return true;
        }
        if score.caught.as_ref().is_none_or(|(earlier, _)| place < *earlier) {
            score.caught = Some((place, Catch { input, result }));
        }
        false
    }

    /// Writes the outcome into the record, after `shrink` has had its turn at any failure.
    fn finish(
        &self,
        record: &mut Record,
        shrink: impl FnOnce(&mut Catch) -> Result<Repeats>,
    ) -> Result<()> {
        let caught = locked(&self.score).caught.take();
        let Score { checked, slowest_ms, most_memory_kib, .. } = *locked(&self.score);
        let mut hunt = record.hunt().cloned().unwrap_or_default();
        hunt.checked += checked;
        let Some((_, mut catch)) = caught else {
            let summary = CaseResult::new(
                &self.task.info.id,
                &self.entrant.info.name,
                None,
                Finding::default(),
            );
            record.results.extend((hunt.checked > 0).then_some(CaseResult {
                cpu_ms: slowest_ms,
                memory_kib: most_memory_kib,
                ..summary
            }));
            record.hunt_mut().into_iter().for_each(|own| own.clone_from(&hunt));
            return Ok(());
        };
        hunt.checked += catch.result.query.unwrap_or(1) as u64;
        if catch.result.verdict == Verdict::JE {
            record.results.push(catch.result);
            return Ok(());
        }
        // Even if shrinking is interrupted, the failure is kept.
        let shrunk = shrink(&mut catch);
        let text = catch.input.text.read()?;
        let answer = catch.input.answer.as_ref().map(files::Content::read).transpose()?;
        let name = format!("{}-{}", record.command(), &short_hash(blake3::hash(&text))[..8]);
        let mut path = None;
        match self.task.problem.store_case(&name, true, &text, answer.as_deref()) {
            Ok(stored) => {
                (catch.result.case, path) =
                    (Some(stored.name), stored.path.as_deref().map(files::shown))
            }
            Err(error) => record.notes.push(format!("the counterexample was not saved: {error:#}")),
        }
        let flaky = matches!(shrunk, Ok(Repeats::No));
        hunt.counterexample = Some(Counterexample {
            input: String::from_utf8_lossy(&text).into_owned(),
            path,
            flaky,
            solution: self.entrant.info.name.clone(),
            guessed: false,
        });
        record.hunt_mut().into_iter().for_each(|own| own.clone_from(&hunt));
        record.results.push(catch.result);
        if matches!(shrunk, Ok(Repeats::ButTimeRanOut)) {
            record.notes.push("shrinking ran out of time; --shrink-time gives it more".into());
        }
        shrunk.map(drop)
    }
}

/// Whether a failure came back when it was run again.
enum Repeats {
    Yes,
    ButTimeRanOut,
    No,
}
