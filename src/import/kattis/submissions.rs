//! A package's example submissions, and the verdicts that they must get.

use std::path::Path;

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobSet};

use super::{
    Reader,
    programs::UNKNOWN_LANGUAGE,
    settings::{
        Outcome::{self, Ac, Rte, Tle, Wa},
        Rule, RuleKeys, Rules,
    },
};
use crate::{import::plan::Expectation, model::Verdict};

const RULES_FILE: &str = "submissions/submissions.yaml";
const KEYS_TAKEN: [&str; 7] = [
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
const ANY: &[Outcome] = &[Ac, Wa, Tle, Rte];
/// The failures of which a submission in each folder must have one, and may have no other.
const FOLDERS: [(&str, &[Outcome]); 6] = [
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
                let verdicts = verdicts(&own);
                let taken = match () {
                    () if verdicts.is_empty() => Err("no verdict is stated for it"),
                    () if self.folder.has("include") => {
                        Err("it is built with the files in include/")
                    }
                    () if own.iter().any(|rule| rule.language.as_deref() == Some("python2")) => {
                        Err(UNKNOWN_LANGUAGE)
                    }
                    () => self.program(&path, &Path::new("solutions").join(inner), entry_point)?,
                };
                let main = match taken {
                    Ok(main) => main,
                    Err(reason) => {
                        self.plan.leave_out(inner.display(), reason);
                        continue;
                    }
                };
                if verdicts == [Verdict::AC] {
                    let is_model = own.iter().any(|rule| rule.model_solution == Some(true));
                    references.push((!is_model, main.ends_with(".py"), main.clone()));
                }
                let expectation = match verdicts[..] {
                    [only] => Expectation::One(only),
                    _ => Expectation::Any(verdicts),
                };
                self.plan.settings.expect.insert(main, expectation);
            }
        }
        let settings = &mut self.plan.settings;
        let best = references.into_iter().min().filter(|_| settings.interactor.is_none());
        settings.reference = best.map(|(.., main)| main);
        Ok(())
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
            rule.permitted.get_or_insert_with(|| [&[Ac], failures].concat());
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

/// As `expect` lists them: with AC only if no failure is required. Empty if no rule says.
fn verdicts(rules: &[&Rule]) -> Vec<Verdict> {
    if rules.iter().all(|rule| rule.permitted.is_none() && rule.required.is_none()) {
        return Vec::new();
    }
    let has =
        |list: &Option<Vec<Outcome>>, outcome| list.as_deref().unwrap_or(ANY).contains(&outcome);
    let is_listed = |&&outcome: &&Outcome| {
        rules
            .iter()
            .all(|rule| has(&rule.permitted, outcome) && (outcome != Ac || has(&rule.required, Ac)))
    };
    let as_verdicts = |outcome: &Outcome| match outcome {
        Ac => &[Verdict::AC][..],
        Wa => &[Verdict::WA],
        Tle => &[Verdict::TLE],
        // The format has no verdict of its own for passing these limits.
        Rte => &[Verdict::RE, Verdict::MLE, Verdict::OLE],
    };
    ANY.iter().filter(is_listed).flat_map(as_verdicts).copied().collect()
}
