//! Brings a new process to the place where it is parked.
//!
//! Machine code runs until it first does something that could differ between runs: a system
//! call that is not harmless, or a look at the clock or at its arguments, which are both made
//! to fault. Python runs a driver, which says when it is ready.

use std::{
    ffi::{CString, c_int},
    fs,
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    calls::Calls,
    parked::{ARGUMENT_BYTES, Arguments, Parked},
    streams::Streams,
    tracee::{
        BREAKPOINT, CALL_BYTES, CALL_STOP, MMAP, MPROTECT, NO_CALL, PRCTL, Registers, Traced,
        Tracee,
    },
};
use crate::exec::{
    request::{Bounds, Invocation, Parking},
    runner::{Meter, Runner, Watched},
    usage::{Overrun, Usage},
};

const PYTHON_DRIVER: &str = include_str!("driver.py");
/// Each traced call costs the program a few microseconds that a fresh one would not pay.
const MOST_CALLS: usize = 5000;
/// It asks the processor for a seed, which nothing can trap. Its name is in the error messages
/// of a program that uses it.
const HARDWARE_SEED: &[u8] = b"random_device";

pub enum Started {
    Parked(Box<Parked>),
    /// It passed a bound before it read any input.
    Overran(Usage),
}

pub fn park(
    runner: &mut Runner<'_>,
    invocation: &Invocation,
    bounds: Bounds,
    streams: &Streams,
) -> Result<Started> {
    let (parking, fixed) = invocation.parking.context("it cannot be parked")?;
    let mut command = invocation.clone();
    if parking == Parking::Python {
        let script = fixed.checked_sub(1).context("there is no script")?;
        command.arguments.truncate(fixed);
        command.arguments.splice(script..script, [c"-c".into(), CString::new(PYTHON_DRIVER)?]);
    }
    streams.prime()?;
    let meter = Meter::new(bounds, streams.outputs());
    wake_on_stops(true);
    let process = Traced(runner.spawn(&command, &bounds, streams.all(), true)?);
    let mut start = Start { runner, process, meter, overrun: None, calls: Calls::default() };
    let parked = match parking {
        Parking::Native => start.native(fixed..invocation.arguments.len()),
        Parking::Python => start.python(),
    };
    wake_on_stops(false);
    let parked = parked.and_then(|(tracee, resume, arguments)| {
        ensure!(streams.are_untouched(), "it has used its stdio");
        Parked::new(tracee, resume, arguments, start.calls.thread_id_address)
    });
    let error = match parked {
        Ok(parked) => return Ok(Started::Parked(Box::new(parked))),
        Err(error) => error,
    };
    let watched = start.overrun.map_or(Watched::Ended, Watched::Overran);
    let usage = runner.end(process.0, &start.meter, Ok(watched))?;
    // A fresh run will complain for itself.
    runner.complaint(&usage);
    if start.overrun.is_some() { Ok(Started::Overran(usage)) } else { Err(error) }
}

/// Whether a traced child's stop wakes the launcher at once, or is noticed at the next sample.
/// Each fork makes two stops that are waited for anyway.
fn wake_on_stops(wakes: bool) {
    // SAFETY: the structure is plain data, and the handler that is read is put back as it was.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGCHLD, std::ptr::null(), &mut action);
        action.sa_flags &= !libc::SA_NOCLDSTOP;
        action.sa_flags |= if wakes { 0 } else { libc::SA_NOCLDSTOP };
        libc::sigaction(libc::SIGCHLD, &action, std::ptr::null_mut());
    }
}

struct Start<'a> {
    runner: &'a Runner<'a>,
    process: Traced,
    meter: Meter<'a>,
    overrun: Option<Overrun>,
    calls: Calls,
}

impl Start<'_> {
    /// `varying` are the positions of the arguments that differ from run to run.
    fn native(
        &mut self,
        varying: std::ops::Range<usize>,
    ) -> Result<(Tracee, Registers, Arguments)> {
        self.expect_trap()?;
        let tracee = Tracee::new(self.process)?;
        let at_entry = self.run_to_entry(&tracee)?;
        let mut faulting = clock_pages(&tracee)?;
        let mut arguments = Arguments::None;
        if !varying.is_empty() {
            let access = (libc::PROT_READ | libc::PROT_WRITE) as u64;
            let kind = (libc::MAP_PRIVATE | libc::MAP_ANONYMOUS) as u64;
            let address = tracee.call(MMAP, &[0, ARGUMENT_BYTES as u64, access, kind, u64::MAX])?;
            let (each, word) = (ARGUMENT_BYTES / varying.len(), tracee.word_bytes());
            // The stack begins with the number of arguments, and then their addresses.
            for (position, place) in varying.zip((address..).step_by(each.max(1))) {
                let pointer = at_entry.rsp + ((1 + position) * word) as u64;
                tracee.write(pointer, &place.to_le_bytes()[..word])?;
            }
            faulting.push([address, ARGUMENT_BYTES as u64, access]);
            arguments = Arguments::InPlaces { address, each };
        }
        // Some kernels seal the clock's pages. A precise clock needs the cycle counter too.
        faulting.retain(|&[start, length, _]| tracee.call(MPROTECT, &[start, length, 0]).is_ok());
        let cycle_counter =
            |mode: c_int| tracee.call(PRCTL, &[libc::PR_SET_TSC as u64, mode as u64]);
        cycle_counter(libc::PR_TSC_SIGSEGV)?;

        self.process.set_registers(&at_entry)?;
        let program = fs::read(tracee.file("exe"))?;
        let resume = match memchr::memmem::find(&program, HARDWARE_SEED) {
            Some(_) => at_entry,
            None => self.run_while_harmless(&tracee)?,
        };
        cycle_counter(libc::PR_TSC_ENABLE)?;
        for pages in faulting {
            tracee.call(MPROTECT, &pages)?;
        }
        Ok((tracee, resume, arguments))
    }

    /// The dynamic loader, if there is one, does its work unwatched.
    fn run_to_entry(&mut self, tracee: &Tracee) -> Result<Registers> {
        let entry = tracee.auxiliary(libc::AT_ENTRY)?;
        if self.process.registers()?.rip != entry {
            let first_byte: [u8; 1] = tracee.read(entry)?;
            tracee.write(entry, &[BREAKPOINT])?;
            self.process.resume()?;
            self.expect_trap()?;
            tracee.write(entry, &first_byte)?;
        }
        Ok(Registers { rip: entry, orig_rax: NO_CALL, ..self.process.registers()? })
    }

    /// The driver sends itself SIGTRAP, and then reads stdin. That read is answered, in each
    /// fork, with the run's arguments.
    fn python(&mut self) -> Result<(Tracee, Registers, Arguments)> {
        self.expect_trap()?;
        let tracee = Tracee::new(self.process)?;
        self.process.resume()?;
        self.expect_trap()?;
        let read = self.run_while_harmless(&tracee)?;
        let expected = (libc::SYS_read as u64, 0, ARGUMENT_BYTES as u64);
        ensure!((read.rax, read.rdi, read.rdx) == expected, "the driver has lost its way");
        let resume = Registers { rip: read.rip + CALL_BYTES, ..read };
        Ok((tracee, resume, Arguments::Read { address: read.rsi }))
    }

    /// Gives the registers with which a fork repeats the step at which the process stopped.
    fn run_while_harmless(&mut self, tracee: &Tracee) -> Result<Registers> {
        let mut calls = 0;
        loop {
            self.process.resume_until_call()?;
            let signal = self.next_stop()?;
            let registers = self.process.registers()?;
            let outside_call = Registers { orig_rax: NO_CALL, ..registers };
            // A real fault happens again in every fork.
            if signal == libc::SIGSEGV {
                return Ok(outside_call);
            }
            ensure!(signal == CALL_STOP, "it got a signal");
            let is_harmless = calls < MOST_CALLS && self.calls.is_harmless(tracee, registers);
            if !is_harmless {
                self.process.set_registers(&outside_call)?;
            }
            self.process.resume_until_call()?;
            ensure!(self.next_stop()? == CALL_STOP, "it got a signal");
            if !is_harmless {
                let (rip, rax) = (registers.rip - CALL_BYTES, registers.orig_rax);
                return Ok(Registers { rip, rax, ..outside_call });
            }
            calls += 1;
        }
    }

    fn expect_trap(&mut self) -> Result<()> {
        ensure!(self.next_stop()? == libc::SIGTRAP, "it got a signal");
        Ok(())
    }

    fn next_stop(&mut self) -> Result<c_int> {
        match self.runner.watch(self.process.0, &mut self.meter)? {
            Watched::Trapped => return self.process.stop(),
            Watched::Overran(overrun) => self.overrun = Some(overrun),
            Watched::Ended => {}
        }
        bail!("it has ended")
    }
}

/// The start, length and access of the pages from which the time is read without a system call.
fn clock_pages(tracee: &Tracee) -> Result<Vec<[u64; 3]>> {
    let pages = |line: &str| {
        let mut ends = line.split(['-', ' ']).map(|end| u64::from_str_radix(end, 16).ok());
        let (start, end) = (ends.next()??, ends.next()??);
        Some([start, end - start, libc::PROT_READ as u64])
    };
    let maps = String::from_utf8_lossy(&fs::read(tracee.file("maps"))?).into_owned();
    Ok(maps.lines().filter(|line| line.contains(" [vvar")).filter_map(pages).collect())
}
