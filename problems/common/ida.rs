//! IDA* for sliding puzzles: depth-first searches under a rising bound on moves made plus moves
//! still needed, which the walking distance estimates.
//!
//! Constraints: `SIDE` is 3 or 4. A board lists its cells row by row, with tiles numbered from 0
//! and the blank highest, so the goal reads `0, 1, 2, ...`.
//! Cost: time exponential in the estimate's error; memory for one path.

use super::grid::Move;
use super::walking_distance::{Pattern, WalkingDistance};

#[derive(Clone, Copy)]
struct Node {
    /// A nibble for each cell. The blank's is 0.
    tiles: u64,
    blank: u8,
    depth: u8,
    rows: Pattern,
    columns: Pattern,
}

pub struct Solver<const SIDE: usize> {
    table: WalkingDistance<SIDE>,
    /// A node costs its depth plus this many times its estimate.
    weight: usize,
    max_moves: usize,
    bound: usize,
    /// The least cost that went over `bound`.
    next_bound: usize,
    /// Last move first: it is written as the recursion unwinds.
    path: Vec<Move>,
}

impl<const SIDE: usize> Solver<SIDE> {
    /// Finds shortest paths.
    pub fn shortest() -> Self {
        Self {
            table: WalkingDistance::build(),
            weight: 1,
            max_moves: usize::from(u8::MAX),
            bound: 0,
            next_bound: 0,
            path: Vec::new(),
        }
    }

    /// Finds any path of at most `max_moves`. Counting the estimate for more than it is steers
    /// the search towards the goal, and so ends it far sooner.
    pub fn within(max_moves: usize) -> Self {
        Self { weight: 3, max_moves, ..Self::shortest() }
    }

    /// The moves for a board, which must have a path within the limit.
    pub fn solve(&mut self, cells: &[u8]) -> Vec<Move> {
        let root = self.root(cells);
        self.next_bound = self.estimate(root) * self.weight;
        let mut solved = self.estimate(root) == 0;
        while !solved {
            assert!(self.next_bound < usize::MAX, "no path within the limit");
            self.bound = std::mem::replace(&mut self.next_bound, usize::MAX);
            solved = self.expand(root, None);
        }
        self.path.drain(..).rev().collect()
    }

    fn root(&self, cells: &[u8]) -> Node {
        let blank = cells.iter().position(|&tile| usize::from(tile) == SIDE * SIDE - 1);
        let blank = blank.expect("a board has a blank");
        let tiles = (0..SIDE * SIDE)
            .filter(|&cell| cell != blank)
            .map(|cell| (cell, usize::from(cells[cell])));
        Node {
            tiles: tiles.clone().map(|(cell, tile)| (tile as u64) << (4 * cell)).sum(),
            blank: blank as u8,
            depth: 0,
            rows: self.table.pattern(tiles.clone().map(|(cell, tile)| (cell / SIDE, tile / SIDE))),
            columns: self.table.pattern(tiles.map(|(cell, tile)| (cell % SIDE, tile % SIDE))),
        }
    }

    #[inline(always)]
    fn estimate(&self, node: Node) -> usize {
        self.table.distance(node.rows) + self.table.distance(node.columns)
    }

    /// Whether the goal lies below `node`, within the bound.
    fn expand(&mut self, node: Node, last: Option<Move>) -> bool {
        // Written out, so that each move compiles to code of its own.
        self.try_move(node, last, Move::Down)
            || self.try_move(node, last, Move::Left)
            || self.try_move(node, last, Move::Right)
            || self.try_move(node, last, Move::Up)
    }

    #[inline(always)]
    fn try_move(&mut self, node: Node, last: Option<Move>, step: Move) -> bool {
        if last == Some(step.opposite()) {
            return false;
        }
        let Some(child) = self.child(node, step) else {
            return false;
        };
        let (depth, estimate) = (usize::from(child.depth), self.estimate(child));
        // This cut uses the true lower bound, so it loses no path within the limit.
        if depth + estimate > self.max_moves {
            return false;
        }
        let cost = depth + estimate * self.weight;
        if cost > self.bound {
            self.next_bound = self.next_bound.min(cost);
            return false;
        }
        let solved = estimate == 0 || self.expand(child, Some(step));
        if solved {
            self.path.push(step);
        }
        solved
    }

    #[inline(always)]
    fn child(&self, mut node: Node, step: Move) -> Option<Node> {
        let destination = step.destination(usize::from(node.blank), SIDE)?;
        let tile = (node.tiles >> (4 * destination)) & 0xf;
        node.tiles ^= (tile << (4 * destination)) | (tile << (4 * node.blank));
        node.blank = destination as u8;
        node.depth += 1;
        let forward = matches!(step, Move::Down | Move::Right);
        if matches!(step, Move::Down | Move::Up) {
            node.rows = self.table.after(node.rows, forward, tile as usize / SIDE);
        } else {
            node.columns = self.table.after(node.columns, forward, tile as usize % SIDE);
        }
        Some(node)
    }
}
