//! Landlock: a child writes only in its scratch folder, reads all but what is hidden, and
//! signals only its own processes.
//!
//! Landlock can only allow. To hide a path, everything beside it and beside each folder above
//! it is allowed by name.

use std::{
    collections::{BTreeSet, VecDeque},
    ffi::OsString,
    fs,
    ops::Bound,
    os::{
        fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd},
        unix::fs::MetadataExt,
    },
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use landlock::{
    ABI, AccessFs, PathBeneath, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, Scope,
    path_beneath_rules,
};
use rustix::fs::{Mode, OFlags};

use crate::exec::request::{SCRATCH_PREFIX, Visibility};

const CREATE_RULESET_VERSION: u32 = 1;
const SYSTEM_FOLDERS: [&str; 5] = ["/dev", "/etc", "/proc", "/sys", "/usr"];
/// Each takes a descriptor.
const MOST_KEPT: usize = 32;

/// The rulesets that one launcher has used lately, the newest first.
pub struct Rulesets {
    scratch: PathBuf,
    kept: VecDeque<Kept>,
}

struct Kept {
    visibility: Arc<Visibility>,
    ruleset: OwnedFd,
    /// Rules hold on to files, not names, so they are out of date when one of these changes.
    stamps: Vec<(PathBuf, Stamp)>,
}

type Stamp = Option<(u64, i64, i64)>;

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).ok().map(|file| (file.ino(), file.mtime(), file.mtime_nsec()))
}

impl Rulesets {
    /// None where the kernel has no Landlock.
    pub fn new(scratch: &Path) -> Result<Option<Self>> {
        let scratch = scratch.canonicalize()?;
        Ok((landlock_version() > 0).then(|| Self { scratch, kept: VecDeque::new() }))
    }

    pub fn get(&mut self, visibility: &Arc<Visibility>) -> Result<BorrowedFd<'_>> {
        let position = self.kept.iter().position(|kept| kept.visibility == *visibility);
        let kept = match position.and_then(|position| self.kept.remove(position)) {
            Some(kept) if kept.stamps.iter().all(|(path, then)| stamp(path) == *then) => kept,
            _ => self.make(visibility)?,
        };
        self.kept.truncate(MOST_KEPT - 1);
        self.kept.push_front(Kept { visibility: visibility.clone(), ..kept });
        Ok(self.kept[0].ruleset.as_fd())
    }

    fn make(&self, visibility: &Arc<Visibility>) -> Result<Kept> {
        let resolved = |paths: &[OsString]| -> BTreeSet<PathBuf> {
            paths.iter().filter_map(|path| fs::canonicalize(path).ok()).collect()
        };
        let hides = !visibility.hidden.is_empty();
        let mut access = AccessFs::from_write(ABI::V3);
        if hides {
            access |= AccessFs::ReadFile;
        }
        let ruleset = Ruleset::default()
            .handle_access(access)?
            .scope(Scope::Signal)?
            .create()?
            .add_rules(path_beneath_rules([&self.scratch, Path::new("/dev/null")], access))?;
        let mut reading =
            Reading { ruleset, hidden: resolved(&visibility.hidden), stamps: Vec::new() };
        if hides {
            // This puts its neighbours on the way, and they hold other runs' answers.
            reading.hidden.insert(self.scratch.clone());
            let tops: &[&str] = if visibility.system_only { &SYSTEM_FOLDERS } else { &["/"] };
            tops.iter().for_each(|top| reading.allow(top.as_ref()));
            for path in resolved(&visibility.revealed) {
                reading.stamps.push((path.clone(), stamp(&path)));
                reading.allow(&path);
            }
        }
        let ruleset = Option::from(reading.ruleset).context("Landlock gave no ruleset")?;
        Ok(Kept { visibility: visibility.clone(), ruleset, stamps: reading.stamps })
    }
}

/// The rules for reading, while they are being made.
struct Reading {
    ruleset: RulesetCreated,
    hidden: BTreeSet<PathBuf>,
    stamps: Vec<(PathBuf, Stamp)>,
}

impl Reading {
    /// Allows all at and under the path, except what is hidden.
    fn allow(&mut self, path: &Path) {
        let mut from_here = self.hidden.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
        match from_here.next() {
            Some(hidden) if hidden == path => {}
            Some(hidden) if hidden.starts_with(path) => {
                // A folder that cannot be listed is still passed through.
                let mut entries: BTreeSet<PathBuf> = [hidden]
                    .into_iter()
                    .chain(from_here)
                    .map_while(|hidden| {
                        Some(path.join(hidden.strip_prefix(path).ok()?.iter().next()?))
                    })
                    .collect();
                self.stamps.push((path.to_owned(), stamp(path)));
                for entry in fs::read_dir(path).into_iter().flatten().flatten() {
                    if !entry.file_name().as_encoded_bytes().starts_with(SCRATCH_PREFIX.as_bytes())
                    {
                        entries.insert(entry.path());
                    }
                }
                entries.iter().for_each(|entry| self.allow(entry));
            }
            _ => {
                // A link is not followed: the place that it leads to has a rule of its own.
                let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
                if let Ok(file) = rustix::fs::open(path, flags, Mode::empty()) {
                    // The kernel takes no rule for its own internal files, and guards none.
                    let _ =
                        (&mut self.ruleset).add_rule(PathBeneath::new(file, AccessFs::ReadFile));
                }
            }
        }
    }
}

/// Each child enters a domain of its own, which puts the launcher out of its reach too.
pub fn restrict_self(ruleset: BorrowedFd<'_>) -> bool {
    // SAFETY: the call takes a descriptor and flags, and touches no memory.
    unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) == 0 }
}

pub fn landlock_version() -> libc::c_long {
    // SAFETY: with this flag and a null pointer, the call only returns a number.
    unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, CREATE_RULESET_VERSION)
    }
}
