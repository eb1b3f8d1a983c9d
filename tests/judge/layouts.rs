//! Cases and sources as they lie in people's own folders.

use std::{ffi::OsStr, fs, os::unix::ffi::OsStrExt, path::Path, time::Duration};

use cantor_judge::files::readable;
use cantor_judge::workspace::{
    class::{Absence, Class, Submission},
    layouts::{Found, cases_at, loose_cases},
};
use serde_json::json;

use crate::common::*;

fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ["c", "cpp", "py"].iter().any(|known| ending == *known))
}

/// Each file holds its own name.
fn folder_of(files: &str) -> Folder {
    let folder = Folder::new();
    files.split(' ').for_each(|file| _ = folder.write(file, file));
    folder
}

fn found(folder: &Folder, source: &str) -> Found {
    loose_cases(&folder.path(source), &is_source).unwrap()
}

/// Each case as `name=answer`.
fn listed(found: &Found) -> String {
    let cases = found.cases.iter().map(|case| {
        let answer = case.answer.as_ref().map(|answer| answer.read().unwrap()).unwrap_or_default();
        format!("{}={}", case.name, String::from_utf8_lossy(&answer).trim())
    });
    cases.collect::<Vec<_>>().join(" ")
}

/// The files of a folder, and the names of the cases that its first file gets.
const FOLDERS: [(&str, &str); 22] = [
    ("a.cpp", ""),
    ("a.cpp b.cpp", ""),
    ("a.cpp brute.cpp gen.py sample1.in sample1.out", "sample1"),
    ("a.cpp in1.txt ans1.txt", "in1"),
    ("a.cpp test/sample-1.in test/sample-1.out src/1.in", "sample-1"),
    ("a.cpp Tests/01 Tests/01.a samples/1.in 2.in", "2 Tests/01 samples/1"),
    ("a.cpp input/1.txt output/1.txt", "input/1"),
    ("a.cpp b.cpp a1.in b1.in A_2.in B_2.in big.in", "A_2 a1 big"),
    ("b.cpp a.cpp a1.in", ""),
    ("a.py a.cpp b.cpp a_input0.txt b_input0.txt", "a_input0"),
    ("a.cpp a2.cpp a1.in a2.in a2_1.in", "a1 a2"),
    ("a2.cpp a.cpp a1.in a_stress-5d49e0a5.in", "a1 a_stress-5d49e0a5"),
    ("sum2.cpp sum.cpp sum1.in sum2.in sum3.in", "sum1 sum2 sum3"),
    ("a.cpp a_stress.py a1.in a_stress-5d49e0a5.in", "a1 a_stress-5d49e0a5"),
    ("a2.cpp a1.cpp a1_1.in a2_1.in", "a2_1"),
    ("P1001.cpp P100.cpp P1001_1.in P100_1.in", "P1001_1"),
    ("sum.cpp tree.cpp ex_sum1.in ex_tree1.in", "ex_sum1"),
    ("a.cpp data.cpp test.py data.in test1.in", "data test1"),
    ("a.cpp a1.in b1.in c1.in", "a1"),
    ("a.cpp a.in b.in c.in", "a b c"),
    ("sum.cpp data/sum/1.in data/tree/1.in", "sum/1"),
    ("求和.cpp 树.cpp 求和1.in 树1.in", "求和1"),
];

#[test]
fn a_source_gets_its_own_cases_and_nobody_elses() {
    for (files, names) in FOLDERS {
        let found = found(&folder_of(files), files.split(' ').next().unwrap());
        let actual: Vec<_> = found.cases.iter().map(|case| &*case.name).collect();
        assert_eq!(actual.join(" "), names, "{files}");
    }
}

#[test]
fn a_case_stored_at_home_is_found_again_and_by_no_other_problem() {
    for (files, _) in FOLDERS {
        let (folder, source) = (folder_of(files), files.split(' ').next().unwrap());
        let before = found(&folder, source);
        let name = format!("{}new", before.home.prefix);
        fs::write(before.home.folder.join(format!("{name}.in")), "").unwrap();
        let after = found(&folder, source);
        assert_eq!(after.cases.len(), before.cases.len() + 1, "{files}");
        assert!(after.cases.iter().any(|case| case.name == name), "{files}");
        for other in ["b.cpp", "tree.cpp", "树.cpp"] {
            if other != source && folder.path(other).exists() {
                assert!(!listed(&found(&folder, other)).contains("new"), "{files}");
            }
        }
    }
}

#[test]
fn what_is_left_out_is_named() {
    for (files, note) in [
        ("a.cpp 1.in 2.ans", "Left out (an answer with no input): 2.ans"),
        ("a.cpp b.cpp b1.in", "Left out (it is named after another source): b1"),
        ("a.cpp a1.in c1.in", "Left out (it seems to be for another problem): c1"),
        ("a.cpp down/1.in down/1.ans", "There are cases in down; --cases FOLDER uses them."),
        ("a.cpp big.py a1.in big.in", "Left out (it is named after another source): big"),
        ("a.cpp big.py a1.in big1.in", "Left out (it is named after another source): big1"),
        ("1.py 2.py 1.in 2.in", "Left out (it is named after another source): 2"),
        ("a.cpp b.cpp a1.in b2.ans", ""),
        ("a.cpp b.cpp a.in b.in", ""),
    ] {
        let source = files.split(' ').next().unwrap();
        assert_eq!(found(&folder_of(files), source).notes.concat(), note, "{files}");
    }
}

#[test]
fn what_a_compiler_or_the_solution_wrote_is_no_answer() {
    let folder = folder_of("1.cpp 1.in a.in in.txt out.txt");
    folder.write("a.out", b"\x7fELF\x02").write("1.out", b"\x7fELF\x02").write("1", b"MZ\x90\0");
    folder.write("a.cpp", r#"freopen("out.txt", "w", stdout);"#);
    let first = found(&folder, "a.cpp");
    assert_eq!(
        (listed(&first), listed(&found(&folder, "1.cpp"))),
        ("a= in=".into(), "1= in=out.txt".into())
    );
    assert!(first.notes.concat().contains("rename it to in.ans"), "{:?}", first.notes);
    let second = found(folder.write("in.ans", "right"), "a.cpp");
    assert_eq!(listed(&second), "a= in=right");
    assert!(!second.notes.concat().contains("rename"));
}

#[test]
fn editors_give_their_cases_and_limits() {
    let limits = |found: &Found| (found.time_limit, found.memory_limit);
    let folder = folder_of("a.cpp a.py b.cpp");
    let mut saved = json!({"url": "", "timeLimit": 1500, "memoryLimit": 64, "tests": [
        {"input": "1 2", "output": "3"}, {"input": "", "output": ""}, {"input": "4", "output": ""}]});
    folder.write(".cph/.a.cpp_0f.prob", saved.to_string());
    let cph = found(&folder, "a.py");
    assert_eq!(listed(&cph), "cph-1=3 cph-3=");
    assert_eq!(limits(&cph), (Some(Duration::from_millis(1500)), Some(64 << 20)));
    folder.judge("import . --id sum").exits(0).says("1 case");
    assert_eq!(folder.imported_settings("sum"), "time_limit: 1500ms\nmemory_limit: 64MiB\n");
    saved["local"] = true.into();
    assert_eq!(
        limits(&found(folder.write(".cph/.a.cpp_0f.prob", saved.to_string()), "a.cpp")),
        (None, None)
    );
    let damaged = loose_cases(&folder.write(".cph/.a.cpp_0f.prob", "{").path("a.cpp"), &is_source);
    assert!(damaged.unwrap_err().to_string().contains("cannot read cph's cases"));

    let heading = "\u{feff}// URL: https://acm.hdu.edu.cn/showproblem.php?pid=1\r\n// Memory Limit: 32 MB\r\n// Time Limit: 2000 ms\r\n";
    folder
        .write("b.cpp", heading)
        .write("b.testcases", b"\x81\x00\x82\xa5input\xa31 2\xa6output\xc4\x013");
    let other = found(&folder, "b.cpp");
    assert_eq!(listed(&other), "competitest-0=3");
    assert_eq!(limits(&other), (Some(Duration::from_secs(1)), Some(32 << 20)));
    assert!(other.notes.concat().contains("Java's"));
}

#[test]
fn a_named_folder_gives_a_source_its_own_cases_or_else_all() {
    let folder = folder_of("a.cpp b.cpp c.cpp all/a1.in all/deep/b1.in");
    let at = |source: &str| {
        listed(&cases_at(&folder.path("all"), Some(&folder.path(source)), &is_source).unwrap())
    };
    assert_eq!([at("a.cpp"), at("b.cpp"), at("c.cpp")], ["a1=", "deep/b1=", "a1= deep/b1="]);
}

#[test]
fn import_reads_the_same_layouts() {
    for (files, stored) in [
        (
            "p/input1.txt p/output1.txt p/sum.in.2 p/sum.out.2",
            "input1.ans input1.in sum.in.2.ans sum.in.2.in",
        ),
        ("p/data/01 p/data/01.a p/a.cpp", "01.ans 01.in"),
        ("p/1.in p/1.ans p/test/2.in p/test/2.ans", "1.ans 1.in test"),
    ] {
        let folder = folder_of(files);
        folder.judge("import p").exits(0);
        assert_eq!(folder.list("cases/p").join(" "), stored);
    }
}

#[test]
fn import_takes_one_problem_from_a_contests_folder() {
    let folder = folder_of("p/a.c p/b.c p/test/a1.in p/test/a1.ans p/test/b1.in p/test/b1.ans");
    folder.judge("import p").exits(2).says("choose one with --id: a, b");
    folder.judge("import p --id b").exits(0);
    assert_eq!(folder.list("cases/b"), ["b1.ans", "b1.in"]);
}

/// Writes a file whose path is in GBK.
fn write_gbk(folder: &Folder, path: &str, content: &str) {
    let path = folder.path("").join(OsStr::from_bytes(&encoding_rs::GBK.encode(path).0));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

fn submissions(folder: &Folder, problem: Option<&str>) -> anyhow::Result<Vec<Submission>> {
    Class::read(&folder.path(""), &is_source)?.submissions(problem, &|name| name == "tree")
}

/// Each submission as `person: source`, or `person! why not`.
fn class(folder: &Folder, problem: &str) -> Vec<String> {
    let found = submissions(folder, Some(problem)).unwrap();
    let line = |person: Option<String>, source: Result<&Path, &Absence>| match source {
        Ok(path) => {
            let path = readable(path.strip_prefix(folder.path("")).unwrap());
            format!("{}: {path}", person.unwrap_or_default())
        }
        Err(Absence::Missing(why) | Absence::Ambiguous(why)) => {
            format!("{}! {why}", person.unwrap())
        }
    };
    found.into_iter().map(|one| line(one.person, one.source.as_deref())).collect()
}

#[test]
fn each_person_has_one_source_for_a_problem_or_a_reason() {
    let folder = folder_of(
        "p1/sum.cpp p1/tree.cpp p1/old/sum.cpp p2/Sum/SUM.CPP p2/Sum/gen.py p3/sum/main.cpp p3/sum/gen.py \
         p4/sum.cpp.txt p5/sum.cpp.cpp p6/p6/sum/a.py p7/main.py p8/tree.cpp p9/sum.c p9/sum.py p10/notes.txt \
         p12/sum.old.cpp __MACOSX/p1/._sum.cpp std.cpp",
    );
    folder.write("p11/sum.cpp", "same\n").write("p11/sum/sum.cpp", "same\r\n");
    write_gbk(&folder, "张三/sum/sum.cpp", "");
    assert_eq!(
        class(&folder, "sum"),
        [
            ": std.cpp",
            "p1: p1/sum.cpp",
            "p2: p2/Sum/SUM.CPP",
            "p3: p3/sum/main.cpp",
            "p4: p4/sum.cpp.txt",
            "p5: p5/sum.cpp.cpp",
            "p6: p6/p6/sum/a.py",
            "p7: p7/main.py",
            "p8! no source for sum, only tree.cpp",
            "p9! several sources for sum: sum.c, sum.py",
            "p10! no source for sum",
            "p11: p11/sum.cpp",
            "p12! no source for sum, only sum.old.cpp",
            "张三: 张三/sum/sum.cpp",
        ]
    );
    assert_eq!(class(&folder_of("ann/P1379.cpp"), "luogu-p1379"), ["ann: ann/P1379.cpp"]);
}

#[test]
fn a_class_may_have_a_folder_for_each_problem() {
    let folder = folder_of("sum/ann.cpp sum/bob.py tree/ann.cpp");
    assert_eq!(class(&folder, "sum"), ["ann: sum/ann.cpp", "bob: sum/bob.py"]);
    assert_eq!(class(&folder_of("tree/ann.cpp"), "sum"), ["ann! no source for sum"]);
    let folder =
        folder_of("sum/two.py sum/cy.c.c sum/li.na/main.c sum/li.na/brute.c sum/li.wei/a.c");
    assert_eq!(
        class(folder.write("sum/two.c", "other"), "sum"),
        [
            "cy: sum/cy.c.c",
            "li.na: sum/li.na/main.c",
            "li.wei: sum/li.wei/a.c",
            "two! several sources for sum: sum/two.c, sum/two.py"
        ]
    );
}

#[test]
fn a_problem_with_no_id_takes_a_name_that_fits_or_else_any_only_source() {
    let folder = folder_of("ann/sum.cpp ann/tree.cpp bob/tree.cpp data/1.in");
    let top = folder.path("");
    let class = Class::read(&top, &is_source).unwrap();
    assert_eq!(class.problem_among(&["data", "sum"], &[""]).unwrap(), Some("sum"));
    assert_eq!(class.problem_among(&["data"], &["small", "tree"]).unwrap(), Some("tree"));
    assert_eq!(class.problem_among(&["data"], &[""]).unwrap(), None);
    let error = class.problem_among(&["day1"], &["sum", "tree"]).unwrap_err();
    assert!(error.to_string().contains("several problems: sum, tree"));
    let sources = submissions(&folder, None).unwrap().into_iter().map(|one| one.source.ok());
    assert_eq!(Vec::from_iter(sources), [None, Some(folder.path("bob/tree.cpp"))]);
}

#[test]
fn a_source_beside_the_people_hides_none_of_them() {
    assert_eq!(class(&folder_of("std.c ann/main.c"), "sum"), [": std.c", "ann: ann/main.c"]);
    for (files, people) in [("ann/sum/sum.c", 1), ("ann/a.c bob/b.c", 2), ("lib/tools.c", 0)] {
        let found = submissions(&folder_of(&format!("std.c {files}")), None).unwrap();
        assert_eq!(found.len(), 1 + people, "{files}");
    }
}

#[test]
fn a_folder_of_sources_is_no_class() {
    assert_eq!(class(&folder_of("10.py 2.c notes.txt lib/tools.py"), "sum"), [": 2.c", ": 10.py"]);
    let error = submissions(&folder_of("ann/notes.txt"), Some("sum")).unwrap_err();
    assert!(error.to_string().contains("holds no source"));
}

/// The names of a problem's cases, as `judge run` finds them.
fn judged(folder: &Folder, arguments: &str) -> String {
    column(&folder.write("a.c", SUM_C).record(&format!("run {arguments}"), 0), "case").join(" ")
}

#[test]
fn four_cases_with_gbk_names_stay_four() {
    needs!("gcc");
    let folder = Folder::new();
    for (name, top) in ["一般", "小的", "大的", "样例"]
        .iter()
        .flat_map(|name| [(name, "cases/sum"), (name, "求和")])
    {
        write_gbk(&folder, &format!("{top}/{name}.in"), "1 2");
        write_gbk(&folder, &format!("{top}/{name}.out"), "3");
    }
    assert_eq!(judged(&folder, "sum a.c"), "一般 大的 小的 样例");
    assert_eq!(judged(&folder, "sum a.c --case 样例"), "样例");
    let mut import = folder.command("import");
    import.arg(OsStr::from_bytes(&encoding_rs::GBK.encode("求和").0));
    Ran::from(import.output().unwrap()).exits(0).says("Imported 求和: 4 cases");
    assert_eq!(judged(&folder, "求和 a.c"), "一般 大的 小的 样例");
}

#[test]
fn a_workspace_reads_any_capitals_and_names_what_it_leaves_out() {
    needs!("gcc");
    let folder = Folder::new();
    folder.write("problems/sum/Problem.yaml", "title: Found");
    for (input, answer) in [
        ("1.in", "1.ans"),
        ("2.In", "2.Out"),
        ("3.IN.txt", "3.ans"),
        ("in4", "ans4"),
        ("input.txt", "5.ans"),
    ] {
        folder
            .write(&format!("cases/sum/{input}"), "1 2")
            .write(&format!("cases/sum/{answer}"), "3");
    }
    assert_eq!(judged(&folder, "sum a.c"), "1 2 3 in4");
    folder.judge("run sum a.c").says("Found").says("no input): 5.ans").says(".in): input.txt");
    assert_eq!(judged(&folder, "sum a.c --case 1"), "1");
    assert_eq!(judged(&folder, "sum a.c --case 3.IN.txt --case cases/sum/in4"), "3 in4");
}

#[test]
fn a_judges_own_number_suggests_the_id() {
    for (typed, id) in [("P1379", "luogu-p1379"), ("1043", "hdu1043"), ("POJ1077", "poj1077")] {
        Folder::new().judge(&format!("run {typed}")).exits(2).says(&format!("did you mean {id}?"));
    }
}
