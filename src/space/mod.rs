//! The inputs of a problem: which are valid, and how to make, cut, shrink and list them. A
//! puzzle, a format and a generator program each give a space, and commands ask no more than this.

mod declared;
mod generated;
mod puzzle;
mod reduce;

use std::{fmt, ops::Range, sync::Arc};

use anyhow::{Result, anyhow, bail};

pub use declared::Declared;
pub use generated::Generated;

use crate::{
    check::Input,
    files::Content,
    model::Fingerprint,
    pool::Worker,
    workspace::{Case, Config},
};

const UNKNOWN: &str = "nothing says what the inputs are: give --input FORMAT";

/// The defaults are those of a space of which nothing is known.
pub trait Space: Send + Sync {
    /// Of which inputs it holds, and in what order it makes them.
    fn fingerprint(&self) -> Fingerprint;

    fn origin(&self) -> Origin<'_>;

    /// The format, as `--input` takes it.
    fn format(&self) -> Option<&str> {
        None
    }

    /// The text as a solution is given it. The error is an `Invalid` if it is no input.
    fn read(&self, text: Content) -> Result<Input> {
        Ok(Input::new(text))
    }

    /// The same for a text that is known to be valid. Its size may be left unknown.
    fn read_valid(&self, text: Content) -> Result<Input> {
        self.read(text)
    }

    /// Equal for texts that are the same input.
    fn identity(&self, text: &[u8]) -> Fingerprint {
        Fingerprint::of_bytes(text)
    }

    /// The queries or tests of an input that has several.
    fn split(&self, _input: &Input) -> Option<Box<dyn Queries + '_>> {
        None
    }

    /// The inputs on which solutions most often go wrong, simplest first.
    fn edge_cases(&self, _seed: u64) -> Vec<Input> {
        Vec::new()
    }

    /// A hunt's input of that number. The first ones are small.
    fn sample(&self, _seed: u64, _index: u64, _worker: &mut Worker) -> Result<Input> {
        bail!(UNKNOWN)
    }

    /// One of the inputs of the largest size, where that is known.
    fn largest(&self, _seed: u64, _index: u64) -> Option<Input> {
        None
    }

    /// What `judge gen` prints.
    fn generate(&self, _recipe: &Recipe, _seed: u64, _worker: &mut Worker) -> Result<Input> {
        bail!(UNKNOWN)
    }

    fn sizes(&self) -> Option<Sizes> {
        None
    }

    /// The input of this size that `bench` times. It is the same in every run.
    fn at_size(&self, _size: u64) -> Result<Input> {
        bail!(UNKNOWN)
    }

    /// Offers the oracle ever smaller inputs. `blamed` is the query, from 1, that failed.
    fn shrink(&self, _failing: &Input, _blamed: Option<usize>, _: &mut dyn Oracle) -> Result<()> {
        Ok(())
    }

    /// Every input, or why they cannot be listed.
    fn enumerate(&self) -> Result<Box<dyn Enumeration + '_>> {
        bail!(UNKNOWN)
    }
}

/// Who says that a space's inputs are valid.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin<'a> {
    Unknown,
    /// A puzzle or a format.
    Declared,
    Guessed,
    /// The generator of this name.
    Program(&'a str),
}

/// What to generate.
#[derive(Default)]
pub struct Recipe {
    pub size: Option<Size>,
    pub depth: Option<usize>,
    pub unsolvable: Option<f64>,
}

#[derive(Clone, Copy)]
pub enum Size {
    Exactly(u64),
    Largest,
}

pub struct Sizes {
    /// `queries`, or a format's name for its count.
    pub name: String,
    pub least: u64,
    pub most: u64,
    /// That of the real judge's input.
    pub typical: u64,
}

pub trait Queries {
    fn count(&self) -> usize;

    /// An input of just these. It is for probes, so it may break a bound on their number.
    fn part(&self, range: Range<usize>) -> Option<Input>;

    /// Where one of them stands in the input, in lines from 0.
    fn lines(&self, index: usize) -> Range<usize>;

    /// What would keep the time from growing with each query, if that is known.
    fn cure_for_growth(&self) -> Option<&'static str> {
        None
    }
}

/// Says whether an input fails as the first one did. It ends a search by an error.
pub trait Oracle {
    /// An input that fails becomes the counterexample.
    fn fails(&mut self, input: Input) -> Result<bool>;

    /// The same question, but the counterexample stays.
    fn would_fail(&mut self, input: Input) -> Result<bool>;

    /// Whether a validator program sifts what is offered.
    fn has_validator(&self) -> bool;

    /// From now on, only this guessed format says that what is offered is valid.
    fn rely_on_guess(&mut self, format: &str);

    /// The share of the time for shrinking that is spent.
    fn time_spent(&self) -> f64;

    fn worker(&mut self) -> &mut Worker;
}

/// All the states of a space, in a fixed order. A state is a query or a whole input.
pub trait Enumeration: Sync {
    fn count(&self) -> usize;

    /// The states, in words.
    fn covers(&self) -> String;

    /// How many states the real judge's input holds, and the most that one input may.
    fn per_input(&self) -> (usize, usize) {
        (1, 1)
    }

    /// The input that holds the states at these places.
    fn input(&self, places: &mut dyn Iterator<Item = usize>) -> Input;
}

#[derive(Debug)]
pub struct Invalid {
    /// From 1.
    pub line: usize,
    pub cause: String,
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

impl std::error::Error for Invalid {}

struct Unknown;

impl Space for Unknown {
    fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of("unknown space", &())
    }

    fn origin(&self) -> Origin<'_> {
        Origin::Unknown
    }
}

/// The space in which a problem's stored cases must lie.
pub fn of_cases(config: &Config) -> Arc<dyn Space> {
    match (config.puzzle(), &config.input) {
        (Some(puzzle), _) => Arc::new(puzzle::Boards(puzzle.clone())),
        (None, Some(format)) => Arc::new(Declared::new(format.0.clone(), &[])),
        (None, None) => Arc::new(Unknown),
    }
}

/// A case as an input, by one of a space's ways to read. An error names its file and line.
pub fn load(case: &Case, read: impl FnOnce(Content) -> Result<Input>) -> Result<Input> {
    let input = read(case.input.clone()).map_err(|error| match error.downcast() {
        Ok(Invalid { line, cause }) => anyhow!("{}:{line}: {cause}", case.shown()),
        Err(other) => other,
    })?;
    Ok(Input { answer: case.answer.clone(), case: Some(case.name.clone()), ..input })
}
