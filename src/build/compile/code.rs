//! The user's code as the compiler sees it, without comments and what `#if` leaves out, for
//! rules to search. It may cost a run of the preprocessor, so it is made only if the text as it
//! was saved looks like a match.

use std::{collections::HashMap, fs, path::Path};

use anyhow::Result;
use indexmap::{IndexMap, IndexSet};
use regex_lite::{Captures, Regex};

use super::{Compilation, stage::stage};
use crate::build::{language::regex, rule::Rule, source::decoded};

const STRING: &str = r#""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#;
/// A line marker that claims more is not believed.
const MOST_LINES: usize = 1 << 22;

/// Each file keeps its line numbers.
pub struct Code(Vec<File>);

struct File {
    name: String,
    text: String,
    /// With every string emptied.
    code: String,
}

impl Code {
    fn new(files: Vec<(String, String)>, comments: Option<&str>) -> Result<Self> {
        let pieces = regex(&match comments {
            Some(comments) => format!("({STRING})|{comments}"),
            None => format!("({STRING})"),
        })?;
        let cleaned = |text: &str, keeps_strings: bool| {
            let kept = |found: &Captures<'_>| match found.get(1) {
                Some(string) if keeps_strings => string.as_str().to_owned(),
                Some(string) => string.as_str()[..1].repeat(2),
                None => format!(" {}", "\n".repeat(found[0].matches('\n').count())),
            };
            pieces.replace_all(text, kept).into_owned()
        };
        let files = files.into_iter().map(|(name, text)| File {
            name,
            text: cleaned(&text, true),
            code: cleaned(&text, false),
        });
        Ok(Self(files.collect()))
    }

    /// `FILE:LINE` of the first match that `counts`.
    fn find(
        &self,
        pattern: &Regex,
        in_strings: bool,
        counts: impl Fn(&Captures<'_>) -> bool,
    ) -> Option<String> {
        self.0.iter().find_map(|file| {
            let text = if in_strings { &file.text } else { &file.code };
            let found = pattern.captures_iter(text).find(&counts)?.get(0)?;
            let start = found.end() - found.as_str().trim_start().len();
            Some(format!("{}:{}", file.name, 1 + text[..start].matches('\n').count()))
        })
    }
}

impl Compilation<'_> {
    /// Where the source matches a rule. The source as a whole matches one that asks nothing of it.
    pub(super) fn place_of(&self, rule: &Rule) -> Result<Option<String>> {
        let mut place = Some(self.request.source.name());
        for (pattern, in_strings) in [(&rule.in_text, true), (&rule.in_code, false)] {
            if let (Some(pattern), Some(_)) = (pattern, &place) {
                place = self.find(&regex(pattern)?, in_strings, |_| true)?;
            }
        }
        if let (Some(unless), Some(_)) = (&rule.unless, &place)
            && self.find(&regex(unless)?, false, |_| true)?.is_some()
        {
            return Ok(None);
        }
        Ok(place)
    }

    pub(super) fn find(
        &self,
        pattern: &Regex,
        in_strings: bool,
        counts: impl Fn(&Captures<'_>) -> bool,
    ) -> Result<Option<String>> {
        if !self
            .as_saved()
            .iter()
            .any(|(_, text)| pattern.captures_iter(text).any(|it| counts(&it)))
        {
            return Ok(None);
        }
        Ok(self.code()?.find(pattern, in_strings, counts))
    }

    /// The names that the language's `opens` pattern finds.
    pub(super) fn opened_files(&self) -> Result<Vec<String>> {
        let Some(opens) = &self.request.language.opens else { return Ok(Vec::new()) };
        let opens = regex(&format!(r"(?:{opens})\s*(?:((?:(?:{STRING})\s*)+)[,)}}])?"))?;
        if self.find(&opens, true, |_| true)?.is_none() {
            return Ok(Vec::new());
        }
        // Code that asks for the judge as it runs opens its files only elsewhere.
        let files = self.code()?.0.iter().filter(|file| !file.text.contains("ONLINE_JUDGE"));
        let strings = files.flat_map(|file| opens.captures_iter(&file.text));
        let names: IndexSet<String> = strings
            .filter_map(|found| found.get(found.len() - 1))
            .map(|strings| {
                strings.as_str().split(['"', '\'']).skip(1).step_by(2).collect::<String>()
            })
            .map(|name| name.replace(r"\\", r"\"))
            .filter(|name| !name.is_empty() && !name.starts_with("/dev/"))
            .collect();
        Ok(names.into_iter().collect())
    }

    pub(super) fn as_saved(&self) -> Vec<(String, String)> {
        let source = self.request.source;
        let named = |(path, text): &(std::path::PathBuf, String)| {
            (source.argument(path).to_string_lossy().into_owned(), text.clone())
        };
        match &self.search.reached[..] {
            [] => vec![(source.name(), decoded(&source.text))],
            reached => reached.iter().map(named).collect(),
        }
    }

    fn code(&self) -> Result<&Code> {
        let _turn = crate::locked(&self.reading_code);
        if let Some(code) = self.code.get() {
            return Ok(code);
        }
        let code = match self.preprocessed()? {
            Some(files) => Code::new(files, None)?,
            None => Code::new(self.as_saved(), self.request.language.comments.as_deref())?,
        };
        Ok(self.code.get_or_init(|| code))
    }

    /// None if the language has no preprocessor, or it failed.
    fn preprocessed(&self) -> Result<Option<Vec<(String, String)>>> {
        let (request, folder) = (self.request, self.scratch.folder());
        let (language, source) = (request.language, request.source);
        let Some(preprocess) = &language.preprocess else { return Ok(None) };
        if !source.more.is_empty() {
            return Ok(None);
        }
        let usual = language.standards.iter().flatten().next();
        let standard = self.pinned.as_ref().or(self.site_standard()).or(usual);
        let mut flags = request.spelled(&[self.flags(standard), preprocess.clone()].concat())?;
        let header = self.precompiled(standard, false, request.cancel)?;
        flags.extend(header.iter().flat_map(|header| header.flags.clone()));
        let (staged, output) = (stage(language, source, folder)?, folder.join("preprocessed"));
        let values = request.values(folder, flags, false)?;
        request.run(
            &values.with("{source}", &staged.path).with("{program}", &output),
            request.cancel,
        )?;
        let Ok(output) = fs::read(output) else { return Ok(None) };
        let staged_name = staged.path.to_string_lossy();
        let own_name = |name: &str| match Path::new(name) {
            _ if name == staged_name => Some(source.name()),
            path if self.is_own(path) && !name.starts_with('<') && !name.ends_with('/') => {
                Some(name.to_owned())
            }
            _ => None,
        };
        Ok(Some(own_lines(&String::from_utf8_lossy(&output), own_name)))
    }
}

/// Sorts the preprocessor's output back into the files to which `own_name` gives a name.
fn own_lines(output: &str, own_name: impl Fn(&str) -> Option<String>) -> Vec<(String, String)> {
    let mut files: IndexMap<String, Vec<String>> = IndexMap::new();
    let mut names = HashMap::new();
    let mut current: Option<(usize, usize)> = None;
    for line in output.lines() {
        if let Some((number, name)) = marker(line) {
            let file = *names.entry(name).or_insert_with(|| {
                let entry =
                    files.entry(own_name(&name.replace("\\\"", "\"").replace(r"\\", r"\"))?);
                let index = entry.index();
                entry.or_default();
                Some(index)
            });
            current = file.zip(number.checked_sub(1).filter(|&line| line < MOST_LINES));
        } else if let Some((file, number)) = &mut current {
            let lines = &mut files[*file];
            lines.resize(lines.len().max(*number + 1), String::new());
            lines[*number].push_str(line);
            *number += 1;
        }
    }
    files.into_iter().map(|(name, lines)| (name, lines.join("\n"))).collect()
}

/// Reads `# 12 "a.cpp" 2`.
fn marker(line: &str) -> Option<(usize, &str)> {
    let (number, rest) = line.strip_prefix("# ")?.split_once(" \"")?;
    Some((number.parse().ok()?, rest.rsplit_once('"')?.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_a_macro_split_is_joined_again() {
        let output = "# 1 \"a.c\"\n#include <x>\n# 1 \"/x\" 1 3\nint x;\n# 3 \"a.c\" 2\nf(\n# 3 \"a.c\" 3 4\n stdin\n# 3 \"a.c\"\n);\ng();";
        let files = own_lines(output, |name| (name == "a.c").then(|| name.to_owned()));
        assert_eq!(files, [("a.c".to_owned(), "#include <x>\n\nf( stdin);\ng();".to_owned())]);
    }

    #[test]
    fn comments_and_strings_hide_words_and_keep_lines() {
        let text = "/* x\n*/ \"// x\" '\"'\n\n x // x".to_owned();
        let code = Code::new(vec![("a".into(), text)], Some(r"//.*|(?s:/\*.*?\*/)")).unwrap();
        let find = |in_strings| code.find(&regex(r"\s*x").unwrap(), in_strings, |_| true).unwrap();
        assert_eq!([find(true), find(false)], ["a:2", "a:4"]);
    }
}
