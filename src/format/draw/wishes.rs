//! Draws the values that are not counts, each in the look that it has for this test.

use super::{
    Draw,
    recipe::{Counts, Style},
    rows::{Look, Pattern, Row},
    values::{Dice, Spread},
};
use crate::format::{
    expr::{Id, Int, Span},
    foresight::Rivals,
    state::State,
    syntax::{Role, Spelling, Unit, Value},
};

/// Only the first few words come up again, so that they do so often.
const MOST_WORDS: usize = 6;

/// What the values of one test share, so that they can meet.
#[derive(Default)]
pub struct Mood {
    numbers: Option<Spread>,
    letters: Option<Spread>,
    /// Whether words come up again, the words so far, and the one that comes up now.
    repeats_words: Option<bool>,
    words: Vec<Row>,
    repeated: Option<Row>,
}

impl Draw<'_> {
    #[inline]
    pub(super) fn look(&mut self, id: Id, value: &Value) -> Look {
        match self.looks[id] {
            Some(look) => look,
            None => {
                let look = self.new_look(id, value);
                *self.looks[id].insert(look)
            }
        }
    }

    fn new_look(&mut self, id: Id, value: &Value) -> Look {
        let role = self.syntax.nodes[id].role;
        let is_large = !matches!(self.recipe.counts, Counts::Within(_));
        let small = match self.recipe.style {
            _ if is_large && self.lifts_size(id) => {
                return Look::new(Spread::Top(0), Pattern::Free);
            }
            Style::Fixed { wide: true, .. } if role == Role::Floor => {
                return Look::new(Spread::Bottom(0), Pattern::Free);
            }
            Style::Fixed { look, .. } => return look,
            Style::Varied { small } => small,
        };
        let dice = &mut *self.dice;
        let fresh = |dice: &mut Dice| if small { dice.small_spread() } else { dice.spread() };
        let spread = match value.spelling {
            Spelling::Letter(_) if !dice.one_in(4) => {
                *self.mood.letters.get_or_insert_with(|| dice.letter_spread())
            }
            Spelling::Letter(_) | Spelling::Options(_) => dice.letter_spread(),
            // An index or the like: its bounds already follow the scale of the input.
            _ if value.high.constant().is_none() && !dice.one_in(3) => {
                if dice.one_in(4) {
                    dice.cluster()
                } else {
                    Spread::Uniform
                }
            }
            _ if dice.one_in(4) => fresh(dice),
            _ if !small && dice.one_in(10) => Spread::Echo,
            _ => *self.mood.numbers.get_or_insert_with(|| fresh(dice)),
        };
        let pattern = Pattern::any(dice);
        Look {
            spread,
            pattern,
            flawed: !small && dice.one_in(if pattern == Pattern::Free { 8 } else { 3 }),
        }
    }

    fn lifts_size(&self, id: Id) -> bool {
        let size = self.syntax.size.and_then(|size| self.syntax.nodes[size].value());
        self.syntax.nodes[id].role == Role::Ceiling || size.is_some_and(|size| size.high.names(id))
    }

    #[inline]
    pub(super) fn wish(&mut self, state: &State, id: Id, value: &Value, room: Span) -> Int {
        let look = self.look(id, value);
        let is_ordered = value.distinct || value.sorted;
        let is_shaped = is_ordered || look.pattern != Pattern::Free || look.flawed;
        // A row can be copied by the next, and its share of a sum is worked out only once.
        let wants_row =
            is_shaped || state.turns(id) < 1000 || !self.syntax.nodes[id].adds.is_empty();
        // The turns of the tests are too far apart to make a row.
        if !(value.steady && wants_row)
            || (!is_ordered && self.syntax.is_in_no_repeat_but_tests(id))
        {
            let room = self.fair_room(state, id, room);
            return self.dice.draw(look.spread, room);
        }
        let turn = state.turn(id) as usize;
        if turn == 1 || self.rows[id].len() != state.turns(id) as usize {
            self.plan_row(state, id, value, look);
        }
        self.rows[id].get(turn - 1)
    }

    /// Mostly keeps the first values of a sum from using it all up.
    #[inline]
    fn fair_room(&mut self, state: &State, id: Id, room: Span) -> Span {
        let is_varied = matches!(self.recipe.style, Style::Varied { .. });
        if self.syntax.nodes[id].adds.is_empty() || (is_varied && self.dice.one_in(4)) {
            return room;
        }
        let share = state.share(id, room, self.recipe.bytes, Rivals::Least);
        Span::new(room.low, room.clamp(2 * share - room.low.max(0).min(share)))
    }

    fn plan_row(&mut self, state: &State, id: Id, value: &Value, look: Look) {
        let (bounds, count) = (state.bounds(value), state.turns(id) as usize);
        let span = if value.distinct { bounds } else { self.fair_room(state, id, bounds) };
        let is_word = matches!(value.spelling, Spelling::Letter(_));
        if is_word
            && let Some(word) = self.mood.repeated.take().or_else(|| self.earlier_word())
            && word.len() == count
        {
            self.rows[id] = word;
            return;
        }
        let (dice, rising) = (&mut *self.dice, Look::new(look.spread, Pattern::Rising));
        self.rows[id] = match (value.distinct, value.sorted) {
            (true, true) => Row::distinct(dice, rising, span, count),
            (true, false) => Row::distinct(dice, look, span, count),
            (false, true) => Row::sorted(dice, look.spread, span, count),
            (false, false) => Row::shaped(dice, look, span, count, &self.rows[self.latest_row]),
        };
        self.latest_row = id;
        if is_word && self.mood.words.len() < MOST_WORDS {
            self.mood.words.push(self.rows[id].clone());
        }
    }

    /// If `id` is the length of a word, may choose to repeat an earlier word, and gives its length.
    pub(super) fn repeated_length(&mut self, id: Id) -> Option<Int> {
        let next = self.syntax.nodes.get(id + 1)?.repeat()?;
        if next.of != Unit::Letters || !matches!(self.recipe.counts, Counts::Within(_)) {
            return None;
        }
        self.mood.repeated = self.earlier_word();
        self.mood.repeated.as_ref().map(|word| word.len() as Int)
    }

    fn earlier_word(&mut self) -> Option<Row> {
        let (Style::Varied { .. }, Mood { words, repeats_words, .. }) =
            (self.recipe.style, &mut self.mood)
        else {
            return None;
        };
        let is_wanted = !words.is_empty()
            && *repeats_words.get_or_insert_with(|| self.dice.one_in(3))
            && !self.dice.one_in(4);
        is_wanted.then(|| words[self.dice.random.below(words.len())].clone())
    }
}
