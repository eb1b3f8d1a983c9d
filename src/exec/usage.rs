//! What a run is doing, how it ended, and what it used.

use std::time::Duration;

use serde::{Deserialize, Serialize};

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
    /// The run was a fork of a parked process. A failure counts only if a fresh one repeats it.
    pub parked: bool,
}

impl Usage {
    pub fn succeeded(&self) -> bool {
        self.exit == Exit::Status(0) && self.overrun.is_none()
    }
}

/// What a program is doing at one moment. Its busiest thread decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    Asleep,
    /// Blocked on input or output.
    Waiting,
    /// On a core, or ready for one.
    Running,
}
