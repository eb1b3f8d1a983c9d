//! POJ 1077 by a breadth-first search from the board, afresh for each board.
//!
//! Each state remembers the move that reached it, and the path is read backwards from the goal.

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
#[path = "../../common/rotation.rs"]
mod rotation;

use std::io::{self, Read, Write};

use eight_bfs::Search;
use eight_state::{Mover, State};
use grid::Move;

fn main() -> io::Result<()> {
    run(io::stdin().lock(), io::stdout().lock())
}

fn run(source: impl Read, sink: impl Write) -> io::Result<()> {
    let mover = Mover::new();
    let solve = |board| shortest_path(&mover, State::of(board));
    eight_queries::answer_each(source, sink, solve, |letters, text| text.extend(letters))
}

fn shortest_path(mover: &Mover, start: State) -> Vec<u8> {
    // Any label will do for the start: the way back stops there.
    let mut search = Search::new(mover, start, Some(Move::Down), None);
    while search.label(State::GOAL).is_none() && search.advance(|_, step| Some(step)) {}

    let mut letters = Vec::new();
    let mut state = State::GOAL;
    while state != start {
        let step = search.label(state).expect("the board is solvable");
        letters.push(step.letter());
        state = mover.apply(state, step.opposite()).expect("a move can be undone");
    }
    letters.reverse();
    letters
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
        assert_solves_eight(RUN, &eight_sample(40));
    }
}
