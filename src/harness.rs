//! What all the work of one command shares: the builder, the workers and the settings.

use std::{path::PathBuf, sync::Mutex, time::Duration};

use anyhow::Result;

use crate::{
    build::{self, Build, Builder},
    exec::{self, Cancel},
    locked,
    model::{Body, Listener, Machine, Record},
    pool::{self, Pool},
    workspace::{Location, Workspace, bundled},
};

/// The command line's say in how solutions are built and run.
#[derive(Clone)]
pub struct Settings {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub time_scale: f64,
    pub sanitize: bool,
    pub language: Option<String>,
    pub defines: Vec<String>,
    pub includes: Vec<PathBuf>,
}

pub struct Harness<'a> {
    pub builder: Builder,
    pub pool: Pool,
    pub settings: Settings,
    pub listener: Listener<'a>,
    /// The user's own files that builds have read.
    files_read: Mutex<Vec<PathBuf>>,
}

impl<'a> Harness<'a> {
    pub fn new(
        workspace: &Workspace,
        settings: Settings,
        pool: Pool,
        listener: Listener<'a>,
    ) -> Result<Self> {
        exec::allow_many_open_files();
        let builder = Builder::new(&workspace.languages_file())?;
        Ok(Self { builder, pool, settings, listener, files_read: Mutex::default() })
    }

    pub fn is_source(&self, path: &std::path::Path) -> bool {
        self.builder.languages.knows(path)
    }

    /// Where a compiler can read a source.
    pub fn path_of(&self, location: &Location) -> Result<PathBuf> {
        Ok(match location {
            Location::Disk(path) => path.clone(),
            Location::Bundled(path) => self
                .builder
                .unpack(|| bundled::files_in(&bundled::PROBLEMS, "".as_ref()))?
                .join(path),
        })
    }

    pub fn build(
        &self,
        location: &Location,
        options: build::Options<'_>,
        cancel: &Cancel,
    ) -> Result<Build> {
        let build = self.builder.build(&self.path_of(location)?, options, cancel, self.listener)?;
        if let Location::Disk(_) = location {
            locked(&self.files_read).extend_from_slice(&build.own_files);
        }
        Ok(build)
    }

    pub fn files_read(&self) -> Vec<PathBuf> {
        locked(&self.files_read).clone()
    }

    /// The record that `work` fills. Being cancelled is no error: what finished is still reported.
    pub fn record(
        &self,
        body: Body,
        work: impl FnOnce(&mut Record) -> Result<()>,
    ) -> Result<Record> {
        let machine = Machine {
            system: exec::system_name(),
            processor: exec::processor_name().unwrap_or_default(),
            cores: pool::cores(),
        };
        let mut record = Record::new(body, machine);
        if !matches!(record.body, Body::Check) {
            record.notes.extend(exec::missing_guards().map(str::to_owned));
        }
        if self.builder.cache.is_temporary() {
            record.notes.push("the cache folder cannot be written, so nothing built was kept; JUDGE_CACHE_DIR can name another".into());
        }
        match work(&mut record) {
            Err(error) if error.is::<exec::Cancelled>() => record.interrupted = true,
            other => other?,
        }
        Ok(record.settled())
    }
}
