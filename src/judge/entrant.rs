//! A solution, built, with the limits that apply to it.

use std::{path::PathBuf, sync::atomic::AtomicBool};

use anyhow::Result;

use super::Harness;
use crate::{
    build::{self, Program},
    exec::Cancel,
    model::{CaseResult, Finding, SolutionInfo, Verdict, words},
    workspace::{Problem, Solution},
};

/// Repacking a program costs about as much as ten runs, which is little beside this many.
const MANY_RUNS: usize = 256;

pub struct Entrant {
    pub info: SolutionInfo,
    /// Or the compiler's message.
    pub program: Result<Program, String>,
    /// Changes with the compiler and its flags.
    pub build_key: String,
    /// It has run out of time with the machine to itself.
    pub(super) proven_slow: AtomicBool,
}

impl Entrant {
    pub fn compile_error(&self) -> Option<CaseResult> {
        let finding = Finding::failure(Verdict::CE, "compile error", self.program.as_ref().err()?);
        Some(CaseResult::new(&self.info.problem, &self.info.name, None, finding))
    }
}

impl Harness<'_> {
    pub fn solutions(&self, problem: &Problem, arguments: &[PathBuf]) -> Result<Vec<Solution>> {
        problem.choose_solutions(arguments, |path| self.builder.languages.knows(path))
    }

    /// Before many runs, makes each start as it would after a fresh build.
    pub fn prepare(&self, entrant: &Entrant, runs: usize) {
        if runs >= MANY_RUNS
            && let Ok(program) = &entrant.program
        {
            program.repack(&self.builder.cache);
        }
    }

    pub fn entrant(
        &self,
        problem: &Problem,
        solution: &Solution,
        cancel: &Cancel,
    ) -> Result<Entrant> {
        let settings = &self.settings;
        let languages = || problem.config.languages.iter().flatten();
        let standards: Vec<_> = languages()
            .filter_map(|(name, own)| Some((name.as_str(), own.standard.as_deref()?)))
            .collect();
        let options = build::Options {
            language: settings.language.as_deref(),
            standards: &standards,
            sanitize: settings.sanitize,
            ..build::Options::default()
        };
        let build = self.build(&solution.location, options, cancel)?;
        let own = languages()
            .find(|(name, _)| **name == build.language)
            .map(|(_, own)| own.clone())
            .unwrap_or_default();
        let own_time = own.time_limit.map(|time| time.0).filter(|_| settings.time_limit.is_none());
        let mut limits = problem.config.limits().overridden(
            settings.time_limit.or(own_time),
            settings.memory_limit.or(own.memory_limit.map(|size| size.0)),
        );
        limits.time_ms *= settings.time_scale;
        if let Ok(program) = &build.program {
            limits.time_ms *= if own_time.is_some() { 1.0 } else { program.time_factor() };
            limits = program.allowing_for_overhead(limits);
        }
        let argument = if solution.argument.starts_with('-') {
            format!("./{}", solution.argument)
        } else {
            solution.argument.clone()
        };
        let info = SolutionInfo {
            problem: problem.id.clone(),
            name: solution.name.clone(),
            language: build.language,
            compiler: build.compiler,
            standard: build.standard,
            source_hash: build.source_hash,
            limits,
            expected: solution.expected.clone(),
            notes: build.notes,
            rerun: format!(
                "judge run {} {}{}",
                words::shell_word(&problem.id),
                words::shell_word(&argument),
                settings.as_flags
            ),
            ..SolutionInfo::default()
        };
        Ok(Entrant {
            info,
            program: build.program,
            build_key: build.key,
            proven_slow: AtomicBool::new(false),
        })
    }
}
