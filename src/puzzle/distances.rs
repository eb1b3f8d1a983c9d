//! The distance from every board to one goal, by a breadth-first search backwards.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{
    board::Board,
    moves::{Moves, State},
};

pub struct Distances {
    steps: FxHashMap<Board, Step>,
    /// The boards at each distance.
    pub levels: Vec<Vec<Board>>,
}

#[derive(Clone, Copy)]
struct Step {
    depth: u32,
    /// The least move that leads one closer.
    first_move: u8,
}

impl Distances {
    pub fn to(goal: State, moves: &Moves) -> Self {
        let mut steps = FxHashMap::default();
        steps.reserve(moves.reachable_states() as usize);
        steps.insert(goal.board, Step { depth: 0, first_move: 0 });
        let mut levels = Vec::new();
        let mut frontier = vec![goal];
        while !frontier.is_empty() {
            levels.push(frontier.iter().map(|state| state.board).collect());
            let mut next = Vec::new();
            // With the moves outermost, a board is first found through its least one.
            for number in 0..moves.letters().len() {
                for earlier in frontier.iter().filter_map(|&state| moves.step_back(state, number)) {
                    if let Entry::Vacant(slot) = steps.entry(earlier.board) {
                        slot.insert(Step { depth: levels.len() as u32, first_move: number as u8 });
                        next.push(earlier);
                    }
                }
            }
            frontier = next;
        }
        Self { steps, levels }
    }

    pub fn depth(&self, board: Board) -> Option<usize> {
        self.steps.get(&board).map(|step| step.depth as usize)
    }

    pub fn least_path(&self, moves: &Moves, mut state: State) -> Option<impl Iterator<Item = u8>> {
        let depth = self.depth(state.board)?;
        Some((0..depth).map_while(move |_| {
            let number = usize::from(self.steps.get(&state.board)?.first_move);
            state = moves.step(state, number)?;
            Some(moves.letters()[number])
        }))
    }
}
