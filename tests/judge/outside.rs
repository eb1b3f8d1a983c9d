//! Checkers and interactors in the conventions of testlib and Kattis.

use crate::common::*;

fn with_checker(convention: &str, code: &str) -> Folder {
    let folder =
        Folder::with_sum(&format!("checker: {{{convention}: check.py}}\nchecker_flags: [strict]"));
    folder
        .write("problems/sum/check.py", format!("import os, sys, time\n{code}"))
        .write("a.c", SUM_C);
    folder
}

#[test]
fn a_testlib_checker_gets_its_files_and_gives_its_verdict() {
    needs!("gcc", "python3");
    let folder = with_checker(
        "testlib",
        "i, o, a = (open(p).read() for p in sys.argv[1:4])\nassert i == '1 2\\n' and sys.argv[4] == 'strict'\nprint('saw', o.strip(), file=sys.stderr)\nsys.exit(0 if o == a else int(o) % 10)",
    );
    let printing = |text: &str| folder.try_sum("b.py", format!("print({text})"));
    assert_result(&printing("3"), "AC", "");
    assert_result(&printing("11"), "WA", "saw 11");
    assert_result(&printing("12"), "PE", "saw 12");
    assert_result(&printing("13"), "JE", "checker check.py failed: exit status 3");
    // An uncaught exception exits with 1, which would have meant WA.
    assert_result(&printing("'x'"), "JE", "ValueError");
    folder.judge("run sum b.py").exits(2);
}

#[test]
fn a_kattis_validator_gets_the_output_on_stdin() {
    needs!("gcc", "python3");
    let code = "total = sum(map(int, open(sys.argv[1]).read().split()))\nassert os.path.isfile(sys.argv[2])\nok = int(input()) == total\nopen(sys.argv[3] + 'judgemessage.txt', 'w').write(f'wanted {total}')\nsys.exit(42 if ok else 43)";
    let folder = with_checker("kattis", code);
    std::fs::remove_file(folder.path("cases/sum/1.ans")).unwrap();
    folder.judge("run sum a.c").exits(0);
    assert_result(&folder.try_sum("b.py", "print(4)"), "WA", "wanted 3");
}

#[test]
fn a_checker_that_needs_a_missing_answer_gives_no_verdict() {
    needs!("gcc", "python3");
    let folder =
        with_checker("testlib", "sys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())");
    std::fs::remove_file(folder.path("cases/sum/1.ans")).unwrap();
    folder.write("mute.py", "");
    for solution in ["a.c", "mute.py"] {
        folder.judge(&format!("run sum {solution}")).exits(2).says("no .ans file");
    }
    let pairs = "zip(*(open(name).read().split() for name in sys.argv[2:4]))";
    let folder = with_checker("testlib", &format!("sys.exit(any(a != b for a, b in {pairs}))"));
    folder.judge("verify sum a.c --input 'a=0..1 b=1..2'").exits(2).says("compares with an answer");
    let denial =
        "o, a = (open(p).read() for p in sys.argv[2:4])\nsys.exit('NO' in o and 'YES' in a)";
    let folder = with_checker("testlib", denial);
    folder.write("b.py", "print('NO' if input() == '25' else 'YES')");
    folder.judge("verify sum b.py --input n=1..30").exits(2).says("no reference to give one");
}

#[test]
fn testlibs_scores_never_pass_for_acceptance() {
    needs!("gcc", "python3");
    for (said, status, verdict) in [("partially correct (0)", 0, "WA"), ("points 1.5", 7, "JE")] {
        let folder = with_checker(
            "testlib",
            &format!("print('{said}', file=sys.stderr); sys.exit({status})"),
        );
        assert_result(&folder.try_sum("a.c", SUM_C), verdict, &said[..6]);
    }
}

#[test]
fn a_checkers_own_failure_is_je() {
    needs!("gcc", "python3");
    for (code, cause) in [
        ("sys.exit(0)", "exit status 0"),
        ("os.abort()", "SIGABRT"),
        ("time.sleep(60)", "did not end"),
    ] {
        assert_result(
            &with_checker("kattis", code).record("run sum a.c", 2)["results"][0],
            "JE",
            cause,
        );
    }
    with_checker("kattis", "def")
        .judge("run sum a.c")
        .exits(2)
        .says("checker check.py does not compile");
}

const GUESSING: &str = "import sys
secret, (right, wrong) = int(open(sys.argv[1]).read()), CODES
for _ in range(8):
    guess = sys.stdin.readline().strip()
    if guess == '13': raise RuntimeError('unlucky')
    if not guess.isdigit(): break
    print('=' if int(guess) == secret else '<>'[int(guess) < secret], flush=True)
    if int(guess) == secret: sys.exit(right)
print('not guessed', file=sys.stderr)
sys.exit(wrong)";

const BISECTING: &str = "low, high = 1, 100
while True:
    middle = (low + high) // 2
    print(middle, flush=True)
    reply = input()
    if reply == '=': break
    low, high = (middle + 1, high) if reply == '>' else (low, middle - 1)
";

#[test]
fn the_side_that_fails_first_decides_an_interactive_run() {
    needs!("gcc", "python3");
    for (convention, codes) in [("testlib", "(0, 1)"), ("kattis", "(42, 43)")] {
        let folder = Folder::new();
        folder.write(
            "problems/sum/problem.yaml",
            format!("time_limit: 500ms\ninteractor: {{{convention}: play.py}}"),
        );
        folder
            .write("problems/sum/play.py", GUESSING.replace("CODES", codes))
            .write("cases/sum/1.in", "42");
        let judged = |source: &str| folder.try_sum("a.py", source);
        assert_result(&judged(BISECTING), "AC", "");
        assert_result(&judged(&format!("{BISECTING}exit(5)")), "RE", "exit status 5");
        assert_result(&judged("print(1, flush=True); input(); exit(5)"), "RE", "exit status 5");
        assert_result(&judged("print(1, flush=True); input()"), "WA", "not guessed");
        assert_result(&judged("print(13, flush=True); input()"), "JE", "unlucky");
        assert_result(&judged("for _ in range(10**9): pass"), "TLE", "CPU time");
        // It crashes on the end of its input, but only because it was wrong already.
        let wrong = judged("for _ in range(99): print(7, flush=True); input()");
        assert_result(&wrong, "WA", "not guessed");
        assert!(
            wrong["detail"]["transcript"].as_str().unwrap().contains("< 7\n> >\n< 7"),
            "{wrong}"
        );
        let unflushed = folder.write("a.c", "#include <stdio.h>\n#include <unistd.h>\nint main(){alarm(60);puts(\"42\");getchar();}").judge("run sum a.c");
        unflushed.exits(1).says("TLE").says("deadlock").says("flush");
    }
}

#[test]
fn a_hanging_interactor_is_je_and_a_checker_can_follow_a_testlib_one() {
    needs!("python3");
    let folder =
        Folder::with_sum("time_limit: 200ms\ninteractor: {testlib: play.py}\nchecker: tokens");
    folder.write("problems/sum/play.py", "import sys\nprint(open(sys.argv[1]).read(), flush=True)\nopen(sys.argv[2], 'w').write(input())");
    assert_result(&folder.try_sum("a.py", "print(sum(map(int, input().split())))"), "AC", "");
    assert_result(&folder.try_sum("a.py", "input(); print(4)"), "WA", "expected `3`");
    folder.write("problems/sum/problem.yaml", "time_limit: 200ms\ninteractor: {testlib: play.py}");
    assert_result(&folder.try_sum("a.py", "input(); print(3)"), "AC", "");
    assert_result(&folder.try_sum("a.py", "input(); print(999)"), "WA", "expected `3`");
    assert_result(&folder.try_sum("a.py", "input(); print()"), "WA", "");
    folder.write(
        "problems/sum/problem.yaml",
        "time_limit: 200ms\ninteractor: {testlib: play.py}\nchecker: none",
    );
    assert_result(&folder.try_sum("a.py", "input(); print(999)"), "AC", "");
    folder.write("problems/sum/play.py", "import time\ntime.sleep(60)");
    assert_result(&folder.try_sum("a.py", "input()"), "JE", "interactor play.py failed");
}

#[test]
fn what_an_interactor_writes_is_proved_only_against_a_reference() {
    needs!("python3");
    let folder = Folder::with_sum("interactor: {testlib: play.py}\ninput: a=1..3 b=1..2");
    folder.write("problems/sum/play.py", "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\nopen(sys.argv[2], 'w').write(input())");
    folder.write("right.py", "print(sum(map(int, input().split())))");
    folder.write("wrong.py", "input(); print(3)");
    folder.judge("verify sum wrong.py").exits(2).says("a proof needs answers");
    folder.judge("stress sum wrong.py --time 200ms").exits(0).says("answers went unchecked");
    folder.judge("verify sum wrong.py right.py").exits(1).says("WA");
    folder.judge("verify sum right.py right.py").exits(0).says("Proof complete");
    folder.write("open.py", "input(); print(3, end='', flush=True); input()");
    folder.judge("run sum open.py --case 1 --time-limit 200ms").exits(1).says("no line break");
}

#[test]
fn an_empty_output_passes_a_checker_that_needs_no_answer() {
    needs!("gcc", "python3");
    let folder = with_checker("testlib", "sys.exit(open(sys.argv[2]).read() != '')");
    std::fs::remove_file(folder.path("cases/sum/1.ans")).unwrap();
    assert_result(&folder.try_sum("a.c", "int main(){}"), "AC", "");
}

#[test]
fn a_flag_that_testlib_takes_as_its_report_file_does_not_hide_the_verdict() {
    needs!("gcc", "python3");
    let plain = "if len(sys.argv) > 4: open(sys.argv[4], 'w').write('too few')
else: print('partially correct (0) too few', file=sys.stderr)";
    let xml = r#"assert sys.argv[4:] == ['strict', '-appes'], 'registerTestlibCmd'
open(sys.argv[4], 'w').write('<result outcome = "partially-correct" pctype = "0">too few</result>')"#;
    for code in [plain, xml] {
        assert_result(&with_checker("testlib", code).try_sum("a.c", SUM_C), "WA", "too few");
    }
}

#[test]
fn settings_that_would_let_anything_pass_or_do_nothing_are_refused() {
    for (settings, words) in [
        ("checker: {float: 1e6}", "did you mean 1e-6?"),
        ("checker: {compare: {absolute: 1E+9}}", "did you mean 1e-9?"),
        ("checker: {float: 6}", "such as 1e-6"),
        ("checker: none", "an `interactor` must give the verdict"),
        ("for_cases: [{cases: 1, checker_flags: [a]}]", "need an outside checker"),
        ("for_cases: [{cases: 2, compare: {}}]", "`2`, which matches no case"),
    ] {
        Folder::with_sum(settings).write("a.c", SUM_C).judge("run sum a.c").exits(2).says(words);
    }
}

#[test]
fn every_validator_runs_with_its_own_flags() {
    needs!("gcc");
    let settings = "validator: [a.c, {kattis: b.c}]\nfor_cases: [{cases: 1, validator: b.c, validator_flags: [x]}]";
    let folder = Folder::with_sum(settings);
    folder.write("problems/sum/a.c", "int main(int c){return c-1;}").write("a.c", SUM_C);
    folder.write("problems/sum/b.c", "int main(int c){return c==2?42:0;}");
    folder.judge("run sum a.c").exits(0);
    folder.write("problems/sum/problem.yaml", settings.replace("[x]", "[]"));
    folder.judge("run sum a.c").exits(2).says("validator b.c rejects it");
}
