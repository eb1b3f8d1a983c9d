//! A built program: how to start it, and what its language allows it.

use std::{
    collections::BTreeMap,
    ffi::OsString,
    path::{Path, PathBuf},
    sync::OnceLock,
    time::Duration,
};

use anyhow::{Context, Result};

use super::{
    PROGRAM_FILE,
    cache::{Cache, Entry},
    compile::{Facts, Request},
    crash,
    language::regex,
    repack::repack,
    runtime::{self, Prepared},
    template::Values,
};
use crate::{
    exec::{Bounds, Exit, Guard, Invocation, Parking},
    model::Limits,
};

/// A solution sees no more of the user's environment, which may hold secrets.
const PASSED_VARIABLES: [&str; 5] = ["PATH", "HOME", "LANG", "LD_LIBRARY_PATH", "PYTHONHOME"];
/// Contest programs never free their memory, and that is no fault.
const SANITIZER_OPTIONS: [(&str, &str); 2] = [
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:quarantine_size_mb=64",
    ),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
];
const SPARE_IDLE_TIME: Duration = Duration::from_secs(1);
/// A collector's young space gets this fraction of the memory. Less makes deep recursion slow,
/// since each collection walks the stack. More counts garbage against the limit.
const YOUNG_DIVISOR: u64 = 6;
const LEAST_YOUNG_MIB: u64 = 8;
const SANITIZER_FACTOR: u64 = 4;
const SANITIZER_EXTRA_KIB: u64 = 256 << 10;

pub struct Program {
    pub guard: Guard,
    pub sanitized: bool,
    /// What the runtime prints when an allocation fails.
    out_of_memory: Option<String>,
    crash: Option<String>,
    typo: Option<String>,
    exit_statuses: BTreeMap<i32, String>,
    parking: Option<Parking>,
    own_files: Vec<PathBuf>,
    /// The user's files that it may read as it runs.
    run_files: Vec<PathBuf>,
    prepared: Option<Prepared>,
    time_factor: f64,
    extra_memory_kib: u64,
    command: Vec<String>,
    variables: BTreeMap<String, String>,
    values: Values,
    /// For the memory limit, in KiB, that was asked for first.
    usual_invocation: OnceLock<(u64, Invocation)>,
    /// Keeps the products in the cache.
    entry: Entry<Facts>,
}

impl Program {
    pub(super) fn new(
        request: &Request<'_>,
        entry: Entry<Facts>,
        own_files: Vec<PathBuf>,
    ) -> Result<Self> {
        let (language, source) = (request.language, request.source);
        let compiler = &request.setup.toolchain.compiler;
        let command = language.run.clone().unwrap_or_default();
        let is_used = |name| command.iter().any(|word| word.contains(name));
        let compiler_folder = parent(&if is_used("{compiler_folder}") {
            compiler.canonicalize()?
        } else {
            compiler.clone()
        });
        let prepared =
            if is_used("{prepared}") { runtime::prepare(request, &compiler_folder)? } else { None };
        let values = Values::default()
            .with("{compiler}", compiler)
            .with("{compiler_folder}", compiler_folder)
            .with("{out}", &entry.folder)
            .with("{program}", entry.folder.join(PROGRAM_FILE))
            .with("{source}", &source.main)
            .with("{source_folder}", &source.folder)
            .with("{main_class}", &entry.facts.main_class)
            .with_list("{flags}", language.flags.iter().flatten())
            .with_list("{prepared}", prepared.iter().flat_map(|prepared| &prepared.flags));
        let others = source.others.iter().chain(&request.imports.files);
        let run_files = others.map(|file| file.path.clone().into()).chain([source.main.clone()]);
        Ok(Self {
            guard: if language.starts_processes == Some(true) {
                Guard::AllowProcesses
            } else {
                Guard::Full
            },
            sanitized: request.sanitizes(),
            out_of_memory: language.out_of_memory.clone(),
            crash: language.crash.clone(),
            typo: language.typo.clone(),
            exit_statuses: language.exit_statuses.clone().unwrap_or_default(),
            parking: language.parking,
            own_files,
            run_files: run_files.collect(),
            prepared,
            time_factor: language.time_factor.unwrap_or(1.0),
            extra_memory_kib: language.extra_memory.map_or(0, |size| size.0 >> 10),
            command,
            variables: language.run_env.clone().unwrap_or_default(),
            values,
            usual_invocation: OnceLock::new(),
            entry,
        })
    }

    pub fn repack(&self, cache: &Cache) {
        repack(&self.entry.folder.join(PROGRAM_FILE), cache);
    }

    /// The user's own line in the report of a build with sanitizers: `FILE:LINE: CAUSE`, and the
    /// text of that line below it.
    pub fn crash_place(&self, stderr: &[u8]) -> Option<String> {
        crash::place(stderr, &self.own_files)
    }

    /// What the language's runtime means by this exit status.
    pub fn exit_meaning(&self, exit: Exit) -> Option<String> {
        let Exit::Status(status) = exit else { return None };
        self.exit_statuses.get(&status).cloned()
    }

    /// The names of the files that the program opens, where its source spells them out.
    pub fn opened_files(&self) -> &[String] {
        &self.entry.facts.opened_files
    }

    /// The user's files and the folders that the program must be able to read while it runs.
    pub fn own_paths(&self) -> Vec<PathBuf> {
        let prepared = self.prepared.iter().map(|prepared| &prepared.entry.folder);
        self.run_files.iter().chain([&self.entry.folder]).chain(prepared).cloned().collect()
    }

    pub fn time_factor(&self) -> f64 {
        self.time_factor
    }

    /// The limits with room for the language's runtime and the sanitizers.
    pub fn allowing_for_overhead(&self, mut limits: Limits) -> Limits {
        limits.memory_kib += self.extra_memory_kib;
        if self.sanitized {
            limits.time_ms *= SANITIZER_FACTOR as f64;
            limits.memory_kib = limits.memory_kib * SANITIZER_FACTOR + SANITIZER_EXTRA_KIB;
        }
        limits
    }

    pub fn bounds(&self, limits: &Limits) -> Bounds {
        Bounds {
            cpu: limits.time(),
            idle: limits.time() + SPARE_IDLE_TIME,
            memory_bytes: limits.memory_kib << 10,
            output_bytes: limits.output_bytes,
            sparse: self.sanitized,
        }
    }

    /// Whether stderr shows an uncaught exception. Some runtimes then exit with a status that
    /// a checker could also have meant as a verdict.
    pub fn crashed(&self, stderr: &[u8]) -> Result<bool> {
        shows(self.crash.as_deref(), stderr)
    }

    pub fn ran_out_of_memory(&self, stderr: &[u8]) -> bool {
        let is_said = |mark: &String| memchr::memmem::find(stderr, mark.as_bytes()).is_some();
        self.out_of_memory.as_ref().is_some_and(is_said)
    }

    /// Whether stderr shows a fault that a compiler would have found.
    pub fn shows_typo(&self, stderr: &[u8]) -> Result<bool> {
        shows(self.typo.as_deref(), stderr)
    }

    pub fn invocation(&self, limits: &Limits) -> Result<Invocation> {
        if let Some((_, known)) =
            self.usual_invocation.get().filter(|(kib, _)| *kib == limits.memory_kib)
        {
            return Ok(known.clone());
        }
        let invocation = self.spell_out(limits)?;
        self.usual_invocation.get_or_init(|| (limits.memory_kib, invocation.clone()));
        Ok(invocation)
    }

    /// A managed runtime is told the memory limit, so that it collects garbage in time.
    fn spell_out(&self, limits: &Limits) -> Result<Invocation> {
        let memory_mib = limits.memory_kib.div_ceil(1024);
        let young_mib = (memory_mib / YOUNG_DIVISOR).max(LEAST_YOUNG_MIB);
        let values = self
            .values
            .clone()
            .with("{memory_mib}", memory_mib.to_string())
            .with("{soft_memory_mib}", (memory_mib * 3).div_ceil(4).to_string())
            .with("{young_mib}", young_mib.to_string())
            .with("{first_heap_mib}", (young_mib + LEAST_YOUNG_MIB).to_string())
            .with("{stack_mib}", memory_mib.min(1024).to_string());
        let mut command = values.command(&self.command).into_iter();
        let program: OsString = command.next().context("languages.yaml: `run` is empty")?;
        let mut invocation = Invocation::default();
        invocation.argument(
            which::which(&program).with_context(|| format!("cannot run {}", program.display()))?,
        )?;
        command.try_for_each(|argument| invocation.argument(argument))?;
        if let Some(parking) = self.parking {
            invocation.allow_parking(parking, self.entry.facts.reads_cpu_clock);
        }
        for name in PASSED_VARIABLES {
            std::env::var_os(name).map(|value| invocation.variable(name, value)).transpose()?;
        }
        invocation.variable("ONLINE_JUDGE", "1")?;
        if self.sanitized {
            SANITIZER_OPTIONS
                .iter()
                .try_for_each(|(name, value)| invocation.variable(name, value))?;
        }
        self.variables
            .iter()
            .try_for_each(|(name, value)| invocation.variable(name, values.word(value)))?;
        Ok(invocation)
    }
}

fn parent(path: &Path) -> PathBuf {
    path.parent().unwrap_or(path).to_owned()
}

fn shows(pattern: Option<&str>, stderr: &[u8]) -> Result<bool> {
    let pattern = pattern.map(regex).transpose()?;
    Ok(pattern.is_some_and(|pattern| pattern.is_match(&String::from_utf8_lossy(stderr))))
}
