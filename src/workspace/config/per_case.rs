//! Sets of cases, and settings that differ from case to case.

use std::{collections::HashSet, ops::RangeInclusive};

use anyhow::Result;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::CompareOptions;
use crate::{workspace::CaseFilter, yaml::OneOrMore};

/// Patterns as `--case` takes them, or ranges such as `3..7` of the numbers that end the names.
#[derive(Clone)]
pub struct CaseSet {
    patterns: Vec<String>,
    filter: std::sync::Arc<CaseFilter>,
    ranges: Vec<RangeInclusive<u64>>,
}

impl CaseSet {
    /// There must be a pattern.
    fn new(patterns: Vec<String>) -> Result<Self> {
        let range = |pattern: &String| {
            let (first, last) = pattern.split_once("..")?;
            Some(first.trim().parse().ok()?..=last.trim().parse().ok()?)
        };
        let ranges = patterns.iter().filter_map(range).collect();
        Ok(Self { filter: CaseFilter::new(&patterns)?.into(), ranges, patterns })
    }

    pub fn contains(&self, name: &str) -> bool {
        let digits = &name[name.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
        let is_in_range = |number| self.ranges.iter().any(|range| range.contains(&number));
        self.filter.matches(name) || digits.parse().is_ok_and(is_in_range)
    }

    /// Its cases among these. The error is a pattern that matches none.
    pub(super) fn among<'a>(&self, names: &[&'a str]) -> Result<Vec<&'a str>, &str> {
        let found: Vec<&str> = names.iter().copied().filter(|name| self.contains(name)).collect();
        let exact: HashSet<&str> = found.iter().copied().collect();
        let matches_some = |pattern: &String| {
            exact.contains(pattern.as_str())
                || Self::new(vec![pattern.clone()])
                    .is_ok_and(|alone| found.iter().any(|name| alone.contains(name)))
        };
        match self.patterns.iter().find(|pattern| !matches_some(pattern)) {
            Some(pattern) => Err(pattern),
            None => Ok(found),
        }
    }
}

impl<'de> Deserialize<'de> for CaseSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(OneOrMore::deserialize(deserializer)?.0).map_err(de::Error::custom)
    }
}

impl Serialize for CaseSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.patterns.serialize(serializer)
    }
}

/// An entry of `for_cases`: what holds for some cases, in place of the problem's own keys.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ForCases {
    pub cases: CaseSet,
    pub compare: Option<CompareOptions>,
    pub checker_flags: Option<Vec<String>>,
    pub validator_flags: Option<Vec<String>>,
    /// The one validator that gets these flags. Without it, all do.
    pub validator: Option<String>,
}

/// A setting, with the cases for which it is different.
#[derive(Clone, Default, Serialize)]
pub struct PerCase<T> {
    pub usual: T,
    /// A later one wins.
    pub exceptions: Vec<(CaseSet, T)>,
}

impl<T> PerCase<T> {
    /// A generated input is no case, and gets the usual setting.
    pub fn of(&self, case: Option<&str>) -> &T {
        let applies = |(cases, _): &&(CaseSet, T)| case.is_some_and(|case| cases.contains(case));
        self.exceptions.iter().rfind(applies).map_or(&self.usual, |(_, value)| value)
    }
}
