//! Puzzles as `problem.yaml` declares them: boards, moves, distances, input and answers. Pure.
//!
//! Nothing here is shared with the bundled solvers, so that one mistake cannot hide in both.

mod answer;
mod board;
mod definition;
mod distances;
mod generate;
mod group;
mod input;
mod moves;
mod search;
mod states;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

pub use answer::{Answer, AnswerLayout, AnswerReader, LayoutFault};
pub use board::{Board, Query};
pub use definition::{Definition, Require};
pub use generate::Recipe;
pub use input::{InputError, MOST_QUERIES};
pub use moves::{Stop, Walk};

use crate::model::{Fingerprint, PuzzleView};
use distances::Distances;
use input::InputLayout;
use moves::{Moves, State};

/// The most boards that a table of distances holds. 10! is just under it.
pub const MOST_TABLED_STATES: u64 = 4_000_000;

pub struct Puzzle {
    moves: Moves,
    input: InputLayout,
    pub answers: AnswerLayout,
    pub require: Require,
    pub max_moves: Option<usize>,
    max_depth: Option<usize>,
    fingerprint: Fingerprint,
    /// One table for each cell that a target's blank can be in, each built on first use.
    tables: [OnceLock<Distances>; board::MOST_CELLS],
}

impl Puzzle {
    /// Of the definition, which decides every verdict and every generated query.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint.clone()
    }

    pub fn is_sliding(&self) -> bool {
        self.moves.blank().is_some()
    }

    pub fn is_tabled(&self) -> bool {
        self.moves.reachable_states() <= MOST_TABLED_STATES
    }

    pub fn is_solvable(&self, query: Query) -> bool {
        self.moves.connects(query)
    }

    /// The pairs of tiles, the blank aside, that stand in the opposite order in the target.
    pub fn inversions(&self, query: Query) -> usize {
        self.moves.inversions(query)
    }

    /// Plays letters from a board until they end or one cannot be played.
    pub fn play(&self, start: Board, letters: &[u8]) -> Walk {
        self.moves.play(start, letters)
    }

    pub fn letters(&self) -> &[u8] {
        self.moves.letters()
    }

    /// The letter that slides the blank the other way.
    pub fn opposite(&self, letter: u8) -> u8 {
        self.moves.opposite(letter)
    }

    /// The fewest moves that solve the query; none if it has no solution or there is no table.
    pub fn distance(&self, query: Query) -> Option<usize> {
        self.table(query.target)?.depth(self.moves.relabelled(query).board)
    }

    /// The least of the shortest paths. Without a table, only if a short search finds it.
    pub fn solve(&self, query: Query) -> Option<Vec<u8>> {
        let start = self.moves.relabelled(query);
        match self.table(query.target) {
            Some(table) => Some(table.least_path(&self.moves, start)?.collect()),
            None if self.is_solvable(query) => search::least_path(&self.moves, start),
            None => None,
        }
    }

    /// Whether the letters are exactly what `solve` gives from the table.
    pub fn is_least(&self, query: Query, letters: &[u8]) -> bool {
        self.table(query.target)
            .and_then(|table| table.least_path(&self.moves, self.moves.relabelled(query)))
            .is_some_and(|path| path.eq(letters.iter().copied()))
    }

    pub fn view(&self) -> PuzzleView {
        PuzzleView {
            rows: self.input.drawn.clone(),
            blank: self.moves.blank().map(|tile| self.input.tiles[usize::from(tile)].clone()),
            moves: self.moves.views(),
        }
    }

    fn table(&self, target: Board) -> Option<&Distances> {
        let goal = State { board: self.goal(), blank_cell: self.moves.state(target).blank_cell };
        let table = &self.tables[usize::from(goal.blank_cell)];
        self.is_tabled().then(|| table.get_or_init(|| Distances::to(goal, &self.moves)))
    }

    pub fn goal(&self) -> Board {
        Board::identity(self.moves.cells())
    }
}
