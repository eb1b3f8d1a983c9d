//! Runs solutions on inputs, and turns each run into a verdict with its evidence.

mod attached;
mod evidence;
mod excerpt;
mod gather;
mod growth;
mod history;
mod interactive;
mod privacy;
mod run;
mod suite;
mod trial;
mod verdict;

pub use attached::{debug, execute};
pub use evidence::{add_crash_line, add_input};
pub use gather::Selection;
pub use growth::growth_hint;
pub use run::run;
use suite::Suite;
pub use suite::cases_to_judge;
pub use trial::Trial;
