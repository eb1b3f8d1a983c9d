//! A solution, built for a problem, with the limits and rules that apply to it.

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
    sync::atomic::AtomicBool,
};

use anyhow::{Context, Result};

use super::Problem;
use crate::{
    build::{self, Build, Program, Site},
    exec::{Cancel, Invocation},
    harness::Harness,
    model::{CaseResult, Finding, Fingerprint, Limits, SolutionInfo, Verdict, words},
    workspace::{Source, class::Absence},
};

pub struct Solution {
    pub source: Source,
    pub info: SolutionInfo,
    /// None if it does not compile.
    pub program: Option<Program>,
    /// Its CE: from the compiler or, where there is a program all the same, from the site.
    pub refusal: Option<Finding>,
    /// By whose rules it is judged. None too where the site does not take its language.
    pub site: Option<Site>,
    /// The user's own files that went into it, the source among them.
    pub files: Vec<PathBuf>,
    /// It has run out of time with the machine to itself.
    pub known_slow: AtomicBool,
    /// Where it is confined.
    invocation: Option<Invocation>,
}

impl Solution {
    pub fn build(
        harness: &Harness<'_>,
        problem: &Problem,
        source: &Source,
        cancel: &Cancel,
    ) -> Result<Self> {
        Self::build_with(harness, problem, source, cancel, |_| {})
    }

    /// With a change to how it would be built.
    pub fn build_with(
        harness: &Harness<'_>,
        problem: &Problem,
        source: &Source,
        cancel: &Cancel,
        change: impl FnOnce(&mut build::Options<'_>),
    ) -> Result<Self> {
        if let Some(absence) = &source.absence {
            let (cause, why) = match absence {
                Absence::Missing(why) => ("missing source", why),
                Absence::Ambiguous(why) => ("ambiguous source", why),
            };
            return Ok(Self::unbuilt(problem, source, Finding::failure(Verdict::CE, cause, why)));
        }
        let settings = &harness.settings;
        let languages = problem.spec.config.languages.iter().flatten();
        let standards: Vec<_> = languages
            .filter_map(|(name, own)| Some((name.as_str(), own.standard.as_deref()?)))
            .collect();
        let mut options = build::Options {
            language: settings.language.as_deref(),
            standards: &standards,
            sanitize: settings.sanitize,
            site: problem.site.as_ref().map(|site| site.name.as_str()),
            defines: &settings.defines,
            includes: &settings.includes,
            ..build::Options::default()
        };
        change(&mut options);
        let build = harness.build(&source.location, options, cancel)?;
        let info = SolutionInfo {
            limits: limits(harness, problem, &build),
            language: build.language,
            compiler: build.compiler,
            standard: build.standard,
            source_hash: build.source_hash,
            program_hash: build.program_hash,
            site: build.site,
            notes: build.notes,
            warnings: build.warnings,
            ..named(problem, source)
        };
        let refusal = match (&build.program, build.refusal) {
            (Err(message), _) => Some(Finding::failure(Verdict::CE, "compile error", message)),
            (_, refusal) => {
                refusal.map(|why| Finding::failure(Verdict::CE, "refused by the site", why))
            }
        };
        let site = if info.site.is_some() { problem.site.clone() } else { None };
        Ok(Self {
            site,
            files: build.own_files,
            ..Self::new(source, info, build.program.ok(), refusal)
        })
    }

    pub fn unbuilt(problem: &Problem, source: &Source, why: Finding) -> Self {
        let program_hash = Fingerprint::of("unbuilt", &why.message);
        Self::new(source, SolutionInfo { program_hash, ..named(problem, source) }, None, Some(why))
    }

    fn new(
        source: &Source,
        info: SolutionInfo,
        program: Option<Program>,
        refusal: Option<Finding>,
    ) -> Self {
        Self {
            source: source.clone(),
            info,
            program,
            refusal,
            site: None,
            files: Vec::new(),
            known_slow: AtomicBool::new(false),
            invocation: None,
        }
    }

    /// Keeps it from reading what is in these folders, apart from its own files and `own_folder`.
    pub fn confine(&mut self, hidden: &[PathBuf], own_folder: Option<&Path>) -> Result<()> {
        let Some(program) = &self.program else { return Ok(()) };
        let mut invocation = program.invocation(&self.info.limits)?;
        hidden.iter().for_each(|folder| invocation.hide(folder));
        invocation.hide_more_if_static();
        let own = program.own_paths();
        own.iter().map(PathBuf::as_path).chain(own_folder).for_each(|path| invocation.reveal(path));
        self.invocation = Some(invocation);
        Ok(())
    }

    /// Its program, and how to start it.
    pub fn start(&self) -> Result<(&Program, Cow<'_, Invocation>)> {
        let program =
            self.program.as_ref().with_context(|| format!("{} is not built", self.info.name))?;
        Ok(match &self.invocation {
            Some(confined) => (program, Cow::Borrowed(confined)),
            None => (program, Cow::Owned(program.invocation(&self.info.limits)?)),
        })
    }

    pub fn compile_error(&self) -> Option<CaseResult> {
        Some(CaseResult::new(&self.info.problem, &self.info.name, None, self.refusal.clone()?))
    }

    /// For the commands that are about answers: a site's CE becomes a note.
    pub fn overlook_site(&mut self) {
        if self.program.is_some()
            && let Some(why) = self.refusal.take().and_then(|refusal| refusal.message)
        {
            let site = self.info.site.as_deref().unwrap_or_default();
            self.info.notes.push(format!(
                "it would be CE on {site}: {}",
                why.lines().next().unwrap_or_default()
            ));
        }
    }
}

/// What is known of a solution before it is built.
fn named(problem: &Problem, source: &Source) -> SolutionInfo {
    let arguments = problem.spec.arguments_for(source);
    let arguments = Vec::from_iter(arguments.iter().map(|word| words::shell_word(word)));
    SolutionInfo {
        problem: problem.info.id.clone(),
        name: source.name.clone(),
        person: source.person.clone(),
        limits: problem.info.limits,
        expected: source.expected.clone(),
        rerun: format!("judge run {}", arguments.join(" ")),
        ..SolutionInfo::default()
    }
}

fn limits(harness: &Harness<'_>, problem: &Problem, build: &Build) -> Limits {
    let (settings, config) = (&harness.settings, &problem.spec.config);
    let own = config.languages.as_ref().and_then(|own| own.get(&build.language));
    let own = own.cloned().unwrap_or_default();
    let own_time =
        if settings.time_limit.is_none() { own.time_limit.map(|time| time.0) } else { None };
    let mut limits = config.limits().overridden(
        settings.time_limit.or(own_time),
        settings.memory_limit.or(own.memory_limit.map(|size| size.0)),
    );
    limits.time_ms *= settings.time_scale;
    if let Ok(program) = &build.program {
        limits.time_ms *= if own_time.is_some() { 1.0 } else { program.time_factor() };
        limits = program.allowing_for_overhead(limits);
    }
    limits
}
