//! Formats as people paste them, their mistakes, and noise.

use proptest::prelude::*;

use super::{FORMATS, format};
use crate::format::Format;

#[test]
fn pasted_spellings_mean_the_same() {
    let plain = format("n=1..200000 m=0..1000000007; n*(a[2]=-5..5); n<=m");
    for pasted in [
        "n=1..2*10^5 m=0..1e9+7\nn*(\n  a[2]=-5..5\n)\nn<=m\n",
        "\u{feff}ｎ＝１..２×10⁵，m=0。。10^{9}+7；\r\nn*（a【2】=−5…5）；n≤m",
        "n=1..200 000 m=0..1\u{2009}000\u{2009}000\u{2009}007; n*(a[2]=-5..5); n<=m",
        "n=1..0.2*10^6 m=0..1e9+7; n*(a[2]=-5..5); n<=m",
        "n = 1 .. 2e5, m = 0 .. 1_000_000_007; n * ( a[2] = -5 .. 5 ); m >= n;",
    ] {
        let format = format(pasted);
        assert!(!format.text().contains('\n'));
        for format in [&format, &super::format(format.text())] {
            assert!((0..50).all(|index| format.sample(1, index * 9) == plain.sample(1, index * 9)));
            assert_eq!(format.sizes(), plain.sizes());
        }
    }
}

#[test]
fn a_mistake_is_named_and_pointed_at() {
    // The `@` stands where the caret must.
    for (marked, words) in [
        ("@", "a line of input is missing"),
        ("n=1..9; a[@m]=1..9", "`m` has no value yet"),
        ("1<=@n<=100", "as in `n=1..100`"),
        ("@n m", "give `n` its values"),
        ("n=1..9; a[@1..n]=1..9", "as in `a[n]`"),
        ("n=1..9; a[@i]=1..9", "as in `a[n]`"),
        ("n=@1-100", "two dots"),
        ("n=1..100@,000", "without commas"),
        ("n=1..262 @144", "without spaces"),
        ("n=@[1,100]", "without brackets"),
        ("n=@[1..100]", "without brackets"),
        ("n=@1..1e20", "64 bits"),
        ("n=1..9; a[2@n]=1..9", "`*` is missing"),
        ("n=1..9 @n=1..9", "already in use"),
        ("n=1..9; a[n]@[n]=1..9", "row by row"),
        ("n=1..9; a[n]=1..9; k=1..@a", "no single value"),
        ("n=1..9 @n*(a=1..9)", "put `;` before it"),
        ("n=1..9; n*(a=1..9@", "`)` is missing"),
        ("n=1..9@)", "closes nothing"),
        ("s=[a-z]@+", "in braces"),
        ("s=[a-z]{1,9}; sum(@s)<=5", "`len(s)`"),
        ("s=@[z-a]", "rises"),
        ("x=-1|@1..9", "cannot hold a range"),
        ("x=1..9 @distinct", "only a repeated value"),
        ("x=@1e-9..1", "decimal places"),
        ("n=1..9; graph(n,n) @directed", "give `directed` its values"),
        ("@(1..9)*(a=1..9); b=1..9", "must end the input"),
        ("@s=[a ]{1,9} k=1..9", "must come last"),
        ("@n=9..1", "no input can fit"),
        ("n=5..9; @a[n]=1..4 distinct", "no input can fit"),
        ("n=2..3 m=4..9; @graph(n,m) simple", "no input can fit"),
        ("t=3..9; t*(n=2..9); @sum(n)<=5", "no input can meet"),
        ("a=1..9 b=1..9 a<b @b<a", "no input was found"),
        ("@a[1e12]=1..9", "256 MiB"),
    ] {
        let error = Format::parse(&marked.replace('@', "")).expect_err(marked);
        assert!(error.contains(words), "{marked}: {error}");
        let caret = error.lines().last().unwrap().find('^');
        assert_eq!(caret, marked.find('@').map(|column| column + 2), "{marked}: {error}");
    }
    let error = Format::parse("n=1..9\na[k]=1..9").unwrap_err();
    assert!(error.ends_with("(line 2 of the format)\n  a[k]=1..9\n    ^"), "{error}");
}

#[test]
fn a_format_past_a_limit_is_refused() {
    for (text, words) in [
        ("\"x\" ".repeat(3000), "at most 10000 bytes"),
        (format!("{}a=1..2{}", "1*(".repeat(900), ")".repeat(900)), "at most 16 deep"),
        (format!("a=1..{}2{}", "(".repeat(900), ")".repeat(900)), "at most 16 deep"),
        (format!("a=1..2 b={}a", "-".repeat(900)), "at most 64 parts"),
        (format!("a[2]=1..2{}", "; sum(a)<9".repeat(9)), "at most 8 sums"),
    ] {
        let error = Format::parse(&text).unwrap_err();
        assert!(error.contains(words) && error.len() < 400, "{error}");
    }
}

const PIECES: &[&str] = &[
    "",
    " ",
    ";",
    "\n",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "*",
    "..",
    "=",
    "|",
    "\"",
    "\\",
    ",",
    "-",
    "0",
    "1",
    "9",
    "1e18",
    "2^64",
    "0.5",
    "n",
    "m",
    "a",
    "i",
    "/",
    "%",
    "^",
    "<",
    "!=",
    " or ",
    "≤",
    "中",
    " distinct",
    " sorted",
    " simple",
    " acyclic",
    " connected",
    "sum(n)",
    "len(s)",
    "min(",
    "-n",
    "tree(n)",
    "(0..2)*(",
    "n*(",
    "[a ]",
    "z=0..n",
    "\"0\"",
];

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn a_mangled_format_is_refused_or_works(
        start in prop::sample::select(FORMATS),
        edits in prop::collection::vec((0..200_usize, 0..4_usize, prop::sample::select(PIECES)), 1..3),
    ) {
        let mut letters: Vec<char> = start.chars().collect();
        for (at, cut, piece) in edits {
            let at = at % (letters.len() + 1);
            letters.splice(at..letters.len().min(at + cut), piece.chars());
        }
        if let Ok(format) = Format::parse(&String::from_iter(letters))
            && format.example.len() < 1000
        {
            for index in [0, 30, 90] {
                let input = format.sample(1, index);
                prop_assert!(format.validate(&input).is_ok(), "{}", format.text());
                let mut runs = 0;
                let _ = format.shrink(&input, &mut |input| {
                    assert!(format.validate(input).is_ok(), "{}", format.text());
                    runs += 1;
                    anyhow::ensure!(runs < 10);
                    Ok(runs % 3 == 0)
                });
            }
            prop_assert!(format.sizes().is_none_or(|sizes| sizes.least <= sizes.most));
        }
    }
}
