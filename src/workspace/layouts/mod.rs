//! Finds the cases of a loose source, wherever the usual tools and contests put them.

mod editors;
mod owners;

use std::{
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use rustc_hash::FxHashSet;

pub use super::found::{Found, Home};
use super::{
    found::Case,
    listing::{Entry, files_and_folders, files_below, some_names},
    pairing::{Pair, Pairing, left_out},
    roles,
};
use crate::files::{self, Content, readable};
pub use editors::{CPH_FOLDER, SentLimits};
use owners::{Owner, Owners};

const CASE_FOLDERS: [&str; 8] =
    ["test", "tests", "sample", "samples", "data", "testdata", "testcases", "examples"];
/// How much of a source is searched for its limits and for the files that it writes.
const LONGEST_SOURCE: u64 = 1 << 20;
/// How a program starts on Linux, macOS and Windows.
const PROGRAM_STARTS: [&[u8]; 4] =
    [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\0"];

pub type IsSource<'a> = &'a dyn Fn(&Path) -> bool;

/// Whether a folder of this name beside a source holds its cases.
pub fn is_case_folder(name: &str) -> bool {
    CASE_FOLDERS.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether a file of this name is surely a case's input.
pub fn is_input(name: &str) -> bool {
    roles::read(name).is_some_and(|file| file.role == roles::Role::Input && file.is_sure)
}

/// The cases for a source, from its own folder and the usual ones in that.
pub fn loose_cases(source: &Path, is_source: IsSource<'_>) -> Result<Found> {
    let folder = source.parent().unwrap_or(source);
    let (mut files, folders) = files_and_folders(folder)?;
    let stems = source_stems(&files, is_source);
    let (searched, unsearched): (Vec<_>, Vec<_>) = folders
        .into_iter()
        .partition(|folder| is_case_folder(&folder.name) || roles::is_role_folder(&folder.name));
    for inner in &searched {
        let below = files_below(&inner.path)?.into_iter();
        files.extend(
            below.map(|file| Entry { name: format!("{}/{}", inner.name, file.name), ..file }),
        );
    }
    let mut found = Found::default();
    found.add_cph(folder, Some(&file_name(source)))?;
    found.add_competitest(source)?;
    let text = start_of(source, LONGEST_SOURCE);
    let text = String::from_utf8_lossy(&text);
    found.add_heading(&text);
    let mut pairing = pair(files, &stems);
    found.keep_own(&mut pairing, source, &stems);
    found.drop_leftovers(&mut pairing, &text);
    found.notes.extend(pairing.notes());

    // Where all the cases are in one folder, new ones join them, and names need not repeat it.
    let holds_all = |inner: &&Entry| {
        let is_inside = |name: &str| name.split_once('/').is_some_and(|(top, _)| top == inner.name);
        is_case_folder(&inner.name) && pairing.pairs.iter().all(|pair| is_inside(&pair.name))
    };
    found.home.folder = folder.to_owned();
    if !pairing.pairs.is_empty()
        && let Some(inner) = searched.iter().find(holds_all)
    {
        found.home.folder.clone_from(&inner.path);
        let start = format!("{}/", inner.name);
        let names = pairing.pairs.iter_mut().map(|pair| &mut pair.name);
        for name in names.chain([&mut found.home.prefix]).filter(|name| name.starts_with(&start)) {
            name.drain(..start.len());
        }
    }
    found.add_pairs(pairing)?;
    if found.cases.is_empty() {
        found.notes.extend(cases_elsewhere(&unsearched));
    }
    Ok(found)
}

/// The cases at any depth below a folder. With a source, those of its problem, if some are not.
pub fn cases_at(folder: &Path, source: Option<&Path>, is_source: IsSource<'_>) -> Result<Found> {
    if folder.is_file() {
        bail!("{} is a file; name the folder that holds the cases", files::shown(folder));
    }
    let files = files_below(folder)?;
    let mut stems = source_stems(&files, is_source);
    let mut pairing = pair(files, &stems);
    let mut found = Found::default();
    found.add_cph(folder, source.map(file_name).as_deref())?;
    if let Some(source) = source {
        found.add_heading(&String::from_utf8_lossy(&start_of(source, LONGEST_SOURCE)));
        let (beside, _) = files_and_folders(source.parent().unwrap_or(source))?;
        stems = source_stems(&beside, is_source);
        let owners = Owners::new(stem_of(&file_name(source)), &stems);
        let is_own = |pair: &Pair| owners.of(&pair.name) == Owner::This;
        if !found.cases.is_empty() || pairing.pairs.iter().any(is_own) {
            found.keep_own(&mut pairing, source, &stems);
        }
    }
    found.home.folder = folder.to_owned();
    found.notes.extend(pairing.notes());
    found.add_pairs(pairing)?;
    Ok(found)
}

/// The sources in a folder that have cases of their own names, in files or in cph.
pub fn sources_with_cases(
    folder: &Path,
    cases: &[Case],
    is_source: IsSource<'_>,
) -> Result<Vec<PathBuf>> {
    let (mut sources, _) = files_and_folders(folder)?;
    let stems = source_stems(&sources, is_source);
    let owners = Owners::new("", &stems);
    let mut owning: FxHashSet<String> =
        cases.iter().filter_map(|case| owners.stem_of_owner(&case.name)).collect();
    owning.extend(editors::cph_files(folder).map(|(owner, _)| stem_of(&owner).to_lowercase()));
    sources
        .retain(|file| is_source(&file.path) && owning.remove(&stem_of(&file.name).to_lowercase()));
    Ok(sources.into_iter().map(|file| file.path).collect())
}

impl Found {
    /// Leaves out other problems' cases, and chooses a prefix that keeps new ones from theirs.
    fn keep_own(&mut self, pairing: &mut Pairing, source: &Path, stems: &FxHashSet<String>) {
        let file = file_name(source);
        let stem = stem_of(&file);
        let owners = Owners::new(stem, stems);
        let names = pairing.pairs.iter().map(|pair| &pair.name);
        let own = names.clone().find(|name| owners.of(name) == Owner::This).cloned();
        let (count, mut others, mut unwritten) = (pairing.pairs.len(), Vec::new(), Vec::new());
        pairing.retain(|name, _| {
            let list = match (owners.of(name), &own) {
                (Owner::Other, _) => &mut others,
                (Owner::Nobody, Some(own)) if owners.is_of_next_problem(name, own) => {
                    &mut unwritten
                }
                _ => return true,
            };
            list.push(name.to_owned());
            false
        });
        self.notes.extend(left_out("it seems to be for another problem", unwritten));
        let has_own = own.is_some() || !self.cases.is_empty();
        // Other names may be those of generators or brute forces, so the doubt is told.
        others.retain(|other| !(has_own && owners.is_in_contest_with(other)));
        self.notes.extend(left_out("it is named after another source", others));
        let is_one_problem = !has_own && count > 0 && count == pairing.pairs.len();
        self.home.prefix = match own.as_ref().and_then(|own| owners.own_folder(own)) {
            Some(folder) => folder.to_owned(),
            None if is_one_problem => String::new(),
            None => format!("{stem}_"),
        };
    }

    /// A file that the source itself writes would make any output right.
    fn drop_leftovers(&mut self, pairing: &mut Pairing, source: &str) {
        let is_written = |file: &Entry| {
            let (name, lowered) = (&file.name, file.name.to_ascii_lowercase());
            let is_named = |quote| source.contains(&format!("{quote}{name}{quote}"));
            !name.contains('/') && lowered.contains("out") && ['"', '\''].into_iter().any(is_named)
        };
        pairing.lone_answers.retain(|file| !is_written(file));
        for pair in &mut pairing.pairs {
            if let Some(file) = pair.answer.take_if(|file| is_written(file)) {
                self.notes.push(format!(
                    "{} is not used as an answer, because the solution writes a file of that name. If it is right, rename it to {}.ans.",
                    file.name, pair.name
                ));
            }
        }
    }
}

/// Pairs files, except the programs that compilers left, such as `a.out`.
fn pair(mut files: Vec<Entry>, stems: &FxHashSet<String>) -> Pairing {
    files.retain(|file| {
        let stem = file.name.strip_suffix(".out").unwrap_or(&file.name);
        let may_be_built = stems.contains(stem) || file.path.ends_with("a.out");
        !(may_be_built && PROGRAM_STARTS.contains(&&start_of(&file.path, 4)[..]))
    });
    Pairing::of(files)
}

/// Points to folders that are not searched, but hold cases.
fn cases_elsewhere(folders: &[Entry]) -> Option<String> {
    let holds_cases = |folder: &&Entry| {
        let pairing = files_and_folders(&folder.path).map(|(files, _)| Pairing::of(files));
        pairing.is_ok_and(|pairing| pairing.pairs.iter().any(|pair| pair.answer.is_some()))
    };
    let names = some_names(folders.iter().filter(holds_cases).map(|folder| &folder.name));
    (!names.is_empty()).then(|| format!("There are cases in {names}; --cases FOLDER uses them."))
}

/// Empty if the file cannot be read: whoever needs it says so.
fn start_of(path: &Path, most: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    if path.is_file()
        && let Ok(text) = Content::File(path.to_owned()).open()
    {
        let _ = text.take(most).read_to_end(&mut bytes);
    }
    bytes
}

fn source_stems(files: &[Entry], is_source: IsSource<'_>) -> FxHashSet<String> {
    let sources = files.iter().filter(|file| is_source(&file.path));
    sources.map(|file| stem_of(&file.name).to_owned()).collect()
}

fn file_name(path: &Path) -> String {
    readable(path.file_name().unwrap_or_default().as_ref())
}

/// `sum` from `sum.cpp`, and from Notepad's `sum.cpp.txt`.
pub(super) fn stem_of(name: &str) -> &str {
    let name = name.strip_suffix(".txt").unwrap_or(name);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
