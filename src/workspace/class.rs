//! Reads a folder as solutions: each source in it, or each person's source for one problem.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{
    layouts::{IsSource, stem_of},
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
    let is_source = |file: &Entry| {
        let lowered = file.name.to_lowercase();
        is_source(&file.path)
            || is_source(lowered.strip_suffix(".txt").unwrap_or(&lowered).as_ref())
    };
    let (mut own, mut folders) = files_and_folders(folder)?;
    own.retain(is_source);
    for entries in [&mut own, &mut folders] {
        entries.sort_by(|first, second| natural(&first.name, &second.name));
    }
    let mut people: Vec<_> =
        folders.into_iter().map(|folder| Person::read(folder, &is_source)).collect();
    // Beside sources, folders may be only libraries and cases.
    let is_class = |person: &Person| {
        if own.is_empty() {
            !person.sources.is_empty()
        } else {
            person.has_named_source(problem_id)
        }
    };
    if !people.iter().any(is_class) {
        people.clear();
    }
    if own.is_empty() && people.is_empty() {
        bail!("{} holds no source in a known language", files::shown(folder));
    }
    let own = own.into_iter().map(|file| Submission { person: None, source: Ok(file.path) });
    let people = people.into_iter().map(|person| Submission {
        source: person.source_for(problem_id),
        person: Some(person.name),
    });
    Ok(own.chain(people).collect())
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
        let mut pending = std::collections::VecDeque::from([(String::new(), folder.path)]);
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

    fn source_for(&self, problem: &str) -> Result<PathBuf, String> {
        let best = self.sources.iter().filter_map(|source| self.fit(source, problem)).min();
        let names = |sources: &[&Entry]| some_names(sources.iter().map(|source| &source.name));
        let fitting: Vec<&Entry> =
            self.sources.iter().filter(|source| self.fit(source, problem) == best).collect();
        match (best, &fitting[..]) {
            (Some(_), [first, rest @ ..]) if rest.iter().all(|other| is_copy(first, other)) => {
                Ok(first.path.clone())
            }
            (Some(_), _) => Err(format!("several sources for {problem}: {}", names(&fitting))),
            _ if let Some(failure) = &self.failure => Err(failure.clone()),
            (None, []) => Err(format!("no source for {problem}")),
            (None, _) => Err(format!("no source for {problem}, only {}", names(&fitting))),
        }
    }

    fn fit(&self, source: &Entry, problem: &str) -> Option<Fit> {
        let (path, problem) = (source.name.to_lowercase(), problem.to_lowercase());
        // `P1379.cpp` is for `luogu-p1379`.
        let number = problem.split_once('-').map(|(_, rest)| rest).filter(|rest| rest.len() > 3);
        let is_problem = |name: &str| name.trim() == problem || Some(name.trim()) == number;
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
