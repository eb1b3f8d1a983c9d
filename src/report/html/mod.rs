//! One self-contained page. Rust decides what is said and hands it over as JSON, whose shape
//! `page/report.d.ts` gives; the scripts in `page/` lay it out, and only ever as text.

mod bench;
mod evidence;
mod failures;
mod matrix;
mod table;

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};

use super::{outcome::outcome, tables};
use crate::model::{Command, Record, Status, short_hash, words};

const LONGEST_TEXT: usize = 8 << 10;
const MOST_NOTES: usize = 50;

const STYLES: [&str; 3] =
    [include_str!("page/page.css"), include_str!("page/replay.css"), include_str!("page/plot.css")];

/// Each comes after those that it imports.
const SCRIPTS: [&str; 10] = [
    include_str!("page/dom.js"),
    include_str!("page/runs.js"),
    include_str!("page/table.js"),
    include_str!("page/puzzle.js"),
    include_str!("page/board.js"),
    include_str!("page/replay.js"),
    include_str!("page/inspector.js"),
    include_str!("page/matrix.js"),
    include_str!("page/plot.js"),
    include_str!("page/main.js"),
];

pub fn write(record: &Record, sink: &mut dyn Write) -> Result<()> {
    let mut report = report(record);
    make_printable(&mut report);
    // Without a `<`, nothing in the data can end its element or open a comment.
    let data = report.to_string().replace('<', "\\u003c");
    let outcome = report["outcome"].as_str().unwrap_or_default();
    Ok(write!(
        sink,
        include_str!("page/page.html"),
        // No record can hold its own hash, and the same record still gives the same page.
        nonce = short_hash(blake3::hash(data.as_bytes())),
        command = record.command(),
        outcome = outcome.replace('&', "&amp;").replace('<', "&lt;"),
        style = STYLES.concat(),
        data = data,
        script = one_module(),
    )?)
}

/// An inline script cannot import, so the modules share one scope instead.
fn one_module() -> String {
    let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}

fn report(record: &Record) -> Value {
    let tallies = record.tallies();
    let failures = failures::Failures::of(record, &tallies);
    let changes =
        record.changes.clone().filter(|changes| !changes.is_empty()).map(|mut changes| {
            changes.sort_by_key(|change| !change.regression);
            table::view(tables::changes(&changes))
        });
    let mut notes: Vec<String> = record.notes.iter().take(MOST_NOTES).cloned().collect();
    if let hidden @ 1.. = record.notes.len() - notes.len() {
        notes.push(format!("and {}", words::counted(hidden, "more note")));
    }
    json!({
        "command": record.command(),
        "status": status(record),
        "outcome": outcome(record),
        "facts": facts(record),
        "notes": notes,
        "changes": changes,
        "counterexample": record.hunt().and_then(|hunt| hunt.counterexample.as_ref()),
        "bench": record.bench().map(|timed| bench::view(record, timed)),
        "matrix": matrix::view(record, &tallies, &failures),
        "failures": failures,
    })
}

fn status(record: &Record) -> &'static str {
    match record.status() {
        Status::Passed => "passed",
        Status::Failed => "failed",
        Status::NotJudged => "not judged",
        Status::Interrupted => "interrupted",
        Status::Incomplete => "incomplete",
    }
}

fn facts(record: &Record) -> Vec<String> {
    let machine = &record.machine;
    let shards = record.shards.first().map(|shard| {
        format!(
            "{} of {}",
            words::grouped(record.shards.len()),
            words::counted(shard.count, "shard")
        )
    });
    let is_partial = record.partial && record.command() == Command::Run;
    let facts = [
        shards,
        is_partial.then(|| "some cases left out".to_owned()),
        Some(machine.processor.clone()),
        (machine.cores > 0).then(|| words::counted(machine.cores, "core")),
        Some(machine.system.clone()),
        Some(format!("cantor-judge {}", record.version)),
    ];
    facts.into_iter().flatten().filter(|fact| !fact.is_empty()).collect()
}

fn clipped(text: &str) -> String {
    words::head(text.as_bytes(), LONGEST_TEXT)
}

/// A loaded record may hold anything, so every text passes here on its way to the page.
fn make_printable(value: &mut Value) {
    match value {
        Value::String(text) => *text = clipped(text),
        Value::Array(items) => items.iter_mut().for_each(make_printable),
        Value::Object(fields) => fields.values_mut().for_each(make_printable),
        _ => {}
    }
}
