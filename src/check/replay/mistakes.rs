//! The classic mistakes. One is named only if undoing it makes every answer right.

use super::{
    Failure, Reading,
    rules::{Fault, judge_answer},
};
use crate::puzzle::{Answer, Puzzle, Query, Require};

#[derive(Clone, Copy, PartialEq)]
enum Mistake {
    Backwards,
    Inverted,
    BackwardsAndInverted,
    StartIgnored,
}

impl Mistake {
    fn description(self) -> &'static str {
        match self {
            Self::Backwards => "the path is backwards: reverse it before printing",
            Self::Inverted => {
                "the letters move the tile instead of the blank: invert each one, as a table built from the goal must"
            }
            Self::BackwardsAndInverted => {
                "the path is backwards and its letters move the tile instead of the blank: it leads from the goal to the board"
            }
            Self::StartIgnored => {
                "the start was not relabelled: each answer reaches the target from the goal board, not from the query's start"
            }
        }
    }

    fn undo<'a>(self, puzzle: &Puzzle, query: Query, answer: &Answer<'a>) -> (Query, Answer<'a>) {
        let mut answer = answer.clone();
        if let Some(moves) = &mut answer.moves {
            if matches!(self, Self::Backwards | Self::BackwardsAndInverted) {
                moves.to_mut().reverse();
            }
            if matches!(self, Self::Inverted | Self::BackwardsAndInverted) {
                moves.to_mut().iter_mut().for_each(|letter| *letter = puzzle.opposite(*letter));
            }
        }
        (
            if self == Self::StartIgnored {
                Query { start: puzzle.goal(), ..query }
            } else {
                query
            },
            answer,
        )
    }
}

/// The hint, and whether the output fits another mistake as well.
pub fn hint(reading: &Reading<'_>, failure: &Failure<'_>) -> (Option<String>, bool) {
    let puzzle = reading.puzzle;
    // A solution that makes one of these mistakes breaks its ties differently too.
    let require = if puzzle.require == Require::Least { Require::Shortest } else { puzzle.require };
    match failure.fault {
        Fault::Missing if failure.index == 1 && !reading.output.trim_ascii().is_empty() => {
            return (Some("only the first query was answered, as on a judge that gives one: keep reading until the input ends".into()), false);
        }
        Fault::NotLeast => {
            let order: Vec<String> =
                puzzle.letters().iter().map(|&letter| char::from(letter).to_string()).collect();
            let advice = format!(
                "the paths are shortest but not least: search from the start, first in first out, trying {} in that order",
                order.join(", ")
            );
            let all_shortest =
                reading.scan(|query, answer| judge_answer(puzzle, query, answer, require)).is_ok();
            return (all_shortest.then_some(advice), false);
        }
        _ => {}
    }
    let mut candidates = vec![Mistake::Backwards];
    if puzzle.is_sliding() {
        candidates.extend([Mistake::Inverted, Mistake::BackwardsAndInverted]);
    }
    // Where the start is the only board given, ignoring it means printing nothing at all.
    if reading.queries.iter().any(|query| query.target != puzzle.goal()) {
        candidates.push(Mistake::StartIgnored);
    }
    candidates.retain(|mistake| {
        let undone = |query, answer: &Answer<'_>| {
            let (query, answer) = mistake.undo(puzzle, query, answer);
            judge_answer(puzzle, query, &answer, require)
        };
        reading.scan(undone).is_ok()
    });
    let is_tentative = candidates.len() > 1;
    let caveat = if is_tentative { " (so short a path fits another mistake too)" } else { "" };
    (candidates.first().map(|mistake| format!("{}{caveat}", mistake.description())), is_tentative)
}
