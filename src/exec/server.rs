//! The launcher process: takes requests on its stdin, and runs and measures each.

use std::{
    io::{self, Read},
    os::{
        fd::{AsFd, OwnedFd},
        unix::net::UnixStream,
    },
    path::Path,
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use rustix::{
    event::{PollFd, PollFlags, Timespec},
    process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions},
};

use super::{
    Bounds, Exit, Guard, Invocation, Overrun, Usage,
    child::{Planner, file_limit},
    platform::{self, Platform},
    wire,
};

pub const LAUNCHER_FLAG: &str = "--internal-launcher";
const SAMPLE_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 4_000_000 };
/// `ru_maxrss` is in KiB, but in bytes on Apple's systems.
const MAXRSS_PER_KIB: u64 = if cfg!(target_vendor = "apple") { 1024 } else { 1 };

/// Serves until the harness hangs up, if this process was started as a launcher.
pub fn serve_if_launcher() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    arguments.next().filter(|flag| flag == LAUNCHER_FLAG)?;
    let guard = serde_json::from_slice(arguments.next()?.as_encoded_bytes()).ok()?;
    let scratch = arguments.next()?;
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned().ok()?);
    // Anyone who types the flag by hand has no socket on stdin, and must lose no folder.
    socket.peer_addr().ok()?;
    let mut server = Server::new(guard, scratch.as_ref(), &socket);
    while let Ok(((invocation, bounds), files)) = wire::receive::<wire::Request>(&socket) {
        let reply: wire::Reply = match &mut server {
            Ok(server) => {
                server.run(&invocation, &bounds, files).map_err(|error| format!("{error:#}"))
            }
            Err(error) => Err(format!("cannot set up the guards: {error:#}")),
        };
        if wire::send(&socket, &reply, &[]).is_err() {
            break;
        }
    }
    let _ = std::fs::remove_dir_all(scratch);
    Some(ExitCode::SUCCESS)
}

struct Server<'a> {
    socket: &'a UnixStream,
    /// Gets a byte for each SIGCHLD.
    child_signals: UnixStream,
    planner: Planner,
    platform: Box<dyn Platform>,
}

impl<'a> Server<'a> {
    fn new(guard: Guard, scratch: &Path, socket: &'a UnixStream) -> Result<Self> {
        // Out of the terminal's reach: Ctrl-C and a kill of the harness's group leave the
        // launcher alive to clean up.
        process::setsid()?;
        std::env::set_current_dir(scratch)?;
        process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
        let (child_signals, writer) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, writer)?;
        let mut planner = Planner::new(scratch)?;
        let platform = platform::enter(guard, scratch)?;
        planner.sampled = platform.can_sample() && guard == Guard::Full;
        planner.large_stack = guard != Guard::Open;
        Ok(Self { socket, child_signals, planner, platform })
    }

    fn run(
        &mut self,
        invocation: &Invocation,
        bounds: &Bounds,
        files: Vec<OwnedFd>,
    ) -> Result<Usage> {
        let stdio: [OwnedFd; 3] = files.try_into().ok().context("too many open files")?;
        let plan = self.planner.plan(invocation, bounds, &stdio);
        let started = Instant::now();
        let child = self.platform.spawn(&plan).context("cannot start a process")?;
        // Holding a pipe would hide from the other end that the child has closed it.
        let is_file = |file: &OwnedFd| rustix::fs::tell(file).is_ok();
        let [_, stdout, stderr] = stdio.map(|file| Some(file).filter(is_file));
        let streams = [(stdout, bounds.output_bytes), (stderr, file_limit(bounds))];
        let overflowed = || {
            let size =
                |file: &OwnedFd| rustix::fs::fstat(file).map_or(0, |stat| stat.st_size as u64);
            streams
                .iter()
                .any(|(file, limit)| file.as_ref().is_some_and(|file| size(file) > *limit))
        };
        let watched = self.watch(child, bounds, started, overflowed);
        let mut usage = self.end(child, started)?;
        usage.overrun = watched?.or_else(|| {
            (usage.exit == Exit::Signal(libc::SIGXFSZ) || overflowed()).then_some(Overrun::Output)
        });
        if usage.exit == Exit::Status(127)
            && let Some(error) = self.planner.complaint()
        {
            let program = invocation.arguments.first().map(|program| program.to_string_lossy());
            return Err(error)
                .with_context(|| format!("cannot run {}", program.unwrap_or_default()));
        }
        Ok(usage)
    }

    /// Returns when the child has exited or passed a bound, or the harness has hung up. The
    /// child is not reaped, so its id and its group's stay taken.
    fn watch(
        &self,
        child: Pid,
        bounds: &Bounds,
        started: Instant,
        overflowed: impl Fn() -> bool,
    ) -> Result<Option<Overrun>> {
        let mut queued = Duration::ZERO;
        loop {
            let mut events =
                [self.socket, &self.child_signals].map(|socket| PollFd::new(socket, PollFlags::IN));
            rustix::io::retry_on_intr(|| rustix::event::poll(&mut events, Some(&SAMPLE_INTERVAL)))?;
            let [hung_up, signalled] = events.map(|event| !event.revents().is_empty());
            if hung_up {
                return Ok(None);
            }
            if signalled {
                let _ = (&self.child_signals).read(&mut [0; 64])?;
            }
            let exited = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            if process::waitid(WaitId::Pid(child), exited)?.is_some() {
                return Ok(None);
            }
            let (cpu, resident) = self.platform.sample(child);
            let idle = started.elapsed().saturating_sub(cpu);
            if idle > bounds.idle + queued {
                queued = queued.max(self.platform.queued_time(child));
            }
            let overruns = [
                (resident > bounds.memory_bytes, Overrun::Memory),
                (overflowed(), Overrun::Output),
                (cpu > bounds.cpu, Overrun::Cpu),
                (idle > bounds.idle + queued, Overrun::Idle),
            ];
            if let Some((_, overrun)) = overruns.into_iter().find(|&(passed, _)| passed) {
                return Ok(Some(overrun));
            }
        }
    }

    /// Kills and reaps the child and all that it started, and adds up what they used.
    fn end(&self, child: Pid, started: Instant) -> Result<Usage> {
        // These fail only where nothing is left to kill.
        let _ = process::kill_process(child, Signal::KILL);
        let _ = process::kill_process_group(child, Signal::KILL);
        let mut usage = reap(child.as_raw_pid(), 0, started)?.context("the child has vanished")?;
        let mut options = libc::WNOHANG;
        while let Ok(orphan) = reap(-1, options, started) {
            options = libc::WNOHANG;
            if let Some(orphan) = orphan {
                usage.cpu += orphan.cpu;
                usage.memory_kib = usage.memory_kib.max(orphan.memory_kib);
                continue;
            }
            let survivors = self.platform.children();
            if survivors.is_empty() {
                break;
            }
            for survivor in survivors {
                let _ = process::kill_process(survivor, Signal::KILL);
            }
            options = 0;
        }
        Ok(usage)
    }
}

/// `wait4`. None if the children are all still running.
fn reap(which: libc::pid_t, options: libc::c_int, started: Instant) -> io::Result<Option<Usage>> {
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
        wall: started.elapsed(),
        memory_kib: used.ru_maxrss as u64 / MAXRSS_PER_KIB,
        parked: false,
    }))
}
