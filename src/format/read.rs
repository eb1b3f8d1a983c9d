//! The source that reads an input.

use super::{
    expr::{Id, Int},
    graph::Edges,
    state::{State, Step, Stop},
    syntax::{Repeat, Spelling, Syntax, Unit, Value, Word},
    walk::{Place, Source, Walk},
};

pub struct Reader<'a> {
    syntax: &'a Syntax,
    pub text: &'a [u8],
    offset: usize,
    /// Where the latest item starts, which is what a message points at.
    pub item: usize,
    word_end: usize,
    /// The branch of this line that got furthest, and why it stopped.
    furthest: Option<(usize, Stop)>,
    /// Where each test starts and the last one ends, if that is wanted.
    pub test_starts: Option<Vec<usize>>,
}

impl<'a> Walk<'a, Reader<'a>> {
    pub fn reading(syntax: &'a Syntax, text: &'a [u8]) -> Self {
        let text = text.trim_ascii_end();
        let (offset, item, word_end) = (0, 0, 0);
        let reader =
            Reader { syntax, text, offset, item, word_end, furthest: None, test_starts: None };
        Self::new(syntax, reader)
    }

    pub fn read(&mut self) -> Step {
        self.run()?;
        let Reader { text, offset, item, .. } = &mut self.source;
        *item = text.len() - text[*offset..].trim_ascii_start().len();
        if *item == text.len() { Ok(()) } else { Err(Stop::LongInput) }
    }
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

impl<'a> Reader<'a> {
    #[inline]
    fn skip_blanks(&mut self) {
        while self.text.get(self.offset).is_some_and(|&byte| is_blank(byte)) {
            self.offset += 1;
        }
    }

    #[inline]
    pub fn word_at(&self, start: usize) -> &'a [u8] {
        let rest = &self.text[start..];
        &rest[..rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len())]
    }

    fn rest_of_line(&self) -> &'a [u8] {
        let rest = &self.text[self.offset..];
        rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())].trim_ascii_end()
    }

    fn words_of_line(&self) -> impl Iterator<Item = &'a [u8]> {
        self.rest_of_line().split(|&byte| is_blank(byte)).filter(|word| !word.is_empty())
    }

    #[inline]
    fn next_word(&mut self) -> &'a [u8] {
        self.skip_blanks();
        let word = self.word_at(self.offset);
        (self.item, self.offset) = (self.offset, self.offset + word.len());
        word
    }

    /// The count of the repeat after `id`, by looking at what it will read.
    fn unwritten_count(&mut self, state: &State, id: Id, value: &Value) -> Int {
        match self.syntax.nodes[id + 1].repeat().map(|repeat| &repeat.of) {
            Some(Unit::Letters) => (self.word_end - self.offset) as Int,
            Some(Unit::Items) => {
                self.item = self.offset;
                self.words_of_line().count() as Int
            }
            _ => state.bounds(value).low.max(0),
        }
    }
}

impl Source for Reader<'_> {
    #[inline]
    fn value(&mut self, state: &State, id: Id, value: &Value) -> Step<Int> {
        let found = match &value.spelling {
            Spelling::Number { places } => number(self.next_word(), *places),
            Spelling::Options(options) => {
                let word = self.next_word();
                options.iter().position(|option| option.as_bytes() == word).map(|at| at as Int)
            }
            Spelling::Letter(_) if self.offset == self.word_end => {
                return Err(Stop::WordLength(
                    self.syntax.nodes[self.syntax.nodes[id].owner].parent,
                ));
            }
            Spelling::Letter(letters) => {
                self.offset += 1;
                memchr::memchr(self.text[self.offset - 1], letters).map(|at| at as Int)
            }
            Spelling::Unwritten => Some(self.unwritten_count(state, id, value)),
        };
        found.ok_or(Stop::Unexpected(id))
    }

    fn fixed(&mut self, id: Id, text: &str) -> Step {
        if self.next_word() == text.as_bytes() { Ok(()) } else { Err(Stop::Unexpected(id)) }
    }

    fn edge(&mut self, _: &State, id: Id, _: &Edges) -> Step<[Int; 2]> {
        let mut vertex = || number(self.next_word(), 0).ok_or(Stop::Unexpected(id));
        Ok([vertex()?, vertex()?])
    }

    fn start_word(&mut self, word: &Word) -> Step {
        self.skip_blanks();
        let letters = if word.spaced { self.rest_of_line() } else { self.word_at(self.offset) };
        (self.item, self.word_end) = (self.offset, self.offset + letters.len());
        Ok(())
    }

    fn end_word(&mut self, id: Id) -> Step {
        if self.offset < self.word_end { Err(Stop::WordLength(id)) } else { Ok(()) }
    }

    /// A line that turns out to hold nothing, such as an empty array, may be left out.
    #[inline]
    fn end_line(&mut self) -> Step {
        let start = self.offset;
        self.skip_blanks();
        match self.text.get(self.offset) {
            None => {}
            Some(b'\n') => self.offset += 1,
            Some(_)
                if self.text[..start]
                    .iter()
                    .rfind(|&&b| !is_blank(b))
                    .is_none_or(|&b| b == b'\n') =>
            {
                self.offset = start;
            }
            Some(_) => {
                self.item = self.offset;
                return Err(Stop::LongLine);
            }
        }
        Ok(())
    }

    fn branch(&mut self, _: Id, _: usize, attempt: usize) -> Step<usize> {
        Ok(attempt)
    }

    fn place(&self) -> Place {
        self.offset
    }

    fn since(&self, start: Place) -> &[u8] {
        &self.text[start..self.offset]
    }

    fn retry(&mut self, start: Place, stop: Stop, attempt: usize, branches: usize) -> Step {
        if branches == 1 {
            return Err(stop);
        }
        let (item, stop) = match self.furthest {
            Some((item, earlier)) if attempt > 1 && item >= self.item => (item, earlier),
            _ => (self.item, stop),
        };
        self.furthest = Some((item, stop));
        self.offset = start;
        if attempt < branches {
            return Ok(());
        }
        let is_first_word = !self.next_word().is_empty() && self.item == item;
        self.item = item;
        Err(if is_first_word { Stop::NoBranch } else { stop })
    }

    fn has_more(&mut self, last_line: Option<&str>) -> Option<bool> {
        let is_last = |line: &str| self.words_of_line().eq(line.split(' ').map(str::as_bytes));
        Some(self.offset < self.text.len() && !last_line.is_some_and(is_last))
    }

    #[inline]
    fn start_turn(&mut self, id: Id, _: &Repeat) {
        self.leave(id);
    }

    #[inline]
    fn leave(&mut self, id: Id) {
        if let Some(starts) = &mut self.test_starts
            && self.syntax.tests == Some(id)
        {
            starts.push(self.offset);
        }
    }
}

impl Reader<'_> {
    pub fn latest_letter(&self) -> &[u8] {
        &self.text[self.offset - 1..self.offset]
    }

    pub fn latest_word(&self) -> &[u8] {
        &self.text[self.item..self.word_end.max(self.item)]
    }
}

/// A number as a validator wants it: no plus, no leading zero, and at most `places` places.
#[inline]
fn number(word: &[u8], places: u32) -> Option<Int> {
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    let point = if places > 0 { memchr::memchr(b'.', unsigned) } else { None };
    let whole = &unsigned[..point.unwrap_or(unsigned.len())];
    if whole.len() > 1 && whole[0] == b'0' {
        return None;
    }
    let mut value = digits(whole)?;
    if places > 0 {
        value = value.saturating_mul(Int::pow(10, places));
    }
    if let Some(point) = point {
        let fraction = &unsigned[point + 1..];
        let missing = places.checked_sub(fraction.len().try_into().ok()?)?;
        value = value.saturating_add(digits(fraction)? * Int::pow(10, missing));
    }
    match unsigned.len() < word.len() {
        true if value == 0 => None,
        true => Some(-value),
        false => Some(value),
    }
}

#[inline]
fn digits(word: &[u8]) -> Option<Int> {
    const FIT_IN_64_BITS: usize = 19;
    if word.is_empty() || !word.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let (head, tail) = word.split_at(word.len().min(FIT_IN_64_BITS));
    let head = head.iter().fold(0, |value, digit| value * 10 + u64::from(digit - b'0'));
    let more =
        |value: Int, digit: &u8| value.saturating_mul(10).saturating_add((digit - b'0').into());
    Some(tail.iter().fold(head.into(), more))
}
