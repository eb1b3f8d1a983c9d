//! JUnit XML: a suite for each solution, and a test for each case.

use std::{io::Write, time::Duration};

use anyhow::Result;
use quick_junit::{NonSuccessKind, Property, Report, TestCase, TestCaseStatus, TestSuite};

use super::{
    failures,
    outcome::outcome,
    ranking,
    scores::{self, Score},
    section::{self, Section},
    terminal,
};
use crate::model::{CaseResult, Record, Tally, Verdict, words};

/// XML 1.0 cannot hold most control characters, even escaped.
fn text(text: &str) -> String {
    words::printable(text.as_bytes())
}

fn failed(kind: NonSuccessKind, label: &str, message: &str, details: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(label).set_message(text(message)).set_description(text(details.trim_end()));
    status
}

fn test(class: &str, name: &str, status: TestCaseStatus) -> TestCase {
    let mut case = TestCase::new(text(name), status);
    case.set_classname(text(class));
    case
}

pub fn write(record: &Record, sink: &mut dyn Write) -> Result<()> {
    let sections = section::sections(record);
    let mut report = Report::new(format!("judge {}", record.command()));
    for section in &sections {
        report.add_test_suites(section.tallies.iter().map(|tally| suite(record, section, tally)));
    }
    let mut own = TestSuite::new("judge");
    for (number, error) in (1..).zip(&record.errors) {
        let first_line = error.lines().next().unwrap_or_default();
        let status = failed(NonSuccessKind::Error, "not judged", first_line, error);
        own.add_test_case(test("judge", &format!("broken problem {number}"), status));
    }
    let outcome = outcome(record, &sections);
    // An interruption, a missing shard, a slowdown or an unchecked answer must not look green.
    if !record.ok && report.failures + report.errors + own.errors == 0 {
        let status = failed(NonSuccessKind::Failure, "outcome", &outcome.line, &outcome.line);
        own.add_test_case(test("judge", "outcome", status));
    } else if record.is_doubtful_pass() {
        let mut status = TestCaseStatus::skipped();
        status.set_message(text(&outcome.line));
        own.add_test_case(test("judge", "outcome", status));
    }
    if let Some(flag) = &outcome.guess {
        own.add_property(Property::new("guessed format", text(flag)));
    }
    if own.tests > 0 || !own.properties.is_empty() {
        report.add_test_suite(own);
    }
    Ok(sink.write_all(report.to_string()?.as_bytes())?)
}

fn suite(record: &Record, section: &Section<'_>, tally: &Tally<'_>) -> TestSuite {
    let mut suite = TestSuite::new(text(&format!("{}/{}", tally.problem, tally.solution)));
    // Jenkins takes all before the last dot for a package, and the rest for a class.
    let class = [tally.problem, tally.solution].map(|name| name.replace('.', "_")).join(".");
    let facts = facts(section, tally);
    suite.add_properties(facts.iter().map(|(name, value)| Property::new(text(name), text(value))));
    if !facts.is_empty() {
        // Few CI systems show properties.
        let lines = facts.iter().map(|(name, value)| format!("{name}: {value}"));
        suite.set_system_out(text(&lines.collect::<Vec<_>>().join("\n")));
    }
    let (expected, command) = (tally.expected(), record.command().to_string());
    for result in &tally.results {
        let status = match expected.allows(result.verdict) && result.verdict != Verdict::JE {
            true => TestCaseStatus::success(),
            false => failure(result, &terminal::describe(record, section, tally, result)),
        };
        let mut case = test(&class, result.case.as_deref().unwrap_or(&command), status);
        let seconds = result.cpu_ms.unwrap_or(0.0).min(1e12) / 1000.0;
        case.set_time(Duration::try_from_secs_f64(seconds).unwrap_or_default());
        if let Some(stderr) = result.detail.as_ref().and_then(|detail| detail.stderr.as_ref()) {
            case.set_system_err(text(stderr));
        }
        if result.reused {
            case.add_property(Property::new("reused", "true"));
        }
        suite.add_test_case(case);
    }
    if let Some(message) = record.shortfall(tally) {
        let label = tally.verdict().to_string();
        let status = failed(NonSuccessKind::Failure, &label, &message, &message);
        suite.add_test_case(test(&class, "expected verdict", status));
    }
    suite
}

fn facts(section: &Section<'_>, tally: &Tally<'_>) -> Vec<(String, String)> {
    let Some(info) = tally.info else { return Vec::new() };
    let mut facts = Vec::new();
    facts.extend(ranking::person(tally).map(|person| ("person".to_owned(), person.to_owned())));
    facts.extend(Score::of(section, tally).map(|score| ("score".to_owned(), score.cell().text)));
    for (group, _, score) in scores::by_group(section, tally) {
        facts.push((format!("group {}", group.name), score.cell().text));
    }
    facts.extend(info.site.iter().map(|site| ("site".to_owned(), site.clone())));
    facts.extend(info.notes.iter().map(|note| ("note".to_owned(), note.clone())));
    facts
}

fn failure(result: &CaseResult, evidence: &str) -> TestCaseStatus {
    let verdict = result.verdict.to_string();
    let kind = match result.verdict {
        Verdict::JE => NonSuccessKind::Error,
        _ => NonSuccessKind::Failure,
    };
    let details = format!("{verdict}: {}\n{evidence}", result.message.as_deref().unwrap_or(""));
    failed(kind, &verdict, &format!("{verdict}: {}", failures::gist(result)), &details)
}
