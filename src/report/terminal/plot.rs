//! Time against size on log-log axes, drawn in characters.

use anstyle::{AnsiColor, Style};

use crate::{
    model::{Bench, words},
    report::{
        curves::{self, Curve, Point},
        page::{DIM, PLAIN, Page, width},
    },
};

const LABEL_WIDTH: usize = 9;
/// Where the grid begins, and the room after it for the word "limit".
const LEFT: usize = LABEL_WIDTH + 2;
const RIGHT: usize = 8;
const COLUMNS: std::ops::RangeInclusive<usize> = 10..=61;
const COLOURS: [AnsiColor; 6] = [
    AnsiColor::Cyan,
    AnsiColor::Yellow,
    AnsiColor::Magenta,
    AnsiColor::Green,
    AnsiColor::Blue,
    AnsiColor::Red,
];

/// Maps a range of values to steps, by their logarithms.
struct Axis {
    low: f64,
    high: f64,
    steps: usize,
}

impl Axis {
    fn over(values: impl Iterator<Item = f64> + Clone, steps: usize) -> Self {
        let logs = values.map(logarithm);
        Self {
            low: logs.clone().fold(f64::MAX, f64::min),
            high: logs.fold(f64::MIN, f64::max),
            steps,
        }
    }

    fn place(&self, value: f64) -> f64 {
        (logarithm(value) - self.low) / (self.high - self.low) * (self.steps - 1) as f64
    }

    fn step(&self, value: f64) -> usize {
        self.place(value).round() as usize
    }
}

fn logarithm(value: f64) -> f64 {
    value.clamp(1e-3, 1e15).log10()
}

struct Grid {
    sizes: Axis,
    times: Axis,
    /// From the bottom up.
    rows: Vec<Vec<(char, Style)>>,
}

impl Grid {
    /// What lies above the top is not drawn.
    fn mark(&mut self, column: usize, row: usize, symbol: char, style: Style) {
        if let Some(cell) = self.rows.get_mut(row).and_then(|row| row.get_mut(column)) {
            *cell = (symbol, style);
        }
    }

    fn line(&mut self, points: &[Point], symbol: char, style: Style) {
        for [from, to] in points.array_windows() {
            let (first, last) = (self.sizes.step(from.0), self.sizes.step(to.0));
            let (low, high) = (self.times.place(from.1), self.times.place(to.1));
            for column in first + 1..=last {
                let row = low + (high - low) * (column - first) as f64 / (last - first) as f64;
                self.mark(column, row.round() as usize, symbol, style);
            }
        }
    }
}

fn letter(index: usize) -> (char, Style) {
    (char::from(b'a' + (index % 26) as u8), COLOURS[index % COLOURS.len()].on_default())
}

/// Draws nothing, and says so, if only one size was timed.
pub fn draw(page: &mut Page, bench: &Bench, limit_ms: Option<f64>, height: usize) -> bool {
    let curves: Vec<Curve<'_>> = curves::curves(bench, curves::largest_measured(bench)).collect();
    let measured = curves.iter().flat_map(|curve| &curve.measured);
    let all = measured.clone().chain(curves.iter().flat_map(|curve| &curve.projected));
    let columns = page.columns().saturating_sub(LEFT + RIGHT);
    let columns = columns.clamp(*COLUMNS.start(), *COLUMNS.end());
    let sizes = Axis::over(all.map(|point| point.0), columns);
    let mut times = Axis::over(measured.map(|point| point.1).chain(limit_ms), height);
    times.high = times.high.max(times.low + 1.0);
    if sizes.high <= sizes.low {
        return false;
    }
    let mut grid = Grid { sizes, times, rows: vec![vec![(' ', PLAIN); columns]; height] };
    if let Some(row) = limit_ms.map(|ms| grid.times.step(ms)) {
        (0..columns).for_each(|column| grid.mark(column, row, '╌', DIM));
    }
    for (index, curve) in curves.iter().enumerate() {
        grid.line(&curve.projected, '·', letter(index).1);
        grid.line(&curve.measured, '•', letter(index).1);
    }
    for (index, curve) in curves.iter().enumerate() {
        let (letter, style) = letter(index);
        for (size, ms) in curve.timings.iter().map(|timing| curves::point(timing)) {
            grid.mark(grid.sizes.step(size), grid.times.step(ms), letter, style.bold());
        }
    }
    rows(page, &grid, limit_ms);
    size_labels(page, &grid.sizes, bench.axis());
    page.pad(LEFT);
    for (index, curve) in curves.iter().enumerate() {
        let (letter, style) = letter(index);
        page.flow(LEFT, style, format!("{letter}={}  ", curve.scaling.solution));
    }
    if grid.rows.iter().flatten().any(|&(symbol, _)| symbol == '·') {
        page.flow(LEFT, DIM, "···=projected");
    }
    page.end();
    true
}

fn rows(page: &mut Page, grid: &Grid, limit_ms: Option<f64>) {
    let times = &grid.times;
    let decades =
        (times.low.ceil() as i32..=times.high.floor() as i32).map(|power| 10f64.powi(power));
    let lowest = 10f64.powf(times.low);
    for (row, cells) in grid.rows.iter().enumerate().rev() {
        let mut marks = limit_ms.into_iter().chain(decades.clone()).chain([lowest]);
        let time = marks.find(|&ms| times.step(ms) == row);
        let label = time.map(words::time).unwrap_or_default();
        page.pad(LABEL_WIDTH.saturating_sub(width(&label))).put(DIM, &label);
        page.put(DIM, if time.is_some() { " ┤" } else { " │" });
        cells.iter().for_each(|&(symbol, style)| _ = page.put(style, symbol.to_string()));
        if time.is_some() && time == limit_ms {
            page.put(DIM, " limit");
        }
        page.end();
    }
}

/// The two ends, and the powers of ten between them that have room.
fn size_labels(page: &mut Page, sizes: &Axis, name: &str) {
    page.pad(LEFT - 1).put(DIM, format!("└{}", "─".repeat(sizes.steps))).end();
    let label = |power: f64| words::grouped(10f64.powf(power).round() as u64);
    let (mut line, last) = (label(sizes.low), label(sizes.high));
    let last_start = sizes.steps.saturating_sub(last.len());
    for power in (sizes.low.ceil() as i32..=sizes.high.floor() as i32).map(f64::from) {
        let text = label(power);
        let start = sizes.step(10f64.powf(power)).saturating_sub(text.len() / 2);
        if start > line.len() + 1 && start + text.len() + 1 < last_start {
            line = format!("{line:start$}{text}");
        }
    }
    let line = format!("{:last_start$}{last} {name}", line + " ");
    page.pad(LEFT).put(DIM, line).end();
}
