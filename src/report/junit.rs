//! JUnit XML: a suite for each solution, and a test for each case.

use std::{io::Write, time::Duration};

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::outcome::outcome;
use crate::model::{CaseResult, Record, Verdict, words};

/// XML 1.0 cannot hold most control characters, even escaped.
fn text(text: &str) -> String {
    words::printable(text.as_bytes())
}

fn failed(kind: NonSuccessKind, label: &str, message: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status
        .set_type(label)
        .set_message(text(message.lines().next().unwrap_or(label)))
        .set_description(text(message));
    status
}

pub fn write(record: &Record, sink: &mut dyn Write) -> Result<()> {
    let mut report = Report::new(format!("judge {}", record.command()));
    let mut any_failed = false;
    for tally in record.tallies() {
        let name = text(&format!("{}/{}", tally.problem, tally.solution));
        let expected = tally.expected();
        let mut suite = TestSuite::new(&name);
        for result in &tally.results {
            let kind = if result.verdict == Verdict::JE {
                NonSuccessKind::Error
            } else {
                NonSuccessKind::Failure
            };
            let status = match expected.allows(result.verdict) && result.verdict != Verdict::JE {
                true => TestCaseStatus::success(),
                false => failed(kind, &result.verdict.to_string(), &description(result)),
            };
            let mut case = TestCase::new(
                text(result.case.as_deref().unwrap_or(&record.command().to_string())),
                status,
            );
            case.set_classname(&name).set_time(
                Duration::try_from_secs_f64(result.cpu_ms.unwrap_or(0.0).min(1e12) / 1000.0)
                    .unwrap_or_default(),
            );
            if let Some(stderr) = result.detail.as_ref().and_then(|detail| detail.stderr.as_ref()) {
                case.set_system_err(text(stderr));
            }
            suite.add_test_case(case);
        }
        if record.escaped_failure(&tally) {
            let status = failed(
                NonSuccessKind::Failure,
                "AC",
                &format!("passed every case, but {expected} is expected"),
            );
            let mut case = TestCase::new("expected verdict", status);
            case.set_classname(&name);
            suite.add_test_case(case);
        }
        any_failed |= !record.meets_expectation(&tally);
        report.add_test_suite(suite);
    }
    // An interruption, a missing shard or a slowdown must not look green.
    if !record.ok && !any_failed {
        let mut case =
            TestCase::new("outcome", failed(NonSuccessKind::Failure, "outcome", &outcome(record)));
        case.set_classname("judge");
        let mut suite = TestSuite::new("judge");
        suite.add_test_case(case);
        report.add_test_suite(suite);
    }
    Ok(sink.write_all(report.to_string()?.as_bytes())?)
}

fn description(result: &CaseResult) -> String {
    let mut lines =
        vec![format!("{}: {}", result.verdict, result.message.as_deref().unwrap_or_default())];
    lines.extend(result.hint.as_ref().map(|hint| format!("hint: {hint}")));
    if let Some(detail) = &result.detail {
        lines.extend(detail.replay.iter().map(|replay| {
            format!(
                "start: {}\ntarget: {}\noutput: {}",
                replay.start,
                replay.target,
                replay.output.concat()
            )
        }));
        lines.extend(detail.diff.iter().map(|diff| {
            format!("answer:\n{}\noutput:\n{}", diff.expected.concat(), diff.actual.concat())
        }));
        lines.extend(detail.transcript.clone());
    }
    lines.join("\n")
}
