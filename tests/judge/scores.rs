//! Groups, points and expected scores.

use serde_json::{Value, json};

use crate::common::*;

const GROUPS: &str = r#"groups:
  - {name: small, cases: "small/*", points: 30}
  - {name: large, cases: "large/*", points: 60, needs: [small]}
  - {name: bonus, cases: "bonus/*", points: 10, score: sum}
"#;

/// Each case holds its number, which is also its answer: 0 is the sample, and 1 to 6 are in groups.
fn scored(settings: &str) -> Folder {
    let folder = Folder::new();
    folder.write("problems/sum/problem.yaml", format!("{GROUPS}{settings}"));
    let names = ["sample", "small/1", "small/2", "large/1", "large/2", "bonus/1", "bonus/2"];
    for (number, name) in names.into_iter().enumerate() {
        for ending in ["in", "ans"] {
            folder.write(&format!("cases/sum/{name}.{ending}"), format!("{number}\n"));
        }
    }
    folder
}

fn wrong_on(number: u32) -> String {
    format!(
        "#include <stdio.h>\nint main(){{int n;scanf(\"%d\",&n);printf(\"%d\",n+(n=={number}));}}"
    )
}

fn scores(record: &Value) -> Value {
    record["solutions"].as_array().unwrap().iter().map(|own| own["score"].clone()).collect()
}

#[test]
fn groups_give_points_and_a_compile_error_gives_none() {
    needs!("gcc");
    let folder = scored("");
    for number in [0, 1, 3, 5] {
        folder.write(&format!("{number}.c"), wrong_on(number));
    }
    let record = folder.write("bad.c", "no").record("run sum 0.c 1.c 3.c 5.c bad.c", 1);
    assert_eq!(scores(&record), json!([100.0, 10.0, 40.0, 95.0, 0.0]));
    assert_eq!(record["solutions"][1]["groups"][1]["blocked_by"], "small");
    assert!(record["notes"].to_string().contains("in no group and earn no points: sample"));
}

#[test]
fn only_a_whole_run_has_a_score_and_shards_merge_into_one() {
    needs!("gcc");
    let folder = scored("");
    folder.write("a.c", wrong_on(5));
    let part = folder.record("run sum a.c --case small/1 --case large", 0);
    assert_eq!(scores(&part), json!([null]));
    assert!(
        part["solutions"][0]["groups"].as_array().unwrap().iter().all(|own| own["score"] == 0.0)
    );
    for shard in [1, 2] {
        folder.judge(&format!("run sum a.c --shard {shard}/2 --json {shard}.json"));
    }
    assert_eq!(scores(&folder.judge("report 1.json --json -").json()), json!([null]));
    assert_eq!(scores(&folder.record("report 1.json 2.json", 1)), json!([95.0]));
    folder.write("problems/sum/problem.yaml", GROUPS.replace("60", "50"));
    folder.judge("run sum a.c --shard 2/2 --json 2.json");
    folder.judge("report 1.json 2.json").exits(2);
}

#[test]
fn expect_names_a_score_or_a_range() {
    needs!("gcc");
    for (expect, status) in [
        ("40", 0),
        ("30..50", 0),
        ("partial", 0),
        ("{verdicts: WA, score: 40}", 0),
        ("100", 1),
        ("{verdicts: TLE, score: 40}", 1),
        ("{verdicts: [WA, TLE], required: TLE}", 1),
    ] {
        let folder = scored(&format!("expect: {{a.c: {expect}}}"));
        let record = folder.write("problems/sum/a.c", wrong_on(3)).record("run sum", status);
        assert!(record["solutions"][0]["expected"].is_array());
        folder.write("saved.json", record.to_string()).judge("report saved.json").exits(status);
    }
    for (expect, case, status) in [(100, "large", 1), (40, "large", 0), (0, "small", 1)] {
        let folder = scored(&format!("expect: {{a.c: {expect}}}"));
        folder.write("problems/sum/a.c", wrong_on(3));
        folder.judge(&format!("run sum --case {case}")).exits(status);
    }
    let folder = Folder::with_sum("expect: {a.c: 40}");
    folder.write("problems/sum/a.c", SUM_C).judge("run sum").exits(2).says("no `groups`");
}

#[test]
fn a_mistake_in_the_groups_is_named_with_its_line() {
    let folder = scored("  - {name: extra, cases: extras, points: 1}");
    let refusal = folder.write("a.c", SUM_C).judge("run sum a.c").exits(2);
    refusal.says("problem.yaml:").says("`extras`, which matches no case");
    let refusal = |group: &str| scored(group).write("a.c", SUM_C).judge("run sum a.c").exits(2);
    refusal("  - {cases: '*', score: 30}").says("expected min, sum or max");
    refusal("  - {cases: '*', points: many}").says("expected a number");
}

#[test]
fn partial_scores_of_checkers_reach_the_groups() {
    needs!("gcc");
    // Each gives half of the points on `large/1` and `bonus/1`, and all of them elsewhere.
    for (convention, half, whole, status) in [
        ("testlib", r#"fputs("points 0.5", stderr); return 7;"#, "return 0;", 1),
        ("cms", r#"puts("0.5");"#, r#"puts("1.0");"#, 1),
        (
            "lemon",
            r#"fprintf(fopen(v[5], "w"), "%g", atoi(v[4]) / 2.0);"#,
            r#"fputs(v[4], fopen(v[5], "w"));"#,
            1,
        ),
        (
            "kattis",
            r#"chdir(v[3]); fputs(n == 3 ? "30" : "2.5", fopen("score.txt", "w")); return 42;"#,
            "return 42;",
            0,
        ),
    ] {
        let folder = scored(&format!("checker: {{{convention}: check.c}}"));
        let checker = format!(
            "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>
int main(int c, char **v) {{ int n; fscanf(fopen(v[1], \"r\"), \"%d\", &n);
if (n == 3 || n == 5) {{ {half} }} else {{ {whole} }} return 0; }}"
        );
        folder.write("problems/sum/check.c", checker).write("a.c", wrong_on(0));
        let record = folder.record("run sum a.c", status);
        assert_eq!(scores(&record), json!([67.5]), "{convention}");
        assert_eq!(record["results"][0]["score"], 0.5, "{convention}");
    }
}
