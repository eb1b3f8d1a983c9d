use std::io::{Read, Write};

use proptest::prelude::*;

use super::{Rule, Spacing, check, compare};
use crate::model::{
    Finding,
    Verdict::{self, *},
};

const LINES: Rule =
    Rule { spacing: Spacing::Lines, ignore_case: false, absolute: None, relative: None };
const TOKENS: Rule = Rule { spacing: Spacing::Free, ..LINES };
const EXACT: Rule = Rule { spacing: Spacing::Exact(PE), ..LINES };
const STRICT: Rule = Rule { spacing: Spacing::Strict(PE), ..LINES };
const FLOAT: Rule = Rule { absolute: Some(1e-6), relative: Some(1e-6), ..TOKENS };
const CASELESS: Rule = Rule { ignore_case: true, ..TOKENS };

fn compared(rule: Rule, answer: &str, output: &str) -> Finding {
    check(&rule, || Ok((answer.as_bytes(), output.as_bytes()))).unwrap()
}

#[test]
fn each_rule_gives_its_verdicts() {
    for (rule, answer, output, verdict, words) in [
        (LINES, "1 2\n3\n", "1 2  \r\n3\n\n\n", AC, ""),
        (LINES, "1 2\n3\n", "1 2\n3", AC, ""),
        (LINES, "", " \n", AC, ""),
        (LINES, "", "0\n", WA, "`0` follows the end of the answer"),
        (LINES, "1 2\n3\n", "1  2\n3\n", PE, "line 1"),
        (LINES, "1 2\n3\n", "1 2\n\n3\n", PE, "line 2"),
        (LINES, "1 2\n3\n", "1 2 3\n", PE, "a space stands where the answer has a line break"),
        (LINES, "1 2\n3\n", "1  2\n4\n", WA, "line 2: expected `3`, found `4`"),
        (LINES, "12\n", "1 2\n", WA, "expected `12`, found `1`"),
        (LINES, "1\n2\n", "1\n", WA, "expected `2`, but the output has ended"),
        (LINES, "ok\n", "ok\0\n", WA, "found `ok\\x00`"),
        (TOKENS, "1 2\n3\n", "\n1\t2 3", AC, ""),
        (TOKENS, "Yes\n", "yes\n", WA, ""),
        (CASELESS, "Yes no\n", "yES  NO", AC, ""),
        (EXACT, "1\n", "1\n", AC, ""),
        (EXACT, "1\n", "1", PE, ""),
        (EXACT, "1\n", "1\r\n", PE, "`\\r`"),
        (STRICT, "1 2\n\n3\n", "1 2\r\n\r\n3", AC, ""),
        (STRICT, "1 2\n", "1 2 \n", PE, "a space stands where the answer has a line break"),
        (STRICT, "1 \n", "1\n", PE, "a line break stands where the answer has a space"),
        (
            STRICT,
            "1\n",
            "1\n\n",
            PE,
            "line 2: the tokens are right, but a line break stands where the answer has ended",
        ),
        (STRICT, "1\n\n", "1\n", PE, "the output ends where the answer has a line break"),
        (STRICT, "1\n\n", "1", PE, ""),
        (STRICT, "1\n2\n", "1 \n3\n", WA, "line 2"),
        (FLOAT, "1000000000\n", "1000000001\n", AC, ""),
        (FLOAT, "0.1\n", "0.1000005\n", AC, ""),
        (FLOAT, "0.1\n", "0.100001\n", AC, ""),
        (FLOAT, "0.1\n", "0.1000011\n", WA, "expected `0.1`, found `0.1000011`"),
        (FLOAT, "1\n", "nan\n", WA, ""),
        (FLOAT, "1e308\n", "inf\n", WA, ""),
        (FLOAT, "0 x 100\n", "-0.0 x 1e2\n", AC, ""),
        (FLOAT, "x1\n", "x1.0\n", WA, ""),
        (FLOAT, "1 2\n", "1\n", WA, "the output has ended"),
    ] {
        let finding = compared(rule, answer, output);
        let message = finding.message.unwrap_or_default();
        assert!(
            finding.verdict == verdict && message.contains(words),
            "{answer:?} {output:?}: {} {message}",
            finding.verdict
        );
    }
}

#[test]
fn the_diff_is_short_and_at_the_first_difference() {
    let numbers = |count: usize, shift: usize| {
        (0..count).map(|line| format!("{}\n", line + shift)).collect::<String>()
    };
    let diff =
        compared(LINES, &numbers(100_000, 0), &numbers(100_000, 0).replace("\n70000\n", "\nx\n"))
            .detail
            .diff
            .unwrap();
    assert_eq!(
        (diff.first_lines, diff.actual.concat()),
        ([69_999; 2], "69998\n69999\nx\n70001\n70002\n".into())
    );

    let diff =
        compared(LINES, &numbers(200_000, 0), &numbers(200_000, 500_000)).detail.diff.unwrap();
    assert_eq!(diff.expected.concat(), "0\n1\n2\n");

    let wide = "7 ".repeat(100_000);
    let diff = compared(LINES, &format!("{wide}1 {wide}"), &format!("{wide}2 {wide}"))
        .detail
        .diff
        .unwrap();
    assert!(
        diff.actual.len() == 1 && diff.actual[0].len() < 100 && diff.actual[0].contains("7 2 7")
    );
}

#[test]
fn an_answer_equals_itself_however_its_lines_end() {
    let verdict = |answer: &str, printed: &str| {
        let mut output = tempfile::tempfile().unwrap();
        output.write_all(printed.as_bytes()).unwrap();
        compare(&EXACT, &answer.as_bytes().to_vec().into(), &output).unwrap().verdict
    };
    for answer in ["1\n2", "1\r\n2\r\n"] {
        assert_eq!([verdict(answer, answer), verdict(answer, "1\n2\n")], [AC, AC]);
        assert_eq!([verdict(answer, "1 \n2"), verdict(answer, "1\n3")], [PE, WA]);
    }
    assert_eq!(verdict("1\n", "1"), PE);
}

fn ended(text: &str) -> String {
    if text.is_empty() || text.ends_with('\n') { text.to_owned() } else { format!("{text}\n") }
}

fn naive(rule: Rule, answer: &str, output: &str) -> Verdict {
    let lines =
        |text: &str| Vec::from_iter(text.trim_end().lines().map(|line| line.trim_end().to_owned()));
    let same = |(wanted, found): (&str, &str)| {
        let numbers = wanted.parse::<f64>().ok().zip(found.parse::<f64>().ok());
        wanted == found
            || (rule.ignore_case && wanted.eq_ignore_ascii_case(found))
            || (rule.absolute.is_some()
                && numbers.is_some_and(|(wanted, found)| {
                    (wanted - found).abs() <= 1e-6 * wanted.abs().max(1.0)
                }))
    };
    let [wanted, found] = [answer, output].map(str::split_whitespace);
    match rule.spacing {
        _ if wanted.clone().count() != found.clone().count() || !wanted.zip(found).all(same) => WA,
        Spacing::Lines if lines(answer) != lines(output) => PE,
        Spacing::Exact(verdict) if answer != output => verdict,
        Spacing::Strict(verdict) if answer != ended(&output.replace("\r\n", "\n")) => verdict,
        _ => AC,
    }
}

proptest! {
    #![proptest_config(crate::seeded(20_000))]

    #[test]
    fn streaming_agrees_with_a_naive_model(
        rule in prop::sample::select(vec![LINES, TOKENS, EXACT, STRICT, FLOAT, CASELESS]),
        pieces in proptest::collection::vec(("[01.aA \n]{0,3}", "[ \n\r]{0,2}|[0aA]", "[ \n\r]{0,2}|[0aA]"), 0..4),
        split in 0..12usize,
    ) {
        let answer: String = pieces.iter().map(|(shared, own, _)| format!("{shared}{own}")).collect();
        let output: String = pieces.iter().map(|(shared, _, own)| format!("{shared}{own}")).collect();
        // A stored answer is read with LF ending every line.
        let is_strict = rule.spacing == STRICT.spacing;
        let answer = if is_strict { ended(&answer.replace('\r', "")) } else { answer };
        let (first, second) = output.as_bytes().split_at(split.min(output.len()));
        let finding = check(&rule, || Ok((answer.as_bytes(), first.chain(second)))).unwrap();
        prop_assert_eq!(finding.verdict, naive(rule, &answer, &output));
    }
}
