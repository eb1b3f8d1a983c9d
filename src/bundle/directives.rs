//! Finds the preprocessor's directives in C and C++, in any ASCII-compatible encoding.

use std::ops::Range;

use memchr::memmem;

const RAW_PREFIXES: [&[u8]; 5] = [b"R", b"LR", b"uR", b"UR", b"u8R"];
const LONGEST_RAW_DELIMITER: usize = 16;

pub struct Directive {
    /// From the `#` up to the line end.
    pub range: Range<usize>,
    /// After the `#`, without comments. A header's name is one token, with its quotes or brackets.
    pub tokens: Vec<Vec<u8>>,
}

impl Directive {
    pub fn words(&self) -> Vec<&[u8]> {
        self.tokens.iter().map(Vec::as_slice).collect()
    }
}

pub struct Outline {
    pub directives: Vec<Directive>,
    /// The macro of an include guard that encloses the whole file.
    pub guard: Option<Vec<u8>>,
}

pub fn outline(source: &[u8]) -> Outline {
    let (text, offsets) = without_splices(source);
    let mut directives: Vec<Directive> = Vec::new();
    let mut code: Option<Range<usize>> = None;
    let (mut at, mut line_is_empty, mut in_directive) = (0, true, false);
    while at < text.len() {
        let rest = &text[at..];
        let open = if in_directive { directives.last_mut() } else { None };
        let blank = blank_length(rest);
        let mut length = blank.max(1);
        match open {
            _ if is_line_end(rest[0]) => {
                if let Some(directive) = open {
                    directive.range.end = offsets[at];
                }
                (line_is_empty, in_directive) = (true, false);
            }
            _ if blank > 0 => {}
            Some(directive) => {
                length = token_length(rest, directive.tokens == [b"include"]);
                directive.tokens.push(rest[..length].to_vec());
            }
            None if line_is_empty && rest[0] == b'#' => {
                directives.push(Directive { range: offsets[at]..source.len(), tokens: Vec::new() });
                in_directive = true;
            }
            None => {
                length = token_length(rest, false);
                line_is_empty = false;
                code.get_or_insert(offsets[at]..0).end = offsets[at];
            }
        }
        at += length;
    }
    Outline { guard: guard(&directives, code), directives }
}

/// The text with continued lines joined, and where each of its bytes came from.
fn without_splices(source: &[u8]) -> (Vec<u8>, Vec<usize>) {
    let (mut text, mut offsets, mut at) = (Vec::new(), Vec::new(), 0);
    while at < source.len() {
        if source[at] == b'\\' {
            let end = at + 1 + run_length(&source[at + 1..], |byte| b" \t".contains(&byte));
            if source.get(end).copied().is_some_and(is_line_end) {
                at = end + 1 + usize::from(source[end..].starts_with(b"\r\n"));
                continue;
            }
        }
        text.push(source[at]);
        offsets.push(at);
        at += 1;
    }
    (text, offsets)
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn run_length(text: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| belongs(byte)).count()
}

fn length_through(text: &[u8], from: usize, end: &[u8]) -> usize {
    memmem::find(&text[from..], end).map_or(text.len(), |at| from + at + end.len())
}

/// Of the comment or space that the text begins with, if any.
fn blank_length(text: &[u8]) -> usize {
    match text {
        [b'/', b'/', ..] => run_length(text, |byte| !is_line_end(byte)),
        [b'/', b'*', ..] => length_through(text, 2, b"*/"),
        _ => run_length(text, |byte| b" \t\x0b\x0c\0".contains(&byte)),
    }
}

fn token_length(text: &[u8], is_header: bool) -> usize {
    match text[0] {
        b'<' if is_header => quoted_length(text, b'>', false),
        quote @ (b'"' | b'\'') => quoted_length(text, quote, !is_header),
        // The quote in `1'000` opens nothing.
        b'0'..=b'9' => (1..text.len())
            .find(|&at| match text[at..] {
                [b'\'', next, ..] => !is_word(next),
                _ => !is_word(text[at]) && text[at] != b'.',
            })
            .unwrap_or(text.len()),
        _ => {
            let word = run_length(text, is_word);
            raw_string_length(text, word).unwrap_or(word.max(1))
        }
    }
}

/// A quote that is never closed, as in prose under `#if 0`, ends with its line.
fn quoted_length(text: &[u8], close: u8, has_escapes: bool) -> usize {
    let mut is_escaped = false;
    for (at, &byte) in text.iter().enumerate().skip(1) {
        if is_line_end(byte) {
            return at;
        }
        if byte == close && !is_escaped {
            return at + 1;
        }
        is_escaped = has_escapes && byte == b'\\' && !is_escaped;
    }
    text.len()
}

fn raw_string_length(text: &[u8], prefix: usize) -> Option<usize> {
    let rest = text[prefix..].strip_prefix(b"\"")?;
    let delimiter = rest.iter().take(LONGEST_RAW_DELIMITER + 1).position(|&byte| byte == b'(')?;
    let end = [b")", &rest[..delimiter], b"\""].concat();
    RAW_PREFIXES
        .contains(&&text[..prefix])
        .then(|| length_through(text, prefix + delimiter + 2, &end))
}

/// `code` spans the starts of the tokens outside directives.
fn guard(directives: &[Directive], code: Option<Range<usize>>) -> Option<Vec<u8>> {
    let [first, second, .., last] = directives else { return None };
    let name = match first.words()[..] {
        [b"ifndef", name]
        | [b"if", b"!", b"defined", name]
        | [b"if", b"!", b"defined", b"(", name, b")"] => name,
        _ => return None,
    };
    let mut depth = 0usize;
    for directive in &directives[1..directives.len() - 1] {
        match directive.words()[..] {
            [b"if" | b"ifdef" | b"ifndef", ..] => depth += 1,
            [b"endif", ..] => depth = depth.checked_sub(1)?,
            [b"else" | b"elif" | b"elifdef" | b"elifndef", ..] if depth == 0 => return None,
            _ => {}
        }
    }
    let encloses =
        code.is_none_or(|code| first.range.start < code.start && code.end < last.range.start);
    (encloses
        && second.words().starts_with(&[b"define", name])
        && last.words().starts_with(&[b"endif"]))
    .then(|| name.to_vec())
}
