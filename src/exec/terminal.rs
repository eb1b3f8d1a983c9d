//! Lets a program use the user's own terminal or pipes.

use std::{
    ffi::OsStr,
    io,
    os::{
        fd::AsFd,
        unix::{ffi::OsStrExt, process::CommandExt},
    },
    process::Command,
};

use anyhow::Result;

use super::{
    cancel::Cancel,
    launcher::Launcher,
    request::{Bounds, Invocation},
    usage::Usage,
};

/// A file or the end of a pipe.
pub type Stream = std::os::fd::OwnedFd;

impl Launcher {
    /// Runs a program to its end on the harness's own stdout and stderr.
    pub fn attached(
        &mut self,
        invocation: &Invocation,
        bounds: Bounds,
        stdin: Stream,
        cancel: &Cancel,
    ) -> Result<Usage> {
        self.submit(
            invocation,
            bounds,
            [stdin.as_fd(), io::stdout().as_fd(), io::stderr().as_fd()],
        )?;
        drop(stdin);
        self.wait(cancel)
    }
}

/// Runs an interactive tool, such as a debugger, for which Ctrl-C is a command of its own.
pub fn hand_over_terminal(tool: &mut Command) -> io::Result<()> {
    // SAFETY: these calls take no pointer, and `signal` may be called between fork and exec.
    unsafe {
        libc::signal(libc::SIGINT, libc::SIG_IGN);
        tool.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        });
    }
    tool.status().map(drop)
}

impl Invocation {
    /// The program's path, then its arguments.
    pub fn command(&self) -> impl Iterator<Item = &OsStr> {
        self.arguments.iter().map(|argument| OsStr::from_bytes(argument.as_bytes()))
    }
}
