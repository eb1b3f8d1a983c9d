//! Counts every input of a small format, and finds each by its index.
//!
//! A choice is *binding* if anything later depends on it. An odometer goes through the binding
//! choices only. Each of its settings stands for the product of the other choices' ranges.

use super::{
    expr::{Id, Int, Span},
    graph::Edges,
    state::{State, Step, Stop},
    syntax::{Kind, Syntax, Unit, Value},
    walk::Walk,
    write::Chooser,
};
use crate::random::Random;

/// A block holds up to this many settings, which `get` steps through.
const BLOCK_WALKS: usize = 16;
/// Up to this many blocks, a new one starts where the size changes, so that they can be sorted.
const SORTED_BLOCKS: usize = 100_000;
/// Limits on the choices made: to estimate the count, to make a refusal exact, and in all.
const ESTIMATE_WORK: u64 = 300_000;
const EXACT_WORK: u64 = 300_000;
const MOST_WORK: u64 = 1_000_000_000;
const ASTRONOMIC: f64 = 1e100;

/// Every input of a format, the shorter ones first.
pub struct Enumeration {
    syntax: std::sync::Arc<Syntax>,
    binding: Vec<bool>,
    blocks: Vec<Block>,
    len: u64,
}

struct Block {
    first: u64,
    len: u64,
    /// The number of choices in its first input.
    size: u64,
    digits: Box<[u32]>,
}

impl Enumeration {
    pub(super) fn new(syntax: std::sync::Arc<Syntax>, most: u64) -> Result<Self, String> {
        let mut all = Self { binding: binding(&syntax), syntax, blocks: Vec::new(), len: 0 };
        let refuse = |count: String| {
            Err(format!(
                "the format has {count} inputs, and at most {} can be tried",
                commas(most.into())
            ))
        };
        let (mut estimate, mut error) = all.estimate(ESTIMATE_WORK);
        let is_far = estimate > 1000.0 * most as f64;
        if !is_far && (estimate - most as f64).abs() < 5.0 * error {
            (estimate, error) = all.estimate(10 * ESTIMATE_WORK);
        }
        let is_hopeless = is_far || estimate - 5.0 * error > most as f64;
        let rough = || match estimate {
            _ if !is_hopeless => format!("more than {}", commas(most.into())),
            ASTRONOMIC.. => "more than 10^100".to_owned(),
            _ => about(estimate),
        };
        let mut odometer = Odometer::new(&all.binding, Vec::new());
        let (mut total, mut work, mut walks, mut blocks) = (0.0, 0, 0, Vec::<Block>::new());
        loop {
            let count = match odometer.walk(&all.syntax) {
                Ok(_) => odometer.free,
                Err(Stop::TooLarge) if !is_hopeless && odometer.weight < ASTRONOMIC => {
                    return Err("the inputs of this format are too long to try them all".into());
                }
                Err(Stop::TooLarge) => return refuse(rough()),
                Err(_) => 0.0,
            };
            (total, work, walks) = (total + count, work + odometer.size + 1, walks + 1);
            if count > 0.0 && total <= most as f64 {
                let may_split = blocks.len() < SORTED_BLOCKS;
                match blocks.last_mut() {
                    Some(last)
                        if walks < BLOCK_WALKS && (last.size == odometer.size || !may_split) =>
                    {
                        last.len += count as u64;
                    }
                    _ => {
                        let digits = odometer.digits.iter().map(|&(digit, _)| digit).collect();
                        blocks.push(Block {
                            first: 0,
                            len: count as u64,
                            size: odometer.size,
                            digits,
                        });
                        walks = 0;
                    }
                }
            }
            if !odometer.advance() {
                break;
            }
            if work > EXACT_WORK && (is_hopeless || total > most as f64) {
                return refuse(rough());
            }
            if work > MOST_WORK || walks as u64 > most.max(EXACT_WORK) {
                return Err(
                    "the conditions of this format rule out too much to count the rest".into()
                );
            }
        }
        match total {
            _ if total <= most as f64 => {}
            ..9e15 => return refuse(commas(total as u128)),
            _ => return refuse(about(total)),
        }
        blocks.sort_by_key(|block| block.size);
        for block in &mut blocks {
            block.first = all.len;
            all.len += block.len;
        }
        all.blocks = blocks;
        Ok(all)
    }

    /// Knuth's estimate and its standard error: random walks, each weighed by the ranges of its choices.
    fn estimate(&self, most_work: u64) -> (f64, f64) {
        let mut odometer = Odometer::new(&self.binding, Vec::new());
        odometer.random = Some(Random::new(0));
        let (mut weights, mut work) = (Vec::new(), 0);
        while work < most_work {
            odometer.digits.clear();
            weights.push(match odometer.walk(&self.syntax) {
                _ if odometer.weight >= ASTRONOMIC => return (ASTRONOMIC, 0.0),
                Ok(_) | Err(Stop::TooLarge) => odometer.weight,
                Err(_) => 0.0,
            });
            work += odometer.size + 20;
        }
        let walks = weights.len() as f64;
        let mean = weights.iter().sum::<f64>() / walks;
        (mean, weights.iter().map(|weight| (weight - mean).powi(2)).sum::<f64>().sqrt() / walks)
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Panics unless `index` is below `len()`.
    pub fn get(&self, index: u64) -> Vec<u8> {
        assert!(index < self.len, "the enumeration has no input {index}");
        let block = &self.blocks[self.blocks.partition_point(|block| block.first <= index) - 1];
        let digits = block.digits.iter().map(|&digit| (digit, 0)).collect();
        let mut odometer = Odometer::new(&self.binding, digits);
        odometer.index = index - block.first;
        loop {
            match odometer.walk(&self.syntax) {
                Ok(text) if odometer.index < odometer.free as u64 => return text,
                Ok(_) => odometer.index -= odometer.free as u64,
                Err(_) => {}
            }
            odometer.advance();
        }
    }
}

fn binding(syntax: &Syntax) -> Vec<bool> {
    let mut binding = vec![syntax.ambiguous; syntax.nodes.len()];
    let mut exprs = Vec::new();
    for (id, node) in syntax.nodes.iter().enumerate() {
        match &node.kind {
            Kind::Value(value) => {
                exprs.extend([&value.low, &value.high]);
                binding[id] |= value.sorted || (value.distinct && !value.steady);
            }
            _ if node.unique => binding[id..node.end].fill(true),
            Kind::Repeat(repeat) => {
                exprs.push(&repeat.count);
                exprs.extend(node.graph().map(|graph| &graph.vertices));
                // A turn's first line must not be the one that ends the repeat.
                if let Unit::LinesUntil(Some(_)) = repeat.of {
                    binding[id..syntax.nodes[id + 1].end].fill(true);
                }
            }
            _ => {}
        }
    }
    exprs.extend(syntax.rules.iter().flat_map(|rule| [&rule.left, &rule.right]));
    exprs.extend(syntax.sums.iter().map(|sum| &sum.term));
    exprs.iter().flat_map(|expr| expr.nodes()).for_each(|id| binding[id] = true);
    binding
}

struct Odometer<'a> {
    binding: &'a [bool],
    /// Each binding choice, and how many there were to choose from.
    digits: Vec<(u32, u32)>,
    /// Which of the inputs of this setting to write.
    index: u64,
    /// Sets new digits at random, and not to zero.
    random: Option<Random>,
    // The rest describes the latest walk.
    used: usize,
    index_left: u64,
    size: u64,
    /// The product of the ranges of the choices that are not binding, and of all.
    free: f64,
    weight: f64,
}

impl<'a> Odometer<'a> {
    fn new(binding: &'a [bool], digits: Vec<(u32, u32)>) -> Self {
        let (used, index_left, size, free, weight) = (0, 0, 0, 1.0, 1.0);
        Self { binding, digits, index: 0, random: None, used, index_left, size, free, weight }
    }

    fn walk(&mut self, syntax: &Syntax) -> Step<Vec<u8>> {
        (self.used, self.index_left, self.size) = (0, self.index, 0);
        (self.free, self.weight) = (1.0, 1.0);
        let mut walk = Walk::writing(syntax, self);
        if !syntax.ambiguous {
            return walk.run().map(|()| walk.source.text);
        }
        // Of the walks that write one text, only the one that reads it counts.
        walk = walk.recording();
        walk.run()?;
        let mut reading = Walk::reading(syntax, &walk.source.text).recording();
        let is_same = reading.read().is_ok() && reading.tape == walk.tape;
        if is_same { Ok(walk.source.text) } else { Err(Stop::DeadEnd) }
    }

    fn advance(&mut self) -> bool {
        while let Some((digit, range)) = self.digits.pop() {
            if digit + 1 < range {
                self.digits.push((digit + 1, range));
                return true;
            }
        }
        false
    }

    fn choose(&mut self, range: Int, is_binding: bool) -> Step<Int> {
        const MOST_CHOICES: u64 = 1_000_000;
        self.size += 1;
        self.weight *= range as f64;
        match range {
            ..=0 => return Err(Stop::DeadEnd),
            _ if self.weight >= ASTRONOMIC || self.size > MOST_CHOICES => {
                return Err(Stop::TooLarge);
            }
            1 => return Ok(0),
            _ => {}
        }
        if !is_binding {
            let range = u64::try_from(range).unwrap_or(u64::MAX);
            let digit = self.index_left % range;
            (self.index_left, self.free) = (self.index_left / range, self.free * range as f64);
            return Ok(digit.into());
        }
        let range = u32::try_from(range).unwrap_or(u32::MAX);
        if self.used == self.digits.len() {
            let digit = self.random.as_mut().map_or(0, |random| random.below(range as usize));
            self.digits.push((digit as u32, range));
        }
        self.digits[self.used].1 = range;
        self.used += 1;
        Ok(self.digits[self.used - 1].0.into())
    }
}

impl Chooser for &mut Odometer<'_> {
    fn value(&mut self, state: &State, id: Id, value: &Value, room: Span) -> Step<Int> {
        if self.binding[id] {
            let room = state.narrow(id, room)?;
            let choice = room.nth_simplest(self.choose(room.len(), true)?);
            return if state.allows(id, value, choice) { Ok(choice) } else { Err(Stop::DeadEnd) };
        }
        if !value.distinct {
            return Ok(room.nth_simplest(self.choose(room.len(), false)?));
        }
        let skipped = self.choose(room.len() - (state.turn(id) - 1), false)?;
        let all = (0..room.len()).map(|index| room.nth_simplest(index));
        match state.turn(id) {
            1 => Ok(room.nth_simplest(skipped)),
            _ => all.filter(|&v| !state.is_taken(id, v)).nth(skipped as usize).ok_or(Stop::DeadEnd),
        }
    }

    fn edge(&mut self, _: &State, _: Id, edges: &Edges) -> Step<[Int; 2]> {
        Ok([self.choose(edges.vertices, true)? + 1, self.choose(edges.vertices, true)? + 1])
    }

    fn branch(&mut self, _: Id, count: usize) -> Step<usize> {
        Ok(self.choose(count as Int, true)? as usize)
    }
}

fn about(count: f64) -> String {
    if count >= 1e9 {
        return format!("about 10^{:.0}", count.log10());
    }
    let unit = 10_f64.powf((count.log10() - 1.0).floor().max(0.0));
    format!("about {}", commas(((count / unit).round() * unit) as u128))
}

fn commas(number: u128) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", commas(number / 1000), number % 1000),
    }
}
