//! A package's programs. Each is a file or a folder, and here it is built from one main file.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use memchr::memmem;

use super::Reader;
use crate::{files, model::words};

/// For all of a package's programs together.
const MOST_PROGRAM_BYTES: usize = 256 << 20;
const LONGEST_CONSTANT_NAME: usize = 128;
const MAIN_NAMES: [&str; 2] = ["main", "__main__"];
/// Languages in which the main file draws in the others.
const SELF_LINKING: [&str; 4] = ["python", "pypy", "rust", "pascal"];
pub const UNKNOWN_LANGUAGE: &str = "not in a supported language";

impl Reader<'_> {
    /// Plans a copy at `target` and gives its main file, or says why it cannot be built here.
    pub(super) fn program(
        &mut self,
        path: &Path,
        target: &Path,
        entry_point: Option<&str>,
    ) -> Result<Result<String, &'static str>> {
        let members = self.folder.files(path)?;
        let sources: Vec<&PathBuf> =
            members.iter().filter(|file| self.languages.knows(file)).collect();
        let is_main = |file: &&&PathBuf| match entry_point {
            Some(name) => file.ends_with(name),
            None => {
                MAIN_NAMES.iter().any(|name| file.file_stem().is_some_and(|stem| stem == *name))
            }
        };
        let main = match (&sources[..], sources.iter().find(is_main)) {
            ([], _) => return Ok(Err(UNKNOWN_LANGUAGE)),
            ([main], _) | (_, Some(main)) => *main,
            _ => return Ok(Err("it has several source files")),
        };
        let text = self.program_text(main)?;
        let first_line = words::lines(&text).next().unwrap_or_default();
        if first_line.starts_with(b"#!") && memmem::find(first_line, b"python2").is_some() {
            return Ok(Err(UNKNOWN_LANGUAGE));
        }
        if sources.len() > 1
            && !SELF_LINKING.contains(&self.languages.of(main, &text)?.name.as_str())
        {
            return Ok(Err("it has several source files"));
        }
        let placed = |file: &Path| -> PathBuf {
            target.iter().chain(file.iter().skip(path.iter().count())).collect()
        };
        // problem.yaml is UTF-8, and reads a backslash as a slash.
        let Some(name) = placed(main)
            .to_str()
            .map(str::to_owned)
            .filter(|name| crate::workspace::check_name(name).is_ok())
        else {
            return Ok(Err("not a usable name"));
        };
        for file in members.iter().filter(|file| *file != main) {
            if ["build", "run"].iter().any(|script| *file == path.join(script)) {
                self.plan.leave_out(file.display(), "the source is built directly");
            } else {
                let text = self.program_text(file)?;
                self.plan.programs.insert(placed(file), text.into());
            }
        }
        self.plan.programs.insert(placed(main), text.into());
        Ok(Ok(name))
    }

    fn program_text(&mut self, relative: &Path) -> Result<Vec<u8>> {
        let (path, room) =
            (self.folder.root.join(relative), MOST_PROGRAM_BYTES - self.program_bytes);
        let unread = || format!("cannot read {}", files::shown(&path));
        if fs::metadata(&path).with_context(unread)?.len() > room as u64 {
            bail!(
                "the programs are larger than the limit of {}",
                words::size(MOST_PROGRAM_BYTES as u64)
            );
        }
        let text = self.with_constants(&fs::read(&path).with_context(unread)?, room)?;
        self.program_bytes += text.len();
        Ok(text)
    }

    /// The text with the values of `{{name}}` and `{{name.variant}}` filled in.
    pub(super) fn with_constants(&self, text: &[u8], largest: usize) -> Result<Vec<u8>> {
        let constant_at = |start: usize| {
            let rest = text[start..].strip_prefix(b"{{")?;
            let length = memmem::find(&rest[..rest.len().min(LONGEST_CONSTANT_NAME)], b"}}")?;
            let written = str::from_utf8(&rest[..length]).ok()?;
            let (name, variant) = written.split_once('.').unwrap_or((written, "value"));
            Some((
                self.package.constants.as_ref()?.get(name)?.text_or(variant)?,
                start + length + 4,
            ))
        };
        let (mut filled, mut copied) = (Vec::new(), 0);
        for start in memchr::memchr_iter(b'{', text) {
            if let Some((value, end)) =
                constant_at(start).filter(|_| start >= copied && filled.len() <= largest)
            {
                filled.extend([&text[copied..start], value.as_bytes()].concat());
                copied = end;
            }
        }
        filled.extend_from_slice(&text[copied..]);
        if filled.len() > largest {
            bail!(
                "the package's constants make a file larger than {}",
                words::size(largest as u64)
            );
        }
        Ok(filled)
    }
}
