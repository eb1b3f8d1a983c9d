//! Reads an output answer by answer, up to the first that fails.

use super::rules::{Fault, judge_answer};
use crate::puzzle::{Answer, AnswerLayout, AnswerReader, Puzzle, Query};

pub fn is_stray(byte: u8) -> bool {
    (byte <= b' ' && byte != b'\n') || byte == 0x7f
}

/// One way of reading an output.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub puzzle: &'a Puzzle,
    pub queries: &'a [Query],
    pub layout: &'a AnswerLayout,
    pub output: &'a [u8],
    pub skips_blanks: bool,
}

pub struct Failure<'a> {
    /// Of the query, from 0; one past the last if there are too many answers.
    pub index: usize,
    pub fault: Fault,
    pub answer: Answer<'a>,
}

impl<'a> Reading<'a> {
    pub fn as_printed(puzzle: &'a Puzzle, queries: &'a [Query], output: &'a [u8]) -> Self {
        Self { puzzle, queries, layout: &puzzle.answers, output, skips_blanks: false }
    }

    /// Scans by the puzzle's own rules.
    pub fn judge(&self) -> Result<(), Box<Failure<'a>>> {
        self.scan(|query, answer| judge_answer(self.puzzle, query, answer, self.puzzle.require))
    }

    /// Whether each query has one answer, and each answer passes the test.
    pub fn all(&self, fits: impl Fn(Query, &Answer<'a>) -> bool) -> bool {
        self.scan(|query, answer| fits(query, answer).then_some(()).ok_or(Fault::EndsElsewhere))
            .is_ok()
    }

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
}
