//! The report on the terminal: a table for each problem, then the failures, then the outcome.
//! What matters most comes last, where it is still on the screen.

mod diff;
mod failure;
mod plot;
mod replay;

use failure::Failures;

use super::{
    outcome::{Outcome, outcome},
    page::{BOLD, DIM, PLAIN, Page, Screen, WARNING, style},
    ranking::{self, Ranking},
    scores,
    section::{self, Section},
    table::Table,
    tables,
};
use crate::model::{Bench, CaseResult, Command, Record, Tally, Verdict, words};

/// Without `-v`, longer lists are cut.
const MOST_ROWS: usize = 60;
/// Without `-v`, a benchmark with more timings shows each solution's slowest alone.
const MOST_TIMINGS: usize = 12;
/// On a full screen. The conclusion names those that bear on the winner.
const FEW_CROSSINGS: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Verbosity {
    /// Only failures and the last line.
    Quiet,
    Normal,
    /// Every case, and every kind of failure in full.
    Verbose,
}

/// How much room a failure or a plot may take.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Brief,
    Usual,
    Full,
}

/// Styled text. The record's `errors` go to stderr, between the two parts.
pub struct Rendered {
    pub body: String,
    pub ending: String,
}

struct Report<'a> {
    record: &'a Record,
    sections: &'a [Section<'a>],
    verbosity: Verbosity,
    depth: Depth,
}

pub fn lay_out(record: &Record, verbosity: Verbosity, screen: Screen) -> Rendered {
    let sections = &section::sections(record);
    let outcome = outcome(record, sections);
    let at = |depth| {
        let report = Report { record, sections, verbosity, depth };
        let (mut body, mut ending) = (Page::new(screen), Page::new(screen));
        report.body(&mut body);
        report.ending(&mut ending, &outcome);
        Rendered { body: body.into_text(), ending: ending.into_text() }
    };
    if verbosity == Verbosity::Verbose {
        return at(Depth::Full);
    }
    let usual = at(Depth::Usual);
    // The shell's prompt takes a row too.
    let fits = screen.rows_of(&usual.body) + screen.rows_of(&usual.ending) < screen.rows;
    if fits { usual } else { at(Depth::Brief) }
}

/// One failure in full, as plain text for another report to hold.
pub fn describe(
    record: &Record,
    section: &Section<'_>,
    tally: &Tally<'_>,
    result: &CaseResult,
) -> String {
    let mut page = Page::new(Screen::ENDLESS);
    let failures = Failures { record, section, tally, depth: Depth::Usual };
    failures.evidence(&mut page, result);
    failures.warnings(&mut page);
    anstream::adapter::strip_str(&page.into_text()).to_string()
}

impl Report<'_> {
    fn body(&self, page: &mut Page) {
        let record = self.record;
        let is_quiet = self.verbosity == Verbosity::Quiet;
        if !is_quiet && record.command() != Command::Check {
            self.sections.iter().for_each(|section| self.problem(page, section));
        }
        for section in self.sections {
            for tally in &section.tallies {
                let is_unjudged = tally.results.iter().any(|result| result.verdict == Verdict::JE);
                if self.is_listed(tally) || is_unjudged || is_quiet {
                    Failures { record, section, tally, depth: self.depth }.draw(page, !is_quiet);
                }
            }
        }
        let changes = tables::changes(record);
        if !changes.rows.is_empty() {
            page.gap().put(BOLD, "Changed since the earlier results").end();
            self.cut_table(page, changes);
        }
        page.gap();
        if is_quiet {
            return;
        }
        if let Some(ranking) = Ranking::of(record, self.sections) {
            page.put(BOLD, "Ranking").end();
            page.wide_table(&ranking.table(), ranking::KEY_COLUMNS).gap();
            ranking.remarks().iter().for_each(|remark| _ = page.item(DIM, remark));
        }
        page.gap();
        for note in &record.notes {
            page.put(WARNING, "note: ").prose(6, PLAIN, note);
        }
    }

    /// A class has its ranking in place of a line for each solution.
    fn is_listed(&self, tally: &Tally<'_>) -> bool {
        ranking::person(tally).is_none() || self.verbosity == Verbosity::Verbose
    }

    fn ending(&self, page: &mut Page, outcome: &Outcome) {
        let record = self.record;
        if let Some(flag) = &outcome.guess {
            page.line(
                0,
                PLAIN,
                "The input format is a guess. To correct it, edit this and add it:",
            );
            flag.lines().for_each(|line| _ = page.pad(2).put(BOLD, line).end());
        }
        if self.verbosity != Verbosity::Quiet {
            outcome.caveats.iter().for_each(|caveat| _ = page.line(0, PLAIN, caveat));
        }
        let conclusion = record.bench().map(|it| &it.conclusion).filter(|text| !text.is_empty());
        conclusion.iter().for_each(|text| _ = page.line(0, BOLD, text));
        if conclusion.is_none() || !record.ok {
            page.line(0, style(outcome.tone).bold(), &outcome.line);
        }
    }

    fn problem(&self, page: &mut Page, section: &Section<'_>) {
        let mut listed = section.best_first();
        listed.retain(|tally| self.is_listed(tally));
        let remarks = section.remarks();
        if listed.is_empty() && remarks.is_empty() {
            return;
        }
        page.gap().put(BOLD, section.id).pad(2).line(2, DIM, section.title().unwrap_or_default());
        match self.record.bench() {
            Some(bench) => self.benchmark(page, bench),
            None => {
                let solutions = listed.iter().map(|&tally| (section, tally));
                page.table(&tables::verdicts(self.record, solutions));
            }
        }
        remarks.iter().for_each(|remark| _ = page.item(DIM, remark));
        let groups = scores::table(section, &listed);
        if !groups.rows.is_empty() {
            page.gap().wide_table(&groups, 1);
        }
        if self.verbosity == Verbosity::Verbose && self.record.command() == Command::Run {
            for tally in &section.tallies {
                page.gap().line(0, BOLD, &format!("{} {}", section.id, tally.solution));
                page.table(&tables::cases(&tally.results));
            }
        }
    }

    fn benchmark(&self, page: &mut Page, bench: &Bench) {
        let is_verbose = self.verbosity == Verbosity::Verbose;
        if is_verbose {
            page.table(&tables::bench::timings(bench)).gap();
        }
        let limit = self.record.solutions.iter().map(|it| it.limits.time_ms).reduce(f64::min);
        let height = match self.depth {
            Depth::Brief => 8,
            Depth::Usual => 11,
            Depth::Full => 18,
        };
        if plot::draw(page, bench, limit, height) {
            page.gap().table(&tables::bench::scaling(bench));
            let shown = if self.depth == Depth::Brief { FEW_CROSSINGS } else { usize::MAX };
            tables::bench::crossings(bench).take(shown).for_each(|it| _ = page.item(PLAIN, &it));
        } else if !is_verbose && bench.timings.len() <= MOST_TIMINGS {
            page.table(&tables::bench::timings(bench));
            return;
        } else {
            page.table(&tables::bench::worst_cases(bench));
        }
        if !is_verbose {
            let count = words::counted(bench.timings.len(), "timing");
            page.line(2, DIM, &format!("-v lists all {count}"));
        }
    }

    fn cut_table(&self, page: &mut Page, mut table: Table) {
        let count = table.rows.len();
        if self.verbosity != Verbosity::Verbose {
            table.rows.truncate(MOST_ROWS);
        }
        page.table(&table);
        if let hidden @ 1.. = count - table.rows.len() {
            page.line(2, DIM, &format!("and {} more; -v lists them", words::grouped(hidden)));
        }
    }
}
