//! Seccomp: the calls that reach past a child and that Landlock does not cover. The filter is
//! installed once, in the launcher, and costs its children nothing.

use std::{
    hash::{BuildHasher, RandomState},
    io,
    sync::LazyLock,
};

use libc::*;

use super::filter::{self, Rules, Test};
use crate::exec::request::Guard;

/// A random number that the launcher passes in a spare argument. It lets the launcher's own
/// `clone` and `ptrace` through the filter that its children inherit. The top bit keeps it
/// from being an address in any process.
pub fn exemption() -> u64 {
    static NUMBER: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(0) | 1 << 63 | 1);
    *NUMBER
}

/// Makes a request that takes no address, or whose address the kernel ignores.
///
/// # Safety
///
/// Where the request takes `data` as a pointer, it must be valid for that request.
pub unsafe fn ptrace(request: c_long, process: pid_t, data: usize) -> io::Result<()> {
    // SAFETY: left to the caller.
    match unsafe { syscall(SYS_ptrace, request, process, 0usize, data, 0usize, exemption()) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// The numbers of the guarded calls in one calling convention.
struct Convention {
    /// From `linux/audit.h`.
    architecture: u32,
    refused: &'static [&'static [c_long]],
    forks: &'static [c_long],
    signals: [c_long; 5],
    /// Each with the position of its flags.
    opens: &'static [(c_long, u32)],
    clone: c_long,
    ioctl: c_long,
    prlimit: c_long,
}

/// These have the same numbers in every convention.
const REFUSED_EVERYWHERE: &[c_long] = &[
    // A way to make calls that no filter sees.
    SYS_io_uring_setup,
    SYS_pidfd_send_signal,
    // Their flags are out of a filter's sight; C libraries fall back to the older calls.
    SYS_clone3,
    SYS_openat2,
    // fchmodat2, setxattrat, removexattrat and file_setattr are newer than `libc`'s tables.
    452,
    463,
    466,
    469,
];

const REFUSED: &[c_long] = &[
    SYS_socket,
    // A file's metadata, and its length on kernels whose Landlock misses that.
    SYS_fchmod,
    SYS_fchmodat,
    SYS_fchown,
    SYS_fchownat,
    SYS_utimensat,
    SYS_setxattr,
    SYS_lsetxattr,
    SYS_fsetxattr,
    SYS_removexattr,
    SYS_lremovexattr,
    SYS_fremovexattr,
    SYS_truncate,
    // Objects that outlive a process.
    SYS_shmget,
    SYS_semget,
    SYS_msgget,
    SYS_mq_open,
    SYS_add_key,
    // Other processes.
    SYS_ptrace,
    SYS_process_vm_writev,
];

/// What the 64-bit conventions have in common.
const GENERIC: Convention = Convention {
    architecture: 0,
    refused: &[REFUSED],
    forks: &[],
    signals: [SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo],
    opens: &[(SYS_openat, 2)],
    clone: SYS_clone,
    ioctl: SYS_ioctl,
    prlimit: SYS_prlimit64,
};

/// The launcher's own convention comes first.
const CONVENTIONS: &[Convention] = &[
    #[cfg(target_arch = "aarch64")]
    Convention { architecture: 0xc000_00b7, ..GENERIC },
    #[cfg(target_arch = "riscv64")]
    Convention { architecture: 0xc000_00f3, ..GENERIC },
    #[cfg(target_arch = "x86_64")]
    Convention {
        architecture: 0xc000_003e,
        refused: &[
            REFUSED,
            &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat],
        ],
        forks: &[SYS_fork, SYS_vfork],
        opens: &[(SYS_open, 1), (SYS_openat, 2)],
        ..GENERIC
    },
    // Programs built with `-m32`. The numbers are from `asm/unistd_32.h`.
    #[cfg(target_arch = "x86_64")]
    Convention {
        architecture: 0x4000_0003,
        refused: &[
            &[102, 359],                        // socketcall, socket
            &[15, 94, 306],                     // chmod and its kin
            &[16, 95, 182, 198, 207, 212, 298], // chown and its kin
            &[30, 271, 299, 320, 412],          // utime and its kin
            &[226, 227, 228, 235, 236, 237],    // setxattr, removexattr and their kin
            &[92, 193],                         // truncate, truncate64
            &[117, 393, 395, 399, 277, 286],    // ipc, semget, shmget, msgget, mq_open, add_key
            &[26, 348],                         // ptrace, process_vm_writev
        ],
        forks: &[2, 190],
        signals: [37, 238, 270, 178, 335],
        opens: &[(5, 1), (295, 2)],
        clone: 120,
        ioctl: 54,
        prlimit: 340,
    },
];

pub fn is_available() -> bool {
    // SAFETY: the call takes no pointer and only returns the current mode.
    !CONVENTIONS.is_empty() && unsafe { prctl(PR_GET_SECCOMP) } >= 0
}

pub fn install(guard: Guard) -> io::Result<()> {
    if !is_available() {
        return Ok(());
    }
    let conventions = CONVENTIONS.iter().enumerate().map(|(index, convention)| {
        let mut rules = Rules::default();
        if index == 0 {
            rules.allow(SYS_clone, &Test::equal_wide(2, exemption()));
            rules.allow(SYS_ptrace, &Test::equal_wide(5, exemption()));
        } else {
            rules.allow(convention.clone, &[Test::equal(2, exemption() as u32)]);
        }
        convention.restrict(guard, &mut rules);
        (convention.architecture, rules)
    });
    filter::install(conventions.collect())
}

impl Convention {
    fn restrict(&self, guard: Guard, rules: &mut Rules) {
        // Before Linux 6.2, Landlock lets a file that is not opened for writing be emptied.
        for &(call, flags) in self.opens {
            for mode in [O_RDONLY, O_WRONLY | O_RDWR] {
                let (mask, value) = (O_WRONLY | O_RDWR | O_TRUNC, mode | O_TRUNC);
                rules.refuse(call, &[Test::bits(flags, mask as u32, value as u32)]);
            }
            rules.allow(call, &[]);
        }
        for request in [FS_IOC_SETFLAGS, FS_IOC32_SETFLAGS] {
            rules.refuse(self.ioctl, &[Test::equal(1, request as u32)]);
        }
        rules.allow(self.prlimit, &[Test::equal(0, 0)]);
        rules.refuse(self.prlimit, &[]);
        for &call in self.refused.iter().copied().flatten().chain(REFUSED_EVERYWHERE) {
            rules.refuse(call, &[]);
        }
        if guard == Guard::Full {
            let thread = CLONE_THREAD as u32;
            rules.refuse(self.clone, &[Test::bits(0, thread, 0)]);
            self.forks.iter().for_each(|&call| rules.refuse(call, &[]));
        }
        if super::files::landlock_version() < 6 {
            // Without Landlock's signal scope, shield at least the harness and this launcher.
            // SAFETY: these calls take no pointer and only return ids.
            let (launcher, harness, group) = unsafe { (getpid(), getppid(), getpgid(getppid())) };
            for call in self.signals {
                for shielded in [-1, launcher, -launcher, harness, -group] {
                    rules.refuse(call, &[Test::equal(0, shielded.cast_unsigned())]);
                }
            }
        }
    }
}
