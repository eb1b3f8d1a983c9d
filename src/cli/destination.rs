//! Where a report goes: stdout, a device, or a file that it may replace.

use std::{
    fs::{self, File},
    io::{BufWriter, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use regex_lite::Regex;

use super::console;
use crate::{
    files::{self, Content},
    report::{csv, markdown},
};

/// Enough to tell a report by how it begins.
const OPENING_BYTES: u64 = 2048;
const LARGEST_TEXT: u64 = 64 << 20;

/// How to tell an earlier report from a file of the user's own.
pub struct Format {
    name: &'static str,
    /// How much of a file the test is given.
    bytes: u64,
    is_report: fn(&str) -> bool,
}

pub const JSON: Format = Format {
    name: "JSON",
    bytes: OPENING_BYTES,
    is_report: |text| {
        let record = r#""schema": ?1,\s*"command": ?"(run|check|stress|verify|bench|list)","#;
        matches(&format!(r#"^\{{\s*({record}|"command":"list","problems":\[)"#), text)
    },
};
pub const JUNIT: Format = Format {
    name: "JUnit",
    bytes: OPENING_BYTES,
    is_report: |text| matches(r#"^<\?xml.*\n<testsuites name="judge [a-z]+" "#, text),
};
pub const HTML: Format = Format {
    name: "HTML",
    bytes: OPENING_BYTES,
    is_report: |text| matches(r"(?s)^<!doctype html>.*'nonce-.*\n<title>judge [a-z]+: ", text),
};
/// People edit a spreadsheet, and write around a Markdown report, so all of those is looked at.
pub const CSV: Format = Format { name: "CSV", bytes: LARGEST_TEXT, is_report: csv::is_unedited };
pub const MARKDOWN: Format = Format {
    name: "Markdown",
    bytes: LARGEST_TEXT,
    is_report: |text| markdown::is_unedited(text) || is_unsealed_markdown(text),
};

fn matches(pattern: &str, text: &str) -> bool {
    Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(text))
}

/// Version 0.1 left no seal, but wrote nothing besides these blocks.
fn is_unsealed_markdown(text: &str) -> bool {
    let table = |headings: &str| format!(r"(\| {headings} \|.*\n(\|.*\n)+)");
    let problems = format!(r"(### .*\n\n({}\n)?)*", table(r"solution \| verdict \| cases"));
    let outcome = concat!(
        r"(Interrupted\. )?((Every verdict is as expected:|Found a counterexample after|",
        r"No (counterexample|failure|unexpected verdict) in|Proof complete:|The judging itself|",
        r".* did not get the expected verdict\.).*|(AC|WA|PE)\b)\n",
    );
    let bench = format!(
        r"(.*\n\n)?({}\n|(- .*\n)+\n)*Median CPU time on .*\n",
        table(r"(input \| solution|solution \| set-up)")
    );
    let changes = table(r"problem \| solution \| input");
    matches(&format!(r"^{problems}({outcome}|{bench})(\n{changes})?$"), text)
}

impl Format {
    fn may_replace(&self, path: &Path) -> Result<bool> {
        let mut text = Vec::new();
        Content::File(path.to_owned()).open()?.take(self.bytes).read_to_end(&mut text)?;
        Ok(text.is_empty() || (self.is_report)(&String::from_utf8_lossy(&text)))
    }
}

/// One name for a file, however it is spelt and whether or not it exists yet.
pub fn resolved(path: &Path) -> PathBuf {
    let in_folder = || {
        let absolute = std::path::absolute(path).ok()?;
        Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?))
    };
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.to_owned())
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
    if path.is_file() && !format.may_replace(path)? {
        bail!(
            "a report would overwrite {}, which is not an earlier {} report, or has been edited; \
             name another file, or delete that one first",
            path.display(),
            format.name
        );
    }
    files::draft_for(path).map(drop)
}

/// Writes a whole file or none; `-` is stdout.
pub fn write(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    if path == "-" {
        return console::stdout_bytes(write);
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
    files::replace_with(&resolved(path), fill)
}

/// A device or a pipe is written to, never replaced.
fn is_stream(path: &Path) -> bool {
    path.starts_with("/dev") && !path.starts_with("/dev/shm")
        || fs::metadata(path).is_ok_and(|found| !found.is_file())
}
