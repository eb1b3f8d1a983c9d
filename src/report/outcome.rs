//! A record's outcome: one line that stands alone, and the small print that goes before it.

use super::{
    page::width,
    ranking::Ranking,
    scores::Score,
    section::{self, Section},
    table::Tone,
    tables,
};
use crate::model::{
    Body, Hunt, Proof, Record, Shard, Tally, Verdict,
    words::{self, counted, grouped},
};

const MOST_SHARDS_NAMED: usize = 8;
/// What can be said elsewhere joins the last line only while it fits on a small screen.
const SHORT_LINE: usize = 80;

pub struct Outcome {
    pub line: String,
    pub tone: Tone,
    /// What a reader must know so as not to take the line for more than it says.
    pub caveats: Vec<String>,
    /// The guessed format, as a flag to correct and paste.
    pub guess: Option<String>,
}

struct Writer<'a> {
    record: &'a Record,
    /// Each with its problem.
    solutions: Vec<(&'a Section<'a>, &'a Tally<'a>)>,
    failing: Vec<&'a Tally<'a>>,
    caveats: Vec<String>,
}

pub fn outcome(record: &Record, sections: &[Section<'_>]) -> Outcome {
    let solutions: Vec<_> = section::solutions(sections).collect();
    let tallies = solutions.iter().map(|&(_, tally)| tally);
    let failing = tallies.filter(|tally| !record.meets_expectation(tally)).collect();
    let mut writer = Writer { record, solutions, failing, caveats: Vec::new() };
    let mut tone = if record.ok { Tone::Good } else { Tone::Bad };
    let mut line = match (&record.body, Ranking::of(record, sections)) {
        _ if record.results.iter().any(|result| result.verdict == Verdict::JE) => {
            "The judging itself failed (JE), so there is no verdict to trust.".to_owned()
        }
        (Body::Check, _) => {
            let verdicts = record.results.iter().map(|result| result.verdict.to_string());
            verdicts.collect::<Vec<_>>().join(" ")
        }
        (Body::Run, Some(ranking)) => {
            tone = if ranking.is_final { Tone::Strong } else { Tone::Warning };
            class(&ranking, sections.len())
        }
        (Body::Run, None) => writer.run(),
        (Body::Stress(hunt), _) => writer.hunt(hunt, None),
        (Body::Verify(proof), _) => writer.hunt(&proof.hunt, Some(proof)),
        (Body::Bench(_), _) => writer.bench(),
    };
    let mut caveats = writer.caveats;
    match (&record.shards[..], record.missing_shards()) {
        (_, missing) if missing.is_empty() => {}
        ([only], _) if !record.is_merged || record.ok => {
            caveats.push(format!("This is shard {only}; `judge report` merges them."))
        }
        (_, missing) => line = format!("{}. Missing shards: {}.", bare(&line), named(&missing)),
    }
    if record.changes.as_ref().is_some_and(Vec::is_empty) {
        caveats.push("Nothing that could be compared has changed.".to_owned());
    }
    if !record.errors.is_empty() {
        let broken = format!("{} could not be judged.", counted(record.errors.len(), "problem"));
        line = if record.results.is_empty() { broken } else { format!("{broken} {line}") };
    }
    if record.interrupted {
        line = format!("Interrupted. {line}");
    }
    let hunt = record.hunt();
    if record.is_doubtful_pass() {
        tone = Tone::Warning;
    }
    let guess = match &record.input_format {
        Some(format) if hunt.is_some_and(|hunt| hunt.format_guessed) => Some(input_flag(format)),
        _ => None,
    };
    Outcome { line, tone, caveats, guess }
}

fn bare(sentence: &str) -> &str {
    sentence.trim_end_matches('.')
}

/// Always in single quotes, so that a correction needs no thought about the shell.
fn input_flag(format: &str) -> String {
    format!("--input '{}'", format.trim_end().replace('\'', r"'\''"))
}

fn class(ranking: &Ranking<'_>, problems: usize) -> String {
    let people = match ranking.standings.len() {
        1 => "1 person".to_owned(),
        count => format!("{} people", grouped(count)),
    };
    let judged = format!("{people} on {}", counted(problems, "problem"));
    if !ranking.is_final {
        return format!("{judged}: the ranking is not final, as some cases were not judged.");
    }
    let best = &ranking.standings[0];
    let leaders = match ranking.standings.iter().filter(|standing| standing.rank == 1).count() {
        1 => format!("{} is first", best.person),
        count => format!("{count} share first place"),
    };
    let [total, full] = [best.total, ranking.full_total].map(words::points);
    format!("{judged}: {leaders}, with {total} of {full} points.")
}

impl Writer<'_> {
    fn run(&self) -> String {
        let record = self.record;
        if let [(section, tally)] = self.solutions[..] {
            return self.one_solution(section, tally);
        }
        let mut runs = counted(record.results.len(), "run");
        if let reused @ 1.. = record.results.iter().filter(|result| result.reused).count() {
            runs += &format!(" ({} reused)", grouped(reused));
        }
        if !self.failing.is_empty() {
            self.failures()
        } else if !record.ok || !record.missing_shards().is_empty() {
            format!("No unexpected verdict in {runs}.")
        } else {
            let solutions = counted(self.solutions.len(), "solution");
            format!("Every verdict is as expected: {solutions}, {runs}.")
        }
    }

    /// Such as `my.cpp: WA, 8 of 19 passed`.
    fn one_solution(&self, section: &Section<'_>, tally: &Tally<'_>) -> String {
        let (run, reused) = (section::cases_run(tally), section::cases_reused(tally));
        let left_out = section.case_count(tally) - run;
        let verdict = tables::verdict(self.record, tally).text;
        let site = tally.info.and_then(|info| info.site.as_ref());
        let mut parts = vec![match (tally.verdict(), site) {
            (Verdict::AC, _) if run > 0 && left_out > 0 => "no failure so far".to_owned(),
            (Verdict::CE, Some(site)) if run > 0 => format!("{verdict} on {site}"),
            _ => verdict,
        }];
        if run > 0 {
            parts.push(format!("{} of {} passed", grouped(tally.passed()), grouped(run)));
            parts.extend((left_out > 0).then(|| format!("{} not run", grouped(left_out))));
            let cases = section.info.map_or(0, |info| info.cases + info.unanswered);
            let unchecked = cases.saturating_sub(run + left_out);
            parts.extend((unchecked > 0).then(|| format!("{} unchecked", grouped(unchecked))));
            parts.extend((reused > 0).then(|| format!("{} reused", grouped(reused))));
        }
        parts.extend(Score::of(section, tally).map(Score::phrase));
        format!("{}: {}", tally.solution, parts.join(", "))
    }

    fn failures(&self) -> String {
        if let [(_, tally)] = self.solutions[..] {
            return format!("{}: {}", tally.solution, tables::verdict(self.record, tally).text);
        }
        let line = format!(
            "{} of {} did not get the expected verdict",
            grouped(self.failing.len()),
            counted(self.solutions.len(), "solution")
        );
        let names = self.failing.iter().map(|it| format!("{} {}", it.solution, it.verdict()));
        let named = format!("{line}: {}", names.collect::<Vec<_>>().join(", "));
        if width(&named) <= SHORT_LINE { named } else { line + "." }
    }

    fn bench(&self) -> String {
        if !self.failing.is_empty() {
            self.failures()
        } else if self.record.changes.iter().flatten().any(|change| change.regression) {
            "Significantly slower than before.".to_owned()
        } else if self.record.has_unchecked_answers() {
            "No timed run failed, but not every output was checked.".to_owned()
        } else {
            "Every timed run was right.".to_owned()
        }
    }

    fn hunt(&mut self, hunt: &Hunt, proof: Option<&Proof>) -> String {
        let is_puzzle = self.record.problems.iter().any(|problem| problem.puzzle.is_some());
        let unit = if is_puzzle { "query" } else { "input" };
        let checked = counted(hunt.checked, unit);
        let seed = hunt.seed.map(|seed| format!(" (seed {seed})")).unwrap_or_default();
        let found = hunt.counterexamples().count();
        if found == 0 && self.failing.iter().any(|tally| tally.verdict() != Verdict::AC) {
            return self.failures();
        }
        if hunt.answers_unchecked {
            let caveat = "There is no reference, so only crashes and limits were looked for.";
            self.caveats.push(caveat.to_owned());
        }
        let only = match self.solutions[..] {
            [(_, tally)] => Some(tally),
            _ => None,
        };
        let name = only.map(|tally| format!("{}: ", tally.solution)).unwrap_or_default();
        let is_guessed = hunt.counterexamples().any(|found| found.guessed);
        match (only, proof) {
            (Some(tally), _) if found > 0 => {
                let verdict = tables::verdict(self.record, tally).text;
                match is_guessed {
                    true => format!("{name}{verdict} on a guessed input, after {checked}{seed}."),
                    false => {
                        format!("{name}{verdict}. Found a counterexample after {checked}{seed}.")
                    }
                }
            }
            (None, _) if found > 0 => format!(
                "Found a {}counterexample for {found} of {} after {checked}{seed}.",
                if is_guessed { "guessed " } else { "" },
                counted(self.solutions.len(), "solution")
            ),
            _ if hunt.answers_unchecked => {
                format!("{name}No crash in {checked}, but the answers went unchecked{seed}.")
            }
            (_, Some(proof)) if proof.complete && proof.ruled_out > 0 => format!(
                "{name}Proof complete: right on {}; the validator ruled out {}.",
                counted(hunt.checked.saturating_sub(proof.ruled_out), "valid input"),
                grouped(proof.ruled_out)
            ),
            (_, Some(proof)) if proof.complete => {
                let covers = &proof.covers;
                let count =
                    if covers.contains(&checked) { String::new() } else { format!(" ({checked})") };
                let line = format!("{name}Proof complete: right on {covers}{count}.");
                if width(&line) <= SHORT_LINE {
                    return line;
                }
                self.caveats.push(format!("The proof covers {}.", proof.covers));
                format!("{name}Proof complete: right on all {checked}.")
            }
            (_, Some(proof)) => {
                if !proof.covers.is_empty() {
                    self.caveats.push(format!("The whole proof covers {}.", proof.covers));
                }
                let whole = counted(proof.states, unit);
                let done = grouped(hunt.checked);
                format!("{name}No failure in {done} of {whole}; the proof is not complete.")
            }
            (_, None) if self.record.ok && self.solutions.is_empty() => {
                "The cases already catch every solution that is expected to fail.".to_owned()
            }
            (_, None) => {
                let source = if hunt.format_guessed { " of a guessed format" } else { "" };
                let hope = if self.failing.is_empty() { "" } else { ", though one is expected" };
                let unchecked = match hunt.unanswered {
                    0 => String::new(),
                    count => format!(", {} of them unchecked", grouped(count)),
                };
                format!("{name}No counterexample in {checked}{source}{unchecked}{hope}{seed}.")
            }
        }
    }
}

fn named(shards: &[Shard]) -> String {
    let mut names: Vec<String> =
        shards.iter().take(MOST_SHARDS_NAMED).map(Shard::to_string).collect();
    if let more @ 1.. = shards.len() - names.len() {
        names.push(format!("and {more} more"));
    }
    names.join(", ")
}
