//! Breadth-first search for the shortest, then lexicographically least, path to every state.
//!
//! A first-in first-out queue that tries the moves in order holds each level sorted by path,
//! so the first path to reach a state is its least.
//!
//! Constraints: those of [`Path`]. Cost: `MOVES` steps and eight bytes for each state.

use std::hint::select_unpredictable;

use super::path::Path;

/// The queue makes room for the neighbours of this many states at a time.
const BATCH_SIZE: usize = 256;

/// Returns the paths from `start` by `index`, which must number the states below `state_count`.
/// `neighbours` lists the result of each move, or the state itself where a move is illegal.
pub fn least_paths<State: Copy, const MOVES: usize>(
    start: State,
    state_count: usize,
    index: impl Fn(State) -> usize,
    neighbours: impl Fn(State) -> [State; MOVES],
) -> Vec<Path> {
    let mut paths = vec![Path::NONE; state_count];
    paths[index(start)] = Path::EMPTY;
    // Room that is never touched costs nothing, whereas growing a level would copy it.
    let [mut level, mut next_level] = [(); 2].map(|()| Vec::with_capacity(state_count / 4));
    level.push(start);
    while !level.is_empty() {
        next_level.clear();
        for batch in level.chunks(BATCH_SIZE) {
            let mut count = next_level.len();
            next_level.resize(count + MOVES * batch.len(), start);
            let (paths, slots) = (paths.as_mut_slice(), next_level.as_mut_slice());
            for &state in batch {
                let path = paths[index(state)];
                for (step, child) in neighbours(state).into_iter().enumerate() {
                    // Whether a state is new is unpredictable, so nothing branches on it.
                    let known = &mut paths[index(child)];
                    let is_new = *known == Path::NONE;
                    *known = select_unpredictable(is_new, path.append(step), *known);
                    slots[count] = child;
                    count += usize::from(is_new);
                }
            }
            next_level.truncate(count);
        }
        std::mem::swap(&mut level, &mut next_level);
    }
    paths
}
