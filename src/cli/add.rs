//! `judge add`

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use super::{
    Status, console,
    judging::{Judging, Overrides, as_setting},
};
use crate::{
    check::Input,
    files::{self, Content, LARGEST_CASE},
    harness::Harness,
    model::{Event, words::counted},
    problem::{Intake, Problem},
    workspace::{Case, Workspace, check_name},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge add a.cpp --answer -          paste an input, then its answer
  judge add a.cpp big.txt --reference brute.py
  echo '8 6 7 2 5 4 3 1 x' | judge add hdu1043 --name tricky
  judge add poj1000 sample.txt --answer sample-answer.txt")]
pub struct Arguments {
    /// A problem's id, or a source that has its cases beside it
    #[arg(value_name = "PROBLEM|SOURCE")]
    problem: PathBuf,
    /// The input [default: stdin, so it can be piped or pasted]
    file: Option<PathBuf>,
    /// The case's name, which may include folders [default: FILE's, or `added`, with a number if taken]
    #[arg(long)]
    name: Option<String>,
    /// The right output [default: the reference solution's, if the checker needs one]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// A right solution, to give the answer
    #[arg(long, value_name = "FILE", conflicts_with = "answer")]
    reference: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
}

impl Arguments {
    pub fn execute(self, workspace: &Workspace) -> Result<Status> {
        let chosen = self.name.as_deref().map(|name| name.strip_suffix(".in").unwrap_or(name));
        chosen.map(check_name).transpose()?;
        let file = self.file.as_deref().unwrap_or(Path::new("-"));
        if file == "-" && self.answer.as_deref() == Some(file) && !io::stdin().is_terminal() {
            bail!("the input and the answer cannot both come from one pipe");
        }
        let stem = file.file_stem().and_then(|stem| stem.to_str());
        let stem = stem.filter(|stem| file.is_file() && check_name(stem).is_ok());
        let (problem, input) = Judging::default()
            .with_harness(workspace, |harness| self.answered_input(workspace, harness, file))?;
        let is_puzzle = problem.info.puzzle.is_some();
        let answer = match input.answer.as_ref().map(Content::size) {
            None => "",
            Some(0) => " and its answer, which is empty",
            Some(_) => " and its answer",
        };
        let case = Case {
            name: chosen.or(stem).unwrap_or("added").to_owned(),
            input: input.text,
            answer: input.answer,
        };
        let stored = Intake::new(&problem.spec)?.store(&case, chosen.is_none())?;
        let place =
            stored.path.as_deref().map_or_else(|| format!("case {}", stored.name), files::shown);
        console::stdout_line(&match (stored.is_new, stored.gained_answer) {
            (true, _) if is_puzzle => format!(
                "Added {place} ({}; the moves are replayed, so no answer is stored).",
                counted(input.weight, "query")
            ),
            (true, _) => format!("Added {place}{answer}."),
            (false, true) => {
                format!("The same case is already there as {place}; added its answer.")
            }
            (false, false) => {
                format!("The same case is already there as {place}; nothing was added.")
            }
        })?;
        Ok(Status::AsExpected)
    }

    /// The problem, and the input once it is known to be valid.
    fn answered_input(
        &self,
        workspace: &Workspace,
        harness: &Harness<'_>,
        file: &Path,
    ) -> Result<(Problem, Input)> {
        let mut spec = self.overrides.open(workspace, harness, &self.problem)?;
        if let Some(reference) = &self.reference {
            spec.config.reference = Some(as_setting(reference)?);
        }
        if self.answer.is_none() && spec.config.needs_answers() && spec.config.reference.is_none() {
            bail!(
                "a case of {} needs its answer: give --answer FILE, or --answer - to paste it, or \
                 a `reference` solution by --reference FILE or in problem.yaml",
                spec.argument()
            );
        }
        let problem = Problem::resolve(harness, spec)?;
        let reference = if self.answer.is_none() { problem.reference(harness)? } else { None };
        (harness.listener)(Event::Finished);
        let text = read(file, "input")?;
        if text.size() == 0 && self.file.is_none() {
            bail!("stdin was empty; to add an empty case on purpose, name an empty file");
        }
        let answer = self.answer.as_deref().map(|path| read(path, "answer")?.read()).transpose()?;
        let name = if file == "-" { "stdin".to_owned() } else { file.display().to_string() };
        let case = Case { name, input: text, answer: answer.map(Into::into) };
        let mut worker = harness.pool.worker();
        let mut input = problem.validated(&case, &mut worker)?;
        if let Some(reference) = reference {
            input.answer = Some(reference.answer(&input, &mut worker)?);
        }
        Ok((problem, input))
    }
}

fn read(path: &Path, what: &str) -> Result<Content> {
    if path == "-" && io::stdin().is_terminal() {
        console::stderr_line(&format!("Paste the {what}, then press Ctrl-D on a line of its own."));
    }
    files::named(path, LARGEST_CASE)
}
