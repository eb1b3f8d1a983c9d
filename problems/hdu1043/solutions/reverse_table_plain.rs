//! HDU 1043 in its textbook form: one breadth-first search from the goal over a queue of ranks.
//!
//! Each step unranks all nine cells, moves the blank and ranks the result. `reverse_table.rs`
//! is the same idea made fast.

#[path = "../../common/cantor.rs"]
mod cantor;
#[path = "../../common/eight.rs"]
mod eight;
#[path = "../../common/eight_queries.rs"]
mod eight_queries;
#[path = "../../common/grid.rs"]
mod grid;
#[path = "../../common/input.rs"]
mod input;
#[path = "../../common/output.rs"]
mod output;
#[path = "../../common/parity.rs"]
mod parity;

use std::collections::VecDeque;
use std::io::{self, Read, Write};

use eight::Board;
use grid::Move;

const BLANK: u8 = 8;
/// The goal's cells ascend, so it is the first permutation.
const GOAL: usize = 0;

/// A board's first move towards the goal, and the rank of the board that it leads to.
type Link = Option<(Move, u32)>;

fn main() -> io::Result<()> {
    run(io::stdin().lock(), io::stdout().lock())
}

fn run(source: impl Read, sink: impl Write) -> io::Result<()> {
    let links = search_from_goal();
    let rank_of = |board: Board| cantor::rank(board.cells());
    eight_queries::answer_each(source, sink, rank_of, |mut rank, text| {
        while let Some((step, next)) = links[rank] {
            text.push(step.letter());
            rank = next as usize;
        }
    })
}

fn search_from_goal() -> Vec<Link> {
    let mut links = vec![None; cantor::factorial(9)];
    let mut queue = VecDeque::from([GOAL]);
    while let Some(rank) = queue.pop_front() {
        let cells = cantor::unrank::<9>(rank);
        let blank = cells.iter().position(|&tile| tile == BLANK);
        let blank = blank.expect("a board has a blank");
        for step in Move::ALL {
            let Some(destination) = step.destination(blank, 3) else {
                continue;
            };
            let mut moved = cells;
            moved.swap(blank, destination);
            let child = cantor::rank(moved);
            if child != GOAL && links[child].is_none() {
                links[child] = Some((step.opposite(), rank as u32));
                queue.push_back(child);
            }
        }
    }
    links
}

#[cfg(test)]
#[path = "../../common/model.rs"]
mod model;

#[cfg(test)]
mod tests {
    use super::model::*;

    const RUN: Run = |source, sink| super::run(source, sink);

    #[test]
    fn solves_every_board() {
        assert_solves_eight(RUN, &permutations(EIGHT_GOAL).collect::<Vec<_>>());
    }
}
