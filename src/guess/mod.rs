//! Guesses an input format from examples.
//!
//! `search` finds the shape: the lines and what counts them. `write` then gives each item what
//! held of it in every example, since a false alarm costs more than a miss.

mod moves;
mod numbers;
mod order;
mod record;
mod search;
mod shape;
#[cfg(test)]
mod tests;
mod text;
mod words;
mod write;

use numbers::Purpose;
use record::Record;

use crate::format::Format;

/// The most that a guess is made from, in all.
const MOST_BYTES: usize = 8 << 20;
const MOST_LINES: usize = 500_000;
const MOST_EXAMPLES: usize = 1000;
/// The search for a shape starts from a few examples with few lines, and takes in others as it
/// needs them.
const FIRST_EXAMPLES: usize = 8;
const SHORT_EXAMPLE: usize = 1000;
const MOST_SEARCHES: usize = 6;

/// The text of a format that accepts the examples, or the reason why there is none.
///
/// Examples are taken in order, and one that would pass a limit is left out. So is an empty one.
pub fn guess(examples: &[&[u8]]) -> Result<String, String> {
    guess_for(Purpose::Generating, examples)
}

/// As `guess`, but a value that is no count goes from 1 to ten times the next power of ten.
pub fn guess_wider(examples: &[&[u8]]) -> Result<String, String> {
    guess_for(Purpose::Widening, examples)
}

/// As `guess`, for shrinking a generator's output: counts, lengths and values may go down to 1,
/// though the generator made none so small.
pub fn guess_generated(examples: &[&[u8]]) -> Result<String, String> {
    guess_for(Purpose::Shrinking, examples)
}

fn guess_for(purpose: Purpose, examples: &[&[u8]]) -> Result<String, String> {
    let texts = texts(examples)?;
    let mut examples: Vec<_> = texts.iter().map(|text| text::lines(text)).collect();
    examples.sort_by_key(Vec::len);
    let short = examples.partition_point(|lines| lines.len() <= SHORT_EXAMPLE);
    let mut searched =
        Vec::from_iter(examples[..short.clamp(1, FIRST_EXAMPLES)].iter().map(Vec::as_slice));
    for _ in 0..MOST_SEARCHES {
        let shapes = search::shapes(&searched);
        let Some(shape) = shapes.first() else { break };
        match Record::new(shape, &examples) {
            Ok(record) => return checked(write::format(shape, &record, purpose)?, &texts),
            Err(misfit) => searched.push(misfit),
        }
    }
    Err("the examples have no pattern of lines and counts in common that a format can state".into())
}

fn checked(guess: String, examples: &[&str]) -> Result<String, String> {
    let accepts =
        |format: Format| examples.iter().all(|text| format.validate(text.as_bytes()).is_ok());
    if Format::parse(&guess).is_ok_and(accepts) {
        Ok(guess)
    } else {
        Err(format!("the nearest guess, `{guess}`, does not fit the examples"))
    }
}

fn texts<'a>(examples: &[&'a [u8]]) -> Result<Vec<&'a str>, String> {
    let filled: Vec<_> = examples.iter().filter(|bytes| !bytes.trim_ascii().is_empty()).collect();
    if filled.is_empty() {
        return Err("there is no example of the input to guess from".into());
    }
    let (mut texts, mut all_bytes, mut all_lines) = (vec![], 0, 0);
    for bytes in filled {
        let (size, lines) =
            (all_bytes + bytes.len(), all_lines + memchr::memchr_iter(b'\n', bytes).count());
        if size <= MOST_BYTES && lines <= MOST_LINES && texts.len() < MOST_EXAMPLES {
            (all_bytes, all_lines) = (size, lines);
            let text = str::from_utf8(bytes).ok();
            let is_text =
                |text: &&str| !text.contains(|c: char| c.is_control() && !"\n\t".contains(c));
            texts.push(text.filter(is_text).ok_or("an example is not plain text in UTF-8")?);
        }
    }
    if texts.is_empty() {
        let mebibytes = MOST_BYTES >> 20;
        return Err(format!("every example has more than {mebibytes} MiB or {MOST_LINES} lines"));
    }
    Ok(texts)
}
