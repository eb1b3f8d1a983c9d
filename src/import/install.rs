//! Writes a plan into the workspace: all of it or nothing, and never over anything.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail};

use super::{Imported, plan::Plan};
use crate::{
    exec::{Cancel, Cancelled},
    files::{self, Content},
    problem::{Intake, Screened},
    workspace::{CONFIG_FILE, Case, Config, Workspace, check_name},
    yaml,
};

/// Where a problem that exists gets its imported cases.
const ADDED_CASES: &str = "imported";

pub fn create(
    workspace: &Workspace,
    id: &str,
    mut plan: Plan,
    cancel: &Cancel,
) -> Result<Imported> {
    let text = Content::from(plan.config()?);
    let config: Config = yaml::read(&text, CONFIG_FILE)?;
    let offered = plan.cases.len();
    let is_package = plan.is_package;
    plan.sift_cases(|case| match fault(case, &config) {
        Some(fault) if is_package => bail!("case {} would be lost: {fault}", case.name),
        fault => Ok(fault),
    })?;
    let names: Vec<&str> = plan.cases.iter().map(|case| case.name.as_str()).collect();
    config.groups(&names).map_err(|(_, cause)| anyhow!(cause))?;
    if offered > 0 && plan.cases.is_empty() {
        bail!("no case can be imported\n{}", plan.omissions().collect::<Vec<_>>().join("\n"));
    }
    let mut cases = Draft::new(workspace.cases_folder(id), cancel)?;
    cases.write_cases(&plan.cases)?;
    let mut problem = Draft::new(workspace.problem_folder(id), cancel)?;
    problem.write(Path::new(CONFIG_FILE), &text)?;
    plan.programs.iter().try_for_each(|(path, content)| problem.write(path, content))?;
    cases.publish()?;
    problem.publish()?;
    (cases.is_kept, problem.is_kept) = (true, true);
    Ok(Imported {
        id: id.to_owned(),
        config: Some(problem.target.join(CONFIG_FILE)),
        cases: plan.cases.len(),
        solutions: plan.settings.expect.len(),
        notes: plan.assumptions.iter().cloned().chain(plan.omissions()).collect(),
    })
}

/// Gives a problem the plan's valid cases that it lacks, and nothing else.
pub fn add_cases(
    workspace: &Workspace,
    id: &str,
    mut plan: Plan,
    cancel: &Cancel,
) -> Result<Imported> {
    let problem = workspace.problem(id)?;
    let mut intake = Intake::new(&problem)?;
    for case in std::mem::take(&mut plan.cases) {
        stop_if_cancelled(cancel)?;
        let reason = match fault(&case, &problem.config)
            .map_or_else(|| intake.screen(&case), |fault| bail!(fault))
        {
            Ok(Screened::New(case)) => {
                plan.cases.push(case);
                continue;
            }
            Ok(Screened::Known(_)) => "the problem has that input".to_owned(),
            Err(error) => error.to_string(),
        };
        plan.leave_out(format!("case {}", case.name), &reason);
    }
    if !plan.cases.is_empty() {
        let names = (2..).map(|number| format!("{ADDED_CASES}-{number}"));
        let mut folders = [ADDED_CASES.to_owned()]
            .into_iter()
            .chain(names)
            .map(|name| problem.cases_folder().join(name));
        let free = folders.find(|folder| folder.symlink_metadata().is_err()).unwrap_or_default();
        let mut draft = Draft::new(free, cancel)?;
        draft.write_cases(&plan.cases)?;
        draft.publish()?;
        draft.is_kept = true;
    }
    let notes = plan.omissions().collect();
    Ok(Imported { id: id.to_owned(), config: None, cases: plan.cases.len(), solutions: 0, notes })
}

fn fault(case: &Case, config: &Config) -> Option<String> {
    if check_name(&case.name).is_err() {
        return Some("not a usable name".to_owned());
    }
    (case.answer.is_none() && config.needs_answers()).then(|| "no answer".to_owned())
}

fn stop_if_cancelled(cancel: &Cancel) -> Result<()> {
    if cancel.is_cancelled() { Err(Cancelled.into()) } else { Ok(()) }
}

/// A hidden folder beside the one that it will become. Dropping it undoes everything, even
/// publishing, unless it is kept.
struct Draft<'a> {
    folder: Option<PathBuf>,
    target: PathBuf,
    /// Innermost first. An empty `problems/` left behind would make a workspace of its parent.
    new_parents: Vec<PathBuf>,
    is_kept: bool,
    cancel: &'a Cancel,
}

impl<'a> Draft<'a> {
    fn new(target: PathBuf, cancel: &'a Cancel) -> Result<Self> {
        let missing =
            target.ancestors().skip(1).take_while(|folder| folder.symlink_metadata().is_err());
        let new_parents = missing.map(Path::to_owned).collect();
        let mut draft = Self { folder: None, target, new_parents, is_kept: false, cancel };
        let parent = draft.target.parent().unwrap_or(&draft.target);
        let hidden = fs::create_dir_all(parent)
            .and_then(|()| tempfile::TempDir::with_prefix_in(".judge-", parent))
            .map_err(|error| io::Error::from(error.kind()))
            .with_context(|| format!("cannot write {}", files::shown(&draft.target)))?;
        draft.folder = Some(hidden.keep());
        Ok(draft)
    }

    fn write(&self, relative: &Path, content: &Content) -> Result<()> {
        stop_if_cancelled(self.cancel)?;
        let path = self.folder.as_ref().unwrap_or(&self.target).join(relative);
        let create = || {
            File::create_new(&path).or_else(|_| {
                fs::create_dir_all(path.parent().unwrap_or(&path))?;
                File::create_new(&path)
            })
        };
        let written = match content {
            Content::File(source) => {
                let mut source = files::open(source)?;
                create().and_then(|mut file| io::copy(&mut source, &mut file).map(drop))
            }
            Content::Bytes(bytes) => create().and_then(|mut file| file.write_all(bytes)),
        };
        written
            .with_context(|| format!("cannot write {}", files::shown(&self.target.join(relative))))
    }

    fn write_cases(&self, cases: &[Case]) -> Result<()> {
        for case in cases {
            self.write(format!("{}.in", case.name).as_ref(), &case.input)?;
            if let Some(answer) = &case.answer {
                self.write(format!("{}.ans", case.name).as_ref(), answer)?;
            }
        }
        Ok(())
    }

    /// Renaming a folder replaces nothing but an empty folder.
    fn publish(&mut self) -> Result<()> {
        if let Some(folder) = &mut self.folder {
            fs::rename(&folder, &self.target)
                .with_context(|| format!("cannot write {}", files::shown(&self.target)))?;
            folder.clone_from(&self.target);
        }
        Ok(())
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        if !self.is_kept {
            // The error that led here is the one to report.
            let _ = self.folder.as_ref().map(fs::remove_dir_all);
            self.new_parents.iter().for_each(|folder| _ = fs::remove_dir(folder));
        }
    }
}
