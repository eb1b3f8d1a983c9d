//! HDU 3567 by a table for each cell of the blank. Each query is relabelled to start in order.

#[path = "../../common/mod.rs"]
mod common;

use std::io::{self, Read, Write};

use common::eight::Board;
use common::eight_table::Tables;
use common::grid::Move;
use common::input::Input;
use common::output::Output;
use common::path::Speller;

fn main() -> io::Result<()> {
    run(io::stdin().lock(), io::stdout().lock())
}

pub fn run(source: impl Read, sink: impl Write) -> io::Result<()> {
    let (mut tables, speller) = (Tables::default(), Speller::new(&Move::LETTERS));
    let (mut input, mut output) = (Input::new(source), Output::new(sink));
    for case in 1..=input.number().expect("the number of cases") {
        let mut board = || Board::parse(input.symbols().expect("a board"));
        let path = tables.least_path(board(), board());
        output.line(|text| text.extend(format!("Case {case}: {}", path.len()).bytes()))?;
        output.line(|text| speller.spell(path, text))?;
    }
    output.flush()
}
