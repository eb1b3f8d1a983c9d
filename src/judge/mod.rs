//! Runs solutions on inputs across a pool of workers, and turns each run into a verdict.

mod entrant;
mod growth;
mod interactive;
mod pool;
mod run;
mod task;
mod traffic;
mod trial;
mod validate;
mod verdict;

use std::{sync::Mutex, time::Duration};

use anyhow::Result;

pub use entrant::Entrant;
pub use growth::growth_hint;
pub use pool::Worker;
pub use run::{Selection, run};
pub use task::Task;
pub use trial::Trial;

use crate::{
    build::Builder,
    exec::{self, Cancel},
    model::{Body, Command, Listener, Machine, Record},
    workspace::Workspace,
};

/// The command line's say in how solutions are built and run.
#[derive(Clone)]
pub struct Settings {
    pub runs_solutions: bool,
    pub jobs: usize,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub time_scale: f64,
    pub sanitize: bool,
    pub language: Option<String>,
    /// The flags that would give these settings again.
    pub as_flags: String,
}

/// All that the judging of one command shares.
pub struct Harness<'a> {
    pub workspace: &'a Workspace,
    pub builder: Builder,
    pub settings: Settings,
    pub cancel: Cancel,
    pub listener: Listener<'a>,
    idle_workers: Mutex<Vec<Worker>>,
    traffic: traffic::Traffic,
}

impl<'a> Harness<'a> {
    pub fn new(
        workspace: &'a Workspace,
        settings: Settings,
        cancel: Cancel,
        listener: Listener<'a>,
    ) -> Result<Self> {
        exec::allow_many_open_files();
        let first = settings.runs_solutions.then(|| Worker::warmed_up(&cancel)).transpose()?;
        let builder = Builder::new(&workspace.languages_file())?;
        Ok(Self {
            workspace,
            builder,
            settings,
            cancel,
            listener,
            idle_workers: Mutex::new(first.into_iter().collect()),
            traffic: Default::default(),
        })
    }

    /// An empty record, with what the user should know of this machine.
    pub fn record(&self, body: Body) -> Record {
        let system = rustix::system::uname();
        let machine = Machine {
            system: [system.sysname(), system.release(), system.machine()]
                .map(|part| part.to_string_lossy())
                .join(" "),
            processor: exec::processor_name().unwrap_or_default(),
            cores: cores(),
        };
        let mut record = Record::new(body, machine);
        let command = record.command();
        record.notes.extend(
            exec::missing_guards().filter(|_| command != Command::Check).map(str::to_owned),
        );
        if self.builder.cache.is_temporary() {
            record.notes.push("the cache folder cannot be written, so nothing built was kept; JUDGE_CACHE_DIR can name another".into());
        }
        record
    }

    /// Closes a record. Being cancelled is no error: what finished is still reported.
    pub fn conclude(&self, mut record: Record, outcome: Result<()>) -> Result<Record> {
        match outcome {
            Err(error) if error.is::<exec::Cancelled>() => record.interrupted = true,
            other => other?,
        }
        Ok(record.settled())
    }
}

pub fn cores() -> usize {
    static CORES: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}
