//! A contestant's own folder: judging, `exec`, `add`, files, and the evidence for a failure.

use crate::common::*;

const SUM_PY: &str = "print(sum(map(int, input().split())))";

fn with_samples() -> Folder {
    let folder = Folder::new();
    folder
        .write("1.in", "1 2\n")
        .write("1.out", "3\n")
        .write("2.in", "5 5\n")
        .write("2.out", "10\n");
    folder
}

fn in_c(body: &str) -> String {
    format!("#include <stdio.h>\nint main() {{\n{body}\nreturn 0;\n}}\n")
}

#[test]
fn a_source_is_judged_on_the_cases_beside_it_and_nothing_is_written() {
    needs!("gcc", "python3");
    let folder = with_samples();
    folder.write("a.c", SUM_C).write("b.py", "print(3)");
    let before = folder.list("");
    assert!(folder.judge("a.c").exits(0).stdout.ends_with("a.c: AC, 2 of 2 passed\n"));
    let ran = folder.judge("a.c b.py --time-limit 3s").exits(1).says("5 5");
    ran.says("judge run a.c b.py --time-limit 3s --case 2");
    folder.judge("b.py --case 2").exits(1).says("judge run b.py --case 2");
    assert_eq!(
        folder.judge("list a.c --json").json()["problems"][0]["cases"],
        serde_json::json!(["1", "2"])
    );
    assert_eq!(folder.list(""), before);
    folder.judge("c.cpp").exits(2).says("there is no file c.cpp");
}

#[test]
fn flags_and_a_problem_file_set_the_rules() {
    needs!("gcc");
    let folder = with_samples();
    folder.write("lib/offset.h", "#define OFFSET 0.0001\n");
    let body = "int a, b; scanf(\"%d %d\", &a, &b); printf(FORMAT, a + b + OFFSET);";
    folder.write("a.c", format!("#include <offset.h>\n{}", in_c(body)));
    let flags = "a.c -I lib -D 'FORMAT=\"%f\"'";
    folder.judge(flags).exits(1).says("WA");
    folder.judge(&format!("{flags} --checker '{{float: 1e-3}}'")).exits(0);
    folder.write("problem.yaml", "checker: {float: 1e-3}\n").judge(flags).exits(0);
    folder.judge(&format!("{flags} --checker tokens")).exits(1);
    folder.write("problem.yaml", "# gen.py\ntitle: gen.py\ngenerator: gen.py\n");
    folder.judge(flags).exits(2).says("problem.yaml:3: there is no file `gen.py`");
}

#[test]
fn an_input_without_an_answer_is_never_a_pass() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("a.py", SUM_PY).judge("a.py").exits(2).says("judge add a.py");
    folder.write("big.in", "7 8\n").judge("a.py").exits(2).says("big.in has no answer");
    folder.write("1.in", "1 2\n").write("1.ans", "3\n");
    folder.judge("a.py").exits(0).says("1 of 1 passed, 1 unchecked").says("big.in has no answer");
    assert_eq!(folder.judge("exec a.py --case big").exits(0).stdout, "15\n");
    folder.write("big.in", "x\n").judge("a.py").exits(1).says("RE");
}

#[test]
fn add_stores_a_case_beside_the_others() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("a.py", "print(3)").write("brute.py", SUM_PY);
    folder.write("test/sample-1.in", "1 2\n").write("test/sample-1.out", "3\n");
    folder.judge_with_stdin("add a.py", "4 4").exits(2).says("needs its answer");
    folder.judge_with_stdin("add a.py --reference brute.py", "4 4").exits(0).says("test/added.in");
    assert_eq!(folder.read("test/added.ans"), "8\n");
    folder
        .judge_with_stdin("add a.py --reference brute.py", "4 4\r\n")
        .exits(0)
        .says("already there");
    folder.judge("a.py").exits(1).says("1 of 2 passed");
}

#[test]
fn exec_shows_the_output_and_then_the_figures() {
    needs!("gcc");
    let folder = Folder::new();
    let body = "int n, *p = 0;\nscanf(\"%d\", &n);\nfprintf(stderr, \"n is %d\\n\", n);\nif (n == 2) p = &n;\nprintf(\"%d\\n\", *(volatile int *)p);";
    folder.write("a.c", in_c(body));
    let ran =
        folder.judge_with_stdin("exec a.c", "2\n").exits(0).says("n is 2").says("of CPU time");
    assert_eq!(ran.stdout, "2\n");
    folder.judge_with_stdin("exec a.c", "3\n").exits(1).says("SIGSEGV").says("a.c:7");
    folder.write("b.c", "int main( {").judge("exec b.c").exits(1).says("CE");
}

#[test]
fn exec_opens_the_debugger_on_the_input() {
    needs!("gcc", "gdb", "setsid");
    let folder = with_samples();
    folder.write("a.c", in_c("int a;\nscanf(\"%d\", &a);\nif (a == 5) *(volatile int *)0 = 1;"));
    // Without a terminal of its own, gdb waits for no command.
    let mut command = folder.program("setsid");
    command.arg("--wait").arg(binary()).args(["exec", "a.c", "--case", "2", "--debug"]);
    Ran::from(command.output().unwrap()).exits(0).says("SIGSEGV").says("a.c:5");
}

#[test]
fn a_crash_names_its_line_and_keeps_the_verdict_of_the_ordinary_build() {
    needs!("gcc");
    let folder = with_samples();
    folder.write(
        "a.c",
        in_c("int a, b;\nscanf(\"%d %d\", &a, &b);\nprintf(\"%d\\n\", 3 / (a - b) * -1);"),
    );
    let record = folder.record("a.c", 1);
    assert_eq!(column(&record, "verdict"), ["AC", "RE"]);
    let crash = &record["results"][1];
    assert_result(crash, "RE", "SIGFPE");
    assert!(crash["detail"]["crash"].as_str().unwrap().contains("a.c:5"), "{crash:#}");
    assert_eq!(crash["detail"]["input"]["text"], "5 5");
}

#[test]
fn one_case_shows_all_of_its_stderr() {
    needs!("python3");
    let folder = with_samples();
    folder.write(
        "a.py",
        format!("import sys\nfor i in range(50): print('step', i, file=sys.stderr)\n{SUM_PY}"),
    );
    folder.judge("a.py --case 1").exits(0).says("step 0\n").says("step 49");
    assert!(!folder.judge("a.py").exits(0).text().contains("step"));
}

#[test]
fn a_case_of_many_tests_is_narrowed_to_the_one_that_fails() {
    needs!("gcc");
    let folder = Folder::new();
    let lengths = || (1..=40).map(|test| test % 3 + 1);
    let test = |(length, test): (usize, usize)| {
        format!("{length}\n{}\n", vec![test.to_string(); length].join(" "))
    };
    folder.write("1.in", format!("40\n{}", lengths().zip(1..).map(test).collect::<String>()));
    folder.write(
        "1.ans",
        lengths().zip(1..).map(|(length, test)| format!("{}\n", length * test)).collect::<String>(),
    );
    let solution = |fault: &str| {
        in_c(&format!(
            "int t, n, x; scanf(\"%d\", &t);\nwhile (t--) {{ int s = 0; scanf(\"%d\", &n);\nwhile (n--) scanf(\"%d\", &x), s += x;\nif (x == 29) {fault};\nprintf(\"%d\\n\", s); }}"
        ))
    };
    for config in ["", "input: t=1..99; t*(n=1..9; a[n]=1..99)"] {
        for (fault, verdict) in [("s++", "WA"), ("return 3", "RE")] {
            folder.write("problem.yaml", config).write("a.c", solution(fault));
            let result = &folder.record("a.c", 1)["results"][0];
            assert_result(result, verdict, "test 29 of 40");
            assert_eq!(result["detail"]["input"]["text"], "3\n29 29 29");
            assert!(result["hint"].is_null());
        }
    }
    folder.write("a.c", solution("s += t"));
    folder.judge("a.c").exits(1).says("test 29 of 40").says("right when it runs alone");
}

#[test]
fn named_files_are_fed_and_read_and_a_slip_is_explained() {
    needs!("gcc");
    let folder = with_samples();
    let sum = "int a = 0, b = 0; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b);";
    let (input, output) =
        ("freopen(\"sum.in\", \"r\", stdin);", "freopen(\"sum.out\", \"w\", stdout);");
    folder.write("files.c", in_c(&[input, output, sum].concat())).write("plain.c", in_c(sum));
    folder.write("half.c", in_c(&[output, sum].concat()));
    folder.judge("files.c --files sum").exits(0);
    folder
        .judge("plain.c --files sum")
        .exits(1)
        .says("there is no file sum.out")
        .says("used stdin and stdout");
    folder.judge("half.c --files sum").exits(1).says("but the solution read stdin");
    folder.judge("files.c").exits(1).says("could not open the file sum.in");
    folder.judge("half.c").exits(1).says("wrote the file sum.out");
    assert_eq!(folder.judge_with_stdin("exec files.c --files sum", "2 2").exits(0).stdout, "4\n");
    let stress = "stress plain.c files.c --input 'a=1..9 b=1..9' --time 200ms";
    folder.judge(stress).exits(2).says("reference files.c").says("sum.in");
    folder.write("problem.yaml", "files: {input: sum.in, output: sum.out, optional: true}");
    folder.judge("files.c plain.c").exits(0);
    folder.judge(stress).exits(0);
    folder.judge("files.c --files sum.out").exits(0);
    for names in ["sum.in,sum.out", "sum.in，sum.out", "input.txt"] {
        folder.judge(&format!("files.c --files {names}")).exits(2).says("is not one name");
    }
    folder.judge("files.c --files ../sum").exits(2).says("not a plain file name");
}

#[test]
fn a_link_in_place_of_the_output_file_is_no_output() {
    needs!("python3");
    let folder = with_samples();
    folder.write("a.py", format!("import os\nos.symlink({:?}, 'sum.out')", folder.path("1.out")));
    folder.judge("a.py --files sum --case 1").exits(1).says("there is no file sum.out");
}

#[test]
fn a_site_has_its_own_rules_for_exit_statuses_and_blanks() {
    needs!("gcc");
    let folder = with_samples();
    folder
        .write("a.c", SUM_C.replace("a+b);}", "a+b);return 1;}"))
        .write("b.c", SUM_C.replace("%ld\\n", "%ld \\n"));
    folder.judge("a.c").exits(1).says("RE");
    folder.judge("a.c --site poj").exits(0);
    folder.judge("b.c --site poj").exits(0);
    folder.judge("b.c --site hdu").exits(1).says("PE");
    folder.write("12345678.in", "12345678\n17245368\n").write("board.in", "1 2 3 4 5 6 7 x 8\n");
    folder.judge_with_stdin("check hdu1430 12345678.in -", "C \n").exits(1).says("PE");
    folder.write("same.in", "12345678 17245368\n12345678 12345678\n");
    folder.judge_with_stdin("check hdu1430 same.in -", "C\n").exits(0);
    folder.judge_with_stdin("check hdu1430 12345678.in - --site none", "C \n").exits(0);
    folder.judge_with_stdin("check hdu1043 board.in -", "r \n").exits(0);
}

#[test]
fn a_long_input_shows_the_line_that_belongs_to_the_wrong_answer() {
    needs!("python3");
    let folder = Folder::new();
    let numbers: String = (101..=140).map(|number| format!("{number}\n")).collect();
    folder.write("1.in", format!("40\n{numbers}")).write("1.ans", numbers);
    folder.write("a.py", "for _ in range(int(input())): print(input().replace('117', '0'))");
    assert_eq!(folder.record("a.py", 1)["results"][0]["detail"]["input"]["text"], "117");
    // As many lines come before the queries, as the edges of a tree may.
    for start in [format!("40 40\n{}", "1 2\n".repeat(39)), "2\n1 2\n40\n".to_owned()] {
        let skip = format!("for _ in range({}): input()\n", start.lines().count());
        folder.write("1.in", start + &folder.read("1.ans"));
        folder.write("a.py", skip + "for _ in range(40): print(input().replace('117', '0'))");
        assert_eq!(folder.record("a.py", 1)["results"][0]["detail"]["input"]["text"], "117");
    }
}

#[test]
fn a_wide_input_is_cut_to_a_small_screen() {
    needs!("python3");
    let mut folder = Folder::new();
    folder.set("COLUMNS", "80").set("LINES", "24");
    folder.write("1.in", format!("{}\n", "123456789 ".repeat(30)).repeat(8)).write("1.ans", "1\n");
    let screen = folder.write("a.py", "print(2)").judge("a.py").exits(1).stdout;
    assert!(screen.lines().all(|line| line.chars().count() <= 80), "{screen}");
    folder.judge("a.py -v").says(&"123456789 ".repeat(20));
}

#[test]
fn two_numbers_are_not_read_as_one_length() {
    let folder = Folder::new();
    folder.write("deep.in", "871204365\n");
    let said = |output: &str| {
        folder.judge_with_stdin("check luogu-p1379 deep.in - --json -", output).json()
    };
    let right = (10..32).find(|length| said(&length.to_string())["ok"] == true).unwrap();
    assert_eq!(column(&said(&format!("{} {}\n", right / 10, right % 10)), "verdict"), ["WA"]);
    assert_eq!(column(&said(&format!(" {right}\n")), "verdict"), ["PE"]);
}
