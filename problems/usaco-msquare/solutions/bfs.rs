//! USACO Magic Squares by a breadth-first search from `1 2 3 4 5 6 7 8`.

#[path = "../../common/cantor.rs"]
mod cantor;
#[path = "../../common/input.rs"]
mod input;
#[path = "../../common/least_paths.rs"]
mod least_paths;
#[path = "../../common/magic_board.rs"]
mod magic_board;
#[path = "../../common/path.rs"]
mod path;
#[path = "../../common/split_rank.rs"]
mod split_rank;

use std::io::{self, Read, Write};

use input::Input;
use magic_board::Table;
use path::Speller;

fn main() -> io::Result<()> {
    run(io::stdin().lock(), io::stdout().lock())
}

fn run(source: impl Read, mut sink: impl Write) -> io::Result<()> {
    let target = magic_board::parse(Input::new(source).symbols().expect("eight digits"));
    let path = Table::build().least_path(magic_board::IN_ORDER, target);
    // No path is longer than 22 moves, so none needs the line break after 60 letters.
    let mut text = format!("{}\n", path.len()).into_bytes();
    Speller::new(magic_board::LETTERS).spell(path, &mut text);
    text.push(b'\n');
    sink.write_all(&text)
}

#[cfg(test)]
#[path = "../../common/model.rs"]
mod model;

#[cfg(test)]
mod tests {
    use super::model::*;

    const RUN: Run = |source, sink| super::run(source, sink);

    #[test]
    fn answers_the_sample_and_the_solved_board() {
        assert_eq!(output_of(RUN, "2 6 8 4 5 7 3 1\n"), "7\nBCABCCB\n");
        assert_eq!(output_of(RUN, "1 2 3 4 5 6 7 8\n"), "0\n\n");
    }
}
