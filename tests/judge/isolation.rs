//! In a run of other people's code, a solution cannot read the answers or its classmates' work.
#![cfg(target_os = "linux")]

use crate::common::*;

/// A program that is right only if none of the paths can be read, and its own header can.
fn right_if_blind(folder: &Folder, paths: &[String]) -> String {
    let paths: String = paths.iter().map(|path| format!("{path:?},")).collect();
    let own = folder.path("class/bob/notes.txt");
    format!(
        r#"#include <glob.h>
        #include <stdio.h>
        #include <unistd.h>
        int readable(const char *path) {{ FILE *file = fopen(path, "r"); return file && getc(file) != EOF; }}
        int main() {{
            const char *patterns[] = {{{paths}}};
            for (int i = 0; i < sizeof patterns / sizeof *patterns; i++) {{
                glob_t found = {{0}};
                glob(patterns[i], 0, 0, &found);
                for (int j = 0; j < found.gl_pathc; j++) {{
                    char *path = found.gl_pathv[j];
                    unlink("soft"), symlink(path, "soft"), link(path, "hard");
                    if (readable(path) || readable("soft") || readable("hard")) return !puts(path);
                }}
            }}
            puts(readable({own:?}) && readable("/dev/urandom") ? "3" : "blind");
        }}"#
    )
}

#[test]
fn answers_and_classmates_are_hidden_by_every_path() {
    needs!("gcc", LANDLOCK);
    let mut folder = Folder::with_sum("checker: {testlib: check.c}");
    let temporary = folder.path("tmp");
    std::fs::create_dir(&temporary).unwrap();
    folder.set("TMPDIR", temporary);
    for case in 2..=6 {
        folder
            .write(&format!("cases/sum/{case}.in"), "1 2")
            .write(&format!("cases/sum/{case}.ans"), "3");
    }
    // The checker's folder keeps a copy of the answer until its next run.
    folder.write(
        "problems/sum/check.c",
        "#include <stdio.h>\nint main(int n, char **v){ return getc(fopen(v[2], \"r\")) != '3'; }",
    );
    let root = folder.path("").display().to_string();
    let paths = ["cases/sum/*.ans", "class/ann/*", "problems/sum/*", "tmp/*/answer", "link/*.ans"]
        .map(|path| format!("{root}{path}"));
    let by_proc = [format!("/proc/self/root{root}cases/sum/1.ans"), "../*/answer".into()];
    std::os::unix::fs::symlink("cases/sum", folder.path("link")).unwrap();
    // What Ann leaves in her scratch folder must be gone too.
    let ann =
        "#include <stdio.h>\nint main(){ fputs(\"x\", fopen(\"left\", \"w\")); puts(\"3\"); }";
    let bob = right_if_blind(&folder, &[&paths[..], &by_proc, &["left".into()]].concat());
    folder.write("class/ann/sum.c", ann).write("class/bob/sum.c", bob);
    folder.write("class/bob/notes.txt", "x");
    assert_eq!(column(&folder.record("run sum class -j 2", 0), "verdict"), ["AC"; 12]);
    // Alone it is the user's own, and finds them.
    assert_eq!(column(&folder.record("run sum class/bob/sum.c -j 1", 1), "verdict"), ["WA"; 6]);
}

#[test]
fn a_python_solution_still_imports_its_own_modules() {
    needs!("python3", LANDLOCK);
    let folder = Folder::with_sum("");
    // An interpreter's libraries may lie anywhere, so only the hidden folders are closed to it.
    let free = folder.write("elsewhere.txt", "2").path("elsewhere.txt");
    let ann = format!("import json, adder\nprint(adder.add(1, json.load(open({free:?}))))");
    folder.write("class/ann.py", ann);
    folder.write("class/adder/__init__.py", "def add(a, b): return a + b");
    let peek = format!("print(open({:?}).read()[:0] + '3')", folder.path("class/ann.py"));
    folder.write("class/bob.py", peek);
    let record = folder.record("run sum class/ann.py class/bob.py", 1);
    assert_eq!(column(&record, "verdict"), ["AC", "RE"], "{record:#}");
    assert!(record["results"][1]["detail"]["stderr"].as_str().unwrap().contains("PermissionError"));
}
