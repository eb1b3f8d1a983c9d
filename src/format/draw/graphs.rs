//! Random trees and graphs, in the shapes that break solutions.

use rustc_hash::FxHashSet;

use super::{
    rows::{Look, Row},
    values::Dice,
};
use crate::format::{
    expr::Span,
    graph::{Edges, pair},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outline {
    Random,
    Path,
    Star,
    Binary,
    /// Each vertex hangs from one of the last few.
    Deep,
    /// A path with a star at its end.
    Broom,
    /// A path with a leaf at each vertex.
    Caterpillar,
}

impl Outline {
    pub fn any(dice: &mut Dice) -> Self {
        use Outline::*;
        dice.random.pick(&[
            Random,
            Random,
            Random,
            Path,
            Star,
            Binary,
            Deep,
            Deep,
            Broom,
            Caterpillar,
        ])
    }

    /// Vertices count from 0 here.
    fn parent(self, dice: &mut Dice, vertex: usize, vertices: usize) -> usize {
        match self {
            Self::Random => dice.random.below(vertex),
            Self::Path => vertex - 1,
            Self::Star => 0,
            Self::Binary => (vertex - 1) / 2,
            Self::Deep => vertex - 1 - dice.random.below(vertex.min(3)),
            Self::Broom => (vertex - 1).min(vertices / 2),
            Self::Caterpillar => (vertex - 1) & !1,
        }
    }
}

/// None if there is no such graph. A `tidy` one keeps its vertices and edges in order.
pub fn draw(
    dice: &mut Dice,
    wanted: &Edges,
    outline: Outline,
    tidy: bool,
) -> Option<Vec<[u32; 2]>> {
    let (graph, count) = (wanted.graph, wanted.count as usize);
    // The edges can touch no more vertices than this, however many there are.
    let mut used = wanted.vertices.min(2 * wanted.count) as usize;
    let has_loops = !graph.simple && !graph.acyclic;
    let holds = |n: usize| if graph.simple { n * n.saturating_sub(1) / 2 >= count } else { n > 1 };
    if !(holds(used) || (has_loops && used == 1)) {
        return None;
    }
    let is_spanned = graph.connected || outline != Outline::Random;
    if !is_spanned && count < 100 && dice.one_in(4) && holds(used - 1) {
        used -= 1;
    }
    let spanned = if is_spanned { used.min(count + 1) } else { 0 };
    let mut edges: Vec<[u32; 2]> = Vec::with_capacity(count);
    edges.extend((1..spanned).map(|to| [outline.parent(dice, to, spanned) as u32, to as u32]));
    if edges.len() < count && graph.simple {
        add_new_edges(dice, &mut edges, used, count);
    }
    while edges.len() < count {
        let [from, to] = [(); 2].map(|()| dice.random.below(used) as u32);
        if from != to || has_loops {
            edges.push([from.min(to), from.max(to)]);
        }
    }
    let mut labels: Vec<u32> = (1..=used as u32).collect();
    if !tidy {
        let row = Row::distinct(dice, Look::RANDOM, Span::new(1, wanted.vertices), used);
        labels.iter_mut().enumerate().for_each(|(index, label)| *label = row.get(index) as u32);
    }
    for (index, edge) in edges.iter_mut().enumerate() {
        *edge = edge.map(|vertex| labels[vertex as usize]);
        let is_free = !graph.acyclic && (!tidy || index + 1 >= spanned);
        if is_free && dice.one_in(2) {
            edge.reverse();
        }
    }
    if !tidy {
        dice.random.shuffle(&mut edges);
    }
    Some(edges)
}

/// Fills a simple graph up to `count` edges, each from the lower vertex to the higher.
fn add_new_edges(dice: &mut Dice, edges: &mut Vec<[u32; 2]>, vertices: usize, count: usize) {
    let mut taken = FxHashSet::with_capacity_and_hasher(count, Default::default());
    taken.extend(edges.iter().map(|&[from, to]| pair(from, to)));
    if vertices * vertices / 4 <= count {
        let all = (0..vertices as u32).flat_map(|to| (0..to).map(move |from| [from, to]));
        let mut free: Vec<_> = all.filter(|&[from, to]| !taken.contains(&pair(from, to))).collect();
        dice.random.shuffle(&mut free);
        edges.extend(&free[..count - edges.len()]);
    }
    while edges.len() < count {
        let [from, to] = [(); 2].map(|()| dice.random.below(vertices) as u32);
        if from != to && taken.insert(pair(from, to)) {
            edges.push([from.min(to), from.max(to)]);
        }
    }
}
