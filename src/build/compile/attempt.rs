//! One try at compiling a source, and what the compiler said.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::{
    build::{
        PROGRAM_FILE,
        cache::Draft,
        language::{Language, regex},
        stage::Staged,
        toolchain::{COMPILER_BOUNDS, ToolRun},
    },
    model::words,
};

const MOST_MESSAGE_LINES: usize = 24;

pub struct Attempt {
    pub draft: Draft,
    pub run: Option<ToolRun>,
    pub staged: Staged,
}

impl Attempt {
    pub fn program(&self) -> PathBuf {
        self.draft.folder().join(PROGRAM_FILE)
    }

    pub fn succeeded(&self) -> bool {
        self.run.as_ref().is_none_or(|run| run.usage.succeeded())
    }

    pub fn messages(&self) -> String {
        self.run
            .as_ref()
            .map(|run| String::from_utf8_lossy(&run.messages).into_owned())
            .unwrap_or_default()
    }

    /// Whether the compiler ran out of time or memory, which no other standard would cure.
    pub fn gave_up(&self) -> bool {
        self.run.as_ref().is_some_and(|run| {
            run.usage.overrun.is_some()
                || run.usage.cpu > COMPILER_BOUNDS.cpu
                || run.usage.memory_kib << 10 > COMPILER_BOUNDS.memory_bytes
        })
    }

    /// The compiler's message, short, and about the user's file rather than its staged copy.
    pub fn complaint(&self, language: &Language, source: &Path) -> Result<String> {
        let mut messages = self.messages();
        if self.staged.path.is_absolute() {
            let own_name = source.file_name().unwrap_or_default().to_string_lossy();
            let staged_name = self.staged.path.file_name().unwrap_or_default().to_string_lossy();
            // Compilers name the copy by its full path, by a relative one, or by its name alone.
            let copy =
                regex(&format!(r"(?m)(\S*/draft-\w+/|^){}", regex_lite::escape(&staged_name)))?;
            let full = messages.replace(&*self.staged.path.to_string_lossy(), &staged_name);
            messages = copy.replace_all(&full, regex_lite::NoExpand(&own_name)).into_owned();
        }
        let wanted = language.errors_in_output.as_deref().map(regex).transpose()?;
        let mut lines: Vec<&str> = messages
            .lines()
            .filter(|line| wanted.as_ref().is_none_or(|wanted| wanted.is_match(line)))
            .collect();
        // Warnings must not push the first error out of sight.
        let first_error = lines.iter().position(|line| line.contains("error")).unwrap_or(0);
        lines.drain(..if first_error < MOST_MESSAGE_LINES / 2 { 0 } else { first_error });
        let mut text =
            words::clipped_lines(lines.iter().take(MOST_MESSAGE_LINES).map(|line| line.as_bytes()));
        if lines.len() > MOST_MESSAGE_LINES {
            text += "\n…";
        }
        if self.gave_up() {
            text.insert_str(0, "the compiler passed its limit of time or memory\n");
        }
        let silent = self.run.as_ref().filter(|_| text.trim().is_empty());
        Ok(silent.map_or_else(
            || text.trim_end().to_owned(),
            |run| format!("the compiler said nothing: {}", run.usage.exit),
        ))
    }
}
