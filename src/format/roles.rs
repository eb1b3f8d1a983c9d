//! Works out what each value of a format is for: a count, a bound, the number of tests, the size.

use std::collections::BTreeSet;

use super::{
    expr::{Expr, Id, Int},
    syntax::{ROOT, Role, Spelling, Syntax, Unit},
};

pub fn assign(syntax: &mut Syntax) {
    mark_counts_and_bounds(syntax);
    mark_edges(syntax);
    let tests = find_tests(syntax);
    if let Some((count, repeat)) = tests {
        syntax.tests = Some(repeat);
        syntax.nodes[count].role = Role::Tests;
    }
    mark_labels(syntax);
    syntax.size = find_size(syntax).or(tests.map(|(count, _)| count));
}

fn mark_counts_and_bounds(syntax: &mut Syntax) {
    let mut counts: BTreeSet<Id> = BTreeSet::new();
    for (id, repeat) in syntax.repeats() {
        counts.extend(repeat.count.nodes());
        counts.extend(syntax.nodes[id].graph().iter().flat_map(|graph| graph.vertices.nodes()));
    }
    // Backwards, since a count's lower bound is a count too.
    for id in (0..syntax.nodes.len()).rev() {
        let node = &syntax.nodes[id];
        let Some(value) = node.value() else { continue };
        let (floors, ceilings): (Vec<_>, Vec<_>) =
            (value.low.nodes().collect(), value.high.nodes().collect());
        let (owner, is_count) = (node.owner, counts.contains(&id));
        let lifts = is_count || node.role == Role::Ceiling;
        if is_count {
            syntax.nodes[id].role = Role::Count;
            counts.extend(&floors);
        }
        for floor in floors {
            if syntax.nodes[floor].role == Role::Plain {
                syntax.nodes[floor].role = Role::Floor;
            }
        }
        for ceiling in ceilings {
            if lifts || syntax.nodes[ceiling].owner != owner {
                syntax.nodes[ceiling].role = Role::Ceiling;
            }
        }
    }
}

fn mark_edges(syntax: &mut Syntax) {
    for id in 0..syntax.nodes.len() {
        let node = &syntax.nodes[id];
        if let (Some(repeat), Some(graph)) = (node.repeat(), node.graph())
            && let Expr::Node(edges) = repeat.count
            && syntax.nodes[edges].is_count()
            && !graph.vertices.names(edges)
        {
            syntax.nodes[edges].role = Role::Edges;
        }
    }
}

/// A ceiling that is about as large as the counts is one too, as `n` is in `m*(u=1..n v=1..n)`.
fn mark_labels(syntax: &mut Syntax) {
    let counts = syntax.nodes.iter().filter(|node| matches!(node.role, Role::Count | Role::Edges));
    let most = counts.map(|node| node.span.high).max().unwrap_or(0);
    for node in syntax.nodes.iter_mut().filter(|node| node.role == Role::Ceiling) {
        let is_whole =
            node.value().is_some_and(|value| value.spelling == Spelling::Number { places: 0 });
        if is_whole && node.span.low >= 0 && node.span.high <= 2 * most {
            node.role = Role::Labels;
        }
    }
}

/// The first value and the repeat that it counts, if they are the whole input and look like
/// tests. `n*(x=1..9 y=1..9)` is more likely the points of one test.
fn find_tests(syntax: &Syntax) -> Option<(Id, Id)> {
    let (count, _) = syntax.values().next()?;
    let (id, repeat) = syntax.repeats().next()?;
    let varies = |other: Id| other != count && syntax.fixed_text(other).is_none();
    let stands_alone = repeat.count == Expr::Node(count)
        && syntax.values().all(|(other, _)| syntax.contains(id, other) || !varies(other))
        && syntax.repeats().all(|(other, _)| syntax.contains(id, other));
    let name = syntax.nodes[count].name.to_lowercase();
    let is_named = ["t", "tt", "tc", "cases"].contains(&&*name) || name.starts_with("test");
    let is_used =
        syntax.values().any(|(_, value)| value.low.names(count) || value.high.names(count))
            || syntax.repeats().any(|(other, inner)| other != id && inner.count.names(count));
    let looks_right = match repeat.of {
        Unit::LinesUntil(_) => true,
        Unit::Lines => is_named || syntax.followers(id + 1).next().is_some(),
        _ => false,
    };
    (stands_alone && looks_right && !is_used).then_some((count, id))
}

/// The first count of a test that can be large, or else its largest count or number.
fn find_size(syntax: &Syntax) -> Option<Id> {
    const LARGE: Int = 51;
    let high = |id: &Id| syntax.nodes[*id].span.high;
    let all = syntax.values().filter(|(id, value)| {
        let node = &syntax.nodes[*id];
        let is_whole =
            matches!(value.spelling, Spelling::Number { places: 0 } | Spelling::Unwritten);
        is_whole && node.span.len() > 1 && node.span.high > 0 && node.role != Role::Tests
    });
    let (counts, numbers): (Vec<Id>, Vec<Id>) =
        all.map(|(id, _)| id).partition(|&id| syntax.nodes[id].is_count());
    let is_leading = |id: &Id| syntax.is_in_no_repeat_but_tests(*id);
    let count = counts.into_iter().rev().max_by_key(|id| (is_leading(id), high(id).min(LARGE)));
    match syntax.tests {
        Some(_) => count,
        None => {
            // Each turn of a repeated number gets the size, so nothing may keep them apart.
            let is_free = |id: &Id| {
                let node = &syntax.nodes[*id];
                is_leading(id)
                    || (node.watches.is_empty()
                        && node.value().is_some_and(|value| !value.distinct))
            };
            count.or(numbers.into_iter().filter(is_free).rev().max_by_key(high))
        }
    }
}

impl Syntax {
    pub fn is_in_no_repeat_but_tests(&self, id: Id) -> bool {
        let owner = self.nodes[id].owner;
        owner == ROOT || Some(owner) == self.tests
    }
}
