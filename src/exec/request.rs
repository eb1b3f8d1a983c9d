//! What a launcher is asked to run, and within which bounds.

use std::{
    ffi::{CString, OsStr, OsString},
    io,
    os::unix::ffi::OsStrExt,
    path::Path,
    sync::Arc,
    time::Duration,
};

use serde::{Deserialize, Serialize};

/// Begins the name of every scratch folder.
pub const SCRATCH_PREFIX: &str = "judge-scratch-";

/// How much a launcher's children may do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Guard {
    /// No writing outside the scratch folder, no network, no signals out, no new processes.
    Full,
    /// The same, but new processes are allowed, and ended with the program.
    AllowProcesses,
    /// Limits and clean-up only: for compilers.
    Open,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bounds {
    pub cpu: Duration,
    /// Time in which no thread is running or waiting for a core.
    pub idle: Duration,
    pub memory_bytes: u64,
    pub output_bytes: u64,
    /// The program reserves far more address space than it uses, as AddressSanitizer does.
    pub sparse: bool,
}

/// How a program can be started once and then forked for each run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Parking {
    /// Machine code: parked where it first looks outside itself.
    Native,
    /// An interpreter, its options and a script: parked with the standard imports loaded.
    Python,
}

/// Which files a program cannot read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Visibility {
    pub hidden: Vec<OsString>,
    pub revealed: Vec<OsString>,
    /// All else is hidden too, apart from the system's own folders.
    pub system_only: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Invocation {
    /// The program's full path, then its arguments.
    pub(super) arguments: Vec<CString>,
    pub(super) environment: Vec<CString>,
    /// The launcher's scratch folder if none.
    pub(super) folder: Option<CString>,
    /// With the number of leading arguments that are the same in every run.
    pub(super) parking: Option<(Parking, usize)>,
    pub(super) reads_cpu_clock: bool,
    /// It can be long, so a launcher is told only when it changes.
    #[serde(skip)]
    pub(super) visibility: Arc<Visibility>,
}

impl Invocation {
    pub fn argument(&mut self, argument: impl AsRef<OsStr>) -> io::Result<()> {
        self.arguments.push(CString::new(argument.as_ref().as_bytes())?);
        Ok(())
    }

    pub fn variable(
        &mut self,
        name: impl AsRef<OsStr>,
        value: impl AsRef<OsStr>,
    ) -> io::Result<()> {
        let prefix = [name.as_ref().as_bytes(), b"="].concat();
        self.environment.retain(|entry| !entry.as_bytes().starts_with(&prefix));
        self.environment.push(CString::new([&prefix, value.as_ref().as_bytes()].concat())?);
        Ok(())
    }

    /// Lets a slot park the command so far. Later arguments may differ from run to run.
    pub fn allow_parking(&mut self, parking: Parking, reads_cpu_clock: bool) {
        self.reads_cpu_clock = reads_cpu_clock;
        self.parking = Some((parking, self.arguments.len()));
    }

    /// Makes a file, or all the files in a folder, unreadable. Folders can still be listed.
    pub fn hide(&mut self, path: &Path) {
        Arc::make_mut(&mut self.visibility).hidden.push(absolute(path));
    }

    pub fn global_bytes(&self) -> Option<usize> {
        super::elf::global_bytes(self.command().next()?.as_ref())
    }

    /// Hides all of the user's files, if the program is linked statically and so needs none.
    /// That also starts it sooner, since the hidden folders' neighbours then need no rules.
    pub fn hide_more_if_static(&mut self) {
        let is_static =
            self.command().next().is_some_and(|program| super::elf::is_static(program.as_ref()));
        Arc::make_mut(&mut self.visibility).system_only = is_static && self.arguments.len() == 1;
    }

    /// Makes a file or a folder readable although it lies in a hidden folder.
    pub fn reveal(&mut self, path: &Path) {
        Arc::make_mut(&mut self.visibility).revealed.push(absolute(path));
    }

    pub fn in_folder(&mut self, folder: &Path) -> io::Result<()> {
        self.folder = Some(CString::new(folder.as_os_str().as_bytes())?);
        Ok(())
    }
}

/// A launcher works in another folder. The empty path is the current folder.
fn absolute(path: &Path) -> OsString {
    std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned()).into()
}
