//! Stores a new case, never over an old one and never twice.

use std::{fs, path::PathBuf};

use anyhow::{Result, bail};

use super::{
    Case, CaseFilter, Problem,
    cases::{ANSWER_ENDINGS, INPUT_ENDINGS},
};
use crate::files;

pub struct Stored {
    pub name: String,
    /// None for a bundled case.
    pub path: Option<PathBuf>,
    pub is_new: bool,
    /// The case was there without an answer, and now has one.
    pub gained_answer: bool,
}

pub fn check_name(name: &str) -> Result<()> {
    let is_plain = |part: &str| {
        !part.is_empty()
            && !part.starts_with('.')
            && !part.contains(char::is_control)
            && !part.contains('\\')
    };
    if !name.split('/').all(is_plain) {
        bail!(
            "`{name}` cannot name a case: use a relative path, no part of which starts with a dot"
        );
    }
    Ok(())
}

impl Problem {
    /// Stores clean, valid text as `name`. If that is taken, `may_number` allows `name-2` and so on.
    pub fn store_case(
        &self,
        name: &str,
        may_number: bool,
        input: &[u8],
        answer: Option<&[u8]>,
    ) -> Result<Stored> {
        check_name(name)?;
        let cases = self.cases(&CaseFilter::default())?;
        if let Some(case) = self.find_same(&cases, input) {
            return self.complete(case, answer);
        }
        let path = |name: &str, ending: &str| self.cases_folder.join(format!("{name}{ending}"));
        let is_free = |name: &String| {
            INPUT_ENDINGS
                .iter()
                .chain(&ANSWER_ENDINGS)
                .all(|ending| path(name, ending).symlink_metadata().is_err())
                && cases.binary_search_by(|case| super::natural(&case.name, name)).is_err()
        };
        let numbered = (2..).map(|number| format!("{name}-{number}")).take_while(|_| may_number);
        for name in [name.to_owned()].into_iter().chain(numbered).filter(is_free) {
            // The answer goes first: without its input it is no case, so nothing is half there.
            let mut written =
                answer.map_or(Ok(()), |answer| files::create(&path(&name, ".ans"), answer));
            if written.is_ok() {
                written = files::create(&path(&name, ".in"), input);
                if written.is_err() && answer.is_some() {
                    fs::remove_file(path(&name, ".ans"))?;
                }
            }
            match written {
                Ok(()) => {
                    return Ok(Stored {
                        path: Some(path(&name, ".in")),
                        name,
                        is_new: true,
                        gained_answer: false,
                    });
                }
                // Another process took the name meanwhile.
                Err(_) if !is_free(&name) => {}
                Err(error) => return Err(error),
            }
        }
        bail!("{} already has a different case named {name}; choose another --name", self.id)
    }

    /// A puzzle's case is the same if its queries are, however they are spaced.
    fn find_same<'a>(&self, cases: &'a [Case], input: &[u8]) -> Option<&'a Case> {
        let queries = |text: &[u8]| Some(self.config.puzzle()?.read_case(text).ok()?.0);
        let wanted = queries(input);
        let is_far_larger = |case: &Case| {
            let file = case.input.path().and_then(|path| fs::metadata(path).ok());
            file.is_some_and(|file| file.len() > 8 * input.len() as u64 + 4096)
        };
        let is_same =
            |text: Vec<u8>| text == input || (wanted.is_some() && queries(&text) == wanted);
        cases.iter().find(|case| !is_far_larger(case) && case.input.read().is_ok_and(is_same))
    }

    fn complete(&self, case: &Case, answer: Option<&[u8]>) -> Result<Stored> {
        let path = case.input.path().map(PathBuf::from);
        let mut stored =
            Stored { name: case.name.clone(), path, is_new: false, gained_answer: false };
        match (&case.answer, answer) {
            (None, Some(answer)) if stored.path.is_some() => {
                files::create(&self.cases_folder.join(format!("{}.ans", case.name)), answer)?;
                stored.gained_answer = true;
            }
            (Some(known), Some(answer))
                if known.read()?.trim_ascii_end() != answer.trim_ascii_end() =>
            {
                bail!(
                    "the same input is already case {}, with another answer; edit or remove that one",
                    case.name
                );
            }
            _ => {}
        }
        Ok(stored)
    }
}
