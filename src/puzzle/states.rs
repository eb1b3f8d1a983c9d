//! Every query of a small puzzle, for a proof.

use super::{
    board::{Board, Query},
    layout::Given,
    rules::{MOST_TABLED_STATES, Puzzle},
};
use crate::model::words::grouped;
use crate::random::Random;

/// Shards and resumed proofs rely on the order, so it is the same in every run.
const ORDER_SEED: u64 = 0;

impl Puzzle {
    /// The queries, and what they cover in words. They are shuffled, so that any stretch of
    /// them is as hard as a random case.
    pub fn every_query(&self) -> Result<(Vec<Query>, String), String> {
        let with_unsolvable = self.has_unsolvable_queries();
        let count =
            if with_unsolvable { self.moves.arrangements() } else { self.moves.reachable_states() };
        if count > MOST_TABLED_STATES {
            return Err(format!(
                "it has {} states, and at most {} can be verified",
                grouped(count),
                grouped(MOST_TABLED_STATES)
            ));
        }
        let goal = self.goal();
        let mut random = Random::new(ORDER_SEED);
        let boards = match with_unsolvable {
            true => self.arrangements(),
            false => self.table(goal).map(|table| table.levels.concat()).unwrap_or_default(),
        };
        let posed = |&board: &Board| match self.input.given {
            Given::Start => Query { start: board, target: goal },
            _ => self.leaving_goal(board),
        };
        let mut queries: Vec<Query> =
            boards.iter().map(posed).filter(|&query| self.admit(query).is_ok()).collect();
        let which = match queries.len() as u64 == self.moves.arrangements() {
            true => "",
            false => "valid ",
        };
        let (all, goal_name) = (grouped(queries.len()), self.spell(goal));
        let mut covers = match self.input.given {
            Given::Start => format!("all {all} {which}boards"),
            _ => format!("all {all} {which}targets from {goal_name}"),
        };
        if self.input.given == Given::StartAndTarget {
            let targets = if self.moves.arrangements() <= MOST_TABLED_STATES {
                self.arrangements()
            } else {
                boards
            };
            let before = queries.len();
            let varied = targets.into_iter().map(|target| Query {
                start: self.moves.connected_to(target, &mut random),
                target,
            });
            queries.extend(varied.filter(|&query| self.admit(query).is_ok()));
            covers += &format!(
                ", and {} targets from one random start each",
                grouped(queries.len() - before)
            );
        }
        random.shuffle(&mut queries);
        Ok((queries, covers))
    }

    fn arrangements(&self) -> Vec<Board> {
        let mut boards = Vec::with_capacity(self.moves.arrangements() as usize);
        boards.push(self.goal());
        for cell in 1..self.moves.cells() {
            let known = boards.len();
            for other in 0..cell {
                for index in 0..known {
                    boards.push(boards[index].swapped(other, cell));
                }
            }
        }
        boards
    }
}
