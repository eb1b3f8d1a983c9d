//! How a solution gets its input, and where it leaves its output.

use std::{
    fs::{self, File},
    io::{self, Seek, Write},
    path::Path,
    sync::Arc,
};

use anyhow::{Context, Result};

use crate::{
    build::Program,
    check::{Input, Referee, file_left_in},
    exec::{self, Bounds, Cancel, Captured, Invocation, Launcher, Overrun},
    model::Fingerprint,
    workspace::Files,
};

#[derive(Clone)]
pub enum Feed {
    Stdio,
    Files(Files),
    Interactor(Arc<Referee>),
}

impl Feed {
    pub fn files(&self) -> Option<&Files> {
        match self {
            Self::Files(files) => Some(files),
            _ => None,
        }
    }
}

/// A run on one input. Its `stdout` is the output, wherever the program had to put that.
pub struct Fed {
    pub run: Captured,
    pub stdin: File,
    pub input_hash: Fingerprint,
    /// The file that it had to write, and did not.
    pub missing_file: Option<String>,
    /// How it seems to have looked in the wrong place for its input or output.
    pub misuse: Option<String>,
}

impl Fed {
    /// Runs a program on stdin and stdout, or on these files in its scratch folder.
    pub fn run(
        files: Option<&Files>,
        program: &Program,
        (invocation, bounds): (&Invocation, Bounds),
        input: &Input,
        launcher: &mut Launcher,
        cancel: &Cancel,
    ) -> Result<Self> {
        let mut stdin = launcher.blank_file()?;
        let input_hash = match files {
            Some(files) if !files.optional => {
                // One byte, so that an attempt to read it shows.
                stdin.write_all(b"\n").and_then(|()| stdin.rewind())?;
                files.put_input(input, launcher.scratch())?
            }
            Some(files) => files.put_input(input, launcher.scratch()).and(input.copy_to(&stdin))?,
            None => input.copy_to(&stdin)?,
        };
        let run = launcher.capture(invocation, bounds, &stdin, cancel)?;
        let mut fed = Self { run, stdin, input_hash, missing_file: None, misuse: None };
        match files {
            Some(files) => fed.take_output(files, launcher.scratch(), bounds)?,
            None => fed.misuse = fed.stray_file(program, launcher.scratch())?,
        }
        Ok(fed)
    }

    fn take_output(&mut self, files: &Files, scratch: &Path, bounds: Bounds) -> Result<()> {
        let Files { input, output, optional } = files;
        let (read_stdin, printed) = (self.stdin.stream_position()? > 0, self.printed()?);
        match files.open_output(scratch) {
            Some(mut file) => {
                if file.metadata()?.len() > bounds.output_bytes {
                    self.run.usage.overrun.get_or_insert(Overrun::Output);
                }
                self.run.stdout = exec::memory_file()?;
                io::copy(&mut file, &mut self.run.stdout)?;
            }
            None if *optional => {}
            None => self.missing_file = Some(output.clone()),
        }
        if !optional && (read_stdin || self.missing_file.is_some()) {
            let how = match (read_stdin, printed && self.missing_file.is_some()) {
                (true, true) => ", but the solution used stdin and stdout",
                (true, false) => ", but the solution read stdin",
                (false, true) => ", but the solution printed to stdout",
                (false, false) => "",
            };
            self.misuse =
                Some(format!("this problem uses files: read {input} and write {output}{how}"));
        }
        Ok(())
    }

    /// A file that a program used in place of stdin or stdout.
    fn stray_file(&mut self, program: &Program, scratch: &Path) -> Result<Option<String>> {
        let is_missing = |name: &&String| !scratch.join(name).exists();
        let opened = program.opened_files().iter().find(is_missing);
        if let Some(name) = opened
            && self.stdin.stream_position()? == 0
            && self.stdin.metadata()?.len() > 0
        {
            return Ok(Some(format!(
                "it could not open the file {name}, and never read stdin; remove that line, or give --files NAME if the problem uses files"
            )));
        }
        let written = if self.printed()? { None } else { file_left_in(scratch) };
        Ok(written.map(|name| format!(
            "it wrote the file {name} and printed nothing; print to stdout, or give --files NAME if the problem uses files"
        )))
    }

    fn printed(&self) -> io::Result<bool> {
        Ok(self.run.stdout.metadata()?.len() > 0)
    }
}

impl Files {
    pub fn put_input(&self, input: &Input, scratch: &Path) -> Result<Fingerprint> {
        let file = File::create(scratch.join(&self.input));
        input.copy_to(&file.with_context(|| format!("cannot write {}", self.input))?)
    }

    /// Only a plain file counts: a link could lead to the answer.
    pub fn open_output(&self, scratch: &Path) -> Option<File> {
        let path = scratch.join(&self.output);
        fs::symlink_metadata(&path).ok().filter(fs::Metadata::is_file)?;
        File::open(path).ok()
    }
}
