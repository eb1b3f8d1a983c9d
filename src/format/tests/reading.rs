//! Validation, and the tests of an input.

use proptest::prelude::*;

use super::{FORMATS, format, text};
use crate::format::Shape;

const TESTS: &str = "t=1..9; t*(n=0..5; a[n]=-9..n); sum(n)<=6";

#[test]
fn loose_spacing_is_forgiven() {
    let format = format(TESTS);
    for input in ["2\n0\n\n2\n1 2\n", "2\n0\n2\n1 2", "2 \r\n0\n \n 2\n1  \t2 \n\n\n"] {
        assert_eq!(format.validate(input.as_bytes()), Ok(Shape { size: 2, tests: 2 }), "{input:?}");
    }
}

#[test]
fn a_fault_is_named_with_its_line_value_and_bound() {
    let query = "q=1..9; q*(op=1 x=1..5 or op=2 s=[ab]{2})";
    for (written, input, message) in [
        (TESTS, "", "line 1: the input ends before t"),
        (TESTS, "10", "line 1: t is 10, outside 1..9"),
        (TESTS, "1\n2\n1 3", "line 3: a[2] is 3, outside -9..n, which is -9..2 here"),
        (TESTS, "2\n2\n1\n1\n1", "line 3: the line ends before a[2]"),
        (TESTS, "1\n1\n1 1", "line 3: the line should end before `1`"),
        (TESTS, "1\n1\n1\n\n7", "line 5: the input should end before `7`"),
        (TESTS, "1\n1\n01", "line 3: a[1] is `01`, not an integer in -9..n"),
        (TESTS, "1\n1\n\u{1b}x", "line 3: a[1] is `\\u{1b}x`, not an integer in -9..n"),
        (TESTS, "2\n4\n1 1 1 1\n3\n1 1 1", "line 5: sum(n) is 7, but the format says sum(n)<=6"),
        (
            "x=0..2^64-1",
            "18446744073709551616",
            "line 1: x is 18446744073709551616, outside 0..2^64-1",
        ),
        (
            "a=1..9; b=1..9; c=1..9; a!=b",
            "2\n2\n3",
            "line 2: a is 2 and b is 2, but the format says a!=b",
        ),
        (
            "x=0.00..1.00",
            "0.125",
            "line 1: x is `0.125`, not a number of up to 2 places in 0.00..1.00",
        ),
        ("p[3]=1..3 distinct", "1 2 1", "line 1: p[3] is 1 again, but its values must be distinct"),
        (
            "p[2]=1..3 sorted",
            "2 1",
            "line 1: p[2] is 1, less than the one before, but must be sorted",
        ),
        ("s=[a-z]{1,3}", "abcd", "line 1: len(s) is 4, outside 1..3"),
        ("s=[a-z]{1,3}", "aB", "line 1: s has `B`, which is not in [a-z]"),
        ("n=1..9; s=[a-z]{n}", "3\nab", "line 2: s has length 2, not 3"),
        ("op=add|del", "sub", "line 1: op is `sub`, not one of add|del"),
        (query, "2\n1 5\n2 abb", "line 3: s has length 3, not 2"),
        (query, "1\n1 6", "line 2: x is 6, outside 1..5"),
        (query, "1\n3 1", "line 2: no line of the format starts with `3` here"),
        (
            "(1..2)*(a=1..9); 0",
            "1\n2\n3\n0",
            "line 3: the number of repeats is at least 3, outside 1..2",
        ),
        ("(1..2)*(a=1..9); 0", "1\n2", "line 2: the input ends before `0`"),
        (
            "2*(a=1..9 b=1..9) distinct",
            "1 2\n1  2",
            "line 2: an earlier line is the same, but the lines must be distinct",
        ),
        ("tree(3)", "1 2\n2 4", "line 2: the edge 2 4 has a vertex outside 1..3"),
        (
            "tree(3)",
            "1 2\n2 1",
            "line 2: this edge closes a cycle, so the edges cannot connect all the vertices",
        ),
        ("graph(3,2) simple", "1 2\n2 1", "line 2: an earlier edge joins the same vertices"),
        ("graph(1e6,2) acyclic", "7 999\n999 7", "line 2: the graph that ends here has a cycle"),
        ("graph(3,3) acyclic", "1 2\n2 3\n3 1", "line 3: the graph that ends here has a cycle"),
    ] {
        let invalid = format(written).validate(input.as_bytes()).expect_err(input);
        assert_eq!(invalid.to_string(), message);
    }
}

#[test]
fn a_repeat_among_very_many_values_is_found_at_its_line() {
    for written in [
        "n=1..1e5; n*(a=1..n distinct)",
        "n=1..1e5; n*(a=-1e9..1e9 distinct)",
        "n=1..1e5; graph(n,n) simple",
    ] {
        let format = format(written);
        let input = format.generate(Some(70_000), 1).unwrap();
        let mut lines: Vec<&str> = text(&input).lines().collect();
        lines[500] = lines[7];
        assert_eq!(format.validate(lines.join("\n").as_bytes()).unwrap_err().line, 501);
    }
}

#[test]
fn tests_are_taken_apart() {
    let counted = format(TESTS);
    let tests = counted.tests(b"3\n1\n1\n0\n2\n-1 2").unwrap();
    assert_eq!(Vec::from_iter((0..tests.len()).map(|test| tests.lines(test))), [1..3, 3..4, 4..6]);
    assert_eq!(text(&tests.cut(1..3).unwrap()), "2\n0\n2\n-1 2\n");
    assert_eq!(tests.cut(1..4), None);

    let ended = format("(1..9)*(a=0..9 b=0..9); \"0 0\"");
    assert_eq!(text(&ended.tests(b"1 2\n3 4\n0 0\n").unwrap().cut(0..1).unwrap()), "1 2\n0 0\n");
    assert!(format("n=1..9; n*(x=1..9 y=1..9)").tests(b"1\n1 1\n").is_none());
}

proptest! {
    #![proptest_config(crate::seeded(600))]

    #[test]
    fn a_mangled_input_is_refused_at_one_of_its_lines_or_read(
        written in prop::sample::select(FORMATS),
        (index, at, cut) in (0..200_u64, 0..500_usize, 0..3_usize),
        piece in prop::sample::select(vec![&b""[..], b" ", b"\n", b"-", b"0", b".", b"\xff", b"\x0c", &[b'9'; 19], &[b'9'; 60]]),
    ) {
        let format = format(written);
        let mut input = format.sample(1, index);
        let at = at % input.len();
        input.splice(at..input.len().min(at + cut), piece.iter().copied());
        if let Err(invalid) = format.validate(&input) {
            prop_assert!(invalid.line <= input.split(|&byte| byte == b'\n').count());
            prop_assert!(!invalid.cause.is_empty());
        }
    }
}
