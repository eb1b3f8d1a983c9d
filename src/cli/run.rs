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
    harness::Harness,
    judge::{self, Selection},
    model::{Command, Record, Shard},
    workspace::Workspace,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge a.cpp                      on the cases beside it
  judge run hdu1043 my.cpp
  judge run hdu1043 reverse_table --case 'depth-*' -v
  judge run 'day1-*' students/ --csv ranking.csv")]
pub struct Arguments {
    /// A problem's id, a pattern of ids, or a source [default: all of the workspace's problems]
    #[arg(value_name = "PROBLEM|FILE")]
    problem: Option<PathBuf>,
    /// Sources, folders, or names of the problem's own solutions [default: all of its own]
    #[arg(value_name = "SOLUTION")]
    solutions: Vec<PathBuf>,
    /// Only the cases with this name, pattern or folder; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<String>,
    /// Stop at the first unexpected verdict
    #[arg(long)]
    fail_fast: bool,
    /// Reuse each passed run whose program, case, checker and limits are unchanged
    #[arg(long)]
    changed: bool,
    /// Judge again whenever a source, a case or problem.yaml is saved
    #[arg(long)]
    watch: bool,
    /// Do only the Kth of N parts; `judge report` merges their JSON
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Judge nothing, but print a hash of all that decides the result
    #[arg(long, conflicts_with = "watch")]
    fingerprint: bool,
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
        let work = |harness: &Harness<'_>, first_case| -> Result<Record> {
            let selection = Selection { first_case, ..self.selection(workspace)? };
            let open = |name: &_| self.judging.overrides.open(workspace, harness, name);
            Ok(baseline.apply(judge::run(harness, &selection, &open)?))
        };
        if self.watch {
            let Selection { problems, solutions, .. } = self.selection(workspace)?;
            let named = if self.problem.is_some() { &problems[..] } else { &[] };
            let watched = watch::Watched::of(
                workspace,
                named,
                &solutions,
                self.judging.overrides.cases_path.as_deref(),
            );
            return watch::watch(workspace, watched, &self.judging, &self.outputs, work);
        }
        match self.fingerprint {
            true => self.judging.print_fingerprint(workspace, |harness| work(harness, None)),
            false => self.judging.report(workspace, &self.outputs, |harness| work(harness, None)),
        }
    }

    fn selection(&self, workspace: &Workspace) -> Result<Selection> {
        let (problems, solutions) = match &self.problem {
            None => (workspace.default_ids().into_iter().map(PathBuf::from).collect(), Vec::new()),
            Some(first) => {
                // A shell has turned `problems/*` into many arguments.
                let is_problem = |path: &&PathBuf| {
                    path.parent().is_some_and(|top| *top == *"problems") && path.is_dir()
                };
                let (more, rest) =
                    self.solutions.split_at(self.solutions.iter().take_while(is_problem).count());
                let mut problems = workspace.expand(first)?;
                problems.extend(
                    more.iter().filter(|path| workspace.has(&path.to_string_lossy())).cloned(),
                );
                (problems, self.judging.overrides.solutions(workspace, first, rest))
            }
        };
        Ok(Selection {
            problems,
            solutions,
            cases: self.cases.clone(),
            shard: self.shard,
            fail_fast: self.fail_fast,
            changed: self.changed,
            is_dry: self.fingerprint,
            first_case: None,
        })
    }
}
