//! The flags that choose reports, and writing those reports.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

use super::{Status, console};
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
    fn chosen(&self) -> impl Iterator<Item = (&Path, Writer)> {
        let all: [(_, Writer); 4] = [
            (&self.json, json::write),
            (&self.junit, junit::write),
            (&self.html, html::write),
            (&self.markdown, markdown::write),
        ];
        all.into_iter().filter_map(|(path, write)| Some((path.as_deref()?, write)))
    }

    /// Refuses, before any work is done, a report that could not be written after it.
    pub fn check(&self) -> Result<()> {
        for (index, (path, _)) in self.chosen().enumerate() {
            if self.chosen().take(index).any(|(earlier, _)| earlier == path) {
                bail!("two reports cannot both go to {}", path.display());
            }
            if path.is_dir() {
                bail!("cannot write {}: it is a folder", path.display());
            }
            // `judge hdu1043 --json my.cpp` is a slip that would cost the user a solution.
            let is_users_own = path.extension().is_some_and(|ending| {
                PRECIOUS_ENDINGS.iter().any(|precious| ending.eq_ignore_ascii_case(precious))
            });
            if is_users_own && path.is_file() {
                bail!(
                    "a report would overwrite {}; put the report's own file name after the flag",
                    path.display()
                );
            }
            if path != "-" && !is_stream(path) {
                files::draft_for(path)?;
            }
        }
        Ok(())
    }

    /// Writes the reports and the summary, and gives the exit status.
    pub fn deliver(&self, record: &Record) -> Result<Status> {
        let mut saved = Ok(());
        for (path, write) in self.chosen() {
            saved = saved.and(write_to(path, |sink| write(record, sink)));
        }
        let summary = terminal::render(record, self.verbose);
        if self.chosen().any(|(path, _)| path == "-") {
            console::aside(&summary);
        } else {
            console::show(&summary)?;
        }
        saved.map(|()| Status::of(record))
    }
}

const PRECIOUS_ENDINGS: [&str; 14] =
    ["c", "cc", "cpp", "cxx", "h", "hpp", "rs", "java", "py", "go", "pas", "in", "ans", "yaml"];

/// A device or a pipe is written to, never replaced.
fn is_stream(path: &Path) -> bool {
    path.starts_with("/dev") && !path.starts_with("/dev/shm")
        || fs::metadata(path).is_ok_and(|found| !found.is_file())
}

/// Writes a whole file or none; `-` is stdout.
pub fn write_to(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    match path == "-" {
        true => console::data(write),
        false => save(path, write).with_context(|| format!("cannot write {}", path.display())),
    }
}

fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let fill = |file: &File| -> Result<()> {
        let mut sink = BufWriter::with_capacity(1 << 16, file);
        write(&mut sink)?;
        Ok(sink.flush()?)
    };
    if is_stream(path) {
        return fill(&File::options().append(true).open(path)?);
    }
    // Through a symbolic link, the file that it points to is the one replaced.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let draft = files::draft_for(&path)?;
    fill(draft.as_file())?;
    Ok(draft.persist(path).map(drop).map_err(|failure| failure.error)?)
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
            Some(earlier) if earlier.command != command => bail!(
                "--against needs the results of `{command}`, but these are of `{}`",
                earlier.command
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
