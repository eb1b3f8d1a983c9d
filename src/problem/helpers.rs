//! Builds the programs that serve a problem: its checker, interactor, validators, generator and
//! reference.

use anyhow::{Result, anyhow};

use crate::{
    build::{self, Site},
    check::{
        Checker, Helper, Referee, SourceFacts,
        text::{Rule, Spacing},
    },
    files,
    harness::Harness,
    model::{Fingerprint, Limits, Verdict, milliseconds},
    workspace::{CheckerConfig, CompareOptions, Config, Outside, Spec, config::Convention},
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
        let outside = |role, (convention, path): (Convention, &String)| -> Result<Referee> {
            let helper = referee(harness, spec, role, path)?;
            // A folder has no one source to read.
            let source = std::fs::read(spec.locate(path).path()).unwrap_or_default();
            let flags = config.checker_flags.clone().unwrap_or_default();
            Ok(Referee {
                helper,
                convention,
                flags: config.per_case(flags, |own| own.checker_flags.clone()),
                scale: config.checker_points.unwrap_or_default(),
                source: SourceFacts::of(&String::from_utf8_lossy(&source)),
                is_followed_by_default: convention == Convention::Testlib
                    && config.checker.is_none(),
                left_output: Default::default(),
            })
        };
        let checker = match config.checker.as_ref().and_then(CheckerConfig::program) {
            Some(program) => Some(Checker::Outside(Box::new(outside("checker", program)?))),
            None => built_in(config),
        };
        let interactor = config.interactor.as_ref().map(Outside::program);
        let interactor = interactor.map(|program| outside("interactor", program)).transpose()?;
        let of_checker = checker.iter().map(|checker| match checker {
            Checker::Text(rules) => Fingerprint::of("text", rules),
            Checker::Replay(puzzle) => puzzle.fingerprint(),
            Checker::Outside(referee) => referee.fingerprint(),
        });
        let parts = Vec::from_iter(of_checker.chain(interactor.iter().map(Referee::fingerprint)));
        let fingerprint =
            Fingerprint::joined("referees", &Vec::from_iter(&parts), &checker.is_some());
        Ok(Self { checker, interactor, fingerprint })
    }
}

/// The checker that needs no program, unless an interactor decides.
fn built_in(config: &Config) -> Option<Checker> {
    let spaced = |spacing| Rule { spacing, ..Rule::default() };
    let usual = match &config.checker {
        None if config.interactor.is_none() => spaced(Spacing::Lines),
        Some(CheckerConfig::Lines) => spaced(Spacing::Lines),
        Some(CheckerConfig::Tokens) => spaced(Spacing::Free),
        Some(CheckerConfig::Strict) => spaced(Spacing::Strict(Verdict::WA)),
        Some(CheckerConfig::Exact) => spaced(Spacing::Exact(Verdict::PE)),
        Some(CheckerConfig::Float(tolerance)) => rule(CompareOptions::within(*tolerance)),
        Some(CheckerConfig::Compare(options)) => rule(*options),
        Some(CheckerConfig::Replay(replay)) => return Some(Checker::Replay(replay.0.clone())),
        _ => return None,
    };
    Some(Checker::Text(config.per_case(usual, |own| own.compare.map(rule))))
}

fn rule(options: CompareOptions) -> Rule {
    Rule {
        spacing: if options.exact_spaces { Spacing::Exact(Verdict::WA) } else { Spacing::Free },
        ignore_case: options.ignore_case,
        absolute: options.absolute.map(|tolerance| tolerance.0),
        relative: options.relative.map(|tolerance| tolerance.0),
    }
}

/// A checker, an interactor or a validator. The problem can give it more than the usual limits.
pub fn referee(harness: &Harness<'_>, spec: &Spec, role: &str, path: &str) -> Result<Helper> {
    let mut helper = helper(harness, spec, role, path, HELPER_TIME_FACTOR, Default::default())?;
    let (config, limits) = (&spec.config, &mut helper.limits);
    let stated_ms = config.helper_time_limit.map_or(0.0, |time| milliseconds(time.0));
    limits.time_ms = limits.time_ms.max(stated_ms * harness.settings.time_scale.max(1.0));
    limits.memory_kib =
        limits.memory_kib.max(config.helper_memory_limit.map_or(0, |size| size.0 >> 10));
    Ok(helper)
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
    // Of all helpers, only a reference may be someone else's solution.
    let options = build::Options { scripts: role != "reference", ..options };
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
    Ok(Helper { name, program, limits, fingerprint: build.program_hash, own_files: Vec::new() })
}
