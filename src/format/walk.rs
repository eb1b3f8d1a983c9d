//! The one walk over a format. It asks a source for each choice and checks every rule, so
//! whatever it gets through is a valid input, whether that was read or written.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{
    Shape,
    expr::{Id, Int, Span},
    graph::Edges,
    state::{State, Step, Stop},
    syntax::{Kind, ROOT, Repeat, Syntax, Unit, Value, Word},
};

/// A place in a source's text, to go back to.
pub type Place = usize;

pub trait Source {
    fn value(&mut self, state: &State, id: Id, value: &Value) -> Step<Int>;
    fn fixed(&mut self, id: Id, text: &str) -> Step;
    fn edge(&mut self, state: &State, id: Id, edges: &Edges) -> Step<[Int; 2]>;
    fn start_word(&mut self, word: &Word) -> Step;
    fn end_word(&mut self, id: Id) -> Step;
    fn end_line(&mut self) -> Step;
    /// Which of `count` branches to walk, when `attempt` tries have failed.
    fn branch(&mut self, id: Id, count: usize, attempt: usize) -> Step<usize>;
    fn place(&self) -> Place;
    fn since(&self, start: Place) -> &[u8];
    /// Goes back to `start` for another attempt at a line or a word, or gives up.
    fn retry(&mut self, start: Place, stop: Stop, attempt: usize, branches: usize) -> Step;
    /// Whether lines with no count go on. None if the source chose their count beforehand.
    fn has_more(&mut self, last_line: Option<&str>) -> Option<bool>;
    fn start_turn(&mut self, id: Id, repeat: &Repeat);
    /// Follows the last turn of a repeat, and a line.
    fn leave(&mut self, id: Id);
}

/// One choice of a walk: a value, a branch, a vertex, or the start of a turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    pub node: Id,
    pub value: Int,
}

pub struct Walk<'a, S> {
    pub state: State<'a>,
    pub source: S,
    /// Every choice so far, if they are wanted.
    pub tape: Option<Vec<Choice>>,
    pub shape: Shape,
    /// The graph that is being walked, and its latest edge.
    pub edges: Option<Edges<'a>>,
    pub edge: [Int; 2],
}

impl<'a, S: Source> Walk<'a, S> {
    pub fn new(syntax: &'a Syntax, source: S) -> Self {
        let (state, shape) = (State::new(syntax), Shape { size: 0, tests: 1 });
        Self { state, source, tape: None, shape, edges: None, edge: [0; 2] }
    }

    pub fn recording(self) -> Self {
        Self { tape: Some(Vec::new()), ..self }
    }

    pub fn run(&mut self) -> Step {
        self.node(ROOT)
    }

    #[inline]
    fn record(&mut self, node: Id, value: Int) {
        if let Some(tape) = &mut self.tape {
            tape.push(Choice { node, value });
        }
    }

    #[inline]
    fn children(&mut self, id: Id) -> Step {
        let nodes = &self.state.syntax.nodes;
        let mut child = id + 1;
        while child < nodes[id].end {
            match &nodes[child].kind {
                // Most nodes are values, and they are worth sparing a call.
                Kind::Value(value) => self.value(child, value).and_then(|()| self.finish(child))?,
                _ => self.node(child)?,
            }
            child = nodes[child].end;
        }
        Ok(())
    }

    fn node(&mut self, id: Id) -> Step {
        match &self.state.syntax.nodes[id].kind {
            Kind::Repeat(repeat) => self.repeat(id, repeat)?,
            Kind::Line(branches) => self.line(id, branches)?,
            Kind::Word(word) => return self.attempts(1, |walk, _| walk.word(id, word)),
            Kind::Edge => self.edge(id)?,
            Kind::Fixed(text) => self.source.fixed(id, text)?,
            Kind::Value(_) | Kind::Branch | Kind::Mark => {}
        }
        self.finish(id)
    }

    #[inline]
    fn finish(&mut self, id: Id) -> Step {
        let syntax = self.state.syntax;
        for &index in &syntax.nodes[id].adds {
            let term = self.state.evaluate(&syntax.sums[index].term);
            self.state.sums[index] = self.state.sums[index].saturating_add(term);
        }
        for &index in &syntax.nodes[id].checks {
            let rule = &syntax.rules[index];
            let [left, right] = [&rule.left, &rule.right].map(|side| self.state.evaluate(side));
            if !rule.relation.may_hold(Span::point(left), Span::point(right)) {
                return Err(Stop::Rule(index));
            }
        }
        Ok(())
    }

    #[inline]
    fn value(&mut self, id: Id, value: &Value) -> Step {
        let choice = self.source.value(&self.state, id, value)?;
        self.record(id, choice);
        self.set(id, value, choice)
    }

    #[inline]
    fn set(&mut self, id: Id, value: &Value, choice: Int) -> Step {
        self.state.set(id, value, self.state.bounds(value), choice)?;
        if self.state.syntax.size == Some(id) {
            self.shape.size = self.shape.size.max(choice.max(0) as u64);
        }
        Ok(())
    }

    fn repeat(&mut self, id: Id, repeat: &'a Repeat) -> Step {
        let mut count = self.state.evaluate(&repeat.count);
        if count < 0 {
            return Err(Stop::NegativeCount(id));
        }
        if let Unit::Edges(graph) = &repeat.of {
            let vertices = self.state.evaluate(&graph.vertices);
            self.edges = Some(Edges::new(graph, vertices, count, self.state.is_exact)?);
        }
        self.state.counts[id] = count;
        match &repeat.of {
            Unit::LinesUntil(last) if self.source.has_more(last.as_deref()).is_some() => {
                count = self.uncounted_turns(id, repeat, last.as_deref())?;
            }
            _ => (1..=count).try_for_each(|turn| self.turn(id, repeat, turn))?,
        }
        self.source.leave(id);
        self.state.finish_distinct(id)?;
        if self.state.syntax.tests == Some(id) {
            self.shape.tests = count as usize;
        }
        match repeat.of {
            Unit::Edges(_) => self.edges.take().map_or(Ok(()), Edges::finish),
            _ => Ok(()),
        }
    }

    /// The count, which is the node before the repeat, is known only once the turns are over.
    fn uncounted_turns(&mut self, id: Id, repeat: &Repeat, last_line: Option<&str>) -> Step<Int> {
        let Some(value) = self.state.syntax.nodes[id - 1].value() else { return Ok(0) };
        let (recorded, mut count) = (self.tape.as_ref().map_or(0, Vec::len), 0);
        while self.source.has_more(last_line) == Some(true) {
            count += 1;
            let start = self.source.place();
            self.turn(id, repeat, count)?;
            if count > self.state.bounds(value).high {
                break;
            }
            if self.source.place() == start {
                return Err(Stop::LongInput);
            }
        }
        if let Some(tape) = &mut self.tape {
            tape[recorded - 1].value = count;
        }
        self.set(id - 1, value, count).map(|()| count)
    }

    #[inline]
    fn turn(&mut self, id: Id, repeat: &Repeat, turn: Int) -> Step {
        self.state.values[id] = turn;
        for (index, sum) in self.state.syntax.sums.iter().enumerate() {
            if sum.scope == id {
                self.state.sums[index] = 0;
            }
        }
        self.source.start_turn(id, repeat);
        self.record(id, 0);
        self.children(id)
    }

    fn line(&mut self, id: Id, branches: &[Id]) -> Step {
        self.attempts(branches.len(), |walk, attempt| {
            let (start, mut index) = (walk.source.place(), 0);
            if branches.len() > 1 {
                index = walk.source.branch(id, branches.len(), attempt)?;
                walk.record(id, index as Int);
            }
            walk.children(branches[index])?;
            walk.source.end_line()?;
            walk.check_unique(id, start)
        })?;
        self.source.leave(id);
        Ok(())
    }

    #[inline]
    fn attempts(&mut self, branches: usize, body: impl Fn(&mut Self, usize) -> Step) -> Step {
        let (start, sums, size) = (self.source.place(), self.state.sums, self.shape.size);
        let recorded = self.tape.as_ref().map_or(0, Vec::len);
        let mut attempt = 0;
        while let Err(stop) = body(self, attempt) {
            attempt += 1;
            self.source.retry(start, stop, attempt, branches)?;
            (self.state.sums, self.shape.size) = (sums, size);
            self.tape.iter_mut().for_each(|tape| tape.truncate(recorded));
        }
        Ok(())
    }

    fn word(&mut self, id: Id, word: &Word) -> Step {
        let start = self.source.place();
        self.source.start_word(word)?;
        self.children(id)?;
        self.source.end_word(id)?;
        self.finish(id)?;
        self.check_unique(id, start)
    }

    #[inline]
    fn check_unique(&mut self, id: Id, start: Place) -> Step {
        if !self.state.syntax.nodes[id].unique {
            return Ok(());
        }
        let mut hasher = DefaultHasher::new();
        let words = self.source.since(start).split(u8::is_ascii_whitespace);
        words.filter(|word| !word.is_empty()).for_each(|word| word.hash(&mut hasher));
        self.state.take(id, hasher.finish())
    }

    fn edge(&mut self, id: Id) -> Step {
        let Some(edges) = &mut self.edges else { return Ok(()) };
        self.edge = self.source.edge(&self.state, id, edges)?;
        edges.add(self.edge)?;
        for vertex in self.edge {
            self.record(id, vertex);
        }
        Ok(())
    }
}
