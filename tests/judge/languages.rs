//! Contestants' files build and run unedited.

use crate::{cache::write_compiler, common::*};

const GBK_COMMENT: &[u8] = b"// \xb0\xcb\xca\xfd\xc2\xeb\r\n";
const JAVA_BODY: &str = "{ public static void main(String[] x) { java.util.Scanner in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }";

fn built_as(folder: &Folder, file: &str, source: &str) -> String {
    let record = folder.write(file, source).record(&format!("run sum {file}"), 0);
    record["solutions"][0]["standard"].as_str().unwrap().to_owned()
}

#[test]
fn old_and_new_cpp_finds_its_standard() {
    needs!("g++");
    let folder = Folder::with_sum("");
    let plain = "#include <cstdio>\nint main(){\n#ifndef ONLINE_JUDGE\nfreopen(\"in.txt\",\"r\",stdin);\n#endif\nint a,b;scanf(\"%d%d\",&a,&b);printf(\"%d\\n\",a+b);}";
    assert_eq!(built_as(&folder, "a.cpp", plain), "gnu++17");
    let gets = "#include <cstdio>\nint main(){char s[9];gets(s);puts(\"3\");}";
    assert_eq!(built_as(&folder, "a.cpp", gets), "gnu++11");
    let clash = "#include <iostream>\n#include <cstdio>\n#include <cstring>\nusing namespace std;\nint hash[9],next,move;int main(){memset(hash,0,4);printf(\"%d\\n\",next+move+3);}";
    assert_eq!(built_as(&folder, "a.cpp", clash), "gnu++98");
    assert_eq!(
        built_as(
            &folder,
            "a.cpp",
            "#include <cstdio>\nconsteval int f(){return 3;}\nint main(){printf(\"%d\\n\",f());}"
        ),
        "gnu++2b"
    );

    folder.write("problems/sum/problem.yaml", "languages:\n  cpp: {standard: gnu++98}\n");
    assert_result(
        &folder.try_sum("a.cpp", "#include <cstdio>\nint main(){auto f=[]{puts(\"3\");};f();}"),
        "CE",
        "error",
    );
}

#[test]
fn odd_names_and_encodings_build() {
    needs!("g++");
    let folder = Folder::with_sum("");
    let crlf = SUM_C.replace('\n', "\r\n");
    let utf16: Vec<u8> =
        format!("\u{feff}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (file, source) in [
        ("my dir/1043 - 八数码.cpp", [GBK_COMMENT, crlf.as_bytes()].concat()),
        ("./-o $(x);#.cpp", format!("\u{feff}{crlf}").into_bytes()),
        ("notepad.cpp", utf16),
    ] {
        assert_result(&folder.try_sum(file, source), "AC", "");
    }
}

#[test]
fn static_linking_changes_no_verdict() {
    needs!("g++");
    let folder = Folder::with_sum("");
    let threads = r#"#include <condition_variable>
#include <future>
#include <iostream>
int main() {
    std::once_flag once;
    std::call_once(once, [] { std::thread([] {}).join(); });
    try { std::async(std::launch::async, []() -> int { throw 3; }).get(); } catch (int n) { std::cout << n << std::endl; }
}"#;
    assert_result(&folder.try_sum("a.cpp", threads), "AC", "");
    // The static C library defines this name too.
    assert_result(&folder.try_sum("a.cpp", "#include <cstdio>\nint malloc_trim, mallopt;\nint main(){printf(\"%d\\n\",mallopt+3);}"), "AC", "");
    assert_result(&folder.try_sum("a.cpp", "#include <cstdio>\nchar a[3L<<30];\nint main(int n,char**){a[n]=3;printf(\"%d\\n\",a[1]);}"), "AC", "");
}

#[test]
#[cfg(target_os = "linux")]
fn c_is_linked_statically_with_the_usual_linker_alone() {
    needs!("gcc", "as", "ld");
    let mut folder = Folder::with_sum("");
    let bin = folder.path("bin");
    std::fs::create_dir(&bin).unwrap();
    for tool in ["gcc", "as", "ld"] {
        std::os::unix::fs::symlink(which::which(tool).unwrap(), bin.join(tool)).unwrap();
    }
    // AT_BASE is the address of the dynamic loader.
    let source = "#include <stdio.h>\n#include <sys/auxv.h>
int main(){puts(getauxval(AT_BASE) ? \"dynamic\" : \"3\");}";
    assert_result(&folder.set("PATH", bin).try_sum("a.c", source), "AC", "");
}

#[test]
fn a_compile_error_is_short() {
    needs!("g++");
    let folder = Folder::with_sum("");
    let errors: String =
        (0..500).map(|number| format!("int v{number} = missing{number};\n")).collect();
    let result =
        folder.try_sum("a.cpp", format!("auto modern = [](auto x){{ return x; }};\n{errors}"));
    assert_result(&result, "CE", "a.cpp:2:");
    assert!(result["message"].as_str().unwrap().lines().count() <= 25 && result["case"].is_null());
    folder.judge("run sum a.cpp").exits(1).says("missing0");
}

#[test]
fn sanitizers_point_at_the_fault_and_fit_a_small_limit() {
    needs!("g++");
    let folder = Folder::with_sum("memory_limit: 64MiB");
    let sanitized = |body: &str, status| {
        let source = format!(
            "#include <cstdio>\nconst char letters[] = \"udlr\";\nint main(int n, char**){{\n{body} puts(\"3\"); }}"
        );
        folder.write("a.cpp", source).record("run sum a.cpp --sanitize", status)["results"][0]
            .take()
    };
    assert_result(&sanitized("new int[100];", 0), "AC", "");
    assert_result(&sanitized("putchar(letters[-n]);", 1), "RE", "index -1 out of bounds");
    assert_result(&sanitized("int *p = new int; delete p; putchar(*p);", 1), "RE", "a.cpp:4");
}

#[test]
fn java_runs_whatever_it_is_called() {
    needs!("javac");
    let folder = Folder::with_sum("memory_limit: 64MiB\ntime_limit: 5s");
    for (file, head) in [
        ("sol.java", &b"public class Main"[..]),
        ("my sol.java", b"\xef\xbb\xbfpackage a.b; public class P1043"),
        ("Main.java", &[GBK_COMMENT, b"class Node {} class Go"].concat()),
    ] {
        assert_result(&folder.try_sum(file, [head, JAVA_BODY.as_bytes()].concat()), "AC", "");
    }
    let with = |body: &str| {
        folder.try_sum("A.java", format!("class A {{ static int f(int n) {{ return n == 0 ? 0 : f(n - 1) & 1; }} public static void main(String[] x) {{ {body} System.out.println(3); }} }}"))
    };
    assert_result(
        &with(
            "int[] a = new int[12 << 20]; f(100000); String s = \"\"; for (int i = 0; i < 30000; i++) s += \"ab\";",
        ),
        "AC",
        "",
    );
    assert_result(&with("int[] a = new int[50 << 20];"), "MLE", "");
    assert_result(&with("x[0].length();"), "RE", "exit status 1");
    assert_result(&with("int;"), "CE", "A.java:1");
}

#[test]
fn python_runs_under_either_interpreter() {
    needs!("python3", "pypy3");
    let folder = Folder::with_sum("memory_limit: 64MiB");
    folder.write("lib/helper.py", "def add(a, b): return a + b\n");
    assert_result(
        &folder.try_sum(
            "lib/a.py",
            "from helper import add\nprint(add(*map(int, open(0).read().split())))",
        ),
        "AC",
        "",
    );
    assert_eq!(folder.list("lib"), ["a.py", "helper.py"]);
    assert_result(&folder.try_sum("a.py", "\nprint 3"), "CE", "a.py:2: SyntaxError");
    assert_result(&folder.try_sum("a.py", "a = [1] * (20 << 20)"), "MLE", "");
    assert!(
        folder.try_sum("a.py", "1 / 0")["detail"]["stderr"]
            .as_str()
            .unwrap()
            .contains("a.py\", line 1")
    );
    assert_result(
        &folder.try_sum("a.py", "#!/usr/bin/env pypy3\nimport __pypy__\nprint(3)"),
        "AC",
        "",
    );
    folder
        .write("a.py", "import __pypy__\nprint(3)")
        .judge("run sum a.py --language pypy")
        .exits(0);
}

#[test]
fn go_runs() {
    needs!("go");
    let folder = Folder::with_sum("memory_limit: 32MiB");
    let source = "package main\nimport \"fmt\"\nvar kept []byte\nfunc main() { var a, b int; fmt.Scan(&a, &b); for i := 0; i < 300; i++ { kept = make([]byte, 1<<18) }; fmt.Println(a + b) }";
    assert_result(&folder.try_sum("my_test.go", source), "AC", "");
    assert_result(&folder.try_sum("b.go", "package main\nfunc main() { x }"), "CE", "b.go:2");
}

#[test]
fn pascal_runs_in_its_dialects_and_follows_its_includes() {
    needs!("fpc");
    let folder = Folder::with_sum("");
    let source = "{$I k.inc}\nvar a,b:longint;begin{$IFDEF ONLINE_JUDGE}read(a,b);writeln(a+b+k){$ENDIF}end.";
    assert_result(&folder.write("k.inc", "const k=0;").try_sum("my sol.pas", source), "AC", "");
    assert_result(&folder.write("k.inc", "const k=1;").try_sum("my sol.pas", source), "WA", "");
    assert_eq!(
        built_as(&folder, "a.pas", "function f:integer;begin result:=3 end;begin writeln(f) end."),
        "objfpc"
    );
    assert_result(&folder.try_sum("a.pas", "begin nope end."), "CE", "a.pas(1,7) Error");
}

#[test]
fn rust_builds_under_any_name_and_edition() {
    let folder = Folder::with_sum("");
    assert_result(
        &folder.try_sum("1043 - a.b.rs", "#[cfg(ONLINE_JUDGE)] fn main() { println!(\"3\"); }"),
        "AC",
        "",
    );
    assert_eq!(
        built_as(
            &folder,
            "a.rs",
            "fn main() { if let Some(n) = Some(3) && n > 0 { println!(\"{n}\"); } }"
        ),
        "2024"
    );
}

#[test]
fn a_workspace_overrides_and_extends_the_table() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    let shell = "shell:\n  extensions: [sh]\n  compiler: sh\n  run: ['{compiler}', '{source}']\n  starts_processes: true\n  time_factor: 3\n";
    folder.write(
        "languages.yaml",
        format!("c: {{flags: [-DANSWER=3]}}\n{shell}go: {{compiler: no-such-go}}\n"),
    );
    assert_result(
        &folder.try_sum("a.c", "#include <stdio.h>\nint main(){printf(\"%d\\n\",ANSWER);}"),
        "AC",
        "",
    );
    folder
        .write("a.sh", "read a b; expr $a + $b | cat")
        .judge("run sum a.sh")
        .exits(0)
        .says("/ 6 s");
    folder.write("a.go", "").judge("run sum a.go").exits(2).says("install no-such-go");
    folder
        .write("languages.yaml", "c:\n  flag: []\n")
        .judge("run sum a.c")
        .exits(2)
        .says("languages.yaml:2: ")
        .says("`flags`");
}

fn first_line(result: &serde_json::Value) -> &str {
    assert_eq!(result["verdict"], "CE", "{result:#}");
    result["message"].as_str().unwrap().lines().next().unwrap()
}

#[test]
fn the_errors_are_those_of_the_standard_that_got_furthest() {
    needs!("g++");
    let folder = Folder::with_sum("");
    for valid in [
        "consteval int f() { return 3; }",
        "#include <array>\nusing namespace std; int data; int f() { return data; }",
    ] {
        let result =
            folder.try_sum("a.cpp", format!("{valid}\nint main() {{ return f() + typo; }}"));
        assert!(first_line(&result).contains("typo"), "{result:#}");
    }
}

#[test]
fn the_standard_that_worked_is_tried_at_once_but_the_usual_one_still_wins() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    write_compiler(&folder, "echo \"$*\" | grep -o 'std=[a-z0-9]*' >> \"$0.log\"\nexec gcc \"$@\"");
    let plain = SUM_C.replace(");}", ");return 0;}");
    let old = format!("#if __STDC_VERSION__\n#error too new\n#endif\n{plain}");
    assert_eq!(built_as(&folder, "a.c", &old), "gnu89");
    assert_eq!(built_as(folder.write("cc.sh.log", ""), "a.c", &format!("{old}\n")), "gnu89");
    assert!(!folder.read("cc.sh.log").contains("gnu2x"));
    assert_eq!(built_as(&folder, "a.c", &plain), "gnu17");
}

#[test]
fn a_compile_errors_first_line_is_the_error() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    let noisy: String = (0..9).map(|n| format!("char c{n} = 1000;\n")).collect();
    let unlinked = folder
        .try_sum("a.c", format!("{noisy}int missing(void);\nint main() {{ return missing(); }}"));
    assert!(first_line(&unlinked).contains("undefined reference to"), "{unlinked:#}");
    for comment in ["build cache", "No space left on device"] {
        let result = folder.try_sum("a.c", format!("{noisy}int main() {{ oops; }} // {comment}"));
        assert!(first_line(&result).starts_with("a.c:10:"), "{result:#}");
    }
}

#[test]
fn a_failure_comes_with_the_warnings_that_may_explain_it() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    let source = "#include <stdio.h>\nint main() { int sum, unused; long long n;
scanf(\"%d\", &n);\nprintf(\"%d!\\n\", sum); }";
    let record = folder.write("a.c", source).record("run sum a.c", 1);
    let warnings = record["solutions"][0]["warnings"].as_array().unwrap();
    let says = |at: usize, words| warnings[at].as_str().unwrap().contains(words);
    assert!(warnings.len() == 2 && says(0, "a.c:3:") && says(1, "uninitialized"), "{warnings:?}");
}

#[test]
fn a_checking_build_names_the_users_line_and_keeps_right_programs_quick() {
    needs!("g++");
    let folder = Folder::with_sum("");
    let source = "#include <cstdio>\n#include <queue>\nint main() {
    std::priority_queue<int> heap; for (int i = 0; i < 20000; i++) heap.push(i);
    while (heap.size() > 1) heap.pop();
    std::vector<std::vector<int>> g;\n    g[heap.top()].push_back(1);\n}";
    let result =
        folder.write("a.cpp", source).record("run sum a.cpp --sanitize", 1)["results"][0].take();
    let crash = result["detail"]["crash"].as_str().unwrap_or_else(|| panic!("{result:#}"));
    assert!(crash.starts_with("a.cpp:7: ") && crash.contains("out-of-bounds index 0"), "{crash}");
    assert!(crash.ends_with("\n    g[heap.top()].push_back(1);"), "{crash}");
}

#[test]
fn a_file_that_is_really_opened_is_named() {
    needs!("gcc", "fpc");
    let folder = Folder::with_sum("");
    let source = "#include <stdio.h>\n#define TASK \"left\"\nint main() { int n = 0;
#ifndef ONLINE_JUDGE\nfreopen(\"local.txt\", \"r\", stdin);\n#endif\n// freopen(\"old.txt\", \"r\", stdin);
freopen(TASK \".in\", \"r\", stdin); scanf(\"%d\", &n); printf(\"%d\\n\", n); }";
    let hint = folder.try_sum("a.c", source)["hint"].to_string();
    assert!(hint.contains("left.in") && !hint.contains(".txt"), "{hint}");
    let result = folder.try_sum(
        "a.pas",
        "begin { assign(input, 'old.in'); }\nassign(input, 'sum.in'); reset(input) end.",
    );
    assert_result(&result, "RE", "a file was not found");
    assert!(result["hint"].to_string().contains("sum.in"), "{result:#}");
}

#[test]
fn the_released_keys_of_the_table_still_work() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    folder.write(
        "languages.yaml",
        "c:\n  rewrites: [{find: TWO, replace: '2', note: spelled out two}]
  standards: [{name: gnu17}, {name: gnu11, flags: [-include, limits.h]}]
  retries: [{when: 'wants one', flags: [-DONE=1], note: gave it one}]\n",
    );
    let source = "#include <stdio.h>\n#ifndef ONE\n#warning wants one\n#define ONE 0\n#endif
int main() { printf(\"%d\\n\", ONE + TWO + 0 * INT_MAX); }";
    let notes =
        folder.write("a.c", source).record("run sum a.c", 0)["solutions"][0]["notes"].take();
    assert_eq!(
        notes,
        serde_json::json!(["spelled out two", "gave it one", "added #include <limits.h>"])
    );
}

#[test]
fn a_helper_may_be_a_folder_of_sources_or_of_scripts() {
    needs!("gcc", "python3");
    let folder = Folder::with_sum("checker: {kattis: check}");
    let write = |name: &str, text: &str| folder.write(&format!("problems/sum/check/{name}"), text);
    let verdict = || folder.try_sum("a.c", SUM_C)["verdict"].take();
    write("a.c", "#include \"../status.h\"\nint status(void) { return STATUS; }");
    write("b.c", "int status(void);\nint main() { return status(); }");
    for (status, expected) in [(42, "AC"), (43, "WA")] {
        write("../status.h", &format!("#define STATUS {status}"));
        assert_eq!(verdict(), expected);
    }
    write("build", "#!/bin/sh\necho 'exit $(cat \"$(dirname \"$0\")/status\")' > run");
    for (status, expected) in [("42", "AC"), ("43", "WA")] {
        write("status", status);
        assert_eq!(verdict(), expected);
    }
    assert!(!folder.path("problems/sum/check/run").exists());
    std::fs::remove_dir_all(folder.path("problems/sum/check")).unwrap();
    write("__main__.py", "import lib\nraise SystemExit(lib.STATUS)");
    write("lib.py", "STATUS = 42");
    assert_eq!(verdict(), "AC");
}
