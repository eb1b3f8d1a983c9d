//! Takes an input with many tests apart.

use std::ops::Range;

use super::{
    syntax::{Spelling, Syntax},
    walk::Walk,
};

/// The tests of one input.
pub struct Tests<'a> {
    syntax: &'a Syntax,
    text: Vec<u8>,
    /// The byte and the line where each test starts, and where the last one ends.
    starts: Vec<(usize, usize)>,
}

impl<'a> Tests<'a> {
    pub(super) fn new(syntax: &'a Syntax, text: &[u8]) -> Option<Self> {
        syntax.tests?;
        let mut walk = Walk::reading(syntax, text);
        walk.source.test_starts = Some(Vec::new());
        walk.read().ok()?;
        let text = walk.source.text;
        let (mut previous, mut line) = (0, 0);
        let starts = walk.source.test_starts?.into_iter().map(|start| {
            line += text[previous..start].split_inclusive(|&byte| byte == b'\n').count();
            previous = start;
            (start, line)
        });
        Some(Self { syntax, text: text.to_vec(), starts: starts.collect() })
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The lines of a test, counted from 0.
    pub fn lines(&self, index: usize) -> Range<usize> {
        self.starts[index].1..self.starts[index + 1].1
    }

    /// An input of just these tests. It may break a bound, such as the least number of tests.
    pub fn cut(&self, tests: Range<usize>) -> Option<Vec<u8>> {
        let (start, end) = (self.starts.get(tests.start)?.0, self.starts.get(tests.end)?.0);
        let mut text = self.text[..self.starts[0].0].to_vec();
        let (_, count) = self.syntax.values().next()?;
        if count.spelling != Spelling::Unwritten {
            let head = String::from_utf8_lossy(&text);
            text = head.replacen(&self.len().to_string(), &tests.len().to_string(), 1).into_bytes();
        }
        for part in [self.text.get(start..end)?, &self.text[self.starts[self.len()].0..]] {
            text.extend(part);
            if text.last().is_some_and(|&last| last != b'\n') {
                text.push(b'\n');
            }
        }
        Some(text)
    }
}
