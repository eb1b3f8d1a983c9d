//! Reads a Kattis/ICPC problem package, in the legacy or the 2025-09 format.

mod data;
mod programs;
pub mod settings;
mod submissions;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use serde::de::DeserializeOwned;

use super::{
    folder::Folder,
    plan::{Plan, Referee, size_text},
};
use crate::{build::Languages, files, workspace::CONFIG_FILE};
use settings::Package;

/// What the format calls the typical default.
const USUAL_MEMORY_MIB: f64 = 2048.0;
const KNOWN_VERSIONS: [&str; 3] = ["legacy", "2023-07", "2025-09"];
const OUTPUT_VALIDATORS: [&str; 2] = ["output_validator", "output_validators"];
const INPUT_VALIDATORS: [&str; 2] = ["input_validators", "input_format_validators"];
const DOMJUDGE_FILE: &str = "domjudge-problem.ini";

pub fn is_package(folder: &Path) -> bool {
    data::GROUPS.iter().any(|group| folder.join("data").join(group).is_dir())
}

struct Reader<'a> {
    folder: &'a Folder<'a>,
    languages: &'a Languages,
    package: Package,
    plan: Plan,
    /// The size of the programs read so far.
    program_bytes: usize,
}

pub fn read(folder: &Folder<'_>, languages: &Languages) -> Result<Plan> {
    let plan = Plan::new("a Kattis problem package");
    let mut reader =
        Reader { folder, languages, package: Package::default(), plan, program_bytes: 0 };
    reader.package = reader.settings(Path::new(CONFIG_FILE))?;
    reader.describe()?;
    let data = reader.data()?;
    reader.output_validator(data.flags)?;
    reader.input_validator(data.validator_has_arguments)?;
    reader.submissions()?;
    let handled = [
        [CONFIG_FILE, DOMJUDGE_FILE],
        ["data", "submissions"],
        OUTPUT_VALIDATORS,
        INPUT_VALIDATORS,
    ];
    for entry in folder.entries("")? {
        if !handled.as_flattened().iter().any(|name| entry == **name) {
            reader.plan.leave_out(entry.display(), "not used here");
        }
    }
    Ok(reader.plan)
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
        if package.is("scoring") {
            plan.leave_out("the scores", "each case passes or fails");
        }
        plan.set_title(package.name.in_english_or_any().map_or("", String::as_str));
        let limits = package.limits.unwrap_or_default();
        let number = |text: Vec<u8>| String::from_utf8_lossy(&text).trim().parse().ok();
        let seconds = limits
            .time_limit
            .or(self.folder.text(".timelimit")?.and_then(number))
            .or(self.folder.text(DOMJUDGE_FILE)?.as_deref().and_then(settings::ini_time_limit));
        plan.set_limits(seconds, limits.memory.or(Some(USUAL_MEMORY_MIB)));
        plan.settings.output_limit = limits.output.and_then(size_text);
        Ok(())
    }

    fn output_validator(&mut self, flags: Vec<String>) -> Result<()> {
        let mut found = self.folder.entries("output_validators")?;
        if self.folder.has("output_validator") {
            found = vec![PathBuf::from("output_validator")];
        }
        let is_interactive = self.package.is("interactive");
        let is_custom =
            self.package.is("custom") || (!self.package.is_legacy() && !found.is_empty());
        if !is_custom && !is_interactive {
            for path in found {
                self.plan
                    .leave_out(path.display(), "problem.yaml does not say `validation: custom`");
            }
            self.plan.settings.checker =
                Some(Referee::Default { compare: settings::comparison(&flags)? });
            return Ok(());
        }
        let [only] = &found[..] else {
            bail!("the package needs one output validator, and it has {}", found.len());
        };
        let kattis = self.program(only, only, None)?.map_err(|reason| {
            anyhow!("no output can be judged without {}: {reason}", only.display())
        })?;
        let settings = &mut self.plan.settings;
        let role = if is_interactive { &mut settings.interactor } else { &mut settings.checker };
        *role = Some(Referee::Program { kattis });
        settings.checker_flags = flags;
        Ok(())
    }

    fn input_validator(&mut self, has_arguments: bool) -> Result<()> {
        for top in INPUT_VALIDATORS {
            for path in self.folder.entries(top)? {
                let taken = match &self.plan.settings.validator {
                    _ if has_arguments => Err("it takes arguments"),
                    Some(_) => Err("a problem has one validator"),
                    None => self.program(&path, &path, None)?,
                };
                match taken {
                    Ok(main) => self.plan.settings.validator = Some(main),
                    Err(reason) => self.plan.leave_out(path.display(), reason),
                }
            }
        }
        Ok(())
    }
}
