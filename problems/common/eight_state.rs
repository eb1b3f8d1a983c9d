//! Numbers the solvable 3×3 boards densely, and makes moves on those numbers.
//!
//! Constraints: the tiles have even parity.
//! Cost: 8 KiB of tables; a move is one [`Rotation`].
#![allow(dead_code, reason = "no solver needs every function")]

use super::cantor;
use super::eight::Board;
use super::grid::Move;
use super::rotation::Rotation;

const STATES_PER_CELL: usize = cantor::factorial(8) / 2;
pub const STATE_COUNT: usize = 9 * STATES_PER_CELL;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    pub blank: usize,
    /// The Cantor rank of the eight tiles.
    pub rank: u16,
}

impl State {
    pub const GOAL: Self = Self { blank: 8, rank: 0 };

    #[inline]
    pub fn of(board: Board) -> Self {
        let (blank, rank) = (board.blank, cantor::rank(board.tiles) as u16);
        Self { blank, rank }
    }

    /// Below [`STATE_COUNT`]. Ranks `2k` and `2k + 1` differ by a swap of the last two tiles,
    /// so only one of them is even, and the last bit can go.
    #[inline]
    pub fn index(self) -> usize {
        self.blank * STATES_PER_CELL + usize::from(self.rank / 2)
    }
}

pub struct Mover {
    /// Both are indexed by the upper of the two cells that the move swaps.
    up_and_down: [(Rotation, Rotation); 6],
}

impl Mover {
    pub fn new() -> Self {
        let up_and_down = std::array::from_fn(Rotation::left_and_right);
        Self { up_and_down }
    }

    /// Where a legal move takes the blank, and what it does to the rank. A tile that slides
    /// sideways keeps its place in the order; one that slides up or down passes two others.
    #[inline]
    pub fn effect(&self, blank: usize, step: Move) -> Option<(usize, &Rotation)> {
        let destination = step.destination(blank, 3)?;
        let rotation = match step {
            Move::Up => &self.up_and_down[destination].0,
            Move::Down => &self.up_and_down[blank].1,
            Move::Left | Move::Right => &Rotation::NONE,
        };
        Some((destination, rotation))
    }

    #[inline]
    pub fn apply(&self, state: State, step: Move) -> Option<State> {
        let (blank, rotation) = self.effect(state.blank, step)?;
        let rank = rotation.apply(state.rank);
        Some(State { blank, rank })
    }
}
