//! The seam between what every Unix has and what only Linux has.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use rustix::process::Pid;

use super::{Guard, child::Plan, portable::Portable};

/// What a launcher needs from the system.
pub trait Platform {
    /// Starts a child that follows the plan.
    fn spawn(&mut self, plan: &Plan) -> io::Result<Pid>;

    /// Whether `sample` works. If not, resource limits have to do.
    fn can_sample(&self) -> bool {
        false
    }

    /// A running child's CPU time and resident bytes.
    fn sample(&self, _child: Pid) -> (Duration, u64) {
        (Duration::ZERO, 0)
    }

    /// How long a child has been ready to run while no core was free.
    fn queued_time(&self, _child: Pid) -> Duration {
        Duration::ZERO
    }

    /// The launcher's children, adopted ones included.
    fn children(&self) -> Vec<Pid> {
        Vec::new()
    }
}

/// `JUDGE_PORTABLE` selects the portable path on Linux too.
#[cfg(target_os = "linux")]
fn uses_linux() -> bool {
    static CHOICE: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
    *CHOICE.get_or_init(|| {
        std::env::var_os("JUDGE_PORTABLE").is_none_or(|value| value.is_empty() || value == "0")
    })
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
pub fn enter(guard: Guard, scratch: &Path) -> anyhow::Result<Box<dyn Platform>> {
    prefer_linux!(enter(guard, scratch));
    Ok(Box::new(Portable))
}

/// A nameless file that goes when it is closed.
pub fn memory_file() -> io::Result<File> {
    prefer_linux!(memory_file());
    tempfile::tempfile()
}

/// Whether the full guard can stop a program from starting others.
pub fn forbids_processes() -> bool {
    prefer_linux!(forbids_processes());
    false
}

pub fn own_executable() -> io::Result<PathBuf> {
    prefer_linux!(own_executable());
    std::env::current_exe()
}

/// What solutions can do on this system that the guards would stop elsewhere.
pub fn missing_guards() -> Option<&'static str> {
    prefer_linux!(missing_guards());
    Some("solutions run under limits only: nothing guards files, the network or other processes")
}

pub fn processor_name() -> Option<String> {
    prefer_linux!(processor_name());
    None
}
