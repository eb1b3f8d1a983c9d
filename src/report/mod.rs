//! Renders records, and shows progress. Every report is a pure function of a record.

mod against;
pub mod csv;
mod curves;
mod failures;
pub mod html;
pub mod json;
pub mod junit;
pub mod markdown;
mod merge;
mod outcome;
pub mod page;
mod progress;
mod ranking;
mod scores;
mod section;
pub mod table;
mod tables;
pub mod terminal;

pub use against::compare;
pub use merge::merge;
pub use progress::Progress;
