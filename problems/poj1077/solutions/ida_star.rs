//! POJ 1077 by IDA*, after a parity check that keeps it off the boards it could never finish.

#[path = "../../common/mod.rs"]
mod common;

use std::io::{self, Read, Write};

use common::grid::Move;
use common::{eight_queries, ida};

fn main() -> io::Result<()> {
    run(io::stdin().lock(), io::stdout().lock())
}

pub fn run(source: impl Read, sink: impl Write) -> io::Result<()> {
    // Made before the first read, so that a proof, which forks there, makes its table once.
    let mut solver = ida::Solver::<3>::shortest();
    eight_queries::answer_each(
        source,
        sink,
        |boards, paths| paths.extend(boards.iter().map(|board| solver.solve(&board.cells()))),
        |moves: Vec<Move>, text| text.extend(moves.into_iter().map(Move::letter)),
    )
}
