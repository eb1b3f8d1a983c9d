//! Reads a Kattis/ICPC problem package, in the legacy or the 2025-09 format.

mod data;
mod programs;
mod scoring;
pub mod settings;
mod submissions;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use serde::de::DeserializeOwned;

use super::{
    folder::Folder,
    plan::{Plan, size_text, time_text},
    settings::{Checker, ForCases, Program, Validator},
};
use crate::{
    build::Languages,
    files,
    workspace::{CONFIG_FILE, config::Convention},
};
use data::Flags;
use programs::Role;
use settings::{Package, Tree};

/// What the format calls the typical default.
const USUAL_MEMORY_MIB: f64 = 2048.0;
const USUAL_VALIDATION_SECONDS: f64 = 60.0;
const USUAL_TIME_MULTIPLIER: f64 = 5.0;
const KNOWN_VERSIONS: [&str; 3] = ["legacy", "2023-07", "2025-09"];
const OUTPUT_VALIDATORS: [&str; 2] = ["output_validator", "output_validators"];
const INPUT_VALIDATORS: [&str; 2] = ["input_validators", "input_format_validators"];
const DOMJUDGE_FILE: &str = "domjudge-problem.ini";

pub fn is_package(folder: &Folder<'_>) -> bool {
    data::GROUPS.iter().any(|group| folder.root.join("data").join(group).is_dir())
}

struct Reader<'a> {
    folder: &'a Folder<'a>,
    languages: &'a Languages,
    package: Package,
    tree: Tree,
    plan: Plan,
    /// The size of the programs read so far.
    program_bytes: usize,
}

pub fn read(folder: &Folder<'_>, languages: &Languages) -> Result<Plan> {
    let plan = Plan::of_package("a Kattis problem package");
    let mut reader = Reader {
        folder,
        languages,
        package: Package::default(),
        tree: Tree::default(),
        plan,
        program_bytes: 0,
    };
    reader.package = reader.settings(Path::new(CONFIG_FILE))?;
    reader.describe()?;
    reader.data()?;
    if reader.package.is("scoring") {
        reader.scores();
    }
    reader.output_validator()?;
    reader.input_validators()?;
    reader.submissions()?;
    let handled = [
        [CONFIG_FILE, DOMJUDGE_FILE],
        ["data", "submissions"],
        OUTPUT_VALIDATORS,
        INPUT_VALIDATORS,
    ];
    let handled: Vec<PathBuf> = handled.as_flattened().iter().map(PathBuf::from).collect();
    reader.plan.leave_out_unused(folder, Path::new(""), &handled)?;
    Ok(reader.plan)
}

fn program_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Reader<'_> {
    /// A missing file says nothing.
    fn settings<T: DeserializeOwned + Default>(&self, relative: &Path) -> Result<T> {
        let text = self.with_constants(
            &self.folder.text(relative)?.unwrap_or_default(),
            crate::yaml::LARGEST_FILE as usize,
        )?;
        settings::parse(&text, &files::shown(&self.folder.root.join(relative)))
    }

    /// The title and the limits.
    fn describe(&mut self) -> Result<()> {
        let (package, plan) = (&self.package, &mut self.plan);
        if let Some(kind) = ["multi-pass", "submit-answer"].iter().find(|kind| package.is(kind)) {
            bail!("this is a {kind} problem, which cannot be judged here");
        }
        if let Some(version) = &package.problem_format_version
            && !KNOWN_VERSIONS.iter().any(|known| version.starts_with(known))
        {
            plan.assumptions.push(format!("Format {version} is unknown; it was read as 2025-09."));
        }
        for (name, job) in
            [("include", "is built into solutions"), ("static_validator", "judges the source")]
        {
            if !self.folder.entries(name)?.is_empty() {
                bail!("what is in {name}/ {job}, which cannot be done here");
            }
        }
        plan.set_title(package.name.in_english_or_any().map_or("", String::as_str));
        let limits = package.limits.unwrap_or_default();
        let number = |text: Vec<u8>| String::from_utf8_lossy(&text).trim().parse().ok();
        let seconds = limits
            .time_limit
            .or(self.folder.text(".timelimit")?.and_then(number))
            .or(self.folder.text(DOMJUDGE_FILE)?.as_deref().and_then(settings::ini_time_limit));
        plan.set_limits(seconds, limits.memory.or(Some(USUAL_MEMORY_MIB)));
        if seconds.is_none() && package.is_legacy() {
            let factor = limits.time_multiplier.unwrap_or(USUAL_TIME_MULTIPLIER);
            plan.assumptions.push(format!(
                "Kattis would allow about {factor} times the time of the slowest accepted solution."
            ));
        }
        plan.settings.output_limit = limits.output.and_then(size_text);
        plan.settings.helper_time_limit = limits.validation_time.and_then(time_text);
        plan.settings.helper_memory_limit = limits.validation_memory.and_then(size_text);
        Ok(())
    }

    fn output_validators(&self) -> Result<Vec<PathBuf>> {
        match self.folder.has("output_validator") {
            true => Ok(vec![PathBuf::from("output_validator")]),
            false => self.folder.entries("output_validators"),
        }
    }

    fn output_validator(&mut self) -> Result<()> {
        let found = self.output_validators()?;
        let name = found.first().map(|path| program_name(path)).unwrap_or_default();
        let Flags { usual, exceptions } =
            self.flags(|own| own.output_validator_args.as_ref(), &name);
        let common = self.package.validator_flags.words();
        let whole = |flags: Vec<String>| [common.clone(), flags].concat();
        let is_interactive = self.package.is("interactive");
        let is_custom =
            self.package.is("custom") || (!self.package.is_legacy() && !found.is_empty());
        if !is_custom && !is_interactive {
            for path in found {
                self.plan
                    .leave_out(path.display(), "problem.yaml does not say `validation: custom`");
            }
            let written = &mut self.plan.settings;
            written.checker =
                Some(Checker::Compare { compare: settings::comparison(&whole(usual))? });
            for (cases, flags) in exceptions {
                let compare = Some(settings::comparison(&whole(flags))?);
                written.for_cases.push(ForCases { cases, compare, ..ForCases::default() });
            }
            return Ok(());
        }
        let [only] = &found[..] else {
            bail!("the package needs one output validator, and it has {}", found.len());
        };
        let path = self.program(only, only, Role::OutputValidator)?.map_err(|reason| {
            anyhow!("no output can be judged without {}: {reason}", only.display())
        })?;
        let written = &mut self.plan.settings;
        match Program::new(Convention::Kattis, &path) {
            program if is_interactive => written.interactor = Some(program),
            program => written.checker = Some(Checker::Program(program)),
        }
        written.helper_time_limit =
            written.helper_time_limit.take().or(time_text(USUAL_VALIDATION_SECONDS));
        written.checker_flags = whole(usual);
        written.for_cases.extend(exceptions.into_iter().map(|(cases, flags)| ForCases {
            cases,
            checker_flags: Some(whole(flags)),
            ..ForCases::default()
        }));
        Ok(())
    }

    fn input_validators(&mut self) -> Result<()> {
        let mut taken = Vec::new();
        for top in INPUT_VALIDATORS {
            for path in self.folder.entries(top)? {
                match self.program(&path, &path, Role::InputValidator)? {
                    Ok(main) => {
                        let flags = self
                            .flags(|own| own.input_validator_args.as_ref(), &program_name(&path));
                        taken.push((main, flags));
                    }
                    Err(reason) => self.plan.leave_out(path.display(), reason),
                }
            }
        }
        let written = &mut self.plan.settings;
        written
            .validator
            .extend(taken.iter().map(|(path, _)| Validator::Kattis { kattis: path.clone() }));
        let are_alike = taken.windows(2).all(|pair| pair[0].1 == pair[1].1);
        taken.truncate(if are_alike { 1 } else { taken.len() });
        for (path, Flags { usual, mut exceptions }) in taken {
            if are_alike {
                written.validator_flags = usual;
            } else if !usual.is_empty() {
                exceptions.insert(0, (vec!["*".to_owned()], usual));
            }
            written.for_cases.extend(exceptions.into_iter().map(|(cases, flags)| ForCases {
                cases,
                validator: (!are_alike).then(|| path.clone()),
                validator_flags: Some(flags),
                ..ForCases::default()
            }));
        }
        Ok(())
    }
}
