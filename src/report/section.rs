//! A record's solutions by problem, which is how every report walks it.

use std::collections::HashMap;

use indexmap::IndexMap;

use crate::model::{Group, ProblemInfo, PuzzleView, Record, Tally, words};

/// A remark that holds for all of more solutions than this does not list them.
const MOST_NAMES: usize = 3;

pub struct Section<'a> {
    pub id: &'a str,
    pub info: Option<&'a ProblemInfo>,
    pub tallies: Vec<Tally<'a>>,
}

pub fn sections(record: &Record) -> Vec<Section<'_>> {
    let infos: HashMap<&str, _> = record.problems.iter().map(|info| (&*info.id, info)).collect();
    let mut by_problem: IndexMap<&str, Vec<Tally<'_>>> = IndexMap::new();
    for tally in record.tallies() {
        by_problem.entry(tally.problem).or_default().push(tally);
    }
    let section = |(id, tallies)| Section { id, info: infos.get(id).copied(), tallies };
    by_problem.into_iter().map(section).collect()
}

/// Every solution, each with its problem.
pub fn solutions<'a>(
    sections: &'a [Section<'a>],
) -> impl Iterator<Item = (&'a Section<'a>, &'a Tally<'a>)> {
    sections.iter().flat_map(|section| section.tallies.iter().map(move |tally| (section, tally)))
}

impl<'a> Section<'a> {
    pub fn groups(&self) -> &'a [Group] {
        self.info.map_or(&[], |info| &info.groups)
    }

    pub fn puzzle(&self) -> Option<&'a PuzzleView> {
        self.info?.puzzle.as_ref()
    }

    pub fn title(&self) -> Option<&str> {
        self.info?.title.as_deref()
    }

    /// By score where there are groups, and otherwise as they were named.
    pub fn best_first(&self) -> Vec<&Tally<'a>> {
        let score = |tally: &Tally<'_>| tally.info.and_then(|info| info.score).unwrap_or_default();
        let mut tallies: Vec<_> = self.tallies.iter().collect();
        tallies.sort_by(|first, second| score(second).total_cmp(&score(first)));
        tallies
    }

    /// Each remark once, after the names of the solutions that it is about.
    pub fn remarks(&self) -> Vec<String> {
        let mut names: IndexMap<String, Vec<&str>> = IndexMap::new();
        for tally in &self.tallies {
            remarks(tally).for_each(|remark| names.entry(remark).or_default().push(tally.solution));
        }
        let sentence = |(remark, names): (String, Vec<&str>)| match names.len() {
            count if count > MOST_NAMES && count == self.tallies.len() => {
                format!("all {}: {remark}", words::counted(count, "solution"))
            }
            _ => format!("{}: {remark}", names.join(", ")),
        };
        names.into_iter().map(sentence).collect()
    }

    /// The cases that were selected, whether or not each was run.
    pub fn case_count(&self, tally: &Tally<'_>) -> usize {
        self.info.map_or(0, |info| info.cases).max(cases_run(tally))
    }
}

/// The site that a solution was judged for, and what was mended to build it.
pub fn remarks<'a>(tally: &Tally<'a>) -> impl Iterator<Item = String> + use<'a> {
    tally.info.into_iter().flat_map(|info| {
        let site = info.site.iter().map(|site| format!("built and judged as on {site}"));
        site.chain(info.notes.iter().cloned())
    })
}

pub fn cases_run(tally: &Tally<'_>) -> usize {
    tally.results.iter().filter(|result| result.case.is_some()).count()
}

pub fn cases_reused(tally: &Tally<'_>) -> usize {
    tally.results.iter().filter(|result| result.reused).count()
}

/// `missing` or `ambiguous`, for a person who has no one source for the problem.
pub fn source_fault<'a>(tally: &Tally<'a>) -> Option<&'a str> {
    let cause = tally.results.first()?.detail.as_ref()?.cause.as_deref()?;
    cause.strip_suffix(" source").filter(|fault| ["missing", "ambiguous"].contains(fault))
}
