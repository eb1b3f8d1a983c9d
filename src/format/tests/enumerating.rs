//! Enumeration gives each input once, as many as a naive count finds.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::{format, text};
use crate::format::{Format, walk::Walk};

fn all_inputs(format: &Format) -> Vec<Vec<u8>> {
    let all = format.enumerate(100_000).unwrap();
    (0..all.len()).map(|index| all.get(index)).collect()
}

#[test]
fn counts_equal_their_formulas() {
    for (written, count) in [
        ("n=1..5; p[n]=1..n distinct", 1 + 2 + 6 + 24 + 120),
        ("a[3]=-2..2 sorted", 35),
        ("a[3]=1..6 distinct sorted", 20),
        ("a=1..10 b=1..a-1", 45),
        ("a[4]=0..5; sum(a)==5", 56),
        ("t=1..3; t*(n=1..3; s=[ab]{n}); sum(n)<=3", 2 + 2 * 4 + 4 * 8),
        // Cayley's trees, with each order of the edges and each direction.
        ("n=1..4; tree(n)", 1 + 2 + 3 * 2 * 4 + 16 * 6 * 8),
        ("m=0..3; graph(3,m) simple", 1 + 6 + 6 * 4 + 6 * 4 * 2),
        ("m=0..3; graph(3,m) simple connected", 6 * 4 + 6 * 4 * 2),
        ("graph(3,3) simple acyclic", 6 * 6),
        ("(1..2)*(a=0..1 b=0..1); \"0 0\"", 3 + 9),
        ("2*(a=1..5 or b=3..9)", 81),
        ("2*(op=1 a=1..2 or op=2 l=1..2 r=l..2)", 25),
        ("3*(s=[ab]{1,2} distinct)", 6 * 5 * 4),
        ("2*(x=1..2 y=1..2) distinct", 12),
        ("s=[a ]{1,4}", 1 + 1 + 2 + 4),
        ("x=0.0..1.0 c=1|2|1", 22),
        ("p[4]=1..i", 24),
    ] {
        let format = format(written);
        let inputs = all_inputs(&format);
        assert_eq!((inputs.len(), BTreeSet::from_iter(&inputs).len()), (count, count), "{written}");
        assert!(inputs.iter().all(|input| format.validate(input).is_ok()), "{written}");
    }
}

#[test]
fn short_inputs_come_first() {
    let inputs = all_inputs(&format("n=1..3 m=1..3; n*(a[m]=0..1)"));
    assert!(inputs.is_sorted_by_key(|input| text(input).split_whitespace().count() / 4));
    assert_eq!(text(&inputs[0]), "1 1\n0\n");
}

#[test]
fn a_large_format_is_refused_with_its_count() {
    for (written, count) in [
        ("a=1..2001 b=1..2000", "has 4,002,000 inputs, and at most 4,000,000"),
        ("n=1..12; p[n]=1..n distinct", "has 522,956,313 inputs"),
        ("n=1..7; tree(n)", "about 7"),
        ("a[5]=1..1e9", "about 10^45"),
        ("a=1..1e9 b=a..1e9", "about 10^18"),
        ("n=1..2e5; a[n]=1..1e9", "more than 10^100"),
        ("n=1..1e5; tree(n)", "more than 10^100"),
    ] {
        let error = format(written).enumerate(4_000_000).err().unwrap();
        assert!(error.contains(count), "{written}: {error}");
    }
    assert_eq!(format("a=1..2000 b=1..2000").enumerate(4_000_000).unwrap().len(), 4_000_000);
}

/// Every text of `lines` lines at most, each of up to two numbers from -1 to 2.
fn all_texts(lines: usize) -> Vec<String> {
    let ones = (-1..=2).map(|a| format!("{a}\n"));
    let twos = (-1..=2).flat_map(|a| (-1..=2).map(move |b| format!("{a} {b}\n")));
    let one_line: Vec<String> = ones.chain(twos).collect();
    let shorter = if lines > 1 { all_texts(lines - 1) } else { Vec::new() };
    let longer =
        shorter.iter().flat_map(|start| one_line.iter().map(move |line| format!("{start}{line}")));
    longer.chain(one_line.iter().cloned()).collect()
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    /// The reader does not look ahead, so this also shows that looking ahead loses no input.
    #[test]
    fn enumeration_equals_the_texts_that_are_valid(
        shape in prop::sample::select(&[
            "n*(a=@)", "n*(a=@ b=a..2)", "a[n]=@", "a[n]=@ distinct", "a[2]=@ sorted; b=@",
            "n*(a[2]=@ distinct)", "n*(a=@ or b=0..2 or 1 c=@)", "(1..n)*(a[1..2]=@)", "n*(a=@ distinct)",
        ][..]),
        range in prop::sample::select(&["-1..2", "k..n", "0..k-1", "max(-1,k-n)..2/n", "-1|2", "-1..k*k%3"][..]),
        condition in prop::sample::select(&[
            "", "a!=k", "sum(a)<=k", "sum(a)==n", "sum(a*k)>1", "a*k<n", "a%2==0", "n+k==2", "sum(a)%2!=0",
            "a^2>k", "2/(a+2)<n",
        ][..]),
    ) {
        let written = format!("n=1..2 k=-1..2; {}; {condition}", shape.replace('@', range));
        if let Ok(format) = Format::parse(&written) {
            let bodies = all_texts(2);
let heads = (1..=2).flat_map(|n| (-1..=2).map(move |k| format!("{n} {k}\n")));
let texts = heads.flat_map(|head| bodies.iter().map(move |body| format!("{head}{body}").into_bytes()));
            let mut valid: Vec<_> = texts.filter(|text| Walk::reading(&format.syntax, text).read().is_ok()).collect();
            let mut listed = all_inputs(&format);
            valid.sort();
            listed.sort();
            prop_assert_eq!(listed, valid, "{}", written);
        }
    }
}
