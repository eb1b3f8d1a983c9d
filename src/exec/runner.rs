//! Inside a launcher: starts one child, holds it to its bounds, and measures it.

use std::{
    io::{self, Read},
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::net::UnixStream,
    },
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use rustix::{
    event::{PollFd, PollFlags, Timespec},
    process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions},
};

use super::{
    child::{Planner, Spawner, file_limit},
    platform,
    request::{Bounds, Guard, Invocation},
    usage::{Activity, Exit, Overrun, Usage},
};

const SAMPLE_INTERVAL: Duration = Duration::from_millis(4);
/// A longer gap between two samples means that the launcher itself was held up.
const LONGEST_GAP: Duration = Duration::from_millis(250);
/// `ru_maxrss` is in KiB, but in bytes on Apple's systems.
const MAXRSS_PER_KIB: u64 = if cfg!(target_vendor = "apple") { 1024 } else { 1 };

pub struct Runner<'a> {
    socket: &'a UnixStream,
    /// Gets a byte for each SIGCHLD.
    child_signals: UnixStream,
    guard: Guard,
    planner: Planner,
    spawner: Box<dyn Spawner>,
    /// Where the launcher is pinned.
    core: Option<usize>,
}

/// A child's bounds, and how much of them it has used.
pub struct Meter<'a> {
    bounds: Bounds,
    /// Its stdout and stderr, unless they are pipes or terminals.
    outputs: [Option<BorrowedFd<'a>>; 2],
    started: Instant,
    sampled: Instant,
    cpu: Duration,
    idle: Duration,
}

/// Why the watch over a child ended.
#[derive(Clone, Copy, PartialEq)]
pub enum Watched {
    /// It exited, or the harness hung up.
    Ended,
    /// It is traced, and has stopped for its tracer.
    Trapped,
    Overran(Overrun),
}

impl<'a> Meter<'a> {
    pub fn new(bounds: Bounds, outputs: [Option<BorrowedFd<'a>>; 2]) -> Self {
        let now = Instant::now();
        Self {
            bounds,
            outputs,
            started: now,
            sampled: now,
            cpu: Duration::ZERO,
            idle: Duration::ZERO,
        }
    }

    fn overflowed(&self) -> bool {
        let size = |file| rustix::fs::fstat(file).map_or(0, |stat| stat.st_size as u64);
        let limits = [self.bounds.output_bytes, file_limit(&self.bounds)];
        self.outputs.iter().zip(limits).any(|(file, limit)| file.map_or(0, size) > limit)
    }

    fn sample(&mut self, child: Pid, guard: Guard) -> Option<Overrun> {
        let (cpu, resident) = platform::sample(child).unwrap_or_default();
        let gap = self.sampled.elapsed().min(LONGEST_GAP);
        let unused = gap.saturating_sub(cpu.saturating_sub(self.cpu));
        (self.sampled, self.cpu) = (Instant::now(), cpu);
        // The work of a script's children is not sampled, so it is excused only for so long.
        let has_busy_children = || {
            guard == Guard::AllowProcesses
                && self.started.elapsed() / 10 < self.bounds.idle
                && platform::activity_under(process::getpid()) == Some(Activity::Running)
        };
        if unused > gap / 2 && !platform::is_running(child) && !has_busy_children() {
            self.idle += unused;
        }
        let overruns = [
            (resident > self.bounds.memory_bytes, Overrun::Memory),
            (self.overflowed(), Overrun::Output),
            (cpu > self.bounds.cpu, Overrun::Cpu),
            (self.idle > self.bounds.idle, Overrun::Idle),
        ];
        overruns.into_iter().find_map(|(passed, overrun)| passed.then_some(overrun))
    }
}

impl<'a> Runner<'a> {
    pub fn new(guard: Guard, scratch: &Path, socket: &'a UnixStream) -> Result<Self> {
        // Out of the terminal's reach: Ctrl-C and a kill of the harness's group leave the
        // launcher alive to clean up.
        process::setsid()?;
        std::env::set_current_dir(scratch)?;
        process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
        let (child_signals, writer) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, writer)?;
        let mut planner = Planner::new(scratch)?;
        planner.sampled = guard == Guard::Full && platform::sample(process::getpid()).is_some();
        planner.large_stack = guard != Guard::Open;
        let spawner = platform::enter(guard, scratch)?;
        Ok(Self { socket, child_signals, guard, planner, spawner, core: None })
    }

    /// Whether a child is always a single process.
    pub fn forbids_processes(&self) -> bool {
        platform::forbids_processes(self.guard)
    }

    pub fn pin(&mut self, core: Option<usize>) {
        if std::mem::replace(&mut self.core, core) != core {
            platform::pin(None, core);
        }
    }

    /// Runs a fresh process to its end.
    pub fn run(
        &mut self,
        invocation: &Invocation,
        bounds: Bounds,
        stdio: [OwnedFd; 3],
    ) -> Result<Usage> {
        let started = Instant::now();
        let child = self.spawn(invocation, &bounds, stdio.each_ref().map(AsFd::as_fd), false)?;
        // Holding a pipe would hide from the other end that the child has closed it.
        let is_file = |file: &OwnedFd| rustix::fs::tell(file).is_ok();
        let [stdin, stdout, stderr] = stdio;
        drop(stdin);
        let files = [stdout, stderr].map(|file| Some(file).filter(is_file));
        let outputs = files.each_ref().map(|file| file.as_ref().map(AsFd::as_fd));
        let mut meter = Meter { started, ..Meter::new(bounds, outputs) };
        let watched = self.watch(child, &mut meter);
        let usage = self.end(child, &meter, watched)?;
        match self.complaint(&usage) {
            Some(error) => {
                let program = invocation.arguments.first().map(|program| program.to_string_lossy());
                Err(error).with_context(|| format!("cannot run {}", program.unwrap_or_default()))
            }
            None => Ok(usage),
        }
    }

    pub fn spawn(
        &mut self,
        invocation: &Invocation,
        bounds: &Bounds,
        stdio: [BorrowedFd<'_>; 3],
        traced: bool,
    ) -> Result<Pid> {
        // A program may use every core, and may ask how many it has.
        self.pin(None);
        let mut plan = self.planner.plan(invocation, bounds, stdio);
        plan.traced = traced;
        self.spawner.spawn(&plan).context("cannot start a process")
    }

    /// Why the child that ended in this way never became the program, if it did not.
    pub fn complaint(&self, usage: &Usage) -> Option<io::Error> {
        if usage.exit == Exit::Status(127) { self.planner.complaint() } else { None }
    }

    /// The child is not reaped, so its id and its group's stay taken.
    pub fn watch(&self, child: Pid, meter: &mut Meter<'_>) -> Result<Watched> {
        let timeout = Timespec::try_from(SAMPLE_INTERVAL)?;
        loop {
            let mut events =
                [self.socket, &self.child_signals].map(|socket| PollFd::new(socket, PollFlags::IN));
            rustix::io::retry_on_intr(|| rustix::event::poll(&mut events, Some(&timeout)))?;
            let [hung_up, signalled] = events.map(|event| !event.revents().is_empty());
            if hung_up {
                return Ok(Watched::Ended);
            }
            if signalled {
                let _ = (&self.child_signals).read(&mut [0; 64])?;
            }
            let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            if let Some(status) = process::waitid(WaitId::Pid(child), options)? {
                return Ok(if status.trapped() { Watched::Trapped } else { Watched::Ended });
            }
            if meter.sampled.elapsed() >= SAMPLE_INTERVAL
                && let Some(overrun) = meter.sample(child, self.guard)
            {
                return Ok(Watched::Overran(overrun));
            }
        }
    }

    /// Kills and reaps the child and all that it started, and adds up what they used.
    pub fn end(&self, child: Pid, meter: &Meter<'_>, watched: Result<Watched>) -> Result<Usage> {
        // These fail only where nothing is left to kill.
        let _ = process::kill_process(child, Signal::KILL);
        if !self.forbids_processes() {
            let _ = process::kill_process_group(child, Signal::KILL);
        }
        let mut usage = reap(child.as_raw_pid(), 0)?.context("the child has vanished")?;
        usage.wall = meter.started.elapsed();
        if !self.forbids_processes() {
            end_orphans(&mut usage);
        }
        usage.overrun = match watched? {
            Watched::Overran(overrun) => Some(overrun),
            _ if usage.exit == Exit::Signal(libc::SIGXFSZ) || meter.overflowed() => {
                Some(Overrun::Output)
            }
            _ => None,
        };
        Ok(usage)
    }
}

fn end_orphans(usage: &mut Usage) {
    let mut options = libc::WNOHANG;
    while let Ok(orphan) = reap(-1, options) {
        options = libc::WNOHANG;
        if let Some(orphan) = orphan {
            usage.cpu += orphan.cpu;
            usage.memory_kib = usage.memory_kib.max(orphan.memory_kib);
            continue;
        }
        let survivors = platform::children(process::getpid());
        if survivors.is_empty() {
            break;
        }
        for survivor in survivors {
            let _ = process::kill_process(survivor, Signal::KILL);
        }
        options = 0;
    }
}

/// `wait4`. None if the children are all still running.
fn reap(which: libc::pid_t, options: libc::c_int) -> io::Result<Option<Usage>> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which all zeros is a value.
    let mut used: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals of the right types.
    match unsafe { libc::wait4(which, &mut status, options, &mut used) } {
        -1 => return Err(io::Error::last_os_error()),
        0 => return Ok(None),
        _ => {}
    }
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Ok(Some(Usage {
        exit: match libc::WIFSIGNALED(status) {
            true => Exit::Signal(libc::WTERMSIG(status)),
            false => Exit::Status(libc::WEXITSTATUS(status)),
        },
        overrun: None,
        cpu: duration(used.ru_utime) + duration(used.ru_stime),
        wall: Duration::ZERO,
        memory_kib: used.ru_maxrss as u64 / MAXRSS_PER_KIB,
        parked: false,
    }))
}
