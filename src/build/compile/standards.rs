//! Tries a source under the standards of its site and its language, until one takes it.

use std::{fs, thread};

use anyhow::{Result, bail};

use super::{Compilation, attempt::Attempt, joined, site::Judgement};
use crate::{
    build::{
        language::{Standard, regex},
        source::decoded,
    },
    files,
    model::Fingerprint,
};

/// A compiler that says this failed for no fault of the source, unless it is quoting the source.
const MACHINE_FAULTS: &str = "No space left on device|Disk quota exceeded|Read-only file system|\
    initialize build cache|build cache is required|linker `.*` not found|cannot execute '(cc1|as|ld)";

pub struct Tried<'a> {
    /// The one that worked, or else the one that got furthest.
    pub attempt: Attempt<'a>,
    pub judgement: Judgement,
}

impl Compilation<'_> {
    pub(super) fn try_standards(&self) -> Result<Tried<'_>> {
        let request = self.request;
        let mut judgement = self.judgement_by_source()?;
        let of_site = if judgement.refusal.is_none() { self.site_standard() } else { None };
        let mut standards: Vec<Option<&Standard>> = match &self.pinned {
            Some(pinned) => vec![Some(pinned)],
            None => request.language.standards.iter().flatten().map(Some).collect(),
        };
        if standards.is_empty() {
            standards.push(None);
        }
        // These are tried whatever worked before, so that a build does not depend on its past.
        let mut leaders = 1;
        if let Some(first) = of_site {
            standards.retain(|other| other.is_none_or(|other| other.name != first.name));
            standards.insert(0, of_site);
            leaders = standards.len().min(2);
        }
        let remembered = self.remembered(&standards);
        let mut waves: Vec<Vec<usize>> = match remembered {
            Some(last) => vec![
                (0..standards.len()).filter(|&at| at < leaders.min(last) || at == last).collect(),
            ],
            None => Vec::new(),
        };
        waves.extend((0..leaders).map(|at| vec![at]));
        waves.push((leaders..standards.len()).collect());

        let mut failures: Vec<(usize, Attempt<'_>)> = Vec::new();
        for mut wave in waves {
            wave.retain(|at| failures.iter().all(|(failed, _)| failed != at));
            let is_usual = |at| at < leaders || Some(at) == remembered;
            let tries: Vec<_> = wave.iter().map(|&at| (standards[at], is_usual(at))).collect();
            for (at, attempt) in wave.into_iter().zip(self.side_by_side(&tries)?) {
                if at == 0 && of_site.is_some() {
                    self.add_by_compiler(&mut judgement, &attempt)?;
                }
                if attempt.succeeded() {
                    self.remember(at, &attempt)?;
                    return Ok(Tried { attempt, judgement });
                }
                self.check_machine(&attempt)?;
                if attempt.gave_up() {
                    return Ok(Tried { attempt, judgement: Judgement::default() });
                }
                failures.push((at, attempt));
            }
        }
        let furthest = failures
            .into_iter()
            .max_by_key(|(at, attempt)| (attempt.messages.progress(), std::cmp::Reverse(*at)));
        Ok(Tried {
            attempt: furthest.expect("a standard was tried").1,
            judgement: Judgement::default(),
        })
    }

    /// The attempts in order, up to the first that works. The last standard starts first.
    fn side_by_side<'s>(
        &'s self,
        tries: &[(Option<&'s Standard>, bool)],
    ) -> Result<Vec<Attempt<'s>>> {
        let rest = &self.request.cancel.child()?;
        thread::scope(|scope| {
            let threads: Vec<_> = tries
                .iter()
                .rev()
                .map(|&(standard, is_usual)| {
                    scope.spawn(move || self.attempt(standard, is_usual, rest))
                })
                .collect();
            let mut attempts = Vec::new();
            for thread in threads.into_iter().rev() {
                attempts.push(joined(thread)?);
                if attempts.last().is_some_and(Attempt::succeeded) {
                    rest.cancel();
                    break;
                }
            }
            Ok(attempts)
        })
    }

    fn check_machine(&self, attempt: &Attempt<'_>) -> Result<()> {
        let (request, faults) = (self.request, regex(MACHINE_FAULTS)?);
        let text = decoded(&request.source.text);
        let is_quoted = |words: &str| {
            text.contains(words) || self.search.reached.iter().any(|(_, text)| text.contains(words))
        };
        match faults.find_iter(&attempt.messages.text).find(|fault| !is_quoted(fault.as_str())) {
            Some(fault) => {
                let compiler = request.setup.toolchain.compiler.display();
                bail!("{compiler} could not work: {}", fault.as_str())
            }
            None => Ok(()),
        }
    }

    /// Where the name of the standard that last took this file is kept.
    fn note_path(&self) -> std::path::PathBuf {
        let request = self.request;
        let about = (request.source.main.as_os_str(), request.site.map(|site| &site.name));
        request.cache().note_path(&Fingerprint::of("standard that worked", &about))
    }

    fn remembered(&self, standards: &[Option<&Standard>]) -> Option<usize> {
        let name = fs::read_to_string(self.note_path()).ok()?;
        standards.iter().position(|standard| standard.is_some_and(|it| it.name == name))
    }

    /// Makes the next edit of this file quick too.
    fn remember(&self, place_in_order: usize, attempt: &Attempt<'_>) -> Result<()> {
        match attempt.standard {
            Some(standard) if place_in_order > 0 => {
                self.precompiled(attempt.standard, true, self.request.cancel)?;
                files::replace(&self.note_path(), standard.name.as_bytes())
            }
            _ => {
                let _ = fs::remove_file(self.note_path());
                Ok(())
            }
        }
    }
}
