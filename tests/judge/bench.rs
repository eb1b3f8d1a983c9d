//! `judge bench`. The programs here burn set amounts of their own CPU clock, so that what is
//! asserted does not depend on the machine's speed.

use crate::common::{puzzles::*, *};

/// It reads the thread's clock, since that of a process with a CPU limit moves in whole ticks.
const BURN: &str = "#include <time.h>
double now(){ struct timespec t; clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t); return t.tv_sec * 1e3 + t.tv_nsec / 1e6; }
void burn(double ms){ double end = now() + ms; while (now() < end); }\n";

fn burning(ms: u32) -> String {
    BURN.to_owned() + &SUM_C.replace("long a", &format!("burn({ms}); long a"))
}

#[test]
fn the_faster_wins_a_copy_does_not_and_a_wrong_one_is_not_ranked() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    folder
        .write("quick.c", burning(5))
        .write("copy.c", burning(5))
        .write("twin.c", burning(5).replace("a+b", "a+b+(a>99)"))
        .write("slow.c", burning(25))
        .write("wrong.c", "int main(){}");
    let record = folder
        .judge("bench sum slow.c quick.c wrong.c --time 2s --json -")
        .exits(1)
        .says("Submit quick.c")
        .says("WA  wrong.c")
        .json();
    let (timings, comparisons) =
        (record["timings"].as_array().unwrap(), record["comparisons"].as_array().unwrap());
    assert_eq!((timings.len(), comparisons.len(), &timings[0]["case"]), (2, 1, &"1".into()));
    assert!(timings.iter().all(|row| row["low_ms"].as_f64() <= row["median_ms"].as_f64()
        && row["median_ms"].as_f64() <= row["high_ms"].as_f64()));
    assert_eq!(
        (&comparisons[0]["faster"], &comparisons[0]["slower"], &comparisons[0]["significant"]),
        (&"quick.c".into(), &"slow.c".into(), &true.into())
    );
    assert!(timings.iter().all(|row| record["results"].as_array().unwrap().iter().any(|result| {
        result["solution"] == row["solution"] && result["cpu_ms"] == row["median_ms"]
    })));
    for (rival, is_same) in [("copy.c", true), ("twin.c", false)] {
        let ran = folder.judge(&format!("bench sum quick.c {rival} --time 500ms --json -"));
        assert_eq!(
            ran.exits(0).says("No winner").json()["comparisons"][0]["same_program"],
            is_same
        );
    }
}

#[test]
fn a_sweep_finds_the_crossing_and_stops_at_the_limit() {
    needs!("gcc");
    let folder = Folder::new();
    let with = |setup: u32, each: u32| {
        BURN.to_owned()
            + &magic(&[])
                .replace("while (scanf", &format!("burn({setup}); while (scanf"))
                .replace("puts(", &format!("burn({each}); puts("))
    };
    folder.write("search.c", with(0, 1)).write("table.c", with(30, 0));
    let ran = folder.judge("bench hdu1430 search.c table.c --queries 1,10,100,1000,2000 --time-limit 250ms --time 8s --json -");
    let record = ran
        .exits(0)
        .says("Submit table.c")
        .says("search.c gets TLE at 1,000 queries")
        .says("limit")
        .json();
    let (crossing, search) = (&record["crossings"][0], &record["scaling"][0]);
    assert!(
        crossing["winner"] == "table.c"
            && (11..100).contains(&crossing["queries"].as_u64().unwrap()),
        "{crossing}"
    );
    assert!(
        search["measured_up_to"] == 100
            && (101..=1000).contains(&search["limit_at"].as_u64().unwrap()),
        "{search}"
    );
    folder.judge("bench poj1077 --queries 1,10").exits(2).says("--queries");
}

#[test]
fn a_significant_slowdown_is_exit_1() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    folder.write("a.c", burning(15)).judge("bench sum a.c --time 2s --json old.json").exits(0);
    folder
        .write("a.c", burning(45))
        .judge("bench sum a.c --time 2s --against old.json")
        .exits(1)
        .says("× slower");
    folder
        .write("a.c", burning(3))
        .judge("bench sum a.c --time 1s --against old.json")
        .exits(0)
        .says("× faster");
}

#[test]
fn a_new_timeout_at_a_size_that_passed_is_a_slowdown() {
    needs!("gcc");
    let folder = Folder::new();
    let command =
        "bench a.c --input 'n=1..100; a[n]=1..9' --sizes 1,100 --time-limit 100ms --time 1s";
    folder.write("a.c", by_size("0", "0")).judge(&format!("{command} --json old.json")).exits(0);
    folder.write("a.c", by_size("n>1?900:0", "0"));
    folder.judge(&format!("{command} --against old.json")).exits(1).says("TLE");
}

#[test]
fn one_text_with_different_imports_has_a_winner() {
    needs!("python3");
    let folder = Folder::with_sum("");
    for (name, seconds) in [("x", 0.0), ("y", 0.12)] {
        let burn = format!("import time\nwhile time.process_time() < {seconds}: pass");
        folder.write(&format!("{name}/lib.py"), burn);
        folder.write(&format!("{name}/a.py"), "import lib\nprint(sum(map(int, input().split())))");
    }
    folder.judge("bench sum x/a.py y/a.py --time 2s").exits(0).says("Submit x/a.py");
}

/// Prints `n` plus `extra`, after burning that many milliseconds.
fn by_size(ms: &str, extra: &str) -> String {
    format!(
        "{BURN}#include <stdio.h>
int main(){{ long n; scanf(\"%ld\", &n); burn({ms}); printf(\"%ld\\n\", n + ({extra})); }}"
    )
}

#[test]
fn loose_files_are_timed_by_the_size_of_a_format() {
    needs!("gcc");
    let folder = Folder::new();
    folder.write("square.c", by_size("n*n/1e5", "0")).write("linear.c", by_size("2+n/2e3", "0"));
    let record = folder
        .judge("bench square.c linear.c --input 'n=1..1e5; a[n]=1..9' --sizes 1,500,1000,2000 --time 3s --json -")
        .exits(0)
        .says("linear.c is the fastest")
        .says("does not show its time at n = 100,000")
        .says("compared with each other")
        .json();
    let (square, crossing) = (&record["scaling"][0], &record["crossings"][0]);
    assert_eq!([&record["size_name"], &square["growth"]], ["n", "about n^2"]);
    assert!((1.3..2.3).contains(&square["exponent"].as_f64().unwrap()), "{square}");
    assert!(square["largest"]["projected"] == true && square["largest"]["size"] == 100_000);
    assert!((1..2000).contains(&crossing["queries"].as_u64().unwrap()), "{crossing}");
    assert!(record["input_format"].as_str().unwrap().contains("a[n]"));

    let ran = folder.judge("bench square.c --input 'n=1..1e5; a[n]=1..9' --time 1s --json -");
    let record = ran.exits(0).says("not checked").says("(projected)").json();
    assert_eq!(record["answers_unchecked"], true);
    assert!(record["scaling"][0]["measured_up_to"].as_u64().unwrap() <= 5000);
}

#[test]
fn generated_outputs_are_checked_against_the_reference_or_each_other() {
    needs!("gcc");
    let (right, wrong) = (by_size("0", "0"), by_size("0", "n>10"));
    let folder = Folder::with_sum("reference: right.c\ninput: n=1..100; a[n]=1..9");
    folder.write("problems/sum/right.c", &right).write("right.c", right).write("wrong.c", wrong);
    let ran = folder.judge("bench sum wrong.c right.c --time 500ms --json -");
    let record = ran.exits(1).says("WA  wrong.c").says("checked against").json();
    assert!(record["timings"].as_array().unwrap().iter().all(|row| row["solution"] == "right.c"));

    let record =
        folder.record("bench wrong.c right.c --input 'n=1..100; a[n]=1..9' --time 500ms", 1);
    let conclusion = record["conclusion"].as_str().unwrap();
    assert!(conclusion.contains("either may be wrong") && !conclusion.contains("Submit"));
}

#[test]
fn a_source_that_the_site_refuses_is_still_timed() {
    needs!("g++");
    let folder = Folder::with_sum("site: poj");
    folder.write("a.cpp", SUM_C.replace("long a,b;", "auto a=0L,b=0L;"));
    folder.judge("bench sum a.cpp --time 200ms").exits(0).says("CE on poj").says("a.cpp takes");
}
