//! The flags that choose reports, and writing those reports.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

use super::{
    Status, console,
    destination::{self, Format},
};
use crate::{
    files,
    model::{Command, Record},
    report::{self, html, json, junit, markdown, terminal},
};

type Writer = fn(&Record, &mut dyn Write) -> Result<()>;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports (FILE may be - for stdout)")]
pub struct Outputs {
    /// Save the whole record as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write JUnit XML, for a CI system
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write one self-contained page, with a replay viewer
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write Markdown tables
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// List every case, and show every kind of failure in full
    #[arg(short, long)]
    verbose: bool,
}

impl Outputs {
    fn chosen(&self) -> impl Iterator<Item = (&Path, &Format, Writer)> {
        let all: [(_, _, Writer); 4] = [
            (&self.json, &destination::JSON, json::write),
            (&self.junit, &destination::JUNIT, junit::write),
            (&self.html, &destination::HTML, html::write),
            (&self.markdown, &destination::MARKDOWN, markdown::write),
        ];
        all.into_iter().filter_map(|(path, format, write)| Some((path.as_deref()?, format, write)))
    }

    /// Refuses, before any work is done, a report that could not be written after it.
    pub fn check(&self) -> Result<()> {
        for (index, (path, format, _)) in self.chosen().enumerate() {
            if self.chosen().take(index).any(|(earlier, ..)| earlier == path) {
                bail!("two reports cannot both go to {}", path.display());
            }
            destination::check(path, format)?;
        }
        Ok(())
    }

    /// Writes the reports and the summary, and gives the exit status.
    pub fn deliver(&self, record: &Record) -> Result<Status> {
        let mut saved = Ok(());
        for (path, _, write) in self.chosen() {
            saved = saved.and(destination::write(path, |sink| write(record, sink)));
        }
        let summary = terminal::render(record, self.verbose);
        if self.chosen().any(|(path, ..)| path == "-") {
            console::aside(&summary);
        } else {
            console::show(&summary)?;
        }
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
