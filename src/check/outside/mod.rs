//! Checkers and interactors written for other tools, called by their conventions.

mod ruling;

use std::{
    fs::{self, File},
    io::{self, Read, Seek},
    path::Path,
    sync::atomic::{AtomicBool, Ordering},
};

use anyhow::{Context, Result};

use super::{
    Checker, Helper, Input, Options,
    helper::{MESSAGE_BYTES, MESSAGE_LINES},
    text,
};
use crate::{
    exec::{self, Exit, Invocation, Launcher, Usage},
    files::{self, Content},
    model::{Finding, Fingerprint, Verdict, words},
    pool::Worker,
    workspace::config::{Convention, PerCase, PointScale},
};
use ruling::{FEEDBACK_FOLDER, Fault, LEMON_FILES, Ruling, Statement};

/// Twice the longest message that testlib prints, so that its opening words are read.
const STATEMENT_BYTES: u64 = 64 << 10;
/// An answer that hardly any output matches.
const DECOY_ANSWER: &[u8] = b"918273645\n";
const DENIALS: [(&str, &str); 3] = [("NO", "YES"), ("No", "Yes"), ("no", "yes")];
/// These make testlib write its report as XML, which alone holds the verdict.
const TESTLIB_XML_FLAG: &str = "-appes";
const TESTLIB_OPTIONS: [&str; 2] = ["--testset", "--group"];

/// A helper that gives verdicts.
pub struct Referee {
    pub helper: Helper,
    pub convention: Convention,
    pub flags: PerCase<Vec<String>>,
    pub scale: PointScale,
    pub source: SourceFacts,
    /// As an interactor, it leaves an output for the default checker.
    pub is_followed_by_default: bool,
    /// It has written such a file for an input that had no answer.
    pub left_output: AtomicBool,
}

/// What a referee's source shows about how it is to be called.
#[derive(Clone, Copy, Default)]
pub struct SourceFacts {
    is_testlib_itself: bool,
    /// testlib makes the output file even for an interactor that never writes to it.
    never_writes_output: bool,
}

impl SourceFacts {
    pub fn of(source: &str) -> Self {
        let is_interactor = source.contains("registerInteraction");
        Self {
            is_testlib_itself: is_interactor || source.contains("registerTestlibCmd"),
            never_writes_output: is_interactor
                && !source.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| word == "tout"),
        }
    }
}

/// The files of one call, as the referee sees them.
#[derive(Clone, Copy)]
struct Call<'a> {
    input: &'a Input,
    answer: Option<&'a Content>,
    flags: &'a [String],
}

impl Referee {
    /// What a testlib program reads, or as an interactor writes, as the solution's output.
    pub const OUTPUT_FILE: &str = "output";

    pub fn fingerprint(&self) -> Fingerprint {
        let call = (self.convention, &self.flags, self.scale, self.is_followed_by_default);
        Fingerprint::joined("referee", &[&self.helper.fingerprint], &call)
    }

    /// Whether an interactor may write a file that is compared with the answer by default.
    pub fn may_leave_output(&self) -> bool {
        self.is_followed_by_default && !self.source.never_writes_output
    }

    pub fn has_left_output(&self) -> bool {
        self.left_output.load(Ordering::Relaxed)
    }

    fn call<'a>(&'a self, input: &'a Input) -> Call<'a> {
        Call { input, answer: input.answer.as_ref(), flags: self.flags.of(input.case.as_deref()) }
    }

    /// Puts the case's files in the folder where an interactor will run, and gives its call.
    pub fn prepare(
        &self,
        input: &Input,
        answer: Option<&Content>,
        scratch: &Path,
    ) -> Result<Invocation> {
        self.invocation(Call { answer, ..self.call(input) }, scratch)
    }

    fn invocation(&self, call: Call<'_>, scratch: &Path) -> Result<Invocation> {
        write(&scratch.join("input"), call.input.text.open()?)?;
        write(&scratch.join("answer"), call.answer.unwrap_or(&Vec::new().into()).open()?)?;
        let files: &[&str] = match self.convention {
            Convention::Testlib | Convention::Lemon => &["input", Self::OUTPUT_FILE, "answer"],
            Convention::Cms | Convention::Hustoj => &["input", "answer", Self::OUTPUT_FILE],
            Convention::Qduoj => &["input", Self::OUTPUT_FILE],
            Convention::Syzoj => &[],
            Convention::Kattis => {
                fs::create_dir(scratch.join(FEEDBACK_FOLDER))?;
                &["input", "answer", FEEDBACK_FOLDER]
            }
        };
        let mut invocation = self.helper.program.invocation(&self.helper.limits)?;
        files.iter().try_for_each(|file| invocation.argument(scratch.join(file)))?;
        if self.convention == Convention::Lemon {
            invocation.argument(ruling::lemon_points(call.input.worth).to_string())?;
            LEMON_FILES.iter().try_for_each(|file| invocation.argument(scratch.join(file)))?;
        }
        call.flags.iter().try_for_each(|flag| invocation.argument(flag))?;
        if self.source.is_testlib_itself && self.report_arguments(call).len() == 1 {
            invocation.argument(TESTLIB_XML_FLAG)?;
        }
        Ok(invocation)
    }

    /// The flags that testlib has no option for. It takes the first as the name of a report file.
    fn report_arguments<'a>(&self, call: Call<'a>) -> Vec<&'a String> {
        let is_option = |place: usize| TESTLIB_OPTIONS.contains(&call.flags[place].as_str());
        let is_free = |&place: &usize| {
            self.convention == Convention::Testlib
                && !is_option(place)
                && !is_option(place.saturating_sub(1))
        };
        (0..call.flags.len()).filter(is_free).map(|place| &call.flags[place]).collect()
    }

    /// The verdict of an interactor that has ended.
    pub fn ruling(
        &self,
        input: &Input,
        usage: &Usage,
        stderr: &File,
        scratch: &Path,
    ) -> Result<Finding> {
        let finding = self.read(self.call(input), usage, ("", stderr), scratch)?;
        Ok(finding.unwrap_or_else(|| {
            self.fault("took `checker_flags` as its report file, which hides its verdict")
        }))
    }

    /// The verdict on a solution that ended well, given the interactor's.
    pub fn conclude(
        &self,
        ruling: Finding,
        checker: Option<&Checker>,
        input: &Input,
        scratch: &Path,
        worker: &mut Worker,
    ) -> Result<Finding> {
        let output = File::open(scratch.join(Self::OUTPUT_FILE));
        match (checker, &input.answer, output) {
            _ if ruling.verdict != Verdict::AC => Ok(ruling),
            (Some(checker), _, output) => {
                let output = output.or_else(|_| exec::memory_file())?;
                checker.check(input, &output, Options::default(), worker)
            }
            (None, Some(answer), Ok(output))
                if self.is_followed_by_default
                    && !(self.source.never_writes_output && output.metadata()?.len() == 0) =>
            {
                let mut finding = text::compare(&text::Rule::default(), answer, &output)?;
                if finding.verdict != Verdict::AC {
                    let hint = "the interactor's output file was compared with the answer; \
                                if the interactor judges alone, write `checker: none`";
                    finding.hint = Some(hint.to_owned());
                }
                Ok(finding)
            }
            (None, None, Ok(output)) if self.may_leave_output() && output.metadata()?.len() > 0 => {
                self.left_output.store(true, Ordering::Relaxed);
                Ok(ruling)
            }
            _ => Ok(ruling),
        }
    }

    fn fault(&self, what: &str) -> Finding {
        Finding::failure(Verdict::JE, "referee", format!("{} {what}", self.helper.name))
    }

    /// None if the verdict went to a report file that does not hold all of it.
    fn read(
        &self,
        call: Call<'_>,
        usage: &Usage,
        (stdout, stderr): (&str, &File),
        scratch: &Path,
    ) -> Result<Option<Finding>> {
        let failed = || -> Result<_> {
            Ok(Some(Finding::failure(Verdict::JE, "referee", self.helper.failure(usage, stderr)?)))
        };
        let (None, Exit::Status(status)) = (usage.overrun, usage.exit) else { return failed() };
        let file = |name: &str| {
            let path = scratch.join(name);
            files::require_file(&path, u64::MAX).ok()?;
            last_words(&File::open(path).ok()?).ok()
        };
        let mut said = last_words(stderr)?;
        if let Some(name) = self.report_arguments(call).first()
            && Path::new(name).is_relative()
            && let Some(report) = file(name)
        {
            let Some(words) = ruling::testlib_report(&report) else { return Ok(None) };
            said = words;
        }
        let (worth, scale) = (call.input.worth, self.scale);
        let statement = Statement { status, stdout, stderr: &said, file: &file, worth, scale };
        let Ruling { verdict, share, message } = match statement.ruling(self.convention) {
            Ok(ruling) => ruling,
            Err(Fault::Status) => return failed(),
            Err(Fault::Points(what)) => {
                return Ok(Some(self.fault(&words::printable(what.as_bytes()))));
            }
        };
        if verdict == Verdict::AC {
            return Ok(Some(Finding { score: share, ..Finding::default() }));
        }
        if self.helper.program.crashed(&exec::read_tail(stderr, MESSAGE_BYTES)?)? {
            return failed();
        }
        let start = message.len().saturating_sub(MESSAGE_BYTES as usize);
        let message = match words::last_lines(&message.as_bytes()[start..], MESSAGE_LINES) {
            nothing if nothing.is_empty() => format!("{} rejected the output", self.helper.name),
            message => message,
        };
        Ok(Some(Finding { score: share, ..Finding::failure(verdict, "rejected", message) }))
    }

    pub(super) fn check(
        &self,
        input: &Input,
        output: &File,
        worker: &mut Worker,
    ) -> Result<Finding> {
        let call = self.call(input);
        let finding = self.ask(call, output, worker)?;
        if input.answer.is_some() || finding.verdict == Verdict::JE {
            return Ok(finding);
        }
        // Some checkers need no answer. One that does gives itself away by changing its mind
        // when it gets one.
        let printed = exec::read_part(output, 0, u64::MAX)?;
        let is_accepted = finding.verdict == Verdict::AC;
        for answer in if is_accepted { decoys(&printed) } else { vec![printed.into()] } {
            let again = self.ask(Call { answer: Some(&answer), ..call }, output, worker)?;
            if (again.verdict == Verdict::AC) != is_accepted {
                let lack = match input.case {
                    Some(_) => "this case has no .ans file",
                    None => "there is no reference to give one",
                };
                let message = format!("{} compares with an answer, and {lack}", self.helper.name);
                return Ok(Finding::failure(Verdict::JE, "no answer", message));
            }
        }
        Ok(finding)
    }

    fn ask(&self, call: Call<'_>, mut output: &File, worker: &mut Worker) -> Result<Finding> {
        let run = |launcher: &mut Launcher| {
            let scratch = launcher.scratch().to_owned();
            let invocation = self.invocation(call, &scratch)?;
            output.rewind()?;
            match self.convention {
                Convention::Kattis => {}
                Convention::Syzoj => write(&scratch.join("user_out"), output)?,
                _ => write(&scratch.join(Self::OUTPUT_FILE), output)?,
            }
            let run =
                launcher.capture(&invocation, self.helper.bounds(), output, &worker.cancel)?;
            let stdout = exec::read_part(&run.stdout, 0, MESSAGE_BYTES)?;
            let streams = (&*String::from_utf8_lossy(&stdout), &run.stderr);
            Ok((self.read(call, &run.usage, streams, &scratch)?, run.usage.parked))
        };
        let (finding, _) =
            worker.helper.confirmed(self.helper.program.guard, run, |(finding, parked)| {
                *parked
                    && finding.as_ref().is_some_and(|own| {
                        own.verdict != Verdict::AC || own.score.is_some_and(|share| share < 1.0)
                    })
            })?;
        match finding {
            Some(finding) => Ok(finding),
            None => self.ask(Call { flags: &[], ..call }, output, worker),
        }
    }
}

/// Answers that contradict an output. Many checkers look at the answer only when the output says
/// that there is no solution.
fn decoys(output: &[u8]) -> Vec<Content> {
    let text = String::from_utf8_lossy(output);
    let denial = DENIALS.iter().find(|(no, _)| text.split_whitespace().any(|word| word == *no));
    let contrary = denial.map(|(no, yes)| text.replace(no, yes).into_bytes());
    [DECOY_ANSWER.to_vec()].into_iter().chain(contrary).map(Content::from).collect()
}

fn last_words(file: &File) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&exec::read_tail(file, STATEMENT_BYTES)?).into_owned())
}

fn write(path: &Path, mut content: impl Read) -> Result<()> {
    let written = File::create(path).and_then(|mut file| io::copy(&mut content, &mut file));
    written.map(drop).with_context(|| format!("cannot write {}", path.display()))
}
