//! What a report needs to show one answer: the boards, the moves and the line of output.

use std::ops::Range;

use super::{
    reading::{Failure, Reading},
    rules::Fault,
};
use crate::{
    model::{Replay, words},
    puzzle::{Answer, AnswerReader},
};

/// The most moves that a record keeps of one answer.
const KEPT_MOVES: usize = 400;
/// A right output is shown by its first answer with moves among this many.
const SAMPLED_QUERIES: usize = 16;
const SHOWN_BEFORE: usize = 48;
const SHOWN_AFTER: usize = 20;

pub fn sample(reading: &Reading<'_>) -> Option<Replay> {
    let mut reader = AnswerReader::new(reading.layout, reading.output, false);
    let mut answers = (0..reading.queries.len().min(SAMPLED_QUERIES))
        .map_while(|index| Some((index, reader.read(index + 1).ok()?)));
    let (index, answer) =
        answers.find(|(_, answer)| answer.moves.as_ref().is_some_and(|moves| !moves.is_empty()))?;
    Some(replay(reading, index, &answer, None))
}

/// `at` is the move, from 0, that the failure's message names.
pub fn failed_replay(reading: &Reading<'_>, failure: &Failure<'_>, at: Option<usize>) -> Replay {
    let Failure { index, fault, answer } = failure;
    let marked = at.map(|at| offset_of_move(reading.output, answer, at));
    match (fault, at, answer.moves.as_deref()) {
        (Fault::Missing, ..) => {
            let boards = replay(reading, *index, answer, None);
            Replay { missing: true, output: Default::default(), ..boards }
        }
        (Fault::Layout(fault), ..) => replay(reading, *index, answer, Some(fault.offset)),
        (
            Fault::TooLong { .. } | Fault::NotShortest { .. } | Fault::NotLeast,
            Some(at),
            Some(moves),
        ) => {
            // A record keeps the end of a very long path, so that path ends at the wrong move.
            let kept = if moves.len() > KEPT_MOVES { &moves[..=at] } else { moves };
            let answer = Answer { moves: Some(kept.into()), ..answer.clone() };
            let replay = replay(reading, *index, &answer, marked);
            Replay { wrong_move: Some(at - replay.skipped_moves), ..replay }
        }
        _ => replay(reading, *index, answer, marked),
    }
}

/// Without its line break.
pub fn line_around(output: &[u8], offset: usize) -> Range<usize> {
    let start = memchr::memrchr(b'\n', &output[..offset]).map_or(0, |end| end + 1);
    start..memchr::memchr(b'\n', &output[offset..]).map_or(output.len(), |length| offset + length)
}

/// `marked` is the offset in the output of the byte at fault.
pub fn replay(
    reading: &Reading<'_>,
    index: usize,
    answer: &Answer<'_>,
    marked: Option<usize>,
) -> Replay {
    let (puzzle, query) = (reading.puzzle, reading.queries[index]);
    let moves = answer.moves.as_deref().unwrap_or_default();
    let walk = puzzle.play(query.start, moves);
    let skipped_moves = walk.played.saturating_sub(KEPT_MOVES);
    let illegal = walk
        .stop
        .map(|_| moves[walk.played])
        .map(|byte| if byte.is_ascii_graphic() { char::from(byte) } else { '?' });
    Replay {
        query: index + 1,
        start: puzzle.spell(puzzle.play(query.start, &moves[..skipped_moves]).reached),
        target: puzzle.spell(query.target),
        moves: moves[skipped_moves..walk.played]
            .iter()
            .map(|&letter| char::from(letter))
            .chain(illegal)
            .collect(),
        skipped_moves,
        illegal: illegal.is_some(),
        reached: puzzle.spell(walk.reached),
        output: split_line(reading.output, marked.unwrap_or(answer.moves_offset), marked.is_some()),
        ..Replay::default()
    }
}

/// Wrapped moves have line ends among them.
pub fn offset_of_move(output: &[u8], answer: &Answer<'_>, at: usize) -> usize {
    let moves = answer.moves.as_deref().unwrap_or_default();
    let mut offsets = answer.moves_offset..output.len();
    let found = moves[..=at].iter().map(|&letter| offsets.find(|&offset| output[offset] == letter));
    found.last().flatten().unwrap_or(answer.moves_offset)
}

/// The line that holds `offset`: what precedes that byte, the byte if it is marked, and the rest.
fn split_line(output: &[u8], offset: usize, is_marked: bool) -> [String; 3] {
    let Range { start, end } = line_around(output, offset);
    let end = if end > offset + 1 && output[end - 1] == b'\r' { end - 1 } else { end };
    if !is_marked {
        return [
            words::head(&output[start..end], SHOWN_BEFORE + SHOWN_AFTER),
            String::new(),
            String::new(),
        ];
    }
    let character = output[offset..end]
        .utf8_chunks()
        .next()
        .map(|chunk| chunk.valid().chars().next().map_or(1, char::len_utf8));
    let after = offset + character.unwrap_or(0);
    [
        words::tail(&output[start..offset], SHOWN_BEFORE),
        words::printable(&output[offset..after]),
        words::head(&output[after..end], SHOWN_AFTER),
    ]
}
