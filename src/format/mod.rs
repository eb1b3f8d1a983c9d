//! The input format: a line that says which inputs are valid.
//!
//! One walk over the format serves four uses, each with its own source of choices. A text
//! validates, random choices generate, edited choices shrink, and an odometer enumerates.

mod analysis;
mod distinct;
mod draw;
mod enumerate;
mod explain;
mod expr;
mod foresight;
mod graph;
mod parse;
mod read;
mod roles;
mod shrink;
mod split;
mod state;
mod syntax;
mod tape;
#[cfg(test)]
mod tests;
mod vary;
mod walk;
mod write;

use std::sync::Arc;

use draw::{Dice, Recipe};
pub use enumerate::Enumeration;
use expr::Int;
use foresight::Foresight;
use parse::{Parsed, mistake};
pub use split::Tests;
use state::State;
use syntax::{ROOT, Syntax};
use walk::Walk;

use crate::random::Random;

#[derive(Clone, Debug)]
pub struct Format {
    text: String,
    syntax: Arc<Syntax>,
    /// Shows that the format can be satisfied, and stands in when a search finds nothing else.
    example: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// The value that `Sizes` names, in the test where it is largest. Zero if there is none.
    pub size: u64,
    pub tests: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Invalid {
    /// Counted from 1.
    pub line: usize,
    pub cause: String,
}

impl std::fmt::Display for Invalid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

/// The value that says how large an input is, and what can be generated of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Sizes {
    pub name: String,
    pub least: u64,
    pub most: u64,
}

impl Format {
    /// An error shows the place of the mistake with a caret.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = parse::plain(text);
        Self::parse_plain(&text).map_err(|mistake| mistake.show(&text))
    }

    fn parse_plain(text: &str) -> Parsed<Self> {
        let mut syntax = parse::parse(text)?;
        analysis::complete(&mut syntax)?;
        if Foresight::at_start(&State::new(&syntax)).bytes(ROOT) > write::MOST_BYTES as Int {
            let most = write::MOST_BYTES >> 20;
            return mistake(0, format!("even the least input of this format is over {most} MiB"));
        }
        let mut dice = Dice::new(Random::new(0));
        let recipe = Recipe::sample(&mut dice, 0);
        let Some(example) = draw::input(&syntax, &mut dice, recipe, |_| true) else {
            let offset = syntax.rules.iter().rfind(|rule| rule.written.is_some());
            let cause = "no input was found that fits this format; if there is one, state its \
                         conditions as bounds, as in `b=a..9`";
            return mistake(offset.map_or(0, |rule| rule.offset), cause);
        };
        Ok(Self { text: parse::with_semicolons(text), syntax: Arc::new(syntax), example })
    }

    /// On one line, as `--input` takes it.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn validate(&self, text: &[u8]) -> Result<Shape, Invalid> {
        let read = |is_exact| {
            let mut walk = Walk::reading(&self.syntax, text);
            walk.state.is_exact = is_exact;
            walk.read().map(|()| walk.shape).map_err(|stop| walk.explain(stop))
        };
        read(false).or_else(|_| read(true))
    }

    /// The input of a hunt with this index. The first are tiny, and most stay small.
    pub fn sample(&self, seed: u64, index: u64) -> Vec<u8> {
        let mut dice = Dice::new(Random::stream(seed, index));
        let recipe = Recipe::sample(&mut dice, index);
        self.draw(&mut dice, recipe).unwrap_or_else(|| self.example.clone())
    }

    /// A valid input that is a few edits away from an example, unless none was found.
    pub fn vary(&self, example: &[u8], seed: u64, index: u64) -> Option<Vec<u8>> {
        vary::vary(&self.syntax, example, &mut Dice::new(Random::stream(seed, index)))
    }

    /// An input of the largest size, whose shape varies with the index.
    pub fn largest(&self, seed: u64, index: u64) -> Vec<u8> {
        let mut dice = Dice::new(Random::stream(seed, !index));
        let recipe = Recipe::largest(&mut dice, index);
        self.draw(&mut dice, recipe).unwrap_or_else(|| self.sample(seed, !index))
    }

    /// Uniformly random values, in one test of this size, or else in a few small ones.
    pub fn generate(&self, size: Option<u64>, seed: u64) -> Result<Vec<u8>, String> {
        let mut dice = Dice::new(Random::new(seed));
        let Some(size) = size else {
            return Ok(self.draw(&mut dice, Recipe::any_size()).unwrap_or(self.example.clone()));
        };
        let Some(Sizes { name, least, most }) = self.sizes() else {
            return Err("this format has no count or number that a size could set".into());
        };
        if !(least..=most).contains(&size) {
            return Err(format!(
                "the size is {name}, from {least} to {most}, so it cannot be {size}"
            ));
        }
        let is_near = draw::size_near(&self.syntax, size.into()).any(|near| near == size.into());
        let recipe = Recipe::typical(size.into());
        is_near
            .then(|| draw::input(&self.syntax, &mut dice, recipe, |shape| shape.size == size))
            .flatten()
            .ok_or_else(|| format!("no input with {name}={size} was found that fits the format"))
    }

    pub fn sizes(&self) -> Option<Sizes> {
        let name = self.syntax.nodes[self.syntax.size?].name.clone();
        let least = draw::size_near(&self.syntax, 0).min()?.max(0) as u64;
        let most = draw::size_near(&self.syntax, u64::MAX.into()).max()?.max(0) as u64;
        Some(Sizes { name, least, most })
    }

    /// Offers `fails` ever smaller valid inputs, none twice. The last one that failed is the
    /// result. An invalid text is left as it is.
    pub fn shrink(&self, text: &[u8], fails: &mut shrink::Fails) -> anyhow::Result<()> {
        shrink::shrink(&self.syntax, text, fails)
    }

    /// None unless the text is valid, and the format is a run of tests.
    pub fn tests(&self, text: &[u8]) -> Option<Tests<'_>> {
        Tests::new(&self.syntax, text)
    }

    /// Refuses a format with more than `most` inputs, and says how many it has.
    pub fn enumerate(&self, most: u64) -> Result<Enumeration, String> {
        Enumeration::new(Arc::clone(&self.syntax), most)
    }

    fn draw(&self, dice: &mut Dice, recipe: Recipe) -> Option<Vec<u8>> {
        draw::input(&self.syntax, dice, recipe, |_| true)
    }
}
