//! The Cantor rank of eight items in two look-ups.
//!
//! A digit is its item less the smaller items before it, so the first four digits depend only on
//! the first four items. It is also the count of smaller items after it, so the last four digits
//! depend only on the last four items.
//!
//! Cost: 1,680 ranks and 16 KiB to build.

use super::cantor;

/// The orders of four items.
const BLOCK: usize = cantor::factorial(4);

/// What each half adds to the rank, by the half's items at three bits each.
pub struct SplitRank {
    head: Box<[u16; 1 << 12]>,
    tail: Box<[u16; 1 << 12]>,
}

impl SplitRank {
    pub fn build() -> Self {
        let (mut head, mut tail) = (Box::new([0; 1 << 12]), Box::new([0; 1 << 12]));
        // The first rank of each block brings a new head, which serves as a tail too.
        for rank in (0..cantor::factorial(8)).step_by(BLOCK) {
            let items = u64::from_le_bytes(cantor::unrank(rank));
            let (key, _) = keys(items);
            head[key] = rank as u16;
            tail[key] = (cantor::rank(items.rotate_left(32).to_le_bytes()) % BLOCK) as u16;
        }
        Self { head, tail }
    }

    /// `items` holds a permutation of `0..8`, an item a byte, first item lowest.
    #[inline]
    pub fn rank(&self, items: u64) -> usize {
        let (head, tail) = keys(items);
        usize::from(self.head[head] + self.tail[tail])
    }
}

#[inline]
fn keys(items: u64) -> (usize, usize) {
    let pairs = (items | (items >> 5)) & 0x003f_003f_003f_003f;
    let halves = pairs | (pairs >> 10);
    (halves as usize & 0xfff, (halves >> 32) as usize & 0xfff)
}
