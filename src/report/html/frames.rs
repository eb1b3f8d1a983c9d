//! Plays a replay's moves, so that the page only has to draw one frame after another.

use serde::Serialize;

use crate::{
    model::{PuzzleView, Replay, Verdict, words},
    report::table::{Cell, Tone},
};

/// A frame gives one digit to each cell.
const RADIX: u32 = 36;
const MOST_MOVES: usize = 1000;

/// A path to step through.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Track {
    name: &'static str,
    /// They go on past the frames if an earlier one is at fault.
    letters: String,
    /// Before any move and after each: for each cell, the cell in which its tile started.
    frames: Vec<String>,
    /// The last move changed nothing, as it cannot be played.
    is_illegal: bool,
    /// The way in which that move would take the blank.
    blocked: Option<[i8; 2]>,
    skipped: usize,
    /// What to say at the last frame.
    ending: Cell,
}

struct Player<'a> {
    puzzle: &'a PuzzleView,
    tiles: Vec<&'a str>,
    replay: &'a Replay,
}

/// The solution's path, and then the right one. None of either if the boards do not fit the
/// puzzle, as in an edited record.
pub fn tracks(puzzle: &PuzzleView, replay: &Replay, verdict: Verdict) -> Vec<Track> {
    let player = Player { puzzle, tiles: replay.start.split(' ').collect(), replay };
    if verdict == Verdict::PE || !player.is_drawable() {
        return Vec::new();
    }
    let is_right = verdict == Verdict::AC;
    let own = player.track("Its output", &replay.moves, replay.wrong_move, is_right);
    // The right moves lead from the query's start, which a very long answer's record has left.
    let right = match replay.right_moves.as_deref() {
        Some(moves) if !moves.is_empty() && replay.skipped_moves == 0 => {
            Some(player.track("Right answer", moves, None, true))
        }
        _ => None,
    };
    [own].into_iter().chain(right).collect()
}

impl Player<'_> {
    fn is_drawable(&self) -> bool {
        let count = self.tiles.len();
        let is_permutation = |mut cells: Vec<usize>| {
            cells.sort_unstable();
            cells.into_iter().eq(0..count)
        };
        let mut shuffles = self.puzzle.moves.iter().filter_map(|known| known.takes_from.as_ref());
        count <= RADIX as usize
            && self.replay.target.split(' ').count() == count
            && is_permutation(self.puzzle.rows.concat())
            && shuffles.all(|cells| is_permutation(cells.iter().map(|&it| it.into()).collect()))
    }

    /// None if the move cannot be played.
    fn after(&self, before: &[usize], letter: char) -> Option<Vec<usize>> {
        let PuzzleView { rows, blank, moves } = self.puzzle;
        let known = moves.iter().find(|known| known.letter == letter)?;
        if let Some(cells) = &known.takes_from {
            return Some(cells.iter().map(|&cell| before[usize::from(cell)]).collect());
        }
        let [down, right] = known.slide?.map(isize::from);
        let from = before.iter().position(|&tile| Some(self.tiles[tile]) == blank.as_deref())?;
        let row = rows.iter().position(|cells| cells.contains(&from))?;
        let column = rows[row].iter().position(|&cell| cell == from)?;
        let to = rows.get(row.checked_add_signed(down)?)?.get(column.checked_add_signed(right)?)?;
        let mut after = before.to_vec();
        after.swap(from, *to);
        Some(after)
    }

    fn track(
        &self,
        name: &'static str,
        moves: &str,
        wrong: Option<usize>,
        is_right: bool,
    ) -> Track {
        let frame = |cells: &[usize]| {
            String::from_iter(cells.iter().filter_map(|&tile| char::from_digit(tile as u32, RADIX)))
        };
        // One letter must stay one character when the page's text is made printable.
        let plain = |letter: char| if letter.is_ascii_graphic() { letter } else { '?' };
        let letters: Vec<char> = moves.chars().take(MOST_MOVES).map(plain).collect();
        let mut cells: Vec<usize> = (0..self.tiles.len()).collect();
        let (mut frames, mut illegal) = (vec![frame(&cells)], None);
        for (place, &letter) in letters.iter().enumerate() {
            match self.after(&cells, letter) {
                Some(next) => cells = next,
                None => illegal = Some(letter),
            }
            frames.push(frame(&cells));
            if illegal.is_some() || wrong == Some(place) {
                break;
            }
        }
        let (played, skipped) = (frames.len() - 1, self.replay.skipped_moves);
        let is_target =
            cells.iter().map(|&tile| self.tiles[tile]).eq(self.replay.target.split(' '));
        let ending = match played.checked_sub(1) {
            None if self.replay.missing => "The output has no answer to this query".to_owned(),
            None => "Start; no moves to play".to_owned(),
            Some(last) => {
                let event = match is_target {
                    _ if illegal.is_some() => "is illegal",
                    _ if wrong == Some(last) => "is where the answer goes wrong",
                    true if is_right => "reaches the target",
                    true => "reaches the target, but the answer is wrong",
                    false => "ends off the target",
                };
                let number = words::grouped(skipped.saturating_add(played));
                format!("Move {number}: '{}' {event}", letters[last])
            }
        };
        let blocked = self.puzzle.moves.iter().find(|known| Some(known.letter) == illegal);
        Track {
            name,
            letters: letters.into_iter().collect(),
            frames,
            is_illegal: illegal.is_some(),
            blocked: blocked.and_then(|known| known.slide),
            skipped,
            ending: if is_right && illegal.is_none() { Tone::Good } else { Tone::Bad }.cell(ending),
        }
    }
}
