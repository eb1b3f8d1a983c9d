//! `judge check`

use std::{
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

use super::{Status, judging::Judging, outputs::Outputs};
use crate::{
    check::Input,
    exec,
    files::{self, Content, LARGEST_CASE},
    model::{Body, CaseResult},
    workspace::{Workspace, answers_beside},
};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  ./my < boards.in | judge check hdu1043 boards.in -")]
pub struct Arguments {
    problem: String,
    /// The input that the solution was given
    input: PathBuf,
    /// What the solution printed; - is stdin
    output: PathBuf,
    /// The right answer, where the checker needs one [default: the .ans or .out beside INPUT]
    answer: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl Arguments {
    pub fn execute(self, workspace: &Workspace) -> Result<Status> {
        let problem = workspace.problem(&self.problem)?;
        let is_the_output =
            |path: &Path| path.canonicalize().ok() == self.output.canonicalize().ok();
        let beside = || answers_beside(&self.input).find(|path| !is_the_output(path));
        let answer = self
            .answer
            .clone()
            .or_else(beside)
            .map(|path| files::named(&path, LARGEST_CASE))
            .transpose()?;
        if answer.is_none() && problem.config.needs_answers() {
            bail!("the checker of {} needs the right answer: give it after OUTPUT", problem.id);
        }
        let text = files::named(&self.input, LARGEST_CASE)?;
        // An editor or a shell may have added a BOM, but line ends are the solution's own.
        let mut output = exec::memory_file()?;
        match files::named(&self.output, LARGEST_CASE)? {
            Content::File(path) => io::copy(
                &mut files::decoded(files::open(&path)?),
                &mut io::BufWriter::with_capacity(1 << 16, &mut output),
            ),
            Content::Bytes(bytes) => io::copy(&mut files::decoded(&bytes[..]), &mut output),
        }?;
        Judging::default().report(workspace, &self.outputs, |harness| {
            let task = harness.task(problem)?;
            let checker = task.checker.as_ref().with_context(|| {
                format!(
                    "{} is interactive, so it has no output to check; use `judge run`",
                    task.info.id
                )
            })?;
            let input =
                Input::load(task.puzzle(), text, answer, || self.input.display().to_string())?;
            let mut worker = harness.worker();
            let finding =
                checker.check(&input, &output, true, &mut worker.helper, &worker.cancel)?;
            let mut record = harness.record(Body::Check);
            let case = self.input.file_stem().unwrap_or_default().to_string_lossy();
            record.results.push(CaseResult::new(
                &task.info.id,
                &self.output.to_string_lossy(),
                Some(&case),
                finding,
            ));
            record.problems.push(task.info);
            Ok(record.settled())
        })
    }
}
