//! A switch that stops work at once: it can be tested, and it wakes any `poll`.

use std::{
    io::{self, Write},
    os::{
        fd::{AsFd, BorrowedFd},
        unix::net::UnixStream,
    },
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use rustix::event::{PollFd, PollFlags, Timespec};
use signal_hook::consts::{SIGINT, SIGTERM};

/// The error of work that was cancelled.
#[derive(Debug)]
pub struct Cancelled;

impl std::fmt::Display for Cancelled {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Cancelled {}

/// Something to wait for: a pipe, a socket or a launcher becoming ready.
pub type Event<'a> = (BorrowedFd<'a>, PollFlags);

pub fn readable(source: &impl AsFd) -> Event<'_> {
    (source.as_fd(), PollFlags::IN)
}

pub fn writable(sink: &impl AsFd) -> Event<'_> {
    (sink.as_fd(), PollFlags::OUT)
}

#[derive(Clone)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    /// The end to wait on, and the end to write to.
    wake: Arc<(UnixStream, UnixStream)>,
    parent: Option<Box<Cancel>>,
}

impl Cancel {
    fn new(parent: Option<Box<Self>>) -> io::Result<Self> {
        Ok(Self { flag: Arc::default(), wake: Arc::new(UnixStream::pair()?), parent })
    }

    /// Thrown only by `cancel`.
    pub fn manual() -> io::Result<Self> {
        Self::new(None)
    }

    /// Thrown by Ctrl-C or SIGTERM. A second signal ends the process.
    pub fn on_signals() -> io::Result<Self> {
        let cancel = Self::manual()?;
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_default(signal, cancel.flag.clone())?;
            signal_hook::flag::register(signal, cancel.flag.clone())?;
            signal_hook::low_level::pipe::register(signal, cancel.wake.1.try_clone()?)?;
        }
        Ok(cancel)
    }

    /// A switch for part of the work, which this one throws too.
    pub fn child(&self) -> io::Result<Self> {
        Self::new(Some(Box::new(self.clone())))
    }

    pub fn cancel(&self) {
        if !self.flag.swap(true, Ordering::SeqCst) {
            // One byte into an empty socket whose other end is held cannot fail.
            let _ = (&self.wake.1).write(&[0]);
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.lineage().any(|cancel| cancel.flag.load(Ordering::SeqCst))
    }

    /// Waits for one of the events or the timeout, and says which events happened.
    pub fn wait(
        &self,
        events: &[Event<'_>],
        timeout: Option<Duration>,
    ) -> anyhow::Result<Vec<bool>> {
        let wakers = self.lineage().map(|cancel| (cancel.wake.0.as_fd(), PollFlags::IN));
        let all = events.iter().copied().chain(wakers);
        let mut polled: Vec<PollFd<'_>> =
            all.map(|(fd, flags)| PollFd::from_borrowed_fd(fd, flags)).collect();
        let timeout = timeout.map(Timespec::try_from).transpose()?;
        rustix::io::retry_on_intr(|| rustix::event::poll(&mut polled, timeout.as_ref()))?;
        if self.is_cancelled() {
            return Err(Cancelled.into());
        }
        Ok(polled[..events.len()].iter().map(|fd| !fd.revents().is_empty()).collect())
    }

    fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |cancel| cancel.parent.as_deref())
    }
}
