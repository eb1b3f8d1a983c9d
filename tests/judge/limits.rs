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
    const FLOOR_KIB: f64 = if cfg!(debug_assertions) { 6144.0 } else { 3072.0 };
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
        .says("--memory-limit 4MiB --case 1");
}

/// Together, the threads wait for a core for longer than a run may idle.
#[cfg(target_os = "linux")]
#[test]
fn threads_that_wait_for_a_core_one_after_another_are_not_idle() {
    use std::sync::atomic::Ordering::Relaxed;
    needs!("gcc");
    let folder = Folder::with_sum("time_limit: 1s");
    let source = format!(
        r#"#include <pthread.h>
        {HEADERS}
        void *work(void *_) {{ clock_t start = clock(); while (clock() - start < CLOCKS_PER_SEC / 250); return 0; }}
        int main() {{
            alarm(100); nice(19);
            for (int i = 0; i < 10; i++) {{ pthread_t t; pthread_create(&t, 0, work, 0); pthread_join(t, 0); }}
            puts("3");
        }}"#
    );
    assert_result(&folder.try_sum("a.c", source), "AC", "");
    // The same on one core, beside a thread that takes nearly all of it.
    let core = rustix::thread::sched_getcpu();
    let done = std::sync::atomic::AtomicBool::new(false);
    let on_that_core = || {
        let mut cores = rustix::thread::CpuSet::new();
        cores.set(core);
        rustix::thread::sched_setaffinity(None, &cores).unwrap();
    };
    let ran = std::thread::scope(|scope| {
        scope.spawn(|| {
            on_that_core();
            let started = std::time::Instant::now();
            while !done.load(Relaxed) && started.elapsed().as_millis() < 1600 {
                std::hint::spin_loop()
            }
        });
        let judging = scope.spawn(|| {
            on_that_core();
            folder.judge("run sum a.c --time-limit 150ms")
        });
        let ran = judging.join().unwrap();
        done.store(true, Relaxed);
        ran
    });
    ran.exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn python_may_ask_for_an_unlimited_stack() {
    needs!("python3");
    if rustix::process::getrlimit(rustix::process::Resource::Stack).maximum.is_none() {
        let source = "from resource import *\nsetrlimit(RLIMIT_STACK, (0x10000000, RLIM_INFINITY))\nprint(3)";
        assert_result(&Folder::with_sum("").try_sum("a.py", source), "AC", "");
    }
}

#[test]
fn a_low_limit_on_the_judge_itself_is_named() {
    needs!("gcc");
    let folder = Folder::with_sum("");
    let source = "int f(int n){ volatile char pad[64]; pad[0]=0; return n ? f(n-1)+pad[0] : 3; }
        int main(){ char *p = malloc(1000 << 20); *(volatile char *)p = 0; printf(\"%d\\n\", f(1000000)); }";
    assert_result(&folder.try_sum("a.c", format!("{HEADERS}{source}")), "AC", "");
    for limit in ["ulimit -s 4096", "ulimit -v 900000"] {
        let mut limited = folder.program("sh");
        limited.args(["-c", &format!("{limit} && exec \"$0\" run sum a.c --json -")]).arg(binary());
        let record = Ran::from(limited.output().unwrap()).exits(1).json();
        assert!(column(&record, "hint")[0].contains(limit), "{record:#}");
    }
}

/// Asks for the sum of 1 and 2 that many times, and runs `before` ahead of each question.
fn with_interactor(rounds: u32, before: &str) -> Folder {
    let folder = Folder::with_sum("time_limit: 100ms\ninteractor: {kattis: ask.c}");
    let ask = "puts(\"1 2\"); fflush(stdout); int sum; if (scanf(\"%d\", &sum) != 1 || sum != 3) return 43;";
    folder.write(
        "problems/sum/ask.c",
        format!("{HEADERS}int main(){{ alarm(100); for (int i = 0; i < {rounds}; i++) {{ {before} {ask} }} return 42; }}"),
    );
    folder
}

fn answering(first: &str) -> String {
    let answer =
        "while (scanf(\"%d %d\", &a, &b) == 2) { printf(\"%d\\n\", a + b); fflush(stdout); }";
    format!("{HEADERS}int main(){{ alarm(100); int a, b; {first} {answer} }}")
}

#[cfg(target_os = "linux")]
#[test]
fn waiting_for_an_interactor_is_not_idling() {
    needs!("gcc");
    for (rounds, before) in [(1, "usleep(1500000);"), (300, "usleep(5000);")] {
        assert_result(&with_interactor(rounds, before).try_sum("a.c", answering("")), "AC", "");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_conversation_survives_a_suspended_judge() {
    use crate::guards::{running, unique_name};
    use rustix::process::Signal;
    needs!("gcc");
    let folder = with_interactor(1, "usleep(300000);");
    let name = unique_name(&folder);
    folder.write(
        "a.c",
        format!(
            "#include <sys/prctl.h>\n{}",
            answering(&format!("prctl(PR_SET_NAME, \"{name}\");"))
        ),
    );
    let mut judge = folder.command("run sum a.c").spawn().unwrap();
    wait_until("the solution runs", || running(&name) == 1 || judge.try_wait().unwrap().is_some());
    if judge.try_wait().unwrap().is_none() {
        signal(&judge, Signal::STOP);
        std::thread::sleep(std::time::Duration::from_millis(1600));
        signal(&judge, Signal::CONT);
    }
    Ran::from(judge.wait_with_output().unwrap()).exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_solution_that_closes_its_output_is_judged_by_how_it_ends() {
    needs!("gcc");
    let folder = with_interactor(1, "");
    // Its input ends only once the interactor has seen the end of its output, and has left.
    let closing = |rest: &str| {
        folder.try_sum("a.c", answering(&format!("close(1); while (getchar() != EOF); {rest}")))
    };
    assert_result(&closing("abort();"), "RE", "SIGABRT");
    assert_result(&closing("for (;;);"), "TLE", "CPU time");
    assert_result(&closing(""), "WA", "");
    let hanging = closing("sleep(60);");
    assert_result(&hanging, "TLE", "idle");
    assert!(!hanging.to_string().contains("deadlock"));
}

#[test]
fn a_solution_over_its_time_is_tle_whatever_the_interactor_does_next() {
    needs!("gcc");
    let result = with_interactor(1, "sleep(60);").try_sum("a.c", "int main() { for (;;); }");
    assert_result(&result, "TLE", "of CPU time");
}

#[test]
fn memory_that_a_thread_or_a_global_array_cannot_get_is_named() {
    needs!("gcc", "python3");
    let folder = Folder::with_sum("memory_limit: 64MiB");
    let threaded = "import threading\nthreading.Thread(target=lambda: bytes(10**18)).start()";
    assert_result(&folder.try_sum("a.py", threaded), "MLE", "asked for more memory");
    folder.write("a.c", "char a[1 << 29];\nint main() { return *(volatile int *)(long)a[9]; }");
    folder.judge("run sum a.c").exits(1).says("its global variables take 512 MiB");
}
