//! Starts children in the launcher's own memory, as `vfork` does, and under the guards.

use std::{
    ffi::{c_int, c_void},
    io,
    mem::MaybeUninit,
    os::fd::BorrowedFd,
    path::Path,
    ptr,
};

use anyhow::{Context, Result};
use rustix::{
    process::{self, Pid, Signal},
    thread::{self, CapabilitySet},
};

use super::{
    files::{self, Rulesets},
    footprint, syscalls,
};
use crate::exec::{
    child::{Plan, Spawner},
    request::Guard,
};

const CHILD_STACK_BYTES: usize = 128 << 10;

struct Linux {
    rulesets: Option<Rulesets>,
    stack_top: *mut c_void,
}

pub fn enter(guard: Guard, scratch: &Path) -> Result<Box<dyn Spawner>> {
    // Orphans come to the launcher, even those that left their process group.
    process::set_child_subreaper(Some(process::getpid()))?;
    // SAFETY: this only marks descriptors close-on-exec. Kernels before 5.11 refuse it, and
    // then a child inherits what the harness was given.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) };
    let mut rulesets = None;
    if guard != Guard::Open {
        thread::set_no_new_privs(true)?;
        drop_capabilities()?;
        rulesets = Rulesets::new(scratch)?;
        syscalls::install(guard)?;
    }
    let linux = Linux { rulesets, stack_top: child_stack()? };
    footprint::shrink();
    Ok(Box::new(linux))
}

/// Root's solutions may still read any file that is not hidden, but not raise limits, mount
/// or reboot.
fn drop_capabilities() -> io::Result<()> {
    let mut sets = thread::capabilities(None)?;
    sets.permitted &= CapabilitySet::DAC_OVERRIDE | CapabilitySet::DAC_READ_SEARCH;
    sets.effective &= sets.permitted;
    sets.inheritable = CapabilitySet::empty();
    Ok(thread::set_capabilities(None, sets)?)
}

/// The top of a stack that lasts as long as the launcher. Its lowest page is a guard page.
fn child_stack() -> io::Result<*mut c_void> {
    let access = libc::PROT_READ | libc::PROT_WRITE;
    let kind = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_STACK;
    // SAFETY: the mapping is new, and only addresses within it or at its end are used.
    unsafe {
        let base = libc::mmap(ptr::null_mut(), CHILD_STACK_BYTES, access, kind, -1, 0);
        if base == libc::MAP_FAILED
            || libc::mprotect(base, rustix::param::page_size(), libc::PROT_NONE) != 0
        {
            return Err(io::Error::last_os_error());
        }
        Ok(base.byte_add(CHILD_STACK_BYTES))
    }
}

type Start<'a> = (&'a Plan<'a>, Option<BorrowedFd<'a>>);

extern "C" fn start_child(start: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes a pointer to a `Start`, and is suspended until this ends. This is
    // the new child, and the closure makes only system calls. TRACEME takes no pointer.
    unsafe {
        let &(plan, ruleset) = &*start.cast::<Start<'_>>();
        plan.follow(|| {
            // The launcher's handler must not run here once signals are let in.
            libc::signal(libc::SIGCHLD, libc::SIG_DFL);
            block_signals(false);
            process::set_parent_process_death_signal(Some(Signal::KILL)).is_ok()
                && (!plan.traced || syscalls::ptrace(libc::PTRACE_TRACEME as _, 0, 0).is_ok())
                && ruleset.is_none_or(files::restrict_self)
        })
    }
}

/// Blocks all signals or none.
fn block_signals(all: bool) {
    let mut set = MaybeUninit::uninit();
    let initialise = if all { libc::sigfillset } else { libc::sigemptyset };
    // SAFETY: the first call fills in the set, and the second only reads it.
    unsafe {
        initialise(set.as_mut_ptr());
        libc::sigprocmask(libc::SIG_SETMASK, set.as_ptr(), ptr::null_mut());
    }
}

impl Spawner for Linux {
    fn spawn(&mut self, plan: &Plan) -> Result<Pid> {
        let ruleset = self.rulesets.as_mut().map(|all| all.get(&plan.invocation.visibility));
        let mut start: Start<'_> = (plan, ruleset.transpose().context("cannot hide files")?);
        // With CLONE_PARENT_SETTID, every C library passes on the argument that carries the
        // exemption. The kernel finds that it is no address, and stores nothing.
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PARENT_SETTID | libc::SIGCHLD;
        block_signals(true);
        // SAFETY: the child runs on its own stack, with no signal handler, while CLONE_VFORK
        // suspends this process's only thread. It follows the plan, which allocates nothing.
        let child = unsafe {
            let start = (&raw mut start).cast();
            libc::clone(start_child, self.stack_top, flags, start, syscalls::exemption())
        };
        let child = Pid::from_raw(child.max(0)).ok_or_else(io::Error::last_os_error);
        block_signals(false);
        Ok(child?)
    }
}
