//! The one place that turns a measurement into a verdict.

use std::fs::File;

use anyhow::Result;

use crate::{
    exec::{self, Exit, Overrun, Usage},
    model::{Finding, Limits, Verdict, milliseconds, words},
    problem::Solution,
};

const STDERR_BYTES: u64 = 16 << 10;
const STDERR_LINES: usize = 8;
const ABORTED: &str = "aborted: a failed check or an uncaught exception";
const SANITIZER_MARKS: [&str; 3] = ["runtime error: ", "Assertion '", "ERROR: AddressSanitizer"];

/// How the run failed, if it did, whatever it printed. Only a clean run's output is checked.
pub fn failure(
    usage: &Usage,
    limits: &Limits,
    solution: &Solution,
    stderr: &File,
) -> Result<Option<Finding>> {
    let (time_limit, memory_limit) =
        (|| words::time(limits.time_ms), || words::memory(limits.memory_kib));
    let cpu = || words::time(milliseconds(usage.cpu));
    let finding = if usage.memory_kib > limits.memory_kib || usage.overrun == Some(Overrun::Memory)
    {
        let message = match usage.overrun {
            Some(Overrun::Memory) => {
                format!("stopped at the memory limit of {}; it may need much more", memory_limit())
            }
            _ => format!(
                "used {}, over the limit of {}",
                words::memory(usage.memory_kib),
                memory_limit()
            ),
        };
        Finding::failure(Verdict::MLE, "memory", message)
    } else if usage.overrun == Some(Overrun::Output) {
        Finding::failure(
            Verdict::OLE,
            "output",
            format!("printed more than the limit of {}", words::size(limits.output_bytes)),
        )
    } else if usage.cpu > limits.time() || usage.overrun == Some(Overrun::Cpu) {
        let verb = if usage.overrun.is_some() { "stopped after" } else { "took" };
        Finding::failure(
            Verdict::TLE,
            "time",
            format!("{verb} {} of CPU time, over the limit of {}", cpu(), time_limit()),
        )
    } else if usage.overrun == Some(Overrun::Idle) {
        let wall = words::time(milliseconds(usage.wall));
        Finding::failure(
            Verdict::TLE,
            "idle",
            format!(
                "idle: stopped by the wall clock after {wall}, having used {} of CPU time",
                cpu()
            ),
        )
    } else if usage.succeeded() {
        return Ok(None);
    } else {
        return crash(usage, limits, solution, &exec::read_tail(stderr, STDERR_BYTES)?);
    };
    with_stderr(finding, stderr).map(Some)
}

fn crash(
    usage: &Usage,
    limits: &Limits,
    solution: &Solution,
    stderr: &[u8],
) -> Result<Option<Finding>> {
    let (program, invocation) = solution.start()?;
    let is_forgiven = matches!(usage.exit, Exit::Status(_))
        && solution.site.as_ref().is_some_and(|site| site.ignores_exit_status);
    let holds = |text: &[u8], mark: &str| memchr::memmem::find(text, mark.as_bytes()).is_some();
    let is_report =
        |line: &&[u8]| program.sanitized && SANITIZER_MARKS.iter().any(|mark| holds(line, mark));
    let report = words::lines(stderr).skip_while(|line| !is_report(line));
    let mut finding = match report.clone().next() {
        // The library has said why already, and the report would only name its own frames.
        Some(first) if holds(first, "AddressSanitizer: ABRT") => {
            let said = memchr::memmem::find(stderr, b"AddressSanitizer").unwrap_or(stderr.len());
            let mut finding = Finding::failure(Verdict::RE, "sanitizer", ABORTED);
            finding.detail.stderr = Some(words::last_lines(&stderr[..said], STDERR_LINES));
            return Ok(Some(finding));
        }
        Some(first) => {
            // The summary has the source line that AddressSanitizer's first line lacks.
            let is_summary = |line: &&[u8]| line.starts_with(b"SUMMARY: Address");
            let summary =
                if holds(first, "Sanitizer") { report.clone().find(is_summary) } else { None };
            Finding::failure(Verdict::RE, "sanitizer", words::head(summary.unwrap_or(first), 300))
        }
        None if program.ran_out_of_memory(stderr) => out_of_memory(limits),
        None if is_forgiven && !program.crashed(stderr)? => return Ok(None),
        None => {
            let meaning = program.exit_meaning(usage.exit).map(|meaning| format!(": {meaning}"));
            let exit = usage.exit.to_string();
            let message = exit.clone() + &meaning.unwrap_or_default();
            let globals = invocation.global_bytes().map(|bytes| bytes as u64);
            let hint = globals.filter(|bytes| bytes >> 10 > limits.memory_kib).map(|bytes| {
                format!(
                    "its global variables take {}, which is over the memory limit",
                    words::size(bytes)
                )
            });
            Finding { hint, ..Finding::failure(Verdict::RE, &exit, message) }
        }
    };
    let shown =
        Some(words::clipped_lines(report.take(STDERR_LINES))).filter(|report| !report.is_empty());
    finding.detail.stderr = Some(shown.unwrap_or_else(|| words::last_lines(stderr, STDERR_LINES)))
        .filter(|text| !text.is_empty());
    Ok(Some(finding))
}

/// Java and Python end with status 0 when only a thread dies, and `main` often runs in one.
pub fn thread_out_of_memory(
    limits: &Limits,
    solution: &Solution,
    stderr: &File,
) -> Result<Option<Finding>> {
    let (program, stderr) = (solution.start()?.0, exec::read_tail(stderr, STDERR_BYTES)?);
    Ok((program.ran_out_of_memory(&stderr) && program.crashed(&stderr)?)
        .then(|| out_of_memory(limits)))
}

fn out_of_memory(limits: &Limits) -> Finding {
    let limit = words::memory(limits.memory_kib);
    Finding::failure(
        Verdict::MLE,
        "memory",
        format!("asked for more memory than the limit of {limit}"),
    )
}

/// Adds the end of what the solution printed on stderr to a failure.
pub fn with_stderr(mut finding: Finding, stderr: &File) -> Result<Finding> {
    if finding.verdict != Verdict::AC && finding.detail.stderr.is_none() {
        let text = words::last_lines(&exec::read_tail(stderr, STDERR_BYTES)?, STDERR_LINES / 2);
        finding.detail.stderr = Some(text).filter(|text| !text.is_empty());
    }
    Ok(finding)
}
