//! Shrinks a failing input. A pass edits the input's choices, and a walk replays them and mends
//! what the edit broke, so every input that is offered is valid.
//!
//! Of two inputs, the smaller has fewer tests, or else fewer values, or else is nearer zero at
//! the first value where they differ.

mod counts;
mod order;
mod values;

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    ops::Range,
};

use rustc_hash::FxHashSet;

use super::{
    expr::Int,
    syntax::Syntax,
    tape,
    walk::{Choice, Walk},
};

/// Shrinking ends after replaying this many choices in a row with nothing new to offer, since
/// the caller can stop it only when it is offered something.
const MOST_IDLE: usize = 20_000_000;

/// Why shrinking ends before it has run out of passes.
enum Halt {
    Idle,
    Caller(anyhow::Error),
}

type Pass<T = ()> = Result<T, Halt>;
type Stage<'a, S> = &'a [fn(&mut S) -> Pass];
pub type Fails<'a> = dyn FnMut(&[u8]) -> anyhow::Result<bool> + 'a;

struct Shrinker<'a, 'f> {
    syntax: &'a Syntax,
    fails: &'a mut Fails<'f>,
    /// The least input that is known to fail.
    tape: Vec<Choice>,
    tests: usize,
    offered: FxHashSet<u64>,
    runs: usize,
    gains: usize,
    idle: usize,
}

pub fn shrink(syntax: &Syntax, text: &[u8], fails: &mut Fails) -> anyhow::Result<()> {
    let mut walk = Walk::reading(syntax, text).recording();
    if walk.read().is_err() {
        return Ok(());
    }
    let (tape, tests) = (walk.tape.unwrap_or_default(), walk.shape.tests);
    let offered = FxHashSet::default();
    match (Shrinker { syntax, fails, tape, tests, offered, runs: 0, gains: 0, idle: 0 }).run() {
        Err(Halt::Caller(error)) => Err(error),
        _ => Ok(()),
    }
}

impl Shrinker<'_, '_> {
    /// A stage runs only when all before it are stuck, as the later ones cost more for each gain.
    fn run(&mut self) -> Pass {
        let stages: [Stage<Self>; 6] = [
            &[Self::drop_turns, Self::zero_values, Self::rank_values],
            &[
                Self::drop_and_raise,
                Self::merge_turns,
                Self::tidy_graphs,
                Self::sort_turns,
                Self::lower_each,
            ],
            &[Self::lower_together, Self::swap_values, Self::trade_values, Self::relabel],
            &[Self::drop_two_turns, Self::swap_turns, Self::rewire, Self::lower_and_raise],
            &[Self::lower_unevenly, Self::drop_and_lower],
            &[Self::try_all_tiny],
        ];
        let mut stage = 0;
        while let Some(passes) = stages.get(stage) {
            let gains = self.gains;
            for pass in *passes {
                let length = self.tape.len();
                pass(self)?;
                if stage > 0 && self.tape.len() < length {
                    break;
                }
            }
            stage = if self.gains > gains { 0 } else { stage + 1 };
        }
        Ok(())
    }

    /// Says whether these choices make a smaller input that fails, and keeps it if so.
    fn offer(&mut self, choices: &[Choice]) -> Pass<bool> {
        self.idle += self.tape.len() + 20;
        if self.idle > MOST_IDLE {
            return Err(Halt::Idle);
        }
        let Some((text, tape, tests)) = tape::replay(self.syntax, choices, self.tape.len()) else {
            return Ok(false);
        };
        let by_size = (tests, tape.len()).cmp(&(self.tests, self.tape.len()));
        if by_size.then_with(|| ranks(&tape).cmp(ranks(&self.tape))).is_ge() {
            return Ok(false);
        }
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        if !self.offered.insert(hasher.finish()) {
            return Ok(false);
        }
        (self.idle, self.runs) = (0, self.runs + 1);
        let fails = (self.fails)(&text).map_err(Halt::Caller)?;
        if fails {
            (self.tape, self.tests, self.gains) = (tape, tests, self.gains + 1);
        }
        Ok(fails)
    }

    /// Offers the input with new values at some places of its tape.
    fn offer_values(&mut self, changes: impl IntoIterator<Item = (usize, Int)>) -> Pass<bool> {
        let mut tape = self.tape.clone();
        tape::change(&mut tape, changes);
        self.offer(&tape)
    }

    /// Tries ever shorter pieces of a row, from its end. `attempt` may shorten the row.
    fn in_pieces(
        &mut self,
        len: impl Fn(&Self) -> usize,
        mut attempt: impl FnMut(&mut Self, Range<usize>) -> Pass<bool>,
    ) -> Pass {
        let mut size = len(self).div_ceil(2);
        while size > 0 {
            let (mut end, mut misses) = (len(self), 0);
            while end > 0 && misses < self.patience() {
                let start = end.saturating_sub(size);
                misses = if attempt(self, start..end)? { 0 } else { misses + 1 };
                end = start.min(len(self));
            }
            size = if size == 1 { 0 } else { size.min(len(self)).div_ceil(2) };
        }
        Ok(())
    }

    /// How many misses in a row a pass bears. A long input that cannot be cut must not take
    /// one run for each of its values.
    fn patience(&self) -> usize {
        (40_000 / self.tape.len().max(1)).max(8)
    }
}

/// Orders values as 0, 1, -1, 2, -2 and so on.
fn rank(value: Int) -> Int {
    2 * value.abs() - Int::from(value > 0)
}

fn ranks(tape: &[Choice]) -> impl Iterator<Item = Int> {
    tape.iter().map(|choice| rank(choice.value))
}
