//! A class as one ranking: a row for each person, a column for each problem, and a total.

use indexmap::IndexMap;

use super::{
    failures,
    scores::Score,
    section::{self, Section},
    table::{Cell, Column, Table, Tone},
};
use crate::model::{Group, Record, Tally, Verdict, words};

/// What a problem without groups is worth.
const PLAIN_POINTS: f64 = 100.0;
/// The rank, the name and the total come before the problems.
pub const KEY_COLUMNS: usize = 3;

pub struct Ranking<'a> {
    sections: &'a [Section<'a>],
    /// The best first, and then by name.
    pub standings: Vec<Standing<'a>>,
    pub full_total: f64,
    /// Every case was judged.
    pub is_final: bool,
}

pub struct Standing<'a> {
    pub person: &'a str,
    /// From 1. Equal totals share a rank, and the ranks after them are skipped.
    pub rank: usize,
    pub total: f64,
    /// One for each problem.
    pub tallies: Vec<Option<&'a Tally<'a>>>,
}

pub fn person<'a>(tally: &Tally<'a>) -> Option<&'a str> {
    tally.info?.person.as_deref()
}

fn full_points(section: &Section<'_>) -> f64 {
    if section.groups().is_empty() { PLAIN_POINTS } else { Group::total(section.groups()) }
}

/// Without groups each case has an equal share, as in olympiads that have no subtasks.
pub fn score(section: &Section<'_>, tally: &Tally<'_>) -> Score {
    Score::of(section, tally).unwrap_or_else(|| {
        let got = |verdict| tally.results.iter().any(|result| result.verdict == verdict);
        let cases = section.case_count(tally) + section.info.map_or(0, |info| info.unselected);
        let shares: f64 = tally.results.iter().map(|result| result.share()).sum();
        let full = full_points(section);
        Score {
            earned: if got(Verdict::CE) { 0.0 } else { full * shares / cases.max(1) as f64 },
            full,
            is_final: !got(Verdict::JE) && (got(Verdict::CE) || section::cases_run(tally) == cases),
        }
    })
}

impl<'a> Ranking<'a> {
    /// None unless some solutions are people's.
    pub fn of(record: &Record, sections: &'a [Section<'a>]) -> Option<Self> {
        let mut people: IndexMap<&str, Standing<'a>> = IndexMap::new();
        let mut is_final = !record.interrupted && record.errors.is_empty();
        for (column, section) in sections.iter().enumerate() {
            for tally in &section.tallies {
                let Some(person) = person(tally) else { continue };
                let standing = people.entry(person).or_insert_with(|| Standing {
                    person,
                    rank: 1,
                    total: 0.0,
                    tallies: vec![None; sections.len()],
                });
                // Merged results may hold two sources of one person; the better one counts.
                let score = score(section, tally);
                let best = &mut standing.tallies[column];
                if best.is_none_or(|known| score.earned > self::score(section, known).earned) {
                    *best = Some(tally);
                }
                is_final &= score.is_final;
            }
        }
        let mut standings: Vec<Standing<'a>> = people.into_values().collect();
        for standing in &mut standings {
            let earned = sections.iter().zip(&standing.tallies);
            let total: f64 = earned.filter_map(|(on, &tally)| Some(score(on, tally?).earned)).sum();
            // Totals that read the same are the same.
            standing.total = (total * 100.0).round() / 100.0;
        }
        standings.sort_by(|first, second| {
            let by_name = || words::natural(first.person, second.person);
            second.total.total_cmp(&first.total).then_with(by_name)
        });
        for place in 1..standings.len() {
            let above = &standings[place - 1];
            standings[place].rank =
                if above.total == standings[place].total { above.rank } else { place + 1 };
        }
        let full_total = sections.iter().map(full_points).sum();
        (!standings.is_empty()).then_some(Self { sections, standings, full_total, is_final })
    }

    pub fn table(&self) -> Table {
        let keys = [Column::number("rank"), Column::text("name"), Column::number("total")];
        let problems = self.sections.iter().map(|section| Column::number(section.id));
        let row = |standing: &Standing<'_>| {
            let keys = [
                Tone::Plain.cell(standing.rank.to_string()),
                Tone::Plain.cell(standing.person),
                Tone::Strong.cell(words::points(standing.total)),
            ];
            let earned = self.sections.iter().zip(&standing.tallies);
            keys.into_iter().chain(earned.map(|(section, &tally)| cell(section, tally))).collect()
        };
        Table {
            columns: keys.into_iter().chain(problems).collect(),
            rows: self.standings.iter().map(row).collect(),
        }
    }

    /// How the points were given, and why a source could not be chosen.
    pub fn remarks(&self) -> Vec<String> {
        let plain = self.sections.iter().filter(|section| section.groups().is_empty());
        let plain: Vec<&str> = plain.map(|section| section.id).collect();
        let mut remarks = Vec::new();
        if !plain.is_empty() {
            remarks.push(format!(
                "{}: no groups, so each case has an equal share of {PLAIN_POINTS} points",
                plain.join(", ")
            ));
        }
        for tally in self.sections.iter().flat_map(|section| &section.tallies) {
            if let (Some(person), Some("ambiguous")) = (person(tally), section::source_fault(tally))
            {
                let reason = failures::gist(tally.results[0]);
                remarks.push(format!("{person} on {}: {reason}", tally.problem));
            }
        }
        remarks
    }
}

fn cell(section: &Section<'_>, tally: Option<&Tally<'_>>) -> Cell {
    let Some(tally) = tally.filter(|tally| !tally.results.is_empty()) else {
        return Tone::Dim.cell("not run");
    };
    let points = score(section, tally).points();
    match (section::source_fault(tally), tally.verdict()) {
        (Some(fault), _) => Tone::Warning.cell(fault),
        (None, Verdict::AC) => Tone::Good.cell(points),
        (None, verdict) => Tone::of(verdict).cell(format!("{verdict} {points}")),
    }
}
