//! The incremental Cantor rank: rotates three neighbouring items without unranking.
//!
//! Items outside the three keep the same set of later items, so only three digits of the rank
//! change. Together those digits are the *window*, and a table gives each window's change.
//!
//! Constraints: permutations of eight items.
//! Cost: at most 336 entries to build; two multiplications and a look-up to apply.

use super::cantor::factorial;

const ITEMS: usize = 8;
const MAX_WINDOWS: usize = 8 * 7 * 6;

#[derive(Clone)]
pub struct Rotation {
    /// 2³² divided by the number of ranks after which the windows repeat, rounded up.
    reciprocal: u32,
    window_count: u32,
    /// Modulo 2¹⁶.
    rank_change: [u16; MAX_WINDOWS],
}

impl Rotation {
    /// Changes nothing.
    pub const NONE: Self = Self { reciprocal: 0, window_count: 0, rank_change: [0; MAX_WINDOWS] };

    /// The rotation that turns the items `a b c` from position `first` on into `b c a`, and
    /// its inverse.
    pub fn left_and_right(first: usize) -> (Self, Self) {
        let remaining = ITEMS - first;
        let mut left = Self {
            reciprocal: (1_u64 << 32).div_ceil(factorial(remaining) as u64) as u32,
            window_count: (remaining * (remaining - 1) * (remaining - 2)) as u32,
            ..Self::NONE
        };
        let mut right = left.clone();
        let (radix, weight) = (remaining as i32, factorial(remaining - 3) as i32);
        let window = |a, b, c| (a * (radix - 1) + b) * (radix - 2) + c;
        for a in 0..radix {
            for b in 0..radix - 1 {
                for c in 0..radix - 2 {
                    let (new_a, carried) = swap_digits(a, b);
                    let (new_b, new_c) = swap_digits(carried, c);
                    let (old, new) = (window(a, b, c), window(new_a, new_b, new_c));
                    left.rank_change[old as usize] = ((new - old) * weight) as u16;
                    right.rank_change[new as usize] = ((old - new) * weight) as u16;
                }
            }
        }
        (left, right)
    }

    #[inline]
    pub fn apply(&self, rank: u16) -> u16 {
        // `rank % period / weight` with no division: the wrapping product is the fractional
        // part of `rank / period`, and 32 bits of it are exact for ranks below 2¹⁶.
        let fraction = u32::from(rank).wrapping_mul(self.reciprocal);
        let window = (u64::from(fraction) * u64::from(self.window_count)) >> 32;
        rank.wrapping_add(self.rank_change[window as usize])
    }
}

/// The digits of two neighbouring items after they change places.
fn swap_digits(left: i32, right: i32) -> (i32, i32) {
    if left > right { (right, left - 1) } else { (right + 1, left) }
}
