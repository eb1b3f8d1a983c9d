//! The path for any Unix: fork, resource limits and a process group.

use std::io;

use rustix::process::Pid;

use super::child::{Plan, Spawner};

pub struct Portable;

impl Spawner for Portable {
    fn spawn(&mut self, plan: &Plan) -> anyhow::Result<Pid> {
        // SAFETY: the launcher has one thread, and only the new child follows the plan.
        let child = unsafe {
            match libc::fork() {
                0 => plan.follow(|| true),
                child => child,
            }
        };
        Ok(Pid::from_raw(child.max(0)).ok_or_else(io::Error::last_os_error)?)
    }
}
