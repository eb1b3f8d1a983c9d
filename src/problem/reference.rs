//! The solution that gives answers.

use std::{
    fs::{self, File},
    io::Seek,
};

use anyhow::{Result, bail};

use super::{Fed, Feed, Talk, talk};
use crate::{
    check::{Helper, Input, Referee},
    exec::{self, Usage},
    files::Content,
    model::{Limits, Verdict, milliseconds},
    pool::Worker,
};

pub struct Reference {
    pub helper: Helper,
    feed: Feed,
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
    pub has_typo: bool,
}

impl Reference {
    /// Where the problem has files, the reference may use those or stdin and stdout.
    pub(super) fn new(helper: Helper, mut feed: Feed) -> Self {
        if let Feed::Files(files) = &mut feed {
            files.optional = true;
        }
        Self { helper, feed }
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
        if let Feed::Interactor(interactor) = &self.feed {
            return self.answer_in(talk(interactor, program.guard, call, input, worker)?);
        }
        let Fed { run, mut stdin, misuse, .. } = worker.helper.confirmed(
            program.guard,
            |launcher| Fed::run(self.feed.files(), program, call, input, launcher, &worker.cancel),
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
            false => Err(self.unanswered(&run.usage, &run.stderr)?),
        };
        worker.helper.recycle([stdin, run.stdout, run.stderr])?;
        Ok(outcome)
    }

    /// The answer is the output file that the interactor writes of the talk.
    fn answer_in(&self, talk: Talk) -> Result<Result<Answered, Unanswered>> {
        if !talk.usage.succeeded() && !talk.interactor_failed_first {
            return self.unanswered(&talk.usage, &talk.stderr).map(Err);
        }
        if talk.ruling.verdict != Verdict::AC {
            let (name, why) = (&self.helper.name, talk.ruling.message.unwrap_or_default());
            let message = format!(
                "{name} gets {} from the interactor: {why}\nIf the interactor decides alone, \
                 leave the reference out, or write `checker: none`.",
                talk.ruling.verdict
            );
            return Ok(Err(Unanswered { message, was_stopped: false, has_typo: false }));
        }
        let text = fs::read(talk.scratch.join(Referee::OUTPUT_FILE)).unwrap_or_default().into();
        Ok(Ok(Answered { text, cpu_ms: milliseconds(talk.usage.cpu), has_read_stdin: true }))
    }

    fn unanswered(&self, usage: &Usage, stderr: &File) -> Result<Unanswered> {
        let message = self.helper.failure(usage, stderr)?;
        let has_typo = self.helper.has_typo(usage, stderr)?;
        Ok(Unanswered { message, was_stopped: usage.overrun.is_some(), has_typo })
    }

    pub fn answer(&self, input: &Input, worker: &mut Worker) -> Result<Content> {
        match self.try_answer(input, f64::INFINITY, worker)? {
            Ok(answered) => Ok(answered.text),
            Err(unanswered) => bail!(unanswered.message),
        }
    }
}
