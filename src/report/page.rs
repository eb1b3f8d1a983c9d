//! Text for a terminal. Whatever is put on a page is escaped, so no name or message can act
//! on the screen; styles are dropped when the page goes to a pipe or NO_COLOR is set.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::model::{Verdict, words};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();

pub fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::AC => GOOD.bold(),
        Verdict::WA | Verdict::RE | Verdict::JE => BAD.bold(),
        _ => WARNING.bold(),
    }
}

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    pub style: Style,
}

pub fn cell(style: Style, text: impl Into<String>) -> Cell {
    Cell { text: text.into(), style }
}

/// A heading that starts with `>` marks a column of numbers, which is aligned right.
pub struct Table {
    pub headings: Vec<&'static str>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Default)]
pub struct Page(String);

pub fn width(text: &str) -> usize {
    escaped(text).width()
}

fn escaped(text: &str) -> String {
    words::printable(text.as_bytes()).replace('\n', "\\n")
}

impl Page {
    pub fn put(&mut self, style: Style, text: impl AsRef<str>) -> &mut Self {
        let _ = write!(self.0, "{style}{}{style:#}", escaped(text.as_ref()));
        self
    }

    pub fn pad(&mut self, spaces: usize) -> &mut Self {
        self.0.extend(std::iter::repeat_n(' ', spaces));
        self
    }

    pub fn end(&mut self) -> &mut Self {
        self.0.truncate(self.0.trim_end_matches(' ').len());
        self.0.push('\n');
        self
    }

    /// One blank line, however often it is asked for, and none at the top.
    pub fn gap(&mut self) -> &mut Self {
        if !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.end();
        }
        self
    }

    /// Text of any number of lines, beside a label.
    pub fn field(&mut self, label: &str, style: Style, text: &str) -> &mut Self {
        const LABEL_WIDTH: usize = 8;
        for (index, line) in text.split('\n').enumerate() {
            let label = if index == 0 { label } else { "" };
            self.pad(2)
                .put(DIM, label)
                .pad(LABEL_WIDTH.saturating_sub(label.len()))
                .put(style, line)
                .end();
        }
        self
    }

    pub fn lines(&mut self, indent: usize, style: Style, text: &str) -> &mut Self {
        text.lines().for_each(|line| _ = self.pad(indent).put(style, line).end());
        self
    }

    /// A column with nothing in it is left out.
    pub fn table(&mut self, table: &Table) -> &mut Self {
        let headings: Vec<Cell> = table
            .headings
            .iter()
            .map(|heading| cell(DIM, heading.trim_start_matches('>')))
            .collect();
        let widths: Vec<Option<usize>> = (0..headings.len())
            .map(|column| {
                let cells = table.rows.iter().filter_map(|row| row.get(column));
                let widest = cells.map(|cell| width(&cell.text)).max();
                (widest != Some(0)).then(|| widest.unwrap_or(0).max(width(&headings[column].text)))
            })
            .collect();
        for row in [&headings].into_iter().chain(&table.rows) {
            for ((cell, heading), column_width) in row.iter().zip(&table.headings).zip(&widths) {
                let Some(column_width) = column_width else { continue };
                let spare = column_width - width(&cell.text);
                let before = if heading.starts_with('>') { spare } else { 0 };
                self.pad(2 + before)
                    .put(if cell.text.is_empty() { PLAIN } else { cell.style }, &cell.text)
                    .pad(spare - before);
            }
            self.end();
        }
        self
    }

    pub fn into_text(self) -> String {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_aligns_its_columns_and_leaves_out_empty_ones() {
        let rows = [["八", "", "1"], ["a", "", "1000"]];
        let table = Table {
            headings: vec!["name", ">cases", ">cpu"],
            rows: rows.iter().map(|row| row.map(|text| cell(PLAIN, text)).into()).collect(),
        };
        let mut page = Page::default();
        page.table(&table);
        let text = anstream::adapter::strip_str(&page.into_text()).to_string();
        assert_eq!(text, "  name   cpu\n  八       1\n  a     1000\n");
    }
}
