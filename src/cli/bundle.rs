//! `judge bundle`

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::{Status, console, judging::Judging};
use crate::{
    bundle::{self, Outcome},
    files,
    model::words,
    workspace::Workspace,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge bundle my.cpp -o submit.cpp      with its #include \"...\" files inlined
  judge bundle hdu1043/reverse_table     a problem's own solution, with its modules

Exit status: 0 if the result compiles alone, 1 if it does not, 2 if that could not be tried.")]
pub struct Arguments {
    /// A path, or a solution's name, with its problem in front if several have that name
    solution: PathBuf,
    /// Write to this file. It may replace an earlier bundle, and nothing else
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn execute(self, workspace: &Workspace) -> Result<Status> {
        let outcome = Judging::default().with_harness(workspace, |harness| {
            let location = bundle::find(workspace, &harness.builder.languages, &self.solution)?;
            let source = harness.path_of(&location)?;
            bundle::bundle(&harness.builder, &source, &harness.pool.cancel, harness.listener)
        })?;
        let (joined, build) = match outcome {
            Outcome::Ready(joined, build) => (joined, build),
            Outcome::Refused(message) => {
                console::error(&anyhow!(message));
                return Ok(Status::Unexpected);
            }
        };
        let output = self.output.filter(|path| path != "-");
        match &output {
            Some(path) => joined.save(path)?,
            None => console::stdout_bytes(|stdout| Ok(stdout.write_all(&joined.text)?))?,
        }
        console::stderr_line(&format!(
            "Bundled {}{} ({}). It compiles alone as {}{}.",
            words::counted(joined.files.len(), "file"),
            output.map(|path| format!(" into {}", files::shown(&path))).unwrap_or_default(),
            words::size(joined.text.len() as u64),
            build.language,
            build.standard.map(|standard| format!(" ({standard})")).unwrap_or_default(),
        ));
        joined.notes.iter().for_each(|note| console::stderr_line(&format!("note: {note}")));
        Ok(Status::AsExpected)
    }
}
