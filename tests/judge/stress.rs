//! `judge stress` and `judge verify` on ordinary problems: generators, references and what a
//! hunt must not call a pass.

use crate::common::{puzzles::*, *};

const FORMAT: &str = "--input 'n=1..2e5; a[n]=-1e9..1e9'";
const GENERATOR: &str = "import random, sys\nrandom.seed(sys.argv[1])\nn = random.randint(1, int(sys.argv[2]))\nprint(n)\nprint(*(random.randint(-9, 9) for _ in range(n)))";

/// Prints the greatest of `n` numbers. `before` runs first, and `best` starts as `start`.
fn greatest(start: &str, before: &str) -> String {
    format!(
        "#include <stdio.h>\nint main() {{ int n, x, best = {start}; scanf(\"%d\", &n); {before};
while (n-- && scanf(\"%d\", &x) == 1) if (x > best) best = x;\nprintf(\"%d\\n\", best); }}"
    )
}

fn with_solutions() -> Folder {
    let folder = Folder::new();
    folder
        .write("right.c", greatest("-2e9", ""))
        .write("wrong.c", greatest("0", ""))
        .write("gen.py", GENERATOR);
    folder
}

#[test]
fn a_generator_takes_arguments_and_its_input_is_shrunk_by_a_guess() {
    needs!("gcc", "python3");
    let folder = with_solutions();
    folder.write("1.in", "1\n5\n").write("1.ans", "5\n");
    let record = folder.record("stress wrong.c right.c --gen 'gen.py 4' --seed 1 --time 5m", 1);
    let found = &record["counterexample"];
    assert_eq!(found["input"], "1\n-1\n");
    assert_eq!(found["guessed"] == true, found["path"].is_null(), "{record:#}");
    folder.judge("wrong.c").exits(1).says("case stress-");
    folder.judge("right.c").exits(0);
    let first = folder.judge("gen --gen 'gen.py 9' --seed 4").exits(0).stdout;
    assert_eq!(folder.judge("gen --gen 'gen.py {seed} 9' --seed 4").stdout, first);
}

#[test]
fn repeats_count_once_and_a_generator_that_ignores_its_seed_is_blamed() {
    needs!("gcc");
    let folder = with_solutions();
    let generator = |value: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\nint main(int c, char **v) {{ srand(time(0)); printf(\"1\\n%d\\n\", {value}); }}"
        )
    };
    let stress = |value: &str| {
        folder
            .write("gen.c", generator(value))
            .judge("stress right.c right.c --gen gen.c --time 5m --json -")
    };
    stress("7").exits(2).says("generator gen.c").says("ignores its seed");
    stress("rand()").exits(2).says("srand(time(0))");
    stress("atoi(v[1]) % 3").exits(2).says("only 3 different inputs");
    assert_eq!(stress("atoi(v[1]) % 11").exits(0).json()["checked"], 11);
}

#[test]
fn a_helper_that_prints_nothing_is_named() {
    needs!("gcc", "python3");
    let folder = with_solutions();
    let to_file = greatest("0", "freopen(\"out.txt\", \"w\", stdout)");
    folder.write("file.c", to_file).write("mute.c", "int main() {}");
    let stress = |more: &str| folder.judge(&format!("stress mute.c {more} --time 200ms")).exits(2);
    stress("right.c --gen file.c").says("generator file.c wrote the file out.txt");
    stress("file.c --gen 'gen.py 5'").says("reference file.c").says("out.txt");
    stress("mute.c --input n=1..99").says("reference mute.c printed nothing");
    for command in
        ["verify mute.c mute.c --shard 2/2", "verify right.c mute.c", "stress right.c mute.c"]
    {
        folder.judge(&format!("{command} --input n=1..9")).exits(2).says("mute.c printed nothing");
    }
    let own_input = folder.write("in.txt", "1 5").path("in.txt");
    folder.write(
        "deaf.c",
        greatest("0", "")
            .replace("; scanf", &format!("; freopen({own_input:?}, \"r\", stdin); scanf")),
    );
    folder.judge("verify deaf.c deaf.c --input n=1..9").exits(2).says("never read stdin");
    // An empty answer can be right.
    folder.write("late.c", greatest("0", "if (n < 9) return 0"));
    folder.judge("verify late.c late.c --input n=1..9 --shard 2/2").exits(0);
}

#[test]
fn a_reference_that_crashes_on_large_numbers_leaves_them_unchecked() {
    needs!("gcc");
    let folder = with_solutions();
    folder.write("frail.c", greatest("0", "if (n > 999) return 1"));
    let stress = "stress wrong.c frail.c --input n=1..1e9 --time 200ms --seed 1 -q";
    folder.judge(stress).exits(0).says("of them unchecked");
    folder.write("frail.c", greatest("0", "if (n == 2) return 1"));
    folder.judge(&stress.replace("200ms", "5m")).exits(2).says("reference frail.c failed");
}

#[test]
fn without_a_reference_crashes_are_still_found_and_no_pass_is_claimed() {
    needs!("gcc");
    let folder = with_solutions();
    let record = folder
        .judge(&format!("stress wrong.c {FORMAT} --time 100ms --json -"))
        .exits(0)
        .says("unchecked")
        .json();
    assert_eq!(record["answers_unchecked"], true);
    folder.write("small.c", greatest("0", "if (n > 1000) return 1"));
    let record = folder.record(&format!("stress small.c {FORMAT} --shrink-time 5m"), 1);
    assert!(record["counterexample"]["input"].as_str().unwrap().starts_with("1001\n0 0 "));
    folder.judge("small.c").exits(1).says("RE");
    folder
        .write("small.c", greatest("0", ""))
        .judge("small.c")
        .exits(2)
        .says("no case has an answer");
    folder.judge("verify right.c --input n=1..3").exits(2).says("a proof needs answers");
}

#[test]
fn the_largest_input_is_tried_even_where_the_reference_is_too_slow() {
    needs!("gcc");
    let folder = with_solutions();
    folder
        .write("slow.c", greatest("-2e9", "if (n > 5000) for (volatile long i = 0; i < 4e9; i++)"));
    let stress = |files: &str| {
        folder.judge(&format!("stress {files} {FORMAT} --time 200ms --time-limit 200ms"))
    };
    stress("right.c slow.c --time-scale 10").exits(0).says("answers were compared up to n = ");
    stress("slow.c right.c").exits(1).says("TLE").says("left whole");
}

#[test]
fn with_no_solution_named_each_wrong_one_that_passes_gets_a_case() {
    needs!("gcc");
    let expect = "{solutions/zero.c: WA, solutions/crash.c: RE, solutions/caught.c: WA}";
    let folder = Folder::new();
    folder.write(
        "problems/max/problem.yaml",
        format!("input: n=1..9; a[n]=-9..9\nreference: solutions/right.c\nexpect: {expect}"),
    );
    folder.write("cases/max/1.in", "2\n1 2\n").write("cases/max/1.ans", "2\n");
    for (name, start, before) in [
        ("right", "-99", ""),
        ("zero", "0", ""),
        ("crash", "-99", "if (n > 2) return 1"),
        ("caught", "5", ""),
    ] {
        folder.write(&format!("problems/max/solutions/{name}.c"), greatest(start, before));
    }
    folder.judge("max").exits(1);
    assert_eq!(
        column(&folder.record("stress max --time 5m", 0), "solution"),
        ["crash.c", "zero.c"]
    );
    assert_eq!(folder.list("cases/max").len(), 6);
    folder.judge("max").exits(0);
    folder.judge("stress max").exits(0).says("already catch");
}

#[test]
fn shards_of_a_format_need_the_same_format_and_reference() {
    needs!("gcc");
    let folder = with_solutions();
    let shard = |number: usize, more: &str| {
        folder
            .judge(&format!("verify wrong.c {more} --shard {number}/2 --json {number}.json"))
            .exits(0);
    };
    shard(1, "right.c --input 'n=1..2; a[n]=0..2'");
    shard(2, "right.c --input 'n=1..2; a[n]=0..2'");
    folder.judge("report 1.json 2.json").exits(0).says("Proof complete").says("12 inputs");
    for other in ["wrong.c --input 'n=1..2; a[n]=0..2'", "right.c --input 'n=1..2; a[n]=1..3'"] {
        shard(2, other);
        folder.judge("report 1.json 2.json").exits(2).says("the inputs or the reference");
    }
}

#[test]
fn a_hunt_includes_an_input_of_the_real_size() {
    needs!("gcc");
    let folder = Folder::new();
    let keys = "goal: ab, permute: {A: ba}, queries: until_eof, max_queries: 500";
    folder.write(
        "problems/swap/problem.yaml",
        format!("memory_limit: 16MiB\nchecker: {{replay: {{{keys}}}}}"),
    );
    let leaky = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\nchar s[3], *volatile kept;
int main() { while (scanf(\"%2s\", s) == 1) { memset(kept = malloc(1 << 16), 1, 1 << 16); puts(*s == 'a' ? \"\" : \"A\"); } }";
    assert_eq!(
        column(&folder.write("a.c", leaky).record("verify swap a.c", 1), "verdict"),
        ["MLE"]
    );
    let counting =
        "static int seen;\nif (++seen > 600) solvable = !solvable;\nif (!solvable) fputs";
    let tired = eight(&[]).replace("if (!solvable) fputs", counting);
    folder
        .write("tired.c", tired)
        .judge("stress hdu1043 tired.c --time 5m --shrink-time 1s")
        .exits(1)
        .says("WA");
}

#[test]
fn a_typo_in_a_reference_or_a_validator_is_never_excused() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("a.py", "print(input())").write("1.in", "7\n").write("1.ans", "7\n");
    folder.write("typo.py", "n = int(input()); print(n if n < 500 else m)");
    folder.judge("stress a.py typo.py --input n=100..1000 --time 5s").exits(2).says("NameError");
    folder.write("frail.py", "n = int(input()); assert n < 5; print(n)");
    folder.judge("stress a.py frail.py --time 1s").exits(2).says("Its input was:\n7");

    folder.write("problem.yaml", "input: n=1..9\nvalidator: v.py");
    folder.write("v.py", "assert int(input()) < 4 or is_prime");
    folder.judge("verify a.py a.py").exits(2).says("NameError");
    folder.write("v.py", "assert int(input()) < 4");
    let ran = folder.judge("verify a.py a.py").exits(0);
    ran.says("right on 3 valid inputs; the validator ruled out 6.");
    let merge = |validator: &str| {
        folder.write("v.py", validator);
        for shard in 1..=2 {
            folder
                .judge(&format!("verify a.py a.py --shard {shard}/2 --json {shard}.json"))
                .exits(0);
        }
        folder.judge("report 1.json 2.json")
    };
    merge("assert int(input()) % 2").exits(0).says("right on 5 valid inputs");
    merge("assert int(input()) > 9").exits(2).says("rejects every input");
}

#[test]
fn a_reference_with_one_answer_may_read_dev_stdin() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("a.py", "print(1)").write("b.py", "print(int(open('/dev/stdin').read()) ** 0)");
    folder.judge("verify a.py b.py --input n=1..5").exits(0).says("Proof complete");
}
