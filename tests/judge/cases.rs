//! Cases as people really save them, and `judge add`, `new` and `gen`.

use std::{fs, io::Read, os::unix::fs::symlink};

use crate::common::*;

/// Fails on purpose, so that the record keeps what it was given, with its line ends spelled.
const ECHO_C: &str = "#include <stdio.h>\nint main(){for(int c;(c=getchar())>=0;)fputc(c=='\\n'?'|':c,stderr);return 1;}";

fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = [u16::to_le_bytes, u16::to_be_bytes]
        .map(|to_bytes| windows.encode_utf16().flat_map(to_bytes).collect());
    [text.trim_end(), &windows, &windows[3..]]
        .map(|text| text.as_bytes().to_vec())
        .into_iter()
        .chain(utf16)
        .collect()
}

fn seen(folder: &Folder, arguments: &str) -> String {
    let record = folder.write("echo.c", ECHO_C).record(&format!("run {arguments}"), 1);
    record["results"][0]["detail"]["stderr"].as_str().unwrap().to_owned()
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    needs!("gcc");
    let folder = Folder::new();
    folder.write("a.c", SUM_C);
    let files = [as_saved("title: 八\nchecker: exact\n"), as_saved("1\n2\n"), as_saved("3\n")];
    for form in 0..files[0].len() {
        for (path, forms) in
            ["problems/sum/problem.yaml", "cases/sum/1.in", "cases/sum/1.ans"].iter().zip(&files)
        {
            folder.write(path, &forms[form]);
        }
        folder.judge("run sum a.c").exits(0).says("sum  八");
        assert_eq!(seen(&folder, "sum echo.c"), "1|2|");
    }
    folder.write(
        "problems/sum/problem.yaml",
        b"# \xb0\xcb\xca\xfd\xc2\xeb\ntime_limit: 1000MS\nmemory_limit: 65536K\nexpect:\n",
    );
    folder
        .write("cases/sum/2.IN", "1 2")
        .write("cases/sum/2.OUT", "3")
        .write("cases/sum/3.in.txt", "1 2")
        .write("cases/sum/3.ans.txt", "3");
    folder.judge("run sum a.c").exits(0).says("3/3").says("/ 1 s").says("/ 64 MiB");
}

#[test]
fn an_empty_answer_demands_an_empty_output() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    folder.write("cases/sum/1.ans", "");
    assert_result(&folder.try_sum("a.c", SUM_C), "WA", "");
    assert_result(&folder.try_sum("a.c", "int main(){}"), "AC", "");
}

#[test]
fn a_typed_board_reaches_the_solution_as_judge_input_by_both_routes() {
    needs!("gcc");
    let typed = ["321450768\n", "\n3\t2\t1\t4\t5\tX\t7\t6\t8\n\n", "3 2 1\n4 5 x\n7 6 8\n"];
    for text in typed.iter().flat_map(|text| as_saved(text)) {
        let folder = Folder::new();
        folder.judge_with_stdin("add poj1077 --name mine", &text).exits(0);
        assert_eq!(folder.read("cases/poj1077/mine.in"), "3 2 1 4 5 x 7 6 8\n");
    }
    let folder = Folder::new();
    for text in typed.iter().flat_map(|text| as_saved(text)) {
        assert_eq!(
            seen(folder.write("cases/poj1077/mine.in", text), "poj1077 echo.c --case mine"),
            "3 2 1 4 5 x 7 6 8|"
        );
    }
    assert_eq!(seen(&folder, "poj1077 echo.c --case sample"), "2  3  4  1  5  x  7  6  8|");
}

#[test]
fn a_bad_board_is_refused_by_both_routes_and_no_solution_is_blamed() {
    for (text, cause) in [
        ("1 2 3 4 5 5 7 8 x", ":1: tile 5 appears twice"),
        ("\n1 2 3 4 5 6 7 x", ":2: 8 tiles"),
        ("12345678x\n12345678x", ":2: a second board"),
    ] {
        let folder = Folder::new();
        folder
            .write("typed.txt", text)
            .judge("add poj1077 typed.txt")
            .exits(2)
            .says(&format!("typed.txt{cause}"));
        assert!(!folder.path("cases").exists());
        let ran = folder
            .write("cases/poj1077/bad.in", text)
            .judge("run poj1077")
            .exits(2)
            .says(&format!("cases/poj1077/bad.in{cause}"));
        assert_eq!(ran.stdout, "");
    }
}

#[test]
fn add_never_overwrites_and_never_repeats() {
    let folder = Folder::new();
    folder.judge_with_stdin("add hdu1043", "x12345678").exits(0).says("cases/hdu1043/added.in");
    folder.judge_with_stdin("add hdu1043", "x21345678").exits(0).says("added-2.in");
    folder
        .judge_with_stdin("add hdu1043 --name other", "x  1 2 3 4 5 6 7 8")
        .exits(0)
        .says("already there as cases/hdu1043/added.in");
    folder
        .judge_with_stdin("add hdu1043", "23415x768")
        .exits(0)
        .says("already there as case sample");
    for taken in ["added", "sample", "../escape", "/tmp/escape"] {
        folder.judge_with_stdin(&format!("add hdu1043 --name {taken}"), "x31245678").exits(2);
    }
    assert_eq!(
        (folder.list("cases"), folder.list("cases/hdu1043")),
        (vec!["hdu1043".into()], vec!["added-2.in".into(), "added.in".into()])
    );
    assert_eq!(folder.read("cases/hdu1043/added.in"), "x 1 2 3 4 5 6 7 8\n");
}

#[test]
fn a_new_problem_gets_answers_from_a_file_or_its_reference() {
    needs!("gcc");
    let folder = Folder::new();
    folder.judge("new 'a: b'").exits(0);
    folder.judge("list 'a: b'").exits(0).says("a: b  a: b");
    folder.judge("new sum").exits(0);
    for refused in ["sum", "hdu1043", "../up", "common"] {
        folder.judge(&format!("new {refused}")).exits(2);
    }
    folder.write("one.txt", "1 2").write("three.txt", "3").write("four.txt", "4");
    folder.judge("add sum one.txt").exits(2).says("--answer");
    folder.judge("add sum one.txt --answer three.txt").exits(0);
    folder.judge("add sum one.txt --answer four.txt").exits(2).says("another answer");

    let validator = "#include <stdio.h>\nint main(){int a,b;if(scanf(\"%d %d\",&a,&b)==2)return 42;fputs(\"two numbers\",stderr);return 1;}";
    folder.write("problems/sum/solutions/ref.c", SUM_C).write("problems/sum/valid.c", validator);
    folder.write("problems/sum/problem.yaml", "reference: solutions/ref.c\nvalidator: valid.c");
    folder.judge_with_stdin("add sum --name big/a", "20 22").exits(0);
    assert_eq!(
        (folder.read("cases/sum/big/a.ans"), folder.read("cases/sum/one.ans")),
        ("42\n".into(), "3\n".into())
    );
    folder.judge_with_stdin("add sum", "7").exits(2).says("two numbers");
    folder.judge("run sum").exits(0).says("2/2");
    folder
        .write("cases/sum/one.in", "7")
        .judge("run sum")
        .exits(2)
        .says("cases/sum/one.in is not a valid case");
}

#[test]
fn a_seed_gives_the_same_bytes_as_in_every_release() {
    needs!("bash");
    let folder = Folder::new();
    folder.judge("init").exits(0);
    let random_cases = || {
        [
            "hdu1043/random-1000",
            "hdu1430/depth-22",
            "hdu3567/random-200",
            "uva10181/random-20",
            "uva10181/depth-45",
        ]
        .map(|case| format!("cases/{case}.in"))
    };
    let bundled = random_cases().map(|case| folder.read(&case));
    random_cases().iter().for_each(|case| _ = folder.write(case, ""));
    let mut script = folder.program("bash");
    script
        .args(["-c", include_str!("../../scripts/regenerate_cases.sh"), "script", "."])
        .env("JUDGE", binary());
    Ran::from(script.output().unwrap()).exits(0);
    assert_eq!(random_cases().map(|case| folder.read(&case)), bundled);
}

#[test]
fn gen_refuses_the_impossible_and_tolerates_a_closed_pipe() {
    let folder = Folder::with_sum("");
    let deepest = folder.judge("gen poj1077 --depth 31").exits(0).says("seed ").stdout;
    assert!(["8 6 7 2 5 4 3 x 1\n", "6 4 7 8 5 x 3 2 1\n"].contains(&deepest.as_str()));
    folder.judge("gen poj1077 --depth 32").exits(2).says("the deepest is 31");
    folder.judge("gen poj1077 --queries 2").exits(2).says("exactly one query");
    folder.judge("gen hdu1043 --queries 99999999999").exits(2).says("20,000,000");
    folder.judge("gen sum").exits(0).says("guessed --input");
    folder.write("problems/bare/problem.yaml", "").judge("gen bare").exits(2).says("`generator`");

    let mut child = folder.command("gen hdu1043 --queries 100000 --seed 1").spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 18]).unwrap();
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
}

#[test]
fn what_would_hang_or_swamp_the_judge_is_refused() {
    let refused = |plant: &dyn Fn(&Folder), cause: &str| {
        let folder = Folder::with_sum("");
        plant(folder.write("a.c", SUM_C));
        folder.judge("run sum a.c").exits(2).says(cause);
    };
    let fifo = |folder: &Folder, path: &str| {
        assert!(folder.program("mkfifo").arg(path).status().unwrap().success())
    };
    refused(&|folder| fifo(folder, "cases/sum/2.in"), "2.in is not a regular file");
    refused(&|folder| fifo(folder, "languages.yaml"), "not a regular file");
    refused(
        &|folder| {
            fs::File::create(folder.path("cases/sum/2.in")).unwrap().set_len(10 << 30).unwrap()
        },
        "larger than the limit",
    );
    refused(&|folder| symlink(".", folder.path("cases/sum/loop")).unwrap(), "loop");
    refused(&|folder| symlink("gone", folder.path("cases/sum/2.in")).unwrap(), "2.in");
    let bomb: String = (1..30)
        .map(|level| format!("  - &a{level} [*a{0}, *a{0}, *a{0}, *a{0}]\n", level - 1))
        .collect();
    refused(
        &|folder| {
            _ = folder.write("problems/sum/problem.yaml", format!("solutions:\n  - &a0 x\n{bomb}"))
        },
        "more than 32 aliases",
    );
    refused(
        &|folder| {
            _ = folder
                .write("problems/sum/problem.yaml", "title: ".to_owned() + &"[".repeat(100_000))
        },
        "nested",
    );
    refused(
        &|folder| _ = folder.write("problems/sum/problem.yaml", "#".repeat(1 << 20)),
        "larger than the limit",
    );
}

#[test]
fn check_finds_the_answer_under_every_name_that_run_does() {
    let pairs = [
        ("a.1.in", "a.1.ans"),
        ("b.in", "b.out"),
        ("C.IN", "C.OUT"),
        ("d.in.txt", "d.out.txt"),
        ("e.txt", "e.ans"),
    ];
    let folder = Folder::with_sum("");
    folder.write("right", "3\n").write("wrong", "4\n");
    for (input, answer) in pairs {
        folder.write(input, "1 2\n").write(answer, "3\n");
        folder.judge(&format!("check sum {input} right")).exits(0);
        folder.judge(&format!("check sum {input} wrong")).exits(1);
        folder
            .judge(&format!("check sum {input} {answer}"))
            .exits(2)
            .says("needs the right answer");
    }
}
