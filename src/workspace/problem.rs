//! One problem: its settings and its solutions.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use anyhow::{Result, anyhow, bail};

use super::{CheckerConfig, Config, Outside, bundled, natural};
use crate::{
    files::{self, Content},
    model::Expected,
};

pub struct Problem {
    pub id: String,
    pub config: Config,
    pub folder: PathBuf,
    pub cases_folder: PathBuf,
    /// The workspace does not define it, though it may add solutions and cases.
    pub is_bundled: bool,
    pub(super) config_name: String,
    pub(super) text: Content,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Location {
    Disk(PathBuf),
    /// From the top of the embedded `problems/`.
    Bundled(PathBuf),
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub name: String,
    /// What names it on a command line.
    pub argument: String,
    pub location: Location,
    pub expected: Expected,
}

impl Location {
    fn path(&self) -> &Path {
        let (Self::Disk(path) | Self::Bundled(path)) = self;
        path
    }

    fn exists(&self) -> bool {
        match self {
            Self::Disk(path) => path.is_file(),
            Self::Bundled(path) => bundled::PROBLEMS.get_file(path).is_some(),
        }
    }

    fn file_name(&self) -> String {
        self.path().file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

impl Problem {
    /// Where a path in `problem.yaml` points. One that leads into a problem that the workspace
    /// lacks finds the bundled file.
    pub fn locate(&self, written: &str) -> Location {
        let written = written.replace('\\', "/");
        let embedded = Location::Bundled(without_dots(&Path::new(&self.id).join(&written)));
        let on_disk = Location::Disk(without_dots(&self.folder.join(&written)));
        if embedded.exists() && (self.is_bundled || !on_disk.exists()) { embedded } else { on_disk }
    }

    /// An error about the line of `problem.yaml` that holds `word`.
    pub fn mistake(&self, word: &str, cause: &str) -> anyhow::Error {
        let text = String::from_utf8_lossy(&self.text.read().unwrap_or_default()).into_owned();
        let line = text.lines().position(|line| {
            line.split(" #")
                .next()
                .is_some_and(|line| !line.starts_with('#') && line.contains(word))
        });
        anyhow!("{}:{}: {cause}", self.config_name, line.unwrap_or(0) + 1)
    }

    pub(super) fn check_config(&self) -> Result<()> {
        let config = &self.config;
        let expected = config.expect.iter().flat_map(|expect| expect.keys());
        for path in config
            .helpers()
            .chain(&config.reference)
            .chain(config.solutions.iter().flatten())
            .chain(expected)
        {
            if !self.locate(path).exists() {
                let advice = match self.locate(&format!("solutions/{path}")).exists() {
                    true => format!("write solutions/{path}"),
                    false => format!("paths start at {}", files::shown(&self.folder)),
                };
                return Err(self.mistake(path, &format!("there is no file `{path}`; {advice}")));
            }
        }
        match (&config.interactor, &config.checker) {
            (Some(Outside::Kattis(_)), Some(_)) | (Some(_), Some(CheckerConfig::Replay(_))) => {
                Err(self.mistake(
                    "checker",
                    "this interactor gives the verdict, so there can be no `checker`",
                ))
            }
            _ => Ok(()),
        }
    }

    /// The problem's own solutions: the sources in `solutions/`, and the files that
    /// `problem.yaml` lists or expects a verdict of.
    pub fn solutions(&self, is_source: impl Fn(&Path) -> bool) -> Vec<Solution> {
        let listing = fs::read_dir(self.folder.join("solutions")).into_iter().flatten().flatten();
        let mut locations: Vec<Location> =
            listing.map(|entry| Location::Disk(entry.path())).collect();
        if self.is_bundled {
            let embedded =
                bundled::files_in(&bundled::PROBLEMS, &Path::new(&self.id).join("solutions"));
            locations
                .extend(embedded.into_iter().map(|(path, _)| Location::Bundled(path.to_owned())));
        }
        let helpers: Vec<Location> = self.config.helpers().map(|path| self.locate(path)).collect();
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
        let mut solutions: Vec<Solution> =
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
    ) -> Result<Vec<Solution>> {
        if arguments.is_empty() {
            return Ok(self.solutions(is_source));
        }
        let mut chosen = Vec::new();
        for argument in arguments {
            let typed = argument.to_string_lossy();
            // A compiled `./fast` beside the sources must not hide the solution `fast`.
            let is_path = argument.exists() && is_source(argument);
            let own = if is_path { Vec::new() } else { self.solutions(&is_source) };
            let answers_to = |solution: &&Solution| {
                let path = solution.location.path();
                solution.name == typed
                    || path.ends_with(argument)
                    || path.with_extension("").ends_with(argument)
            };
            let elsewhere = typed
                .split_once('/')
                .map(|(id, name)| self.locate(&format!("../{id}/solutions/{name}")));
            chosen.push(match &own.iter().filter(answers_to).collect::<Vec<_>>()[..] {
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
            });
        }
        tell_apart(&mut chosen);
        Ok(chosen)
    }

    fn solution(&self, location: Location, typed: Option<&str>) -> Solution {
        let is_this = |path: &String| match (self.locate(path), &location) {
            (Location::Disk(listed), Location::Disk(path)) => {
                listed.canonicalize().ok() == path.canonicalize().ok()
            }
            (listed, _) => listed == location,
        };
        let expected = self.config.expect.iter().flatten().find(|(path, _)| is_this(path));
        Solution {
            name: location.file_name(),
            argument: typed.map_or_else(|| location.file_name(), str::to_owned),
            expected: expected
                .map(|(_, verdicts)| Expected(verdicts.0.clone()))
                .unwrap_or_default(),
            location,
        }
    }
}

fn names<'a>(solutions: impl IntoIterator<Item = &'a Solution>) -> String {
    solutions.into_iter().map(|solution| solution.name.as_str()).collect::<Vec<_>>().join(", ")
}

/// Solutions that share a file name go by their paths, and one named twice gets a number.
fn tell_apart(solutions: &mut [Solution]) {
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

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        if !(component == Component::ParentDir && plain.file_name().is_some() && plain.pop()) {
            plain.push(component);
        }
    }
    plain
}
