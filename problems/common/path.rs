//! A whole sequence of moves in one word, so that a table can hold finished answers.
//!
//! Constraints: at most 31 moves, of at most four kinds. Cost: O(1) for everything.

/// Two bits a move, first move lowest, then a 1 that marks the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Path(u64);

impl Path {
    pub const EMPTY: Self = Self(1);
    /// No path. Not 0: a table of zeros is mapped lazily, and then each page faults twice, once
    /// when it is read and again when it is written.
    pub const NONE: Self = Self(u64::MAX);

    /// The first `count` of some moves, which are packed without an end mark.
    #[inline]
    pub fn first(count: u8, moves: u64) -> Self {
        let end = 1 << (2 * count);
        Self(end | (moves & (end - 1)))
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.ilog2() as usize / 2
    }

    #[inline]
    pub fn prepend(self, step: usize) -> Self {
        Self((self.0 << 2) | step as u64)
    }

    #[inline]
    pub fn append(self, step: usize) -> Self {
        // The end mark, 0b001, becomes 0b100 plus the move.
        Self(self.0.wrapping_add((3 + step as u64) << (2 * self.len())))
    }
}

/// Turns paths into text, four moves to a look-up.
pub struct Speller([[u8; 4]; 256]);

impl Speller {
    /// `letters` names the moves in order.
    pub fn new(letters: &[u8]) -> Self {
        let mut padded = [0; 4];
        padded[..letters.len()].copy_from_slice(letters);
        Self(std::array::from_fn(|moves| [0, 2, 4, 6].map(|shift| padded[(moves >> shift) & 3])))
    }

    #[inline]
    pub fn spell(&self, path: Path, text: &mut Vec<u8>) {
        // Writing all 32 places and cutting back is quicker than a loop of varying length.
        let end = text.len() + path.len();
        let letters = path.0.to_le_bytes().map(|moves| self.0[usize::from(moves)]);
        text.extend_from_slice(letters.as_flattened());
        text.truncate(end);
    }
}
