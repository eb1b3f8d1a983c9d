//! What each slot of a shape matched in the examples.

use super::shape::{Cursor, Observer, Part, Slot};
use super::text::{Line, Token};

/// A number that the tokens of a slot give.
#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Number(Slot),
    Length(Slot),
}

impl Measure {
    pub fn slot(self) -> Slot {
        let (Self::Number(slot) | Self::Length(slot)) = self;
        slot
    }

    fn of(self, token: &Token) -> Option<i64> {
        match self {
            Self::Number(_) => token.number,
            Self::Length(_) => Some(token.text.len() as i64),
        }
    }
}

/// One match of an item.
pub struct Match<'a> {
    /// Its place among all matches.
    pub time: usize,
    pub example: usize,
    pub tokens: &'a [Token<'a>],
}

/// One match of a repetition.
pub struct Rows<'a> {
    pub time: usize,
    pub lines: &'a [Line<'a>],
    pub rounds: usize,
}

#[derive(Default)]
pub struct Record<'a> {
    items: Vec<Vec<Match<'a>>>,
    repeats: Vec<Vec<Rows<'a>>>,
    time: usize,
    example: usize,
}

impl<'a> Record<'a> {
    /// The error is the first example that the shape does not read to its end.
    pub fn new(shape: &[Part], examples: &'a [Vec<Line<'a>>]) -> Result<Self, &'a [Line<'a>]> {
        let mut record = Self::default();
        for lines in examples {
            let mut cursor = Cursor::new(lines);
            let read = shape.iter().try_for_each(|part| cursor.read(part, &mut record));
            if read.is_none() || !cursor.rest.is_empty() {
                return Err(lines);
            }
            record.example += 1;
        }
        Ok(record)
    }

    pub fn matches(&self, slot: Slot) -> &[Match<'a>] {
        self.items.get(slot).map_or(&[], Vec::as_slice)
    }

    pub fn rows(&self, slot: Slot) -> &[Rows<'a>] {
        self.repeats.get(slot).map_or(&[], Vec::as_slice)
    }

    pub fn tokens(&self, slot: Slot) -> impl Iterator<Item = &'a Token<'a>> + Clone {
        self.matches(slot).iter().flat_map(|found| found.tokens)
    }

    /// The value that a single item had at that time.
    pub fn value_at(&self, measure: Measure, time: usize) -> Option<i64> {
        let matches = self.matches(measure.slot());
        let before = &matches[..matches.partition_point(|found| found.time < time)];
        measure.of(before.last()?.tokens.first()?)
    }

    /// The least and the greatest that `later` was above `earlier` by.
    pub fn excess(&self, later: Measure, earlier: Measure) -> Option<(i128, i128)> {
        let mut range: Option<(i128, i128)> = None;
        for (base, value) in self.pairs(earlier, later) {
            let excess = i128::from(value?) - i128::from(base?);
            let (least, most) = range.unwrap_or((excess, excess));
            range = Some((least.min(excess), most.max(excess)));
        }
        range
    }

    /// Each value of `later`, after the value that `earlier` had then.
    pub fn pairs(
        &self,
        earlier: Measure,
        later: Measure,
    ) -> impl Iterator<Item = (Option<i64>, Option<i64>)> {
        self.matches(later.slot()).iter().flat_map(move |found| {
            let base = self.value_at(earlier, found.time);
            found.tokens.iter().map(move |token| (base, later.of(token)))
        })
    }

    /// The tokens of a single item, in a list for each match of the repetition around it.
    pub fn columns(&self, slot: Slot, repeat: Slot) -> Vec<Vec<Token<'a>>> {
        let mut matches = self.matches(slot);
        let column = |rows: &Rows| {
            let inside;
            (inside, matches) = matches.split_at(matches.partition_point(|it| it.time < rows.time));
            inside.iter().map(|found| found.tokens[0]).collect()
        };
        self.rows(repeat).iter().map(column).collect()
    }
}

fn entry<T>(slots: &mut Vec<Vec<T>>, slot: Slot) -> &mut Vec<T> {
    slots.resize_with(slots.len().max(slot + 1), Vec::new);
    &mut slots[slot]
}

impl<'a> Observer<'a> for Record<'a> {
    fn item(&mut self, slot: Slot, tokens: &'a [Token<'a>]) {
        self.time += 1;
        entry(&mut self.items, slot).push(Match { time: self.time, example: self.example, tokens });
    }

    fn repeat(&mut self, slot: Slot, lines: &'a [Line<'a>], rounds: usize) {
        self.time += 1;
        entry(&mut self.repeats, slot).push(Rows { time: self.time, lines, rounds });
    }
}
