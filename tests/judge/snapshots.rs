//! The text reports of saved records, pinned whole, and how they fit a screen.
//! `INSTA_UPDATE=always cargo test snapshots` rewrites the pinned ones.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::common::*;

/// The first five are as the first release wrote them. The rest are made up, to show each field.
const SAVED: [(&str, &str); 12] = [
    ("run", include_str!("../saved/run.json")),
    ("failures", include_str!("../saved/failures.json")),
    ("stress", include_str!("../saved/stress.json")),
    ("verify", include_str!("../saved/verify.json")),
    ("bench", include_str!("../saved/bench.json")),
    ("evidence", include_str!("snapshots/records/evidence.json")),
    ("refused", include_str!("snapshots/records/refused.json")),
    ("class", include_str!("snapshots/records/class.json")),
    ("guessed", include_str!("snapshots/records/guessed.json")),
    ("unchecked", include_str!("snapshots/records/unchecked.json")),
    ("attack", include_str!("snapshots/records/attack.json")),
    ("growth", include_str!("snapshots/records/growth.json")),
];

/// A folder that holds each record as `NAME.json`.
fn saved() -> Folder {
    let folder = Folder::new();
    SAVED.iter().for_each(|(name, record)| _ = folder.write(&format!("{name}.json"), record));
    folder
}

fn edit(folder: &Folder, name: &str, change: impl FnOnce(&mut Value)) {
    let mut record = serde_json::from_str(&folder.read(name)).unwrap();
    change(&mut record);
    folder.write(name, record.to_string());
}

#[test]
fn the_reports_of_saved_records_are_as_pinned() {
    let mut folder = saved();
    folder.set("COLUMNS", "80").set("LINES", "40");
    let all = [("terminal", ""), ("markdown", "--markdown -"), ("junit", "--junit -")];
    let reports =
        SAVED.iter().flat_map(|&(name, _)| all.map(|(format, flag)| (name, format, flag)));
    let further = [
        ("class", "csv", "--csv -"),
        ("evidence", "csv", "--csv -"),
        ("evidence", "verbose", "-v"),
        ("growth", "verbose", "-v"),
        ("failures", "quiet", "-q"),
    ];
    for (name, format, flag) in reports.chain(further) {
        let report = folder.judge(&format!("report {name}.json {flag}")).stdout;
        insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false}, {
            insta::assert_snapshot!(format!("{name}-{format}"), report);
        });
    }
}

#[test]
fn only_commands_and_source_code_pass_the_edge_of_the_screen() {
    let mut folder = saved();
    for columns in [56, 80] {
        folder.set("COLUMNS", columns.to_string());
        for ((name, _), flag) in SAVED.iter().flat_map(|saved| [(saved, ""), (saved, "-v")]) {
            for line in folder.judge(&format!("report {name}.json {flag}")).stdout.lines() {
                let is_command = line.starts_with("  rerun") || line.starts_with("  --input '");
                assert!(is_command || line.width() <= columns, "{name} in {columns}: {line}");
            }
        }
    }
}

#[test]
fn a_pipe_gets_whole_lines() {
    saved().judge("report run.json").says("invert each one, as a table built from the goal must");
}

#[test]
fn a_small_screen_still_holds_the_first_failure_or_the_plot() {
    let mut folder = saved();
    folder.set("COLUMNS", "80").set("LINES", "24");
    for (name, top) in [("evidence", "RE  my.cpp"), ("bench", "5 s"), ("growth", "1 s ┤")] {
        let text = folder.judge(&format!("report {name}.json")).stdout;
        assert!(text.lines().rev().take(23).any(|line| line.contains(top)), "{text}");
    }
}

#[test]
fn a_small_screen_names_the_line_of_a_later_crash() {
    let mut folder = saved();
    edit(&folder, "evidence.json", |record| record["results"].as_array_mut().unwrap().reverse());
    folder.set("COLUMNS", "80").judge("report evidence.json").says("crash   my.cpp:12");
}

#[test]
fn the_last_line_claims_no_more_than_was_judged() {
    let folder = saved();
    let quietly = |name: &str| folder.judge(&format!("report {name} -q")).stdout;
    edit(&folder, "refused.json", |record| _ = record["results"].as_array_mut().unwrap().remove(0));
    assert_eq!(quietly("refused.json"), "my.cpp: AC, 1 of 1 passed\n");
    edit(&folder, "refused.json", |record| {
        (record["problems"][0]["cases"], record["interrupted"]) = (json!(3), json!(true));
    });
    let unfinished = "Interrupted. my.cpp: no failure so far, 1 of 1 passed, 2 not run\n";
    assert_eq!(quietly("refused.json"), unfinished);
    edit(&folder, "class.json", |record| record["interrupted"] = json!(true));
    assert!(quietly("class.json").contains("the ranking is not final"));
    edit(&folder, "guessed.json", |record| {
        (record["counterexample"], record["results"][0]["verdict"]) = (Value::Null, json!("AC"));
    });
    assert!(quietly("guessed.json").contains("No counterexample in 12 inputs of a guessed format"));
    folder.judge("report guessed.json --junit -").exits(0).says("<skipped");
}

#[test]
fn a_broken_problem_shows_in_every_report() {
    let folder = saved();
    edit(&folder, "verify.json", |record| record["errors"] = json!(["p2 has no checker"]));
    let ran = folder.judge("report verify.json -q --junit r.xml --markdown r.md --html r.html");
    let ran = ran.exits(2).says("1 problem could not be judged");
    for report in [ran.stderr, folder.read("r.xml"), folder.read("r.md"), folder.read("r.html")] {
        assert!(report.contains("p2 has no checker"), "{report}");
    }
}

#[test]
fn a_spreadsheet_keeps_chinese_and_holds_no_formula() {
    let folder = saved();
    let names = ["+1", "-1", "@a", " =1", "＝1", "a;=1", "\t=1", "a,\"b\"\n=1"];
    edit(&folder, "class.json", |record| {
        for (solution, name) in record["solutions"].as_array_mut().unwrap().iter_mut().zip(names) {
            solution["person"] = json!(name);
        }
    });
    let sheet = folder.judge("report class.json --csv -").stdout;
    assert!(sheet.starts_with("\u{feff}problem,") && sheet.contains("李雷"));
    assert_eq!(sheet.matches("\r\n").count(), 1 + names.len());
    for row in csv::Reader::from_reader(sheet.as_bytes()).records() {
        for part in row.unwrap().iter().flat_map(|cell| cell.split(';')) {
            assert!(!part.trim_start().starts_with(['=', '+', '-', '@', '＝']), "{part}");
        }
    }
}

#[test]
fn a_ranking_of_many_problems_comes_in_bands() {
    let mut folder = saved();
    let text = folder.set("COLUMNS", "32").judge("report class.json").stdout;
    assert_eq!(text.matches("rank  name  total").count(), 2, "{text}");
    assert!(text.contains("missing") && text.contains("ambiguous"));
}
