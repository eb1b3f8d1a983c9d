//! Luogu P1379 by a breadth-first search from the board, counting levels until the goal.

#[path = "../../common/mod.rs"]
mod common;

use std::io::{self, Read, Write};

use common::cantor;
use common::eight::Board;
use common::eight_bfs::Search;
use common::eight_state::{Mover, State};
use common::input::Input;

fn main() -> io::Result<()> {
    run(io::stdin().lock(), io::stdout().lock())
}

pub fn run(source: impl Read, mut sink: impl Write) -> io::Result<()> {
    let mover = Mover::new();
    let start = Board::parse(Input::new(source).symbols().expect("a board"));
    let goal = Board::parse(*b"123804765");
    // This goal has odd parity and `State` numbers even boards, so put the goal's tiles in order.
    let [start, goal] = [start, goal].map(|board| {
        let tiles = cantor::relabel(goal.tiles, board.tiles);
        State::of(Board { tiles, ..board })
    });
    let mut search = Search::new(&mover, start, true, false);
    let mut moves = 0;
    while !search.label(goal) && search.advance(|_, _| true) {
        moves += 1;
    }
    writeln!(sink, "{moves}")
}
