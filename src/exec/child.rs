//! What a new process does between its birth and `execve`.

use std::{
    ffi::{CString, c_char},
    io::{self, PipeReader, PipeWriter},
    marker::PhantomData,
    os::fd::{AsRawFd, BorrowedFd, OwnedFd, RawFd},
    ptr,
};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{Bounds, Invocation};

/// Debug text on stderr must not fail a solution whose output limit is small.
const LEAST_FILE_LIMIT: u64 = 64 << 20;
const MOST_SPARE_STACK: u64 = 256 << 20;
const SPARE_DATA: u64 = 1 << 30;

pub fn file_limit(bounds: &Bounds) -> u64 {
    bounds.output_bytes.max(LEAST_FILE_LIMIT)
}

/// Everything is worked out beforehand, because the child may share the launcher's memory
/// and so must not allocate.
pub struct Plan<'a> {
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    folder: *const c_char,
    stdio: [RawFd; 3],
    limits: Vec<(Resource, Rlimit)>,
    complaints: BorrowedFd<'a>,
    borrowed: PhantomData<(&'a Invocation, &'a [OwnedFd])>,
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
        stdio: &'a [OwnedFd; 3],
    ) -> Plan<'a> {
        let pointers = |texts: &mut dyn Iterator<Item = &CString>| {
            texts.map(|text| text.as_ptr()).chain([ptr::null()]).collect()
        };
        let inherited =
            invocation.environment.iter().filter(|entry| !entry.as_bytes().starts_with(b"TMPDIR="));
        // The CPU limit counts whole seconds and can fire early, so it is only a backstop.
        let mut limits = vec![
            (Resource::Fsize, file_limit(bounds) + 1),
            (Resource::Cpu, bounds.cpu.as_secs() + 2),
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
            let limit = Some(wanted.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
            (resource, Rlimit { current: limit, maximum: limit })
        };
        Plan {
            arguments: pointers(&mut invocation.arguments.iter()),
            environment: pointers(&mut inherited.chain([&self.temporary_folder])),
            folder: invocation.folder.as_ref().map_or(ptr::null(), |folder| folder.as_ptr()),
            stdio: stdio.each_ref().map(AsRawFd::as_raw_fd),
            limits: limits.into_iter().map(within_reach).collect(),
            complaints: std::os::fd::AsFd::as_fd(&self.complaints.1),
            borrowed: PhantomData,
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
    pub fn follow(&self, confine: impl FnOnce() -> bool) -> ! {
        // SAFETY: the pointers are NUL-terminated strings, and null-terminated arrays of
        // them, that live as long as the plan. The calls are async-signal-safe, and none
        // writes to memory that the launcher uses, `errno` aside.
        unsafe {
            let ready = (0..).zip(self.stdio).all(|(number, file)| libc::dup2(file, number) >= 0)
                && self.stdio.iter().all(|&file| libc::close(file) == 0)
                && libc::setpgid(0, 0) == 0
                && libc::signal(libc::SIGPIPE, libc::SIG_DFL) != libc::SIG_ERR
                && (self.folder.is_null() || libc::chdir(self.folder) == 0)
                && self.limits.iter().all(|&(resource, limit)| setrlimit(resource, limit).is_ok())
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
