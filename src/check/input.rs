//! An input, ready to be given to a solution.

use std::{
    fs::File,
    io::{BufRead, BufReader, Seek, Write},
};

use anyhow::Result;

use crate::{exec, files::Content, model::Fingerprint};

#[derive(Clone)]
pub struct Input {
    pub text: Content,
    pub answer: Option<Content>,
    /// Its name, if it is a stored case.
    pub case: Option<String>,
    /// The most points that it can bring, if it is in a group.
    pub worth: Option<f64>,
    /// What it adds to a hunt's count: a puzzle's queries, or 1.
    pub weight: u64,
    /// By the measure of its space, where that has one.
    pub size: Option<u64>,
}

impl Input {
    pub fn new(text: impl Into<Content>) -> Self {
        Self { text: text.into(), answer: None, case: None, worth: None, weight: 1, size: None }
    }

    /// A private copy for a program's stdin.
    pub fn stdin(&self) -> Result<File> {
        let file = exec::memory_file()?;
        self.copy_to(&file).map(|_| file)
    }

    /// Fills an empty file, leaves it at its start, and gives the text's hash.
    pub fn copy_to(&self, mut file: &File) -> Result<Fingerprint> {
        let mut source = BufReader::with_capacity(32 << 10, self.text.open()?);
        let mut hasher = blake3::Hasher::new();
        while let chunk @ [_, ..] = source.fill_buf()? {
            file.write_all(chunk)?;
            hasher.update(chunk);
            let length = chunk.len();
            source.consume(length);
        }
        file.rewind()?;
        Ok(hasher.finalize().into())
    }
}
