//! Answers the next question after a failure: on which part of the input, and at which line.
//! It makes further runs, but changes neither the verdict nor the times.

use std::{
    ops::Range,
    time::{Duration, Instant},
};

use anyhow::Result;

use super::{
    Trial,
    excerpt::{MOST_LINES, excerpt},
    growth_hint,
};
use crate::{
    check::Input,
    harness::Harness,
    model::{CaseResult, Diff, Excerpt, Verdict},
    pool::Worker,
    problem::{Feed, Solution},
    space::{Declared, Origin, Queries, Space},
};

/// The search for the failing test gives up after this long.
const NARROWING_TIME: Duration = Duration::from_secs(2);
const LARGEST_GUESSED_INPUT: u64 = 4 << 20;

/// Adds the start of the input, unless a replay shows the board.
pub fn add_input(input: &Input, result: &mut CaseResult) -> Result<()> {
    let detail = result.detail.get_or_insert_default();
    if detail.replay.is_none() {
        detail.input = Some(excerpt(input.text.open()?, 0..usize::MAX)?);
    }
    Ok(())
}

pub fn explain(
    harness: &Harness<'_>,
    trial: Trial<'_>,
    result: &mut CaseResult,
    worker: &mut Worker,
) -> Result<()> {
    if result.verdict == Verdict::TLE && result.hint.is_none() {
        result.hint = growth_hint(trial, worker)?;
    }
    add_crash_line(harness, trial, result, worker)?;
    add_failing_test(harness, trial, result, worker)
}

/// Runs a crash again in a checking build, for the languages that have one.
pub fn add_crash_line(
    harness: &Harness<'_>,
    trial: Trial<'_>,
    result: &mut CaseResult,
    worker: &mut Worker,
) -> Result<()> {
    let Trial { problem, solution, input, .. } = trial;
    let language = harness.builder.languages.named(&solution.info.language);
    if result.verdict != Verdict::RE
        || harness.settings.sanitize
        || !language.is_ok_and(|language| language.sanitize.is_some())
    {
        return Ok(());
    }
    let checking =
        Solution::build_with(harness, problem, &solution.source, &worker.cancel, |options| {
            options.sanitize = true
        })?;
    if checking.program.is_some() {
        let trial = Trial { checks_output: false, ..Trial::new(problem, &checking, input) };
        let again = worker.fresh(|worker| trial.attempt(worker))?;
        result.detail.get_or_insert_default().crash = again.detail.and_then(|detail| detail.crash);
    }
    Ok(())
}

/// Narrows an input of many tests to the one that fails.
fn add_failing_test(
    harness: &Harness<'_>,
    trial: Trial<'_>,
    result: &mut CaseResult,
    worker: &mut Worker,
) -> Result<()> {
    let Trial { problem, input, .. } = trial;
    let Some(shown) = result.detail.as_ref().and_then(|detail| detail.input.as_ref()) else {
        return Ok(());
    };
    if !matches!(result.verdict, Verdict::WA | Verdict::RE)
        || matches!(problem.feed, Feed::Interactor(_))
    {
        return Ok(());
    }
    // A wrong guess costs only the choice of the lines that are shown.
    let needs_guess = problem.space.origin() == Origin::Unknown
        && shown.total_lines > MOST_LINES
        && input.text.size() <= LARGEST_GUESSED_INPUT;
    let guess = if needs_guess { Declared::guessed(&[input.text.read()?]).ok() } else { None };
    let space = guess.as_ref().map_or(&*problem.space, |guess| guess as &dyn Space);
    let diff = result.detail.as_ref().and_then(|detail| detail.diff.clone());
    let wrong_line = diff.as_ref().map(|diff| diff.first_lines[1] + right_lines(diff));
    let Some(tests) = space.split(input).filter(|tests| tests.count() > 1) else {
        if let Some(lines) = lines_in_step(input, shown, wrong_line)? {
            result.detail.get_or_insert_default().input = Some(excerpt(input.text.open()?, lines)?);
        }
        return Ok(());
    };

    let needs_answers = result.verdict == Verdict::WA && wrong_line.is_none();
    let reference = if needs_answers { problem.reference(harness)? } else { None };
    if needs_answers && reference.is_none() && input.answer.is_some() {
        return Ok(());
    }
    let mut probe = |mut input: Input| -> Result<Option<(Verdict, Excerpt)>> {
        if let Some(reference) = &reference {
            let Ok(answered) = reference.try_answer(&input, trial.limits.time_ms, worker)? else {
                return Ok(None);
            };
            input.answer = Some(answered.text);
        }
        let probe =
            Trial { input: &input, checks_output: needs_answers, with_output: true, ..trial };
        let again = probe.attempt(worker)?;
        Ok(Some((again.verdict, again.detail.and_then(|it| it.output).unwrap_or_default())))
    };
    let reaches = |(verdict, output): (Verdict, Excerpt)| {
        wrong_line.map_or(verdict == result.verdict, |line| output.total_lines >= line)
    };
    let Some(index) = first_failing(&*tests, |input| Ok(probe(input)?.map(reaches)))? else {
        return Ok(());
    };
    if index > 0
        && let Some(alone) = tests.part(index..index + 1)
        && let Some((Verdict::AC, output)) = probe(alone)?
        && diff.is_none_or(|diff| is_mended(&diff, &output))
    {
        let hint =
            "this test is right when it runs alone, so an earlier test leaves something behind";
        result.hint.get_or_insert_with(|| hint.to_owned());
    }
    let place = format!("test {} of {}", index + 1, tests.count());
    result.message = result.message.take().map(|message| format!("{place}: {message}"));
    result.query = Some(index + 1);
    result.detail.get_or_insert_default().input =
        Some(excerpt(input.text.open()?, tests.lines(index))?);
    Ok(())
}

/// The lines of a long input that belong to the wrong line of the output, where the input ends
/// with a query for each line of the answer, or has the same number of lines for each.
fn lines_in_step(
    input: &Input,
    start: &Excerpt,
    wrong_line: Option<usize>,
) -> Result<Option<Range<usize>>> {
    let (Some(answer), Some(wrong_line)) = (&input.answer, wrong_line) else { return Ok(None) };
    let answers = excerpt(answer.open()?, 0..0)?.total_lines;
    if start.total_lines < answers.max(MOST_LINES + 1) || !(2..=answers).contains(&wrong_line) {
        return Ok(None);
    }
    let (count, first_line) = (answers.to_string(), start.text.lines().next().unwrap_or_default());
    let queries = start.total_lines - answers;
    let before_queries = excerpt(input.text.open()?, queries.saturating_sub(1)..queries)?.text;
    let heading = if first_line == count {
        1
    } else if first_line.split_whitespace().any(|word| word == count) || before_queries == count {
        queries
    } else {
        0
    };
    let (lines, each) = (start.total_lines - heading, (start.total_lines - heading) / answers);
    let first = heading + (wrong_line - 1) * each;
    Ok(lines.is_multiple_of(answers).then_some(first..first + each))
}

/// The last test of the shortest beginning that reaches the failure. None if that cannot be told.
fn first_failing(
    tests: &dyn Queries,
    mut reaches: impl FnMut(Input) -> Result<Option<bool>>,
) -> Result<Option<usize>> {
    let (begun, mut passing, mut failing) = (Instant::now(), 0, tests.count() + 1);
    while failing - passing > 1 {
        let middle = (passing + failing) / 2;
        let input = if begun.elapsed() < NARROWING_TIME { tests.part(0..middle) } else { None };
        match input.map(&mut reaches).transpose()?.flatten() {
            Some(true) => failing = middle,
            Some(false) => passing = middle,
            None => return Ok(None),
        }
    }
    Ok((passing < tests.count()).then_some(passing))
}

/// How many lines at the start of a diff agree.
fn right_lines(diff: &Diff) -> usize {
    let pairs = diff.expected.iter().zip(&diff.actual);
    pairs.take_while(|(right, found)| right.trim_end() == found.trim_end()).count()
}

/// Whether a whole output has the right line of a diff, and not the wrong one.
fn is_mended(diff: &Diff, output: &Excerpt) -> bool {
    let has = |lines: &[String]| {
        let line = lines.get(right_lines(diff));
        line.is_some_and(|line| output.text.lines().any(|own| own == line.trim_end()))
    };
    output.total_lines <= MOST_LINES && has(&diff.expected) && !has(&diff.actual)
}
