//! The Cantor expansion: numbers the permutations of `0..N` in lexicographic order.
//!
//! Constraints: `N <= 16`, and `N!` fits a `usize`.
//! Cost: O(N) to rank, with no branches; O(N²) to unrank.

pub const fn factorial(n: usize) -> usize {
    if n == 0 { 1 } else { n * factorial(n - 1) }
}

/// For each item, how many later items are smaller. These are the rank's digits in the
/// factorial number system: digit `i` is below `N - i` and weighs `(N - 1 - i)!`.
#[inline]
pub fn digits<const N: usize>(permutation: [u8; N]) -> [u8; N] {
    // Nibble `v` counts the unused values below `v`, so one subtraction updates every count.
    let mut unused_below = 0xfedc_ba98_7654_3210_u64;
    let mut digits = [0; N];
    for (digit, value) in digits.iter_mut().zip(permutation) {
        *digit = (unused_below >> (4 * value)) as u8 & 0xf;
        unused_below -= 0x1111_1111_1111_1110 << (4 * value);
    }
    digits
}

#[inline]
pub fn rank<const N: usize>(permutation: [u8; N]) -> usize {
    let digits = digits(permutation);
    (0..N).fold(0, |rank, i| rank * (N - i) + usize::from(digits[i]))
}

pub fn unrank<const N: usize>(mut rank: usize) -> [u8; N] {
    let mut permutation = [0; N];
    // Grow a permutation from the right: each new first item pushes the values above it up.
    for i in (0..N).rev() {
        let digit = (rank % (N - i)) as u8;
        rank /= N - i;
        permutation[i] = digit;
        for later in &mut permutation[i + 1..] {
            *later += u8::from(*later >= digit);
        }
    }
    permutation
}

/// Renames the values so that `start` reads `0, 1, 2, ...`, and returns what `target` becomes.
#[inline]
pub fn relabel<const N: usize>(start: [u8; N], target: [u8; N]) -> [u8; N] {
    let mut new_name = [0; N];
    for (position, value) in start.into_iter().enumerate() {
        new_name[usize::from(value)] = position as u8;
    }
    target.map(|value| new_name[usize::from(value)])
}
