//! Cuts a failing input down to the fewest queries, and those to the shallowest boards.

use std::time::Instant;

use anyhow::Result;

use super::{Catch, Chase, Repeats, reduce::reduce};
use crate::random::Random;
use crate::{
    check::Input,
    exec::Cancelled,
    judge::{Worker, growth_hint},
    locked,
    model::{Event, Verdict},
    puzzle::{Puzzle, Query},
};

/// A run that takes this many times longer than any that passed is taken for a hang. The
/// final input is then confirmed under the real limit.
const HANG_FACTOR: f64 = 4.0;
const LEAST_HANG_MS: f64 = 150.0;
const CONFIRMATIONS: usize = 3;
/// How many boards of each depth are tried where each needs a process of its own.
const BOARDS_PER_DEPTH: usize = 16;

#[derive(Debug)]
struct OutOfTime;

impl std::fmt::Display for OutOfTime {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("out of time")
    }
}

impl std::error::Error for OutOfTime {}

pub struct Shrinker<'a> {
    chase: &'a Chase<'a>,
    pub worker: Worker,
    verdict: Verdict,
    probe_ms: f64,
    deadline: Instant,
    /// The last input that failed in the same way as the original.
    pub best: Option<Catch>,
}

impl Shrinker<'_> {
    /// An error once the time for shrinking is up.
    pub fn go_on(&self) -> Result<()> {
        if Instant::now() > self.deadline { Err(OutOfTime.into()) } else { Ok(()) }
    }

    pub fn fails(&mut self, input: Input) -> Result<bool> {
        self.go_on()?;
        let result = self.chase.trial(&input).hurried(self.probe_ms).attempt(&mut self.worker)?;
        let fails = result.verdict == self.verdict;
        if fails {
            self.best = Some(Catch { input, result });
        }
        Ok(fails)
    }
}

impl Chase<'_> {
    /// Lets `search` look for smaller failures, and puts the last in place of the catch once
    /// reruns have confirmed it.
    pub(super) fn shrink_with(
        &self,
        catch: &mut Catch,
        search: impl FnOnce(&mut Shrinker<'_>, &Catch) -> Result<()>,
    ) -> Result<Repeats> {
        if self.harness.cancel.is_cancelled() {
            return Err(Cancelled.into());
        }
        (self.harness.listener)(Event::Failed(&catch.result));
        (self.harness.listener)(Event::Working("shrinking"));
        let verdict = catch.result.verdict;
        let is_timeout = verdict == Verdict::TLE;
        let repeats = |catch: &Catch, times: usize, worker: &mut Worker| -> Result<Option<_>> {
            let mut last = None;
            for _ in 0..times {
                last = Some(self.trial(&catch.input).attempt(worker)?)
                    .filter(|result| result.verdict == verdict);
                if last.is_none() {
                    break;
                }
            }
            Ok(last)
        };
        let mut worker = self.harness.worker();
        // A timeout costs a whole limit to repeat, so it is repeated only once, at the end.
        if !is_timeout && repeats(catch, 1, &mut worker)?.is_none() {
            return Ok(Repeats::No);
        }
        let usual_ms = locked(&self.score).slowest_ms.filter(|_| is_timeout);
        let probe_ms =
            usual_ms.map_or(f64::INFINITY, |usual| (usual * HANG_FACTOR).max(LEAST_HANG_MS));
        let mut shrinker = Shrinker {
            chase: self,
            worker,
            verdict,
            probe_ms,
            deadline: Instant::now() + self.shrink_time,
            best: None,
        };
        let ending = match search(&mut shrinker, catch) {
            Err(error) if error.is::<OutOfTime>() => Repeats::ButTimeRanOut,
            searched => searched.map(|()| Repeats::Yes)?,
        };
        let times = if is_timeout { 1 } else { CONFIRMATIONS };
        if let Some(best) = shrinker.best {
            if let Some(result) = repeats(&best, times, &mut shrinker.worker)? {
                *catch = Catch { result, ..best };
                return Ok(ending);
            } else if !is_timeout {
                return Ok(Repeats::No);
            }
        }
        Ok(if repeats(catch, times, &mut shrinker.worker)?.is_some() {
            ending
        } else {
            Repeats::No
        })
    }

    pub(super) fn shrink_queries(&self, puzzle: &Puzzle, catch: &mut Catch) -> Result<Repeats> {
        let mut random = Random::new(0);
        if catch.result.verdict == Verdict::TLE && !self.harness.cancel.is_cancelled() {
            let mut worker = self.harness.worker();
            catch.result.hint = growth_hint(self.trial(&catch.input), &mut worker)?;
            // It is slow on every query, and stuck on none: fewer queries would only hide that.
            if catch.result.hint.is_some() {
                return Ok(Repeats::Yes);
            }
            if locked(&self.score).slowest_ms.is_none() {
                let input = Input::of_queries(puzzle, vec![puzzle.solvable_query(&mut random)]);
                let result = self.trial(&input).attempt(&mut worker)?;
                locked(&self.score).slowest_ms =
                    result.cpu_ms.filter(|_| result.verdict != Verdict::TLE);
            }
        }
        let repeats = self.shrink_with(catch, |shrinker, catch| {
            let mut search = Search {
                shrinker,
                puzzle,
                queries: catch.input.queries.clone(),
                random: Random::new(0),
            };
            search.fewest(catch.result.query)?;
            (0..search.queries.len().min(2)).try_for_each(|place| search.shallowest(place))
        })?;
        if catch.result.detail.as_ref().is_some_and(|detail| detail.tentative_hint) {
            // A short path fits several mistakes. Long ones tell them apart.
            let deep = (0..puzzle.most_queries().min(4))
                .map(|_| puzzle.solvable_query(&mut random))
                .collect();
            let probe =
                self.trial(&Input::of_queries(puzzle, deep)).attempt(&mut self.harness.worker())?;
            if let (Some(detail), Some(false)) =
                (&mut catch.result.detail, probe.detail.map(|detail| detail.tentative_hint))
            {
                (catch.result.hint, detail.tentative_hint) = (probe.hint, false);
            }
        }
        Ok(repeats)
    }
}

struct Search<'a, 'b> {
    shrinker: &'a mut Shrinker<'b>,
    puzzle: &'a Puzzle,
    queries: Vec<Query>,
    random: Random,
}

impl Search<'_, '_> {
    fn fails(&mut self, queries: &[Query]) -> Result<bool> {
        let fails = self.shrinker.fails(Input::of_queries(self.puzzle, queries.to_vec()))?;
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
            self.shrinker.go_on()?;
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

    /// The query to which a failure of the whole list narrows down. The best so far is kept.
    fn suspect_among(&mut self, mut candidates: &[Query]) -> Result<Option<Query>> {
        let best = self.shrinker.best.take();
        let mut fails = |queries: &[Query]| {
            self.shrinker.fails(Input::of_queries(self.puzzle, queries.to_vec()))
        };
        let mut narrow = || {
            if candidates.is_empty() || !fails(candidates)? {
                return Ok(None);
            }
            while candidates.len() > 1 {
                let (first, second) = candidates.split_at(candidates.len() / 2);
                candidates = if fails(first)? { first } else { second };
            }
            Ok(Some(candidates[0]))
        };
        let suspect = narrow();
        self.shrinker.best = best;
        suspect
    }
}
