//! Starts, limits and measures one process. Knows no verdicts. All `unsafe` code lives here.
//!
//! The harness never starts a solution itself. Each worker owns a [`Launcher`], a small,
//! long-lived copy of this binary that does: a small parent starts children quickly, lends
//! them none of its memory figure, and cleans up even if the harness is killed.

mod cancel;
mod child;
mod launcher;
#[cfg(target_os = "linux")]
mod linux;
mod platform;
mod portable;
mod server;
mod wire;

use std::{
    ffi::{CString, OsStr},
    fs::File,
    io,
    os::unix::{ffi::OsStrExt, fs::FileExt},
    path::Path,
    time::Duration,
};

use serde::{Deserialize, Serialize};

pub use cancel::{Cancel, Cancelled};
pub use launcher::{Captured, Launcher, Slot};
pub use platform::{memory_file, missing_guards, processor_name};
pub use server::serve_if_launcher;

/// How much a launcher's children may do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Guard {
    /// No writing outside the scratch folder, no network, no signals out, no new processes.
    Full,
    /// The same, but new processes are allowed, and ended with the program.
    AllowProcesses,
    /// Limits and clean-up only: for compilers.
    Open,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bounds {
    pub cpu: Duration,
    /// Time spent neither running nor waiting for a core.
    pub idle: Duration,
    pub memory_bytes: u64,
    pub output_bytes: u64,
    /// The program reserves far more address space than it uses, as AddressSanitizer does.
    pub sparse: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Invocation {
    /// The program's full path, then its arguments.
    arguments: Vec<CString>,
    environment: Vec<CString>,
    /// The launcher's scratch folder if none.
    folder: Option<CString>,
}

impl Invocation {
    pub fn argument(&mut self, argument: impl AsRef<OsStr>) -> io::Result<()> {
        self.arguments.push(CString::new(argument.as_ref().as_bytes())?);
        Ok(())
    }

    pub fn variable(
        &mut self,
        name: impl AsRef<OsStr>,
        value: impl AsRef<OsStr>,
    ) -> io::Result<()> {
        let prefix = [name.as_ref().as_bytes(), b"="].concat();
        self.environment.retain(|entry| !entry.as_bytes().starts_with(&prefix));
        self.environment.push(CString::new([&prefix, value.as_ref().as_bytes()].concat())?);
        Ok(())
    }

    pub fn in_folder(&mut self, folder: &Path) -> io::Result<()> {
        self.folder = Some(CString::new(folder.as_os_str().as_bytes())?);
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exit {
    Status(i32),
    Signal(i32),
}

impl std::fmt::Display for Exit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let signal = match *self {
            Self::Status(status) => return write!(f, "exit status {status}"),
            Self::Signal(signal) => signal,
        };
        let meaning = match signal {
            libc::SIGSEGV | libc::SIGBUS => " (invalid memory access)",
            libc::SIGABRT => " (aborted: a failed assertion or an uncaught exception)",
            libc::SIGFPE => " (division by zero)",
            libc::SIGILL | libc::SIGTRAP => " (illegal instruction)",
            _ => "",
        };
        match signal_hook::low_level::signal_name(signal) {
            Some(name) => write!(f, "killed by {name}{meaning}"),
            None => write!(f, "killed by signal {signal}"),
        }
    }
}

/// The bound for which a program was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Overrun {
    Cpu,
    Idle,
    Memory,
    Output,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Usage {
    pub exit: Exit,
    pub overrun: Option<Overrun>,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_kib: u64,
}

impl Usage {
    pub fn succeeded(&self) -> bool {
        self.exit == Exit::Status(0) && self.overrun.is_none()
    }
}

/// Up to `most` bytes of a captured stream, from `offset`.
pub fn read_part(file: &File, offset: u64, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; file.metadata()?.len().saturating_sub(offset).min(most) as usize];
    file.read_exact_at(&mut bytes, offset)?;
    Ok(bytes)
}

pub fn read_tail(file: &File, most: u64) -> io::Result<Vec<u8>> {
    read_part(file, file.metadata()?.len().saturating_sub(most), most)
}

/// A file that holds these bytes, positioned at its start.
pub fn file_of(bytes: &[u8]) -> io::Result<File> {
    let file = memory_file()?;
    file.write_all_at(bytes, 0)?;
    Ok(file)
}

/// Every built program stays open while it is in use, and a large workspace has many.
pub fn allow_many_open_files() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.unwrap_or(u64::MAX).min(10_240);
    if limit.current.is_some_and(|current| current < wanted) {
        // On failure the old limit stands, which is enough for all but huge workspaces.
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), ..limit });
    }
}
