//! `judge run`: every chosen solution on every chosen case.

use std::{
    path::PathBuf,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use anyhow::{Result, bail};

use super::{Entrant, Harness, Task, Trial, growth_hint};
use crate::{
    files, locked,
    model::{Body, CaseResult, Event, Fingerprint, Record, Shard, Verdict},
    workspace::{Case, CaseFilter, Solution},
};

/// Right answers are kept for the replay viewer from this many of a problem's cases.
const REPLAYED_CASES: usize = 32;

#[derive(Default)]
pub struct Selection {
    /// The workspace's problems if none.
    pub problem: Option<String>,
    pub solutions: Vec<PathBuf>,
    pub cases: Vec<String>,
    pub shard: Option<Shard>,
    pub fail_fast: bool,
    /// A case to try before the others.
    pub first_case: Option<String>,
}

struct Suite {
    task: Task,
    cases: Vec<Case>,
    solutions: Vec<Solution>,
}

struct Contender<'a> {
    suite: &'a Suite,
    entrant: Entrant,
    failure_told: AtomicBool,
}

pub fn run(harness: &Harness<'_>, selection: &Selection) -> Result<Record> {
    let mut record = harness.record(Body::Run);
    record.shards.extend(selection.shard);
    record.partial = !selection.cases.is_empty();
    let outcome = gather(harness, selection, &mut record)
        .and_then(|suites| judge_all(harness, selection, &suites, &mut record));
    harness.conclude(record, outcome)
}

fn gather(harness: &Harness<'_>, selection: &Selection, record: &mut Record) -> Result<Vec<Suite>> {
    let filter = CaseFilter::new(&selection.cases)?;
    let ids =
        selection.problem.clone().map_or_else(|| harness.workspace.default_ids(), |id| vec![id]);
    let mut suites = Vec::new();
    for id in &ids {
        let problem = harness.workspace.problem(id)?;
        let solutions = harness.solutions(&problem, &selection.solutions)?;
        if solutions.is_empty() {
            let lack = format!(
                "{id} has no solutions in {}",
                files::shown(&problem.folder.join("solutions"))
            );
            if ids.len() == 1 {
                bail!("{lack}; name one: judge run {id} FILE");
            }
            record.notes.push(lack);
            continue;
        }
        let cases = problem.cases_to_judge(&filter)?;
        if cases.is_empty() {
            continue;
        }
        let mut task = harness.task(problem)?;
        harness.validate(&task, &cases)?;
        task.info.cases = cases.len();
        task.info.cases_hash =
            Fingerprint::of("cases", &cases.iter().map(|case| &case.name).collect::<Vec<_>>());
        record.problems.push(task.info.clone());
        suites.push(Suite { task, cases, solutions });
    }
    match suites.is_empty() {
        true if filter.is_empty() => bail!("nothing to run: no problem has a solution"),
        true => bail!(
            "no case matches --case {}; `judge list {}` shows the cases",
            selection.cases.join(", "),
            selection.problem.as_deref().unwrap_or("PROBLEM")
        ),
        false => Ok(suites),
    }
}

fn judge_all(
    harness: &Harness<'_>,
    selection: &Selection,
    suites: &[Suite],
    record: &mut Record,
) -> Result<()> {
    let solutions: Vec<_> = suites
        .iter()
        .flat_map(|suite| suite.solutions.iter().map(move |solution| (suite, solution)))
        .collect();
    let contenders = harness.map(&solutions, |cancel, &(suite, solution)| {
        let entrant = harness.entrant(&suite.task.problem, solution, cancel)?;
        harness.prepare(&entrant, suite.cases.len());
        Ok(Contender { suite, entrant, failure_told: AtomicBool::new(false) })
    })?;
    record.solutions.extend(contenders.iter().map(|contender| contender.entrant.info.clone()));
    let is_unexpected = |contender: &Contender<'_>, result: &CaseResult| {
        !contender.entrant.info.expected.allows(result.verdict)
    };

    // Each result has its place, whatever order the runs end in.
    let mut results: Vec<Option<CaseResult>> = Vec::new();
    let mut jobs = Vec::new();
    let mut refused = false;
    for (number, contender) in contenders.iter().enumerate() {
        if let Some(result) = contender.entrant.compile_error() {
            refused |= is_unexpected(contender, &result);
            results.push(Some(result));
            continue;
        }
        // The offset spreads a problem's one heavy case over the shards.
        for index in (0..contender.suite.cases.len())
            .filter(|index| selection.shard.is_none_or(|shard| shard.holds(index + number)))
        {
            jobs.push((results.len(), contender, index));
            results.push(None);
        }
    }
    if refused && selection.fail_fast {
        jobs.clear();
    }
    if let Some(first) = &selection.first_case {
        jobs.sort_by_key(|&(_, contender, index)| contender.suite.cases[index].name != *first);
    }
    (harness.listener)(Event::Stage { unit: "runs", done: 0, total: Some(jobs.len() as u64) });
    let results = Mutex::new(results);
    let outcome = harness.for_each(jobs.len(), |worker, job| {
        let (place, contender, index) = jobs[job];
        let (task, case) = (&contender.suite.task, &contender.suite.cases[index]);
        let input = task.load(case)?;
        let trial = Trial {
            case: Some(&case.name),
            with_replay: index < REPLAYED_CASES,
            ..Trial::new(task, &contender.entrant, &input)
        };
        let result = harness.judge(trial, worker)?;
        (harness.listener)(Event::Advanced(1));
        let is_news = is_unexpected(contender, &result)
            && !contender.failure_told.swap(true, Ordering::Relaxed);
        if is_news {
            (harness.listener)(Event::Failed(&result));
        }
        let timed_out = result.verdict == Verdict::TLE;
        locked(&results)[place] = Some(result);
        if is_news && timed_out {
            let hint = growth_hint(trial, worker)?;
            locked(&results)[place]
                .iter_mut()
                .for_each(|result| result.hint = hint.clone().or(result.hint.take()));
        }
        if is_news && selection.fail_fast {
            worker.cancel.cancel();
        }
        Ok(())
    });
    let results = std::mem::take(&mut *locked(&results));
    record.partial |= results.iter().any(Option::is_none);
    record.results = results.into_iter().flatten().collect();
    outcome
}
