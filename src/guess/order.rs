//! What held among the values of an array or the lines of a repetition: order, distinctness,
//! and being the edges of a tree or a graph.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::record::Rows;
use super::text::Token;

/// How many pairs of neighbours the lists have. Few pairs are in order, or differ, by chance.
fn neighbours<T>(lists: &[Vec<T>]) -> usize {
    lists.iter().map(|list| list.len().saturating_sub(1)).sum()
}

fn differ<T: Hash + Eq>(items: impl IntoIterator<Item = T>) -> bool {
    let mut seen = FxHashSet::default();
    items.into_iter().all(|item| seen.insert(item))
}

/// ` distinct`, ` sorted`, both or neither, as held in every list. One of several values on a
/// line needs more evidence than a value that is alone.
pub fn qualifiers(lists: &[Vec<Token>], is_alone: bool) -> String {
    let is_sorted = |list: &Vec<Token>| {
        list.iter().all(|token| token.number.is_some()) && list.is_sorted_by_key(|it| it.number)
    };
    let rises = |list: &Vec<Token>| list.iter().any(|token| token.text != list[0].text);
    let pairs = neighbours(lists);
    let (for_sorted, for_distinct) = if is_alone { (2, 2) } else { (3, 5) };
    let sorted = pairs >= for_sorted && lists.iter().all(is_sorted) && lists.iter().any(rises);
    let distinct = (sorted || pairs >= for_distinct)
        && lists.iter().all(|list| differ(list.iter().map(|token| token.text)));
    let words = [(distinct, " distinct"), (sorted, " sorted")];
    words.into_iter().filter_map(|(held, word)| held.then_some(word)).collect()
}

/// Whether no line came twice in one match of a repetition.
pub fn rows_differ(all: &[Rows]) -> bool {
    let pairs: usize = all.iter().map(|rows| rows.rounds.saturating_sub(1)).sum();
    let lines_differ = |rows: &Rows| {
        differ(rows.lines.iter().map(|line| Vec::from_iter(line.tokens.iter().map(|it| it.text))))
    };
    pairs >= 2 && all.iter().all(lines_differ)
}

/// Whether each value is from 1 to its own place, as the parents of a tree's vertices are.
pub fn are_parents(lists: &[Vec<Token>]) -> bool {
    let is_parent =
        |(token, place): (&Token, i64)| token.number.is_some_and(|it| (1..=place).contains(&it));
    neighbours(lists) >= 2 && lists.iter().all(|list| list.iter().zip(1..).all(is_parent))
}

/// What held in every one of some graphs.
#[derive(Clone, Copy)]
pub struct Graphs {
    pub simple: bool,
    pub connected: bool,
    /// Every edge goes from a lesser vertex to a greater one.
    pub ascending: bool,
    pub loops: bool,
    /// Some edge ends at the last vertex.
    pub reaches_last: bool,
}

/// Reads the first two numbers of each line as an edge. `None` if one is no vertex.
pub fn graphs(all: &[Rows], vertices: impl Fn(&Rows) -> Option<i64>) -> Option<Graphs> {
    let mut held = Graphs {
        simple: true,
        connected: true,
        ascending: true,
        loops: false,
        reaches_last: false,
    };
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
            held.reaches_last |= u.max(v) == n;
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
