//! The one place that knows serde_yaml, which is archived upstream.

use std::{fmt, marker::PhantomData, time::Duration};

use anyhow::{Result, anyhow};
use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeOwned, MapAccess, Visitor},
};

use crate::{files::Content, model};

/// The parser's time grows with the square of the nesting, so both are bounded.
pub const LARGEST_FILE: u64 = 256 << 10;
const DEEPEST_NESTING: usize = 64;
/// Each alias can repeat a whole file's worth of values.
const MOST_ALIASES: usize = 32;
/// serde names the types of Rust.
const PLAIN_NAMES: [(&str, &str); 9] = [
    ("newtype variant", "a name with its value, such as {float: 1e-6} or {testlib: check.cpp}"),
    ("f64", "a number"),
    ("u64", "a whole number"),
    ("u32", "a whole number"),
    ("usize", "a whole number"),
    ("a boolean", "true or false"),
    ("enum Scoring", "min, sum or max"),
    ("enum Verdict", "a verdict, such as WA"),
    ("struct GroupConfig", "a group, such as {cases: \"small/*\", points: 30}"),
];

/// Reads a document; an empty one gives the default. Errors name the file and the line.
pub fn read<T: DeserializeOwned + Default>(content: &Content, name: &str) -> Result<T> {
    if let Content::File(path) = content {
        crate::files::require_file(path, LARGEST_FILE)?;
    }
    let text = text_of(content)?;
    check_shape(&text).map_err(|(line, cause)| anyhow!("{name}:{line}: {cause}"))?;
    let document = serde_yaml::Deserializer::from_str(&text);
    let parsed = serde_yaml::with::singleton_map_recursive::deserialize::<Option<T>, _>(document);
    parsed.map(Option::unwrap_or_default).map_err(|error| {
        let message = error.to_string();
        let (line, column) =
            error.location().map_or((1, 1), |place| (place.line(), place.column()));
        let message = message.replace(&format!(" at line {line} column {column}"), "");
        let message = message.replace("invalid type: unit variant, ", "");
        let message = PLAIN_NAMES.iter().fold(message, |text, (name, plain)| {
            text.replace(&format!("expected {name}"), &format!("expected {plain}"))
        });
        let message = model::words::head(message.as_bytes(), 600);
        // The parser often notices a slip only on the line after it.
        let slip_on =
            |number: usize| Some((number, slip(text.lines().nth(number.checked_sub(1)?)?)?));
        let before = || if message.contains("simple key") { slip_on(line - 1) } else { None };
        match slip_on(line).or_else(before) {
            Some((line, advice)) => anyhow!("{name}:{line}: {advice} ({message})"),
            None => anyhow!("{name}:{line}: {message}"),
        }
    })
}

/// Comments saved in a legacy encoding must not stop the settings from being read.
fn text_of(content: &Content) -> Result<String> {
    Ok(String::from_utf8_lossy(&content.read()?).replace(['\u{a0}', '\u{3000}'], " "))
}

/// The line of a key, given with the keys that it stands under, in a document that has been read.
pub fn line_of(content: &Content, keys: &[&str]) -> Option<usize> {
    // The parser tells a place only in an error, so finding the key raises one.
    #[derive(Clone, Copy)]
    struct Find<'a>(&'a [&'a str]);

    impl<'de> de::DeserializeSeed<'de> for Find<'_> {
        type Value = bool;

        fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
            deserializer.deserialize_any(self)
        }
    }

    impl<'de> Visitor<'de> for Find<'_> {
        type Value = bool;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("keys")
        }

        /// Whether the key leads to the one that is sought.
        fn visit_str<E: de::Error>(self, key: &str) -> Result<bool, E> {
            if self.0 == [key] { Err(E::custom("found")) } else { Ok(self.0.first() == Some(&key)) }
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<bool, A::Error> {
            while let Some(leads_on) = map.next_key_seed(self)? {
                match leads_on {
                    true => _ = map.next_value_seed(Self(&self.0[1..]))?,
                    false => _ = map.next_value::<de::IgnoredAny>()?,
                }
            }
            Ok(false)
        }
    }

    let text = text_of(content).ok()?;
    let found = serde_yaml::Deserializer::from_str(&text).deserialize_any(Find(keys));
    Some(found.err()?.location()?.line())
}

/// Refuses what would swamp the parser, with its line. Quoted text counts too, which errs only
/// on the side of refusing.
fn check_shape(text: &str) -> Result<(), (usize, String)> {
    let (mut depth, mut aliases) = (0usize, 0);
    for (line, number) in
        text.lines().zip(1..).filter(|(line, _)| !line.trim_start().starts_with('#'))
    {
        let bytes = line.as_bytes();
        for at in 0..bytes.len() {
            match (&bytes[..at], &bytes[at..]) {
                (_, [0, ..]) => return Err((number, "a NUL byte; save the file as UTF-8".into())),
                (_, [b'[' | b'{', ..]) => depth += 1,
                (_, [b']' | b'}', ..]) => depth = depth.saturating_sub(1),
                ([] | [.., b' ' | b'\t' | b'[' | b'{' | b',' | b':' | b'?'], [b'*', next, ..]) => {
                    aliases += usize::from(next.is_ascii_alphanumeric() || b"_-".contains(next));
                }
                _ => {}
            }
            if depth > DEEPEST_NESTING {
                return Err((number, format!("nested more than {DEEPEST_NESTING} deep")));
            }
            if aliases > MOST_ALIASES {
                return Err((number, format!("more than {MOST_ALIASES} aliases")));
            }
        }
    }
    Ok(())
}

/// How to mend a line, if it has one of the usual typing slips.
fn slip(line: &str) -> Option<&'static str> {
    let (key, rest) = line.split_at(line.find([':', '：']).unwrap_or(line.len()));
    match rest.as_bytes() {
        _ if key.starts_with('\t') => Some("indent with spaces, not tabs"),
        _ if rest.contains(": *") && !rest.contains(['"', '\'']) => {
            Some("put a pattern that starts with `*` in quotes")
        }
        [b':', ..]
            if rest.split(" #").next().is_some_and(|value| value.contains(is_full_width)) =>
        {
            Some("use ASCII punctuation and digits, not full-width ones")
        }
        [b':', ..] if rest.split_once('{').is_some_and(|(_, map)| lacks_space(map)) => {
            Some("put a space after the colon")
        }
        [] | [b':'] | [b':', b' ' | b'\t', ..] => None,
        [b':', ..] => Some("put a space after the colon"),
        _ => Some("use `: `, not a full-width colon"),
    }
}

fn lacks_space(map: &str) -> bool {
    map.split_once(':').is_some_and(|(key, value)| {
        key.trim().chars().all(|letter| letter.is_ascii_lowercase()) && !value.starts_with(' ')
    })
}

pub fn is_full_width(letter: char) -> bool {
    matches!(letter, '！'..='～' | '、' | '。' | '【' | '】' | '‘' | '’' | '“' | '”')
}

pub fn write(value: &impl serde::Serialize) -> Result<String> {
    Ok(serde_yaml::to_string(value)?)
}

/// A time with its unit.
#[derive(Clone, Copy, Debug)]
pub struct Time(pub Duration);

/// A number of bytes, written with a unit.
#[derive(Clone, Copy, Debug)]
pub struct Size(pub u64);

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        scalar(deserializer, model::parse_time).map(Self)
    }
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        scalar(deserializer, model::parse_size).map(Self)
    }
}

/// Reads one value by `parse`, so that a refusal names the value's line.
pub fn scalar<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    parse: fn(&str) -> Result<T, String>,
) -> Result<T, D::Error> {
    deserializer.deserialize_str(Scalar(parse))
}

/// An error gets its line only if it is raised inside a visitor.
struct Scalar<T>(fn(&str) -> Result<T, String>);

impl<T> Visitor<'_> for Scalar<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a single value")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        (self.0)(text).map_err(E::custom)
    }
}

/// Reads a mapping as `Raw` and converts it, so that a refusal names the mapping's line.
pub fn checked<'de, D: Deserializer<'de>, Raw: Deserialize<'de>, T>(
    deserializer: D,
    convert: fn(Raw) -> Result<T, String>,
) -> Result<T, D::Error> {
    struct Mapping<Raw, T>(fn(Raw) -> Result<T, String>);

    impl<'de, Raw: Deserialize<'de>, T> Visitor<'de> for Mapping<Raw, T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("keys and values")
        }

        fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
            (self.0)(Raw::deserialize(de::value::MapAccessDeserializer::new(map))?)
                .map_err(de::Error::custom)
        }
    }

    deserializer.deserialize_map(Mapping(convert))
}

/// A list that may be written as its only item.
#[derive(Clone, Debug)]
pub struct AtLeast<T, const LEAST: usize>(pub Vec<T>);
pub type OneOrMore<T> = AtLeast<T, 1>;

impl<'de, T: Deserialize<'de>, const LEAST: usize> Deserialize<'de> for AtLeast<T, LEAST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Items<T>(usize, PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
            type Value = Vec<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a name or a list of names")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
                Ok(vec![T::deserialize(de::value::StrDeserializer::new(text))?])
            }

            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Vec<T>, E> {
                self.visit_str(&number.to_string())
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Vec<T>, A::Error> {
                Ok(vec![T::deserialize(de::value::MapAccessDeserializer::new(map))?])
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
                let items = Vec::deserialize(de::value::SeqAccessDeserializer::new(items))?;
                if items.len() < self.0 {
                    Err(de::Error::invalid_length(items.len(), &self))
                } else {
                    Ok(items)
                }
            }
        }

        deserializer.deserialize_any(Items(LEAST, PhantomData)).map(Self)
    }
}
