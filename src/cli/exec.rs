//! `judge exec`

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
};

use anyhow::{Context, Result, bail};

use super::{Status, console, judging::Judging};
use crate::{
    check::Input,
    files::{self, LARGEST_CASE},
    harness::Harness,
    judge::{self, Trial},
    model::{Event, Verdict, words},
    problem::{Feed, Problem, Solution},
    workspace::{CaseFilter, Workspace},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge exec a.cpp                  type the input, then press Ctrl-D
  judge exec a.cpp < big.txt
  judge exec a.cpp --case 2 --debug

Exit status: 0 if the program ends cleanly within its limits, 1 if it does not.")]
#[command(mut_arg("jobs", |flag| flag.hide(true)), mut_arg("checker", |flag| flag.hide(true)))]
pub struct Arguments {
    /// A source, or a problem's id
    #[arg(value_name = "FILE|PROBLEM")]
    problem: PathBuf,
    /// After a problem, the solution
    solution: Option<PathBuf>,
    /// Take the input from this case, in place of stdin
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Open the program in gdb, on this input
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    judging: Judging,
}

impl Arguments {
    pub fn execute(self, workspace: &Workspace) -> Result<Status> {
        self.judging.with_harness(workspace, |harness| self.build_and_run(workspace, harness))
    }

    fn build_and_run(&self, workspace: &Workspace, harness: &Harness<'_>) -> Result<Status> {
        let overrides = &self.judging.overrides;
        let spec = overrides.open(workspace, harness, &self.problem)?;
        let named = overrides.solutions(workspace, &self.problem, self.solution.as_slice());
        let sources = spec.choose_solutions(&named, |path| harness.is_source(path))?;
        let [source] = &sources[..] else {
            bail!("exec runs one solution, on stdin or on --case NAME: judge exec a.cpp < in.txt");
        };
        let (problem, cancel) = (Problem::resolve(harness, spec)?, &harness.pool.cancel);
        let solution =
            Solution::build_with(harness, &problem, source, cancel, |it| it.debug = self.debug)?;
        (harness.listener)(Event::Finished);
        if let Some(refusal) = &solution.refusal {
            let message = format!("CE: {}", refusal.message.as_deref().unwrap_or_default());
            message.lines().for_each(console::stderr_line);
            if solution.program.is_none() {
                return Ok(Status::Unexpected);
            }
        }
        let input = self.input(&problem)?;
        match self.debug {
            true => judge::debug(&problem, &solution, input.as_ref()).map(|()| Status::AsExpected),
            false => run(harness, &problem, &solution, input),
        }
    }

    /// None where stdin can be passed on as it comes.
    fn input(&self, problem: &Problem) -> Result<Option<Input>> {
        if let Some(name) = &self.case {
            let cases = problem.spec.cases(&CaseFilter::new(std::slice::from_ref(name))?)?.cases;
            let exact = cases.iter().find(|case| case.name == *name);
            let only = if let [only] = &cases[..] { Some(only) } else { None };
            let case = exact.or(only).with_context(|| {
                format!(
                    "--case {name} matches {}, and exec needs one",
                    words::counted(cases.len(), "case")
                )
            })?;
            return problem.load(case).map(Some);
        }
        let is_typed = io::stdin().is_terminal();
        if is_typed && !self.debug {
            console::stderr_line("Type the input. Ctrl-D on a line of its own ends it.");
        }
        let must_be_whole = matches!(problem.feed, Feed::Files(_)) || (self.debug && !is_typed);
        must_be_whole.then(|| files::named("-".as_ref(), LARGEST_CASE).map(Input::new)).transpose()
    }
}

fn run(
    harness: &Harness<'_>,
    problem: &Problem,
    solution: &Solution,
    input: Option<Input>,
) -> Result<Status> {
    let mut worker = harness.pool.worker();
    let (mut result, input) = judge::execute(problem, solution, input, &mut worker)?;
    let figures = format!(
        "{} of CPU time, {}",
        words::time(result.cpu_ms.unwrap_or_default()),
        words::memory(result.memory_kib.unwrap_or_default())
    );
    if result.verdict == Verdict::AC {
        console::stderr_line(&format!("{}: {figures}", solution.info.name));
        return Ok(Status::AsExpected);
    }
    if let Some(input) = &input {
        judge::add_crash_line(
            harness,
            Trial::new(problem, solution, input),
            &mut result,
            &mut worker,
        )?;
        (harness.listener)(Event::Finished);
    }
    let crash = result.detail.and_then(|detail| detail.crash);
    solution
        .info
        .warnings
        .iter()
        .chain(&crash)
        .flat_map(|text| text.lines())
        .for_each(console::stderr_line);
    let cause = result.message.unwrap_or_default();
    console::stderr_line(&format!(
        "{}: {}, {cause}; {figures}",
        solution.info.name, result.verdict
    ));
    Ok(Status::Unexpected)
}
