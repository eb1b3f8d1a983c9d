//! The code in `problems/common/`.

#[path = "../../problems/common/mod.rs"]
mod common;

use std::io::Read;

use crate::model::{self, EIGHT_GOAL, Random, permutations};
use common::eight::Board;
use common::eight_bfs::Search;
use common::eight_state::{Mover, STATE_COUNT, State};
use common::grid::Move;
use common::input::Input;
use common::path::{Path, Speller};
use common::{cantor, magic_board, parity, split_rank};

fn ascending<const N: usize>() -> [u8; N] {
    std::array::from_fn(|i| i as u8)
}

#[test]
fn rank_and_unrank_are_inverse_and_lexicographic() {
    fn check<const N: usize>() {
        assert_eq!(permutations(ascending::<N>()).count(), cantor::factorial(N));
        for (rank, permutation) in permutations(ascending::<N>()).enumerate() {
            assert_eq!(cantor::rank(permutation), rank);
            assert_eq!(cantor::unrank(rank), permutation);
        }
    }
    check::<8>();
    check::<9>();
}

#[test]
fn parity_agrees_with_counting_inversions() {
    let mut random = Random(1);
    for _ in 0..1000 {
        let items = random.shuffled(ascending::<16>());
        let pairs = (0..16).flat_map(|j| (0..j).map(move |i| (i, j)));
        let inversions = pairs.filter(|&(i, j)| items[i] > items[j]).count();
        assert_eq!(parity::is_odd(items), inversions % 2 == 1);
    }
}

#[test]
fn incremental_rank_equals_full_rank() {
    let mover = Mover::new();
    let state = |symbols| State::of(Board::parse(symbols));
    for symbols in permutations(EIGHT_GOAL) {
        for step in Move::ALL {
            let expected = model::slide(symbols, char::from(step.letter())).unwrap_or(symbols);
            assert_eq!(mover.apply(state(symbols), step), state(expected));
        }
    }
}

#[test]
fn solvable_boards_fill_the_indices() {
    let boards = permutations(EIGHT_GOAL).map(Board::parse);
    let solvable = boards.filter(|board| board.is_solvable());
    let mut indices: Vec<_> = solvable.map(|board| State::of(board).index()).collect();
    indices.sort_unstable();
    assert!(indices.into_iter().eq(0..STATE_COUNT));
}

#[test]
fn depth_counts_match_oeis_a089473() {
    let mover = Mover::new();
    let mut search = Search::new(&mover, State::GOAL, 0_u8, u8::MAX);
    while search.advance(|label, _| label + 1) {}
    let mut counts = [0; 32];
    for board in permutations(EIGHT_GOAL).map(Board::parse) {
        if board.is_solvable() {
            counts[usize::from(search.label(State::of(board)))] += 1;
        }
    }
    let expected = [
        1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529,
        10878, 16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2,
    ];
    assert_eq!(counts, expected);
}

#[test]
fn every_spelling_of_the_blank_is_read_in_every_cell() {
    for symbol in *b"xX0" {
        for blank in 0..9 {
            let mut symbols = b"12345678".to_vec();
            symbols.insert(blank, symbol);
            assert_eq!(Board::parse(symbols.try_into().unwrap()), Board::in_order(blank));
        }
    }
}

#[test]
fn paths_of_every_length_are_spelled() {
    let (speller, mut random) = (Speller::new(b"0123"), Random(2));
    for length in 0..=31 {
        let steps: Vec<_> = (0..length).map(|_| random.below(4)).collect();
        let path = steps.iter().copied().fold(Path::EMPTY, Path::append);
        assert_eq!(steps.iter().copied().rfold(Path::EMPTY, Path::prepend), path);
        let mut text = Vec::new();
        speller.spell(path, &mut text);
        assert!(text.iter().map(|digit| usize::from(digit - b'0')).eq(steps));
    }
}

#[test]
fn input_takes_any_spacing_and_any_split_between_reads() {
    for gap in ["", " ", "  ", "\t"] {
        for newline in ["\n", "\r\n", " \n\n"] {
            let lines = ["23415x768", "12345678x", "x87654321"];
            let spaced =
                lines.map(|line| line.chars().map(String::from).collect::<Vec<_>>().join(gap));
            let text = format!("30{newline}{}", spaced.join(newline));
            for split in 0..=text.len() {
                let (first, second) = text.as_bytes().split_at(split);
                let mut input = Input::new(first.chain(second));
                assert_eq!(input.number(), Some(30));
                let mut boards = [[0; 9]; 4];
                assert_eq!(input.fill(&mut boards), 3);
                assert!(boards[..3].iter().map(|board| model::text(board)).eq(lines));
            }
        }
    }
}

#[test]
fn split_rank_is_the_lexicographic_rank() {
    let ranks = split_rank::SplitRank::build();
    for (rank, items) in permutations(magic_board::IN_ORDER).enumerate() {
        assert_eq!(ranks.rank(u64::from_le_bytes(items)), rank);
    }
}
