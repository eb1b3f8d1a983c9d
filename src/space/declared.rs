//! The inputs of a format, whether the user wrote it or it was guessed.

use std::{ops::Range, sync::Arc};

use anyhow::{Result, anyhow, bail};

use super::{Enumeration, Invalid, Oracle, Origin, Queries, Recipe, Size, Sizes, Space};
use crate::{
    check::Input,
    files::Content,
    format::{self, Format},
    model::{Fingerprint, words},
    pool::Worker,
};

const MOST_VERIFIED: u64 = 4_000_000;
const BENCH_SEED: u64 = 1;

pub struct Declared {
    format: Arc<Format>,
    is_guess: bool,
}

impl Declared {
    pub fn new(format: Arc<Format>) -> Self {
        Self { format, is_guess: false }
    }

    /// The error says why there is no guess.
    pub fn guessed(examples: &[Vec<u8>]) -> Result<Self, String> {
        let text = crate::guess::guess(&Vec::from_iter(examples.iter().map(Vec::as_slice)))?;
        Ok(Self { format: Arc::new(Format::parse(&text)?), is_guess: true })
    }

    fn sized(&self, size: Option<u64>, seed: u64) -> Result<Input> {
        let text = self.format.generate(size, seed).map_err(|cause| anyhow!(cause))?;
        Ok(Input { size, ..Input::new(text) })
    }
}

impl Space for Declared {
    fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of("format", &self.format.text())
    }

    fn origin(&self) -> Origin<'_> {
        if self.is_guess { Origin::Guessed } else { Origin::Declared }
    }

    fn format(&self) -> Option<&str> {
        Some(self.format.text())
    }

    fn read(&self, text: Content) -> Result<Input> {
        let text = text.read()?;
        let shape = self
            .format
            .validate(&text)
            .map_err(|invalid| Invalid { line: invalid.line, cause: invalid.cause })?;
        Ok(Input { size: Some(shape.size), ..Input::new(text) })
    }

    fn split(&self, input: &Input) -> Option<Box<dyn Queries + '_>> {
        Some(Box::new(self.format.tests(&input.text.read().ok()?)?))
    }

    fn sample(&self, seed: u64, index: u64, _: &mut Worker) -> Result<Input> {
        Ok(Input::new(self.format.sample(seed, index)))
    }

    fn largest(&self, seed: u64, index: u64) -> Option<Input> {
        Some(Input::new(self.format.largest(seed, index)))
    }

    fn generate(&self, recipe: &Recipe, seed: u64, _: &mut Worker) -> Result<Input> {
        if recipe.depth.is_some() || recipe.unsolvable.is_some() {
            bail!("--depth and --unsolvable are for replay problems");
        }
        match (recipe.size, self.format.sizes()) {
            (Some(Size::Exactly(size)), _) => self.sized(Some(size), seed),
            (Some(Size::Largest), Some(sizes)) => self.sized(Some(sizes.most), seed),
            _ => self.sized(None, seed),
        }
    }

    fn sizes(&self) -> Option<Sizes> {
        let format::Sizes { name, least, most } = self.format.sizes()?;
        Some(Sizes { name, least, most, typical: most })
    }

    fn at_size(&self, size: u64) -> Result<Input> {
        // A count that must be even or odd has only every other size.
        self.sized(Some(size), BENCH_SEED)
            .or_else(|error| self.sized(Some(size.saturating_add(1)), BENCH_SEED).or(Err(error)))
    }

    fn shrink(&self, failing: &Input, _: Option<usize>, oracle: &mut dyn Oracle) -> Result<()> {
        if self.is_guess {
            oracle.rely_on_guess(self.format.text());
        }
        let mut fails = |text: &[u8]| oracle.fails(Input::new(text.to_vec()));
        self.format.shrink(&failing.text.read()?, &mut fails)
    }

    fn enumerate(&self) -> Result<Box<dyn Enumeration + '_>> {
        if self.is_guess {
            bail!(
                "a guess proves nothing; check this one, and give it: --input {}",
                words::shell_word(self.format.text())
            );
        }
        Ok(Box::new(self.format.enumerate(MOST_VERIFIED).map_err(|cause| anyhow!(cause))?))
    }
}

impl Queries for format::Tests<'_> {
    fn count(&self) -> usize {
        self.len()
    }

    fn first(&self, count: usize) -> Option<Input> {
        self.cut(0..count).map(Input::new)
    }

    fn lines(&self, index: usize) -> Range<usize> {
        self.lines(index)
    }
}

impl Enumeration for format::Enumeration {
    fn count(&self) -> usize {
        self.len() as usize
    }

    fn covers(&self) -> String {
        format!("all {} of the format", words::counted(self.len(), "input"))
    }

    fn input(&self, places: &mut dyn Iterator<Item = usize>) -> Input {
        Input::new(places.flat_map(|place| self.get(place as u64)).collect::<Vec<u8>>())
    }
}
