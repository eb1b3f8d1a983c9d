//! Parses what a name stands for: a number, a word, one of a list, or an array of those.

use super::{
    Meaning, Parser, TOO_WIDE,
    arithmetic::Scaled,
    cursor::{Parsed, mistake},
};
use crate::format::{
    expr::{Expr, Id, Int, Op, Span},
    syntax::{Kind, ROOT, Repeat, Spelling, Unit, Value, Word},
};

impl<'a> Parser<'a> {
    /// Follows `name`, and starts at its `=` or `[`.
    pub(super) fn definition(&mut self, name: &str, offset: usize) -> Parsed<()> {
        if self.visible(name).is_some() {
            return mistake(offset, format!("`{name}` is already in use; choose another name"));
        }
        let is_array = self.cursor.eat("[");
        if is_array {
            let start = self.cursor.skip_spaces();
            let is_index =
                self.cursor.sees("i]") && self.scope() == ROOT && self.visible("i").is_none();
            // A statement's `a[1..n]` numbers the elements, and does not mean a range of lengths.
            let inside = self.cursor.rest().split(']').next().unwrap_or_default();
            let is_indices = inside
                .split_once("..")
                .is_some_and(|(_, last)| last.trim_start().starts_with(char::is_alphabetic));
            if is_index || is_indices {
                return mistake(start, format!("give the number of values, as in `{name}[n]`"));
            }
            let count = self.count_or_range("..", &format!("len({name})"), "]")?;
            if self.cursor.sees("[") {
                return self.cursor.fail("write a table row by row, as in `n*(a[m]=1..9)`");
            }
            self.enter(Kind::Repeat(Repeat { count, of: Unit::Items }), name, offset);
        }
        self.cursor.expect("=")?;
        let id = self.syntax.nodes.len();
        let meaning = match () {
            () if self.cursor.sees("[") => self.word(name, offset)?,
            () if self.sees_options() => self.options(name, offset)?,
            () => self.range(name, offset)?,
        };
        self.names.push((id, meaning));
        self.order(id)?;
        if is_array {
            self.leave();
        }
        Ok(())
    }

    /// A count up to `close`. A range of counts becomes a value that prints nothing.
    pub(super) fn count_or_range(&mut self, sign: &str, name: &str, close: &str) -> Parsed<Expr> {
        let offset = self.cursor.skip_spaces();
        let mut count = self.count()?;
        if self.cursor.eat(sign) || self.cursor.eat("..") {
            let high = self.count()?;
            let written = self.cursor.since(offset).replacen(sign, "..", 1);
            let value = Value::new(count, high, Spelling::Unwritten, &written);
            count = Expr::Node(self.leaf(Kind::Value(value), name, offset));
        }
        self.cursor.expect(close).map(|()| count)
    }

    fn order(&mut self, id: Id) -> Parsed<()> {
        loop {
            let offset = self.cursor.skip_spaces();
            let Some(word) = ["distinct", "sorted"].into_iter().find(|w| self.cursor.keyword(w))
            else {
                return Ok(());
            };
            let node = &mut self.syntax.nodes[id];
            match (&mut node.kind, word) {
                _ if node.owner == ROOT => {
                    return mistake(offset, format!("only a repeated value can be `{word}`"));
                }
                (Kind::Value(value), "distinct") => value.distinct = true,
                (Kind::Value(value), _) => value.sorted = true,
                (Kind::Word(_), "distinct") => node.unique = true,
                _ => return mistake(offset, "words cannot be `sorted`"),
            }
        }
    }

    fn range(&mut self, name: &str, offset: usize) -> Parsed<Meaning> {
        let start = self.cursor.skip_spaces();
        let low = self.bound()?;
        let is_range = ["....", "...", "..", "~"].iter().any(|sign| self.cursor.eat(sign));
        let high = if is_range { self.bound()? } else { low.clone() };
        let written = self.cursor.since(start);
        let places = low.places.max(high.places);
        let (low, high) = (low.at(places), high.at(places));
        if !is_range && high.constant().is_some() && written.rfind('-').is_some_and(|at| at > 0) {
            return mistake(start, "write a range with two dots, as in `1..100`");
        }
        let mut ahead = self.cursor;
        if ahead.eat(",") && ahead.rest().starts_with(|c: char| c.is_ascii_digit()) {
            return self.cursor.fail("write a number without commas, and a list as `1|2|3`");
        }
        let last_digits = written.bytes().rev().take_while(u8::is_ascii_digit).count();
        if is_range && (1..=3).contains(&last_digits) && !self.spaced_groups().is_empty() {
            return self.cursor.fail("write a number without spaces, and a fixed one in quotes");
        }
        if self.cursor.sees("|") {
            return self.cursor.fail(RANGE_IN_LIST);
        }
        let widest = Span::of_64_bits(low.constant().unwrap_or(0));
        if [&low, &high].iter().filter_map(|bound| bound.constant()).any(|end| !widest.holds(end)) {
            return mistake(start, TOO_WIDE);
        }
        let value = Value::new(low, high, Spelling::Number { places }, written);
        let id = self.leaf(Kind::Value(value), name, offset);
        Ok(Meaning::Number(Scaled { expr: Expr::Node(id), places }))
    }

    /// A lone word such as `op=add` is a list of one, unless it names an earlier number.
    fn sees_options(&self) -> bool {
        let mut ahead = self.cursor;
        ahead.skip_spaces();
        let first = ahead.take_while(is_option_letter);
        let is_text = first.chars().all(|c| c.is_alphanumeric() || c == '_')
            && first.starts_with(char::is_alphabetic)
            && !matches!(self.visible(first), Some((_, Meaning::Number(_))))
            && (first != "i" || self.scope() == ROOT);
        let is_sign =
            !first.is_empty() && !first.contains(|c: char| c.is_alphanumeric() || c == '(');
        first.starts_with('"') || ahead.sees("|") || ((is_text || is_sign) && !ahead.sees(".."))
    }

    fn options(&mut self, name: &str, offset: usize) -> Parsed<Meaning> {
        let start = self.cursor.skip_spaces();
        let mut options: Vec<String> = Vec::new();
        while options.is_empty() || self.cursor.eat("|") {
            let option = self.option()?.to_owned();
            if !options.contains(&option) {
                options.push(option);
            }
        }
        let number = |text: &String| text.parse::<i64>().ok().filter(|n| n.to_string() == *text);
        let numbers: Option<Vec<Int>> = options.iter().map(|o| number(o).map(Int::from)).collect();
        let mut meaning = Meaning::Text;
        if let Some(mut numbers) = numbers {
            numbers.sort_unstable();
            options.sort_by_key(number);
            let expr = Expr::Listed(self.syntax.nodes.len(), numbers);
            meaning = Meaning::Number(Scaled { expr, places: 0 });
        }
        let value =
            Value::one_of(options.len(), Spelling::Options(options), self.cursor.since(start));
        self.leaf(Kind::Value(value), name, offset);
        Ok(meaning)
    }

    fn option(&mut self) -> Parsed<&'a str> {
        let start = self.cursor.skip_spaces();
        let is_quoted = self.cursor.sees("\"");
        let option = if is_quoted {
            self.cursor.quoted()?
        } else {
            self.cursor.take_while(is_option_letter)
        };
        if option.is_empty() || option.contains(' ') {
            return mistake(start, "each choice of a list is one word, as in `add|del`");
        }
        if !is_quoted && option.contains("..") && option.contains(char::is_alphanumeric) {
            return mistake(start, RANGE_IN_LIST);
        }
        Ok(option)
    }

    /// Sets of letters, each with its length: `[1-9][0-9]{0,99}`.
    fn word(&mut self, name: &str, offset: usize) -> Parsed<Meaning> {
        let id = self.enter(Kind::Mark, name, offset);
        let (mut length, mut spaced, mut varies) = (Expr::Number(0), false, false);
        self.cursor.skip_spaces();
        while self.cursor.rest().starts_with('[') {
            let start = self.cursor.offset;
            if varies {
                return mistake(start, "only the last part of a word can vary in length");
            }
            let letters = self.letters()?;
            let written = self.cursor.since(start);
            spaced |= letters.contains(&b' ');
            let before = self.syntax.nodes.len();
            let count = match self.cursor.eat("{") {
                true => self.count_or_range(",", &format!("len({name})"), "}")?,
                false => Expr::Number(1),
            };
            varies = self.syntax.nodes.len() > before;
            length = count.clone().with(Op::Add, length);
            self.enter(Kind::Repeat(Repeat { count, of: Unit::Letters }), name, start);
            let value = Value::one_of(letters.len(), Spelling::Letter(letters), written);
            self.leaf(Kind::Value(value), name, start);
            self.leave();
        }
        if self.cursor.rest().starts_with(['+', '*']) {
            return self.cursor.fail("give the word's length in braces, as in `[a-z]{1,100}`");
        }
        self.leave();
        let word = Word { spaced, length: length.clone() };
        self.syntax.nodes[id].kind = Kind::Word(word);
        Ok(Meaning::Word(length))
    }

    /// `[a-z_]`. A backslash takes the next character as it is.
    fn letters(&mut self) -> Parsed<Vec<u8>> {
        let start = self.cursor.offset;
        let mut rest = &self.cursor.rest().as_bytes()[1..];
        let mut letters = Vec::new();
        let inside = self.cursor.rest()[1..].split(']').next().unwrap_or_default();
        let is_number = |text: &str| {
            text.trim_start_matches([' ', '-']).starts_with(|c: char| c.is_ascii_digit())
        };
        if inside.split_once("..").or(inside.split_once(',')).is_some_and(|(low, high)| {
            is_number(low) && !low.contains("-9") && (is_number(high) || inside.contains(".."))
        }) {
            return mistake(start, "write a range of numbers without brackets, as in `1..100`");
        }
        loop {
            let (first, last, length) = match *rest {
                [b']', ..] if !letters.is_empty() => break,
                [] | [b']' | b'\n', ..] => {
                    return mistake(start, "write a set of letters in brackets, as in `[a-z]`");
                }
                [b'\\', letter, ..] => (letter, letter, 2),
                [first, b'-', last, ..] if last != b']' => (first, last, 3),
                [letter, ..] => (letter, letter, 1),
            };
            if first > last || first < b' ' || last > b'~' {
                let cause = "letters are ASCII, and a range of them rises, as in `[a-z]`";
                return mistake(start, cause);
            }
            let new: Vec<u8> = (first..=last).filter(|letter| !letters.contains(letter)).collect();
            letters.extend(new);
            rest = &rest[length..];
        }
        self.cursor.offset += self.cursor.rest().len() - rest.len() + 1;
        letters.sort_by_key(|&letter| letter == b' ');
        Ok(letters)
    }
}

const RANGE_IN_LIST: &str =
    "a list cannot hold a range; leave values out with a condition, as in `x=-1..9 x!=0`";

fn is_option_letter(c: char) -> bool {
    !matches!(c, ' ' | '|' | ';' | '\n' | ')' | ',')
}
