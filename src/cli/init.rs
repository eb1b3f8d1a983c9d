//! `judge init`

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Status, console};
use crate::{files, model::words, workspace::bundled};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  judge init puzzles")]
pub struct Arguments {
    /// Where to write them. Files that are there already are kept
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

impl Arguments {
    pub fn execute(self) -> Result<Status> {
        let (mut written, mut kept) = (0, 0);
        for (top, embedded) in [("problems", &bundled::PROBLEMS), ("cases", &bundled::CASES)] {
            for (relative, bytes) in bundled::files_in(embedded, Path::new("")) {
                let path = self.folder.join(top).join(relative);
                if path.symlink_metadata().is_ok() {
                    kept += 1;
                } else {
                    files::create(&path, bytes)?;
                    written += 1;
                }
            }
        }
        let kept =
            if kept > 0 { format!(", and kept the {kept} that were there") } else { String::new() };
        console::stdout_line(&format!(
            "Wrote {} to {}{kept}. Run `judge` there to judge them all.",
            words::counted(written, "file"),
            self.folder.display()
        ))?;
        Ok(Status::AsExpected)
    }
}
