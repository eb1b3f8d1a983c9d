//! The real binary, tested from outside. One program holds all of these, so that it links once.

#[macro_use]
mod common;

mod archives;
mod bench;
mod bundle;
mod cache;
mod cases;
mod class;
mod docs;
mod formats;
mod freshness;
mod fuzz;
mod guards;
mod guessing;
mod hints;
mod hunt;
mod import;
mod isolation;
mod languages;
mod layouts;
mod limits;
mod listen;
mod loose;
mod outside;
mod packages;
mod parking;
mod reports;
mod run;
mod scores;
mod sites;
mod snapshots;
mod stress;
mod watch;
