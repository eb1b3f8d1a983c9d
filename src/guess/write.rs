//! Writes a shape, with what its slots matched, as a format's text.

use super::numbers::{self, Integers, Known, Purpose, ceiling, plus, short};
use super::record::{Measure, Record};
use super::shape::{Count, Item, Part, Repeat, Slot};
use super::text::Token;
use super::{order, words};

/// A count that a test repeats gets a limit on its sum if the input could be larger than this.
const LARGE: i64 = 100_000;

pub fn format(shape: &[Part], record: &Record, purpose: Purpose) -> Result<String, String> {
    let tests = shape.iter().filter_map(|part| match part {
        Part::Repeat(repeat) if repeat.body.len() > 1 => repeat.count.slots().pop(),
        _ => None,
    });
    let writer = |counts| Writer {
        record,
        purpose,
        counts,
        tests: tests.clone().collect(),
        known: vec![],
        names: vec![],
        sums: vec![],
        landmark: None,
        rounds: 1,
    };
    // The lengths of words and the sizes of graphs are counts too, which a first pass finds.
    let mut first = writer(shape.iter().flat_map(Part::counts).flat_map(Count::slots).collect());
    first.parts(shape, None);
    let mut second = writer(first.counts);
    let lines = second.parts(shape, None);
    let text = [vec![lines], second.sums].concat().join("; ");
    match second.landmark {
        Some(mark) => Err(format!(
            "every grid has the same number of `{mark}`, which a format cannot say; the nearest is `{text}`"
        )),
        None => Ok(text),
    }
}

struct Writer<'a> {
    record: &'a Record<'a>,
    purpose: Purpose,
    counts: Vec<Slot>,
    /// The counts of repetitions of several lines.
    tests: Vec<Slot>,
    known: Vec<Known>,
    names: Vec<String>,
    sums: Vec<String>,
    landmark: Option<char>,
    /// The most times that the line being written may come.
    rounds: i64,
}

impl<'a> Writer<'a> {
    /// `rows` is the repetition around the parts, if they are one line of single values.
    fn parts(&mut self, parts: &[Part], rows: Option<&Repeat>) -> String {
        let outer = self.known.len();
        let mut lines = vec![];
        for part in parts {
            match part {
                Part::Line(kinds) if kinds.len() == 1 => {
                    let (line, conditions) = self.line(&kinds[0], rows);
                    lines.push(line);
                    lines.extend(conditions);
                }
                Part::Line(kinds) => {
                    let kinds: Vec<_> = kinds.iter().map(|items| self.bare_line(items)).collect();
                    lines.push(kinds.join(" or "));
                }
                Part::Repeat(repeat) => lines.push(self.repeat(repeat)),
            }
        }
        self.known.truncate(outer);
        lines.join("; ")
    }

    /// A line, and the conditions on its items.
    fn line(&mut self, items: &[Item], rows: Option<&Repeat>) -> (String, Vec<String>) {
        let mut conditions = vec![];
        let texts: Vec<_> = items.iter().map(|&it| self.item(it, rows, &mut conditions)).collect();
        (if items.is_empty() { words::quoted("") } else { texts.join(" ") }, conditions)
    }

    /// A line in a place where no condition can follow it.
    fn bare_line(&mut self, items: &[Item]) -> String {
        let outer = self.known.len();
        let (line, _) = self.line(items, None);
        self.known.truncate(outer);
        line
    }

    fn repeat(&mut self, repeat: &Repeat) -> String {
        let all = self.record.rows(repeat.slot);
        let count = self.count(repeat.count, all.iter().map(|rows| rows.rounds));
        let outer = self.rounds;
        let most = repeat.count.value(|slot| Some(self.known(slot)?.range.1));
        let most = most.or(all.iter().map(|rows| rows.rounds).max()).unwrap_or(1);
        self.rounds = outer.saturating_mul(most as i64);
        let text = self.edges(repeat, &count).unwrap_or_else(|| {
            let row = repeat.row();
            let body = self.parts(&repeat.body, row.and(Some(repeat)));
            let is_tuple = row.is_some_and(|row| row.len() > 1) && !body.contains(" distinct");
            let distinct = if is_tuple && order::rows_differ(all) { " distinct" } else { "" };
            match count.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                true => format!("{count}*({body}){distinct}"),
                false => format!("({count})*({body}){distinct}"),
            }
        });
        self.rounds = outer;
        match repeat.terminator {
            Some(line) => format!("{text}; {}", words::quoted(line)),
            None => text,
        }
    }

    /// The repetition as a tree or a graph, if it was one in every example.
    fn edges(&mut self, repeat: &Repeat, count: &str) -> Option<String> {
        let [_, _, rest @ ..] = repeat.row()? else { return None };
        let all = self.record.rows(repeat.slot);
        let (vertices, head) = numbers::recent(&self.known).find_map(|known| {
            let Measure::Number(slot) = known.measure else { return None };
            let held = order::graphs(all, |rows| self.record.value_at(known.measure, rows.time))?;
            let n = &known.name;
            if repeat.count == (Count::Scaled { slot, times: 1, plus: -1 }) && held.connected {
                return Some((slot, format!("tree({n})")));
            }
            // Pairs in order may as well be intervals, which a graph would turn round.
            let is_intervals = held.ascending && !(held.simple && held.connected);
            let is_graph = held.reaches_last && !held.loops && (held.simple || held.connected);
            let connected = if held.connected { " connected" } else { "" };
            let simple = if held.simple { " simple" } else { "" };
            (is_graph && !is_intervals && repeat.count != Count::of(slot))
                .then(|| (slot, format!("graph({n},{count}){connected}{simple}")))
        })?;
        self.counts.push(vertices);
        Some(if rest.is_empty() { head } else { format!("{head} {}", self.bare_line(rest)) })
    }

    fn known(&self, slot: Slot) -> Option<&Known> {
        self.known.iter().find(|known| known.measure == Measure::Number(slot))
    }

    fn count(&self, count: Count, seen: impl Iterator<Item = usize>) -> String {
        let name = |slot| self.known(slot).map_or("", |known| &known.name);
        match count {
            Count::Fixed(count) => count.to_string(),
            Count::Scaled { slot, times: 1, plus: offset } => plus(name(slot), offset),
            Count::Scaled { slot, times, plus: offset } => {
                plus(&format!("{times}*{}", name(slot)), offset)
            }
            Count::Power { slot, plus: offset } => plus(&format!("2^{}", name(slot)), offset),
            Count::Sum(a, b) => format!("{}+{}", name(a), name(b)),
            Count::Product(a, b) => format!("{}*{}", name(a), name(b)),
            Count::Row => "i".to_owned(),
            Count::Open => {
                let (least, most) = seen.fold((1, 1), |(a, b), seen| (seen.min(a), seen.max(b)));
                format!("{least}..{}", short(ceiling(most as i64)))
            }
        }
    }

    fn item(&mut self, item: Item, rows: Option<&Repeat>, conditions: &mut Vec<String>) -> String {
        let (slot, count) = match item {
            Item::Tag(tag) => return words::quoted(tag),
            Item::One(slot) | Item::Text(slot) => (slot, None),
            Item::Array(slot, count) => (slot, Some(count)),
        };
        let record = self.record;
        let matches = record.matches(slot);
        let lists: Vec<Vec<Token>> = match (count, rows) {
            (Some(_), _) => matches.iter().map(|found| found.tokens.to_vec()).collect(),
            (None, Some(repeat)) => record.columns(slot, repeat.slot),
            (None, None) => vec![],
        };
        let index = count.map_or_else(String::new, |count| {
            format!("[{}]", self.count(count, lists.iter().map(Vec::len)))
        });
        let is_alone =
            count.is_some() || rows.and_then(Repeat::row).is_some_and(|row| row.len() == 1);
        let order = order::qualifiers(&lists, is_alone);
        let values: Option<Vec<i64>> = record.tokens(slot).map(|token| token.number).collect();
        // Digits are a word when a number gives their length, and that is more than chance.
        let may_be_word = values.as_ref().is_none_or(|values| {
            let long = values.iter().filter(|&&value| value >= 100).count();
            let is_long = long >= 2 || values.iter().any(|&value| value >= 10_000);
            is_long && count.is_none() && !self.counts.contains(&slot)
        });
        if values.is_none() && count.is_none() {
            self.landmark = self.landmark.or_else(|| words::landmark(&lists));
        }
        let texts = || record.tokens(slot).map(|token| token.text);
        if may_be_word && let Some((known, length)) = words::length(record, slot, &self.known) {
            self.counts.push(known.measure.slot());
            let words = words::of_length(&Vec::from_iter(texts()), &length);
            return format!("{}{index}={words}", self.name("swcr"));
        }
        if let Some(values) = values {
            let list_count = count.or(rows.map(|repeat| repeat.count));
            if matches!(list_count, Some(Count::Scaled { times: 1, plus: -1, .. }))
                && order::are_parents(&lists)
            {
                return format!("{}{index}=1..i", self.name("p"));
            }
            let (name, values) =
                self.integers(slot, &values, count.is_some(), list_count, conditions);
            return format!("{name}{index}={values}{order}");
        }
        if let Some(range) = numbers::decimals(texts()) {
            return format!("{}{index}={range}", self.name("xyzp"));
        }
        let texts: Vec<_> = texts().collect();
        if count.is_none()
            && texts.len() > 1
            && texts.iter().all(|text| *text == texts[0] && !text.contains('"'))
        {
            return words::quoted(texts[0]);
        }
        let (name, (words, lengths)) = (self.name("swcr"), words::words(&texts, self.purpose));
        if let (Some(range), None) = (lengths, count) {
            let most_seen = texts.iter().map(|text| text.len() as i64).max().unwrap_or(1);
            let (measure, name) = (Measure::Length(slot), format!("len({name})"));
            self.known.push(Known {
                measure,
                name,
                range,
                most_seen,
                is_count: true,
                counts_tests: false,
            });
        }
        format!("{name}{index}={words}{order}")
    }

    /// The name of an item of integers, and its values.
    fn integers(
        &mut self,
        slot: Slot,
        values: &[i64],
        is_array: bool,
        list_count: Option<Count>,
        conditions: &mut Vec<String>,
    ) -> (String, String) {
        let (is_count, counts_tests) = (self.counts.contains(&slot), self.tests.contains(&slot));
        let name = self.name(match () {
            () if is_array => "abcdefg",
            () if counts_tests => "tq",
            () if is_count => "nmqk",
            () if self.rounds > 1 => "xyzuvwabcd",
            () if self.counts.is_empty() => "abcdefg",
            () => "kxyzuvw",
        });
        let (record, purpose, known) = (self.record, self.purpose, &self.known[..]);
        let own_count = list_count.and_then(|count| count.slots().pop());
        let integers =
            Integers { record, purpose, slot, values, is_count, is_array, own_count, known };
        let ((text, range), (_, most_seen)) = (integers.describe(), integers.seen());
        conditions.extend(integers.conditions(&name));
        if is_count && self.rounds > 1 && self.rounds.saturating_mul(range.1) > LARGE {
            let examples = record.matches(slot).chunk_by(|a, b| a.example == b.example);
            let sums = examples.map(|matches| {
                matches.iter().filter_map(|it| it.tokens[0].number).fold(0, i64::saturating_add)
            });
            self.sums
                .push(format!("sum({name})<={}", short(ceiling(sums.fold(range.1, i64::max)))));
        }
        if !is_array {
            let measure = Measure::Number(slot);
            self.known.push(Known {
                measure,
                name: name.clone(),
                range,
                most_seen,
                is_count,
                counts_tests,
            });
        }
        (name, text)
    }

    /// The first of these letters that is free, or else another, or else one with a number.
    fn name(&mut self, letters: &str) -> String {
        let numbered = (2..).map(|number| format!("{}{number}", &letters[..1]));
        let mut names =
            letters.chars().chain("abcdefghjpruvwxyz".chars()).map(String::from).chain(numbered);
        let name = names.find(|name| !self.names.contains(name)).unwrap_or_default();
        self.names.push(name.clone());
        name
    }
}
