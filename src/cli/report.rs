//! `judge report`

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use super::{
    Status,
    outputs::{self, Outputs},
};
use crate::{model::Record, report};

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
        self.outputs.check_reading(&self.files)?;
        let load = |path: &PathBuf| Ok((path.display().to_string(), outputs::load(path)?));
        let records: Vec<(String, Record)> = self.files.iter().map(load).collect::<Result<_>>()?;
        if let Some(target) = &self.outputs.json
            && self.is_meant_as_input(target, &records)
        {
            bail!(
                "a report would overwrite {}, which looks like one of the results to merge; name \
                 a new file after --json, or delete that one first",
                target.display()
            );
        }
        self.outputs.deliver(&report::merge(records)?)
    }

    /// In `judge report --json s*.json`, the shell gives the first of the results to the flag.
    fn is_meant_as_input(&self, target: &Path, inputs: &[(String, Record)]) -> bool {
        // Stdout and devices hold nothing to lose, and reading them could wait for ever.
        let Some(Ok(earlier)) = target.is_file().then(|| outputs::load(target)) else {
            return false;
        };
        let mut inputs = inputs.iter().map(|(_, input)| input);
        if let [shard] = &earlier.shards[..]
            && shard.count > 1
        {
            return !inputs.any(|input| input.shards.contains(shard));
        }
        let is_merge = earlier.shards.len() > 1
            || inputs.all(|input| input.solutions.len() < earlier.solutions.len())
                && self.files.len() > 1;
        let words: Vec<OsString> = std::env::args_os().collect();
        let is_slip = |[flag, value, next]: &[OsString; 3]| {
            flag == "--json" && value == target && *next == self.files[0]
        };
        words.array_windows().any(is_slip) && !is_merge
    }
}
