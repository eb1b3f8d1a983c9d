//! Turns an output into a verdict: by replay, by comparing text, or by an outside program.

mod helper;
mod hints;
mod input;
mod outside;
pub mod replay;
pub mod text;

use std::{fs::File, sync::Arc};

use anyhow::{Context, Result};

pub use helper::{Helper, file_left_in};
pub use input::Input;
pub use outside::{Referee, SourceFacts};

use crate::{
    exec,
    model::{Finding, Verdict},
    pool::Worker,
    puzzle::{Puzzle, Query, Require},
    workspace::config::PerCase,
};
use text::{Rule, Spacing};

const EXACT_SPACING: Rule = Rule {
    spacing: Spacing::Strict(Verdict::PE),
    ignore_case: false,
    absolute: None,
    relative: None,
};

pub enum Checker {
    Text(PerCase<Rule>),
    Replay(Arc<Puzzle>),
    Outside(Box<Referee>),
}

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Keep moves to show even if the output is right.
    pub with_replay: bool,
    /// Where the real judge compares text, it lets no extra blank pass.
    pub exact_spacing: bool,
}

impl Checker {
    pub fn check(
        &self,
        input: &Input,
        output: &File,
        options: Options,
        worker: &mut Worker,
    ) -> Result<Finding> {
        match self {
            Self::Replay(puzzle) => {
                let queries = hints::queries_of(puzzle, input)?;
                let printed = exec::read_part(output, 0, u64::MAX)?;
                let finding = replay::check(puzzle, &queries, &printed, options.with_replay);
                // With one right answer to each query, the real judge needs no checker.
                if finding.verdict == Verdict::AC
                    && options.exact_spacing
                    && puzzle.require == Require::Least
                {
                    let answer = only_answer(puzzle, &queries);
                    // Empty answers at the very end may be missing.
                    let rest = answer.strip_prefix(&printed[..]);
                    if rest.is_some_and(|rest| rest.trim_ascii().is_empty()) {
                        return Ok(finding);
                    }
                    let spacing = text::compare(&EXACT_SPACING, &answer.into(), output)?;
                    if spacing.verdict == Verdict::PE {
                        return Ok(spacing);
                    }
                }
                Ok(finding)
            }
            Self::Text(rules) => {
                let rule = rules.of(input.case.as_deref());
                let answer = input
                    .answer
                    .as_ref()
                    .context("this checker needs an answer to compare with")?;
                match rule.spacing {
                    Spacing::Lines if options.exact_spacing => {
                        text::compare(&EXACT_SPACING, answer, output)
                    }
                    _ => text::compare(rule, answer, output),
                }
            }
            Self::Outside(referee) => referee.check(input, output, worker),
        }
    }
}

fn only_answer(puzzle: &Puzzle, queries: &[Query]) -> Vec<u8> {
    let answer = |(&query, case)| puzzle.answers.write(case, puzzle.solve(query).as_deref()) + "\n";
    queries.iter().zip(1..).map(answer).collect::<String>().into_bytes()
}
