//! Cuts a failing input down to the fewest queries, and those to the shallowest boards.

use anyhow::Result;

use super::input_of;
use crate::{
    puzzle::{Puzzle, Query},
    random::Random,
    space::{Oracle, reduce::reduce},
};

/// How many boards of each depth are tried where each needs a run of its own.
const BOARDS_PER_DEPTH: usize = 16;

pub fn shrink(
    puzzle: &Puzzle,
    queries: Vec<Query>,
    blamed: Option<usize>,
    oracle: &mut dyn Oracle,
) -> Result<()> {
    let mut search = Search { oracle, puzzle, queries, random: Random::new(0) };
    search.fewest(blamed)?;
    (0..search.queries.len().min(2)).try_for_each(|place| search.shallowest(place))
}

struct Search<'a> {
    oracle: &'a mut dyn Oracle,
    puzzle: &'a Puzzle,
    queries: Vec<Query>,
    random: Random,
}

impl Search<'_> {
    fn fails(&mut self, queries: &[Query]) -> Result<bool> {
        let fails = self.oracle.fails(input_of(self.puzzle, queries))?;
        if fails {
            self.queries = queries.to_vec();
        }
        Ok(fails)
    }

    /// `blamed` is the query, from 1, that the checker named.
    fn fewest(&mut self, blamed: Option<usize>) -> Result<()> {
        let all = self.queries.clone();
        if let Some(end) = blamed.filter(|&end| all.len() > 1 && end <= all.len()) {
            // The query alone, then with the one before it, then with all before it.
            for start in [end - 1, end.saturating_sub(2), 0] {
                if self.fails(&all[start..end])? {
                    break;
                }
            }
        }
        reduce(self.queries.clone(), |queries| self.fails(queries))
    }

    /// Replaces one query by the shallowest that keeps the failure.
    fn shallowest(&mut self, place: usize) -> Result<()> {
        let (puzzle, kept) = (self.puzzle, self.queries.clone());
        let query = kept[place];
        let with = |other: Query| [&kept[..place], &[other], &kept[place + 1..]].concat();
        let path = puzzle.solve(query);
        if !puzzle.is_solvable(query) {
            for simple in puzzle
                .queries_at(0, query.target, 1, &mut self.random)
                .into_iter()
                .chain(puzzle.nearly_solved())
            {
                if simple == query || self.fails(&with(simple))? {
                    break;
                }
            }
            return Ok(());
        }
        let is_batched = kept.len() == 1 && puzzle.most_queries() > 1 && puzzle.is_tabled();
        let most = if is_batched { puzzle.typical_queries().div_ceil(4) } else { BOARDS_PER_DEPTH };
        for depth in 0..path.as_ref().map(Vec::len).or(puzzle.greatest_depth()).unwrap_or(0) {
            let on_the_path =
                path.as_ref().map(|path| puzzle.advanced(query, path, path.len() - depth));
            let mut candidates: Vec<Query> = on_the_path
                .into_iter()
                .chain(puzzle.queries_at(depth, query.target, most, &mut self.random))
                .collect();
            if is_batched {
                // One run screens them all.
                candidates.truncate(puzzle.most_queries());
                let Some(suspect) = self.suspect_among(&candidates)? else { continue };
                candidates = vec![suspect];
            }
            for candidate in candidates {
                if self.fails(&with(candidate))? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// The query to which a failure of the whole list narrows down.
    fn suspect_among(&mut self, mut candidates: &[Query]) -> Result<Option<Query>> {
        let mut fails = |queries: &[Query]| self.oracle.would_fail(input_of(self.puzzle, queries));
        if candidates.is_empty() || !fails(candidates)? {
            return Ok(None);
        }
        while candidates.len() > 1 {
            let (first, second) = candidates.split_at(candidates.len() / 2);
            candidates = if fails(first)? { first } else { second };
        }
        Ok(Some(candidates[0]))
    }
}
