//! The `replay:` section of `problem.yaml`, and the checks that turn it into a puzzle.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    answer::AnswerLayout,
    board::{Board, MOST_CELLS},
    layout::{Framing, Given, InputLayout, MOST_QUERIES},
    moves::Moves,
    rules::{MOST_TABLED_STATES, Puzzle, Require},
};
use crate::model::{Fingerprint, words::grouped};

const TYPICAL_QUERIES: usize = 1000;
const MOST_DEPTH: usize = 10_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Definition {
    /// Written as a board is in the input, which fixes the tiles and their layout.
    goal: String,
    grid: Option<String>,
    drawn: Option<Vec<String>>,
    blank: Option<String>,
    slide: Option<BTreeMap<String, Direction>>,
    permute: Option<BTreeMap<String, String>>,
    #[serde(default)]
    given: Given,
    #[serde(default)]
    queries: Framing,
    max_queries: Option<usize>,
    typical_queries: Option<std::num::NonZeroUsize>,
    max_depth: Option<usize>,
    #[serde(default)]
    require: Require,
    answer: Option<String>,
    unsolvable: Option<String>,
    wrap: Option<usize>,
    max_moves: Option<usize>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Definition {
    /// The puzzle, or why this definition cannot work.
    pub fn compile(&self) -> Result<Puzzle, String> {
        let input = self.input_layout()?;
        let moves = match (&self.slide, &self.permute) {
            (Some(slides), None) => self.sliding_moves(slides, &input)?,
            (None, Some(_)) if self.blank.is_some() => {
                return Err("`blank` goes with `slide`, not with `permute`".into());
            }
            (None, Some(results)) => permuting_moves(results, &input)?,
            _ => return Err("give the moves with exactly one of `slide` and `permute`".into()),
        };
        if self.require != Require::Any && moves.reachable_states() > MOST_TABLED_STATES {
            return Err(format!(
                "`require` asks for shortest paths, but this puzzle has {} states, and a table \
                 of distances holds at most {}; use `require: any`",
                grouped(moves.reachable_states()),
                grouped(MOST_TABLED_STATES),
            ));
        }
        let template = self.answer.as_deref().unwrap_or("{moves}");
        let answers = AnswerLayout::new(template, self.unsolvable.as_deref(), self.wrap)?;
        answers.check_against(moves.letters())?;
        if !answers.has_moves() && self.require == Require::Any {
            return Err("an `answer` without {moves} needs `require: shortest`".into());
        }
        let max_depth = self.max_depth.or(self.max_moves.filter(|&most| most <= MOST_DEPTH));
        if max_depth > Some(self.max_moves.unwrap_or(MOST_DEPTH).min(MOST_DEPTH)) {
            return Err(format!("`max_depth` may exceed neither `max_moves` nor {MOST_DEPTH}"));
        }
        Ok(Puzzle {
            moves,
            input,
            answers,
            require: self.require,
            max_moves: self.max_moves,
            max_depth,
            fingerprint: Fingerprint::of("puzzle", self),
            tables: Default::default(),
        })
    }

    fn input_layout(&self) -> Result<InputLayout, String> {
        let rows: Vec<&str> =
            self.goal.lines().map(str::trim).filter(|row| !row.is_empty()).collect();
        let spaced = rows.iter().any(|row| row.contains(char::is_whitespace));
        let rows: Vec<Vec<String>> = rows.iter().map(|row| tile_names(row, spaced)).collect();
        let tiles = rows.concat();
        let cells = tiles.len();
        if !(2..=MOST_CELLS).contains(&cells) {
            return Err(format!("`goal` has {cells} tiles; a board has 2 to {MOST_CELLS}"));
        }
        if rows.iter().any(|row| row.len() != rows[0].len()) {
            return Err("the rows of `goal` differ in length".into());
        }
        for (cell, name) in tiles.iter().enumerate() {
            if !name.bytes().all(|byte| byte.is_ascii_graphic() && byte != b',') {
                return Err(format!("`goal`: name tile `{name}` in ASCII, without a comma"));
            }
            if tiles[..cell].contains(name) {
                return Err(format!("`goal` has tile `{name}` twice; every tile must differ"));
            }
        }
        let most_queries = match (self.queries, self.max_queries) {
            (Framing::One, None | Some(1)) => 1,
            (Framing::One, _) => {
                return Err("`max_queries` needs `queries: until_eof` or `counted`".into());
            }
            (_, None) => MOST_QUERIES,
            (_, Some(most @ 1..=MOST_QUERIES)) => most,
            _ => return Err(format!("`max_queries` is from 1 to {}", grouped(MOST_QUERIES))),
        };
        let mut layout = InputLayout::new(tiles, rows[0].len(), spaced, self.blank.as_deref());
        layout.given = self.given;
        layout.framing = self.queries;
        layout.most_queries = most_queries;
        layout.typical_queries = self
            .typical_queries
            .map(usize::from)
            .or(self.max_queries)
            .unwrap_or(TYPICAL_QUERIES)
            .min(most_queries);
        layout.drawn = self.drawn_rows(&layout, rows[0].len())?;
        Ok(layout)
    }

    fn drawn_rows(
        &self,
        layout: &InputLayout,
        written_columns: usize,
    ) -> Result<Vec<Vec<usize>>, String> {
        let cells = layout.tiles.len();
        let (order, columns): (Vec<usize>, usize) = match (&self.drawn, &self.grid) {
            (Some(_), _) if self.grid.is_some() || self.slide.is_some() => {
                return Err("`drawn` goes with `permute`, in place of `grid`".into());
            }
            (Some(rows), _) => {
                let board =
                    board_of(&rows.join(" "), layout).map_err(|why| format!("`drawn` {why}"))?;
                if !cells.is_multiple_of(rows.len()) {
                    return Err("the rows of `drawn` differ in length".into());
                }
                (board.tiles(cells).map(usize::from).collect(), cells / rows.len())
            }
            (None, Some(grid)) => {
                let sides: Vec<_> =
                    grid.split(['x', 'X', '×']).map(|side| side.trim().parse::<usize>()).collect();
                match sides[..] {
                    [Ok(rows), Ok(columns)] if rows.checked_mul(columns) == Some(cells) => {
                        ((0..cells).collect(), columns)
                    }
                    _ => {
                        return Err(format!(
                            "`grid: {grid}` is not ROWSxCOLUMNS for the {cells} tiles of `goal`"
                        ));
                    }
                }
            }
            (None, None) => ((0..cells).collect(), written_columns),
        };
        Ok(order.chunks(columns).map(<[usize]>::to_vec).collect())
    }

    fn sliding_moves(
        &self,
        slides: &BTreeMap<String, Direction>,
        input: &InputLayout,
    ) -> Result<Moves, String> {
        let (rows, columns) = (input.drawn.len(), input.drawn[0].len());
        if rows < 2 || columns < 2 {
            return Err("`slide` needs a `grid` of at least 2x2, such as `grid: 3x3`".into());
        }
        let blank = input.tiles.iter().position(|name| Some(name) == self.blank.as_ref());
        let blank = blank.ok_or("`slide` needs `blank` to name one of the tiles of `goal`")?;
        let mut moves = Vec::new();
        for (name, direction) in slides {
            let offset = match direction {
                Direction::Up => [-1, 0],
                Direction::Down => [1, 0],
                Direction::Left => [0, -1],
                Direction::Right => [0, 1],
            };
            moves.push((letter(name)?, offset));
        }
        let distinct =
            (0..moves.len()).all(|at| moves[..at].iter().all(|other| other.1 != moves[at].1));
        match moves.try_into() {
            Ok(moves) if distinct => Ok(Moves::sliding(rows, columns, blank as u8, moves)),
            _ => Err("`slide` needs one letter each for up, down, left and right".into()),
        }
    }
}

fn permuting_moves(
    results: &BTreeMap<String, String>,
    input: &InputLayout,
) -> Result<Moves, String> {
    if results.is_empty() {
        return Err("`permute` needs at least one move".into());
    }
    let mut moves = Vec::new();
    for (name, result) in results {
        let board = board_of(result, input).map_err(|why| format!("move `{name}` {why}"))?;
        moves.push((letter(name)?, board));
    }
    Ok(Moves::permuting(input.tiles.len(), &moves))
}

fn board_of(text: &str, input: &InputLayout) -> Result<Board, String> {
    input.board(text).map_err(|cause| format!("is no permutation of `goal`: {cause}"))
}

fn letter(name: &str) -> Result<u8, String> {
    match name.as_bytes() {
        &[letter] if letter.is_ascii_graphic() => Ok(letter),
        _ => Err(format!("move `{name}` must be named by one ASCII letter, digit or sign")),
    }
}

fn tile_names(row: &str, spaced: bool) -> Vec<String> {
    if spaced {
        row.split_whitespace().map(str::to_owned).collect()
    } else {
        row.chars().map(String::from).collect()
    }
}
