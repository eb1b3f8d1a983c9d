//! `judge run`

use std::path::PathBuf;

use anyhow::Result;

use super::{
    Status,
    judging::Judging,
    outputs::{Baseline, Outputs},
    watch,
};
use crate::{
    judge::{self, Selection},
    model::{Command, Shard},
    workspace::Workspace,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge run hdu1043 my.cpp
  judge run hdu1043 reverse_table --case 'depth-*' -v")]
pub struct Arguments {
    /// A problem's id [default: all of the workspace's]
    problem: Option<String>,
    /// Paths, or names of the problem's own solutions [default: all of its own]
    #[arg(value_name = "SOLUTION")]
    solutions: Vec<PathBuf>,
    /// Only the cases with this name, pattern or folder; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<String>,
    /// Stop at the first unexpected verdict
    #[arg(long)]
    fail_fast: bool,
    /// Judge again whenever a source, a case or problem.yaml is saved
    #[arg(long)]
    watch: bool,
    /// Do only the Kth of N parts; `judge report` merges their JSON
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Show the verdicts that differ from those in an earlier --json
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    outputs: Outputs,
}

impl Arguments {
    pub fn execute(self, workspace: &Workspace) -> Result<Status> {
        let baseline = Baseline::load(self.against.as_deref(), Command::Run)?;
        let selection = Selection {
            problem: self.problem,
            solutions: self.solutions,
            cases: self.cases,
            shard: self.shard,
            fail_fast: self.fail_fast,
            first_case: None,
        };
        if self.watch {
            return watch::watch(workspace, selection, &self.judging, &self.outputs, &baseline);
        }
        self.judging.report(workspace, &self.outputs, |harness| {
            Ok(baseline.apply(judge::run(harness, &selection)?))
        })
    }
}
