//! The solution that gives answers.

use std::io::Seek;

use anyhow::{Result, bail};

use super::Fed;
use crate::{
    check::{Helper, Input},
    exec,
    files::Content,
    model::{Limits, milliseconds},
    pool::Worker,
    workspace::Files,
};

pub struct Reference {
    pub helper: Helper,
    files: Option<Files>,
}

pub struct Answered {
    pub text: Content,
    pub cpu_ms: f64,
    /// A program may also get at its input in ways that do not show.
    pub has_read_stdin: bool,
}

/// Why the reference gave no answer to an input.
pub struct Unanswered {
    pub message: String,
    /// It was stopped at a limit, so it may be right and only too slow.
    pub was_stopped: bool,
}

impl Reference {
    /// Where the problem has files, the reference may use those or stdin and stdout.
    pub(super) fn new(helper: Helper, files: Option<Files>) -> Self {
        Self { helper, files: files.map(|files| Files { optional: true, ..files }) }
    }

    /// The answer, if it comes within `time_ms`.
    pub fn try_answer(
        &self,
        input: &Input,
        time_ms: f64,
        worker: &mut Worker,
    ) -> Result<Result<Answered, Unanswered>> {
        let Helper { name, program, limits, .. } = &self.helper;
        let bounds = program.bounds(&Limits { time_ms: time_ms.min(limits.time_ms), ..*limits });
        let call = (&program.invocation(limits)?, bounds);
        let Fed { run, mut stdin, misuse, .. } = worker.helper.confirmed(
            program.guard,
            |launcher| {
                Fed::run(self.files.as_ref(), program, call, input, launcher, &worker.cancel)
            },
            |Fed { run, .. }| {
                run.usage.parked && !run.usage.succeeded() && run.usage.overrun.is_none()
            },
        )?;
        if let Some(misuse) = misuse {
            bail!("{name} gives no answer: {misuse}");
        }
        let outcome = match run.usage.succeeded() {
            true => Ok(Answered {
                text: exec::read_part(&run.stdout, 0, u64::MAX)?.into(),
                cpu_ms: milliseconds(run.usage.cpu),
                has_read_stdin: stdin.stream_position()? > 0,
            }),
            false => Err(Unanswered {
                message: self.helper.failure(&run.usage, &run.stderr)?,
                was_stopped: run.usage.overrun.is_some(),
            }),
        };
        worker.helper.recycle([stdin, run.stdout, run.stderr])?;
        Ok(outcome)
    }

    pub fn answer(&self, input: &Input, worker: &mut Worker) -> Result<Content> {
        match self.try_answer(input, f64::INFINITY, worker)? {
            Ok(answered) => Ok(answered.text),
            Err(unanswered) => bail!(unanswered.message),
        }
    }
}
