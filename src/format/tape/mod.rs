//! Edits of a tape that keep its meaning: taking away some of what a count counts, or
//! renumbering it, in every array, index and graph that the count governs.

mod replay;

use std::ops::Range;

use rustc_hash::FxHashSet;

pub use replay::replay;

use super::{
    expr::{Expr, Id, Int, Op},
    graph::{Groups, pair},
    syntax::{Graph, Role, Syntax},
    walk::Choice,
};

pub fn change(tape: &mut [Choice], changes: impl IntoIterator<Item = (usize, Int)>) {
    for (place, value) in changes {
        // An earlier gain of the same pass may have shortened the tape.
        if let Some(choice) = tape.get_mut(place) {
            choice.value = value;
        }
    }
}

/// One walk through a repeat.
pub struct Run {
    pub repeat: Id,
    /// Where each turn starts on the tape, and where the last ends.
    starts: Vec<usize>,
}

impl Run {
    /// Every run in this part of the tape of a repeat that is `wanted`.
    pub fn all(
        syntax: &Syntax,
        tape: &[Choice],
        part: Range<usize>,
        wanted: impl Fn(Id) -> bool,
    ) -> Vec<Self> {
        let is_wanted: Vec<bool> = (0..syntax.nodes.len())
            .map(|id| id > 0 && syntax.nodes[id].repeat().is_some() && wanted(id))
            .collect();
        let opens = |&place: &usize| {
            is_wanted[tape[place].node] && !syntax.contains(tape[place].node, tape[place - 1].node)
        };
        let runs = part.filter(opens).map(|first| {
            let repeat = tape[first].node;
            let end = first
                + tape[first..].iter().take_while(|c| syntax.contains(repeat, c.node)).count();
            let starts = (first..end).filter(|&place| tape[place].node == repeat).chain([end]);
            Self { repeat, starts: starts.collect() }
        });
        runs.collect()
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn places(&self, turns: Range<usize>) -> Range<usize> {
        self.starts[turns.start.min(self.len())]..self.starts[turns.end.min(self.len())]
    }

    pub fn turn(&self, turn: usize) -> Range<usize> {
        self.places(turn..turn + 1)
    }

    /// The place of each edge's first vertex, if it is a graph's. The second follows it.
    pub fn edges(&self) -> impl Iterator<Item = usize> {
        self.starts[..self.len()].iter().map(|start| start + 1)
    }

    pub fn reorder(&self, tape: &mut [Choice], turns: impl Iterator<Item = usize>) {
        let moved: Vec<Choice> = turns.flat_map(|turn| &tape[self.turn(turn)]).copied().collect();
        tape[self.places(0..self.len())].copy_from_slice(&moved);
    }
}

/// What becomes of the references to things that are taken away.
#[derive(Clone, Copy, PartialEq)]
pub enum Mend {
    /// Indices keep pointing at the same things, and a vertex merges into a neighbour.
    Renumber,
    /// An index of something taken away becomes what that pointed at, as with parents. The edge
    /// along which a vertex merges stays, as a loop.
    Follow,
    /// Values stay as they are, and a vertex takes its edges with it.
    Nothing,
}

/// A count on a tape, with all that it governs.
pub struct Counted<'a> {
    syntax: &'a Syntax,
    tape: &'a [Choice],
    place: usize,
    pub len: usize,
    pub rows: Vec<Run>,
    /// The graphs whose vertices it counts.
    pub graphs: Vec<(Run, &'a Graph)>,
    /// The places of values that it bounds, each with the value that means "the first".
    indices: Vec<(usize, Int)>,
}

impl<'a> Counted<'a> {
    pub fn at(syntax: &'a Syntax, tape: &'a [Choice], place: usize) -> Self {
        let Choice { node: count, value } = tape[place];
        let owner = syntax.nodes[count].owner;
        let in_scope =
            |choice: &&Choice| choice.node > count && syntax.contains(owner, choice.node);
        let scope = place + 1..place + 1 + tape[place + 1..].iter().take_while(in_scope).count();
        let counts = |id: Id| syntax.nodes[id].repeat().is_some_and(|r| r.count.names(count));
        let graph = |id: Id| syntax.nodes[id].graph().filter(|g| g.vertices == Expr::Node(count));
        let rows = Run::all(syntax, tape, scope.clone(), |id| counts(id) && graph(id).is_none());
        let graphs = Run::all(syntax, tape, scope.clone(), |id| graph(id).is_some());
        let graphs =
            graphs.into_iter().filter_map(|run| graph(run.repeat).map(|g| (run, g))).collect();
        let firsts: Vec<Option<Int>> = (syntax.nodes.iter())
            .map(|node| {
                let value = node.value()?;
                let is_index =
                    !node.is_count() && value.high.nodes().any(|id| id == count || counts(id));
                is_index.then_some(Int::from(node.span.low != 0 || value.high == Expr::Node(count)))
            })
            .collect();
        let indices = scope.filter_map(|place| Some((place, firsts[tape[place].node]?))).collect();
        Self { syntax, tape, place, len: value.max(0) as usize, rows, graphs, indices }
    }

    pub fn has_references(&self) -> bool {
        !(self.indices.is_empty() && self.graphs.is_empty())
    }

    /// The turns of a row that belong to some of the things counted. `a[n-1]` has none for the
    /// first, and `a[2*n]` has two for each.
    pub fn turns(&self, row: &Run, things: Range<usize>) -> Range<usize> {
        let count = self.syntax.nodes[row.repeat].repeat().map(|repeat| &repeat.count);
        if let Some(Expr::Binary(Op::Mul, _)) = count {
            let each = row.len() / self.len.max(1);
            return things.start * each..things.end * each;
        }
        let start = things.start.saturating_sub(self.len.saturating_sub(row.len()));
        start..start + things.len()
    }

    /// The tape without some of the things counted, which are numbered from 0.
    pub fn without(&self, things: Range<usize>, mend: Mend) -> Vec<Choice> {
        let mut tape = self.tape.to_vec();
        let mut kept = vec![true; tape.len()];
        tape[self.place].value -= things.len() as Int;
        for row in &self.rows {
            kept[row.places(self.turns(row, things.clone()))].fill(false);
        }
        if mend != Mend::Nothing {
            self.mend_indices(&mut tape, &kept, &things, mend);
        }
        for (run, graph) in &self.graphs {
            self.remove_vertices(&mut tape, &mut kept, (run, graph), &things, mend);
        }
        let mut kept = kept.into_iter();
        tape.retain(|_| kept.next() == Some(true));
        tape
    }

    /// The tape in which some of the things counted come twice.
    pub fn with_copies(&self, things: Range<usize>) -> Vec<Choice> {
        let mut tape = self.tape.to_vec();
        tape[self.place].value += things.len() as Int;
        for row in self.rows.iter().rev() {
            let places = row.places(self.turns(row, things.clone()));
            tape.splice(places.end..places.end, self.tape[places].iter().copied());
        }
        tape
    }

    fn mend_indices(&self, tape: &mut [Choice], kept: &[bool], things: &Range<usize>, mend: Mend) {
        let gone = things.start as Int..things.end as Int;
        let lost = self.indices.iter().filter(|(place, _)| !kept[*place]);
        let mut lost: Vec<(Id, Int)> =
            lost.map(|&(at, _)| (tape[at].node, tape[at].value)).collect();
        if mend == Mend::Renumber {
            lost.sort_unstable();
        }
        for &(place, first) in self.indices.iter().filter(|(place, _)| kept[*place]) {
            let Choice { node: id, mut value } = tape[place];
            let node = &self.syntax.nodes[id];
            let is_permutation = node.value().is_some_and(|value| value.distinct)
                && self.rows.iter().any(|row| row.repeat == node.owner);
            if mend == Mend::Renumber && is_permutation {
                let below = |value| lost.partition_point(|&other| other < (id, value)) as Int;
                tape[place].value -= below(value) - below(Int::MIN);
                continue;
            }
            if mend == Mend::Follow && value - first == gone.start {
                value =
                    lost.iter().find(|(other, _)| *other == id).map_or(value, |&(_, next)| next);
            }
            // The start of a range moves on to what follows, and its end back to what came before.
            let neighbour = gone.start - Int::from(node.role != Role::Floor);
            tape[place].value = match value - first {
                index if index >= gone.end => value - things.len() as Int,
                index if index >= gone.start => neighbour + first,
                _ => value,
            };
        }
    }

    fn remove_vertices(
        &self,
        tape: &mut [Choice],
        kept: &mut [bool],
        (run, graph): (&Run, &Graph),
        things: &Range<usize>,
        mend: Mend,
    ) {
        let is_gone = |vertex: usize| things.contains(&(vertex - 1));
        let ends = |place: usize| [place, place + 1].map(|at| self.tape[at].value as usize);
        let mut groups = Groups::new(self.len);
        let mut merged = vec![false; run.len()];
        if mend != Mend::Nothing {
            for (turn, place) in run.edges().enumerate() {
                let [a, b] = ends(place).map(|vertex| groups.root(vertex));
                merged[turn] =
                    (is_gone(b) && groups.join(b, a)) || (is_gone(a) && groups.join(a, b));
            }
        }
        let (mut pairs, mut dropped) = (FxHashSet::default(), 0);
        for (turn, place) in run.edges().enumerate() {
            let [a, b] = ends(place).map(|vertex| groups.root(vertex));
            let is_illegal = (a == b && (graph.simple || graph.acyclic))
                || (graph.simple && !pairs.insert(pair(a as u32, b as u32)));
            if (merged[turn] && mend == Mend::Renumber) || is_gone(a) || is_gone(b) || is_illegal {
                kept[run.turn(turn)].fill(false);
                dropped += 1;
            }
            let renumber = |v: usize| (if v > things.end { v - things.len() } else { v }) as Int;
            change(tape, [(place, renumber(a)), (place + 1, renumber(b))]);
        }
        if let Some(Expr::Node(edges)) = self.syntax.nodes[run.repeat].repeat().map(|r| &r.count)
            && *edges != tape[self.place].node
            && let Some(count) = tape[..run.starts[0]].iter_mut().rfind(|c| c.node == *edges)
        {
            count.value -= dropped;
        }
    }

    /// The tape in which thing `order[k]` has become thing `k`, and edges are sorted if `tidy`.
    pub fn renumbered(&self, order: &[usize], tidy: bool) -> Vec<Choice> {
        let mut tape = self.tape.to_vec();
        let mut numbers = vec![0; order.len()];
        order.iter().enumerate().for_each(|(new, &old)| numbers[old] = new as Int);
        let edges = self.graphs.iter().flat_map(|(run, _)| run.edges());
        let vertices = edges.flat_map(|place| [(place, 1), (place + 1, 1)]);
        for (place, first) in vertices.chain(self.indices.iter().copied()) {
            let index = usize::try_from(tape[place].value - first).ok();
            if let Some(number) = index.and_then(|index| numbers.get(index)) {
                tape[place].value = number + first;
            }
        }
        for row in self.rows.iter().rev().filter(|row| row.len() == self.len) {
            row.reorder(&mut tape, order.iter().copied());
        }
        if tidy {
            self.graphs.iter().for_each(|(run, graph)| sort_edges(&mut tape, run, !graph.acyclic));
        }
        tape
    }
}

/// Sorts a graph's edges, after putting the lower vertex of each first if `may_turn`.
pub fn sort_edges(tape: &mut [Choice], run: &Run, may_turn: bool) {
    for place in run.edges() {
        if may_turn && tape[place].value > tape[place + 1].value {
            tape.swap(place, place + 1);
        }
    }
    let mut turns: Vec<usize> = (0..run.len()).collect();
    turns.sort_by_key(|&turn| [1, 2].map(|end| tape[run.starts[turn] + end].value));
    run.reorder(tape, turns.into_iter());
}
