//! `judge run`: every chosen solution on every chosen case.

use std::sync::{
    Mutex, OnceLock,
    atomic::{AtomicBool, Ordering},
};

use anyhow::Result;

use super::{
    Suite, Trial, evidence,
    gather::{Opener, Selection, gather, unless_broken},
    history::Measured,
    privacy,
};
use crate::{
    exec::Cancelled,
    harness::Harness,
    locked,
    model::{Body, CaseResult, Event, Finding, Fingerprint, Record, Verdict},
    pool::Worker,
    problem::Solution,
    workspace::{Case, Source},
};

/// Right answers are kept for the replay viewer from this many of a problem's cases.
const REPLAYED_CASES: usize = 32;
/// Further runs explain the first failure of so many solutions. A class's get none.
const MOST_EXPLAINED: usize = 8;

/// A solution with the cases on which it is judged.
struct Entry<'a> {
    suite: &'a Suite,
    solution: Solution,
    has_failed: AtomicBool,
    /// For each case, whatever order the runs end in.
    results: Vec<OnceLock<CaseResult>>,
}

pub fn run(harness: &Harness<'_>, selection: &Selection, open: Opener<'_>) -> Result<Record> {
    harness.record(Body::Run, |record| {
        record.shards.extend(selection.shard);
        record.partial = !selection.cases.is_empty();
        let suites = gather(harness, selection, open, record)?;
        let mut entries = build(harness, &suites, selection, record)?;
        if selection.is_dry {
            return Ok(());
        }
        let outcome = judge(harness, selection, &entries, record)
            .and_then(|()| explain(harness, &mut entries));
        entries.into_iter().for_each(|entry| entry.write_to(record));
        record.notes.extend(suites.iter().filter_map(|(suite, _)| suite.problem.unchecked_talk()));
        outcome
    })
}

fn build<'a>(
    harness: &Harness<'_>,
    suites: &'a [(Suite, Vec<Source>)],
    selection: &Selection,
    record: &mut Record,
) -> Result<Vec<Entry<'a>>> {
    let sources = suites
        .iter()
        .flat_map(|(suite, sources)| sources.iter().map(move |source| (suite, source)));
    let errors = Mutex::default();
    let entries = harness.pool.map(&Vec::from_iter(sources), |worker, &(suite, source)| {
        let built = match Solution::build(harness, &suite.problem, source, &worker.cancel) {
            // One person's source must not keep the others from being ranked.
            Err(error) if source.class.is_some() && !error.is::<Cancelled>() => {
                let finding = Finding::failure(Verdict::JE, "not built", format!("{error:#}"));
                Ok(Solution::unbuilt(&suite.problem, source, finding))
            }
            built => built,
        };
        Ok(unless_broken(built, selection, &errors)?.map(|solution| Entry {
            suite,
            solution,
            has_failed: AtomicBool::new(false),
            results: vec![OnceLock::new(); suite.cases.len()],
        }))
    })?;
    record.errors.append(&mut locked(&errors));
    let mut entries: Vec<Entry<'_>> = entries.into_iter().flatten().collect();
    record.solutions.extend(entries.iter().map(|entry| entry.solution.info.clone()));
    let mut solutions: Vec<_> = entries.iter_mut().map(|entry| &mut entry.solution).collect();
    let specs = Vec::from_iter(suites.iter().map(|(suite, _)| &suite.problem.spec));
    privacy::confine(harness, &specs, &mut solutions)?;
    Ok(entries)
}

fn judge(
    harness: &Harness<'_>,
    selection: &Selection,
    entries: &[Entry<'_>],
    record: &mut Record,
) -> Result<()> {
    // A shard's runs must not depend on the order in which the solutions were named.
    let mut names: Vec<_> = entries.iter().map(Entry::name).collect();
    names.sort_unstable();
    let mut jobs = Vec::new();
    for entry in entries.iter().filter(|entry| entry.solution.program.is_some()) {
        // The offset spreads a problem's one heavy case over the shards.
        let offset = names.partition_point(|name| *name < entry.name());
        let is_chosen =
            |index: &usize| selection.shard.is_none_or(|shard| shard.holds(index + offset));
        jobs.extend((0..entry.suite.cases.len()).filter(is_chosen).map(|index| (entry, index)));
    }
    let is_refused = |entry: &Entry<'_>| {
        entry.solution.program.is_none() && !entry.solution.info.expected.allows(Verdict::CE)
    };
    let count = if selection.fail_fast && entries.iter().any(is_refused) { 0 } else { jobs.len() };
    if let Some(first) = &selection.first_case {
        jobs.sort_by_key(|&(entry, index)| entry.suite.cases[index].name != *first);
    }
    (harness.listener)(Event::Stage { unit: "runs", done: 0, total: Some(count as u64) });
    let outcome = harness.pool.for_each(count, |worker, job| {
        let (entry, index) = jobs[job];
        let result = entry.judge(index, selection, worker)?;
        (harness.listener)(Event::Advanced(1));
        if entry.is_unexpected(&result) && !entry.has_failed.swap(true, Ordering::Relaxed) {
            (harness.listener)(Event::Failed(&result));
            if selection.fail_fast {
                worker.cancel.cancel();
            }
        }
        entry.results[index].get_or_init(|| result);
        Ok(())
    });
    record.partial |= jobs.iter().any(|&(entry, index)| entry.results[index].get().is_none());
    outcome
}

/// Looks further into each solution's first failure, which is the one that reports show in full.
fn explain(harness: &Harness<'_>, entries: &mut [Entry<'_>]) -> Result<()> {
    let failed = entries.iter_mut().filter(|entry| {
        entry.has_failed.load(Ordering::Relaxed) && entry.solution.source.person.is_none()
    });
    let failed: Vec<_> = failed.take(MOST_EXPLAINED).map(Mutex::new).collect();
    harness.pool.for_each(failed.len(), |worker, place| {
        let Entry { suite, solution, results, .. } = &mut **locked(&failed[place]);
        let mut seen = Vec::new();
        for (case, result) in suite
            .cases
            .iter()
            .zip(&mut *results)
            .filter_map(|(case, result)| Some((case, result.get_mut()?)))
        {
            if !solution.info.expected.allows(result.verdict) && !seen.contains(&result.verdict) {
                seen.push(result.verdict);
                let input = suite.problem.load_valid(case)?;
                evidence::explain(
                    harness,
                    Trial::new(&suite.problem, solution, &input),
                    result,
                    worker,
                )?;
            }
        }
        let judged = results
            .iter_mut()
            .enumerate()
            .filter_map(|(index, result)| Some((index, result.get_mut()?)));
        let load = |index: usize| suite.problem.load_valid(&suite.cases[index]);
        suite
            .problem
            .checker
            .as_ref()
            .map_or(Ok(()), |checker| checker.hint_over_cases(judged.collect(), load))
    })
}

impl Entry<'_> {
    fn name(&self) -> (&str, &str) {
        (&self.solution.info.problem, &self.solution.info.name)
    }

    fn is_unexpected(&self, result: &CaseResult) -> bool {
        !self.solution.info.expected.allows(result.verdict)
    }

    /// Of all that decides the result on a case. Also gives the answer's hash.
    fn key(&self, case: &Case) -> Result<(Fingerprint, Option<Fingerprint>)> {
        let (info, (input, answer)) = (&self.solution.info, self.suite.hashes(case)?);
        let parts = [&info.program_hash, &self.suite.problem.info.hash, &input];
        Ok((
            Fingerprint::joined("run", &parts, &(&answer, &case.name, info.limits, &info.site)),
            answer,
        ))
    }

    fn judge(
        &self,
        index: usize,
        selection: &Selection,
        worker: &mut Worker,
    ) -> Result<CaseResult> {
        let (Suite { problem, cases, history, .. }, info) = (self.suite, &self.solution.info);
        let case = &cases[index];
        let (key, answer_hash) = self.key(case)?;
        if selection.changed
            && let Some(pass) = history.pass(&key)
        {
            let row =
                CaseResult::new(&info.problem, &info.name, Some(&case.name), Finding::default());
            return Ok(pass.reused(CaseResult { answer_hash, ..row }));
        }
        let input = problem.load_valid(case)?;
        let trial = Trial {
            with_replay: index < REPLAYED_CASES,
            with_stderr: cases.len() == 1,
            ..Trial::new(problem, &self.solution, &input)
        };
        let mut result = CaseResult { answer_hash, ..trial.judge(worker)? };
        if result.verdict != Verdict::AC {
            evidence::add_input(&input, &mut result)?;
        }
        // A case that was saved during the run may not be the one that passed.
        let is_unchecked = case.answer.is_none() && problem.unchecked_talk().is_some();
        let is_pass = result.verdict == Verdict::AC && !is_unchecked && self.key(case)?.0 == key;
        history.note(key, is_pass.then(|| Measured::of(&result)));
        Ok(result)
    }

    /// A clean run on an input without an answer is no pass, so it gets a note and no row.
    fn write_to(self, record: &mut Record) {
        let before = record.results.len();
        record.results.extend(self.solution.compile_error());
        for (case, result) in self.suite.cases.iter().zip(self.results) {
            let Some(result) = result.into_inner() else { continue };
            if result.verdict == Verdict::AC && self.suite.is_unanswered(case) {
                record.partial = true;
                let note = format!(
                    "{} has no answer, so it was tried only for crashes and limits",
                    case.shown()
                );
                if !record.notes.contains(&note) {
                    record.notes.push(note);
                }
            } else {
                record.results.push(result);
            }
        }
        if record.results.len() == before && self.suite.problem.info.cases == 0 {
            record.errors.push(format!(
                "no case has an answer, so {} cannot be judged",
                self.solution.info.name
            ));
        }
    }
}
