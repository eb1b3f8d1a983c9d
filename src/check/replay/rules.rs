//! What makes one answer to one query right.

use crate::puzzle::{Answer, LayoutFault, Puzzle, Query, Require, Stop};

/// Moves are counted from 0.
#[derive(Debug)]
pub enum Fault {
    Missing,
    Extra,
    Layout(LayoutFault),
    UnknownLetter { at: usize },
    OffBoard { at: usize },
    EndsElsewhere,
    CalledUnsolvable,
    AnsweredUnsolvable,
    Miscounted { stated: usize },
    TooLong { most: usize },
    NotShortest { length: usize },
    NotLeast,
}

impl Fault {
    pub fn cause(&self) -> &'static str {
        match self {
            Self::Missing => "too few answers",
            Self::Extra => "too many answers",
            Self::Layout(_) => "malformed answer",
            Self::UnknownLetter { .. } => "unknown letter",
            Self::OffBoard { .. } => "leaves the board",
            Self::EndsElsewhere => "ends elsewhere",
            Self::CalledUnsolvable => "called unsolvable",
            Self::AnsweredUnsolvable => "not called unsolvable",
            Self::Miscounted { .. } => "miscounted",
            Self::TooLong { .. } => "too long",
            Self::NotShortest { .. } => "not shortest",
            Self::NotLeast => "not least",
        }
    }
}

pub fn judge_answer(
    puzzle: &Puzzle,
    query: Query,
    answer: &Answer<'_>,
    require: Require,
) -> Result<(), Fault> {
    if answer.unsolvable {
        return if puzzle.is_solvable(query) { Err(Fault::CalledUnsolvable) } else { Ok(()) };
    }
    // A path that works proves the query solvable, so only a failure needs to ask.
    judge_path(puzzle, query, answer, require)
        .map_err(|fault| if puzzle.is_solvable(query) { fault } else { Fault::AnsweredUnsolvable })
}

fn judge_path(
    puzzle: &Puzzle,
    query: Query,
    answer: &Answer<'_>,
    require: Require,
) -> Result<(), Fault> {
    let moves = answer.moves.as_deref();
    let length = moves.map(<[u8]>::len).or(answer.length).unwrap_or(0);
    if let Some(moves) = moves {
        let walk = puzzle.play(query.start, moves);
        match (walk.stop, answer.length, puzzle.max_moves) {
            (Some(Stop::UnknownLetter), ..) => {
                return Err(Fault::UnknownLetter { at: walk.played });
            }
            (Some(Stop::OffBoard), ..) => return Err(Fault::OffBoard { at: walk.played }),
            (_, Some(stated), _) if stated != length => return Err(Fault::Miscounted { stated }),
            _ if walk.reached != query.target => return Err(Fault::EndsElsewhere),
            (.., Some(most)) if length > most => return Err(Fault::TooLong { most }),
            _ => {}
        }
    }
    match moves {
        _ if require == Require::Any => Ok(()),
        _ if puzzle.distance(query) != Some(length) => Err(Fault::NotShortest { length }),
        Some(moves) if require == Require::Least && !puzzle.is_least(query, moves) => {
            Err(Fault::NotLeast)
        }
        _ => Ok(()),
    }
}
