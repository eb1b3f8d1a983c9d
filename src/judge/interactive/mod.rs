//! Runs a solution in conversation with an interactor.
//!
//! The harness relays between them. That gives the transcript, and it lets the harness learn
//! that one side has ended before the other can notice and fail because of it.

mod channel;
mod idle;

use std::time::Duration;

use anyhow::Result;

use super::verdict;
use crate::{
    check::{Input, Referee},
    exec::{self, Bounds, Invocation, Overrun, Stream, Usage},
    model::{Finding, Limits, Verdict, milliseconds, words},
    pool::Worker,
    problem::{Problem, Solution},
};
use channel::{Channel, Transcript};
use idle::{INTERACTOR, IdleClocks, SOLUTION, Stall};

const CHUNK_BYTES: usize = 16 << 10;

pub fn run(
    (problem, interactor): (&Problem, &Referee),
    (solution, limits): (&Solution, &Limits),
    input: &Input,
    (invocation, bounds): (&Invocation, Bounds),
    worker: &mut Worker,
) -> Result<(Usage, Finding)> {
    let program = solution.start()?.0;
    let (from_solution, solution_out, interactor_in) = Channel::new(b"< ")?;
    let (to_solution, interactor_out, solution_in) = Channel::new(b"> ")?;
    let (solution_errors, interactor_errors) = (exec::memory_file()?, exec::memory_file()?);
    let launchers = [
        worker.solution.ready(program.guard)?,
        worker.helper.ready(interactor.helper.program.guard)?,
    ];
    let scratch = launchers[INTERACTOR].scratch().to_owned();
    let call = interactor.prepare(input, input.answer.as_ref(), &scratch)?;
    let interactor_bounds = interactor.helper.bounds();
    let mut clocks = IdleClocks::new([bounds.idle, interactor_bounds.idle]);
    // A launcher sees only one side, so it cannot tell idling from waiting for the other.
    launchers[INTERACTOR].submit(
        &call,
        Bounds { idle: Duration::MAX, ..interactor_bounds },
        [Stream::from(interactor_in), interactor_out.into(), interactor_errors.try_clone()?.into()],
    )?;
    launchers[SOLUTION].submit(
        invocation,
        Bounds { idle: Duration::MAX, ..bounds },
        [Stream::from(solution_in), solution_out.into(), solution_errors.try_clone()?.into()],
    )?;

    // Each is in the place of the side that speaks on it.
    let mut channels = [from_solution, to_solution];
    let mut ended: [Option<Usage>; 2] = [None, None];
    let mut ruling = None;
    let mut interactor_failed_first = false;
    let mut transcript = Transcript::default();
    let mut buffer = vec![0; CHUNK_BYTES];
    let (mut usage, interactor_usage) = loop {
        if let [Some(solution), Some(interactor)] = ended {
            break (solution, interactor);
        }
        // When both end at once, the interactor's word on what the solution said comes first.
        let running: Vec<usize> =
            [INTERACTOR, SOLUTION].into_iter().filter(|&side| ended[side].is_none()).collect();
        let endings = running.iter().map(|&side| launchers[side].ending());
        let events: Vec<_> = endings.chain(channels.iter().flat_map(Channel::events)).collect();
        let happened = worker.cancel.wait(&events, Some(clocks.until_tick()))?;
        let idler = match happened.contains(&true) {
            true => clocks.talk(),
            false => {
                clocks.tick(&running, channels[SOLUTION].total, |side| launchers[side].activity())
            }
        };
        for (&side, has_ended) in running.iter().zip(happened) {
            let usage = match has_ended {
                true => launchers[side].wait(&worker.cancel)?,
                false if idler == Some(side) => {
                    Usage { overrun: Some(Overrun::Idle), ..launchers[side].stop(&worker.cancel)? }
                }
                false => continue,
            };
            ended[side] = Some(usage);
            if side == INTERACTOR {
                let finding = ruling.insert(interactor.ruling(
                    input,
                    &usage,
                    &interactor_errors,
                    &scratch,
                )?);
                // A solution that has closed its output is judged first by how it ends.
                interactor_failed_first = finding.verdict != Verdict::AC
                    && ended[SOLUTION].is_none()
                    && !channels[SOLUTION].has_hung_up();
            }
        }
        for (channel, speaker) in channels.iter_mut().zip(ended) {
            channel.pump(speaker.is_some(), &mut buffer, &mut transcript)?;
        }
        if ended[SOLUTION].is_none()
            && (interactor_failed_first || channels[SOLUTION].total > bounds.output_bytes)
        {
            ended[SOLUTION] = Some(launchers[SOLUTION].stop(&worker.cancel)?);
        }
        // Once the solution is over a limit, nothing that the interactor could say would count.
        let overrun = ended[SOLUTION].and_then(|usage| usage.overrun);
        if ended[INTERACTOR].is_none()
            && overrun
                .is_some_and(|overrun| overrun != Overrun::Idle || clocks.stall == Stall::Endless)
        {
            ended[INTERACTOR] = Some(launchers[INTERACTOR].stop(&worker.cancel)?);
        }
    };
    if channels[SOLUTION].total > bounds.output_bytes {
        usage.overrun = Some(Overrun::Output);
    }
    let ruling = ruling.unwrap_or_default();
    let was_idle = usage.overrun == Some(Overrun::Idle);
    let mut finding = match verdict::failure(&usage, limits, solution, &solution_errors)? {
        // A solution can pass a limit some time before it is stopped for it.
        Some(failure)
            if interactor_failed_first
                && (ruling.verdict == Verdict::JE || !failure.verdict.is_over_limit()) =>
        {
            ruling
        }
        // The solution was only waiting for an interactor that hangs.
        Some(_) if was_idle && interactor_usage.overrun.is_some() => ruling,
        Some(mut failure) => {
            if was_idle && clocks.stall == Stall::Deadlock && ruling.verdict != Verdict::AC {
                failure.message = failure.message.map(|idle| format!("deadlock: the solution and the interactor were each waiting for the other ({idle})"));
                failure.hint =
                    Some("a missing flush does this: flush stdout after every line".into());
            }
            if was_idle && clocks.stall == Stall::Endless {
                let wall = words::time(milliseconds(usage.wall));
                failure.message = Some(format!("stopped after {wall}, still sending queries"));
            }
            failure
        }
        None => interactor.conclude(ruling, problem.checker.as_ref(), input, &scratch, worker)?,
    };
    if finding.verdict != Verdict::AC {
        finding.detail.transcript = Some(transcript.text());
    }
    Ok((usage, verdict::with_stderr(finding, &solution_errors)?))
}
