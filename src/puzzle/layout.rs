//! How an input is laid out: its boards, their tiles' names, their spacing and their rows.

use serde::{Deserialize, Serialize};

use super::board::{Board, MOST_CELLS};
use crate::model::words::{counted, head};

pub const MOST_QUERIES: usize = 20_000_000;
const BLANK_ALIASES: &[u8] = b"xX0_";
const NO_TILE: u8 = u8::MAX;
const SEPARATOR: u8 = u8::MAX - 1;

/// The boards of a query that the input gives. The other is the goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Given {
    #[default]
    Start,
    Target,
    StartAndTarget,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Framing {
    #[default]
    One,
    UntilEof,
    /// The first line holds the number of queries.
    Counted,
}

pub struct InputLayout {
    pub tiles: Vec<String>,
    pub drawn: Vec<Vec<usize>>,
    pub given: Given,
    pub framing: Framing,
    pub most_queries: usize,
    pub typical_queries: usize,
    pub tiles_per_line: usize,
    spaced: bool,
    /// Every name is one character, so tiles need nothing between them.
    terse: bool,
    /// What a one-character name means: a tile, a separator or nothing.
    meaning: [u8; 256],
    /// The first character of each tile's name.
    initials: [u8; MOST_CELLS],
}

/// The tiles read so far of one board.
#[derive(Default)]
pub struct PartialBoard {
    pub board: Board,
    pub count: usize,
    seen: u32,
}

impl InputLayout {
    pub fn new(
        tiles: Vec<String>,
        tiles_per_line: usize,
        spaced: bool,
        blank: Option<&str>,
    ) -> Self {
        let mut meaning = [NO_TILE; 256];
        for &separator in b" \t," {
            meaning[usize::from(separator)] = SEPARATOR;
        }
        if let Some(blank) = tiles.iter().position(|name| Some(name.as_str()) == blank) {
            BLANK_ALIASES.iter().for_each(|&alias| meaning[usize::from(alias)] = blank as u8);
        }
        for (tile, name) in tiles.iter().enumerate() {
            if let &[byte] = name.as_bytes() {
                meaning[usize::from(byte)] = tile as u8;
            }
        }
        Self {
            terse: tiles.iter().all(|name| name.len() == 1),
            initials: std::array::from_fn(|tile| {
                tiles.get(tile).map_or(0, |name| name.as_bytes()[0])
            }),
            tiles,
            drawn: Vec::new(),
            given: Given::default(),
            framing: Framing::default(),
            most_queries: 1,
            typical_queries: 1,
            tiles_per_line,
            spaced,
            meaning,
        }
    }

    /// One whole board on one line.
    pub fn board(&self, text: &str) -> Result<Board, String> {
        let mut tiles = Vec::new();
        self.read_tiles(text.replace('\n', " ").as_bytes(), &mut tiles)?;
        if tiles.len() != self.tiles.len() {
            return Err(self.wrong_count(tiles.len()));
        }
        let mut partial = PartialBoard::default();
        self.place(&mut partial, &tiles)?;
        Ok(partial.board)
    }

    /// A whole board on a line, exactly as `write_board` writes it. Large cases are all such
    /// lines, and this is several times quicker than the reading that allows for typing.
    pub fn plain_board(&self, line: &[u8]) -> Option<Board> {
        let (cells, stride) = (self.tiles.len(), 1 + usize::from(self.spaced));
        if !self.terse || self.tiles_per_line != cells || line.len() != (cells - 1) * stride + 1 {
            return None;
        }
        let (mut word, mut seen, mut is_plain) = (0, 0u32, true);
        for (cell, name) in line.chunks(stride).enumerate() {
            let tile = self.meaning[usize::from(name[0])] & 15;
            is_plain &= (self.initials[usize::from(tile)] == name[0])
                & name.get(1).is_none_or(|&gap| gap == b' ');
            seen |= 1 << tile;
            word |= u64::from(tile) << (4 * cell);
        }
        (is_plain && seen == (1 << cells) - 1).then_some(Board(word))
    }

    /// Returns whether the line is spelled as the judge spells it, the width of its gaps aside.
    pub fn read_tiles(&self, line: &[u8], tiles: &mut Vec<u8>) -> Result<bool, String> {
        tiles.clear();
        let mut exact = true;
        let mut at = 0;
        let mut after_gap = self.spaced;
        let is_separator = |byte: &u8| self.meaning[usize::from(*byte)] == SEPARATOR;
        while let Some(byte) = line.get(at) {
            if is_separator(byte) {
                exact &= *byte == b' ';
                after_gap = true;
                at += 1;
                continue;
            }
            let rest = &line[at..];
            let word = || &rest[..rest.iter().position(is_separator).unwrap_or(rest.len())];
            let name = if self.terse { &rest[..1] } else { word() };
            let tile = match name {
                [byte] => Some(self.meaning[usize::from(*byte)]).filter(|&tile| tile != NO_TILE),
                _ => self
                    .tiles
                    .iter()
                    .position(|known| known.as_bytes() == name)
                    .map(|tile| tile as u8),
            };
            let Some(tile) = tile else {
                return Err(self.unknown_tile(if name.is_ascii() { name } else { word() }));
            };
            if tiles.len() > 4 * self.tiles.len() {
                return Err(format!("too many tiles; a board has {}", self.tiles.len()));
            }
            exact &= after_gap == self.spaced && self.initials[usize::from(tile)] == *byte;
            after_gap = false;
            tiles.push(tile);
            at += name.len();
        }
        Ok(exact)
    }

    fn unknown_tile(&self, name: &[u8]) -> String {
        let advice = if name == [0] { "; save the file as UTF-8" } else { "" };
        format!("`{}` is not one of the tiles {}{advice}", head(name, 20), self.tiles.join(" "))
    }

    pub fn wrong_count(&self, count: usize) -> String {
        format!("{}, but a board has {}", counted(count, "tile"), self.tiles.len())
    }

    pub fn place(&self, partial: &mut PartialBoard, tiles: &[u8]) -> Result<(), String> {
        for &tile in tiles {
            if partial.seen & (1 << tile) != 0 {
                return Err(format!("tile {} appears twice", self.tiles[usize::from(tile)]));
            }
            partial.seen |= 1 << tile;
            partial.board.0 |= u64::from(tile) << (4 * partial.count);
            partial.count += 1;
        }
        Ok(())
    }

    pub fn write_board(&self, board: Board, text: &mut Vec<u8>) {
        let mut column = 0;
        for tile in board.tiles(self.tiles.len()) {
            match self.tiles[usize::from(tile)].as_bytes() {
                &[byte] => text.push(byte),
                name => text.extend_from_slice(name),
            }
            column += 1;
            if column == self.tiles_per_line {
                text.push(b'\n');
                column = 0;
            } else if self.spaced {
                text.push(b' ');
            }
        }
    }

    /// Whether a board may come in lines of this many tiles. Rows as drawn are refused where
    /// their order is not the input's: they could mean either.
    pub fn is_row(&self, count: usize) -> bool {
        count == self.tiles_per_line
            || (count == self.drawn[0].len() && self.drawn.iter().flatten().is_sorted())
    }
}
