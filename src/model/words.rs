//! Numbers and untrusted bytes as text for people.

use std::fmt::Write;

/// The bytes as text that cannot act on a terminal or a document. Only `\n` is kept of the
/// control characters.
pub fn printable(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            let _ = match character {
                '\t' | '\r' => write!(text, "{}", character.escape_default()),
                '\0'..='\x09' | '\x0b'..='\x1f' | '\x7f' => {
                    write!(text, "\\x{:02x}", u32::from(character))
                }
                '\u{80}'..='\u{a0}'
                | '\u{ad}'
                | '\u{200b}'..='\u{200f}'
                | '\u{2028}'..='\u{202f}'
                | '\u{2060}'..='\u{2069}'
                | '\u{feff}'
                | '\u{fffe}'..='\u{ffff}' => write!(text, "{}", character.escape_unicode()),
                _ => text.write_char(character),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// Printable text without a line break.
pub fn one_line(text: &str) -> String {
    printable(text.as_bytes()).replace('\n', "\\n")
}

/// The first `most` bytes, printable, with an ellipsis if there were more.
pub fn head(bytes: &[u8], most: usize) -> String {
    if bytes.len() <= most {
        return printable(bytes);
    }
    printable(&bytes[..character_start(bytes, most)]) + "…"
}

/// The last `most` bytes, printable, with an ellipsis if there were more.
pub fn tail(bytes: &[u8], most: usize) -> String {
    if bytes.len() <= most {
        return printable(bytes);
    }
    "…".to_owned() + &printable(&bytes[character_start(bytes, bytes.len() - most)..])
}

/// Where the UTF-8 character that holds the byte at `at` begins.
pub fn character_start(bytes: &[u8], at: usize) -> usize {
    let begins = |&place: &usize| bytes.get(place).is_none_or(|byte| byte & 0xc0 != 0x80);
    (at.saturating_sub(3)..=at).rfind(begins).unwrap_or(at)
}

/// Lines of a program's messages, each cut to a screen's width or so.
pub fn clipped_lines<'a>(lines: impl Iterator<Item = &'a [u8]>) -> String {
    let lines: Vec<String> = lines.map(|line| head(line.trim_ascii_end(), 240)).collect();
    lines.join("\n")
}

pub fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    bytes.trim_ascii_end().split(|&byte| byte == b'\n')
}

pub fn last_lines(bytes: &[u8], most: usize) -> String {
    clipped_lines(lines(bytes).skip(lines(bytes).count().saturating_sub(most)))
}

/// `362880` as `362,880`.
pub fn grouped(number: impl TryInto<u64>) -> String {
    indicatif::HumanCount(number.try_into().unwrap_or(u64::MAX)).to_string()
}

/// `1 case`, `2 cases`, `1,000 queries`.
pub fn counted(number: impl TryInto<u64>, noun: &str) -> String {
    let stem = noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']));
    match (number.try_into().unwrap_or(u64::MAX), stem) {
        (1, _) => format!("1 {noun}"),
        (number, Some(stem)) => format!("{} {stem}ies", grouped(number)),
        (number, None) => format!("{} {noun}s", grouped(number)),
    }
}

/// A number to about three significant digits, without trailing zeros.
pub fn rounded(number: f64) -> String {
    let decimals = if number >= 100.0 { 0 } else { 1 + usize::from(number < 10.0) };
    let text = format!("{number:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}

/// A score, to two decimals at most.
pub fn points(score: f64) -> String {
    // Adding zero turns the -0 of an empty sum into 0.
    ((score * 100.0).round() / 100.0 + 0.0).to_string()
}

pub fn time(ms: f64) -> String {
    match ms {
        1000.0.. => format!("{} s", rounded(ms / 1000.0)),
        0.1.. => format!("{} ms", rounded(ms)),
        0.001.. => format!("{} µs", rounded(ms * 1e3)),
        _ => format!("{} ns", rounded(ms * 1e6)),
    }
}

/// `1.21–1.25 ms`, with the unit once if both ends share it.
pub fn time_range(low_ms: f64, high_ms: f64) -> String {
    let (low, high) = (time(low_ms), time(high_ms));
    let unit = high.trim_start_matches(|character| character != ' ');
    format!("{}–{high}", low.strip_suffix(unit).unwrap_or(&low))
}

/// An estimate, to two significant digits.
pub fn about(number: u64) -> String {
    let step = 10u64.pow(number.max(10).ilog10() - 1);
    grouped(number.saturating_add(step / 2) / step * step)
}

/// Natural order: 2 before 10. Names that it cannot tell apart still get a fixed order.
pub fn natural(first: &str, second: &str) -> std::cmp::Ordering {
    natord::compare(first, second).then_with(|| first.cmp(second))
}

pub fn size(bytes: u64) -> String {
    match bytes {
        0..1024 => format!("{bytes} B"),
        1024..0x8_0000 => format!("{} KiB", rounded(bytes as f64 / 1024.0)),
        _ => format!("{} MiB", rounded((bytes as f64 / 104_857.6).round() / 10.0)),
    }
}

pub fn memory(kib: u64) -> String {
    size(kib.saturating_mul(1024))
}

/// One argument of a command line that is safe to paste into a shell.
pub fn shell_word(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| "''".to_owned(), Into::into)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hostile_bytes_become_plain_text() {
        assert_eq!(printable(b"a\0\x1b[2J\xff\r\n"), "a\\x00\\x1b[2J\\xff\\r\n");
        assert_eq!(printable("八\u{202e}\u{9b}".as_bytes()), "八\\u{202e}\\u{9b}");
    }

    #[test]
    fn cuts_fall_between_characters() {
        assert_eq!(head("八数码".as_bytes(), 4), "八…");
        assert_eq!(tail("八数码".as_bytes(), 4), "…数码");
    }

    #[test]
    fn quantities_are_short() {
        assert_eq!([time(5000.0), time(1.204), time(0.0123)], ["5 s", "1.2 ms", "12.3 µs"]);
        assert_eq!([memory(32 << 10), memory(900), size(10)], ["32 MiB", "0.9 MiB", "10 B"]);
        assert_eq!([counted(1, "query"), counted(1000, "query")], ["1 query", "1,000 queries"]);
    }
}
