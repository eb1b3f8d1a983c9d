//! The settings files of a package, legacy and 2025-09, from their text. No I/O.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail};
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};

use crate::{
    import::loose::Loose,
    workspace::{CompareOptions, Tolerance},
    yaml,
};

/// `problem.yaml`. Its other keys do not bear on judging.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Package {
    pub problem_format_version: Option<String>,
    pub name: Loose,
    #[serde(rename = "type")]
    pub kind: Loose,
    pub validation: Loose,
    pub validator_flags: Loose,
    pub grading: Loose,
    pub limits: Option<Limits>,
    pub constants: Option<BTreeMap<String, Loose>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct Limits {
    /// Times are in seconds.
    pub time_limit: Option<f64>,
    pub time_multiplier: Option<f64>,
    /// Sizes are in MiB.
    pub memory: Option<f64>,
    pub output: Option<f64>,
    pub validation_time: Option<f64>,
    pub validation_memory: Option<f64>,
}

/// `testdata.yaml`, `test_group.yaml`, or a case's own settings.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Group {
    #[serde(alias = "output_validator_flags")]
    pub output_validator_args: Option<Loose>,
    #[serde(alias = "input_validator_flags")]
    pub input_validator_args: Option<Loose>,
    pub args: Option<Loose>,
    pub on_reject: Option<String>,
    pub grading: Option<String>,
    pub grader_flags: Option<Loose>,
    pub accept_score: Option<f64>,
    pub reject_score: Option<f64>,
    pub range: Option<Loose>,
    max_score: Option<String>,
    score_aggregation: Option<String>,
    pub require_pass: Loose,
    /// Where the drafts of 2025-09 kept the score and the aggregation.
    scoring: Loose,
}

impl Group {
    pub fn max_score(&self) -> Option<&String> {
        self.max_score.as_ref().or(self.scoring.text_or("score"))
    }

    pub fn aggregation(&self) -> Option<&str> {
        self.score_aggregation.as_ref().or(self.scoring.text_or("aggregation")).map(String::as_str)
    }
}

/// The settings of groups and of single cases, by their paths under `data/`.
#[derive(Default)]
pub struct Tree(pub BTreeMap<PathBuf, Group>);

impl Tree {
    pub fn own(&self, owner: &str) -> Option<&Group> {
        self.0.get(Path::new(owner))
    }

    /// The value from the nearest folder upward that states one.
    pub fn inherited<'a, T>(
        &'a self,
        owner: &str,
        stated: impl Fn(&'a Group) -> Option<T>,
    ) -> Option<T> {
        Path::new(owner).ancestors().find_map(|owner| stated(self.0.get(owner)?))
    }
}

/// What `submissions.yaml` says of the submissions that a pattern matches.
#[derive(Clone, Default, Deserialize)]
pub struct Rule {
    pub permitted: Option<Vec<Grade>>,
    pub required: Option<Vec<Grade>>,
    pub score: Option<Loose>,
    pub language: Option<String>,
    pub entrypoint: Option<String>,
    pub model_solution: Option<bool>,
}

pub type Rules = BTreeMap<String, Option<Rule>>;
/// `submissions.yaml` again, for the names of its keys.
pub type RuleKeys = BTreeMap<String, Option<BTreeMap<String, IgnoredAny>>>;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Grade {
    Ac,
    Wa,
    Tle,
    Rte,
}

pub fn parse<T: DeserializeOwned + Default>(text: &[u8], name: &str) -> Result<T> {
    yaml::read(&text.to_vec().into(), name)
}

impl Package {
    pub fn is_legacy(&self) -> bool {
        self.problem_format_version.as_ref().is_none_or(|version| version.starts_with("legacy"))
    }

    /// Whether `type` or `validation` has this word.
    pub fn is(&self, word: &str) -> bool {
        self.kind.words().iter().chain(&self.validation.words()).any(|known| known == word)
    }
}

/// The options of the default output validator.
pub fn comparison(flags: &[String]) -> Result<CompareOptions> {
    let mut comparison = CompareOptions { ignore_case: true, ..CompareOptions::default() };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut tolerance = || {
            let number = flags.next().with_context(|| format!("`{flag}` needs a number"))?;
            Tolerance::parse(number).map(Some).map_err(|cause| anyhow!("{flag}: {cause}"))
        };
        match flag.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.exact_spaces = true,
            "float_absolute_tolerance" => comparison.absolute = tolerance()?,
            "float_relative_tolerance" => comparison.relative = tolerance()?,
            "float_tolerance" => {
                comparison.absolute = tolerance()?;
                comparison.relative = comparison.absolute;
            }
            _ => bail!("the default output validator has no flag `{flag}`"),
        }
    }
    Ok(comparison)
}

/// The time limit in DOMjudge's `domjudge-problem.ini`.
pub fn ini_time_limit(text: &[u8]) -> Option<f64> {
    String::from_utf8_lossy(text).lines().find_map(|line| {
        let (_, value) = line.split_once('=').filter(|(key, _)| key.trim() == "timelimit")?;
        value.trim().trim_matches(['\'', '"']).parse().ok()
    })
}
