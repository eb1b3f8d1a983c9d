//! Runs a solution in conversation with an interactor.
//!
//! The harness relays between them. That gives the transcript, and it lets the harness learn
//! that one side has ended before the other can notice and fail because of it.

use std::{
    collections::VecDeque,
    fs::File,
    io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write},
    os::fd::AsFd,
    time::{Duration, Instant},
};

use anyhow::Result;
use rustix::event::PollFlags;

use super::verdict;
use crate::{
    check::{self, Input, Referee},
    exec::{self, Bounds, Invocation, Overrun, Usage},
    model::{Finding, Limits, Verdict, words},
    pool::Worker,
    problem::{Problem, Solution},
};

/// A side that closes its output is usually exiting. The other is told only after this long,
/// unless the exit is reported first.
const EXIT_GRACE: Duration = Duration::from_millis(200);
const CHUNK_BYTES: usize = 16 << 10;
const MOST_PENDING_BYTES: usize = 16 << 20;
const TRANSCRIPT_LINES: usize = 12;
const TRANSCRIPT_WIDTH: usize = 100;

/// One direction of the conversation.
struct Channel {
    mark: &'static [u8],
    source: Option<PipeReader>,
    sink: Option<PipeWriter>,
    pending: VecDeque<u8>,
    closed_at: Option<Instant>,
    total: u64,
}

/// The last lines said, each with its speaker's mark.
#[derive(Default)]
struct Transcript(VecDeque<Vec<u8>>);

impl Transcript {
    fn record(&mut self, mark: &[u8], bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !self.0.back().is_some_and(|line| line.starts_with(mark) && !line.ends_with(b"\n")) {
                let mut line = if self.0.len() >= TRANSCRIPT_LINES {
                    self.0.pop_front().unwrap_or_default()
                } else {
                    Vec::new()
                };
                mark.clone_into(&mut line);
                self.0.push_back(line);
            }
            if let Some(line) = self.0.back_mut() {
                line.extend(
                    piece
                        .iter()
                        .take(TRANSCRIPT_WIDTH.saturating_sub(line.len()))
                        .filter(|&&byte| byte != b'\n'),
                );
                line.extend(piece.last().filter(|&&byte| byte == b'\n'));
            }
        }
    }
}

impl Channel {
    /// The channel, the speaker's stdout and the listener's stdin.
    fn new(mark: &'static [u8]) -> io::Result<(Self, PipeWriter, PipeReader)> {
        let ((source, stdout), (stdin, sink)) = (io::pipe()?, io::pipe()?);
        rustix::io::ioctl_fionbio(&source, true)?;
        rustix::io::ioctl_fionbio(&sink, true)?;
        Ok((
            Self {
                mark,
                source: Some(source),
                sink: Some(sink),
                pending: VecDeque::new(),
                closed_at: None,
                total: 0,
            },
            stdout,
            stdin,
        ))
    }

    /// Moves what can be moved without waiting.
    fn pump(
        &mut self,
        speaker_ended: bool,
        buffer: &mut [u8],
        transcript: &mut Transcript,
    ) -> io::Result<()> {
        while let Some(source) =
            self.source.as_mut().filter(|_| self.pending.len() < MOST_PENDING_BYTES)
        {
            match source.read(buffer) {
                Ok(0) => (self.source, self.closed_at) = (None, Some(Instant::now())),
                Ok(count) => {
                    transcript.record(self.mark, &buffer[..count]);
                    self.total += count as u64;
                    self.pending.extend(&buffer[..count]);
                    if !speaker_ended {
                        break;
                    }
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) => return Err(error),
            }
        }
        while let Some(sink) = self.sink.as_mut().filter(|_| !self.pending.is_empty()) {
            match sink.write(self.pending.as_slices().0) {
                Ok(count) => drop(self.pending.drain(..count)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(()),
                // The listener has gone. The speaker is not punished for talking on.
                Err(_) => self.sink = None,
            }
        }
        self.pending.clear();
        if self.closed_at.is_some_and(|closed| speaker_ended || closed.elapsed() >= EXIT_GRACE) {
            (self.sink, self.closed_at) = (None, None);
        }
        Ok(())
    }
}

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
    let scratch = launchers[1].scratch().to_owned();
    let call = interactor.prepare(input, input.answer.as_ref(), &scratch)?;
    launchers[1].submit(
        &call,
        interactor.bounds_beside(&bounds),
        [interactor_in.as_fd(), interactor_out.as_fd(), interactor_errors.as_fd()],
    )?;
    launchers[0].submit(
        invocation,
        bounds,
        [solution_in.as_fd(), solution_out.as_fd(), solution_errors.as_fd()],
    )?;
    drop((solution_in, solution_out, interactor_in, interactor_out));

    // Index 0 is the solution and what it says; index 1 is the interactor.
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
        let running: Vec<usize> = (0..2).filter(|&side| ended[side].is_none()).collect();
        let mut events: Vec<_> =
            running.iter().map(|&side| (launchers[side].readiness(), PollFlags::IN)).collect();
        for channel in &channels {
            events.extend(
                channel
                    .source
                    .as_ref()
                    .filter(|_| channel.pending.len() < MOST_PENDING_BYTES)
                    .map(|source| (source.as_fd(), PollFlags::IN)),
            );
            events.extend(
                channel
                    .sink
                    .as_ref()
                    .filter(|_| !channel.pending.is_empty())
                    .map(|sink| (sink.as_fd(), PollFlags::OUT)),
            );
        }
        let closing = channels.iter().any(|channel| channel.closed_at.is_some());
        let happened = worker.cancel.wait(&events, closing.then_some(EXIT_GRACE))?;
        // When both end at once, the interactor's word on what the solution said comes first.
        for (&side, _) in running.iter().zip(happened).rev().filter(|(_, happened)| *happened) {
            let usage = *ended[side].insert(launchers[side].wait(&worker.cancel)?);
            if side == 1 {
                let finding =
                    ruling.insert(interactor.finding(&usage, &interactor_errors, &scratch)?);
                interactor_failed_first = finding.verdict != Verdict::AC && ended[0].is_none();
            }
        }
        for (channel, speaker) in channels.iter_mut().zip(ended) {
            channel.pump(speaker.is_some(), &mut buffer, &mut transcript)?;
        }
        if ended[0].is_none()
            && (interactor_failed_first || channels[0].total > bounds.output_bytes)
        {
            ended[0] = Some(launchers[0].stop(&worker.cancel)?);
        }
    };
    if channels[0].total > bounds.output_bytes {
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
            if was_idle && ruling.verdict != Verdict::AC {
                failure.message = failure.message.map(|idle| format!("deadlock: the solution and the interactor were each waiting for the other ({idle})"));
                failure.hint =
                    Some("a missing flush does this: flush stdout after every line".into());
            }
            failure
        }
        None => match &problem.checker {
            Some(checker) if ruling.verdict == Verdict::AC => {
                let output = File::open(scratch.join(Referee::OUTPUT_FILE))
                    .or_else(|_| exec::memory_file())?;
                checker.check(input, &output, check::Options::default(), worker)?
            }
            _ => ruling,
        },
    };
    if finding.verdict != Verdict::AC {
        finding.detail.transcript =
            Some(words::clipped_lines(transcript.0.iter().map(Vec::as_slice)));
    }
    Ok((usage, verdict::with_stderr(finding, &solution_errors)?))
}
