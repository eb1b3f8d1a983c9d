//! Finds problems, solutions and cases, on disk and among the bundled ones, and stores new ones.

pub mod archive;
pub mod bundled;
mod cases;
pub mod class;
pub mod config;
mod found;
pub mod layouts;
pub mod listing;
mod loose;
mod named_files;
mod pairing;
mod roles;
mod sources;
mod spec;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

pub use cases::{CaseFilter, answers_beside, cases_in, check_name, is_taken};
pub use config::{
    CheckerConfig, CompareOptions, Config, InputFormat, LanguageConfig, Outside, Tolerance,
};
pub use found::Case;
pub use named_files::Files;
pub use sources::Source;
use spec::CaseStore;
pub use spec::{Location, Spec};

use crate::model::words::natural;

pub const CONFIG_FILE: &str = "problem.yaml";
/// Its names as people save it, in any capitals. An earlier one is preferred.
const CONFIG_NAMES: [&str; 4] = [CONFIG_FILE, "problem.yml", "problem.yaml.txt", "problem.yml.txt"];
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

    /// What a first argument names. A pattern gives the ids that it matches: among the
    /// workspace's own, or else the bundled ones.
    pub fn expand(&self, argument: &Path) -> Result<Vec<PathBuf>> {
        let pattern = &argument.to_string_lossy();
        if !pattern.contains(['*', '?', '[', '{']) || argument.exists() || self.has(pattern) {
            return Ok(vec![argument.to_owned()]);
        }
        let glob = globset::Glob::new(plain_id(pattern))?.compile_matcher();
        let own = [self.folders_in("problems"), self.folders_in("cases")].concat();
        let mut choices = [own, bundled::ids().collect()].into_iter().map(|mut ids| {
            ids.retain(|id| glob.is_match(id));
            Vec::from_iter(in_order(ids).into_iter().map(PathBuf::from))
        });
        choices
            .find(|ids| !ids.is_empty())
            .with_context(|| format!("no problem matches `{pattern}`; `judge list` shows them"))
    }

    pub fn has(&self, id: &str) -> bool {
        let id = plain_id(id);
        check_id(id).is_ok()
            && (self.problem_folder(id).is_dir()
                || self.cases_folder(id).is_dir()
                || bundled::config(id).is_some())
    }

    pub fn problem(&self, id: &str) -> Result<Spec> {
        let id = plain_id(id);
        if !self.has(id) {
            return Err(self.unknown(id));
        }
        let (folder, cases) = (self.problem_folder(id), CaseStore::Folder(self.cases_folder(id)));
        Spec::read(id, folder.clone(), config_file(&folder), cases, true)
    }

    fn unknown(&self, id: &str) -> anyhow::Error {
        let ids = self.all_ids();
        let names: Vec<&str> = ids.iter().map(String::as_str).collect();
        let lowered = id.to_lowercase();
        // A judge's own number, such as `P1379`, ends the id.
        let has_ending = |name: &&str| {
            let start = name.to_lowercase().strip_suffix(&lowered).map(str::to_owned);
            start.is_some_and(|start| {
                start.ends_with(['-', '_'])
                    || lowered.starts_with(char::is_numeric) && !start.ends_with(char::is_numeric)
            })
        };
        let close =
            || similar::get_close_matches(lowered.as_str(), &names, 1, 0.7).first().copied();
        let advice = match names.iter().copied().find(has_ending).or_else(close) {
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

/// A shell's completion turns an id into `problems/id/`.
fn plain_id(typed: &str) -> &str {
    let id = typed.trim_end_matches('/');
    id.strip_prefix("problems/").or(id.strip_prefix("cases/")).unwrap_or(id)
}

fn config_file(folder: &Path) -> Option<PathBuf> {
    let usual = folder.join(CONFIG_FILE);
    if usual.symlink_metadata().is_ok() {
        return Some(usual);
    }
    let ranked = fs::read_dir(folder).ok()?.flatten().filter_map(|entry| {
        let name = entry.file_name();
        Some((
            CONFIG_NAMES.iter().position(|known| name.eq_ignore_ascii_case(known))?,
            entry.path(),
        ))
    });
    ranked.min().map(|(_, path)| path)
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
