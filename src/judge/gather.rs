//! Finds what a run is to judge: the problems, their cases and their solutions.

use std::{
    path::{Path, PathBuf},
    sync::Mutex,
};

use anyhow::{Result, bail};

use super::Suite;
use crate::{
    exec::Cancelled,
    files,
    harness::Harness,
    locked,
    model::{Record, Shard, words},
    workspace::{CaseFilter, Source, Spec},
};

#[derive(Default)]
pub struct Selection {
    pub problems: Vec<PathBuf>,
    /// Each problem's own if there are none.
    pub solutions: Vec<PathBuf>,
    pub cases: Vec<String>,
    pub shard: Option<Shard>,
    pub fail_fast: bool,
    /// Reuse each pass that nothing has changed.
    pub changed: bool,
    /// Build and fingerprint, but judge nothing.
    pub is_dry: bool,
    /// A case to try before the others.
    pub first_case: Option<String>,
}

pub type Opener<'a> = &'a (dyn Fn(&Path) -> Result<Spec> + Sync);

/// With several problems, one that is broken is reported while the others are judged.
pub fn unless_broken<T>(
    outcome: Result<T>,
    selection: &Selection,
    errors: &Mutex<Vec<String>>,
) -> Result<Option<T>> {
    match outcome {
        Err(error) if selection.problems.len() > 1 && !error.is::<Cancelled>() => {
            locked(errors).push(format!("{error:#}"));
            Ok(None)
        }
        other => other.map(Some),
    }
}

pub fn gather(
    harness: &Harness<'_>,
    selection: &Selection,
    open: Opener<'_>,
    record: &mut Record,
) -> Result<Vec<(Suite, Vec<Source>)>> {
    let filter = CaseFilter::new(&selection.cases)?;
    let (errors, notes) = (Mutex::default(), Mutex::new(Vec::new()));
    let gather_one = |name: &Path| {
        let spec = open(name)?;
        let sources =
            spec.choose_solutions(&selection.solutions, |path| harness.is_source(path))?;
        if sources.is_empty() {
            let lack = format!(
                "{} has no solutions in {}",
                spec.id,
                files::shown(&spec.folder.join("solutions"))
            );
            if selection.problems.len() == 1 {
                bail!("{lack}; name one: judge run {} FILE", spec.id);
            }
            locked(&notes).push(lack);
            return Ok(None);
        }
        let mut suite = Suite::gather(harness, spec, &filter)?;
        if !filter.is_empty() && sources.iter().any(|source| source.person.is_some()) {
            suite.count_unselected()?;
        }
        if selection.shard.is_some() || selection.is_dry {
            suite.problem.info.cases_hash = suite.fingerprint()?;
        }
        Ok((!suite.cases.is_empty()).then_some((suite, sources)))
    };
    let suites = harness
        .pool
        .map(&selection.problems, |_, name| unless_broken(gather_one(name), selection, &errors))?;
    let mut suites: Vec<_> = suites.into_iter().flatten().flatten().collect();

    let checked = suites.iter().filter(|(suite, _)| suite.problem.validity().is_some());
    let cases: Vec<_> =
        checked.flat_map(|(suite, _)| suite.cases.iter().map(move |case| (suite, case))).collect();
    let broken = Mutex::new(Vec::new());
    harness.pool.map(&cases, |worker, &(suite, case)| {
        let id = &suite.problem.info.id;
        if !locked(&broken).contains(id)
            && unless_broken(suite.validate_case(case, worker), selection, &errors)?.is_none()
        {
            locked(&broken).push(id.clone());
        }
        Ok(())
    })?;
    suites.retain(|(suite, _)| !locked(&broken).contains(&suite.problem.info.id));

    for (found, all) in [(errors, &mut record.errors), (notes, &mut record.notes)] {
        locked(&found).sort_by(|first, second| words::natural(first, second));
        all.append(&mut locked(&found));
    }
    for (suite, _) in &suites {
        record.problems.push(suite.problem.info.clone());
        record.notes.extend_from_slice(&suite.notes);
    }
    match (&suites[..], &selection.problems[..]) {
        ([], _) if !record.errors.is_empty() => bail!(record.errors.join("\n")),
        ([], _) if filter.is_empty() => bail!("nothing to run: no problem has a solution"),
        ([], problems) => bail!(
            "no case matches --case {}; `judge list {}` shows the cases",
            selection.cases.join(", "),
            if let [only] = problems { only.display().to_string() } else { "PROBLEM".into() }
        ),
        _ => Ok(suites),
    }
}
