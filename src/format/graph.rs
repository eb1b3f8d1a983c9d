//! Checks the edges of a tree or a graph as they arrive.

use super::{
    distinct::Distinct,
    expr::Int,
    state::{Step, Stop},
    syntax::Graph,
};

/// Checking that a graph is connected or acyclic takes memory for each vertex.
pub const MOST_VERTICES: Int = 20_000_000;

/// Disjoint sets of the numbers up to some limit. A member holds its parent. A root holds minus
/// the number of its other members, so that memory is touched only for members that are used.
#[derive(Default)]
pub struct Groups(Vec<i32>);

impl Groups {
    pub fn new(last: usize) -> Self {
        Self(vec![0; last + 1])
    }

    pub fn root(&mut self, mut member: usize) -> usize {
        while let parent @ 1.. = self.0[member] {
            if let grandparent @ 1.. = self.0[parent as usize] {
                self.0[member] = grandparent;
            }
            member = self.0[member] as usize;
        }
        member
    }

    /// Puts the group of `a` under the root of `b`, and says whether they were apart.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            self.0[b] += self.0[a] - 1;
            self.0[a] = b as i32;
        }
        a != b
    }

    /// The same, but the larger group keeps its root, so that paths stay short.
    fn unite(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        if self.0[a] > self.0[b] { self.join(a, b) } else { self.join(b, a) }
    }
}

pub struct Edges<'a> {
    pub graph: &'a Graph,
    pub vertices: Int,
    pub count: Int,
    /// How many more edges may join vertices that are already connected.
    spare: Int,
    groups: Groups,
    pairs: Distinct,
    arcs: Vec<[u32; 2]>,
}

impl<'a> Edges<'a> {
    pub fn new(graph: &'a Graph, vertices: Int, count: Int, is_exact: bool) -> Step<Self> {
        let spare = count.saturating_sub(vertices).saturating_add(1);
        let most = if graph.connected || graph.acyclic { MOST_VERTICES } else { u32::MAX.into() };
        if !(0..=most).contains(&vertices) {
            return Err(Stop::Graph("the number of vertices is negative, or too large to check"));
        }
        if graph.connected && spare < 0 {
            return Err(Stop::Graph("the graph has too few edges to be connected"));
        }
        let groups = Groups::new(if graph.connected { vertices as usize } else { 0 });
        let pairs = Distinct::new(if graph.simple { count } else { 0 }, !is_exact);
        Ok(Self { graph, vertices, count, spare, groups, pairs, arcs: Vec::new() })
    }

    pub fn add(&mut self, edge: [Int; 2]) -> Step {
        if edge.iter().any(|vertex| !(1..=self.vertices).contains(vertex)) {
            return Err(Stop::Graph(OUTSIDE));
        }
        let [from, to] = edge.map(|vertex| vertex as u32);
        if from == to && (self.graph.simple || self.graph.acyclic) {
            return Err(Stop::Graph("this edge joins a vertex to itself"));
        }
        if self.graph.simple && !self.pairs.insert(pair(from, to)) {
            return Err(REPEATED);
        }
        if self.graph.connected && !self.groups.unite(from as usize, to as usize) {
            self.spare -= 1;
            if self.spare < 0 {
                let cause =
                    "this edge closes a cycle, so the edges cannot connect all the vertices";
                return Err(Stop::Graph(cause));
            }
        }
        if self.graph.acyclic {
            self.arcs.push([from, to]);
        }
        Ok(())
    }

    pub fn finish(mut self) -> Step {
        self.close_gaps();
        self.check_acyclic()?;
        if self.pairs.finish() { Ok(()) } else { Err(REPEATED) }
    }

    /// Renumbers the vertices if most have no edge, so that the check does not pay for those.
    fn close_gaps(&mut self) {
        if self.vertices > 8 * self.count {
            let mut used = self.arcs.as_flattened().to_vec();
            used.sort_unstable();
            for vertex in self.arcs.as_flattened_mut() {
                *vertex = used.partition_point(|other| other < vertex) as u32;
            }
        }
    }

    /// Takes away vertices that nothing leads to, which leaves only cycles.
    fn check_acyclic(&self) -> Step {
        const NONE: u32 = u32::MAX;
        let size = self.arcs.iter().flatten().max().map_or(0, |&last| last as usize + 1);
        let (mut incoming, mut first) = (vec![0_u32; size], vec![NONE; size]);
        let mut next = Vec::with_capacity(self.arcs.len());
        for (index, &[from, to]) in self.arcs.iter().enumerate() {
            incoming[to as usize] += 1;
            next.push(std::mem::replace(&mut first[from as usize], index as u32));
        }
        let mut free: Vec<usize> = (0..size).filter(|&vertex| incoming[vertex] == 0).collect();
        let mut left = self.arcs.len();
        while let Some(vertex) = free.pop() {
            let mut arc = first[vertex];
            while arc != NONE {
                let to = self.arcs[arc as usize][1] as usize;
                incoming[to] -= 1;
                if incoming[to] == 0 {
                    free.push(to);
                }
                (arc, left) = (next[arc as usize], left - 1);
            }
        }
        if left == 0 { Ok(()) } else { Err(Stop::Graph("the graph that ends here has a cycle")) }
    }
}

const REPEATED: Stop = Stop::Graph("an earlier edge joins the same vertices");
pub const OUTSIDE: &str = "a vertex of this edge is outside";

/// The same for an edge and its reverse.
pub fn pair(a: u32, b: u32) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}
