//! `judge stress`: new inputs until one fails or time is up.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use anyhow::{Result, bail};

use super::{
    answers::{Answers, Blame},
    hunter::{Hunter, Target},
    repeats::Repeats,
    shrink,
};
use crate::{
    check::Input,
    judge::Trial,
    locked,
    model::{Body, Event, Expected, Group, Hunt, Record, Verdict, milliseconds, words},
    pool::Worker,
    problem::Solution,
    space::Origin,
    workspace::{CaseFilter, Source},
};

/// The largest inputs begin after this many small ones or this share of the time, so that a
/// common mistake is found small. They then get no more than their share of the time.
const SMALL_FIRST: u64 = 300;
const SMALL_FIRST_SHARE: f64 = 0.3;
const LARGEST_SHARE: f64 = 0.25;
/// The reference's time for one input of a format: a share of the hunt's, within these bounds.
const REFERENCE_SHARE: f64 = 0.05;
const REFERENCE_MS: (f64, f64) = (100.0, 2000.0);
/// A failure on a largest input counts as later than any on a small one.
const LARGEST_PLACES: u64 = 1 << 62;

pub fn stress(target: Target<'_>, source: &Source, seed: u64, time: Duration) -> Result<Record> {
    // The question is whether it is right, not whether it is known to be wrong.
    let source = Source { expected: Expected::default(), ..source.clone() };
    hunt_each(target, seed, time, || Ok(vec![source]))
}

/// Hunts in each solution that `expect` calls wrong, but that the cases let pass.
pub fn attack(target: Target<'_>, seed: u64, time: Duration) -> Result<Record> {
    let Target { harness, problem, .. } = target;
    hunt_each(target, seed, time, || {
        let cases = problem.spec.cases(&CaseFilter::default())?.cases;
        let mut sources = problem.spec.solutions(|path| harness.is_source(path));
        let total = Group::total(&problem.subtasks.groups);
        sources.retain(|source| source.expected.rules_out_a_pass(total));
        // A new case belongs to no group, so what is sought is any failure that is allowed.
        for Source { expected, .. } in &mut sources {
            let failures =
                expected.verdicts.iter().copied().filter(|&verdict| verdict != Verdict::AC);
            *expected = Expected::any_of(failures.collect());
        }
        if sources.is_empty() {
            bail!(
                "name a solution: no solution of {} is expected to fail, so there is none to attack",
                problem.info.id
            );
        }
        let passes = harness.pool.map(&sources, |worker, source| {
            let solution = Solution::build(harness, problem, source, &worker.cancel)?;
            for case in if solution.program.is_some() { &cases[..] } else { return Ok(false) } {
                if Trial::new(problem, &solution, &problem.load(case)?).judge(worker)?.verdict
                    != Verdict::AC
                {
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        let mut passes = passes.into_iter();
        sources.retain(|_| passes.next() == Some(true));
        Ok(sources)
    })
}

fn hunt_each(
    target: Target<'_>,
    seed: u64,
    time: Duration,
    choose: impl FnOnce() -> Result<Vec<Source>>,
) -> Result<Record> {
    let Target { harness, problem, space, .. } = target;
    let hunt = Hunt {
        seed: Some(seed),
        format_guessed: space.origin() == Origin::Guessed,
        ..Hunt::default()
    };
    harness.record(Body::Stress(hunt), |record| {
        let budget_ms =
            (milliseconds(time) * REFERENCE_SHARE).clamp(REFERENCE_MS.0, REFERENCE_MS.1);
        let answers = Answers::new(problem, problem.reference(harness)?, budget_ms);
        target.describe(&answers, record);
        for source in choose()? {
            if let Some(hunter) = Hunter::new(target, &answers, &source, record)? {
                Search::new(&hunter, seed, time).run(record)?;
            }
        }
        Ok(())
    })
}

struct Search<'a> {
    hunter: &'a Hunter<'a>,
    seed: u64,
    edge_cases: Vec<Input>,
    begun: Instant,
    time: Duration,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// How many inputs of each of the two streams have been begun.
    small: u64,
    largest: u64,
    has_no_largest: bool,
    is_at_largest: bool,
    spent_on_largest: Duration,
    has_failed: bool,
    /// Of the small stream, and of the other.
    repeats: [Repeats; 2],
    /// The longest input whose output was checked.
    longest_checked: Option<Input>,
    /// The shortest whose output was not, and how many those are.
    shortest_unchecked: Option<Input>,
    unchecked: u64,
}

#[derive(Clone, Copy)]
enum Turn {
    Small(u64),
    Largest(u64),
}

impl<'a> Search<'a> {
    fn new(hunter: &'a Hunter<'a>, seed: u64, time: Duration) -> Self {
        let edge_cases = hunter.target.space.edge_cases(seed);
        Self { hunter, seed, edge_cases, begun: Instant::now(), time, state: Mutex::default() }
    }

    fn run(&self, record: &mut Record) -> Result<()> {
        let Target { harness, problem, .. } = self.hunter.target;
        (harness.listener)(Event::Note(&format!("seed {}", self.seed)));
        (harness.listener)(Event::Stage { unit: problem.units(), done: 0, total: None });
        // Runs in progress end by themselves, so a seed finds the same failure at any -j.
        let outcome = harness.pool.on_parking_workers(|worker| {
            while let Some(turn) = self.next_turn() {
                let begun = Instant::now();
                self.take(turn, worker)?;
                if let Turn::Largest(_) = turn {
                    let mut state = locked(&self.state);
                    state.spent_on_largest += begun.elapsed();
                    state.is_at_largest = false;
                }
            }
            Ok(())
        });
        record.notes.extend(problem.unchecked_talk());
        let has_no_answers = self.hunter.answers.are_lacking();
        record.hunt_mut().into_iter().for_each(|hunt| hunt.answers_unchecked = has_no_answers);
        match self.hunter.conclude(record, outcome.is_ok())? {
            Some(failure) => shrink::report(self.hunter, failure, record).and(outcome),
            None => outcome.and_then(|()| self.review(record)),
        }
    }

    /// There is at least one input of each stream, however short the time.
    fn next_turn(&self) -> Option<Turn> {
        let mut state = locked(&self.state);
        let elapsed = self.begun.elapsed();
        let is_over = elapsed >= self.time || state.repeats[0].is_exhausted();
        let is_due = match is_over {
            true => state.largest == 0,
            false => {
                (state.small >= SMALL_FIRST || elapsed >= self.time.mul_f64(SMALL_FIRST_SHARE))
                    && state.spent_on_largest <= elapsed.mul_f64(LARGEST_SHARE)
                    && !state.is_at_largest
            }
        };
        if state.has_failed {
            None
        } else if state.small > 0 && is_due && !state.has_no_largest {
            (state.largest, state.is_at_largest) = (state.largest + 1, true);
            Some(Turn::Largest(state.largest - 1))
        } else if state.small == 0 || !is_over {
            state.small += 1;
            Some(Turn::Small(state.small - 1))
        } else {
            None
        }
    }

    fn take(&self, turn: Turn, worker: &mut Worker) -> Result<()> {
        let Hunter { target: Target { harness, space, .. }, answers, .. } = self.hunter;
        let mut blame =
            if space.origin() == Origin::Guessed { Blame::Nobody } else { Blame::Format };
        let (place, stream, input) = match turn {
            Turn::Largest(index) => (LARGEST_PLACES + index, 1, space.largest(self.seed, index)),
            Turn::Small(place) => match place.checked_sub(self.edge_cases.len() as u64) {
                None => (place, 1, Some(self.edge_cases[place as usize].clone())),
                Some(index) => {
                    if let Origin::Program(name) = space.origin() {
                        blame = Blame::Generator(name, self.seed.wrapping_add(index));
                    }
                    (place, 0, Some(space.sample(self.seed, index, worker)?))
                }
            },
        };
        let Some(input) = input else {
            locked(&self.state).has_no_largest = true;
            return Ok(());
        };
        let hash = blake3::hash(&input.text.read()?);
        {
            let repeats = &mut locked(&self.state).repeats;
            if !repeats[stream].is_new(hash) || repeats[1 - stream].has(hash) {
                return Ok(());
            }
        }
        let Some(input) = answers.prepare(input, blame, worker)? else { return Ok(()) };
        let trial = self.hunter.trial(&input);
        let result = trial.judge(worker)?;
        (harness.listener)(Event::Advanced(input.weight));
        let mut state = locked(&self.state);
        let length = |known: &Option<Input>| known.as_ref().map(|known| known.text.size());
        if !trial.checks_output {
            state.unchecked += 1;
            if length(&state.shortest_unchecked).is_none_or(|known| input.text.size() < known) {
                state.shortest_unchecked = Some(input.clone());
            }
        } else if length(&state.longest_checked).is_none_or(|known| input.text.size() > known) {
            state.longest_checked = Some(input.clone());
        }
        state.has_failed |= !self.hunter.note(place, input.weight, input, result);
        Ok(())
    }

    /// Refuses a hunt that found nothing because it tried nothing, and says what it left out.
    fn review(&self, record: &mut Record) -> Result<()> {
        let (state, Hunter { target: Target { harness, space, .. }, answers, .. }) =
            (locked(&self.state), self.hunter);
        record.notes.extend(answers.review_crashes(&mut harness.pool.worker())?);
        if let Origin::Program(name) = space.origin() {
            record.notes.extend(state.repeats[0].review(name)?);
        } else if state.repeats[0].is_exhausted() {
            record.notes.push("it ended early, since no new input came up".into());
        }
        if locked(&self.hunter.progress).checked == 0 {
            let format = space
                .format()
                .map(|format| format!("; the format was --input {}", words::shell_word(format)));
            bail!(
                "no input was judged: the validator or the reference refused every one{}",
                format.unwrap_or_default()
            );
        }
        let (Some(reference), Some(shortest)) = (&answers.reference, &state.shortest_unchecked)
        else {
            return Ok(());
        };
        let name = &reference.helper.name;
        let Some(longest) = &state.longest_checked else {
            bail!("{name} answered no input in time")
        };
        let ((most, up_to), (least, from)) = (self.measured(longest)?, self.measured(shortest)?);
        let gaps = if least < most { format!(", with gaps from {from}") } else { String::new() };
        record.notes.push(format!(
            "answers were compared up to {up_to}{gaps}; {name} could not answer {}, on which only crashes and limits were checked",
            words::counted(state.unchecked, "input"),
        ));
        record.hunt_mut().into_iter().for_each(|hunt| hunt.unanswered += state.unchecked);
        Ok(())
    }

    /// An input's size as a number and in words: by its space's measure, or else in bytes.
    fn measured(&self, input: &Input) -> Result<(u64, String)> {
        let (space, bytes) = (self.hunter.target.space, input.text.size());
        Ok(match space.read(input.text.clone())?.size.zip(space.sizes()) {
            Some((size, sizes)) => (size, format!("{} = {}", sizes.name, words::grouped(size))),
            None => (bytes, format!("inputs of {}", words::size(bytes))),
        })
    }
}
