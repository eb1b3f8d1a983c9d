//! The keys that say what judges an output and what validates an input.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{
    puzzle::{Definition, Puzzle},
    yaml,
};

#[derive(Clone, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckerConfig {
    Lines,
    Tokens,
    /// As `exact`, but for line ends and the last line break, and the verdict is WA.
    Strict,
    Exact,
    Float(#[serde(deserialize_with = "Tolerance::below_one")] Tolerance),
    Compare(CompareOptions),
    Testlib(String),
    Kattis(String),
    Cms(String),
    Lemon(String),
    Syzoj(String),
    Hustoj(String),
    Qduoj(String),
    Replay(ReplayConfig),
    /// The interactor alone decides.
    None,
}

/// The tool whose way of calling a program, and of reading its verdict, is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Convention {
    Testlib,
    Kattis,
    Cms,
    Lemon,
    Syzoj,
    Hustoj,
    Qduoj,
}

/// What the number that testlib's `quitp` gives stands for. Online judges differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PointScale {
    #[default]
    Share,
    Percent,
    /// A share up to 1, and a percentage above it, as on Hydro.
    ShareOrPercent,
    /// Out of the case's own points, as on Polygon.
    Points,
}

/// An interactor, and the convention by which it is called.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outside {
    Testlib(String),
    Kattis(String),
}

impl Outside {
    pub fn program(&self) -> (Convention, &String) {
        match self {
            Self::Testlib(path) => (Convention::Testlib, path),
            Self::Kattis(path) => (Convention::Kattis, path),
        }
    }
}

impl CheckerConfig {
    pub fn program(&self) -> Option<(Convention, &String)> {
        Some(match self {
            Self::Testlib(path) => (Convention::Testlib, path),
            Self::Kattis(path) => (Convention::Kattis, path),
            Self::Cms(path) => (Convention::Cms, path),
            Self::Lemon(path) => (Convention::Lemon, path),
            Self::Syzoj(path) => (Convention::Syzoj, path),
            Self::Hustoj(path) => (Convention::Hustoj, path),
            Self::Qduoj(path) => (Convention::Qduoj, path),
            _ => return None,
        })
    }

    pub fn program_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Testlib(path)
            | Self::Kattis(path)
            | Self::Cms(path)
            | Self::Lemon(path)
            | Self::Syzoj(path)
            | Self::Hustoj(path)
            | Self::Qduoj(path) => Some(path),
            _ => None,
        }
    }
}

/// A path, or `{kattis: PATH}` for one that runs among its own files and accepts only by 42.
#[derive(Clone)]
pub struct ValidatorConfig {
    pub path: String,
    pub is_kattis: bool,
}

impl<'de> Deserialize<'de> for ValidatorConfig {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> de::Visitor<'de> for Either {
            type Value = ValidatorConfig;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a path, or {kattis: PATH}")
            }

            fn visit_str<E>(self, path: &str) -> Result<ValidatorConfig, E> {
                Ok(ValidatorConfig { path: path.to_owned(), is_kattis: false })
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<ValidatorConfig, A::Error> {
                let written = Outside::deserialize(de::value::MapAccessDeserializer::new(map))?;
                let (convention, path) = written.program();
                Ok(ValidatorConfig {
                    path: path.clone(),
                    is_kattis: convention == Convention::Kattis,
                })
            }
        }

        deserializer.deserialize_any(Either)
    }
}

/// A comparison by tokens, with the options of Kattis's default validator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CompareOptions {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ignore_case: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub exact_spaces: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub absolute: Option<Tolerance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relative: Option<Tolerance>,
}

impl CompareOptions {
    /// A number passes if either its absolute or its relative error is within the tolerance.
    pub fn within(tolerance: Tolerance) -> Self {
        Self { absolute: Some(tolerance), relative: Some(tolerance), ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tolerance(pub f64);

impl Tolerance {
    pub fn parse(text: &str) -> Result<Self, String> {
        let number = text.parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 0.0);
        number.map(Self).ok_or_else(|| format!("`{text}` is not a tolerance, such as 1e-6"))
    }

    /// Refuses an exponent that has lost its minus sign.
    fn typed(text: &str) -> Result<Self, String> {
        match (Self::parse(text)?, text.split_once(['e', 'E'])) {
            (Self(10.0..), Some((digits, exponent))) => Err(format!(
                "a tolerance of {text} lets almost any number pass; did you mean {digits}e-{}?",
                exponent.trim_start_matches('+')
            )),
            (tolerance, _) => Ok(tolerance),
        }
    }

    /// With a relative error of 1, the output 0 passes for every answer.
    fn below_one<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        yaml::scalar(deserializer, |text| match Self::typed(text)? {
            Self(1.0..) => Err(format!(
                "a tolerance of {text} lets almost any number pass; write the error itself, such as 1e-6"
            )),
            tolerance => Ok(tolerance),
        })
    }
}

impl<'de> Deserialize<'de> for Tolerance {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        yaml::scalar(deserializer, Self::typed)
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
