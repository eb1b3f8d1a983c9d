//! The ways to write a value of `expect`: verdicts, a score, or a map with both.

use std::fmt;

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, IntoDeserializer, Visitor},
    ser::SerializeMap,
};

use crate::{
    model::{Expected, ExpectedScore, Verdict},
    yaml::{self, OneOrMore},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Expect(pub Expected);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    verdicts: Option<OneOrMore<Verdict>>,
    required: Option<OneOrMore<Verdict>>,
    score: Option<Score>,
}

struct Score(ExpectedScore);

impl Score {
    fn parse(text: &str) -> Result<Self, String> {
        let (least, most) = text.split_once("..").unwrap_or((text, text));
        match (least.trim().parse(), most.trim().parse()) {
            _ if text == "partial" => Ok(Self(ExpectedScore::Partial)),
            (Ok(least), Ok(most)) if 0.0 <= least && least <= most && most < f64::INFINITY => {
                Ok(Self(ExpectedScore::Between(least, most)))
            }
            _ => Err(format!("`{text}` is not a score, such as 30, 30..60 or partial")),
        }
    }
}

impl<'de> Deserialize<'de> for Score {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        yaml::scalar(deserializer, Self::parse)
    }
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            ExpectedScore::Partial => serializer.serialize_str("partial"),
            ExpectedScore::Between(least, most) if least == most => least.serialize(serializer),
            ExpectedScore::Between(least, most) => format!("{least}..{most}").serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Expect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Forms).map(Self)
    }
}

struct Forms;

impl<'de> Visitor<'de> for Forms {
    type Value = Expected;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a verdict, a list of verdicts, or a score such as 30, 30..60 or partial")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Expected, E> {
        if text == "partial" || text.starts_with(|c: char| c.is_numeric() || c == '-') {
            return Ok(Expected::scoring(Score::parse(text).map_err(E::custom)?.0));
        }
        Ok(Expected::any_of(vec![Verdict::deserialize(text.into_deserializer())?]))
    }

    fn visit_u64<E: de::Error>(self, points: u64) -> Result<Expected, E> {
        self.visit_str(&points.to_string())
    }

    fn visit_f64<E: de::Error>(self, points: f64) -> Result<Expected, E> {
        self.visit_str(&points.to_string())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Expected, A::Error> {
        let verdicts = OneOrMore::deserialize(de::value::SeqAccessDeserializer::new(items))?;
        Ok(Expected::any_of(verdicts.0))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Expected, A::Error> {
        let keys = Keys::deserialize(de::value::MapAccessDeserializer::new(map))?;
        let required = keys.required.map(|required| required.0).unwrap_or_default();
        let score = keys.score.map(|score| score.0);
        let verdicts = match keys.verdicts {
            Some(verdicts) => verdicts.0,
            None if required.is_empty() && score.is_none() => return Ok(Expected::default()),
            None => Expected::ANY_RUN.to_vec(),
        };
        let expected = Expected { verdicts, required, score };
        match expected.required.iter().find(|&&verdict| !expected.allows(verdict)) {
            Some(verdict) => Err(de::Error::custom(format!(
                "{verdict} is `required`, so it must be among the `verdicts`"
            ))),
            None => Ok(expected),
        }
    }
}

/// In the shortest form that reads back the same.
impl Serialize for Expect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Expected { verdicts, required, score } = &self.0;
        let is_any = *verdicts == Expected::ANY_RUN;
        match (&verdicts[..], &required[..], score.map(Score)) {
            ([only], [], None) => only.serialize(serializer),
            (_, [], None) => verdicts.serialize(serializer),
            (_, [], Some(score)) if is_any => score.serialize(serializer),
            (_, _, score) => {
                let mut map = serializer.serialize_map(None)?;
                if !is_any {
                    map.serialize_entry("verdicts", verdicts)?;
                }
                if !required.is_empty() {
                    map.serialize_entry("required", required)?;
                }
                score.iter().try_for_each(|score| map.serialize_entry("score", score))?;
                map.end()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> anyhow::Result<Expect> {
        Ok(yaml::read::<Option<Expect>>(&text.as_bytes().to_vec().into(), "")?.unwrap())
    }

    #[test]
    fn every_form_is_read_and_written_back() {
        for (text, shown) in [
            ("WA", "WA"),
            ("[AC, TLE]", "AC or TLE"),
            ("30", "a score of 30"),
            ("12.5..60", "a score of 12.5 to 60"),
            ("partial", "a partial score"),
            ("{score: 0}", "a score of 0"),
            ("{verdicts: TLE, score: 30..40}", "TLE, with a score of 30 to 40"),
            ("{verdicts: [WA, TLE], required: TLE}", "WA or TLE, with at least one TLE"),
            ("{required: RE}", "at least one RE"),
        ] {
            let expect = read(text).unwrap();
            assert_eq!(expect.0.to_string(), shown);
            assert_eq!(read(&yaml::write(&expect).unwrap()).unwrap(), expect);
        }
    }

    #[test]
    fn what_could_never_hold_is_refused() {
        for text in ["60..30", "30-60", "３０", "-1", "[]", "wa", "{verdicts: WA, required: RE}"]
        {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
