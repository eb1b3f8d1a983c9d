//! The keys of `problem.yaml`.

mod checker;
mod expect;
mod groups;
mod per_case;

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Deserializer};

use super::Files;
use crate::{
    format::Format,
    model::{Group, Limits},
    puzzle::Puzzle,
    yaml::{self, OneOrMore, Size, Time},
};
pub use checker::{
    CheckerConfig, CompareOptions, Convention, Outside, PointScale, Tolerance, ValidatorConfig,
};
pub use expect::Expect;
use groups::GroupConfig;
pub use per_case::PerCase;
use per_case::{CaseSet, ForCases};

/// A key of `problem.yaml`, and what is wrong with it.
type Mistake = (&'static str, String);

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
    pub checker_points: Option<PointScale>,
    /// For checkers, interactors and validators.
    pub helper_time_limit: Option<Time>,
    pub helper_memory_limit: Option<Size>,
    groups: Option<Vec<GroupConfig>>,
    for_cases: Option<Vec<ForCases>>,
    pub site: Option<String>,
    pub files: Option<Files>,
    pub input: Option<InputFormat>,
    /// A program, and any arguments.
    pub generator: Option<String>,
    validator: Option<OneOrMore<ValidatorConfig>>,
    pub validator_flags: Option<Vec<String>>,
    pub reference: Option<String>,
    /// Solutions kept elsewhere that count as this problem's own.
    pub solutions: Option<Vec<String>>,
    pub expect: Option<BTreeMap<String, Expect>>,
    pub languages: Option<BTreeMap<String, LanguageConfig>>,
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
        match &self.checker {
            None => self.interactor.is_none(),
            Some(CheckerConfig::Replay(_) | CheckerConfig::None) => false,
            Some(checker) => checker.program().is_none(),
        }
    }

    pub fn validators(&self) -> &[ValidatorConfig] {
        self.validator.as_ref().map_or(&[], |validators| &validators.0)
    }

    /// The programs that judge or validate, each with its key.
    pub fn referees(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let checker =
            self.checker.iter().filter_map(|checker| Some(("checker", checker.program()?.1)));
        checker
            .chain(self.interactor.iter().map(|interactor| ("interactor", interactor.program().1)))
            .chain(self.validators().iter().map(|validator| ("validator", &validator.path)))
    }

    /// Also drops the settings that were meant for the old checker.
    pub fn replace_checker(&mut self, checker: Option<CheckerConfig>) {
        (self.checker, self.checker_flags) = (checker, None);
        for own in self.for_cases.iter_mut().flatten() {
            (own.compare, own.checker_flags) = (None, None);
        }
    }

    /// A setting, with the entries of `for_cases` that state it.
    pub fn per_case<T>(&self, usual: T, stated: impl Fn(&ForCases) -> Option<T>) -> PerCase<T> {
        let entries = self.for_cases.iter().flatten();
        let exceptions =
            entries.filter_map(|own| Some((own.cases.clone(), stated(own)?))).collect();
        PerCase { usual, exceptions }
    }

    /// Whether some key names cases.
    pub fn names_cases(&self) -> bool {
        self.groups.is_some() || self.for_cases.is_some()
    }

    /// The groups, given the names of all the cases. Each pattern in the settings must match one.
    pub fn groups(&self, cases: &[&str]) -> Result<Vec<Group>, Mistake> {
        for own in self.for_cases.iter().flatten() {
            let unmatched = |pattern| format!("`for_cases` {}", groups::unmatched(pattern, cases));
            own.cases.among(cases).map_err(|pattern| ("for_cases", unmatched(pattern)))?;
        }
        groups::resolve(self.groups.as_deref().unwrap_or_default(), cases)
            .map_err(|cause| ("groups", cause))
    }

    /// A key that would have no effect, or a wrong one, beside the others.
    pub fn contradiction(&self) -> Option<Mistake> {
        if matches!(self.checker, Some(CheckerConfig::None)) && self.interactor.is_none() {
            return Some((
                "checker",
                "with `checker: none`, an `interactor` must give the verdict".into(),
            ));
        }
        let scored = self.expect.iter().flatten().find(|(_, expect)| expect.0.score.is_some());
        if let Some((path, _)) = scored
            && self.groups.as_ref().is_none_or(Vec::is_empty)
        {
            return Some(("expect", format!("{path} expects a score, but there are no `groups`")));
        }
        let has_program = self.referees().any(|(key, _)| key != "validator");
        let is_validator = |path: &String| self.validators().iter().any(|own| own.path == *path);
        let cause = self.for_cases.iter().flatten().find_map(|own| match own {
            ForCases { compare: Some(_), .. } if !self.needs_answers() => {
                Some("`compare` needs a checker that compares text")
            }
            ForCases { checker_flags: Some(_), .. } if !has_program => {
                Some("`checker_flags` need an outside checker or an interactor")
            }
            ForCases { validator: Some(path), .. } if !is_validator(path) => {
                Some("`validator` must be one of the problem's validators")
            }
            _ => None,
        })?;
        Some(("for_cases", format!("in `for_cases`, {cause}")))
    }
}
