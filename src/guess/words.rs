//! The characters and the length of an item that is a word.

use std::collections::BTreeSet;

use super::knob;
use super::numbers::{Known, ceiling, plus};
use super::record::Record;
use super::shape::Slot;

const MOST_CHOICES: usize = 8;
/// The longest word that is described a character at a time.
const LONGEST_PATTERN: usize = 12;

/// The earlier number that is the length of every word in `slot`, as text.
pub fn length(record: &Record, slot: Slot, known: &[Known]) -> Option<(Slot, String)> {
    let length = |times: i64| {
        move |token: &super::text::Token| {
            let length = token.text.chars().count() as i64;
            (length % times == 0).then_some(length / times)
        }
    };
    let lengths: BTreeSet<_> = record.tokens(slot).map(|token| token.text.len()).collect();
    if lengths.last()? < &2 {
        return None;
    }
    let mut order: Vec<_> = known.iter().rev().take(8).collect();
    order.sort_by_key(|other| (other.is_count, other.slot));
    for (times, offset) in [(1, 0), (2, 0), (1, -1), (1, 1)] {
        for other in &order {
            if record.excess(slot, other.slot, length(times)) == Some((offset, offset)) {
                let name = &other.name;
                let text = if times == 1 { plus(name, offset) } else { format!("{times}*{name}") };
                return Some((other.slot, text));
            }
        }
        // One length alone may be twice a number, or next to it, by chance.
        if lengths.len() == 1 {
            break;
        }
    }
    None
}

pub fn words(texts: &[&str], length: Option<String>) -> String {
    let characters = class(texts.iter().flat_map(|text| text.chars()));
    if let Some(length) = length {
        return format!("{characters}{{{length}}}");
    }
    let distinct: BTreeSet<&str> = texts.iter().copied().collect();
    let lengths: BTreeSet<usize> = distinct.iter().map(|text| text.chars().count()).collect();
    let (least, most) = (*lengths.first().unwrap_or(&1), *lengths.last().unwrap_or(&1));
    if most > 1 && most <= 20 && distinct.len() <= MOST_CHOICES && texts.len() >= 2 * distinct.len()
    {
        return distinct.into_iter().map(choice).collect::<Vec<_>>().join("|");
    }
    if least == most {
        return pattern(&distinct, most).unwrap_or_else(|| format!("{characters}{{{most}}}"));
    }
    let most = ceiling(most as i64).max(knob("WORDHIGH", 10));
    let is_number =
        |text: &&str| !text.starts_with('0') && text.bytes().all(|b| b.is_ascii_digit());
    if distinct.iter().all(is_number) {
        return format!("[1-9][0-9]{{0,{}}}", most - 1);
    }
    format!("{characters}{{{},{most}}}", least.min(knob("WORDLOW", 1) as usize))
}

/// Words such as `23:59` or `e4`, in which each place has its own kind of character.
fn pattern(texts: &BTreeSet<&str>, length: usize) -> Option<String> {
    if length > LONGEST_PATTERN || !texts.iter().all(|text| text.is_ascii()) {
        return None;
    }
    let column = |place: usize| texts.iter().map(move |text| char::from(text.as_bytes()[place]));
    let kind = |c: char| {
        if c.is_ascii_digit() {
            '0'
        } else if c.is_ascii_alphabetic() {
            'a'
        } else {
            c
        }
    };
    let mut kinds = BTreeSet::new();
    let mut pattern = String::new();
    for place in 0..length {
        let (least, most) = (column(place).min()?, column(place).max()?);
        if column(place).any(|c| kind(c) != kind(least)) {
            return None;
        }
        kinds.insert(kind(least));
        let span =
            least.is_ascii_digit() || least.is_ascii_lowercase() || most.is_ascii_uppercase();
        pattern += &if span { class(least..=most) } else { class(column(place)) };
    }
    (kinds.len() > 1).then_some(pattern)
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
    for (alphabet, many) in [
        ('a'..='z', knob("LETTERS", 12) as usize),
        ('A'..='Z', knob("LETTERS", 12) as usize),
        ('1'..='9', 6),
    ] {
        if seen.range(alphabet.clone()).count() >= many {
            seen.extend(alphabet);
        }
    }
    let seen: Vec<char> = seen.into_iter().collect();
    let follows = |a: &char, b: &char| {
        a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && *a as u32 + 1 == *b as u32
    };
    let run = |run: &[char]| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        _ => run.iter().map(|&c| escaped(c, "\\[]-^")).collect(),
    };
    format!("[{}]", seen.chunk_by(follows).map(run).collect::<String>())
}

fn escaped(c: char, special: &str) -> String {
    if special.contains(c) { format!("\\{c}") } else { c.to_string() }
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.chars().map(|c| escaped(c, "\\\"")).collect::<String>())
}

/// A word as one of an item's choices.
fn choice(text: &str) -> String {
    let bare = text.len() > 2 && text.bytes().all(|byte| byte.is_ascii_alphabetic());
    if bare { text.to_owned() } else { quoted(text) }
}
