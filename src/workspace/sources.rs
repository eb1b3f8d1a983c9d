//! Finds the solutions to judge: a problem's own, those that are named, or a class's.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use super::{
    CaseFilter, Location, Spec, bundled,
    class::{self, Submission},
};
use crate::{
    files,
    model::{Expected, words::natural},
};

/// A solution before it is built.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    /// What names it on a command line.
    pub argument: String,
    pub location: Location,
    pub expected: Expected,
    /// The folder of many solutions in which it was found.
    pub class: Option<PathBuf>,
    pub person: Option<String>,
    /// Why that person has not exactly one source.
    pub absence: Option<String>,
}

impl Source {
    fn answers_to(&self, argument: &Path) -> bool {
        let path = self.location.path();
        *argument == *self.name
            || path.ends_with(argument)
            || path.with_extension("").ends_with(argument)
    }
}

impl Spec {
    /// The problem's own solutions: the sources in `solutions/`, and the files that
    /// `problem.yaml` lists or expects a verdict of.
    pub fn solutions(&self, is_source: impl Fn(&Path) -> bool) -> Vec<Source> {
        let listing = fs::read_dir(self.folder.join("solutions")).into_iter().flatten().flatten();
        let mut locations: Vec<Location> =
            listing.map(|entry| Location::Disk(entry.path())).collect();
        if self.is_bundled {
            let embedded =
                bundled::files_in(&bundled::PROBLEMS, &Path::new(&self.id).join("solutions"));
            locations
                .extend(embedded.into_iter().map(|(path, _)| Location::Bundled(path.to_owned())));
        }
        let helpers: Vec<Location> = self.helpers().map(|(_, path)| self.locate(&path)).collect();
        locations.retain(|location| {
            !location.file_name().starts_with('.')
                && is_source(location.path())
                && location.exists()
                && !helpers.contains(location)
        });
        let expected = self.config.expect.iter().flat_map(|expect| expect.keys());
        for listed in
            self.config.solutions.iter().flatten().chain(expected).map(|path| self.locate(path))
        {
            if !locations.contains(&listed) {
                locations.push(listed);
            }
        }
        let mut solutions: Vec<Source> =
            locations.into_iter().map(|location| self.solution(location, None)).collect();
        solutions.sort_by(|first, second| natural(&first.name, &second.name));
        tell_apart(&mut solutions);
        solutions
    }

    /// The solutions that the command line names, by path or by name; all of them if it names none.
    pub fn choose_solutions(
        &self,
        arguments: &[PathBuf],
        is_source: impl Fn(&Path) -> bool,
    ) -> Result<Vec<Source>> {
        if arguments.is_empty() {
            return Ok(self.solutions(is_source));
        }
        let mut chosen = Vec::new();
        for argument in arguments {
            let typed = argument.to_string_lossy();
            let is_own = || self.solutions(&is_source).iter().any(|own| own.answers_to(argument));
            if argument.is_dir() && !is_own() {
                chosen.extend(self.class(argument, &is_source)?);
                continue;
            }
            // A compiled `./fast` beside the sources must not hide the solution `fast`.
            let is_path = argument.exists() && is_source(argument);
            let own = if is_path { Vec::new() } else { self.solutions(&is_source) };
            let elsewhere = typed
                .split_once('/')
                .map(|(id, name)| self.locate(&format!("../{id}/solutions/{name}")));
            chosen.push(
                match &own.iter().filter(|own| own.answers_to(argument)).collect::<Vec<_>>()[..] {
                    &[only] => only.clone(),
                    [] if argument.exists() => {
                        self.solution(Location::Disk(std::path::absolute(argument)?), Some(&typed))
                    }
                    [] => match elsewhere.filter(Location::exists) {
                        Some(location) => self.solution(location, Some(&typed)),
                        None if own.is_empty() => bail!("there is no file {typed}"),
                        None => bail!(
                            "there is no file {typed}, and the solutions of {} are {}",
                            self.id,
                            names(&own)
                        ),
                    },
                    several => bail!("{typed} could be any of {}", names(several.iter().copied())),
                },
            );
        }
        tell_apart(&mut chosen);
        Ok(chosen)
    }

    /// Each source in a folder, or each person's source for this problem.
    fn class(&self, folder: &Path, is_source: &dyn Fn(&Path) -> bool) -> Result<Vec<Source>> {
        let whole = std::path::absolute(folder)?;
        let helpers: Vec<Location> = self.helpers().map(|(_, path)| self.locate(&path)).collect();
        let source = |Submission { person, source }| {
            let path = source
                .clone()
                .unwrap_or_else(|_| whole.join(person.as_deref().unwrap_or_default()));
            let own = self.solution(Location::Disk(path.clone()), Some(&files::shown(&path)));
            Source {
                name: person.clone().unwrap_or(own.name),
                person,
                absence: source.err(),
                class: Some(whole.clone()),
                ..own
            }
        };
        let submissions = match self.loose {
            None => class::submissions(&whole, &self.id, is_source)?,
            // Only the data can tell what the problem is called.
            Some(_) => {
                let cases = self.cases(&CaseFilter::default())?.cases;
                let of_case = cases
                    .first()
                    .map(|case| case.name.trim_end_matches(|end: char| !end.is_alphabetic()));
                let top =
                    files::readable(self.cases_folder().file_name().unwrap_or_default().as_ref());
                let guesses = Vec::from_iter(self.names().chain([&*top]).chain(of_case));
                class::submissions_by_guess(&whole, &guesses, is_source)?
            }
        };
        let sources = submissions.into_iter().map(source);
        Ok(sources.filter(|source| !helpers.contains(&source.location)).collect())
    }

    fn solution(&self, location: Location, typed: Option<&str>) -> Source {
        let is_this = |path: &String| match (self.locate(path), &location) {
            (Location::Disk(listed), Location::Disk(path)) => {
                listed.canonicalize().ok() == path.canonicalize().ok()
            }
            (listed, _) => listed == location,
        };
        let expected = self.config.expect.iter().flatten().find(|(path, _)| is_this(path));
        Source {
            name: location.file_name(),
            argument: typed.map_or_else(|| location.file_name(), str::to_owned),
            expected: expected.map(|(_, expect)| expect.0.clone()).unwrap_or_default(),
            location,
            person: None,
            absence: None,
            class: None,
        }
    }
}

fn names<'a>(solutions: impl IntoIterator<Item = &'a Source>) -> String {
    solutions.into_iter().map(|solution| solution.name.as_str()).collect::<Vec<_>>().join(", ")
}

/// Solutions that share a file name go by their paths, and one named twice gets a number.
fn tell_apart(solutions: &mut [Source]) {
    let short: Vec<String> = solutions.iter().map(|solution| solution.name.clone()).collect();
    for index in (0..solutions.len())
        .filter(|&index| short.iter().filter(|&name| *name == short[index]).count() > 1)
    {
        let path = files::shown(solutions[index].location.path());
        let earlier = solutions[..index]
            .iter()
            .filter(|other| other.location == solutions[index].location)
            .count();
        solutions[index].name =
            if earlier == 0 { path.clone() } else { format!("{path} ({})", earlier + 1) };
        solutions[index].argument = path;
    }
}
