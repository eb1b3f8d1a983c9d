//! The arithmetic of bounds and conditions, on numbers and on ranges of numbers.

/// Wide enough for any signed or unsigned 64-bit value, and for the product of two.
pub type Int = i128;
/// A node's place in the format, in the order of writing.
pub type Id = usize;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(Int),
    /// A value, or the turn of a repeat counted from 1.
    Node(Id),
    /// The number that a value such as `25|50|100` stands for. The table is sorted.
    Listed(Id, Vec<Int>),
    Sum(usize),
    Binary(Op, Box<(Expr, Expr)>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Pow,
    Min,
    Max,
}

impl Expr {
    pub fn with(self, op: Op, right: Self) -> Self {
        match (&self, op, &right) {
            (Self::Number(a), _, Self::Number(b)) => Self::Number(op.apply(*a, *b)),
            (_, Op::Mul, Self::Number(1)) | (_, Op::Add, Self::Number(0)) => self,
            _ => Self::Binary(op, Box::new((self, right))),
        }
    }

    pub fn plus(self, number: Int) -> Self {
        self.with(Op::Add, Self::Number(number))
    }

    pub fn constant(&self) -> Option<Int> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The nodes and sums that it is made of.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Binary(_, sides) => [sides.0.leaves(), sides.1.leaves()].concat(),
            leaf => vec![leaf],
        }
    }

    /// The nodes that it names outside any sum.
    pub fn nodes(&self) -> impl Iterator<Item = Id> {
        self.leaves().into_iter().filter_map(|leaf| match leaf {
            Self::Node(id) | Self::Listed(id, _) => Some(*id),
            _ => None,
        })
    }

    pub fn names(&self, id: Id) -> bool {
        self.nodes().any(|named| named == id)
    }

    pub fn has_sum(&self) -> bool {
        self.leaves().iter().any(|leaf| matches!(leaf, Self::Sum(_)))
    }
}

impl Op {
    /// Saturates, so that a huge product still compares as huge. Division by zero gives zero.
    pub fn apply(self, a: Int, b: Int) -> Int {
        match self {
            Self::Add => a.saturating_add(b),
            Self::Sub => a.saturating_sub(b),
            Self::Mul => a.saturating_mul(b),
            Self::Div if b == 0 => 0,
            Self::Div => a.saturating_div(b),
            Self::Rem => a.checked_rem(b).unwrap_or(0),
            Self::Pow => a.saturating_pow(b.clamp(0, u32::MAX.into()) as u32),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
        }
    }

    /// A span that holds every result, and perhaps more.
    pub fn over(self, a: Span, b: Span) -> Span {
        if a.low == a.high && b.low == b.high {
            return Span::point(self.apply(a.low, b.low));
        }
        let ends = || Span::new(self.apply(a.low, b.low), self.apply(a.high, b.high));
        let within = |most: Int| Span::new(-most, most);
        match self {
            Self::Add | Self::Min | Self::Max => ends(),
            Self::Mul if a.low >= 0 && b.low >= 0 => ends(),
            Self::Sub => Span::new(self.apply(a.low, b.high), self.apply(a.high, b.low)),
            Self::Div if b.holds(0) => within(a.magnitude()),
            Self::Mul | Self::Div => [(a.low, b.high), (a.high, b.low), (a.high, b.high)]
                .into_iter()
                .fold(Span::point(self.apply(a.low, b.low)), |all, (a, b)| {
                    all.including(self.apply(a, b))
                }),
            Self::Rem => within((b.magnitude() - 1).max(0)).and(a.including(0)),
            Self::Pow if a.low >= 1 => ends(),
            Self::Pow => {
                let most = self.apply(a.magnitude(), b.high).max(1);
                Span::new(if a.low == 0 { 0 } else { -most }, most)
            }
        }
    }
}

/// The integers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    pub low: Int,
    pub high: Int,
}

impl Span {
    pub const fn new(low: Int, high: Int) -> Self {
        Self { low, high }
    }

    pub const fn point(value: Int) -> Self {
        Self::new(value, value)
    }

    /// What an `i64` holds if `low` is negative, and otherwise what a `u64` holds.
    pub fn of_64_bits(low: Int) -> Self {
        Self::new(i64::MIN.into(), if low < 0 { i64::MAX.into() } else { u64::MAX.into() })
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn len(self) -> Int {
        self.high.saturating_sub(self.low).saturating_add(1).max(0)
    }

    pub fn holds(self, value: Int) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn and(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub fn including(self, value: Int) -> Self {
        Self::new(self.low.min(value), self.high.max(value))
    }

    pub fn clamp(self, value: Int) -> Int {
        value.min(self.high).max(self.low)
    }

    /// The value nearest zero.
    pub fn origin(self) -> Int {
        self.clamp(0)
    }

    /// Counts the values by their distance from zero: 0, 1, -1, 2, -2 and so on.
    pub fn nth_simplest(self, index: Int) -> Int {
        let origin = self.origin();
        let both_ways = (self.high - origin).min(origin - self.low);
        match index {
            _ if index <= 2 * both_ways => {
                origin + if index % 2 == 1 { index / 2 + 1 } else { -index / 2 }
            }
            _ if self.high - origin > both_ways => origin + index - both_ways,
            _ => origin - index + both_ways,
        }
    }

    fn magnitude(self) -> Int {
        self.low.saturating_abs().max(self.high.saturating_abs())
    }
}

/// `a > b` is kept as `b < a`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
}

impl Relation {
    pub fn may_hold(self, a: Span, b: Span) -> bool {
        match self {
            Self::Less => a.low < b.high,
            Self::AtMost => a.low <= b.high,
            Self::Equal => !a.and(b).is_empty(),
            Self::Unequal => a != b || a.low != a.high,
        }
    }

    pub fn must_hold(self, a: Span, b: Span) -> bool {
        match self {
            Self::Less => a.high < b.low,
            Self::AtMost => a.high <= b.low,
            Self::Equal => !Self::Unequal.may_hold(a, b),
            Self::Unequal => !Self::Equal.may_hold(a, b),
        }
    }
}
