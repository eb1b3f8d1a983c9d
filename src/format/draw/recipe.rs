//! What is decided for a whole input before its first value: how large it is, and its style.

use super::{
    graphs::Outline,
    rows::{Look, Pattern},
    values::{Dice, Spread},
};
use crate::format::{expr::Int, write::MOST_BYTES};

/// The largest inputs of a hunt stop at about this many bytes, whatever the format allows.
const LARGEST_BYTES: Int = 50_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Counts {
    /// Up to this far above the least.
    Within(Int),
    /// As large as can be. Where counts compete, as in `n*m<=1e6`, the first takes this much.
    Largest(Portion),
    /// The leading counts are this, or as near as they can be.
    Sized(Int),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Portion {
    Least,
    /// As much as each later count, or for tests, the square root of the most.
    Even,
    Most,
}

#[derive(Clone, Copy, Debug)]
pub enum Style {
    /// Drawn anew for each test, among small values only or among all.
    Varied { small: bool },
    /// The same for all values. If `wide`, a value that is a later one's lower bound stays low.
    Fixed { look: Look, outline: Outline, tidy: bool, wide: bool },
}

impl Style {
    const fn plain(spread: Spread) -> Self {
        let look = Look::new(spread, Pattern::Free);
        Self::Fixed { look, outline: Outline::Random, tidy: false, wide: false }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub counts: Counts,
    pub tests: Counts,
    pub bytes: Int,
    pub style: Style,
}

impl Recipe {
    const TYPICAL: Style = Style::plain(Spread::Uniform);

    /// The first inputs are tiny. Later ones may be larger, but most stay small: they run
    /// fastest, and meet the most coincidences.
    pub fn sample(dice: &mut Dice, index: u64) -> Self {
        let scale = match dice.random.below(200) {
            0..20 => 1,
            20..75 => 3,
            75..120 => 5,
            120..160 => 10,
            160..180 => 20,
            180..190 => 50,
            190..197 => 120,
            197..199 => 500,
            _ => 2000,
        };
        let scale = Int::min(scale, 1 + Int::from(index / 6) + Int::from(index / 100).pow(2) * 20);
        let tests = Int::min(dice.random.pick(&[0, 1, 2, 4, 9, 30]), Int::from(index / 4));
        // With no favour for any corner, these come close to trying every tiny input.
        let is_plain = scale <= 5 && dice.one_in(if index < 500 { 3 } else { 6 });
        let style = match is_plain {
            true => Style::plain(Spread::Small(dice.random.pick(&[2, 3, 4, 5, 6, 9]))),
            false => Style::Varied { small: index < 16 },
        };
        Self {
            counts: Counts::Within(scale),
            tests: Counts::Within(tests),
            bytes: 2000 + 50 * scale + Int::min(scale * scale, 15_000) * 4,
            style,
        }
    }

    /// The most telling shapes come first, as a hunt may have time for only a few.
    pub fn largest(dice: &mut Dice, index: u64) -> Self {
        use {Outline as O, Pattern::*, Portion::*, Spread::*};
        let fixed = |spread, pattern, outline, tidy, wide| Style::Fixed {
            look: Look::new(spread, pattern),
            outline,
            tidy,
            wide,
        };
        let (style, tests, first) = match index {
            0 => (Self::TYPICAL, Least, Even),
            1 => (fixed(Top(0), Free, O::Path, true, true), Least, Most),
            2 => (Self::TYPICAL, Most, Most),
            3 => (fixed(Uniform, Rising, O::Star, true, true), Least, Least),
            4 => (fixed(Uniform, Falling, O::Path, false, false), Least, Even),
            5 => (fixed(Bottom(0), Free, O::Broom, false, false), Least, Most),
            6 => (fixed(Top(0), Free, O::Binary, true, false), Most, Even),
            7 => (fixed(Uniform, Equal, O::Caterpillar, false, true), Even, Least),
            8 => (fixed(Ends(0), Free, O::Deep, false, false), Least, Even),
            _ => {
                let tests = dice.random.pick(&[Least, Least, Even, Most]);
                (Style::Varied { small: false }, tests, dice.random.pick(&[Least, Even, Most]))
            }
        };
        let (counts, tests) = (Counts::Largest(first), Counts::Largest(tests));
        Self { counts, tests, bytes: LARGEST_BYTES, style }
    }

    pub fn typical(size: Int) -> Self {
        let (counts, tests) = (Counts::Sized(size), Counts::Within(0));
        Self { counts, tests, bytes: MOST_BYTES as Int * 9 / 10, style: Self::TYPICAL }
    }

    /// Typical values, and counts that are easy to read.
    pub fn any_size() -> Self {
        let (counts, tests) = (Counts::Within(20), Counts::Within(4));
        Self { counts, tests, bytes: 10_000, style: Self::TYPICAL }
    }

    /// The same size in another style, for when this one has met dead ends.
    pub fn loosened(self, attempt: usize) -> Self {
        let style = match attempt % 4 {
            _ if attempt < 2 => self.style,
            0 => Style::Varied { small: true },
            1 => Style::Varied { small: false },
            _ => Self::TYPICAL,
        };
        let widen = |counts| match counts {
            Counts::Within(scale) => Counts::Within(scale + attempt as Int / 4),
            other => other,
        };
        Self { counts: widen(self.counts), tests: widen(self.tests), style, ..self }
    }
}
