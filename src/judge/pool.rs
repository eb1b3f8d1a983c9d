//! The workers: threads that each own their launchers.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use anyhow::Result;

use super::Harness;
use crate::{
    exec::{Cancel, Cancelled, Guard, Slot},
    locked,
};

pub struct Worker {
    pub(super) solution: Slot,
    /// For checkers and other helpers, whose files a solution must not see.
    pub helper: Slot,
    /// Stops this worker and those that share its job.
    pub cancel: Cancel,
    /// Other workers may be running solutions at the same time.
    pub(super) has_company: bool,
}

impl Worker {
    /// With its launcher started already, so that it loads while the workspace is being read.
    pub(super) fn warmed_up(cancel: &Cancel) -> Result<Self> {
        let mut solution = Slot::default();
        solution.ready(Guard::Full)?;
        Ok(Self { solution, helper: Slot::default(), cancel: cancel.clone(), has_company: false })
    }
}

impl Harness<'_> {
    /// A worker for the calling thread alone.
    pub fn worker(&self) -> Worker {
        let idle = locked(&self.idle_workers).pop();
        let (solution, helper) = idle.map(|idle| (idle.solution, idle.helper)).unwrap_or_default();
        Worker { solution, helper, cancel: self.cancel.clone(), has_company: false }
    }

    /// Runs `work` on up to `most` workers at once. A worker may end the job for all with its
    /// `cancel`; the first error does too.
    pub fn on_workers(
        &self,
        most: usize,
        work: impl Fn(&mut Worker) -> Result<()> + Sync,
    ) -> Result<()> {
        let count = self.settings.jobs.min(most).max(1);
        let job = self.cancel.child()?;
        let first_error = Mutex::new(None);
        let serve = || {
            let mut worker =
                Worker { cancel: job.clone(), has_company: count > 1, ..self.worker() };
            match work(&mut worker) {
                Ok(()) => locked(&self.idle_workers).push(worker),
                Err(error) if error.is::<Cancelled>() => {}
                Err(error) => {
                    locked(&first_error).get_or_insert(error);
                    job.cancel();
                }
            }
        };
        thread::scope(|scope| {
            (1..count).for_each(|_| _ = scope.spawn(serve));
            serve();
        });
        match locked(&first_error).take() {
            Some(error) => Err(error),
            None if self.cancel.is_cancelled() => Err(Cancelled.into()),
            None => Ok(()),
        }
    }

    /// Calls `work` for each index below `count`, starting them in order.
    pub fn for_each(
        &self,
        count: usize,
        work: impl Fn(&mut Worker, usize) -> Result<()> + Sync,
    ) -> Result<()> {
        let next = AtomicUsize::new(0);
        self.on_workers(count, |worker| {
            while let index = next.fetch_add(1, Ordering::Relaxed)
                && index < count
                && !worker.cancel.is_cancelled()
            {
                work(worker, index)?;
            }
            Ok(())
        })
    }

    pub fn map<T: Sync, U: Send>(
        &self,
        items: &[T],
        work: impl Fn(&Cancel, &T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        let results = Mutex::new(items.iter().map(|_| None).collect::<Vec<_>>());
        self.for_each(items.len(), |worker, index| {
            let result = work(&worker.cancel, &items[index])?;
            locked(&results)[index] = Some(result);
            Ok(())
        })?;
        Ok(locked(&results).drain(..).flatten().collect())
    }
}
