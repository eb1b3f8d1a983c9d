//! The boards that permutation moves can reach, by the Schreier–Sims method: their number,
//! a membership test and uniform samples, all without listing them.

use super::board::Board;
use crate::random::Random;

pub struct Group {
    cells: usize,
    levels: Vec<Level>,
    pub order: u64,
}

/// The members that leave every earlier cell alone.
#[derive(Clone)]
struct Level {
    generators: Vec<Board>,
    /// For each tile that can come to this level's cell, one member that brings it there.
    representatives: Vec<Option<Board>>,
}

impl Group {
    pub fn generated_by(moves: impl Iterator<Item = Board>, cells: usize) -> Self {
        let empty = Level { generators: Vec::new(), representatives: vec![None; cells] };
        let mut group = Self { cells, levels: vec![empty; cells], order: 1 };
        for (cell, level) in group.levels.iter_mut().enumerate() {
            level.representatives[cell] = Some(Board::identity(cells));
        }
        moves.for_each(|member| group.add_generator(0, member));
        let choices = |level: &Level| level.representatives.iter().flatten().count() as u64;
        group.order = group.levels.iter().map(choices).product();
        group
    }

    pub fn contains(&self, board: Board) -> bool {
        self.holds_from(0, board)
    }

    pub fn sample(&self, random: &mut Random) -> Board {
        self.levels.iter().fold(Board::identity(self.cells), |product, level| {
            let choices = || level.representatives.iter().flatten();
            let choice = choices().nth(random.below(choices().count()));
            choice.map_or(product, |&factor| product.gathered(factor, self.cells))
        })
    }

    fn holds_from(&self, first_cell: usize, board: Board) -> bool {
        (first_cell..self.cells).try_fold(board, |rest, cell| self.divide(cell, rest)).is_some()
    }

    /// What is left of the board once its tile at `cell` is accounted for.
    fn divide(&self, cell: usize, board: Board) -> Option<Board> {
        let representative = self.levels[cell].representatives[usize::from(board.tile(cell))]?;
        Some(representative.inverse(self.cells).gathered(board, self.cells))
    }

    fn add_generator(&mut self, cell: usize, generator: Board) {
        if self.holds_from(cell, generator) {
            return;
        }
        self.levels[cell].generators.push(generator);
        for known in self.levels[cell].representatives.clone().into_iter().flatten() {
            self.add_member(cell, generator.gathered(known, self.cells));
        }
    }

    fn add_member(&mut self, cell: usize, member: Board) {
        if let Some(rest) = self.divide(cell, member) {
            return self.add_generator(cell + 1, rest);
        }
        self.levels[cell].representatives[usize::from(member.tile(cell))] = Some(member);
        for generator in self.levels[cell].generators.clone() {
            self.add_member(cell, generator.gathered(member, self.cells));
        }
    }
}
