//! Markdown tables, for pasting into a write-up.

use std::io::Write;

use anyhow::Result;

use super::{outcome::outcome, page::Table, tables};
use crate::model::{Record, words};

pub fn write(record: &Record, sink: &mut dyn Write) -> Result<()> {
    let mut blocks = Vec::new();
    let tallies = record.tallies();
    for group in tallies.chunk_by(|first, second| first.problem == second.problem) {
        blocks.push(format!("### {}", escaped(group[0].problem)));
        let listed: Vec<_> = group
            .iter()
            .filter(|tally| record.bench().is_none() || tally.unexpected().next().is_some())
            .collect();
        blocks.extend(table(&tables::verdicts(record, listed.into_iter())));
    }
    match record.bench() {
        Some(bench) => {
            blocks.push(escaped(&bench.conclusion));
            blocks
                .extend([tables::timings(bench), tables::scaling(bench)].iter().filter_map(table));
            blocks.push(
                tables::crossings(bench)
                    .map(|crossing| format!("- {}", escaped(&crossing)))
                    .collect::<Vec<_>>()
                    .join("\n"),
            );
            let machine = &record.machine;
            blocks.push(escaped(&format!(
                "Median CPU time on {}, {} ({}).",
                machine.processor,
                words::counted(machine.cores, "core"),
                machine.system
            )));
        }
        None => blocks.push(escaped(&outcome(record))),
    }
    blocks.extend(record.changes.as_ref().and_then(|changes| table(&tables::changes(changes))));
    blocks.retain(|block| !block.is_empty());
    Ok(writeln!(sink, "{}", blocks.join("\n\n"))?)
}

fn table(table: &Table) -> Option<String> {
    let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let mut lines = vec![
        row(table
            .headings
            .iter()
            .map(|heading| heading.trim_start_matches('>').to_owned())
            .collect()),
        row(table
            .headings
            .iter()
            .map(|heading| if heading.starts_with('>') { "--:" } else { "---" }.to_owned())
            .collect()),
    ];
    lines.extend(
        table.rows.iter().map(|cells| row(cells.iter().map(|cell| escaped(&cell.text)).collect())),
    );
    (!table.rows.is_empty()).then(|| lines.join("\n"))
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
