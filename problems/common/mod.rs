//! The code that the bundled solvers share, one idea to a file.
#![allow(dead_code, reason = "no solver needs all of it")]

pub mod cantor;
pub mod eight;
pub mod eight_bfs;
pub mod eight_first_moves;
pub mod eight_queries;
pub mod eight_state;
pub mod eight_table;
pub mod grid;
pub mod ida;
pub mod input;
pub mod least_paths;
pub mod magic_board;
pub mod output;
pub mod parity;
pub mod path;
pub mod rotation;
pub mod split_rank;
pub mod walking_distance;
