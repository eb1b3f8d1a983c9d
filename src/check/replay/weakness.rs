//! Hints for a solution that fails on one kind of board. One is given only if the solution fails
//! on every such board that it met, and passes on the others.

use anyhow::Result;

use super::{
    reading::Reading,
    rules::{Fault, judge_answer},
};
use crate::{
    model::{CaseResult, Verdict},
    puzzle::{Answer, Puzzle, Query},
    random::Random,
};

/// Odd and even in turn, which puts the blank on both colours of a chessboard.
const PROBED_DEPTHS: [usize; 6] = [2, 1, 8, 7, 16, 15];
/// This many long paths tell apart the mistakes that one short path fits.
const LONG_PATHS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Weakness {
    BlankInParity,
    RowNotInParity,
    Solved,
    Unsolvable,
}

impl Weakness {
    const ALL: [Self; 4] =
        [Self::BlankInParity, Self::RowNotInParity, Self::Solved, Self::Unsolvable];

    fn description(self) -> &'static str {
        match self {
            Self::BlankInParity => {
                "the blank is counted in the parity: leave it out when you count the inversions"
            }
            Self::RowNotInParity => {
                "the blank's row is missing from the parity: on a board of even width, add it to the inversions"
            }
            Self::Solved => {
                "ordinary boards pass, but the solved board fails: it needs no moves, so test for it before the search, and still print its answer"
            }
            Self::Unsolvable => {
                "solvable boards pass, but an unsolvable one fails: test for it before the search, and print exactly the words of the statement"
            }
        }
    }

    fn is_parity(self) -> bool {
        matches!(self, Self::BlankInParity | Self::RowNotInParity)
    }

    /// Whether a solution with this weakness may fail on the query.
    fn touches(self, puzzle: &Puzzle, query: Query) -> bool {
        let [rows, columns] = puzzle.blank_travel(query);
        match self {
            Self::BlankInParity => (rows + columns) % 2 == 1,
            Self::RowNotInParity => puzzle.columns().is_multiple_of(2) && rows % 2 == 1,
            Self::Solved => query.start == query.target,
            Self::Unsolvable => !puzzle.is_solvable(query),
        }
    }

    /// Whether it must fail. After a wrong parity, a search may still find a board unsolvable.
    fn strikes(self, puzzle: &Puzzle, query: Query) -> bool {
        self.touches(puzzle, query) && (!self.is_parity() || puzzle.is_solvable(query))
    }

    /// Whether the queries hold enough boards of this kind to rule out chance.
    fn is_shown_by(self, puzzle: &Puzzle, queries: impl Iterator<Item = Query>) -> bool {
        let mut struck = queries.filter(|&query| self.strikes(puzzle, query));
        struck.next().is_some_and(|first| !self.is_parity() || struck.any(|other| other != first))
    }

    /// Whether the query needs a search, and this weakness leaves it alone.
    fn spares(self, puzzle: &Puzzle, query: Query) -> bool {
        ![self, Self::Solved, Self::Unsolvable].iter().any(|kind| kind.touches(puzzle, query))
    }

    fn explains_answer(self, puzzle: &Puzzle, query: Query, answer: &Answer<'_>) -> bool {
        match judge_answer(puzzle, query, answer, puzzle.require) {
            Ok(()) => !self.strikes(puzzle, query),
            Err(_) if self.is_parity() && self.strikes(puzzle, query) => answer.unsolvable,
            Err(_) => self.touches(puzzle, query),
        }
    }

    fn explains_failure(self, puzzle: &Puzzle, queries: &[Query], result: &CaseResult) -> bool {
        match result.query.and_then(|number| queries.get(number - 1)) {
            Some(&query) if self.is_parity() && self.strikes(puzzle, query) => {
                is_called_unsolvable(result)
            }
            Some(&query) => self.touches(puzzle, query),
            None => queries.iter().any(|&query| self.touches(puzzle, query)),
        }
    }

    fn fits_cases(self, puzzle: &Puzzle, cases: &[(&[Query], &mut CaseResult)]) -> bool {
        let queries = |passed: bool| {
            let chosen = cases.iter().filter(move |case| (case.1.verdict == Verdict::AC) == passed);
            chosen.flat_map(|case| case.0.iter().copied())
        };
        (!self.is_parity() || cases.iter().any(|case| is_called_unsolvable(case.1)))
            && self.is_shown_by(puzzle, queries(false))
            && queries(true).any(|query| self.spares(puzzle, query))
            && !queries(true).any(|query| self.strikes(puzzle, query))
    }
}

fn is_called_unsolvable(result: &CaseResult) -> bool {
    let cause = result.detail.as_ref().and_then(|detail| detail.cause.as_deref());
    cause == Some(Fault::CalledUnsolvable.cause())
}

/// From the answers of one wrong output.
pub fn hint_over_answers(reading: &Reading<'_>) -> Option<String> {
    let (puzzle, queries) = (reading.puzzle, || reading.queries.iter().copied());
    let fits = |weakness: &Weakness| {
        let prints_nothing_for_them = || {
            let others =
                Vec::from_iter(queries().filter(|&query| !weakness.touches(puzzle, query)));
            !weakness.is_parity() && Reading { queries: &others, ..*reading }.judge().is_ok()
        };
        weakness.is_shown_by(puzzle, queries())
            && queries().any(|query| weakness.spares(puzzle, query))
            && (reading.all(|query, answer| weakness.explains_answer(puzzle, query, answer))
                || prints_nothing_for_them())
    };
    Weakness::ALL.into_iter().find(fits).map(|weakness| weakness.description().into())
}

/// Adds hints to one solution's failures, given each case's queries and result. It runs nothing.
pub fn hint_over_cases(puzzle: &Puzzle, cases: &mut [(&[Query], &mut CaseResult)]) {
    let fitting =
        Vec::from_iter(Weakness::ALL.into_iter().filter(|kind| kind.fits_cases(puzzle, cases)));
    let unexplained = cases
        .iter_mut()
        .filter(|(_, result)| result.verdict != Verdict::AC && result.hint.is_none());
    let explained: Option<Vec<_>> = unexplained
        .map(|(queries, result)| {
            let weakness =
                fitting.iter().find(|kind| kind.explains_failure(puzzle, queries, result));
            Some((weakness?, result))
        })
        .collect();
    for (weakness, result) in explained.into_iter().flatten() {
        result.hint = Some(weakness.description().into());
    }
}

/// Finds or settles the hint for a shrunk counterexample, by a few more runs of the solution.
pub fn hint_by_probing(
    puzzle: &Puzzle,
    queries: &[Query],
    failure: &mut CaseResult,
    mut run: impl FnMut(Vec<Query>) -> Result<CaseResult>,
) -> Result<()> {
    let mut random = Random::new(0);
    if let Some(detail) = failure.detail.as_mut().filter(|detail| detail.tentative_hint) {
        let count = puzzle.most_queries().min(LONG_PATHS);
        let probe = run((0..count).map(|_| puzzle.solvable_query(&mut random)).collect())?;
        if probe.detail.is_some_and(|detail| !detail.tentative_hint) {
            (failure.hint, detail.tentative_hint) = (probe.hint, false);
        }
        return Ok(());
    }
    let mut suspects = Weakness::ALL.to_vec();
    suspects
        .retain(|kind| failure.hint.is_none() && kind.explains_failure(puzzle, queries, failure));
    let mut probes = Vec::new();
    for depth in PROBED_DEPTHS {
        if suspects.is_empty() {
            return Ok(());
        }
        let Some(query) = puzzle.query_at(depth, &mut random) else { continue };
        let result = run(vec![query])?;
        suspects.retain(|kind| match result.verdict {
            Verdict::AC => !kind.strikes(puzzle, query),
            _ => kind.explains_failure(puzzle, &[query], &result),
        });
        // Its own hint must not excuse a probe that no suspect explains.
        probes.push(([query], CaseResult { hint: None, ..result }));
    }
    let probes = probes.iter_mut().map(|(query, result)| (&query[..], result));
    hint_over_cases(puzzle, &mut Vec::from_iter(probes.chain([(queries, failure)])));
    Ok(())
}
