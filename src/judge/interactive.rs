//! The verdict on a conversation with an interactor.

use anyhow::Result;

use super::{Trial, verdict};
use crate::{
    check::Referee,
    exec::Overrun,
    model::{Finding, Verdict, milliseconds, words},
    pool::Worker,
    problem::{Stall, Talk},
};

pub fn finding(
    trial: &Trial<'_>,
    interactor: &Referee,
    talk: Talk,
    worker: &mut Worker,
) -> Result<Finding> {
    let Talk { usage, stderr, ruling, stall, transcript, .. } = talk;
    let was_idle = usage.overrun == Some(Overrun::Idle);
    let mut finding = match verdict::failure(&usage, &trial.limits, trial.solution, &stderr)? {
        // A solution can pass a limit some time before it is stopped for it.
        Some(failure)
            if talk.interactor_failed_first
                && (ruling.verdict == Verdict::JE || !failure.verdict.is_over_limit()) =>
        {
            ruling
        }
        // The solution was only waiting for an interactor that hangs.
        Some(_) if was_idle && talk.interactor_usage.overrun.is_some() => ruling,
        Some(mut failure) => {
            let is_mid_line = transcript.ends_in_mid_line();
            if was_idle
                && stall == Stall::Deadlock
                && (ruling.verdict != Verdict::AC || is_mid_line)
            {
                let waiting = "the solution and the interactor were each waiting for the other";
                failure.message =
                    failure.message.map(|idle| format!("deadlock: {waiting} ({idle})"));
                let hint = match is_mid_line {
                    true => "the last line of the talk has no line break; end every line with one",
                    false => "a missing flush does this: flush stdout after every line",
                };
                failure.hint = Some(hint.to_owned());
            }
            if was_idle && stall == Stall::Endless {
                let wall = words::time(milliseconds(usage.wall));
                failure.message = Some(format!("stopped after {wall}, still sending queries"));
            }
            failure
        }
        None if trial.checks_output => {
            let checker = trial.problem.checker.as_ref();
            interactor.conclude(ruling, checker, trial.input, &talk.scratch, worker)?
        }
        None => ruling,
    };
    if finding.verdict != Verdict::AC {
        finding.detail.transcript = Some(transcript.text());
    }
    verdict::with_stderr(finding, &stderr)
}
