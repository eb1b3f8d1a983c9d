//! The passes that bring values nearer zero.

use std::collections::BTreeMap;

use super::{Pass, Shrinker, rank};
use crate::format::{
    expr::{Id, Int, Span},
    syntax::{Kind, Spelling},
    tape::{Mend, change},
    walk::Choice,
};

/// Passes that take a run for each two values look only at this many.
pub const FEW: usize = 14;

impl Shrinker<'_, '_> {
    /// A number of the input that is neither a count nor a vertex.
    pub(super) fn is_number(&self, choice: &Choice) -> bool {
        let node = &self.syntax.nodes[choice.node];
        !node.is_count()
            && node.value().is_some_and(|v| matches!(v.spelling, Spelling::Number { .. }))
    }

    fn span(&self, place: usize) -> Span {
        self.syntax.nodes[self.tape[place].node].span
    }

    /// How far a value is above its least, or below it.
    fn excess(&self, place: usize) -> Int {
        self.tape.get(place).map_or(0, |choice| choice.value - self.span(place).origin())
    }

    /// A value that can vary, and is neither a count nor a vertex.
    fn varies(&self, choice: &Choice) -> bool {
        let node = &self.syntax.nodes[choice.node];
        node.value().is_some() && !node.is_count() && node.span.len() > 1
    }

    pub(super) fn places(&self) -> Vec<usize> {
        (0..self.tape.len()).filter(|&place| self.varies(&self.tape[place])).collect()
    }

    /// Those places all together, and then for each name.
    pub(super) fn groups(&self) -> Vec<Vec<usize>> {
        let all = self.places();
        let mut by_node: BTreeMap<Id, Vec<usize>> = BTreeMap::new();
        all.iter().for_each(|&place| by_node.entry(self.tape[place].node).or_default().push(place));
        let all = (by_node.len() > 1).then_some(all);
        all.into_iter().chain(by_node.into_values()).collect()
    }

    /// Each two of the first few places, in order.
    pub(super) fn pairs(&self) -> Vec<(usize, usize)> {
        let mut places = self.places();
        if places.len() > FEW {
            places.retain(|&place| self.excess(place) != 0);
            places.truncate(if self.patience() > FEW * FEW / 2 { FEW } else { 3 });
        }
        let later = |index: usize| places[index + 1..].iter().copied();
        (0..places.len())
            .flat_map(|i| later(i).map(move |b| (i, b)))
            .map(|(i, b)| (places[i], b))
            .collect()
    }

    /// Gives many values their least at once, as most have no part in a failure.
    pub(super) fn zero_values(&mut self) -> Pass {
        for mut places in self.groups() {
            places.retain(|&place| self.excess(place) != 0);
            let zero = |this: &mut Self, places: &[usize]| {
                this.offer_values(places.iter().map(|&at| (at, 0)))
            };
            if places.len() > 1 && !zero(self, &places)? && places.len() > FEW {
                self.in_pieces(|_| places.len(), |this, piece| zero(this, &places[piece]))?;
            }
        }
        Ok(())
    }

    /// Closes the gaps between values, which keeps their order and their signs.
    pub(super) fn rank_values(&mut self) -> Pass {
        for places in self.groups() {
            let excesses: Vec<Int> = places.iter().map(|&place| self.excess(place)).collect();
            let mut sorted = excesses.clone();
            sorted.sort_unstable();
            sorted.dedup();
            let index = |excess: Int| sorted.partition_point(|&other| other < excess) as Int;
            let has_zero = sorted.contains(&0);
            for keeps_signs in [false, true] {
                let ranked = |excess: Int| match keeps_signs {
                    false => index(excess),
                    true => index(excess) - index(0) + Int::from(excess > 0 && !has_zero),
                };
                let moved =
                    places.iter().zip(&excesses).filter(|(place, _)| **place < self.tape.len());
                let changes: Vec<_> =
                    moved.map(|(&at, &e)| (at, self.span(at).origin() + ranked(e))).collect();
                if self.offer_values(changes)? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Finds the least distance below `distance` at which `edit` still fails, supposing that all
    /// above that one do. It costs three runs if there is none.
    fn descend(&mut self, distance: Int, edit: impl Fn(Int) -> Vec<(usize, Int)>) -> Pass {
        let base = self.tape.clone();
        let mut fails = |distance: Int| {
            let mut tape = base.clone();
            change(&mut tape, edit(distance));
            self.offer(&tape)
        };
        if distance <= 0 || fails(0)? {
            return Ok(());
        }
        let (mut passing, mut failing) = (0, distance);
        match () {
            () if distance > 4 && fails(distance / 2)? => failing /= 2,
            () if fails(distance - 1)? => {
                (passing, failing) = (if distance > 4 { distance / 2 } else { 0 }, distance - 1)
            }
            () => return Ok(()),
        }
        while failing - passing > 1 {
            // The number of digits is sought before the digits.
            let is_far = failing > 4 * (passing + 1);
            let middle = if is_far {
                (passing + 1).isqrt() * failing.isqrt()
            } else {
                passing.midpoint(failing)
            };
            let middle = middle.clamp(passing + 1, failing - 1);
            if fails(middle)? { failing = middle } else { passing = middle }
        }
        Ok(())
    }

    /// Moves values toward their least by the same amount, and others as `also` says.
    fn descend_together(
        &mut self,
        places: &[usize],
        also: impl Fn(Int) -> Vec<(usize, Int)>,
    ) -> Pass {
        if places.is_empty() || places.iter().any(|&place| place >= self.tape.len()) {
            return Ok(());
        }
        let excess = self.excess(places[0]);
        let values: Vec<_> = places.iter().map(|&place| (place, self.tape[place].value)).collect();
        self.descend(excess.abs(), |distance| {
            let step = excess - excess.signum() * distance;
            values.iter().map(|&(place, value)| (place, value - step)).chain(also(step)).collect()
        })
    }

    pub(super) fn lower_each(&mut self) -> Pass {
        let (mut place, mut misses) = (0, 0);
        while place < self.tape.len() && misses < self.patience() {
            let is_vertex = matches!(self.syntax.nodes[self.tape[place].node].kind, Kind::Edge);
            let excess = self.excess(place);
            if !is_vertex
                && excess != 0
                && self.syntax.nodes[self.tape[place].node].repeat().is_none()
            {
                let (gains, origin) = (self.gains, self.span(place).origin());
                for near in [0, 1, -1].into_iter().filter(|&near| rank(near) < rank(excess)) {
                    if self.offer_values([(place, origin + near)])? {
                        break;
                    }
                }
                if self.gains == gains {
                    if self.tape[place].value < 0 {
                        self.offer_values([(place, -self.tape[place].value)])?;
                    }
                    self.descend_together(&[place], |_| Vec::new())?;
                }
                misses = if self.gains > gains { 0 } else { misses + 1 };
            }
            place += 1;
        }
        Ok(())
    }

    /// Lowers values that must stay equal, in proportion, or the same distance apart.
    pub(super) fn lower_together(&mut self) -> Pass {
        let mut equals: BTreeMap<Int, Vec<usize>> = BTreeMap::new();
        for place in 0..self.tape.len() {
            if self.syntax.nodes[self.tape[place].node].value().is_some() && self.excess(place) != 0
            {
                equals.entry(self.tape[place].value).or_default().push(place);
            }
        }
        for places in equals.into_values().filter(|places| places.len() > 1).take(self.patience()) {
            self.descend_together(&places, |_| Vec::new())?;
        }
        for mut places in self.groups() {
            self.descend_together(&places, |_| Vec::new())?;
            places.retain(|&place| self.excess(place) != 0);
            self.descend_together(&places, |_| Vec::new())?;
            self.scale(&places)?;
        }
        for (a, b) in self.pairs() {
            if self.excess(a) != 0 {
                self.descend_together(&[a, b], |_| Vec::new())?;
            }
        }
        Ok(())
    }

    fn scale(&mut self, places: &[usize]) -> Pass {
        for divisor in [-1, 2, 3, 5] {
            while places.iter().all(|&place| place < self.tape.len()) {
                let scaled: Vec<_> =
                    places.iter().map(|&at| (at, self.tape[at].value / divisor)).collect();
                if !self.offer_values(scaled)? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Moves some of one number to a later one, which keeps their sum.
    pub(super) fn trade_values(&mut self) -> Pass {
        for (a, b) in self.pairs() {
            if b < self.tape.len() && self.is_number(&self.tape[a]) && self.is_number(&self.tape[b])
            {
                let value = self.tape[b].value;
                self.descend_together(&[a], |step| vec![(b, value + step)])?;
            }
        }
        Ok(())
    }

    /// Lowers a number with all the later ones at a bound, as a product that overflows needs.
    pub(super) fn lower_and_raise(&mut self) -> Pass {
        let mut places = self.places();
        places.retain(|&place| self.is_number(&self.tape[place]));
        for index in 0..places.len().saturating_sub(1).min(FEW) {
            if places[places.len() - 1] >= self.tape.len() || self.excess(places[index]) == 0 {
                continue;
            }
            let bound = |place: usize| match self.excess(place) {
                0 => self.tape[place].value,
                ..0 => self.span(place).low,
                _ => self.span(place).high,
            };
            let raised: Vec<_> = places[index + 1..].iter().map(|&at| (at, bound(at))).collect();
            self.descend_together(&places[index..=index], |_| raised.clone())?;
        }
        Ok(())
    }

    /// For a failure that comes and goes as a value falls, as one on a remainder does.
    pub(super) fn lower_unevenly(&mut self) -> Pass {
        let mut places = self.places();
        places.retain(|&place| rank(self.excess(place)) > 2);
        for place in places.into_iter().take(FEW / 2) {
            let excess = self.excess(place);
            let size = excess.abs();
            let digits = [size % 100, size % 1000, size / 10, size / 3, size - 2, size - 3];
            let smaller = (2..=10).chain(digits).filter(|&smaller| smaller < size);
            for smaller in
                smaller.map(|smaller| smaller * excess.signum()).chain([excess.signum() - excess])
            {
                let origin = self.tape.get(place).map_or(0, |choice| choice.value - excess);
                if self.offer_values([(place, origin + smaller)])? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Where no single step helps, tries the tiny inputs of this shape in order, and those of a
    /// shape one turn shorter.
    pub(super) fn try_all_tiny(&mut self) -> Pass {
        if self.places().len() > FEW {
            return Ok(());
        }
        self.for_each_count(|this, place| {
            let len = this.len_at(place);
            if !this.may_drop(place, 1) {
                return Ok(());
            }
            this.try_tiny_values(this.counted(place).without(len - 1..len, Mend::Renumber))
        })?;
        self.try_tiny_values(self.tape.clone())
    }

    fn try_tiny_values(&mut self, mut tape: Vec<Choice>) -> Pass {
        const MOST_RUNS: usize = 32;
        const MOST_REPLAYS: usize = 3000;
        let spans = |choice: &Choice| self.syntax.nodes[choice.node].span;
        let places: Vec<usize> =
            (0..tape.len()).filter(|&place| self.varies(&tape[place])).collect();
        let spans: Vec<Span> = places.iter().map(|&place| spans(&tape[place])).collect();
        let last_run = self.runs + MOST_RUNS;
        // The inputs of two values come before those of three, and so on.
        for width in 2..=5 {
            let mut digits = vec![0; places.len()];
            for _ in 0..MOST_REPLAYS / 4 {
                let values =
                    spans.iter().zip(&digits).map(|(span, &digit)| span.nth_simplest(digit));
                change(&mut tape, places.iter().copied().zip(values));
                if self.offer(&tape)? || self.runs >= last_run {
                    return Ok(());
                }
                let next =
                    (0..digits.len()).rfind(|&at| digits[at] + 1 < spans[at].len().min(width));
                let Some(next) = next else { break };
                digits[next] += 1;
                digits[next + 1..].fill(0);
            }
        }
        Ok(())
    }
}
