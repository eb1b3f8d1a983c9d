//! What only Linux has: vfork-style starts, sampling through `/proc`, and the guards.

mod cores;
mod files;
mod filter;
mod footprint;
mod processes;
mod spawn;
mod syscalls;

use std::{
    fs::File,
    io::{self, BufRead},
    path::PathBuf,
};

use rustix::fs::MemfdFlags;

pub use cores::{allowed_cores, pin};
pub use processes::{activity_under, children, is_running, sample};
pub use spawn::enter;
#[cfg(target_arch = "x86_64")]
pub use syscalls::{exemption, ptrace};

use super::request::Guard;

pub fn memory_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("judge", MemfdFlags::CLOEXEC)?.into())
}

pub fn forbids_processes(guard: Guard) -> bool {
    static HAS_SECCOMP: std::sync::LazyLock<bool> =
        std::sync::LazyLock::new(syscalls::is_available);
    guard == Guard::Full && *HAS_SECCOMP
}

/// Stays this very binary even if a new one is installed over it.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub fn missing_guards() -> Option<&'static str> {
    match files::landlock_version() {
        _ if !syscalls::is_available() => Some(
            "this kernel has no seccomp filters: solutions can use the network and start processes",
        ),
        ..=0 => Some(
            "this kernel has no Landlock: solutions can change files outside their scratch folder, and read the answers and each other's sources",
        ),
        1..6 => Some(
            "this kernel's Landlock is older than Linux 6.12's: solutions can signal your other processes",
        ),
        _ => None,
    }
}

pub fn processor_name() -> Option<String> {
    let mut lines = io::BufReader::with_capacity(512, File::open("/proc/cpuinfo").ok()?).lines();
    let line = lines.find_map(|line| line.ok().filter(|line| line.starts_with("model name")))?;
    Some(line.split_once(':')?.1.trim().to_owned())
}
