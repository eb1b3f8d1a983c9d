//! Valid queries for any puzzle: random ones, ones at an exact depth, and edge cases.

use super::{
    board::{Board, Query},
    layout::Given,
    moves::State,
    rules::Puzzle,
    search,
};
use crate::model::words::grouped;
use crate::random::Random;

/// What to generate. With neither `depth` nor `unsolvable`, every valid query is as likely.
#[derive(Clone, Copy, Default)]
pub struct Recipe {
    pub queries: usize,
    pub depth: Option<usize>,
    /// The share of the queries, from 0 to 1, that have no solution.
    pub unsolvable: Option<f64>,
}

impl Puzzle {
    pub fn allows_count(&self, queries: usize) -> Result<(), String> {
        match self.most_queries() {
            most if (1..=most).contains(&queries) => Ok(()),
            1 => Err("this problem takes exactly one query in each case".into()),
            most => {
                Err(format!("a case of this problem holds from 1 to {} queries", grouped(most)))
            }
        }
    }

    pub fn generate(&self, recipe: Recipe, random: &mut Random) -> Result<Vec<Query>, String> {
        self.allows_count(recipe.queries)?;
        if recipe.depth.is_none() && recipe.unsolvable.is_none() {
            return Ok((0..recipe.queries).map(|_| self.any_query(random)).collect());
        }
        let unsolvable =
            (recipe.unsolvable.unwrap_or(0.0) * recipe.queries as f64).round() as usize;
        if recipe.unsolvable > Some(0.0) && !self.has_unsolvable_queries() {
            return Err("every query of this problem has a solution".into());
        }
        let mut queries = Vec::with_capacity(recipe.queries);
        for index in 0..recipe.queries {
            queries.push(match recipe.depth {
                _ if index < unsolvable => self.unsolvable_query(random),
                Some(depth) => self.query_at(depth, random).ok_or_else(|| self.too_deep(depth))?,
                None => self.solvable_query(random),
            });
        }
        random.shuffle(&mut queries);
        Ok(queries)
    }

    pub fn has_unsolvable_queries(&self) -> bool {
        self.answers.has_unsolvable() && self.moves.reachable_states() < self.moves.arrangements()
    }

    pub fn any_query(&self, random: &mut Random) -> Query {
        if self.has_unsolvable_queries() {
            let query = self.arbitrary_query(random);
            if self.max_depth.is_none() || !self.is_solvable(query) {
                return query;
            }
        }
        self.solvable_query(random)
    }

    pub fn solvable_query(&self, random: &mut Random) -> Query {
        let target = self.some_target(random);
        let Some(most) = self.max_depth else {
            return self.posed(Query { start: self.moves.connected_to(target, random), target });
        };
        // Walks of both parities, so that the blank can end on any cell.
        let length = most.saturating_sub(random.below(2));
        self.toward(target, search::wander(&self.moves, self.home(target), length, random).board)
    }

    pub fn unsolvable_query(&self, random: &mut Random) -> Query {
        loop {
            let query = self.arbitrary_query(random);
            if !self.is_solvable(query) {
                return query;
            }
        }
    }

    /// A query whose shortest path has exactly this many moves.
    pub fn query_at(&self, depth: usize, random: &mut Random) -> Option<Query> {
        // The greatest depth depends on where the target's blank is, so try several targets.
        let tries =
            if self.input.given == Given::StartAndTarget && self.is_tabled() { 64 } else { 1 };
        (0..tries).find_map(|_| {
            let target = self.some_target(random);
            self.queries_at(depth, target, 1, random).pop()
        })
    }

    /// Up to `most` queries with this target and depth: all of them, if there are no more.
    pub fn queries_at(
        &self,
        depth: usize,
        target: Board,
        most: usize,
        random: &mut Random,
    ) -> Vec<Query> {
        if self.max_depth.is_some_and(|deepest| depth > deepest) {
            return Vec::new();
        }
        let target = if self.input.given == Given::StartAndTarget { target } else { self.goal() };
        let boards: Vec<Board> = match self.table(target).map(|table| table.levels.get(depth)) {
            Some(None) => Vec::new(),
            Some(Some(level)) if level.len() <= most => level.clone(),
            Some(Some(level)) => (0..most).map(|_| random.pick(level)).collect(),
            None => (0..most)
                .map_while(|_| {
                    search::at_exact_depth(&self.moves, self.home(target), depth, random)
                })
                .map(|state| state.board)
                .collect(),
        };
        boards.into_iter().map(|board| self.toward(target, board)).collect()
    }

    /// The greatest depth that a query toward the goal can have, if it is known.
    pub fn greatest_depth(&self) -> Option<usize> {
        let tabled = self.table(self.goal()).map(|table| table.levels.len() - 1);
        tabled.into_iter().chain(self.max_depth).min()
    }

    /// The inputs on which solutions most often go wrong, simplest first.
    pub fn edge_cases(&self, random: &mut Random) -> Vec<Vec<Query>> {
        let goal = self.goal();
        let mut singles: Vec<Query> =
            (0..=2).flat_map(|depth| self.queries_at(depth, goal, 4, random)).collect();
        singles.extend(self.nearly_solved());
        singles.extend((0..=2).filter_map(|depth| self.query_at(depth, random)));
        let mut blank_cells = 0u32;
        for query in (0..200).map(|_| self.solvable_query(random)) {
            let given = if self.input.given == Given::Target { query.target } else { query.start };
            let cell = 1 << self.moves.state(given).blank_cell;
            singles.extend((blank_cells & cell == 0).then_some(query));
            blank_cells |= cell;
        }
        singles.extend(
            self.greatest_depth().iter().flat_map(|&depth| self.queries_at(depth, goal, 2, random)),
        );
        let [first, second] = [(); 2].map(|()| self.solvable_query(random));
        let solved = Query { start: goal, target: goal };
        let mut sequences = vec![
            vec![first, second],
            vec![first, first],
            vec![first, solved, second],
            vec![solved, solved, first],
        ];
        sequences.extend(
            self.nearly_solved().map(|unsolvable| vec![first, unsolvable, second, unsolvable]),
        );
        sequences.retain(|sequence| sequence.len() <= self.most_queries());
        let mut seen = std::collections::HashSet::new();
        singles
            .into_iter()
            .filter(|&query| seen.insert(query))
            .map(|query| vec![query])
            .chain(sequences)
            .collect()
    }

    /// The simplest query without a solution: the goal with two neighbouring tiles swapped.
    pub fn nearly_solved(&self) -> Option<Query> {
        let goal = self.goal();
        let is_tile = |cell: usize| Some(cell as u8) != self.moves.blank();
        (1..self.moves.cells())
            .filter(|&cell| self.answers.has_unsolvable() && is_tile(cell - 1) && is_tile(cell))
            .map(|cell| self.toward(goal, goal.swapped(cell - 1, cell)))
            .find(|&query| !self.is_solvable(query))
    }

    /// The same query, `played` moves along a path that solves it.
    pub fn advanced(&self, query: Query, path: &[u8], played: usize) -> Query {
        match self.input.given {
            Given::Target => Query {
                target: self.play(query.start, &path[..path.len() - played]).reached,
                ..query
            },
            _ => Query { start: self.play(query.start, &path[..played]).reached, ..query },
        }
    }

    fn too_deep(&self, depth: usize) -> String {
        match self.greatest_depth() {
            Some(greatest) if depth > greatest => {
                format!("no query of this problem is {depth} moves deep; the deepest is {greatest}")
            }
            _ => format!("found no query that is provably {depth} moves deep; try a smaller depth"),
        }
    }

    fn some_target(&self, random: &mut Random) -> Board {
        if self.input.given == Given::StartAndTarget {
            self.moves.shuffled(random)
        } else {
            self.goal()
        }
    }

    fn arbitrary_query(&self, random: &mut Random) -> Query {
        let target = self.some_target(random);
        self.posed(Query { start: self.moves.shuffled(random), target })
    }

    /// The target, relabelled to be the identity.
    fn home(&self, target: Board) -> State {
        self.moves.relabelled(Query { start: target, target })
    }

    /// The query for a board that is relabelled against the target.
    pub(super) fn toward(&self, target: Board, relabelled: Board) -> Query {
        self.posed(Query { start: target.gathered(relabelled, self.moves.cells()), target })
    }

    /// Turns a query toward the goal into one of the same depth that the input can state.
    fn posed(&self, query: Query) -> Query {
        match self.input.given {
            Given::Target => self.leaving_goal(query.start),
            _ => query,
        }
    }

    /// The query that starts at the goal and is as deep as this board is from the goal.
    pub(super) fn leaving_goal(&self, board: Board) -> Query {
        // Slides can be undone one for one. Permutations cannot, but they can be relabelled.
        let target = if self.is_sliding() { board } else { board.inverse(self.moves.cells()) };
        Query { start: self.goal(), target }
    }
}

#[cfg(test)]
mod tests;
