//! HDU 1430 by one breadth-first search from `12345678`. Each query is relabelled to start there.

#[path = "../../common/mod.rs"]
mod common;

use std::io::{self, Read, Write};

use common::input::Input;
use common::magic_board;
use common::magic_board::Table;
use common::output::Output;
use common::path::Speller;

fn main() -> io::Result<()> {
    run(io::stdin().lock(), io::stdout().lock())
}

pub fn run(source: impl Read, sink: impl Write) -> io::Result<()> {
    let (table, speller) = (Table::build(), Speller::new(magic_board::LETTERS));
    let (mut input, mut output) = (Input::new(source), Output::new(sink));
    let mut lines = [[0; 8]; 128];
    let mut paths = Vec::new();
    loop {
        let line_count = input.fill(&mut lines);
        // All the look-ups come first, so that their cache misses overlap.
        paths.extend(lines[..line_count].chunks_exact(2).map(|query| {
            table.least_path(magic_board::parse(query[0]), magic_board::parse(query[1]))
        }));
        for path in paths.drain(..) {
            output.line(|text| speller.spell(path, text))?;
        }
        if line_count < lines.len() {
            return output.flush();
        }
    }
}
