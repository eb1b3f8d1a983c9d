//! The path for any Unix: fork, resource limits and a process group.

use std::io;

use rustix::process::Pid;

use super::{child::Plan, platform::Platform};

pub struct Portable;

impl Platform for Portable {
    fn spawn(&mut self, plan: &Plan) -> io::Result<Pid> {
        // SAFETY: the launcher has one thread, and the child only follows the plan, which
        // ends in `execve` or `_exit`.
        match unsafe { libc::fork() } {
            0 => plan.follow(|| true),
            -1 => Err(io::Error::last_os_error()),
            child => Pid::from_raw(child).ok_or_else(io::Error::last_os_error),
        }
    }
}
