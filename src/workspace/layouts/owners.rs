//! Tells whose a case is, in a folder that holds several problems.

use rustc_hash::FxHashSet;

use crate::workspace::{found::COUNTEREXAMPLE_NAMES, roles::is_separator};

/// Words that begin the names of anybody's cases, even if a generator is called the same.
const COMMON_WORDS: [&str; 18] = [
    "sample",
    "samples",
    "example",
    "examples",
    "ex",
    "test",
    "tests",
    "case",
    "data",
    "in",
    "input",
    "gen",
    "rand",
    "random",
    "hack",
    "stress",
    "added",
    "counterexample",
];
/// A contest's problems go by these letters.
const PROBLEM_LETTERS: std::ops::RangeInclusive<char> = 'a'..='m';

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    /// The source that is being judged.
    This,
    Other,
    Nobody,
}

pub struct Owners {
    /// Names of sources without their endings, in lower case.
    this: String,
    all: FxHashSet<String>,
}

impl Owners {
    pub fn new(this: &str, stems: &FxHashSet<String>) -> Self {
        let mut all: FxHashSet<String> = stems.iter().map(|stem| stem.to_lowercase()).collect();
        all.insert(this.to_lowercase());
        all.retain(|stem| !stem.is_empty() && !COMMON_WORDS.contains(&&**stem));
        Self { this: this.to_lowercase(), all }
    }

    pub fn of(&self, case: &str) -> Owner {
        let lowered = case.to_lowercase();
        let Some((part, longest)) = self.named_part(&lowered) else { return Owner::Nobody };
        // `a2.cpp` beside `a.cpp` is a second try, so both have `a1.in` and `a2.in`.
        // What was saved for `a.cpp` is its own, although there is an `a_stress.py`.
        let is_in_series = word_ends(part).any(|end| {
            let (start, rest) = part.split_at(end);
            let is_first_try = self.all.contains(start) && is_numbered(&self.this, start);
            (start == self.this || is_first_try) && (is_number(rest) || is_saved(rest))
        });
        if longest == self.this || is_in_series { Owner::This } else { Owner::Other }
    }

    /// Whether this source and a case's owner have the letters of a contest's problems.
    pub fn is_in_contest_with(&self, case: &str) -> bool {
        let is_lettered = |stem: &str| {
            let rest = stem.strip_prefix(|letter| PROBLEM_LETTERS.contains(&letter));
            rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
        };
        is_lettered(&self.this) && self.stem_of_owner(case).is_some_and(|stem| is_lettered(&stem))
    }

    pub fn stem_of_owner(&self, case: &str) -> Option<String> {
        self.named_part(&case.to_lowercase()).map(|(_, stem)| stem.to_owned())
    }

    /// The outermost part of a case's name that starts with a source's, and the longest such start.
    fn named_part<'a>(&self, case: &'a str) -> Option<(&'a str, &'a str)> {
        let mut parts = case.split('/').flat_map(|part| [part, past_common_word(part)]);
        parts.find_map(|part| {
            let mut starts = word_ends(part).map(|end| &part[..end]);
            Some((part, starts.find(|start| self.all.contains(*start))?))
        })
    }

    /// The start of a case's name, if that is a folder named after this source: `data/sum/`.
    pub fn own_folder<'a>(&self, case: &'a str) -> Option<&'a str> {
        let mut folders = case.match_indices('/').map(|(slash, _)| &case[..=slash]);
        folders.find(|folder| last_part(folder).to_lowercase() == self.this)
    }

    /// Whether a case of nobody's is that of a problem whose source is not written yet: `c1` beside
    /// this source's `a1`, or `tree/1` beside its `sum/1`.
    pub fn is_of_next_problem(&self, case: &str, own_case: &str) -> bool {
        if let Some(own) = self.own_folder(own_case) {
            let parent = &own[..own.len() - last_part(own).len() - 1];
            let folder = case.strip_prefix(parent).and_then(|rest| rest.split_once('/'));
            return folder
                .is_some_and(|(folder, _)| !COMMON_WORDS.contains(&&*folder.to_lowercase()));
        }
        let is_lettered = |case: &str| {
            let lowered = last_part(case).to_lowercase();
            let rest = lowered.strip_prefix(|letter| PROBLEM_LETTERS.contains(&letter));
            rest.is_some_and(is_number)
        };
        self.this.len() == 1 && is_lettered(own_case) && is_lettered(case)
    }
}

fn is_numbered(name: &str, start: &str) -> bool {
    word_ends(name).any(|end| name[..end] == *start && is_number(&name[end..]))
}

fn is_saved(rest: &str) -> bool {
    let mut names = COUNTEREXAMPLE_NAMES.iter().chain([&"added"]);
    rest.strip_prefix('_').is_some_and(|name| names.any(|it| name.starts_with(it)))
}

fn is_number(text: &str) -> bool {
    text.trim_start_matches(is_separator).parse::<u64>().is_ok()
}

fn last_part(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

/// `sum1` from `ex_sum1`; otherwise nothing.
fn past_common_word(part: &str) -> &str {
    match part.split_once(is_separator) {
        Some((word, rest))
            if COMMON_WORDS.contains(&word) && rest.starts_with(char::is_alphabetic) =>
        {
            rest
        }
        _ => "",
    }
}

/// The places where a word or a number ends, the last one first.
fn word_ends(text: &str) -> impl Iterator<Item = usize> {
    let splits = move |&(at, next): &(usize, char)| {
        text[..at].ends_with(|last: char| {
            !(last.is_alphabetic() && next.is_alphabetic()
                || last.is_numeric() && next.is_numeric())
        })
    };
    [text.len()].into_iter().chain(text.char_indices().rev().filter(splits).map(|(at, _)| at))
}
