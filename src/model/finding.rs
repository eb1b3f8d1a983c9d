//! A verdict with the evidence for it.

use serde::{Deserialize, Serialize};

use super::Verdict;

#[derive(Clone, Debug, Default)]
pub struct Finding {
    pub verdict: Verdict,
    /// The share of the case's points, from 0 to 1, where a checker gave one.
    pub score: Option<f64>,
    pub message: Option<String>,
    /// From 1.
    pub query: Option<usize>,
    pub hint: Option<String>,
    pub detail: Detail,
}

impl Finding {
    pub fn failure(verdict: Verdict, cause: &str, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: Some(message.into()),
            detail: Detail { cause: Some(cause.to_owned()), ..Detail::default() },
            ..Self::default()
        }
    }
}

/// Every text here is short and already printable.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    /// The same for failures of the same kind, so that reports can count them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// The output fits other mistakes as well as the hinted one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub tentative_hint: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay: Option<Replay>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<Diff>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    /// The end of an interactive run: `> ` lines went to the solution, `< ` lines came from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
    /// A short input whole, and of a long one the part that bears on the failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Excerpt>,
    /// What the solution printed, where no `diff` or `replay` shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Excerpt>,
    /// The user's line at which a checking build stopped, and why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crash: Option<String>,
}

/// Some lines of a text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub text: String,
    /// The number, from 1, of the first of them.
    pub first_line: usize,
    pub total_lines: usize,
}

/// One query and the solution's answer to it. A board is its tiles in input order, spaced.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    /// From 1.
    pub query: usize,
    pub start: String,
    pub target: String,
    /// The moves that can be played from `start`, then the illegal one if there is one.
    pub moves: String,
    /// How many earlier moves of a very long answer are already played into `start`.
    pub skipped_moves: usize,
    /// The last of `moves` is illegal.
    pub illegal: bool,
    /// The place in `moves`, from 0, of the legal move that the message names: the first that is
    /// wasted, is not the least, or is one too many.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wrong_move: Option<usize>,
    /// The output ended before this query.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub missing: bool,
    /// The board after the legal moves.
    pub reached: String,
    /// The line of output, split around the fault: before, the fault itself, after.
    pub output: [String; 3],
    /// As it should be printed, and its moves alone.
    pub right_answer: Option<String>,
    pub right_moves: Option<String>,
}

/// The lines around the first difference.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    /// The numbers, from 1, of the first line of `expected` and of `actual`.
    pub first_lines: [usize; 2],
    pub expected: Vec<String>,
    pub actual: Vec<String>,
}

/// What a report needs to draw a puzzle and play its moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PuzzleView {
    /// The rows as drawn, each cell given by its place, from 0, in a board's input order.
    pub rows: Vec<Vec<usize>>,
    pub blank: Option<String>,
    pub moves: Vec<MoveView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MoveView {
    pub letter: char,
    /// The rows down and the columns right that the blank goes.
    pub slide: Option<[i8; 2]>,
    /// For each cell, the cell whose tile it takes.
    pub takes_from: Option<Vec<u8>>,
}
