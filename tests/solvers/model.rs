//! Slow and obvious models of the puzzles, sharing no code with the solvers.

use std::collections::{HashMap, VecDeque};

pub const EIGHT_GOAL: [u8; 9] = *b"12345678x";
pub const DEEPEST_BOARDS: [[u8; 9]; 2] = [*b"8672543x1", *b"64785x321"];

/// A seeded xorshift generator.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % limit as u64) as usize
    }

    pub fn shuffled<const N: usize>(&mut self, mut items: [u8; N]) -> [u8; N] {
        for i in 1..N {
            items.swap(i, self.below(i + 1));
        }
        items
    }
}

/// Every order of the ascending `items`, lexicographically.
pub fn permutations<const N: usize>(items: [u8; N]) -> impl Iterator<Item = [u8; N]> {
    std::iter::successors(Some(items), |&(mut items)| {
        let pivot = (0..N - 1).rfind(|&i| items[i] < items[i + 1])?;
        let larger = (0..N).rfind(|&i| items[i] > items[pivot])?;
        items.swap(pivot, larger);
        items[pivot + 1..].reverse();
        Some(items)
    })
}

/// One move of the blank, `x`, unless it is illegal.
pub fn slide<const N: usize>(mut board: [u8; N], letter: char) -> Option<[u8; N]> {
    let side = N.isqrt();
    let blank = board.iter().position(|&symbol| symbol == b'x')?;
    let other = match letter {
        'u' if blank >= side => blank - side,
        'd' if blank + side < N => blank + side,
        'l' if blank % side != 0 => blank - 1,
        'r' if blank % side != side - 1 => blank + 1,
        _ => return None,
    };
    board.swap(blank, other);
    Some(board)
}

pub fn magic_move(board: [u8; 8], letter: char) -> Option<[u8; 8]> {
    let sources = match letter {
        'A' => b"87654321",
        'B' => b"41236785",
        'C' => b"17245368",
        _ => return None,
    };
    Some(sources.map(|source| board[usize::from(source - b'1')]))
}

/// The least of the shortest paths from `start` to each board that it can reach.
pub fn least_paths<const N: usize>(
    start: [u8; N],
    letters: &str,
    play: fn([u8; N], char) -> Option<[u8; N]>,
) -> HashMap<[u8; N], String> {
    let mut paths = HashMap::from([(start, String::new())]);
    let mut queue = VecDeque::from([(start, String::new())]);
    while let Some((board, path)) = queue.pop_front() {
        for letter in letters.chars() {
            if let Some(next) = play(board, letter).filter(|next| !paths.contains_key(next)) {
                paths.insert(next, format!("{path}{letter}"));
                queue.push_back((next, format!("{path}{letter}")));
            }
        }
    }
    paths
}

pub fn text(symbols: &[u8]) -> String {
    String::from_utf8(symbols.to_vec()).unwrap()
}

/// A solver's whole output.
pub type Run = fn(&[u8], &mut Vec<u8>) -> std::io::Result<()>;

pub fn output_of(run: Run, input: &str) -> String {
    let mut output = Vec::new();
    run(input.as_bytes(), &mut output).unwrap();
    text(&output)
}

/// The solved board, the deepest boards and a seeded sample.
pub fn eight_sample(count: usize) -> Vec<[u8; 9]> {
    let mut random = Random(1077);
    let sample = (0..count).map(|_| random.shuffled(EIGHT_GOAL));
    sample.chain([EIGHT_GOAL]).chain(DEEPEST_BOARDS).collect()
}

/// Asserts that a solver prints a shortest path, or `unsolvable`, for each board.
pub fn assert_solves_eight(run: Run, boards: &[[u8; 9]]) {
    let lines = boards.iter().flat_map(|board| {
        let mut line = board.map(|symbol| [symbol, b' ']);
        line[8][1] = b'\n';
        line.into_iter().flatten()
    });
    let output = output_of(run, &text(&lines.collect::<Vec<_>>()));
    assert_eq!(output.lines().count(), boards.len());
    let shortest = least_paths(EIGHT_GOAL, "dlru", slide);
    for (board, answer) in boards.iter().zip(output.lines()) {
        let is_right = shortest.get(board).map_or(answer == "unsolvable", |path| {
            answer.len() == path.len() && answer.chars().try_fold(*board, slide) == Some(EIGHT_GOAL)
        });
        assert!(is_right, "{} got {answer:?}", text(board));
    }
}
