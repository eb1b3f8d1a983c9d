//! Luogu P1379 by a breadth-first search from the board, counting levels until the goal.

#[path = "../../common/cantor.rs"]
mod cantor;
#[path = "../../common/eight.rs"]
mod eight;
#[path = "../../common/eight_bfs.rs"]
mod eight_bfs;
#[path = "../../common/eight_state.rs"]
mod eight_state;
#[path = "../../common/grid.rs"]
mod grid;
#[path = "../../common/input.rs"]
mod input;
#[path = "../../common/parity.rs"]
mod parity;
#[path = "../../common/rotation.rs"]
mod rotation;

use std::io::{self, Read, Write};

use eight::Board;
use eight_bfs::Search;
use eight_state::{Mover, State};
use input::Input;

fn main() -> io::Result<()> {
    run(io::stdin().lock(), io::stdout().lock())
}

fn run(source: impl Read, mut sink: impl Write) -> io::Result<()> {
    let start = Board::parse(Input::new(source).symbols().expect("a board"));
    let goal = Board::parse(*b"123804765");
    // This goal has odd parity and `State` numbers even boards, so put the goal's tiles in order.
    let [start, goal] = [start, goal].map(|board| {
        let tiles = cantor::relabel(goal.tiles, board.tiles);
        State::of(Board { tiles, ..board })
    });
    let mover = Mover::new();
    let mut search = Search::new(&mover, start, true, false);
    let mut moves = 0;
    while !search.label(goal) && search.advance(|_, _| true) {
        moves += 1;
    }
    writeln!(sink, "{moves}")
}

#[cfg(test)]
#[path = "../../common/model.rs"]
mod model;

#[cfg(test)]
mod tests {
    use super::model::*;

    const RUN: Run = |source, sink| super::run(source, sink);

    #[test]
    fn answers_the_sample_and_the_solved_board() {
        assert_eq!(output_of(RUN, "283104765\n"), "4\n");
        assert_eq!(output_of(RUN, "123804765\n"), "0\n");
    }

    #[test]
    fn counts_the_fewest_moves() {
        let paths = least_paths(*b"1238x4765", "dlru", slide);
        for board in eight_sample(60) {
            if let Some(path) = paths.get(&board) {
                let output = output_of(RUN, &text(&board).replace('x', "0"));
                assert_eq!(output, format!("{}\n", path.len()));
            }
        }
    }
}
