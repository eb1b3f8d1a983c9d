//! The moves of the blank on a square grid whose cells are numbered row by row.

/// Where the blank goes. The order is alphabetical, so trying moves in turn finds least paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Down,
    Left,
    Right,
    Up,
}

impl Move {
    pub const ALL: [Self; 4] = [Self::Down, Self::Left, Self::Right, Self::Up];
    pub const LETTERS: [u8; 4] = *b"dlru";

    /// The same as `ALL[number]`, without reading memory.
    #[inline]
    pub fn numbered(number: u8) -> Self {
        match number {
            0 => Self::Down,
            1 => Self::Left,
            2 => Self::Right,
            _ => Self::Up,
        }
    }

    pub fn letter(self) -> u8 {
        Self::LETTERS[self as usize]
    }

    pub fn opposite(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    /// The cell that the blank reaches from `cell`, unless it would leave the grid.
    #[inline]
    pub fn destination(self, cell: usize, side: usize) -> Option<usize> {
        let (row, column) = (cell / side, cell % side);
        match self {
            Self::Down => (row + 1 < side).then(|| cell + side),
            Self::Left => (column > 0).then(|| cell - 1),
            Self::Right => (column + 1 < side).then(|| cell + 1),
            Self::Up => (row > 0).then(|| cell - side),
        }
    }
}
