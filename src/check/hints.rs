//! The hints that a checker can give from more than one output. Only a replay has any.

use std::fs::File;

use anyhow::Result;

use super::{Checker, Input, replay};
use crate::{
    exec,
    model::{CaseResult, Finding},
    puzzle::{Puzzle, Query},
};

const MOST_OUTPUT_BYTES: u64 = 16 << 20;

pub(super) fn queries_of(puzzle: &Puzzle, input: &Input) -> Result<Vec<Query>> {
    Ok(puzzle.read_case(&input.text.read()?).map_err(|error| anyhow::anyhow!(error.cause))?.0)
}

impl Checker {
    /// For a run that crashed or was stopped, from what it had printed by then.
    pub fn hint_for_unclean_end(
        &self,
        input: &Input,
        output: &File,
        failure: &Finding,
    ) -> Result<Option<String>> {
        let Self::Replay(puzzle) = self else { return Ok(None) };
        let printed = exec::read_part(output, 0, MOST_OUTPUT_BYTES)?;
        Ok(replay::hint_for_unclean_end(puzzle, &queries_of(puzzle, input)?, &printed, failure))
    }

    /// From which of a solution's cases pass. `load` gives the input of the result at an index.
    pub fn hint_over_cases(
        &self,
        results: Vec<(usize, &mut CaseResult)>,
        load: impl Fn(usize) -> Result<Input>,
    ) -> Result<()> {
        let Self::Replay(puzzle) = self else { return Ok(()) };
        let queries = results.iter().map(|&(index, _)| queries_of(puzzle, &load(index)?));
        let queries = queries.collect::<Result<Vec<_>>>()?;
        let judged =
            queries.iter().map(Vec::as_slice).zip(results.into_iter().map(|(_, result)| result));
        replay::hint_over_cases(puzzle, &mut Vec::from_iter(judged));
        Ok(())
    }

    /// From a few more runs, for a counterexample that is too simple to tell its cause.
    pub fn hint_by_probing(
        &self,
        input: &Input,
        result: &mut CaseResult,
        mut run: impl FnMut(Input) -> Result<CaseResult>,
    ) -> Result<()> {
        let Self::Replay(puzzle) = self else { return Ok(()) };
        replay::hint_by_probing(puzzle, &queries_of(puzzle, input)?, result, |queries| {
            run(Input::new(puzzle.write_case(&queries)))
        })
    }
}
