//! The packed boards, tables and group theory against a naive model on vectors.

use std::collections::{HashMap, HashSet, VecDeque};

use proptest::prelude::*;

use super::{testing::*, *};
use crate::random::Random;

type Tiles = Vec<u8>;

/// The least shortest path from the start to everything reachable.
fn naive_paths(
    start: Tiles,
    step: impl Fn(&Tiles, u8) -> Option<Tiles>,
    letters: &[u8],
) -> HashMap<Tiles, Vec<u8>> {
    let mut paths = HashMap::from([(start.clone(), Vec::new())]);
    let mut queue = VecDeque::from([start]);
    while let Some(tiles) = queue.pop_front() {
        for &letter in letters {
            if let Some(next) = step(&tiles, letter).filter(|next| !paths.contains_key(next)) {
                paths.insert(next.clone(), [&paths[&tiles][..], &[letter]].concat());
                queue.push_back(next);
            }
        }
    }
    paths
}

fn agrees_with_model(puzzle: &Puzzle, start: Tiles, step: impl Fn(&Tiles, u8) -> Option<Tiles>) {
    let paths = naive_paths(start.clone(), step, puzzle.letters());
    assert_eq!(puzzle.moves.reachable_states(), paths.len() as u64);
    let mut random = Random::new(1);
    let reachable = paths.keys().map(|tiles| tiles.iter().copied().collect::<Board>());
    for target in reachable.chain((0..50).map(|_| puzzle.moves.shuffled(&mut random))) {
        let query = Query { start: start.iter().copied().collect(), target };
        let expected = paths.get(&target.tiles(start.len()).collect::<Tiles>());
        assert_eq!(puzzle.is_solvable(query), expected.is_some());
        assert_eq!(puzzle.solve(query).as_ref(), expected);
    }
}

fn shuffled(cells: u8) -> impl Strategy<Value = Tiles> {
    Just(Vec::from_iter(0..cells)).prop_shuffle()
}

fn spelled(tiles: &[u8]) -> String {
    tiles.iter().map(|tile| char::from(b'a' + tile)).collect()
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn permutation_puzzles_match_the_model(moves in proptest::collection::vec(shuffled(6), 1..4), start in shuffled(6)) {
        let named: Vec<String> = moves.iter().zip('A'..).map(|(sources, letter)| format!("{letter}: {}", spelled(sources))).collect();
        let puzzle = define(&format!("goal: abcdef, given: start_and_target, permute: {{{}}}", named.join(", "))).unwrap();
        agrees_with_model(&puzzle, start, |tiles, letter| {
            Some(moves[usize::from(letter - b'A')].iter().map(|&source| tiles[usize::from(source)]).collect())
        });
    }

    #[test]
    fn sliding_puzzles_match_the_model(columns in 2..4usize, start in shuffled(6)) {
        let slide = "{u: up, d: down, l: left, r: right}";
        let puzzle = define(&format!("goal: abcdef, blank: c, grid: {}x{columns}, slide: {slide}", 6 / columns)).unwrap();
        agrees_with_model(&puzzle, start, |tiles, letter| {
            let from = tiles.iter().position(|&tile| tile == 2)?;
            let to = match letter {
                b'u' => from.checked_sub(columns)?,
                b'd' => Some(from + columns).filter(|&to| to < 6)?,
                b'l' => (from % columns > 0).then(|| from - 1)?,
                _ => Some(from + 1).filter(|to| to % columns > 0)?,
            };
            let mut next = tiles.clone();
            next.swap(from, to);
            Some(next)
        });
    }
}

#[test]
fn the_published_depth_counts_hold() {
    let sizes = |puzzle: &Puzzle| {
        Vec::from_iter(puzzle.table(puzzle.goal()).unwrap().levels.iter().map(Vec::len))
    };
    // OEIS A089473.
    let eight_counts = [
        1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529,
        10878, 16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2,
    ];
    assert_eq!(sizes(&eight()), eight_counts);
    let magic_counts = sizes(&magic());
    assert_eq!((magic_counts.len() - 1, magic_counts.iter().sum()), (22, 40_320));
}

#[test]
fn a_proof_has_every_state_once() {
    let (queries, covers) = eight().every_query().unwrap();
    assert_eq!((HashSet::<_>::from_iter(&queries).len(), queries.len()), (362_880, 362_880));
    assert_eq!(covers, "all 362,880 boards");

    let puzzle = magic();
    let (queries, _) = puzzle.every_query().unwrap();
    let targets = |from_goal: bool| {
        HashSet::<_>::from_iter(
            queries
                .iter()
                .filter(|query| (query.start == puzzle.goal()) == from_goal)
                .map(|query| query.target),
        )
    };
    assert_eq!((queries.len(), targets(true).len()), (80_640, 40_320));
    assert!(targets(false).len() > 40_300);

    assert_eq!(eight_counts().every_query().unwrap().0.len(), 181_440);
    assert!(fifteen().every_query().unwrap_err().contains("20,922,789,888,000 states"));
}

#[test]
fn definitions_that_cannot_work_are_refused() {
    let slide = "slide: {u: up, d: down, l: left, r: right}";
    for (keys, cause) in [
        ("goal: abc, permute: {A: aab}", "tile a appears twice"),
        ("goal: abc, permute: {A: ab}", "move `A` is no permutation"),
        ("goal: abc, permute: {AB: bac}", "one ASCII letter"),
        ("goal: aab, permute: {A: aba}", "tile `a` twice"),
        ("goal: abcdefghijklmnopq, permute: {}", "17 tiles"),
        ("goal: abc", "exactly one of"),
        (
            "goal: abcdefghijk, permute: {A: bacdefghijk, B: bcdefghijka}, require: shortest",
            "39,916,800 states",
        ),
        (
            &format!("goal: abcdefghijklmnop, blank: p, grid: 4x4, {slide}, require: least"),
            "table of distances",
        ),
        (&format!("goal: abcd, blank: d, {slide}"), "at least 2x2"),
        (&format!("goal: abcd, blank: z, grid: 2x2, {slide}"), "`blank`"),
        (&format!("goal: abcd, blank: d, grid: 2x3, {slide}"), "ROWSxCOLUMNS"),
        (
            "goal: abcd, blank: d, grid: 2x2, slide: {u: up, d: up, l: left, r: right}",
            "one letter each",
        ),
        ("goal: ab, permute: {A: ba}, answer: '{length}'", "require: shortest"),
        ("goal: ab, permute: {A: ba}, answer: '{path}'", "{case}, {length}, {moves}"),
        ("goal: ab, permute: {A: ba}, answer: '{moves}.'", "nothing after"),
        ("goal: ab, permute: {1: ba}, answer: '{length}{moves}'", "followed by a digit"),
        ("goal: ab, permute: {A: ba}, unsolvable: AA", "could also begin"),
        ("goal: ab, permute: {A: ba}, wrap: 3", "`wrap`"),
        ("goal: ab, permute: {A: ba}, require: best", "`any`, `shortest`, `least`"),
    ] {
        let refusal = define(keys).err().unwrap_or_else(|| panic!("{keys} was accepted"));
        assert!(refusal.contains(cause), "{keys}: {refusal}");
    }
}
