//! Breadth-first search over the 3×3 boards, one level at a time.
//!
//! A level is kept as lists of ranks, one for each cell of the blank and move that led there.
//! A whole list takes the same move at once, so the inner loop has no branch to mispredict,
//! and the move that would undo the last one is never tried.
//!
//! Cost: about 300,000 moves for all 181,440 states, and one `Label` for each state.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::eight_state::{Mover, STATE_COUNT, STATES_PER_CELL, State};
use super::grid::Move;

#[derive(Default)]
struct Level {
    ranks: Vec<u16>,
    /// The parts of `ranks`, by the blank's cell and then by the last move.
    lists: [[Range<usize>; 4]; 9],
}

/// Gives a label to each state that it reaches.
pub struct Search<'a, Label> {
    mover: &'a Mover,
    labels: Vec<Label>,
    unreached: Label,
    level: Level,
    next_level: Level,
}

impl<'a, Label: Copy + PartialEq> Search<'a, Label> {
    /// Gives `label` to the start, and `unreached` to every other state.
    pub fn new(mover: &'a Mover, start: State, label: Label, unreached: Label) -> Self {
        let mut labels = vec![unreached; STATE_COUNT];
        labels[start.index()] = label;
        // Room that is never touched costs nothing, whereas growing a list would copy it.
        let [mut level, next_level] = [(); 2]
            .map(|()| Level { ranks: Vec::with_capacity(STATE_COUNT / 4), ..Level::default() });
        // No move led to the start: list it under all four, so that no first move is ruled out.
        level.ranks.push(start.rank);
        level.lists[start.blank].fill(0..1);
        Self { mover, labels, unreached, level, next_level }
    }

    #[inline]
    pub fn label(&self, state: State) -> Label {
        self.labels[state.index()]
    }

    /// Reaches the next level, and says whether it holds any state. `extend` makes a state's
    /// label from its parent's label and the move between them.
    pub fn advance(&mut self, extend: impl Fn(Label, Move) -> Label) -> bool {
        self.next_level.ranks.clear();
        self.next_level.lists = Default::default();
        for from in 0..9 {
            for step in Move::ALL {
                self.move_all(from, step, |label| extend(label, step));
            }
        }
        std::mem::swap(&mut self.level, &mut self.next_level);
        !self.level.ranks.is_empty()
    }

    /// Makes one move from all the level's states that have the blank in the cell `from`.
    fn move_all(&mut self, from: usize, step: Move, extend: impl Fn(Label) -> Label) {
        let (&(to, ref rotation), unreached) = (self.mover.effect(from, step), self.unreached);
        let (by_blank, _) = self.labels.as_chunks_mut::<STATES_PER_CELL>();
        let Ok([parents, children]) = by_blank.get_disjoint_mut([from, to]) else {
            return; // The blank cannot go that way.
        };
        let is_sideways = matches!(step, Move::Left | Move::Right);
        let found = &mut self.next_level.ranks;
        let first = found.len();
        for last in Move::ALL.into_iter().filter(|&last| last != step.opposite()) {
            let ranks = &self.level.ranks[self.level.lists[from][last as usize].clone()];
            let mut count = found.len();
            found.resize(count + ranks.len(), 0);
            let slots = found.as_mut_slice();
            for &rank in ranks {
                let child = if is_sideways { rank } else { rotation.apply(rank) };
                // Unlike indexing, this costs nothing where `extend` ignores the parent.
                let parent = parents.get(State::place(rank)).copied().unwrap_or(unreached);
                let known = &mut children[State::place(child)];
                let is_new = *known == unreached;
                *known = select_unpredictable(is_new, extend(parent), *known);
                // Always write, and keep the entry only if the state is new.
                slots[count] = child;
                count += usize::from(is_new);
            }
            found.truncate(count);
        }
        self.next_level.lists[to][step as usize] = first..found.len();
    }
}
