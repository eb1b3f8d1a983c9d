//! A case, and what a search for cases finds.

use std::{path::PathBuf, time::Duration};

use anyhow::Result;

use super::{listing::Entry, pairing::Pairing};
use crate::{
    files::{self, Content, LARGEST_CASE},
    model::words::natural,
};

pub const COUNTEREXAMPLE_NAMES: [&str; 2] = ["stress-", "verify-"];

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: Content,
    pub answer: Option<Content>,
}

impl Case {
    /// Whether `stress` or `verify` saved it.
    pub fn is_counterexample(&self) -> bool {
        COUNTEREXAMPLE_NAMES.iter().any(|start| self.name.contains(start))
    }

    pub fn shown(&self) -> String {
        self.input.path().map_or_else(|| self.name.clone(), files::shown)
    }
}

#[derive(Debug, Default)]
pub struct Found {
    /// In natural order, named by their paths from `home.folder`.
    pub cases: Vec<Case>,
    /// Whole lines for the user, about what looks like a case but was not taken.
    pub notes: Vec<String>,
    pub time_limit: Option<Duration>,
    /// In bytes.
    pub memory_limit: Option<u64>,
    pub home: Home,
}

/// A new case is found again as `{prefix}{name}`, if it is stored in `folder` as
/// `{prefix}{name}.in` and `.ans`.
#[derive(Clone, Debug, Default)]
pub struct Home {
    pub folder: PathBuf,
    pub prefix: String,
}

impl Found {
    /// Refuses a file that would block or swamp its reader.
    pub(super) fn add_pairs(&mut self, pairing: Pairing) -> Result<()> {
        let content = |file: Entry| {
            files::require_file(&file.path, LARGEST_CASE).map(|()| Content::File(file.path))
        };
        for pair in pairing.pairs {
            let (input, answer) = (content(pair.input)?, pair.answer.map(content).transpose()?);
            self.cases.push(Case { name: pair.name, input, answer });
        }
        self.cases.sort_by(|first, second| natural(&first.name, &second.name));
        Ok(())
    }
}
