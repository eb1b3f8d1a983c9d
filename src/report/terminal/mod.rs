//! The report on the terminal: a table for each problem, then the failures, then the outcome.

mod failure;
mod plot;

use super::{
    page::{BAD, BOLD, DIM, GOOD, PLAIN, Page, WARNING},
    tables,
};
use crate::model::{Bench, Command, Record, Tally, words};

/// Without `-v`, longer lists are cut.
const MOST_ROWS: usize = 60;

/// Styled text. `verbose` lists every case.
pub fn render(record: &Record, verbose: bool) -> String {
    let mut page = Page::default();
    let tallies = record.tallies();
    for group in tallies
        .chunk_by(|first, second| first.problem == second.problem)
        .filter(|_| record.command() != Command::Check)
    {
        problem(&mut page, record, group, verbose);
    }
    for tally in &tallies {
        failure::failures(&mut page, record, tally, verbose);
    }
    if let Some(changes) = record.changes.as_ref().filter(|changes| !changes.is_empty()) {
        page.gap().put(BOLD, "Changed since the earlier results").end();
        cut_table(&mut page, tables::changes(changes), verbose);
    }
    page.gap();
    for note in &record.notes {
        page.put(WARNING, "note: ").put(PLAIN, note).end();
    }
    if let Some(bench) = record.bench().filter(|bench| !bench.conclusion.is_empty()) {
        page.put(BOLD, &bench.conclusion).end();
    }
    if record.command() != Command::Bench || !record.ok || record.changes.is_some() {
        page.put(if record.ok { GOOD.bold() } else { BAD.bold() }, super::outcome::outcome(record))
            .end();
    }
    page.into_text()
}

fn problem(page: &mut Page, record: &Record, tallies: &[Tally<'_>], verbose: bool) {
    let id = tallies[0].problem;
    page.gap().put(BOLD, id);
    if let Some(title) = record
        .problems
        .iter()
        .find(|problem| problem.id == id)
        .and_then(|problem| problem.title.as_ref())
    {
        page.pad(2).put(DIM, title);
    }
    page.end();
    match record.bench() {
        Some(bench) => benchmark(page, record, bench, verbose),
        None => _ = page.table(&tables::verdicts(record, tallies.iter())),
    }
    for (tally, info) in tallies.iter().filter_map(|tally| Some((tally, tally.info?))) {
        for note in &info.notes {
            page.pad(2).put(DIM, format!("{}: {note}", tally.solution)).end();
        }
    }
    for tally in tallies.iter().filter(|_| verbose && record.command() == Command::Run) {
        page.gap()
            .put(BOLD, id)
            .pad(1)
            .put(BOLD, tally.solution)
            .end()
            .table(&tables::cases(&tally.results));
    }
}

fn benchmark(page: &mut Page, record: &Record, bench: &Bench, verbose: bool) {
    if !bench.timings.is_empty() {
        cut_table(page, tables::timings(bench), verbose);
    }
    if !bench.scaling.is_empty() {
        plot::draw(
            page.gap(),
            bench,
            record.solutions.iter().map(|solution| solution.limits.time_ms).reduce(f64::min),
        );
        page.gap().table(&tables::scaling(bench)).gap();
        tables::crossings(bench).for_each(|crossing| _ = page.pad(2).put(PLAIN, crossing).end());
    }
}

fn cut_table(page: &mut Page, mut table: super::page::Table, verbose: bool) {
    let hidden = if verbose { 0 } else { table.rows.len().saturating_sub(MOST_ROWS) };
    table.rows.truncate(table.rows.len() - hidden);
    page.table(&table);
    if hidden > 0 {
        page.pad(2).put(DIM, format!("and {} more; -v lists them", words::grouped(hidden))).end();
    }
}
