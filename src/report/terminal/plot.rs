//! Time against queries on log-log axes, drawn in characters.

use anstyle::{AnsiColor, Style};

use crate::{
    model::{Bench, words},
    report::page::{DIM, PLAIN, Page, width},
};

const COLUMNS: usize = 61;
const MOST_ROWS: f64 = 20.0;
const LABEL_WIDTH: usize = 9;
const COLOURS: [AnsiColor; 6] = [
    AnsiColor::Cyan,
    AnsiColor::Yellow,
    AnsiColor::Magenta,
    AnsiColor::Green,
    AnsiColor::Blue,
    AnsiColor::Red,
];

pub fn draw(page: &mut Page, bench: &Bench, limit_ms: Option<f64>) {
    let swept = || bench.timings.iter().filter(|timing| timing.case.is_none());
    let position = |queries: Option<usize>, ms: f64| {
        ((queries.unwrap_or(1).max(1) as f64).log10(), ms.clamp(1e-3, 1e10).log10())
    };
    let points: Vec<(f64, f64)> =
        swept().map(|timing| position(timing.queries, timing.median_ms)).collect();
    let span = |values: &mut dyn Iterator<Item = f64>| {
        values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
    };
    let (left, right) = span(&mut points.iter().map(|point| point.0));
    let limit = limit_ms.map(|ms| position(None, ms).1);
    let (bottom, top) = span(&mut points.iter().map(|point| point.1).chain(limit));
    if right <= left {
        return;
    }
    let per_decade = (MOST_ROWS / (top - bottom).max(1.0)).floor().clamp(1.0, 8.0);
    let (lowest, highest) =
        ((bottom * per_decade).round() as i64, (top * per_decade).round() as i64);
    let row_of = |height: f64| usize::try_from(highest - (height * per_decade).round() as i64).ok();
    let column_of =
        |across: f64| ((across - left) / (right - left) * (COLUMNS - 1) as f64).round() as usize;
    let mut grid = vec![[(' ', PLAIN); COLUMNS]; (highest - lowest + 1) as usize];
    let mut mark = |column: usize, height: f64, symbol: char, style: Style| {
        if let Some(row) = row_of(height).and_then(|row| grid.get_mut(row)) {
            row[column] = (symbol, style);
        }
    };
    limit.iter().for_each(|&limit| (0..COLUMNS).for_each(|column| mark(column, limit, '╌', DIM)));
    let symbol = |index: usize| {
        (char::from(b'a' + (index % 26) as u8), COLOURS[index % COLOURS.len()].on_default())
    };
    let curve = |name: &str| -> Vec<(f64, f64)> {
        swept()
            .filter(|timing| timing.solution == name)
            .map(|timing| position(timing.queries, timing.median_ms))
            .collect()
    };
    for (index, scaling) in bench.scaling.iter().enumerate() {
        let (curve, style) = (curve(&scaling.solution), symbol(index).1);
        let (Some(first), Some(last)) = (curve.first(), curve.last()) else { continue };
        for column in column_of(first.0)..COLUMNS {
            let across = left + (right - left) * column as f64 / (COLUMNS - 1) as f64;
            match curve.windows(2).find(|pair| across <= pair[1].0) {
                Some(&[from, to]) => mark(
                    column,
                    from.1 + (to.1 - from.1) * (across - from.0) / (to.0 - from.0),
                    '•',
                    style,
                ),
                _ if column % 2 == 0 => {
                    let time = 10f64.powf(last.1)
                        + (10f64.powf(across) - 10f64.powf(last.0)) * scaling.per_query_ms;
                    mark(column, position(None, time).1, '·', style);
                }
                _ => {}
            }
        }
    }
    for (index, scaling) in bench.scaling.iter().enumerate() {
        let (letter, style) = symbol(index);
        curve(&scaling.solution)
            .iter()
            .for_each(|point| mark(column_of(point.0), point.1, letter, style.bold()));
    }
    for (level, row) in (lowest..=highest).rev().zip(&grid) {
        let is_limit = limit.and_then(row_of) == Some((highest - level) as usize);
        let label = match limit_ms {
            Some(ms) if is_limit => words::time(ms),
            _ if level % per_decade as i64 == 0 => {
                words::time(10f64.powf(level as f64 / per_decade))
            }
            _ => String::new(),
        };
        page.pad(LABEL_WIDTH.saturating_sub(width(&label)))
            .put(DIM, &label)
            .put(DIM, if label.is_empty() { " │" } else { " ┤" });
        row.iter().for_each(|&(symbol, style)| _ = page.put(style, symbol.to_string()));
        if is_limit {
            page.put(DIM, " limit");
        }
        page.end();
    }
    page.pad(LABEL_WIDTH + 1).put(DIM, format!("└{}", "─".repeat(COLUMNS))).end();
    let mut counts: Vec<usize> = swept().filter_map(|timing| timing.queries).collect();
    counts.sort_unstable();
    let mut axis = String::new();
    for count in counts {
        let label = words::grouped(count);
        let start = (LABEL_WIDTH + 2 + column_of(position(Some(count), 1.0).0))
            .saturating_sub(label.len() / 2);
        if start > axis.len() {
            axis = format!("{axis:start$}{label}");
        }
    }
    page.put(DIM, axis + " queries").end();
    for (index, scaling) in bench.scaling.iter().enumerate() {
        page.pad(LABEL_WIDTH + 2)
            .put(symbol(index).1.bold(), symbol(index).0.to_string())
            .pad(1)
            .put(PLAIN, &scaling.solution)
            .end();
    }
    page.pad(LABEL_WIDTH + 2).put(DIM, "• measured  · extrapolated").end();
}
