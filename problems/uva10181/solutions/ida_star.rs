//! UVa 10181 by weighted IDA*: any path of at most 50 moves is right, so none need be shortest.

#[path = "../../common/cantor.rs"]
mod cantor;
#[path = "../../common/grid.rs"]
mod grid;
#[path = "../../common/ida.rs"]
mod ida;
#[path = "../../common/input.rs"]
mod input;
#[path = "../../common/output.rs"]
mod output;
#[path = "../../common/parity.rs"]
mod parity;
#[path = "../../common/walking_distance.rs"]
mod walking_distance;

use std::io::{self, Read, Write};

use input::Input;
use output::Output;

const BLANK: u8 = 15;
const MAX_MOVES: usize = 50;

fn main() -> io::Result<()> {
    run(io::stdin().lock(), io::stdout().lock())
}

fn run(source: impl Read, sink: impl Write) -> io::Result<()> {
    let mut solver = ida::Solver::<4>::within(MAX_MOVES);
    let (mut input, mut output) = (Input::new(source), Output::new(sink));
    for _ in 0..input.number().expect("the number of boards") {
        let cells = std::array::from_fn(|_| match input.number().expect("a tile") {
            0 => BLANK,
            tile => tile as u8 - 1,
        });
        output.line(|text| {
            if is_solvable(cells) {
                let moves = solver.solve(&cells);
                text.extend(moves.iter().map(|step| step.letter().to_ascii_uppercase()));
            } else {
                text.extend_from_slice(b"This puzzle is not solvable.");
            }
        })?;
    }
    output.flush()
}

/// A move swaps two cells and takes the blank to the other colour of a chessboard, so the parity
/// of the cells and that colour always change together.
fn is_solvable(cells: [u8; 16]) -> bool {
    let blank = cells.iter().position(|&tile| tile == BLANK);
    let blank = blank.expect("a board has a blank");
    parity::is_odd(cells) == ((blank / 4 + blank % 4) % 2 == 1)
}

#[cfg(test)]
#[path = "../../common/model.rs"]
mod model;

#[cfg(test)]
mod tests {
    use super::model::*;

    const RUN: Run = |source, sink| super::run(source, sink);
    const GOAL: [u8; 16] = *b"123456789abcdefx";

    fn answer(board: [u8; 16]) -> String {
        let tiles = board.map(|symbol| char::from(symbol).to_digit(16).unwrap_or(0).to_string());
        output_of(RUN, &format!("1\n{}\n", tiles.join(" ")))
    }

    fn assert_solves(board: [u8; 16]) {
        let moves = answer(board).trim_end().to_lowercase();
        assert!(moves.len() <= 50);
        assert_eq!(moves.chars().try_fold(board, slide), Some(GOAL));
    }

    #[test]
    fn answers_the_sample_and_the_solved_board() {
        assert_solves(*b"234x157896acdebf");
        assert_eq!(answer(*b"d1245x3796acf8be"), "This puzzle is not solvable.\n");
        assert_eq!(answer(GOAL), "\n");
    }

    #[test]
    fn solves_boards_up_to_45_moves_deep() {
        let mut random = Random(10181);
        for length in 20..=45 {
            let mut walk = vec![GOAL];
            while walk.len() <= length {
                let next = slide(walk[walk.len() - 1], ['d', 'l', 'r', 'u'][random.below(4)]);
                walk.extend(next.filter(|&board| board != walk[walk.len().saturating_sub(2)]));
            }
            assert_solves(walk[length]);
        }
    }
}
