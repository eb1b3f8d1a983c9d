//! The keys of `problem.yaml`.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize};

use super::Files;
use crate::{
    format::Format,
    model::{Limits, Verdict},
    puzzle::{Definition, Puzzle},
    yaml::{self, OneOrMore, Size, Time},
};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    pub title: Option<String>,
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    output_limit: Option<Size>,
    pub checker: Option<CheckerConfig>,
    pub interactor: Option<Outside>,
    /// For an outside checker or interactor, after the arguments of its convention.
    pub checker_flags: Option<Vec<String>>,
    pub site: Option<String>,
    pub files: Option<Files>,
    pub input: Option<InputFormat>,
    /// A program, and any arguments.
    pub generator: Option<String>,
    pub validator: Option<String>,
    pub reference: Option<String>,
    /// Solutions kept elsewhere that count as this problem's own.
    pub solutions: Option<Vec<String>>,
    pub expect: Option<BTreeMap<String, OneOrMore<Verdict>>>,
    pub languages: Option<BTreeMap<String, LanguageConfig>>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckerConfig {
    Lines,
    Tokens,
    Exact,
    Float(Tolerance),
    Compare(Comparison),
    Testlib(String),
    Kattis(String),
    Replay(ReplayConfig),
}

/// A program of the problem's, and the convention by which it is called.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outside {
    Testlib(String),
    Kattis(String),
}

/// A comparison by tokens, with the options of Kattis's default validator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Comparison {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ignore_case: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub exact_spaces: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub absolute: Option<Tolerance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relative: Option<Tolerance>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tolerance(pub f64);

impl Tolerance {
    pub fn parse(text: &str) -> Result<Self, String> {
        let number = text.parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 0.0);
        number.map(Self).ok_or_else(|| format!("`{text}` is not a tolerance, such as 1e-6"))
    }
}

impl<'de> Deserialize<'de> for Tolerance {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        yaml::scalar(deserializer, Self::parse)
    }
}

#[derive(Clone)]
pub struct ReplayConfig(pub Arc<Puzzle>);

impl<'de> Deserialize<'de> for ReplayConfig {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        yaml::checked(deserializer, |definition: Box<Definition>| {
            Ok(Self(definition.compile()?.into()))
        })
    }
}

#[derive(Clone)]
pub struct InputFormat(pub Arc<Format>);

impl InputFormat {
    pub fn parse(text: &str) -> Result<Self, String> {
        Ok(Self(Arc::new(Format::parse(text)?)))
    }
}

impl<'de> Deserialize<'de> for InputFormat {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        yaml::scalar(deserializer, Self::parse)
    }
}

/// What the real judge does differently for one language.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageConfig {
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    pub standard: Option<String>,
}

impl Config {
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default()
            .overridden(self.time_limit.map(|time| time.0), self.memory_limit.map(|size| size.0));
        limits.output_bytes = self.output_limit.map_or(limits.output_bytes, |size| size.0);
        limits
    }

    pub fn puzzle(&self) -> Option<&Arc<Puzzle>> {
        match &self.checker {
            Some(CheckerConfig::Replay(replay)) => Some(&replay.0),
            _ => None,
        }
    }

    /// Whether a case cannot be judged without a stored answer.
    pub fn needs_answers(&self) -> bool {
        match self.checker {
            None => self.interactor.is_none(),
            Some(
                CheckerConfig::Replay(_) | CheckerConfig::Testlib(_) | CheckerConfig::Kattis(_),
            ) => false,
            Some(_) => true,
        }
    }

    /// The programs that judge or validate, each with its key.
    pub fn referees(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let interactor =
            self.interactor.as_ref().map(|(Outside::Testlib(path) | Outside::Kattis(path))| path);
        let checker = self.checker.as_ref().and_then(CheckerConfig::program);
        [("checker", checker), ("interactor", interactor), ("validator", self.validator.as_ref())]
            .into_iter()
            .filter_map(|(key, path)| Some((key, path?)))
    }
}

impl CheckerConfig {
    pub fn program_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Testlib(path) | Self::Kattis(path) => Some(path),
            _ => None,
        }
    }

    pub fn program(&self) -> Option<&String> {
        match self {
            Self::Testlib(path) | Self::Kattis(path) => Some(path),
            _ => None,
        }
    }
}
