//! A value that other tools' settings write in different shapes.

use std::{collections::BTreeMap, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{self, Visitor},
};

#[derive(Clone, Default)]
pub enum Loose {
    #[default]
    Nothing,
    Text(String),
    List(Vec<String>),
    Map(BTreeMap<String, Loose>),
}

impl Loose {
    /// The text itself, or a map's value for this key.
    pub fn text_or(&self, key: &str) -> Option<&String> {
        match self {
            Self::Text(text) => Some(text),
            Self::Map(map) => map.get(key)?.text_or(key),
            _ => None,
        }
    }

    pub fn in_english_or_any(&self) -> Option<&String> {
        match self {
            Self::Map(map) => map.get("en").or(map.values().next())?.text_or("en"),
            _ => self.text_or("en"),
        }
    }

    /// The flags for one program, where a map gives them by the program's name.
    pub fn words_for(&self, program: &str) -> Vec<String> {
        let Self::Map(map) = self else { return self.words() };
        let stem = program.rsplit_once('.').map_or(program, |(stem, _)| stem);
        let is_named = |name: &String| name == program || name == stem;
        match map.get("flags") {
            Some(flags) if self.text_or("name").is_none_or(is_named) => flags.words(),
            _ => map.get(program).or(map.get(stem)).map(Self::words).unwrap_or_default(),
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
