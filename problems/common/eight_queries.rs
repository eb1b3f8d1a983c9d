//! The input and output of POJ 1077 and HDU 1043: a board a line in, an answer a line out.
//!
//! Boards go through in batches, one stage at a time. Half of all boards are unsolvable, so a
//! branch on that is often mispredicted. With none between one table look-up and the next, their
//! cache misses overlap.

use std::io::{Read, Result, Write};

use super::eight::Board;
use super::input::Input;
use super::output::Output;

const BATCH_SIZE: usize = 64;

/// Answers every board. `solve` pushes an answer for each of a batch of solvable boards, and
/// `spell` pushes an answer onto the text.
pub fn answer_each<Answer>(
    source: impl Read,
    sink: impl Write,
    mut solve: impl FnMut(&[Board], &mut Vec<Answer>),
    spell: impl Fn(Answer, &mut Vec<u8>),
) -> Result<()> {
    let (mut input, mut output) = (Input::new(source), Output::new(sink));
    let mut lines = [[0; 9]; BATCH_SIZE];
    let mut solvable_flags = [false; BATCH_SIZE];
    let mut solvable = [Board::GOAL; BATCH_SIZE];
    let mut answers = Vec::with_capacity(BATCH_SIZE);
    loop {
        let line_count = input.fill(&mut lines);

        let mut solvable_count = 0;
        for (&line, is_solvable) in lines[..line_count].iter().zip(&mut solvable_flags) {
            let board = Board::parse(line);
            *is_solvable = board.is_solvable();
            solvable[solvable_count] = board;
            solvable_count += usize::from(*is_solvable);
        }
        solve(&solvable[..solvable_count], &mut answers);

        let mut answers = answers.drain(..);
        for &is_solvable in &solvable_flags[..line_count] {
            output.line(|text| match is_solvable.then(|| answers.next()).flatten() {
                Some(answer) => spell(answer, text),
                None => text.extend_from_slice(b"unsolvable"),
            })?;
        }
        if line_count < BATCH_SIZE {
            return output.flush();
        }
    }
}
