//! `judge report`

use std::path::PathBuf;

use anyhow::Result;

use super::{
    Status,
    outputs::{self, Outputs},
};
use crate::report;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  judge report shard-*.json --html proof.html")]
pub struct Arguments {
    /// Files that --json wrote
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl Arguments {
    pub fn execute(self) -> Result<Status> {
        self.outputs.check()?;
        let records =
            self.files.iter().map(|path| Ok((path.display().to_string(), outputs::load(path)?)));
        self.outputs.deliver(&report::merge(records.collect::<Result<_>>()?)?)
    }
}
