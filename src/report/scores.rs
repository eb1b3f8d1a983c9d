//! The points that solutions earned, in all and by group.

use super::{
    section::Section,
    table::{Cell, Column, Table, Tone},
};
use crate::model::{Group, GroupScore, Tally, words};

#[derive(Clone, Copy)]
pub struct Score {
    pub earned: f64,
    pub full: f64,
    /// Every case that counts was judged. Otherwise more may be earned.
    pub is_final: bool,
}

impl Score {
    /// None if the problem has no groups.
    pub fn of(section: &Section<'_>, tally: &Tally<'_>) -> Option<Self> {
        let info = tally.info.filter(|info| !info.groups.is_empty())?;
        Some(Self {
            earned: info.score.unwrap_or_else(|| GroupScore::sum(&info.groups)),
            full: Group::total(section.groups()),
            is_final: info.score.is_some(),
        })
    }

    /// `60`, or `≥60` if it is not final.
    pub fn points(self) -> String {
        format!("{}{}", if self.is_final { "" } else { "≥" }, words::points(self.earned))
    }

    pub fn tone(self) -> Tone {
        match self.earned {
            earned if earned >= self.full => Tone::Good,
            earned if earned > 0.0 || !self.is_final => Tone::Warning,
            _ => Tone::Bad,
        }
    }

    pub fn cell(self) -> Cell {
        self.tone().cell(format!("{}/{}", self.points(), words::points(self.full)))
    }

    /// `60 of 100 points`
    pub fn phrase(self) -> String {
        let bound = if self.is_final { "" } else { "at least " };
        format!("{bound}{} of {} points", words::points(self.earned), words::points(self.full))
    }
}

pub fn by_group<'a>(
    section: &Section<'a>,
    tally: &Tally<'a>,
) -> impl Iterator<Item = (&'a Group, &'a GroupScore, Score)> + use<'a> {
    let scores = tally.info.into_iter().flat_map(|info| &info.groups);
    section.groups().iter().zip(scores).map(|(group, got)| {
        (group, got, Score { earned: got.score, full: group.points, is_final: got.unjudged == 0 })
    })
}

/// A row for each group of one solution, or a column for each group of several.
pub fn table(section: &Section<'_>, tallies: &[&Tally<'_>]) -> Table {
    if let [tally] = tallies {
        let rows = by_group(section, tally).map(|(group, got, score)| {
            let need = got.blocked_by.as_ref().map(|need| format!("needs all of {need} to pass"));
            vec![
                Tone::Plain.cell(&group.name),
                score.cell(),
                Tone::Plain.cell(format!("{}/{}", got.passed, group.cases.len())),
                Tone::Dim.cell_if(need),
            ]
        });
        let [score, cases] = ["score", "cases"].map(Column::number);
        let columns = vec![Column::text("group"), score, cases, Column::text("")];
        return Table::new(columns, rows.collect());
    }
    let groups = section.groups().iter().map(|group| Column::number(&group.name));
    let columns: Vec<Column> = [Column::text("solution")].into_iter().chain(groups).collect();
    let rows = tallies.iter().map(|tally| {
        let scores = by_group(section, tally).map(|(.., score)| score.cell());
        Vec::from_iter([Tone::Plain.cell(tally.solution)].into_iter().chain(scores))
    });
    let rows = rows.filter(|row| row.len() > 1 && row.len() == columns.len()).collect();
    Table::new(columns, rows)
}
