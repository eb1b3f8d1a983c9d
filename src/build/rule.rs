//! A rule of a language or a site: what it looks for in a source or in the compiler's messages,
//! and what follows. Retries, mends, cautions and refusals are all rules.

use anyhow::Result;
use serde::Deserialize;

use super::language::{Language, Reads, regex};

/// It holds when each of its patterns does.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    /// The languages for which a site has it: C and C++ if it names none.
    only: Vec<String>,
    /// A pattern for the user's code, without comments, strings and what `#if` leaves out.
    pub in_code: Option<String>,
    /// The same, with the strings.
    pub in_text: Option<String>,
    /// A pattern that the code must not match.
    pub unless: Option<String>,
    /// A pattern for the compiler's messages.
    pub when: Option<String>,
    /// `when` is for a build that failed, not one that worked.
    after_failure: bool,
    flags: Vec<String>,
    /// In place of `flags`, in a build with sanitizers.
    pub checking_flags: Option<Vec<String>>,
    pub without_link: bool,
    pub note: Option<String>,
}

impl Rule {
    pub fn is_for(&self, language: &Language) -> bool {
        self.only.contains(&language.name)
            || (self.only.is_empty() && language.reads() == Reads::Includes)
    }

    pub fn flags(&self, sanitize: bool) -> &[String] {
        match &self.checking_flags {
            Some(flags) if sanitize => flags,
            _ => &self.flags,
        }
    }

    /// Whether what the compiler said calls for this rule.
    pub fn answers(&self, messages: &str, has_failed: bool) -> Result<bool> {
        let Some(when) = &self.when else { return Ok(false) };
        Ok((self.after_failure || self.without_link) == has_failed
            && regex(when)?.is_match(messages))
    }

    pub fn source_pattern(&self) -> Option<&String> {
        self.in_code.as_ref().or(self.in_text.as_ref())
    }

    pub fn patterns(&self) -> impl Iterator<Item = &String> {
        [&self.in_code, &self.in_text, &self.unless, &self.when].into_iter().flatten()
    }
}
