//! What only Linux has: vfork-style starts, sampling through `/proc`, and the guards.

mod files;
mod filter;
mod footprint;
mod syscalls;

use std::{
    ffi::{c_int, c_void},
    fs::{self, File},
    io::{self, BufRead},
    mem::MaybeUninit,
    os::fd::OwnedFd,
    path::{Path, PathBuf},
    time::Duration,
};

use rustix::{
    fs::MemfdFlags,
    process::{self, Pid, Signal},
    thread::{self, CapabilitySet},
};

use super::{Guard, child::Plan, platform::Platform};

const CHILD_STACK_WORDS: usize = 4096;

struct Linux {
    ruleset: Option<OwnedFd>,
    exemption: syscalls::Exemption,
    stack: Box<[MaybeUninit<u128>]>,
    _footprint: Option<OwnedFd>,
}

pub fn enter(guard: Guard, scratch: &Path) -> anyhow::Result<Box<dyn Platform>> {
    // Orphans come to the launcher, even those that left their process group.
    process::set_child_subreaper(Some(process::getpid()))?;
    // SAFETY: this only marks descriptors close-on-exec. Kernels before 5.11 refuse it, and
    // then a child inherits what the harness was given.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) };
    let exemption = syscalls::Exemption::random();
    let mut ruleset = None;
    if guard != Guard::Open {
        thread::set_no_new_privs(true)?;
        drop_capabilities()?;
        ruleset = files::ruleset(scratch)?;
        syscalls::install(guard, exemption)?;
    }
    let stack = Box::new_uninit_slice(CHILD_STACK_WORDS);
    Ok(Box::new(Linux { ruleset, exemption, stack, _footprint: footprint::shrink() }))
}

/// Root's solutions may still read any file, but not raise limits, mount or reboot.
fn drop_capabilities() -> io::Result<()> {
    let mut sets = thread::capabilities(None)?;
    sets.permitted &= CapabilitySet::DAC_OVERRIDE | CapabilitySet::DAC_READ_SEARCH;
    sets.effective &= sets.permitted;
    sets.inheritable = CapabilitySet::empty();
    Ok(thread::set_capabilities(None, sets)?)
}

type Start<'a> = (&'a Plan<'a>, Option<&'a OwnedFd>);

extern "C" fn start_child(start: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes a pointer to a `Start`, and is suspended until this ends.
    let &(plan, ruleset) = unsafe { &*start.cast::<Start<'_>>() };
    plan.follow(|| {
        process::set_parent_process_death_signal(Some(Signal::KILL)).is_ok()
            && ruleset.is_none_or(files::restrict_self)
    })
}

impl Platform for Linux {
    fn spawn(&mut self, plan: &Plan) -> io::Result<Pid> {
        let mut start: Start<'_> = (plan, self.ruleset.as_ref());
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let stack_top = self.stack.as_mut_ptr_range().end.cast();
        // SAFETY: the child runs on its own aligned stack while CLONE_VFORK suspends this
        // process's only thread, and it follows the plan, which allocates nothing. Without
        // CLONE_PARENT_SETTID the kernel ignores the argument that carries the exemption.
        let child = unsafe {
            libc::clone(start_child, stack_top, flags, (&raw mut start).cast(), self.exemption.0)
        };
        Pid::from_raw(child.max(0)).ok_or_else(io::Error::last_os_error)
    }

    fn can_sample(&self) -> bool {
        true
    }

    fn sample(&self, child: Pid) -> (Duration, u64) {
        let mut clock = 0;
        let mut time = libc::timespec::default();
        // SAFETY: both calls write only to these locals, and leave them zero on failure.
        unsafe {
            if libc::clock_getcpuclockid(child.as_raw_pid(), &mut clock) == 0 {
                libc::clock_gettime(clock, &mut time);
            }
        }
        let pages = second_number(format!("/proc/{}/statm", child.as_raw_pid()).as_ref());
        (
            Duration::new(time.tv_sec as u64, time.tv_nsec as u32),
            pages * rustix::param::page_size() as u64,
        )
    }

    fn queued_time(&self, child: Pid) -> Duration {
        let threads = fs::read_dir(format!("/proc/{}/task", child.as_raw_pid()))
            .into_iter()
            .flatten()
            .flatten();
        let waits = threads.map(|thread| second_number(&thread.path().join("schedstat")));
        Duration::from_nanos(waits.max().unwrap_or(0))
    }

    fn children(&self) -> Vec<Pid> {
        let list = fs::read_to_string("/proc/thread-self/children").unwrap_or_default();
        list.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
    }
}

/// Zero if the process has just gone.
fn second_number(path: &Path) -> u64 {
    let text = fs::read_to_string(path).unwrap_or_default();
    text.split(' ').nth(1).and_then(|number| number.parse().ok()).unwrap_or(0)
}

pub fn memory_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("judge", MemfdFlags::CLOEXEC)?.into())
}

pub fn forbids_processes() -> bool {
    static HAS_SECCOMP: std::sync::LazyLock<bool> =
        std::sync::LazyLock::new(syscalls::is_available);
    *HAS_SECCOMP
}

/// Stays this very binary even if a new one is installed over it.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub fn missing_guards() -> Option<&'static str> {
    match files::landlock_version() {
        _ if !syscalls::is_available() => Some(
            "this kernel has no seccomp filters: solutions can use the network and start processes",
        ),
        ..=0 => Some(
            "this kernel has no Landlock: solutions can change files outside their scratch folder",
        ),
        1..6 => Some(
            "this kernel's Landlock is older than Linux 6.12's: solutions can signal your other processes",
        ),
        _ => None,
    }
}

pub fn processor_name() -> Option<String> {
    let mut lines = io::BufReader::with_capacity(512, File::open("/proc/cpuinfo").ok()?).lines();
    let line = lines.find_map(|line| line.ok().filter(|line| line.starts_with("model name")))?;
    Some(line.split_once(':')?.1.trim().to_owned())
}
