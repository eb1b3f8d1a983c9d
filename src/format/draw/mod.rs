//! The chooser that makes random inputs. A seed must give the same `gen` bytes in every release.

mod counts;
mod graphs;
mod recipe;
mod rows;
mod values;
mod wishes;

use graphs::Outline;
pub use recipe::Recipe;
use recipe::Style;
use rows::{Look, Pattern, Row};
pub use values::Dice;
use values::Spread;
use wishes::Mood;

use super::{
    Shape,
    expr::{Id, Int, Span},
    graph::Edges,
    state::{State, Step, Stop},
    syntax::{Spelling, Syntax, Value},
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
    mood: Mood,
    looks: Vec<Option<Look>>,
    /// The values for all turns of a repeat, where they follow a pattern.
    rows: Vec<Row>,
    latest_row: Id,
    edges: Vec<[u32; 2]>,
    /// Whether this line is drawn with no look, as its look led to a dead end.
    is_plain: bool,
    drawn: usize,
    /// Whether the walk ends as soon as it has a size, and that size.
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
            mood: Mood::default(),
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
        let choice = if self.is_drawn_as_count(id) {
            let mut wish = match self.repeated_length(id) {
                Some(length) => length,
                None => self.count(state, id, room)?,
            };
            if self.is_plain && !is_size {
                wish += Int::from(self.dice.one_in(2));
            }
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
            self.mood = Mood::default();
            self.looks.fill(None);
        }
    }

    fn leave(&mut self, id: Id) {
        if self.syntax.nodes[id].repeat().is_none() {
            self.is_plain = false;
        }
    }
}
