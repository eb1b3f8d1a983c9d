//! Flattens a scoring problem's tree of test data groups into `groups`. No I/O.

use std::collections::BTreeMap;

use super::settings::Tree;
use crate::model::{Group, Scoring};

const USUAL_MAX_SCORE: f64 = 100.0;

/// Why the scores cannot be worked out here.
type Flattened = Result<Vec<Group>, String>;

/// `validator_scores` says that a legacy output validator writes score.txt.
pub fn legacy(tree: &Tree, cases: &[&str], validator_scores: bool) -> Flattened {
    let groups = Legacy { tree, validator_scores }.flatten("", cases)?;
    within(groups, Legacy { tree, validator_scores }.top(""))
}

fn within(groups: Vec<Group>, most: Option<f64>) -> Flattened {
    match (Group::total(&groups), most) {
        (total, Some(most)) if total > most + 1e-6 => {
            Err(format!("the groups have {total} points, more than the stated {most}"))
        }
        _ => Ok(groups),
    }
}

fn group(name: &str, cases: &[&str], points: f64, score: Scoring) -> Group {
    let cases = cases.iter().map(|&case| case.to_owned()).collect();
    Group { name: name.to_owned(), cases, points, score, ..Group::default() }
}

/// The cases below a folder, by its subfolder. Its own cases go by its own path.
fn parts<'a>(folder: &'a str, cases: &[&'a str]) -> BTreeMap<&'a str, Vec<&'a str>> {
    let start = if folder.is_empty() { 0 } else { folder.len() + 1 };
    let mut parts: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &case in cases {
        let part = case[start..].find('/').map_or(folder, |end| &case[..start + end]);
        parts.entry(part).or_default().push(case);
    }
    parts
}

/// The least of several groups is one group, if each is all or nothing for the same points.
fn least(name: &str, cases: &[&str], groups: &[Group]) -> Flattened {
    let points = groups.first().map_or(0.0, |first| first.points);
    if groups.iter().any(|own| own.score != Scoring::Min || own.points != points) {
        return Err(format!("data/{name} takes the least of groups that are scored differently"));
    }
    Ok(vec![group(name, cases, points, Scoring::Min)])
}

#[derive(Clone, Copy)]
struct Legacy<'a> {
    tree: &'a Tree,
    validator_scores: bool,
}

/// A folder's options for the default grader.
struct Grader {
    mode: String,
    /// It can be accepted though a part of it is not.
    is_lenient: bool,
    always_accepts: bool,
    ignores_sample: bool,
    stops_at_failure: bool,
}

impl Legacy<'_> {
    fn grader(self, folder: &str) -> Grader {
        let flags = self.tree.inherited(folder, |own| own.grader_flags.as_ref());
        let flags = flags.map(|flags| flags.words()).unwrap_or_default();
        let last = |known: &[&str]| flags.iter().rfind(|flag| known.contains(&flag.as_str()));
        let verdict = last(&["worst_error", "first_error", "no_errors", "always_accept"]);
        let always_accepts = verdict.is_some_and(|mode| mode == "always_accept");
        let on_reject = self.tree.inherited(folder, |own| own.on_reject.as_deref());
        Grader {
            mode: last(&["sum", "avg", "min", "max"]).map_or("sum", String::as_str).to_owned(),
            is_lenient: always_accepts || last(&["accept_if_any_accepted"]).is_some(),
            always_accepts,
            ignores_sample: folder.is_empty() && last(&["ignore_sample"]).is_some(),
            stops_at_failure: on_reject != Some("continue"),
        }
    }

    /// The upper end of its `range`, if it has one.
    fn top(self, folder: &str) -> Option<f64> {
        let range = self.tree.inherited(folder, |own| own.range.as_ref())?;
        range.words().get(1)?.parse().ok().filter(|top: &f64| top.is_finite())
    }

    fn flatten(self, folder: &str, cases: &[&str]) -> Flattened {
        let grader = self.grader(folder);
        let parts = parts(folder, cases);
        if parts.keys().eq([&folder]) {
            return self.leaf(folder, cases);
        }
        if parts.contains_key(folder) && grader.mode == "avg" {
            return Err(format!("data/{folder} takes the average of both cases and groups"));
        }
        let (mut groups, mut unscored, mut earlier) = (Vec::new(), Vec::new(), Vec::new());
        let mut count = 0;
        for (&part, cases) in &parts {
            if grader.ignores_sample && part == "sample" {
                unscored.push(group(part, cases, 0.0, Scoring::Min));
                continue;
            }
            let mut own =
                if part == folder { self.leaf(part, cases) } else { self.flatten(part, cases) }?;
            own.iter_mut().for_each(|group| group.needs.extend_from_slice(&earlier));
            let inner = self.grader(part);
            if grader.stops_at_failure && !inner.always_accepts {
                if inner.is_lenient && parts.keys().last() != Some(&part) {
                    return Err(format!(
                        "data/{folder} goes on only if some of data/{part} passes"
                    ));
                }
                earlier = own.iter().map(|group| group.name.clone()).collect();
            }
            groups.append(&mut own);
            count += 1;
        }
        match grader.mode.as_str() {
            _ if count == 1 => {}
            "avg" => groups.iter_mut().for_each(|group| group.points /= f64::from(count)),
            "min" if unscored.is_empty() && groups.len() == parts.len() => {
                groups = least(folder, cases, &groups)?;
            }
            "sum" => {}
            mode => return Err(format!("data/{folder} takes the {mode} of its groups")),
        }
        Ok([unscored, groups].concat())
    }

    fn leaf(self, folder: &str, cases: &[&str]) -> Flattened {
        let grader = self.grader(folder);
        if self.tree.inherited(folder, |own| own.reject_score).is_some_and(|score| score != 0.0) {
            return Err(format!("data/{folder} gives points for a failed case"));
        }
        let count = if grader.mode == "sum" { cases.len() as f64 } else { 1.0 };
        let points = if self.validator_scores {
            self.top(folder).ok_or(format!("the score of data/{folder} has no upper bound"))?
        } else {
            self.tree.inherited(folder, |own| own.accept_score).unwrap_or(1.0) * count
        };
        let scoring = match grader.mode.as_str() {
            "min" => Scoring::Min,
            _ if cases.len() == 1 || points == 0.0 => Scoring::Min,
            "max" => Scoring::Max,
            _ => Scoring::Sum,
        };
        let scored = group(folder, cases, points, scoring);
        if scoring == Scoring::Min || !grader.stops_at_failure {
            return Ok(vec![scored]);
        }
        if grader.is_lenient {
            return Err(format!("data/{folder} counts its cases only up to the first failure"));
        }
        // A failure ends the group, and the score of a rejected group does not count.
        if !self.validator_scores {
            return Ok(vec![Group { score: Scoring::Min, ..scored }]);
        }
        let passed = group(&format!("{folder} passed"), cases, 0.0, Scoring::Min);
        Ok(vec![Group { needs: vec![passed.name.clone()], ..scored }, passed])
    }
}

/// The format of 2025-09, in which only the folders of data/secret are groups.
pub fn current(tree: &Tree, cases: &[&str]) -> Flattened {
    let tops = parts("", cases);
    let secret = tops.get("secret").ok_or("data/secret has no cases")?;
    let scored =
        |name: &str, cases: &[&str], usual: (Option<f64>, &str)| -> Result<Group, String> {
            let own = tree.own(name);
            let points = match own.and_then(|own| own.max_score()) {
                Some(text) => text.parse().ok(),
                None => usual.0,
            };
            let points = points.ok_or(format!("the score of data/{name} has no upper bound"))?;
            let scoring = match own.and_then(|own| own.aggregation()).unwrap_or(usual.1) {
                "sum" => Scoring::Sum,
                "min" | "pass-fail" => Scoring::Min,
                other => return Err(format!("data/{name} is scored by `{other}`")),
            };
            let needs = own.map(|own| own.require_pass.words()).unwrap_or_default();
            Ok(Group { needs, ..group(name, cases, points, scoring) })
        };
    let whole = scored("secret", secret, (Some(USUAL_MAX_SCORE), "sum"))?;
    let parts = parts("secret", secret);
    let has_groups = parts.keys().any(|&part| part != "secret" && tree.own(part).is_some());
    let is_pass_fail = tree.own("secret").and_then(|own| own.aggregation()) == Some("pass-fail");
    let mut groups = vec![whole.clone()];
    if has_groups && !is_pass_fail {
        if parts.contains_key("secret") {
            return Err("data/secret has both groups and cases".into());
        }
        let own = parts.iter().map(|(part, cases)| scored(part, cases, (None, "pass-fail")));
        groups = own.collect::<Result<_, _>>()?;
        if whole.score == Scoring::Min {
            groups = least("secret", secret, &groups)?;
        }
        groups.iter_mut().for_each(|group| group.needs.extend_from_slice(&whole.needs));
    }
    let sample = tops.get("sample").map(|cases| group("sample", cases, 0.0, Scoring::Min));
    if sample.is_none() {
        groups.iter_mut().for_each(|group| group.needs.retain(|need| need != "sample"));
    }
    within(sample.into_iter().chain(groups).collect(), Some(whole.points))
}

#[cfg(test)]
mod tests {
    use super::*;

    const CASES: [&str; 5] = ["sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/2"];

    /// The settings of data, data/secret, data/secret/a and data/secret/b.
    fn tree(settings: [&str; 4]) -> Tree {
        let read = |text: &str| crate::yaml::read(&format!("{{{text}}}").into_bytes().into(), "");
        let folders = ["", "secret", "secret/a", "secret/b"].into_iter().zip(settings);
        let stated = folders.filter(|(_, text)| !text.is_empty());
        Tree(stated.map(|(folder, text)| (folder.into(), read(text).unwrap())).collect())
    }

    fn shown(groups: Flattened) -> String {
        let show = |group: &Group| {
            let needs: String = group.needs.iter().map(|need| format!(" <{need}")).collect();
            format!("{} {} {:?}{needs}", group.name, group.points, group.score)
        };
        groups.map_or_else(|why| why, |all| all.iter().map(show).collect::<Vec<_>>().join(", "))
    }

    #[test]
    fn legacy_trees_follow_the_default_grader() {
        let root = "on_reject: continue, grader_flags: ignore_sample, range: 0 100";
        let (a, b) = ("accept_score: 30, grader_flags: min", "accept_score: 35");
        for (settings, expected) in [
            ([root, "", a, b], "sample 0 Min, secret/a 30 Min, secret/b 70 Sum"),
            (
                [root, "on_reject: break", a, b],
                "sample 0 Min, secret/a 30 Min, secret/b 70 Min <secret/a",
            ),
            ([root, "grader_flags: avg", a, b], "sample 0 Min, secret/a 15 Min, secret/b 17.5 Sum"),
            ([root, "grader_flags: min, accept_score: 9", "", ""], "sample 0 Min, secret 9 Min"),
            ([root, "grader_flags: max", a, b], "data/secret takes the max of its groups"),
            ([root, "reject_score: 1", a, b], "data/secret/a gives points for a failed case"),
            ([root, "", b, b], "the groups have 140 points, more than the stated 100"),
            (
                ["", "", "", ""],
                "sample 1 Min, secret/a 2 Min <sample, secret/b 2 Min <secret/a <sample",
            ),
        ] {
            assert_eq!(shown(legacy(&tree(settings), &CASES, false)), expected);
        }
        let by_validator = tree([root, "", "range: 0 40", "range: 0 60, on_reject: break"]);
        assert_eq!(
            shown(legacy(&by_validator, &CASES, true)),
            "sample 0 Min, secret/a 40 Sum, secret/b 60 Sum <secret/b passed, secret/b passed 0 Min"
        );
    }

    #[test]
    fn current_groups_have_their_defaults_and_needs() {
        let b = "max_score: 70, score_aggregation: sum, require_pass: secret/a";
        for (settings, expected) in [
            (["", "", "", ""], "sample 0 Min, secret 100 Sum"),
            (
                ["", "require_pass: [sample]", "max_score: 30", b],
                "sample 0 Min, secret/a 30 Min <sample, secret/b 70 Sum <secret/a <sample",
            ),
            (
                ["", "score_aggregation: pass-fail", "max_score: 30", b],
                "sample 0 Min, secret 100 Min",
            ),
            (["", "max_score: unbounded", "", ""], "the score of data/secret has no upper bound"),
        ] {
            assert_eq!(shown(current(&tree(settings), &CASES)), expected);
        }
    }
}
