//! A problem as it is to be written, whichever tool it came from.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use indexmap::IndexSet;
use memchr::memmem;

use super::{
    folder::Folder,
    settings::{Settings, Subtask},
};
use crate::{
    files::{self, Content},
    model::{Group, Limits, Scoring, parse_size, parse_time, words},
    workspace::{CONFIG_FILE, Case, Config},
    yaml,
};

pub const UNKNOWN_LANGUAGE: &str = "not in a supported language";
const TESTLIB: &str = "testlib.h";
const MOST_NAMES: usize = 12;
const MOST_BRACKETS: usize = 16;
const LONGEST_TEXT: usize = 300;

#[derive(Default)]
pub struct Plan {
    /// For the first line of `problem.yaml`.
    pub origin: String,
    pub settings: Settings,
    /// By their paths in the problem's folder.
    pub programs: BTreeMap<PathBuf, Content>,
    pub cases: Vec<Case>,
    /// What a new problem gets where the source says nothing.
    pub assumptions: Vec<String>,
    /// It has all the cases by which a real judge decides, so none may be left out.
    pub is_package: bool,
    /// Each reason for leaving something out, with the names that it applies to.
    omissions: BTreeMap<String, Vec<String>>,
}

impl Plan {
    pub fn new(origin: &str) -> Self {
        Self { origin: short_text(origin), ..Self::default() }
    }

    pub fn of_package(origin: &str) -> Self {
        Self { is_package: true, ..Self::new(origin) }
    }

    pub fn set_title(&mut self, title: &str) {
        self.settings.title = Some(short_text(title)).filter(|title| !title.is_empty());
    }

    /// A limit that is missing or out of range gets the usual one, and the user is told.
    pub fn set_limits(&mut self, seconds: Option<f64>, mebibytes: Option<f64>) {
        let usual = Limits::default();
        self.settings.time_limit = seconds
            .and_then(time_text)
            .unwrap_or_else(|| self.assume("time", format!("{}s", usual.time().as_secs_f64())));
        self.settings.memory_limit = mebibytes
            .and_then(size_text)
            .unwrap_or_else(|| self.assume("memory", format!("{}MiB", usual.memory_kib >> 10)));
    }

    pub fn set_language_limits(
        &mut self,
        language: &str,
        seconds: Option<f64>,
        mebibytes: Option<f64>,
    ) {
        let limits = [
            ("time_limit", seconds.and_then(time_text)),
            ("memory_limit", mebibytes.and_then(size_text)),
        ];
        for (key, limit) in limits.into_iter().filter_map(|(key, limit)| Some((key, limit?))) {
            self.settings.languages.entry(language.to_owned()).or_default().insert(key, limit);
        }
    }

    /// A side without a name is stdin or stdout.
    pub fn set_files(&mut self, input: Option<&str>, output: Option<&str>) -> Result<()> {
        self.settings.files = match (input, output) {
            (Some(input), Some(output)) => {
                [("input", input.into()), ("output", output.into())].into()
            }
            (None, None) => BTreeMap::new(),
            (Some(name), None) | (None, Some(name)) => {
                bail!(
                    "solutions use the file {name} and a standard stream, and here it must be two files or none"
                )
            }
        };
        Ok(())
    }

    /// The cases must be planned first.
    pub fn set_groups(&mut self, groups: Vec<Group>) {
        let sizes = self.folder_sizes();
        for group in groups {
            let mut weights = BTreeMap::new();
            if group.score == Scoring::Sum && group.points > 0.0 {
                for (case, points) in group.cases.iter().zip(group.case_points()) {
                    *weights.entry(case.clone()).or_default() += points;
                }
            }
            if weights.values().all(|weight| Some(weight) == weights.values().next()) {
                weights.clear();
            }
            self.settings.groups.push(Subtask {
                cases: patterns(&group.cases, &sizes),
                name: group.name,
                points: group.points,
                score: (group.score != Scoring::Min).then_some(group.score),
                needs: group.needs,
                weights,
            });
        }
    }

    /// Names exactly these cases, by their folders where it can.
    pub fn patterns(&self, cases: &[String]) -> Vec<String> {
        patterns(cases, &self.folder_sizes())
    }

    fn folder_sizes(&self) -> HashMap<String, usize> {
        folder_sizes(self.cases.iter().map(|case| &case.name))
    }

    /// Online judges supply testlib, so a package need not hold it.
    pub fn ask_for_testlib(&mut self) -> Result<()> {
        if self.programs.keys().any(|path| path.ends_with(TESTLIB)) {
            return Ok(());
        }
        for (path, content) in &self.programs {
            if memmem::find(&content.read()?, TESTLIB.as_bytes()).is_some() {
                self.assumptions.push(format!(
                    "{} needs {TESTLIB}, which is not in the package. Unless your compiler finds \
                     it, put it beside that file: https://github.com/MikeMirzayanov/testlib",
                    path.display()
                ));
            }
        }
        Ok(())
    }

    /// Names the entries of a sub-folder that are neither among `used` nor part of a case.
    pub fn leave_out_unused(
        &mut self,
        folder: &Folder<'_>,
        inner: &Path,
        used: &[PathBuf],
    ) -> Result<()> {
        let contents = self.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
        let of_cases: HashSet<&Path> =
            contents.filter_map(Content::path).flat_map(Path::ancestors).collect();
        let mut unused = folder.entries(inner)?;
        unused.retain(|path| !used.contains(path) && !of_cases.contains(&*folder.root.join(path)));
        unused.iter().for_each(|path| self.leave_out(path.display(), "not used here"));
        Ok(())
    }

    fn assume(&mut self, what: &str, limit: String) -> String {
        self.assumptions.push(format!(
            "No {what} limit was given, so it is {limit}; change it in {CONFIG_FILE}."
        ));
        limit
    }

    pub fn leave_out(&mut self, name: impl ToString, reason: &str) {
        self.omissions.entry(reason.to_owned()).or_default().push(name.to_string());
    }

    /// Keeps the cases against which there is no objection.
    pub fn sift_cases(
        &mut self,
        mut objection: impl FnMut(&Case) -> Result<Option<String>>,
    ) -> Result<()> {
        for case in std::mem::take(&mut self.cases) {
            match objection(&case)? {
                Some(reason) => self.leave_out(format!("case {}", case.name), &reason),
                None => self.cases.push(case),
            }
        }
        Ok(())
    }

    pub fn omissions(&self) -> impl Iterator<Item = String> {
        self.omissions.iter().map(|(reason, names)| {
            let mut list = names[..names.len().min(MOST_NAMES)].join(", ");
            if names.len() > MOST_NAMES {
                list += &format!(" and {} more", words::grouped(names.len() - MOST_NAMES));
            }
            format!("Left out ({reason}): {list}")
        })
    }

    /// The text of `problem.yaml`, which is known to read back.
    pub fn config(&self) -> Result<Vec<u8>> {
        let text = (self.heading() + &yaml::write(&self.settings)?).into_bytes();
        anyhow::ensure!(
            text.len() as u64 <= yaml::LARGEST_FILE,
            "the new {CONFIG_FILE} would be too large"
        );
        yaml::read::<Config>(&text.clone().into(), &format!("the new {CONFIG_FILE}"))?;
        Ok(text)
    }

    /// Whether the problem in this folder came from the same place.
    pub fn was_written_to(&self, folder: &Path) -> bool {
        let path = folder.join(CONFIG_FILE);
        let text = files::require_file(&path, yaml::LARGEST_FILE)
            .and_then(|()| Content::File(path).read());
        text.is_ok_and(|text| text.starts_with(self.heading().as_bytes()))
    }

    fn heading(&self) -> String {
        format!("# Imported from {}\n", self.origin)
    }
}

/// The folders above a case, outermost first.
fn folders(case: &str) -> impl Iterator<Item = &str> {
    case.match_indices('/').map(|(end, _)| &case[..end])
}

/// How many of these cases are below each folder.
fn folder_sizes<'a>(cases: impl Iterator<Item = &'a String>) -> HashMap<String, usize> {
    let mut sizes = HashMap::new();
    for folder in cases.flat_map(|case| folders(case)) {
        *sizes.entry(folder.to_owned()).or_default() += 1;
    }
    sizes
}

fn patterns(cases: &[String], sizes: &HashMap<String, usize>) -> Vec<String> {
    let own = folder_sizes(cases.iter().collect::<IndexSet<_>>().into_iter());
    let is_whole = |folder: &&str| own.get(*folder) == sizes.get(*folder);
    let widest = cases.iter().map(|case| folders(case).find(is_whole).unwrap_or(case));
    widest.collect::<IndexSet<_>>().into_iter().map(str::to_owned).collect()
}

pub fn size_text(mebibytes: f64) -> Option<String> {
    Some(format!("{mebibytes}MiB")).filter(|text| parse_size(text).is_ok())
}

pub fn time_text(seconds: f64) -> Option<String> {
    let ms = (seconds * 1000.0).round();
    let text = if ms % 1000.0 == 0.0 { format!("{}s", ms / 1000.0) } else { format!("{ms}ms") };
    Some(text).filter(|text| parse_time(text).is_ok())
}

/// The YAML reader takes even a quoted bracket for nesting, so only the first few are kept.
fn short_text(text: &str) -> String {
    let excess = text.match_indices(['[', '{']).nth(MOST_BRACKETS);
    let text = excess.map_or(text, |(at, _)| &text[..at]);
    words::head(text.split_whitespace().collect::<Vec<_>>().join(" ").as_bytes(), LONGEST_TEXT)
}
