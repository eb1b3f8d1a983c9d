//! An input format at work in each command.

use crate::common::{Folder, assert_result};

const ARRAYS: &str = "'t=1..100; t*(n=1..5000; a[n]=-1e9..1e9); sum(n)<=5000'";

/// Prints the largest value of each test. It starts from `first`, and has room for `room` values.
fn largest(first: &str, room: usize) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(){{int t,n;scanf(\"%d\",&t);\
         while(t--){{long best={first},a;scanf(\"%d\",&n);if(n>{room})abort();\
         while(n--){{scanf(\"%ld\",&a);if(a>best)best=a;}}printf(\"%ld\\n\",best);}}}}\n"
    )
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("right.c", largest("-2e9", 5000)).write("wrong.c", largest("0", 5000));
    folder
}

#[test]
fn stress_shrinks_a_failure_to_the_least_input() {
    let folder = folder();
    let record = folder.record(&format!("stress wrong.c right.c --input {ARRAYS} --seed 5"), 1);
    assert_eq!(record["counterexample"]["input"], "1\n1\n-1\n", "{record:#}");
}

#[test]
fn stress_edits_the_samples_and_so_finds_what_chance_cannot() {
    let folder = Folder::new();
    let finder = |words: &str| {
        format!(
            "#include <stdio.h>\n#include <string.h>\nchar s[101];\nint main() {{ scanf(\"%s\", s); puts({words} ? \"YES\" : \"NO\"); }}"
        )
    };
    folder.write("right.c", finder("strstr(s, \"judgement\")"));
    folder.write("wrong.c", finder("!strcmp(s, \"judgement\")"));
    folder.write("1.in", "judgement\n").write("1.ans", "YES\n");
    let record =
        folder.record("stress wrong.c right.c --input 's=[a-z]{1,100}' --time 5m --seed 1", 1);
    assert_eq!(record["counterexample"]["input"].as_str().unwrap().len(), "judgement\n".len() + 1);
}

#[test]
fn stress_tries_the_largest_size() {
    let folder = folder();
    folder.write("short.c", largest("-2e9", 4999));
    let record = folder.record(&format!("stress short.c right.c --input {ARRAYS} --seed 5"), 1);
    assert_result(&record["results"][0], "RE", "");
    assert!(record["counterexample"]["input"].as_str().unwrap().starts_with("1\n5000\n0 0 "));
}

#[test]
fn verify_tries_every_input_or_says_how_many_there_are() {
    let folder = folder();
    let verify = |range: &str| {
        folder.judge(&format!("verify wrong.c right.c --input '1; n=1..3; a[n]={range}'"))
    };
    verify("0..2").exits(0).says("all 39 inputs");
    verify("-1..2").exits(1);
    verify("0..999").exits(2).says("1,001,001,000 inputs");
}

#[test]
fn gen_makes_a_size_and_a_mistake_gets_a_caret() {
    let folder = Folder::new();
    let made = folder.judge(&format!("gen --input {ARRAYS} --size max")).exits(0);
    assert!(made.stdout.starts_with("1\n5000\n"));
    assert_eq!(made.stdout.split_whitespace().count(), 5002);
    let queries = "gen --input 'n=1..100 q=1..10000; a[n]=1..9; q*(x=1..n)' --size";
    assert!(folder.judge(&format!("{queries} max")).stdout.starts_with("100 10000\n"));
    assert!(folder.judge(&format!("{queries} 5")).stdout.starts_with("5 500\n"));
    folder.judge(&format!("gen --input {ARRAYS} --size 5001")).exits(2).says("from 1 to 5000");
    folder.judge("gen --input 'n=1..9; a[m]=1..9'").exits(2).says("a[m]=1..9\n            ^");
}

#[test]
fn a_case_outside_the_format_is_named_with_its_line_and_bound() {
    let folder = Folder::with_sum("input: a=1..9 b=1..a\n");
    folder.write("sum.c", crate::common::SUM_C);
    folder.judge("run sum sum.c").exits(2).says("1.in:1: b is 2, outside 1..a, which is 1..1 here");
}
