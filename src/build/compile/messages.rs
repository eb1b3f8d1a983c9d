//! Reads what a compiler said: its errors, how far it got, and the warnings worth showing.

use std::cmp::Reverse;

use anyhow::Result;
use indexmap::IndexSet;
use regex_lite::Regex;

use crate::{
    build::language::{Language, regex},
    model::words,
};

const MOST_LINES: usize = 24;
const MOST_WARNINGS: usize = 5;
const LINK_ERRORS: [&str; 4] =
    ["undefined reference", "multiple definition", "Undefined symbols", "error: linking with"];

pub struct Messages {
    pub text: String,
    error_line: Regex,
    warning_line: Option<Regex>,
    shown_line: Option<Regex>,
    /// Finds the source's name, and the number of a line.
    place: Regex,
}

impl Messages {
    pub fn new(language: &Language, source_name: &str) -> Result<Self> {
        let name = regex_lite::escape(source_name);
        Ok(Self {
            text: String::new(),
            error_line: regex(language.error_line.as_deref().unwrap_or("(?i)error"))?,
            warning_line: language.warning_line.as_deref().map(regex).transpose()?,
            shown_line: language.errors_in_output.as_deref().map(regex).transpose()?,
            place: regex(&format!(r"(?:^|[\s/]){name}[:(](\d+)"))?,
        })
    }

    fn lines(&self) -> Vec<&str> {
        let is_shown = |line: &&str| self.shown_line.as_ref().is_none_or(|it| it.is_match(line));
        self.text.lines().filter(is_shown).collect()
    }

    fn line_number(&self, line: &str) -> Option<usize> {
        self.place.captures(line)?[1].parse().ok()
    }

    /// The lines that match, each with the line of the source that caused it. For one inside a
    /// header, that is the line named last before it. rustc names it just after.
    pub fn located(&self, pattern: &Regex) -> Vec<(&str, Option<usize>)> {
        let (lines, mut found, mut last_named) = (self.lines(), Vec::new(), None);
        for (at, line) in lines.iter().enumerate() {
            let pointer = lines.get(at + 1).filter(|next| next.trim_start().starts_with("-->"));
            last_named = self.line_number(pointer.unwrap_or(line)).or(last_named);
            if pattern.is_match(line) {
                found.push((*line, last_named));
            }
        }
        found
    }

    pub fn located_errors(&self) -> Vec<(&str, Option<usize>)> {
        self.located(&self.error_line)
    }

    pub fn failed_to_link(&self) -> bool {
        let errors = self.located_errors();
        errors.iter().any(|(line, _)| LINK_ERRORS.iter().any(|words| line.contains(words)))
    }

    /// Greater for a compiler that got further: a later first error, then fewer errors.
    pub fn progress(&self) -> impl Ord + use<> {
        let errors = self.located_errors();
        let first = errors.iter().filter_map(|(_, line)| *line).min();
        (self.failed_to_link(), first, Reverse(errors.len()))
    }

    /// From the first error on, without the warnings.
    pub fn errors(&self) -> String {
        let lines = self.lines();
        let first = lines.iter().position(|line| self.error_line.is_match(line)).unwrap_or(0);
        let mut in_warning = false;
        let mut shown: Vec<&str> = lines[first..].to_vec();
        shown.retain(|line| {
            in_warning =
                !self.error_line.is_match(line) && (in_warning || line.contains(": warning: "));
            !in_warning
        });
        // An error inside a header makes sense only with the user's line that led to it.
        let led_there = lines[..first].iter().rfind(|line| self.place.is_match(line));
        if let (Some(error), Some(cause)) = (shown.first(), led_there)
            && !self.place.is_match(error)
            && !cause.contains(": warning: ")
            && !self.failed_to_link()
        {
            shown.insert(1, cause.trim_start());
        }
        if shown.len() > MOST_LINES {
            shown.splice(MOST_LINES.., ["…"]);
        }
        words::clipped_lines(shown.iter().map(|line| line.as_bytes())).trim().to_owned()
    }

    /// Those that often explain a wrong answer, but for any inside the system's headers.
    pub fn warnings(&self) -> Vec<String> {
        let Some(pattern) = &self.warning_line else { return Vec::new() };
        let lines = self
            .text
            .lines()
            .filter(|line| !line.starts_with("/usr/include/") && pattern.is_match(line));
        let lines: IndexSet<&str> = lines.collect();
        lines.iter().take(MOST_WARNINGS).map(|line| words::head(line.as_bytes(), 240)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::Languages;

    fn said(text: &str) -> Messages {
        let languages = Languages::load("".as_ref()).unwrap();
        Messages {
            text: text.into(),
            ..Messages::new(languages.named("cpp").unwrap(), "a.cpp").unwrap()
        }
    }

    #[test]
    fn the_error_comes_first_with_the_users_line_and_no_warnings() {
        let messages = said(
            "a.cpp: In function 'main':\na.cpp:2:1: warning: error-prone\n    2 | x: error: y
a.cpp:7:3:   required from here\n/usr/include/x.h:9:1: error: no match\n    9 | a < b
a.cpp:8:1: warning: unused\n    8 | z\na.cpp:9:1: error: second",
        );
        let expected = "/usr/include/x.h:9:1: error: no match\na.cpp:7:3:   required from here
    9 | a < b\na.cpp:9:1: error: second";
        assert_eq!(messages.errors(), expected);
    }

    #[test]
    fn progress_goes_by_the_earliest_line_and_then_the_count() {
        let order = [
            "g++: error: unrecognized command-line option",
            "a.cpp:2:1: error: x",
            "a.cpp:9:1: error: x\na.cpp:5:1: error: y",
            "a.cpp:5:1: error: y",
            "a.cpp:(.text+0x5): undefined reference to `f()'\ncollect2: error: ld returned 1",
        ];
        assert!(
            order.is_sorted_by(|first, second| said(first).progress() < said(second).progress())
        );
    }
}
