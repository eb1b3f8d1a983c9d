//! What each slot of a shape matched in the examples.

use super::shape::{Cursor, Observer, Part, Slot};
use super::text::{Line, Token};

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

    /// The value that `slot` had at that time.
    pub fn number_at(&self, slot: Slot, time: usize) -> Option<i64> {
        let matches = self.matches(slot);
        matches[..matches.partition_point(|found| found.time < time)].last()?.tokens[0].number
    }

    /// The least and the greatest that a measure of `slot` exceeded the number in `other` by.
    pub fn excess(
        &self,
        slot: Slot,
        other: Slot,
        measure: impl Fn(&Token) -> Option<i64>,
    ) -> Option<(i128, i128)> {
        let mut range: Option<(i128, i128)> = None;
        for found in self.matches(slot) {
            let base = i128::from(self.number_at(other, found.time)?);
            for token in found.tokens {
                let excess = i128::from(measure(token)?) - base;
                let (least, most) = range.unwrap_or((excess, excess));
                range = Some((least.min(excess), most.max(excess)));
            }
        }
        range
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
