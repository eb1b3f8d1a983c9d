//! Takes in problems from other tools. Each reader makes a `Plan`, and only `install` writes.

pub mod companion;
mod folder;
mod install;
pub mod kattis;
pub mod listen;
mod pairs;
mod plan;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::{
    build::Languages,
    exec::Cancel,
    workspace::{Workspace, bundled, check_id},
};
use folder::Folder;

pub struct Imported {
    pub id: String,
    /// The new `problem.yaml`. None if the problem was there, and could only gain cases.
    pub config: Option<PathBuf>,
    pub cases: usize,
    pub solutions: usize,
    /// What was assumed, and what was left out.
    pub notes: Vec<String>,
}

pub fn from_folder(
    workspace: &Workspace,
    path: &Path,
    id: Option<&str>,
    languages: &Languages,
    cancel: &Cancel,
) -> Result<Imported> {
    let folder = Folder::open(path, cancel)?;
    let id = id.map_or_else(|| pairs::problem_name(&folder.root), str::to_owned);
    check_id(&id).context("choose an id with --id")?;
    let is_package = kattis::is_package(&folder.root);
    if bundled::config(&id).is_some() && !is_package {
        return install::add_cases(workspace, &id, pairs::read(&folder)?, cancel);
    }
    if is_taken(workspace, &id) {
        bail!("there is a problem {id} already; choose another id with --id");
    }
    let plan = if is_package { kattis::read(&folder, languages)? } else { pairs::read(&folder)? };
    install::create(workspace, &id, plan, cancel)
}

/// A page that is sent again adds its new cases. Another page with the same name gets a number.
pub fn from_companion(workspace: &Workspace, json: &[u8], cancel: &Cancel) -> Result<Imported> {
    let page = companion::parse(json)?;
    let mut id = page.id.clone();
    for number in 2.. {
        if !is_taken(workspace, &id) {
            break;
        }
        if page.id_is_exact || page.plan.was_written_to(&workspace.problem_folder(&id)) {
            return install::add_cases(workspace, &id, page.plan, cancel);
        }
        id = format!("{}-{number}", page.id);
    }
    install::create(workspace, &id, page.plan, cancel)
}

fn is_taken(workspace: &Workspace, id: &str) -> bool {
    let folders = [workspace.problem_folder(id), workspace.cases_folder(id)];
    check_id(id).is_err()
        || bundled::config(id).is_some()
        || folders.iter().any(|folder| folder.symlink_metadata().is_ok())
}
