//! `judge run`, `check`, `list` and `init`: verdicts, what the user sees, and exit statuses.

use crate::common::{puzzles::*, *};

#[test]
fn a_bare_judge_passes_every_bundled_solver_in_an_empty_folder() {
    let folder = Folder::new();
    let record = folder.record("", 0);
    assert!(column(&record, "verdict").iter().all(|&verdict| verdict == "AC"));
    assert_eq!(record["problems"].as_array().unwrap().len(), 7);
    assert_eq!(
        (&record["schema"], &record["command"], &record["ok"]),
        (&1.into(), &"run".into(), &true.into())
    );
    let first = &record["results"][0];
    assert_eq!(
        (&first["problem"], &first["solution"]),
        (&"hdu1043".into(), &"forward_bfs.rs".into())
    );
    assert!(first["cpu_ms"].is_f64() && first["wall_ms"].is_f64() && first["memory_kib"].is_u64());
    assert!(first.get("query").unwrap().is_null() && first.get("message").unwrap().is_null());
    assert!(folder.list("").is_empty());
}

#[test]
fn a_failure_fits_on_a_screen_and_its_rerun_command_works() {
    needs!("gcc");
    let folder = Folder::new();
    folder.write("my dir/my sol.c", eight(&["INVERTED"]));
    let screen = folder.judge("hdu1043 'my dir/my sol.c'").exits(1).stdout;
    for part in [
        "query 1, move ",
        "start",
        "target",
        "  output  ",
        "^",
        "  right   ",
        "move the tile",
        "16 more cases in the same way",
    ] {
        assert!(screen.contains(part), "no {part:?} in\n{screen}");
    }
    assert!(screen.lines().count() <= 24 && !screen.contains('\x1b'), "{screen}");
    let rerun = screen.lines().find_map(|line| line.strip_prefix("  rerun   judge ")).unwrap();
    assert_eq!(column(&folder.record(rerun, 1), "verdict"), ["WA"]);
    folder.judge("hdu1043 'my dir/my sol.c' -v").says("random-1000  ");
}

#[test]
fn each_classic_mistake_is_named() {
    needs!("gcc");
    let folder = Folder::new();
    for (problem, source, hint) in [
        ("poj1077", eight(&["BACKWARDS"]), "the path is backwards: "),
        ("poj1077", eight(&["BACKWARDS", "INVERTED"]), "backwards and its letters move the tile"),
        ("hdu1043", eight(&["FIRST_ONLY"]), "only the first query"),
        ("hdu1430", magic(&["NO_RELABELLING"]), "not relabelled"),
        ("hdu1430", magic(&["ORDER \"BAC\""]), "shortest but not least"),
    ] {
        folder.write("my.c", source).judge(&format!("run {problem} my.c")).exits(1).says(hint);
    }
    folder.write("my.c", eight(&["FIRST_ONLY"])).judge("run poj1077 my.c").exits(0);
    folder.write("my.c", magic(&[])).judge("run hdu1430 my.c").exits(0);
}

#[test]
fn a_search_for_each_query_times_out_and_is_told_why() {
    needs!("gcc");
    let folder = Folder::new();
    let record = folder
        .write("my.c", eight(&["SEARCH_EACH_TIME"]))
        .record("run hdu1043 my.c --case random-1000", 1);
    assert_result(&record["results"][0], "TLE", "over the limit of 5 s");
    assert!(column(&record, "hint")[0].contains("one table"), "{record}");
}

#[test]
fn expected_verdicts_decide_the_exit_status() {
    needs!("gcc");
    let folder = Folder::with_sum("expect:\n  solutions/bad.c: WA\n");
    folder
        .write("cases/sum/2.in", "0 0\n")
        .write("cases/sum/2.ans", "0\n")
        .write("problems/sum/solutions/good.c", SUM_C);
    folder.write("problems/sum/solutions/notes.txt", "not a solution");
    let bad = |source: &str| folder.write("problems/sum/solutions/bad.c", source);
    bad(&SUM_C.replace("a+b", "a*b")).judge("").exits(0).says("WA as expected");
    folder.judge("run sum problems/sum/solutions/bad.c").exits(0);
    folder.judge("run sum bad --case 2").exits(0);
    bad(SUM_C).judge("").exits(1).says("AC, expected WA");
    bad("int main(){return 1;}").judge("").exits(1).says("RE, expected WA");
}

#[test]
fn cases_come_in_natural_order_and_can_be_chosen() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    let mut names: Vec<String> = (1..=12).map(|number| number.to_string()).collect();
    names.extend(["deep/a[1]".into(), "deep/b".into()]);
    for name in &names {
        folder
            .write(&format!("cases/sum/{name}.in"), "1 2\n")
            .write(&format!("cases/sum/{name}.out"), "3\n");
    }
    folder.write("a.c", SUM_C).write("cases/sum/._1.in", "litter from another system");
    assert_eq!(column(&folder.record("run sum a.c -j 8", 0), "case"), names);
    for (pattern, chosen) in [
        ("1*", &["1", "10", "11", "12"][..]),
        ("2.in", &["2"]),
        ("deep", &["deep/a[1]", "deep/b"]),
        ("deep/a[1]", &["deep/a[1]"]),
    ] {
        assert_eq!(
            column(&folder.record(&format!("run sum a.c --case '{pattern}'"), 0), "case"),
            chosen
        );
    }
    folder.judge("run sum a.c --case none").exits(2).says("no case matches");
    folder.write("cases/sum/3.out", "4\n");
    assert_eq!(
        column(&folder.record("run sum a.c -j 1 --fail-fast", 1), "verdict"),
        ["AC", "AC", "WA"]
    );
}

#[test]
fn what_cannot_be_judged_is_exit_2_with_a_cause() {
    let folder = Folder::new();
    folder.write("a.c", SUM_C).write("a.xyz", "");
    folder.judge("run hdu1034").exits(2).says("did you mean hdu1043?");
    folder.judge("a.c").exits(2).says("name the problem first");
    folder.judge("run hdu1043 missing.c").exits(2).says("there is no file missing.c");
    folder.judge("run hdu1043 a.xyz").exits(2).says("cannot tell the language");
    folder.judge("run hdu1043 --time-limit 5").exits(2).says("with a unit");
    folder.judge("run hdu1043 --shard 3/2").exits(2);
    folder
        .write("problems/sum/problem.yaml", "")
        .judge("run sum a.c")
        .exits(2)
        .says("has no cases");
    folder.judge("").exits(2).says("no solutions");
    folder.write("cases/sum/1.in", "1 2\n").judge("run sum a.c").exits(2).says("has no answer");
}

#[test]
fn a_mistake_in_problem_yaml_names_its_line_and_the_choices() {
    let folder = Folder::with_sum("");
    folder.write("a.c", SUM_C);
    for (mistake, cause) in [
        ("time_limt: 1s", "expected one of `title`, `time_limit`"),
        ("checker: token", "expected one of `lines`, `tokens`, `strict`, `exact`"),
        ("checker: {float: fine}", "such as 1e-6"),
        ("time_limit: 2", "such as 2s"),
        ("memory_limit: lots", "such as 64MiB"),
        ("time_limit:1s\nchecker: lines", "space after the colon"),
        ("\tchecker: lines", "not tabs"),
        ("expect: {solutions/a.c: SLOW}", "expected one of `AC`, `WA`"),
        ("expect: {solutions/gone.c: TLE}", "there is no file `solutions/gone.c`"),
        ("languages: {cobol: {}}", "expected one of c, cpp"),
        ("checker: {replay: {goal: abc, permute: {A: aab}}}", "no permutation"),
    ] {
        folder.write(
            "problems/sum/problem.yaml",
            format!("# settings\noutput_limit: 1MiB\n{mistake}\n"),
        );
        folder.judge("run sum a.c").exits(2).says("problems/sum/problem.yaml:3: ").says(cause);
    }
}

#[test]
fn check_runs_the_checker_alone() {
    let folder = Folder::with_sum("");
    folder
        .write("board", "2 3 4 1 5 x 7 6 8\r\n")
        .write("right", "\u{feff}ullddrurdllurdruldr\r\n")
        .write("four", "4 \n");
    folder.judge("check poj1077 board right").exits(0).says("AC");
    let wrong = folder.judge_with_stdin("check poj1077 board - --json -", "ur\n").exits(1).json();
    assert_result(&wrong["results"][0], "WA", "query 1, move 2: 'r' leaves the board");
    assert!(wrong["results"][0]["query"] == 1 && wrong["results"][0]["cpu_ms"].is_null());
    folder.judge("check poj1077 four right").exits(2).says("four:1: 1 tile");
    folder.judge("check sum cases/sum/1.in four").exits(1).says("- 3").says("+ 4·");
    folder.judge("check sum board four four").exits(0);
    folder.judge("check sum board four").exits(2).says("needs the right answer");
}

#[test]
fn init_writes_a_workspace_that_is_found_from_below_and_keeps_edits() {
    let folder = Folder::new();
    folder.judge("init").exits(0);
    folder
        .write("cases/hdu1430/samples.in", "12345678\n87654321\n")
        .judge("init")
        .exits(0)
        .says("Wrote 0 files");
    assert_eq!(folder.read("cases/hdu1430/samples.in"), "12345678\n87654321\n");
    let mut command = folder.command("run hdu1430");
    Ran::from(command.current_dir(folder.path("problems/common")).output().unwrap()).exits(0);
    let listed = folder
        .judge("list")
        .exits(0)
        .says("hdu1043  Eight, many boards  (19 cases")
        .says("  ida_star.rs");
    assert!(!listed.stdout.contains("bundled") && !listed.stdout.contains("common"));
    assert_eq!(
        folder.judge("list hdu1430 --json -").json()["problems"][0]["solutions"][0]["name"],
        "relabelled_table.rs"
    );
}

#[test]
fn a_workspace_adds_cases_and_solutions_to_a_bundled_problem() {
    needs!("gcc");
    let folder = Folder::new();
    folder
        .write("cases/hdu1430/mine.in", "12345678 87654321")
        .write("problems/hdu1430/solutions/mine.c", magic(&[]));
    let record = folder.record("", 0);
    assert_eq!(
        column(&record, "case").iter().filter(|&&case| case == "mine" || case == "samples").count(),
        4
    );
}

#[test]
fn every_command_has_an_example_and_completions() {
    let folder = Folder::new();
    let script = folder.judge("completions bash").exits(0).stdout;
    for command in
        "run check list init new add gen stress verify bench report import bundle completions"
            .split(' ')
    {
        let help = folder.judge(&format!("{command} --help")).exits(0).stdout;
        assert!(
            help.split_once("Example").unwrap().1.contains(&format!("judge {command}")),
            "{help}"
        );
        assert!(script.contains(command));
    }
}
