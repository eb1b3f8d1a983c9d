//! Builds what judging a problem needs: its checker, its interactor and its other helpers.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Result, anyhow};

use super::Harness;
use crate::{
    build::{self, Build},
    check::{
        Checker, Convention, Helper, Input, Referee,
        text::{Rule, Spacing},
    },
    exec::Cancel,
    model::{Event, Fingerprint, Limits, ProblemInfo, Verdict},
    puzzle::Puzzle,
    workspace::{Case, CheckerConfig, Location, Outside, Problem, bundled},
};

/// Helpers are trusted to be right, not to end: these are their least limits.
const HELPER_TIME_MS: f64 = 5000.0;
const HELPER_MEMORY_KIB: u64 = 2 << 20;
const HELPER_TIME_FACTOR: f64 = 2.0;
/// A reference solution is often a brute force.
const REFERENCE_TIME_FACTOR: f64 = 10.0;

/// A problem, ready to judge.
pub struct Task {
    pub problem: Problem,
    /// None where an interactor alone decides.
    pub checker: Option<Checker>,
    pub(super) interactor: Option<Referee>,
    pub(super) validator: Option<Helper>,
    pub info: ProblemInfo,
}

impl Task {
    pub fn puzzle(&self) -> Option<&Puzzle> {
        self.problem.config.puzzle().map(Arc::as_ref)
    }

    pub fn load(&self, case: &Case) -> Result<Input> {
        Input::load(self.puzzle(), case.input.clone(), case.answer.clone(), || case.shown())
    }
}

impl Harness<'_> {
    pub fn task(&self, problem: Problem) -> Result<Task> {
        let config = &problem.config;
        for name in config.languages.iter().flat_map(|languages| languages.keys()) {
            self.builder
                .languages
                .named(name)
                .map_err(|error| problem.mistake(name, &error.to_string()))?;
        }
        let referee = |role, convention, path: &str| -> Result<Referee> {
            let flags = config.checker_flags.clone().unwrap_or_default();
            Ok(Referee {
                helper: self.helper(&problem, role, path, HELPER_TIME_FACTOR)?,
                convention,
                flags,
            })
        };
        let text = |spacing| Some(Checker::Text(Rule { spacing, ..Rule::default() }));
        let outside = |convention, path| {
            referee("checker", convention, path)
                .map(|referee| Some(Checker::Outside(Box::new(referee))))
        };
        let checker = match &config.checker {
            None if config.interactor.is_some() => None,
            None | Some(CheckerConfig::Lines) => text(Spacing::Lines),
            Some(CheckerConfig::Tokens) => text(Spacing::Free),
            Some(CheckerConfig::Exact) => text(Spacing::Exact(Verdict::PE)),
            Some(CheckerConfig::Float(tolerance)) => Some(Checker::Text(Rule {
                spacing: Spacing::Free,
                ignore_case: false,
                absolute: Some(tolerance.0),
                relative: Some(tolerance.0),
            })),
            Some(CheckerConfig::Compare(options)) => Some(Checker::Text(Rule {
                spacing: if options.exact_spaces {
                    Spacing::Exact(Verdict::WA)
                } else {
                    Spacing::Free
                },
                ignore_case: options.ignore_case,
                absolute: options.absolute.map(|tolerance| tolerance.0),
                relative: options.relative.map(|tolerance| tolerance.0),
            })),
            Some(CheckerConfig::Testlib(path)) => outside(Convention::Testlib, path)?,
            Some(CheckerConfig::Kattis(path)) => outside(Convention::Kattis, path)?,
            Some(CheckerConfig::Replay(replay)) => Some(Checker::Replay(replay.puzzle.clone())),
        };
        let interactor = match &config.interactor {
            Some(Outside::Testlib(path)) => Some(referee("interactor", Convention::Testlib, path)?),
            Some(Outside::Kattis(path)) => Some(referee("interactor", Convention::Kattis, path)?),
            None => None,
        };
        let validator = config
            .validator
            .as_ref()
            .map(|path| self.helper(&problem, "validator", path, HELPER_TIME_FACTOR))
            .transpose()?;
        let outside_checker = match &checker {
            Some(Checker::Outside(referee)) => Some(&**referee),
            _ => None,
        };
        let referees: Vec<_> = outside_checker
            .into_iter()
            .chain(&interactor)
            .map(|referee| (&referee.helper.source_hash, &referee.flags))
            .collect();
        let info = ProblemInfo {
            id: problem.id.clone(),
            title: config.title.clone(),
            limits: config
                .limits()
                .overridden(self.settings.time_limit, self.settings.memory_limit),
            hash: Fingerprint::of("checker", &format!("{:?}", (&config.checker, referees))),
            cases: 0,
            cases_hash: Fingerprint::default(),
            puzzle: config.puzzle().map(|puzzle| puzzle.view()),
            groups: Vec::new(),
        };
        Ok(Task { problem, checker, interactor, validator, info })
    }

    /// Builds a program that `problem.yaml` names. It gets `time_factor` times a solution's time.
    fn helper(
        &self,
        problem: &Problem,
        role: &str,
        path: &str,
        time_factor: f64,
    ) -> Result<Helper> {
        let name = format!("{role} {path}");
        let build = self.build(&problem.locate(path), build::Options::default(), &self.cancel)?;
        let program = build
            .program
            .map_err(|message| anyhow!("{}: {name} does not compile:\n{message}", problem.id))?;
        let own = problem.config.limits();
        let limits = Limits {
            time_ms: (own.time_ms * time_factor).max(HELPER_TIME_MS)
                * program.time_factor()
                * self.settings.time_scale.max(1.0),
            memory_kib: own.memory_kib.max(HELPER_MEMORY_KIB),
            output_bytes: own.output_bytes.max(Limits::default().output_bytes),
        };
        Ok(Helper { name, program, limits, source_hash: build.source_hash })
    }

    pub fn generator(&self, problem: &Problem) -> Result<Option<Helper>> {
        problem
            .config
            .generator
            .as_ref()
            .map(|path| self.helper(problem, "generator", path, HELPER_TIME_FACTOR))
            .transpose()
    }

    pub fn reference(&self, problem: &Problem) -> Result<Option<Helper>> {
        problem
            .config
            .reference
            .as_ref()
            .map(|path| self.helper(problem, "reference", path, REFERENCE_TIME_FACTOR))
            .transpose()
    }

    /// Where a source can be read by a compiler.
    pub fn path_of(&self, location: &Location) -> Result<PathBuf> {
        Ok(match location {
            Location::Disk(path) => path.clone(),
            Location::Bundled(path) => self
                .builder
                .unpack(|| bundled::files_in(&bundled::PROBLEMS, "".as_ref()))?
                .join(path),
        })
    }

    pub(super) fn build(
        &self,
        location: &Location,
        options: build::Options<'_>,
        cancel: &Cancel,
    ) -> Result<Build> {
        let build = self.builder.build(&self.path_of(location)?, options, cancel, self.listener)?;
        if let Location::Disk(_) = location {
            (self.listener)(Event::Read(&build.own_files));
        }
        Ok(build)
    }
}
