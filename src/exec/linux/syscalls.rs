//! Seccomp: the calls that reach past a child and that Landlock does not cover. The filter is
//! installed once, in the launcher, and costs its children nothing.

use std::collections::BTreeMap;

use anyhow::Result;
use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen as Width, SeccompCmpOp as Test, SeccompCondition,
    SeccompFilter, SeccompRule, TargetArch,
};

use crate::exec::Guard;

/// Newer than `libc`'s tables; the numbers are the same on every architecture.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;

const REFUSED: &[c_long] = &[
    // The network, and a way to make calls that no filter sees.
    SYS_socket,
    SYS_io_uring_setup,
    // A file's metadata, and its length on kernels whose Landlock misses that.
    SYS_fchmod,
    SYS_fchmodat,
    FCHMODAT2,
    SYS_fchown,
    SYS_fchownat,
    SYS_utimensat,
    SYS_setxattr,
    SYS_lsetxattr,
    SYS_fsetxattr,
    SETXATTRAT,
    SYS_removexattr,
    SYS_lremovexattr,
    SYS_fremovexattr,
    REMOVEXATTRAT,
    FILE_SETATTR,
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
    SYS_pidfd_send_signal,
    // Its flags are out of a filter's sight; C libraries fall back to `clone`.
    SYS_clone3,
];

#[cfg(target_arch = "x86_64")]
const REFUSED_OLD_FORMS: &[c_long] =
    &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
#[cfg(target_arch = "x86_64")]
const FORKS: &[c_long] = &[SYS_fork, SYS_vfork];
#[cfg(not(target_arch = "x86_64"))]
const REFUSED_OLD_FORMS: &[c_long] = &[];
#[cfg(not(target_arch = "x86_64"))]
const FORKS: &[c_long] = &[];

fn architecture() -> Option<TargetArch> {
    std::env::consts::ARCH.try_into().ok()
}

pub fn is_available() -> bool {
    // SAFETY: the call takes no pointer and only returns the current mode.
    architecture().is_some() && unsafe { prctl(PR_GET_SECCOMP) } >= 0
}

pub fn install(guard: Guard, password: u64) -> Result<()> {
    let Some(architecture) = architecture().filter(|_| is_available()) else { return Ok(()) };
    let when = |argument, test, value: u32| {
        SeccompCondition::new(argument, Width::Dword, test, value.into())
    };
    let any_of = |argument, values: &[u32]| -> Result<Vec<SeccompRule>> {
        values
            .iter()
            .map(|&value| Ok(SeccompRule::new(vec![when(argument, Test::Eq, value)?])?))
            .collect()
    };
    let mut rules: BTreeMap<i64, Vec<SeccompRule>> = BTreeMap::new();
    let forks = if guard == Guard::Full { FORKS } else { &[] };
    rules.extend(
        [REFUSED, REFUSED_OLD_FORMS, forks].concat().into_iter().map(|call| (call, Vec::new())),
    );
    rules.insert(SYS_ioctl, any_of(1, &[FS_IOC_SETFLAGS as u32])?);
    rules.insert(SYS_prlimit64, vec![SeccompRule::new(vec![when(0, Test::Ne, 0)?])?]);
    if super::files::landlock_version() < 6 {
        // Without Landlock's signal scope, shield at least the harness and this launcher.
        // SAFETY: these calls take no pointer and only return ids.
        let (launcher, harness, group) = unsafe { (getpid(), getppid(), getpgid(getppid())) };
        let shielded = [-1, launcher, -launcher, harness, -group].map(i32::cast_unsigned);
        for call in [SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo] {
            rules.insert(call, any_of(0, &shielded)?);
        }
    }
    if guard == Guard::Full {
        let new_process = when(0, Test::MaskedEq(CLONE_THREAD as u64), 0)?;
        let not_the_launcher = SeccompCondition::new(2, Width::Qword, Test::Ne, password)?;
        rules.insert(SYS_clone, vec![SeccompRule::new(vec![new_process, not_the_launcher])?]);
    }
    // ENOSYS is the one error on which a library retries `clone3` as `clone`.
    let refusal = SeccompAction::Errno(ENOSYS as u32);
    let program: BpfProgram =
        SeccompFilter::new(rules, SeccompAction::Allow, refusal, architecture)?.try_into()?;
    Ok(seccompiler::apply_filter(&program)?)
}
