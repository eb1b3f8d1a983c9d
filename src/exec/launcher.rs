//! The harness's end of a launcher.

use std::{
    borrow::Cow,
    fs::{self, File},
    io::{self, Seek, SeekFrom},
    net::Shutdown,
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::{fs::PermissionsExt, net::UnixStream, process::CommandExt},
    },
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::Arc,
};

use anyhow::{Context, Result, anyhow};
use rustix::process::Pid;

use super::{
    cancel::{Cancel, Event, readable},
    platform::{self, memory_file},
    request::{Bounds, Guard, Invocation, SCRATCH_PREFIX, Visibility},
    ulimit::name_low_limits,
    usage::{Activity, Usage},
    wire::{self, LAUNCHER_FLAG},
};

const GONE: &str = "the launcher has gone";

pub struct Launcher {
    process: Child,
    socket: UnixStream,
    scratch: PathBuf,
    guard: Guard,
    /// The launcher cannot take another request.
    busy: bool,
    parking: bool,
    core: Option<usize>,
    /// That of the last request.
    visibility: Arc<Visibility>,
    spare_files: Vec<File>,
}

pub struct Captured {
    pub usage: Usage,
    pub stdout: File,
    pub stderr: File,
}

impl Launcher {
    pub fn start(guard: Guard) -> Result<Self> {
        let scratch = tempfile::Builder::new()
            .prefix(SCRATCH_PREFIX)
            .permissions(fs::Permissions::from_mode(0o700))
            .tempdir()
            .context("cannot make a scratch folder; set TMPDIR to a folder with room")?;
        let (socket, theirs) = UnixStream::pair()?;
        let process = Command::new(platform::own_executable()?)
            .arg0("judge")
            .args([LAUNCHER_FLAG, &serde_json::to_string(&guard)?])
            .arg(scratch.path())
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .spawn()
            .context("cannot start a launcher")
            .map_err(name_low_limits)?;
        // It must not inherit the core of a pinned thread.
        platform::pin(Some(Pid::from_child(&process)), None);
        Ok(Self {
            process,
            socket,
            scratch: scratch.keep(),
            guard,
            busy: false,
            parking: false,
            core: None,
            visibility: Arc::default(),
            spare_files: Vec::new(),
        })
    }

    /// The children's working folder, and the only one that they can write to.
    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// Starts a fresh process on any three files, pipes or terminals.
    pub fn submit(
        &mut self,
        invocation: &Invocation,
        bounds: Bounds,
        stdio: [impl AsFd; 3],
    ) -> Result<()> {
        self.send(invocation, bounds, stdio.each_ref().map(AsFd::as_fd), false)
    }

    fn send(
        &mut self,
        invocation: &Invocation,
        bounds: Bounds,
        stdio: [BorrowedFd<'_>; 3],
        may_park: bool,
    ) -> Result<()> {
        let has_changed = self.visibility != invocation.visibility;
        self.visibility = invocation.visibility.clone();
        self.busy = true;
        let request = wire::Request {
            invocation: Cow::Borrowed(invocation),
            bounds,
            visibility: has_changed.then_some(Cow::Borrowed(&*invocation.visibility)),
            may_park,
            core: self.core,
        };
        wire::send(&self.socket, &request, &stdio).context(GONE).map_err(name_low_limits)
    }

    /// Happens once the submitted program has ended.
    pub fn ending(&self) -> Event<'_> {
        readable(&self.socket)
    }

    /// What the submitted program is doing now, where the system tells.
    pub fn activity(&self) -> Option<Activity> {
        platform::activity_under(Pid::from_child(&self.process))
    }

    pub fn wait(&mut self, cancel: &Cancel) -> Result<Usage> {
        cancel.wait(&[self.ending()], None)?;
        let (reply, _): (wire::Reply, _) =
            wire::receive(&self.socket).context(GONE).map_err(name_low_limits)?;
        self.busy = false;
        reply.map_err(|cause| name_low_limits(anyhow!(cause)))
    }

    /// Kills the submitted program, and returns what it had used. This launcher takes no more.
    pub fn stop(&mut self, cancel: &Cancel) -> Result<Usage> {
        self.socket.shutdown(Shutdown::Write)?;
        let usage = self.wait(cancel);
        self.busy = true;
        usage
    }

    pub fn blank_file(&mut self) -> io::Result<File> {
        self.spare_files.pop().map_or_else(memory_file, Ok)
    }

    /// Runs a program to its end, with its output kept in memory files.
    pub fn capture(
        &mut self,
        invocation: &Invocation,
        bounds: Bounds,
        stdin: &File,
        cancel: &Cancel,
    ) -> Result<Captured> {
        let (stdout, stderr) = (self.blank_file()?, self.blank_file()?);
        self.send(invocation, bounds, [stdin, &stdout, &stderr].map(File::as_fd), self.parking)?;
        Ok(Captured { usage: self.wait(cancel)?, stdout, stderr })
    }
}

impl Drop for Launcher {
    /// A closed socket tells the launcher to kill its children and leave.
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = self.process.wait();
        if self.scratch.exists() {
            let _ = empty(&self.scratch).and_then(|()| fs::remove_dir(&self.scratch));
        }
    }
}

/// A place for a launcher that starts when it is first needed.
#[derive(Default)]
pub struct Slot {
    launcher: Option<Launcher>,
    parking: bool,
    /// The core of the thread that uses it, if that is pinned.
    pub core: Option<usize>,
}

impl Slot {
    /// Whether `capture` may serve a run from a fork of a parked process.
    pub fn set_parking(&mut self, parking: bool) {
        self.parking = parking && !platform::is_switched_on("JUDGE_NO_PARKING");
    }

    /// Takes back a run's files, which costs less than making new ones. Only where nothing of
    /// that run can be alive to write to them.
    pub fn recycle(&mut self, files: [File; 3]) -> io::Result<()> {
        let Some(launcher) = &mut self.launcher else { return Ok(()) };
        if !platform::forbids_processes(launcher.guard) {
            return Ok(());
        }
        for mut file in files {
            if file.seek(SeekFrom::End(0))? > 0 {
                file.set_len(0)?;
                file.rewind()?;
            }
            launcher.spare_files.push(file);
        }
        Ok(())
    }

    /// Does some work with a ready launcher. If `failed_parked` says that its result is the
    /// failure of a parked run, does it again with a fresh process.
    pub fn confirmed<T>(
        &mut self,
        guard: Guard,
        mut work: impl FnMut(&mut Launcher) -> Result<T>,
        failed_parked: impl FnOnce(&T) -> bool,
    ) -> Result<T> {
        let first = work(self.ready(guard)?)?;
        if !failed_parked(&first) {
            return Ok(first);
        }
        let launcher = self.ready(guard)?;
        launcher.parking = false;
        work(launcher)
    }

    /// An idle launcher with this guard and an empty scratch folder.
    pub fn ready(&mut self, guard: Guard) -> Result<&mut Launcher> {
        let reusable = |launcher: &Launcher| {
            launcher.guard == guard && !launcher.busy && empty(&launcher.scratch).is_ok()
        };
        let launcher = match self.launcher.take().filter(reusable) {
            Some(launcher) => launcher,
            None => Launcher::start(guard)?,
        };
        let launcher = self.launcher.insert(launcher);
        (launcher.parking, launcher.core) = (self.parking, self.core);
        Ok(launcher)
    }
}

/// Removes what a folder holds, even folders that were made without permissions.
fn empty(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if !entry.file_type()?.is_dir() {
            fs::remove_file(path)?;
        } else if fs::remove_dir_all(&path).is_err() {
            fs::set_permissions(&path, fs::Permissions::from_mode(0o700))?;
            empty(&path)?;
            fs::remove_dir(path)?;
        }
    }
    Ok(())
}
