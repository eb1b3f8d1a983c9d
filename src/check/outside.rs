//! Checkers and interactors written for other tools, called by their conventions.

use std::{
    fs::{self, File},
    io::{self, Read, Seek},
    path::Path,
    time::Duration,
};

use anyhow::{Context, Result};

use super::{
    Helper, Input,
    helper::{MESSAGE_BYTES, MESSAGE_LINES},
};
use crate::{
    exec::{self, Bounds, Cancel, Exit, Invocation, Slot, Usage},
    files::Content,
    model::{Finding, Verdict, words},
};

const TESTLIB_POINTS: i32 = 7;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub enum Convention {
    Testlib,
    Kattis,
}

/// A helper that gives verdicts.
pub struct Referee {
    pub helper: Helper,
    pub convention: Convention,
    pub flags: Vec<String>,
}

impl Referee {
    /// What a testlib program reads, or as an interactor writes, as the solution's output.
    pub const OUTPUT_FILE: &str = "output";

    /// Puts the case's files in the folder where the referee will run, and gives its call.
    pub fn prepare(
        &self,
        input: &Input,
        answer: Option<&Content>,
        scratch: &Path,
    ) -> Result<Invocation> {
        write(&scratch.join("input"), input.text.open()?)?;
        write(&scratch.join("answer"), answer.unwrap_or(&Vec::new().into()).open()?)?;
        let files = match self.convention {
            Convention::Testlib => ["input", Self::OUTPUT_FILE, "answer"],
            Convention::Kattis => {
                fs::create_dir(scratch.join("feedback"))?;
                ["input", "answer", "feedback/"]
            }
        };
        let mut invocation = self.helper.program.invocation(&self.helper.limits)?;
        files.iter().try_for_each(|file| invocation.argument(scratch.join(file)))?;
        self.flags.iter().try_for_each(|flag| invocation.argument(flag))?;
        Ok(invocation)
    }

    /// An interactor spends most of its time waiting for the solution.
    pub fn bounds_beside(&self, solution: &Bounds) -> Bounds {
        let bounds = self.helper.bounds();
        Bounds { idle: solution.idle + solution.cpu + Duration::from_secs(2), ..bounds }
    }

    /// The verdict of a referee that has ended.
    pub fn finding(&self, usage: &Usage, stderr: &File, scratch: &Path) -> Result<Finding> {
        let opening = exec::read_part(stderr, 0, 32)?;
        let verdict = match (self.convention, usage.exit) {
            _ if usage.overrun.is_some() => Verdict::JE,
            // testlib exits with the score here, so a score of 0 would look like success.
            (Convention::Testlib, Exit::Status(_)) if opening.starts_with(b"partially correct") => {
                Verdict::WA
            }
            (Convention::Testlib, Exit::Status(TESTLIB_POINTS))
                if opening.starts_with(b"points") =>
            {
                let message = format!(
                    "{} gives points, and only pass or fail can be judged",
                    self.helper.name
                );
                return Ok(Finding::failure(Verdict::JE, "points", message));
            }
            (Convention::Testlib, Exit::Status(0)) | (Convention::Kattis, Exit::Status(42)) => {
                Verdict::AC
            }
            (Convention::Testlib, Exit::Status(1)) | (Convention::Kattis, Exit::Status(43)) => {
                Verdict::WA
            }
            // testlib's own, its "dirt" after the answer, and its unexpected end of file.
            (Convention::Testlib, Exit::Status(2 | 4 | 8)) => Verdict::PE,
            _ => Verdict::JE,
        };
        if verdict == Verdict::AC {
            return Ok(Finding::default());
        }
        if verdict == Verdict::JE
            || self.helper.program.crashed(&exec::read_tail(stderr, MESSAGE_BYTES)?)?
        {
            return Ok(Finding::failure(
                Verdict::JE,
                "referee",
                self.helper.failure(usage, stderr)?,
            ));
        }
        let feedback = File::open(scratch.join("feedback/judgemessage.txt"))
            .ok()
            .filter(|file| file.metadata().is_ok_and(|file| file.len() > 0));
        let said = words::last_lines(
            &exec::read_tail(feedback.as_ref().unwrap_or(stderr), MESSAGE_BYTES)?,
            MESSAGE_LINES,
        );
        let message = if said.is_empty() {
            format!("{} rejected the output", self.helper.name)
        } else {
            said
        };
        Ok(Finding::failure(verdict, "rejected", message))
    }

    pub(super) fn check(
        &self,
        input: &Input,
        output: &File,
        slot: &mut Slot,
        cancel: &Cancel,
    ) -> Result<Finding> {
        let finding = self.ask(input, input.answer.as_ref(), output, slot, cancel)?;
        if input.answer.is_some() || finding.verdict == Verdict::JE {
            return Ok(finding);
        }
        // Some checkers need no answer. One that does gives itself away by accepting silence,
        // or by changing its mind when the output is offered as the answer.
        let printed = exec::read_part(output, 0, u64::MAX)?;
        let needs_answer = match finding.verdict {
            Verdict::AC => printed.trim_ascii().is_empty(),
            _ => {
                self.ask(input, Some(&printed.into()), output, slot, cancel)?.verdict == Verdict::AC
            }
        };
        let missing = || {
            format!("{} compares with an answer, and this case has no .ans file", self.helper.name)
        };
        Ok(if needs_answer {
            Finding::failure(Verdict::JE, "no answer", missing())
        } else {
            finding
        })
    }

    fn ask(
        &self,
        input: &Input,
        answer: Option<&Content>,
        mut output: &File,
        slot: &mut Slot,
        cancel: &Cancel,
    ) -> Result<Finding> {
        let launcher = slot.ready(self.helper.program.guard)?;
        let scratch = launcher.scratch().to_owned();
        let invocation = self.prepare(input, answer, &scratch)?;
        output.rewind()?;
        if self.convention == Convention::Testlib {
            write(&scratch.join(Self::OUTPUT_FILE), output)?;
        }
        let run = launcher.capture(&invocation, self.helper.bounds(), output, cancel)?;
        self.finding(&run.usage, &run.stderr, &scratch)
    }
}

fn write(path: &Path, mut content: impl Read) -> Result<()> {
    let written = File::create(path).and_then(|mut file| io::copy(&mut content, &mut file));
    written.map(drop).with_context(|| format!("cannot write {}", path.display()))
}
