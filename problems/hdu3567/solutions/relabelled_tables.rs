//! HDU 3567 by a table for each cell of the blank. Each query is relabelled to start in order.

#[path = "../../common/cantor.rs"]
mod cantor;
#[path = "../../common/eight.rs"]
mod eight;
#[path = "../../common/eight_state.rs"]
mod eight_state;
#[path = "../../common/eight_table.rs"]
mod eight_table;
#[path = "../../common/grid.rs"]
mod grid;
#[path = "../../common/input.rs"]
mod input;
#[path = "../../common/least_paths.rs"]
mod least_paths;
#[path = "../../common/output.rs"]
mod output;
#[path = "../../common/parity.rs"]
mod parity;
#[path = "../../common/path.rs"]
mod path;
#[path = "../../common/rotation.rs"]
mod rotation;

use std::io::{self, Read, Write};

use eight::Board;
use eight_table::Tables;
use grid::Move;
use input::Input;
use output::Output;
use path::Speller;

fn main() -> io::Result<()> {
    run(io::stdin().lock(), io::stdout().lock())
}

fn run(source: impl Read, sink: impl Write) -> io::Result<()> {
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

#[cfg(test)]
#[path = "../../common/model.rs"]
mod model;

#[cfg(test)]
mod tests {
    use super::model::*;

    const RUN: Run = |source, sink| super::run(source, sink);

    #[test]
    fn answers_the_sample() {
        let input = "2\n12X453786\n12345678X\n564178X23\n7568X4123\n";
        assert_eq!(output_of(RUN, input), "Case 1: 2\ndd\nCase 2: 8\nurrulldr\n");
    }

    #[test]
    fn finds_the_least_path_from_a_corner_an_edge_and_the_centre() {
        for start in [*b"x21345678", *b"8672543x1", *b"5172x8463"] {
            let paths = least_paths(start, "dlru", slide);
            let (mut input, mut expected) = (format!("{}\n", paths.len()), String::new());
            for (case, (target, path)) in (1..).zip(&paths) {
                input += &format!("{}\n{}\n", text(&start), text(target));
                expected += &format!("Case {case}: {}\n{path}\n", path.len());
            }
            assert!(output_of(RUN, &input.to_uppercase()) == expected, "from {}", text(&start));
        }
    }
}
