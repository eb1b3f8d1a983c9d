//! Keeps the processes that take turns at one run on one core. Waking a process on another core
//! costs more than a short run does.

use std::sync::LazyLock;

use rustix::{
    process::Pid,
    thread::{CpuSet, sched_getaffinity, sched_setaffinity},
};

/// The cores that this process had before any of its threads was pinned.
static ALLOWED: LazyLock<CpuSet> = LazyLock::new(|| sched_getaffinity(None).unwrap_or_default());

pub fn allowed_cores() -> Vec<usize> {
    (0..CpuSet::MAX_CPU).filter(|&core| ALLOWED.is_set(core)).collect()
}

/// Pins a process, or else the calling thread, to a core, or else frees it. A failure costs
/// only time.
pub fn pin(process: Option<Pid>, core: Option<usize>) {
    let mut cores = *ALLOWED;
    if let Some(core) = core {
        cores.clear();
        cores.set(core);
    }
    let _ = sched_setaffinity(process, &cores);
}
