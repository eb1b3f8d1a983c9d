//! A package's programs. Each is a file or a folder.

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use memchr::memmem;

use super::Reader;
use crate::{files, import::plan::UNKNOWN_LANGUAGE, model::words, workspace::check_name};

/// For all of a package's programs together.
const MOST_PROGRAM_BYTES: usize = 256 << 20;
const LONGEST_CONSTANT_NAME: usize = 128;
const LONGEST_SHEBANG: u64 = 256;
const MAIN_NAMES: [&str; 2] = ["main", "__main__"];
/// Languages in which the main file draws in the others.
const SELF_LINKING: [&str; 4] = ["python", "pypy", "rust", "pascal"];
const SCRIPTS: [&str; 2] = ["build", "run"];

#[derive(Clone, Copy, PartialEq)]
pub enum Role<'a> {
    Submission {
        entry_point: Option<&'a str>,
    },
    /// It runs among its own files.
    InputValidator,
    OutputValidator,
}

impl Reader<'_> {
    /// Plans a copy at `target`, and gives the path to build: its main file, or else its folder.
    /// The inner error says why it cannot be built here.
    pub(super) fn program(
        &mut self,
        path: &Path,
        target: &Path,
        role: Role<'_>,
    ) -> Result<Result<String, &'static str>> {
        let members = self.folder.files(path)?;
        let has_script = !matches!(role, Role::Submission { .. })
            && SCRIPTS.iter().any(|script| members.contains(&path.join(script)));
        let built = match self.main_file(&members, role)? {
            _ if has_script => path,
            Ok(Some(main)) if role != Role::InputValidator || members.len() == 1 => main,
            Ok(_) => path,
            Err(reason) => return Ok(Err(reason)),
        };
        let placed = |file: &Path| -> PathBuf {
            target.iter().chain(file.iter().skip(path.iter().count())).collect()
        };
        // problem.yaml is UTF-8, and reads a backslash as a slash.
        let name = placed(built).to_str().map(str::to_owned);
        let Some(name) = name.filter(|name| check_name(name).is_ok()) else {
            return Ok(Err("not a usable name"));
        };
        if has_script && members.contains(&path.join("build")) {
            self.plan.assumptions.push(format!(
                "{name}/build will run with your rights when you first judge; read it before that."
            ));
        }
        for file in &members {
            let text = self.program_text(file)?;
            self.plan.programs.insert(placed(file), text.into());
        }
        Ok(Ok(name))
    }

    /// The source that draws in all the others. None where they are compiled together.
    fn main_file<'a>(
        &self,
        members: &'a [PathBuf],
        role: Role<'_>,
    ) -> Result<Result<Option<&'a Path>, &'static str>> {
        let sources: Vec<&Path> = members
            .iter()
            .map(PathBuf::as_path)
            .filter(|file| self.languages.knows(file))
            .collect();
        let is_main = |file: &&&Path| match role {
            Role::Submission { entry_point: Some(name) } => file.ends_with(name),
            _ => MAIN_NAMES.iter().any(|name| file.file_stem().is_some_and(|stem| stem == *name)),
        };
        let main = sources.iter().find(is_main);
        let Some(&source) = main.or(sources.first()) else { return Ok(Err(UNKNOWN_LANGUAGE)) };
        let mut start = Vec::new();
        files::open(&self.folder.root.join(source))?
            .take(LONGEST_SHEBANG)
            .read_to_end(&mut start)?;
        let first_line = words::lines(&start).next().unwrap_or_default();
        if first_line.starts_with(b"#!") && memmem::find(first_line, b"python2").is_some() {
            return Ok(Err(UNKNOWN_LANGUAGE));
        }
        if sources.len() == 1 {
            return Ok(Ok(Some(source)));
        }
        Ok(match SELF_LINKING.contains(&self.languages.of(source, &start)?.name.as_str()) {
            true => main.map(|&main| Some(main)).ok_or("none of its sources is called main"),
            false => Ok(None),
        })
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
            if start >= copied
                && filled.len() <= largest
                && let Some((value, end)) = constant_at(start)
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
