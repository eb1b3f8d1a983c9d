//! Decides what the solutions of a run must not read: the answers, and each other.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Suite;
use crate::{harness::Harness, problem::Solution, workspace::Location};

/// One solution alone is taken to be the user's own, and is left as it is.
pub fn confine(
    _harness: &Harness<'_>,
    suites: &[&Suite],
    solutions: &mut [&mut Solution],
) -> Result<()> {
    let folder_of = |solution: &Solution| match &solution.source.location {
        Location::Disk(path) => path.parent().map(Path::to_owned),
        Location::Bundled(_) => None,
    };
    let is_own = |solution: &Solution| {
        folder_of(solution).is_none_or(|folder| {
            suites.iter().any(|suite| folder.starts_with(&suite.problem.spec.folder))
        })
    };
    let is_class = solutions.iter().any(|solution| solution.source.class.is_some());
    if !is_class && (solutions.len() == 1 || solutions.iter().all(|solution| is_own(solution))) {
        return Ok(());
    }
    let of_problems = suites.iter().flat_map(|suite| {
        let spec = &suite.problem.spec;
        [spec.folder.clone(), spec.cases_folder().to_owned()]
    });
    let secret: Vec<PathBuf> = of_problems.collect();
    let sources: Vec<PathBuf> =
        solutions.iter().filter_map(|solution| folder_of(solution)).collect();
    let classes = solutions.iter().filter_map(|solution| solution.source.class.clone());
    let mut hidden: Vec<PathBuf> = secret.iter().chain(&sources).cloned().chain(classes).collect();
    hidden.sort_unstable();
    hidden.dedup_by(|inner, outer| inner.starts_with(outer));
    for solution in solutions {
        // A person may read all of their own folder.
        let person =
            solution.source.class.as_ref().zip(folder_of(solution)).and_then(|(class, folder)| {
                Some(class.join(folder.strip_prefix(class).ok()?.iter().next()?))
            });
        let own = person.filter(|folder| !secret.iter().any(|secret| secret.starts_with(folder)));
        solution.confine(&hidden, own.as_deref())?;
    }
    Ok(())
}
