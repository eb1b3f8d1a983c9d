//! UVa 10181 by weighted IDA*: any path of at most 50 moves is right, so none need be shortest.

#[path = "../../common/mod.rs"]
mod common;

use std::io::{self, Read, Write};

use common::input::Input;
use common::output::Output;
use common::{ida, parity};

const BLANK: u8 = 15;
const MAX_MOVES: usize = 50;

fn main() -> io::Result<()> {
    run(io::stdin().lock(), io::stdout().lock())
}

pub fn run(source: impl Read, sink: impl Write) -> io::Result<()> {
    let mut solver = ida::Solver::<4>::within(MAX_MOVES);
    let (mut input, mut output) = (Input::new(source), Output::new(sink));
    for _ in 0..input.number().expect("the number of boards") {
        let cells = std::array::from_fn(|_| match input.number().expect("a tile") {
            0 => BLANK,
            tile => tile as u8 - 1,
        });
        output.line(|text| {
            if is_solvable(cells) {
                let moves = solver.solve(&cells);
                text.extend(moves.iter().map(|step| step.letter().to_ascii_uppercase()));
            } else {
                text.extend_from_slice(b"This puzzle is not solvable.");
            }
        })?;
    }
    output.flush()
}

/// A move swaps two cells and takes the blank to the other colour of a chessboard, so the parity
/// of the cells and that colour always change together.
fn is_solvable(cells: [u8; 16]) -> bool {
    let blank = cells.iter().position(|&tile| tile == BLANK);
    let blank = blank.expect("a board has a blank");
    parity::is_odd(cells) == ((blank / 4 + blank % 4) % 2 == 1)
}
