//! What held among the values of an array or the lines of a repetition: order, distinctness,
//! and being the edges of a tree or a graph.

use rustc_hash::FxHashSet;

use super::knob;
use super::record::Rows;

/// ` distinct`, ` sorted`, both or neither, as held in every list.
pub fn qualifiers<T: Ord + Clone>(lists: &[Vec<T>]) -> String {
    let pairs: usize = lists.iter().map(|list| list.len().saturating_sub(1)).sum();
    let is_distinct = |list: &Vec<T>| {
        let mut list = list.clone();
        list.sort_unstable();
        list.is_sorted_by(|a, b| a < b)
    };
    let distinct = pairs as i64 >= knob("DISTINCT", 2) && lists.iter().all(is_distinct);
    let rises = lists.iter().any(|list| list.first() != list.last());
    let sorted =
        pairs as i64 >= knob("SORTED", 2) && rises && lists.iter().all(|list| list.is_sorted());
    [(distinct, " distinct"), (sorted, " sorted")]
        .into_iter()
        .filter_map(|(held, word)| held.then_some(word))
        .collect()
}

/// What held in every one of some graphs.
#[derive(Clone, Copy)]
pub struct Graphs {
    pub simple: bool,
    pub connected: bool,
    /// Every edge goes from a lesser vertex to a greater one.
    pub ascending: bool,
    pub loops: bool,
}

/// Reads the first two numbers of each line as an edge. `None` if one is no vertex.
pub fn graphs(all: &[Rows], vertices: impl Fn(&Rows) -> Option<i64>) -> Option<Graphs> {
    let mut held = Graphs { simple: true, connected: true, ascending: true, loops: false };
    for rows in all {
        let n = vertices(rows)?;
        let mut edges = FxHashSet::default();
        for line in rows.lines {
            let vertex =
                |place: usize| line.tokens.get(place)?.number.filter(|v| (1..=n).contains(v));
            let (u, v) = (vertex(0)?, vertex(1)?);
            held.simple &= edges.insert((u.min(v) as usize, u.max(v) as usize)) && u != v;
            held.ascending &= u <= v;
            held.loops |= u == v;
        }
        held.connected &= n >= 1 && is_connected(n as usize, &edges);
    }
    Some(held)
}

fn is_connected(vertices: usize, edges: &FxHashSet<(usize, usize)>) -> bool {
    if edges.len() + 1 < vertices {
        return false;
    }
    let mut parent: Vec<usize> = (0..=vertices).collect();
    let mut components = vertices;
    for &(u, v) in edges {
        let [u, v] = [u, v].map(|mut vertex| {
            while parent[vertex] != vertex {
                parent[vertex] = parent[parent[vertex]];
                vertex = parent[vertex];
            }
            vertex
        });
        components -= usize::from(u != v);
        parent[u] = v;
    }
    components == 1
}
