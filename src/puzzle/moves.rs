//! The two kinds of move: sliding a blank on a grid, and permuting the cells.

use super::{
    board::{Board, MOST_CELLS, Query},
    group::Group,
};
use crate::model::MoveView;
use crate::random::Random;

const NONE: u8 = u8::MAX;

/// A board and where its blank is; cell 0 in a puzzle without one.
#[derive(Clone, Copy, PartialEq)]
pub struct State {
    pub board: Board,
    pub blank_cell: u8,
}

/// How far a list of letters got.
pub struct Walk {
    pub reached: Board,
    pub played: usize,
    pub stop: Option<Stop>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    UnknownLetter,
    OffBoard,
}

/// Where a solution that forgets the ends of the rows lets the blank go from there.
#[derive(Clone, Copy, PartialEq)]
pub enum RowEnd {
    NextRow,
    SameRow,
}

/// Moves are numbered in the order of their letters, which is the order of "least".
pub struct Moves {
    cells: usize,
    letters: Vec<u8>,
    number_of: [u8; 256],
    kind: Kind,
}

enum Kind {
    Slide(Slides),
    Permute { forward: Vec<Shuffle>, backward: Vec<Shuffle>, group: Group },
}

struct Slides {
    columns: usize,
    blank: u8,
    offsets: [[i8; 2]; 4],
    opposites: [usize; 4],
    neighbours: [[u8; 4]; MOST_CELLS],
}

/// A permutation as a few masked rotations: cells that travel equally far go together.
struct Shuffle(Vec<(u64, u32)>);

impl Shuffle {
    fn new(sources: Board, cells: usize) -> Self {
        let mut masks = [0u64; MOST_CELLS];
        for (cell, source) in sources.tiles(cells).map(usize::from).enumerate() {
            masks[(MOST_CELLS + cell - source) % MOST_CELLS] |= 15 << (4 * source);
        }
        Self(masks.into_iter().zip((0..).step_by(4)).filter(|&(mask, _)| mask != 0).collect())
    }

    fn apply(&self, board: Board) -> Board {
        Board(
            self.0.iter().fold(0, |word, &(mask, turn)| word | (board.0 & mask).rotate_left(turn)),
        )
    }
}

impl Moves {
    /// `slides` holds each of the four directions once, in the order of the letters.
    pub fn sliding(rows: usize, columns: usize, blank: u8, slides: [(u8, [i8; 2]); 4]) -> Self {
        let offsets = slides.map(|(_, offset)| offset);
        let neighbours = std::array::from_fn(|cell| {
            offsets.map(|[down, right]| {
                let row = (cell / columns).wrapping_add_signed(down.into());
                let column = (cell % columns).wrapping_add_signed(right.into());
                if row < rows && column < columns { (row * columns + column) as u8 } else { NONE }
            })
        });
        let opposites = offsets.map(|[down, right]| {
            offsets.iter().position(|&other| other == [-down, -right]).unwrap_or_default()
        });
        let kind = Kind::Slide(Slides { columns, blank, offsets, opposites, neighbours });
        Self::new(rows * columns, slides.map(|(letter, _)| letter).to_vec(), kind)
    }

    /// Each move is given by what it makes of the goal, in the order of the letters.
    pub fn permuting(cells: usize, moves: &[(u8, Board)]) -> Self {
        let results = || moves.iter().map(|&(_, result)| result);
        let kind = Kind::Permute {
            forward: results().map(|result| Shuffle::new(result, cells)).collect(),
            backward: results().map(|result| Shuffle::new(result.inverse(cells), cells)).collect(),
            group: Group::generated_by(results(), cells),
        };
        Self::new(cells, moves.iter().map(|&(letter, _)| letter).collect(), kind)
    }

    fn new(cells: usize, letters: Vec<u8>, kind: Kind) -> Self {
        let mut number_of = [NONE; 256];
        for (number, &letter) in letters.iter().enumerate() {
            number_of[usize::from(letter)] = number as u8;
        }
        Self { cells, letters, number_of, kind }
    }

    pub fn cells(&self) -> usize {
        self.cells
    }

    pub fn letters(&self) -> &[u8] {
        &self.letters
    }

    fn slides(&self) -> Option<&Slides> {
        match &self.kind {
            Kind::Slide(slides) => Some(slides),
            Kind::Permute { .. } => None,
        }
    }

    pub fn blank(&self) -> Option<u8> {
        self.slides().map(|slides| slides.blank)
    }

    pub fn opposite(&self, letter: u8) -> u8 {
        let number = usize::from(self.number_of[usize::from(letter)]);
        let opposite = self.slides().and_then(|slides| slides.opposites.get(number));
        opposite.map_or(letter, |&number| self.letters[number])
    }

    pub fn arrangements(&self) -> u64 {
        (1..=self.cells as u64).product()
    }

    pub fn reachable_states(&self) -> u64 {
        match &self.kind {
            Kind::Slide(_) => self.arrangements() / 2,
            Kind::Permute { group, .. } => group.order,
        }
    }

    pub fn state(&self, board: Board) -> State {
        State { board, blank_cell: self.blank().map_or(0, |blank| board.cell_of(blank)) }
    }

    /// The start, with the tiles renamed so that the target is the identity. Moves act on
    /// cells, so the same paths solve it.
    pub fn relabelled(&self, query: Query) -> State {
        let start = self.state(query.start);
        if query.target == Board::identity(self.cells) {
            return start;
        }
        State { board: query.target.inverse(self.cells).gathered(query.start, self.cells), ..start }
    }

    #[inline]
    pub fn step(&self, state: State, number: usize) -> Option<State> {
        match &self.kind {
            Kind::Slide(slides) => {
                let from = usize::from(state.blank_cell);
                let to = slides.neighbours[from][number];
                (to != NONE)
                    .then(|| State { board: state.board.swapped(from, to.into()), blank_cell: to })
            }
            Kind::Permute { forward, .. } => {
                Some(State { board: forward[number].apply(state.board), ..state })
            }
        }
    }

    /// The state from which the move leads to this one.
    #[inline]
    pub fn step_back(&self, state: State, number: usize) -> Option<State> {
        match &self.kind {
            Kind::Slide(slides) => self.step(state, slides.opposites[number]),
            Kind::Permute { backward, .. } => {
                Some(State { board: backward[number].apply(state.board), ..state })
            }
        }
    }

    pub fn play(&self, start: Board, letters: &[u8]) -> Walk {
        let mut state = self.state(start);
        for (played, &letter) in letters.iter().enumerate() {
            let stopped = |stop| Walk { reached: state.board, played, stop: Some(stop) };
            state = match self.number_of[usize::from(letter)] {
                NONE => return stopped(Stop::UnknownLetter),
                number => match self.step(state, number.into()) {
                    Some(next) => next,
                    None => return stopped(Stop::OffBoard),
                },
            };
        }
        Walk { reached: state.board, played: letters.len(), stop: None }
    }

    pub fn play_past_rows(&self, start: Board, letters: &[u8], end: RowEnd) -> Option<Board> {
        let Slides { columns, blank, offsets, .. } = self.slides()?;
        let (columns, cells) = (*columns as isize, self.cells as isize);
        letters.iter().try_fold(start, |board, &letter| {
            let offset = offsets.get(usize::from(self.number_of[usize::from(letter)]))?;
            let ([down, right], from) = (offset.map(isize::from), board.cell_of(*blank) as isize);
            let column = match end {
                RowEnd::NextRow => from % columns + right,
                RowEnd::SameRow => (from + right).rem_euclid(columns),
            };
            let to = (from / columns + down) * columns + column;
            (0..cells).contains(&to).then(|| board.swapped(from as usize, to as usize))
        })
    }

    pub fn inversions(&self, query: Query) -> usize {
        let state = self.relabelled(query);
        let blank = self.slides().map(|_| state.board.tile(state.blank_cell.into()));
        let mut seen = 0u32;
        let tiles = state.board.tiles(self.cells).filter(|&tile| Some(tile) != blank);
        tiles.fold(0, |count, tile| {
            seen |= 1 << tile;
            count + (seen >> (tile + 1)).count_ones() as usize
        })
    }

    pub fn connects(&self, query: Query) -> bool {
        match &self.kind {
            // A vertical move carries one tile past `columns - 1` others; nothing else
            // changes the order of the tiles.
            Kind::Slide(slides) => {
                let row = |board: Board| usize::from(board.cell_of(slides.blank)) / slides.columns;
                let passed = row(query.start).abs_diff(row(query.target)) * (slides.columns - 1);
                (self.inversions(query) + passed).is_multiple_of(2)
            }
            Kind::Permute { group, .. } => {
                group.order == self.arrangements() || group.contains(self.relabelled(query).board)
            }
        }
    }

    /// For a relabelled state, a number of moves that no solution can beat: on a grid, the
    /// tiles' Manhattan distances.
    pub fn lower_bound(&self, state: State) -> usize {
        let Some(&Slides { columns, .. }) = self.slides() else { return 0 };
        let cells = state.board.tiles(self.cells).map(usize::from).enumerate();
        cells
            .filter(|&(cell, _)| cell != usize::from(state.blank_cell))
            .map(|(cell, home)| {
                let (cell, home, columns) = (cell as u8, home as u8, columns as u8);
                (cell / columns).abs_diff(home / columns)
                    + (cell % columns).abs_diff(home % columns)
            })
            .map(usize::from)
            .sum()
    }

    pub fn shuffled(&self, random: &mut Random) -> Board {
        let cells = (1..self.cells).rev();
        cells.fold(Board::identity(self.cells), |board, last| {
            board.swapped(last, random.below(last + 1))
        })
    }

    /// A uniform choice among the boards from which the target can be reached.
    pub fn connected_to(&self, target: Board, random: &mut Random) -> Board {
        match &self.kind {
            Kind::Permute { group, .. } => target.gathered(group.sample(random), self.cells),
            Kind::Slide(_) => loop {
                let start = self.shuffled(random);
                if self.connects(Query { start, target }) {
                    return start;
                }
            },
        }
    }

    pub fn views(&self) -> Vec<MoveView> {
        let goal = Board::identity(self.cells);
        let view = |(number, &letter): (usize, &u8)| MoveView {
            letter: letter.into(),
            slide: self.slides().map(|slides| slides.offsets[number]),
            takes_from: self
                .slides()
                .is_none()
                .then(|| self.play(goal, &[letter]).reached.tiles(self.cells).collect()),
        };
        self.letters.iter().enumerate().map(view).collect()
    }
}
