//! `judge bench`

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, bail};

use super::{
    Status,
    judging::Judging,
    outputs::{Baseline, Outputs},
    supply::Inputs,
};
use crate::{
    bench::{self, Request},
    model::{Command, parse_time},
    workspace::Workspace,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge bench hdu1043
  judge bench hdu1043 my.cpp reverse_table --queries 1,100,10000 --html bench.html
  judge bench a.cpp b.py --input 'n=1..2e5; a[n]=1..1e9'")]
#[command(mut_arg("generator", |flag| flag.hide(true)))]
pub struct Arguments {
    /// A problem's id, or the source of the first solution
    #[arg(value_name = "PROBLEM|FILE")]
    problem: PathBuf,
    /// Paths, or names of the problem's own solutions [default: all of its own]
    #[arg(value_name = "SOLUTION")]
    solutions: Vec<PathBuf>,
    /// Time these stored cases [default: all, unless inputs of many sizes can be made]
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<String>,
    /// Time generated inputs of these sizes, or numbers of queries [default: as far as time allows]
    #[arg(long, visible_alias = "queries", value_name = "N,...", value_delimiter = ',')]
    sizes: Vec<u64>,
    /// The most time to spend, builds aside
    #[arg(long, value_name = "TIME", value_parser = parse_time, default_value = "9s")]
    time: Duration,
    /// Compare with an earlier --json; a significant slowdown is exit status 1
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    outputs: Outputs,
}

impl Arguments {
    pub fn execute(self, workspace: &Workspace) -> Result<Status> {
        let baseline = Baseline::load(self.against.as_deref(), Command::Bench)?;
        let supply = self.inputs.supply()?;
        if supply.generator.is_some() {
            bail!(
                "bench must choose the size of each input, so it takes --input FORMAT and no --gen"
            );
        }
        let request = Request {
            solutions: self.judging.overrides.solutions(workspace, &self.problem, &self.solutions),
            supply,
            cases: self.cases,
            sizes: self.sizes,
            time: self.time,
        };
        self.judging.report(workspace, &self.outputs, |harness| {
            let spec = self.judging.overrides.open(workspace, harness, &self.problem)?;
            Ok(baseline.apply(bench::bench(harness, spec, &request)?))
        })
    }
}
