//! Markdown tables, for pasting into a write-up.

use std::io::Write;

use anyhow::Result;

use super::{
    failures,
    outcome::outcome,
    ranking::{self, Ranking},
    scores,
    section::{self, Section},
    table::Table,
    tables,
};
use crate::model::{Bench, Record, Tally, short_hash, words};

const INPUT_LINES: usize = 40;

pub fn write(record: &Record, sink: &mut dyn Write) -> Result<()> {
    let sections = section::sections(record);
    let mut blocks = Vec::new();
    if let Some(ranking) = Ranking::of(record, &sections) {
        blocks.extend(["### Ranking".into(), table(&ranking.table()), list(ranking.remarks())]);
    }
    blocks.extend(sections.iter().flat_map(|section| problem(record, section)));
    blocks.extend(record.bench().into_iter().flat_map(|bench| benchmark(record, bench)));
    blocks.push(table(&tables::changes(record)));
    let notes = record.notes.iter().map(|note| format!("Note: {note}"));
    blocks.push(list(notes.chain(record.errors.iter().map(|error| format!("Error: {error}")))));
    let outcome = outcome(record, &sections);
    if let Some(flag) = &outcome.guess {
        blocks.extend(["The input format is a guess:".into(), code(flag)]);
    }
    blocks.extend(outcome.caveats.iter().map(|caveat| escaped(caveat)));
    if record.bench().is_none() || !record.ok {
        blocks.push(escaped(&outcome.line));
    }
    blocks.retain(|block| !block.is_empty());
    let text = blocks.join("\n\n") + "\n\n";
    Ok(writeln!(sink, "{text}{}", seal(&text))?)
}

/// A last line that Markdown does not show. It tells a report from a write-up made of one.
fn seal(text: &str) -> String {
    format!("[//]: # (cantor-judge {})", short_hash(blake3::hash(text.as_bytes())))
}

/// Whether the text is a report to which nothing has been done.
pub fn is_unedited(text: &str) -> bool {
    let last_line = text.trim_end().rfind('\n').map_or(0, |end| end + 1);
    text[last_line..].trim_end() == seal(&text[..last_line])
}

fn problem(record: &Record, section: &Section<'_>) -> Vec<String> {
    let tallies = section.best_first();
    let listed = tallies.iter().filter(|tally| match record.bench() {
        Some(_) => tally.unexpected().next().is_some(),
        None => ranking::person(tally).is_none(),
    });
    let shortfall =
        |tally: &&Tally<'_>| Some(format!("{}: {}", tally.solution, record.shortfall(tally)?));
    let mut blocks = vec![
        table(&tables::verdicts(record, listed.map(|&tally| (section, tally)))),
        table(&scores::table(section, &tallies)),
        list(section.remarks().into_iter().chain(tallies.iter().filter_map(shortfall))),
    ];
    for tally in &section.tallies {
        let Some(found) = failures::counterexample(record, tally) else { continue };
        let lines = words::lines(found.input.as_bytes());
        let more = if lines.clone().count() > INPUT_LINES { "\n…" } else { "" };
        blocks.push(escaped(&format!("The input on which {} fails:", tally.solution)));
        blocks.push(code(&(words::clipped_lines(lines.take(INPUT_LINES)) + more)));
        blocks.push(list(failures::doubts(found).map(|(_, doubt)| doubt)));
    }
    if record.bench().is_some() || blocks.iter().any(|block| !block.is_empty()) {
        blocks.insert(0, format!("### {}", escaped(section.id)));
    }
    blocks
}

fn benchmark(record: &Record, bench: &Bench) -> [String; 5] {
    let machine = &record.machine;
    let cores = words::counted(machine.cores, "core");
    [
        escaped(&bench.conclusion),
        table(&tables::bench::timings(bench)),
        table(&tables::bench::scaling(bench)),
        list(tables::bench::crossings(bench)),
        escaped(&format!(
            "Median CPU time on {}, {cores} ({}).",
            machine.processor, machine.system
        )),
    ]
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    let lines = items.into_iter().map(|item| format!("- {}", escaped(&item)));
    lines.collect::<Vec<_>>().join("\n")
}

/// No text can end an indented block, as three backticks would end a fenced one.
fn code(text: &str) -> String {
    textwrap::indent(&words::printable(text.as_bytes()), "    ")
}

fn table(table: &Table) -> String {
    if table.rows.is_empty() {
        return String::new();
    }
    let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let columns = table.columns.iter();
    let mut lines = vec![
        row(columns.clone().map(|column| escaped(&column.heading)).collect()),
        row(columns.map(|it| if it.is_number { "--:" } else { "---" }.to_owned()).collect()),
    ];
    lines.extend(
        table.rows.iter().map(|cells| row(cells.iter().map(|cell| escaped(&cell.text)).collect())),
    );
    lines.join("\n")
}

fn escaped(text: &str) -> String {
    let characters: Vec<char> =
        words::printable(text.as_bytes()).replace('\n', " ").chars().collect();
    let is_word =
        |at: usize| characters.get(at).is_some_and(|character| character.is_alphanumeric());
    let mut markdown = String::new();
    for (at, &character) in characters.iter().enumerate() {
        match character {
            '<' => markdown += "&lt;",
            '&' => markdown += "&amp;",
            // An underscore inside a word, as in most file names, is no emphasis.
            '_' if is_word(at.wrapping_sub(1)) && is_word(at + 1) => markdown.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '>' | '|' | '~' | '#' | '$' => {
                markdown.extend(['\\', character])
            }
            _ => markdown.push(character),
        }
    }
    markdown
}
