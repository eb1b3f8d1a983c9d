//! Reads the cases and limits that editors keep in forms of their own.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{Found, stem_of};
use crate::{
    files::{self, Content},
    model::{parse_size, parse_time},
    workspace::{Case, listing::readable},
};

const LARGEST_FILE: u64 = 256 << 20;
const LONGEST_HEADING: usize = 20;

/// What cph saves in `.cph/.a.cpp_<hash of the source's path>.prob`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Saved {
    tests: Vec<Test>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    /// It was made by hand, so its limits are only cph's defaults.
    local: Option<bool>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
}

impl Found {
    /// Takes what cph has for this source, or else for one of its name in another language.
    pub(super) fn add_cph(&mut self, source: &Path) -> Result<()> {
        let name = readable(source.file_name().unwrap_or_default().as_ref());
        let saved = fs::read_dir(source.with_file_name(".cph")).into_iter().flatten().flatten();
        // A folder that was moved has one file for each of its places.
        let fitting = saved.filter_map(|entry| {
            let file = readable(entry.file_name().as_ref());
            let (owner, _hash) =
                file.strip_suffix(".prob")?.trim_start_matches('.').rsplit_once('_')?;
            let fits = stem_of(owner) == stem_of(&name);
            fits.then(|| {
                (
                    owner == name,
                    entry.metadata().and_then(|file| file.modified()).ok(),
                    entry.path(),
                )
            })
        });
        let Some((.., path)) = fitting.max() else { return Ok(()) };
        files::require_file(&path, LARGEST_FILE)?;
        let saved: Saved = serde_json::from_slice(&Content::File(path.clone()).read()?)
            .with_context(|| format!("cannot read cph's cases in {}", files::shown(&path)))?;
        if saved.local != Some(true) {
            self.set_limits(saved.time_limit, saved.memory_limit);
        }
        if saved.interactive == Some(true) {
            self.notes.push("Left out (a conversation, not an input): cph's cases".to_owned());
            return Ok(());
        }
        for (Test { input, output }, number) in saved.tests.into_iter().zip(1..) {
            // cph shows an empty box until something is typed in it.
            let answer = (!output.is_empty()).then(|| output.into_bytes().into());
            if !input.is_empty() || answer.is_some() {
                let (name, input) = (format!("cph-{number}"), input.into_bytes().into());
                self.cases.push(Case { name, input, answer });
            }
        }
        Ok(())
    }

    /// CP Editor begins a source with comments such as `// Time Limit: 1000 ms`.
    pub(super) fn add_heading(&mut self, source: &str) {
        let number = |label: &str, unit: &str| {
            source.lines().take(LONGEST_HEADING).find_map(|line| {
                let comment = line.strip_prefix("//").or(line.strip_prefix('#'))?;
                comment.trim().strip_prefix(label)?.strip_suffix(unit)?.trim().parse().ok()
            })
        };
        self.set_limits(number("Time Limit:", "ms"), number("Memory Limit:", "MB"));
    }

    /// A limit that `problem.yaml` would refuse counts as not stated.
    fn set_limits(&mut self, ms: Option<f64>, megabytes: Option<f64>) {
        let time = ms.and_then(|ms| parse_time(&format!("{ms}ms")).ok());
        let memory = megabytes.and_then(|size| parse_size(&format!("{size}MiB")).ok());
        self.time_limit = self.time_limit.or(time);
        self.memory_limit = self.memory_limit.or(memory);
    }
}
