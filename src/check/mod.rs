//! Turns an output into a verdict: by replay, by comparing text, or by an outside program.

mod input;
mod outside;
pub mod replay;
pub mod text;

use std::{fs::File, io::Seek, sync::Arc};

use anyhow::{Context, Result};

pub use input::Input;
pub use outside::{Convention, Helper, Referee};

use crate::{
    exec::{self, Cancel, Slot},
    model::Finding,
    puzzle::Puzzle,
};

pub enum Checker {
    Text(text::Rule),
    Replay(Arc<Puzzle>),
    Outside(Box<Referee>),
}

impl Checker {
    /// `with_replay` asks for moves to show even if the output is right.
    pub fn check(
        &self,
        input: &Input,
        mut output: &File,
        with_replay: bool,
        slot: &mut Slot,
        cancel: &Cancel,
    ) -> Result<Finding> {
        match self {
            Self::Replay(puzzle) => Ok(replay::check(
                puzzle,
                &input.queries,
                &exec::read_part(output, 0, u64::MAX)?,
                with_replay,
            )),
            Self::Text(rule) => {
                let answer = input
                    .answer
                    .as_ref()
                    .context("this checker needs an answer to compare with")?;
                text::check(rule, || Ok((answer.open()?, output.rewind().map(|()| output)?)))
            }
            Self::Outside(referee) => referee.check(input, output, slot, cancel),
        }
    }
}
