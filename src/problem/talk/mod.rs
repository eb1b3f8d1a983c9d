//! Runs a program in conversation with an interactor.
//!
//! The harness relays between them. That gives the transcript, and it lets the harness learn
//! that one side has ended before the other can notice and fail because of it.

mod channel;
mod idle;

use std::{fs::File, path::PathBuf, time::Duration};

use anyhow::Result;

pub use idle::Stall;

use crate::{
    check::{Input, Referee},
    exec::{self, Bounds, Guard, Invocation, Overrun, Stream, Usage},
    model::{Finding, Verdict},
    pool::Worker,
};
use channel::{Channel, Transcript};
use idle::{INTERACTOR, IdleClocks, SOLUTION};

const CHUNK_BYTES: usize = 16 << 10;

/// A conversation that has ended.
pub struct Talk {
    pub usage: Usage,
    pub stderr: File,
    /// What the interactor made of it, and whether it ended with a failure before the program did.
    pub ruling: Finding,
    pub interactor_failed_first: bool,
    pub interactor_usage: Usage,
    /// The interactor's folder, until its launcher is used again.
    pub scratch: PathBuf,
    /// Why a side was stopped as idle, if one was.
    pub stall: Stall,
    pub transcript: Transcript,
}

pub fn talk(
    interactor: &Referee,
    guard: Guard,
    (invocation, bounds): (&Invocation, Bounds),
    input: &Input,
    worker: &mut Worker,
) -> Result<Talk> {
    let (from_solution, solution_out, interactor_in) = Channel::new(b"< ")?;
    let (to_solution, interactor_out, solution_in) = Channel::new(b"> ")?;
    let (solution_errors, interactor_errors) = (exec::memory_file()?, exec::memory_file()?);
    let launchers =
        [worker.solution.ready(guard)?, worker.helper.ready(interactor.helper.program.guard)?];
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
    Ok(Talk {
        usage,
        stderr: solution_errors,
        ruling: ruling.unwrap_or_default(),
        interactor_failed_first,
        interactor_usage,
        scratch,
        stall: clocks.stall,
        transcript,
    })
}
