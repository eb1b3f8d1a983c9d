//! The inputs of a format, whether the user wrote it or it was guessed.

use std::{ops::Range, sync::Arc};

use anyhow::{Result, anyhow, bail};
use indexmap::IndexSet;

use super::{Enumeration, Invalid, Oracle, Origin, Queries, Recipe, Size, Sizes, Space};
use crate::{
    check::Input,
    files::Content,
    format::{self, Format},
    guess::{guess, guess_wider},
    model::{Fingerprint, words},
    pool::Worker,
};

const MOST_VERIFIED: u64 = 4_000_000;
/// A guess that allows no more inputs than this is widened, since a hunt soon runs out of them.
const FEW_INPUTS: usize = 200;
const DRAWS: u64 = 2000;
/// With a longer example, the draws would take long and find many inputs.
const SHORT_EXAMPLE_BYTES: usize = 100;
/// Of the inputs of a hunt, one in so many is an edit of an example.
const VARIED_ONE_IN: u64 = 4;
const LONGEST_VARIED_BYTES: usize = 2048;
const BENCH_SEED: u64 = 1;

pub struct Declared {
    format: Arc<Format>,
    is_guess: bool,
    narrow: Option<Narrow>,
    /// Short valid cases, from which some of a hunt's inputs are made.
    examples: Vec<Vec<u8>>,
}

/// A guess before it was widened. Its inputs are the likeliest to be valid, so they come first.
struct Narrow {
    format: Format,
    inputs: IndexSet<Vec<u8>>,
}

/// The different inputs that many draws give, unless those are more than a few.
fn few_inputs(format: &Format) -> Option<IndexSet<Vec<u8>>> {
    let mut inputs = IndexSet::new();
    for index in 0..DRAWS {
        inputs.insert(format.sample(0, index));
        if inputs.len() > FEW_INPUTS {
            return None;
        }
    }
    Some(inputs)
}

impl Declared {
    pub fn new(format: Arc<Format>, examples: &[Vec<u8>]) -> Self {
        let is_fit =
            |text: &&Vec<u8>| text.len() <= LONGEST_VARIED_BYTES && format.validate(text).is_ok();
        let examples = examples.iter().filter(is_fit).cloned().collect();
        Self { format, is_guess: false, narrow: None, examples }
    }

    /// The error says why there is no guess.
    pub fn guessed(examples: &[Vec<u8>]) -> Result<Self, String> {
        let texts = Vec::from_iter(examples.iter().map(Vec::as_slice));
        let (mut format, mut narrow) = (Format::parse(&guess(&texts)?)?, None);
        if texts.iter().all(|text| text.len() <= SHORT_EXAMPLE_BYTES)
            && let Some(inputs) = few_inputs(&format)
            && let Ok(wider) = guess_wider(&texts)
        {
            let format = std::mem::replace(&mut format, Format::parse(&wider)?);
            narrow = Some(Narrow { format, inputs });
        }
        Ok(Self { is_guess: true, narrow, ..Self::new(Arc::new(format), examples) })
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

    fn read_valid(&self, text: Content) -> Result<Input> {
        Ok(Input::new(text))
    }

    fn split(&self, input: &Input) -> Option<Box<dyn Queries + '_>> {
        Some(Box::new(self.format.tests(&input.text.read().ok()?)?))
    }

    fn edge_cases(&self, _seed: u64) -> Vec<Input> {
        let Some(Narrow { inputs, .. }) = &self.narrow else { return Vec::new() };
        inputs
            .iter()
            .filter(|text| self.format.validate(text).is_ok())
            .cloned()
            .map(Input::new)
            .collect()
    }

    fn sample(&self, seed: u64, index: u64, _: &mut Worker) -> Result<Input> {
        let (turn, place) = (index / VARIED_ONE_IN, index % VARIED_ONE_IN);
        let varied = match (turn as usize).checked_rem(self.examples.len()) {
            Some(which) if place + 1 == VARIED_ONE_IN => {
                self.format.vary(&self.examples[which], seed, index)
            }
            _ => None,
        };
        Ok(Input::new(varied.unwrap_or_else(|| self.format.sample(seed, index))))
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
        let text = failing.text.read()?;
        let format = match &self.narrow {
            Some(Narrow { format, .. }) if format.validate(&text).is_ok() => format,
            _ => &self.format,
        };
        format.shrink(&text, &mut fails)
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

    fn part(&self, range: Range<usize>) -> Option<Input> {
        self.cut(range).map(Input::new)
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
