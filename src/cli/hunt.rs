//! `judge stress` and `judge verify`

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result, bail};

use super::{
    Status, fresh_seed,
    judging::{Judging, as_setting},
    outputs::Outputs,
    supply::Inputs,
};
use crate::{
    harness::Harness,
    hunt::{self, Plan, Target},
    model::{Record, Shard, parse_time},
    problem::Problem,
    workspace::{Location, Source, Workspace},
};

#[derive(clap::Args)]
struct Common {
    /// A problem's id, or the source of the solution
    #[arg(value_name = "PROBLEM|FILE")]
    problem: PathBuf,
    /// After a problem, the solution; then the reference that gives the answers
    #[arg(value_name = "FILE")]
    sources: Vec<PathBuf>,
    /// The most time to spend on shrinking a failure
    #[arg(long, value_name = "TIME", value_parser = parse_time, default_value = "20s")]
    shrink_time: Duration,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    outputs: Outputs,
}

impl Common {
    /// `work` also gets the solution, if one is named.
    fn hunt(
        &self,
        workspace: &Workspace,
        harness: &Harness<'_>,
        work: impl FnOnce(Target<'_>, Option<Source>) -> Result<Record>,
    ) -> Result<Record> {
        let (overrides, supply) = (&self.judging.overrides, self.inputs.supply()?);
        let mut spec = overrides.open(workspace, harness, &self.problem)?;
        let named = overrides.solutions(workspace, &self.problem, &self.sources);
        let mut sources = match &named[..] {
            [] => Vec::new(),
            named => spec.choose_solutions(named, |path| harness.is_source(path))?,
        };
        if sources.len() > 2 || sources.iter().any(|source| source.class.is_some()) {
            bail!("name one solution, and after it one reference; a generator goes after --gen");
        }
        if let Some(reference) = sources.get(1) {
            spec.config.reference = Some(match &reference.location {
                Location::Disk(path) => as_setting(path)?,
                Location::Bundled(path) => format!("../{}", path.display()),
            });
        }
        sources.truncate(1);
        let problem = &Problem::resolve(harness, spec)?;
        let space = &*problem.supply_or_guess(harness, &supply)?;
        work(Target { harness, problem, space, shrink_time: self.shrink_time }, sources.pop())
    }
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge stress a.cpp brute.py                  guess the format from the samples
  judge stress a.cpp brute.py --input 'n=1..1e5; a[n]=1..1e9'
  judge stress a.cpp brute.py --gen 'gen.py 100'
  judge stress hdu1430 my.cpp --time 30s
  judge stress sum        attack each wrong solution that the cases let pass")]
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
            common.hunt(workspace, harness, |target, source| match source {
                Some(source) => hunt::stress(target, &source, seed, self.time),
                None => hunt::attack(target, seed, self.time),
            })
        })
    }
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge verify hdu1043 my.cpp
  judge verify a.cpp brute.py --input 'n=1..5; a[n]=-2..2'
  judge verify poj1077 my.cpp --shard 3/8 --json shard-3.json")]
#[command(mut_arg("generator", |flag| flag.hide(true)))]
pub struct VerifyArguments {
    /// Do only the Kth of N parts; `judge report` merges their JSON
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Begin again, though an interrupted proof could be resumed
    #[arg(long)]
    restart: bool,
    /// Judge nothing, but print a hash of all that decides the result
    #[arg(long)]
    fingerprint: bool,
    #[command(flatten)]
    common: Common,
}

impl VerifyArguments {
    pub fn execute(self, workspace: &Workspace) -> Result<Status> {
        let common = &self.common;
        let plan = Plan { shard: self.shard, restart: self.restart, is_dry: self.fingerprint };
        let work = |harness: &Harness<'_>| {
            common.hunt(workspace, harness, |target, source| {
                hunt::verify(
                    target,
                    &source.context("name the solution to verify after the problem")?,
                    plan,
                )
            })
        };
        match self.fingerprint {
            true => common.judging.print_fingerprint(workspace, work),
            false => common.judging.report(workspace, &common.outputs, work),
        }
    }
}
