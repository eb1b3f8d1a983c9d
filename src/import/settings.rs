//! The keys of `problem.yaml` that an import can fill, in the shapes in which they are written.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use crate::{
    model::Scoring,
    workspace::{
        CompareOptions,
        config::{Convention, Expect, PointScale},
    },
};

#[derive(Default, Serialize)]
pub struct Settings {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub time_limit: String,
    pub memory_limit: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_limit: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub languages: BTreeMap<String, BTreeMap<&'static str, String>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<&'static str, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checker: Option<Checker>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interactor: Option<Program>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub checker_flags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checker_points: Option<PointScale>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub helper_time_limit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub helper_memory_limit: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "one_or_more")]
    pub validator: Vec<Validator>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub validator_flags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Subtask>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub for_cases: Vec<ForCases>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub expect: BTreeMap<String, Expect>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Checker {
    Named(&'static str),
    Compare { compare: CompareOptions },
    Program(Program),
}

/// Such as `testlib: check.cpp`.
#[derive(Serialize)]
pub struct Program(BTreeMap<Convention, String>);

impl Program {
    pub fn new(convention: Convention, path: &str) -> Self {
        Self([(convention, path.to_owned())].into())
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Validator {
    Plain(String),
    Kattis { kattis: String },
}

#[derive(Serialize)]
pub struct Subtask {
    pub name: String,
    #[serde(serialize_with = "one_or_more")]
    pub cases: Vec<String>,
    #[serde(serialize_with = "short_number")]
    pub points: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Scoring>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub weights: BTreeMap<String, f64>,
}

#[derive(Default, Serialize)]
pub struct ForCases {
    #[serde(serialize_with = "one_or_more")]
    pub cases: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compare: Option<CompareOptions>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checker_flags: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validator: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validator_flags: Option<Vec<String>>,
}

fn one_or_more<S: Serializer>(items: &[impl Serialize], to: S) -> Result<S::Ok, S::Error> {
    match items {
        [only] => only.serialize(to),
        _ => items.serialize(to),
    }
}

fn short_number<S: Serializer>(number: &f64, to: S) -> Result<S::Ok, S::Error> {
    let whole = *number as i64;
    if whole as f64 == *number { to.serialize_i64(whole) } else { to.serialize_f64(*number) }
}
