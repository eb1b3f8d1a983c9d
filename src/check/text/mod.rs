//! Compares an output with an answer in one pass, in constant memory.

mod excerpt;

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek},
};

use anyhow::Result;
use serde::Serialize;

use crate::{
    files::{self, Content},
    model::{Finding, Verdict},
};

const BUFFER_BYTES: usize = 32 << 10;
/// Longer tokens are compared as text.
const LONGEST_NUMBER: usize = 2048;

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Rule {
    pub spacing: Spacing,
    pub ignore_case: bool,
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum Spacing {
    /// Only line ends, spaces before them and blank lines at the end are free.
    #[default]
    Lines,
    Free,
    /// Any other spacing gets this verdict.
    Exact(Verdict),
    /// As `Exact`, but a line may end in CRLF, and the last one may lack its line break.
    Strict(Verdict),
}

/// Compares an output with a stored answer, or with what a reference printed.
pub fn compare(rule: &Rule, answer: &Content, mut output: &File) -> Result<Finding> {
    let mut output = move || output.rewind().map(|()| output);
    let finding = check(rule, || Ok((answer.open()?, output()?)))?;
    if finding.verdict == Verdict::AC || !matches!(rule.spacing, Spacing::Exact(_)) {
        return Ok(finding);
    }
    // Reading an answer tidies its line ends, which must not fail the very bytes that were saved.
    let as_saved = match answer {
        Content::File(path) => check(rule, || Ok((files::open(path)?, output()?)))?,
        Content::Bytes(bytes) => check(rule, || Ok((&bytes[..], output()?)))?,
    };
    Ok(if as_saved.verdict == Verdict::AC { as_saved } else { finding })
}

/// `open` gives the answer and the output from their starts. It is called again for an excerpt.
pub fn check<A: Read, B: Read>(
    rule: &Rule,
    mut open: impl FnMut() -> Result<(A, B)>,
) -> Result<Finding> {
    let (answer, output) = open()?;
    let mut comparer = Comparer {
        rule,
        answer: Cursor::new(answer),
        output: Cursor::new(output),
        token: Vec::new(),
        is_in_line: false,
    };
    let Some(difference) = comparer.first_difference()? else { return Ok(Finding::default()) };
    let (answer, output) = open()?;
    Ok(excerpt::explain(&difference, answer, output)?)
}

struct Difference {
    verdict: Verdict,
    only_spacing: bool,
    /// In the answer and in the output.
    offsets: [u64; 2],
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

struct Cursor<R> {
    reader: BufReader<R>,
    offset: u64,
}

impl<R: Read> Cursor<R> {
    fn new(reader: R) -> Self {
        Self { reader: BufReader::with_capacity(BUFFER_BYTES, reader), offset: 0 }
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.reader.fill_buf()?.first().copied())
    }

    fn advance(&mut self, count: usize) {
        self.reader.consume(count);
        self.offset += count as u64;
    }

    /// Returns the first byte that is not skipped.
    fn skip(&mut self, mut skipped: impl FnMut(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            let buffer = self.reader.fill_buf()?;
            let count = buffer.iter().take_while(|&&byte| skipped(byte)).count();
            let (next, ended) = (buffer.get(count).copied(), buffer.is_empty());
            self.advance(count);
            if next.is_some() || ended {
                return Ok(next);
            }
        }
    }

    /// The token that began with `start`, as a finite number.
    fn number(&mut self, start: &[u8]) -> io::Result<Option<f64>> {
        let mut token = start.to_vec();
        self.skip(|byte| {
            let wanted = !is_space(byte) && token.len() <= LONGEST_NUMBER;
            token.extend(wanted.then_some(byte));
            wanted
        })?;
        let text = str::from_utf8(&token).ok().filter(|text| text.len() <= LONGEST_NUMBER);
        Ok(text.and_then(|text| text.parse().ok()).filter(|number: &f64| number.is_finite()))
    }
}

struct Comparer<'a, A, B> {
    rule: &'a Rule,
    answer: Cursor<A>,
    output: Cursor<B>,
    /// What both have shown so far of the current token, cut to just over a number's length.
    token: Vec<u8>,
    /// Both have shown something since their last line break.
    is_in_line: bool,
}

impl<A: Read, B: Read> Comparer<'_, A, B> {
    fn first_difference(&mut self) -> io::Result<Option<Difference>> {
        let mut spacing_fault = None;
        loop {
            self.skip_common()?;
            let next = [self.answer.peek()?, self.output.peek()?];
            let offsets = [self.answer.offset, self.output.offset];
            let gaps = next.map(|byte| byte.is_none_or(is_space));
            if next == [None, None] {
                return Ok(spacing_fault);
            }
            if gaps == [true, true] || (gaps.contains(&true) && self.token.is_empty()) {
                self.token.clear();
                let spacing = self.rule.spacing;
                let verdict = match spacing {
                    Spacing::Free => None,
                    Spacing::Strict(_) if self.skip_line_end(next)? => continue,
                    Spacing::Exact(verdict) | Spacing::Strict(verdict) => Some(verdict),
                    Spacing::Lines if self.reach_line_ends()? => continue,
                    Spacing::Lines => Some(Verdict::PE),
                };
                let ended =
                    [self.answer.skip(is_space)?.is_none(), self.output.skip(is_space)?.is_none()];
                if ended[0] != ended[1] {
                    return Ok(Some(Difference {
                        verdict: Verdict::WA,
                        only_spacing: false,
                        offsets: [self.answer.offset, self.output.offset],
                    }));
                }
                let is_free = ended[0] && self.rule.spacing == Spacing::Lines;
                if !is_free && let Some(verdict) = verdict {
                    spacing_fault.get_or_insert(Difference {
                        verdict,
                        only_spacing: true,
                        offsets,
                    });
                }
            } else if !self.tolerate(next)? {
                return Ok(Some(Difference { verdict: Verdict::WA, only_spacing: false, offsets }));
            }
        }
    }

    fn skip_common(&mut self) -> io::Result<()> {
        loop {
            let (answer, output) = (self.answer.reader.fill_buf()?, self.output.reader.fill_buf()?);
            let available = answer.len().min(output.len());
            let same = common_prefix(&answer[..available], &output[..available]);
            let tail = &answer[same.saturating_sub(LONGEST_NUMBER + 1)..same];
            self.is_in_line = tail.last().map_or(self.is_in_line, |&last| last != b'\n');
            let space = tail.iter().rposition(|&byte| is_space(byte));
            if space.is_some() {
                self.token.clear();
            }
            self.token.extend_from_slice(&tail[space.map_or(0, |space| space + 1)..]);
            self.token.truncate(LONGEST_NUMBER + 1);
            self.answer.advance(same);
            self.output.advance(same);
            if same < available || available == 0 {
                return Ok(());
            }
        }
    }

    fn reach_line_ends(&mut self) -> io::Result<bool> {
        let is_padding = |byte| matches!(byte, b' ' | b'\t' | b'\r');
        Ok([self.answer.skip(is_padding)?, self.output.skip(is_padding)?] == [Some(b'\n'); 2])
    }

    /// Passes the CR of a CRLF in the output, or the answer's last line break where it has none.
    fn skip_line_end(&mut self, next: [Option<u8>; 2]) -> io::Result<bool> {
        Ok(match next {
            [Some(b'\n'), Some(b'\r')] => {
                self.output.advance(1);
                self.output.peek()? == Some(b'\n')
            }
            [Some(b'\n'), None] if self.is_in_line => {
                self.answer.advance(1);
                self.answer.peek()?.is_none()
            }
            _ => false,
        })
    }

    /// Passes a difference inside a token, if the rule allows it.
    fn tolerate(&mut self, next: [Option<u8>; 2]) -> io::Result<bool> {
        let rule = self.rule;
        self.is_in_line = true;
        if let [Some(wanted), Some(found)] = next
            && rule.ignore_case
            && wanted.eq_ignore_ascii_case(&found)
        {
            self.token.push(wanted);
            self.answer.advance(1);
            self.output.advance(1);
            return Ok(true);
        }
        if rule.absolute.is_none() && rule.relative.is_none() {
            return Ok(false);
        }
        let (Some(wanted), Some(found)) =
            (self.answer.number(&self.token)?, self.output.number(&self.token)?)
        else {
            return Ok(false);
        };
        let allowed = rule.absolute.unwrap_or(0.0).max(rule.relative.unwrap_or(0.0) * wanted.abs());
        // Decimal text that is exactly at the tolerance can land a few bits past it in binary.
        Ok((wanted - found).abs()
            <= allowed + (allowed * 1e-6).min(wanted.abs().max(found.abs()) * f64::EPSILON))
    }
}

fn common_prefix(first: &[u8], second: &[u8]) -> usize {
    let blocks = first.as_chunks::<32>().0.iter().zip(second.as_chunks::<32>().0);
    let whole = 32 * blocks.take_while(|(first, second)| first == second).count();
    whole
        + first[whole..]
            .iter()
            .zip(&second[whole..])
            .take_while(|(first, second)| first == second)
            .count()
}

#[cfg(test)]
mod tests;
