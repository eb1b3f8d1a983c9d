//! Finds and chooses the cases of a workspace's problem.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use globset::{Glob, GlobSet, GlobSetBuilder};
use rustc_hash::FxHashSet;

use super::{
    bundled,
    found::{Case, Found},
    listing::{Entry, files_and_folders, files_below},
    natural,
    pairing::{Pairing, left_out},
    roles::{self, Role},
};
use crate::files::{self, Content};

/// The `--case` patterns. Each also stands for itself, literally, for the folder of its name, and
/// for the input file of its path.
#[derive(Default)]
pub struct CaseFilter {
    names: FxHashSet<PathBuf>,
    inputs: FxHashSet<PathBuf>,
    globs: Option<GlobSet>,
}

impl CaseFilter {
    pub fn new(patterns: &[String]) -> Result<Self> {
        let (mut filter, here) = (Self::default(), std::env::current_dir().unwrap_or_default());
        let mut globs = None;
        for pattern in patterns {
            let input = roles::read(pattern).filter(|file| file.role == Role::Input);
            let name = input.as_ref().map_or(&**pattern, |input| &input.name).trim_end_matches('/');
            filter.names.extend([name.into(), pattern.into()]);
            filter.inputs.insert(here.join(pattern));
            // A pattern that is no glob, such as `a[`, can still be a name.
            if name.contains(['*', '?', '[', '{'])
                && let Ok(glob) = Glob::new(name)
            {
                globs.get_or_insert_with(GlobSetBuilder::new).add(glob);
            }
        }
        filter.globs = globs.map(|globs| globs.build()).transpose()?;
        Ok(filter)
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub fn matches(&self, name: &str) -> bool {
        self.is_empty()
            || Path::new(name).ancestors().any(|start| self.names.contains(start))
            || self.globs.as_ref().is_some_and(|globs| globs.is_match(name))
    }

    pub fn selects(&self, name: &str, input: Option<&Path>) -> bool {
        self.matches(name) || input.is_some_and(|input| self.inputs.contains(input))
    }

    /// The files of the named cases, where they can be known without listing any others.
    fn look_up(&self, folder: &Path) -> Option<Vec<Entry>> {
        let files_of = |name: &PathBuf| {
            let name = name.to_str().filter(|name| check_name(name).is_ok())?;
            let files = [".in", ".ans"].map(|ending| format!("{name}{ending}"));
            let files = files.map(|name| Entry { path: folder.join(&name), name });
            (files.iter().all(|file| file.path.is_file()) && !folder.join(name).exists())
                .then_some(files)
        };
        if self.is_empty() || self.globs.is_some() {
            return None;
        }
        Some(self.names.iter().map(files_of).collect::<Option<Vec<_>>>()?.concat())
    }
}

/// The files that could hold an input's answer, the preferred one first.
pub fn answers_beside(input: &Path) -> impl Iterator<Item = PathBuf> {
    let listed = files_and_folders(input.parent().unwrap_or(input));
    let mut files = listed.map(|(files, _)| files).unwrap_or_default();
    // The user says that it is an input, whatever its ending is.
    if let Some(own) = files.iter_mut().find(|file| file.path == input)
        && roles::read(&own.name).is_none_or(|file| file.role != Role::Input)
    {
        own.name = Path::new(&own.name).with_extension("in").display().to_string();
    }
    std::iter::from_fn(move || {
        let pair =
            Pairing::of(files.clone()).pairs.into_iter().find(|pair| pair.input.path == input)?;
        let answer = pair.answer?.path;
        files.retain(|file| file.path != answer);
        Some(answer)
    })
}

/// The cases below a folder, in natural order.
pub fn cases_in(folder: &Path, filter: &CaseFilter) -> Result<Vec<Case>> {
    Ok(of_problem(folder, None, filter)?.cases)
}

/// The cases in a workspace's folder and, with a bundled problem's id, those of that problem
/// which they do not hide.
pub fn of_problem(
    folder: &Path,
    bundled_id: Option<&String>,
    filter: &CaseFilter,
) -> Result<Found> {
    let mut pairing = Pairing::of(match filter.look_up(folder) {
        Some(files) => files,
        None if folder.is_dir() => files_below(folder)?,
        None => Vec::new(),
    });
    pairing.retain(|name, file| filter.selects(name, Some(file)));
    let mut found = Found { notes: pairing.notes(), ..Found::default() };
    // A workspace may hold a scrap such as `input.txt`, which must not stop every run.
    let scraps =
        pairing.pairs.extract_if(.., |pair| pair.answer.is_none() && !pair.has_input_ending);
    let scraps = scraps.map(|pair| pair.input.name);
    found.notes.extend(left_out("it has no answer, and does not end in .in", scraps));
    found.add_pairs(pairing)?;
    if let Some(id) = bundled_id {
        found.cases.extend(bundled_cases(id).filter(|case| filter.matches(&case.name)));
        found.cases.sort_by(|first, second| natural(&first.name, &second.name));
        found.cases.dedup_by(|later, earlier| later.name == earlier.name);
    }
    Ok(found)
}

fn bundled_cases(id: &str) -> impl Iterator<Item = Case> {
    let files =
        bundled::files_in(&bundled::CASES, Path::new(id)).into_iter().filter_map(|(path, _)| {
            Some(Entry {
                name: path.strip_prefix(id).ok()?.to_str()?.to_owned(),
                path: path.to_owned(),
            })
        });
    let content =
        |file: Entry| Some(Content::Bytes(bundled::CASES.get_file(file.path)?.contents().into()));
    Pairing::of(files.collect()).pairs.into_iter().filter_map(move |pair| {
        Some(Case {
            name: pair.name,
            input: content(pair.input)?,
            answer: pair.answer.and_then(content),
        })
    })
}

/// Whether a file of a case with this path, less its ending, is there.
pub fn is_taken(stem: &Path) -> bool {
    if stem.with_added_extension("in").symlink_metadata().is_ok() {
        return true;
    }
    let name = files::readable(stem.file_name().unwrap_or_default().as_ref());
    let (files, _) = files_and_folders(stem.parent().unwrap_or(stem)).unwrap_or_default();
    let is_part = |file: &Entry| {
        roles::read(&file.name).is_some_and(|file| file.is_sure && file.name == name)
    };
    files.iter().any(is_part)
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
