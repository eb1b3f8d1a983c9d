//! `judge bench`: times solutions against each other, one fresh process at a time, and checks
//! every run.

mod answers;
mod conclusion;
mod sampling;
mod scaling;
mod statistics;
mod summary;
mod sweep;
mod timer;

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Result, bail};

use crate::{
    check::Input,
    harness::Harness,
    judge::cases_to_judge,
    model::{Bench, Body, Event, Record, milliseconds, words},
    problem::{Problem, Solution, Supply},
    space::Space,
    workspace::{Case, CaseFilter, Spec},
};
use answers::Answers;
use sweep::Sweep;
use timer::Timer;

/// The time is shared out as if there were at least this many solutions.
const LEAST_SHARES: usize = 4;
/// The default sizes end after an input this large.
const LARGEST_INPUT_BYTES: u64 = 32 << 20;

pub struct Request {
    pub supply: Supply,
    pub solutions: Vec<PathBuf>,
    pub cases: Vec<String>,
    pub sizes: Vec<u64>,
    pub time: Duration,
}

pub fn bench(harness: &Harness<'_>, spec: Spec, request: &Request) -> Result<Record> {
    harness.record(Body::Bench(Bench::default()), |record| {
        let problem = Problem::resolve(harness, spec)?;
        let space = &*problem.supply(harness, &request.supply)?;
        let sweep = Sweep::plan(space, &request.sizes, !request.cases.is_empty())?;
        let is_generating = sweep.is_some() || request.supply.format.is_some();
        let cases = match is_generating && request.cases.is_empty() {
            true => Vec::new(),
            false => stored_cases(harness, &problem, &request.cases)?,
        };
        let solutions = build(harness, &problem, &request.solutions)?;
        let reference = if is_generating { problem.reference(harness)? } else { None };
        record.problems.push(problem.info.clone());
        record.solutions.extend(solutions.iter().map(|solution| solution.info.clone()));
        record.results.extend(solutions.iter().filter_map(Solution::compile_error));
        record.input_format = if is_generating { space.format().map(str::to_owned) } else { None };

        let budget_ms = milliseconds(request.time);
        (harness.listener)(Event::Stage { unit: "ms", done: 0, total: Some(budget_ms as u64) });
        let share_ms = budget_ms / solutions.len().max(LEAST_SHARES) as f64;
        let mut benchmark = Benchmark {
            bench: Bench {
                size_name: sweep.as_ref().and_then(|sweep| sweep.axis().name).map(str::to_owned),
                ..Bench::default()
            },
            timer: Timer::new(harness, &problem, &solutions),
            answers: Answers::new(&problem, reference, share_ms),
            deadline: Instant::now() + request.time,
            share_ms,
        };
        let outcome = benchmark.time_all(cases, space, sweep.as_ref(), &mut record.notes);
        record.notes.extend(benchmark.answers.notes(&benchmark.bench));
        record.notes.extend(problem.unchecked_talk());
        benchmark.bench.answers_unchecked = benchmark.answers.has_doubts();
        summary::summarise(benchmark.timer, benchmark.bench, sweep.as_ref(), record);
        outcome
    })
}

fn stored_cases(harness: &Harness<'_>, problem: &Problem, globs: &[String]) -> Result<Vec<Case>> {
    let filter = CaseFilter::new(globs)?;
    if problem.spec.loose.is_some()
        && globs.is_empty()
        && problem.spec.cases(&filter)?.cases.is_empty()
    {
        bail!(
            "there are no cases to time; say what the inputs are, as in --input 'n=1..1e5; a[n]=1..1e9'"
        );
    }
    let cases = cases_to_judge(&problem.spec, &filter)?.cases;
    if cases.is_empty() {
        bail!("no case matches --case {}", globs.join(", "));
    }
    harness.pool.map(&cases, |worker, case| problem.validated(case, worker).map(drop))?;
    Ok(cases)
}

fn build(harness: &Harness<'_>, problem: &Problem, named: &[PathBuf]) -> Result<Vec<Solution>> {
    let sources = problem.spec.choose_solutions(named, |path| harness.is_source(path))?;
    if sources.is_empty() {
        bail!("{0} has no solutions; name some: judge bench {0} FILE...", problem.info.id);
    }
    harness.pool.map(&sources, |worker, source| {
        let mut solution = Solution::build(harness, problem, source, &worker.cancel)?;
        solution.overlook_site();
        // A program must not lose for having been read from the disk since its build.
        solution.program.iter().for_each(|program| program.repack(&harness.builder.cache));
        Ok(solution)
    })
}

struct Benchmark<'a> {
    bench: Bench,
    timer: Timer<'a>,
    answers: Answers<'a>,
    deadline: Instant,
    /// Each solution's part of the time.
    share_ms: f64,
}

impl Benchmark<'_> {
    /// Runs everything once, smallest first, and then again for as long as there is time.
    fn time_all(
        &mut self,
        cases: Vec<Case>,
        space: &dyn Space,
        sweep: Option<&Sweep>,
        notes: &mut Vec<String>,
    ) -> Result<()> {
        let has_cases = !cases.is_empty();
        cases.into_iter().try_for_each(|case| self.timer.add_case(case))?;
        match sweep {
            Some(sweep) => self.time_sizes(space, sweep, notes)?,
            None if has_cases => {}
            // A format with no count has no sizes to compare.
            None => {
                let Some(input) = space.largest(0, 0) else { bail!("the format gives no input") };
                let input = Input { case: Some("generated".into()), size: None, ..input };
                self.add(input, "generated", &self.timer.running(), false)?;
            }
        }
        self.timer.repeat(milliseconds(self.deadline.saturating_duration_since(Instant::now())))
    }

    fn time_sizes(
        &mut self,
        space: &dyn Space,
        sweep: &Sweep,
        notes: &mut Vec<String>,
    ) -> Result<()> {
        let (mut refusals, mut is_first) = (Vec::new(), true);
        for &size in &sweep.sizes {
            let mut solutions = self.timer.running();
            solutions.retain(|&solution| {
                let costs = self.timer.costs(solution);
                sweep.is_chosen || sweep::is_affordable(&costs, size as f64, self.share_ms)
            });
            let is_late = !sweep.is_chosen && !is_first && Instant::now() > self.deadline;
            if solutions.is_empty() || is_late {
                break;
            }
            if sweep.has_spare(size) {
                let costs = |solution| self.timer.costs(solution);
                solutions.retain(|&it| !sweep::may_skip(&costs(it), size as f64, self.share_ms));
                if solutions.is_empty() {
                    continue;
                }
            }
            let name = self.bench.size(size as usize);
            let input = match self.valid_input(space, size)? {
                Ok(input) => input,
                Err(cause) if sweep.is_chosen => bail!("--sizes: {cause}"),
                Err(cause) => {
                    refusals.push(format!("{name} was left out: {cause}"));
                    continue;
                }
            };
            let bytes = input.text.size();
            self.add(input, &name, &solutions, size > sweep.range.least.max(1))?;
            is_first = false;
            if bytes > LARGEST_INPUT_BYTES && !sweep.is_chosen && size < sweep.range.most {
                notes.push(format!(
                    "the input at {name} has {}, so no larger one was made",
                    words::size(bytes)
                ));
                break;
            }
        }
        match refusals.pop() {
            Some(refusal) if is_first => bail!("no input could be made; {refusal}"),
            refusal => notes.extend(refusal),
        }
        Ok(())
    }

    /// The inner error says why there is none of this size.
    fn valid_input(&mut self, space: &dyn Space, size: u64) -> Result<Result<Input, String>> {
        Ok(match space.at_size(size) {
            Ok(input) => match self.timer.problem.objection(&input, &mut self.timer.worker)? {
                Some(objection) => Err(objection),
                None => Ok(Input { size: input.size.or(Some(size)), ..input }),
            },
            Err(error) => Err(error.to_string()),
        })
    }

    fn add(
        &mut self,
        input: Input,
        name: &str,
        chosen: &[usize],
        may_be_too_large: bool,
    ) -> Result<()> {
        let solutions =
            Vec::from_iter(chosen.iter().map(|&solution| &self.timer.solutions[solution]));
        let answered = self.answers.answer(input, &solutions, &mut self.timer.worker)?;
        self.timer.add_generated(answered, name, chosen, may_be_too_large)
    }
}
