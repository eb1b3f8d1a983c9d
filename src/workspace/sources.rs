//! Finds the solutions to judge: a problem's own, those that are named, or a class's.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use indexmap::{IndexMap, IndexSet};

use super::{
    CaseFilter, Location, Spec, bundled,
    class::{Absence, Class, Submission},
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
    /// The folders and files that are that person's alone.
    pub belongings: Vec<PathBuf>,
    pub absence: Option<Absence>,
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
            if argument.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")) {
                bail!("unpack {typed} and name its folder; only --cases takes a zip");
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
        tell_people_apart(&mut chosen);
        tell_apart(&mut chosen);
        Ok(chosen)
    }

    /// Each source in a folder, or each person's source for this problem.
    fn class(&self, folder: &Path, is_source: &dyn Fn(&Path) -> bool) -> Result<Vec<Source>> {
        let whole = std::path::absolute(folder)?;
        let helpers: Vec<Location> = self.helpers().map(|(_, path)| self.locate(&path)).collect();
        let source = |Submission { person, belongings, source }| {
            let path = source
                .clone()
                .unwrap_or_else(|_| whole.join(person.as_deref().unwrap_or_default()));
            let own = self.solution(Location::Disk(path.clone()), Some(&files::shown(&path)));
            Source {
                name: person.clone().unwrap_or(own.name),
                person,
                belongings,
                absence: source.err(),
                class: Some(whole.clone()),
                ..own
            }
        };
        let class = Class::read(&whole, is_source)?;
        let problem = match self.loose {
            None => Some(self.id.clone()),
            Some(_) => self.name_in(&class)?,
        };
        let is_problem = |name: &str| {
            let has_folder = |own: &Path| own.with_file_name(name).is_dir();
            self.loose.is_none() && (has_folder(&self.folder) || has_folder(self.cases_folder()))
        };
        let sources = class.submissions(problem.as_deref(), &is_problem)?.into_iter().map(source);
        Ok(sources.filter(|source| !helpers.contains(&source.location)).collect())
    }

    /// Only the data can tell what a problem with no id is called.
    fn name_in(&self, class: &Class<'_>) -> Result<Option<String>> {
        let cases = self.cases(&CaseFilter::default())?.cases;
        let in_cases = cases.iter().flat_map(|case| {
            let top = case.name.split('/').next().unwrap_or_default();
            [top.trim_end_matches(|end: char| !end.is_alphabetic())]
                .into_iter()
                .chain(case.name.contains('/').then_some(top))
        });
        let in_cases = Vec::from_iter(IndexSet::<&str>::from_iter(in_cases));
        let top = files::readable(self.cases_folder().file_name().unwrap_or_default().as_ref());
        let names = Vec::from_iter(self.names().chain([&*top]));
        Ok(class.problem_among(&names, &in_cases)?.map(str::to_owned))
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
            belongings: Vec::new(),
            absence: None,
            class: None,
        }
    }
}

fn names<'a>(solutions: impl IntoIterator<Item = &'a Source>) -> String {
    solutions.into_iter().map(|solution| solution.name.as_str()).collect::<Vec<_>>().join(", ")
}

/// People of one name in different classes get their class's folder before it.
fn tell_people_apart(solutions: &mut [Source]) {
    let mut classes: IndexMap<String, IndexSet<PathBuf>> = IndexMap::new();
    for Source { person, class, .. } in &*solutions {
        if let Some((person, class)) = person.clone().zip(class.clone()) {
            classes.entry(person).or_default().insert(class);
        }
    }
    for Source { name, person, class, .. } in solutions {
        if let (Some(person), Some(class)) = (person, class)
            && classes[&*person].len() > 1
        {
            *person = files::shown(&class.join(&person));
            name.clone_from(person);
        }
    }
}

/// Solutions that share a file name go by their paths, and one named twice gets a number.
fn tell_apart(solutions: &mut [Source]) {
    let mut sharing: IndexMap<String, Vec<&mut Source>> = IndexMap::new();
    for solution in solutions {
        sharing.entry(solution.name.clone()).or_default().push(solution);
    }
    for sharers in sharing.into_values().filter(|sharers| sharers.len() > 1) {
        let mut times: IndexMap<String, usize> = IndexMap::new();
        for solution in sharers {
            let path = files::shown(solution.location.path());
            let time = *times.entry(path.clone()).and_modify(|time| *time += 1).or_insert(1);
            solution.name = if time == 1 { path.clone() } else { format!("{path} ({time})") };
            solution.argument = path;
        }
    }
}
