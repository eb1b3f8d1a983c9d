//! Sorts a solution's failures into kinds, and says what every report says about one.

use indexmap::IndexMap;

use crate::model::{CaseResult, Counterexample, Excerpt, Record, Tally, Verdict, words};

/// The failures to explain, by their cause, as places in the tally's results. The most telling
/// case leads each kind. A counterexample is explained even where it was hoped for.
pub fn kinds(record: &Record, tally: &Tally<'_>) -> Vec<Vec<usize>> {
    let (expected, is_found) = (tally.expected(), counterexample(record, tally).is_some());
    let failed = tally.results.iter().copied().enumerate().filter(|(_, result)| {
        !expected.allows(result.verdict) || (is_found && result.verdict != Verdict::AC)
    });
    let has_firm_hint = |result: &CaseResult| {
        result.hint.is_some() && !result.detail.as_ref().is_some_and(|it| it.tentative_hint)
    };
    let is_firm_mistake =
        |result: &CaseResult| result.verdict == Verdict::WA && has_firm_hint(result);
    let firm_hint = failed.clone().find(|(_, result)| is_firm_mistake(result));
    let firm_hint = firm_hint.and_then(|(_, result)| result.hint.as_ref());
    let mut kinds: IndexMap<_, Vec<usize>> = IndexMap::new();
    for (place, result) in failed {
        let cause = match (result.verdict, &result.hint) {
            (Verdict::WA, Some(hint)) if has_firm_hint(result) => Some(hint),
            (Verdict::WA, Some(hint)) => firm_hint.or(Some(hint)),
            _ => result.detail.as_ref().and_then(|detail| detail.cause.as_ref()),
        };
        kinds.entry((result.verdict, cause)).or_default().push(place);
    }
    for kind in kinds.values_mut() {
        let has_crash =
            |result: &CaseResult| result.detail.as_ref().is_some_and(|it| it.crash.is_some());
        let is_telling =
            |&place: &usize| has_firm_hint(tally.results[place]) || has_crash(tally.results[place]);
        let leader = kind.iter().position(is_telling).unwrap_or(0);
        kind[..=leader].rotate_right(1);
    }
    kinds.into_values().collect()
}

pub fn counterexample<'a>(record: &'a Record, tally: &Tally<'_>) -> Option<&'a Counterexample> {
    record.hunt()?.counterexample_of(tally.solution)
}

/// The line of a message that sums it up. A compiler opens with where it was, not what is wrong.
pub fn gist(result: &CaseResult) -> &str {
    let mut lines = result.message.as_deref().unwrap_or_default().lines();
    let first = lines.clone().next().unwrap_or_default();
    let is_error = |line: &&str| {
        let line = line.to_lowercase();
        ["error:", "error[", "undefined reference"].iter().any(|mark| line.contains(mark))
    };
    match result.verdict {
        Verdict::CE => lines.find(is_error).unwrap_or(first),
        _ => first,
    }
}

/// Whether `--case` can name the solution's inputs. A benchmark's and a guessed one are not kept.
pub fn can_rerun(record: &Record, tally: &Tally<'_>) -> bool {
    let is_unsaved = |found: &Counterexample| found.guessed && found.path.is_none();
    record.bench().is_none()
        && !counterexample(record, tally).is_some_and(is_unsaved)
        && tally.info.is_some_and(|info| !info.rerun.is_empty())
}

/// Why a counterexample may be less than it seems, each reason under a label.
pub fn doubts(found: &Counterexample) -> impl Iterator<Item = (&'static str, String)> {
    const FLAKY: &str = "the failure did not repeat, so the input is whole; look for \
        uninitialised memory, time or randomness";
    const GUESSED: &str = "only a guessed format says that this input is valid, so it is not \
        saved; check it against the statement";
    let generated = found.generated_path.as_ref().map(|path| {
        ("saved", format!("the smallest failing input that the generator itself made is `{path}`"))
    });
    let flaky = found.flaky.then(|| ("flaky", FLAKY.to_owned()));
    flaky.into_iter().chain(found.guessed.then(|| ("guessed", GUESSED.to_owned()))).chain(generated)
}

/// `lines 3–7 of 100`, unless the excerpt has them all.
pub fn extent(part: &Excerpt) -> Option<String> {
    let count = part.text.lines().count().max(1);
    let [first, last, total] =
        [part.first_line, part.first_line.saturating_add(count - 1), part.total_lines]
            .map(words::grouped);
    match count {
        _ if count >= part.total_lines => None,
        1 => Some(format!("line {first} of {total}")),
        _ => Some(format!("lines {first}–{last} of {total}")),
    }
}
