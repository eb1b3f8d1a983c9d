//! Reads a folder as solutions: each source in it, or each person's source for one problem.

mod person;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use indexmap::IndexMap;

pub use person::Absence;

use super::{
    layouts::{IsSource, is_case_folder},
    listing::{Entry, files_and_folders, some_names},
};
use crate::{files, model::words::natural};
use person::{Person, is_called, plain_stem};

#[derive(Debug)]
pub struct Submission {
    /// None for a source that lies in the folder itself.
    pub person: Option<String>,
    /// The folders and files that are that person's alone.
    pub belongings: Vec<PathBuf>,
    pub source: Result<PathBuf, Absence>,
}

pub struct Class<'a> {
    folder: &'a Path,
    sources: Vec<Entry>,
    /// Each is read as a person's, though it may turn out to be a problem's or a library's.
    folders: Vec<Person>,
}

impl<'a> Class<'a> {
    pub fn read(folder: &'a Path, is_source: IsSource<'_>) -> Result<Self> {
        let is_source = |file: &Entry| {
            let lowered = file.name.to_lowercase();
            is_source(&file.path)
                || is_source(lowered.strip_suffix(".txt").unwrap_or(&lowered).as_ref())
        };
        let (mut sources, mut folders) = files_and_folders(folder)?;
        sources.retain(is_source);
        for entries in [&mut sources, &mut folders] {
            entries.sort_by(|first, second| natural(&first.name, &second.name));
        }
        let folders = folders.into_iter().map(|folder| Person::read(folder, &is_source));
        let folders =
            folders.filter(|folder| !(folder.sources.is_empty() && is_case_folder(&folder.name)));
        Ok(Self { folder, sources, folders: folders.collect() })
    }

    /// The name of a problem that has no id: the first of `names`, or else of the names in its
    /// cases, for which somebody has a source.
    pub fn problem_among<'n>(
        &self,
        names: &[&'n str],
        in_cases: &[&'n str],
    ) -> Result<Option<&'n str>> {
        let is_handed_in = |problem: &&str| {
            let has_it = |folder: &Person| {
                is_called(problem, &folder.name) || folder.has_named_source(problem)
            };
            self.folders.iter().any(has_it)
        };
        let of_cases = Vec::from_iter(in_cases.iter().copied().filter(is_handed_in));
        if of_cases.len() > 1 {
            bail!(
                "the cases are those of several problems: {}. Put each problem's in a folder of \
                 its own, and judge or import one at a time",
                some_names(of_cases)
            );
        }
        Ok(names.iter().copied().find(is_handed_in).or(of_cases.first().copied()))
    }

    /// The folder's own sources, then its people, each in natural order. With no problem named,
    /// a person's source may have any name. `is_problem` knows the workspace's other problems.
    pub fn submissions(
        self,
        problem: Option<&str>,
        is_problem: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<Submission>> {
        let own = |file: &Entry| Submission {
            person: None,
            belongings: Vec::new(),
            source: Ok(file.path.clone()),
        };
        let mut found: Vec<Submission> = self.sources.iter().map(own).collect();
        let people = match problem.and_then(|problem| self.people_by_problem(problem, is_problem)) {
            Some(people) => people,
            None if self.has_people(problem) => self.folders,
            None => Vec::new(),
        };
        found.extend(people.into_iter().map(|person| Submission {
            source: person.source_for(problem),
            person: Some(person.name),
            belongings: person.belongings,
        }));
        if found.is_empty() {
            bail!("{} holds no source in a known language", files::shown(self.folder));
        }
        Ok(found)
    }

    /// A few folders beside sources may be only libraries.
    fn has_people(&self, problem: Option<&str>) -> bool {
        let filled = self.folders.iter().filter(|folder| !folder.sources.is_empty());
        filled.count() > self.sources.len()
            || self.folders.iter().any(|folder| folder.has_submission(problem))
    }

    /// Where there is a folder for each problem, with `sum/ann.cpp` or `sum/ann/main.cpp`.
    fn people_by_problem(
        &self,
        problem: &str,
        is_problem: &dyn Fn(&str) -> bool,
    ) -> Option<Vec<Person>> {
        let is_this = |folder: &Person| is_called(problem, &folder.name);
        let (problems, others): (Vec<_>, Vec<_>) =
            self.folders.iter().partition(|folder| is_this(folder) || is_problem(&folder.name));
        if problems.is_empty() || others.iter().any(|other| other.has_named_source(problem)) {
            return None;
        }
        let mut people: IndexMap<&str, Person> = IndexMap::new();
        for folder in problems {
            for source in &folder.sources {
                let (top, inner) = match source.name.split_once('/') {
                    Some((name, inner)) => (name, inner),
                    None => (plain_stem(&source.name), &*source.name),
                };
                let new = || Person { name: top.to_owned(), ..Person::default() };
                let person = people.entry(top).or_insert_with(new);
                let depth = source.name.matches('/').count();
                person.belongings.extend(source.path.ancestors().nth(depth).map(Path::to_owned));
                if is_this(folder) {
                    let name = format!("{}/{inner}", folder.name);
                    person.sources.push(Entry { name, path: source.path.clone() });
                }
            }
        }
        people.sort_by(|first, _, second, _| natural(first, second));
        Some(people.into_values().collect())
    }
}
