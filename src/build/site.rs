//! The table of sites: how each real judge builds a source and judges its runs.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result, bail};
use regex_lite::Regex;
use serde::Deserialize;

use super::{
    language::{Language, Languages, Standard, regex},
    rule::Rule,
};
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
    /// Those that it takes: all, if it names none.
    languages: Vec<String>,
    pub(super) long_has_32_bits: bool,
    /// By language, the standard under which a source must build.
    pub(super) standards: BTreeMap<String, Standard>,
    /// What its compilers forgive.
    pub(super) mends: Vec<Rule>,
    /// What builds there, but may go wrong. An error that one of these matches is no refusal.
    pub(super) cautions: Vec<Rule>,
    /// What it refuses, though the compiler here takes it.
    pub(super) refusals: Vec<Rule>,
}

impl Site {
    pub(super) fn takes(&self, language: &Language) -> bool {
        self.languages.is_empty() || self.languages.contains(&language.name)
    }

    fn check(&self, languages: &Languages) -> Result<()> {
        for name in self.languages.iter().chain(self.standards.keys()) {
            languages.named(name)?;
        }
        let rules = self.mends.iter().chain(&self.cautions).chain(&self.refusals);
        for rule in rules {
            if rule.note.is_none() {
                bail!("each mend, caution and refusal needs a `note`");
            }
            rule.patterns().try_for_each(|pattern| regex(pattern).map(drop))?;
        }
        self.ids.as_deref().map(regex).transpose().map(drop)
    }
}

/// The workspace's own come first.
pub struct Sites(Vec<(Site, Option<Regex>)>);

impl Sites {
    /// The built-in sites, and those of the file at `own` if there is one.
    pub(super) fn load(own: &Path, languages: &Languages) -> Result<Self> {
        let built_in = Content::Bytes(include_bytes!("sites.yaml").into());
        let mut built_in: BTreeMap<String, Site> = yaml::read(&built_in, "the built-in sites")?;
        let mut added = BTreeMap::<String, Site>::new();
        if own.exists() {
            let file = files::shown(own);
            added = yaml::read(&Content::File(own.to_owned()), &file)?;
            for (name, site) in &added {
                if name == NONE {
                    bail!("{file}: `{NONE}` means no site, so a site cannot have that name");
                }
                site.check(languages).with_context(|| format!("{file}: site `{name}`"))?;
                built_in.remove(name);
            }
        }
        let sites = added.into_iter().chain(built_in).map(|(name, site)| {
            let ids = site.ids.as_deref().map(regex).transpose()?;
            Ok((Site { name, ..site }, ids))
        });
        sites.collect::<Result<_>>().map(Self)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Site> {
        self.0.iter().map(|(site, _)| site)
    }

    pub fn named(&self, name: &str) -> Result<Option<&Site>> {
        if name == NONE {
            return Ok(None);
        }
        self.all().find(|site| site.name == name).map(Some).with_context(|| {
            let names: Vec<_> = self.all().map(|site| site.name.as_str()).chain([NONE]).collect();
            format!("unknown site `{name}`, expected one of {}", names.join(", "))
        })
    }

    pub fn implied_by(&self, problem_id: &str) -> Option<&Site> {
        let implied =
            self.0.iter().find(|(_, ids)| ids.as_ref().is_some_and(|ids| ids.is_match(problem_id)));
        implied.map(|(site, _)| site)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_sites_are_sound_and_known_by_their_ids() {
        let languages = Languages::load("".as_ref()).unwrap();
        let sites = Sites::load("".as_ref(), &languages).unwrap();
        sites.all().for_each(|site| site.check(&languages).unwrap());
        let implied = |id| sites.implied_by(id).map(|site| site.name.as_str());
        assert_eq!(["poj1077", "POJ-1077", "pku_1"].map(implied), [Some("poj"); 3]);
        assert_eq!(["hdu1043", "hdu-eight", "HDOJ1000"].map(implied), [Some("hdu"); 3]);
        assert_eq!(["spoj1", "pojo", "hdup", "luogu-p1379"].map(implied), [None; 4]);
        assert!(sites.named("none").unwrap().is_none());
        assert!(sites.named("pjo").unwrap_err().to_string().ends_with("hdu, poj, none"));
    }
}
