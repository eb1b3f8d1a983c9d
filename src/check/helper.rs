//! Runs a program that serves a problem, and names it when it fails.

use std::{
    fs::{self, File},
    io::{self, Seek},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use crate::{
    build::Program,
    exec::{self, Bounds, Captured, Launcher, Overrun, Usage},
    model::{Fingerprint, Limits, words},
    pool::Worker,
};

pub const MESSAGE_BYTES: u64 = 4096;
pub const MESSAGE_LINES: usize = 8;

/// A checker, an interactor, a generator, a validator or the reference solution.
pub struct Helper {
    /// Its role and file, such as `generator gen.py`.
    pub name: String,
    pub program: Program,
    pub limits: Limits,
    pub fingerprint: Fingerprint,
    /// What it finds in the folder where it runs, by path.
    pub own_files: Vec<(PathBuf, Vec<u8>)>,
}

/// The name of a file that a program has left in its folder.
pub fn file_left_in(scratch: &Path) -> Option<String> {
    let entry = fs::read_dir(scratch).ok()?.next()?.ok()?;
    Some(words::printable(entry.file_name().as_encoded_bytes()))
}

impl Helper {
    pub fn bounds(&self) -> Bounds {
        self.program.bounds(&self.limits)
    }

    /// Whether it failed for a fault of its source that no input explains.
    pub fn has_typo(&self, usage: &Usage, stderr: &File) -> Result<bool> {
        Ok(!usage.succeeded()
            && self.program.shows_typo(&exec::read_tail(stderr, MESSAGE_BYTES)?)?)
    }

    /// Also gives the folder in which it ran. A run that `failed` counts only from a fresh process.
    pub fn run(
        &self,
        arguments: &[String],
        mut stdin: &File,
        failed: impl FnOnce(&Usage) -> bool,
        worker: &mut Worker,
    ) -> Result<(Captured, PathBuf)> {
        let mut invocation = self.program.invocation(&self.limits)?;
        arguments.iter().try_for_each(|argument| invocation.argument(argument))?;
        let capture = |launcher: &mut Launcher| {
            stdin.rewind()?;
            for (relative, bytes) in &self.own_files {
                let path = launcher.scratch().join(relative);
                fs::create_dir_all(path.parent().unwrap_or(&path))?;
                fs::write(path, bytes)?;
            }
            let run = launcher.capture(&invocation, self.bounds(), stdin, &worker.cancel)?;
            Ok((run, launcher.scratch().to_owned()))
        };
        worker.helper.confirmed(self.program.guard, capture, |(run, _)| {
            run.usage.parked && failed(&run.usage)
        })
    }

    /// What it prints. If it fails, or writes a file instead, the error names it.
    pub fn output(
        &self,
        arguments: &[String],
        stdin: &File,
        worker: &mut Worker,
    ) -> Result<Vec<u8>> {
        let (run, scratch) = self.run(arguments, stdin, |usage| !usage.succeeded(), worker)?;
        anyhow::ensure!(run.usage.succeeded(), self.failure(&run.usage, &run.stderr)?);
        let printed = exec::read_part(&run.stdout, 0, u64::MAX)?;
        if printed.is_empty()
            && let Some(file) = file_left_in(&scratch)
        {
            bail!(
                "{} wrote the file {file} and printed nothing; it must print to stdout",
                self.name
            );
        }
        Ok(printed)
    }

    /// How it failed, with the end of what it said.
    pub fn failure(&self, usage: &Usage, stderr: &File) -> io::Result<String> {
        let how = match usage.overrun {
            Some(Overrun::Cpu | Overrun::Idle) => {
                format!("it did not end within {}", words::time(self.limits.time_ms))
            }
            Some(Overrun::Memory) => {
                format!("it used more than {}", words::memory(self.limits.memory_kib))
            }
            Some(Overrun::Output) => {
                format!("it printed more than {}", words::size(self.limits.output_bytes))
            }
            None => usage.exit.to_string(),
        };
        let said = words::last_lines(&exec::read_tail(stderr, MESSAGE_BYTES)?, MESSAGE_LINES);
        Ok(format!("{} failed: {how}\n{said}", self.name).trim_end().to_owned())
    }
}
