//! A package's cases, with the scores and the validator flags that their groups give them.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Result, bail, ensure};

use super::{
    Reader, scoring,
    settings::{Group, Tree},
};
use crate::{import::loose::Loose, workspace::Case};

pub const GROUPS: [&str; 2] = ["sample", "secret"];
const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

/// Flags for a validator: the usual ones, and others with the patterns of their cases.
#[derive(PartialEq)]
pub struct Flags {
    pub usual: Vec<String>,
    pub exceptions: Vec<(Vec<String>, Vec<String>)>,
}

fn is_extra(file: &Path) -> bool {
    file.ancestors().skip(1).any(|folder| folder.extension().is_some_and(|end| end == "files"))
}

impl Reader<'_> {
    pub(super) fn data(&mut self) -> Result<()> {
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
        let names = self.plan.cases.iter().map(|case| Path::new("data").join(&case.name));
        if let Some(file) = names.chain(others.iter().cloned()).find(|file| is_extra(file)) {
            bail!("a case gives the solution {}, which cannot be done here", file.display());
        }
        for path in &others {
            let inner = path.strip_prefix("data")?;
            match inner.extension().and_then(|ending| ending.to_str()) {
                Some("yaml") => {
                    let is_group = GROUP_FILES.iter().any(|name| inner.ends_with(name));
                    let owner = inner.with_extension("");
                    let owner = if is_group { inner.parent().unwrap_or(inner) } else { &owner };
                    self.tree.0.insert(owner.to_owned(), self.settings(path)?);
                }
                Some("ans") if inner.starts_with("secret") => {
                    bail!("{} has no input, so a case would be lost", path.display())
                }
                _ => self.plan.leave_out(path.display(), "not used here"),
            }
        }
        ensure!(
            !self.plan.cases.is_empty(),
            "the package has no case in data/sample or data/secret"
        );
        if self.folder.has("generators/generators.yaml") {
            let note = "Only the cases in data/ are taken; generate the others before you import.";
            self.plan.assumptions.push(note.to_owned());
        }
        self.refuse_what_decides_verdicts()
    }

    fn refuse_what_decides_verdicts(&self) -> Result<()> {
        for case in &self.plan.cases {
            let name = &case.name;
            if self
                .tree
                .inherited(name, |own| own.args.as_ref())
                .is_some_and(|args| !args.words().is_empty())
            {
                bail!("case {name} gives the solution arguments, which cannot be done here");
            }
            if self.tree.inherited(name, |own| own.grading.as_deref()) == Some("custom") {
                bail!("the program in graders/ decides the result, and it cannot be run here");
            }
        }
        Ok(())
    }

    /// Cases that are made later get the flags of data/secret, unless all cases agree.
    pub(super) fn flags(
        &self,
        stated: impl Fn(&Group) -> Option<&Loose>,
        validator: &str,
    ) -> Flags {
        let of = |owner: &str| {
            let flags = self.tree.inherited(owner, &stated);
            flags.map(|flags| flags.words_for(validator)).unwrap_or_default()
        };
        let mut cases: BTreeMap<Vec<String>, Vec<String>> = BTreeMap::new();
        for case in &self.plan.cases {
            cases.entry(of(&case.name)).or_default().push(case.name.clone());
        }
        let usual = match cases.first_key_value() {
            Some((only, _)) if cases.len() == 1 => only.clone(),
            _ => of("secret"),
        };
        cases.remove(&usual);
        let mut exceptions: Vec<_> =
            cases.into_iter().map(|(flags, cases)| (self.plan.patterns(&cases), flags)).collect();
        exceptions.sort();
        Flags { usual, exceptions }
    }

    /// Where the scores cannot be worked out, each case still gets its right verdict.
    pub(super) fn scores(&mut self) {
        let cases: Vec<&str> = self.plan.cases.iter().map(|case| case.name.as_str()).collect();
        let Tree(stated) = &self.tree;
        let is_empty = |folder: &&std::path::PathBuf| {
            folder.starts_with("secret")
                && !cases.iter().any(|case| Path::new(case).starts_with(folder))
        };
        let groups = match stated.keys().find(is_empty) {
            Some(folder) => Err(format!("data/{} has no cases", folder.display())),
            None if self.package.grading.text_or("objective").is_some_and(|aim| aim == "min") => {
                Err("the lowest score is the best".to_owned())
            }
            None if self.package.is_legacy() => {
                scoring::legacy(&self.tree, &cases, self.package.is("score"))
            }
            None => scoring::current(&self.tree, &cases),
        };
        match groups {
            Ok(groups) => self.plan.set_groups(groups),
            Err(reason) => self.plan.leave_out("the scores, so each case passes or fails", &reason),
        }
    }
}
