//! `judge stress` and `judge verify`

use std::{path::PathBuf, time::Duration};

use anyhow::Result;

use super::{Status, fresh_seed, judging::Judging, outputs::Outputs};
use crate::{
    hunt::{self, Target},
    model::{Shard, parse_time},
    workspace::Workspace,
};

#[derive(clap::Args)]
struct Common {
    problem: String,
    /// A path, or the name of one of the problem's own solutions
    solution: PathBuf,
    /// The most time to spend on shrinking a failure
    #[arg(long, value_name = "TIME", value_parser = parse_time, default_value = "20s")]
    shrink_time: Duration,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    outputs: Outputs,
}

impl Common {
    fn target(&self) -> Target<'_> {
        Target { problem: &self.problem, solution: &self.solution, shrink_time: self.shrink_time }
    }
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  judge stress hdu1430 my.cpp --time 30s")]
pub struct StressArguments {
    /// How long to look
    #[arg(long, value_name = "TIME", value_parser = parse_time, default_value = "10s")]
    time: Duration,
    /// The same seed gives the same inputs [default: a fresh one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    common: Common,
}

impl StressArguments {
    pub fn execute(self, workspace: &Workspace) -> Result<Status> {
        let (common, seed) = (&self.common, self.seed.unwrap_or_else(fresh_seed));
        common.judging.report(workspace, &common.outputs, |harness| {
            hunt::stress(harness, &common.target(), seed, self.time)
        })
    }
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge verify hdu1043 my.cpp
  judge verify poj1077 my.cpp --shard 3/8 --json shard-3.json")]
pub struct VerifyArguments {
    /// Do only the Kth of N parts; `judge report` merges their JSON
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Begin again, though an interrupted proof could be resumed
    #[arg(long)]
    restart: bool,
    #[command(flatten)]
    common: Common,
}

impl VerifyArguments {
    pub fn execute(self, workspace: &Workspace) -> Result<Status> {
        let common = &self.common;
        common.judging.report(workspace, &common.outputs, |harness| {
            hunt::verify(harness, &common.target(), self.shard, self.restart)
        })
    }
}
