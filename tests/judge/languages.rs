//! Contestants' files build and run unedited.

use crate::common::*;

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
    let clash = "#include <iostream>\nusing namespace std;\nint hash[9],next,move;int main(){memset(hash,0,4);printf(\"%d\\n\",next+move+3);}";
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
fn habits_of_windows_compilers_work() {
    needs!("gcc", "g++");
    let folder = Folder::with_sum("");
    folder
        .write("cases/sum/1.in", "4000000000 4000000000")
        .write("cases/sum/1.ans", "8000000000")
        .write("read.h", "#include <stdio.h>\n");
    let windows = "#include \"read.h\"\nvoid main(){__int64 a,b;scanf(\"%I64d%I64d\",&a,&b);printf(\"%I64d\\n\",a+b);return;}";
    for file in ["a.c", "A.CPP"] {
        folder
            .write(file, windows)
            .judge(&format!("run sum {file}"))
            .exits(0)
            .says("read %I64d as %lld");
    }
    let no_return = "#include <cstdio>\nint show(int n){for(int i=0;i<n;i++)putchar('0');}\nint main(){putchar('8');show(9);}";
    folder.write("b.cpp", no_return).judge("run sum b.cpp").exits(0).says("without a return");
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
fn a_compile_error_is_the_first_compilers_and_is_short() {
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
    assert_result(&folder.try_sum("a.py", "print 3"), "CE", "SyntaxError");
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
