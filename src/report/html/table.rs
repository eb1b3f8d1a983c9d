//! The shared tables, as the page takes them.

use serde_json::{Value, json};

use crate::report::table::Table;

const MOST_ROWS: usize = 600;

/// None for a table without rows.
pub fn view(table: Table) -> Option<Value> {
    let shown = &table.rows[..table.rows.len().min(MOST_ROWS)];
    let omitted = table.rows.len() - shown.len();
    (!shown.is_empty())
        .then(|| json!({ "columns": table.columns, "rows": shown, "omitted": omitted }))
}
