//! The 2×4 Magic Board, and the least shortest path between any two of its states.
//!
//! Cost: one search over 40,320 states and 315 KiB; then O(1) for a query.

use super::cantor;
use super::least_paths::least_paths;
use super::path::Path;
use super::split_rank::SplitRank;

/// The digits less one, clockwise from the top left.
pub type Board = [u8; 8];

pub const LETTERS: &[u8] = b"ABC";
pub const IN_ORDER: Board = [0, 1, 2, 3, 4, 5, 6, 7];

/// The mask changes no valid digit; it spares later look-ups their bounds checks.
#[inline]
pub fn parse(digits: [u8; 8]) -> Board {
    digits.map(|digit| (digit - b'1') & 7)
}

/// The results of A, B and C, on a board held in one word with its first digit lowest.
#[inline]
fn neighbours(board: u64) -> [u64; 3] {
    let (top, bottom) = (board as u32, (board >> 32) as u32);
    let digit = |position: u32| board & (0xff << (8 * position));
    let rows_swapped = board.swap_bytes();
    let rows_shifted = u64::from(top.rotate_left(8)) | (u64::from(bottom.rotate_right(8)) << 32);
    let sides = digit(0) | digit(3) | digit(4) | digit(7);
    let middle_turned = ((digit(1) | digit(5)) << 8) | (digit(2) << 24) | (digit(6) >> 40);
    [rows_swapped, rows_shifted, sides | middle_turned]
}

pub struct Table {
    ranks: SplitRank,
    /// From [`IN_ORDER`], by Cantor rank.
    paths: Vec<Path>,
}

impl Table {
    pub fn build() -> Self {
        let ranks = SplitRank::build();
        let start = u64::from_le_bytes(IN_ORDER);
        let paths = least_paths(start, cantor::factorial(8), |board| ranks.rank(board), neighbours);
        Self { ranks, paths }
    }

    /// Moves act on positions, so renaming the digits leaves the answer as it is.
    #[inline]
    pub fn least_path(&self, start: Board, target: Board) -> Path {
        self.paths[self.ranks.rank(u64::from_le_bytes(cantor::relabel(start, target)))]
    }
}
