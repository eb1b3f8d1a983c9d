//! `judge check`

use std::{
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

use super::{
    Status,
    judging::{Judging, Overrides},
    outputs::Outputs,
};
use crate::{
    check, exec,
    files::{self, Content, LARGEST_CASE},
    model::{Body, CaseResult},
    problem::Problem,
    workspace::{Case, Workspace, answers_beside},
};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  ./my < boards.in | judge check hdu1043 boards.in -")]
pub struct Arguments {
    /// A problem's id, or a source that has its cases beside it
    problem: PathBuf,
    /// The input that the solution was given
    input: PathBuf,
    /// What the solution printed; - is stdin
    output: PathBuf,
    /// The right answer, where the checker needs one [default: the .ans or .out beside INPUT]
    answer: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    outputs: Outputs,
}

impl Arguments {
    pub fn execute(self, workspace: &Workspace) -> Result<Status> {
        self.outputs.check_reading(&[&self.input, &self.output])?;
        let is_the_output =
            |path: &Path| path.canonicalize().ok() == self.output.canonicalize().ok();
        let beside = || answers_beside(&self.input).find(|path| !is_the_output(path));
        let answer = self
            .answer
            .clone()
            .or_else(beside)
            .map(|path| files::named(&path, LARGEST_CASE))
            .transpose()?;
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
            let problem =
                Problem::resolve(harness, self.overrides.open(workspace, harness, &self.problem)?)?;
            let id = &problem.info.id;
            if answer.is_none() && problem.spec.config.needs_answers() {
                bail!("the checker of {id} needs the right answer: give it after OUTPUT");
            }
            let checker = problem.checker.as_ref().with_context(|| {
                format!("{id} is interactive, so it has no output to check; use `judge run`")
            })?;
            let name = self.input.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let input = problem.load(&Case { name, input: text, answer })?;
            let exact_spacing = problem.site.as_ref().is_some_and(|site| site.exact_spacing);
            let options = check::Options { with_replay: true, exact_spacing };
            harness.record(Body::Check, |record| {
                let finding =
                    checker.check(&input, &output, options, &mut harness.pool.worker())?;
                let output = if self.output == *"-" {
                    "the output".into()
                } else {
                    self.output.to_string_lossy()
                };
                record.results.push(CaseResult::new(id, &output, input.case.as_deref(), finding));
                record.problems.push(problem.info.clone());
                Ok(())
            })
        })
    }
}
