//! Judges a puzzle's output by playing its moves. It is never compared with a stored answer.

mod explain;
mod mistakes;
mod rules;

use crate::{
    model::{Finding, Verdict},
    puzzle::{Answer, AnswerLayout, AnswerReader, Puzzle, Query},
};
use rules::{Fault, judge_answer};

/// A right output is shown by its first answer with moves among this many.
const SAMPLED_QUERIES: usize = 16;

pub fn check(puzzle: &Puzzle, queries: &[Query], output: &[u8], with_replay: bool) -> Finding {
    let judge = |query, answer: &Answer<'_>| judge_answer(puzzle, query, answer, puzzle.require);
    let as_printed =
        Reading { puzzle, queries, layout: &puzzle.answers, output, skips_blanks: false };
    let Err(strict) = as_printed.scan(judge) else {
        let mut finding = Finding::default();
        finding.detail.replay = with_replay.then(|| as_printed.sample()).flatten();
        return finding;
    };
    // Are the answers right once stray bytes, and then blank lines too, are overlooked?
    let squeezed: Vec<u8> = output.iter().copied().filter(|&byte| !is_stray(byte)).collect();
    let tidied = Reading { layout: &puzzle.answers.squeezed(), output: &squeezed, ..as_printed };
    let packed = Reading { skips_blanks: true, ..tidied };
    let Err((tidied_failure, packed_failure)) =
        tidied.scan(judge).or_else(|first| packed.scan(judge).map_err(|second| (first, second)))
    else {
        return explain::presentation(&as_printed, &strict);
    };
    // The reading that gets furthest is the one that the solution meant.
    let (reading, failure) = if packed_failure.index > tidied_failure.index {
        (&packed, packed_failure)
    } else {
        (&tidied, tidied_failure)
    };
    let tells_the_same = strict.index == failure.index
        && strict.fault.cause() == failure.fault.cause()
        && !matches!(strict.fault, Fault::UnknownLetter { .. });
    let is_clean = strict.index == failure.index && squeezed.len() == output.len();
    let mut finding = match tells_the_same || is_clean || strict.index > failure.index {
        true => explain::wrong_answer(&as_printed, &strict),
        false => explain::wrong_answer(reading, &failure),
    };
    debug_assert_eq!(finding.verdict, Verdict::WA);
    (finding.hint, finding.detail.tentative_hint) = mistakes::hint(reading, &failure);
    finding
}

fn is_stray(byte: u8) -> bool {
    (byte <= b' ' && byte != b'\n') || byte == 0x7f
}

/// One way of reading an output.
#[derive(Clone, Copy)]
struct Reading<'a> {
    puzzle: &'a Puzzle,
    queries: &'a [Query],
    layout: &'a AnswerLayout,
    output: &'a [u8],
    skips_blanks: bool,
}

struct Failure<'a> {
    /// Of the query, from 0; one past the last if there are too many answers.
    index: usize,
    fault: Fault,
    answer: Answer<'a>,
}

impl<'a> Reading<'a> {
    /// Reads and judges the answers in turn, up to the first that fails.
    fn scan(
        &self,
        judge: impl Fn(Query, &Answer<'a>) -> Result<(), Fault>,
    ) -> Result<(), Box<Failure<'a>>> {
        let mut reader = AnswerReader::new(self.layout, self.output, self.skips_blanks);
        let mut spare_blanks = 0;
        let at = |reader: &AnswerReader<'_>| Answer {
            offset: reader.offset(),
            moves_offset: reader.offset(),
            ..Answer::default()
        };
        for (index, &query) in self.queries.iter().enumerate() {
            if self.skips_blanks {
                spare_blanks += reader.skip_blank_lines();
                // A blank line answers a solved query, unless a round trip such as `lr` does.
                let has_own_line = || {
                    reader.clone().read(index + 1).is_ok_and(|answer| judge(query, &answer).is_ok())
                };
                if query.start != query.target || !self.layout.is_bare() {
                    spare_blanks = 0;
                } else if spare_blanks > 0 && !has_own_line() {
                    spare_blanks -= 1;
                    continue;
                }
            }
            let (ended, start) = (reader.at_end(), at(&reader));
            let (fault, answer) = match reader.read(index + 1) {
                Ok(answer) => match judge(query, &answer) {
                    Ok(()) => continue,
                    Err(fault) => (fault, answer),
                },
                Err(fault) => (Fault::Layout(fault), start),
            };
            return Err(Box::new(Failure {
                index,
                fault: if ended { Fault::Missing } else { fault },
                answer,
            }));
        }
        reader.skip_blank_lines();
        match reader.at_end() {
            true => Ok(()),
            false => Err(Box::new(Failure {
                index: self.queries.len(),
                fault: Fault::Extra,
                answer: at(&reader),
            })),
        }
    }

    fn sample(&self) -> Option<crate::model::Replay> {
        let mut reader = AnswerReader::new(self.layout, self.output, false);
        let mut answers = (0..self.queries.len().min(SAMPLED_QUERIES))
            .map_while(|index| Some((index, reader.read(index + 1).ok()?)));
        let (index, answer) = answers
            .find(|(_, answer)| answer.moves.as_ref().is_some_and(|moves| !moves.is_empty()))?;
        Some(explain::replay(self, index, &answer, None))
    }
}

#[cfg(test)]
mod tests;
