//! `judge bundle`

use crate::common::{Folder, SUM_C, column};

/// Bundles a source, and judges the result on problem `sum` in another folder.
#[track_caller]
fn bundled_sum(folder: &Folder, source: &str) -> String {
    let output = folder.command(&format!("bundle {source}")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let name = format!("alone.{}", source.rsplit('.').next().unwrap());
    let result = Folder::with_sum("").try_sum(&name, &output.stdout);
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    assert_eq!(result["verdict"], "AC", "{result:#}\n{text}");
    text
}

/// C that prints the sum of two numbers and an expression, which must therefore be 0.
fn sum_plus(head: &str, zero: &str) -> String {
    format!("{head}\n{}", SUM_C.replace("a+b", &format!("a+b+({zero})")))
}

#[test]
fn every_bundled_solver_is_accepted_alone() {
    let folder = Folder::new();
    let solvers = [
        ("poj1077", "forward_bfs"),
        ("poj1077", "ida_star"),
        ("hdu1043", "reverse_table"),
        ("hdu1043", "reverse_table_plain"),
        ("hdu1430", "relabelled_table"),
        ("hdu3567", "relabelled_tables"),
        ("usaco-msquare", "bfs"),
        ("luogu-p1379", "bfs"),
        ("uva10181", "ida_star"),
    ];
    for (problem, name) in solvers {
        let text = folder.judge(&format!("bundle {problem}/{name}")).exits(0).stdout;
        for gone in ["cfg(test)", "#[test]", "#[path"] {
            assert!(!text.contains(gone), "{gone} in {problem}/{name}");
        }
        assert!(text.len() < 30_000, "{problem}/{name} keeps modules that it never uses");
        let record = folder.write("alone.rs", text).record(&format!("run {problem} alone.rs"), 0);
        assert!(column(&record, "verdict").iter().all(|verdict| *verdict == "AC"));
    }
}

#[test]
fn a_solution_is_found_by_any_of_its_names() {
    let folder = Folder::with_sum("");
    folder.write("problems/sum/solutions/plain.py", "print(3)\r\n").write("plain", "a program");
    folder.write("problems/broken/problem.yaml", "nonsense: 1");
    for name in ["plain", "plain.py", "sum/plain", "problems/sum/solutions/plain.py"] {
        assert_eq!(folder.judge(&format!("bundle {name}")).exits(0).stdout, "print(3)\r\n");
    }
    let empty = Folder::new();
    let text = empty.judge("bundle reverse_table").exits(0).says("It compiles alone").stdout;
    for name in ["hdu1043/reverse_table.rs", "problems/hdu1043/solutions/reverse_table.rs"] {
        assert_eq!(empty.judge(&format!("bundle {name}")).exits(0).stdout, text);
    }
    empty
        .judge("bundle ida_star")
        .exits(2)
        .says("any of poj1077/ida_star.rs, uva10181/ida_star.rs");
    empty.judge("bundle nothing.cpp").exits(2).says("there is no file or solution nothing.cpp");
    assert!(empty.list("").is_empty());
}

#[test]
fn a_header_counts_as_often_as_it_does_for_the_compiler() {
    let folder = Folder::new();
    folder.write("lib/once.h", "#pragma once\n#include \"guarded.h\"\nint once = 1;");
    folder.write(
        "lib/guarded.h",
        "// Top.\n#if !defined(G)\n#define G\n#include \"../lib/once.h\"\nint guarded = 2;\n#endif // G\n",
    );
    folder.write("lib/term.inc", "+ 10\n");
    folder
        .write("lib/odd.h", "#ifndef ODD\nint odd = 4;\n#define ODD\n#include \"odd.h\"\n#endif\n");
    folder.write("lib/again.h", "#ifndef AGAIN\n#define AGAIN\n+ 100\n#endif\n");
    let head =
        "#include \"lib/once.h\"\n# include \"lib/guarded.h\" /* a\n b */\n#include \"lib/once.h\"
#include \"lib/odd.h\"\nint terms = 0\n#include \"lib/term.inc\"\n#include \"lib/term.inc\"
#include \"lib/again.h\"\n#undef AGAIN\n#include \"lib/again.h\"\n;";
    folder.write("a.cpp", sum_plus(head, "once + guarded + odd + terms - 227"));
    let text = bundled_sum(&folder, "a.cpp");
    assert_eq!([text.matches("int once").count(), text.matches("int guarded").count()], [1, 1]);
    assert!(text.contains("// Top.") && !text.contains("pragma"), "{text}");
}

#[test]
fn an_include_in_a_false_branch_does_not_count() {
    let folder = Folder::new();
    folder
        .write("one.h", "#pragma once\nint one = 1;\n")
        .write("two.h", "#pragma once\nint two = 2;\n");
    folder.write("debug.h", "PRIVATE\n");
    let head =
        "#ifdef LOCAL\n#include \"debug.h\"\n#include \"gone.h\"\n#include \"one.h\"\nisn't C
#else\n#include \"two.h\"\n#endif\n#include \"one.h\"\n#include \"two.h\"";
    folder.write("a.c", sum_plus(head, "one + two - 3"));
    assert!(!bundled_sum(&folder, "a.c").contains("PRIVATE"));
    folder.judge("bundle a.c").exits(0).says("note: debug.h is left out");
}

#[test]
fn only_real_directives_are_replaced() {
    let folder = Folder::new();
    let quoted = "/*\n#include \"n.h\"\n*/\n// \\\n#include \"n.h\"
const char raw[] = R\"x(\n)\"\n#include \"n.h\"\n)x\";\nconst char *open = \"/*\"; int k = 1'0; char q = '\"';\n";
    folder.write("n.h", "int n = 5; // ends in \\");
    folder.write(
        "a.cpp",
        sum_plus(&format!("{quoted}/**/ #inc\\\nlude \"n.h\""), "n + sizeof raw - 25"),
    );
    let text = bundled_sum(&folder, "a.cpp");
    assert!(text.contains(quoted) && text.matches("int n").count() == 1, "{text}");
}

#[test]
fn sources_saved_on_windows_keep_their_bytes() {
    let folder = Folder::new();
    folder.write("my dir/八.h", b"\xef\xbb\xbf#pragma once\r\n// \xb0\xcb\xca\xfd\r\nint z;\r\n");
    let main = sum_plus("\u{feff}#include \"八.h\"", "z").replace('\n', "\r\n");
    let output = folder
        .write("my dir/1 - a.cpp", main)
        .command("bundle 'my dir/1 - a.cpp'")
        .output()
        .unwrap();
    assert!(output.status.success());
    assert!(memchr::memmem::find(&output.stdout, b"// \xb0\xcb\xca\xfd\r\nint z;\r\n").is_some());
    assert!(memchr::memmem::find(&output.stdout, b"\xef\xbb\xbf").is_none());
}

#[test]
fn headers_are_found_where_the_compiler_finds_them() {
    let (mut folder, library) = (Folder::new(), Folder::new());
    library.write("full.h", "#include \"inner.h\"\n").write("inner.h", "int inner = 1;\n");
    library.write("path/listed.h", "int listed = 2;\n");
    library.write("path/mine/x", "int x = 8;\n");
    folder.set("CPATH", library.path("path")).write("lib/flagged.h", "int flagged = 4;\n");
    folder.write("languages.yaml", "c: {flags: [-O2, -I, lib]}");
    let full = library.path("full.h");
    let head = format!(
        "#include {full:?}\n#include \"listed.h\"\n#include <flagged.h>\n#include <mine/x>\n#include \"stdlib.h\""
    );
    folder.write("a.c", sum_plus(&head, "inner + listed + flagged + x - 15"));
    assert!(bundled_sum(&folder, "a.c").contains("int inner"));
}

#[test]
fn rust_modules_are_found_by_rustcs_rules() {
    let folder = Folder::new();
    folder.write(
        "main.rs",
        "#!/usr/bin/env run\n// 八: mod flat;\npub mod flat;\n/// Kept.\n#[path = \"far/away.rs\"] mod named;
mod outer { pub(crate) mod r#in; }\n#[cfg(windows)] mod missing;\ninclude!(\"items.rs\");
fn main() {
    assert_eq!((flat::child::TEXT, include_str!(\"d\\x61ta\\u{2e}txt\")), (\"a\\n  mod x;\", \"\\\"八\\n\"));
    println!(\"{}\", flat::near::A + named::next::B + outer::r#in::C + D + 2 * include!(\"value.rs\"));
}\n",
    );
    folder.write("flat.rs", "\u{feff}//! Inner.\r\n#![allow(unused)]\r\npub mod child;\r\n#[path = r\"near.rs\"]\r\npub mod near;");
    folder.write("flat/child/mod.rs", "pub const TEXT: &str = \"a\n  mod x;\"; // no line end");
    folder.write("near.rs", "pub const A: i32 = 1;").write("far/away.rs", "pub mod next;");
    folder
        .write("far/next.rs", "pub const B: i32 = 2;")
        .write("outer/in.rs", "pub const C: i32 = 4;");
    folder
        .write("items.rs", "const D: i32 = 8;")
        .write("value.rs", "-2 - 4")
        .write("data.txt", "\"八\n");
    let text = bundled_sum(&folder, "main.rs");
    for comment in ["// 八: mod flat;", "/// Kept.", "//! Inner.", "// no line end"] {
        assert!(text.contains(comment), "no {comment} in {text}");
    }
}

#[test]
fn rust_test_items_are_dropped() {
    let folder = Folder::new();
    folder.write("checks.rs", "#![cfg(test)]\nfn gone() {}\n").write(
        "main.rs",
        "mod checks;
#[cfg(test)]
mod gone;
/// Also gone.
#[cfg(all(unix, test))]
pub(crate) use std::{gone, mem};
struct S<const N: usize>;
impl S<1> {
    #[cfg(test)]
    const fn gone() -> S<{ 1 }> { S }
    #[cfg(not(test))]
    fn three() -> i32 { 3 }
}
#[test]
fn gone() {}
fn main() { println!(\"{}\", S::three()); }
#[cfg(test)]
mod tests { const GONE: &str = \"}\"; }
",
    );
    let expected = "/* Made by `judge bundle`. */
struct S<const N: usize>;
impl S<1> {
    #[cfg(not(test))]
    fn three() -> i32 { 3 }
}
fn main() { println!(\"{}\", S::three()); }
";
    assert_eq!(bundled_sum(&folder, "main.rs"), expected);
}

#[test]
fn nothing_is_printed_unless_it_compiles_alone() {
    let folder = Folder::new();
    folder.write("bad.c", "int main() { oops }").write("z.h", "int z;");
    folder.write("macro.c", sum_plus("#define H \"z.h\"\n#include H", "z"));
    let bad = folder.judge("bundle bad.c").exits(1).says("bad.c does not compile").says("oops");
    let apart = folder.judge("bundle macro.c").exits(1).says("but not as one file").says("z.h");
    assert_eq!(bad.stdout + &apart.stdout, "");
    folder.write("languages.yaml", "c: {compiler: no-such-compiler}");
    folder.judge("bundle bad.c").exits(2).says("no-such-compiler");
}

#[test]
fn python_is_warned_of_its_own_modules() {
    let folder = Folder::new();
    folder.write("a.py", "import sys\nfrom helper import f\n").write("helper.py", "f = 1\n");
    let ran = folder.judge("bundle a.py").exits(0).says("It does not run alone");
    ran.says("it imports helper.py, which is not in the bundle");
}

#[test]
fn a_source_that_needs_a_mend_compiles_only_for_its_site() {
    let folder = Folder::new();
    folder
        .write("a.cpp", "void main() {}")
        .write("new.cpp", "int main() { auto n = 0; return n; }");
    folder.judge("bundle a.cpp").exits(1).says("does not compile").says("would forgive");
    folder
        .judge("bundle a.cpp --site poj")
        .exits(0)
        .says("the way poj builds it")
        .says("void main");
    folder.judge("bundle new.cpp --site poj").exits(1).says("poj would refuse");
}

#[test]
fn the_output_replaces_only_an_earlier_bundle() {
    let folder = Folder::new();
    folder
        .write("z.h", "int z;")
        .write("other.c", "mine")
        .write("a.c", sum_plus("#include \"z.h\"", "z"));
    std::os::unix::fs::symlink("z.h", folder.path("link.c")).unwrap();
    for source in ["a.c", "./z.h", "link.c"] {
        folder
            .judge(&format!("bundle a.c -o {source}"))
            .exits(2)
            .says("is a source of this bundle");
    }
    folder.judge("bundle a.c -o other.c").exits(2).says("other.c exists");
    assert_eq!([folder.read("z.h"), folder.read("other.c")], ["int z;", "mine"]);
    assert_eq!(folder.judge("bundle a.c -o out.c").exits(0).stdout, "");
    folder
        .write("z.h", "int z = 0;")
        .judge("bundle a.c -o out.c")
        .exits(0)
        .says("2 files into out.c");
    assert!(folder.read("out.c").contains("int z = 0;"));
    folder.judge("bundle out.c -o out.c").exits(2);
    let edited = folder.read("out.c") + "/* A last fix. */\n";
    folder
        .write("out.c", &edited)
        .judge("bundle a.c -o out.c")
        .exits(2)
        .says("may have been edited");
    assert_eq!(folder.read("out.c"), edited);
}

#[test]
fn includes_that_multiply_are_stopped() {
    let folder = Folder::new();
    for level in 0..40 {
        let next = format!("#include \"{}.h\"\n", level + 1);
        folder.write(&format!("{level}.h"), format!("{next}#if 0\n{next}#endif\n"));
    }
    folder.write("40.h", "").write("a.c", sum_plus("#include \"0.h\"", "0"));
    folder.judge("bundle a.c").exits(2).says("grows past the limit of 16 MiB");
}

#[test]
fn rust_that_only_looks_like_an_include_is_left_alone() {
    let folder = Folder::new();
    let cycle = "#[cfg(windows)] #[path = \"main.rs\"] mod again;\n".repeat(3000);
    let label = "macro_rules! skip { ($($any:tt)*) => {} }\nskip!('include!(\"two.rs\"));\n";
    let source = format!("{cycle}{label}fn main() {{ println!(\"3\"); }}\n");
    folder.write("main.rs", &source).write("two.rs", "2");
    assert!(bundled_sum(&folder, "main.rs").ends_with(&source));
}

#[test]
fn dropping_an_item_joins_no_tokens() {
    let folder = Folder::new();
    let source =
        "macro_rules! show { ($a:tt $(#[$m:meta])* $(fn t() {})? 2) => { println!(\"{}\", $a) } }
fn main() { show!(3#[test] fn t() {}2); }";
    assert!(bundled_sum(folder.write("main.rs", source), "main.rs").contains("show!(3 2)"));
}
