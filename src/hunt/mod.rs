//! Looks for an input on which a solution fails, shrinks it, and saves it as a case.

mod answers;
mod batches;
mod hunter;
mod repeats;
mod shrink;
mod stress;
mod verify;

pub use hunter::Target;
pub use stress::{attack, stress};
pub use verify::{Plan, verify};
