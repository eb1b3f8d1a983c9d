use std::collections::HashSet;

use crate::{
    puzzle::{Puzzle, Recipe, testing::*},
    random::Random,
};

fn generated(
    puzzle: &Puzzle,
    queries: usize,
    depth: Option<usize>,
    unsolvable: Option<f64>,
) -> Result<Vec<crate::puzzle::Query>, String> {
    puzzle.generate(Recipe { queries, depth, unsolvable }, &mut Random::new(9))
}

#[test]
fn whatever_is_generated_reads_back_unchanged() {
    for puzzle in all() {
        let mut inputs = puzzle.edge_cases(&mut Random::new(2));
        inputs.push(generated(&puzzle, puzzle.most_queries().min(100), None, None).unwrap());
        for queries in inputs {
            let text = puzzle.write_case(&queries);
            assert_eq!(puzzle.read_case(&text), Ok((queries, text.clone())));
        }
    }
}

#[test]
fn depths_are_exact() {
    for puzzle in all() {
        for depth in [0, 1, 2, 9, 21] {
            for query in
                generated(&puzzle, puzzle.most_queries().min(5), Some(depth), None).unwrap()
            {
                assert_eq!(puzzle.solve(query).unwrap().len(), depth);
            }
        }
        assert!(generated(&puzzle, 1, Some(46), None).unwrap_err().contains("the deepest is"));
    }
}

#[test]
fn the_share_of_unsolvable_boards_is_exact() {
    let puzzle = eight();
    for (share, count) in [(0.0, 0), (0.25, 50), (1.0, 200)] {
        let queries = generated(&puzzle, 200, None, Some(share)).unwrap();
        assert_eq!(queries.iter().filter(|&&query| !puzzle.is_solvable(query)).count(), count);
    }
    assert!(generated(&magic(), 1, None, Some(0.5)).is_err());
}

#[test]
fn uniform_boards_are_evenly_spread() {
    // These moves reach only 24 of the 120 arrangements.
    let puzzle = define("goal: abcde, permute: {A: bacde, B: bcdae}, queries: until_eof").unwrap();
    let queries = generated(&puzzle, 24_000, None, None).unwrap();
    let boards = HashSet::<_>::from_iter(&queries);
    assert_eq!(boards.len(), 24);
    assert!(boards.iter().all(|&board| {
        (880..1120).contains(&queries.iter().filter(|&query| query == board).count())
    }));
}

#[test]
fn edge_cases_put_the_blank_in_every_cell() {
    let puzzle = single_eight();
    let cases = puzzle.edge_cases(&mut Random::new(3)).concat();
    assert_eq!(cases[0].start, puzzle.goal());
    assert_eq!(
        HashSet::<_>::from_iter(cases.iter().map(|query| puzzle.spell(query.start).find('x')))
            .len(),
        9
    );
    assert_eq!(cases.iter().filter(|&&query| puzzle.distance(query) == Some(31)).count(), 2);
    assert!(cases.iter().any(|&query| !puzzle.is_solvable(query)));
}
