//! The chooser that follows a tape. It moves a value into its bounds, skips the turns that a
//! count no longer has, and takes the least value where the tape has none.

use crate::format::{
    expr::{Id, Int, Span},
    graph::Edges,
    state::{State, Step, Stop},
    syntax::{Syntax, Value},
    walk::{Choice, Walk},
    write::Chooser,
};

/// The text, its tape and its number of tests. None if it is invalid, or has over `most` values.
pub fn replay(
    syntax: &Syntax,
    tape: &[Choice],
    most: usize,
) -> Option<(Vec<u8>, Vec<Choice>, usize)> {
    let mut walk = Walk::writing(syntax, Replay { syntax, tape, most });
    walk.tape = Some(Vec::with_capacity(tape.len()));
    walk.run().ok()?;
    if syntax.ambiguous {
        let mut reading = Walk::reading(syntax, &walk.source.text).recording();
        reading.read().ok()?;
        (walk.tape, walk.shape) = (reading.tape, reading.shape);
    }
    Some((walk.source.text, walk.tape?, walk.shape.tests))
}

struct Replay<'a> {
    syntax: &'a Syntax,
    tape: &'a [Choice],
    most: usize,
}

impl Replay<'_> {
    fn next(&mut self, id: Id) -> Option<Int> {
        let (first, rest) = self.tape.split_first().filter(|(first, _)| first.node == id)?;
        self.tape = rest;
        Some(first.value)
    }

    fn skip(&mut self, nodes: std::ops::Range<Id>) {
        let skipped = self.tape.iter().take_while(|choice| nodes.contains(&choice.node)).count();
        self.tape = &self.tape[skipped..];
    }
}

impl Chooser for Replay<'_> {
    fn value(&mut self, state: &State, id: Id, value: &Value, room: Span) -> Step<Int> {
        self.most = self.most.checked_sub(1).ok_or(Stop::TooLarge)?;
        state.nearest(id, value, room, self.next(id).unwrap_or(0))
    }

    fn edge(&mut self, _: &State, id: Id, _: &Edges) -> Step<[Int; 2]> {
        let mut vertex = || self.next(id).ok_or(Stop::DeadEnd);
        Ok([vertex()?, vertex()?])
    }

    fn branch(&mut self, id: Id, count: usize) -> Step<usize> {
        Ok(Span::new(0, count as Int - 1).clamp(self.next(id).unwrap_or(0)) as usize)
    }

    fn start_turn(&mut self, repeat: Id) {
        self.skip(repeat + 1..self.syntax.nodes[repeat].end);
        self.next(repeat);
    }

    fn leave(&mut self, id: Id) {
        self.skip(id..self.syntax.nodes[id].end);
    }
}
