//! The resource limits that the judge itself was started with, and that its children inherit.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Each with its name, its flag and unit in a shell's `ulimit`, and a value that is enough.
const LIMITS: [(Resource, &str, char, u64, u64); 6] = [
    (Resource::Stack, "stack", 's', 1024, 256 << 20),
    (Resource::As, "address space", 'v', 1024, u64::MAX),
    (Resource::Data, "data", 'd', 1024, 1 << 40),
    (Resource::Nproc, "processes", 'u', 1, 1024),
    (Resource::Fsize, "file size", 'f', 1024, 1 << 30),
    (Resource::Cpu, "CPU time", 't', 1, 600),
];

/// A sentence that names the limits that are low enough to make a right program fail.
pub fn low_limits() -> Option<String> {
    let describe = |(resource, name, flag, unit, enough)| {
        let limit = getrlimit(resource);
        // Each run sets these three for itself, as far as the hard limit allows.
        let binding = match resource {
            Resource::Stack | Resource::Fsize | Resource::Cpu => limit.maximum?,
            _ => limit.current?,
        };
        (binding < enough).then(|| format!("{name} (ulimit -{flag} {})", binding / unit))
    };
    let low: Vec<String> = LIMITS.into_iter().filter_map(describe).collect();
    (!low.is_empty()).then(|| {
        format!(
            "the judge was started with a low limit on {}, which may be the cause",
            low.join(" and ")
        )
    })
}

/// Adds the low limits, if there are any, to a failure to start a process or a thread.
pub fn name_low_limits(error: anyhow::Error) -> anyhow::Error {
    match low_limits() {
        Some(limits) => anyhow::anyhow!("{error:#}; {limits}"),
        None => error,
    }
}

/// Every built program stays open while it is in use, and a large workspace has many.
pub fn allow_many_open_files() {
    let limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.unwrap_or(u64::MAX).min(10_240);
    if limit.current.is_some_and(|current| current < wanted) {
        // On failure the old limit stands, which is enough for all but huge workspaces.
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), ..limit });
    }
}
