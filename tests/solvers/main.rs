//! The bundled solvers against naive models. They are programs that the judge builds like
//! anyone's, and modules of this one test, so that clippy and rustfmt cover them too.
#![allow(dead_code, reason = "no solver's `main` is called")]
#![allow(clippy::duplicate_mod, reason = "each solver brings in the shared code for itself")]

mod model;
mod shared;

use model::*;

#[path = "../../problems/hdu1043/solutions/reverse_table.rs"]
mod hdu1043_reverse_table;
#[path = "../../problems/hdu1043/solutions/reverse_table_plain.rs"]
mod hdu1043_reverse_table_plain;
#[path = "../../problems/hdu1430/solutions/relabelled_table.rs"]
mod hdu1430_relabelled_table;
#[path = "../../problems/hdu3567/solutions/relabelled_tables.rs"]
mod hdu3567_relabelled_tables;
#[path = "../../problems/luogu-p1379/solutions/bfs.rs"]
mod luogu_p1379_bfs;
#[path = "../../problems/poj1077/solutions/forward_bfs.rs"]
mod poj1077_forward_bfs;
#[path = "../../problems/poj1077/solutions/ida_star.rs"]
mod poj1077_ida_star;
#[path = "../../problems/usaco-msquare/solutions/bfs.rs"]
mod usaco_msquare_bfs;
#[path = "../../problems/uva10181/solutions/ida_star.rs"]
mod uva10181_ida_star;

mod hdu1043_reverse_table_tests {
    use super::*;

    const RUN: Run = |source, sink| hdu1043_reverse_table::run(source, sink);

    #[test]
    fn walks_a_few_boards_and_the_deepest() {
        assert_solves_eight(RUN, &eight_sample(10_000));
    }

    #[test]
    fn solves_every_board() {
        assert_solves_eight(RUN, &permutations(EIGHT_GOAL).collect::<Vec<_>>());
    }
}

mod hdu1043_reverse_table_plain_tests {
    use super::*;

    const RUN: Run = |source, sink| hdu1043_reverse_table_plain::run(source, sink);

    #[test]
    fn solves_every_board() {
        assert_solves_eight(RUN, &permutations(EIGHT_GOAL).collect::<Vec<_>>());
    }
}

mod hdu1430_relabelled_table_tests {
    use super::*;

    const RUN: Run = |source, sink| hdu1430_relabelled_table::run(source, sink);

    #[test]
    fn answers_the_samples() {
        assert_eq!(output_of(RUN, "12345678\n17245368\n12345678\n82754631\n"), "C\nAC\n");
    }

    #[test]
    fn finds_the_least_path_to_every_state() {
        for start in [*b"12345678", *b"63728145"] {
            let paths = least_paths(start, "ABC", magic_move);
            assert_eq!(paths.len(), 40_320);
            assert_eq!(paths.values().map(String::len).max(), Some(22));
            let queries = paths.keys().map(|target| text(&start) + "\n" + &text(target) + "\n");
            let output = output_of(RUN, &queries.collect::<String>());
            assert!(output.lines().eq(paths.values()));
        }
    }
}

mod hdu3567_relabelled_tables_tests {
    use super::*;

    const RUN: Run = |source, sink| hdu3567_relabelled_tables::run(source, sink);

    #[test]
    fn answers_the_sample() {
        let input = "2\n12X453786\n12345678X\n564178X23\n7568X4123\n";
        assert_eq!(output_of(RUN, input), "Case 1: 2\ndd\nCase 2: 8\nurrulldr\n");
    }

    #[test]
    fn finds_the_least_path_from_a_corner_an_edge_and_the_centre() {
        for start in [*b"x21345678", *b"8672543x1", *b"5172x8463"] {
            let paths = least_paths(start, "dlru", slide);
            let (mut input, mut expected) = (format!("{}\n", paths.len()), String::new());
            for (case, (target, path)) in (1..).zip(&paths) {
                input += &format!("{}\n{}\n", text(&start), text(target));
                expected += &format!("Case {case}: {}\n{path}\n", path.len());
            }
            assert!(output_of(RUN, &input.to_uppercase()) == expected, "from {}", text(&start));
        }
    }
}

mod luogu_p1379_bfs_tests {
    use super::*;

    const RUN: Run = |source, sink| luogu_p1379_bfs::run(source, sink);

    #[test]
    fn answers_the_sample_and_the_solved_board() {
        assert_eq!(output_of(RUN, "283104765\n"), "4\n");
        assert_eq!(output_of(RUN, "123804765\n"), "0\n");
    }

    #[test]
    fn counts_the_fewest_moves() {
        let paths = least_paths(*b"1238x4765", "dlru", slide);
        for board in eight_sample(60) {
            if let Some(path) = paths.get(&board) {
                let output = output_of(RUN, &text(&board).replace('x', "0"));
                assert_eq!(output, format!("{}\n", path.len()));
            }
        }
    }
}

mod poj1077_forward_bfs_tests {
    use super::*;

    const RUN: Run = |source, sink| poj1077_forward_bfs::run(source, sink);

    #[test]
    fn solves_a_sample_and_the_deepest_boards() {
        assert_solves_eight(RUN, &eight_sample(40));
    }
}

mod poj1077_ida_star_tests {
    use super::*;

    const RUN: Run = |source, sink| poj1077_ida_star::run(source, sink);

    #[test]
    fn solves_a_sample_and_the_deepest_boards() {
        assert_solves_eight(RUN, &eight_sample(2000));
    }
}

mod usaco_msquare_bfs_tests {
    use super::*;

    const RUN: Run = |source, sink| usaco_msquare_bfs::run(source, sink);

    #[test]
    fn answers_the_sample_and_the_solved_board() {
        assert_eq!(output_of(RUN, "2 6 8 4 5 7 3 1\n"), "7\nBCABCCB\n");
        assert_eq!(output_of(RUN, "1 2 3 4 5 6 7 8\n"), "0\n\n");
    }
}

mod uva10181_ida_star_tests {
    use super::*;

    const RUN: Run = |source, sink| uva10181_ida_star::run(source, sink);
    const GOAL: [u8; 16] = *b"123456789abcdefx";

    fn answer(board: [u8; 16]) -> String {
        let tiles = board.map(|symbol| char::from(symbol).to_digit(16).unwrap_or(0).to_string());
        output_of(RUN, &format!("1\n{}\n", tiles.join(" ")))
    }

    fn assert_solves(board: [u8; 16]) {
        let moves = answer(board).trim_end().to_lowercase();
        assert!(moves.len() <= 50);
        assert_eq!(moves.chars().try_fold(board, slide), Some(GOAL));
    }

    #[test]
    fn answers_the_sample_and_the_solved_board() {
        assert_solves(*b"234x157896acdebf");
        assert_eq!(answer(*b"d1245x3796acf8be"), "This puzzle is not solvable.\n");
        assert_eq!(answer(GOAL), "\n");
    }

    #[test]
    fn solves_boards_up_to_45_moves_deep() {
        let mut random = Random(10181);
        for length in 20..=45 {
            let mut walk = vec![GOAL];
            while walk.len() <= length {
                let next = slide(walk[walk.len() - 1], ['d', 'l', 'r', 'u'][random.below(4)]);
                walk.extend(next.filter(|&board| board != walk[walk.len().saturating_sub(2)]));
            }
            assert_solves(walk[length]);
        }
    }
}
