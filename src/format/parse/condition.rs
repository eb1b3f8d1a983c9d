//! Parses conditions, and finds where each is checked.

use super::{Parser, cursor::Parsed};
use crate::format::{
    expr::{Id, Relation},
    syntax::{Kind, ROOT, Rule},
};

impl Parser<'_> {
    pub(super) fn relation(&mut self) -> Option<(Relation, bool)> {
        [
            ("<=", Relation::AtMost, false),
            (">=", Relation::AtMost, true),
            ("<", Relation::Less, false),
            (">", Relation::Less, true),
            ("!=", Relation::Unequal, false),
            ("==", Relation::Equal, false),
            ("=", Relation::Equal, false),
        ]
        .into_iter()
        .find(|(sign, ..)| self.cursor.eat(sign))
        .map(|(_, relation, swapped)| (relation, swapped))
    }

    /// A chain of comparisons, such as `a<b<=n`.
    pub(super) fn condition(&mut self) -> Parsed<()> {
        let offset = self.cursor.skip_spaces();
        let first_sum = self.syntax.sums.len();
        self.begin_expression();
        let mut left = self.addition()?;
        let mut links = Vec::new();
        while let Some((relation, swapped)) = self.relation() {
            let right = self.addition()?;
            let places = left.places.max(right.places);
            let (a, b) = (left.at(places), right.clone().at(places));
            links.push(if swapped { (b, relation, a) } else { (a, relation, b) });
            left = right;
        }
        let node = self.place_of_condition(offset, first_sum);
        self.check_mentions(0, node)?;
        for (left, relation, right) in links {
            let written = Some(self.cursor.since(offset).to_owned());
            let terms = self.mentions.iter().map(|mention| mention.term.clone()).collect();
            self.syntax.nodes[node].checks.push(self.syntax.rules.len());
            let is_limit = relation != Relation::Unequal
                && (left.has_sum() || (right.constant().is_some() && relation != Relation::Equal));
            let rule = Rule { left, relation, right, node, offset, written, terms, is_limit };
            self.syntax.rules.push(rule);
        }
        Ok(())
    }

    /// A condition is checked as soon as its last name has a value, so one on an array holds
    /// for each element.
    fn place_of_condition(&mut self, offset: usize, first_sum: usize) -> Id {
        let scope = self.scope();
        let nodes = &self.syntax.nodes;
        let sums = &mut self.syntax.sums[first_sum..];
        // `t*(n=1..9; sum(n)<=20)` can only mean the sum over all the turns.
        if scope != ROOT && !sums.is_empty() && sums.iter().all(|s| nodes[s.node].owner == scope) {
            sums.iter_mut().for_each(|sum| sum.scope = nodes[scope].owner);
            return scope;
        }
        match self.mentions.iter().filter_map(|mention| mention.node).max() {
            Some(last) if sums.is_empty() && last > self.open => last,
            _ => self.leaf(Kind::Mark, "", offset),
        }
    }
}
