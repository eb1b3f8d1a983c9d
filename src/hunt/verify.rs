//! `judge verify`: a solution on every state of a space.

use std::{
    fs,
    path::PathBuf,
    sync::Mutex,
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow, bail};

use super::{
    answers::{Answers, Blame},
    batches::{Batch, Batches},
    hunter::{Hunter, Target},
    shrink,
};
use crate::{
    check::Input,
    files, locked,
    model::{Body, Event, Expected, Fingerprint, Proof, Record, Shard, words},
    pool::Worker,
    space::Enumeration,
    workspace::Source,
};

/// How much work a kill can lose.
const BOOKMARK_INTERVAL: Duration = Duration::from_secs(2);
/// The reference's time for an input that shrinking offers.
const SHRINKING_BUDGET_MS: f64 = 1000.0;

#[derive(Clone, Copy)]
pub struct Plan {
    pub shard: Option<Shard>,
    pub restart: bool,
    /// Build and fingerprint, but judge nothing.
    pub is_dry: bool,
}

pub fn verify(target: Target<'_>, source: &Source, plan: Plan) -> Result<Record> {
    let Target { harness, problem, space, .. } = target;
    harness.record(Body::Verify(Proof::default()), |record| {
        record.shards.extend(plan.shard);
        let id = &problem.info.id;
        let states = space
            .enumerate()
            .map_err(|cause| anyhow!("cannot verify {id}: {cause}; try `judge stress`"))?;
        let answers = Answers::new(problem, problem.reference(harness)?, SHRINKING_BUDGET_MS);
        require_answers(&answers)?;
        let covers = states.covers();
        record.body =
            Body::Verify(Proof { states: states.count() as u64, covers, ..Proof::default() });
        target.describe(&answers, record);
        // The question is whether it is right, not whether it is known to be wrong.
        let source = Source { expected: Expected::default(), ..source.clone() };
        let Some(hunter) = Hunter::new(target, &answers, &source, record)? else { return Ok(()) };
        if plan.is_dry {
            return Ok(());
        }
        let outcome = Prover::new(&hunter, &*states, plan, record).run(record);
        match hunter.conclude(record, outcome.is_ok())? {
            Some(failure) => shrink::report(&hunter, failure, record).and(outcome),
            None => outcome,
        }
    })
}

fn require_answers(answers: &Answers<'_>) -> Result<()> {
    if answers.are_lacking() {
        bail!(
            "a proof needs answers to compare with: name a reference after the solution, or in \
             problem.yaml. An interactor that decides alone needs `checker: none`"
        );
    }
    Ok(())
}

struct Prover<'a> {
    hunter: &'a Hunter<'a>,
    states: &'a dyn Enumeration,
    shard: Shard,
    /// The states of this shard, and how many of them had passed before.
    count: usize,
    resumed: usize,
    batches: Mutex<Batches>,
    /// None where it cannot be known that the proof is the same next time.
    bookmark: Option<PathBuf>,
    ruled_out: Mutex<RuledOut>,
    /// An input of the real size, where an input holds many queries.
    largest: Option<Input>,
}

/// The inputs that the validator rejected.
#[derive(Default)]
struct RuledOut {
    before_bookmark: usize,
    places_since: Vec<usize>,
}

impl<'a> Prover<'a> {
    fn new(
        hunter: &'a Hunter<'a>,
        states: &'a dyn Enumeration,
        plan: Plan,
        record: &Record,
    ) -> Self {
        let shard = plan.shard.unwrap_or(Shard::WHOLE);
        let count = shard.share_of(states.count());
        let key = Fingerprint::joined("bookmark", &[&record.job_fingerprint()], &shard);
        let bookmark = key.is_known().then(|| hunter.target.harness.builder.cache.note_path(&key));
        let saved = bookmark.as_ref().and_then(|path| {
            let text = fs::read_to_string(path).ok()?;
            let (passed, ruled_out) = text.split_once(' ')?;
            passed.parse().ok().zip(ruled_out.parse().ok())
        });
        let (resumed, before_bookmark) =
            saved.filter(|&(passed, _)| !plan.restart && passed <= count).unwrap_or_default();
        let (typical, most) = states.per_input();
        let batches =
            Batches::new(resumed..count, typical, most, hunter.solution.info.limits.time_ms);
        Self {
            hunter,
            states,
            shard,
            count,
            resumed,
            batches: Mutex::new(batches),
            bookmark,
            largest: (most > 1).then(|| hunter.target.space.largest(0, 0)).flatten(),
            ruled_out: Mutex::new(RuledOut { before_bookmark, places_since: Vec::new() }),
        }
    }

    fn run(&self, record: &mut Record) -> Result<()> {
        let Target { harness, problem, .. } = self.hunter.target;
        let unit = problem.units();
        if self.resumed > 0 {
            let resumed = words::grouped(self.resumed);
            record.notes.push(format!(
                "resumed after the {resumed} {unit} that had passed before; --restart begins again"
            ));
            locked(&self.hunter.progress).checked = self.resumed as u64;
        }
        (harness.listener)(Event::Stage {
            unit,
            done: self.resumed as u64,
            total: Some(self.count as u64),
        });
        let last_saved = Mutex::new(Instant::now());
        let outcome = harness.pool.on_parking_workers(|worker| {
            while let Some(batch) = { locked(&self.batches).take() } {
                if !self.judge(batch, worker)? {
                    worker.cancel.cancel();
                    break;
                }
                let mut last_saved = locked(&last_saved);
                if last_saved.elapsed() > BOOKMARK_INTERVAL {
                    *last_saved = Instant::now();
                    self.save();
                }
            }
            Ok(())
        });
        let outcome = outcome.and_then(|()| self.judge_real_inputs());
        if let Some(bookmark) = &self.bookmark {
            match outcome {
                Ok(()) => _ = fs::remove_file(bookmark),
                Err(_) => {
                    self.save();
                    record.notes.push("run the same command again to go on from here".into());
                }
            }
        }
        let RuledOut { before_bookmark, places_since } = &*locked(&self.ruled_out);
        let Body::Verify(proof) = &mut record.body else { return outcome };
        proof.ruled_out = (before_bookmark + places_since.len()) as u64;
        outcome.and_then(|()| proof.require_valid_input())
    }

    /// Says whether the proof can go on.
    fn judge(&self, batch: Batch, worker: &mut Worker) -> Result<bool> {
        let (hunter, weight) = (self.hunter, batch.range.len() as u64);
        let input =
            self.states.input(&mut batch.range.clone().map(|index| self.shard.place(index)));
        let mut cpu_ms = 0.0;
        // A validator speaks of whole inputs, so it cannot rule out a batch of queries.
        let input = match self.states.per_input().1 {
            1 => hunter.answers.prepare(input, Blame::Proof, worker)?,
            _ => Some(input),
        };
        if let Some(input) = input {
            let mut result = match batch.patience_ms {
                Some(patience_ms) => {
                    hunter.trial(&input).hurried(patience_ms).judge_output(worker)?
                }
                None => hunter.trial(&input).judge(worker)?,
            };
            if batch.patience_ms.is_some() && result.verdict.is_over_limit() {
                if self.largest.as_ref().is_some_and(|largest| weight <= largest.weight) {
                    result = hunter.trial(&input).judge(worker)?;
                } else {
                    locked(&self.batches).too_large(batch.range);
                    return Ok(true);
                }
            }
            require_answers(hunter.answers)?;
            cpu_ms = result.cpu_ms.unwrap_or_default();
            if !hunter.note(batch.range.start as u64, weight, input, result) {
                return Ok(false);
            }
        } else {
            locked(&self.ruled_out).places_since.push(batch.range.start);
            locked(&hunter.progress).checked += weight;
        }
        (hunter.target.harness.listener)(Event::Advanced(weight));
        locked(&self.batches).passed(batch.range, cpu_ms);
        Ok(true)
    }

    /// A puzzle's proof also needs an input of the real size within the real limits, and the cases
    /// that are spaced in another way, as the real judge's may be.
    fn judge_real_inputs(&self) -> Result<()> {
        let Target { harness, problem, space, .. } = self.hunter.target;
        if problem.info.puzzle.is_none() || self.shard.number > 1 {
            return Ok(());
        }
        let mut cases = problem.examples(|_| true)?;
        cases.retain(|text| space.identity(text) != Fingerprint::of_bytes(text));
        let cases = cases.into_iter().map(|text| space.read(text.into()));
        for input in cases.chain(self.largest.clone().map(Ok)) {
            if locked(&self.hunter.progress).failure.is_some() {
                break;
            }
            let input = input?;
            let result = self.hunter.trial(&input).judge(&mut harness.pool.worker())?;
            self.hunter.note(0, 0, input, result);
        }
        Ok(())
    }

    /// Losing the bookmark only costs time, so a failure to write it does not stop the proof.
    fn save(&self) {
        let passed = locked(&self.batches).passed_up_to;
        let RuledOut { before_bookmark, places_since } = &mut *locked(&self.ruled_out);
        *before_bookmark += places_since.extract_if(.., |place| *place < passed).count();
        let text = format!("{passed} {before_bookmark}");
        self.bookmark.iter().for_each(|path| _ = files::replace(path, text.as_bytes()));
    }
}
