//! Many problems and many people in one run.

use crate::common::*;

/// Problems `day1-sum` and `day1-max`, each with one case.
fn with_contest() -> Folder {
    let folder = Folder::new();
    for (id, answer) in [("day1-sum", "3\n"), ("day1-max", "2\n")] {
        folder.write(&format!("problems/{id}/problem.yaml"), "");
        folder
            .write(&format!("cases/{id}/1.in"), "1 2\n")
            .write(&format!("cases/{id}/1.ans"), answer);
    }
    folder
}

fn program(function: &str) -> String {
    format!("print({function}(map(int, input().split())))")
}

#[test]
fn a_broken_problem_is_reported_while_the_others_are_judged() {
    needs!("python3");
    let folder = with_contest();
    folder.write("problems/day1-sum/solutions/a.py", program("sum"));
    folder.write("problems/day1-max/solutions/a.py", program("max"));
    folder.write("problems/day2/problem.yaml", "time_limit: soon");
    for arguments in ["'day1-*'", "problems/day1-max problems/day1-sum/"] {
        assert_eq!(column(&folder.record(arguments, 0), "problem"), ["day1-max", "day1-sum"]);
    }
    let record = folder.judge("--json -").exits(2).says("problems/day2/problem.yaml:1").json();
    assert_eq!((column(&record, "verdict"), &record["ok"]), (vec!["AC"; 2], &false.into()));
    folder.judge("'day3*'").exits(2).says("no problem matches");
}

#[test]
fn a_class_is_ranked_and_a_missing_source_is_shown() {
    needs!("python3");
    let folder = with_contest();
    folder
        .write("class/ann/day1-sum.py", program("sum"))
        .write("class/ann/day1-max.py", program("max"));
    folder.write("class/bo/day1-sum/main.py", program("sum"));
    let record =
        folder.judge("'day1-*' class --json - --csv out.csv").exits(1).says("ann is first").json();
    assert_eq!(column(&record, "solution"), ["ann", "bo", "ann", "bo"]);
    assert_result(&record["results"][1], "CE", "no source for day1-max");
    assert!(folder.read("out.csv").contains("ann"));
    folder.write("plain/x.py", program("sum")).write("plain/y.py", program("max"));
    assert_eq!(column(&folder.record("day1-sum plain", 1), "verdict"), ["AC", "WA"]);
}

#[test]
fn a_student_reads_neither_the_answers_nor_a_classmate() {
    needs!("python3", LANDLOCK);
    let folder = with_contest();
    let read = |path: &str| {
        let backwards: String = folder.path(path).to_str().unwrap().chars().rev().collect();
        format!("print(open({backwards:?}[::-1]).read())")
    };
    folder.write("class/ann/day1-sum.py", "import add").write("class/ann/add.py", program("sum"));
    folder.write("class/bo/day1-sum.py", read("class/ann/add.py"));
    folder.write("class/cy/day1-sum.py", read("cases/day1-sum/1.ans"));
    for named in ["class", "class/ann/day1-sum.py class/bo/day1-sum.py class/cy/day1-sum.py"] {
        let record = folder.record(&format!("day1-sum {named}"), 1);
        assert_eq!(column(&record, "verdict"), ["AC", "RE", "RE"], "{record:#}");
    }
}

#[test]
fn a_student_includes_neither_the_answers_nor_a_classmate() {
    needs!("gcc");
    let folder = with_contest();
    folder
        .write("class/ann/day1-sum.c", SUM_C)
        .write("class/bo/day1-sum.c", "#include \"../ann/day1-sum.c\"");
    let answer = folder.path("cases/day1-sum/1.ans");
    folder.write(
        "class/cy/day1-sum.c",
        format!("#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include {answer:?}\n); }}"),
    );
    let record = folder.record("day1-sum class", 1);
    assert_eq!(column(&record, "verdict"), ["AC", "CE", "CE"]);
    assert_result(&record["results"][1], "CE", "class/ann/day1-sum.c, which is not its own");
}

#[test]
fn a_class_can_be_judged_on_a_folder_of_data_unless_that_would_lose_its_checker() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("data/sum1.in", "1 2\n").write("data/sum1.out", "3.0\n");
    folder.write("class/ann/sum.py", program("sum")).write("class/ann/max.py", program("max"));
    assert_eq!(column(&folder.record("class --cases data", 1), "verdict"), ["WA"]);
    folder
        .write("data/chk.py", "")
        .judge("class --cases data")
        .exits(2)
        .says("looks like a checker");
    folder
        .write("data/problem.yaml", "checker: {float: 1e-6}")
        .judge("class --cases data")
        .exits(0);
}

#[test]
fn a_static_program_of_a_class_reads_no_copy_of_the_answers_either() {
    needs!("gcc", LANDLOCK);
    let folder = with_contest();
    let reader = |path: &str| {
        format!(
            "#include <stdio.h>\nint main() {{ char path[] = {path:?}; puts(fopen(path, \"r\") ? \"3\" : \"hidden\"); }}"
        )
    };
    folder.write("copy.ans", "3\n").write("class/ann/day1-sum.c", reader("/dev/urandom"));
    folder.write("class/bo/day1-sum.c", reader(folder.path("copy.ans").to_str().unwrap()));
    let record = folder.record("day1-sum class", 1);
    assert_eq!(column(&record, "verdict"), ["AC", "WA"]);
}

#[test]
fn people_who_share_a_problems_folder_are_kept_apart_too() {
    needs!("python3", LANDLOCK);
    let folder = with_contest();
    folder
        .write("class/day1-sum/ann.py", program("sum"))
        .write("class/day1-sum/bo.py", "import ann");
    let backwards: String =
        folder.path("class/day1-sum/ann.py").to_str().unwrap().chars().rev().collect();
    folder.write("class/day1-sum/cy.py", format!("exec(open({backwards:?}[::-1]).read())"));
    assert_eq!(column(&folder.record("day1-sum class", 1), "verdict"), ["AC", "CE", "RE"]);
}

#[test]
fn no_source_of_a_folder_includes_an_answer_or_the_model_solution() {
    needs!("gcc", "fpc");
    let folder = with_contest();
    folder.write("problems/day1-sum/solutions/model.c", SUM_C);
    folder.write("flat/a.c", "#include \"../problems/day1-sum/solutions/model.c\"");
    folder.write("flat/b.pas", "begin writeln({$I ../cases/day1-sum/1.ans}) end.");
    folder.write("flat/c.c", "#include \"sum.h\"").write("flat/sum.h", SUM_C);
    assert_eq!(column(&folder.record("day1-sum flat", 1), "verdict"), ["CE", "CE", "AC"]);
}

#[test]
fn namesakes_in_two_classes_stay_two_and_chosen_cases_give_no_final_score() {
    needs!("python3");
    let folder = Folder::with_sum("");
    folder.write("cases/sum/2.in", "2 2\n").write("cases/sum/2.ans", "4\n");
    folder.write("a/ann/sum.py", program("sum")).write("b/ann/sum.py", "print(3)");
    folder.judge("sum a b").exits(1).says("a/ann is first").says("b/ann");
    folder.judge("sum b --case 1").exits(0).says("≥50").says("not final");
}

#[test]
fn a_students_failure_is_rerun_without_the_rest_of_the_class() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("data/1.in", "1 2\n").write("data/1.out", "3\n");
    folder.write("class/ann/sum/sum.py", program("max")).write("class/bo/sum.py", program("sum"));
    let record = folder.record("class --cases data", 1);
    assert_eq!(column(&record, "verdict"), ["WA", "AC"]);
    assert_eq!(record["solutions"][0]["rerun"], "judge run class/ann/sum/sum.py --cases data");
}
