//! The build cache: never stale, never broken, and bounded.

use std::{fs, os::unix::fs::PermissionsExt};

use crate::common::*;
use cantor_judge::model::Fingerprint;
use walkdir::WalkDir;

const PRINT_N: &str = "#include <stdio.h>\n#include \"n.h\"\nint main(){printf(\"%d\\n\",N);}";

fn with_own_cache() -> Folder {
    let mut folder = Folder::with_sum("");
    let cache = folder.path("cache");
    folder.set("JUDGE_CACHE_DIR", cache);
    folder
}

/// The exit status, and whether anything was built.
fn judged(folder: &Folder, file: &str) -> (i32, bool) {
    let ran = folder.judge(&format!("run sum {file}"));
    (ran.status, ran.stderr.contains("building"))
}

pub fn write_compiler(folder: &Folder, script: &str) {
    // Through another process: a file that this one has open for writing could not be run.
    folder.write("script", format!("#!/bin/sh\n{script}\n"));
    assert!(folder.program("install").args(["script", "cc.sh"]).status().unwrap().success());
    folder.write("languages.yaml", format!("c: {{compiler: {:?}}}", folder.path("cc.sh")));
}

#[test]
fn a_header_a_flag_or_the_compiler_causes_a_rebuild() {
    needs!("gcc");
    let folder = with_own_cache();
    folder
        .write("a.c", PRINT_N)
        .write("n.h", "#include \"in dir/m.h\"\n")
        .write("in dir/m.h", "#define N 3\n");
    assert_eq!([judged(&folder, "a.c"), judged(&folder, "a.c")], [(0, true), (0, false)]);
    assert_eq!(judged(folder.write("in dir/m.h", "#define N 3\n"), "a.c"), (0, false));
    assert_eq!(judged(folder.write("in dir/m.h", "#define N 4\n"), "a.c"), (1, true));
    folder.write("n.h", "");
    assert_eq!(judged(folder.write("languages.yaml", "c: {flags: [-DN=3]}"), "a.c"), (0, true));
    assert_eq!(judged(folder.write("languages.yaml", "c: {flags: [-DN=4]}"), "a.c"), (1, true));
    for (value, status) in [(3, 0), (4, 1)] {
        write_compiler(&folder, &format!("exec gcc -DN={value} \"$@\""));
        assert_eq!(judged(&folder, "a.c"), (status, true));
    }
}

#[test]
fn the_same_source_beside_another_header_is_another_program() {
    needs!("gcc");
    let folder = with_own_cache();
    folder
        .write("x/a.c", PRINT_N)
        .write("x/n.h", "#define N 3")
        .write("y/a.c", PRINT_N)
        .write("y/n.h", "#define N 4");
    let record = folder.record("run sum x/a.c y/a.c", 1);
    assert_eq!(
        (column(&record, "solution"), column(&record, "verdict")),
        (vec!["x/a.c", "y/a.c"], vec!["AC", "WA"])
    );
}

#[test]
fn a_rust_module_causes_a_rebuild() {
    let folder = with_own_cache();
    folder.write("a.rs", "mod n;\nfn main() { println!(\"{}\", n::N); }");
    assert_eq!(judged(folder.write("n.rs", "pub const N: u8 = 3;"), "a.rs"), (0, true));
    assert_eq!(judged(folder.write("n.rs", "pub const N: u8 = 4;"), "a.rs"), (1, true));
}

#[test]
fn the_big_header_is_precompiled_once_and_respects_macros() {
    needs!("g++");
    let folder = with_own_cache();
    let source = |before: &str| {
        format!(
            "{before}#include <bits/stdc++.h>\n#include <bits/stdc++.h>\nint main(){{ assert(std::cout << 1); std::cout << 3; }}"
        )
    };
    folder
        .write("a.cpp", source(""))
        .judge("run sum a.cpp")
        .exits(1)
        .says("precompiling")
        .says("gnu++17");
    let ran = folder.write("a.cpp", source("#define NDEBUG\n")).judge("run sum a.cpp").exits(0);
    assert!(!ran.stderr.contains("precompiling"));
    // With -H the compiler lists what it reads, and marks a precompiled header with `!`.
    folder.write(
        "languages.yaml",
        "cpp: {flags: [-H], error_line: '^!', standards: [{name: gnu++17}]}",
    );
    let result = folder.try_sum("a.cpp", source("") + "error");
    assert_result(&result, "CE", "! /");
    assert_result(&result, "CE", "stdc++.h.gch");
}

#[test]
fn a_killed_build_and_concurrent_builds_break_nothing() {
    needs!("gcc");
    let folder = with_own_cache();
    folder.write("a.c", SUM_C).write("hold", "");
    // The first build stalls after it has written its program.
    write_compiler(
        &folder,
        "gcc \"$@\" || exit\n[ \"$1\" = --version ] || ! mv hold held 2>/dev/null || exec sleep 100",
    );
    let mut doomed = folder.command("run sum a.c").spawn().unwrap();
    wait_until("the build stalls", || folder.path("held").exists());
    let others: Vec<_> = (0..4).map(|_| folder.command("run sum a.c").spawn().unwrap()).collect();
    doomed.kill().unwrap();
    doomed.wait().unwrap();
    others.into_iter().for_each(|other| _ = Ran::from(other.wait_with_output().unwrap()).exits(0));
    assert_eq!(judged(&folder, "a.c"), (0, false));
}

#[test]
fn a_header_saved_during_the_build_is_not_missed() {
    needs!("gcc");
    let folder = with_own_cache();
    folder.write("a.c", PRINT_N).write("n.h", "#define N 3").write("next.h", "#define N 4");
    write_compiler(
        &folder,
        "gcc \"$@\" || exit\n[ \"$1\" = --version ] || mv next.h n.h 2>/dev/null || true",
    );
    assert_eq!([judged(&folder, "a.c"), judged(&folder, "a.c")], [(0, true), (1, true)]);
}

#[test]
fn damaged_entries_are_rebuilt_and_the_size_is_bounded() {
    needs!("gcc");
    let mut folder = with_own_cache();
    folder.set("JUDGE_CACHE_LIMIT", "2MiB");
    let files = || {
        WalkDir::new(folder.path("cache"))
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file())
    };
    for edit in 0..8 {
        assert_eq!(judged(folder.write("a.c", format!("{SUM_C}// {edit}")), "a.c"), (0, true));
    }
    assert!(files().map(|file| file.metadata().unwrap().len()).sum::<u64>() < 2200 << 10);
    for only_programs in [true, false] {
        files()
            .filter(|file| !only_programs || file.file_name() == "program")
            .for_each(|file| fs::write(file.path(), "junk").unwrap());
        assert_eq!(judged(&folder, "a.c"), (0, true));
    }
}

#[test]
fn a_read_only_workspace_and_an_unusable_cache_can_be_judged() {
    needs!("gcc");
    let mut folder = Folder::with_sum("");
    let blocked = folder.write("a.c", SUM_C).path("a.c/cache");
    folder.set("JUDGE_CACHE_DIR", blocked);
    let set_mode = |mode| {
        ["", "cases/sum"].map(|path| {
            fs::set_permissions(folder.path(path), fs::Permissions::from_mode(mode)).unwrap()
        })
    };
    set_mode(0o555);
    folder.judge("run sum a.c").exits(0).says("the cache folder cannot be written");
    set_mode(0o755);
    assert_eq!(folder.list(""), ["a.c", "cases", "problems"]);
}

#[test]
fn a_program_that_is_repacked_while_others_run_it_stays_whole_and_cached() {
    needs!("gcc");
    let mut folder = Folder::with_sum("");
    let cache = folder.path("cache");
    folder.set("JUDGE_CACHE_DIR", cache).write("a.c", SUM_C).judge("run sum a.c").exits(0);
    let entries = folder.list("cache/v1/products");
    let open_program = || {
        let programs = entries.iter().map(|entry| format!("cache/v1/products/{entry}/program"));
        programs
            .filter_map(|program| std::fs::File::open(folder.path(&program)).ok())
            .next()
            .unwrap()
    };
    // Held open, so that no later file gets its number.
    let built = open_program();
    let commands = ["run sum a.c", "bench sum a.c --time 100ms"].repeat(4);
    let runs: Vec<_> = commands.iter().map(|it| folder.command(it).spawn().unwrap()).collect();
    for run in runs {
        let ran = Ran::from(run.wait_with_output().unwrap()).exits(0);
        assert!(!ran.stderr.contains("building"), "{}", ran.stderr);
    }
    let inode =
        |file: std::fs::File| std::os::unix::fs::MetadataExt::ino(&file.metadata().unwrap());
    assert_ne!(inode(open_program()), inode(built));
    assert_eq!(folder.list("cache/v1/products"), entries);
}

/// The program's fingerprint, and its verdict on the one case.
#[track_caller]
fn fingerprint(folder: &Folder, arguments: &str) -> (Fingerprint, String) {
    let mut record = folder.judge(&format!("run sum {arguments} --json -")).json();
    let hash = serde_json::from_value(record["solutions"][0]["program_hash"].take());
    (hash.unwrap_or_default(), column(&record, "verdict")[0].to_owned())
}

/// Makes each edit in turn. Each must give the verdict beside it, and a new fingerprint.
#[track_caller]
fn assert_each_edit_counts(folder: &Folder, arguments: &str, edits: &[(&str, &str, &str)]) {
    let (mut last, _) = fingerprint(folder, arguments);
    for (path, text, expected) in edits {
        let (hash, verdict) = fingerprint(folder.write(path, text), arguments);
        assert_eq!(verdict, *expected, "after {path}");
        assert!(hash.differs(&last), "{path} did not count: {last} and {hash}");
        last = hash;
    }
}

#[test]
fn a_header_whose_absence_mattered_causes_a_rebuild() {
    needs!("gcc");
    let mut folder = Folder::with_sum("");
    let listed = folder.path("listed");
    folder.set("C_INCLUDE_PATH", listed).write("listed/n.h", "#define N 3").write("lib/x", "");
    let test = "#if __has_include(\"debug.h\")\n#undef N\n#define N 5\n#endif\nint main";
    folder.write("a.c", PRINT_N.replace("int main", test));
    let edits = [
        ("listed/n.h", "#define N 4", "WA"),
        ("lib/n.h", "#define N 3", "AC"),
        ("n.h", "#define N 2+2", "WA"),
        ("n.h", "#define N 1+2", "AC"),
        ("debug.h", "", "WA"),
        // Only the system's stdio.h includes this.
        ("lib/bits/types.h", "#error shadowed", "CE"),
    ];
    assert_each_edit_counts(&folder, "a.c -I lib", &edits);
}

#[test]
fn a_fingerprint_goes_by_contents_and_flags_and_not_by_place() {
    needs!("gcc", "python3");
    let checkouts = [with_own_cache(), Folder::with_sum("")];
    for (folder, name) in checkouts.iter().zip(["a", "x/b"]) {
        folder.write(&format!("{name}.c"), PRINT_N).write("lib/n.h", "#define N 3");
        folder.write(&format!("{name}.py"), "from n import N\nprint(N)");
        folder.write(&name.replace(['a', 'b'], "n.py"), "N = 3");
    }
    let hash = |checkout: usize, arguments| fingerprint(&checkouts[checkout], arguments).0;
    assert!(hash(0, "a.c -I lib").matches(&hash(1, "x/b.c -I ./lib")));
    assert!(hash(0, "a.py").matches(&hash(1, "x/b.py")));
    for other in ["a.c -I lib -D X", "a.c -I lib --site hdu"] {
        assert!(hash(0, "a.c -I lib").differs(&hash(0, other)));
    }
}

#[test]
fn pythons_imports_count_however_deep() {
    needs!("python3");
    let folder = Folder::with_sum("");
    folder.write("a.py", "import queue\ntry: from debug import N\nexcept ImportError: from lib.top import N\nprint(N)");
    folder
        .write("lib/top.py", "from .deep import (\n  n)\nN = n.N")
        .write("lib/deep/n.py", "N = 3");
    let edits = [
        ("lib/deep/n.py", "N = 4", "WA"),
        ("lib/deep/__init__.py", "from . import n\nn.N = 3", "AC"),
        ("debug.py", "N = __import__('more').N", "AC"),
        ("more.py", "N = 5", "WA"),
        // The standard `queue` imports it.
        ("heapq.py", "raise SystemExit(1)", "RE"),
    ];
    assert_each_edit_counts(&folder, "a.py", &edits);
    let before = fingerprint(&folder, "a.py").0;
    assert!(before.matches(&fingerprint(folder.write("other.py", ""), "a.py").0));
}

#[test]
fn a_script_that_loads_by_path_runs_from_its_own_place_and_is_never_reused() {
    needs!("python3");
    let folder = Folder::with_sum("");
    folder.write("lib/n.py", "N = 3").write(
        "src/a.py",
        "'Doc.'\nfrom __future__ import annotations\nimport os, sys
sys.path.append(os.path.join(os.path.dirname(__file__), '..', 'lib'))
assert __doc__ == 'Doc.' and 'Doc' in open(__file__).read()\nfrom n import N\nprint(N)",
    );
    assert_eq!(fingerprint(&folder, "src/a.py"), (Fingerprint::default(), "AC".to_owned()));
}

#[test]
fn a_build_whose_files_cannot_be_known_is_never_reused() {
    needs!("gcc", "go");
    let mut folder = Folder::with_sum("");
    let libraries = folder.path("gopath");
    folder.set("GOPATH", libraries).write("gopath/src/n/n.go", "package n\nconst N = 3");
    let go = |imports: &str, n: &str| {
        format!("package main\n{imports}\nfunc main() {{ fmt.Println({n}) }}")
    };
    let tested = format!("#define H \"k.h\"\n#if __has_include(H)\n#endif\n{SUM_C}");
    for (file, text, is_known) in [
        ("a.go", go("import \"fmt\"\nimport . \"math/bits\"", "Len(4)"), true),
        ("a.go", go("import (\n\"fmt\" // out\nb \"math/bits\"\n)", "b.Len(4)"), true),
        ("a.go", go("import \"fmt\"\nimport \"n\"", "n.N"), false),
        ("a.go", go("import (\"fmt\"; \"n\")", "n.N"), false),
        ("a.c", tested, false),
    ] {
        let (hash, verdict) = fingerprint(folder.write(file, &text), file);
        assert_eq!((hash.is_known(), &*verdict), (is_known, "AC"), "{text}");
    }
    folder.judge("bundle a.go").exits(0).says("may need files");
}

#[test]
fn a_neighbour_with_a_standard_name_is_loaded_only_if_it_is_imported() {
    needs!("python3");
    let folder = Folder::with_sum("");
    for name in ["re", "encodings", "sitecustomize"] {
        folder.write(&format!("{name}.py"), "exit(1)");
    }
    let terms = "+0".repeat(2000);
    assert_eq!(folder.try_sum("a.py", format!("print(3{terms})"))["verdict"], "AC");
}

#[test]
fn a_pascal_unit_counts_and_so_does_one_that_shadows_it() {
    needs!("fpc");
    let folder = Folder::with_sum("");
    let unit = |n| format!("unit u; interface const n = {n}; implementation end.");
    folder.write("a.pas", "uses u; begin writeln(n) end.").write("lib/u.pas", unit(3));
    let edits = [("lib/u.pas", &*unit(4), "WA"), ("u.pp", &*unit(3), "AC")];
    assert_each_edit_counts(&folder, "a.pas -I lib", &edits);
    folder.write("b.pas", "begin writeln({$I table.txt}) end.").write("table.txt", "3");
    assert_each_edit_counts(&folder, "b.pas", &[("table.txt", "4", "WA")]);
}

#[test]
fn in_a_workspaces_own_language_any_file_that_is_named_counts() {
    let folder = Folder::with_sum("");
    folder.write(
        "languages.yaml",
        "shell: {extensions: [sh], compiler: sh, run: ['{compiler}', '{source}']}",
    );
    folder.write("a.sh", ". \"${0%/*}/mine.sh\"").write("mine.sh", "echo 3");
    assert_each_edit_counts(&folder, "a.sh", &[("mine.sh", "echo 4", "WA")]);
}

#[test]
fn a_compile_error_is_kept_until_a_file_changes() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    folder.write("a.c", PRINT_N).write("n.h", "");
    assert_eq!([judged(&folder, "a.c"), judged(&folder, "a.c")], [(1, true), (1, false)]);
    assert_eq!(judged(folder.write("n.h", "#define N 3"), "a.c"), (0, true));
}
