//! Fits a table to the width of a page, without cutting any of its text short.

use super::{Page, style, width};
use crate::report::table::{Cell, Column, Table, Tone};

const GAP: usize = 2;
/// The last column wraps, rather than push out the others, if it gets this much room.
const LEAST_WRAPPED: usize = 24;

/// A column's place in its table, and the room that it gets.
type Placed = (usize, usize);

fn natural_widths(table: &Table) -> Vec<Placed> {
    let widest = |(at, column): (usize, &Column)| {
        let cells = table.rows.iter().map(|row| width(&row[at].text));
        (at, cells.fold(width(&column.heading), usize::max))
    };
    table.columns.iter().enumerate().map(widest).collect()
}

impl Page {
    /// On a narrow screen the optional columns go first. Then long names get a line of their own,
    /// and at last the table comes in bands.
    pub fn table(&mut self, table: &Table) -> &mut Self {
        if table.rows.is_empty() {
            return self;
        }
        let mut shown = natural_widths(table);
        let is_text = |column: usize| !table.columns[column].is_number;
        if let Some((column, room)) = shown.last_mut()
            && is_text(*column)
        {
            *room = LEAST_WRAPPED.min(*room);
        }
        while self.excess(&shown) > 0
            && let Some(place) = shown.iter().rposition(|&(at, _)| table.columns[at].is_optional)
        {
            shown.remove(place);
        }
        let excess = self.excess(&shown);
        let names = shown.iter_mut().rev().skip(1).filter(|(column, _)| is_text(*column));
        match names.max_by_key(|(_, room)| *room) {
            _ if excess == 0 => {}
            Some((at, room)) if *room >= excess + width(&table.columns[*at].heading) => {
                *room -= excess;
            }
            _ => {
                let name = table.columns.iter().position(|column| column.heading == "solution");
                return self.bands(table, &shown, name.unwrap_or(0) + 1);
            }
        }
        self.rows(table, &shown)
    }

    /// A table of any width, in bands that each repeat its first `keys` columns.
    pub fn wide_table(&mut self, table: &Table, keys: usize) -> &mut Self {
        self.bands(table, &natural_widths(table), keys)
    }

    fn excess(&self, shown: &[Placed]) -> usize {
        shown.iter().map(|(_, room)| room + GAP).sum::<usize>().saturating_sub(self.columns)
    }

    fn bands(&mut self, table: &Table, shown: &[Placed], keys: usize) -> &mut Self {
        let (keys, rest) = shown.split_at(keys.min(shown.len()));
        let mut rest = rest.iter().copied().peekable();
        loop {
            let mut band: Vec<Placed> = keys.iter().copied().chain(rest.next()).collect();
            let mut used: usize = band.iter().map(|(_, room)| room + GAP).sum();
            while let Some(next) = rest.next_if(|(_, room)| used + room + GAP <= self.columns) {
                used += next.1 + GAP;
                band.push(next);
            }
            self.rows(table, &band);
            if rest.peek().is_none() {
                return self;
            }
            self.gap();
        }
    }

    fn rows(&mut self, table: &Table, shown: &[Placed]) -> &mut Self {
        let headings = table.columns.iter().map(|column| Tone::Dim.cell(&column.heading)).collect();
        for row in [&headings].into_iter().chain(&table.rows) {
            let mut start = GAP;
            for (place, &(column, room)) in shown.iter().enumerate() {
                let Cell { text, tone, .. } = &row[column];
                if self.column + GAP > start && !text.is_empty() {
                    self.end();
                }
                if table.columns[column].is_number {
                    self.pad_to(start + room - width(text)).put(style(*tone), text);
                } else if place + 1 == shown.len() {
                    self.pad_to(start).flow(start, style(*tone), text);
                } else {
                    self.pad_to(start).put(style(*tone), text);
                }
                start += room + GAP;
            }
            self.end();
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::{super::tests::written, *};

    fn table<const N: usize>(columns: [Column; N], rows: &[[&str; N]]) -> Table {
        let cells = |row: &[&str; N]| row.map(|text| Tone::Plain.cell(text)).into();
        Table::new(columns.into(), rows.iter().map(cells).collect())
    }

    #[test]
    fn a_table_aligns_its_columns_and_leaves_out_empty_ones() {
        let columns = [Column::text("name"), Column::number("cases"), Column::number("cpu")];
        let table = table(columns, &[["八", "", "1"], ["a", "", "1000"]]);
        let text = written(80, |page| page.table(&table));
        assert_eq!(text, "  name   cpu\n  八       1\n  a     1000\n");
    }

    #[test]
    fn a_narrow_table_drops_what_is_optional_and_cuts_no_name() {
        let columns = [Column::text("name"), Column::number("cpu"), Column::text("as").optional()];
        let table = table(columns, &[["a/long/name.c", "1", "c"], ["b.c", "2", "c"]]);
        let text = written(14, |page| page.table(&table));
        assert_eq!(text, "  name     cpu\n  a/long/name.c\n             1\n  b.c        2\n");
    }
}
