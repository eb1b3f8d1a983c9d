//! Command lines with `{placeholders}`. Values are never split or read again, so any file name
//! stays one argument.

use std::ffi::{OsStr, OsString};

#[derive(Clone, Default)]
pub struct Values {
    words: Vec<(&'static str, OsString)>,
    lists: Vec<(&'static str, Vec<OsString>)>,
}

impl Values {
    pub fn with(mut self, name: &'static str, value: impl AsRef<OsStr>) -> Self {
        self.words.push((name, value.as_ref().to_owned()));
        self
    }

    /// A placeholder that stands alone, for any number of arguments.
    pub fn with_list(
        mut self,
        name: &'static str,
        values: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        self.lists.push((name, values.into_iter().map(Into::into).collect()));
        self
    }

    pub fn word(&self, mut template: &str) -> OsString {
        let mut word = OsString::new();
        while let Some(open) = template.find('{') {
            word.push(&template[..open]);
            template = &template[open..];
            let known = self.words.iter().find(|(name, _)| template.starts_with(name));
            let (length, value) =
                known.map_or((1, OsStr::new("{")), |(name, value)| (name.len(), value));
            word.push(value);
            template = &template[length..];
        }
        word.push(template);
        word
    }

    pub fn command(&self, templates: &[String]) -> Vec<OsString> {
        let expand = |template: &String| match self.lists.iter().find(|(name, _)| name == template)
        {
            Some((_, values)) => values.clone(),
            None => vec![self.word(template)],
        };
        templates.iter().flat_map(expand).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_inserted_once_and_whole() {
        let values = Values::default()
            .with("{source}", "a {out} b.c")
            .with("{out}", "o")
            .with_list("{flags}", ["-a", "-b"]);
        let command = values.command(&["{flags}", "{source}", "-o{out}/{x}"].map(String::from));
        assert_eq!(command, ["-a", "-b", "a {out} b.c", "-oo/{x}"]);
    }
}
