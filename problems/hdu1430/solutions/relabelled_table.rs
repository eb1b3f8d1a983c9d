//! HDU 1430 by one breadth-first search from `12345678`. Each query is relabelled to start there.

#[path = "../../common/cantor.rs"]
mod cantor;
#[path = "../../common/input.rs"]
mod input;
#[path = "../../common/least_paths.rs"]
mod least_paths;
#[path = "../../common/magic_board.rs"]
mod magic_board;
#[path = "../../common/output.rs"]
mod output;
#[path = "../../common/path.rs"]
mod path;
#[path = "../../common/split_rank.rs"]
mod split_rank;

use std::io::{self, Read, Write};

use input::Input;
use magic_board::Table;
use output::Output;
use path::Speller;

fn main() -> io::Result<()> {
    run(io::stdin().lock(), io::stdout().lock())
}

fn run(source: impl Read, sink: impl Write) -> io::Result<()> {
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

#[cfg(test)]
#[path = "../../common/model.rs"]
mod model;

#[cfg(test)]
mod tests {
    use super::model::*;

    const RUN: Run = |source, sink| super::run(source, sink);

    #[test]
    fn answers_the_samples() {
        assert_eq!(output_of(RUN, "12345678\n17245368\n12345678\n82754631\n"), "C\nAC\n");
    }

    #[test]
    fn split_rank_is_the_lexicographic_rank() {
        let ranks = super::split_rank::SplitRank::build();
        for (rank, items) in permutations(super::magic_board::IN_ORDER).enumerate() {
            assert_eq!(ranks.rank(u64::from_le_bytes(items)), rank);
        }
    }

    #[test]
    fn finds_the_least_path_to_every_state() {
        for start in [*b"12345678", *b"63728145"] {
            let paths = least_paths(start, "ABC", magic_move);
            assert_eq!(paths.len(), 40_320);
            assert_eq!(paths.values().map(String::len).max(), Some(22));
            let queries = paths.keys().map(|target| text(&start) + "\n" + &text(target) + "\n");
            let output = output_of(RUN, &queries.collect::<String>());
            assert!(output.lines().eq(paths.values()));
        }
    }
}
