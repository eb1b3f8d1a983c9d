//! The inputs that a generator program prints.

use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::{Enumeration, Oracle, Origin, Queries, Recipe, Sizes, Space, reduce::reduce};
use crate::{
    check::{Helper, Input},
    exec,
    files::Content,
    format::Format,
    guess::guess_generated,
    model::Fingerprint,
    pool::Worker,
};

const SEED_MARK: &str = "{seed}";
/// So many more seeds are tried for a smaller failing input, in this share of the time for shrinking.
const EXTRA_SEEDS: u64 = 200;
const EXTRA_SEEDS_SHARE: f64 = 0.1;
/// The format is guessed from no more of the generator's output than this.
const MOST_EXAMPLE_BYTES: usize = 4 << 20;

pub struct Generated {
    generator: Helper,
    /// With the seed's place marked.
    arguments: Vec<String>,
    /// What else is known of the inputs. It validates and shrinks them.
    known: Arc<dyn Space>,
}

impl Generated {
    pub fn new(generator: Helper, mut arguments: Vec<String>, known: Arc<dyn Space>) -> Self {
        if !arguments.iter().any(|argument| argument.contains(SEED_MARK)) {
            arguments.insert(0, SEED_MARK.to_owned());
        }
        Self { generator, arguments, known }
    }

    fn input(&self, seed: u64, worker: &mut Worker) -> Result<Input> {
        let seed = seed.to_string();
        let arguments = self.arguments.iter().map(|argument| argument.replace(SEED_MARK, &seed));
        let text = self
            .generator
            .output(&Vec::from_iter(arguments), &exec::memory_file()?, worker)
            .with_context(|| format!("seed {seed}"))?;
        self.known.read(text.into()).with_context(|| {
            format!("{} made an invalid input for seed {seed}", self.generator.name)
        })
    }

    /// Looks among other seeds for a shorter input that fails. Gives the texts that it saw.
    fn try_other_seeds(
        &self,
        least: &mut Vec<u8>,
        oracle: &mut dyn Oracle,
    ) -> Result<Vec<Vec<u8>>> {
        let (mut examples, mut bytes) = (Vec::new(), 0);
        for seed in 0..EXTRA_SEEDS {
            if oracle.time_spent() > EXTRA_SEEDS_SHARE || bytes > MOST_EXAMPLE_BYTES {
                break;
            }
            let input = self.input(seed, oracle.worker())?;
            let text = input.text.read()?;
            if text.len() < least.len() && oracle.fails(input)? {
                least.clone_from(&text);
            }
            bytes += text.len();
            examples.push(text);
        }
        Ok(examples)
    }
}

/// Drops lines, and then words. Only a validator can vouch for what is left.
fn drop_pieces(least: &mut Vec<u8>, oracle: &mut dyn Oracle) -> Result<()> {
    for separator in [b'\n', b' '] {
        reduce(least.clone().split_inclusive(|&byte| byte == separator).collect(), |pieces| {
            let fails = oracle.fails(Input::new(pieces.concat()))?;
            if fails {
                *least = pieces.concat();
            }
            Ok(fails)
        })?;
    }
    Ok(())
}

impl Space for Generated {
    fn fingerprint(&self) -> Fingerprint {
        let parts = [&self.generator.fingerprint, &self.known.fingerprint()];
        Fingerprint::joined("generator", &parts, &self.arguments)
    }

    fn origin(&self) -> Origin<'_> {
        Origin::Program(&self.generator.name)
    }

    fn format(&self) -> Option<&str> {
        self.known.format()
    }

    fn read(&self, text: Content) -> Result<Input> {
        self.known.read(text)
    }

    fn split(&self, input: &Input) -> Option<Box<dyn Queries + '_>> {
        self.known.split(input)
    }

    fn edge_cases(&self, seed: u64) -> Vec<Input> {
        self.known.edge_cases(seed)
    }

    fn sample(&self, seed: u64, index: u64, worker: &mut Worker) -> Result<Input> {
        self.input(seed.wrapping_add(index), worker)
    }

    fn largest(&self, seed: u64, index: u64) -> Option<Input> {
        self.known.largest(seed, index)
    }

    fn generate(&self, recipe: &Recipe, seed: u64, worker: &mut Worker) -> Result<Input> {
        match recipe {
            Recipe { size: None, depth: None, unsolvable: None } => self.input(seed, worker),
            _ if self.known.origin() == Origin::Unknown => bail!(
                "{} takes only a seed; a size needs --input FORMAT, and --queries, --depth and --unsolvable are for replay problems",
                self.generator.name
            ),
            _ => self.known.generate(recipe, seed, worker),
        }
    }

    fn sizes(&self) -> Option<Sizes> {
        self.known.sizes()
    }

    fn at_size(&self, size: u64) -> Result<Input> {
        self.known.at_size(size)
    }

    fn shrink(
        &self,
        failing: &Input,
        blamed: Option<usize>,
        oracle: &mut dyn Oracle,
    ) -> Result<()> {
        if self.known.origin() != Origin::Unknown {
            return self.known.shrink(failing, blamed, oracle);
        }
        let mut least = failing.text.read()?;
        let mut examples = self.try_other_seeds(&mut least, oracle)?;
        if oracle.has_validator() {
            drop_pieces(&mut least, oracle)?;
        }
        examples.insert(0, least.clone());
        let guess = guess_generated(&Vec::from_iter(examples.iter().map(Vec::as_slice)));
        let Ok(format) = guess.and_then(|text| Format::parse(&text)) else { return Ok(()) };
        oracle.rely_on_guess(format.text());
        format.shrink(&least, &mut |text| oracle.fails(Input::new(text.to_vec())))
    }

    fn enumerate(&self) -> Result<Box<dyn Enumeration + '_>> {
        self.known.enumerate()
    }
}
