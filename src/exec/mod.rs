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
mod request;
mod server;
mod terminal;
mod usage;
mod wire;

use std::{fs::File, io, os::unix::fs::FileExt};

pub use cancel::{Cancel, Cancelled, Event, readable, writable};
pub use launcher::{Captured, Launcher, Slot};
pub use platform::{memory_file, missing_guards, processor_name};
pub use request::{Bounds, Guard, Invocation, Parking};
pub use server::serve_if_launcher;
pub use terminal::hand_over_terminal;
pub use usage::{Exit, Overrun, Usage};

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

/// The kernel's name and release, and the kind of processor.
pub fn system_name() -> String {
    let system = rustix::system::uname();
    [system.sysname(), system.release(), system.machine()]
        .map(|part| part.to_string_lossy())
        .join(" ")
}

/// Whether this user may make files in the folder.
pub fn is_writable(folder: &std::path::Path) -> bool {
    rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok()
}
