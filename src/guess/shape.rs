//! The shape of an input: which lines it has and what counts them, with nothing about values.

use super::text::{Line, Token};

/// The number of an item or of a repetition, in the order of the format's text.
pub type Slot = usize;

#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    Fixed(usize),
    /// `times * slot + plus`
    Scaled {
        slot: Slot,
        times: i64,
        plus: i64,
    },
    Sum(Slot, Slot),
    Product(Slot, Slot),
    /// `2^slot + plus`
    Power {
        slot: Slot,
        plus: i64,
    },
    /// The number of the row, as in a triangle.
    Row,
    /// The input does not give it.
    Open,
}

impl Count {
    pub fn of(slot: Slot) -> Self {
        Self::Scaled { slot, times: 1, plus: 0 }
    }

    pub fn slots(self) -> Vec<Slot> {
        match self {
            Self::Fixed(_) | Self::Row | Self::Open => vec![],
            Self::Scaled { slot, .. } | Self::Power { slot, .. } => vec![slot],
            Self::Sum(a, b) | Self::Product(a, b) => vec![a, b],
        }
    }

    pub fn value(self, number: impl Fn(Slot) -> Option<i64>) -> Option<usize> {
        let size = |slot| number(slot).filter(|&value| value >= 0);
        let value = match self {
            Self::Fixed(count) => return Some(count),
            Self::Scaled { slot, times, plus } => size(slot)?.checked_mul(times)?.checked_add(plus),
            Self::Sum(a, b) => size(a)?.checked_add(size(b)?),
            Self::Product(a, b) => size(a)?.checked_mul(size(b)?),
            Self::Power { slot, plus } => {
                2_i64.checked_pow(size(slot)?.try_into().ok()?)?.checked_add(plus)
            }
            Self::Row | Self::Open => None,
        };
        value?.try_into().ok()
    }
}

#[derive(Clone, Copy)]
pub enum Item<'a> {
    /// A token that tells one kind of line from another.
    Tag(&'a str),
    One(Slot),
    Array(Slot, Count),
    /// A whole line, with its spaces.
    Text(Slot),
}

#[derive(Clone)]
pub enum Part<'a> {
    /// One line, which has any of these lists of items.
    Line(Vec<Vec<Item<'a>>>),
    Repeat(Repeat<'a>),
}

#[derive(Clone)]
pub struct Repeat<'a> {
    pub slot: Slot,
    pub count: Count,
    pub body: Vec<Part<'a>>,
    /// The line that ends an open repetition.
    pub terminator: Option<&'a str>,
}

impl<'a> Repeat<'a> {
    /// The items, if it repeats one line of single values and the input gives the count.
    pub fn row(&self) -> Option<&[Item<'a>]> {
        let [Part::Line(kinds)] = &self.body[..] else { return None };
        let [items] = &kinds[..] else { return None };
        let is_row = items.iter().all(|item| matches!(item, Item::One(_)));
        (is_row && self.count != Count::Open).then_some(items)
    }
}

impl Part<'_> {
    /// The counts of the part and of everything in it.
    pub fn counts(&self) -> Vec<Count> {
        match self {
            Self::Line(kinds) => (kinds.iter().flatten())
                .filter_map(
                    |item| if let Item::Array(_, count) = item { Some(*count) } else { None },
                )
                .collect(),
            Self::Repeat(repeat) => {
                repeat.body.iter().flat_map(Self::counts).chain([repeat.count]).collect()
            }
        }
    }
}

/// Is told what each slot matched.
pub trait Observer<'a> {
    fn item(&mut self, slot: Slot, tokens: &'a [Token<'a>]);
    fn repeat(&mut self, slot: Slot, lines: &'a [Line<'a>], rounds: usize);
}

/// A place in an example, with the numbers read up to it.
#[derive(Clone)]
pub struct Cursor<'a> {
    pub rest: &'a [Line<'a>],
    numbers: Vec<Option<i64>>,
    /// In the latest repetition, from 1.
    row: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(lines: &'a [Line<'a>]) -> Self {
        Self { rest: lines, numbers: vec![], row: 0 }
    }

    pub fn count(&self, count: Count) -> Option<usize> {
        if count == Count::Row {
            Some(self.row)
        } else {
            count.value(|slot| *self.numbers.get(slot)?)
        }
    }

    /// Moves past a part, or gives `None` if the text does not have its shape.
    pub fn read(&mut self, part: &Part, observer: &mut impl Observer<'a>) -> Option<()> {
        match part {
            Part::Line(kinds) => self.read_line(kinds, observer),
            Part::Repeat(repeat) => self.read_repeat(repeat, observer),
        }
    }

    fn read_line(&mut self, kinds: &[Vec<Item>], observer: &mut impl Observer<'a>) -> Option<()> {
        let first = self.rest.first().and_then(|line| line.tokens.first());
        let items = kinds.iter().find(|items| match items.first() {
            Some(Item::Tag(tag)) => first.is_some_and(|token| token.text == *tag),
            _ => true,
        })?;
        // An array of nothing may have a blank line or none.
        if let [Item::Array(slot, count)] = items[..]
            && self.count(count) == Some(0)
            && (first.is_some() || self.rest.is_empty())
        {
            observer.item(slot, &[]);
            return Some(());
        }
        // Tests with a blank line between them have none after the last.
        let Some(line) = self.rest.split_off_first() else { return items.is_empty().then_some(()) };
        let mut tokens = &line.tokens[..];
        for item in items {
            match *item {
                Item::Tag(_) => tokens = tokens.get(1..)?,
                Item::One(slot) => {
                    let one = tokens.split_off(..1)?;
                    self.numbers.resize(self.numbers.len().max(slot + 1), None);
                    self.numbers[slot] = one[0].number;
                    observer.item(slot, one);
                }
                Item::Array(slot, count) => {
                    let length =
                        if count == Count::Open { tokens.len().max(1) } else { self.count(count)? };
                    observer.item(slot, tokens.split_off(..length)?);
                }
                Item::Text(slot) => {
                    tokens.split_off(..tokens.len().max(1))?;
                    observer.item(slot, std::slice::from_ref(&line.whole));
                }
            }
        }
        tokens.is_empty().then_some(())
    }

    fn read_repeat(&mut self, repeat: &Repeat, observer: &mut impl Observer<'a>) -> Option<()> {
        let start = self.rest;
        let count =
            if repeat.count == Count::Open { None } else { Some(self.count(repeat.count)?) };
        let mut rounds = 0;
        while match count {
            Some(count) => rounds < count,
            None => self.rest.first().map(|line| line.whole.text) != repeat.terminator,
        } {
            let before = self.rest.len();
            self.row = rounds + 1;
            repeat.body.iter().try_for_each(|part| self.read(part, observer))?;
            if self.rest.len() == before {
                return None;
            }
            rounds += 1;
        }
        observer.repeat(repeat.slot, &start[..start.len() - self.rest.len()], rounds);
        if repeat.terminator.is_some() {
            self.rest.split_off_first();
        }
        Some(())
    }
}
