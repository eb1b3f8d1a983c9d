//! Each way in which a solution failed, with the answers to the next questions.

use super::{Depth, diff, replay};
use crate::{
    model::{CaseResult, Command, Counterexample, Excerpt, Record, Tally, Verdict, words},
    report::{
        failures,
        page::{BAD, BOLD, DIM, FIELD_INDENT, PLAIN, Page, WARNING, style},
        section::{Section, source_fault},
        table::Tone,
    },
};

const CASES_NAMED: usize = 4;
const KINDS_MENTIONED: usize = 3;
const INPUT_LINES: usize = 10;
/// A counterexample that was not saved can be had only from here.
const UNSAVED_INPUT_LINES: usize = 200;
/// On a full screen: the end of stderr, and the first warnings.
const FEW_LINES: usize = 4;

/// One solution's failures.
pub struct Failures<'a> {
    pub record: &'a Record,
    pub section: &'a Section<'a>,
    pub tally: &'a Tally<'a>,
    pub depth: Depth,
}

impl Failures<'_> {
    pub fn draw(&self, page: &mut Page, shows_passes: bool) {
        let results =
            |kind: Vec<usize>| Vec::from_iter(kind.iter().map(|&at| self.tally.results[at]));
        let kinds =
            Vec::from_iter(failures::kinds(self.record, self.tally).into_iter().map(results));
        let explained = match self.depth {
            // A site's refusal has no evidence, and must not push out a case's.
            Depth::Brief => 1 + usize::from(kinds.first().is_some_and(|it| it[0].case.is_none())),
            Depth::Usual => 2,
            Depth::Full => kinds.len(),
        };
        let headed =
            if self.depth == Depth::Brief { explained.min(kinds.len()) } else { kinds.len() };
        for (number, kind) in kinds[..headed].iter().enumerate() {
            self.heading(page.gap(), kind[0]).end();
            if let Some(message) = &kind[0].message {
                page.prose(2, PLAIN, message);
            }
            if number < explained {
                self.evidence(page, kind[0]);
            } else {
                crash(page, kind[0]);
            }
            if kind[0].verdict != Verdict::CE
                && kinds[..number].iter().all(|earlier| earlier[0].verdict == Verdict::CE)
            {
                self.warnings(page);
            }
            others(page, &kind[1..]);
            self.rerun(page, kind[0]);
        }
        self.mention(page, &kinds[headed..]);
        if let Some(shortfall) = self.record.shortfall(self.tally) {
            let Tally { solution, problem, .. } = self.tally;
            page.gap().line(0, BAD, &format!("{solution} on {problem}: {shortfall}"));
        }
        if shows_passes
            && self.is_one_case()
            && let Some(result) = self.tally.results.iter().find(|result| result.case.is_some())
            && self.tally.expected().allows(result.verdict)
            && let Some(stderr) = result.detail.as_ref().and_then(|it| it.stderr.as_ref())
        {
            self.heading(page.gap(), result).end().listing("stderr", PLAIN, stderr);
        }
    }

    /// Whoever runs one case is debugging it, and wants all that it printed.
    fn is_one_case(&self) -> bool {
        self.record.command() == Command::Run
            && self.record.problems.len() == 1
            && self.section.case_count(self.tally) == 1
    }

    fn heading<'p>(&self, page: &'p mut Page, result: &CaseResult) -> &'p mut Page {
        let label =
            source_fault(self.tally).map_or_else(|| result.verdict.to_string(), str::to_owned);
        page.put(style(Tone::of(result.verdict)).bold(), label).pad(2);
        page.put(BOLD, self.tally.solution).pad(1).flow(4, DIM, "on ");
        page.flow(4, PLAIN, self.tally.problem);
        if let Some(case) = &result.case {
            page.put(DIM, ", ").flow(4, DIM, "case ").flow(4, PLAIN, case);
        }
        page
    }

    /// Further kinds of failure, in a line or two each.
    fn mention(&self, page: &mut Page, kinds: &[Vec<&CaseResult>]) {
        if !kinds.is_empty() {
            page.gap();
        }
        for kind in kinds.iter().take(KINDS_MENTIONED) {
            self.heading(page, kind[0]);
            if kind.len() > 1 {
                page.pad(1).flow(4, DIM, format!("and {} more", words::grouped(kind.len() - 1)));
            }
            page.put(DIM, ": ").line(4, PLAIN, failures::gist(kind[0]).trim_start());
            crash(page, kind[0]);
        }
        if let hidden @ 1.. = kinds.len().saturating_sub(KINDS_MENTIONED) {
            let count = words::counted(hidden, "more kind");
            page.line(0, DIM, &format!("and {count} of failure; -v shows them"));
        }
    }

    /// All that the record holds about one run, but for its message.
    pub fn evidence(&self, page: &mut Page, result: &CaseResult) {
        let detail = result.detail.as_deref().cloned().unwrap_or_default();
        let found = failures::counterexample(self.record, self.tally);
        crash(page, result);
        // An input that was not saved can be had only from here.
        let may_clip = self.depth == Depth::Brief && found.is_none_or(|found| found.path.is_some());
        match (found, &detail.input) {
            (Some(found), Some(part)) if is_cut(found) => {
                add_excerpt(page, "input", part, may_clip)
            }
            (Some(found), _) => add_excerpt(page, "input", &start_of(found), may_clip),
            (None, Some(part)) => add_excerpt(page, "input", part, may_clip),
            (None, None) => {}
        }
        if let Some(played) = &detail.replay {
            if let Some(puzzle) = self.section.puzzle()
                && result.verdict != Verdict::PE
            {
                replay::boards(page, played, puzzle);
            }
            replay::output(page, played);
        }
        detail.diff.iter().for_each(|lines| diff::draw(page, lines));
        detail
            .output
            .iter()
            .for_each(|part| add_excerpt(page, "output", part, self.depth == Depth::Brief));
        if let Some(transcript) = detail.transcript.filter(|text| !text.is_empty()) {
            page.listing("talk", PLAIN, &transcript);
        }
        detail.stderr.iter().for_each(|text| self.stderr(page, text));
        result.hint.iter().for_each(|hint| _ = page.field("hint", WARNING, hint));
        found.iter().for_each(|found| whereabouts(page, found, result));
    }

    fn stderr(&self, page: &mut Page, text: &str) {
        let lines: Vec<&str> = text.lines().collect();
        let hidden = lines.len().saturating_sub(FEW_LINES);
        if self.depth == Depth::Brief && hidden > 1 && !self.is_one_case() {
            page.field("stderr", DIM, &format!("({hidden} earlier lines; -v shows them)"));
            page.listing("", DIM, &lines[hidden..].join("\n"));
        } else {
            page.listing("stderr", DIM, text);
        }
    }

    pub fn warnings(&self, page: &mut Page) {
        let warnings = self.tally.info.map_or(&[][..], |info| &info.warnings);
        let shown = match self.depth {
            Depth::Brief => FEW_LINES / 2,
            Depth::Usual => FEW_LINES,
            Depth::Full => warnings.len(),
        };
        warnings.iter().take(shown).for_each(|text| _ = page.field("warning", WARNING, text));
        if let hidden @ 1.. = warnings.len().saturating_sub(shown) {
            page.field("", DIM, &format!("and {hidden} more; -v shows them"));
        }
    }

    fn rerun(&self, page: &mut Page, result: &CaseResult) {
        if let Some((info, case)) = self.tally.info.zip(result.case.as_ref())
            && failures::can_rerun(self.record, self.tally)
        {
            let glue = if case.starts_with('-') { '=' } else { ' ' };
            let command = format!("{} --case{glue}{}", info.rerun, words::shell_word(case));
            page.listing("rerun", PLAIN, &command);
        }
    }
}

/// The line of a crash is worth its room on any screen.
fn crash(page: &mut Page, result: &CaseResult) {
    if let Some(line) = result.detail.as_ref().and_then(|detail| detail.crash.as_ref()) {
        page.field("crash", BOLD, line);
    }
}

fn others(page: &mut Page, others: &[&CaseResult]) {
    if others.is_empty() {
        return;
    }
    let named = others.iter().take(CASES_NAMED).filter_map(|other| other.case.as_deref());
    let names: Vec<&str> = named.chain((others.len() > CASES_NAMED).then_some("…")).collect();
    let count = words::counted(others.len(), "more case");
    page.field("also", PLAIN, &format!("{count} in the same way: {}", names.join(", ")));
}

fn add_excerpt(page: &mut Page, label: &str, part: &Excerpt, may_clip: bool) {
    if part.text.trim().is_empty() && part.total_lines <= 1 {
        page.field(label, DIM, "(empty)");
        return;
    }
    let room = if may_clip { page.columns().saturating_sub(FIELD_INDENT + 1) } else { usize::MAX };
    let lines = part.text.trim_end_matches('\n').split('\n');
    let lines = Vec::from_iter(lines.map(|line| words::head(line.as_bytes(), room)));
    page.listing(label, PLAIN, &lines.join("\n"));
    if let Some(extent) = failures::extent(part) {
        page.line(FIELD_INDENT, DIM, &format!("({extent})"));
    }
}

fn lines_shown(found: &Counterexample) -> usize {
    if found.path.is_some() { INPUT_LINES } else { UNSAVED_INPUT_LINES }
}

fn is_cut(found: &Counterexample) -> bool {
    words::lines(found.input.as_bytes()).nth(lines_shown(found)).is_some()
}

fn start_of(found: &Counterexample) -> Excerpt {
    let lines = words::lines(found.input.as_bytes());
    let text = words::clipped_lines(lines.clone().take(lines_shown(found)));
    Excerpt { text, first_line: 1, total_lines: lines.count() }
}

fn whereabouts(page: &mut Page, found: &Counterexample, result: &CaseResult) {
    for (label, caveat) in failures::doubts(found) {
        page.field(label, WARNING, &caveat);
    }
    match (&found.path, &result.case) {
        (Some(path), _) => _ = page.listing("saved", PLAIN, path),
        (None, Some(case)) if !found.guessed => {
            page.field("saved", PLAIN, &format!("it is the case {case} already"));
        }
        _ => {}
    }
}
