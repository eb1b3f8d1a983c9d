//! Relays what one side says to the other, and keeps the end of it.

use std::{
    collections::VecDeque,
    io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write},
    time::{Duration, Instant},
};

use crate::{
    exec::{self, Event},
    model::words,
};

/// A side that closes its output is usually exiting. The other is told only after this long,
/// unless the exit is reported first.
const EXIT_GRACE: Duration = Duration::from_millis(200);
const MOST_PENDING_BYTES: usize = 16 << 20;
const TRANSCRIPT_LINES: usize = 12;
const TRANSCRIPT_WIDTH: usize = 100;

/// One direction of the conversation.
pub struct Channel {
    mark: &'static [u8],
    source: Option<PipeReader>,
    sink: Option<PipeWriter>,
    pending: VecDeque<u8>,
    closed_at: Option<Instant>,
    pub total: u64,
}

/// The last lines said, each with its speaker's mark.
#[derive(Default)]
pub struct Transcript(VecDeque<Vec<u8>>);

impl Transcript {
    pub fn text(&self) -> String {
        words::clipped_lines(self.0.iter().map(Vec::as_slice))
    }

    /// Whether the last thing said was a line without its end.
    pub fn ends_in_mid_line(&self) -> bool {
        self.0.back().is_some_and(|line| !line.ends_with(b"\n"))
    }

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
    pub fn new(mark: &'static [u8]) -> io::Result<(Self, PipeWriter, PipeReader)> {
        let ((source, stdout), (stdin, sink)) = (io::pipe()?, io::pipe()?);
        exec::set_nonblocking(&source)?;
        exec::set_nonblocking(&sink)?;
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

    /// What would let it move something.
    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        let source = if self.pending.len() < MOST_PENDING_BYTES { &self.source } else { &None };
        let sink = if self.pending.is_empty() { &None } else { &self.sink };
        source.iter().map(exec::readable).chain(sink.iter().map(exec::writable))
    }

    /// Whether the speaker has closed its output, and the listener has been told.
    pub fn has_hung_up(&self) -> bool {
        self.source.is_none() && self.closed_at.is_none()
    }

    /// Moves what can be moved without waiting.
    pub fn pump(
        &mut self,
        speaker_ended: bool,
        buffer: &mut [u8],
        transcript: &mut Transcript,
    ) -> io::Result<()> {
        while self.pending.len() < MOST_PENDING_BYTES
            && let Some(source) = &mut self.source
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
        while !self.pending.is_empty()
            && let Some(sink) = &mut self.sink
        {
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
