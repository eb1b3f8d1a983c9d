//! A board packed into a word. A tile's number is its cell in the goal.

pub const MOST_CELLS: usize = 16;

/// Four bits a cell, cell 0 lowest. Cells past the puzzle's size hold 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board(pub(super) u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Query {
    pub start: Board,
    pub target: Board,
}

impl Board {
    pub(super) fn identity(cells: usize) -> Self {
        Self(0xfedc_ba98_7654_3210 & (u64::MAX >> (64 - 4 * cells)))
    }

    pub(super) fn tile(self, cell: usize) -> u8 {
        (self.0 >> (4 * cell)) as u8 & 15
    }

    pub(super) fn tiles(self, cells: usize) -> impl Iterator<Item = u8> {
        (0..cells).map(move |cell| self.tile(cell))
    }

    pub(super) fn cell_of(self, tile: u8) -> u8 {
        const ONES: u64 = 0x1111_1111_1111_1111;
        // The lowest nibble that the XOR zeroes is the first to borrow.
        let marked = self.0 ^ (ONES * u64::from(tile));
        ((marked.wrapping_sub(ONES) & !marked & (ONES << 3)).trailing_zeros() / 4) as u8
    }

    pub(super) fn swapped(self, first: usize, second: usize) -> Self {
        let difference = u64::from(self.tile(first) ^ self.tile(second));
        Self(self.0 ^ (difference << (4 * first)) ^ (difference << (4 * second)))
    }

    /// The board whose cell `i` holds this board's tile at cell `sources[i]`.
    pub(super) fn gathered(self, sources: Self, cells: usize) -> Self {
        sources.tiles(cells).map(|source| self.tile(usize::from(source))).collect()
    }

    pub(super) fn inverse(self, cells: usize) -> Self {
        Self((0..cells).fold(0, |word, cell| word | (cell as u64) << (4 * self.tile(cell))))
    }
}

impl FromIterator<u8> for Board {
    fn from_iter<I: IntoIterator<Item = u8>>(tiles: I) -> Self {
        let cells = tiles.into_iter().enumerate();
        Self(cells.fold(0, |word, (cell, tile)| word | u64::from(tile) << (4 * cell)))
    }
}
