//! The table of sites: how each real judge builds a source and judges its runs.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::language::regex;
use crate::{
    files::{self, Content},
    yaml,
};

/// The name that asks for no site.
const NONE: &str = "none";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Site {
    #[serde(skip)]
    pub name: String,
    /// A pattern for the ids of its problems.
    ids: Option<String>,
    /// A status other than 0 from `main` is no RE.
    pub ignores_exit_status: bool,
    /// An extra blank is PE.
    pub exact_spacing: bool,
    /// A program that opens a file fails.
    pub forbids_files: bool,
}

pub struct Sites(Vec<(Site, Option<regex_lite::Regex>)>);

impl Sites {
    /// The built-in sites, and those of the file at `own` if there is one.
    pub fn load(own: &Path) -> Result<Self> {
        let built_in = Content::Bytes(include_bytes!("sites.yaml").into());
        let mut table: BTreeMap<String, Site> = yaml::read(&built_in, "the built-in sites")?;
        if own.exists() {
            let entries: BTreeMap<String, Site> =
                yaml::read(&Content::File(own.to_owned()), &files::shown(own))?;
            table.extend(entries);
        }
        let sites = table.into_iter().map(|(name, site)| {
            let ids = site.ids.as_deref().map(regex).transpose()?;
            Ok((Site { name, ..site }, ids))
        });
        sites.collect::<Result<_>>().map(Self)
    }

    pub fn named(&self, name: &str) -> Result<Option<&Site>> {
        if name == NONE {
            return Ok(None);
        }
        let sites = || self.0.iter().map(|(site, _)| site);
        sites().find(|site| site.name == name).map(Some).with_context(|| {
            let names: Vec<_> = sites().map(|site| site.name.as_str()).chain([NONE]).collect();
            format!("unknown site `{name}`, expected one of {}", names.join(", "))
        })
    }

    pub fn implied_by(&self, problem_id: &str) -> Option<&Site> {
        let implied =
            self.0.iter().find(|(_, ids)| ids.as_ref().is_some_and(|ids| ids.is_match(problem_id)));
        implied.map(|(site, _)| site)
    }
}
