//! Forks of a parked program give the verdicts that fresh processes give.
//!
//! A fork is traced and a fresh process is not. Some programs here are right only when traced,
//! so that neither a fresh run in a fork's place nor a fresh repeat of a failure can hide a fault.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use rustix::process::Signal;

use crate::{
    common::*,
    guards::{HEADERS, builds_32_bit, running, unique_name, with_own_tmp},
};

const PRELUDE: &str = r#"#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
volatile char big[40 << 20] __attribute__((aligned(4096)));
int forked() { char text[4096] = ""; read(open("/proc/self/status", 0), text, 4095); return !strstr(text, "TracerPid:\t0"); }
void touch(int from, int to) { for (int i = from << 20; i < to << 20; i += 4096) big[i] = 1; }
void *rest(void *_) { usleep(2000); return _; }
"#;
const ECHO_C: &str =
    "#include <stdio.h>\nint main(){ int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }";

/// It should print the number `n` that it reads. It runs `before` ahead of that read.
fn echoing(before: &str, after: &str) -> String {
    format!(
        "{HEADERS}{PRELUDE}int main(){{ int n = 0; {before}\nscanf(\"%d\", &n); {after}\nprintf(\"%d\\n\", n); }}"
    )
}

fn folder() -> Folder {
    let folder = with_own_tmp("");
    folder.write("loose/echo.c", ECHO_C);
    folder
}

fn proof(solution: &str, count: u32) -> String {
    format!(
        "verify loose/{solution} loose/echo.c --input n=1..{count} -j 1 --shrink-time 1ms --time-limit 200ms --memory-limit 32MiB --json -"
    )
}

/// The verdict of the first input that fails, or AC.
fn verdict(folder: &Folder, solution: &str, count: u32, parking: bool) -> String {
    let mut command = folder.command(&proof(solution, count));
    let ran = Ran::from(
        command.env("JUDGE_NO_PARKING", if parking { "0" } else { "1" }).output().unwrap(),
    );
    let record = ran.json();
    let failure = column(&record, "verdict").into_iter().find(|&verdict| verdict != "AC");
    assert_eq!(ran.status, i32::from(failure.is_some()), "{}", ran.text());
    failure.unwrap_or("AC").to_owned()
}

#[track_caller]
fn assert_both_ways(folder: &Folder, name: &str, source: &str, expected: &str) {
    folder.write(&format!("loose/{name}"), source);
    let verdicts = [true, false].map(|parking| verdict(folder, name, 7, parking));
    assert_eq!(verdicts, [expected; 2], "{source}");
}

#[test]
fn native_programs_get_the_same_verdict_parked_and_fresh() {
    needs!("gcc");
    let folder = folder();
    let rows = [
        // What was used or printed before the fork counts.
        ("touch(0, 20);", "if (n == 3) touch(20, 40);", "MLE"),
        ("char *p = memset(malloc(40 << 20), 1, 40 << 20); big[p[9]] = 1; free(p);", "", "MLE"),
        ("touch(0, 20);", "touch(0, 20);", "AC"),
        ("for (volatile long i = 0; i < 1e11; i++);", "", "TLE"),
        ("printf(\"x\");", "", "WA"),
        ("write(1, \"x\", 1);", "", "WA"),
        ("*(volatile int *)0 = 1;", "", "RE"),
        ("return 3;", "", "RE"),
        // Other ways to look at the input.
        ("struct stat s; fstat(0, &s); if (s.st_size != 2) return 1;", "", "AC"),
        ("if (*(char *)mmap(0, 1, PROT_READ, MAP_PRIVATE, 0, 0) == '3') return 1;", "", "RE"),
        ("char c; syscall(SYS_pread64, 0, &c, 1, 0); if (c == '3') return 1;", "", "RE"),
        ("if (getc(fopen(\"/dev/stdin\", \"r\")) == '3') return 1;", "", "RE"),
        // What forks would lose or share.
        (
            "pthread_t t; void *r; pthread_create(&t, 0, rest, (void *)1);",
            "pthread_join(t, &r); n *= (long)r;",
            "AC",
        ),
        (
            "FILE *f = fopen(\"mine\", \"w\");",
            "if (n == 3 && !access(\"mine\", 0)) return 1;",
            "RE",
        ),
        (
            "int f = open(\"/proc/self/maps\", O_CLOEXEC); char c;",
            "n += lseek(f, 0, SEEK_CUR) == 0 && n == 3; read(f, &c, 1);",
            "WA",
        ),
        (
            "int *p = mmap(0, 4, 3, MAP_SHARED | MAP_ANONYMOUS, -1, 0);",
            "n += !(*p)++ && n == 3;",
            "WA",
        ),
        ("ualarm(50000, 0);", "if (n == 3) sleep(1);", "RE"),
        // Signals reach a fork as they reach any process.
        ("", "if (n == 3) raise(SIGTRAP);", "RE"),
    ];
    for (before, after, expected) in rows {
        assert_both_ways(&folder, "a.c", &echoing(before, after), expected);
    }
}

#[test]
fn python_programs_get_the_same_verdict_parked_and_fresh() {
    needs!("gcc", "python3");
    let folder = folder();
    folder.write("loose/calendar.py", "import sys\nn = sys.stdin.readline()");
    let rows = [
        (
            "out = open(1, 'w', closefd=False)\nn = input(); print(n); out.write('x' * (n == '3'))",
            "WA",
        ),
        (
            "import atexit\nn = input(); print(n); atexit.register(print, end='x' * (n == '3'))",
            "WA",
        ),
        (
            "class Last:\n def __del__(self): print(end='x' * (n == '3'))\nlast = Last(); n = input(); print(n)",
            "WA",
        ),
        (
            "import threading\nn = input(); print(n)\nif n == '3': threading.Timer(0.05, print, 'x').start()",
            "WA",
        ),
        ("import sys\nn = input(); print(n); sys.exit('bad' if n == '3' else None)", "RE"),
        ("import calendar\nprint(int(calendar.n))", "AC"),
    ];
    for (source, expected) in rows {
        assert_both_ways(&folder, "a.py", source, expected);
    }
}

/// The largest input is judged by a fresh process too.
#[test]
fn each_language_is_parked_under_the_guards() {
    needs!("gcc", "python3", "rustc", LANDLOCK);
    let folder = folder();
    let guarded = format!(
        "fork() < 0 && socket(AF_INET, SOCK_STREAM, 0) < 0 && !fopen({:?}, \"w\") && kill(getppid(), SIGKILL)",
        folder.path("new")
    );
    let in_c = echoing("", &format!("if (n < 9 && !(forked() && {guarded})) return 1;"));
    let in_python =
        "import random, sys\nn = input()\nassert __name__ == '__main__' and len(sys.argv) == 1
if n == '9' or 'TracerPid:\\t0' not in open('/proc/self/status').read(): print(n)";
    let in_rust = r#"fn main() {
        let n = std::io::read_to_string(std::io::stdin()).unwrap();
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        if n == "9\n" || !status.contains("TracerPid:\t0") { print!("{n}") }
    }"#;
    for (name, source) in [("a.c", &*in_c), ("a.py", in_python), ("a.rs", in_rust)] {
        folder.write(&format!("loose/{name}"), source);
        assert_eq!(verdict(&folder, name, 9, true), "AC", "{name}");
    }
    folder.write("languages.yaml", "c: {link: []}");
    assert_eq!(verdict(&folder, "a.c", 9, true), "AC", "linked dynamically");
    if builds_32_bit(&folder) {
        assert_eq!(verdict(&folder, "a.c", 9, true), "AC", "32 bits");
    }
    assert_eq!(verdict(&folder, "a.c", 9, false), "RE");
}

/// The loop takes tens of milliseconds, and the fork stops 10 ms short of the limit.
#[test]
fn time_before_the_fork_counts_in_every_run() {
    needs!("gcc");
    let folder = folder();
    let before =
        "unsigned long x = 1; for (int i = 0; i < 30000000; i++) x = x * x * x + i; big[0] = x;";
    // The brackets keep the judge from seeing that it reads the clock.
    let after = "clock_t start = (clock)(); while (n == 3 && (clock)() - start < 190000);";
    folder.write("loose/a.c", echoing(before, after));
    assert_eq!(verdict(&folder, "a.c", 4, true), "TLE");
    // A fork's clock would show less, and the answer would be right.
    assert_both_ways(&folder, "b.c", &echoing(before, "if (clock() > 10000) n = 0;"), "WA");
}

/// Each program fills a table after `before`, and learns from its page faults who did that.
#[test]
fn a_program_is_parked_at_its_first_read_or_where_it_first_draws_a_seed() {
    needs!("gcc", "g++");
    let folder = folder();
    let rows = [
        ("a.c", "", false),
        ("a.c", "big[0] = time(0);", true),
        ("a.c", "struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t);", true),
        ("a.c", "big[0] = __builtin_ia32_rdtsc();", true),
        ("a.c", "long seed; getrandom(&seed, sizeof seed, GRND_NONBLOCK);", true),
        ("a.c", "big[0] = getpid();", true),
        ("a.cpp", "big[0] = std::random_device{}();", true),
    ];
    for (name, seed, fills_after_fork) in rows {
        let before = format!("{seed} madvise((void *)big, 4 << 20, MADV_NOHUGEPAGE); touch(0, 4);");
        let after = format!(
            "struct rusage used; getrusage(RUSAGE_SELF, &used);
            if (n < 3 && !(forked() && (used.ru_minflt > 1000) == {})) return 1;",
            u8::from(fills_after_fork)
        );
        let include = if name == "a.cpp" { "#include <random>\n" } else { "" };
        folder.write(&format!("loose/{name}"), include.to_owned() + &echoing(&before, &after));
        assert_eq!(verdict(&folder, name, 3, true), "AC", "{seed}");
    }
}

/// The solution fails on one number in so many, which only varied inputs can find.
#[test]
fn a_generator_makes_different_inputs_however_it_is_seeded() {
    needs!("gcc", "python3");
    let folder = folder();
    let printing = |number: &str| {
        format!("{HEADERS}int main(int n, char **v){{ printf(\"%ld\\n\", ({number}) % 1000000); }}")
    };
    let generators = [
        ("gen.c", printing("atol(v[1])"), 300),
        ("gen.c", printing("(long)&n / 16"), 100),
        ("gen.py", "import sys\nprint(int(sys.argv[1]) % 1000000)".into(), 50),
        ("gen.py", "from random import *\nprint(randrange(1000000))".into(), 50),
        ("gen.py", "print(hash('a') % 1000000)".into(), 4),
    ];
    for (name, source, rarity) in generators {
        folder.write("loose/a.c", echoing("", &format!("if (n % {rarity} == 0) return 1;")));
        folder.write(&format!("loose/{name}"), &source);
        let hunt =
            format!("stress loose/a.c --gen loose/{name} -j 1 --time 100s --shrink-time 1ms");
        assert!(folder.record(&hunt, 1)["counterexample"].is_object(), "{source}");
    }
}

#[test]
fn a_long_mixed_run_leaves_each_fork_a_clean_start() {
    needs!("gcc");
    // `JUDGE_SOAK_RUNS=100000` makes this the soak test.
    let runs: u32 = std::env::var("JUDGE_SOAK_RUNS").map_or(600, |runs| runs.parse().unwrap());
    let folder = folder();
    let name = unique_name(&folder);
    // Only forks misbehave, so each failure is repeated fresh and the proof goes on.
    let behaviours = [
        "fopen(\"litter\", \"w\"); mkdir(\"d\", 0);",
        "if (!fork()) { setsid(); sleep(20); _exit(0); }",
        "lseek(2, 99, SEEK_SET); write(0, \"99999\", 5); fcntl(0, F_SETFL, O_APPEND); fcntl(1, F_SETFL, O_APPEND);",
        "lseek(1, 9, SEEK_SET); return 0;",
        "puts(\"\\033[2J\\377\");",
        "abort();",
        "touch(0, n % 5 ? 1 : 40);",
        "execl(\"/bin/true\", \"true\", NULL);",
        "kill(0, SIGKILL);",
        "if (n % 500 < 23) { alarm(20); for (;;); }",
    ];
    let arms: String = behaviours
        .iter()
        .zip(0..)
        .map(|(code, kind)| format!("if (n % 23 == {kind} && is_fork) {{ {code} }}\n"))
        .collect();
    let after = format!(
        "prctl(PR_SET_NAME, \"{name}\"); int is_fork = forked(); {arms} if (n % 23 >= {} && n < {runs} && !is_fork) return 1;",
        behaviours.len()
    );
    folder.write("loose/a.c", echoing("", &after));
    // With so few descriptors, one leaked in each run would soon stop the judge.
    let mut limited = folder.program("sh");
    let script =
        format!("ulimit -n 100 && exec \"$0\" {}", proof("a.c", runs).replace("-j 1", "-j 3"));
    Ran::from(limited.args(["-c", &script]).arg(binary()).output().unwrap()).exits(0);
    assert!(running(&name) == 0 && folder.list("tmp").is_empty());
}

#[test]
fn nothing_outlives_a_killed_judge_or_launcher() {
    needs!("gcc");
    for kills_launcher in [false, true] {
        let folder = folder();
        let name = unique_name(&folder);
        folder.write(
            "loose/a.c",
            echoing("", &format!("prctl(PR_SET_NAME, \"{name}\"); sleep(200);")),
        );
        let judge = folder.command(&proof("a.c", 9).replace("200ms", "300s")).spawn().unwrap();
        wait_until("a fork runs", || running(&name) == 1);
        let launchers = children(judge.id());
        let programs: Vec<u32> = launchers.iter().copied().flat_map(children).collect();
        assert!(programs.len() >= 2, "a parked process and its fork");
        for launcher in if kills_launcher { &launchers[..] } else { &[] } {
            let id = rustix::process::Pid::from_raw(launcher.cast_signed()).unwrap();
            let _ = rustix::process::kill_process(id, Signal::KILL);
        }
        if !kills_launcher {
            signal(&judge, Signal::KILL);
        }
        judge.wait_with_output().unwrap();
        let is_gone = |id: &u32| {
            std::fs::read_to_string(format!("/proc/{id}/stat"))
                .ok()
                .is_none_or(|state| state.contains(") Z "))
        };
        wait_until("all has gone", || {
            programs.iter().all(is_gone) && folder.list("tmp").is_empty()
        });
    }
}

fn children(parent: u32) -> Vec<u32> {
    let threads = std::fs::read_dir(format!("/proc/{parent}/task")).unwrap().flatten();
    let lists =
        threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok());
    lists.collect::<String>().split_whitespace().map(|id| id.parse().unwrap()).collect()
}
