//! What a walk knows so far, and why one stops.

use super::{
    distinct::Distinct,
    expr::{Expr, Id, Int, Span},
    syntax::{MOST_SUMS, Spelling, Syntax, Value},
};

/// The text for it is made only if a user will see it: most stops are dead ends of a search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    Outside(Id),
    Repeated(Id),
    Unsorted(Id),
    Rule(usize),
    NegativeCount(Id),
    Graph(&'static str),
    /// The next word of the text is not what this node takes.
    Unexpected(Id),
    WordLength(Id),
    LongLine,
    LongInput,
    NoBranch,
    /// The choices so far lead to no valid input.
    DeadEnd,
    TooLarge,
}

pub type Step<T = ()> = Result<T, Stop>;

pub struct State<'a> {
    pub syntax: &'a Syntax,
    /// The latest value of each node. That of a repeat is its turn, from 1.
    pub values: Vec<Int>,
    /// The number of turns of each repeat.
    pub counts: Vec<Int>,
    pub sums: [Int; MOST_SUMS],
    /// The values so far of each distinct node, by their low 64 bits.
    taken: Vec<Option<Distinct>>,
    /// Whether a repeat among very many distinct values must be noticed where it stands.
    pub is_exact: bool,
}

impl<'a> State<'a> {
    pub fn new(syntax: &'a Syntax) -> Self {
        let zeros = vec![0; syntax.nodes.len()];
        Self {
            syntax,
            values: zeros.clone(),
            counts: zeros,
            sums: [0; MOST_SUMS],
            taken: Vec::new(),
            is_exact: false,
        }
    }

    #[inline]
    pub fn evaluate(&self, expr: &Expr) -> Int {
        match expr {
            Expr::Number(number) => *number,
            Expr::Node(id) => self.values[*id],
            _ => self.evaluate_compound(expr),
        }
    }

    fn evaluate_compound(&self, expr: &Expr) -> Int {
        match expr {
            Expr::Listed(id, table) => table[self.values[*id] as usize],
            Expr::Sum(index) => self.sums[*index],
            Expr::Binary(op, sides) => op.apply(self.evaluate(&sides.0), self.evaluate(&sides.1)),
            _ => self.evaluate(expr),
        }
    }

    /// The turn of the repeat around a node, from 1.
    pub fn turn(&self, id: Id) -> Int {
        self.values[self.syntax.nodes[id].owner]
    }

    pub fn turns(&self, id: Id) -> Int {
        self.counts[self.syntax.nodes[id].owner]
    }

    #[inline]
    pub fn bounds(&self, value: &Value) -> Span {
        let low = self.evaluate(&value.low);
        Span::new(low, self.evaluate(&value.high)).and(Span::of_64_bits(low))
    }

    /// The bounds, less what the value's place among its neighbours rules out.
    #[inline]
    pub fn room(&self, id: Id, value: &Value) -> Span {
        let mut room = self.bounds(value);
        if value.sorted {
            if self.turn(id) > 1 {
                room.low = room.low.max(self.values[id] + Int::from(value.distinct));
            }
            if value.distinct && value.steady {
                room.high -= self.turns(id) - self.turn(id);
            }
        }
        // A space at either end of a line could not be seen.
        if matches!(&value.spelling, Spelling::Letter(letters) if letters.last() == Some(&b' '))
            && self.is_outer_letter(id)
        {
            room.high -= 1;
        }
        room
    }

    fn is_outer_letter(&self, id: Id) -> bool {
        let part = self.syntax.nodes[id].owner;
        let word = self.syntax.nodes[part].parent;
        let others = self.syntax.children(word).filter(|&other| other != part);
        let mut written = others.filter(|&other| {
            self.syntax.nodes[other].repeat().is_some_and(|repeat| {
                // The length of the last part may not have been chosen yet.
                repeat.count.nodes().all(|id| id < part) && self.evaluate(&repeat.count) > 0
            })
        });
        match () {
            () if self.turn(id) == 1 && written.next().is_none_or(|first| first > part) => true,
            () => self.turn(id) == self.turns(id) && written.all(|other| other < part),
        }
    }

    pub fn is_taken(&self, id: Id, choice: Int) -> bool {
        self.turn(id) > 1
            && matches!(self.taken.get(id), Some(Some(taken)) if taken.is_known(choice as u64))
    }

    /// Checks a value against its bounds and its neighbours, and keeps it.
    #[inline]
    pub fn set(&mut self, id: Id, value: &Value, bounds: Span, choice: Int) -> Step {
        let previous = std::mem::replace(&mut self.values[id], choice);
        if !bounds.holds(choice) {
            return Err(Stop::Outside(id));
        }
        match (value.sorted, value.distinct) {
            (true, _) if self.turn(id) == 1 || previous < choice => Ok(()),
            (true, _) if previous > choice => Err(Stop::Unsorted(id)),
            (true, true) => Err(Stop::Repeated(id)),
            (false, true) => self.take(id, choice as u64),
            (_, false) => Ok(()),
        }
    }

    /// Notes one more value of a distinct node.
    #[inline]
    pub fn take(&mut self, id: Id, key: u64) -> Step {
        if self.turn(id) == 1 {
            // A row that is drawn whole has no repeats, unless a rule changes it.
            let node = &self.syntax.nodes[id];
            let is_whole =
                node.watches.is_empty() && node.value().is_some_and(|value| value.steady);
            self.taken.resize_with(self.values.len(), || None);
            self.taken[id] = Some(Distinct::new(self.turns(id), is_whole && !self.is_exact));
        }
        let is_new = self.taken[id].as_mut().is_none_or(|taken| taken.insert(key));
        if is_new { Ok(()) } else { Err(Stop::Repeated(id)) }
    }

    /// Follows the last turn of a repeat.
    pub fn finish_distinct(&mut self, repeat: Id) -> Step {
        for id in repeat..self.syntax.nodes[repeat].end.min(self.taken.len()) {
            if self.taken[id].take().is_some_and(|taken| !taken.finish()) {
                return Err(Stop::Repeated(id));
            }
        }
        Ok(())
    }
}
