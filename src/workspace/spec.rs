//! A problem as it is written down: its settings, and where its files and cases are.

use std::{
    fmt::Display,
    path::{Component, Path, PathBuf},
};

use anyhow::{Result, anyhow, bail};

use super::{
    CONFIG_FILE, CaseFilter, CheckerConfig, Config, Outside, Source,
    archive::Unpacked,
    bundled, cases,
    layouts::{Found, Home},
};
use crate::{
    files::{self, Content},
    yaml::{self, Size, Time},
};

pub struct Spec {
    pub id: String,
    pub config: Config,
    /// Where the paths in its settings start.
    pub folder: PathBuf,
    /// The workspace does not define it, though it may add solutions and cases.
    pub is_bundled: bool,
    /// The source or folder that stood for the problem on the command line, if one did.
    pub loose: Option<PathBuf>,
    cases: CaseStore,
    config_name: String,
    text: Content,
}

pub(super) enum CaseStore {
    /// A workspace's folder of cases, which is read when it is needed.
    Folder(PathBuf),
    Found(Found),
    /// With the zip's own path.
    Archive(Found, Unpacked, PathBuf),
}

impl CaseStore {
    pub(super) fn folder(&self) -> &Path {
        match self {
            Self::Folder(folder) => folder,
            Self::Found(found) => &found.home.folder,
            Self::Archive(_, unpacked, _) => unpacked.root(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Location {
    Disk(PathBuf),
    /// From the top of the embedded `problems/`.
    Bundled(PathBuf),
}

impl Location {
    pub fn path(&self) -> &Path {
        let (Self::Disk(path) | Self::Bundled(path)) = self;
        path
    }

    pub fn exists(&self) -> bool {
        match self {
            Self::Disk(path) => path.exists(),
            Self::Bundled(path) => bundled::PROBLEMS.get_file(path).is_some(),
        }
    }

    pub fn file_name(&self) -> String {
        self.path().file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

impl Spec {
    /// Reads the settings in `file`, or else those of the bundled problem of that id if
    /// `may_be_bundled`.
    pub(super) fn read(
        id: &str,
        folder: PathBuf,
        file: Option<PathBuf>,
        cases: CaseStore,
        may_be_bundled: bool,
    ) -> Result<Self> {
        let config_name = files::shown(file.as_ref().unwrap_or(&folder.join(CONFIG_FILE)));
        let embedded = if may_be_bundled && file.is_none() { bundled::config(id) } else { None };
        let is_bundled = embedded.is_some();
        let text = file.map(Content::File).or(embedded).unwrap_or(Vec::new().into());
        let config = yaml::read(&text, &config_name)?;
        let mut spec = Self {
            id: id.to_owned(),
            config,
            folder,
            is_bundled,
            loose: None,
            cases: CaseStore::Folder(PathBuf::new()),
            config_name,
            text,
        };
        spec.use_cases(cases);
        spec.check_config()?;
        Ok(spec)
    }

    /// Limits that came with the cases hold where the settings give none.
    pub(super) fn use_cases(&mut self, cases: CaseStore) {
        if let CaseStore::Found(found) = &cases {
            self.config.time_limit = self.config.time_limit.or(found.time_limit.map(Time));
            self.config.memory_limit = self.config.memory_limit.or(found.memory_limit.map(Size));
        }
        self.cases = cases;
    }

    /// In natural order. A workspace's case hides a bundled one of the same name.
    pub fn cases(&self, filter: &CaseFilter) -> Result<Found> {
        match &self.cases {
            CaseStore::Folder(folder) => {
                cases::of_problem(folder, self.is_bundled.then_some(&self.id), filter)
            }
            CaseStore::Found(found) | CaseStore::Archive(found, ..) => Ok(Found {
                cases: found
                    .cases
                    .iter()
                    .filter(|case| filter.selects(&case.name, case.input.path()))
                    .cloned()
                    .collect(),
                notes: found.notes.clone(),
                ..Found::default()
            }),
        }
    }

    /// The folder from which the names of its cases start.
    pub fn cases_folder(&self) -> &Path {
        self.cases.folder()
    }

    /// The places that hold its answers or its helpers.
    pub fn secrets(&self) -> impl Iterator<Item = &Path> {
        let zip = if let CaseStore::Archive(.., zip) = &self.cases { Some(&**zip) } else { None };
        [&self.folder, self.cases_folder()].into_iter().chain(zip)
    }

    /// Where a new case goes.
    pub fn home(&self) -> Result<Home> {
        match &self.cases {
            CaseStore::Folder(folder) => Ok(Home { folder: folder.clone(), prefix: String::new() }),
            CaseStore::Found(found) => Ok(found.home.clone()),
            CaseStore::Archive(..) => bail!("a case cannot be stored in a zip; unpack it first"),
        }
    }

    /// What names the problem on a command line.
    pub fn argument(&self) -> String {
        self.loose.as_deref().map_or_else(|| self.id.clone(), as_argument)
    }

    /// What names the problem and one solution on a command line.
    pub fn arguments_for(&self, source: &Source) -> Vec<String> {
        // A class that stood for the problem would be judged whole again.
        let is_first = |first: &PathBuf| {
            *first == *source.argument || source.class == std::path::absolute(first).ok()
        };
        let problem = (!self.loose.as_ref().is_some_and(is_first)).then(|| self.argument());
        problem.into_iter().chain([as_argument(source.argument.as_ref())]).collect()
    }

    /// The names from which the site may be told: its id, and a loose source's.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let stem = self.loose.as_ref().and_then(|path| path.file_stem()?.to_str());
        [self.id.as_str()].into_iter().chain(stem)
    }

    /// Where a path in `problem.yaml` points. One that leads into a problem that the workspace
    /// lacks finds the bundled file.
    pub fn locate(&self, written: &str) -> Location {
        let written = written.replace('\\', "/");
        let embedded = Location::Bundled(without_dots(&Path::new(&self.id).join(&written)));
        let on_disk = Location::Disk(without_dots(&self.folder.join(&written)));
        if embedded.exists() && (self.is_bundled || !on_disk.exists()) { embedded } else { on_disk }
    }

    /// A program's path and its arguments, split as a shell would unless all of it is a path.
    pub fn command(&self, written: &str) -> (String, Vec<String>) {
        match shlex::split(written).as_deref() {
            Some([path, arguments @ ..])
                if !arguments.is_empty() && !self.locate(written).exists() =>
            {
                (path.clone(), arguments.to_vec())
            }
            Some([path]) if self.locate(path).exists() => (path.clone(), Vec::new()),
            _ => (written.to_owned(), Vec::new()),
        }
    }

    /// The paths of the programs that serve the problem and are no solutions, each with its key.
    pub(super) fn helpers(&self) -> impl Iterator<Item = (&'static str, String)> {
        let generator =
            self.config.generator.iter().map(|written| ("generator", self.command(written).0));
        self.config.referees().map(|(key, path)| (key, path.clone())).chain(generator)
    }

    /// An error about a key of `problem.yaml`, given with the keys that it stands under.
    pub fn mistake(&self, keys: &[&str], cause: impl Display) -> anyhow::Error {
        match yaml::line_of(&self.text, keys) {
            Some(line) => anyhow!("{}:{line}: {cause}", self.config_name),
            // It came from the command line.
            None => anyhow!("{cause}"),
        }
    }

    fn check_config(&self) -> Result<()> {
        let config = &self.config;
        let require = |keys: &[&str], path: &str| {
            if self.locate(path).exists() {
                return Ok(());
            }
            let advice = match self.locate(&format!("solutions/{path}")).exists() {
                true => format!("write solutions/{path}"),
                false => format!("paths start at {}", files::shown(&self.folder)),
            };
            Err(self.mistake(keys, format!("there is no file `{path}`; {advice}")))
        };
        self.helpers().try_for_each(|(key, path)| require(&[key], &path))?;
        config.reference.iter().try_for_each(|path| require(&["reference"], path))?;
        config.solutions.iter().flatten().try_for_each(|path| require(&["solutions"], path))?;
        config
            .expect
            .iter()
            .flatten()
            .try_for_each(|(path, _)| require(&["expect", path], path))?;
        match (&config.interactor, &config.checker) {
            (Some(Outside::Kattis(_)), Some(_)) | (Some(_), Some(CheckerConfig::Replay(_))) => {
                Err(self.mistake(
                    &["checker"],
                    "this interactor gives the verdict, so there can be no `checker`",
                ))
            }
            (_, Some(CheckerConfig::Replay(_))) if config.input.is_some() => Err(self.mistake(
                &["input"],
                "a puzzle says what its inputs are, so there can be no `input`",
            )),
            _ => Ok(()),
        }
    }
}

fn as_argument(path: &Path) -> String {
    let text = path.display().to_string();
    if text.starts_with('-') { format!("./{text}") } else { text }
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
