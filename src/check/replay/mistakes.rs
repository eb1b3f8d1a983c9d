//! The classic mistakes. One is named only if undoing it makes every answer right.

use super::{
    reading::{Failure, Reading},
    rules::{Fault, judge_answer},
};
use crate::{
    model::{Finding, Verdict},
    puzzle::{Answer, AnswerReader, Puzzle, Query, Require, RowEnd},
};

const MISSED_END: &str = "every answer is right, but the program goes on after the last query: \
    stop the read loop when a read fails at the end of the input";

#[derive(Clone, Copy, PartialEq)]
enum Mistake {
    Backwards,
    Inverted,
    BackwardsAndInverted,
    RowWraps(RowEnd),
    StartIgnored,
    /// The target's tiles were renamed by the start, where its inverse was due.
    RelabelledByStart,
    /// The target's cells were moved, where its tiles were to be renamed.
    RelabelledCells,
    StartAndTargetSwapped,
}

impl Mistake {
    fn possible_in(reading: &Reading<'_>) -> Vec<Self> {
        let puzzle = reading.puzzle;
        let mut mistakes = vec![Self::Backwards];
        if puzzle.is_sliding() {
            mistakes.extend([Self::Inverted, Self::BackwardsAndInverted]);
            mistakes.extend([RowEnd::NextRow, RowEnd::SameRow].map(Self::RowWraps));
        }
        // Where the start is the only board given, ignoring it means printing nothing at all.
        if reading.queries.iter().any(|query| query.target != puzzle.goal()) {
            mistakes.push(Self::StartIgnored);
        }
        if !puzzle.is_sliding() {
            mistakes.extend([
                Self::RelabelledByStart,
                Self::RelabelledCells,
                Self::StartAndTargetSwapped,
            ]);
        }
        mistakes
    }

    fn description(self) -> &'static str {
        match self {
            Self::Backwards => "the path is backwards: reverse it before printing",
            Self::Inverted => {
                "the letters move the tile instead of the blank: invert each one, as a table built from the goal must"
            }
            Self::BackwardsAndInverted => {
                "the path is backwards and its letters move the tile instead of the blank: it leads from the goal to the board"
            }
            Self::RowWraps(_) => {
                "a row wraps round: the blank goes sideways past the edge of the board, so check its column before a move to the left or right"
            }
            Self::StartIgnored => {
                "the start was not relabelled: each answer reaches the target from the goal board, not from the query's start"
            }
            Self::RelabelledByStart | Self::RelabelledCells => {
                "the relabelling is inverted: replace each tile of the target by that tile's position in the start"
            }
            Self::StartAndTargetSwapped => {
                "the paths lead from the target to the start: the two boards are swapped, or the relabelling is inverted"
            }
        }
    }

    /// Whether a solution with this mistake, and no other, could give the answer.
    fn explains(self, puzzle: &Puzzle, query: Query, answer: &Answer<'_>) -> bool {
        let (Query { start, target }, goal) = (query, puzzle.goal());
        let mut answer = answer.clone();
        if let Some(moves) = &mut answer.moves {
            if let Self::RowWraps(end) = self {
                return puzzle.play_past_rows(start, moves, end) == Some(target);
            }
            if matches!(self, Self::Backwards | Self::BackwardsAndInverted) {
                moves.to_mut().reverse();
            }
            if matches!(self, Self::Inverted | Self::BackwardsAndInverted) {
                moves.to_mut().iter_mut().for_each(|letter| *letter = puzzle.opposite(*letter));
            }
        }
        let (start, target) = match self {
            Self::StartIgnored => (goal, target),
            Self::RelabelledByStart => (goal, puzzle.renamed(target, start)),
            Self::RelabelledCells => (goal, puzzle.renamed(puzzle.inverse(start), target)),
            Self::StartAndTargetSwapped => (target, start),
            _ => (start, target),
        };
        is_right_but_for_ties(puzzle, Query { start, target }, &answer)
    }
}

/// A solution that makes one of these mistakes breaks its ties differently too.
fn is_right_but_for_ties(puzzle: &Puzzle, query: Query, answer: &Answer<'_>) -> bool {
    let require = if puzzle.require == Require::Least { Require::Shortest } else { puzzle.require };
    judge_answer(puzzle, query, answer, require).is_ok()
}

/// The hint, and whether the output fits another mistake as well.
pub fn hint(reading: &Reading<'_>, failure: &Failure<'_>) -> (Option<String>, bool) {
    let puzzle = reading.puzzle;
    match failure.fault {
        Fault::Missing if failure.index == 1 && !reading.output.trim_ascii().is_empty() => {
            return (Some("only the first query was answered, as on a judge that gives one: keep reading until the input ends".into()), false);
        }
        Fault::Extra if answers_again(reading, failure) => return (Some(MISSED_END.into()), false),
        Fault::NotLeast => {
            let order: Vec<String> =
                puzzle.letters().iter().map(|&letter| char::from(letter).to_string()).collect();
            let advice = format!(
                "the paths are shortest but not least: search from the start, first in first out, trying {} in that order",
                order.join(", ")
            );
            let all_shortest =
                reading.all(|query, answer| is_right_but_for_ties(puzzle, query, answer));
            return (all_shortest.then_some(advice), false);
        }
        _ => {}
    }
    let mut fitting: Vec<&str> = Mistake::possible_in(reading)
        .into_iter()
        // Legal paths that are too long would pass for wrapping ones.
        .filter(|mistake| {
            !matches!(mistake, Mistake::RowWraps(_))
                || matches!(failure.fault, Fault::OffBoard { .. } | Fault::AnsweredUnsolvable)
        })
        .filter(|mistake| reading.all(|query, answer| mistake.explains(puzzle, query, answer)))
        .map(Mistake::description)
        .collect();
    fitting.dedup();
    let is_tentative = fitting.len() > 1;
    let caveat = if is_tentative { " (so short a path fits another mistake too)" } else { "" };
    (fitting.first().map(|description| format!("{description}{caveat}")), is_tentative)
}

/// For a run that crashed or had to be stopped. `output` is what it printed, or a long beginning.
pub fn hint_for_unclean_end(
    puzzle: &Puzzle,
    queries: &[Query],
    output: &[u8],
    failure: &Finding,
) -> Option<String> {
    let reading = Reading::as_printed(puzzle, queries, output);
    let missed_the_end = match reading.judge() {
        Err(extra) => matches!(extra.fault, Fault::Extra) && answers_again(&reading, &extra),
        // A silent exit status is more likely a wrong `return`.
        Ok(()) => {
            let is_silent = failure.verdict == Verdict::RE && failure.detail.stderr.is_none();
            // No line at all passes for the answer to a last board that is solved.
            let answered_last = queries.last().is_some_and(|last| last.start != last.target);
            puzzle.reads_until_eof() && answered_last && !is_silent
        }
    };
    missed_the_end.then(|| MISSED_END.into())
}

/// Whether what follows the last answer looks like one more, unlike a line left from debugging.
fn answers_again(reading: &Reading<'_>, extra: &Failure<'_>) -> bool {
    let rest = &reading.output[extra.answer.offset..];
    let is_move = |letter: &u8| reading.puzzle.letters().contains(letter);
    let answer = AnswerReader::new(reading.layout, rest, false).read(extra.index + 1);
    answer.is_ok_and(|answer| answer.moves.as_deref().unwrap_or_default().iter().all(is_move))
}
