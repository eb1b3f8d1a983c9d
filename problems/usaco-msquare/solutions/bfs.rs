//! USACO Magic Squares by a breadth-first search from `1 2 3 4 5 6 7 8`.

#[path = "../../common/mod.rs"]
mod common;

use std::io::{self, Read, Write};

use common::input::Input;
use common::magic_board;
use common::magic_board::Table;
use common::path::Speller;

fn main() -> io::Result<()> {
    run(io::stdin().lock(), io::stdout().lock())
}

pub fn run(source: impl Read, mut sink: impl Write) -> io::Result<()> {
    let table = Table::build();
    let target = magic_board::parse(Input::new(source).symbols().expect("eight digits"));
    let path = table.least_path(magic_board::IN_ORDER, target);
    // No path is longer than 22 moves, so none needs the line break after 60 letters.
    let mut text = format!("{}\n", path.len()).into_bytes();
    Speller::new(magic_board::LETTERS).spell(path, &mut text);
    text.push(b'\n');
    sink.write_all(&text)
}
