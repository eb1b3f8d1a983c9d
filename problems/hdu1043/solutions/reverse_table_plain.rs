//! HDU 1043 in its textbook form: one breadth-first search from the goal over a queue of ranks.
//!
//! Each step unranks all nine cells, moves the blank and ranks the result. `reverse_table.rs`
//! is the same idea made fast.

#[path = "../../common/mod.rs"]
mod common;

use std::collections::VecDeque;
use std::io::{self, Read, Write};

use common::eight::Board;
use common::grid::Move;
use common::{cantor, eight_queries};

const BLANK: u8 = 8;
/// The goal's cells ascend, so it is the first permutation.
const GOAL: usize = 0;

/// A board's first move towards the goal, and the rank of the board that it leads to.
type Link = Option<(Move, u32)>;

fn main() -> io::Result<()> {
    run(io::stdin().lock(), io::stdout().lock())
}

pub fn run(source: impl Read, sink: impl Write) -> io::Result<()> {
    let links = search_from_goal();
    let rank_each = |boards: &[Board], ranks: &mut Vec<usize>| {
        ranks.extend(boards.iter().map(|board| cantor::rank(board.cells())));
    };
    eight_queries::answer_each(source, sink, rank_each, |mut rank, text| {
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
