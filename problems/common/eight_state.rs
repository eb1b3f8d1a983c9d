//! Numbers the solvable 3×3 boards densely, and makes moves on those numbers.
//!
//! Constraints: the tiles have even parity.
//! Cost: 24 KiB of tables; a move is one [`Rotation`].

use super::cantor;
use super::eight::Board;
use super::grid::Move;
use super::rotation::Rotation;

pub const STATES_PER_CELL: usize = cantor::factorial(8) / 2;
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

    /// Below [`STATES_PER_CELL`]. Ranks `2k` and `2k + 1` differ by a swap of the last two
    /// tiles, so only one of them is even, and the last bit can go.
    #[inline]
    pub fn place(rank: u16) -> usize {
        usize::from(rank / 2)
    }

    /// Below [`STATE_COUNT`].
    #[inline]
    pub fn index(self) -> usize {
        self.blank * STATES_PER_CELL + Self::place(self.rank)
    }
}

pub struct Mover {
    /// For each cell of the blank and each move: its new cell, and what happens to the rank.
    effects: Vec<(usize, Rotation)>,
}

impl Mover {
    /// A tile that slides sideways keeps its place in the order; one that slides up or down
    /// passes two others.
    pub fn new() -> Self {
        let mut effects = Vec::with_capacity(9 * Move::ALL.len());
        for blank in 0..9 {
            for step in Move::ALL {
                effects.push((step.destination(blank, 3).unwrap_or(blank), Rotation::NONE));
            }
        }
        for upper in 0..6 {
            let (up, down) = Rotation::left_and_right(upper);
            effects[Self::slot(upper + 3, Move::Up)].1 = up;
            effects[Self::slot(upper, Move::Down)].1 = down;
        }
        Self { effects }
    }

    #[inline]
    fn slot(blank: usize, step: Move) -> usize {
        Move::ALL.len() * blank + step as usize
    }

    #[inline]
    pub fn effect(&self, blank: usize, step: Move) -> &(usize, Rotation) {
        &self.effects[Self::slot(blank, step)]
    }

    /// A move that would leave the board changes nothing.
    #[inline]
    pub fn apply(&self, state: State, step: Move) -> State {
        let (blank, rotation) = self.effect(state.blank, step);
        State { blank: *blank, rank: rotation.apply(state.rank) }
    }
}
