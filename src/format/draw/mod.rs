//! The chooser that makes random inputs. A seed must give the same `gen` bytes in every release.

mod graphs;
mod recipe;
mod values;

use graphs::Outline;
pub use recipe::Recipe;
use recipe::{Counts, Portion, Style};
pub use values::Dice;
use values::{Look, Pattern, Spread};

use super::{
    Shape,
    expr::{Id, Int, Span},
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
    rows: Vec<Vec<Int>>,
    latest_row: Id,
    edges: Vec<[u32; 2]>,
    /// How many values are still to be drawn plainly, after a look led to a dead end.
    plain: usize,
    drawn: usize,
    retries: usize,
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
            rows: vec![Vec::new(); nodes],
            latest_row: 0,
            edges: Vec::new(),
            plain: 0,
            drawn: 0,
            retries: 0,
            stops_at_size: false,
            size: None,
        }
    }

    fn count(&mut self, state: &State, id: Id, room: Span) -> Step<Int> {
        let node = &self.syntax.nodes[id];
        let room = if node.watches.is_empty() { room } else { state.narrow(id, room)? };
        let is_size = self.syntax.size == Some(id);
        let counts = match self.recipe.counts {
            Counts::Sized(size) if is_size => Counts::Sized(size),
            _ if node.role == Role::Tests => self.recipe.tests,
            counts => counts,
        };
        let share =
            |most: Int| state.share(id, Span::new(room.low, room.clamp(most)), self.recipe.bytes);
        Ok(match counts {
            Counts::Within(scale) => {
                // The edges of a graph need more room than its vertices.
                let is_edges = self.syntax.repeats().any(|(repeat, _)| {
                    self.syntax.nodes[repeat].graph().is_some_and(|graph| !graph.vertices.names(id))
                        && self.syntax.nodes[repeat].repeat().is_some_and(|r| r.count.names(id))
                });
                let least = room.clamp(1);
                let most = share(least + if is_edges { 2 * scale } else { scale });
                match self.dice.random.below(16) {
                    0..4 => most,
                    4 => room.origin(),
                    5 | 6 => room.clamp(state.values[self.latest_count(id)]).min(most),
                    _ => self.dice.within(Span::new(least.min(most), most)),
                }
            }
            Counts::Largest(portion) => {
                let most = share(room.high);
                match portion {
                    _ if node.role != Role::Tests && !self.has_rival(id) => most,
                    Portion::Least if node.role == Role::Tests => room.clamp(1),
                    Portion::Least => room.low,
                    Portion::Root => room.clamp(most.max(0).isqrt()),
                    Portion::Most => most,
                }
            }
            Counts::Sized(size) if is_size || self.syntax.is_in_no_repeat_but_tests(id) => {
                share(size)
            }
            Counts::Sized(size) => {
                let most = share(size.min(room.low + 20));
                self.dice.within(Span::new(room.low, most))
            }
        })
    }

    /// The count before this one, or this one.
    fn latest_count(&self, id: Id) -> Id {
        (0..id).rfind(|&other| self.syntax.nodes[other].role == Role::Count).unwrap_or(id)
    }

    /// Whether a later count must be smaller if this one is larger.
    fn has_rival(&self, id: Id) -> bool {
        let Syntax { nodes, rules, .. } = self.syntax;
        nodes[id].watches.iter().any(|rule| {
            let Some(_) = rules[*rule].written else { return false };
            let named = self.syntax.causes([&rules[*rule].left]);
            let is_direct = |id| rules[*rule].left.has_sum() || rules[*rule].left.names(id);
            named.contains(&id)
                && is_direct(id)
                && named.iter().any(|&other| other > id && nodes[other].is_count())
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
        let pattern = dice.pattern();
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
        let is_short = matches!(self.recipe.counts, Counts::Within(_));
        // The turns of the tests are too far apart to make a row.
        if !(value.steady && (is_shaped || is_short))
            || (!is_ordered && self.syntax.is_in_no_repeat_but_tests(id))
        {
            let room = self.fair_room(state, id, room);
            return self.dice.draw(look.spread, room);
        }
        let turn = state.turn(id) as usize;
        if turn == 1 || self.rows[id].len() != state.turns(id) as usize {
            self.plan_row(state, id, value, look);
        }
        self.rows[id][turn - 1]
    }

    /// Mostly keeps the first values of a sum from using it all up.
    #[inline]
    fn fair_room(&mut self, state: &State, id: Id, room: Span) -> Span {
        let node = &self.syntax.nodes[id];
        if node.adds.is_empty() || self.dice.one_in(4 * state.turns(id).max(1) as usize) {
            return room;
        }
        let share = state.share(id, room, self.recipe.bytes);
        Span::new(room.low, room.clamp(2 * share - room.low.max(0).min(share)))
    }

    fn plan_row(&mut self, state: &State, id: Id, value: &Value, look: Look) {
        let (bounds, count) = (state.bounds(value), state.turns(id) as usize);
        let span = if value.distinct { bounds } else { self.fair_room(state, id, bounds) };
        self.rows[id] = match (value.distinct, value.sorted) {
            (true, true) => {
                self.dice.distinct_row(Look::new(look.spread, Pattern::Rising), span, count)
            }
            (true, false) => self.dice.distinct_row(look, span, count),
            (false, true) => self.dice.sorted_row(look.spread, span, count),
            (false, false) => self.dice.row(look, span, count, &self.rows[self.latest_row]),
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
            let wish = if self.plain > 0 && !is_size {
                wish + self.dice.within(Span::new(0, 1))
            } else {
                wish
            };
            state.nearest(id, value, room, wish)?
        } else {
            let wish = match self.plain {
                0 => room.clamp(self.wish(state, id, value, room)),
                _ => self.dice.within(room),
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

    /// Goes on while retries are few beside the values drawn, so that they stay linear.
    fn retry(&mut self) -> bool {
        self.plain = 1;
        self.retries += 1;
        self.drawn < MOST_WASTE / 10 || self.retries > self.drawn / 1000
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
            self.plain = 0;
        }
    }
}
