//! `judge new`

use std::fs;

use anyhow::{Result, bail};

use super::{Status, console};
use crate::{
    files,
    model::words::shell_word,
    workspace::{CONFIG_FILE, Workspace, bundled, check_id},
};

const TEMPLATE: &str = include_str!("new_problem.yaml");

#[derive(clap::Args)]
#[command(after_help = "Example:\n  judge new poj1000")]
pub struct Arguments {
    /// The name of its folders in problems/ and cases/
    id: String,
}

impl Arguments {
    pub fn execute(self, workspace: &Workspace) -> Result<Status> {
        let id = &self.id;
        check_id(id)?;
        let folder = workspace.problem_folder(id);
        let config = folder.join(CONFIG_FILE);
        if config.symlink_metadata().is_ok() {
            bail!("{} exists already", files::shown(&config));
        }
        if bundled::config(id).is_some() {
            bail!(
                "{id} is a bundled problem: judge it as it is, or write it out with `judge init` to edit it"
            );
        }
        files::create(
            &config,
            TEMPLATE.replace("{title}", crate::yaml::write(id)?.trim_end()).as_bytes(),
        )?;
        fs::create_dir_all(folder.join("solutions"))?;
        fs::create_dir_all(workspace.cases_folder(id))?;
        let word = shell_word(id);
        console::stdout_line(&format!("Wrote {}. Next:", files::shown(&config)))?;
        console::stdout_line(&format!("  judge add {word} sample.txt --answer sample-answer.txt"))?;
        console::stdout_line(&format!("  judge run {word} my.cpp"))?;
        Ok(Status::AsExpected)
    }
}
