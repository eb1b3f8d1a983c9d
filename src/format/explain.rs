//! Says in words why an input does not fit its format.

use super::{
    Invalid,
    expr::{Id, Int},
    graph,
    read::Reader,
    state::Stop,
    syntax::{Kind, Spelling, Unit},
    walk::Walk,
};

impl<'a> Walk<'a, Reader<'a>> {
    pub fn explain(&self, stop: Stop) -> Invalid {
        let Reader { text, item, .. } = self.source;
        let line = memchr::memchr_iter(b'\n', &text[..item]).count() + 1;
        let word = shortened(self.source.word_at(item));
        let cause = match stop {
            Stop::Outside(id) => self.outside(id, &word),
            Stop::Repeated(id) if matches!(self.state.syntax.nodes[id].kind, Kind::Line(_)) => {
                "an earlier line is the same, but the lines must be distinct".to_owned()
            }
            Stop::Repeated(id) => {
                format!("{} is {word} again, but its values must be distinct", self.name(id))
            }
            Stop::Unsorted(id) => {
                format!("{} is {word}, less than the one before, but must be sorted", self.name(id))
            }
            Stop::Rule(index) => self.broken(index),
            Stop::NegativeCount(_) => "the count of what follows is negative".to_owned(),
            Stop::Graph(cause) => match &self.edges {
                Some(edges) if cause == graph::OUTSIDE => {
                    let [from, to] = self.edge;
                    format!("the edge {from} {to} has a vertex outside 1..{}", edges.vertices)
                }
                _ => cause.to_owned(),
            },
            Stop::Unexpected(id) => self.unexpected(id, &word),
            Stop::WordLength(id) => self.word_length(id),
            Stop::LongLine => format!("the line should end before `{word}`"),
            Stop::NoBranch => format!("no line of the format starts with `{word}` here"),
            Stop::LongInput | Stop::DeadEnd | Stop::TooLarge => {
                format!("the input should end before `{word}`")
            }
        };
        Invalid { line, cause }
    }

    /// An element of an array is named with its place, from 1.
    fn name(&self, id: Id) -> String {
        let nodes = &self.state.syntax.nodes;
        match nodes[nodes[id].owner].repeat().map(|repeat| &repeat.of) {
            Some(Unit::Items) => format!("{}[{}]", nodes[id].name, self.state.turn(id)),
            _ => nodes[id].name.clone(),
        }
    }

    fn outside(&self, id: Id, word: &str) -> String {
        let nodes = &self.state.syntax.nodes;
        let Some(value) = nodes[id].value() else { return String::new() };
        let (found, bounds) = (self.state.values[id], self.state.bounds(value));
        let places = if let Spelling::Number { places } = value.spelling { places } else { 0 };
        let mut range = value.written.clone();
        if value.low.constant().and(value.high.constant()).is_none() {
            let [low, high] = [bounds.low, bounds.high].map(|bound| decimal(bound, places));
            range += &format!(", which is {low}..{high} here");
        }
        if value.spelling != Spelling::Unwritten {
            return format!("{} is {word}, outside {range}", self.name(id));
        }
        match nodes[id + 1].repeat().map(|repeat| &repeat.of) {
            Some(Unit::LinesUntil(_)) => {
                let more = if found > bounds.high { "at least " } else { "" };
                format!("the number of repeats is {more}{found}, outside {range}")
            }
            _ => format!("{} is {found}, outside {range}", nodes[id].name),
        }
    }

    fn broken(&self, index: usize) -> String {
        let rule = &self.state.syntax.rules[index];
        let Some(written) = &rule.written else { return self.missing(&self.name(rule.node)) };
        let mut values: Vec<String> = Vec::new();
        for term in &rule.terms {
            let value = decimal(self.state.evaluate(&term.expr), term.places);
            let value = format!("{} is {value}", term.written);
            if !values.contains(&value) {
                values.push(value);
            }
        }
        format!("{}, but the format says {written}", values.join(" and "))
    }

    fn unexpected(&self, id: Id, word: &str) -> String {
        let (name, wanted) = match &self.state.syntax.nodes[id].kind {
            Kind::Fixed(text) if word.is_empty() => return self.missing(&format!("`{text}`")),
            Kind::Fixed(text) => return format!("`{word}` stands where `{text}` should"),
            Kind::Value(value) => {
                let kind = match value.spelling {
                    Spelling::Letter(_) => {
                        let letter = self.source.latest_letter().escape_ascii();
                        let name = self.name(id);
                        return format!("{name} has `{letter}`, which is not in {}", value.written);
                    }
                    Spelling::Number { places: 0 } => "an integer in".to_owned(),
                    Spelling::Number { places } => format!("a number of up to {places} places in"),
                    _ => "one of".to_owned(),
                };
                (self.name(id), format!("{kind} {}", value.written))
            }
            _ => ("a vertex of an edge".to_owned(), "an integer".to_owned()),
        };
        if word.is_empty() {
            self.missing(&name)
        } else {
            format!("{name} is `{word}`, not {wanted}")
        }
    }

    fn word_length(&self, id: Id) -> String {
        let (name, length) = (self.name(id), self.source.latest_word().len());
        match &self.state.syntax.nodes[id].kind {
            Kind::Word(word) if length > 0 && word.length.nodes().all(|named| named < id) => {
                format!("{name} has length {length}, not {}", self.state.evaluate(&word.length))
            }
            _ if length > 0 => format!("{name} has length {length}, which is too short"),
            _ => self.missing(&name),
        }
    }

    fn missing(&self, name: &str) -> String {
        let whole = if self.source.item == self.source.text.len() { "input" } else { "line" };
        format!("the {whole} ends before {name}")
    }
}

fn shortened(word: &[u8]) -> String {
    const MOST: usize = 40;
    let shown = String::from_utf8_lossy(&word[..word.len().min(MOST)]);
    let more = if word.len() > MOST { "..." } else { "" };
    format!("{}{more}", shown.escape_debug())
}

fn decimal(value: Int, places: u32) -> String {
    let (unit, width) = (10_u128.pow(places), places as usize);
    let (sign, size) = (if value < 0 { "-" } else { "" }, value.unsigned_abs());
    match places {
        0 => value.to_string(),
        _ => format!("{sign}{}.{:0width$}", size / unit, size % unit),
    }
}
