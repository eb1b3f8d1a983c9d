//! Text for a terminal. Whatever is put on a page is escaped, so no name or message can act
//! on the screen; styles are dropped when the page goes to a pipe or NO_COLOR is set.
//!
//! Prose wraps at words. Data and commands never do, so that they can be copied.

mod columns;

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use textwrap::{core::Word, wrap_algorithms::wrap_first_fit};
use unicode_width::UnicodeWidthStr;

use super::table::Tone;
use crate::model::words;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();

/// Where the text beside a label begins.
pub const FIELD_INDENT: usize = 10;

pub fn style(tone: Tone) -> Style {
    match tone {
        Tone::Plain => PLAIN,
        Tone::Strong => BOLD,
        Tone::Dim => DIM,
        Tone::Good => GOOD,
        Tone::Bad => BAD,
        Tone::Warning => WARNING,
    }
}

#[derive(Clone, Copy)]
pub struct Screen {
    pub columns: usize,
    pub rows: usize,
}

impl Screen {
    /// A pipe or a file, where a line is best left whole for `grep`.
    pub const ENDLESS: Self = Self { columns: 1 << 30, rows: 1 << 30 };

    pub fn of_stdout() -> Self {
        Self::measured(terminal_size::terminal_size_of(std::io::stdout()))
    }

    pub fn of_stderr() -> Self {
        Self::measured(terminal_size::terminal_size_of(std::io::stderr()))
    }

    /// How many rows a page's text takes, with the lines that the terminal must break.
    pub fn rows_of(self, text: &str) -> usize {
        let plain = anstream::adapter::strip_str(text).to_string();
        plain.lines().map(|line| line.width().div_ceil(self.columns).max(1)).sum()
    }

    /// `COLUMNS` and `LINES` count for more than the terminal's own size.
    fn measured(size: Option<(terminal_size::Width, terminal_size::Height)>) -> Self {
        let set = |name| std::env::var(name).ok()?.parse::<u16>().ok().filter(|&value| value > 0);
        let Some(columns) = set("COLUMNS").or(size.map(|(width, _)| width.0)) else {
            return Self::ENDLESS;
        };
        let rows = set("LINES").or(size.map(|(_, height)| height.0)).unwrap_or(24);
        Self { columns: columns.into(), rows: rows.into() }
    }
}

pub struct Page {
    text: String,
    columns: usize,
    /// The width of the line that is being written.
    column: usize,
}

pub fn width(text: &str) -> usize {
    words::one_line(text).width()
}

/// Words with the spaces after them. A quotation is one word: it may be data or a command.
fn split_words(mut line: &str) -> Vec<Word<'_>> {
    let mut found = Vec::new();
    while !line.is_empty() {
        let mut end = 0;
        while let Some(&byte) = line.as_bytes().get(end).filter(|&&byte| byte != b' ') {
            if byte == b'`' || (byte == b'\'' && end == 0) {
                end += line[end + 1..].find(char::from(byte)).map_or(0, |length| length + 1);
            }
            end += 1;
        }
        let rest = line[end..].trim_start_matches(' ');
        found.push(Word::from(&line[..line.len() - rest.len()]));
        line = rest;
    }
    found
}

impl Page {
    pub fn new(screen: Screen) -> Self {
        Self { text: String::new(), columns: screen.columns, column: 0 }
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Text that is never broken.
    pub fn put(&mut self, style: Style, text: impl AsRef<str>) -> &mut Self {
        let text = words::one_line(text.as_ref());
        // Spaces at the end stay outside the style, where the end of the line can drop them.
        let (visible, spaces) = text.split_at(text.trim_end_matches(' ').len());
        if !visible.is_empty() {
            let _ = write!(self.text, "{style}{visible}{style:#}");
        }
        self.column += visible.width();
        self.pad(spaces.len())
    }

    /// Prose that goes on from here, and from `indent` on any further lines.
    pub fn flow(&mut self, indent: usize, style: Style, text: impl AsRef<str>) -> &mut Self {
        let text = words::one_line(text.as_ref());
        let mut words = split_words(&text);
        if self.column > indent {
            // An empty word holds this line, so that the first real one may move to the next.
            words.insert(0, Word::from(""));
        }
        let room = [self.column, indent].map(|used| self.columns.saturating_sub(used) as f64);
        for (number, line) in wrap_first_fit(&words, &room).into_iter().enumerate() {
            if number > 0 {
                self.end().pad(indent);
            }
            self.put(style, String::from_iter(line.iter().flat_map(|at| [at.word, at.whitespace])));
        }
        self
    }

    /// Ends a line with prose. An indented text is a command or source code, and stays whole.
    pub fn line(&mut self, indent: usize, style: Style, text: &str) -> &mut Self {
        self.pad_to(indent);
        if text.starts_with(' ') { self.put(style, text) } else { self.flow(indent, style, text) }
            .end()
    }

    pub fn prose(&mut self, indent: usize, style: Style, text: &str) -> &mut Self {
        text.trim_end().split('\n').for_each(|line| _ = self.line(indent, style, line));
        self
    }

    /// One of a list of remarks.
    pub fn item(&mut self, style: Style, text: &str) -> &mut Self {
        self.pad(2).flow(4, style, text).end()
    }

    pub fn pad(&mut self, spaces: usize) -> &mut Self {
        self.text.extend(std::iter::repeat_n(' ', spaces));
        self.column += spaces;
        self
    }

    pub fn pad_to(&mut self, column: usize) -> &mut Self {
        self.pad(column.saturating_sub(self.column))
    }

    pub fn end(&mut self) -> &mut Self {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
        self.column = 0;
        self
    }

    /// One blank line, however often it is asked for, and none at the top.
    pub fn gap(&mut self) -> &mut Self {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.end();
        }
        self
    }

    pub fn label(&mut self, label: &str) -> &mut Self {
        self.pad(2).put(DIM, label).pad(1).pad_to(FIELD_INDENT)
    }

    /// Prose beside a label.
    pub fn field(&mut self, label: &str, style: Style, text: &str) -> &mut Self {
        self.label(label).prose(FIELD_INDENT, style, text)
    }

    /// Data or a command beside a label, line for line.
    pub fn listing(&mut self, label: &str, style: Style, text: &str) -> &mut Self {
        self.label(label);
        text.split('\n').for_each(|line| _ = self.pad_to(FIELD_INDENT).put(style, line).end());
        self
    }

    pub fn into_text(self) -> String {
        self.text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    pub fn written(columns: usize, write: impl FnOnce(&mut Page) -> &mut Page) -> String {
        let mut page = Page::new(Screen { columns, rows: 24 });
        write(&mut page);
        anstream::adapter::strip_str(&page.into_text()).to_string()
    }

    #[test]
    fn prose_wraps_at_words_but_not_within_a_command() {
        let text = "it's 八数码 now: try `judge add a.c` or --input 'n; a[n]'\n  judge run a b c d";
        assert_eq!(
            written(16, |page| page.prose(2, PLAIN, text)),
            "  it's 八数码\n  now: try\n  `judge add a.c`\n  or --input\n  'n; a[n]'\n    judge run a b c d\n"
        );
    }
}
