//! The `files` key: the names under which a solution finds its input and leaves its output.

use serde::{Deserialize, Deserializer, Serialize, de};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Files {
    pub input: String,
    pub output: String,
    /// Stdin and stdout are taken too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub optional: bool,
}

impl Files {
    /// `sum` stands for `sum.in` and `sum.out`.
    pub fn named(name: &str) -> Result<Self, String> {
        let stem = name.strip_suffix(".in").or(name.strip_suffix(".out")).unwrap_or(name);
        // Taken as a stem, a pair of names or `input.txt` would fail a right solution.
        let parts_names = |letter: char| letter.is_whitespace() || ",;:，；：、".contains(letter);
        if stem.contains(parts_names) || stem.ends_with(".txt") {
            return Err(format!(
                "`{name}` is not one name, such as `sum` for sum.in and sum.out; for other names, \
                 write `files: {{input: A, output: B}}` in problem.yaml"
            ));
        }
        Self { input: format!("{stem}.in"), output: format!("{stem}.out"), optional: false }
            .checked()
    }

    fn checked(self) -> Result<Self, String> {
        let is_odd = |name: &&String| {
            name.is_empty()
                || name.starts_with('.')
                || name.contains(|letter: char| letter.is_control() || "/\\".contains(letter))
        };
        if let Some(name) = [&self.input, &self.output].into_iter().find(is_odd) {
            return Err(format!("`{name}` is not a plain file name, such as sum.in"));
        }
        if self.input == self.output {
            Err("the input and the output need two names".into())
        } else {
            Ok(self)
        }
    }
}

impl<'de> Deserialize<'de> for Files {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Names {
            input: String,
            output: String,
            #[serde(default)]
            optional: bool,
        }

        struct Either;

        impl<'de> de::Visitor<'de> for Either {
            type Value = Files;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a name such as `sum`, or {input: A, output: B}")
            }

            fn visit_str<E: de::Error>(self, stem: &str) -> Result<Files, E> {
                Files::named(stem).map_err(E::custom)
            }

            fn visit_u64<E: de::Error>(self, stem: u64) -> Result<Files, E> {
                self.visit_str(&stem.to_string())
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Files, A::Error> {
                let Names { input, output, optional } =
                    Names::deserialize(de::value::MapAccessDeserializer::new(map))?;
                Files { input, output, optional }.checked().map_err(de::Error::custom)
            }
        }

        deserializer.deserialize_any(Either)
    }
}
