//! Random values, and where in their range they fall.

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
    /// One of this many values, which the seed picks from the whole range.
    Chosen(usize, u64),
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
            28 | 29 => Spread::Ends(near),
            30 => self.cluster(),
            31..33 => Spread::Magnitudes,
            33 => Spread::Round,
            34..36 => Spread::Echo,
            36 => Spread::Mostly { high: self.one_in(2), one_in: self.random.pick(&[2, 3, 5, 12]) },
            _ => Spread::Mixed,
        }
    }

    pub fn cluster(&mut self) -> Spread {
        Spread::Cluster(self.random.below(1 << 16) as Int, self.random.pick(&[0, 1, 1, 2, 3, 10]))
    }

    /// Letters and lists have few values, and any one of them may be the special one.
    pub fn letter_spread(&mut self) -> Spread {
        match self.random.below(16) {
            0..4 => Spread::Uniform,
            4..6 => Spread::Small(self.random.pick(&[1, 1, 2, 3])),
            6..11 => Spread::Chosen(self.random.pick(&[1, 2, 2, 3, 3, 5]), self.random.word()),
            11 => Spread::Ends(self.random.pick(&[0, 1])),
            12 => self.cluster(),
            _ => Spread::Mostly { high: self.one_in(3), one_in: self.random.pick(&[2, 2, 3, 6]) },
        }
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
            Spread::Chosen(count, seed) => {
                let which = self.random.below(count) as u64;
                return Self::new(Random::stream(seed, which)).within(span);
            }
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
        let round = match self.random.below(6) {
            0 | 1 => 1 << near.ilog2(),
            2 | 4 => power_of_ten,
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
}
