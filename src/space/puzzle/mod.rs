//! The inputs of a puzzle: lists of queries.

mod shrink;

use std::{ops::Range, sync::Arc};

use anyhow::{Result, anyhow};

use super::{Enumeration, Invalid, Oracle, Origin, Queries, Recipe, Size, Sizes, Space};
use crate::{
    check::Input,
    files::Content,
    model::Fingerprint,
    pool::Worker,
    puzzle::{self, MOST_QUERIES, Puzzle, Query},
    random::Random,
};

/// The first random inputs are small, so that a common mistake needs little shrinking.
const SMALL_INPUTS: u64 = 8;
const BENCH_SEED: u64 = 1043;

pub struct Boards(pub Arc<Puzzle>);

/// Some queries of a puzzle.
struct List<'a> {
    puzzle: &'a Puzzle,
    queries: Vec<Query>,
    covers: String,
}

fn input_of(puzzle: &Puzzle, queries: &[Query]) -> Input {
    counted(Input::new(puzzle.write_case(queries)), queries)
}

fn counted(input: Input, queries: &[Query]) -> Input {
    Input { weight: queries.len() as u64, size: Some(queries.len() as u64), ..input }
}

impl Boards {
    fn queries(&self, input: &Input) -> Option<Vec<Query>> {
        Some(self.0.read_case(&input.text.read().ok()?).ok()?.0)
    }

    /// The stated maximum, or else what the real judge's input is taken to hold.
    fn largest_count(&self) -> usize {
        match self.0.most_queries() {
            MOST_QUERIES => self.0.typical_queries(),
            stated => stated,
        }
    }

    /// Uniform boards are nearly all deep and all different, so the other kinds are mixed in.
    fn mixed(&self, count: usize, mut random: Random) -> Input {
        let puzzle = &self.0;
        let mut queries: Vec<Query> = Vec::with_capacity(count);
        while queries.len() < count {
            let special = match random.below(16) {
                0 | 1 => puzzle
                    .greatest_depth()
                    .and_then(|deepest| puzzle.query_at(random.below(deepest + 1), &mut random)),
                2 if !queries.is_empty() => Some(random.pick(&queries)),
                _ => None,
            };
            queries.push(special.unwrap_or_else(|| puzzle.any_query(&mut random)));
        }
        input_of(puzzle, &queries)
    }
}

impl Space for Boards {
    fn fingerprint(&self) -> Fingerprint {
        self.0.fingerprint()
    }

    fn origin(&self) -> Origin<'_> {
        Origin::Declared
    }

    fn read(&self, text: Content) -> Result<Input> {
        let (queries, text) = self
            .0
            .read_case(&text.read()?)
            .map_err(|error| Invalid { line: error.line, cause: error.cause })?;
        Ok(counted(Input::new(text), &queries))
    }

    /// A case is the same if its queries are, however they are spaced.
    fn identity(&self, text: &[u8]) -> Fingerprint {
        let plain = self.0.read_case(text).map(|(queries, _)| self.0.write_case(&queries));
        Fingerprint::of_bytes(plain.as_deref().unwrap_or(text))
    }

    fn split(&self, input: &Input) -> Option<Box<dyn Queries + '_>> {
        Some(Box::new(List {
            puzzle: &self.0,
            queries: self.queries(input)?,
            covers: String::new(),
        }))
    }

    fn edge_cases(&self, seed: u64) -> Vec<Input> {
        let edges = self.0.edge_cases(&mut Random::new(seed));
        edges.iter().map(|queries| input_of(&self.0, queries)).collect()
    }

    fn sample(&self, seed: u64, index: u64, _: &mut Worker) -> Result<Input> {
        let typical = self.0.typical_queries();
        let count = if index < SMALL_INPUTS { typical.min(1 + index as usize) } else { typical };
        Ok(self.mixed(count, Random::stream(seed, index)))
    }

    fn largest(&self, seed: u64, index: u64) -> Option<Input> {
        let count = self.largest_count();
        (count > 1).then(|| self.mixed(count, Random::stream(!seed, index)))
    }

    fn generate(&self, recipe: &Recipe, seed: u64, _: &mut Worker) -> Result<Input> {
        let queries = match recipe.size {
            None => 1,
            Some(Size::Exactly(count)) => usize::try_from(count)?,
            Some(Size::Largest) => self.largest_count(),
        };
        let recipe = puzzle::Recipe { queries, depth: recipe.depth, unsolvable: recipe.unsolvable };
        let queries = self.0.generate(recipe, &mut Random::new(seed));
        Ok(input_of(&self.0, &queries.map_err(|cause| anyhow!(cause))?))
    }

    fn sizes(&self) -> Option<Sizes> {
        let (most, typical) = (self.0.most_queries() as u64, self.0.typical_queries() as u64);
        (most > 1).then(|| Sizes { name: "queries".into(), least: 1, most, typical })
    }

    /// Every other query is unsolvable where that can be, so that each size has the same mix.
    fn at_size(&self, size: u64) -> Result<Input> {
        let (puzzle, mut random) = (&self.0, Random::new(BENCH_SEED));
        puzzle.allows_count(usize::try_from(size)?).map_err(|cause| anyhow!(cause))?;
        let query = |index| match index % 2 == 1 && puzzle.has_unsolvable_queries() {
            true => puzzle.unsolvable_query(&mut random),
            false => puzzle.solvable_query(&mut random),
        };
        Ok(input_of(puzzle, &Vec::from_iter((0..size).map(query))))
    }

    fn shrink(
        &self,
        failing: &Input,
        blamed: Option<usize>,
        oracle: &mut dyn Oracle,
    ) -> Result<()> {
        shrink::shrink(&self.0, self.queries(failing).unwrap_or_default(), blamed, oracle)
    }

    fn enumerate(&self) -> Result<Box<dyn Enumeration + '_>> {
        let (queries, covers) =
            self.0.every_query().map_err(|cause| anyhow!("it is too large to verify: {cause}"))?;
        Ok(Box::new(List { puzzle: &self.0, queries, covers }))
    }
}

impl Queries for List<'_> {
    fn count(&self) -> usize {
        self.queries.len()
    }

    fn part(&self, range: Range<usize>) -> Option<Input> {
        Some(input_of(self.puzzle, &self.queries[range]))
    }

    fn lines(&self, index: usize) -> Range<usize> {
        let lines = |count: usize| {
            memchr::memchr_iter(b'\n', &self.puzzle.write_case(&self.queries[..count])).count()
        };
        lines(index)..lines(index + 1)
    }

    fn cure_for_growth(&self) -> Option<&'static str> {
        self.puzzle
            .is_tabled()
            .then_some("one table, built once before the first query, would cure it")
    }
}

impl Enumeration for List<'_> {
    fn count(&self) -> usize {
        self.queries.len()
    }

    fn covers(&self) -> String {
        self.covers.clone()
    }

    fn per_input(&self) -> (usize, usize) {
        (self.puzzle.typical_queries(), self.puzzle.most_queries())
    }

    fn input(&self, places: &mut dyn Iterator<Item = usize>) -> Input {
        input_of(self.puzzle, &Vec::from_iter(places.map(|place| self.queries[place])))
    }
}
