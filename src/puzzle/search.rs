//! Bounded searches for spaces too large for a table.

use super::{
    board::Board,
    moves::{Moves, State},
};
use crate::random::Random;

/// A failure's report waits for this search, so it gives up after a few tens of milliseconds.
const MOST_NODES: usize = 600_000;

/// IDA* from a relabelled state to the identity.
pub fn least_path(moves: &Moves, start: State) -> Option<Vec<u8>> {
    let mut search = Search { moves, nodes: 0, path: Vec::new() };
    let mut allowed = moves.lower_bound(start);
    while search.nodes < MOST_NODES {
        if search.reaches_goal(start, start, allowed) {
            search.path.reverse();
            return Some(search.path);
        }
        allowed += 1;
    }
    None
}

struct Search<'a> {
    moves: &'a Moves,
    nodes: usize,
    path: Vec<u8>,
}

impl Search<'_> {
    fn reaches_goal(&mut self, state: State, previous: State, allowed: usize) -> bool {
        self.nodes += 1;
        if state.board == Board::identity(self.moves.cells()) {
            return true;
        }
        if self.nodes > MOST_NODES || allowed == 0 || self.moves.lower_bound(state) > allowed {
            return false;
        }
        for (number, &letter) in self.moves.letters().iter().enumerate() {
            let next = self.moves.step(state, number).filter(|&next| next != previous);
            if next.is_some_and(|next| self.reaches_goal(next, state, allowed - 1)) {
                self.path.push(letter);
                return true;
            }
        }
        false
    }
}

/// A state at most `length` moves from the goal, by a walk that avoids turning back.
pub fn wander(moves: &Moves, goal: State, length: usize, random: &mut Random) -> State {
    let (mut previous, mut state) = (goal, goal);
    for _ in 0..length {
        let onward: Vec<State> =
            predecessors(moves, state).filter(|&next| next != previous).collect();
        if !onward.is_empty() {
            (previous, state) = (state, random.pick(&onward));
        }
    }
    state
}

/// A state exactly `depth` moves from the goal. Its walk gives an upper bound, and either the
/// lower bound or a search shows that no path is shorter.
pub fn at_exact_depth(
    moves: &Moves,
    goal: State,
    depth: usize,
    random: &mut Random,
) -> Option<State> {
    if moves.blank().is_none() {
        let mut candidates = (0..20).map(|_| wander(moves, goal, depth, random));
        return candidates
            .find(|&state| least_path(moves, state).is_some_and(|path| path.len() == depth));
    }
    (0..200).find_map(|_| climb(moves, goal, depth, &mut 2000, random))
}

/// Walks `remaining` moves, each of which raises the lower bound.
fn climb(
    moves: &Moves,
    state: State,
    remaining: usize,
    budget: &mut usize,
    random: &mut Random,
) -> Option<State> {
    if remaining == 0 {
        return Some(state);
    }
    *budget = budget.checked_sub(1)?;
    let height = moves.lower_bound(state);
    let mut higher: Vec<State> =
        predecessors(moves, state).filter(|&next| moves.lower_bound(next) > height).collect();
    random.shuffle(&mut higher);
    higher.into_iter().find_map(|next| climb(moves, next, remaining - 1, budget, random))
}

fn predecessors(moves: &Moves, state: State) -> impl Iterator<Item = State> {
    (0..moves.letters().len()).filter_map(move |number| moves.step_back(state, number))
}
