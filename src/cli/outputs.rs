//! The flags that choose reports, and writing those reports.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail};

use super::{
    Status, console,
    destination::{self, Format},
};
use crate::{
    files,
    model::{Command, Record},
    report::{
        self, csv, html, json, junit, markdown,
        page::Screen,
        terminal::{self, Verbosity},
    },
};

type Writer = fn(&Record, &mut dyn Write) -> Result<()>;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports (FILE may be - for stdout)")]
pub struct Outputs {
    /// Save the whole record as JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write JUnit XML, for a CI system
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write one self-contained page, with a replay viewer
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write Markdown tables
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Write a spreadsheet, with a row for each solution
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// List every case or timing, and show every kind of failure in full
    #[arg(short, long)]
    verbose: bool,
    /// Show only failures and the last line
    #[arg(short, long, conflicts_with = "verbose")]
    pub quiet: bool,
}

impl Outputs {
    fn chosen(&self) -> impl Iterator<Item = (&Path, &Format, Writer)> {
        let all: [(_, _, Writer); 5] = [
            (&self.json, &destination::JSON, json::write),
            (&self.junit, &destination::JUNIT, junit::write),
            (&self.html, &destination::HTML, html::write),
            (&self.markdown, &destination::MARKDOWN, markdown::write),
            (&self.csv, &destination::CSV, csv::write),
        ];
        all.into_iter().filter_map(|(path, format, write)| Some((path.as_deref()?, format, write)))
    }

    /// Refuses, before any work is done, a report that could not be written after it.
    pub fn check(&self) -> Result<()> {
        self.check_reading::<&Path>(&[])
    }

    /// Also refuses a report that would replace one of these inputs.
    pub fn check_reading<P: AsRef<Path>>(&self, inputs: &[P]) -> Result<()> {
        let mut taken = Vec::new();
        for (path, format, _) in self.chosen() {
            let place = destination::resolved(path);
            if taken.contains(&place) {
                bail!("two reports cannot both go to {}", path.display());
            }
            let is_it = |input: &P| destination::resolved(input.as_ref()) == place;
            if path.is_file() && inputs.iter().any(is_it) {
                bail!("a report would overwrite {}, which this command reads", path.display());
            }
            destination::check(path, format)?;
            taken.push(place);
        }
        Ok(())
    }

    /// Writes the reports and the summary, and gives the exit status.
    pub fn deliver(&self, record: &Record) -> Result<Status> {
        let mut saved = Ok(());
        for (path, _, write) in self.chosen() {
            saved = saved.and(destination::write(path, |sink| write(record, sink)));
        }
        let verbosity = match (self.quiet, self.verbose) {
            (true, _) => Verbosity::Quiet,
            (_, true) => Verbosity::Verbose,
            _ => Verbosity::Normal,
        };
        let is_stdout_taken = self.chosen().any(|(path, ..)| path == "-");
        let screen = if is_stdout_taken { Screen::of_stderr() } else { Screen::of_stdout() };
        let print = |text: &str| {
            if !is_stdout_taken {
                return console::stdout_text(text);
            }
            console::stderr_text(text);
            Ok(())
        };
        let summary = terminal::lay_out(record, verbosity, screen);
        print(&summary.body)?;
        record.errors.iter().for_each(|error| console::error(&anyhow!("{error}")));
        print(&summary.ending)?;
        saved.map(|()| Status::of(record))
    }
}

pub fn load(path: &Path) -> Result<Record> {
    json::read(&files::named(path, json::LARGEST_RECORD)?.read()?)
        .with_context(|| format!("cannot use {}", path.display()))
}

/// The record that `--against` names, read before the run so that a bad file fails early.
pub struct Baseline(Option<Record>);

impl Baseline {
    pub fn load(path: Option<&Path>, command: Command) -> Result<Self> {
        match path.map(load).transpose()? {
            Some(earlier) if earlier.command() != command => bail!(
                "--against needs the results of `{command}`, but these are of `{}`",
                earlier.command()
            ),
            earlier => Ok(Self(earlier)),
        }
    }

    pub fn apply(&self, record: Record) -> Record {
        match &self.0 {
            Some(earlier) => report::compare(record, earlier),
            None => record,
        }
    }
}
