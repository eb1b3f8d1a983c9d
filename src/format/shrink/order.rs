//! The passes that put an input in its simplest order, so that every start ends the same way.

use super::{Pass, Shrinker, rank, ranks, values::FEW};
use crate::format::{
    expr::Int,
    tape::{Run, sort_edges},
    walk::Choice,
};

impl Shrinker<'_, '_> {
    /// Swaps two values, or else all of the one for all of the other.
    pub(super) fn swap_values(&mut self) -> Pass {
        for (a, b) in self.pairs() {
            let Some([x, y]) = self.tape.get(b).map(|later| [self.tape[a].value, later.value])
            else {
                break;
            };
            if rank(y) >= rank(x) {
                continue;
            }
            let places = self.places().into_iter().map(|place| (place, self.tape[place].value));
            let swapped = places.filter(|&(_, v)| v == x || v == y).map(|(at, v)| (at, x + y - v));
            if !self.offer_values(swapped.collect::<Vec<_>>())? {
                self.offer_values([(a, y), (b, x)])?;
            }
        }
        Ok(())
    }

    /// Sorts the rows that are too long for `swap_turns`.
    pub(super) fn sort_turns(&mut self) -> Pass {
        for run in self.runs_where(|_| true).into_iter().filter(|run| run.len() > FEW).take(FEW) {
            let (mut tape, mut order) = (self.tape.clone(), Vec::from_iter(0..run.len()));
            order.sort_by(|&a, &b| ranks(&tape[run.turn(a)]).cmp(ranks(&tape[run.turn(b)])));
            run.reorder(&mut tape, order.into_iter());
            if self.offer(&tape)? {
                break;
            }
        }
        Ok(())
    }

    /// Reverses a row, turns it round by one, or swaps two of its turns.
    pub(super) fn swap_turns(&mut self) -> Pass {
        let length = self.tape.len();
        for run in self.runs_where(|_| true).into_iter().filter(|run| run.len() <= FEW).take(FEW) {
            let len = run.len();
            let turned = [
                (0..len).rev().collect(),
                (1..len).chain([0]).collect(),
                (0..len).map(|at| (at + len - 1) % len).collect(),
            ];
            for order in turned.into_iter().chain(swaps(len)) {
                let mut tape = self.tape.clone();
                run.reorder(&mut tape, order.into_iter());
                // The turns may differ in length, and then the runs have moved.
                if self.offer(&tape)? || self.tape.len() != length {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn runs_where(&self, wanted: impl Fn(usize) -> bool) -> Vec<Run> {
        Run::all(self.syntax, &self.tape, 0..self.tape.len(), wanted)
    }

    fn graphs(&self) -> Vec<Run> {
        self.runs_where(|id| self.syntax.nodes[id].graph().is_some())
    }

    /// Numbers the vertices outwards from one of them, and sorts the edges.
    pub(super) fn tidy_graphs(&mut self) -> Pass {
        self.for_each_count(|this, place| {
            let counted = this.counted(place);
            let Some((run, _)) = counted.graphs.first() else { return Ok(()) };
            let mut neighbours = vec![Vec::new(); counted.len];
            for at in run.edges() {
                let [a, b] = [at, at + 1].map(|at| this.tape[at].value as usize - 1);
                neighbours[a].push(b);
                neighbours[b].push(a);
            }
            let degrees: Vec<usize> = neighbours.iter().map(Vec::len).collect();
            neighbours
                .iter_mut()
                .for_each(|all| all.sort_by_key(|&next| std::cmp::Reverse(degrees[next])));
            let roots = 0..if counted.len <= FEW { counted.len } else { 1 };
            let orders =
                roots.map(|root| outwards(&neighbours, root)).chain([(0..counted.len).collect()]);
            let mut tapes: Vec<Vec<Choice>> =
                orders.map(|order| counted.renumbered(&order, true)).collect();
            tapes.sort_by(|a, b| ranks(a).cmp(ranks(b)));
            this.offer_any(tapes)
        })
    }

    fn offer_any(&mut self, tapes: impl IntoIterator<Item = Vec<Choice>>) -> Pass {
        for tape in tapes {
            if self.offer(&tape)? {
                break;
            }
        }
        Ok(())
    }

    /// Swaps the numbers of two vertices or elements, in everything that refers to them.
    pub(super) fn relabel(&mut self) -> Pass {
        self.for_each_count(|this, place| {
            let counted = this.counted(place);
            if counted.len > FEW || !(counted.has_references() || counted.rows.len() > 1) {
                return Ok(());
            }
            let mut tapes: Vec<Vec<Choice>> = swaps(counted.len)
                .flat_map(|order| [true, false].map(|tidy| counted.renumbered(&order, tidy)))
                .collect();
            tapes.sort_by(|a, b| ranks(a).cmp(ranks(b)));
            this.offer_any(tapes)
        })
    }

    /// Turns an edge round, or moves one of its ends to a lower vertex.
    pub(super) fn rewire(&mut self) -> Pass {
        for run in self.graphs().into_iter().filter(|run| run.len() <= FEW).take(1) {
            let mut tapes = Vec::new();
            for at in run.edges() {
                let [a, b] = [at, at + 1].map(|at| self.tape[at].value);
                let lower = |vertex: Int| 1..vertex.min(FEW as Int);
                let moved = lower(a).map(|a| [a, b]).chain(lower(b).map(|b| [a, b]));
                for [a, b] in moved.chain([[b, a], [a, b]]) {
                    let mut tape = self.tape.clone();
                    (tape[at].value, tape[at + 1].value) = (a, b);
                    sort_edges(&mut tape, &run, false);
                    tapes.push(tape);
                }
            }
            self.offer_any(tapes)?;
        }
        Ok(())
    }
}

/// Each order of `len` things in which two have changed places.
fn swaps(len: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..len).flat_map(move |a| {
        (a + 1..len).map(move |b| {
            let mut order: Vec<usize> = (0..len).collect();
            order.swap(a, b);
            order
        })
    })
}

/// The vertices in breadth-first order, and then those of the other components.
fn outwards(neighbours: &[Vec<usize>], root: usize) -> Vec<usize> {
    let mut is_seen = vec![false; neighbours.len()];
    let mut is_new = |vertex: &usize| !std::mem::replace(&mut is_seen[*vertex], true);
    let (mut order, mut visited) = (Vec::new(), 0);
    let joined = (0..neighbours.len()).filter(|&vertex| !neighbours[vertex].is_empty());
    for start in [root].into_iter().chain(joined).chain(0..neighbours.len()) {
        order.extend(Some(start).filter(&mut is_new));
        while let Some(&vertex) = order.get(visited) {
            order.extend(neighbours[vertex].iter().copied().filter(&mut is_new));
            visited += 1;
        }
    }
    order
}
