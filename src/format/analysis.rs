//! Works out what a parsed format implies: its unwritten rules, which value must look out for
//! which rule, and whether its text can be read in only one way.

use std::collections::BTreeSet;

use super::{
    expr::{Expr, Id, Int, Op, Relation},
    foresight::Foresight,
    graph::MOST_VERTICES,
    parse::{Parsed, mistake},
    roles,
    state::State,
    syntax::{Kind, ROOT, Rule, Spelling, Syntax, Unit, Value},
    write::spell,
};

pub fn complete(syntax: &mut Syntax) -> Parsed<()> {
    for index in 0..syntax.sums.len() {
        syntax.nodes[syntax.sums[index].node].adds.push(index);
    }
    for id in 0..syntax.nodes.len() {
        syntax.nodes[id].span = Foresight::at_start(&State::new(syntax)).of_node(id);
        let (owner, node) = (syntax.nodes[id].owner, &mut syntax.nodes[id]);
        if let Kind::Value(value) = &mut node.kind {
            let moves = |bound: &Expr| bound.has_sum() || bound.nodes().any(|id| id >= owner);
            value.steady = !moves(&value.low) && !moves(&value.high);
        }
        check_layout(syntax, id)?;
        end_open_lines(syntax, id)?;
        imply_rules(syntax, id);
    }
    watch_rules(syntax)?;
    roles::assign(syntax);
    syntax.ambiguous = (0..syntax.nodes.len()).any(|id| is_ambiguous(syntax, id));
    Ok(())
}

impl Syntax {
    /// Every value that has a say in `exprs`, also through the bounds of another.
    pub fn causes<'a>(&'a self, exprs: impl IntoIterator<Item = &'a Expr>) -> BTreeSet<Id> {
        let mut found = BTreeSet::new();
        let mut pending: Vec<&Expr> = exprs.into_iter().flat_map(Expr::leaves).collect();
        while let Some(leaf) = pending.pop() {
            match leaf {
                Expr::Node(id) | Expr::Listed(id, _) if found.insert(*id) => {
                    match &self.nodes[*id].kind {
                        Kind::Value(value) => {
                            pending.extend([value.low.leaves(), value.high.leaves()].concat());
                        }
                        Kind::Repeat(repeat) => pending.extend(repeat.count.leaves()),
                        _ => {}
                    }
                }
                Expr::Sum(index) => {
                    let sum = &self.sums[*index];
                    pending.extend(sum.term.leaves());
                    pending.extend(self.counts_around(sum.node).flat_map(Expr::leaves));
                }
                _ => {}
            }
        }
        found.retain(|&id| self.nodes[id].value().is_some());
        found
    }

    fn counts_around(&self, id: Id) -> impl Iterator<Item = &Expr> {
        self.ancestors(id).filter_map(|outer| Some(&self.nodes[outer].repeat()?.count))
    }

    /// The siblings after it that are not marks.
    pub fn followers(&self, id: Id) -> impl Iterator<Item = Id> {
        self.children(self.nodes[id].parent)
            .filter(move |&next| next > id && !matches!(self.nodes[next].kind, Kind::Mark))
    }

    fn ends_its_line(&self, id: Id) -> bool {
        matches!(self.nodes[self.nodes[id].parent].kind, Kind::Branch)
            && self.followers(id).next().is_none()
    }

    /// The one text that an item can be.
    pub fn fixed_text(&self, id: Id) -> Option<String> {
        match &self.nodes[id].kind {
            Kind::Fixed(text) => Some(text.clone()),
            Kind::Value(value) if value.low == value.high => {
                let mut text = Vec::new();
                spell(&mut text, &value.spelling, value.low.constant()?);
                String::from_utf8(text).ok().filter(|text| !text.is_empty())
            }
            _ => None,
        }
    }
}

fn check_layout(syntax: &Syntax, id: Id) -> Parsed<()> {
    let node = &syntax.nodes[id];
    let (takes_the_rest, is_ordered) = match &node.kind {
        Kind::Word(word) => (word.spaced, node.unique),
        Kind::Value(value) => (false, value.distinct || value.sorted),
        Kind::Repeat(repeat) if repeat.of == Unit::Items => {
            let before = syntax.nodes[id - 1].value();
            (before.is_some_and(|count| count.spelling == Spelling::Unwritten), false)
        }
        _ => (false, false),
    };
    if takes_the_rest && !syntax.ends_its_line(id) {
        return mistake(node.offset, "only its line's end can end this, so it must come last");
    }
    if is_ordered && syntax.is_alternative(node.parent) {
        return mistake(node.offset, "a value on one side of `or` cannot be distinct or sorted");
    }
    Ok(())
}

/// Finds the fixed line that ends lines with no count.
fn end_open_lines(syntax: &mut Syntax, id: Id) -> Parsed<()> {
    let node = &syntax.nodes[id];
    if node.repeat().is_none_or(|repeat| repeat.of != Unit::LinesUntil(None)) {
        return Ok(());
    }
    let next = syntax.followers(id).next();
    let last_line = next.and_then(|line| match &syntax.nodes[line].kind {
        Kind::Line(branches) if branches.len() == 1 => {
            let words: Option<Vec<_>> =
                syntax.children(branches[0]).map(|item| syntax.fixed_text(item)).collect();
            Some(words?.join(" ")).filter(|line| !line.is_empty())
        }
        _ => None,
    });
    if last_line.is_none() && (next.is_some() || node.parent != ROOT) {
        let cause = "lines with no count must end the input, or a fixed line such as \"0 0\" \
                     must follow them";
        return mistake(node.offset, cause);
    }
    if syntax.nodes[id - 1].value().is_none_or(|count| count.spelling != Spelling::Unwritten) {
        return mistake(node.offset, "write a range of counts, as in `(1..100)`");
    }
    if let Kind::Repeat(repeat) = &mut syntax.nodes[id].kind {
        repeat.of = Unit::LinesUntil(last_line);
    }
    Ok(())
}

fn imply_rules(syntax: &mut Syntax, id: Id) {
    let node = &syntax.nodes[id];
    let number = Expr::Number;
    let mut at_most: Vec<(Expr, Expr, Id)> = Vec::new();
    match &node.kind {
        Kind::Value(value) => {
            // `r=l..n` after `l=1..n` is never empty, and is too common to check each time.
            let follows = matches!(value.low, Expr::Node(low)
                if syntax.nodes[low].value().is_some_and(|low| low.high == value.high));
            if !follows {
                at_most.push((value.low.clone(), value.high.clone(), id));
            }
            if let (true, Some(repeat)) =
                (value.distinct && value.steady, syntax.nodes[node.owner].repeat())
            {
                let choices = value.high.clone().with(Op::Sub, value.low.clone()).plus(1);
                at_most.push((repeat.count.clone(), choices, id));
            }
        }
        Kind::Word(word) if !syntax.ends_its_line(id) => {
            let rule = implied(number(1), word.length.clone(), id, node.offset);
            syntax.nodes[id].checks.push(syntax.rules.len());
            return syntax.rules.push(rule);
        }
        Kind::Repeat(repeat) => {
            let edges = &repeat.count;
            at_most.push((number(0), edges.clone(), id));
            if let Some(graph) = node.graph() {
                let n = &graph.vertices;
                at_most.push((number(1 + Int::from(graph.acyclic)), n.clone(), id + 1));
                if graph.connected {
                    at_most.push((n.clone().plus(-1), edges.clone(), id));
                }
                if graph.connected || graph.acyclic {
                    at_most.push((n.clone(), number(MOST_VERTICES), id));
                }
                if graph.simple {
                    let pairs =
                        n.clone().with(Op::Mul, n.clone().plus(-1)).with(Op::Div, number(2));
                    at_most.push((edges.clone(), pairs, id));
                }
            }
        }
        _ => {}
    }
    let offset = node.offset;
    let open = at_most.into_iter().filter(|(left, right, _)| left != right);
    syntax.rules.extend(open.map(|(left, right, node)| implied(left, right, node, offset)));
}

fn implied(left: Expr, right: Expr, node: Id, offset: usize) -> Rule {
    let (relation, terms) = (Relation::AtMost, Vec::new());
    Rule { left, relation, right, node, offset, written: None, terms, is_limit: false }
}

fn watch_rules(syntax: &mut Syntax) -> Parsed<()> {
    let mut watches = Vec::new();
    let state = State::new(syntax);
    let sight = Foresight::at_start(&state);
    for (index, rule) in syntax.rules.iter().enumerate() {
        let (left, right) = (sight.of(&rule.left), sight.of(&rule.right));
        if rule.relation.must_hold(left, right) {
            continue;
        }
        let is_never = rule.left.constant().and(rule.right.constant()).is_some();
        if is_never || !sight.may_keep(rule) {
            let cause = match rule.written {
                Some(_) => "no input can meet this condition",
                None => "no input can fit this, as its bounds leave too few values",
            };
            return mistake(rule.offset, cause);
        }
        let exprs = [&rule.left, &rule.right].into_iter().chain(syntax.counts_around(rule.node));
        watches.extend(syntax.causes(exprs).into_iter().map(|id| (id, index)));
    }
    for (id, rule) in watches {
        syntax.nodes[id].watches.push(rule);
    }
    Ok(())
}

fn is_ambiguous(syntax: &Syntax, id: Id) -> bool {
    match &syntax.nodes[id].kind {
        // Branches are told apart by a first word that is fixed, or one of a list.
        Kind::Line(branches) if branches.len() > 1 => {
            let mut words = BTreeSet::new();
            !branches.iter().all(|branch| match syntax.nodes[branch + 1].value() {
                Some(Value { spelling: Spelling::Options(options), .. }) => {
                    options.iter().all(|option| words.insert(option.clone()))
                }
                _ => syntax.fixed_text(branch + 1).is_some_and(|word| words.insert(word)),
            })
        }
        // Turns that print only blank lines cannot be counted.
        Kind::Repeat(repeat) if matches!(repeat.of, Unit::LinesUntil(_)) => !prints(syntax, id + 1),
        _ => false,
    }
}

/// Whether the first line that it writes is sure to have a word.
fn prints(syntax: &Syntax, id: Id) -> bool {
    let node = &syntax.nodes[id];
    match &node.kind {
        Kind::Line(branches) => branches.iter().all(|&branch| prints(syntax, branch)),
        Kind::Branch | Kind::Word(_) => syntax.children(id).any(|item| prints(syntax, item)),
        Kind::Repeat(repeat) => {
            let count = Foresight::at_start(&State::new(syntax)).of(&repeat.count);
            count.low > 0 && prints(syntax, id + 1)
        }
        Kind::Value(value) => value.spelling != Spelling::Unwritten,
        Kind::Edge | Kind::Fixed(_) => true,
        Kind::Mark => false,
    }
}
