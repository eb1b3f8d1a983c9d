//! Where a report goes: stdout, a device, or a file that it may replace.

use std::{
    fs::{self, File},
    io::{BufWriter, Read, Write},
    path::Path,
};

use anyhow::{Context, Result, bail};
use regex_lite::Regex;

use super::console;
use crate::files;

const OPENING_BYTES: u64 = 2048;

/// How to tell an earlier report from a file of the user's own.
pub struct Format {
    endings: &'static [&'static str],
    /// A pattern for how such a report begins.
    opening: &'static str,
}

pub const JSON: Format = Format { endings: &["json"], opening: r#"^\{"(schema|command)":"# };
pub const JUNIT: Format = Format { endings: &["xml"], opening: r"^<\?xml.*\n<testsuites " };
pub const HTML: Format = Format { endings: &["html", "htm"], opening: "^<!doctype html>" };
pub const MARKDOWN: Format =
    Format { endings: &["md", "markdown"], opening: r"^### .*\n\n(.*\n\n)?\| " };

impl Format {
    fn may_replace(&self, path: &Path) -> Result<bool> {
        let ending = path.extension().unwrap_or_default();
        if self.endings.iter().any(|own| ending.eq_ignore_ascii_case(own)) {
            return Ok(true);
        }
        let mut opening = Vec::new();
        files::open(path)?.take(OPENING_BYTES).read_to_end(&mut opening)?;
        Ok(opening.is_empty()
            || Regex::new(self.opening)?.is_match(&String::from_utf8_lossy(&opening)))
    }
}

/// Refuses a place where a report cannot be written, or should not be.
pub fn check(path: &Path, format: &Format) -> Result<()> {
    if path == "-" {
        return Ok(());
    }
    if path.is_dir() {
        bail!("cannot write {}: it is a folder", path.display());
    }
    if is_stream(path) {
        return Ok(());
    }
    // `judge hdu1043 --json my.cpp` is a slip that would cost the user a solution.
    if path.is_file() && !format.may_replace(&path.canonicalize()?)? {
        bail!(
            "a report would overwrite {}; name a new file after the flag, or one that ends in .{}",
            path.display(),
            format.endings[0]
        );
    }
    files::draft_for(path).map(drop)
}

/// Writes a whole file or none; `-` is stdout.
pub fn write(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    if path == "-" {
        return console::data(write);
    }
    let fill = |file: &File| {
        let mut sink = BufWriter::with_capacity(1 << 16, file);
        write(&mut sink)?;
        Ok(sink.flush()?)
    };
    if is_stream(path) {
        let append = || fill(&File::options().append(true).open(path)?);
        return append().with_context(|| format!("cannot write {}", path.display()));
    }
    // Through a symbolic link, the file that it points to is the one replaced.
    files::replace_with(&path.canonicalize().unwrap_or_else(|_| path.to_owned()), fill)
}

/// A device or a pipe is written to, never replaced.
fn is_stream(path: &Path) -> bool {
    path.starts_with("/dev") && !path.starts_with("/dev/shm")
        || fs::metadata(path).is_ok_and(|found| !found.is_file())
}
