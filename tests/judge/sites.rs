//! A site's compilers: what they forgive, what they refuse, and that nothing else is mended.

use serde_json::Value;

use crate::{cache::write_compiler, common::*};

/// A problem whose answer, for the input given, is this text.
fn expecting(config: &str, input: &str, answer: &str) -> Folder {
    let folder = Folder::with_sum(config);
    folder.write("cases/sum/1.in", input).write("cases/sum/1.ans", answer);
    folder
}

fn verdicts(record: &Value) -> Vec<&str> {
    let mut verdicts = column(record, "verdict");
    verdicts.sort();
    verdicts
}

fn notes(record: &Value) -> String {
    record["solutions"][0]["notes"].to_string()
}

/// The site's refusal of a source that is still judged, and passes.
#[track_caller]
fn refusal(folder: &Folder, file: &str, source: &str) -> String {
    let record = folder.write(file, source).record(&format!("run sum {file} --site poj"), 1);
    assert_eq!(verdicts(&record), ["AC", "CE"], "{record:#}");
    let mut results = record["results"].as_array().unwrap().iter();
    results.find(|result| result["verdict"] == "CE").unwrap()["message"].as_str().unwrap().into()
}

#[test]
fn poj_refuses_cpp11_by_line_and_the_cases_are_still_judged() {
    needs!("g++");
    let folder = Folder::with_sum("");
    let with = |line: &str| format!("#include <stdio.h>\nint main() {{\n{line}\nputs(\"3\"); }}");
    for line in ["auto n = 1;", "int a[1] = {0}; for (int n : a) {}", "struct S { int n = 1; };"] {
        let message = refusal(&folder, "a.cpp", &with(line));
        assert!(message.starts_with("a.cpp:3: poj would refuse this: "), "{message}");
        assert!(message.contains("no C++11"), "{message}");
    }
    folder.judge("run sum a.cpp --site hdu").exits(0);
    assert!(refusal(&folder, "a.c", &with("__int128 n = 0;")).starts_with("a.c:3: "));
    folder.write("bits/stdc++.h", "#include <stdio.h>\n");
    let message = refusal(&folder, "a.c", "\n#include \"bits/stdc++.h\"\nint main(){puts(\"3\");}");
    assert!(message.starts_with("a.c:2: ") && message.contains("no bits/stdc++.h"), "{message}");
    let nested = format!("template <class T> struct S {{}}; S<S<int>> s;\n{}", with(""));
    folder.write("a.cpp", nested).judge("run sum a.cpp --site poj").exits(0).says("`> >`");
    let unused = with("#ifdef LOCAL\n#include <bits/stdc++.h>\n#endif\n/* __int128 */");
    folder.write("a.cpp", unused).judge("run sum a.cpp --site poj").exits(0);
}

#[test]
fn an_id_implies_its_site_for_the_languages_that_it_takes() {
    needs!("g++", "python3");
    let folder = Folder::new();
    let source = "#include <stdio.h>\nint main() { auto path = \"r\"; puts(path); }";
    folder.write("a.cpp", source).write("a.py", "print('r')");
    folder.judge("run poj1077 a.cpp --case one-move").exits(1).says("poj would refuse");
    folder.judge("run poj1077 a.cpp --case one-move --site none").exits(0);
    folder.judge("run poj1077 a.py --case one-move").exits(0);
    folder.judge("run poj1077 a.py --site pjo").exits(2).says("hdu, poj, none");
}

#[test]
fn poj_has_java_6() {
    needs!("javac");
    let folder = Folder::with_sum("time_limit: 5s");
    let with = |line: &str| {
        format!(
            "import java.util.*;\npublic class Main {{ public static void main(String[] x) {{\n{line}\nSystem.out.println(3); }} }}"
        )
    };
    for line in ["List<Long> a = new ArrayList<>();", "String.join(\"\", x);"] {
        let message = refusal(&folder, "Main.java", &with(line));
        assert!(
            message.starts_with("Main.java:3: poj would refuse this: it has Java 6"),
            "{message}"
        );
    }
    let plain = with(
        "switch ('u') { case 'u': } int n = 1; while (n-->0) x = new String[] {\"<> ->\"}; // new ArrayList<>()",
    );
    folder.write("Main.java", plain).judge("run sum Main.java --site poj").exits(0);
}

#[test]
fn windows_names_are_supplied_in_headers_too_and_only_formats_change() {
    needs!("gcc", "g++");
    let answer = "8000000000 %I64d 100%I64d\ncba x 7 -12 ff rest of line\n";
    let folder = expecting("site: hdu", "4000000000 4000000000 abc x 7 rest of line\n", answer);
    folder.write(
        "read.h",
        "#include <stdio.h>\n#include <string.h>\n#define BIG \"%I64d\"
static __int64 next() { unsigned _int64 n; scanf(BIG, &n); return n; }\n",
    );
    let source = r#"#include "read.h"
int index;
void main(int count, char **arguments) {
    const char *format = "%I64d %s 100%%I64d\n";
    char word[9], letter, low[9], hex[9], line[20];
    printf(format, next() + next(), "%I64d");
    scanf_s("%s %c %d ", word, 9, &letter, 1, &index);
    printf("%s %c %d %s %s ", strrev(word), letter, index, itoa(-12, low, 10), itoa(255, hex, 16));
    puts(gets_s(line, 20));
    return;
}"#;
    for file in ["a.c", "A.CPP"] {
        let notes = notes(&folder.write(file, source).record(&format!("run sum {file}"), 0));
        for mend in [
            "__int64",
            " _int64",
            "%I64d",
            "void main",
            "itoa",
            "strrev",
            "scanf_s",
            "gets_s",
            "index",
        ] {
            assert!(notes.contains(mend), "no {mend} in {notes}");
        }
    }
}

#[test]
fn int64_may_be_written_as_a_cast() {
    needs!("g++");
    let source = "#include <stdio.h>\nint main() { __int64 n = __int64(3) << 40; printf(\"%I64d\\n\", n >> 40); }";
    assert_result(&Folder::with_sum("site: poj").try_sum("a.cpp", source), "AC", "");
}

#[test]
fn a_programs_own_definitions_are_left_alone() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    let source = "#include <stdio.h>\ntypedef long long __int64;\nint itoa(int n) { return n; }
/* void main() %I64d */ int main() { __int64 n = itoa(3); printf(\"%lld\\n\", n); }";
    for site in ["none", "poj"] {
        let record = folder.write("a.c", source).record(&format!("run sum a.c --site {site}"), 0);
        assert!(!notes(&record).contains('"'), "{}", notes(&record));
    }
}

#[test]
fn old_cpp_is_mended_only_under_a_site_and_elsewhere_the_error_says_so() {
    needs!("g++");
    let folder = expecting("", "", "8000\n");
    let no_return = "#include <stdio.h>\nint show(int n){for(int i=0;i<n;i++)putchar('0');}
int main(){putchar('8');show(3);puts(\"\");}";
    folder
        .write("a.cpp", no_return)
        .judge("run sum a.cpp --site poj")
        .exits(0)
        .says("without a return");
    folder.judge("run sum a.cpp --site poj --sanitize").exits(0);
    let record = folder.record("run sum a.cpp --time-limit 200ms", 1);
    let warnings = record["solutions"][0]["warnings"].to_string();
    assert!(warnings.contains("a.cpp:2:") && warnings.contains("poj would forgive"), "{warnings}");

    folder.write("a.cpp", "#include <list>\nvoid main() { printf(\"8000\\n\"); }");
    let added = notes(&folder.record("run sum a.cpp --site poj", 0));
    assert!(added.contains("added #include <stdio.h>"), "{added}");
    let result = folder.record("run sum a.cpp", 1)["results"][0].take();
    assert_result(&result, "CE", "`--site hdu` would have let void main");
    assert_result(&result, "CE", "would have added #include <stdio.h>");
    folder.write("problems/sum/problem.yaml", "site: poj\nlanguages: {cpp: {standard: gnu++98}}");
    assert_result(
        &folder.record("run sum a.cpp", 1)["results"][0],
        "CE",
        "with no standard pinned",
    );
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn long_has_32_bits_or_a_note_names_the_package() {
    needs!("gcc");
    let folder = expecting("site: hdu", "", "4\n");
    folder.write("a.c", "#include <stdio.h>\nint main() { printf(\"%d\\n\", (int)sizeof(long)); }");
    folder.write(
        "b.c",
        "#include <stdio.h>\nint main() { long long n = 4; printf(\"%lld\\n\", n); }",
    );
    write_compiler(
        &folder,
        "case \"$*\" in *-m32*) [ -e \"$0.multilib\" ] || exit 1;; esac\nexec gcc \"$@\"",
    );
    assert!(notes(&folder.record("run sum a.c", 1)).contains("g++-multilib"));
    assert!(!notes(&folder.record("run sum b.c", 0)).contains("multilib"));
    let probe = folder.program("gcc").args(["-m32", "a.c", "-o", "probe"]).output().unwrap();
    if !probe.status.success() {
        needs!("g++-multilib");
    }
    let record = folder.write("cc.sh.multilib", "").record("run sum a.c", 0);
    assert!(!notes(&record).contains("multilib"));
    folder.write("a.c", folder.read("a.c") + "\ntypedef __int128 wide;");
    assert!(notes(&folder.record("run sum a.c", 1)).contains("here it has 64, since `__int128`"));
}

#[test]
fn poj_forgives_an_exit_status_and_hdu_counts_blanks() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    for (body, expected) in
        [("puts(\"3\"); return 1;", ["RE", "AC", "RE"]), ("puts(\"3 \");", ["AC", "AC", "PE"])]
    {
        folder.write("a.c", format!("#include <stdio.h>\nint main() {{ {body} }}"));
        let verdict = |site| {
            let record = folder.judge(&format!("run sum a.c --site {site} --json -")).json();
            verdicts(&record)[0].to_owned()
        };
        assert_eq!(["none", "poj", "hdu"].map(verdict), expected);
    }
}

#[test]
fn a_workspace_adds_its_own_site() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    folder.write(
        "sites.yaml",
        "school:\n  ids: ^sum$\n  mends: [{flags: [-DTHREE=3], note: defined THREE}]
  refusals: [{in_code: '\\bgoto\\b', note: the teacher forbids goto}]\n",
    );
    let source = "#include <stdio.h>\nint main() { printf(\"%d\\n\", THREE);\n/* goto */ }";
    folder.write("a.c", source).judge("run sum a.c").exits(0).says("defined THREE");
    folder.write("a.c", source.replace("/* goto */", "goto end; end:;"));
    folder.judge("run sum a.c").exits(1).says("a.c:3: school would refuse this: the teacher");
    folder.write("sites.yaml", "school: {refusals: [{in_code: '(', note: x}]}");
    folder.judge("run sum a.c").exits(2).says("sites.yaml").says("`(`");
}
