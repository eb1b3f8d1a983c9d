//! The programs that say whether an input is valid.

use std::path::Path;

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::helpers;
use crate::{
    check::{Helper, Input},
    exec::{self, Exit, Usage},
    files,
    harness::Harness,
    model::{Fingerprint, words},
    pool::Worker,
    workspace::{
        Location, Spec,
        config::{PerCase, ValidatorConfig},
    },
};

/// They are copied for each run.
const MOST_OWN_BYTES: u64 = 256 << 20;

pub struct Validators(Vec<Validator>);

struct Validator {
    helper: Helper,
    is_kattis: bool,
    flags: PerCase<Vec<String>>,
}

impl Validator {
    fn build(harness: &Harness<'_>, spec: &Spec, written: &ValidatorConfig) -> Result<Self> {
        let config = &spec.config;
        let mut helper = helpers::referee(harness, spec, "validator", &written.path)?;
        if let Location::Disk(folder) = spec.locate(&written.path)
            && written.is_kattis
            && folder.is_dir()
        {
            helper.own_files = files_in(&folder)
                .with_context(|| format!("cannot read {}", files::shown(&folder)))?;
        }
        let flags = config.per_case(config.validator_flags.clone().unwrap_or_default(), |own| {
            let is_meant = own.validator.as_ref().is_none_or(|path| *path == written.path);
            if is_meant { own.validator_flags.clone() } else { None }
        });
        Ok(Self { helper, is_kattis: written.is_kattis, flags })
    }

    fn fingerprint(&self) -> Fingerprint {
        let own = self.helper.own_files.iter();
        let own = Vec::from_iter(
            own.map(|(path, bytes)| (path.as_os_str(), Fingerprint::of_bytes(bytes))),
        );
        Fingerprint::joined(
            "validator",
            &[&self.helper.fingerprint],
            &(self.is_kattis, &self.flags, own),
        )
    }

    fn objection(&self, input: &Input, worker: &mut Worker) -> Result<Option<String>> {
        let rejects = |usage: &Usage| match usage.exit {
            Exit::Status(0) => self.is_kattis,
            exit => !matches!(exit, Exit::Status(42)),
        };
        let flags = self.flags.of(input.case.as_deref());
        let (run, _) = self.helper.run(flags, &input.stdin()?, rejects, worker)?;
        if run.usage.overrun.is_some() || self.helper.has_typo(&run.usage, &run.stderr)? {
            bail!(self.helper.failure(&run.usage, &run.stderr)?);
        }
        if !rejects(&run.usage) {
            return Ok(None);
        }
        let said = [exec::read_tail(&run.stdout, 2048)?, exec::read_tail(&run.stderr, 2048)?];
        let said = words::last_lines(&said.concat(), 6);
        let objection = format!("{} rejects it ({})\n{said}", self.helper.name, run.usage.exit);
        Ok(Some(objection.trim_end().to_owned()))
    }
}

fn files_in(folder: &Path) -> Result<Vec<(std::path::PathBuf, Vec<u8>)>> {
    let (mut found, mut room) = (Vec::new(), MOST_OWN_BYTES);
    for entry in WalkDir::new(folder).follow_links(true) {
        let entry = entry?;
        if !entry.file_type().is_dir() {
            files::require_file(entry.path(), room)?;
            let bytes = std::fs::read(entry.path())?;
            room = room.saturating_sub(bytes.len() as u64);
            found.push((entry.path().strip_prefix(folder)?.to_owned(), bytes));
        }
    }
    found.sort();
    Ok(found)
}

impl Validators {
    pub fn build(harness: &Harness<'_>, spec: &Spec) -> Result<Self> {
        let built = spec.config.validators().iter().map(|own| Validator::build(harness, spec, own));
        built.collect::<Result<_>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let parts = Vec::from_iter(self.0.iter().map(Validator::fingerprint));
        Fingerprint::joined("validators", &Vec::from_iter(&parts), &())
    }

    /// Why one of them rejects the input, if one does.
    pub fn objection(&self, input: &Input, worker: &mut Worker) -> Result<Option<String>> {
        self.0.iter().find_map(|own| own.objection(input, worker).transpose()).transpose()
    }
}
