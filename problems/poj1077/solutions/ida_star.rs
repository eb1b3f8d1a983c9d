//! POJ 1077 by IDA*, after a parity check that keeps it off the boards it could never finish.

#[path = "../../common/cantor.rs"]
mod cantor;
#[path = "../../common/eight.rs"]
mod eight;
#[path = "../../common/eight_queries.rs"]
mod eight_queries;
#[path = "../../common/grid.rs"]
mod grid;
#[path = "../../common/ida.rs"]
mod ida;
#[path = "../../common/input.rs"]
mod input;
#[path = "../../common/output.rs"]
mod output;
#[path = "../../common/parity.rs"]
mod parity;
#[path = "../../common/walking_distance.rs"]
mod walking_distance;

use std::io::{self, Read, Write};

use grid::Move;

fn main() -> io::Result<()> {
    run(io::stdin().lock(), io::stdout().lock())
}

fn run(source: impl Read, sink: impl Write) -> io::Result<()> {
    let mut solver = ida::Solver::<3>::shortest();
    eight_queries::answer_each(
        source,
        sink,
        |board| solver.solve(&board.cells()),
        |moves, text| text.extend(moves.into_iter().map(Move::letter)),
    )
}

#[cfg(test)]
#[path = "../../common/model.rs"]
mod model;

#[cfg(test)]
mod tests {
    use super::model::*;

    const RUN: Run = |source, sink| super::run(source, sink);

    #[test]
    fn solves_a_sample_and_the_deepest_boards() {
        assert_solves_eight(RUN, &eight_sample(2000));
    }
}
