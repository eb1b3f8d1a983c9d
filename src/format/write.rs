//! The source that writes an input from the choices of a chooser.

use super::{
    expr::{Id, Int, Span},
    graph::Edges,
    state::{State, Step, Stop},
    syntax::{Repeat, Spelling, Syntax, Unit, Value, Word},
    walk::{Place, Source, Walk},
};

/// No input is written past this.
pub const MOST_BYTES: usize = 256 << 20;

pub trait Chooser {
    /// How often a line or a word that met a dead end is tried.
    const ATTEMPTS: usize = 1;

    fn value(&mut self, state: &State, id: Id, value: &Value, room: Span) -> Step<Int>;
    fn edge(&mut self, state: &State, id: Id, edges: &Edges) -> Step<[Int; 2]>;
    fn branch(&mut self, id: Id, count: usize) -> Step<usize>;
    fn retry(&mut self) {}
    fn start_turn(&mut self, _repeat: Id) {}
    fn leave(&mut self, _id: Id) {}
}

pub struct Writer<C> {
    pub chooser: C,
    pub text: Vec<u8>,

    /// The line that ends the repeat, which the turn that starts at this place must not open with.
    forbidden: Vec<(Place, String)>,
}

impl<'a, C: Chooser> Walk<'a, Writer<C>> {
    pub fn writing(syntax: &'a Syntax, chooser: C) -> Self {
        Self::new(syntax, Writer { chooser, text: Vec::new(), forbidden: Vec::new() })
    }
}

impl<C> Writer<C> {
    #[inline]
    fn start_item(&mut self) -> Step {
        if self.text.last().is_some_and(|&last| last != b'\n') {
            self.text.push(b' ');
        }
        self.check_length()
    }

    #[inline]
    fn check_length(&self) -> Step {
        if self.text.len() > MOST_BYTES { Err(Stop::TooLarge) } else { Ok(()) }
    }
}

impl<C: Chooser> Source for Writer<C> {
    #[inline]
    fn value(&mut self, state: &State, id: Id, value: &Value) -> Step<Int> {
        let room = state.room(id, value);
        if room.is_empty() {
            return Err(Stop::DeadEnd);
        }
        let choice = self.chooser.value(state, id, value, room)?;
        match value.spelling {
            Spelling::Letter(_) | Spelling::Unwritten => self.check_length()?,
            _ => self.start_item()?,
        }
        spell(&mut self.text, &value.spelling, choice);
        Ok(choice)
    }

    fn fixed(&mut self, _: Id, text: &str) -> Step {
        self.start_item()?;
        self.text.extend(text.as_bytes());
        Ok(())
    }

    fn edge(&mut self, state: &State, id: Id, edges: &Edges) -> Step<[Int; 2]> {
        let edge = self.chooser.edge(state, id, edges)?;
        for vertex in edge {
            self.start_item()?;
            spell_number(&mut self.text, vertex, 0);
        }
        Ok(edge)
    }

    fn start_word(&mut self, _: &Word) -> Step {
        self.start_item()
    }

    fn end_word(&mut self, _: Id) -> Step {
        Ok(())
    }

    fn end_line(&mut self) -> Step {
        // Only an empty word leaves a space here.
        self.text.pop_if(|last| *last == b' ');
        if self.forbidden.iter().any(|(start, line)| self.text[*start..] == *line.as_bytes()) {
            return Err(Stop::DeadEnd);
        }
        self.forbidden.clear();
        self.text.push(b'\n');
        self.check_length()
    }

    fn branch(&mut self, id: Id, count: usize, _: usize) -> Step<usize> {
        self.chooser.branch(id, count)
    }

    fn place(&self) -> Place {
        self.text.len()
    }

    fn since(&self, start: Place) -> &[u8] {
        &self.text[start..]
    }

    fn retry(&mut self, start: Place, stop: Stop, attempt: usize, _: usize) -> Step {
        const MOST_REWRITTEN: usize = 1 << 20;
        let is_costly = attempt * (self.text.len() - start) > MOST_REWRITTEN;
        if attempt >= C::ATTEMPTS || is_costly || stop == Stop::TooLarge {
            return Err(stop);
        }
        self.chooser.retry();
        self.text.truncate(start);
        Ok(())
    }

    fn has_more(&mut self, _: Option<&str>) -> Option<bool> {
        None
    }

    #[inline]
    fn start_turn(&mut self, id: Id, repeat: &Repeat) {
        if let Unit::LinesUntil(Some(line)) = &repeat.of {
            self.forbidden.push((self.text.len(), line.clone()));
        }
        self.chooser.start_turn(id);
    }

    fn leave(&mut self, id: Id) {
        self.chooser.leave(id);
    }
}

#[inline]
pub fn spell(text: &mut Vec<u8>, spelling: &Spelling, value: Int) {
    match spelling {
        Spelling::Number { places } => spell_number(text, value, *places),
        Spelling::Options(options) => text.extend(options[value as usize].as_bytes()),
        Spelling::Letter(letters) => text.push(letters[value as usize]),
        Spelling::Unwritten => {}
    }
}

#[inline]
fn spell_number(text: &mut Vec<u8>, value: Int, places: u32) {
    if value < 0 {
        text.push(b'-');
    }
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(value.unsigned_abs() as u64).as_bytes();
    let zeros = (places as usize + 1).saturating_sub(digits.len());
    text.extend(std::iter::repeat_n(b'0', zeros));
    text.extend_from_slice(digits);
    if places > 0 {
        text.insert(text.len() - places as usize, b'.');
    }
}
