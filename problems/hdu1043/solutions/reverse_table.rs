//! HDU 1043 by one breadth-first search from the goal, with an incremental rank.
//!
//! A small table holds each board's first move, and a query follows those to the goal. Only a
//! very long input pays for a table of whole paths, eight times as large, which needs no walk.

#[path = "../../common/mod.rs"]
mod common;

use std::cell::LazyCell;
use std::io::{self, Read, Write};

use common::eight::Board;
use common::eight_bfs::Search;
use common::eight_first_moves::FirstMoves;
use common::eight_queries;
use common::eight_state::{Mover, State};
use common::grid::Move;
use common::path::{Path, Speller};

/// Walking this many paths takes about half as long as making the larger table.
const MOST_WALKS: usize = 12_000;

fn main() -> io::Result<()> {
    run(io::stdin().lock(), io::stdout().lock())
}

pub fn run(source: impl Read, sink: impl Write) -> io::Result<()> {
    let (mover, speller) = (Mover::new(), Speller::new(&Move::LETTERS));
    let first_moves = FirstMoves::build(&mover);
    let whole_paths = LazyCell::new(|| search_whole_paths(&mover));
    let mut asked = 0;
    let solve = |boards: &[Board], paths: &mut Vec<Path>| {
        asked += boards.len();
        if asked <= MOST_WALKS {
            first_moves.walk(boards, paths);
        } else {
            let table = &*whole_paths;
            paths.extend(boards.iter().map(|&board| table.label(State::of(board))));
        }
    };
    eight_queries::answer_each(source, sink, solve, |path, text| speller.spell(path, text))
}

fn search_whole_paths(mover: &Mover) -> Search<'_, Path> {
    let mut search = Search::new(mover, State::GOAL, Path::EMPTY, Path::NONE);
    // The way home from a new state undoes the move that reached it, then follows its parent's.
    while search.advance(|path, step| path.prepend(step.opposite() as usize)) {}
    search
}
