//! `judge bundle`

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::{Status, console, judging::Judging};
use crate::{
    build::{Options, cache::Cache},
    bundle::{self, Bundled},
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
    /// Write to this file. It may replace a bundle that was not edited, and nothing else
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// A folder in which to look for headers, which are inlined too
    #[arg(short = 'I', value_name = "DIR")]
    includes: Vec<PathBuf>,
    /// Try the result as this site would build it, such as poj or hdu
    #[arg(long, value_name = "SITE")]
    site: Option<String>,
}

impl Arguments {
    pub fn execute(self, workspace: &Workspace) -> Result<Status> {
        let options =
            Options { includes: &self.includes, site: self.site.as_deref(), ..Options::default() };
        let bundled = Judging::default().with_harness(workspace, |harness| {
            let location = bundle::find(workspace, &harness.builder.languages, &self.solution)?;
            let source = harness.path_of(&location)?;
            bundle::bundle(
                &harness.builder,
                &source,
                options,
                &harness.pool.cancel,
                harness.listener,
            )
        })?;
        let (joined, build) = match bundled {
            Bundled::Ready(joined, build) => (joined, build),
            Bundled::Refused(message) => {
                console::error(&anyhow!(message));
                return Ok(Status::Unexpected);
            }
        };
        let output = self.output.filter(|path| path != "-");
        match &output {
            Some(path) => joined.save(path, &Cache::open()?)?,
            None => console::stdout_bytes(|stdout| Ok(stdout.write_all(&joined.text)?))?,
        }
        let standard = build.standard.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        let language = format!("{}{standard}", build.language);
        let claim = match &build.site {
            _ if !joined.is_whole => "It does not run alone.".to_owned(),
            _ if !build.program_hash.is_known() => {
                format!("It compiles as {language}, but may need files that are not in it.")
            }
            Some(site) => format!("It compiles alone as {language}, the way {site} builds it."),
            None if build.notes.is_empty() => format!("It compiles alone as {language}."),
            None => format!("It compiles as {language}, but only with the changes below."),
        };
        console::stderr_line(&format!(
            "Bundled {}{} ({}). {claim}",
            words::counted(joined.files.len(), "file"),
            output.map(|path| format!(" into {}", files::shown(&path))).unwrap_or_default(),
            words::size(joined.text.len() as u64),
        ));
        joined
            .notes
            .iter()
            .chain(&build.notes)
            .for_each(|note| console::stderr_line(&format!("note: {note}")));
        Ok(Status::AsExpected)
    }
}
