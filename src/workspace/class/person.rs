//! One person's sources, and which of them is meant for a problem.

use std::{collections::VecDeque, path::PathBuf};

use crate::{
    files::{self, Content},
    model::words::natural,
    workspace::{
        layouts::stem_of,
        listing::{Entry, files_and_folders, some_names},
    },
};

/// How many folders deep a person's sources are looked for.
const DEEPEST_FOLDER: usize = 4;
const MOST_FOLDERS: usize = 1000;
const LARGEST_COPY: u64 = 16 << 20;
/// Names that do not say which problem a source is for.
const PLAIN_STEMS: [&str; 4] = ["main", "solution", "sol", "code"];

/// Why a person has not exactly one source.
#[derive(Clone, Debug)]
pub enum Absence {
    Missing(String),
    Ambiguous(String),
}

/// In any capitals. `P1379` will do for `luogu-p1379`.
pub fn is_called(problem: &str, name: &str) -> bool {
    let (problem, name) = (problem.to_lowercase(), name.trim().to_lowercase());
    let is_number = |rest: &str| rest.len() > 3 && rest == name;
    (problem == name && !name.is_empty())
        || problem.split_once('-').is_some_and(|(_, rest)| is_number(rest))
}

/// Windows hides endings, so people type `sum.cpp` and get `sum.cpp.cpp`.
pub fn plain_stem(file: &str) -> &str {
    let stem = stem_of(file);
    if file.ends_with(&stem[stem_of(stem).len()..]) { stem_of(stem) } else { stem }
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

#[derive(Default)]
pub struct Person {
    pub name: String,
    /// The folders and files that are this person's alone.
    pub belongings: Vec<PathBuf>,
    /// Named by their paths from the person's folder.
    pub sources: Vec<Entry>,
    /// Why a part of the folder was not read. It must not stop the rest of the class.
    pub failure: Option<String>,
}

impl Person {
    pub fn read(folder: Entry, is_source: &dyn Fn(&Entry) -> bool) -> Self {
        let belongings = vec![folder.path.clone()];
        let mut person = Self { name: folder.name, belongings, ..Self::default() };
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

    pub fn has_named_source(&self, problem: &str) -> bool {
        self.sources
            .iter()
            .any(|source| self.fit(source, problem).is_some_and(|fit| fit < Fit::Unnamed))
    }

    /// Whether it holds a source that is clearly handed in, as no library's is.
    pub fn has_submission(&self, problem: Option<&str>) -> bool {
        let is_submission = |source: &Entry| {
            // With no problem named, `sum/sum.cpp` tells its own.
            let own = source.name.split_once('/').map_or("", |(folder, _)| folder);
            let fit = self.fit(source, problem.unwrap_or(own));
            fit.is_some_and(|fit| problem.is_some() || fit != Fit::InFolder)
        };
        self.sources.iter().any(is_submission)
    }

    /// With no problem named, any source fits.
    pub fn source_for(&self, problem: Option<&str>) -> Result<PathBuf, Absence> {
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
            (Some(_), ..) => {
                Err(Absence::Ambiguous(format!("several sources for {problem}: {}", names())))
            }
            (None, _, Some(failure)) => Err(Absence::Missing(failure.clone())),
            (None, [], _) => Err(Absence::Missing(format!("no source for {problem}"))),
            (None, ..) => {
                Err(Absence::Missing(format!("no source for {problem}, only {}", names())))
            }
        }
    }

    fn fit(&self, source: &Entry, problem: &str) -> Option<Fit> {
        let path = source.name.to_lowercase();
        let is_problem = |name: &str| is_called(problem, name);
        let (folders, file) = path.rsplit_once('/').unwrap_or(("", &path));
        let stem = plain_stem(file);
        let is_named = is_problem(stem_of(file)) || is_problem(stem);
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
