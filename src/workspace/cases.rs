//! Finds a problem's cases and pairs inputs with answers.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use globset::{Glob, GlobSet, GlobSetBuilder};
use walkdir::WalkDir;

use super::{bundled, layouts::Found, natural};
use crate::files::{self, Content, LARGEST_CASE};

/// Old contest data has capitals, and Notepad adds `.txt`. An earlier ending is preferred.
pub const INPUT_ENDINGS: [&str; 3] = [".in", ".IN", ".in.txt"];
pub const ANSWER_ENDINGS: [&str; 6] = [".ans", ".out", ".ANS", ".OUT", ".ans.txt", ".out.txt"];
const DEEPEST_FOLDER: usize = 32;

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: Content,
    pub answer: Option<Content>,
}

impl Case {
    pub fn shown(&self) -> String {
        self.input.path().map_or_else(|| self.name.clone(), files::shown)
    }
}

/// The `--case` patterns. Each also stands for itself, literally, and for the folder of its name.
#[derive(Default)]
pub struct CaseFilter {
    patterns: Vec<String>,
    globs: Option<GlobSet>,
}

impl CaseFilter {
    pub fn new(patterns: &[String]) -> Result<Self> {
        let plain = |pattern: &String| {
            pattern.strip_suffix(".in").unwrap_or(pattern).trim_end_matches('/').to_owned()
        };
        let patterns: Vec<String> = patterns.iter().map(plain).collect();
        let mut globs = GlobSetBuilder::new();
        // A pattern that is no glob, such as `a[`, can still be a name.
        let wild = patterns
            .iter()
            .filter(|pattern| pattern.contains(['*', '?', '[', '{']))
            .filter_map(|pattern| Glob::new(pattern).ok());
        let any_wild = wild.map(|glob| _ = globs.add(glob)).count() > 0;
        Ok(Self { globs: any_wild.then(|| globs.build()).transpose()?, patterns })
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub fn matches(&self, name: &str) -> bool {
        self.is_empty()
            || self.patterns.iter().any(|pattern| Path::new(name).starts_with(pattern))
            || self.globs.as_ref().is_some_and(|globs| globs.is_match(name))
    }
}

/// The files found so far, each with the rank of its ending.
#[derive(Default)]
struct Pairing {
    inputs: HashMap<String, (usize, Content)>,
    answers: HashMap<String, (usize, Content)>,
}

impl Pairing {
    fn offer(
        &mut self,
        relative: &Path,
        filter: &CaseFilter,
        content: impl FnOnce() -> Result<Content>,
    ) -> Result<()> {
        let file = relative.to_string_lossy();
        let split = |endings: &[&str]| {
            endings
                .iter()
                .enumerate()
                .find_map(|(rank, ending)| Some((file.strip_suffix(ending)?, rank)))
        };
        let (found, (name, rank)) = match (split(&INPUT_ENDINGS), split(&ANSWER_ENDINGS)) {
            (Some(input), _) => (&mut self.inputs, input),
            (_, Some(answer)) => (&mut self.answers, answer),
            _ => return Ok(()),
        };
        if filter.matches(name) && found.get(name).is_none_or(|(known, _)| rank < *known) {
            found.insert(name.to_owned(), (rank, content()?));
        }
        Ok(())
    }

    fn into_cases(mut self) -> impl Iterator<Item = Case> {
        self.inputs.into_iter().map(move |(name, (_, input))| Case {
            answer: self.answers.remove(&name).map(|(_, answer)| answer),
            name,
            input,
        })
    }
}

/// The files that could hold an input's answer, the preferred one first.
pub fn answers_beside(input: &Path) -> impl Iterator<Item = PathBuf> {
    let name = INPUT_ENDINGS.iter().find_map(|ending| input.to_str()?.strip_suffix(ending));
    let name = name.map_or_else(|| input.with_extension(""), PathBuf::from);
    ANSWER_ENDINGS
        .into_iter()
        .map(move |ending| name.with_added_extension(&ending[1..]))
        .filter(|path| path.is_file())
}

/// The cases below a folder, in natural order.
pub fn cases_in(folder: &Path, filter: &CaseFilter) -> Result<Vec<Case>> {
    let mut pairing = Pairing::default();
    let mut offer = |relative: &Path| {
        pairing.offer(relative, filter, || {
            let path = folder.join(relative);
            files::require_file(&path, LARGEST_CASE).map(|()| Content::File(path))
        })
    };
    let mut subfolders = vec![PathBuf::new()];
    if !filter.is_empty() && filter.globs.is_none() {
        // Plain names are looked up, so one case costs the same among any number of others.
        let names: Vec<&String> = filter
            .patterns
            .iter()
            .filter(|name| {
                !name.starts_with('/') && !name.split('/').any(|part| part.starts_with('.'))
            })
            .collect();
        let candidates = names.iter().flat_map(|name| {
            INPUT_ENDINGS
                .iter()
                .chain(&ANSWER_ENDINGS)
                .map(move |ending| PathBuf::from(format!("{name}{ending}")))
        });
        candidates
            .filter(|file| folder.join(file).symlink_metadata().is_ok())
            .try_for_each(|file| offer(&file))?;
        subfolders = names.into_iter().map(PathBuf::from).collect();
    }
    for subfolder in subfolders.iter().filter(|subfolder| folder.join(subfolder).is_dir()) {
        let start = folder.join(subfolder);
        let walk = WalkDir::new(&start).follow_links(true).min_depth(1).into_iter();
        for entry in walk.filter_entry(|entry| !entry.is_hidden()) {
            let entry = entry.with_context(|| format!("cannot list {}", files::shown(&start)))?;
            if entry.depth() > DEEPEST_FOLDER {
                bail!(
                    "{} has folders nested more than {DEEPEST_FOLDER} deep",
                    files::shown(&start)
                );
            }
            if !entry.file_type().is_dir() {
                offer(&subfolder.join(entry.relative_path()))?;
            }
        }
    }
    let mut cases: Vec<Case> = pairing.into_cases().collect();
    cases.sort_unstable_by(|first, second| natural(&first.name, &second.name));
    Ok(cases)
}

/// The cases in a workspace's folder and, with a bundled problem's id, those of that problem
/// which they do not hide.
pub fn of_problem(
    folder: &Path,
    bundled_id: Option<&String>,
    filter: &CaseFilter,
) -> Result<Found> {
    let mut cases = cases_in(folder, filter)?;
    if let Some(id) = bundled_id {
        let mut pairing = Pairing::default();
        for (path, bytes) in bundled::files_in(&bundled::CASES, Path::new(id)) {
            pairing.offer(path.strip_prefix(id)?, filter, || Ok(Content::Bytes(bytes.into())))?;
        }
        cases.extend(pairing.into_cases());
        cases.sort_by(|first, second| natural(&first.name, &second.name));
        cases.dedup_by(|later, earlier| later.name == earlier.name);
    }
    Ok(Found { cases, ..Found::default() })
}

/// Whether a file of a case with this path, less its ending, is there.
pub fn is_taken(stem: &Path) -> bool {
    let mut endings = INPUT_ENDINGS.iter().chain(&ANSWER_ENDINGS);
    endings.any(|ending| stem.with_added_extension(&ending[1..]).symlink_metadata().is_ok())
}

pub fn check_name(name: &str) -> Result<()> {
    let is_plain = |part: &str| {
        !part.is_empty()
            && !part.starts_with('.')
            && !part.contains(char::is_control)
            && !part.contains('\\')
    };
    if !name.split('/').all(is_plain) {
        bail!(
            "`{name}` cannot name a case: use a relative path, no part of which starts with a dot"
        );
    }
    Ok(())
}
