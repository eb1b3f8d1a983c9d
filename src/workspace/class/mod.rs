//! Reads a folder as solutions: each source in it, or each person's source for one problem.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use super::{
    layouts::{IsSource, is_case_folder, stem_of},
    listing::{Entry, files_and_folders, some_names},
};
use crate::{
    files::{self, Content},
    model::words::natural,
};

/// How many folders deep a person's sources are looked for.
const DEEPEST_FOLDER: usize = 4;
const MOST_FOLDERS: usize = 1000;
const LARGEST_COPY: u64 = 16 << 20;
/// Names that do not say which problem a source is for.
const PLAIN_STEMS: [&str; 4] = ["main", "solution", "sol", "code"];

#[derive(Debug)]
pub struct Submission {
    /// The name of the person's folder. None for a source that lies in the folder itself.
    pub person: Option<String>,
    /// The error says why there is not exactly one source.
    pub source: Result<PathBuf, String>,
}

/// The folder's own sources, then its people, each in natural order.
pub fn submissions(
    folder: &Path,
    problem_id: &str,
    is_source: IsSource<'_>,
) -> Result<Vec<Submission>> {
    Class::read(folder, is_source)?.submissions(Some(problem_id))
}

/// The same for a problem that has no id, but only cases. Its name is the first guess for which
/// somebody has a source. If there is none, a person's source may have any name.
pub fn submissions_by_guess(
    folder: &Path,
    guesses: &[&str],
    is_source: IsSource<'_>,
) -> Result<Vec<Submission>> {
    let class = Class::read(folder, is_source)?;
    let problem = guesses.iter().copied().find(|guess| class.has_source_for(guess));
    class.submissions(problem)
}

struct Class<'a> {
    folder: &'a Path,
    sources: Vec<Entry>,
    people: Vec<Person>,
}

impl<'a> Class<'a> {
    fn read(folder: &'a Path, is_source: IsSource<'_>) -> Result<Self> {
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
        let people = folders.into_iter().map(|folder| Person::read(folder, &is_source));
        let people =
            people.filter(|person| !(person.sources.is_empty() && is_case_folder(&person.name)));
        Ok(Self { folder, sources, people: people.collect() })
    }

    fn has_source_for(&self, problem: &str) -> bool {
        self.people
            .iter()
            .any(|person| is_called(problem, &person.name) || person.has_named_source(problem))
    }

    fn submissions(self, problem: Option<&str>) -> Result<Vec<Submission>> {
        let own = |file: &Entry| Submission { person: None, source: Ok(file.path.clone()) };
        let mut found: Vec<Submission> = self.sources.iter().map(own).collect();
        let has_people = match problem {
            // Beside sources, folders may be only libraries.
            _ if found.is_empty() => self.people.iter().any(|person| !person.sources.is_empty()),
            Some(problem) => self.has_source_for(problem),
            None => false,
        };
        let by_problem = problem.and_then(|problem| {
            let folder = self.people.iter().find(|folder| is_called(problem, &folder.name))?;
            let is_alone = !self
                .people
                .iter()
                .any(|other| other.name != folder.name && other.has_named_source(problem));
            is_alone.then_some(folder)
        });
        if let Some(folder) = by_problem {
            // A folder for each problem, with a source for each person: `sum/alice.cpp`.
            let person =
                |file: &Entry| stem_of(file.name.split('/').next().unwrap_or_default()).to_owned();
            found.extend(
                folder
                    .sources
                    .iter()
                    .map(|file| Submission { person: Some(person(file)), ..own(file) }),
            );
        } else if has_people {
            found.extend(self.people.iter().map(|person| Submission {
                person: Some(person.name.clone()),
                source: person.source_for(problem),
            }));
        }
        if found.is_empty() {
            bail!("{} holds no source in a known language", files::shown(self.folder));
        }
        Ok(found)
    }
}

/// In any capitals. `P1379` will do for `luogu-p1379`.
fn is_called(problem: &str, name: &str) -> bool {
    let (problem, name) = (problem.to_lowercase(), name.trim().to_lowercase());
    let is_number = |rest: &str| rest.len() > 3 && rest == name;
    problem == name || problem.split_once('-').is_some_and(|(_, rest)| is_number(rest))
}

/// How a source's path says that it is for a problem, the clearest way first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// `sum.cpp` or `sum/sum.cpp`.
    Named,
    /// `sum/main.cpp`.
    MainInFolder,
    /// `day1/sum.cpp`.
    NamedElsewhere,
    /// `sum/a.cpp`.
    InFolder,
    /// `main.cpp`, or the person's own name.
    Unnamed,
}

struct Person {
    name: String,
    /// Named by their paths from the person's folder.
    sources: Vec<Entry>,
    /// Why a part of the folder was not read. It must not stop the rest of the class.
    failure: Option<String>,
}

impl Person {
    fn read(folder: Entry, is_source: &dyn Fn(&Entry) -> bool) -> Self {
        let mut person = Self { name: folder.name, sources: Vec::new(), failure: None };
        let mut pending = VecDeque::from([(String::new(), folder.path)]);
        for _ in 0..MOST_FOLDERS {
            let Some((start, path)) = pending.pop_front() else { break };
            let (files, folders) = files_and_folders(&path).unwrap_or_else(|error| {
                person.failure = Some(format!("{error:#}"));
                Default::default()
            });
            let named = |file: Entry| Entry { name: format!("{start}{}", file.name), ..file };
            person.sources.extend(files.into_iter().filter(is_source).map(named));
            if start.matches('/').count() < DEEPEST_FOLDER {
                pending.extend(
                    folders
                        .into_iter()
                        .map(|inner| (format!("{start}{}/", inner.name), inner.path)),
                );
            }
        }
        person.sources.sort_by(|first, second| natural(&first.name, &second.name));
        person
    }

    fn has_named_source(&self, problem: &str) -> bool {
        self.sources
            .iter()
            .any(|source| self.fit(source, problem).is_some_and(|fit| fit < Fit::Unnamed))
    }

    /// With no problem named, any source fits.
    fn source_for(&self, problem: Option<&str>) -> Result<PathBuf, String> {
        let fit = |source| problem.map_or(Some(Fit::Unnamed), |problem| self.fit(source, problem));
        let best = self.sources.iter().filter_map(fit).min();
        let fitting: Vec<&Entry> =
            self.sources.iter().filter(|source| fit(source) == best).collect();
        let names = || some_names(fitting.iter().map(|source| &source.name));
        let problem = problem.unwrap_or("this problem");
        match (best, &fitting[..], &self.failure) {
            (Some(_), [first, rest @ ..], _) if rest.iter().all(|other| is_copy(first, other)) => {
                Ok(first.path.clone())
            }
            (Some(_), ..) => Err(format!("several sources for {problem}: {}", names())),
            (None, _, Some(failure)) => Err(failure.clone()),
            (None, [], _) => Err(format!("no source for {problem}")),
            (None, ..) => Err(format!("no source for {problem}, only {}", names())),
        }
    }

    fn fit(&self, source: &Entry, problem: &str) -> Option<Fit> {
        let path = source.name.to_lowercase();
        let is_problem = |name: &str| is_called(problem, name);
        let (folders, file) = path.rsplit_once('/').unwrap_or(("", &path));
        // Windows hides endings, so people type `sum.cpp` and get `sum.cpp.cpp`.
        let stem = stem_of(file);
        let is_named = is_problem(stem)
            || is_problem(stem_of(stem)) && file.ends_with(&stem[stem_of(stem).len()..]);
        let is_plain = PLAIN_STEMS.contains(&stem);
        let is_in_folder = folders.split('/').any(is_problem);
        if is_named {
            Some(if folders.is_empty() || is_problem(folders) {
                Fit::Named
            } else {
                Fit::NamedElsewhere
            })
        } else if is_in_folder {
            Some(if is_plain { Fit::MainInFolder } else { Fit::InFolder })
        } else {
            let is_unnamed = is_plain || stem == self.name.to_lowercase();
            (is_unnamed && folders.is_empty() && self.sources.len() == 1).then_some(Fit::Unnamed)
        }
    }
}

/// People are often told to hand in both `sum.cpp` and `sum/sum.cpp`.
fn is_copy(first: &Entry, second: &Entry) -> bool {
    let text = |file: &Entry| {
        files::require_file(&file.path, LARGEST_COPY)
            .and_then(|()| Content::File(file.path.clone()).read())
            .ok()
    };
    text(first).is_some_and(|first| Some(first) == text(second))
}
