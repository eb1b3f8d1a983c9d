//! A 3×3 board as the blank's cell and the order of the eight tiles.
//!
//! Cost: no branches and no tables.

use super::parity;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    pub blank: usize,
    /// The tiles row by row, numbered from 0, with the blank left out.
    pub tiles: [u8; 8],
}

impl Board {
    pub const GOAL: Self = Self::in_order(8);

    /// The board whose tiles ascend around a blank in the given cell.
    pub const fn in_order(blank: usize) -> Self {
        let tiles = [0, 1, 2, 3, 4, 5, 6, 7];
        Self { blank, tiles }
    }

    /// Reads the digits `1` to `8` and one blank, which may be `x`, `X` or `0`.
    #[inline]
    pub fn parse(symbols: [u8; 9]) -> Self {
        const ONES: u64 = u64::from_le_bytes([1; 8]);
        let [head @ .., _] = symbols;
        let [_, tail @ ..] = symbols;
        let (head, tail) = (u64::from_le_bytes(head), u64::from_le_bytes(tail));
        // Of the valid symbols, only the blanks have one of these bits set after taking 1 off.
        let blank_marks = (head - ONES) & (ONES * 0x48);
        let blank = blank_marks.trailing_zeros() as usize / 8;
        let before_blank = !(u64::MAX << (4 * blank) << (4 * blank));
        let digits = (head & before_blank) | (tail & !before_blank);
        let tiles = ((digits - ONES) & (ONES * 7)).to_le_bytes();
        Self { blank, tiles }
    }

    /// No move changes the parity of the tiles, and that of the goal is even.
    #[inline]
    pub fn is_solvable(self) -> bool {
        !parity::is_odd(self.tiles)
    }

    /// All nine cells, with the blank as 8, so that the goal reads `0, 1, ..., 8`.
    pub fn cells(self) -> [u8; 9] {
        let mut cells = [8; 9];
        for (position, tile) in self.tiles.into_iter().enumerate() {
            cells[position + usize::from(position >= self.blank)] = tile;
        }
        cells
    }
}
