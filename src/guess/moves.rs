//! The parts that could come next in the examples, and what each costs.
//!
//! A cost says how rare a part is in real statements. A plain value costs 10.

use indexmap::IndexMap;

use super::shape::{Count, Cursor, Item, Part, Repeat, Slot};
use super::text::{Line, Token};

const LINE: u32 = 10;
const VALUE: u32 = 10;
const ARRAY: u32 = 15;
const REPEAT: u32 = 15;
const TEXT: u32 = 70;
const NEVER: u32 = 10_000;
/// The most values on a line that get a name each.
const MOST_VALUES: usize = 12;
/// How many of the latest numbers a count may name.
const MOST_SIZES: usize = 8;
const MOST_TAGS: usize = 8;
/// How many rows of a repetition are looked at for their tags.
pub const MOST_ROWS: usize = 500;

/// A reading of the start of every example.
#[derive(Clone)]
pub struct Reading<'a> {
    pub parts: Vec<Part<'a>>,
    pub cursors: Vec<Cursor<'a>>,
    /// The numbers that a count may name.
    pub sizes: Vec<Slot>,
    /// Those that a count has named.
    pub used: Vec<Slot>,
    pub next_slot: Slot,
    /// Those that count the repetitions around it.
    pub outer: Vec<Slot>,
    /// How many repetitions are around it.
    pub depth: usize,
    pub cost: u32,
}

impl Reading<'_> {
    pub fn lines_left(&self) -> usize {
        self.cursors.iter().map(|cursor| cursor.rest.len()).sum()
    }
}

pub struct Move<'a> {
    pub part: Part<'a>,
    pub cost: u32,
    pub next_slot: Slot,
}

/// The ways to read the next line of every example.
pub fn lines<'a>(from: &Reading<'a>) -> Vec<Move<'a>> {
    let rows: Vec<&[Token]> = (from.cursors.iter())
        .map(|cursor| cursor.rest.first().map_or(&[][..], |line| &line.tokens))
        .collect();
    let width = rows.iter().map(|row| row.len()).min().unwrap_or(0);
    let even = rows.iter().all(|row| row.len() == width);
    let first = from.next_slot;
    let mut moves = vec![];
    let mut add = |values: usize, last: Option<Item<'a>>, cost: u32| {
        let items: Vec<_> = (first..first + values).map(Item::One).chain(last).collect();
        let (cost, next_slot) = (LINE + VALUE * values as u32 + cost, first + items.len());
        moves.push(Move { part: Part::Line(vec![items]), cost, next_slot });
    };
    if even && width <= MOST_VALUES {
        add(width, None, 0);
    }
    for values in 0..=width.min(3) {
        let mut array = |count, cost| add(values, Some(Item::Array(first + values, count)), cost);
        if even
            && width >= values + 5
            && (width > MOST_VALUES || rows.iter().all(|row| are_alike(&row[values..])))
        {
            array(Count::Fixed(width - values), ARRAY + 30);
        }
        for (count, cost) in counts(from) {
            let lengths = || from.cursors.iter().map(|cursor| cursor.count(count));
            let fits = |(length, row): (Option<usize>, &&[Token])| {
                length.is_some_and(|length| length + values == row.len() || length + values == 0)
            };
            if lengths().zip(&rows).all(fits) {
                let chance = if even { chance(from, count) } else { 0 };
                array(count, ARRAY + cost + chance + 10 * values as u32);
            }
        }
        for own in 0..values {
            if rows.iter().all(|row| row[own].number == Some((row.len() - values) as i64)) {
                array(Count::of(first + own), ARRAY + if even { 25 } else { 0 });
            }
        }
    }
    if !even {
        moves.extend(unmeasured(from, &rows));
    }
    moves
}

/// Whether the tokens look like one list, and not like the fields of a record.
fn are_alike(tokens: &[Token]) -> bool {
    tokens.windows(2).all(|pair| {
        let [a, b] = [pair[0].text.len(), pair[1].text.len()];
        a.max(b) <= 2 || a.abs_diff(b) <= 2 && pair[0].is_wordy() == pair[1].is_wordy()
    })
}

/// What an array costs more when its length never changes, so that it may be a pair or a triple.
fn chance(from: &Reading, count: Count) -> u32 {
    let is_array = |items: &Vec<Item>| matches!(items[..], [Item::Array(_, own)] if own == count);
    let is_second =
        matches!(from.parts.last(), Some(Part::Line(kinds)) if kinds.iter().all(is_array));
    let goes_back = count.slots().first() <= from.used.last();
    match from.depth {
        0 => 2,
        _ if is_second => 0,
        _ if goes_back => 18,
        _ => 6,
    }
}

/// A line whose length nothing gives.
fn unmeasured<'a>(from: &Reading, rows: &[&[Token]]) -> Option<Move<'a>> {
    let slot = from.next_slot;
    let item = if rows.iter().any(|row| row.iter().take(MOST_VALUES).any(Token::is_wordy)) {
        Item::Text(slot)
    } else if all_sizes_used(from) && from.sizes.len() <= from.depth {
        Item::Array(slot, Count::Open)
    } else {
        return None;
    };
    Some(Move { part: Part::Line(vec![vec![item]]), cost: LINE + TEXT, next_slot: slot + 1 })
}

/// An open count after a number that counts nothing is likely a count that was not understood.
fn all_sizes_used(from: &Reading) -> bool {
    from.sizes.iter().all(|size| from.used.contains(size))
}

/// The ways to read repeated lines that the first of them does not show.
pub fn uneven_rows<'a>(from: &Reading<'a>, rows: Vec<&'a Line<'a>>) -> Vec<Move<'a>> {
    let rows: Vec<&[Token]> = rows.iter().map(|line| &line.tokens[..]).collect();
    let mut moves: Vec<_> = tagged(from, &rows).into_iter().collect();
    if rows.iter().any(|row| row.len() != rows[0].len()) {
        let slot = from.next_slot;
        let triangle = Part::Line(vec![vec![Item::Array(slot, Count::Row)]]);
        moves.push(Move { part: triangle, cost: LINE + ARRAY + 20, next_slot: slot + 1 });
        moves.extend(unmeasured(from, &rows));
    }
    moves
}

/// Lines such as queries, whose first token says what follows.
fn tagged<'a>(from: &Reading, rows: &[&[Token<'a>]]) -> Option<Move<'a>> {
    let mut widths = IndexMap::new();
    for row in rows {
        let tag = row.first()?;
        let is_tag = tag.number.is_none_or(|number| (0..10).contains(&number));
        if !is_tag || row.len() > 8 || *widths.entry(tag.text).or_insert(row.len()) != row.len() {
            return None;
        }
    }
    if !(2..=MOST_TAGS).contains(&widths.len()) {
        return None;
    }
    widths.sort_keys();
    let mut next_slot = from.next_slot;
    let mut kinds = vec![];
    for (&tag, &width) in &widths {
        let values = (next_slot..next_slot + width - 1).map(Item::One);
        kinds.push([Item::Tag(tag)].into_iter().chain(values).collect::<Vec<_>>());
        next_slot += width - 1;
    }
    let widest = *widths.values().max()? as u32;
    let unproven = if rows.len() == widths.len() { 30 } else { 0 };
    let cost = LINE + VALUE * widest + 12 * widths.len() as u32 + unproven;
    Some(Move { part: Part::Line(kinds), cost, next_slot })
}

/// The ways to count a repetition that starts here, each with its terminator and its cost.
pub fn repetitions<'a>(from: &Reading<'a>) -> Vec<(Count, Option<&'a str>, u32)> {
    let mut found = vec![];
    for (count, cost) in counts(from) {
        let rounds = |cursor: &Cursor| cursor.count(count).filter(|&n| n <= cursor.rest.len());
        let Some(rounds) = from.cursors.iter().map(rounds).collect::<Option<Vec<_>>>() else {
            continue;
        };
        if rounds.iter().any(|&rounds| rounds > 0) {
            found.push((count, None, REPEAT + cost));
        }
    }
    let alike = |cursor: &Cursor| {
        let width = cursor.rest.first().map(|line| line.tokens.len());
        cursor
            .rest
            .iter()
            .take(MOST_ROWS)
            .take_while(|line| Some(line.tokens.len()) == width)
            .count()
    };
    if let Some(rows @ 3..) = from.cursors.iter().map(alike).min() {
        found.push((Count::Fixed(rows), None, REPEAT + 75));
    }
    if from.depth == 0 && from.cursors.iter().all(|cursor| !cursor.rest.is_empty()) {
        if let Some(line) = terminator(from) {
            found.push((
                Count::Open,
                Some(line),
                REPEAT + if all_sizes_used(from) { 10 } else { 90 },
            ));
        }
        if all_sizes_used(from) {
            found.push((Count::Open, None, REPEAT + 50));
        }
    }
    found
}

/// What a repetition costs beyond its count and the parts of its body.
pub fn body_cost(from: &Reading, repeat: &Repeat) -> u32 {
    let Repeat { count, terminator, ref body, .. } = *repeat;
    // In `3 3` and three pairs, the second number is the likelier count: that of a graph's edges.
    let is_first = from.sizes.len() > 1 && count == Count::of(from.sizes[0]);
    let is_pair = matches!(&body[..], [Part::Line(kinds)] if kinds[0].len() > 1);
    let has_counts = body.iter().flat_map(Part::counts).any(|count| !count.slots().is_empty());
    let is_lone_number = |cursor: &Cursor| {
        matches!(
            cursor.rest.first().map(|line| &line.tokens[..]),
            Some([Token { number: Some(_), .. }])
        )
    };
    let is_formless = matches!(&body[..], [Part::Line(kinds)] if matches!(kinds[0][..], [Item::Text(_) | Item::Array(_, Count::Open)]));
    let starts_with_length = |cursor: &Cursor| {
        matches!(cursor.rest, [first, second, ..] if first.whole.text.len() < second.whole.text.len()
            && first.whole.text.parse() == Ok(second.whole.text.len()))
    };
    match (count, terminator) {
        // This would read anything, and the first line is likely a count that was not understood.
        (Count::Open | Count::Fixed(_), _)
            if is_formless && from.cursors.iter().all(is_lone_number) =>
        {
            NEVER
        }
        _ if has_counts && body.len() > 1 => 0,
        // These lines are likely tests of several lines each.
        (Count::Scaled { times: 2.., .. } | Count::Product(..) | Count::Power { .. }, _)
            if is_formless =>
        {
            60
        }
        _ if from.cursors.iter().all(starts_with_length) => 60 * u32::from(body.len() == 1),
        (Count::Open, None) => 60,
        (Count::Open, Some(_)) => 20,
        _ if is_first && is_pair => 2,
        _ => 15 * (body.len() as u32 - 1),
    }
}

/// The last line of every example, if it looks like a mark of the end.
fn terminator<'a>(from: &Reading<'a>) -> Option<&'a str> {
    let last = from.cursors[0].rest.last()?;
    let is_mark = |token: &Token| {
        let marks = ["0", "-1", "#", "*", ".", "$", "end", "endofinput", "stop", "exit", "quit"];
        marks.iter().any(|mark| mark.eq_ignore_ascii_case(token.text))
    };
    let ends =
        |cursor: &Cursor| matches!(cursor.rest, [_, .., end] if end.whole.text == last.whole.text);
    (last.tokens.iter().all(is_mark) && from.cursors.iter().all(ends)).then_some(last.whole.text)
}

/// The counts that earlier numbers give.
fn counts(from: &Reading) -> Vec<(Count, u32)> {
    let sizes = &from.sizes[from.sizes.len().saturating_sub(MOST_SIZES)..];
    let mut counts = vec![];
    for (place, &slot) in sizes.iter().enumerate() {
        let reuse = match from.outer.contains(&slot) && !from.parts.is_empty() {
            // The number of tests hardly ever counts something in a test.
            true => 30,
            false => 4 * u32::from(from.used.contains(&slot)),
        };
        let cost = place.min(3) as u32 + reuse;
        for (times, plus, rarity) in
            [(1, 0, 0), (1, -1, 12), (1, 1, 25), (2, 0, 21), (2, -1, 36), (3, 0, 35)]
        {
            counts.push((Count::Scaled { slot, times, plus }, cost + rarity));
        }
        counts.push((Count::Product(slot, slot), cost + 42));
        counts.extend(
            [0, -1].map(|plus| {
                (Count::Power { slot, plus }, cost + 40 + 4 * plus.unsigned_abs() as u32)
            }),
        );
        if let Some(&next) = sizes.get(place + 1) {
            counts.extend([
                (Count::Sum(slot, next), cost + 35),
                (Count::Product(slot, next), cost + 40),
            ]);
        }
    }
    counts
}
