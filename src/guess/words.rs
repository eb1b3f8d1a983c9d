//! The characters and the length of an item that is a word.

use std::collections::BTreeSet;

use super::numbers::{Known, Purpose, ceiling, plus, recent};
use super::record::{Measure, Record};
use super::shape::Slot;
use super::text::Token;

const MOST_CHOICES: usize = 8;
/// So many letters stand for their whole alphabet.
const MANY_LETTERS: usize = 12;
/// The longest word that may be a choice, or be described a character at a time.
const SHORT: usize = 20;

/// The earlier number that gives the length of every word in `slot`, and the length as text.
pub fn length<'a>(record: &Record, slot: Slot, known: &'a [Known]) -> Option<(&'a Known, String)> {
    let lengths: BTreeSet<_> = record.tokens(slot).map(|token| token.text.len()).collect();
    if *lengths.last()? < 2 {
        return None;
    }
    // Of two equal numbers, the one that counts the rows of a grid is not the likelier width.
    let mut order: Vec<_> = recent(known).collect();
    order.sort_by_key(|other| (other.is_count, other.measure.slot()));
    // One length alone is often next to a number by chance.
    let forms = [(1, 0), (2, 0), (1, -1), (1, 1)];
    forms[..if lengths.len() == 1 { 2 } else { 4 }].iter().find_map(|&(times, offset)| {
        let other = order.iter().find(|other| {
            record.pairs(other.measure, Measure::Length(slot)).all(|(base, length)| {
                base.and_then(|base| base.checked_mul(times)?.checked_add(offset)) == length
            })
        })?;
        let name = &other.name;
        Some((*other, if times == 1 { plus(name, offset) } else { format!("{times}*{name}") }))
    })
}

pub fn of_length(texts: &[&str], length: &str) -> String {
    format!("{}{{{length}}}", class(texts.iter().flat_map(|text| text.chars())))
}

/// The words allowed, as text, and the range of their lengths if that is free.
pub fn words(texts: &[&str], purpose: Purpose) -> (String, Option<(i64, i64)>) {
    let distinct: BTreeSet<&str> = texts.iter().copied().collect();
    let lengths: BTreeSet<usize> = distinct.iter().map(|text| text.len()).collect();
    let (least, most) = (*lengths.first().unwrap_or(&1), *lengths.last().unwrap_or(&1));
    let characters = class(distinct.iter().flat_map(|text| text.chars()));
    if most == 1 {
        return (characters, None);
    }
    let is_few = most <= SHORT && distinct.len() <= MOST_CHOICES.min(texts.len() / 2);
    let is_plain = |text: &&str| !text.contains([' ', '\t', '"']);
    if !is_few
        && least == most
        && let Some(pattern) = pattern(&distinct, most)
    {
        return (pattern, None);
    }
    let is_ascii = distinct.iter().all(|text| text.is_ascii());
    if (is_few || !is_ascii || has_syntax(&distinct)) && distinct.iter().all(is_plain) {
        return (distinct.into_iter().map(choice).collect::<Vec<_>>().join("|"), None);
    }
    if least == most && texts.len() > 2 && (purpose != Purpose::Shrinking || most <= SHORT) {
        return (format!("{characters}{{{most}}}"), None);
    }
    let most = ceiling(most as i64);
    let is_number =
        |text: &&str| !text.starts_with('0') && text.bytes().all(|b| b.is_ascii_digit());
    let text = match distinct.iter().all(is_number) {
        true => format!("[1-9][0-9]{{0,{}}}", most - 1),
        false => format!("{characters}{{1,{most}}}"),
    };
    (text, Some((1, most)))
}

/// Whether a few words look like dates, paths or expressions, which random characters are not.
fn has_syntax(texts: &BTreeSet<&str>) -> bool {
    let bytes: BTreeSet<u8> =
        texts.iter().take(MOST_CHOICES * 2).flat_map(|text| text.bytes()).collect();
    texts.len() <= MOST_CHOICES * 2
        && texts.iter().all(|text| text.len() <= 100)
        && bytes.len() > 5
        && bytes.iter().any(u8::is_ascii_alphanumeric)
        && bytes.iter().any(u8::is_ascii_punctuation)
}

/// Words such as `e4`, in which each place has its own kind of character.
fn pattern(texts: &BTreeSet<&str>, length: usize) -> Option<String> {
    if length > SHORT || has_syntax(texts) {
        return None;
    }
    let kind = |byte: u8| match byte {
        b'0'..=b'9' => b'0',
        b'a'..=b'z' | b'A'..=b'Z' => b'a',
        _ => byte,
    };
    let kinds = |text: &str| text.bytes().map(kind).collect::<Vec<_>>();
    let first = kinds(texts.first()?);
    let is_mixed = first.contains(&b'0') && first.iter().any(|&kind| kind != b'0');
    let place = |place| class(texts.iter().map(|text| char::from(text.as_bytes()[place])));
    (is_mixed && texts.iter().all(|text| kinds(text) == first))
        .then(|| (0..length).map(place).collect())
}

/// A mark that each of these grids has once, or each twice, as a maze has its start.
pub fn landmark(grids: &[Vec<Token>]) -> Option<char> {
    let tally = |grid: &Vec<Token>| {
        let mut tally = [0_usize; 256];
        grid.iter().flat_map(|row| row.text.bytes()).for_each(|byte| tally[usize::from(byte)] += 1);
        tally
    };
    let first = tally(grids.first()?);
    let is_grid = |grid: &Vec<Token>| grid.iter().all(|row| row.text.len() == grid[0].text.len());
    let has_floor = b".#*".iter().any(|&byte| first[usize::from(byte)] > 0);
    let mut marks: Vec<usize> = (0..128_u8)
        .filter(|byte| byte.is_ascii_alphabetic() || *byte == b'@')
        .map(usize::from)
        .filter(|&mark| (1..=2).contains(&first[mark]))
        .collect();
    for grid in grids {
        let tally = tally(grid);
        marks.retain(|&mark| tally[mark] == first[mark]);
    }
    let is_proven = grids.len() > 1 || first.iter().sum::<usize>() >= 16;
    let mark = char::from(*marks.first()? as u8);
    (has_floor && is_proven && grids.iter().all(is_grid)).then_some(mark)
}

/// The characters seen, and all of an alphabet of which many were seen.
fn class(characters: impl Iterator<Item = char>) -> String {
    let mut ascii = [false; 128];
    let mut seen = BTreeSet::new();
    for c in characters {
        if !c.is_ascii() || !std::mem::replace(&mut ascii[c as usize], true) {
            seen.insert(c);
        }
    }
    for alphabet in ['a'..='z', 'A'..='Z'] {
        let count = seen.range(alphabet.clone()).count();
        let has_gaps = alphabet.clone().take(count).any(|letter| !seen.contains(&letter));
        if count >= MANY_LETTERS && has_gaps {
            seen.extend(alphabet);
        }
    }
    let seen: Vec<char> = seen.into_iter().collect();
    let follows = |a: &char, b: &char| {
        a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && *a as u32 + 1 == *b as u32
    };
    let run = |run: &[char]| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        _ => run.iter().map(escaped).collect(),
    };
    format!("[{}]", seen.chunk_by(follows).map(run).collect::<String>())
}

fn escaped(c: &char) -> String {
    if "\\[]-^".contains(*c) { format!("\\{c}") } else { c.to_string() }
}

pub fn quoted(text: &str) -> String {
    format!("\"{text}\"")
}

/// A word as one of an item's choices.
fn choice(text: &str) -> String {
    let bare = text.len() > 2 && text.bytes().all(|byte| byte.is_ascii_alphabetic());
    if bare { text.to_owned() } else { quoted(text) }
}
