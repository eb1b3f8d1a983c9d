//! Inversion parity, which decides whether a sliding puzzle can be solved.
//!
//! Constraints: a permutation of `0..N`, `N <= 16`. Cost: O(N).

use super::cantor;

/// Whether an odd number of pairs stand in the wrong order.
#[inline]
pub fn is_odd<const N: usize>(permutation: [u8; N]) -> bool {
    // Each Cantor digit counts the inversions that begin at its item.
    cantor::digits(permutation).iter().sum::<u8>() % 2 == 1
}
