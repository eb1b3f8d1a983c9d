//! The patterns that values make in a row.

use super::values::{Dice, Spread};
use crate::format::expr::{Int, Span};

/// How the values of a repeat follow one another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    Free,
    Equal,
    Rising,
    Falling,
    /// Rising, then falling.
    Peak,
    /// Each differs from the last by the same small step.
    Steps,
    Few,
    Runs,
    Periodic,
    Palindrome,
    /// Made from the row before, as a word to search for is from its text.
    Related,
}

impl Pattern {
    pub fn any(dice: &mut Dice) -> Self {
        use Pattern::*;
        let shaped = [
            Equal, Rising, Rising, Falling, Peak, Steps, Few, Few, Runs, Periodic, Palindrome,
            Related, Related,
        ];
        if dice.one_in(2) { Free } else { dice.random.pick(&shaped) }
    }
}

/// How one value of the format is drawn throughout a test.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    pub spread: Spread,
    pub pattern: Pattern,
    /// One value of each row breaks the pattern.
    pub flawed: bool,
}

impl Look {
    pub const RANDOM: Self = Self::new(Spread::Uniform, Pattern::Free);

    pub const fn new(spread: Spread, pattern: Pattern) -> Self {
        Self { spread, pattern, flawed: false }
    }
}

/// Values kept as their heights above a bound, in half the memory. No row is made empty.
#[derive(Clone, Default)]
pub struct Row {
    low: Int,
    heights: Vec<u64>,
}

impl Row {
    pub fn len(&self) -> usize {
        self.heights.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Int {
        self.low + Int::from(self.heights[index])
    }

    fn drawn(dice: &mut Dice, spread: Spread, span: Span, count: usize) -> Self {
        let height = |_| {
            let value = dice.draw(spread, span);
            dice.remember(value);
            (value - span.low) as u64
        };
        Self { low: span.low, heights: (0..count).map(height).collect() }
    }

    pub fn shaped(dice: &mut Dice, look: Look, span: Span, count: usize, earlier: &Self) -> Self {
        let few = 2 + dice.random.below(3);
        let drawn = match look.pattern {
            Pattern::Equal | Pattern::Steps => 1,
            Pattern::Few | Pattern::Periodic => few.min(count),
            _ => count,
        };
        let mut row = Self::drawn(dice, look.spread, span, drawn);
        let height = |value: Int| (span.clamp(value) - span.low) as u64;
        let (first, heights) = (row.get(0), &mut row.heights);
        match look.pattern {
            Pattern::Equal | Pattern::Periodic => {
                (drawn..count).for_each(|index| heights.push(heights[index - drawn]));
            }
            Pattern::Few => *heights = (0..count).map(|_| dice.random.pick(heights)).collect(),
            Pattern::Steps => {
                let step = dice.random.pick(&[1, 1, -1, 2]);
                heights.extend((1..count).map(|index| height(first + step * index as Int)));
            }
            Pattern::Runs => {
                for index in 1..count {
                    if !dice.one_in(few + count / 8) {
                        heights[index] = heights[index - 1];
                    }
                }
            }
            Pattern::Palindrome => {
                (0..count / 2).for_each(|index| heights[count - 1 - index] = heights[index]);
            }
            Pattern::Related => {
                let shared = count.min(earlier.len());
                let from = dice.random.below(earlier.len() - shared + 1);
                let part = &mut heights[dice.random.below(count - shared + 1)..][..shared];
                part.iter_mut().zip(from..).for_each(|(new, old)| *new = height(earlier.get(old)));
                match dice.random.below(6) {
                    0 => part.reverse(),
                    1 => dice.random.shuffle(part),
                    2 => part.rotate_left(dice.random.below(shared)),
                    _ => {}
                }
            }
            pattern => arrange(heights, pattern),
        }
        if look.flawed {
            let places = [0, count - 1, dice.random.below(count), dice.random.below(count)];
            heights[dice.random.pick(&places)] = height(dice.draw(Spread::Mixed, span));
        }
        row
    }

    /// Sorts values that may repeat and adds its rank to each, so that none does.
    pub fn distinct(dice: &mut Dice, look: Look, span: Span, count: usize) -> Self {
        let starts = Span::new(span.low, (span.high - count as Int + 1).max(span.low));
        // Keeps small values on both sides of zero.
        let lift = (starts.origin() - starts.low).min(count as Int / 2);
        let lifted = Span::new(starts.low + lift, starts.high + lift);
        let mut heights = Self::sorted(dice, look.spread, lifted, count).heights;
        heights.iter_mut().zip(0..).for_each(|(height, rank)| *height += rank);
        match look.pattern {
            Pattern::Rising | Pattern::Equal => {}
            Pattern::Falling | Pattern::Peak => arrange(&mut heights, look.pattern),
            Pattern::Steps => heights.rotate_left(dice.random.below(count)),
            _ => dice.random.shuffle(&mut heights),
        }
        if look.flawed {
            heights.swap(dice.random.below(count), dice.random.below(count));
        }
        Self { low: span.low, heights }
    }

    pub fn sorted(dice: &mut Dice, spread: Spread, span: Span, count: usize) -> Self {
        const LONG: usize = 1 << 16;
        let part = span.len() / count as Int;
        if span.len() == 1 {
            return Self { low: span.low, heights: vec![0; count] };
        }
        // One value from each of many equal parts is as even, and needs no sorting.
        if spread == Spread::Uniform && count >= LONG && part > 1 {
            let mut row =
                Self::drawn(dice, spread, Span::new(span.low, span.low + part - 1), count);
            let step = (span.len() << 32) / count as Int;
            let starts = (0..).map(|index: Int| ((index * step) >> 32) as u64);
            row.heights.iter_mut().zip(starts).for_each(|(height, start)| *height += start);
            return row;
        }
        let mut row = Self::drawn(dice, spread, span, count);
        row.heights.sort_unstable();
        row
    }
}

fn arrange(heights: &mut [u64], pattern: Pattern) {
    match pattern {
        Pattern::Rising => heights.sort_unstable(),
        Pattern::Falling => heights.sort_unstable_by(|a, b| b.cmp(a)),
        Pattern::Peak => {
            heights.sort_unstable();
            let falling = heights.iter().skip(1).step_by(2).rev();
            let peak: Vec<u64> = heights.iter().step_by(2).chain(falling).copied().collect();
            heights.copy_from_slice(&peak);
        }
        _ => {}
    }
}
