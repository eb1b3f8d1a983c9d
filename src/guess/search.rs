//! Finds the simplest shapes that read every example.
//!
//! All examples are read side by side, a part at a time. The body of a repetition is proposed
//! from its first round in each example, and then tried on all its rounds.

use std::collections::BTreeMap;

use super::moves::{self, Move, Reading};
use super::shape::{Count, Cursor, Observer, Part, Repeat, Slot};
use super::text::{Line, Token};

/// How many readings are followed from one place in the examples. A test's first round fits
/// many by chance, which only the later rounds rule out.
const BEAM: [usize; 3] = [5, 16, 5];
/// Dearer shapes are looked for only when there is no cheaper one.
const COST_LIMITS: [u32; 5] = [100, 160, 240, 360, 600];
/// The most parts of an input, of a test in it, and of a row in that.
const MOST_PARTS: [usize; 3] = [16, 7, 2];
/// Bounds the work, at about one step for each token looked at.
const STEPS: usize = 20_000_000;
const STEPS_PER_TOKEN: usize = 12;
/// What it costs to read numbers and words as one item.
const MIXED_COST: u32 = 45;

/// The shapes that read all the examples, the likeliest first.
pub fn shapes<'a>(examples: &[&'a [Line<'a>]]) -> Vec<Vec<Part<'a>>> {
    let tokens: usize = examples.iter().copied().flatten().map(|line| line.tokens.len() + 1).sum();
    let mut search = Search { steps: STEPS + STEPS_PER_TOKEN * tokens };
    let start = Reading {
        parts: vec![],
        cursors: examples.iter().map(|lines| Cursor::new(lines)).collect(),
        sizes: vec![],
        used: vec![],
        outer: vec![],
        next_slot: 0,
        depth: 0,
        cost: 0,
    };
    let whole = |limit| {
        let mut readings = search.readings(start.clone(), limit);
        readings.retain(|reading| reading.lines_left() == 0);
        readings.into_iter().map(|reading| reading.parts).collect::<Vec<_>>()
    };
    COST_LIMITS.into_iter().map(whole).find(|shapes| !shapes.is_empty()).unwrap_or_default()
}

struct Search {
    steps: usize,
}

impl Search {
    /// The cheapest ways to go on from `start` to each place.
    fn readings<'a>(&mut self, start: Reading<'a>, mut limit: u32) -> Vec<Reading<'a>> {
        let beam = BEAM[start.depth];
        let mut waiting = BTreeMap::from([(start.lines_left(), vec![start])]);
        let mut found = vec![];
        while let Some((left, mut readings)) = waiting.pop_last() {
            readings.sort_by_key(|reading| reading.cost);
            for reading in readings.into_iter().take(beam) {
                if left > 0 && reading.parts.len() < MOST_PARTS[reading.depth] {
                    for next in self.successors(&reading, limit) {
                        if next.depth == 0 && next.lines_left() == 0 {
                            limit = limit.min(next.cost + MIXED_COST);
                        }
                        waiting.entry(next.lines_left()).or_default().push(next);
                    }
                }
                if !reading.parts.is_empty() {
                    found.push(reading);
                }
            }
        }
        found
    }

    fn successors<'a>(&mut self, from: &Reading<'a>, limit: u32) -> Vec<Reading<'a>> {
        let Some(budget) = limit.checked_sub(from.cost) else { return vec![] };
        if !self.spend(200 * from.cursors.len()) {
            return vec![];
        }
        let mut moves = moves::lines(from);
        if from.depth + 1 < MOST_PARTS.len() {
            for (count, terminator, cost) in moves::repetitions(from) {
                let Some(budget) = budget.checked_sub(cost) else { continue };
                for (body, body_cost, next_slot) in self.bodies(from, count, budget) {
                    let repeat = Repeat { slot: from.next_slot, count, body, terminator };
                    let cost = cost + body_cost + moves::body_cost(from, &repeat);
                    moves.push(Move { part: Part::Repeat(repeat), cost, next_slot });
                }
            }
        }
        moves.retain(|step| step.cost <= budget);
        let readings = moves.into_iter().filter_map(|step| self.advance(from, step));
        readings.filter(|reading| reading.cost <= limit).collect()
    }

    /// What a repetition might repeat, each with its cost and the slot that follows it.
    fn bodies<'a>(
        &mut self,
        from: &Reading<'a>,
        count: Count,
        budget: u32,
    ) -> Vec<(Vec<Part<'a>>, u32, Slot)> {
        let entered = from.cursors.iter().filter(|cursor| cursor.count(count) != Some(0));
        let inside = Reading {
            parts: vec![],
            cursors: entered.cloned().collect(),
            sizes: from.sizes.clone(),
            used: [from.used.clone(), count.slots()].concat(),
            outer: [from.outer.clone(), count.slots()].concat(),
            next_slot: from.next_slot + 1,
            depth: from.depth + 1,
            cost: 0,
        };
        let rows = inside
            .cursors
            .iter()
            .flat_map(|cursor| cursor.rest.iter().take(cursor.count(count).unwrap_or(usize::MAX)));
        let mut bodies = vec![];
        for step in moves::uneven_rows(&inside, rows.take(moves::MOST_ROWS).collect()) {
            bodies.push((vec![step.part], step.cost, step.next_slot));
        }
        let readings = self.readings(inside, budget).into_iter();
        bodies.extend(readings.map(|body| (body.parts, body.cost, body.next_slot)));
        bodies
    }

    fn advance<'a>(&mut self, from: &Reading<'a>, step: Move<'a>) -> Option<Reading<'a>> {
        let mut kinds = Kinds { seen: vec![[false; 2]; step.next_slot], steps: 0 };
        let mut cursors = vec![];
        for cursor in &from.cursors {
            let mut cursor = cursor.clone();
            let fits = cursor.read(&step.part, &mut kinds).is_some();
            if !(self.spend(30 + std::mem::take(&mut kinds.steps)) && fits) {
                return None;
            }
            cursors.push(cursor);
        }
        let is_size = |&slot: &Slot| cursors.iter().all(|at| at.count(Count::of(slot)).is_some());
        let mut sizes = from.sizes.clone();
        // Slots inside a repetition are out of reach after it.
        if matches!(step.part, Part::Line(_)) {
            sizes.extend((from.next_slot..step.next_slot).filter(is_size));
        }
        let named = step.part.counts().into_iter().flat_map(Count::slots);
        let mixed = kinds.seen.iter().filter(|&&seen| seen == [true; 2]).count() as u32;
        let next = Reading {
            used: from.used.iter().copied().chain(named).collect(),
            parts: from.parts.iter().cloned().chain([step.part]).collect(),
            cursors,
            sizes,
            next_slot: step.next_slot,
            outer: from.outer.clone(),
            depth: from.depth,
            cost: from.cost + step.cost + mixed * MIXED_COST,
        };
        (next.lines_left() < from.lines_left()).then_some(next)
    }

    fn spend(&mut self, steps: usize) -> bool {
        self.steps = self.steps.saturating_sub(steps);
        self.steps > 0
    }
}

/// Notes for each slot whether it matched numbers, and whether words.
struct Kinds {
    seen: Vec<[bool; 2]>,
    steps: usize,
}

impl<'a> Observer<'a> for Kinds {
    fn item(&mut self, slot: Slot, tokens: &'a [Token<'a>]) {
        for token in tokens {
            // A board such as `1 2 x` is one list.
            self.seen[slot][usize::from(token.is_wordy())] |=
                tokens.len() == 1 || token.text.len() > 1;
            self.steps += if token.number.is_some() { 1 } else { 1 + token.text.len() / 16 };
        }
    }

    fn repeat(&mut self, _: Slot, _: &'a [Line<'a>], _: usize) {
        self.steps += 1;
    }
}
