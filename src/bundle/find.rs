//! Finds a solution by its path or, among those of every problem, by its name.

use std::path::Path;

use anyhow::{Result, bail};

use crate::{
    build::Languages,
    workspace::{Location, Workspace},
};

pub fn find(workspace: &Workspace, languages: &Languages, argument: &Path) -> Result<Location> {
    // A compiled `./fast` must not hide the solution `fast`.
    if argument.exists() && languages.knows(argument) {
        return Ok(Location::Disk(argument.to_owned()));
    }
    let mut found: Vec<(String, Location)> = Vec::new();
    // A mistake in another problem's settings is no reason to stop.
    for problem in workspace.all_ids().iter().filter_map(|id| workspace.problem(id).ok()) {
        for solution in problem.solutions(|path| languages.knows(path)) {
            let (full, short) = spellings(workspace, &solution.location);
            let through_problem = Path::new(&problem.id).join(&solution.name);
            let answers =
                [Path::new(&full), Path::new(&short), &through_problem].iter().any(|name| {
                    name.ends_with(argument) || name.with_extension("").ends_with(argument)
                });
            if answers && !found.iter().any(|(known, _)| *known == short) {
                found.push((short, solution.location));
            }
        }
    }
    let typed = argument.display();
    match &found[..] {
        [(_, only)] => Ok(only.clone()),
        [] if argument.exists() => Ok(Location::Disk(argument.to_owned())),
        [] => bail!("there is no file or solution {typed}; `judge list` shows the solutions"),
        several => {
            let names: Vec<&str> = several.iter().map(|(name, _)| name.as_str()).collect();
            bail!("{typed} could be any of {}", names.join(", "))
        }
    }
}

/// `problems/id/solutions/a.rs`, and `id/a.rs`.
fn spellings(workspace: &Workspace, location: &Location) -> (String, String) {
    let (Location::Disk(path) | Location::Bundled(path)) = location;
    let inner = path.strip_prefix(workspace.problem_folder("")).unwrap_or(path);
    let short = inner.display().to_string().replacen("/solutions/", "/", 1);
    (Path::new("problems").join(inner).display().to_string(), short)
}
