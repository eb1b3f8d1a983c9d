//! The shared tables, as the page takes them.

use anstyle::Effects;
use serde_json::{Value, json};

use crate::report::page::{BAD, Cell, GOOD, Table, WARNING};

const MOST_ROWS: usize = 600;

pub fn view(table: Table) -> Value {
    let rows: Vec<Value> = table.rows.iter().take(MOST_ROWS).map(|cells| row(cells)).collect();
    json!({ "headings": table.headings, "omitted": table.rows.len() - rows.len(), "rows": rows })
}

pub fn row(cells: &[Cell]) -> Value {
    cells.iter().map(|cell| json!([cell.text, tone(cell.style)])).collect()
}

/// The CSS class for a terminal style.
pub fn tone(style: anstyle::Style) -> &'static str {
    let coloured = [(GOOD, "good"), (BAD, "bad"), (WARNING, "warning")]
        .into_iter()
        .find(|(known, _)| known.get_fg_color() == style.get_fg_color());
    match coloured {
        Some((_, tone)) => tone,
        None if style.get_effects().contains(Effects::DIMMED) => "dim",
        None if style.get_effects().contains(Effects::BOLD) => "strong",
        None => "",
    }
}
