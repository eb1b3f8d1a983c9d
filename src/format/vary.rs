//! Makes new inputs by small edits of an example. People write samples that have what random
//! inputs lack, such as a special word, or the answer YES.

use super::{
    draw::Dice,
    expr::{Int, Span},
    graph::MOST_VERTICES,
    syntax::Syntax,
    tape::{Counted, Mend, replay},
    walk::{Choice, Walk},
};

/// An edit may add this many values beyond twice those that there were.
const MOST_GROWTH: usize = 50;

/// None if the example is invalid. An edit that breaks a rule is left out.
pub fn vary(syntax: &Syntax, example: &[u8], dice: &mut Dice) -> Option<Vec<u8>> {
    let mut walk = Walk::reading(syntax, example).recording();
    walk.read().ok()?;
    let (mut tape, mut text) = (walk.tape?, None);
    for _ in 0..dice.random.pick(&[1, 1, 2, 2, 3, 5, 8]) {
        let edited = match dice.one_in(3) {
            true => edit_length(syntax, &tape, dice),
            false => edit_value(syntax, &tape, dice),
        };
        if let Some(valid) = edited.and_then(|it| replay(syntax, &it, 2 * tape.len() + MOST_GROWTH))
        {
            (text, tape) = (Some(valid.0), valid.1);
        }
    }
    text
}

fn any_place(tape: &[Choice], dice: &mut Dice, fits: impl Fn(&Choice) -> bool) -> Option<usize> {
    let places = Vec::from_iter((0..tape.len()).filter(|&place| fits(&tape[place])));
    (!places.is_empty()).then(|| dice.random.pick(&places))
}

/// Drops or repeats a stretch of what a count counts.
fn edit_length(syntax: &Syntax, tape: &[Choice], dice: &mut Dice) -> Option<Vec<Choice>> {
    let is_count =
        |it: &Choice| syntax.nodes[it.node].is_count() && (1..=MOST_VERTICES).contains(&it.value);
    let counted = Counted::at(syntax, tape, any_place(tape, dice, is_count)?);
    let length = 1 + dice.magnitude(counted.len as Int - 1) as usize;
    let start = dice.random.below(counted.len - length + 1);
    Some(match dice.one_in(2) {
        true => counted.without(start..start + length, Mend::Renumber),
        false => counted.with_copies(start..start + length),
    })
}

fn edit_value(syntax: &Syntax, tape: &[Choice], dice: &mut Dice) -> Option<Vec<Choice>> {
    let varies = |it: &Choice| {
        let node = &syntax.nodes[it.node];
        node.value().is_some() && !node.is_count() && node.span.len() > 1
    };
    let place = any_place(tape, dice, varies)?;
    let Choice { node, value } = tape[place];
    let other = any_place(tape, dice, |it| it.node == node)?;
    let mut edited = tape.to_vec();
    match dice.random.below(6) {
        0 => edited.swap(place, other),
        1 => edited[place] = tape[other],
        2 | 3 => edited[place].value = dice.within(Span::new(value - 2, value + 2)),
        _ => {
            let spread = dice.spread();
            edited[place].value = dice.draw(spread, syntax.nodes[node].span);
        }
    }
    Some(edited)
}
