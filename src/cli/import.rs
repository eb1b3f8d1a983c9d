//! `judge import`

use std::path::PathBuf;

use anyhow::Result;

use super::{Status, console};
use crate::{
    build::Languages,
    exec::Cancel,
    files,
    import::{self, Imported, listen::Server},
    model::words::{counted, shell_word},
    workspace::Workspace,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge import hello.zip           a Kattis/ICPC, Polygon or Hydro package
  judge import test --id abc100-a  inputs and answers, as `oj` leaves them
  judge import --listen            then click Competitive Companion on a page")]
pub struct Arguments {
    /// A folder or a zip: a Kattis/ICPC, Polygon or Hydro package, or inputs and their answers
    #[arg(required_unless_present = "listen")]
    path: Option<PathBuf>,
    /// The problem's id [default: the name of the folder or zip]
    #[arg(long)]
    id: Option<String>,
    /// Take problems from the Competitive Companion browser extension, until Ctrl-C
    #[arg(long, conflicts_with_all = ["path", "id"])]
    listen: bool,
    /// The port to listen on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 10043, conflicts_with = "path")]
    port: u16,
}

impl Arguments {
    pub fn execute(self, workspace: &Workspace) -> Result<Status> {
        let cancel = &Cancel::on_signals()?;
        let Some(path) = &self.path else { return listen(workspace, self.port, cancel) };
        let languages = &Languages::load(&workspace.languages_file())?;
        tell(&import::from_folder(workspace, path, self.id.as_deref(), languages, cancel)?)?;
        Ok(Status::AsExpected)
    }
}

fn listen(workspace: &Workspace, port: u16, cancel: &Cancel) -> Result<Status> {
    let server = Server::bind(port)?;
    console::stdout_line(&format!("Listening on {}", server.address()?))?;
    console::stdout_line("Click Competitive Companion on a problem's page. Ctrl-C ends this.")?;
    server.serve(
        cancel,
        |body| tell(&import::from_companion(workspace, body, cancel)?),
        |refusal| console::stderr_line(&format!("Refused a request: {refusal}")),
    )?;
    Ok(Status::AsExpected)
}

fn tell(imported: &Imported) -> Result<()> {
    let Imported { id, config, cases, solutions, notes } = imported;
    let count = counted(*cases, "case");
    console::stdout_line(&match config {
        Some(config) if *solutions > 0 => {
            let solutions = counted(*solutions, "solution");
            format!("Imported {id}: {count}, {solutions} and {}.", files::shown(config))
        }
        Some(config) => format!("Imported {id}: {count} and {}.", files::shown(config)),
        None if *cases == 0 => format!("{id} is here already, and no case was new."),
        None => format!("{id} is here already, and keeps its settings. Added {count}."),
    })?;
    notes.iter().try_for_each(|note| console::stdout_line(&format!("  {note}")))?;
    let solution = if *solutions > 0 { "" } else { " my.cpp" };
    console::stdout_line(&format!("Next: judge run {}{solution}", shell_word(id)))
}
