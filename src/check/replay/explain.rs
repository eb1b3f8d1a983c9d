//! Puts a replay failure into words.

use super::{
    evidence::{failed_replay, line_around, offset_of_move, replay},
    reading::{Failure, Reading, is_stray},
    rules::Fault,
};
use crate::{
    model::{
        Finding, Verdict,
        words::{self, counted, grouped},
    },
    puzzle::{Answer, Puzzle, Query},
};

pub fn wrong_answer(reading: &Reading<'_>, failure: &Failure<'_>) -> Finding {
    let (puzzle, total) = (reading.puzzle, reading.queries.len());
    let Some(&query) = reading.queries.get(failure.index) else {
        let extra =
            words::lines(&reading.output[failure.answer.offset..]).next().unwrap_or_default();
        let message = format!(
            "too many answers: the input has {}, but the output goes on with `{}`",
            counted(total, "query"),
            words::head(extra, 40)
        );
        return Finding::failure(Verdict::WA, failure.fault.cause(), message);
    };
    let moves = failure.answer.moves.as_deref().unwrap_or_default();
    let best = puzzle.solve(query);
    let best_moves = best.as_deref().unwrap_or_default();
    let letter = |moves: &[u8], at: usize| words::printable(&moves[at..=at]);
    let goal = if query.target == puzzle.goal() { "goal" } else { "target" };
    let (at, cause) = match &failure.fault {
        Fault::Missing | Fault::Extra => (
            None,
            format!(
                "too few answers: the output ends after {} of {}",
                grouped(failure.index),
                grouped(total)
            ),
        ),
        Fault::Layout(fault) => (None, format!("expected {}", fault.expected)),
        &Fault::UnknownLetter { at } => {
            let letters: Vec<String> = (0..puzzle.letters().len())
                .map(|number| letter(puzzle.letters(), number))
                .collect();
            (
                Some(at),
                format!(
                    "unknown letter '{}'; the moves are {}",
                    letter(moves, at),
                    letters.join(" ")
                ),
            )
        }
        &Fault::OffBoard { at } => (Some(at), format!("'{}' leaves the board", letter(moves, at))),
        Fault::EndsElsewhere if moves.is_empty() => {
            (None, format!("no moves, but the board is not the {goal}"))
        }
        Fault::EndsElsewhere => {
            (Some(moves.len() - 1), format!("the path ends here, and the board is not the {goal}"))
        }
        Fault::CalledUnsolvable => (
            None,
            format!(
                "the output says unsolvable, but the board is solvable{}",
                parity(puzzle, query)
            ),
        ),
        Fault::AnsweredUnsolvable => (
            None,
            format!(
                "the board is unsolvable{}, so the answer is `{}`",
                parity(puzzle, query),
                puzzle.answers.write(failure.index + 1, None)
            ),
        ),
        Fault::Miscounted { stated } => (
            None,
            format!(
                "the length is given as {stated}, but the path has {}",
                counted(moves.len(), "move")
            ),
        ),
        &Fault::TooLong { most } => (
            Some(most),
            format!("too long: {}, and at most {most} are allowed", counted(moves.len(), "move")),
        ),
        Fault::NotShortest { length } if failure.answer.moves.is_none() => (
            None,
            format!(
                "the output says {length}, but the shortest path has {}",
                counted(best_moves.len(), "move")
            ),
        ),
        &Fault::NotShortest { length } => {
            let at = first_wasted_move(puzzle, query, moves, best_moves.len());
            (
                Some(at),
                format!(
                    "reaches the {goal} but is not shortest: {}, where {} will do; move {} is the first that is wasted",
                    counted(length, "move"),
                    best_moves.len(),
                    at + 1
                ),
            )
        }
        Fault::NotLeast => {
            let at =
                moves.iter().zip(best_moves).take_while(|(found, least)| found == least).count();
            (
                Some(at),
                format!(
                    "shortest but not the lexicographically least: '{}' works here and comes before '{}'",
                    letter(best_moves, at),
                    letter(moves, at)
                ),
            )
        }
    };
    let place = match at {
        Some(at) if !matches!(failure.fault, Fault::NotShortest { .. }) => {
            format!(", move {}", at + 1)
        }
        _ => String::new(),
    };
    let mut finding = Finding::failure(
        Verdict::WA,
        failure.fault.cause(),
        format!("query {}{place}: {cause}", failure.index + 1),
    );
    let mut replay = failed_replay(reading, failure, at);
    if best.is_some() || !puzzle.is_solvable(query) {
        replay.right_answer = Some(puzzle.answers.write(failure.index + 1, best.as_deref()));
    }
    replay.right_moves = best.as_deref().map(words::printable);
    (finding.query, finding.detail.replay) = (Some(failure.index + 1), Some(replay));
    finding
}

/// The first move after which the target is no nearer by one. The path must be too long.
fn first_wasted_move(puzzle: &Puzzle, query: Query, moves: &[u8], fewest: usize) -> usize {
    let is_wasted = |&at: &usize| {
        let start = puzzle.play(query.start, &moves[..=at]).reached;
        puzzle.distance(Query { start, ..query }) != Some(fewest - at - 1)
    };
    (0..fewest).find(is_wasted).unwrap_or(fewest)
}

/// For an output whose answers are right, given where reading it as printed failed.
pub fn presentation(reading: &Reading<'_>, failure: &Failure<'_>) -> Finding {
    let output = reading.output;
    let offset = layout_fault_offset(output, failure);
    let line = line_around(output, offset);
    let (cause, found) = match (output.get(offset), &failure.fault) {
        _ if output[line.clone()].trim_ascii().is_empty() => {
            ("blank line", "a blank line".to_owned())
        }
        (Some(b' '), _) => ("space", "a stray space (0x20)".to_owned()),
        (Some(b'\n'), _) => ("line break", "an early line break".to_owned()),
        (Some(0), _) => ("control byte", "the control byte 0x00 (NUL)".to_owned()),
        (Some(&byte), _) if is_stray(byte) => {
            ("control byte", format!("the control byte 0x{byte:02x}"))
        }
        (_, Fault::Layout(fault)) => ("layout", format!("something other than {}", fault.expected)),
        _ => ("layout", "a missing or stray space or line break".to_owned()),
    };
    let index = failure.index.min(reading.queries.len() - 1);
    let number = 1 + memchr::memchr_iter(b'\n', &output[..offset]).count();
    let place = format!("line {number}, column {}", offset - line.start + 1);
    let message = format!("query {}: every answer is right, but {place} has {found}", index + 1);
    let mut finding = Finding::failure(Verdict::PE, cause, message);
    let shown = Answer { moves: None, ..failure.answer.clone() };
    finding.query = Some(index + 1);
    finding.detail.replay = Some(replay(reading, index, &shown, Some(offset)));
    finding
}

fn layout_fault_offset(output: &[u8], failure: &Failure<'_>) -> usize {
    let line = line_around(output, failure.answer.moves_offset);
    // Inner spaces may belong to the text that means "unsolvable".
    let stray =
        line.clone().find(|&at| is_stray(output[at]) && (output[at] != b' ' || at == line.start));
    // A blank line can pass for the answer to a solved query, and put the later ones out of step.
    let earlier_blank = || {
        let mut starts =
            memchr::memrchr_iter(b'\n', &output[..line.start]).map(|end| end + 1).chain([0]);
        starts.find(|&start| output[line_around(output, start)].trim_ascii().is_empty())
    };
    match &failure.fault {
        &Fault::UnknownLetter { at }
            if is_stray(failure.answer.moves.as_deref().unwrap_or_default()[at]) =>
        {
            offset_of_move(output, &failure.answer, at)
        }
        Fault::Layout(fault) => fault.offset,
        Fault::Miscounted { .. } if !line.is_empty() => line.end,
        _ => stray
            .filter(|&at| output[at] != b'\r' || at + 1 < line.end)
            .or_else(earlier_blank)
            .unwrap_or(line.start),
    }
}

fn parity(puzzle: &Puzzle, query: Query) -> String {
    if !puzzle.is_sliding() {
        return String::new();
    }
    let inversions = counted(puzzle.inversions(query), "inversion");
    match puzzle.columns() % 2 {
        1 => format!(
            " ({inversions}, an {} number)",
            if puzzle.is_solvable(query) { "even" } else { "odd" }
        ),
        _ => format!(" ({inversions}; on a grid of even width the blank's row counts too)"),
    }
}
