//! Puzzles as `problem.yaml` declares them: boards, moves, distances, input and answers. Pure.
//!
//! Nothing here is shared with the bundled solvers, so that one mistake cannot hide in both.

mod answer;
mod board;
mod definition;
mod distances;
mod generate;
mod group;
mod input;
mod layout;
mod moves;
mod rules;
mod search;
mod states;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

pub use answer::{Answer, AnswerLayout, AnswerReader, LayoutFault};
pub use board::{Board, Query};
pub use definition::Definition;
pub use generate::Recipe;
pub use input::InputError;
pub use layout::MOST_QUERIES;
pub use moves::{RowEnd, Stop, Walk};
pub use rules::{MOST_TABLED_STATES, Puzzle, Require};
