//! `judge stress`: fresh inputs until one fails or time is up.

use std::{
    sync::atomic::{AtomicBool, AtomicUsize, Ordering},
    time::{Duration, Instant},
};

use anyhow::{Result, bail};

use super::{Chase, Target, generated::Generator};
use crate::random::Random;
use crate::{
    check::Input,
    judge::Harness,
    model::{Body, Event, Hunt, Record},
    puzzle::{Puzzle, Query},
};

/// The first random inputs are small, so that a common mistake needs little shrinking.
const SMALL_INPUTS: usize = 8;

pub fn stress(
    harness: &Harness<'_>,
    target: &Target<'_>,
    seed: u64,
    time: Duration,
) -> Result<Record> {
    let mut record = harness.record(Body::Stress(Hunt { seed: Some(seed), ..Hunt::default() }));
    let outcome = hunt(harness, target, seed, time, &mut record);
    harness.conclude(record, outcome)
}

fn hunt(
    harness: &Harness<'_>,
    target: &Target<'_>,
    seed: u64,
    time: Duration,
    record: &mut Record,
) -> Result<()> {
    let task = harness.task(harness.workspace.problem(target.problem)?)?;
    let generator = Generator::new(harness, &task)?;
    if generator.is_none() && task.puzzle().is_none() {
        bail!("stress needs inputs: name a `generator` in the problem.yaml of {}", task.info.id);
    }
    let Some(chase) = Chase::begin(harness, &task, target, record)? else { return Ok(()) };
    harness.prepare(&chase.entrant, usize::MAX);
    (harness.listener)(Event::Note(&format!("seed {seed}")));
    (harness.listener)(Event::Stage {
        unit: if task.puzzle().is_some() { "queries" } else { "inputs" },
        done: 0,
        total: None,
    });
    let edges =
        task.puzzle().map(|puzzle| puzzle.edge_cases(&mut Random::new(seed))).unwrap_or_default();
    let seed_of = |place: usize| seed.wrapping_add((place - edges.len()) as u64);
    let (next, failed) = (AtomicUsize::new(0), AtomicBool::new(false));
    let deadline = Instant::now() + time;
    // Runs in progress end by themselves, so a seed finds the same failure at any -j.
    let outcome = harness.on_workers(usize::MAX, |worker| {
        while !failed.load(Ordering::Relaxed)
            && (Instant::now() < deadline || next.load(Ordering::Relaxed) == 0)
        {
            let place = next.fetch_add(1, Ordering::Relaxed);
            let input = match (task.puzzle(), edges.get(place), &generator) {
                (Some(puzzle), Some(edge), _) => Input::of_queries(puzzle, edge.clone()),
                (_, _, Some(generator)) => generator.input(seed_of(place), worker)?,
                (Some(puzzle), ..) => {
                    Input::of_queries(puzzle, random_queries(puzzle, seed, place - edges.len()))
                }
                (None, ..) => break,
            };
            let result = harness.judge(chase.trial(&input), worker)?;
            (harness.listener)(Event::Advanced(input.queries.len().max(1) as u64));
            failed.fetch_or(!chase.note(place, input, result), Ordering::Relaxed);
        }
        Ok(())
    });
    chase.finish(record, |catch| match (task.puzzle(), &generator) {
        (Some(puzzle), _) => chase.shrink_queries(puzzle, catch),
        (None, Some(generator)) => {
            generator.shrink(&chase, catch, seed_of(next.load(Ordering::Relaxed)))
        }
        (None, None) => Ok(super::Repeats::Yes),
    })?;
    outcome
}

fn random_queries(puzzle: &Puzzle, seed: u64, index: usize) -> Vec<Query> {
    let mut random = Random::stream(seed, index as u64);
    // Where the real input's size is only assumed, stay well inside it.
    let largest = if puzzle.typical_queries() == puzzle.most_queries() {
        puzzle.most_queries()
    } else {
        puzzle.typical_queries().div_ceil(2)
    };
    let count = if index < SMALL_INPUTS { largest.min(1 + index) } else { largest };
    let mut queries: Vec<Query> = Vec::with_capacity(count);
    while queries.len() < count {
        // Uniform boards are nearly all deep and all different, so mix in the other kinds.
        let special = match random.below(16) {
            0 | 1 => puzzle
                .greatest_depth()
                .and_then(|deepest| puzzle.query_at(random.below(deepest + 1), &mut random)),
            2 if !queries.is_empty() => Some(random.pick(&queries)),
            _ => None,
        };
        queries.push(special.unwrap_or_else(|| puzzle.any_query(&mut random)));
    }
    queries
}
