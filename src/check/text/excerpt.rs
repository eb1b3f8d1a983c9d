//! Says what differs, and cuts out the few lines around it.

use std::io::{self, Read};

use super::{Difference, is_space};
use crate::model::{Diff, Finding, words};

const WINDOW_BYTES: usize = 4096;
const LINES_BEFORE: usize = 2;
const LINES_AFTER: usize = 2;
const LINE_BYTES: usize = 72;
const TOKEN_BYTES: usize = 30;

/// The text on both sides of a place.
struct Window {
    before: Vec<u8>,
    after: Vec<u8>,
    /// From 1.
    line: usize,
    starts_the_text: bool,
}

impl Window {
    fn read(mut source: impl Read, offset: u64) -> io::Result<Self> {
        let mut window = Self {
            before: Vec::new(),
            after: Vec::new(),
            line: 1,
            starts_the_text: offset <= WINDOW_BYTES as u64,
        };
        let mut leading = source.by_ref().take(offset);
        let mut chunk = vec![0; super::BUFFER_BYTES];
        while let count @ 1.. = leading.read(&mut chunk)? {
            window.line += memchr::memchr_iter(b'\n', &chunk[..count]).count();
            window.before.extend_from_slice(&chunk[count.saturating_sub(WINDOW_BYTES)..count]);
            window.before.drain(..window.before.len().saturating_sub(WINDOW_BYTES));
        }
        source.take(WINDOW_BYTES as u64).read_to_end(&mut window.after)?;
        Ok(window)
    }

    /// The token at the place, or what is there instead.
    fn token(&self) -> Option<String> {
        let start =
            self.before.iter().rposition(|&byte| is_space(byte)).map_or(0, |space| space + 1);
        let end = self.after.iter().position(|&byte| is_space(byte)).unwrap_or(self.after.len());
        let token = around(&self.before[start..], &self.after[..end], TOKEN_BYTES);
        (!token.is_empty()).then(|| format!("`{token}`"))
    }

    /// The byte at the place, in words. None at the end of the text.
    fn spacing(&self) -> Option<String> {
        Some(match self.after.first()? {
            b'\n' => "a line break".into(),
            b' ' => "a space".into(),
            _ => format!("`{}`", words::head(&self.after[..1], 1)),
        })
    }

    /// The number of the first line, and the lines, each with its line break if it has one.
    fn lines(&self) -> (usize, Vec<String>) {
        let mut earlier: Vec<&[u8]> = self.before.split(|&byte| byte == b'\n').collect();
        let own_start = earlier.pop().unwrap_or_default();
        let whole = &earlier[usize::from(!self.starts_the_text && !earlier.is_empty())..];
        let context = &whole[whole.len().saturating_sub(LINES_BEFORE)..];
        let mut later = self.after.split_inclusive(|&byte| byte == b'\n');
        let own_end = later.next().unwrap_or_default();
        let shown = |start: &[u8], end: &[u8]| match end.strip_suffix(b"\n") {
            Some(end) => around(start, end, LINE_BYTES) + "\n",
            None => around(start, end, LINE_BYTES),
        };
        let mut lines: Vec<String> = context.iter().map(|line| shown(b"", line) + "\n").collect();
        lines.extend(Some(shown(own_start, own_end)).filter(|line| !line.is_empty()));
        lines.extend(later.take(LINES_AFTER).map(|line| shown(b"", line)));
        (self.line - context.len(), lines)
    }
}

/// About `width` bytes that include the place between `before` and `after`.
fn around(before: &[u8], after: &[u8], width: usize) -> String {
    let joined = [before, after].concat();
    let start = if before.len() + width / 4 <= width {
        0
    } else {
        words::character_start(&joined, before.len() - width / 2)
    };
    (if start > 0 { "…" } else { "" }).to_owned() + &words::head(&joined[start..], width)
}

pub fn explain(
    difference: &Difference,
    answer: impl Read,
    output: impl Read,
) -> io::Result<Finding> {
    let (answer, output) = (
        Window::read(answer, difference.offsets[0])?,
        Window::read(output, difference.offsets[1])?,
    );
    let line = output.line;
    let (cause, message) = match (answer.token(), output.token()) {
        _ if difference.only_spacing => {
            let wanted = answer.spacing().unwrap_or("ended".into());
            let found =
                output.spacing().map_or("the output ends".into(), |found| found + " stands");
            (
                "spacing",
                format!(
                    "line {line}: the tokens are right, but {found} where the answer has {wanted}"
                ),
            )
        }
        (Some(wanted), _)
            if output.after.is_empty()
                && output.before.last().is_none_or(|&byte| is_space(byte)) =>
        {
            (
                "too short",
                format!("line {}: expected {wanted}, but the output has ended", answer.line),
            )
        }
        (_, Some(found)) if answer.after.is_empty() => {
            ("too long", format!("line {line}: {found} follows the end of the answer"))
        }
        (wanted, found) => {
            let [wanted, found] = [wanted, found].map(|token| token.unwrap_or("nothing".into()));
            ("different", format!("line {line}: expected {wanted}, found {found}"))
        }
    };
    let ((first_expected, expected), (first_actual, actual)) = (answer.lines(), output.lines());
    let mut finding = Finding::failure(difference.verdict, cause, message);
    finding.detail.diff =
        Some(Diff { first_lines: [first_expected, first_actual], expected, actual });
    Ok(finding)
}
