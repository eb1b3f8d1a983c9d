//! A table that any report can lay out. Its cells say what they mean, not how they look.

use serde::Serialize;

use crate::model::Verdict;

/// What a text means to the reader. On the HTML page its name is a CSS class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    #[default]
    Plain,
    Strong,
    Dim,
    Good,
    Bad,
    Warning,
}

impl Tone {
    pub fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::AC => Self::Good,
            Verdict::WA | Verdict::RE | Verdict::JE => Self::Bad,
            _ => Self::Warning,
        }
    }

    pub fn cell(self, text: impl Into<String>) -> Cell {
        Cell { text: text.into(), tone: self, share: None }
    }

    /// An empty cell for no text.
    pub fn cell_if(self, text: Option<impl Into<String>>) -> Cell {
        text.map(|text| self.cell(text)).unwrap_or_default()
    }
}

#[derive(Clone, Default, Serialize)]
pub struct Cell {
    pub text: String,
    pub tone: Tone,
    /// How much of its limit a figure uses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Column {
    pub heading: String,
    pub is_number: bool,
    /// A narrow terminal or a phone may leave it out.
    pub is_optional: bool,
}

impl Column {
    pub fn text(heading: impl Into<String>) -> Self {
        Self { heading: heading.into(), is_number: false, is_optional: false }
    }

    pub fn number(heading: impl Into<String>) -> Self {
        Self { is_number: true, ..Self::text(heading) }
    }

    pub fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }
}

/// Each row has a cell for each column.
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    /// Leaves out the columns that have nothing in them.
    pub fn new(columns: Vec<Column>, rows: Vec<Vec<Cell>>) -> Self {
        let is_used = |column: &usize| rows.iter().any(|row| !row[*column].text.is_empty());
        let used: Vec<usize> = (0..columns.len()).filter(is_used).collect();
        let cells = |row: &Vec<Cell>| used.iter().map(|&column| row[column].clone()).collect();
        Self {
            columns: used.iter().map(|&column| columns[column].clone()).collect(),
            rows: rows.iter().map(cells).collect(),
        }
    }
}
