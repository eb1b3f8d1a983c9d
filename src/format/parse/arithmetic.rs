//! Parses expressions, and finds what their names mean.

use super::{
    MOST_NESTING, Meaning, Parser,
    cursor::{Parsed, mistake},
};
use crate::format::{
    expr::{Expr, Id, Int, Op},
    syntax::{MOST_SUMS, ROOT, Sum, Term},
};

const MOST_OPERANDS: usize = 64;
const MOST_PLACES: u32 = 18;

/// An expression whose value is a whole number of its last decimal place.
#[derive(Clone)]
pub struct Scaled {
    pub expr: Expr,
    pub places: u32,
}

impl Scaled {
    fn whole(expr: Expr) -> Self {
        Self { expr, places: 0 }
    }

    pub fn at(self, places: u32) -> Expr {
        self.expr.with(Op::Mul, Expr::Number(Int::pow(10, places - self.places)))
    }
}

/// A name in the expression that is being parsed. A sum has no node.
pub struct Mention {
    pub node: Option<Id>,
    offset: usize,
    pub term: Term,
}

impl Parser<'_> {
    /// An expression of names that have one value at this point of the input.
    pub(super) fn bound(&mut self) -> Parsed<Scaled> {
        self.begin_expression();
        let bound = self.addition()?;
        self.check_mentions(0, self.syntax.nodes.len())?;
        Ok(bound)
    }

    pub(super) fn count(&mut self) -> Parsed<Expr> {
        let start = self.cursor.skip_spaces();
        match self.bound()? {
            Scaled { expr, places: 0 } => Ok(expr),
            _ => mistake(start, "a count must be a whole number"),
        }
    }

    pub(super) fn begin_expression(&mut self) {
        self.mentions.clear();
        self.operands = 0;
    }

    pub(super) fn check_mentions(&self, first: usize, place: Id) -> Parsed<()> {
        let hidden =
            |mention: &&Mention| mention.node.is_some_and(|id| !self.is_visible(id, place));
        let Some(Mention { offset, term, .. }) = self.mentions[first..].iter().find(hidden) else {
            return Ok(());
        };
        let cause = "has no single value here, as it is in an array, a repeat or one side of `or`";
        mistake(*offset, format!("`{}` {cause}", term.written))
    }

    pub(super) fn addition(&mut self) -> Parsed<Scaled> {
        let mut left = self.product()?;
        loop {
            // In `n=1..5 -1`, the -1 is the next item.
            let rest = self.cursor.rest();
            let is_next_item = rest.starts_with(" -") && !rest.starts_with(" - ");
            let op = match () {
                () if self.cursor.eat("+") => Op::Add,
                () if !is_next_item && self.cursor.eat("-") => Op::Sub,
                () => return Ok(left),
            };
            let right = self.product()?;
            left = self.combine(left, op, right)?;
        }
    }

    fn product(&mut self) -> Parsed<Scaled> {
        let mut left = self.power()?;
        while !self.cursor.sees_repeated_lines() {
            let signs = [("*", Op::Mul), ("/", Op::Div), ("%", Op::Rem)];
            let Some((_, op)) = signs.into_iter().find(|(sign, _)| self.cursor.eat(sign)) else {
                break;
            };
            let right = self.power()?;
            left = self.combine(left, op, right)?;
        }
        Ok(left)
    }

    fn power(&mut self) -> Parsed<Scaled> {
        self.operands += 1;
        if self.operands > MOST_OPERANDS {
            return self.cursor.fail(format!("an expression has at most {MOST_OPERANDS} parts"));
        }
        if self.cursor.eat("-") {
            let negated = self.power()?;
            return self.combine(Scaled::whole(Expr::Number(0)), Op::Sub, negated);
        }
        let base = self.operand()?;
        if !(self.cursor.eat("^") || self.cursor.eat("**")) {
            return Ok(base);
        }
        let start = self.cursor.offset;
        let exponent = self.power()?;
        if exponent.expr.constant().is_some_and(|exponent| exponent < 0) {
            return mistake(start, "write a small number with its decimal places, as in `0.001`");
        }
        self.combine(base, Op::Pow, exponent)
    }

    fn combine(&self, left: Scaled, op: Op, right: Scaled) -> Parsed<Scaled> {
        let places = left.places.max(right.places);
        let fail = |cause| mistake(self.cursor.offset, cause);
        match op {
            Op::Div | Op::Rem if right.expr == Expr::Number(0) => fail("this divides by zero"),
            Op::Div | Op::Rem | Op::Pow if places > 0 => {
                fail("`/`, `%` and `^` take whole numbers")
            }
            Op::Mul if left.places + right.places > MOST_PLACES => fail("this has too many places"),
            Op::Mul => {
                let (mut places, mut factor) = (left.places + right.places, right.expr);
                // `2.5*10^5` is whole, as `2.5e5` is.
                while let (1.., 0, Some(_), Some(tens)) =
                    (places, right.places, left.expr.constant(), factor.constant())
                    && tens != 0
                    && tens % 10 == 0
                {
                    (places, factor) = (places - 1, Expr::Number(tens / 10));
                }
                Ok(Scaled { expr: left.expr.with(op, factor), places })
            }
            _ => Ok(Scaled { expr: left.at(places).with(op, right.at(places)), places }),
        }
    }

    fn operand(&mut self) -> Parsed<Scaled> {
        let start = self.cursor.skip_spaces();
        for (open, close) in [("(", ")"), ("{", "}")] {
            if self.cursor.eat(open) {
                return self.nested(|parser| {
                    let inside = parser.addition()?;
                    parser.cursor.expect(close).map(|()| inside)
                });
            }
        }
        if self.cursor.rest().starts_with(|c: char| c.is_ascii_digit()) {
            return self.number();
        }
        let Some(name) = self.cursor.name() else {
            return self.cursor.fail("a number or a name is missing here");
        };
        if !self.cursor.rest().starts_with('(') {
            return self.named(name, start, false);
        }
        self.cursor.expect("(")?;
        let result = self.nested(|parser| match name {
            "min" => parser.extreme(Op::Min),
            "max" => parser.extreme(Op::Max),
            "sum" => parser.sum(start),
            "len" => match parser.cursor.name() {
                Some(word) => parser.named(word, start, true),
                None => parser.cursor.fail("the name of a word is missing here"),
            },
            _ => mistake(start, "the only functions are `min`, `max`, `sum` and `len`"),
        })?;
        self.cursor.expect(")").map(|()| result)
    }

    pub(super) fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MOST_NESTING {
            return self.cursor.fail(format!("brackets nest at most {MOST_NESTING} deep"));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    fn extreme(&mut self, op: Op) -> Parsed<Scaled> {
        let mut result = self.addition()?;
        while self.cursor.eat(",") {
            let next = self.addition()?;
            result = self.combine(result, op, next)?;
        }
        Ok(result)
    }

    fn sum(&mut self, offset: usize) -> Parsed<Scaled> {
        let first = self.mentions.len();
        let Scaled { expr: term, places } = self.addition()?;
        let last = self.mentions[first..].iter().filter_map(|mention| mention.node).max();
        let (Some(node), false) = (last, term.has_sum()) else {
            return mistake(offset, "a sum takes names and no other sum, as in `sum(n)`");
        };
        if self.syntax.sums.len() == MOST_SUMS {
            return mistake(offset, format!("a format has at most {MOST_SUMS} sums"));
        }
        self.check_mentions(first, node)?;
        self.mentions.truncate(first);
        let mut scope = self.scope();
        while scope > node {
            scope = self.syntax.nodes[scope].owner;
        }
        let expr = Expr::Sum(self.syntax.sums.len());
        self.syntax.sums.push(Sum { term, node, scope });
        let written = format!("{})", self.cursor.since(offset));
        let term = Term { written, expr: expr.clone(), places };
        self.mentions.push(Mention { node: None, offset, term });
        Ok(Scaled { expr, places })
    }

    fn named(&mut self, name: &str, offset: usize, wants_length: bool) -> Parsed<Scaled> {
        let (node, meaning) = self.look_up(name, offset)?;
        let (written, value) = match (meaning, wants_length) {
            (Meaning::Number(value), false) => (name.to_owned(), value),
            (Meaning::Word(length), true) => (format!("len({name})"), Scaled::whole(length)),
            (Meaning::Word(_), false) => {
                return mistake(offset, format!("`{name}` is a word; its length is `len({name})`"));
            }
            (_, false) => return mistake(offset, format!("`{name}` is not a number")),
            (_, true) => return mistake(offset, format!("`{name}` is not a word")),
        };
        let term = Term { written, expr: value.expr.clone(), places: value.places };
        self.mentions.push(Mention { node: Some(node), offset, term });
        Ok(value)
    }

    fn look_up(&self, name: &str, offset: usize) -> Parsed<(Id, Meaning)> {
        if let Some(found) = self.visible(name) {
            return Ok(found);
        }
        let scope = self.scope();
        let all = self.names.iter().filter(|(id, _)| self.syntax.nodes[*id].name == name);
        let all: Vec<_> = all.collect();
        let near: Vec<_> = all.iter().filter(|(id, _)| *id > self.open).collect();
        match (&near[..], &all[..]) {
            ([only], _) => Ok((**only).clone()),
            _ if name == "i" && scope != ROOT => {
                Ok((scope, Meaning::Number(Scaled::whole(Expr::Node(scope)))))
            }
            (_, [only]) => Ok((*only).clone()),
            (_, []) => mistake(
                offset,
                format!("`{name}` has no value yet; give it one first, as in `{name}=1..100`"),
            ),
            _ => mistake(offset, format!("several values are named `{name}`; rename one of them")),
        }
    }

    /// `12`, `0.50`, `2e5` or `2.5e5`.
    fn number(&mut self) -> Parsed<Scaled> {
        let start = self.cursor.offset;
        let mut digits =
            self.cursor.take_while(|c| c.is_ascii_digit() || c == '_').replace('_', "");
        // `100 000` is one number, since no fixed number starts with a zero.
        let groups = self.spaced_groups();
        if groups.contains(" 0") {
            digits += &groups.replace(' ', "");
            self.cursor.offset += groups.len();
        }
        let fraction = self.digits_after(&["."]);
        digits += fraction;
        let mut places = fraction.len() as u32;
        let mut value = digits.parse::<Int>().ok();
        let exponent = self.digits_after(&["e", "E", "e+", "E+"]);
        if !exponent.is_empty() {
            let exponent = exponent.parse().unwrap_or(u32::MAX);
            let scale = Int::checked_pow(10, exponent.saturating_sub(places));
            value = value.zip(scale).and_then(|(value, scale)| value.checked_mul(scale));
            places = places.saturating_sub(exponent);
        }
        let rest = self.cursor.rest();
        if rest.starts_with("e-") {
            return mistake(start, "write a small number with its decimal places, as in `0.001`");
        }
        if rest.starts_with(char::is_alphabetic) {
            return self.cursor.fail("a space or `*` is missing here");
        }
        match value {
            Some(value) if places <= MOST_PLACES => {
                Ok(Scaled { expr: Expr::Number(value), places })
            }
            _ => mistake(start, super::TOO_WIDE),
        }
    }
}

impl<'a> Parser<'a> {
    /// The groups of three digits that come next, each after a space.
    pub(super) fn spaced_groups(&self) -> &'a str {
        let rest = self.cursor.rest();
        let is_group = |&count: &usize| match rest.as_bytes().get(4 * count..) {
            Some([b' ', after @ ..]) => {
                after.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count() == 3
                    && after[..3].iter().all(u8::is_ascii_digit)
            }
            _ => false,
        };
        &rest[..4 * (0..).take_while(is_group).count()]
    }

    /// The digits after one of these signs, or nothing.
    fn digits_after(&mut self, signs: &[&str]) -> &'a str {
        let is_digit = |c: char| c.is_ascii_digit();
        let rest = self.cursor.rest();
        let leads =
            |sign: &&&str| rest.strip_prefix(**sign).is_some_and(|r| r.starts_with(is_digit));
        let Some(sign) = signs.iter().find(leads) else { return "" };
        self.cursor.offset += sign.len();
        self.cursor.take_while(is_digit)
    }
}
