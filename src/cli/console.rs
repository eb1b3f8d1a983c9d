//! Prints. A reader that goes away, as `head` does, is no error.
//!
//! Lines wrap to the screen. A command stays whole if it is in backticks or its line is indented.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};

use anyhow::{Context, Result};

use crate::report::page::{BAD, PLAIN, Page, Screen};

/// Bytes for another program, on stdout.
pub fn stdout_bytes(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    unless_closed(write(&mut stdout).and_then(|()| Ok(stdout.flush()?)))
}

/// Styled text for a person, on stdout.
pub fn stdout_text(text: &str) -> Result<()> {
    let mut stdout =
        anstream::AutoStream::new(Vec::new(), anstream::AutoStream::choice(&io::stdout()));
    stdout.write_all(text.as_bytes())?;
    stdout_bytes(|sink| Ok(sink.write_all(&stdout.into_inner())?))
}

/// One line for a person, on stdout.
pub fn stdout_line(text: &str) -> Result<()> {
    stdout_text(&wrapped(text, Screen::of_stdout()))
}

/// Styled text on stderr, where a failure has nowhere to be reported.
pub fn stderr_text(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// One line on stderr.
pub fn stderr_line(text: &str) {
    stderr_text(&wrapped(text, Screen::of_stderr()));
}

pub fn error(error: &anyhow::Error) {
    let mut page = Page::new(Screen::of_stderr());
    page.put(BAD.bold(), "error: ").prose(0, PLAIN, &format!("{error:#}"));
    stderr_text(&page.into_text());
}

/// Empties the screen, if stdout is a terminal.
pub fn clear_screen() -> Result<()> {
    if !io::stdout().is_terminal() {
        return Ok(());
    }
    stdout_bytes(|sink| Ok(sink.write_all(b"\x1b[2J\x1b[H")?))
}

fn wrapped(text: &str, screen: Screen) -> String {
    let mut page = Page::new(screen);
    page.line(0, PLAIN, text);
    page.into_text()
}

fn unless_closed(outcome: Result<()>) -> Result<()> {
    match outcome {
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) =>
        {
            Ok(())
        }
        outcome => outcome.context("cannot write to stdout"),
    }
}
