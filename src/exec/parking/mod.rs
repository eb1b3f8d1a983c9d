//! Starts a program once, stops it before anything can differ between its runs, and serves
//! each run from a fork of it.
//!
//! The launcher does this from outside, as a debugger would, so the program is the same one
//! that runs fresh, and it never gains the right to fork. Whatever goes wrong on the way only
//! means that the run is a fresh one.

mod calls;
mod parked;
mod start;
mod streams;
mod tracee;

use std::{os::fd::OwnedFd, time::Duration};

use anyhow::Result;

use super::{
    request::{Bounds, Invocation},
    runner::Runner,
    usage::Usage,
};
use parked::Parked;
use start::Started;
use streams::Streams;

/// Each holds on to its memory.
const MOST_PROGRAMS: usize = 8;
/// Forks share their addresses and Python's string hashes, which a program may use as a seed.
/// So a parked process is replaced: the first after this many runs, and each later one after
/// twice as many as the last...
const FIRST_LIFETIME: u32 = 4;
/// ...or once its runs have taken this many times as long as parking it did.
const MOST_WORK_PER_PARKING: u32 = 32;
/// A fork's CPU clock starts from zero, so a program that reads it must have used little before.
const MOST_HIDDEN_CPU: Duration = Duration::from_millis(10);

/// The programs that one launcher has run lately, the newest last.
#[derive(Default)]
pub struct ParkingLot {
    streams: Option<Streams>,
    programs: Vec<Program>,
}

struct Program {
    invocation: Invocation,
    bounds: Bounds,
    process: Option<Parked>,
    /// It runs fresh from now on.
    unfit: bool,
    lifetime: u32,
    /// How many runs the present process has served, and their CPU time.
    served: (u32, Duration),
    /// The hash of what every run so far has printed from an empty input, if they agree.
    only_output: Option<u64>,
}

impl ParkingLot {
    /// None if the run has to be a fresh one. The files are then untouched.
    pub fn run(
        &mut self,
        runner: &mut Runner<'_>,
        invocation: &Invocation,
        bounds: Bounds,
        stdio: &[OwnedFd; 3],
        core: Option<usize>,
    ) -> Result<Option<Usage>> {
        let Some((_, fixed)) = invocation.parking else { return Ok(None) };
        // A sanitizer's shadow memory makes a fork slower than a start.
        if bounds.sparse || !runner.forbids_processes() {
            return Ok(None);
        }
        let position =
            self.programs.iter().position(|known| known.fits(invocation, fixed, &bounds));
        let program = match position {
            Some(position) => self.programs.remove(position),
            None => Program::new(invocation, bounds),
        };
        if self.programs.len() == MOST_PROGRAMS {
            self.programs.remove(0);
        }
        let program = self.programs.push_mut(program);
        let streams = match &mut self.streams {
            Some(streams) => streams,
            none => none.insert(Streams::new()?),
        };
        if program.unfit {
            return Ok(None);
        }
        let mut process = match program.process.take() {
            Some(process) => process,
            None => {
                // The limits that the kernel keeps are set once, here.
                program.bounds = bounds;
                match start::park(runner, invocation, bounds, streams) {
                    Ok(Started::Parked(process))
                        if !invocation.reads_cpu_clock || process.cpu <= MOST_HIDDEN_CPU =>
                    {
                        *process
                    }
                    Ok(Started::Overran(usage)) => {
                        return Ok(Some(Usage { parked: true, ..usage }));
                    }
                    _ => {
                        program.unfit = true;
                        return Ok(None);
                    }
                }
            }
        };
        runner.pin(core);
        process.pin(core);
        let Ok(input_bytes) = streams.load(&stdio[0]) else { return Ok(None) };
        let Ok(child) = process.fork(&invocation.arguments[fixed..]) else {
            // A fork may have killed it. If it never served one, the next would fail too.
            program.unfit = program.served.0 == 0;
            program.served = Default::default();
            return Ok(None);
        };
        let usage = process.finish(child, runner, bounds, streams)?;
        streams.deliver(stdio)?;
        if program.lifetime == FIRST_LIFETIME {
            program.compare_output(if input_bytes == 0 { streams.output_hash()? } else { None });
        }
        program.keep_or_replace(process, &usage);
        Ok(Some(usage))
    }
}

impl Program {
    fn new(invocation: &Invocation, bounds: Bounds) -> Self {
        Self {
            invocation: invocation.clone(),
            bounds,
            process: None,
            unfit: false,
            lifetime: FIRST_LIFETIME,
            served: Default::default(),
            only_output: None,
        }
    }

    /// Whether a fresh process would start as this one does, but for its later arguments.
    fn fits(&self, wanted: &Invocation, fixed: usize, bounds: &Bounds) -> bool {
        let known = &self.invocation;
        let kept_by_kernel = |bounds: &Bounds| (bounds.memory_bytes, bounds.output_bytes);
        (known.parking, known.arguments.len()) == (wanted.parking, wanted.arguments.len())
            && known.arguments[..fixed] == wanted.arguments[..fixed]
            && (&known.environment, &known.folder) == (&wanted.environment, &wanted.folder)
            && known.visibility == wanted.visibility
            && kept_by_kernel(&self.bounds) == kept_by_kernel(bounds)
            && self.bounds.cpu.as_secs() >= bounds.cpu.as_secs()
    }

    fn compare_output(&mut self, output: Option<u64>) {
        let agrees = self.served.0 == 0 || self.only_output == output;
        self.only_output = if agrees { output } else { None };
    }

    fn keep_or_replace(&mut self, process: Parked, usage: &Usage) {
        let (runs, work) = &mut self.served;
        *runs += 1;
        *work += usage.cpu.saturating_sub(process.cpu);
        let has_paid_off = *runs >= FIRST_LIFETIME && *work >= process.cpu * MOST_WORK_PER_PARKING;
        if *runs < self.lifetime && !has_paid_off {
            self.process = Some(process);
            return;
        }
        // A generator whose forks all print the same may have drawn its seed before the fork.
        self.unfit = self.only_output.is_some();
        self.lifetime = self.lifetime.saturating_mul(2);
        self.served = Default::default();
    }
}
