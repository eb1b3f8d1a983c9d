//! A solution cannot reach past its scratch folder, and nothing outlives the judge.
#![cfg(target_os = "linux")]

use std::{fs, net::TcpListener, os::unix::fs::MetadataExt};

use crate::common::*;
use rustix::process::Signal;

pub const HEADERS: &str = "#define _GNU_SOURCE\n#include <arpa/inet.h>\n#include <fcntl.h>\n#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <sys/prctl.h>\n#include <sys/stat.h>\n#include <unistd.h>\n#include <utime.h>\n";

/// A program that is right only if the condition holds.
fn right_if(condition: &str) -> String {
    format!("{HEADERS}int main(){{ puts(({condition}) ? \"3\" : \"0\"); }}")
}

/// A process name that no other test or test run has.
pub fn unique_name(folder: &Folder) -> String {
    folder.path("").file_name().unwrap().to_str().unwrap().replace("judge-test-", "t-")
}

pub fn running(name: &str) -> usize {
    let states = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| fs::read_to_string(entry.path().join("stat")).ok());
    states.filter(|state| state.contains(&format!("({name}) ")) && !state.contains(") Z ")).count()
}

pub fn with_own_tmp(config: &str) -> Folder {
    let mut folder = Folder::with_sum(config);
    let temporary = folder.path("tmp");
    fs::create_dir(&temporary).unwrap();
    folder.set("TMPDIR", temporary);
    folder
}

#[test]
fn the_scratch_folder_is_writable_fresh_and_cleaned() {
    needs!("gcc");
    let folder = with_own_tmp("");
    folder.write("cases/sum/2.in", "").write("cases/sum/2.ans", "3");
    let condition = r#"access("out.txt", 0) && fopen("out.txt", "w") && !mkdir("d", 0300) && fopen("d/x", "w") && !mkdir("d/e", 0)
        && fopen("/dev/null", "w") && freopen("/dev/stdout", "w", stdout) && freopen("/dev/stdin", "r", stdin)"#;
    folder.write("a.c", right_if(condition)).judge("run sum a.c -j 1").exits(0);
    assert!(folder.list("tmp").is_empty() && !folder.path("out.txt").exists());
}

#[test]
fn files_elsewhere_cannot_be_changed() {
    needs!("gcc", LANDLOCK);
    let folder = Folder::with_sum("");
    let (case, source, new) =
        (folder.path("cases/sum/1.in"), folder.path("a.c"), folder.path("new"));
    let before = fs::metadata(&case).unwrap();
    let attempts = format!(
        r#"!fopen({case:?}, "w") && !fopen({source:?}, "a") && !fopen({new:?}, "w") && mkdir({new:?}, 0700) && unlink({case:?})
        && rename({case:?}, "mine") && link({case:?}, "mine") && truncate({case:?}, 0) && chmod({case:?}, 0) && utime({case:?}, 0)
        && open({case:?}, O_RDONLY | O_TRUNC) < 0
        && fopen("own", "w") && open("own", O_RDONLY | O_TRUNC) < 0 && !symlink({case:?}, "soft") && !fopen("soft", "w")"#
    );
    assert_result(&folder.try_sum("a.c", right_if(&attempts)), "AC", "");
    let after = fs::metadata(&case).unwrap();
    assert_eq!(
        (after.ctime(), after.ctime_nsec(), folder.read("cases/sum/1.in")),
        (before.ctime(), before.ctime_nsec(), "1 2\n".into())
    );
}

#[test]
fn the_network_the_harness_and_the_users_secrets_are_out_of_reach() {
    needs!("gcc");
    let mut folder = Folder::with_sum("");
    folder.set("SECRET_TOKEN", "x");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let address = format!(
        "(struct sockaddr_in){{AF_INET, htons({}), {{htonl(INADDR_LOOPBACK)}}}}",
        listener.local_addr().unwrap().port()
    );
    let connects = format!("!connect(socket(AF_INET, SOCK_STREAM, 0), (void*)&{address}, 16)");
    assert_result(
        &folder.try_sum("a.c", right_if(&format!("!({connects}) && !getenv(\"SECRET_TOKEN\")"))),
        "AC",
        "",
    );
    assert!(listener.accept().is_err());

    let signals = format!(
        r#"{HEADERS}int main(){{ char path[40]; int harness = 0; sprintf(path, "/proc/%d/stat", getppid());
        fscanf(fopen(path, "r"), "%*d %*s %*c %d", &harness);
        puts(harness > 1 && kill(getppid(), SIGKILL) && kill(harness, SIGKILL) && !kill(getpid(), 0) ? "3" : "0"); }}"#
    );
    assert_result(&folder.try_sum("a.c", signals), "AC", "");
}

#[cfg(target_arch = "x86_64")]
#[test]
fn a_32_bit_program_runs_under_the_same_guards() {
    needs!("gcc", LANDLOCK);
    let folder = Folder::with_sum("");
    let case = folder.path("cases/sum/1.in");
    let attempts = format!(
        r#"sizeof(long) == 4 && fopen("mine", "w") && fork() < 0 && socket(AF_INET, SOCK_STREAM, 0) < 0
        && !fopen({case:?}, "w") && open({case:?}, O_RDONLY | O_TRUNC) < 0 && truncate({case:?}, 0)
        && chmod({case:?}, 0) && chown({case:?}, -1, -1) && utime({case:?}, 0) && kill(getppid(), SIGKILL)"#
    );
    if builds_32_bit(&folder) {
        assert_result(&folder.try_sum("a.c", right_if(&attempts)), "AC", "");
    }
}

/// Makes the folder's C builds 32-bit ones, and says whether the compiler can do that.
pub fn builds_32_bit(folder: &Folder) -> bool {
    folder.write("languages.yaml", "c: {flags: [-O2, -m32]}").write("probe.c", "int main(){}");
    let built = folder.program("gcc").args(["-m32", "probe.c", "-o", "/dev/null"]).output();
    built.unwrap().status.success() || have(&["g++-multilib"])
}

#[test]
fn no_child_is_left_behind() {
    needs!("gcc");
    for (portable, languages, forked) in
        [("0", "", "< 0"), ("1", "", "> 0"), ("0", "c: {starts_processes: true}", "> 0")]
    {
        let mut folder = Folder::with_sum("");
        folder.set("JUDGE_PORTABLE", portable).write("languages.yaml", languages);
        let name = unique_name(&folder);
        // Only a subreaper can follow a child out of its process group.
        let escape = if portable == "0" { "setsid();" } else { "" };
        let source = format!(
            "{HEADERS}int main(){{ prctl(PR_SET_NAME, \"{name}\"); int child = fork(); if (!child) {{ {escape} sleep(200); return 0; }} usleep(20000); puts(child {forked} ? \"3\" : \"0\"); }}"
        );
        assert_result(&folder.try_sum("a.c", source), "AC", "");
        wait_until("the child has gone", || running(&name) == 0);
    }
}

#[test]
fn ctrl_c_reports_what_finished_and_no_signal_leaves_anything() {
    needs!("gcc");
    for (stop, portable) in
        [(Signal::INT, "0"), (Signal::KILL, "0"), (Signal::INT, "1"), (Signal::KILL, "1")]
    {
        let mut folder = with_own_tmp("time_limit: 300s");
        folder.set("JUDGE_PORTABLE", portable);
        let name = unique_name(&folder);
        folder.write("cases/sum/2.in", "0").write("cases/sum/2.ans", "3");
        folder.write("a.c", format!("{HEADERS}int main(){{ if (getchar() == '0') {{ prctl(PR_SET_NAME, \"{name}\"); sleep(200); }} puts(\"3\"); }}"));
        let child = folder.command("run sum a.c -j 1 --json -").spawn().unwrap();
        wait_until("the second case runs", || running(&name) == 1);
        signal(&child, stop);
        let ran = Ran::from(child.wait_with_output().unwrap());
        if stop == Signal::INT {
            let record = ran.exits(130).says("Interrupted").json();
            assert_eq!((column(&record, "verdict"), &record["ok"]), (vec!["AC"], &false.into()));
        }
        wait_until("all is cleaned up", || running(&name) == 0 && folder.list("tmp").is_empty());
    }
}

#[test]
fn a_long_mixed_run_gives_every_verdict_right_and_leaks_nothing() {
    needs!("gcc");
    // `JUDGE_SOAK_RUNS=100000` makes this the soak test.
    let runs: usize = std::env::var("JUDGE_SOAK_RUNS").map_or(600, |runs| runs.parse().unwrap());
    let folder = with_own_tmp("time_limit: 100ms\nmemory_limit: 8MiB\noutput_limit: 64KiB");
    let name = unique_name(&folder);
    let behaviours = [
        ("AC", "fopen(\"litter\", \"w\"); mkdir(\"d\", 0);"),
        ("AC", "if (!fork()) { setsid(); sleep(20); _exit(0); }"),
        (
            "AC",
            "kill(getppid(), SIGTERM); lseek(2, 99, SEEK_SET); fcntl(0, F_SETFL, O_APPEND); write(0, \"3\", 1); close(0);",
        ),
        ("WA", "puts(\"\\033[2J\\377\");"),
        ("PE", "puts(\"\");"),
        ("RE", "abort();"),
        ("MLE", "for (int i = 0; i < sizeof big; i += 4096) big[i] = 1;"),
        ("OLE", "for (int i = 0; i < 9999; i++) puts(\"0123456789\");"),
        ("TLE", "alarm(20); for (;;);"),
    ];
    // Timeouts are rare because they are slow. A kind past the list behaves well.
    let kind_of = |case: usize| match case % 23 {
        _ if case % 500 == 250 => 8,
        8 => 9,
        kind => kind,
    };
    let arms: String = behaviours
        .iter()
        .zip(0..)
        .map(|((_, code), kind)| format!("if (kind == {kind}) {{ {code} }}\n"))
        .collect();
    folder.write("a.c", format!("{HEADERS}volatile char big[9<<20]; int main(){{ prctl(PR_SET_NAME, \"{name}\"); int kind; scanf(\"%d\", &kind); {arms} puts(\"3\"); }}"));
    let kinds: Vec<usize> = (1..=runs).map(kind_of).collect();
    for (kind, case) in kinds.iter().zip(1..) {
        folder
            .write(&format!("cases/sum/{case}.in"), kind.to_string())
            .write(&format!("cases/sum/{case}.ans"), "3");
    }
    // With so few descriptors, one leaked in each run would soon stop the judge.
    let mut limited = folder.program("sh");
    limited.args(["-c", "ulimit -n 100 && exec \"$0\" run sum a.c -j 4 --json -"]).arg(binary());
    let record = Ran::from(limited.output().unwrap()).exits(1).json();
    let expected: Vec<&str> = kinds
        .iter()
        .map(|&kind| behaviours.get(kind).map_or("AC", |behaviour| behaviour.0))
        .collect();
    assert_eq!(column(&record, "verdict"), expected);
    assert!(running(&name) == 0 && folder.list("tmp").is_empty());
}
