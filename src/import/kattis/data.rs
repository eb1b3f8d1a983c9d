//! A package's cases, and the validator flags that their groups give them.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use super::{
    Reader,
    settings::{Group, Loose},
};
use crate::workspace::Case;

pub const GROUPS: [&str; 2] = ["sample", "secret"];
const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

pub struct Data {
    /// For the output validator.
    pub flags: Vec<String>,
    /// Some case has arguments for the input validator.
    pub validator_has_arguments: bool,
}

/// The settings of groups and of single cases, by their paths under `data/`.
#[derive(Default)]
struct Inherited {
    flags: HashMap<PathBuf, Vec<String>>,
    has_arguments: HashMap<PathBuf, bool>,
}

fn nearest<'a, T>(values: &'a HashMap<PathBuf, T>, case: &Case) -> Option<&'a T> {
    Path::new(&case.name).ancestors().find_map(|owner| values.get(owner))
}

/// The case in whose `.files` folder a file is.
fn owner_of_extra(file: &Path) -> Option<PathBuf> {
    let is_extra = |folder: &&Path| folder.extension().is_some_and(|ending| ending == "files");
    file.ancestors().skip(1).find(is_extra).map(|folder| folder.with_extension(""))
}

impl Reader<'_> {
    pub(super) fn data(&mut self) -> Result<Data> {
        let mut others = Vec::new();
        for entry in self.folder.entries("data")? {
            let Some(group) = GROUPS.iter().find(|group| entry.ends_with(group)) else {
                others.push(entry);
                continue;
            };
            let (cases, rest) = self.folder.cases(&entry)?;
            let named = |case: Case| Case { name: format!("{group}/{}", case.name), ..case };
            self.plan.cases.extend(cases.into_iter().map(named));
            others.extend(rest);
        }
        // An input among a case's extra files is no case.
        let mut with_files = HashSet::new();
        self.plan.cases.retain(|case| {
            let owner = owner_of_extra(Path::new(&case.name));
            owner.map(|owner| with_files.insert(owner)).is_none()
        });

        let mut inherited = Inherited::default();
        let mut validator_has_arguments = false;
        for path in &others {
            let inner = path.strip_prefix("data")?;
            if let Some(owner) = owner_of_extra(inner) {
                with_files.insert(owner);
            } else if inner.extension().is_some_and(|ending| ending == "yaml") {
                let is_group = GROUP_FILES.iter().any(|name| inner.ends_with(name));
                let owner = if is_group {
                    inner.parent().unwrap_or(inner).into()
                } else {
                    inner.with_extension("")
                };
                let group: Group = self.settings(path)?;
                validator_has_arguments |= group.input_validator_args.is_some();
                let flags = group.output_validator_args.as_ref().map(Loose::words);
                inherited.flags.extend(flags.map(|flags| (owner.clone(), flags)));
                inherited
                    .has_arguments
                    .extend(group.args.map(|args| (owner, !args.words().is_empty())));
            } else {
                self.plan.leave_out(path.display(), "not used here");
            }
        }
        self.plan.sift_cases(|case| {
            let needs_more = nearest(&inherited.has_arguments, case) == Some(&true)
                || with_files.contains(Path::new(&case.name));
            Ok(needs_more.then(|| "it gives the solution arguments or files".to_owned()))
        })?;

        // A problem has one set of flags. Under it, a case with others could be judged wrongly.
        let flags_of = |case: &Case| nearest(&inherited.flags, case).map_or(&[][..], Vec::as_slice);
        let mut uses: HashMap<&[String], (usize, usize)> = HashMap::new();
        for (place, case) in self.plan.cases.iter().enumerate() {
            let (count, last) = uses.entry(flags_of(case)).or_default();
            (*count, *last) = (*count + 1, place);
        }
        let Some((commonest, _)) = uses.into_iter().max_by_key(|(_, uses)| *uses) else {
            bail!("the package has no case that can be judged here, in data/sample or data/secret");
        };
        self.plan.sift_cases(|case| {
            Ok((flags_of(case) != commonest)
                .then(|| "its validator flags differ from most cases'".to_owned()))
        })?;
        let flags = [&self.package.validator_flags.words(), commonest].concat();
        Ok(Data { flags, validator_has_arguments })
    }
}
