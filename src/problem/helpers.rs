//! Builds the programs that serve a problem: its checker, interactor, validators, generator and
//! reference.

use anyhow::{Result, anyhow, bail};

use crate::{
    build::{self, Site},
    check::{
        Checker, Convention, Helper, Input, Referee,
        text::{Rule, Spacing},
    },
    exec::{self, Exit, Usage},
    files,
    harness::Harness,
    model::{Fingerprint, Limits, Verdict, words},
    pool::Worker,
    workspace::{CheckerConfig, Outside, Spec},
};

/// Helpers are trusted to be right, not to end: these are their least limits.
const HELPER_TIME_MS: f64 = 5000.0;
const HELPER_MEMORY_KIB: u64 = 2 << 20;
const HELPER_TIME_FACTOR: f64 = 2.0;
/// A reference solution is often a brute force.
const REFERENCE_TIME_FACTOR: f64 = 10.0;

/// What gives the verdict on an output.
pub struct Referees {
    /// None where an interactor alone decides.
    pub checker: Option<Checker>,
    pub interactor: Option<Referee>,
    pub fingerprint: Fingerprint,
}

impl Referees {
    pub fn build(harness: &Harness<'_>, spec: &Spec) -> Result<Self> {
        let config = &spec.config;
        let referee = |role, convention, path: &str| -> Result<Referee> {
            let helper = helper(harness, spec, role, path, HELPER_TIME_FACTOR, Default::default())?;
            Ok(Referee {
                helper,
                convention,
                flags: config.checker_flags.clone().unwrap_or_default(),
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
            Some(CheckerConfig::Replay(replay)) => Some(Checker::Replay(replay.0.clone())),
        };
        let interactor = match &config.interactor {
            Some(Outside::Testlib(path)) => Some(referee("interactor", Convention::Testlib, path)?),
            Some(Outside::Kattis(path)) => Some(referee("interactor", Convention::Kattis, path)?),
            None => None,
        };
        let of_referee = |referee: &Referee| {
            let call = (referee.convention, &referee.flags);
            Fingerprint::joined("referee", &[&referee.helper.fingerprint], &call)
        };
        let of_checker = checker.iter().map(|checker| match checker {
            Checker::Text(rule) => Fingerprint::of("text", rule),
            Checker::Replay(puzzle) => puzzle.fingerprint(),
            Checker::Outside(referee) => of_referee(referee),
        });
        let parts = Vec::from_iter(of_checker.chain(interactor.iter().map(of_referee)));
        let fingerprint =
            Fingerprint::joined("referees", &Vec::from_iter(&parts), &checker.is_some());
        Ok(Self { checker, interactor, fingerprint })
    }
}

/// The programs that say whether an input is valid.
pub struct Validators(Vec<Helper>);

impl Validators {
    pub fn build(harness: &Harness<'_>, spec: &Spec) -> Result<Self> {
        let build = |path: &String| {
            helper(harness, spec, "validator", path, HELPER_TIME_FACTOR, Default::default())
        };
        spec.config.validator.iter().map(build).collect::<Result<_>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let parts = Vec::from_iter(self.0.iter().map(|validator| &validator.fingerprint));
        Fingerprint::joined("validators", &parts, &())
    }

    /// Why one of them rejects the input, if one does.
    pub fn objection(&self, input: &Input, worker: &mut Worker) -> Result<Option<String>> {
        for validator in &self.0 {
            let rejects = |usage: &Usage| !matches!(usage.exit, Exit::Status(0 | 42));
            let (run, _) = validator.run(&[], &input.stdin()?, rejects, worker)?;
            if run.usage.overrun.is_some() {
                bail!(validator.failure(&run.usage, &run.stderr)?);
            }
            if rejects(&run.usage) {
                let said =
                    [exec::read_tail(&run.stdout, 2048)?, exec::read_tail(&run.stderr, 2048)?];
                let said = words::last_lines(&said.concat(), 6);
                let objection =
                    format!("{} rejects it ({})\n{said}", validator.name, run.usage.exit);
                return Ok(Some(objection.trim_end().to_owned()));
            }
        }
        Ok(None)
    }
}

pub fn generator(harness: &Harness<'_>, spec: &Spec, path: &str) -> Result<Helper> {
    let options = build::Options { includes: &harness.settings.includes, ..Default::default() };
    helper(harness, spec, "generator", path, HELPER_TIME_FACTOR, options)
}

/// A reference is a solution, so it gets the site's mends and the user's flags.
pub fn reference(
    harness: &Harness<'_>,
    spec: &Spec,
    path: &str,
    site: Option<&Site>,
) -> Result<Helper> {
    let options = build::Options {
        site: site.map(|site| site.name.as_str()),
        defines: &harness.settings.defines,
        includes: &harness.settings.includes,
        ..Default::default()
    };
    helper(harness, spec, "reference", path, REFERENCE_TIME_FACTOR, options)
}

/// It gets `time_factor` times a solution's time.
fn helper(
    harness: &Harness<'_>,
    spec: &Spec,
    role: &str,
    path: &str,
    time_factor: f64,
    options: build::Options<'_>,
) -> Result<Helper> {
    let name = format!("{role} {}", files::shown(path.as_ref()));
    let build = harness.build(&spec.locate(path), options, &harness.pool.cancel)?;
    let program = build
        .program
        .map_err(|message| anyhow!("{}: {name} does not compile:\n{message}", spec.id))?;
    let own = spec.config.limits();
    let limits = Limits {
        time_ms: (own.time_ms * time_factor).max(HELPER_TIME_MS)
            * program.time_factor()
            * harness.settings.time_scale.max(1.0),
        memory_kib: own.memory_kib.max(HELPER_MEMORY_KIB),
        output_bytes: own.output_bytes.max(Limits::default().output_bytes),
    };
    Ok(Helper { name, program, limits, fingerprint: build.program_hash })
}
