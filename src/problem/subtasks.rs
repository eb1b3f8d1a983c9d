//! A problem's groups, resolved against all of its cases, and what each case is worth.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::{
    model::Group,
    workspace::{CaseFilter, Spec, listing::some_names},
};

#[derive(Default)]
pub struct Subtasks {
    pub groups: Vec<Group>,
    /// The most that a case can bring, in the group where that is highest.
    pub worth: BTreeMap<String, f64>,
    /// About the cases that are in no group.
    pub note: Option<String>,
    /// The key that does not fit the cases, and why. It stops only `run`, so that the missing
    /// cases can still be made.
    pub mistake: Option<(&'static str, String)>,
}

impl Subtasks {
    pub fn resolve(spec: &Spec) -> Result<Self> {
        let config = &spec.config;
        if !config.names_cases() {
            return Ok(Self::default());
        }
        let cases = spec.cases(&CaseFilter::default())?.cases;
        let mut names: Vec<&str> = cases.iter().map(|case| case.name.as_str()).collect();
        let groups = match config.groups(&names) {
            Ok(groups) => groups,
            Err(mistake) => return Ok(Self { mistake: Some(mistake), ..Self::default() }),
        };
        let mut worth = BTreeMap::<String, f64>::new();
        for (case, points) in
            groups.iter().flat_map(|group| group.cases.iter().zip(group.case_points()))
        {
            let most = worth.entry(case.clone()).or_default();
            *most = most.max(points);
        }
        names.retain(|&name| !worth.contains_key(name));
        let note = (!groups.is_empty() && !names.is_empty()).then(|| {
            format!(
                "{} has cases that are in no group and earn no points: {}",
                spec.id,
                some_names(names)
            )
        });
        Ok(Self { groups, worth, note, mistake: None })
    }
}
