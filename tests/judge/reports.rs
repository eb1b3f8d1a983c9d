//! Saved results, their reports, merging and `--against`.

use serde_json::Value;

use crate::common::*;

const HOSTILE_C: &str = r#"#include <stdio.h>
int main(){ const char s[] = "\xff\0\x1b[2J</script>]]>|*\n"; fwrite(s, 1, sizeof s - 1, stdout); fwrite(s, 1, sizeof s - 1, stderr); }"#;

#[test]
fn hostile_bytes_stay_text_in_every_report() {
    needs!("gcc", "xmllint");
    let folder = Folder::with_sum("title: \"\\e[31m<b>\"");
    folder.write("a|<i>\x1b.c", HOSTILE_C);
    let ran = folder
        .judge("run sum 'a|<i>\x1b.c' --json r.json --junit r.xml --markdown r.md")
        .exits(1)
        .says("\\xff\\x00\\x1b[2J</script>");
    for text in [ran.text(), folder.read("r.json"), folder.read("r.xml"), folder.read("r.md")] {
        assert!(!text.contains(['\x1b', '\0', '\u{fffd}']), "{text}");
    }
    let mut xmllint = folder.program("xmllint");
    let failure = Ran::from(
        xmllint
            .args([
                "--xpath",
                "string(//testsuite[@failures=1]/testcase[@name=1]/failure/@message)",
                "r.xml",
            ])
            .output()
            .unwrap(),
    );
    failure.exits(0).says("</script>]]>");
    assert!(folder.read("r.md").contains("| a\\|&lt;i\\>"));
}

#[test]
fn report_renders_later_what_the_command_rendered_at_once() {
    needs!("gcc");
    let folder = Folder::new();
    folder.write("my.c", puzzles::eight(&["BACKWARDS"]));
    for command in
        ["run poj1077 my.c", "stress poj1077 my.c", "bench hdu1430 --queries 1,50 --time 300ms"]
    {
        let first = folder
            .judge(&format!("{command} --json a.json --junit a.xml --html a.html --markdown a.md"));
        let later = folder
            .judge("report a.json --json b.json --junit b.xml --html b.html --markdown b.md")
            .exits(first.status);
        assert_eq!(first.stdout, later.stdout);
        for format in ["json", "xml", "html", "md"] {
            assert_eq!(folder.read(&format!("a.{format}")), folder.read(&format!("b.{format}")));
        }
    }
}

#[test]
fn shards_of_a_run_merge_into_the_whole() {
    needs!("gcc");
    let folder = Folder::with_sum("expect: {solutions/zero.c: WA}");
    folder
        .write("problems/sum/solutions/zero.c", SUM_C.replace("a+b", "0L"))
        .write("problems/sum/solutions/a.c", SUM_C);
    for case in 2..=11 {
        folder
            .write(&format!("cases/sum/{case}.in"), "0 0")
            .write(&format!("cases/sum/{case}.ans"), "0");
    }
    (1..=3).for_each(|shard| {
        _ = folder.judge(&format!("--shard {shard}/3 --json {shard}.json")).exits(0)
    });
    let (whole, merged) = (folder.record("", 0), folder.record("report 2.json 3.json 1.json", 0));
    for field in ["solution", "case", "verdict"] {
        assert_eq!(column(&whole, field), column(&merged, field));
    }
    folder.judge("report 1.json 2.json --junit -").exits(1).says("<failure");
}

#[test]
fn a_merge_counts_one_hunt_once_and_refuses_cases_that_differ() {
    needs!("gcc");
    let folder = Folder::with_sum("reference: a.c\ninput: a=1..3 b=1..2");
    folder.write("problems/sum/a.c", SUM_C).write("a.c", SUM_C).write("b.c", SUM_C);
    for name in ["x", "y"] {
        folder.judge(&format!("stress sum a.c --seed 1 --json {name}.json")).exits(0);
    }
    assert_eq!(folder.record("report x.json y.json", 0)["checked"], 6);
    folder.judge("run sum a.c --json a.json").exits(0);
    folder.write("cases/sum/1.in", "2 1").judge("run sum b.c --json b.json").exits(0);
    folder.judge("report a.json b.json").exits(2).says("differ");
}

#[test]
fn against_shows_changed_verdicts_and_what_was_unlike() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    folder
        .write("cases/sum/2.in", "2 2")
        .write("cases/sum/2.ans", "4")
        .write("a.c", SUM_C)
        .judge("run sum a.c --json old.json")
        .exits(0);
    folder.judge("run sum a.c --against old.json").exits(0).says("has changed");
    folder.write("a.c", SUM_C.replace("a+b", "a*b")).write("cases/sum/2.in", "3 1");
    let record = folder
        .judge("run sum a.c --against old.json --json -")
        .exits(1)
        .says("the source of a.c has changed")
        .says("1 result not compared: the input")
        .json();
    let changes = record["changes"].as_array().unwrap();
    assert_eq!(
        (changes.len(), &changes[0]["before"], &changes[0]["after"]),
        (1, &"AC".into(), &"WA".into())
    );
    folder.judge("bench sum a.c --against old.json").exits(2).says("these are of `run`");
}

/// Fields may have been added, but none was lost or changed.
fn assert_holds(now: &Value, before: &Value) {
    match (now, before) {
        (Value::Object(now), Value::Object(before)) => {
            before.iter().for_each(|(key, value)| assert_holds(&now[key], value));
        }
        (Value::Array(now), Value::Array(before)) if now.len() == before.len() => {
            now.iter().zip(before).for_each(|(now, before)| assert_holds(now, before));
        }
        _ => assert_eq!(now, before),
    }
}

#[test]
fn results_of_schema_1_still_open_and_others_are_refused() {
    let folder = Folder::new();
    for (saved, status, words) in [
        (include_str!("../saved/run.json"), 1, "leaves the board"),
        (include_str!("../saved/verify.json"), 0, "Proof complete"),
        (include_str!("../saved/bench.json"), 0, "each query"),
    ] {
        let opened = folder
            .write("old.json", saved)
            .judge("report old.json --json -")
            .exits(status)
            .says(words)
            .json();
        assert_holds(&opened, &serde_json::from_str(saved).unwrap());
        folder
            .write("old.json", &saved[..saved.len() / 2])
            .judge("report old.json")
            .exits(2)
            .says("damaged");
    }
    folder
        .write("new.json", r#"{"schema": 2, "other": []}"#)
        .judge("report new.json")
        .exits(2)
        .says("newer judge");
    folder
        .write("deep.json", "[".repeat(100_000))
        .judge("report deep.json")
        .exits(2)
        .says("damaged");
}

#[test]
fn a_report_that_cannot_be_written_fails_cleanly_and_harms_nothing() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    let ran = folder
        .write("a.c", SUM_C)
        .judge("run sum a.c --json a.c/x.json")
        .exits(2)
        .says("cannot write");
    assert!(!ran.stderr.contains("building"));
    folder.judge("run sum a.c --json - --junit -").exits(2).says("both");
    if cfg!(target_os = "linux") {
        folder
            .judge("run sum a.c --json /dev/full")
            .exits(2)
            .says("No space left")
            .says("a.c: AC, 1 of 1 passed");
    }
    // A file size limit stands in for a full disk.
    let kept = include_str!("../saved/run.json");
    folder.write("old.json", kept).write("boards", "12345678x\n".repeat(1000));
    for command in ["list --json old.json", "add hdu1043 boards"] {
        let mut limited = folder.program("sh");
        limited
            .args(["-c", &format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {command}")])
            .arg(binary());
        Ran::from(limited.output().unwrap()).exits(2).says("cannot write");
    }
    assert_eq!(folder.list(""), ["a.c", "boards", "cases", "old.json", "problems"]);
    assert!(
        folder.read("old.json") == kept
            && folder.read("a.c") == SUM_C
            && folder.list("cases/hdu1043").is_empty()
    );
}

#[test]
fn a_report_replaces_an_earlier_report_and_nothing_else() {
    let folder = Folder::new();
    folder.write("board", "12345678x").write("moves", "lr");
    let check = "check poj1077 board moves";
    let commands =
        ["json", "junit", "html", "markdown", "csv"].map(|flag| format!("{check} --{flag}"));
    let own_files = ["a.c", "1.out", "a.pp", "Makefile", "1.in.txt", "a.py"];
    let text = "### My solution\n\nprint(1)\n";
    for (number, command) in commands.iter().map(String::as_str).chain(["list --json"]).enumerate()
    {
        for own in own_files {
            folder.write(own, text).judge(&format!("{command} {own}")).exits(2).says("overwrite");
            assert_eq!(folder.read(own), text);
        }
        let report = format!("report-{number}.txt");
        folder.write(&report, "");
        for _ in 0..2 {
            folder.judge(&format!("{command} {report}")).exits(0);
            assert!(folder.read(&report).contains("poj1077"));
        }
    }
    std::os::unix::fs::symlink("a.c", folder.path("link.json")).unwrap();
    folder.judge("list --json link.json").exits(2).says("overwrite");
}

#[test]
fn a_file_of_the_same_type_is_no_earlier_report() {
    let folder = Folder::new();
    folder.write("saved.json", include_str!("../saved/run.json"));
    let report = folder.judge("report saved.json --markdown -").stdout;
    let sheet = folder.judge("report saved.json --csv -").stdout;
    let unsealed = FIRST_MARKDOWN[0];
    for (flag, own, text) in [
        ("markdown", "README.md", "### Eight\n\n| a | b |\n| - | - |\n".to_owned()),
        ("markdown", "after.md", format!("{report}\nWhat I learnt.\n")),
        ("markdown", "inside.md", report.replacen("\n\n", "\n\nWhat I learnt.\n\n", 1)),
        ("markdown", "old.md", format!("{unsealed}\nWhat I learnt.\n")),
        ("json", "package.json", r#"{"name":"mine"}"#.into()),
        ("json", "task.json", r#"{"command":"run","args":[]}"#.into()),
        ("html", "problem.html", "<!doctype html>\n<title>Eight</title>".into()),
        ("junit", "r.xml", "<?xml version=\"1.0\"?>\n<testsuites name=\"mine\" />".into()),
        ("csv", "changed.csv", sheet.replacen(",WA,", ",AC,", 1)),
        ("csv", "longer.csv", format!("{sheet}bonus,ann\r\n")),
        ("csv", "marks.csv", "problem,solution,mark\n".into()),
    ] {
        let ran = folder.write(own, &text).judge(&format!("report saved.json --{flag} {own}"));
        ran.exits(2).says("overwrite");
        assert_eq!(folder.read(own), text);
    }
}

const FIRST_MARKDOWN: [&str; 2] =
    [include_str!("../saved/run.md"), include_str!("../saved/bench.md")];

#[test]
fn a_report_of_the_first_release_is_replaced_and_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    folder.write("saved.json", include_str!("../saved/stress.json"));
    let [run, bench] = FIRST_MARKDOWN;
    let json = include_str!("../saved/run.json");
    for (flag, earlier) in [("markdown", run), ("markdown", bench), ("json", json)] {
        let path = folder.write("report", earlier).path("report");
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o600)).unwrap();
        folder.judge(&format!("report saved.json --{flag} report")).exits(1);
        assert!(folder.read("report").contains("wrong.c"));
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn a_merge_never_replaces_what_it_was_meant_to_read() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    folder.write("a.c", SUM_C).write("b.c", SUM_C);
    for shard in 1..=3 {
        folder.judge(&format!("run sum a.c --shard {shard}/3 --json s{shard}.json")).exits(0);
    }
    for name in ["a", "b"] {
        folder.judge(&format!("run sum {name}.c --json {name}.json")).exits(0);
    }
    let before = ["s1.json", "a.json"].map(|name| folder.read(name));
    for slip in [
        "--json s1.json s2.json s3.json",
        "s2.json s3.json --json s1.json",
        "s1.json s2.json s3.json --json ./s1.json",
        "--json a.json b.json",
    ] {
        folder.judge(&format!("report {slip}")).exits(2).says("overwrite");
    }
    assert_eq!(before, ["s1.json", "a.json"].map(|name| folder.read(name)));
    for _ in 0..2 {
        folder.judge("report --json all.json s1.json s2.json s3.json").exits(0);
        folder.judge("report --json both.json a.json b.json").exits(0);
    }
    folder.judge("report a.json --json new --html ./new").exits(2).says("both");
}
