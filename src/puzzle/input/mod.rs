//! Reads a case as people type it, and writes it as the real judge would give it.

use std::borrow::Cow;

use super::{
    board::{Board, Query},
    layout::{Framing, Given, PartialBoard},
    rules::Puzzle,
};
use crate::model::words::{counted, grouped, head};

#[derive(Debug, PartialEq)]
pub struct InputError {
    /// From 1.
    pub line: usize,
    pub cause: String,
}

/// The boards of a case, line by line, with the text that the solution will see.
struct CaseReader<'a> {
    puzzle: &'a Puzzle,
    queries: Vec<Query>,
    text: Vec<u8>,
    partial: PartialBoard,
    /// Where the partial board's lines begin in `text`, and whether they can stay as they are.
    board_offset: usize,
    verbatim: bool,
    waiting_start: Option<Board>,
    tiles: Vec<u8>,
}

impl CaseReader<'_> {
    fn read_line(&mut self, line: &[u8]) -> Result<(), String> {
        let layout = &self.puzzle.input;
        let cells = layout.tiles.len();
        if self.partial.count == 0
            && let Some(board) = layout.plain_board(line)
        {
            self.keep(line);
            return self.finish_board(board);
        }
        let exact = layout.read_tiles(line, &mut self.tiles)?;
        let count = self.tiles.len();
        let whole_boards =
            count == cells || (count == 2 * cells && layout.given == Given::StartAndTarget);
        if self.partial.count > 0 && (whole_boards || self.partial.count + count > cells) {
            return Err(format!(
                "the board before this line has {}",
                layout.wrong_count(self.partial.count)
            ));
        }
        if !whole_boards && !layout.is_row(count) {
            let advice = if count == layout.drawn[0].len() {
                "; write it on one line, in input order"
            } else {
                ""
            };
            return Err(layout.wrong_count(count) + advice);
        }
        self.verbatim &= exact && count == layout.tiles_per_line;
        self.keep(line);
        for first in (0..count).step_by(cells) {
            layout.place(&mut self.partial, &self.tiles[first..count.min(first + cells)])?;
            if self.partial.count == cells {
                let board = std::mem::take(&mut self.partial).board;
                self.finish_board(board)?;
                self.verbatim = first + cells >= count;
            }
        }
        Ok(())
    }

    fn keep(&mut self, line: &[u8]) {
        self.text.extend_from_slice(line);
        self.text.push(b'\n');
    }

    fn finish_board(&mut self, board: Board) -> Result<(), String> {
        let (puzzle, layout) = (self.puzzle, &self.puzzle.input);
        if !self.verbatim {
            self.text.truncate(self.board_offset);
            layout.write_board(board, &mut self.text);
        }
        self.board_offset = self.text.len();
        let query = match (layout.given, self.waiting_start.take()) {
            (Given::Start, _) => Query { start: board, target: puzzle.goal() },
            (Given::Target, _) => Query { start: puzzle.goal(), target: board },
            (Given::StartAndTarget, Some(start)) => Query { start, target: board },
            (Given::StartAndTarget, None) => {
                self.waiting_start = Some(board);
                return Ok(());
            }
        };
        if self.queries.len() == layout.most_queries {
            return Err(match layout.most_queries {
                1 => "a second board, but this problem takes one query in each case".into(),
                most => format!("more than the {} queries that this problem allows", grouped(most)),
            });
        }
        puzzle.admit(query)?;
        self.queries.push(query);
        Ok(())
    }
}

impl Puzzle {
    pub fn most_queries(&self) -> usize {
        self.input.most_queries
    }

    /// Whether nothing but the end of the input says that the queries are over.
    pub fn reads_until_eof(&self) -> bool {
        self.input.framing == Framing::UntilEof
    }

    /// As many queries as the real judge's input is taken to hold.
    pub fn typical_queries(&self) -> usize {
        self.input.typical_queries
    }

    /// Reads a case whose lines end in LF. Returns its queries and the text for the solution.
    pub fn read_case(&self, text: &[u8]) -> Result<(Vec<Query>, Vec<u8>), InputError> {
        let mut reader = CaseReader {
            puzzle: self,
            queries: Vec::new(),
            text: Vec::with_capacity(text.len()),
            partial: PartialBoard::default(),
            board_offset: 0,
            verbatim: true,
            waiting_start: None,
            tiles: Vec::new(),
        };
        let text = without_web_spaces(text);
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', &text).chain([text.len()]);
        let lines =
            ends.map(|end| text[std::mem::replace(&mut start, end + 1)..end].trim_ascii()).zip(1..);
        let mut lines = lines.filter(|(line, _)| !line.is_empty());
        let error = |line, cause| InputError { line, cause };
        let mut promised = None;
        if self.input.framing == Framing::Counted
            && let Some((line, number)) = lines.next()
        {
            let count = str::from_utf8(line).ok().and_then(|count| count.parse::<usize>().ok());
            let cause = || format!("expected the number of queries, found `{}`", head(line, 40));
            let count = count.ok_or_else(|| error(number, cause()))?;
            reader.text.extend(format!("{count}\n").bytes());
            reader.board_offset = reader.text.len();
            promised = Some((count, number));
        }
        let mut last = 1;
        for (line, number) in lines {
            reader.read_line(line).map_err(|cause| error(number, cause))?;
            last = number;
        }
        let found = reader.queries.len();
        match promised {
            _ if reader.partial.count > 0 => {
                Err(error(last, self.input.wrong_count(reader.partial.count)))
            }
            _ if reader.waiting_start.is_some() => {
                Err(error(last, "a start without its target".into()))
            }
            Some((count, line)) if count != found => Err(error(
                line,
                format!("the count is {count}, but the case holds {}", counted(found, "query")),
            )),
            _ if found == 0 => Err(error(last, "the case holds no board".into())),
            _ => Ok((reader.queries, reader.text)),
        }
    }

    /// Refuses a query that the problem promises never to ask.
    pub(super) fn admit(&self, query: Query) -> Result<(), String> {
        let may_be_unsolvable = self.answers.has_unsolvable();
        if may_be_unsolvable && self.max_depth.is_none() {
            return Ok(());
        }
        if !self.is_solvable(query) {
            return if may_be_unsolvable {
                Ok(())
            } else {
                Err("this query has no solution, and the problem promises one".into())
            };
        }
        let Some(most) = self.max_depth else { return Ok(()) };
        match self
            .distance(query)
            .unwrap_or_else(|| self.moves.lower_bound(self.moves.relabelled(query)))
        {
            depth if depth > most => Err(format!(
                "this query needs at least {depth} moves, and the problem promises at most {most}"
            )),
            _ => Ok(()),
        }
    }

    pub fn write_case(&self, queries: &[Query]) -> Vec<u8> {
        let mut text = Vec::new();
        if self.input.framing == Framing::Counted {
            text.extend(format!("{}\n", queries.len()).bytes());
        }
        for query in queries {
            if self.input.given != Given::Target {
                self.input.write_board(query.start, &mut text);
            }
            if self.input.given != Given::Start {
                self.input.write_board(query.target, &mut text);
            }
        }
        text
    }

    /// The tiles' names in input order, spaced.
    pub fn spell(&self, board: Board) -> String {
        let names = board
            .tiles(self.moves.cells())
            .map(|tile| self.input.tiles[usize::from(tile)].as_str());
        names.collect::<Vec<_>>().join(" ")
    }
}

/// A sample pasted from a problem's page has no-break or full-width spaces.
fn without_web_spaces(text: &[u8]) -> Cow<'_, [u8]> {
    if text.is_ascii() {
        return text.into();
    }
    let text = String::from_utf8_lossy(text);
    text.replace(['\u{a0}', '\u{3000}', '\u{feff}', '\u{ff0c}'], " ").into_bytes().into()
}

#[cfg(test)]
mod tests;
