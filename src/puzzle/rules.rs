//! A puzzle's rules: which boards can be solved, by which moves, and in how few.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::{
    answer::AnswerLayout,
    board::{Board, MOST_CELLS, Query},
    distances::Distances,
    layout::InputLayout,
    moves::{Moves, RowEnd, State, Walk},
    search,
};
use crate::model::{Fingerprint, PuzzleView};

/// The most boards that a table of distances holds. 10! is just under it.
pub const MOST_TABLED_STATES: u64 = 4_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Require {
    #[default]
    Any,
    Shortest,
    /// The first of the shortest paths in the order of their letters.
    Least,
}

pub struct Puzzle {
    pub(super) moves: Moves,
    pub(super) input: InputLayout,
    pub answers: AnswerLayout,
    pub require: Require,
    pub max_moves: Option<usize>,
    pub(super) max_depth: Option<usize>,
    pub(super) fingerprint: Fingerprint,
    /// One table for each cell that a target's blank can be in, each built on first use.
    pub(super) tables: [OnceLock<Distances>; MOST_CELLS],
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

    /// Where the letters lead if a sideways move at the end of a row is not refused.
    pub fn play_past_rows(&self, start: Board, letters: &[u8], end: RowEnd) -> Option<Board> {
        self.moves.play_past_rows(start, letters, end)
    }

    /// How many rows and columns lie between the blank's cells in the start and the target.
    pub fn blank_travel(&self, query: Query) -> [usize; 2] {
        let columns = self.columns();
        let [from, to] = [query.start, query.target]
            .map(|board| usize::from(self.moves.state(board).blank_cell));
        [(from / columns).abs_diff(to / columns), (from % columns).abs_diff(to % columns)]
    }

    pub fn columns(&self) -> usize {
        self.input.drawn[0].len()
    }

    /// The board that gives, for each tile, its cell in this one.
    pub fn inverse(&self, board: Board) -> Board {
        board.inverse(self.moves.cells())
    }

    /// The board with each tile `t` renamed to the tile in cell `t` of `names`.
    pub fn renamed(&self, board: Board, names: Board) -> Board {
        names.gathered(board, self.moves.cells())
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

    pub(super) fn table(&self, target: Board) -> Option<&Distances> {
        let goal = State { board: self.goal(), blank_cell: self.moves.state(target).blank_cell };
        let table = &self.tables[usize::from(goal.blank_cell)];
        self.is_tabled().then(|| table.get_or_init(|| Distances::to(goal, &self.moves)))
    }

    pub fn goal(&self) -> Board {
        Board::identity(self.moves.cells())
    }
}
