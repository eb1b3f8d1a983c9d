//! Cuts a few short lines out of a text of any size.

use std::{
    io::{self, BufRead, BufReader, Read},
    ops::Range,
};

use crate::model::{Excerpt, words};

pub const MOST_LINES: usize = 12;
const LINE_BYTES: usize = 240;

/// The first of these lines, which are counted from 0.
pub fn excerpt(text: impl Read, lines: Range<usize>) -> io::Result<Excerpt> {
    let wanted = lines.start..lines.end.min(lines.start + MOST_LINES);
    let mut text = BufReader::with_capacity(32 << 10, text);
    let (mut kept, mut total_lines) = (Vec::new(), 0);
    while !text.fill_buf()?.is_empty() {
        let mut line = Vec::new();
        if wanted.contains(&total_lines) {
            text.by_ref().take(LINE_BYTES as u64 + 2).read_until(b'\n', &mut line)?;
            kept.push(words::head(line.trim_ascii_end(), LINE_BYTES));
        }
        if !line.ends_with(b"\n") {
            text.skip_until(b'\n')?;
        }
        total_lines += 1;
    }
    Ok(Excerpt { text: kept.join("\n"), first_line: wanted.start + 1, total_lines })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_lines_are_cut_and_all_lines_counted() {
        let text = format!("a\n{}\nc\nd", "b".repeat(100_000));
        let cut = excerpt(text.as_bytes(), 1..3).unwrap();
        assert_eq!(cut.text, format!("{}…\nc", "b".repeat(LINE_BYTES)));
        assert_eq!((cut.first_line, cut.total_lines), (2, 4));
    }
}
