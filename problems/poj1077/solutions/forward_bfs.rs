//! POJ 1077 by a breadth-first search from the board, afresh for each board.
//!
//! Each state remembers the move that reached it, and the path is read backwards from the goal.

#[path = "../../common/mod.rs"]
mod common;

use std::io::{self, Read, Write};

use common::eight::Board;
use common::eight_bfs::Search;
use common::eight_queries;
use common::eight_state::{Mover, State};
use common::grid::Move;

fn main() -> io::Result<()> {
    run(io::stdin().lock(), io::stdout().lock())
}

pub fn run(source: impl Read, sink: impl Write) -> io::Result<()> {
    let mover = Mover::new();
    let solve = |boards: &[Board], paths: &mut Vec<Vec<u8>>| {
        paths.extend(boards.iter().map(|&board| shortest_path(&mover, State::of(board))));
    };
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
        state = mover.apply(state, step.opposite());
    }
    letters.reverse();
    letters
}
