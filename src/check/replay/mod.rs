//! Judges a puzzle's output by playing its moves. It is never compared with a stored answer.

mod evidence;
mod explain;
mod mistakes;
mod reading;
mod rules;
mod weakness;

pub use mistakes::hint_for_unclean_end;
pub use weakness::{hint_by_probing, hint_over_cases};

use crate::{
    model::{Finding, Verdict},
    puzzle::{Puzzle, Query},
};
use reading::{Reading, is_stray};
use rules::Fault;

pub fn check(puzzle: &Puzzle, queries: &[Query], output: &[u8], with_replay: bool) -> Finding {
    let as_printed = Reading::as_printed(puzzle, queries, output);
    let Err(strict) = as_printed.judge() else {
        let mut finding = Finding::default();
        finding.detail.replay = with_replay.then(|| evidence::sample(&as_printed)).flatten();
        return finding;
    };
    // Are the answers right once stray bytes, and then blank lines too, are overlooked?
    let mut squeezed = output.to_vec();
    // `1 2` is not 12.
    let is_split = |three: &[u8]| matches!(three, [b'0'..=b'9', b' ' | b'\t', b'0'..=b'9']);
    if !(puzzle.answers.is_only_length() && output.windows(3).any(is_split)) {
        squeezed.retain(|&byte| !is_stray(byte));
    }
    let tidied = Reading { layout: &puzzle.answers.squeezed(), output: &squeezed, ..as_printed };
    let packed = Reading { skips_blanks: true, ..tidied };
    let Err((tidied_failure, packed_failure)) =
        tidied.judge().or_else(|first| packed.judge().map_err(|second| (first, second)))
    else {
        return explain::presentation(&as_printed, &strict);
    };
    // The reading that gets furthest is the one that the solution meant.
    let (reading, failure) = if packed_failure.index > tidied_failure.index {
        (&packed, packed_failure)
    } else {
        (&tidied, tidied_failure)
    };
    let tells_the_same = strict.index == failure.index
        && strict.fault.cause() == failure.fault.cause()
        && !matches!(strict.fault, Fault::UnknownLetter { .. });
    let is_clean = strict.index == failure.index && squeezed.len() == output.len();
    let mut finding = match tells_the_same || is_clean || strict.index > failure.index {
        true => explain::wrong_answer(&as_printed, &strict),
        false => explain::wrong_answer(reading, &failure),
    };
    debug_assert_eq!(finding.verdict, Verdict::WA);
    (finding.hint, finding.detail.tentative_hint) = mistakes::hint(reading, &failure);
    finding.hint = finding.hint.or_else(|| weakness::hint_over_answers(reading));
    finding
}

#[cfg(test)]
mod hint_tests;
#[cfg(test)]
mod tests;
