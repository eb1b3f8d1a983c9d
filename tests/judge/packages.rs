//! `judge import` of Hydro data, Polygon packages and Kattis scoring problems.

use std::io::Write;

use serde_json::{Value, json};

use crate::common::*;

/// Right but for sums above 9.
const SMALL_C: &str =
    "#include <stdio.h>\nint main(){int a,b;scanf(\"%d %d\",&a,&b);printf(\"%d\\n\",(a+b)%10);}";
/// In testlib's convention, comparing numbers.
const CHECKER_C: &str = "#include <stdio.h>\nint main(int c,char**v){double o=-1,a;
fscanf(fopen(v[2],\"r\"),\"%lf\",&o);fscanf(fopen(v[3],\"r\"),\"%lf\",&a);return o!=a;}";

/// Writes a case of adding 1 to each number, at the paths with `#` replaced by it.
fn sums(folder: &Folder, input: &str, answer: &str, numbers: &[u32]) {
    for number in numbers {
        let path = |pattern: &str| format!("sum/{}", pattern.replace('#', &format!("{number:02}")));
        folder.write(&path(input), format!("{number} 1\r\n"));
        folder.write(&path(answer), format!("{}\r\n", number + 1));
    }
}

fn hydro(config: &str) -> Folder {
    let folder = Folder::new();
    sums(folder.write("sum/config.yaml", config), "a#.in", "a#.out", &[1, 2, 30]);
    folder
}

fn group_scores(record: &Value, solution: usize) -> Value {
    let groups = record["solutions"][solution]["groups"].as_array().unwrap();
    groups.iter().map(|group| group["score"].clone()).collect()
}

#[track_caller]
fn assert_refused(folder: &Folder, words: &str) {
    folder.judge("import sum").exits(2).says(words);
    assert_eq!(folder.list(""), ["sum"]);
}

#[test]
fn hydro_keeps_its_checker_and_shares_100_points_among_unlisted_cases() {
    needs!("gcc");
    let folder = hydro("\u{feff}checker_type: testlib\r\nchecker: {file: chk.c, lang: auto}\r\n");
    folder.write("sum/chk.c", CHECKER_C).judge("import sum").exits(0);
    assert!(folder.imported_settings("sum").starts_with("time_limit: 1s\nmemory_limit: 256MiB\n"));
    let record = folder.write("a.c", SMALL_C.replace("%d\\n", "%d.0")).record("run sum a.c", 1);
    assert_eq!(column(&record, "verdict"), ["AC", "AC", "WA"]);
    assert_eq!(record["solutions"][0]["score"], 66.0);
}

#[test]
fn hydro_subtasks_keep_their_types_scores_and_needs() {
    needs!("gcc");
    let case = |name: &str, more: &str| format!("{{input: a{name}.in, output: a{name}.out{more}}}");
    let (one, two, big) = (case("01", ""), case("02", ", score: 5"), case("30", ""));
    let folder = hydro(&format!(
        "time: 1500\nmemory: 64MB\ntime_limit_rate: {{py.py3: 2, cs: 3}}\nsubtasks:
- {{id: 1, score: 10, time: 1.5s, cases: [{one}]}}
- {{id: 2, score: 25, type: sum, if: [1], cases: [{two}, {big}]}}
- {{id: 3, if: [2], cases: [{one}]}}
- {{id: 4, type: max, cases: [{one}, {big}]}}"
    ));
    folder.judge("import sum").exits(0).says("3 cases");
    let start =
        "time_limit: 1500ms\nmemory_limit: 64MiB\nlanguages:\n  python:\n    time_limit: 3s\nc";
    assert!(folder.imported_settings("sum").starts_with(start));
    let record = folder.write("a.c", SMALL_C).write("b.c", SUM_C).record("run sum a.c b.c", 1);
    assert_eq!(group_scores(&record, 0), json!([10.0, 5.0, 0.0, 33.0]));
    assert_eq!(group_scores(&record, 1), json!([10.0, 25.0, 32.0, 33.0]));
}

#[test]
fn an_exported_hydro_problem_imports_from_a_zip_with_its_files() {
    needs!("gcc");
    let folder = Folder::new();
    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path("sum.zip")).unwrap());
    for (name, text) in [
        ("problem.yaml", "title: 求和"),
        ("testdata/config.yaml", "filename: sum"),
        ("testdata/1-1.in", "1 2"),
        ("testdata/1-1.out", "3"),
        ("testdata/2-1.in", "10 2"),
        ("testdata/2-1.out", "12"),
    ] {
        zip.start_file(format!("P7/{name}"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    folder.judge("import sum.zip").exits(0).says("Imported sum: 2 cases");
    let opening = r#"{freopen("sum.in","r",stdin);freopen("sum.out","w",stdout);int"#;
    let record = folder.write("a.c", SMALL_C.replace("{int", opening)).record("run sum a.c", 1);
    assert_eq!(record["problems"][0]["title"], "求和");
    assert_eq!(group_scores(&record, 0), json!([50.0, 0.0]));
}

#[test]
fn hydro_data_that_would_be_judged_wrongly_is_refused() {
    for (config, words) in [
        ("checker_type: testlib\nchecker: chk.cc", "without chk.cc"),
        ("checker_type: testlib\nchecker: uncmp", "testlib's checker uncmp"),
        ("checker_type: testlib", "names no `checker`"),
        ("checker_type: cena", "of type `cena`"),
        ("type: submit_answer", "`submit_answer`"),
        ("user_extra_files: [grader.h]", "grader.h"),
        ("multi_pass: 2", "multi-pass"),
        ("time: fast", "`fast` is not a time limit"),
        ("cases: [{input: a01.in, time: 2s}, {input: a02.in}]", "different time limits"),
        ("cases: [{input: a03.in}]", "a03.in"),
        ("cases: [{input: ../sum/a01.in}]", "no part of what is imported"),
        ("subtasks: [{id: 1, if: [1], cases: [{input: a01.in}]}]", "needs itself"),
    ] {
        assert_refused(&hydro(config), words);
    }
    assert_refused(hydro("").write("sum/a04.in", ""), "case a04 would be lost: no answer");
}

#[test]
fn plain_cases_are_not_taken_without_their_checker() {
    for (file, text, words) in [
        ("chk.cpp", "", "chk.cpp looks like a checker"),
        ("check.cpp", "", "check.cpp looks like a checker"),
        ("sum_spj.cpp", "", "sum_spj.cpp looks like a checker"),
        ("spj/main.cpp", "", "main.cpp looks like a checker"),
        ("Problem.yaml", "checker: {float: 1e-6}", "would lose `checker`"),
        ("config.yml", "1.in: {timeLimit: 3000, score: 10}", "another judge's settings"),
        ("data.yml", "", "another judge's settings"),
        ("Config.yaml", "time: fast", "`fast` is not a time limit"),
    ] {
        let folder = Folder::new();
        sums(&folder, "#.in", "#.out", &[1]);
        assert_refused(folder.write(&format!("sum/{file}"), text), words);
    }
    let folder = Folder::new();
    sums(&folder, "a/tests/#", "a/tests/#.a", &[1]);
    assert_refused(folder.write("sum/a/problem.xml", ""), "a is a problem of its own");
}

const POLYGON_XML: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="sum">
  <names><name language="russian" value="Сумма"/><name language="english" value="A &amp; B"/></names>
  <judging input-file="" output-file="stdout"><testset name="tests">
    <time-limit>3000</time-limit><memory-limit>67108864</memory-limit><test-count>4</test-count>
    <input-path-pattern>tests/%02d</input-path-pattern>
    <answer-path-pattern>tests/%02d.a</answer-path-pattern>
    <tests><test group="a" points="20"/><test group="b" points="10.5"/>
      <test group="b" points="19.5"/><test group="c" points="50"/></tests>
    <groups><group name="a" points="20" points-policy="complete-group"/>
      <group name="b" points-policy="each-test"/>
      <group name="c" points="50" points-policy="complete-group">
        <dependencies><dependency group="b"/></dependencies></group></groups>
  </testset></judging>
  <files><resources><file path="files/olymp.sty"/><file path="files/limits.h"/></resources></files>
  <assets>
    <checker type="testlib"><source path="files/check.c" type="c.gcc"/></checker>
    <validators><validator><source path="files/valid.c" type="c.gcc"/></validator></validators>
    <solutions>
      <solution tag="main"><source path="solutions/a.c" type="c.gcc"/></solution>
      <solution tag="wrong-answer"><source path="solutions/b.c" type="c.gcc"/></solution>
      <solution tag="do-not-run"><source path="solutions/c.c" type="c.gcc"/></solution>
    </solutions>
  </assets>
</problem>"#;

fn polygon(xml: &str) -> Folder {
    let folder = Folder::new();
    sums(folder.write("sum/problem.xml", xml), "tests/#", "tests/#.a", &[1, 2, 4]);
    for (path, text) in [
        ("tests/03", "30 1"),
        ("tests/03.a", "31"),
        ("files/limits.h", "#define WORDS 5"),
        ("files/check.c", CHECKER_C),
        (
            "files/valid.c",
            "#include \"limits.h\"\n/* validator.group() */ int main(int c){return c!=WORDS;}",
        ),
        ("solutions/a.c", SUM_C),
        ("solutions/b.c", SMALL_C),
        ("solutions/c.c", ""),
    ] {
        folder.write(&format!("sum/{path}"), text);
    }
    folder
}

#[test]
fn a_polygon_package_keeps_its_groups_helpers_and_solutions() {
    needs!("gcc");
    let folder = polygon(POLYGON_XML);
    folder.judge("import sum").exits(0).says("4 cases, 2 solutions").says("solutions/c.c");
    let start = "title: A & B\ntime_limit: 3s\nmemory_limit: 64MiB\nchecker:";
    assert!(folder.imported_settings("sum").starts_with(start));
    let record = folder.record("run sum", 0);
    assert_eq!(group_scores(&record, 0), json!([20.0, 30.0, 50.0]));
    assert_eq!(group_scores(&record, 1), json!([20.0, 10.5, 0.0]));
}

#[test]
fn a_polygon_package_that_would_be_judged_wrongly_is_refused() {
    let grader = r#"limits.h"><assets><asset name="solution"/></assets></file>"#;
    for (old, new, words) in [
        ("count>4", "count>5", "tests/05 is missing; download the full package"),
        ("files/check.c", "files/check.hs", "without the checker files/check.hs"),
        ("files/check.c", "/usr/check.c", "no part of what is imported"),
        (r#"limits.h"/>"#, grader, "solutions are built with files/limits.h"),
        ("<judging", r#"<judging run-count="2""#, "runs twice"),
        ("</problem>", "", "problem.xml"),
        ("<names>", &"<a>".repeat(100_000), "more than 2000 elements"),
        ("<names>", &"<a>".repeat(1900), "problem.xml"),
    ] {
        assert_refused(&polygon(&POLYGON_XML.replace(old, new)), words);
    }
}

#[test]
fn a_kattis_scoring_problem_keeps_its_groups_and_partial_solutions() {
    needs!("gcc");
    let folder = Folder::new();
    sums(&folder, "data/sample/#.in", "data/sample/#.ans", &[20]);
    sums(&folder, "data/secret/a/#.in", "data/secret/a/#.ans", &[1, 2]);
    sums(&folder, "data/secret/b/#.in", "data/secret/b/#.ans", &[3, 40]);
    let validator = "#include <stdio.h>\n#include <stdlib.h>\nint main(int c,char**v){int n,top;
scanf(\"%d\",&n);fscanf(fopen(\"top.txt\",\"r\"),\"%d\",&top);return n<(c>1?atoi(v[1]):top)?42:0;}";
    for (path, text) in [
        ("problem.yaml", "type: scoring"),
        ("data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample"),
        ("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted"),
        (
            "data/secret/a/testdata.yaml",
            "accept_score: 30\ngrader_flags: min\ninput_validator_flags: 5",
        ),
        ("data/secret/b/testdata.yaml", "accept_score: 70\ngrader_flags: min"),
        ("input_validators/a/range.c", validator),
        ("input_validators/a/top.txt", "50"),
        ("submissions/accepted/a.c", SUM_C),
        ("submissions/partially_accepted/b.c", SMALL_C),
    ] {
        folder.write(&format!("sum/{path}"), text);
    }
    folder.judge("import sum").exits(0).says("5 cases, 2 solutions");
    let record = folder.record("run sum", 0);
    assert_eq!([&record["solutions"][0]["score"], &record["solutions"][1]["score"]], [100.0, 30.0]);
    folder.write("problems/sum/solutions/partially_accepted/b.c", SUM_C).judge("run sum").exits(1);
    // The validator exits with 0 here, and only 42 accepts.
    folder.write("cases/sum/secret/a/01.in", "6 1").judge("run sum").exits(2).says("rejects it");
}

#[test]
fn kattis_programs_may_have_scripts_or_several_sources() {
    needs!("gcc", "cc");
    let folder = Folder::new();
    sums(&folder, "data/secret/#.in", "data/secret/#.ans", &[1, 40]);
    let parts = "#include <stdio.h>\nint add(int,int);int main(){int a,b;scanf(\"%d %d\",&a,&b);printf(\"%d\",add(a,b));}";
    for (path, text) in [
        ("problem.yaml", "validation: custom\nlimits: {validation_time: 7}"),
        ("output_validators/v/build", "#!/bin/sh\ncc -o compare -DMAIN compare.c\n"),
        (
            "output_validators/v/run",
            "#!/bin/sh\n\"$(dirname \"$0\")/compare\" - /dev/stdin \"$2\" && exit 42\nexit 43\n",
        ),
        ("output_validators/v/compare.c", &format!("#ifdef MAIN\n{CHECKER_C}\n#endif")),
        ("submissions/accepted/parts/a.c", parts),
        ("submissions/accepted/parts/b.c", "int add(int a,int b){return a+b;}"),
        ("submissions/wrong_answer/small.c", SMALL_C),
    ] {
        folder.write(&format!("sum/{path}"), text);
    }
    folder.judge("import sum").exits(0).says("2 solutions");
    assert!(folder.imported_settings("sum").contains("helper_time_limit: 7s"));
    assert_eq!(column(&folder.record("run sum", 0), "verdict"), ["AC", "AC", "AC", "WA"]);
}
