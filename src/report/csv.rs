//! A spreadsheet with a row for each solution. A class comes in the order of its ranking.

use std::{collections::HashMap, io::Write};

use anyhow::Result;

use super::{
    failures,
    outcome::outcome,
    ranking::{self, Ranking, Standing},
    scores::{self, Score},
    section::{self, Section},
    tables,
};
use crate::model::{Fingerprint, Record, Tally, words};

/// Without it, Excel reads the file in the system's own code page, and garbles Chinese.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const SEAL_HEADING: &str = "seal";
const HEADINGS: [&str; 15] = [
    "problem",
    "solution",
    "person",
    "verdict",
    "score",
    "full_score",
    "passed",
    "cases",
    "cpu_ms",
    "memory_kib",
    "rank",
    "total",
    "groups",
    "site",
    "notes",
];

pub fn write(record: &Record, sink: &mut dyn Write) -> Result<()> {
    let sections = section::sections(record);
    let ranking = Ranking::of(record, &sections);
    let standings = ranking.iter().flat_map(|ranking| &ranking.standings).enumerate();
    let standings: HashMap<&str, _> = standings.map(|(at, it)| (it.person, (at, it))).collect();
    // A hunt or a benchmark has no cases to count, and its verdict needs its last line.
    let remark = (record.hunt().is_some() || record.bench().is_some())
        .then(|| outcome(record, &sections).line);
    let mut rows = Vec::new();
    for section in &sections {
        for tally in &section.tallies {
            let found = ranking::person(tally).and_then(|person| standings.get(person)).copied();
            let (place, standing) = found.unzip();
            rows.push((place, row(record, section, tally, standing, remark.as_deref())));
        }
    }
    rows.sort_by_key(|&(place, _)| place);
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    writer.write_record(HEADINGS.iter().chain([&SEAL_HEADING]))?;
    for (_, cells) in rows {
        let cells = cells.map(|cell| inert(&cell));
        writer.write_record(cells.iter().chain([&seal(cells.iter().map(String::as_str))]))?;
    }
    Ok(sink.write_all(&writer.into_inner()?)?)
}

/// The last cell of a row. It tells a report from marks that a coach has changed in one.
fn seal<'a>(cells: impl Iterator<Item = &'a str>) -> String {
    format!("#{}", &Fingerprint::of("row", &Vec::from_iter(cells)).as_str()[..6])
}

/// Whether the text is a report in which no cell has been changed or added.
pub fn is_unedited(text: &str) -> bool {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let is_ours = |headings: &csv::StringRecord| {
        headings.iter().eq(HEADINGS.into_iter().chain([SEAL_HEADING]))
    };
    let is_sealed =
        |row: csv::StringRecord| row[HEADINGS.len()] == seal(row.iter().take(HEADINGS.len()));
    reader.headers().is_ok_and(is_ours) && reader.records().all(|row| row.is_ok_and(is_sealed))
}

fn row(
    record: &Record,
    section: &Section<'_>,
    tally: &Tally<'_>,
    standing: Option<&Standing<'_>>,
    remark: Option<&str>,
) -> [String; HEADINGS.len()] {
    fn text(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    let score = match standing {
        Some(_) => Some(ranking::score(section, tally)),
        None => Score::of(section, tally),
    };
    let groups = scores::by_group(section, tally);
    let groups = groups.map(|(group, _, score)| format!("{}: {}", group.name, score.cell().text));
    let verdict = match section::source_fault(tally) {
        Some(fault) => fault.to_owned(),
        None if tally.results.is_empty() => "not run".to_owned(),
        None => tally.verdict().to_string(),
    };
    let mut notes: Vec<&str> = tally.info.iter().flat_map(|it| &it.notes).map(|it| &**it).collect();
    let unbuilt = tally.results.iter().filter(|result| result.case.is_none());
    notes.extend(unbuilt.map(|result| failures::gist(result)).filter(|gist| !gist.is_empty()));
    let has_cases = remark.is_none();
    notes.extend(remark);
    [
        tally.problem.to_owned(),
        tally.solution.to_owned(),
        text(ranking::person(tally)),
        verdict,
        text(score.map(Score::points)),
        text(score.map(|score| words::points(score.full))),
        text(has_cases.then(|| tally.passed())),
        text(has_cases.then(|| section.case_count(tally))),
        text(tables::slowest(record, tally)),
        text(tables::most_memory(tally)),
        text(standing.map(|standing| standing.rank)),
        text(standing.map(|standing| words::points(standing.total))),
        groups.collect::<Vec<_>>().join(", "),
        text(tally.info.and_then(|info| info.site.as_ref())),
        notes.join(". "),
    ]
}

/// An apostrophe keeps a spreadsheet from reading a formula. Where the decimal mark is a comma,
/// it splits cells at `;`, so what follows one is guarded too.
fn inert(text: &str) -> String {
    let guarded = |part: &str| {
        let bare = part.trim_start_matches(|it: char| it.is_whitespace() || it == '"');
        let is_formula = bare.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    words::one_line(text).split_inclusive(';').map(guarded).collect()
}
