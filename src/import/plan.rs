//! A problem as it is to be written, whichever tool it came from.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::Result;
use serde::Serialize;

use crate::{
    files::{self, Content},
    model::{Limits, Verdict, parse_size, parse_time, words},
    workspace::{CONFIG_FILE, Case, Comparison, Config},
    yaml,
};

const MOST_NAMES: usize = 12;
const MOST_BRACKETS: usize = 16;
const LONGEST_TEXT: usize = 300;

#[derive(Default)]
pub struct Plan {
    /// For the first line of `problem.yaml`.
    pub origin: String,
    pub settings: Settings,
    /// By their paths in the problem's folder.
    pub programs: BTreeMap<PathBuf, Content>,
    pub cases: Vec<Case>,
    /// What a new problem gets where the source says nothing.
    pub assumptions: Vec<String>,
    /// Each reason for leaving something out, with the names that it applies to.
    omissions: BTreeMap<String, Vec<String>>,
}

/// The keys of `problem.yaml` that an import can fill.
#[derive(Default, Serialize)]
pub struct Settings {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub time_limit: String,
    pub memory_limit: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_limit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checker: Option<Referee>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interactor: Option<Referee>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub checker_flags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validator: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub expect: BTreeMap<String, Expectation>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Referee {
    Default { compare: Comparison },
    Program { kattis: String },
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Expectation {
    One(Verdict),
    Any(Vec<Verdict>),
}

impl Plan {
    pub fn new(origin: &str) -> Self {
        Self { origin: one_line(origin), ..Self::default() }
    }

    pub fn set_title(&mut self, title: &str) {
        self.settings.title = Some(one_line(title)).filter(|title| !title.is_empty());
    }

    /// A limit that is missing or out of range gets the usual one, and the user is told.
    pub fn set_limits(&mut self, seconds: Option<f64>, mebibytes: Option<f64>) {
        let usual = Limits::default();
        let time = seconds.map(time_text).filter(|text| parse_time(text).is_ok());
        self.settings.time_limit =
            time.unwrap_or_else(|| self.assume("time", time_text(usual.time().as_secs_f64())));
        self.settings.memory_limit = mebibytes
            .and_then(size_text)
            .unwrap_or_else(|| self.assume("memory", format!("{}MiB", usual.memory_kib >> 10)));
    }

    fn assume(&mut self, what: &str, limit: String) -> String {
        self.assumptions.push(format!(
            "No {what} limit was given, so it is {limit}; change it in {CONFIG_FILE}."
        ));
        limit
    }

    pub fn leave_out(&mut self, name: impl ToString, reason: &str) {
        self.omissions.entry(reason.to_owned()).or_default().push(name.to_string());
    }

    /// Keeps the cases against which there is no objection.
    pub fn sift_cases(
        &mut self,
        mut objection: impl FnMut(&Case) -> Result<Option<String>>,
    ) -> Result<()> {
        for case in std::mem::take(&mut self.cases) {
            match objection(&case)? {
                Some(reason) => self.leave_out(format!("case {}", case.name), &reason),
                None => self.cases.push(case),
            }
        }
        Ok(())
    }

    pub fn omissions(&self) -> impl Iterator<Item = String> {
        self.omissions.iter().map(|(reason, names)| {
            let mut list = names[..names.len().min(MOST_NAMES)].join(", ");
            if names.len() > MOST_NAMES {
                list += &format!(" and {} more", words::grouped(names.len() - MOST_NAMES));
            }
            format!("Left out ({reason}): {list}")
        })
    }

    /// The text of `problem.yaml`, which is known to read back.
    pub fn config(&self) -> Result<Vec<u8>> {
        let text = (self.heading() + &yaml::write(&self.settings)?).into_bytes();
        anyhow::ensure!(
            text.len() as u64 <= yaml::LARGEST_FILE,
            "the new {CONFIG_FILE} would be too large"
        );
        yaml::read::<Config>(&text.clone().into(), &format!("the new {CONFIG_FILE}"))?;
        Ok(text)
    }

    /// Whether the problem in this folder came from the same place.
    pub fn was_written_to(&self, folder: &Path) -> bool {
        let path = folder.join(CONFIG_FILE);
        let text = files::require_file(&path, yaml::LARGEST_FILE)
            .and_then(|()| Content::File(path).read());
        text.is_ok_and(|text| text.starts_with(self.heading().as_bytes()))
    }

    fn heading(&self) -> String {
        format!("# Imported from {}\n", self.origin)
    }
}

pub fn size_text(mebibytes: f64) -> Option<String> {
    Some(format!("{mebibytes}MiB")).filter(|text| parse_size(text).is_ok())
}

fn time_text(seconds: f64) -> String {
    let ms = (seconds * 1000.0).round();
    if ms % 1000.0 == 0.0 { format!("{}s", ms / 1000.0) } else { format!("{ms}ms") }
}

/// The YAML reader takes even a quoted bracket for nesting, so only the first few are kept.
fn one_line(text: &str) -> String {
    let excess = text.match_indices(['[', '{']).nth(MOST_BRACKETS);
    let text = excess.map_or(text, |(at, _)| &text[..at]);
    words::head(text.split_whitespace().collect::<Vec<_>>().join(" ").as_bytes(), LONGEST_TEXT)
}
