//! A parked process, and the runs that are forked from it.
//!
//! A fork is the launcher's own child, and is watched and measured like a fresh process. It
//! inherits the limits and the guards.

use std::{ffi::CString, fs, time::Duration};

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, setpgid};

use super::{
    streams::Streams,
    tracee::{CLONE, Registers, Traced, Tracee},
};
use crate::exec::{
    linux::exemption,
    platform,
    request::Bounds,
    runner::{Meter, Runner, Watched},
    usage::Usage,
};

/// The room for all the arguments of one run. The Python driver has the same number.
pub const ARGUMENT_BYTES: usize = 4096;

/// How a fork gets its own arguments.
pub enum Arguments {
    None,
    /// Its `argv` points at places of this size, one after another.
    InPlaces {
        address: u64,
        each: usize,
    },
    /// It is in a `read` into this buffer.
    Read {
        address: u64,
    },
}

pub struct Parked {
    tracee: Tracee,
    /// Those with which each fork goes on.
    resume: Registers,
    arguments: Arguments,
    thread_id_address: Option<u64>,
    /// The time up to here, which counts in every run.
    pub cpu: Duration,
    peak_kib: u64,
    /// A fork starts without these pages, where a fresh process would have them.
    mapped_kib: u64,
    core: Option<usize>,
}

impl Parked {
    pub fn new(
        tracee: Tracee,
        resume: Registers,
        arguments: Arguments,
        thread_id_address: Option<u64>,
    ) -> Result<Self> {
        let id = tracee.process.0;
        let status = fs::read_to_string(tracee.file("status"))?;
        let figure = |name: &str| {
            let rest = status.lines().find_map(|line| line.strip_prefix(name));
            rest.and_then(|rest| rest.split_whitespace().next()?.parse().ok()).context("no figure")
        };
        ensure!(figure("Threads:")? == 1, "a fork would lose its other threads");
        ensure!(fs::read_dir(tracee.file("fd"))?.count() == 3, "forks would share its open files");
        // Only some C libraries keep the id itself there.
        let holds_id = |&address: &u64| {
            tracee.read(address).is_ok_and(|word| i32::from_le_bytes(word) == id.as_raw_pid())
        };
        Ok(Self {
            thread_id_address: thread_id_address.filter(holds_id),
            cpu: platform::sample(id).context("no figure")?.0,
            peak_kib: figure("VmHWM:")?,
            mapped_kib: figure("RssFile:")?,
            core: None,
            tracee,
            resume,
            arguments,
        })
    }

    /// Its forks start on that core, and are then free.
    pub fn pin(&mut self, core: Option<usize>) {
        if std::mem::replace(&mut self.core, core) != core {
            platform::pin(Some(self.tracee.process.0), core);
        }
    }

    /// Starts a run.
    pub fn fork(&self, arguments: &[CString]) -> Result<Traced> {
        let resume = self.pass(arguments)?;
        let keep_id = self
            .thread_id_address
            .map_or(0, |_| libc::CLONE_CHILD_SETTID | libc::CLONE_CHILD_CLEARTID);
        let flags = (libc::CLONE_PARENT | libc::CLONE_PTRACE | libc::SIGCHLD | keep_id) as u64;
        // The id's address is the fourth argument with 64 bits, and the fifth with 32.
        let id_address = self.thread_id_address.unwrap_or(0);
        let id = self.tracee.call(CLONE, &[flags, 0, exemption(), id_address, id_address])?;
        let child = Traced(Pid::from_raw(id as i32).context("no process")?);
        let start = || -> Result<()> {
            child.stop()?;
            setpgid(Some(child.0), Some(child.0))?;
            child.set_registers(&resume)?;
            if self.core.is_some() {
                platform::pin(Some(child.0), None);
            }
            Ok(child.resume()?)
        };
        start().inspect_err(|_| child.kill_and_reap()).map(|()| child)
    }

    /// Puts the arguments where the next fork will look, and gives its registers.
    fn pass(&self, arguments: &[CString]) -> Result<Registers> {
        let texts = arguments.iter().map(CString::as_bytes_with_nul);
        match self.arguments {
            Arguments::None => {}
            Arguments::InPlaces { address, each } => {
                for (text, place) in texts.zip((address..).step_by(each.max(1))) {
                    ensure!(text.len() <= each, "an argument is too long");
                    self.tracee.write(place, text)?;
                }
            }
            Arguments::Read { address } => {
                let all: Vec<u8> = texts.flatten().copied().collect();
                ensure!(all.len() <= ARGUMENT_BYTES, "the arguments are too long");
                self.tracee.write(address, &all)?;
                return Ok(Registers { rax: all.len() as u64, ..self.resume });
            }
        }
        Ok(self.resume)
    }

    /// Sees a run to its end. Its figures include what was used before the fork.
    pub fn finish(
        &self,
        child: Traced,
        runner: &Runner<'_>,
        bounds: Bounds,
        streams: &Streams,
    ) -> Result<Usage> {
        let left = Bounds { cpu: bounds.cpu.saturating_sub(self.cpu), ..bounds };
        let mut meter = Meter::new(left, streams.outputs());
        let mut watched = runner.watch(child.0, &mut meter);
        // It stays traced only so that it dies with the launcher. At its first signal, it is
        // left to take it as any process would.
        if watched.as_ref().is_ok_and(|&watched| watched == Watched::Trapped) {
            let _ = child.stop().map(|signal| child.release(signal));
            watched = runner.watch(child.0, &mut meter);
        }
        let usage = runner.end(child.0, &meter, watched)?;
        Ok(Usage {
            cpu: usage.cpu + self.cpu,
            wall: usage.wall + self.cpu,
            memory_kib: self.peak_kib.max(usage.memory_kib + self.mapped_kib),
            parked: true,
            ..usage
        })
    }
}

impl Drop for Parked {
    fn drop(&mut self) {
        self.tracee.process.kill_and_reap();
    }
}
