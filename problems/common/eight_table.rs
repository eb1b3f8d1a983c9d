//! The least shortest path between any two 3×3 boards.
//!
//! Relabelling puts the start's tiles in order but cannot move its blank, so there is one table
//! for each cell of the blank.
//!
//! Constraints: the target can be reached.
//! Cost: one search and 1.4 MiB for each table, built on first use; then O(1) for a query.

use super::cantor;
use super::eight::Board;
use super::eight_state::{Mover, STATE_COUNT, State};
use super::grid::Move;
use super::least_paths::least_paths;
use super::path::Path;

#[derive(Default)]
pub struct Tables([Option<Vec<Path>>; 9]);

impl Tables {
    pub fn least_path(&mut self, start: Board, target: Board) -> Path {
        let paths = self.0[start.blank].get_or_insert_with(|| {
            let mover = Mover::new();
            let origin = State::of(Board::in_order(start.blank));
            least_paths(origin, STATE_COUNT, State::index, |state| {
                Move::ALL.map(|step| mover.apply(state, step))
            })
        });
        let tiles = cantor::relabel(start.tiles, target.tiles);
        paths[State::of(Board { tiles, ..target }).index()]
    }
}
