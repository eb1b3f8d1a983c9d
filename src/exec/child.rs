//! What a new process does between its birth and `execve`.

use std::{
    ffi::{CString, c_char},
    io::{self, PipeReader, PipeWriter},
    os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd},
    ptr,
};

use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use super::request::{Bounds, Invocation};

/// Debug text on stderr must not fail a solution whose output limit is small.
const LEAST_FILE_LIMIT: u64 = 64 << 20;
const MOST_SPARE_STACK: u64 = 256 << 20;
const SPARE_DATA: u64 = 1 << 30;

pub fn file_limit(bounds: &Bounds) -> u64 {
    bounds.output_bytes.max(LEAST_FILE_LIMIT)
}

/// A system's way to start children under its guards.
pub trait Spawner {
    /// Starts a child that follows the plan.
    fn spawn(&mut self, plan: &Plan) -> anyhow::Result<Pid>;
}

/// Everything is worked out beforehand, because the child may share the launcher's memory
/// and so must not allocate.
pub struct Plan<'a> {
    pub invocation: &'a Invocation,
    /// The child stops at its first instruction, with the launcher as its debugger.
    pub traced: bool,
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    stdio: [RawFd; 3],
    limits: Vec<(Resource, Rlimit)>,
    complaints: BorrowedFd<'a>,
}

/// What stays the same for all of a launcher's children.
pub struct Planner {
    /// Whether the memory of all of a child's processes is sampled.
    pub sampled: bool,
    /// Programs that are not judged keep the usual stack.
    pub large_stack: bool,
    temporary_folder: CString,
    /// A child that cannot start writes its `errno` here.
    complaints: (PipeReader, PipeWriter),
}

impl Planner {
    pub fn new(scratch: &std::path::Path) -> io::Result<Self> {
        let complaints = io::pipe()?;
        rustix::io::ioctl_fionbio(&complaints.0, true)?;
        let temporary_folder =
            CString::new([b"TMPDIR=", scratch.as_os_str().as_encoded_bytes()].concat())?;
        Ok(Self { sampled: false, large_stack: false, temporary_folder, complaints })
    }

    pub fn plan<'a>(
        &'a self,
        invocation: &'a Invocation,
        bounds: &Bounds,
        stdio: [BorrowedFd<'a>; 3],
    ) -> Plan<'a> {
        let pointers = |texts: &mut dyn Iterator<Item = &CString>| {
            texts.map(|text| text.as_ptr()).chain([ptr::null()]).collect()
        };
        let inherited =
            invocation.environment.iter().filter(|entry| !entry.as_bytes().starts_with(b"TMPDIR="));
        // The CPU limit counts whole seconds and can fire early, so it is only a backstop.
        let mut limits = vec![
            (Resource::Fsize, file_limit(bounds).saturating_add(1)),
            (Resource::Cpu, bounds.cpu.as_secs().saturating_add(2)),
        ];
        if self.large_stack {
            // Above the memory limit, so that endless recursion is MLE and not a crash.
            limits.push((
                Resource::Stack,
                bounds.memory_bytes + bounds.memory_bytes.clamp(8 << 20, MOST_SPARE_STACK),
            ));
        }
        if !self.sampled && !bounds.sparse {
            limits.push((Resource::Data, 2 * bounds.memory_bytes + SPARE_DATA));
        }
        let within_reach = |(resource, wanted): (Resource, u64)| {
            let ceiling = getrlimit(resource).maximum;
            let current = Some(wanted.min(ceiling.unwrap_or(u64::MAX)));
            // Solutions ask for an unlimited stack, and real judges let them.
            let maximum = if resource == Resource::Stack { ceiling } else { current };
            (resource, Rlimit { current, maximum })
        };
        Plan {
            invocation,
            traced: false,
            arguments: pointers(&mut invocation.arguments.iter()),
            environment: pointers(&mut inherited.chain([&self.temporary_folder])),
            stdio: stdio.map(|file| file.as_raw_fd()),
            limits: limits.into_iter().map(within_reach).collect(),
            complaints: self.complaints.1.as_fd(),
        }
    }

    /// Why the last child could not start, if it could not.
    pub fn complaint(&self) -> Option<io::Error> {
        let mut errno = [0; size_of::<i32>()];
        rustix::io::read(&self.complaints.0, &mut errno).ok()?;
        Some(io::Error::from_raw_os_error(i32::from_ne_bytes(errno)))
    }
}

impl Plan<'_> {
    /// Becomes the program. `confine` applies the platform's guards and says if it could.
    ///
    /// # Safety
    ///
    /// Call it only in a new child: it replaces and closes descriptors that it does not own.
    /// `confine` must be async-signal-safe.
    pub unsafe fn follow(&self, confine: impl FnOnce() -> bool) -> ! {
        // macOS refuses any limit on data.
        let limit = |&(resource, limit): &(Resource, Rlimit)| {
            setrlimit(resource, limit).is_ok() || resource == Resource::Data
        };
        let folder = self.invocation.folder.as_ref();
        // SAFETY: the pointers are NUL-terminated strings, and null-terminated arrays of
        // them, that live as long as the plan. The calls are async-signal-safe, and none
        // writes to memory that the launcher uses, `errno` aside.
        unsafe {
            let ready = (0..).zip(self.stdio).all(|(number, file)| libc::dup2(file, number) >= 0)
                && self.stdio.iter().all(|&file| libc::close(file) == 0)
                && libc::setpgid(0, 0) == 0
                && libc::signal(libc::SIGPIPE, libc::SIG_DFL) != libc::SIG_ERR
                && folder.is_none_or(|folder| libc::chdir(folder.as_ptr()) == 0)
                && self.limits.iter().all(limit)
                && confine();
            if ready {
                libc::execve(self.arguments[0], self.arguments.as_ptr(), self.environment.as_ptr());
            }
            let errno = io::Error::last_os_error().raw_os_error().unwrap_or(0);
            let _ = rustix::io::write(self.complaints, &errno.to_ne_bytes());
            libc::_exit(127)
        }
    }
}
