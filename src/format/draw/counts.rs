//! Draws the counts of an input.

use super::{
    Draw,
    recipe::{Counts, Portion, Style},
};
use crate::format::{
    expr::{Id, Int, Span},
    foresight::Rivals,
    state::{State, Step},
    syntax::Role,
};

impl Draw<'_> {
    #[inline]
    pub(super) fn is_drawn_as_count(&mut self, id: Id) -> bool {
        let node = &self.syntax.nodes[id];
        match (self.recipe.counts, self.recipe.style) {
            (Counts::Sized(_), _) if self.syntax.size == Some(id) => true,
            // Labels cost no space, so a short input can have many.
            (Counts::Within(_), Style::Varied { small: false }) if node.role == Role::Labels => {
                !self.dice.one_in(5)
            }
            _ => node.is_count(),
        }
    }

    pub(super) fn count(&mut self, state: &State, id: Id, room: Span) -> Step<Int> {
        let role = self.syntax.nodes[id].role;
        let share = |room: Span, most: Int, rivals: Rivals| {
            state.share(id, Span::new(room.low, room.clamp(most)), self.recipe.bytes, rivals)
        };
        let is_size = self.syntax.size == Some(id);
        let counts = match self.recipe.counts {
            Counts::Sized(size) if is_size => Counts::Sized(size),
            _ if role == Role::Tests => self.recipe.tests,
            counts => counts,
        };
        Ok(match counts {
            Counts::Within(scale) => {
                let room = state.narrow(id, room)?;
                let least = room.clamp(1);
                let reach = if role == Role::Edges { 2 * scale } else { scale };
                let most = share(room, least + reach, Rivals::Least);
                let earlier = (0..id).rfind(|&other| self.syntax.nodes[other].role == Role::Count);
                match (self.dice.random.below(16), earlier) {
                    (0..4, _) => most,
                    (4, _) => room.origin(),
                    (5 | 6, Some(earlier)) => state.values[earlier].min(most),
                    _ => self.dice.within(Span::new(least.min(most), most)),
                }
            }
            Counts::Largest(portion) => {
                let most = share(room, room.high, Rivals::Least);
                match (portion, role) {
                    (Portion::Most, _) => most,
                    (Portion::Least, Role::Tests) => 1,
                    (Portion::Even, Role::Tests) => most.max(0).isqrt(),
                    _ => match share(room, most, Rivals::Alike) {
                        even if even < most && portion == Portion::Least => room.low,
                        even => even,
                    },
                }
            }
            Counts::Sized(size) if is_size || self.syntax.is_in_no_repeat_but_tests(id) => {
                // A count with a higher limit keeps its proportion, and so reaches that limit.
                let most = |id: Id| self.syntax.nodes[id].span.high.max(1);
                let most_size = self.syntax.size.map_or(most(id), most);
                share(room, size.max(size.saturating_mul(most(id)) / most_size), Rivals::Least)
            }
            Counts::Sized(_) => {
                let most = share(room, room.low + 20, Rivals::Least);
                self.dice.within(Span::new(room.low, most))
            }
        })
    }
}
