//! A package's example submissions, and the verdicts that they must get.

use std::path::Path;

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobSet};

use super::{
    Reader,
    programs::Role,
    settings::{
        Grade::{self, Ac, Rte, Tle, Wa},
        Rule, RuleKeys, Rules,
    },
};
use crate::{
    import::plan::UNKNOWN_LANGUAGE,
    model::{Expected, ExpectedScore, Verdict},
    workspace::config::Expect,
};

const RULES_FILE: &str = "submissions/submissions.yaml";
const KEYS_TAKEN: [&str; 8] = [
    "score",
    "permitted",
    "required",
    "language",
    "entrypoint",
    "model_solution",
    "authors",
    "use_for_time_limit",
];
/// Patterns are parsed by recursion.
const LONGEST_PATTERN: usize = 1000;
const PARTIAL_FOLDER: &str = "partially_accepted";
const ANY: &[Grade] = &[Ac, Wa, Tle, Rte];
/// The failures of which a submission in each folder must have one, and in 2025-09 no other.
const FOLDERS: [(&str, &[Grade]); 6] = [
    ("accepted", &[]),
    ("wrong_answer", &[Wa]),
    ("time_limit_exceeded", &[Tle]),
    ("run_time_error", &[Rte]),
    ("brute_force", &[Tle, Rte]),
    ("rejected", &[Wa, Tle, Rte]),
];

impl Reader<'_> {
    pub(super) fn submissions(&mut self) -> Result<()> {
        let (patterns, rules) = self.rules()?;
        let mut references = Vec::new();
        for top in self.folder.entries("submissions")? {
            if !self.folder.root.join(&top).is_dir() && top != *RULES_FILE {
                self.plan.leave_out(top.display(), "not used here");
            }
            for path in self.folder.entries(&top)? {
                let inner = path.strip_prefix("submissions")?;
                let matching = inner.ancestors().take(2).flat_map(|part| patterns.matches(part));
                let own: Vec<&Rule> = matching.map(|index| &rules[index]).collect();
                let entry_point = own.iter().find_map(|rule| rule.entrypoint.as_deref());
                let Some(expected) = self.expected(&own, inner.starts_with(PARTIAL_FOLDER))? else {
                    self.plan.leave_out(inner.display(), "no verdict is stated for it");
                    continue;
                };
                let target = Path::new("solutions").join(inner);
                let taken = match own.iter().any(|rule| rule.language.as_deref() == Some("python2"))
                {
                    true => Err(UNKNOWN_LANGUAGE),
                    false => self.program(&path, &target, Role::Submission { entry_point })?,
                };
                let main = match taken {
                    Ok(main) => main,
                    Err(reason) => {
                        self.plan.leave_out(inner.display(), reason);
                        continue;
                    }
                };
                if expected.verdicts == [Verdict::AC] {
                    let is_model = own.iter().any(|rule| rule.model_solution == Some(true));
                    references.push((!is_model, main.ends_with(".py"), main.clone()));
                }
                self.plan.settings.expect.insert(main, Expect(expected));
            }
        }
        let settings = &mut self.plan.settings;
        if settings.interactor.is_none() {
            settings.reference = references.into_iter().min().map(|(.., main)| main);
        }
        Ok(())
    }

    /// What all of a submission's rules ask of it. None if they ask nothing.
    fn expected(&self, rules: &[&Rule], is_partial: bool) -> Result<Option<Expected>> {
        let mut score = is_partial.then_some(ExpectedScore::Partial);
        for stated in rules.iter().filter_map(|rule| rule.score.as_ref()) {
            let ends: Vec<f64> = stated.words().iter().map_while(|end| end.parse().ok()).collect();
            let (&least, &most) = ends.first().zip(ends.last()).with_context(|| {
                format!("{RULES_FILE}: a `score` must be a number, or a list of two")
            })?;
            score = Some(match score {
                Some(ExpectedScore::Between(low, high)) => {
                    ExpectedScore::Between(low.max(least), high.min(most))
                }
                _ => ExpectedScore::Between(least, most),
            });
        }
        if self.plan.settings.groups.is_empty() {
            score = None;
        }
        Ok(match verdicts(rules) {
            Some(expected) => Some(Expected { score, ..expected }),
            None => score.map(Expected::scoring),
        })
    }

    /// The folders' own rules, overlaid with `submissions.yaml`.
    fn rules(&mut self) -> Result<(GlobSet, Vec<Rule>)> {
        let mut rules: Rules = self.settings(Path::new(RULES_FILE))?;
        for (pattern, keys) in self.settings::<RuleKeys>(Path::new(RULES_FILE))? {
            for key in
                keys.unwrap_or_default().keys().filter(|key| !KEYS_TAKEN.contains(&key.as_str()))
            {
                self.plan.leave_out(
                    format!("`{key}` of {pattern}"),
                    "a solution has one expectation for all cases",
                );
            }
        }
        for (name, failures) in FOLDERS {
            let rule = rules.entry(name.to_owned()).or_default().get_or_insert_default();
            rule.permitted.get_or_insert_with(|| match failures {
                [Tle] if self.package.is_legacy() => vec![Ac, Wa, Tle],
                [Rte] if self.package.is_legacy() => ANY.to_vec(),
                _ => [&[Ac], failures].concat(),
            });
            rule.required
                .get_or_insert_with(|| if failures.is_empty() { ANY } else { failures }.to_vec());
        }
        let mut patterns = GlobSet::builder();
        for pattern in rules.keys() {
            anyhow::ensure!(
                pattern.len() <= LONGEST_PATTERN,
                "{RULES_FILE}: a pattern is longer than {LONGEST_PATTERN} bytes"
            );
            let glob =
                GlobBuilder::new(pattern.trim_end_matches('/')).literal_separator(true).build();
            patterns.add(glob.context(RULES_FILE)?);
        }
        Ok((
            patterns.build().context(RULES_FILE)?,
            rules.into_values().map(Option::unwrap_or_default).collect(),
        ))
    }
}

/// None if no rule says, or if they permit nothing.
fn verdicts(rules: &[&Rule]) -> Option<Expected> {
    if rules.iter().all(|rule| rule.permitted.is_none() && rule.required.is_none()) {
        return None;
    }
    let is_permitted = |grade: &Grade| {
        rules.iter().all(|rule| rule.permitted.as_deref().unwrap_or(ANY).contains(grade))
    };
    let ours = |outcomes: &[Grade], with_pass: bool| -> Vec<Verdict> {
        let is_listed = |grade: &&Grade| {
            outcomes.contains(grade) && is_permitted(grade) && (with_pass || **grade != Ac)
        };
        let as_verdicts = |grade: &Grade| match grade {
            Ac => &[Verdict::AC][..],
            Wa => &[Verdict::WA],
            Tle => &[Verdict::TLE],
            // The format has no verdict of its own for passing these limits.
            Rte => &[Verdict::RE, Verdict::MLE, Verdict::OLE],
        };
        ANY.iter().filter(is_listed).flat_map(as_verdicts).copied().collect()
    };
    let demands = rules.iter().filter_map(|rule| rule.required.as_deref());
    let narrowest = demands.filter(|list| !list.contains(&Ac)).min_by_key(|list| list.len());
    let mut expected = Expected::any_of(ours(ANY, narrowest.is_none()));
    let required = narrowest.map(|list| ours(list, false));
    expected.required = required.filter(|list| *list != expected.verdicts).unwrap_or_default();
    (!expected.verdicts.is_empty()).then_some(expected)
}
