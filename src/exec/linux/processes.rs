//! What `/proc` tells about a live process. One that has just gone reads as empty.

use std::{fs, path::PathBuf, time::Duration};

use rustix::process::Pid;

use crate::exec::usage::Activity;

pub fn sample(process: Pid) -> Option<(Duration, u64)> {
    let mut clock = 0;
    let mut time = libc::timespec::default();
    // SAFETY: both calls write only to these locals, and leave them zero on failure.
    unsafe {
        if libc::clock_getcpuclockid(process.as_raw_pid(), &mut clock) == 0 {
            libc::clock_gettime(clock, &mut time);
        }
    }
    let sizes = fs::read_to_string(format!("/proc/{process}/statm")).unwrap_or_default();
    let pages: u64 = sizes.split(' ').nth(1).and_then(|pages| pages.parse().ok()).unwrap_or(0);
    let cpu = Duration::new(time.tv_sec as u64, time.tv_nsec as u32);
    Some((cpu, pages * rustix::param::page_size() as u64))
}

pub fn is_running(process: Pid) -> bool {
    threads(process).any(|thread| state(thread) == Some(b'R'))
}

pub fn activity_under(parent: Pid) -> Option<Activity> {
    let mut pending = children(parent);
    let mut busiest = None;
    while let Some(process) = pending.pop() {
        for thread in threads(process) {
            busiest = busiest.max(Some(match state(thread.clone()) {
                Some(b'R') => return Some(Activity::Running),
                Some(b'S') => sleeping_activity(thread)?,
                _ => Activity::Asleep,
            }));
        }
        pending.extend(children(process));
    }
    busiest
}

pub fn children(parent: Pid) -> Vec<Pid> {
    let lists =
        threads(parent).filter_map(|thread| fs::read_to_string(thread.join("children")).ok());
    let list: String = lists.collect();
    list.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
}

fn threads(process: Pid) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// The letter after the thread's name, which may hold any byte.
fn state(thread: PathBuf) -> Option<u8> {
    let line = fs::read(thread.join("stat")).ok()?;
    line.get(memchr::memrchr(b')', &line)? + 2).copied()
}

/// Judges by the system call in which the thread sleeps.
fn sleeping_activity(thread: PathBuf) -> Option<Activity> {
    let line = fs::read_to_string(thread.join("syscall")).ok()?;
    let words: Vec<&str> = line.split_whitespace().collect();
    let watches_files =
        |argument: usize| words.get(1 + argument).is_some_and(|&count| count != "0x0");
    let is_waiting = match words.first()?.parse() {
        // The line says "running".
        Err(_) => return Some(Activity::Running),
        Ok(libc::SYS_read | libc::SYS_readv | libc::SYS_write | libc::SYS_writev) => true,
        Ok(libc::SYS_pselect6) => watches_files(0),
        Ok(libc::SYS_ppoll) => watches_files(1),
        #[cfg(target_arch = "x86_64")]
        Ok(libc::SYS_select) => watches_files(0),
        #[cfg(target_arch = "x86_64")]
        Ok(libc::SYS_poll) => watches_files(1),
        Ok(_) => false,
    };
    Some(if is_waiting { Activity::Waiting } else { Activity::Asleep })
}
