//! Finds problems, solutions and cases, on disk and among the bundled ones, and stores new ones.

pub mod archive;
pub mod bundled;
mod cases;
pub mod class;
mod config;
pub mod layouts;
pub mod listing;
mod pairing;
mod problem;
mod roles;
mod store;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

pub use cases::{Case, CaseFilter, answers_beside, cases_in};
pub use config::{CheckerConfig, Comparison, Config, LanguageConfig, Outside, Tolerance};
pub use problem::{Location, Problem, Solution};
pub use store::{Stored, check_name};

use crate::{
    files::{self, Content},
    model::words::natural,
    yaml,
};

pub const CONFIG_FILE: &str = "problem.yaml";
/// The one folder in `problems/` that is not a problem.
const SHARED_CODE: &str = "common";

pub struct Workspace {
    pub root: PathBuf,
}

impl Workspace {
    /// The nearest folder upward that holds `problems/` or `cases/`, else the current one.
    pub fn discover() -> Result<Self> {
        let here = std::env::current_dir().context("cannot find the current folder")?;
        let is_root =
            |folder: &&Path| folder.join("problems").is_dir() || folder.join("cases").is_dir();
        Ok(Self { root: here.ancestors().find(is_root).unwrap_or(&here).to_owned() })
    }

    pub fn languages_file(&self) -> PathBuf {
        self.root.join("languages.yaml")
    }

    pub fn problem_folder(&self, id: &str) -> PathBuf {
        self.root.join("problems").join(id)
    }

    pub fn cases_folder(&self, id: &str) -> PathBuf {
        self.root.join("cases").join(id)
    }

    /// The workspace's own problems, or the bundled ones if it has none.
    pub fn default_ids(&self) -> Vec<String> {
        let own = self.folders_in("problems");
        in_order(if own.is_empty() { bundled::ids().collect() } else { own })
    }

    pub fn all_ids(&self) -> Vec<String> {
        in_order(
            [self.folders_in("problems"), self.folders_in("cases"), bundled::ids().collect()]
                .concat(),
        )
    }

    pub fn problem(&self, id: &str) -> Result<Problem> {
        // A shell's completion turns an id into `problems/id/`.
        let id = id.trim_end_matches('/');
        let id = id.strip_prefix("problems/").or(id.strip_prefix("cases/")).unwrap_or(id);
        let (folder, cases_folder) = (self.problem_folder(id), self.cases_folder(id));
        let own = [CONFIG_FILE, "problem.yml", "problem.yaml.txt"].map(|name| folder.join(name));
        let own = own.into_iter().find(|path| path.symlink_metadata().is_ok());
        let is_bundled = own.is_none() && bundled::config(id).is_some();
        if check_id(id).is_err() || !(is_bundled || folder.is_dir() || cases_folder.is_dir()) {
            return Err(self.unknown(id));
        }
        let config_name = files::shown(own.as_ref().unwrap_or(&folder.join(CONFIG_FILE)));
        let text =
            own.map(Content::File).or_else(|| bundled::config(id)).unwrap_or(Vec::new().into());
        let config = yaml::read(&text, &config_name)?;
        let problem = Problem {
            id: id.to_owned(),
            config,
            folder,
            cases_folder,
            is_bundled,
            config_name,
            text,
        };
        problem.check_config()?;
        Ok(problem)
    }

    fn unknown(&self, id: &str) -> anyhow::Error {
        let ids = self.all_ids();
        let names: Vec<&str> = ids.iter().map(String::as_str).collect();
        let advice =
            match similar::get_close_matches(id.to_lowercase().as_str(), &names, 1, 0.7).first() {
                _ if Path::new(id).is_file() => {
                    format!("name the problem first: judge run PROBLEM {id}")
                }
                Some(close) => format!("did you mean {close}?"),
                None if names.len() <= 12 => format!("the problems are {}", names.join(", ")),
                None => "`judge list` shows them".to_owned(),
            };
        anyhow::anyhow!("no problem `{id}`; {advice}")
    }

    fn folders_in(&self, top: &str) -> Vec<String> {
        let entries = fs::read_dir(self.root.join(top)).into_iter().flatten().flatten();
        let names = entries
            .filter(|entry| entry.path().is_dir())
            .filter_map(|entry| entry.file_name().into_string().ok());
        names.filter(|name| check_id(name).is_ok()).collect()
    }
}

pub fn check_id(id: &str) -> Result<()> {
    if id.is_empty()
        || id == SHARED_CODE
        || id.starts_with(['.', '-'])
        || id.contains(['/', '\\'])
        || id.contains(char::is_control)
    {
        bail!(
            "`{id}` cannot be a problem's id: use a plain folder name other than `{SHARED_CODE}`"
        );
    }
    Ok(())
}

fn in_order(mut names: Vec<String>) -> Vec<String> {
    names.sort_by(|first, second| natural(first, second));
    names.dedup();
    names
}
