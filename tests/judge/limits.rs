//! Misbehaving programs get the right verdict, on Linux's own path and on the portable one.
//! Each of them ends by itself if the judge fails to stop it.

use crate::common::*;
use serde_json::Value;

const HEADERS: &str = "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n#include <unistd.h>\n";

fn on_both_paths(config: &str, check: impl Fn(&dyn Fn(&str) -> Value)) {
    for portable in ["0", "1"] {
        let mut folder = Folder::with_sum(config);
        folder.set("JUDGE_PORTABLE", portable);
        check(&|code| folder.try_sum("a.c", format!("{HEADERS}{code}")));
    }
}

#[test]
fn the_way_a_program_ends_outranks_its_answer() {
    needs!("gcc");
    on_both_paths("time_limit: 200ms", |judged| {
        let answering = |rest: &str| {
            judged(&format!("int main(){{ alarm(30); puts(\"3\"); fflush(stdout); {rest} }}"))
        };
        assert_result(&answering("fputs(\"debug\", stderr);"), "AC", "");
        assert_result(&answering("system(\"pause\");"), "AC", "");
        assert_result(&answering("for(;;);"), "TLE", "CPU time");
        assert_result(&answering("sleep(30);"), "TLE", "idle");
        assert_result(&answering("usleep(400000);"), "AC", "");
        assert_result(&answering("return 10;"), "RE", "exit status 10");
        assert_result(&answering("return 127;"), "RE", "exit status 127");
        assert_result(&answering("*(volatile int*)0 = 1;"), "RE", "SIGSEGV");
        let failed = answering("assert(1 == 2);");
        assert_result(&failed, "RE", "SIGABRT");
        assert!(failed["detail"]["stderr"].as_str().unwrap().contains("1 == 2"));
    });
}

#[test]
fn output_is_bounded_and_never_blocks() {
    needs!("gcc");
    on_both_paths("output_limit: 2MiB\ntime_limit: 5s", |judged| {
        let printing = |body: &str| {
            judged(&format!(
                "char b[1<<20]; int main(){{ alarm(30); memset(b, ' ', sizeof b); puts(\"3\"); fflush(stdout); {body} }}"
            ))
        };
        assert_result(
            &printing("write(1, b, sizeof b); for(int i=0;i<5;i++) write(2, b, sizeof b);"),
            "AC",
            "",
        );
        assert_result(&printing("write(1, b, sizeof b); write(1, b, sizeof b);"), "OLE", "2 MiB");
        assert_result(&printing("for(int i=0;i<1000;i++) write(1, b, sizeof b);"), "OLE", "");
        assert_result(&printing("for(int i=0;i<1000;i++) write(2, b, sizeof b);"), "OLE", "");
    });
}

#[test]
fn too_much_memory_is_mle_and_a_deep_stack_is_not() {
    needs!("gcc");
    on_both_paths("time_limit: 10s", |judged| {
        let recursing = |depth: &str| {
            judged(&format!(
                "int f(int n){{ volatile char pad[64]; pad[0]=0; return n ? f(n-1)+pad[0] : 3; }} int main(){{ printf(\"%d\\n\", f({depth})); }}"
            ))
        };
        assert_result(&recursing("1000000"), "AC", "");
        assert_result(&recursing("20000000"), "MLE", "256 MiB");
        let filling = "for(long i=0;i<sizeof a;i+=4096) a[i]=1; puts(\"3\");";
        assert_result(
            &judged(&format!("volatile char a[800<<20]; int main(){{ {filling} }}")),
            "MLE",
            "",
        );
        assert_result(
            &judged(&format!("int main(){{ volatile char a[20<<20]; {filling} }}")),
            "AC",
            "",
        );
        assert_result(
            &judged("volatile char a[800<<20]; int main(){ a[7]=1; puts(\"3\"); }"),
            "AC",
            "",
        );
    });
}

#[test]
fn a_failed_allocation_is_mle() {
    needs!("g++");
    let folder = Folder::with_sum("memory_limit: 64MiB");
    for size in ["800<<20", "1L<<50"] {
        let source = format!(
            "#include <vector>\nint main(int n, char**){{ std::vector<char> v({size}, 1); return v[n] - 1; }}"
        );
        assert_result(&folder.try_sum("a.cpp", source), "MLE", "64 MiB");
    }
}

/// The program prints its own readings on stderr, and fails so that they are kept.
#[cfg(target_os = "linux")]
#[test]
fn memory_is_the_programs_own_however_large_the_harness_is() {
    // No figure is below the launcher's own size, which an unoptimised build adds to.
    const FLOOR_KIB: f64 = if cfg!(debug_assertions) { 4096.0 } else { 3072.0 };
    needs!("gcc");
    let folder = Folder::with_sum("");
    folder.write("cases/sum/1.in", "1 ".repeat(20 << 20));
    for mib in [0, 50] {
        let source = format!(
            r#"{HEADERS}volatile char a[({mib}<<20)+1]; int main(){{
            for(long i=0;i<sizeof a;i+=4096) a[i]=1;
            char line[99]; FILE *status = fopen("/proc/self/status", "r");
            while (fgets(line, 99, status)) if (!strncmp(line, "VmHWM:", 6)) fprintf(stderr, "%d ", atoi(line+6));
            fprintf(stderr, "%f", clock() / 1000.0); return 1; }}"#
        );
        let result = folder.try_sum("a.c", source);
        let own: Vec<f64> = result["detail"]["stderr"]
            .as_str()
            .unwrap()
            .split(' ')
            .map(|figure| figure.parse().unwrap())
            .collect();
        let memory = result["memory_kib"].as_f64().unwrap();
        assert!(
            memory >= own[0] - 1024.0 && memory <= (own[0] + 1024.0).max(FLOOR_KIB),
            "{result}"
        );
        assert!(result["cpu_ms"].as_f64().unwrap() >= own[1] - 0.01, "{result}");
    }
}

#[test]
fn load_does_not_change_a_verdict() {
    needs!("gcc");
    for portable in ["0", "1"] {
        let mut folder = Folder::with_sum("time_limit: 125ms");
        folder.set("JUDGE_PORTABLE", portable);
        for case in 2..=32 {
            folder
                .write(&format!("cases/sum/{case}.in"), "")
                .write(&format!("cases/sum/{case}.ans"), "3");
        }
        folder.write(
            "a.c",
            format!("{HEADERS}int main(){{ while (clock() < CLOCKS_PER_SEC / 10); puts(\"3\"); }}"),
        );
        assert_eq!(column(&folder.record("run sum a.c -j 32", 0), "verdict"), ["AC"; 32]);
    }
}

#[test]
fn limits_can_be_overridden_and_scaled() {
    needs!("gcc");
    let folder = Folder::with_sum("time_limit: 50ms");
    folder.write("a.c", format!("{HEADERS}volatile char a[9<<20]; int main(){{ for(int i=0;i<sizeof a;i+=4096) a[i]=1; while (clock() < CLOCKS_PER_SEC / 10); puts(\"3\"); }}"));
    folder.judge("run sum a.c").exits(1).says("TLE");
    folder.judge("run sum a.c --time-scale 10").exits(0).says("/ 500 ms");
    folder.judge("run sum a.c --time-limit 1s").exits(0);
    folder
        .judge("run sum a.c --time-limit 1s --memory-limit 4MiB")
        .exits(1)
        .says("MLE")
        .says("--memory-limit 4096KiB --case 1");
}
