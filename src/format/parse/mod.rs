//! Turns the text of a format into its syntax. This file has the lines and their repeats.

mod arithmetic;
mod condition;
mod cursor;
mod item;

use arithmetic::{Mention, Scaled};
use cursor::Cursor;
pub use cursor::{Parsed, mistake, plain, with_semicolons};

use super::{
    expr::{Expr, Id},
    syntax::{Graph, Kind, Node, ROOT, Repeat, Syntax, Unit},
};

const MOST_BYTES: usize = 10_000;
const MOST_NESTING: usize = 16;
const TOO_WIDE: &str =
    "a number must fit in 64 bits; write a longer one as a word, as in `[1-9][0-9]{0,99}`";

pub fn parse(text: &str) -> Parsed<Syntax> {
    if text.len() > MOST_BYTES {
        let offset = text.floor_char_boundary(MOST_BYTES);
        return mistake(offset, format!("a format has at most {MOST_BYTES} bytes"));
    }
    let mut parser = Parser {
        cursor: Cursor::new(text),
        syntax: Syntax::default(),
        open: ROOT,
        names: Vec::new(),
        mentions: Vec::new(),
        operands: 0,
        depth: 0,
    };
    parser.enter(Kind::Repeat(Repeat { count: Expr::Number(1), of: Unit::Lines }), "", 0);
    parser.lines()?;
    if !parser.cursor.rest().is_empty() {
        return parser.cursor.fail("this bracket closes nothing");
    }
    parser.leave();
    Ok(parser.syntax)
}

#[derive(Clone)]
enum Meaning {
    Number(Scaled),
    /// With its length.
    Word(Expr),
    Text,
}

/// What an item is, judged by its start.
#[derive(PartialEq)]
enum Item {
    Definition,
    Quoted,
    Number,
    Condition,
    Repeat,
    Graph,
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    syntax: Syntax,
    /// The node that takes new nodes as its children.
    open: Id,
    names: Vec<(Id, Meaning)>,
    mentions: Vec<Mention>,
    operands: usize,
    depth: usize,
}

impl Parser<'_> {
    fn lines(&mut self) -> Parsed<()> {
        loop {
            self.line()?;
            if !(self.cursor.eat(";") || self.cursor.eat("\n")) {
                break;
            }
        }
        let prints = |id: Id| !matches!(self.syntax.nodes[id].kind, Kind::Mark);
        if !(self.open + 1..self.syntax.nodes.len()).any(prints) {
            return self.cursor.fail("a line of input is missing here, such as `n=1..100`");
        }
        Ok(())
    }

    fn line(&mut self) -> Parsed<()> {
        let mut is_taken = false;
        while !self.cursor.at_line_end() {
            match self.next_item()? {
                Item::Condition => {
                    self.condition()?;
                    self.cursor.eat(",");
                    continue;
                }
                _ if is_taken => {
                    return self.cursor.fail("this starts a new line; put `;` before it");
                }
                Item::Repeat => self.repeat()?,
                Item::Graph => self.graph()?,
                _ => self.branches()?,
            }
            is_taken = true;
        }
        Ok(())
    }

    fn branches(&mut self) -> Parsed<()> {
        let offset = self.cursor.skip_spaces();
        let line = self.enter(Kind::Line(Vec::new()), "", offset);
        loop {
            let offset = self.cursor.skip_spaces();
            let branch = self.enter(Kind::Branch, "", offset);
            if let Kind::Line(branches) = &mut self.syntax.nodes[line].kind {
                branches.push(branch);
            }
            let has_more = self.items()?;
            self.leave();
            if (has_more || branch > line + 1) && self.syntax.nodes.len() == branch + 1 {
                return mistake(offset, "`or` stands between two lines, and one is missing here");
            }
            if !has_more {
                self.leave();
                return Ok(());
            }
        }
    }

    /// Says whether they ended at an `or`.
    fn items(&mut self) -> Parsed<bool> {
        while !self.cursor.at_line_end() {
            if self.cursor.keyword("or") {
                return Ok(true);
            }
            let offset = self.cursor.skip_spaces();
            match self.next_item()? {
                Item::Definition => {
                    let name = self.cursor.name().unwrap_or_default();
                    self.definition(name, offset)?;
                }
                Item::Quoted => {
                    for word in self.cursor.quoted()?.split_whitespace() {
                        self.leaf(Kind::Fixed(word.to_owned()), "", offset);
                    }
                }
                Item::Number => {
                    let number = self.cursor.take_while(is_in_number);
                    self.leaf(Kind::Fixed(number.to_owned()), "", offset);
                }
                Item::Condition => self.condition()?,
                Item::Repeat | Item::Graph => break,
            }
            self.cursor.eat(",");
        }
        Ok(false)
    }

    fn next_item(&mut self) -> Parsed<Item> {
        let start = self.cursor.skip_spaces();
        let mut ahead = self.cursor;
        match ahead.name() {
            Some(_) if ahead.sees("[") || (ahead.sees("=") && !ahead.sees("==")) => {
                return Ok(Item::Definition);
            }
            Some("tree" | "graph") if ahead.sees("(") => return Ok(Item::Graph),
            Some("or") => return mistake(start, "`or` stands between two lines of items"),
            Some(word) if ahead.at_line_end() || ahead.sees(",") || ahead.name().is_some() => {
                return mistake(start, stray_word(word));
            }
            None if ahead.sees("\"") => return Ok(Item::Quoted),
            None if self.sees_range_of_counts() => return Ok(Item::Repeat),
            _ => {}
        }
        // Only what follows an expression tells a count from a condition.
        let (cursor, sums) = (self.cursor, self.syntax.sums.len());
        self.begin_expression();
        self.addition()?;
        let item = match () {
            () if self.cursor.sees_repeated_lines() => Item::Repeat,
            () if self.relation().is_some() => Item::Condition,
            () if self.cursor.since(start).chars().all(is_in_number) && !self.cursor.sees(".") => {
                Item::Number
            }
            () => return mistake(start, "an item needs a name and its values, as in `n=1..100`"),
        };
        self.cursor = cursor;
        self.syntax.sums.truncate(sums);
        Ok(item)
    }

    fn sees_range_of_counts(&self) -> bool {
        self.cursor.bracketed().is_some_and(|inside| inside.contains("..") && !inside.contains('='))
    }

    fn repeat(&mut self) -> Parsed<()> {
        let offset = self.cursor.skip_spaces();
        let repeat = if self.sees_range_of_counts() {
            self.cursor.expect("(")?;
            Repeat { count: self.count_or_range("..", "repeats", ")")?, of: Unit::LinesUntil(None) }
        } else {
            Repeat { count: self.count()?, of: Unit::Lines }
        };
        self.cursor.expect("*")?;
        self.cursor.expect("(")?;
        let id = self.enter(Kind::Repeat(repeat), "", offset);
        self.nested(Self::lines)?;
        self.leave();
        self.cursor.expect(")")?;
        let offset = self.cursor.skip_spaces();
        if self.cursor.keyword("sorted") {
            return mistake(offset, "`sorted` follows one value, as in `n*(x=1..9 sorted)`");
        }
        if self.cursor.keyword("distinct") {
            let is_line = matches!(self.syntax.nodes[id + 1].kind, Kind::Line(_));
            if !is_line || self.syntax.followers(id + 1).next().is_some() {
                return mistake(offset, "only a repeat of one line can be `distinct`");
            }
            self.syntax.nodes[id + 1].unique = true;
        }
        Ok(())
    }

    fn graph(&mut self) -> Parsed<()> {
        let offset = self.cursor.skip_spaces();
        let is_tree = self.cursor.name() == Some("tree");
        self.cursor.expect("(")?;
        let vertices = self.count()?;
        let count = if is_tree {
            vertices.clone().plus(-1)
        } else {
            self.cursor.expect(",")?;
            self.count()?
        };
        self.cursor.expect(")")?;
        let mut graph = Graph { vertices, connected: is_tree, simple: false, acyclic: false };
        loop {
            match () {
                () if self.cursor.keyword("connected") => graph.connected = true,
                () if self.cursor.keyword("simple") => graph.simple = true,
                () if self.cursor.keyword("acyclic") => graph.acyclic = true,
                () if self.cursor.eat(",") => {}
                () => break,
            }
        }
        let name = if is_tree { "tree" } else { "graph" };
        self.enter(Kind::Repeat(Repeat { count, of: Unit::Edges(graph) }), name, offset);
        self.leaf(Kind::Edge, "", offset);
        self.branches()?;
        self.leave();
        Ok(())
    }

    fn enter(&mut self, kind: Kind, name: &str, offset: usize) -> Id {
        let (name, parent, owner) = (name.to_owned(), self.open, self.scope());
        self.open = self.syntax.nodes.len();
        let node = Node { kind, name, offset, parent, owner, end: Id::MAX, ..Node::default() };
        self.syntax.nodes.push(node);
        self.open
    }

    fn leave(&mut self) {
        self.syntax.nodes[self.open].end = self.syntax.nodes.len();
        self.open = self.syntax.nodes[self.open].parent;
    }

    fn leaf(&mut self, kind: Kind, name: &str, offset: usize) -> Id {
        let id = self.enter(kind, name, offset);
        self.leave();
        id
    }

    /// The innermost repeat that is still open.
    fn scope(&self) -> Id {
        match self.syntax.nodes.get(self.open) {
            Some(node) if node.repeat().is_none() => node.owner,
            _ => self.open,
        }
    }

    /// Whether node `id` has exactly one value when the walk has passed `place`.
    fn is_visible(&self, id: Id, place: Id) -> bool {
        let syntax = &self.syntax;
        id <= place
            && syntax.ancestors(id).all(|outer| {
                syntax.contains(outer, place)
                    || !(syntax.nodes[outer].repeat().is_some() || syntax.is_alternative(outer))
            })
    }

    fn visible(&self, name: &str) -> Option<(Id, Meaning)> {
        let nodes = &self.syntax.nodes;
        let fits = |id: Id| nodes[id].name == name && self.is_visible(id, nodes.len());
        self.names.iter().rfind(|(id, _)| fits(*id)).cloned()
    }
}

fn is_in_number(c: char) -> bool {
    c.is_ascii_digit() || c == '-' || c == '.'
}

fn stray_word(word: &str) -> String {
    match word {
        "distinct" | "sorted" => format!("`{word}` follows its values, as in `a[n]=1..9 {word}`"),
        "connected" | "simple" | "acyclic" => format!("`{word}` follows `graph(n,m)`"),
        _ => {
            format!("give `{word}` its values, as in `{word}=1..100`, or put fixed text in quotes")
        }
    }
}
