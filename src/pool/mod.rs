//! The workers: threads that each own their launchers.

mod gate;

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use anyhow::Result;

pub use gate::{Gate, Pace};

use crate::{
    exec::{self, Cancel, Cancelled, Guard, Slot},
    locked,
};

pub struct Worker {
    pub solution: Slot,
    /// For checkers and other helpers, whose files a solution must not see.
    pub helper: Slot,
    /// Stops this worker and those that share its job.
    pub cancel: Cancel,
    /// Shared with the workers that run at the same time, if there are any.
    pub gate: Option<Arc<Gate>>,
    parks: bool,
}

impl Worker {
    /// Whether programs are forked from parked ones where that is safe, or always started fresh.
    pub fn set_parking(&mut self, parks: bool) {
        self.parks = parks;
        self.solution.set_parking(parks);
        self.helper.set_parking(parks);
    }

    fn pin(&mut self, core: Option<usize>) {
        exec::pin_thread(core);
        (self.solution.core, self.helper.core) = (core, core);
    }

    /// Does some work with fresh processes only.
    pub fn fresh<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let parks = self.parks;
        self.set_parking(false);
        let result = work(self);
        self.set_parking(parks);
        result
    }
}

pub struct Pool {
    jobs: usize,
    pub cancel: Cancel,
    idle: Mutex<Vec<(Slot, Slot)>>,
}

impl Pool {
    pub fn new(jobs: usize, cancel: Cancel) -> Self {
        Self { jobs, cancel, idle: Mutex::default() }
    }

    /// Starts a launcher now, so that it loads while the workspace is being read.
    pub fn warm_up(&self) -> Result<()> {
        let mut solution = Slot::default();
        solution.ready(Guard::Full)?;
        locked(&self.idle).push((solution, Slot::default()));
        Ok(())
    }

    /// A worker for the calling thread alone. It starts fresh processes.
    pub fn worker(&self) -> Worker {
        let (solution, helper) = locked(&self.idle).pop().unwrap_or_default();
        let mut worker =
            Worker { solution, helper, cancel: self.cancel.clone(), gate: None, parks: false };
        worker.set_parking(false);
        worker
    }

    /// Runs `work` on up to `most` workers at once. A worker may end the job for all with its
    /// `cancel`; the first error does too.
    pub fn on_workers(
        &self,
        most: usize,
        work: impl Fn(&mut Worker) -> Result<()> + Sync,
    ) -> Result<()> {
        let count = self.jobs.min(most).max(1);
        let job = self.cancel.child()?;
        let gate = (count > 1).then(Arc::default);
        let first_error = Mutex::new(None);
        let serve = || {
            let mut worker = Worker { cancel: job.clone(), gate: gate.clone(), ..self.worker() };
            match work(&mut worker) {
                Ok(()) => locked(&self.idle).push((worker.solution, worker.helper)),
                Err(error) if error.is::<Cancelled>() => {}
                Err(error) => {
                    locked(&first_error).get_or_insert(error);
                    job.cancel();
                }
            }
        };
        thread::scope(|scope| {
            // Where the system allows no more threads, fewer do the work.
            (1..count).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, serve));
            serve();
        });
        match locked(&first_error).take() {
            Some(error) => Err(error),
            None if self.cancel.is_cancelled() => Err(Cancelled.into()),
            None => Ok(()),
        }
    }

    /// Runs `work` on all the workers, with parking. Where each can have a core, it keeps to one.
    pub fn on_parking_workers(
        &self,
        work: impl Fn(&mut Worker) -> Result<()> + Sync,
    ) -> Result<()> {
        let cores = Some(exec::allowed_cores()).filter(|cores| cores.len() == self.jobs);
        let free_cores = Mutex::new(cores.unwrap_or_default());
        self.on_workers(usize::MAX, |worker| {
            worker.set_parking(true);
            worker.pin(locked(&free_cores).pop());
            let outcome = work(worker);
            worker.pin(None);
            outcome
        })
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

    pub fn map<'a, T: Sync, U: Send>(
        &self,
        items: &'a [T],
        work: impl Fn(&mut Worker, &'a T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        let results = Mutex::new(items.iter().map(|_| None).collect::<Vec<_>>());
        self.for_each(items.len(), |worker, index| {
            let result = work(worker, &items[index])?;
            locked(&results)[index] = Some(result);
            Ok(())
        })?;
        Ok(locked(&results).drain(..).flatten().collect())
    }
}

pub fn cores() -> usize {
    static CORES: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    *CORES
}
