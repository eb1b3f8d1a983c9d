//! Looks ahead from a choice, so that it leaves the rest of the input possible: `a` must be at
//! least 2 before `b=1..a-1`, and each test must leave some of `sum(n)` to the others.
//!
//! Values still to come stand for their whole range. That never rules out a valid input, but
//! can miss a dead end, so the walk still checks everything.

use std::cmp::Ordering;

use super::{
    expr::{Expr, Id, Int, Op, Span},
    state::{State, Step, Stop},
    syntax::{Kind, ROOT, Rule, Spelling, Sum, Value},
};

/// How many bounds deep a later value is followed, before its widest range is taken instead.
const DEPTH: u8 = 3;
/// How far from a wish to look for a value that is free, or has the right remainder.
const REACH: Int = 64;

/// What the counts still to come are supposed to take.
#[derive(Clone, Copy, PartialEq)]
pub enum Rivals {
    Least,
    /// As much as the count that is being chosen.
    Alike,
}

#[derive(Clone, Copy)]
pub struct Foresight<'a> {
    state: &'a State<'a>,
    /// The node that is being chosen. Those before it have their values.
    place: Id,
    choices: Span,
    /// Supposes that every turn still to come takes as much as this one.
    evenly: bool,
    rivals: Rivals,
    depth: u8,
}

impl<'a> Foresight<'a> {
    fn new(state: &'a State<'a>, place: Id, choices: Span) -> Self {
        Self { state, place, choices, evenly: false, rivals: Rivals::Least, depth: DEPTH }
    }

    pub fn at_start(state: &'a State<'a>) -> Self {
        Self { depth: 0, ..Self::new(state, ROOT, Span::point(1)) }
    }

    pub fn of(self, expr: &Expr) -> Span {
        match expr {
            Expr::Number(number) => Span::point(*number),
            Expr::Node(id) => self.of_name(*id),
            Expr::Listed(id, table) => {
                let Span { low, high } = self.of_name(*id);
                Span::new(table[low as usize], table[high as usize])
            }
            Expr::Sum(index) => self.of_sum(*index),
            Expr::Binary(op, sides) => op.over(self.of(&sides.0), self.of(&sides.1)),
        }
    }

    fn of_name(self, id: Id) -> Span {
        let node = &self.state.syntax.nodes[id];
        let span = match id.cmp(&self.place) {
            Ordering::Less => return Span::point(self.state.values[id]),
            Ordering::Equal => return self.choices,
            Ordering::Greater if self.depth == 0 => node.span,
            Ordering::Greater => Self { depth: self.depth - 1, ..self }.of_node(id),
        };
        if self.rivals == Rivals::Alike && node.is_count() {
            Span::point(span.clamp(self.choices.low))
        } else {
            span
        }
    }

    /// What a node still to come can be. Never empty: an empty range has a rule of its own.
    pub fn of_node(self, id: Id) -> Span {
        let (low, high) = match &self.state.syntax.nodes[id].kind {
            Kind::Value(value) => (self.of(&value.low).low, self.of(&value.high).high),
            Kind::Repeat(repeat) => (1, self.of(&repeat.count).high),
            _ => (0, 0),
        };
        let widest = Span::of_64_bits(0);
        Span::new(widest.clamp(low), widest.clamp(high.max(low)))
    }

    /// How often a node is walked for each time that its parent is.
    fn times(self, id: Id) -> Span {
        match self.state.syntax.nodes[id].repeat() {
            Some(repeat) => Op::Max.over(self.of(&repeat.count), Span::point(0)),
            None if self.state.syntax.is_alternative(id) => Span::new(0, 1),
            None => Span::point(1),
        }
    }

    /// What a sum gains from here to the end of one turn of `outer`, or in all of a new one.
    fn gain(self, sum: &Sum, outer: Id) -> Span {
        let inner = self.state.syntax.ancestors(sum.node).take_while(|&id| id > outer);
        inner.fold(self.of(&sum.term), |gain, id| Op::Mul.over(gain, self.times(id)))
    }

    fn of_sum(self, index: usize) -> Span {
        let State { syntax, values, counts, sums, .. } = self.state;
        let sum = &syntax.sums[index];
        let mut total = Span::point(if sum.scope < self.place { sums[index] } else { 0 });
        if self.place < syntax.nodes[sum.node].end {
            total = Op::Add.over(total, self.gain(sum, sum.scope.max(self.place.max(1) - 1)));
        }
        for outer in syntax.ancestors(sum.node).take_while(|&id| id > sum.scope) {
            let node = &syntax.nodes[outer];
            if node.repeat().is_some() && outer < self.place && self.place < node.end {
                let later = Span::new(values[outer] + 1, counts[outer]);
                if !later.is_empty() {
                    let is_alike = self.evenly && self.place < syntax.nodes[sum.node].end;
                    let next = Self { place: outer, choices: later, ..self };
                    let each = if is_alike { self } else { next }.gain(sum, outer);
                    total = Op::Add.over(total, Op::Mul.over(each, Span::point(later.len())));
                }
            }
        }
        total
    }

    /// False only if the rule is sure to be reached and sure to be broken.
    pub fn may_keep(self, rule: &Rule) -> bool {
        let mut ahead = self.state.syntax.ancestors(rule.node).take_while(|&id| id > self.place);
        rule.relation.may_hold(self.of(&rule.left), self.of(&rule.right))
            || ahead.any(|id| self.times(id).low == 0)
    }

    fn rules(self) -> impl Iterator<Item = &'a Rule> {
        let syntax = self.state.syntax;
        syntax.nodes[self.place].watches.iter().map(|&rule| &syntax.rules[rule])
    }

    fn is_possible(self) -> bool {
        self.rules().all(|rule| self.may_keep(rule))
    }

    /// About how many bytes a node takes, if the counts still to come are at their least.
    pub fn bytes(self, id: Id) -> Int {
        let syntax = self.state.syntax;
        let node = &syntax.nodes[id];
        let inside = || syntax.children(id).map(|child| self.bytes(child));
        match &node.kind {
            Kind::Repeat(repeat) => {
                let turn = inside().fold(0, Int::saturating_add).max(1);
                turn.saturating_mul(self.of(&repeat.count).low.max(0))
            }
            Kind::Line(_) => inside().max().unwrap_or(0),
            Kind::Branch | Kind::Word(_) => inside().fold(0, Int::saturating_add),
            Kind::Value(value) => match value.spelling {
                Spelling::Unwritten => 0,
                Spelling::Letter(_) => 1,
                _ => {
                    let widest = node.span.high.max(-node.span.low).max(1) as u64;
                    Int::from(widest.ilog10()) + 2
                }
            },
            Kind::Edge => 12,
            Kind::Fixed(text) => text.len() as Int + 1,
            Kind::Mark => 0,
        }
    }
}

/// The last of `span` that passes, where all before it pass too. It is sought from the low end,
/// so that a near one is found in few steps.
fn last_passing(span: Span, passes: impl Fn(Int) -> bool) -> Int {
    let (mut good, mut step) = (span.low - 1, 1);
    while good + step <= span.high && passes(good + step) {
        good += step;
        step *= 2;
    }
    while step > 1 {
        step /= 2;
        if good + step <= span.high && passes(good + step) {
            good += step;
        }
    }
    good
}

impl State<'_> {
    fn may_choose(&self, id: Id, choices: Span) -> bool {
        Foresight::new(self, id, choices).is_possible()
    }

    #[inline]
    pub fn allows(&self, id: Id, value: &Value, choice: Int) -> bool {
        (self.syntax.nodes[id].watches.is_empty() || self.may_choose(id, Span::point(choice)))
            && !(value.distinct && self.is_taken(id, choice))
    }

    /// Cuts off the ends of `room` that would break a rule.
    pub fn narrow(&self, id: Id, room: Span) -> Step<Span> {
        let may = |low, high| self.may_choose(id, Span::new(low, high));
        if room.is_empty() || !may(room.low, room.high) {
            return Err(Stop::DeadEnd);
        }
        let low = last_passing(room, |last| !may(room.low, last)) + 1;
        let high = match may(room.high, room.high) {
            true => room.high,
            false => last_passing(Span::new(low, room.high), |first| may(first, room.high)),
        };
        if low <= high { Ok(Span::new(low, high)) } else { Err(Stop::DeadEnd) }
    }

    /// The allowed value that is nearest to a wish.
    #[inline]
    pub fn nearest(&self, id: Id, value: &Value, room: Span, wish: Int) -> Step<Int> {
        let wish = room.clamp(wish);
        if !room.is_empty() && self.allows(id, value, wish) {
            return Ok(wish);
        }
        let room = self.narrow(id, room)?;
        let wish = room.clamp(wish);
        (0..=REACH.min(room.len()))
            .flat_map(|distance| [wish + distance, wish - distance])
            .find(|&choice| room.holds(choice) && self.allows(id, value, choice))
            .ok_or(Stop::DeadEnd)
    }

    /// The most that a value can take in every turn, without passing a limit such as
    /// `sum(n)<=2e5` or `n*m<=1e6`, or making the input longer than `bytes`.
    pub fn share(&self, id: Id, room: Span, bytes: Int, rivals: Rivals) -> Int {
        let fits = |choice| {
            let sight =
                Foresight { evenly: true, rivals, ..Foresight::new(self, id, Span::point(choice)) };
            let is_passed = |rule: &Rule| {
                rule.is_limit && sight.of(&rule.left).low > sight.of(&rule.right).high
            };
            !sight.rules().any(is_passed)
                && (!self.syntax.nodes[id].is_count() || sight.bytes(ROOT) <= bytes)
        };
        if fits(room.high) { room.high } else { room.clamp(last_passing(room, fits)) }
    }
}
