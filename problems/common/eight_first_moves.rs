//! Each 3×3 board's first move towards the goal, and the shortest paths that these spell.
//!
//! Cost: one search and a byte for each state; then a look-up for each move of a path.

use super::eight::Board;
use super::eight_bfs::Search;
use super::eight_state::{Mover, State};
use super::grid::Move;
use super::path::Path;

/// Each look-up waits for the one before it, so this many boards walk side by side.
const GROUP_SIZE: usize = 8;

pub struct FirstMoves<'a> {
    mover: &'a Mover,
    /// A state's label is four times its distance, plus its first move.
    search: Search<'a, u8>,
}

impl<'a> FirstMoves<'a> {
    pub fn build(mover: &'a Mover) -> Self {
        let mut search = Search::new(mover, State::GOAL, 0, u8::MAX);
        let mut distance = 1;
        // The way home from a new state begins by undoing the move that reached it.
        while search.advance(|_, step| 4 * distance + step.opposite() as u8) {
            distance += 1;
        }
        Self { mover, search }
    }

    /// Pushes the path of each board, which must be solvable.
    pub fn walk(&self, boards: &[Board], paths: &mut Vec<Path>) {
        for group in boards.chunks(GROUP_SIZE) {
            let mut states = [State::GOAL; GROUP_SIZE];
            for (state, &board) in states.iter_mut().zip(group) {
                *state = State::of(board);
            }
            let distances = states.map(|state| self.search.label(state) / 4);
            // All walk as far as the farthest, and the spare moves are cut off afterwards.
            let mut moves = [0; GROUP_SIZE];
            for place in 0..distances.into_iter().fold(0, u8::max) {
                for (state, moves) in states.iter_mut().zip(&mut moves) {
                    let step = self.search.label(*state) % 4;
                    *moves |= u64::from(step) << (2 * place);
                    *state = self.mover.apply(*state, Move::numbered(step));
                }
            }
            paths.extend((0..group.len()).map(|i| Path::first(distances[i], moves[i])));
        }
    }
}
