//! Landlock: a child writes only in its scratch folder, and signals only its own processes.

use std::{
    os::fd::{AsRawFd, OwnedFd},
    path::Path,
};

use landlock::{
    ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules,
};

const CREATE_RULESET_VERSION: u32 = 1;

/// None where the kernel has no Landlock.
pub fn ruleset(scratch: &Path) -> anyhow::Result<Option<OwnedFd>> {
    let writing = AccessFs::from_write(ABI::V3);
    let ruleset = Ruleset::default()
        .handle_access(writing)?
        .scope(Scope::Signal)?
        .create()?
        .add_rules(path_beneath_rules([scratch, Path::new("/dev/null")], writing))?;
    Ok(ruleset.into())
}

/// Each child enters a domain of its own, which puts the launcher out of its reach too.
pub fn restrict_self(ruleset: &OwnedFd) -> bool {
    // SAFETY: the call takes a descriptor and flags, and touches no memory.
    unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) == 0 }
}

pub fn landlock_version() -> libc::c_long {
    // SAFETY: with this flag and a null pointer, the call only returns a number.
    unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, CREATE_RULESET_VERSION)
    }
}
