//! `judge add`

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use super::{Status, console, judging::Judging};
use crate::{
    check::Input,
    files::{self, Content, LARGEST_CASE},
    model::words::counted,
    workspace::{Workspace, check_name},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  echo '8 6 7 2 5 4 3 1 x' | judge add hdu1043 --name tricky
  judge add poj1000 sample.txt --answer sample-answer.txt")]
pub struct Arguments {
    problem: String,
    /// The input [default: stdin, so it can be piped or pasted]
    file: Option<PathBuf>,
    /// The case's name, which may include folders [default: FILE's, or `added`, with a number if taken]
    #[arg(long)]
    name: Option<String>,
    /// The right output [default: the reference solution's, if the checker needs one]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
}

impl Arguments {
    pub fn execute(self, workspace: &Workspace) -> Result<Status> {
        let problem = workspace.problem(&self.problem)?;
        let chosen = self.name.as_deref().map(|name| name.strip_suffix(".in").unwrap_or(name));
        chosen.map(check_name).transpose()?;
        let file = self.file.as_deref().unwrap_or(Path::new("-"));
        let is_puzzle = problem.config.puzzle().is_some();
        if self.answer.is_none()
            && problem.config.needs_answers()
            && problem.config.reference.is_none()
        {
            bail!(
                "a case of {} needs its answer: give --answer FILE, or name a `reference` solution in problem.yaml",
                problem.id
            );
        }
        if file == "-" && self.answer.as_deref() == Some(file) && !io::stdin().is_terminal() {
            bail!("the input and the answer cannot both come from one pipe");
        }
        let text = read(file, "input")?;
        let answer = self.answer.as_deref().map(|path| read(path, "answer")).transpose()?;
        let source = if file == "-" { "stdin".to_owned() } else { file.display().to_string() };
        let (task, input) = Judging::default().with_harness(workspace, |harness| {
            let task = harness.task(problem)?;
            let mut input = Input::load(task.puzzle(), text, answer, || source.clone())?;
            let mut worker = harness.worker();
            if let Some(objection) = task.objection(&input, &mut worker)? {
                bail!("{source} is not a valid case: {objection}");
            }
            if input.answer.is_none()
                && !is_puzzle
                && task.problem.config.interactor.is_none()
                && let Some(reference) = harness.reference(&task.problem)?
            {
                input.answer = Some(
                    reference
                        .output(&[], &input.stdin()?, &mut worker.helper, &worker.cancel)?
                        .into(),
                );
            }
            Ok((task, input))
        })?;
        let text = input.text.read()?;
        if text.is_empty() && self.file.is_none() {
            bail!("stdin was empty; to add an empty case on purpose, name an empty file");
        }
        let answer = input.answer.as_ref().filter(|_| !is_puzzle).map(Content::read).transpose()?;
        let stem = file
            .file_stem()
            .and_then(|stem| stem.to_str())
            .filter(|stem| file.is_file() && check_name(stem).is_ok());
        let stored = task.problem.store_case(
            chosen.or(stem).unwrap_or("added"),
            chosen.is_none(),
            &text,
            answer.as_deref(),
        )?;
        let place = stored
            .path
            .as_deref()
            .map_or_else(|| format!("the bundled case {}", stored.name), files::shown);
        console::say(&match (stored.is_new, stored.gained_answer) {
            (true, _) if is_puzzle => format!(
                "Added {place} ({}; the moves are replayed, so no answer is stored).",
                counted(input.queries.len(), "query")
            ),
            (true, _) => {
                format!("Added {place}{}.", if answer.is_some() { " and its answer" } else { "" })
            }
            (false, true) => {
                format!("The same case is already there as {place}; added its answer.")
            }
            (false, false) => {
                format!("The same case is already there as {place}; nothing was added.")
            }
        })?;
        Ok(Status::AsExpected)
    }
}

fn read(path: &Path, what: &str) -> Result<Content> {
    if path == "-" && io::stdin().is_terminal() {
        console::remark(&format!("Paste the {what}, then press Ctrl-D on a line of its own."));
    }
    files::named(path, LARGEST_CASE)
}
