//! The flags of every command that runs solutions, and the harness that they set up.

use std::{path::PathBuf, time::Duration};

use anyhow::Result;

use super::{Status, outputs::Outputs};
use crate::{
    exec::Cancel,
    judge::{self, Harness, Settings},
    model::{Event, Record, parse_size, parse_time, words},
    report::Progress,
    workspace::Workspace,
};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Judging")]
pub struct Judging {
    /// False in the default, which serves the commands that run only helpers.
    #[arg(skip = true)]
    runs_solutions: bool,
    /// How many programs to run or build at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=512))]
    jobs: Option<u16>,
    /// CPU time for each case, such as 500ms, in place of the problem's
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    /// Peak memory, such as 64MiB, in place of the problem's
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<u64>,
    /// Multiply every time limit, on a machine that is slower than the real judge
    #[arg(long, value_name = "FACTOR", value_parser = parse_scale)]
    time_scale: Option<f64>,
    /// Build C and C++ with AddressSanitizer and UBSan, and show what they find
    #[arg(long)]
    sanitize: bool,
    /// The language, where the extension does not decide it, such as pypy
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
}

fn parse_scale(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|scale| (0.01..=1000.0).contains(scale))
        .ok_or("expected a number from 0.01 to 1000")
}

impl Judging {
    fn settings(&self) -> Settings {
        let flags = [
            self.time_limit.map(|time| {
                format!(
                    " --time-limit {}",
                    humantime::format_duration(time).to_string().replace(' ', "")
                )
            }),
            self.memory_limit.map(|bytes| format!(" --memory-limit {}KiB", bytes.div_ceil(1024))),
            self.time_scale.map(|scale| format!(" --time-scale {scale}")),
            self.sanitize.then(|| " --sanitize".to_owned()),
            self.language.as_ref().map(|name| format!(" --language {}", words::shell_word(name))),
        ];
        Settings {
            runs_solutions: self.runs_solutions,
            jobs: self.jobs.map_or_else(judge::cores, usize::from),
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            time_scale: self.time_scale.unwrap_or(1.0),
            sanitize: self.sanitize,
            language: self.language.clone(),
            as_flags: flags.into_iter().flatten().collect(),
        }
    }

    /// Does some work with a harness. Progress shows until it ends, and Ctrl-C cancels it.
    pub fn with_harness<T>(
        &self,
        workspace: &Workspace,
        work: impl FnOnce(&Harness<'_>) -> Result<T>,
    ) -> Result<T> {
        self.with_harness_under(workspace, Cancel::on_signals()?, &|_| {}, work)
    }

    pub fn with_harness_under<T>(
        &self,
        workspace: &Workspace,
        cancel: Cancel,
        on_read: &(dyn Fn(&[PathBuf]) + Sync),
        work: impl FnOnce(&Harness<'_>) -> Result<T>,
    ) -> Result<T> {
        let progress = Progress::default();
        let listener = |event: Event<'_>| match event {
            Event::Read(paths) => on_read(paths),
            event => progress.show(event),
        };
        work(&Harness::new(workspace, self.settings(), cancel, &listener)?)
    }

    /// Makes a record and reports it.
    pub fn report(
        &self,
        workspace: &Workspace,
        outputs: &Outputs,
        work: impl FnOnce(&Harness<'_>) -> Result<Record>,
    ) -> Result<Status> {
        outputs.check()?;
        let record = self.with_harness(workspace, work)?;
        let status = outputs.deliver(&record)?;
        Ok(if record.interrupted { Status::Interrupted } else { status })
    }
}
