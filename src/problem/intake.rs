//! The one way in for a case: it is validated, recognised if it is there already, and stored,
//! never over an old one.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, bail};

use crate::{
    files::{self, Content},
    model::Fingerprint,
    space::{self, Space},
    workspace::{Case, CaseFilter, Spec, check_name, is_taken},
};

pub struct Intake<'a> {
    spec: &'a Spec,
    space: Arc<dyn Space>,
    cases: Vec<Case>,
    /// The places in `cases` of those that have been read.
    by_identity: HashMap<Fingerprint, usize>,
    /// The places of the others, the largest first.
    unread: Vec<(u64, usize)>,
}

pub enum Screened {
    /// As it should be stored.
    New(Case),
    /// The problem's case with the same input.
    Known(Case),
}

pub struct Stored {
    pub name: String,
    /// None for a case that is bundled, or kept inside another tool's file.
    pub path: Option<PathBuf>,
    pub is_new: bool,
    /// The case was there without an answer, and now has one.
    pub gained_answer: bool,
}

impl<'a> Intake<'a> {
    pub fn new(spec: &'a Spec) -> Result<Self> {
        let cases = spec.cases(&CaseFilter::default())?.cases;
        let mut unread: Vec<_> = cases.iter().map(|case| case.input.size()).zip(0..).collect();
        unread.sort_unstable_by(|first, second| second.cmp(first));
        Ok(Self {
            spec,
            space: space::of_cases(&spec.config),
            cases,
            by_identity: HashMap::new(),
            unread,
        })
    }

    /// Validates a case, and tells it from those that the problem has or was offered before.
    pub fn screen(&mut self, offered: &Case) -> Result<Screened> {
        check_name(&offered.name)?;
        let mut case =
            Case { input: self.space.read(offered.input.clone())?.text, ..offered.clone() };
        if self.spec.config.puzzle().is_some() {
            // The moves are replayed.
            case.answer = None;
        }
        let text = case.input.read()?;
        // A file that is far larger cannot be the same input, however it is saved.
        let largest = 8 * text.len() as u64 + 4096;
        while let Some((_, place)) = self.unread.pop_if(|(size, _)| *size <= largest) {
            let identity = self.space.identity(&self.cases[place].input.read()?);
            self.by_identity.entry(identity).or_insert(place);
        }
        let place = *self.by_identity.entry(self.space.identity(&text)).or_insert(self.cases.len());
        Ok(match self.cases.get(place) {
            Some(known) => Screened::Known(known.clone()),
            None => {
                self.cases.push(case.clone());
                Screened::New(case)
            }
        })
    }

    /// If the case's name is taken, `may_number` allows `name-2` and so on.
    pub fn store(mut self, offered: &Case, may_number: bool) -> Result<Stored> {
        let case = match self.screen(offered)? {
            Screened::Known(known) => return self.complete(&known, offered),
            Screened::New(case) => case,
        };
        let (home, name) = (self.spec.home()?, &case.name);
        let path =
            |name: &str, ending: &str| home.folder.join(format!("{}{name}{ending}", home.prefix));
        // Another shard may have stored it since the cases were listed.
        let twin = Content::File(path(name, ".in"));
        if case.is_counterexample()
            && twin.read().is_ok_and(|text| case.input.read().is_ok_and(|own| own == text))
        {
            let (name, path) = (format!("{}{name}", home.prefix), twin.path().map(PathBuf::from));
            return Ok(Stored { name, path, is_new: false, gained_answer: false });
        }
        let others = &self.cases[..self.cases.len() - 1];
        let is_free = |name: &String| {
            !is_taken(&path(name, ""))
                && others.iter().all(|other| other.name.strip_prefix(&home.prefix) != Some(name))
        };
        let numbered =
            (2..if may_number { u32::MAX } else { 2 }).map(|number| format!("{name}-{number}"));
        for name in [name.clone()].into_iter().chain(numbered).filter(is_free) {
            let (input, answer) = (path(&name, ".in"), path(&name, ".ans"));
            // The answer goes first: without its input it is no case, so nothing is half there.
            let mut written = case.answer.iter().try_for_each(|text| write_answer(&answer, text));
            if written.is_ok() {
                written = files::create(&input, case.input.open()?);
                if written.is_err() && case.answer.is_some() {
                    fs::remove_file(answer)?;
                }
            }
            match written {
                Ok(()) => {
                    let name = format!("{}{name}", home.prefix);
                    return Ok(Stored {
                        name,
                        path: Some(input),
                        is_new: true,
                        gained_answer: false,
                    });
                }
                // Another process took the name meanwhile.
                Err(_) if !is_free(&name) => {}
                Err(error) => return Err(error),
            }
        }
        bail!("{} already has a different case named {name}; choose another --name", self.spec.id)
    }

    fn complete(&self, known: &Case, offered: &Case) -> Result<Stored> {
        let path = known.input.path().map(PathBuf::from);
        let mut stored =
            Stored { name: known.name.clone(), path, is_new: false, gained_answer: false };
        match (&known.answer, &offered.answer, &stored.path) {
            _ if self.spec.config.puzzle().is_some() => {}
            (None, Some(answer), Some(_)) => {
                let path = self.spec.home()?.folder.join(format!("{}.ans", known.name));
                write_answer(&path, answer)?;
                stored.gained_answer = true;
            }
            (Some(old), Some(new), _)
                if old.read()?.trim_ascii_end() != new.read()?.trim_ascii_end() =>
            {
                bail!(
                    "the same input is already case {}, with another answer; edit or remove that one",
                    known.name
                );
            }
            _ => {}
        }
        Ok(stored)
    }
}

/// What a reference printed is kept byte for byte, so that it passes under `checker: exact`.
fn write_answer(path: &Path, answer: &Content) -> Result<()> {
    match answer {
        Content::Bytes(printed) => files::create(path, &printed[..]),
        Content::File(_) => files::create(path, answer.open()?),
    }
}
