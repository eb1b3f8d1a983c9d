//! Writes a shape, with what its slots matched, as a format's text.

use std::collections::BTreeMap;

use super::numbers::{self, Known, Place, ceiling, plus, short};
use super::record::{Record, Rows};
use super::shape::{Count, Item, Part, Repeat, Slot};
use super::{knob, order, words};

/// A count that a test repeats gets a limit on its sum if the input could be larger than this.
const LARGE: i64 = 100_000;

pub fn format(shape: &[Part], record: &Record) -> String {
    let counts = shape.iter().flat_map(Part::counts).flat_map(Count::slots).collect();
    let tests = shape.iter().filter_map(|part| match part {
        Part::Repeat(repeat) if repeat.body.len() > 1 => repeat.count.slots().pop(),
        _ => None,
    });
    let mut writer = Writer {
        record,
        counts,
        tests: tests.collect(),
        lengths: BTreeMap::new(),
        known: vec![],
        names: vec![],
        conditions: vec![],
        rounds: 1,
    };
    // The first pass finds the numbers that are lengths of words, and so are counts too.
    writer.parts(shape);
    writer.counts.extend(writer.lengths.values());
    writer.names.clear();
    writer.conditions.clear();
    let lines = writer.parts(shape);
    [vec![lines], writer.conditions].concat().join("; ")
}

struct Writer<'a> {
    record: &'a Record<'a>,
    counts: Vec<Slot>,
    /// The counts of repetitions of several lines.
    tests: Vec<Slot>,
    /// For a word, the number that is its length.
    lengths: BTreeMap<Slot, Slot>,
    known: Vec<Known>,
    names: Vec<String>,
    conditions: Vec<String>,
    /// The most times that the line being written may come.
    rounds: i64,
}

impl Writer<'_> {
    fn parts(&mut self, parts: &[Part]) -> String {
        let outer = self.known.len();
        let lines: Vec<_> = (parts.iter())
            .map(|part| match part {
                Part::Line(kinds) if kinds.len() == 1 => self.line(&kinds[0]),
                Part::Line(kinds) => {
                    let kinds =
                        kinds.iter().map(|items| self.parts(&[Part::Line(vec![items.clone()])]));
                    kinds.collect::<Vec<_>>().join(" or ")
                }
                Part::Repeat(repeat) => self.repeat(repeat),
            })
            .collect();
        self.known.truncate(outer);
        lines.join("; ")
    }

    fn line(&mut self, items: &[Item]) -> String {
        if items.is_empty() {
            return words::quoted("");
        }
        items.iter().map(|&item| self.item(item)).collect::<Vec<_>>().join(" ")
    }

    fn repeat(&mut self, repeat: &Repeat) -> String {
        let rows = self.record.rows(repeat.slot);
        let count = self.count(repeat.count, rows.iter().map(|rows| rows.rounds));
        let outer = self.rounds;
        let most = repeat.count.value(|slot| Some(self.known(slot)?.range.1));
        let most = most.or(rows.iter().map(|rows| rows.rounds).max()).unwrap_or(1);
        self.rounds = outer.saturating_mul(most as i64);
        let text = self.edges(repeat, &count).unwrap_or_else(|| {
            let plain = count.bytes().all(|byte| byte.is_ascii_alphanumeric());
            let count = if plain { count } else { format!("({count})") };
            format!("{count}*({}){}", self.parts(&repeat.body), self.row_order(repeat))
        });
        self.rounds = outer;
        match repeat.terminator {
            Some(line) => format!("{text}; {}", words::quoted(line)),
            None => text,
        }
    }

    fn row_order(&self, repeat: &Repeat) -> String {
        let [Part::Line(kinds)] = &repeat.body[..] else { return String::new() };
        if knob("ROWS", 0) == 0
            || kinds.len() > 1
            || !kinds[0].iter().all(|item| matches!(item, Item::One(_)))
        {
            return String::new();
        }
        let numbers = |rows: &Rows| -> Option<Vec<Vec<i64>>> {
            rows.lines
                .iter()
                .map(|line| line.tokens.iter().map(|token| token.number).collect())
                .collect()
        };
        let lists: Option<Vec<_>> = self.record.rows(repeat.slot).iter().map(numbers).collect();
        lists.map(|lists| order::qualifiers(&lists)).unwrap_or_default()
    }

    /// The repetition as a tree or a graph, if it was one in every example.
    fn edges(&mut self, repeat: &Repeat, count: &str) -> Option<String> {
        let [Part::Line(kinds)] = &repeat.body[..] else { return None };
        let [items] = &kinds[..] else { return None };
        let [Item::One(_), Item::One(_), rest @ ..] = &items[..] else { return None };
        let all = self.record.rows(repeat.slot);
        let number = |slot, rows: &Rows| self.record.number_at(slot, rows.time);
        let head = self.known.iter().rev().take(8).rev().find_map(|vertices| {
            let held = order::graphs(all, |rows| number(vertices.slot, rows))?;
            let n = &vertices.name;
            let one_less =
                repeat.count == Count::Scaled { slot: vertices.slot, times: 1, plus: -1 };
            if one_less && held.connected {
                return Some(format!("tree({n})"));
            }
            // Pairs in order may as well be intervals, which a graph would turn round.
            let intervals = held.ascending && !(held.simple && held.connected);
            if held.loops
                || intervals
                || repeat.count == Count::Open
                || !(held.simple || held.connected)
            {
                return None;
            }
            let connected = if held.connected { " connected" } else { "" };
            let simple = if held.simple { " simple" } else { "" };
            Some(format!("graph({n},{count}){connected}{simple}"))
        })?;
        if rest.is_empty() {
            return Some(head);
        }
        Some(format!("{head} {}", self.parts(&[Part::Line(vec![rest.to_vec()])])))
    }

    fn known(&self, slot: Slot) -> Option<&Known> {
        self.known.iter().find(|known| known.slot == slot)
    }

    fn count(&self, count: Count, seen: impl Iterator<Item = usize>) -> String {
        let name = |slot| self.known(slot).map_or("", |known| &known.name);
        match count {
            Count::Fixed(count) => count.to_string(),
            Count::Scaled { slot, times: 1, plus: offset } => plus(name(slot), offset.into()),
            Count::Scaled { slot, times, plus: offset } => {
                plus(&format!("{times}*{}", name(slot)), offset.into())
            }
            Count::Sum(a, b) => format!("{}+{}", name(a), name(b)),
            Count::Product(a, b) => format!("{}*{}", name(a), name(b)),
            Count::Open => {
                let (least, most) = seen.fold((1, 1), |(a, b), seen| (seen.min(a), seen.max(b)));
                format!("{least}..{}", short(ceiling(most as i64)))
            }
        }
    }

    fn item(&mut self, item: Item) -> String {
        let (slot, count) = match item {
            Item::Tag(tag) => return words::quoted(tag),
            Item::One(slot) | Item::Text(slot) => (slot, None),
            Item::Array(slot, count) => (slot, Some(count)),
        };
        let record = self.record;
        let matches = record.matches(slot);
        let index = count.map_or_else(String::new, |count| {
            format!("[{}]", self.count(count, matches.iter().map(|found| found.tokens.len())))
        });
        let texts = || record.tokens(slot).map(|token| token.text);
        let is_count = self.counts.contains(&slot);
        let values: Option<Vec<i64>> = record.tokens(slot).map(|token| token.number).collect();
        // Digits are a word when a number gives their length, and that is more than chance.
        let may_be_word = values.as_ref().is_none_or(|values| {
            let long = values.iter().filter(|&&value| value >= 100).count();
            !is_count
                && count.is_none()
                && (long >= 2 || values.iter().any(|&value| value >= 10_000))
        });
        let length = if may_be_word { words::length(record, slot, &self.known) } else { None };
        if let (Some(values), None) = (values, &length) {
            let place = Place { slot, is_count, is_array: count.is_some(), known: &self.known };
            let integers = numbers::integers(record, &place, &values);
            if count.is_some() {
                let numbers =
                    matches.iter().map(|found| found.tokens.iter().map(|t| t.number).collect());
                let order = order::qualifiers(&numbers.collect::<Vec<Vec<_>>>());
                return format!("{}{index}={}{order}", self.name("abcdefg"), integers.text);
            }
            let name = self.name(match () {
                () if self.tests.contains(&slot) => "tq",
                () if is_count => "nmqk",
                () if integers.follows || self.rounds > 1 => "xyzuvwabcd",
                () if self.known.iter().any(|known| known.is_count) => "kxyzuvw",
                () => "abcdefg",
            });
            if is_count {
                self.limit_sum(slot, &name, integers.range.1);
            }
            self.known.push(Known { slot, name: name.clone(), range: integers.range, is_count });
            return format!("{name}={}", integers.text);
        }
        if let Some(range) = numbers::decimals(texts()).filter(|_| length.is_none()) {
            return format!("{}{index}={range}", self.name("xyzp"));
        }
        let texts: Vec<_> = texts().collect();
        if count.is_none()
            && length.is_none()
            && texts.len() > 1
            && texts.iter().all(|text| *text == texts[0])
        {
            return words::quoted(texts[0]);
        }
        self.lengths.extend(length.as_ref().map(|(length, _)| (slot, *length)));
        format!(
            "{}{index}={}",
            self.name("swcr"),
            words::words(&texts, length.map(|(_, text)| text))
        )
    }

    fn limit_sum(&mut self, slot: Slot, name: &str, most: i64) {
        if self.rounds > 1 && self.rounds.saturating_mul(most) > LARGE {
            let examples = self.record.matches(slot).chunk_by(|a, b| a.example == b.example);
            let sums = examples.map(|matches| {
                matches
                    .iter()
                    .filter_map(|found| found.tokens[0].number)
                    .fold(0, i64::saturating_add)
            });
            let limit = ceiling(sums.fold(most, i64::max));
            self.conditions.push(format!("sum({name})<={}", short(limit)));
        }
    }

    /// The first of these letters that is free, or else the first with a number after it.
    fn name(&mut self, letters: &str) -> String {
        let numbered = (2..).map(|number| format!("{}{number}", &letters[..1]));
        let mut names = letters.chars().map(String::from).chain(numbered);
        let name = names.find(|name| !self.names.contains(name)).unwrap_or_default();
        self.names.push(name.clone());
        name
    }
}
