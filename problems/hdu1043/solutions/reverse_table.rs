//! HDU 1043 by one breadth-first search from the goal, with an incremental rank.
//!
//! The table holds each board's whole path, so a query is a parity check, a rank and a look-up.

#[path = "../../common/cantor.rs"]
mod cantor;
#[path = "../../common/eight.rs"]
mod eight;
#[path = "../../common/eight_bfs.rs"]
mod eight_bfs;
#[path = "../../common/eight_queries.rs"]
mod eight_queries;
#[path = "../../common/eight_state.rs"]
mod eight_state;
#[path = "../../common/grid.rs"]
mod grid;
#[path = "../../common/input.rs"]
mod input;
#[path = "../../common/output.rs"]
mod output;
#[path = "../../common/parity.rs"]
mod parity;
#[path = "../../common/path.rs"]
mod path;
#[path = "../../common/rotation.rs"]
mod rotation;

use std::io::{self, Read, Write};

use eight_bfs::Search;
use eight_state::{Mover, State};
use grid::Move;
use path::{Path, Speller};

fn main() -> io::Result<()> {
    run(io::stdin().lock(), io::stdout().lock())
}

fn run(source: impl Read, sink: impl Write) -> io::Result<()> {
    let mover = Mover::new();
    let mut search = Search::new(&mover, State::GOAL, Path::EMPTY, Path::NONE);
    // The way home from a new state undoes the move that reached it, then follows its parent's.
    while search.advance(|path, step| path.prepend(step.opposite() as usize)) {}

    let speller = Speller::new(&Move::LETTERS);
    let look_up = |board| search.label(State::of(board));
    eight_queries::answer_each(source, sink, look_up, |path, text| speller.spell(path, text))
}

#[cfg(test)]
#[path = "../../common/model.rs"]
mod model;

#[cfg(test)]
#[path = "../../common/tests.rs"]
mod common_tests;

#[cfg(test)]
mod tests {
    use super::model::*;

    const RUN: Run = |source, sink| super::run(source, sink);

    #[test]
    fn solves_every_board() {
        assert_solves_eight(RUN, &permutations(EIGHT_GOAL).collect::<Vec<_>>());
    }
}
