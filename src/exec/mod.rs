//! Starts, limits and measures one process. Knows no verdicts. All `unsafe` code lives here.
//!
//! The harness never starts a solution itself. Each worker owns a [`Launcher`], a small,
//! long-lived copy of this binary that does: a small parent starts children quickly, lends
//! them none of its memory figure, and cleans up even if the harness is killed.

mod cancel;
mod child;
mod elf;
mod launcher;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod parking;
mod platform;
mod portable;
mod request;
mod runner;
mod server;
mod terminal;
mod ulimit;
mod usage;
mod wire;

use std::{fs::File, io, os::unix::fs::FileExt};

pub use cancel::{Cancel, Cancelled, Event, readable, writable};
pub use launcher::{Captured, Launcher, Slot};
pub use platform::{allowed_cores, memory_file, missing_guards, processor_name};
pub use request::{Bounds, Guard, Invocation, Parking};
pub use server::serve_if_launcher;
pub use terminal::{Stream, hand_over_terminal};
pub use ulimit::{allow_many_open_files, low_limits, name_low_limits};
pub use usage::{Activity, Exit, Overrun, Usage};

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

/// Keeps the calling thread on one core, or lets it use any again.
pub fn pin_thread(core: Option<usize>) {
    platform::pin(None, core);
}

/// The kernel's name and release, and the kind of processor.
pub fn system_name() -> String {
    let system = rustix::system::uname();
    [system.sysname(), system.release(), system.machine()]
        .map(|part| part.to_string_lossy())
        .join(" ")
}

/// Makes reads and writes at this end of a pipe fail instead of waiting.
pub fn set_nonblocking(end: &impl std::os::fd::AsFd) -> io::Result<()> {
    Ok(rustix::io::ioctl_fionbio(end, true)?)
}
