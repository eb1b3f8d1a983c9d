//! A case, ready to be given to a solution.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    os::unix::fs::FileExt,
};

use anyhow::{Result, anyhow};

use crate::{
    exec,
    files::Content,
    model::Fingerprint,
    puzzle::{Puzzle, Query},
};

pub struct Input {
    pub text: Content,
    /// Empty unless the problem is a puzzle.
    pub queries: Vec<Query>,
    pub answer: Option<Content>,
}

impl Input {
    /// A puzzle's case is validated and respelled; an error names it by `name`.
    pub fn load(
        puzzle: Option<&Puzzle>,
        text: Content,
        answer: Option<Content>,
        name: impl FnOnce() -> String,
    ) -> Result<Self> {
        let Some(puzzle) = puzzle else { return Ok(Self { text, queries: Vec::new(), answer }) };
        let (queries, text) = puzzle
            .read_case(&text.read()?)
            .map_err(|error| anyhow!("{}:{}: {}", name(), error.line, error.cause))?;
        Ok(Self { text: text.into(), queries, answer })
    }

    pub fn of_queries(puzzle: &Puzzle, queries: Vec<Query>) -> Self {
        Self { text: puzzle.write_case(&queries).into(), queries, answer: None }
    }

    /// A private copy for a program's stdin.
    pub fn stdin(&self) -> Result<File> {
        let file = exec::memory_file()?;
        self.copy_to(&file).map(|_| file)
    }

    /// Fills an empty file, leaves it at its start, and gives the text's hash.
    pub fn copy_to(&self, file: &File) -> Result<Fingerprint> {
        let mut source = BufReader::with_capacity(32 << 10, self.text.open()?);
        let mut hasher = blake3::Hasher::new();
        while let chunk @ [_, ..] = source.fill_buf()? {
            file.write_all_at(chunk, hasher.count())?;
            hasher.update(chunk);
            let length = chunk.len();
            source.consume(length);
        }
        Ok(hasher.finalize().into())
    }
}
