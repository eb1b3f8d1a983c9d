//! Each hint, for simulated solutions that make its mistake and for ones that make another.

use std::sync::LazyLock;

use super::{check, hint_by_probing, hint_for_unclean_end, hint_over_cases};
use crate::{
    model::{CaseResult, Finding, Verdict},
    puzzle::{Puzzle, Query, testing::*},
    random::Random,
};

static EIGHT: LazyLock<Puzzle> = LazyLock::new(eight);
/// Solved, unsolvable, and then solvable ones with the blank on cells of both colours.
const BOARDS: &str = "12345678x\n12345687x\n1234567x8\n123456x78\n23415x768\n1x2453786\n\
    12x453786\n8672543x1\n";

/// What a solution prints for one query.
type Solver = fn(Query) -> String;

fn right(query: Query) -> String {
    EIGHT.answers.write(1, EIGHT.solve(query).as_deref()) + "\n"
}

fn wrong_if(is_wrong: bool, wrong: &str, query: Query) -> String {
    if is_wrong { wrong.into() } else { right(query) }
}

fn has_odd_cells(query: Query) -> bool {
    let cells = EIGHT.spell(query.start).replace(' ', "").into_bytes();
    (0..9).flat_map(|i| (0..i).map(move |j| (j, i))).filter(|&(j, i)| cells[j] > cells[i]).count()
        % 2
        == 1
}

fn run(solver: Solver, queries: &[Query]) -> CaseResult {
    let output: String = queries.iter().map(|&query| solver(query)).collect();
    let finding = match output.contains("crash") {
        true => Finding::failure(Verdict::RE, "crash", "crash"),
        false => check(&EIGHT, queries, output.as_bytes(), false),
    };
    CaseResult::new("eight", "a", None, finding)
}

#[track_caller]
fn assert_hint(found: Option<&str>, expected: Option<&str>) {
    let fits = found.zip(expected).is_some_and(|(found, words)| found.contains(words));
    assert!(fits || found == expected, "{found:?}, expected {expected:?}");
}

const SOLVERS: [(Solver, Option<&str>); 8] = [
    (|query| wrong_if(query.start == query.target, "unsolvable\n", query), Some("solved board")),
    (|query| wrong_if(!EIGHT.is_solvable(query), "\n", query), Some("an unsolvable one")),
    (|query| wrong_if(has_odd_cells(query), "unsolvable\n", query), Some("blank is counted")),
    (|_| "unsolvable\n".into(), None),
    (|_| "?\n".into(), None),
    (|query| wrong_if(EIGHT.distance(query) > Some(18), "unsolvable\n", query), None),
    (|query| wrong_if(EIGHT.distance(query).is_none_or(|depth| depth > 14), "?\n", query), None),
    (|query| wrong_if(EIGHT.distance(query).is_some_and(|depth| depth < 2), "?\n", query), None),
];

#[test]
fn a_kind_of_board_is_named_from_answers_from_cases_and_from_probes() {
    let boards = queries(&EIGHT, BOARDS);
    let crashing: (Solver, _) =
        (|query| wrong_if(!EIGHT.is_solvable(query), "crash", query), Some("an unsolvable one"));
    for (solver, expected) in SOLVERS {
        assert_hint(run(solver, &boards).hint.as_deref(), expected);
    }
    for (solver, expected) in SOLVERS.into_iter().chain([crashing]) {
        let mut results = Vec::from_iter(boards.chunks(1).map(|case| run(solver, case)));
        let first = results.iter().position(|result| result.verdict != Verdict::AC).unwrap();
        let mut alone = results[first].clone();
        assert_eq!(alone.hint, None);
        hint_by_probing(&EIGHT, &boards[first..=first], &mut alone, |case| Ok(run(solver, &case)))
            .unwrap();
        assert_hint(alone.hint.as_deref(), expected);

        hint_over_cases(&EIGHT, &mut Vec::from_iter(boards.chunks(1).zip(&mut results)));
        for result in results.iter().filter(|result| result.verdict != Verdict::AC) {
            assert_hint(result.hint.as_deref(), expected);
        }
    }
}

#[test]
fn a_solved_board_without_its_empty_line_is_named() {
    let silent: Solver = |query| wrong_if(query.start == query.target, "", query);
    assert_hint(run(silent, &queries(&EIGHT, BOARDS)).hint.as_deref(), Some("solved board"));
}

#[test]
fn a_parity_without_the_blanks_row_is_named() {
    let (puzzle, mut random) = (fifteen(), Random::new(1));
    let boards = Vec::from_iter((1..12).filter_map(|depth| puzzle.query_at(depth, &mut random)));
    let answer = |&query: &Query| {
        let path = if puzzle.inversions(query) % 2 == 1 { None } else { puzzle.solve(query) };
        puzzle.answers.write(1, path.as_deref()) + "\n"
    };
    let output: String = boards.iter().map(answer).collect();
    let hint = check(&puzzle, &boards, output.as_bytes(), false).hint;
    assert_hint(hint.as_deref(), Some("row is missing"));
}

#[test]
fn a_wrapping_row_and_a_missed_end_are_named() {
    for (input, output, expected) in [
        ("12345x678\n", "rrr\n", Some("a row wraps round")),
        ("123456x87\n", "l\n", Some("a row wraps round")),
        ("123456x78\n", "l\n", None),
        ("123456x78\n", "rrll\n", None),
        ("12345x678\n", "rr\n", None),
        ("1234567x8\n", "r\nr\n", Some("end of the input")),
        ("1234567x8\n", "r\nunsolvable\n", Some("end of the input")),
        ("1234567x8\n", "r\ntook 3 ms\n", None),
    ] {
        let finding = check(&EIGHT, &queries(&EIGHT, input), output.as_bytes(), false);
        assert_hint(finding.hint.as_deref(), expected);
    }
    let (stuck, ends_solved) = (Finding::failure(Verdict::TLE, "", ""), "1234567x8\n12345678x\n");
    assert_eq!(hint_for_unclean_end(&EIGHT, &queries(&EIGHT, ends_solved), b"r\n", &stuck), None);
    let board = queries(&EIGHT, "1234567x8\n");
    for (verdict, stderr, output, fits) in [
        (Verdict::OLE, None, "r\nr\nr\nr", true),
        (Verdict::TLE, None, "r\n", true),
        (Verdict::RE, Some("EOFError"), "r\n", true),
        (Verdict::RE, None, "r\n", false),
        (Verdict::TLE, None, "", false),
        (Verdict::OLE, None, "rrrrrrrr", false),
    ] {
        let mut failure = Finding::failure(verdict, "", "");
        failure.detail.stderr = stderr.map(str::to_owned);
        let hint = hint_for_unclean_end(&EIGHT, &board, output.as_bytes(), &failure);
        assert_eq!(hint.is_some(), fits, "{verdict} {output}");
    }
}

#[test]
fn each_way_of_inverting_the_relabelling_is_named() {
    type Relabel = fn(&[u8], &[u8], usize) -> u8;
    fn place(board: &[u8], tile: u8) -> usize {
        board.iter().position(|&other| other == tile).unwrap()
    }
    let puzzle = magic();
    let pairs = [("63728145", "86372541"), ("23456781", "82754631")];
    let input: String =
        pairs.iter().map(|(start, target)| format!("{start}\n{target}\n")).collect();
    let mistakes: [Relabel; 3] = [
        |start, target, i| start[usize::from(target[i] - b'1')],
        |start, target, i| target[place(start, b'1' + i as u8)],
        |start, target, i| b'1' + place(target, start[i]) as u8,
    ];
    for relabel in mistakes {
        let answer = |(start, target): &(&str, &str)| {
            let board = (0..8).map(|i| char::from(relabel(start.as_bytes(), target.as_bytes(), i)));
            let query = queries(&puzzle, &format!("12345678\n{}\n", String::from_iter(board)))[0];
            puzzle.answers.write(1, puzzle.solve(query).as_deref()) + "\n"
        };
        let output: String = pairs.iter().map(answer).collect();
        let finding = check(&puzzle, &queries(&puzzle, &input), output.as_bytes(), false);
        assert_hint(finding.hint.as_deref(), Some("relabelling is inverted"));
    }
}
