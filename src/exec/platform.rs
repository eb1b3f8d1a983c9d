//! The seam between what every Unix has and what only Linux has.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use rustix::process::Pid;

use super::{child::Spawner, portable::Portable, request::Guard, usage::Activity};

/// `JUDGE_PORTABLE` selects the portable path on Linux too.
#[cfg(target_os = "linux")]
fn uses_linux() -> bool {
    static CHOICE: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
    *CHOICE.get_or_init(|| !is_switched_on("JUDGE_PORTABLE"))
}

/// Whether an environment variable is set to anything but nothing or 0.
pub fn is_switched_on(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty() && value != "0")
}

/// Returns from the caller with Linux's way of doing it, where that is in use.
macro_rules! prefer_linux {
    ($function:ident($($argument:expr),*)) => {
        #[cfg(target_os = "linux")]
        if uses_linux() {
            return super::linux::$function($($argument),*);
        }
    };
}

/// Sets up the calling process as a launcher.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn enter(guard: Guard, scratch: &Path) -> anyhow::Result<Box<dyn Spawner>> {
    prefer_linux!(enter(guard, scratch));
    Ok(Box::new(Portable))
}

/// A running process's CPU time and resident bytes. Without them, resource limits have to do.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn sample(process: Pid) -> Option<(Duration, u64)> {
    prefer_linux!(sample(process));
    None
}

/// Whether one of a process's threads is running, or waiting for a core.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn is_running(process: Pid) -> bool {
    prefer_linux!(is_running(process));
    false
}

/// What the processes under this one are doing, where that can be known.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn activity_under(parent: Pid) -> Option<Activity> {
    prefer_linux!(activity_under(parent));
    None
}

/// A process's children, adopted ones included.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn children(parent: Pid) -> Vec<Pid> {
    prefer_linux!(children(parent));
    Vec::new()
}

/// The cores that a thread can be pinned to.
pub fn allowed_cores() -> Vec<usize> {
    prefer_linux!(allowed_cores());
    Vec::new()
}

#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn pin(process: Option<Pid>, core: Option<usize>) {
    prefer_linux!(pin(process, core));
}

/// A nameless file that goes when it is closed.
pub fn memory_file() -> io::Result<File> {
    prefer_linux!(memory_file());
    tempfile::tempfile()
}

/// Whether a program under this guard cannot start others.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn forbids_processes(guard: Guard) -> bool {
    prefer_linux!(forbids_processes(guard));
    false
}

pub fn own_executable() -> io::Result<PathBuf> {
    prefer_linux!(own_executable());
    std::env::current_exe()
}

/// What solutions can do on this system that the guards would stop elsewhere.
pub fn missing_guards() -> Option<&'static str> {
    prefer_linux!(missing_guards());
    Some(
        "solutions run under limits only: nothing guards files, answers, the network or other processes",
    )
}

pub fn processor_name() -> Option<String> {
    prefer_linux!(processor_name());
    None
}
