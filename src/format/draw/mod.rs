//! The chooser that makes random inputs. A seed must give the same `gen` bytes in every release.

mod graphs;
mod recipe;
mod rows;
mod values;

use graphs::Outline;
pub use recipe::Recipe;
use recipe::{Counts, Portion, Style};
use rows::{Look, Pattern, Row};
pub use values::Dice;
use values::Spread;

use super::{
    Shape,
    expr::{Id, Int, Span},
    foresight::Rivals,
    graph::Edges,
    state::{State, Step, Stop},
    syntax::{Role, Spelling, Syntax, Value},
    walk::Walk,
    write::{Chooser, MOST_BYTES},
};

/// A search for one input gives up after so many walks, or after so many values in failed ones.
const MOST_WALKS: usize = 400;
const MOST_WASTE: usize = 3_000_000;

/// An input by this recipe whose shape is wanted, unless there is too little hope of one.
pub fn input(
    syntax: &Syntax,
    dice: &mut Dice,
    recipe: Recipe,
    is_wanted: impl Fn(Shape) -> bool,
) -> Option<Vec<u8>> {
    let mut waste = 0;
    for attempt in 0..MOST_WALKS {
        let mut walk = Walk::writing(syntax, Draw::new(syntax, dice, recipe.loosened(attempt)));
        if walk.run().is_ok() && is_wanted(walk.shape) {
            let text = &walk.source.text;
            if !syntax.ambiguous || Walk::reading(syntax, text).read().is_ok() {
                return Some(walk.source.text);
            }
        }
        waste += walk.source.chooser.drawn;
        if waste > MOST_WASTE {
            break;
        }
    }
    None
}

/// The size that `Recipe::typical` gets when it asks for this one, without writing the input.
pub fn size_near(syntax: &Syntax, size: Int) -> impl Iterator<Item = Int> {
    (0..8).filter_map(move |attempt| {
        let mut dice = Dice::new(crate::random::Random::new(0));
        let mut draw = Draw::new(syntax, &mut dice, Recipe::typical(size).loosened(attempt));
        draw.stops_at_size = true;
        let mut walk = Walk::writing(syntax, draw);
        walk.run().err().and(walk.source.chooser.size)
    })
}

struct Draw<'a> {
    syntax: &'a Syntax,
    dice: &'a mut Dice,
    recipe: Recipe,
    /// The spread that most values of this test share, so that they can meet.
    mood: Option<Spread>,
    looks: Vec<Option<Look>>,
    /// The values for all turns of a repeat, where they follow a pattern.
    rows: Vec<Row>,
    latest_row: Id,
    edges: Vec<[u32; 2]>,
    /// Whether this line is drawn with no look, as its look led to a dead end.
    is_plain: bool,
    drawn: usize,

    stops_at_size: bool,
    size: Option<Int>,
}

impl<'a> Draw<'a> {
    fn new(syntax: &'a Syntax, dice: &'a mut Dice, recipe: Recipe) -> Self {
        let nodes = syntax.nodes.len();
        Self {
            syntax,
            dice,
            recipe,
            mood: None,
            looks: vec![None; nodes],
            rows: vec![Row::default(); nodes],
            latest_row: 0,
            edges: Vec::new(),
            is_plain: false,
            drawn: 0,

            stops_at_size: false,
            size: None,
        }
    }

    fn count(&mut self, state: &State, id: Id, room: Span) -> Step<Int> {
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
                share(room, size, Rivals::Least)
            }
            Counts::Sized(_) => {
                let most = share(room, room.low + 20, Rivals::Least);
                self.dice.within(Span::new(room.low, most))
            }
        })
    }

    #[inline]
    fn look(&mut self, id: Id, value: &Value) -> Look {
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
            Spelling::Letter(_) | Spelling::Options(_) => dice.letter_spread(),
            // An index or the like: its bounds already follow the scale of the input.
            _ if value.high.constant().is_none() && dice.one_in(2) => Spread::Uniform,
            _ if dice.one_in(4) => fresh(dice),
            _ if !small && dice.one_in(10) => Spread::Echo,
            _ => *self.mood.get_or_insert_with(|| fresh(dice)),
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
    fn wish(&mut self, state: &State, id: Id, value: &Value, room: Span) -> Int {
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
        let (dice, rising) = (&mut *self.dice, Look::new(look.spread, Pattern::Rising));
        self.rows[id] = match (value.distinct, value.sorted) {
            (true, true) => Row::distinct(dice, rising, span, count),
            (true, false) => Row::distinct(dice, look, span, count),
            (false, true) => Row::sorted(dice, look.spread, span, count),
            (false, false) => Row::shaped(dice, look, span, count, &self.rows[self.latest_row]),
        };
        self.latest_row = id;
    }

    /// After a wish that a rule forbids. The nearest value alone would crowd one bound.
    fn draw_again(&mut self, state: &State, id: Id, value: &Value, room: Span) -> Step<Int> {
        let room = state.narrow(id, room)?;
        let spread = self.look(id, value).spread;
        let wish = self.dice.draw(spread, room);
        state.nearest(id, value, room, wish).or_else(|_| {
            let mut wishes = std::iter::repeat_with(|| self.dice.within(room)).take(8);
            wishes.find_map(|wish| state.nearest(id, value, room, wish).ok()).ok_or(Stop::DeadEnd)
        })
    }
}

impl Chooser for Draw<'_> {
    const ATTEMPTS: usize = 20;

    #[inline]
    fn value(&mut self, state: &State, id: Id, value: &Value, room: Span) -> Step<Int> {
        self.drawn += 1;
        if state.turns(id) > MOST_BYTES as Int {
            return Err(Stop::TooLarge);
        }
        let is_size = self.syntax.size == Some(id);
        let choice = if self.syntax.nodes[id].is_count()
            || (is_size && matches!(self.recipe.counts, Counts::Sized(_)))
        {
            let wish = self.count(state, id, room)?;
            let wish = if self.is_plain && !is_size {
                wish + self.dice.within(Span::new(0, 1))
            } else {
                wish
            };
            state.nearest(id, value, room, wish)?
        } else {
            let wish = match self.is_plain {
                false => room.clamp(self.wish(state, id, value, room)),
                true => self.dice.within(room),
            };
            match state.allows(id, value, wish) {
                true => wish,
                false => self.draw_again(state, id, value, room)?,
            }
        };
        if is_size && self.stops_at_size {
            self.size = Some(choice);
            return Err(Stop::TooLarge);
        }
        if !matches!(value.spelling, Spelling::Letter(_)) {
            self.dice.remember(choice);
        }
        Ok(choice)
    }

    fn edge(&mut self, state: &State, id: Id, edges: &Edges) -> Step<[Int; 2]> {
        self.drawn += 1;
        if edges.count > MOST_BYTES as Int / 4 {
            return Err(Stop::TooLarge);
        }
        if state.turn(id) == 1 {
            let (outline, tidy) = match self.recipe.style {
                Style::Fixed { outline, tidy, .. } => (outline, tidy),
                Style::Varied { .. } => (Outline::any(self.dice), self.dice.one_in(4)),
            };
            self.edges = graphs::draw(self.dice, edges, outline, tidy).ok_or(Stop::DeadEnd)?;
        }
        Ok(self.edges[state.turn(id) as usize - 1].map(Int::from))
    }

    /// A run of lines may favour one branch, as many updates before a query do.
    fn branch(&mut self, id: Id, count: usize) -> Step<usize> {
        let (dice, style) = (&mut *self.dice, self.recipe.style);
        let look = self.looks[id].get_or_insert_with(|| match style {
            Style::Varied { .. } if dice.one_in(3) => {
                Look::new(Spread::Mostly { high: dice.one_in(2), one_in: 3 }, Pattern::Free)
            }
            _ => Look::RANDOM,
        });
        Ok(dice.draw(look.spread, Span::new(0, count as Int - 1)) as usize)
    }

    fn retry(&mut self) {
        self.is_plain = true;
    }

    #[inline]
    fn start_turn(&mut self, repeat: Id) {
        if self.syntax.tests == Some(repeat) && matches!(self.recipe.style, Style::Varied { .. }) {
            self.mood = None;
            self.looks.fill(None);
        }
    }

    fn leave(&mut self, id: Id) {
        if self.syntax.nodes[id].repeat().is_none() {
            self.is_plain = false;
        }
    }
}
