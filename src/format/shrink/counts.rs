//! The passes that make an input shorter.

use std::ops::Range;

use super::{Pass, Shrinker};
use crate::format::{
    expr::Int,
    graph::MOST_VERTICES,
    tape::{Counted, Mend, change},
    walk::Choice,
};

/// Passes that take a run for each turn, or for each two, need a count of at most this.
const SHORT: usize = 12;

impl Shrinker<'_, '_> {
    pub(super) fn counted(&self, place: usize) -> Counted<'_> {
        Counted::at(self.syntax, &self.tape, place)
    }

    pub(super) fn len_at(&self, place: usize) -> usize {
        self.tape[place].value.max(0) as usize
    }

    /// Runs a pass on each count, outer ones first. The pass changes nothing before its count.
    pub(super) fn for_each_count(&mut self, pass: impl Fn(&mut Self, usize) -> Pass) -> Pass {
        let (mut place, mut misses) = (0, 0);
        while place < self.tape.len() && misses < self.patience() {
            let Choice { node, value } = self.tape[place];
            let node = &self.syntax.nodes[node];
            if node.is_count() && value > 0 && value <= MOST_VERTICES {
                let gains = self.gains;
                pass(self, place)?;
                misses = if self.gains > gains { 0 } else { misses + 1 };
            }
            place += 1;
        }
        Ok(())
    }

    pub(super) fn may_drop(&self, place: usize, dropped: usize) -> bool {
        let Choice { node, value } = self.tape[place];
        value - dropped as Int >= self.syntax.nodes[node].span.low.max(0)
    }

    fn drop(&mut self, place: usize, things: Range<usize>) -> Pass<bool> {
        if !self.may_drop(place, things.len()) {
            return Ok(false);
        }
        for mend in [Mend::Renumber, Mend::Nothing, Mend::Follow] {
            let counted = self.counted(place);
            let is_last = !counted.has_references() || (mend == Mend::Nothing && things.len() > 1);
            if self.offer(&counted.without(things.clone(), mend))? {
                return Ok(true);
            }
            if is_last {
                break;
            }
        }
        Ok(false)
    }

    /// Takes away tests, lines, elements, letters, vertices and edges, many at a time at first.
    pub(super) fn drop_turns(&mut self) -> Pass {
        self.for_each_count(|this, place| {
            this.in_pieces(|this| this.len_at(place), |this, things| this.drop(place, things))
        })
    }

    /// For a count that must stay even, brackets, palindromes, and two rows of one length.
    pub(super) fn drop_two_turns(&mut self) -> Pass {
        self.for_each_count(|this, place| {
            if this.len_at(place) > SHORT {
                let drop = |this: &mut Self, pairs: Range<usize>| {
                    this.drop(place, 2 * pairs.start..2 * pairs.end)
                };
                this.in_pieces(|this| this.len_at(place) / 2, drop)?;
            }
            let (mut end, mut misses) = (this.len_at(place), 0);
            while end > 0 && misses < this.patience() / 4 {
                misses = if this.drop_with_another(place, end - 1)? { 0 } else { misses + 1 };
                end = (end - 1).min(this.len_at(place));
            }
            Ok(())
        })
    }

    /// The other is near it or opposite it in the same row, or level with it in the next row.
    fn drop_with_another(&mut self, place: usize, thing: usize) -> Pass<bool> {
        let len = self.len_at(place);
        let once = self.counted(place).without(thing..thing + 1, Mend::Renumber);
        let mut others = Vec::new();
        if self.may_drop(place, 2) {
            let is_partner = |at: &usize| len <= 6 || at + 1 == thing || at + thing + 1 == len;
            others.extend((0..thing).rev().filter(is_partner).map(|at| (place, at)));
        }
        let next = (place + 1..once.len()).find(|&at| self.syntax.nodes[once[at].node].is_count());
        if let Some(next) = next.filter(|&next| once[next].value <= once.len() as Int) {
            let other_len = once[next].value.max(0) as usize;
            let is_level =
                |at: &usize| len * other_len <= 9 || *at == thing || other_len - at == len - thing;
            others.extend((0..other_len).filter(is_level).map(|at| (next, at)));
        }
        for (count, other) in others {
            let counted = Counted::at(self.syntax, &once, count);
            if self.offer(&counted.without(other..other + 1, Mend::Renumber))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// An overflow needs fewer values if they are all at a bound.
    pub(super) fn drop_and_raise(&mut self) -> Pass {
        self.for_each_count(|this, place| {
            let len = this.len_at(place);
            if !this.may_drop(place, 1) {
                return Ok(());
            }
            let shorter = this.counted(place).without(len - 1..len, Mend::Renumber);
            for sign in [0, 1, -1] {
                let mut tape = shorter.clone();
                for choice in tape.iter_mut().filter(|choice| this.is_number(choice)) {
                    let span = this.syntax.nodes[choice.node].span;
                    let is_up = if sign == 0 { choice.value >= 0 } else { sign > 0 };
                    choice.value = if is_up { span.high } else { span.low };
                }
                if this.offer(&tape)? {
                    break;
                }
            }
            Ok(())
        })
    }

    /// Adds a turn's numbers to those of the turn before, which keeps their sums.
    pub(super) fn merge_turns(&mut self) -> Pass {
        self.for_each_count(|this, place| {
            for thing in (1..this.len_at(place).min(4 * SHORT)).rev() {
                if thing >= this.len_at(place) || !this.may_drop(place, 1) {
                    continue;
                }
                let (counted, mut tape) = (this.counted(place), this.tape.clone());
                for row in &counted.rows {
                    let turn = counted.turns(row, thing..thing + 1).start.max(1);
                    for (kept, gone) in row.turn(turn - 1).zip(row.turn(turn)) {
                        if this.is_number(&tape[kept]) && tape[kept].node == tape[gone].node {
                            tape[kept].value += tape[gone].value;
                        }
                    }
                }
                if tape != this.tape {
                    let counted = Counted::at(this.syntax, &tape, place);
                    this.offer(&counted.without(thing..thing + 1, Mend::Renumber))?;
                }
            }
            Ok(())
        })
    }

    /// Takes a turn away, and lowers a lone number such as a target sum by its value, or by 1.
    pub(super) fn drop_and_lower(&mut self) -> Pass {
        self.for_each_count(|this, place| {
            let len = this.len_at(place);
            if len > SHORT || !this.may_drop(place, 1) {
                return Ok(());
            }
            let owner = this.syntax.nodes[this.tape[place].node].owner;
            for thing in (0..len).rev() {
                let counted = this.counted(place);
                let lost = counted
                    .rows
                    .first()
                    .map_or(0..0, |row| row.places(counted.turns(row, thing..thing + 1)));
                let lost = this.tape[lost].iter().find(|choice| this.is_number(choice));
                let amounts = [lost.map_or(1, |choice| choice.value), 1];
                let shorter = counted.without(thing..thing + 1, Mend::Renumber);
                let is_lone = |choice: &Choice| {
                    this.is_number(choice) && this.syntax.nodes[choice.node].owner == owner
                };
                let lone: Vec<usize> =
                    (0..shorter.len()).filter(|&at| is_lone(&shorter[at])).take(4).collect();
                for (at, amount) in
                    lone.into_iter().flat_map(|at| amounts.map(|amount| (at, amount)))
                {
                    let mut tape = shorter.clone();
                    change(&mut tape, [(at, shorter[at].value - amount)]);
                    if this.offer(&tape)? {
                        return Ok(());
                    }
                }
            }
            Ok(())
        })
    }
}
