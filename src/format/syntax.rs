//! A parsed format: a tree of nodes, kept flat in the order of writing.
//!
//! Arrays, the letters of a word, repeated lines and the edges of a graph are all a `Repeat`.
//! One whose count is not in the input follows a `Value` that prints nothing.

use super::expr::{Expr, Id, Int, Relation, Span};

/// The repeat that holds the whole format, and has one turn.
pub const ROOT: Id = 0;
pub const MOST_SUMS: usize = 8;

#[derive(Debug, Default)]
pub struct Syntax {
    pub nodes: Vec<Node>,
    pub rules: Vec<Rule>,
    pub sums: Vec<Sum>,
    /// The repeat whose turns are tests that stand alone.
    pub tests: Option<Id>,
    /// The value that says how large an input is.
    pub size: Option<Id>,
    /// Whether two ways to walk the format might write the same text.
    pub ambiguous: bool,
}

#[derive(Debug, Default)]
pub struct Node {
    pub kind: Kind,
    pub name: String,
    /// Where it starts in the format's text.
    pub offset: usize,
    pub parent: Id,
    /// The nearest repeat around it.
    pub owner: Id,
    /// The first node that is not inside it.
    pub end: Id,
    /// The sums to add to, and then the rules to check, once it has been walked.
    pub adds: Vec<usize>,
    pub checks: Vec<usize>,
    /// The rules that a careless choice of this value could make impossible.
    pub watches: Vec<usize>,
    /// Every value that it can take in any input, and perhaps more.
    pub span: Span,
    pub role: Role,
    /// Whether its text differs in each turn of the repeat around it. For a word or a line.
    pub unique: bool,
}

#[derive(Debug, Default)]
pub enum Kind {
    Repeat(Repeat),
    /// One line of the input, which is any one of these branches.
    Line(Vec<Id>),
    Branch,
    Word(Word),
    Value(Value),
    /// The two vertices that open each turn of a graph.
    Edge,
    Fixed(String),
    /// Only a place to check a rule.
    #[default]
    Mark,
}

#[derive(Debug)]
pub struct Repeat {
    pub count: Expr,
    pub of: Unit,
}

#[derive(Debug, PartialEq)]
pub enum Unit {
    Lines,
    /// Lines with no count in the input: until its end, or until this line.
    LinesUntil(Option<String>),
    Edges(Graph),
    Items,
    Letters,
}

#[derive(Debug, PartialEq)]
pub struct Graph {
    pub vertices: Expr,
    pub connected: bool,
    pub simple: bool,
    /// Each edge leads from its first vertex to its second, and no path returns.
    pub acyclic: bool,
}

#[derive(Debug)]
pub struct Word {
    /// Whether it may hold spaces, and so takes the rest of its line.
    pub spaced: bool,
    pub length: Expr,
}

#[derive(Debug)]
pub struct Value {
    pub low: Expr,
    pub high: Expr,
    pub spelling: Spelling,
    /// These two hold over the turns of the repeat around it.
    pub distinct: bool,
    pub sorted: bool,
    /// Whether its bounds are the same in all those turns.
    pub steady: bool,
    /// What it may be, as the user wrote it.
    pub written: String,
}

#[derive(Debug, PartialEq)]
pub enum Spelling {
    /// A decimal is kept as a whole number of its last place.
    Number { places: u32 },
    /// The value is an index into these.
    Options(Vec<String>),
    /// The value is an index into these. A space comes last.
    Letter(Vec<u8>),
    /// The count of the repeat that follows.
    Unwritten,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Plain,
    /// A lower bound of a later value, as `l` is in `r=l..n`.
    Floor,
    /// An upper bound of a count, or of values that are repeated.
    Ceiling,
    /// It decides how long the input is.
    Count,
    /// The count of the edges of a graph.
    Edges,
    /// The count of things that the input only refers to by number.
    Labels,
    Tests,
}

#[derive(Debug)]
pub struct Rule {
    pub left: Expr,
    pub relation: Relation,
    pub right: Expr,
    /// It must hold wherever this node is walked.
    pub node: Id,
    pub offset: usize,
    /// None for a rule that only follows from the format, as `n<=m` does from
    /// `a[n]=1..m distinct`.
    pub written: Option<String>,
    pub terms: Vec<Term>,
    /// Whether its left side is a total that several values must share.
    pub is_limit: bool,
}

/// A name or a sum as it was written, for messages.
#[derive(Clone, Debug)]
pub struct Term {
    pub written: String,
    pub expr: Expr,
    pub places: u32,
}

#[derive(Debug)]
pub struct Sum {
    pub term: Expr,
    /// The term is added each time that this node has been walked.
    pub node: Id,
    /// The sum starts from zero in each turn of this repeat.
    pub scope: Id,
}

impl Node {
    pub fn value(&self) -> Option<&Value> {
        if let Kind::Value(value) = &self.kind { Some(value) } else { None }
    }

    pub fn repeat(&self) -> Option<&Repeat> {
        if let Kind::Repeat(repeat) = &self.kind { Some(repeat) } else { None }
    }

    pub fn graph(&self) -> Option<&Graph> {
        if let Unit::Edges(graph) = &self.repeat()?.of { Some(graph) } else { None }
    }

    pub fn is_count(&self) -> bool {
        matches!(self.role, Role::Count | Role::Edges | Role::Labels | Role::Tests)
    }
}

impl Value {
    pub fn new(low: Expr, high: Expr, spelling: Spelling, written: &str) -> Self {
        let written = written.to_owned();
        Self { low, high, spelling, distinct: false, sorted: false, steady: true, written }
    }

    pub fn one_of(count: usize, spelling: Spelling, written: &str) -> Self {
        Self::new(Expr::Number(0), Expr::Number(count as Int - 1), spelling, written)
    }
}

impl Syntax {
    pub fn children(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id + 1), |&child| self.nodes.get(child).map(|node| node.end))
            .take_while(move |&child| child < self.nodes[id].end.min(self.nodes.len()))
    }

    /// From the parent outwards, without the root.
    pub fn ancestors(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(self.nodes[id].parent), |&id| Some(self.nodes[id].parent))
            .take_while(|&id| id != ROOT)
    }

    pub fn contains(&self, outer: Id, inner: Id) -> bool {
        (outer..self.nodes[outer].end).contains(&inner)
    }

    /// Whether it is one of several branches of a line.
    pub fn is_alternative(&self, id: Id) -> bool {
        matches!(&self.nodes[self.nodes[id].parent].kind, Kind::Line(all) if all.len() > 1)
    }

    pub fn values(&self) -> impl Iterator<Item = (Id, &Value)> {
        self.nodes.iter().enumerate().filter_map(|(id, node)| Some((id, node.value()?)))
    }

    pub fn repeats(&self) -> impl Iterator<Item = (Id, &Repeat)> {
        self.nodes.iter().enumerate().skip(1).filter_map(|(id, node)| Some((id, node.repeat()?)))
    }
}
