//! `judge import PATH`

use std::os::unix::fs::symlink;

use crate::common::*;

const SUM_PY: &str = "print(sum(map(int, input().split())))\n";

/// A folder with the package `sum`: these settings, a sample, and a secret case in a group.
fn package(settings: &str) -> Folder {
    let folder = Folder::new();
    folder.write("sum/problem.yaml", settings);
    folder.write("sum/data/sample/1.in", "1 2\n").write("sum/data/sample/1.ans", "3\n");
    folder.write("sum/data/secret/big/1.in", "20 30\n").write("sum/data/secret/big/1.ans", "50\n");
    folder
}

#[track_caller]
fn assert_refused(folder: &Folder, words: &str) {
    let before = folder.list("");
    folder.judge("import sum").exits(2).says(words);
    assert_eq!(folder.list(""), before);
}

#[test]
fn a_legacy_package_is_judged_as_its_folders_say() {
    let folder = package("name: A + B\nlicense: cc0\nlimits: {memory: 64, output: 4}\n");
    folder.write("sum/.timelimit", "0.5\n").write("sum/problem_statement/problem.tex", "");
    folder.write("sum/input_validators/a.ctd", "").write("sum/input_validators/b.py", "exit(42)");
    let submissions = [
        ("accepted/a.c", SUM_C),
        ("accepted/a.hs", ""),
        ("accepted/old.py", "#!/usr/bin/env python2\nprint 3"),
        ("accepted/parts/main.py", "import part"),
        ("accepted/parts/part.py", SUM_PY),
        ("run_time_error/crash.py", "1 / 0"),
        ("run_time_error/large.py", "x = b'x' * (100 << 20)"),
        ("time_limit_exceeded/slow.c", "int main() { for (volatile long i = 0; i < 1e11; i++); }"),
        ("wrong_answer/three.py", "print(3)"),
        ("other/a.c", SUM_C),
    ];
    for (name, source) in submissions {
        folder.write(&format!("sum/submissions/{name}"), source);
    }
    folder
        .judge("import sum")
        .exits(0)
        .says("Imported sum: 2 cases, 6 solutions")
        .says("language): input_validators/a.ctd, accepted/a.hs, accepted/old.py")
        .says("(no verdict is stated for it): other/a.c")
        .says("(not used here): problem_statement");
    let start = "title: A + B\ntime_limit: 500ms\nmemory_limit: 64MiB\noutput_limit: 4MiB
checker:\n  compare:\n    ignore_case: true\nvalidator:\n  kattis: input_validators/b.py
reference: solutions/accepted/a.c\n";
    assert_eq!(folder.imported_settings("sum").split("expect:").next(), Some(start));
    let record = folder.record("run sum", 0);
    assert_eq!(column(&record, "case")[..2], ["sample/1", "secret/big/1"]);
    assert_eq!(column(&record, "verdict").join(" "), "AC AC RE RE MLE MLE AC AC TLE TLE AC WA");
}

#[test]
fn the_time_limit_comes_from_the_package_or_is_announced() {
    let folder = package("");
    folder.judge("import sum").exits(0).says("No time limit was given, so it is 2s");
    assert!(folder.imported_settings("sum").starts_with("time_limit: 2s\nmemory_limit: 2048MiB\n"));
    folder.write("sum/domjudge-problem.ini", "name = x\r\ntimelimit='3'\r\n");
    folder.judge("import sum --id ini").exits(0);
    assert!(folder.imported_settings("ini").starts_with("time_limit: 3s\n"));
}

#[test]
fn flags_of_the_default_validator_are_inherited() {
    let folder = package("validator_flags: case_sensitive float_absolute_tolerance 0.5\n");
    folder.write("sum/data/testdata.yaml", "output_validator_flags: space_change_sensitive\n");
    folder.write("sum/data/secret/odd/testdata.yaml", "output_validator_flags: float_tolerance 9");
    folder.write("sum/data/secret/odd/1.in", "1 1\n").write("sum/data/secret/odd/1.ans", "2\n");
    folder.judge("import sum").exits(0).says("3 cases");
    assert!(
        folder
            .imported_settings("sum")
            .contains("compare:\n    exact_spaces: true\n    absolute: 0.5\n")
    );
    let record = folder.write("near.py", "print(3.4)").record("run sum near.py", 1);
    assert_eq!(column(&record, "verdict"), ["AC", "WA", "AC"]);
}

#[test]
fn a_2025_package_keeps_its_validator_constants_and_rules() {
    let folder = package(
        "problem_format_version: 2025-09\nname: {de: Summe, en: Sum}\ntype: [pass-fail]
limits: {time_limit: 1.5}\nconstants: {yes: 42, no: {value: 43, tex: x}}\n",
    );
    for (group, slack) in [("sample", 1), ("secret", 47)] {
        folder.write(
            &format!("sum/data/{group}/test_group.yaml"),
            format!("output_validator_args: [slack, {slack}]"),
        );
    }
    folder.write("sum/output_validator/__init__.py", "").write(
        "sum/output_validator/__main__.py",
        "import sys\ngap = abs(int(input()) - int(open(sys.argv[2]).read()))
sys.exit({{yes}} if gap <= int(sys.argv[5]) else {{no.value}})",
    );
    folder.write("sum/submissions/accepted/near.py", "print(sum(map(int, input().split())) + 1)");
    folder
        .write("sum/submissions/rejected/a.py", "print(5)")
        .write("sum/submissions/maybe/b.py", SUM_PY);
    folder.write(
        "sum/submissions/submissions.yaml",
        "maybe/*.{py,c}:\n  permitted: [AC, TLE]\n  sample: {permitted: [AC]}\n",
    );
    folder.judge("import sum").exits(0).says("`sample` of maybe/*.{py,c}");
    let text = folder.imported_settings("sum");
    assert!(text.starts_with("title: Sum\ntime_limit: 1500ms\n"), "{text}");
    assert!(text.contains("solutions/maybe/b.py:\n  - AC\n  - TLE\n"), "{text}");
    assert_eq!(column(&folder.record("run sum", 0), "verdict").join(" "), "WA AC AC AC AC AC");
}

#[test]
fn an_interactive_package_gets_an_interactor() {
    let folder = package("validation: custom interactive\n");
    folder.write(
        "sum/output_validators/talk/talk.py",
        "import sys\nprint(open(sys.argv[1]).read(), end='', flush=True)
sys.exit(42 if input() == open(sys.argv[2]).read().strip() else 43)",
    );
    folder
        .write("sum/submissions/accepted/a.py", SUM_PY)
        .write("sum/submissions/wrong_answer/b.py", "print(3)");
    folder.judge("import sum").exits(0);
    assert!(
        folder
            .imported_settings("sum")
            .contains("interactor:\n  kattis: output_validators/talk/talk.py\n")
    );
    assert_eq!(column(&folder.record("run sum", 0), "verdict").join(" "), "AC AC AC WA");
}

#[test]
fn a_package_that_would_be_judged_wrongly_is_refused() {
    let bomb: String =
        (1..10).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))).collect();
    let refusals = [
        ("type: multi-pass", "multi-pass problem"),
        ("validation: custom", "needs one output validator, and it has 0"),
        ("validator_flags: float_tolerance", "`float_tolerance` needs a number"),
        ("validator_flags: float_tolerance nan", "is not a tolerance"),
        ("validator_flags: lenient", "no flag `lenient`"),
        ("name: x\nlimits: {memory: much}", "sum/problem.yaml:2:"),
        (&format!("a0: &a0 x\n{bomb}name: *a9"), "more than 32 aliases"),
    ];
    for (settings, words) in refusals {
        assert_refused(&package(settings), words);
    }
    for (file, text, words) in [
        ("data/secret/big/1.yaml", "args: [x]", "case secret/big/1 gives the solution arguments"),
        ("data/secret/big/1.files/a.in", "", "gives the solution data/secret/big/1.files/a"),
        ("data/secret/2.in", "", "case secret/2 would be lost: no answer"),
        ("data/secret/2.ans", "", "data/secret/2.ans has no input"),
        ("data/testdata.yaml", "grading: custom", "graders/"),
        ("include/cpp/driver.cpp", "", "include/"),
    ] {
        assert_refused(package("").write(&format!("sum/{file}"), text), words);
    }
    let folder = package("validation: custom");
    assert_refused(folder.write("sum/output_validators/v.hs", ""), "not in a supported language");
}

#[test]
fn links_may_not_lead_out_of_a_package() {
    let links = [
        ("data/secret/2.in", "private/key"),
        ("data/secret/more", "private"),
        ("submissions", "private"),
        ("submissions/accepted/a.py", "private/key"),
        ("output_validator/v.h", "private/key"),
        (".timelimit", "private/key"),
        ("data/secret/2.in", "sum/.git/config"),
    ];
    for (link, target) in links {
        let folder = package("problem_format_version: 2025-09");
        folder.write("private/key", "secret").write("sum/.git/config", "secret");
        let link = folder.path(&format!("sum/{link}"));
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(folder.path(target), link).unwrap();
        assert_refused(&folder, "no part of what is imported");
    }
    let folder = package("");
    symlink("../sample", folder.path("sum/data/secret/again")).unwrap();
    folder.judge("import sum").exits(0).says("3 cases");
    assert!(!folder.path("cases/sum/secret/again").is_symlink());
    assert_eq!(folder.read("cases/sum/secret/again/1.in"), "1 2\n");
}

#[test]
fn files_that_would_block_or_swamp_are_refused() {
    for name in ["sum/data/secret/2.in", "sum/.timelimit"] {
        let folder = package("");
        assert!(folder.program("mkfifo").arg(name).status().unwrap().success());
        assert_refused(&folder, "is not a regular file");
    }
    let folder = package("");
    std::fs::File::create(folder.path("sum/data/sample/2.in")).unwrap().set_len(10 << 30).unwrap();
    assert_refused(&folder, "larger than the limit");
    let folder = package("");
    symlink("..", folder.path("sum/data/secret/big/up")).unwrap();
    assert_refused(&folder, "loop");
    let folder = package("");
    for level in 0..30 {
        folder
            .write(&format!("sum/data/secret/{level}/note"), "")
            .write("sum/data/secret/30/note", "");
        for name in ["a", "b"] {
            symlink(
                format!("../{}", level + 1),
                folder.path(&format!("sum/data/secret/{level}/{name}")),
            )
            .unwrap();
        }
    }
    assert_refused(&folder, "more than 100 times");
}

#[test]
fn a_failed_write_leaves_nothing() {
    let folder = package("");
    folder.write("problems", "a file, where a folder is needed");
    assert_refused(&folder, "cannot write problems/sum");
    let folder = package("");
    folder.write("sum/data/secret/big/1.ans", "5".repeat(100_000));
    let mut limited = folder.program("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 8; exec \"$0\" import sum"]).arg(binary());
    Ran::from(limited.output().unwrap()).exits(2).says("cannot write cases/sum/secret/big/1.ans");
    assert_eq!(folder.list(""), ["sum"]);
}

#[test]
fn pairs_are_taken_from_test_or_the_folder_above_and_never_overwrite() {
    let folder = Folder::new();
    folder.write("sum/test/sample-1.in", "1 2\r\n").write("sum/test/sample-1.out", "3");
    folder.write("sum/test/lone.in", "").write("sum/test/stray.out", "").write("sum/main.c", SUM_C);
    folder
        .judge("import sum")
        .exits(0)
        .says("(no answer): case lone")
        .says("test/stray.out, main.c");
    assert_eq!(folder.list("cases/sum"), ["sample-1.ans", "sample-1.in"]);
    assert_eq!(column(&folder.record("run sum sum/main.c", 0), "verdict"), ["AC"]);
    folder.write("sum/test/sample-1.out", "4");
    folder.judge("import sum/test").exits(2).says("there is a problem sum already");
    assert_eq!(folder.read("cases/sum/sample-1.ans"), "3");
    folder.judge("import sum/test --id other").exits(0).says("Imported other: 1 case");
    for id in ["../out", "common", ".x", "''"] {
        folder.judge(&format!("import sum --id {id}")).exits(2).says("cannot be a problem's id");
    }
    folder.judge("import sum/main.c").exits(2).says("zip");
    folder.judge("import problems").exits(2).says("has no .in files");
    assert_eq!(folder.list("problems"), ["other", "sum"]);
}

#[test]
fn a_bundled_problem_gains_only_new_valid_cases() {
    let folder = Folder::new();
    folder.write("test/known.in", "23415x768").write("test/bad.in", "1 2 3");
    folder.write("test/new.in", "1 2 3 4 x 5 7 8 6").write("test/new.out", "rd");
    folder
        .judge("import test --id poj1077")
        .exits(0)
        .says("Added 1 case")
        .says("case bad")
        .says("case known");
    assert_eq!(folder.list("cases/poj1077/imported"), ["new.in"]);
    assert_eq!(folder.list(""), ["cases", "test"]);
    folder.judge("import test --id poj1077").exits(0).says("no case was new");
}

#[test]
fn a_legacy_slow_or_crashing_submission_may_also_be_wrong() {
    needs!("gcc");
    let folder = package("");
    let source = "#include <stdio.h>\nint main(){int a;scanf(\"%d\",&a);return a>1;}";
    folder.write("sum/submissions/run_time_error/a.c", source).judge("import sum").exits(0);
    assert_eq!(column(&folder.record("run sum", 0), "verdict"), ["WA", "RE"]);
    folder.write("problems/sum/solutions/run_time_error/a.c", "int main(){}");
    folder.judge("run sum").exits(1).says("no case got it");
}
