//! One self-contained page. Rust decides what is said and hands it over as JSON, whose shape
//! `page/report.d.ts` gives; the scripts in `page/` lay it out, and only ever as text.

mod bench;
mod evidence;
mod failures;
mod frames;
mod matrix;
mod table;

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    failures::{counterexample, doubts},
    outcome::{Outcome, outcome},
    ranking::Ranking,
    section,
    table::{Cell, Tone},
    tables,
};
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
    include_str!("page/copy.js"),
    include_str!("page/board.js"),
    include_str!("page/replay.js"),
    include_str!("page/inspector.js"),
    include_str!("page/matrix.js"),
    include_str!("page/plot.js"),
    include_str!("page/main.js"),
];

pub fn write(record: &Record, sink: &mut dyn Write) -> Result<()> {
    let report = report(record);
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
    let sections = section::sections(record);
    let solutions: Vec<_> = section::solutions(&sections).collect();
    let failures = failures::Failures::of(record, &solutions);
    let ranking = Ranking::of(record, &sections);
    let outcome = outcome(record, &sections);
    let found =
        solutions.iter().filter_map(|(_, tally)| Some((tally, counterexample(record, tally)?)));
    let counterexamples = found.clone().map(|(tally, found)| {
        json!({
            "solution": tally.solution,
            "path": found.path,
            "doubts": Vec::from_iter(doubts(found).map(|(_, doubt)| doubt)),
            "shown": shown_input(&found.input),
        })
    });
    let mut report = json!({
        "command": record.command(),
        "status": status(record, ranking.as_ref(), &outcome),
        "outcome": outcome.line,
        "caveats": outcome.caveats,
        "guess": outcome.guess,
        "facts": facts(record),
        "notes": first_few(&record.notes, "more note"),
        "errors": first_few(&record.errors, "more error"),
        "changes": table::view(tables::changes(record)),
        "ranking": ranking.map(|it| json!({ "table": table::view(it.table()), "remarks": it.remarks() })),
        "counterexamples": Vec::from_iter(counterexamples),
        "bench": record.bench().map(|timed| bench::view(record, timed)),
        "failures": failures,
    });
    report["matrix"] = matrix::view(record, &sections, &failures);
    make_printable(&mut report);
    // These are only ever copied or saved, and must be exact.
    for (place, (_, found)) in found.enumerate() {
        report["counterexamples"][place]["input"] = json!(found.input);
    }
    report
}

/// A tab is shown as a tab.
fn shown_input(input: &str) -> Value {
    let start = &input[..input.floor_char_boundary(LONGEST_TEXT / 2)];
    let rest = (start.len() < input.len()).then(|| words::size(input.len() as u64));
    json!({ "parts": Vec::from_iter(start.split('\t')), "wholeSize": rest })
}

fn first_few(texts: &[String], rest: &str) -> Vec<String> {
    let mut shown: Vec<String> = texts.iter().take(MOST_NOTES).cloned().collect();
    if let hidden @ 1.. = texts.len() - shown.len() {
        shown.push(format!("and {}", words::counted(hidden, rest)));
    }
    shown
}

fn status(record: &Record, ranking: Option<&Ranking<'_>>, outcome: &Outcome) -> Cell {
    match record.status() {
        Status::NotJudged => Tone::Warning.cell("not judged"),
        Status::Interrupted => Tone::Warning.cell("interrupted"),
        Status::Incomplete => Tone::Warning.cell("incomplete"),
        _ if ranking.is_some() => outcome.tone.cell("ranked"),
        Status::Failed => Tone::Bad.cell("failed"),
        Status::Passed if outcome.tone == Tone::Warning => Tone::Warning.cell("inconclusive"),
        Status::Passed => Tone::Good.cell("passed"),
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
