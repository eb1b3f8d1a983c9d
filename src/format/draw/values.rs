//! Random values, and the patterns that they make in a row.

use crate::{
    format::expr::{Int, Span},
    random::Random,
};

/// Where in its range a value falls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spread {
    Uniform,
    /// Within this distance of zero, or of the bound nearest to it.
    Small(Int),
    Positive(Int),
    Negative(Int),
    Top(Int),
    Bottom(Int),
    /// Near either bound, or zero.
    Ends(Int),
    /// Close together, this many 65536ths of the way up the range.
    Cluster(Int, Int),
    /// As often of one length as of another.
    Magnitudes,
    /// Next to a power of 2 or 10, a square, or a round number.
    Round,
    /// Next to an earlier value, or to the sum, difference or product of two.
    Echo,
    /// One bound, but for one value in so many.
    Mostly {
        high: bool,
        one_in: usize,
    },
    Mixed,
}

/// How the values of a repeat follow one another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    Free,
    Equal,
    Rising,
    Falling,
    /// Rising, then falling.
    Peak,
    /// Each is one more, or each one less, than the last.
    Steps,
    Few,
    Runs,
    Periodic,
    Palindrome,
    /// Made from the row before, as a pattern is from its text.
    Related,
}

pub struct Dice {
    pub random: Random,
    recent: [Int; 8],
    remembered: usize,
}

impl Dice {
    pub fn new(random: Random) -> Self {
        Self { random, recent: [0; 8], remembered: 0 }
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.random.below(times) == 0
    }

    /// The span has at most 2^64 values.
    #[inline]
    pub fn within(&mut self, span: Span) -> Int {
        let width = (span.high - span.low) as u128 + 1;
        span.low + ((u128::from(self.random.word()) * width) >> 64) as Int
    }

    /// From 0 to `most`, with each length in bits as likely as another.
    pub fn magnitude(&mut self, most: Int) -> Int {
        let bits = self.random.below((Int::BITS - most.leading_zeros()) as usize + 1);
        self.within(Span::new((1 << bits) >> 1, most.min((1 << bits) - 1)))
    }

    #[inline]
    pub fn remember(&mut self, value: Int) {
        self.recent[self.remembered % self.recent.len()] = value;
        self.remembered += 1;
    }

    pub fn small_spread(&mut self) -> Spread {
        let width = self.random.pick(&[1, 2, 2, 3, 3, 5, 5, 9, 9, 12, 20, 30]);
        match self.random.below(6) {
            0 => Spread::Positive(width),
            1 => Spread::Negative(width),
            _ => Spread::Small(width),
        }
    }

    pub fn spread(&mut self) -> Spread {
        let near = self.random.pick(&[0, 1, 1, 2, 4, 10]);
        match self.random.below(40) {
            0..13 => self.small_spread(),
            13..17 => {
                Spread::Small(self.random.pick(&[50, 100, 100, 300, 1000, 10_000, 1_000_000]))
            }
            17..24 => Spread::Uniform,
            24..27 => Spread::Top(near),
            27 => Spread::Bottom(near),
            28..30 => Spread::Ends(near),
            30 => Spread::Cluster(self.random.below(1 << 16) as Int, near + 1),
            31..33 => Spread::Magnitudes,
            33 => Spread::Round,
            34..36 => Spread::Echo,
            36 => Spread::Mostly { high: self.one_in(2), one_in: self.random.pick(&[2, 3, 5, 12]) },
            _ => Spread::Mixed,
        }
    }

    /// Letters and lists have few values, which are no nearer to each other for being neighbours.
    pub fn letter_spread(&mut self) -> Spread {
        match self.random.below(12) {
            0..4 => Spread::Uniform,
            4..7 => Spread::Small(self.random.pick(&[1, 1, 2, 3])),
            7 => Spread::Ends(self.random.pick(&[0, 1])),
            8 => Spread::Cluster(self.random.below(1 << 16) as Int, self.random.pick(&[1, 2])),
            _ => Spread::Mostly { high: self.one_in(3), one_in: self.random.pick(&[2, 2, 3, 6]) },
        }
    }

    pub fn pattern(&mut self) -> Pattern {
        use Pattern::*;
        let shaped = [
            Equal, Rising, Rising, Falling, Peak, Steps, Few, Few, Runs, Periodic, Palindrome,
            Related, Related,
        ];
        if self.one_in(2) { Free } else { self.random.pick(&shaped) }
    }

    #[inline]
    pub fn draw(&mut self, spread: Spread, span: Span) -> Int {
        if spread == Spread::Uniform { self.within(span) } else { self.draw_unevenly(spread, span) }
    }

    fn draw_unevenly(&mut self, spread: Spread, span: Span) -> Int {
        let origin = span.origin();
        let (low, high) = match spread {
            Spread::Uniform => (span.low, span.high),
            Spread::Negative(width) if span.low < origin => (origin - width, origin - 1),
            Spread::Positive(width) if span.low < origin => (origin, origin + width),
            Spread::Small(width) | Spread::Positive(width) | Spread::Negative(width) => {
                (origin - width, origin + width)
            }
            Spread::Top(width) => (span.high - width, span.high),
            Spread::Bottom(width) => (span.low, span.low + width),
            Spread::Ends(width) => {
                let end = self.random.pick(&[span.low, span.high, span.high, origin]);
                (end - width, end + width)
            }
            Spread::Cluster(height, width) => {
                let middle = span.low + ((span.len() * height) >> 16);
                (middle - width, middle + width)
            }
            Spread::Mostly { one_in, .. } if self.one_in(one_in) => (span.low, span.high),
            Spread::Mostly { high, .. } => return if high { span.high } else { span.low },
            Spread::Magnitudes => return self.signed(span, Self::magnitude),
            Spread::Round => return self.signed(span, Self::round),
            Spread::Echo => return self.echo(span),
            Spread::Mixed => {
                use Spread::*;
                let all = [Small(3), Small(12), Uniform, Ends(1), Magnitudes, Round, Echo, Echo];
                let spread = self.random.pick(&all);
                return self.draw(spread, span);
            }
        };
        self.within(span.and(Span::new(low, high)))
    }

    fn signed(&mut self, span: Span, size: fn(&mut Self, Int) -> Int) -> Int {
        let is_negative = span.low < 0 && (span.high <= 0 || self.one_in(2));
        let value = if is_negative { -size(self, -span.low) } else { size(self, span.high) };
        self.or_any(value, span)
    }

    fn or_any(&mut self, value: Int, span: Span) -> Int {
        if span.holds(value) { value } else { self.draw(Spread::Small(value.abs().min(30)), span) }
    }

    fn round(&mut self, most: Int) -> Int {
        let near = self.magnitude(most).max(1);
        let power_of_ten = Int::pow(10, near.ilog10());
        let round = match self.random.below(5) {
            0 | 1 => 1 << near.ilog2(),
            2 => power_of_ten,
            3 => near - near % power_of_ten,
            _ => near.isqrt().pow(2),
        };
        round + self.random.pick(&[-1, 0, 0, 1])
    }

    fn echo(&mut self, span: Span) -> Int {
        let known = self.remembered.min(self.recent.len());
        if known == 0 || self.one_in(5) {
            return self.signed(span, Self::magnitude);
        }
        let [a, b] = [(); 2].map(|()| self.random.pick(&self.recent[..known]));
        let value = match self.random.below(10) {
            0 => a + b,
            1 => (a - b).abs(),
            2 => a.saturating_mul(b).clamp(-(1 << 70), 1 << 70),
            3 => a * self.random.pick(&[-1, 2, 2, 3]),
            4 => a / 2,
            _ => a,
        };
        let value = value + self.random.pick(&[-1, 0, 0, 0, 1]);
        self.or_any(value, span)
    }

    /// `earlier` is the row before this one.
    pub fn row(&mut self, look: Look, span: Span, count: usize, earlier: &[Int]) -> Vec<Int> {
        let few = 2 + self.random.below(3);
        let drawn = match look.pattern {
            Pattern::Equal | Pattern::Steps => 1,
            Pattern::Few | Pattern::Periodic => few,
            _ => count,
        };
        let mut row: Vec<Int> = Vec::with_capacity(count);
        for _ in 0..drawn.min(count) {
            let value = self.draw(look.spread, span);
            self.remember(value);
            row.push(value);
        }
        match look.pattern {
            Pattern::Equal | Pattern::Periodic => {
                (row.len()..count).for_each(|index| row.push(row[index - drawn]));
            }
            Pattern::Few => row = (0..count).map(|_| self.random.pick(&row)).collect(),
            Pattern::Steps => {
                let (first, step) = (row[0], self.random.pick(&[1, 1, -1, 2]));
                row.extend((1..count).map(|index| span.clamp(first + step * index as Int)));
            }
            Pattern::Runs => {
                for index in 1..count {
                    if !self.one_in(few + count / 8) {
                        row[index] = row[index - 1];
                    }
                }
            }
            Pattern::Palindrome => (0..count / 2).for_each(|at| row[count - 1 - at] = row[at]),
            Pattern::Related => self.relate(&mut row, earlier, span),
            pattern => arrange(&mut row, pattern),
        }
        if look.flawed {
            let index = self.random.pick(&[0, count - 1, count / 2]);
            let index = if self.one_in(2) { index } else { self.random.below(count) };
            row[index] = self.draw(Spread::Mixed, span);
        }
        row
    }

    fn relate(&mut self, row: &mut [Int], earlier: &[Int], span: Span) {
        let shared = row.len().min(earlier.len());
        let from = self.random.below(earlier.len() - shared + 1);
        let to = self.random.below(row.len() - shared + 1);
        let part = &mut row[to..to + shared];
        part.iter_mut().zip(&earlier[from..]).for_each(|(new, old)| *new = span.clamp(*old));
        match self.random.below(6) {
            0 => part.reverse(),
            1 => self.random.shuffle(part),
            2 => part.rotate_left(self.random.below(shared)),
            _ => {}
        }
    }

    /// Sorts values that may repeat and adds its rank to each, so that none does.
    pub fn distinct_row(&mut self, look: Look, span: Span, count: usize) -> Vec<Int> {
        let starts = Span::new(span.low, (span.high - count as Int + 1).max(span.low));
        // Keeps small values on both sides of zero.
        let lift = (starts.origin() - starts.low).min(count as Int / 2);
        let mut row =
            self.sorted_row(look.spread, Span::new(starts.low + lift, starts.high + lift), count);
        row.iter_mut().zip(-lift..).for_each(|(value, rank)| *value += rank);
        match look.pattern {
            Pattern::Rising | Pattern::Equal | Pattern::Falling | Pattern::Peak => {
                arrange(&mut row, look.pattern);
            }
            Pattern::Steps => row.rotate_left(self.random.below(count)),
            _ => self.random.shuffle(&mut row),
        }
        if look.flawed {
            row.swap(self.random.below(count), self.random.below(count));
        }
        row
    }

    pub fn sorted_row(&mut self, spread: Spread, span: Span, count: usize) -> Vec<Int> {
        const LONG: usize = 1 << 16;
        // One value from each of many equal parts is as even, and needs no sorting.
        if spread == Spread::Uniform && count >= LONG && span.len() >= count as Int * 16 {
            let part = span.len() / count as Int;
            let starts = (0..count as Int).map(|index| span.low + index * part);
            return starts.map(|start| self.within(Span::new(start, start + part - 1))).collect();
        }
        let mut offsets: Vec<u64> =
            (0..count).map(|_| (self.draw(spread, span) - span.low) as u64).collect();
        offsets.sort_unstable();
        offsets.into_iter().map(|offset| span.low + Int::from(offset)).collect()
    }
}

fn arrange(row: &mut [Int], pattern: Pattern) {
    match pattern {
        Pattern::Rising => row.sort_unstable(),
        Pattern::Falling => row.sort_unstable_by(|a, b| b.cmp(a)),
        Pattern::Peak => {
            row.sort_unstable();
            let rising = row.iter().step_by(2);
            let peak: Vec<Int> =
                rising.chain(row.iter().skip(1).step_by(2).rev()).copied().collect();
            row.copy_from_slice(&peak);
        }
        _ => {}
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
