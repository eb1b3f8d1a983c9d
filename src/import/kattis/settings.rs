//! The settings files of a package, legacy and 2025-09, from their text. No I/O.

use std::{collections::BTreeMap, fmt};

use anyhow::{Context, Result, anyhow, bail};
use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeOwned, IgnoredAny, Visitor},
};

use crate::{
    workspace::{Comparison, Tolerance},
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
    pub limits: Option<Limits>,
    pub constants: Option<BTreeMap<String, Loose>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct Limits {
    /// In seconds.
    pub time_limit: Option<f64>,
    /// In MiB, as is `output`.
    pub memory: Option<f64>,
    pub output: Option<f64>,
}

/// `testdata.yaml`, `test_group.yaml`, or a case's own settings.
#[derive(Default, Deserialize)]
pub struct Group {
    #[serde(alias = "output_validator_flags")]
    pub output_validator_args: Option<Loose>,
    #[serde(alias = "input_validator_flags")]
    pub input_validator_args: Option<IgnoredAny>,
    pub args: Option<Loose>,
}

/// What `submissions.yaml` says of the submissions that a pattern matches.
#[derive(Clone, Default, Deserialize)]
pub struct Rule {
    pub permitted: Option<Vec<Outcome>>,
    pub required: Option<Vec<Outcome>>,
    pub language: Option<String>,
    pub entrypoint: Option<String>,
    pub model_solution: Option<bool>,
}

pub type Rules = BTreeMap<String, Option<Rule>>;
/// `submissions.yaml` again, for the names of its keys.
pub type RuleKeys = BTreeMap<String, Option<BTreeMap<String, IgnoredAny>>>;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Outcome {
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
pub fn comparison(flags: &[String]) -> Result<Comparison> {
    let mut comparison = Comparison { ignore_case: true, ..Comparison::default() };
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

/// A value that the versions of the format write in different shapes.
#[derive(Default)]
pub enum Loose {
    #[default]
    Nothing,
    Text(String),
    List(Vec<String>),
    Map(BTreeMap<String, String>),
}

impl Loose {
    /// The text itself, or a map's value for this key.
    pub fn text_or(&self, key: &str) -> Option<&String> {
        match self {
            Self::Text(text) => Some(text),
            Self::Map(map) => map.get(key),
            _ => None,
        }
    }

    pub fn in_english_or_any(&self) -> Option<&String> {
        match self {
            Self::Map(map) => map.get("en").or(map.values().next()),
            _ => self.text_or("en"),
        }
    }

    pub fn words(&self) -> Vec<String> {
        match self {
            Self::List(words) => words.clone(),
            _ => self
                .text_or("flags")
                .into_iter()
                .flat_map(|text| text.split_whitespace())
                .map(str::to_owned)
                .collect(),
        }
    }
}

/// Not `untagged`, which would expand aliases to any depth before it looked at them.
impl<'de> Deserialize<'de> for Loose {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(LooseVisitor)
    }
}

struct LooseVisitor;

macro_rules! visit_as_text {
    ($($method:ident: $kind:ty),*) => {$(
        fn $method<E>(self, value: $kind) -> Result<Loose, E> {
            Ok(Loose::Text(value.to_string()))
        }
    )*};
}

impl<'de> Visitor<'de> for LooseVisitor {
    type Value = Loose;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a list or a map")
    }

    visit_as_text!(visit_str: &str, visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_u128: u128);

    /// `1.0` must stay a float where it lands in a program.
    fn visit_f64<E>(self, value: f64) -> Result<Loose, E> {
        Ok(Loose::Text(format!("{value:?}")))
    }

    fn visit_unit<E>(self) -> Result<Loose, E> {
        Ok(Loose::Nothing)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Loose, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Loose::List)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Loose, A::Error> {
        BTreeMap::deserialize(de::value::MapAccessDeserializer::new(map)).map(Loose::Map)
    }
}
