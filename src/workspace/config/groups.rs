//! The `groups` of `problem.yaml`, resolved against the names of the cases.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use super::CaseSet;
use crate::{
    model::{Group, Scoring},
    yaml::{self, AtLeast},
};

/// Each group lists all that it needs, so the record grows with the square of this.
const MOST_GROUPS: usize = 1000;
const MOST_POINTS: f64 = 1e9;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupConfig {
    /// Its number, from 1, if it has none.
    name: Option<String>,
    cases: CaseSet,
    points: f64,
    #[serde(default)]
    score: Scoring,
    needs: Option<AtLeast<String, 0>>,
    /// By case. A case that is not listed weighs 1.
    #[serde(default)]
    weights: BTreeMap<String, f64>,
}

pub(super) fn resolve(written: &[GroupConfig], cases: &[&str]) -> Result<Vec<Group>, String> {
    if written.len() > MOST_GROUPS {
        return Err(format!("there are more than {MOST_GROUPS} groups"));
    }
    let mut groups = Vec::new();
    for (group, number) in written.iter().zip(1..) {
        let name = group.name.clone().unwrap_or_else(|| format!("{number}"));
        let resolved = group.resolve(&name, cases);
        groups.push(resolved.map_err(|cause| format!("group `{name}` {cause}"))?);
    }
    let needs = all_needs(&groups)?;
    Ok(groups.into_iter().zip(needs).map(|(group, needs)| Group { needs, ..group }).collect())
}

impl GroupConfig {
    fn resolve(&self, name: &str, all: &[&str]) -> Result<Group, String> {
        let cases = self.cases.among(all).map_err(|pattern| unmatched(pattern, all))?;
        let mut numbers = self.weights.values().chain([&self.points]);
        if let Some(number) = numbers.find(|number| !(0.0..=MOST_POINTS).contains(*number)) {
            return Err(format!("has {number}, but points go from 0 to {MOST_POINTS}"));
        }
        let mut weights = Vec::new();
        if !self.weights.is_empty() {
            if self.score != Scoring::Sum {
                return Err("has `weights`, which need `score: sum`".into());
            }
            let mut unused = self.weights.clone();
            weights.extend(cases.iter().map(|&case| unused.remove(case).unwrap_or(1.0)));
            if let Some(stray) = unused.keys().next() {
                return Err(format!("has a weight for `{stray}`, which is not one of its cases"));
            }
            if weights.iter().all(|&weight| weight == 0.0) {
                return Err("has no weight above 0".into());
            }
        }
        Ok(Group {
            name: name.to_owned(),
            cases: cases.into_iter().map(str::to_owned).collect(),
            points: self.points,
            score: self.score,
            needs: self.needs.clone().map(|needs| needs.0).unwrap_or_default(),
            weights,
        })
    }
}

pub(super) fn unmatched(pattern: &str, all: &[&str]) -> String {
    let examples = match all {
        [] => "the problem has no cases".to_owned(),
        [only] => format!("the only case is `{only}`"),
        [first, .., last] => format!("the cases go from `{first}` to `{last}`"),
    };
    format!("lists `{pattern}`, which matches no case; {examples}{}", advice(pattern))
}

fn advice(item: &str) -> &'static str {
    let is_range =
        |(first, last): (&str, &str)| [first, last].iter().all(|end| end.parse::<u64>().is_ok());
    if item.contains(yaml::is_full_width) {
        ". Use ASCII punctuation and digits, not full-width ones"
    } else if item.contains(',') {
        ". Write a list as [a, b]"
    } else if item.split_once('-').is_some_and(is_range) {
        ". In `cases`, write a range as 3..7"
    } else {
        ""
    }
}

/// For each group, those that it needs, directly or through others.
fn all_needs(groups: &[Group]) -> Result<Vec<Vec<String>>, String> {
    let mut places = HashMap::new();
    for (place, group) in groups.iter().enumerate() {
        if places.insert(&group.name, place).is_some() {
            return Err(format!("two groups are called `{}`", group.name));
        }
    }
    let direct = |group: &Group| -> Result<Vec<usize>, String> {
        let unknown = |need: &String| {
            let advice = advice(need);
            format!("group `{}` needs `{need}`, but there is no such group{advice}", group.name)
        };
        let place = |need| places.get(need).copied().ok_or_else(|| unknown(need));
        group.needs.iter().map(place).collect()
    };
    let direct: Vec<Vec<usize>> = groups.iter().map(direct).collect::<Result<_, _>>()?;
    let reached_from = |start: usize| {
        let mut is_needed = vec![false; groups.len()];
        let mut open = vec![start];
        while let Some(place) = open.pop() {
            if direct[place].contains(&start) {
                let (name, last) = (&groups[start].name, &groups[place].name);
                let by = if place == start { String::new() } else { format!(", through `{last}`") };
                return Err(format!("group `{name}` needs itself{by}"));
            }
            let is_new = |&&need: &&usize| !std::mem::replace(&mut is_needed[need], true);
            open.extend(direct[place].iter().filter(is_new));
        }
        let needed = groups.iter().zip(is_needed).filter(|(_, is_needed)| *is_needed);
        Ok(needed.map(|(group, _)| group.name.clone()).collect())
    };
    (0..groups.len()).map(reached_from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolved(text: &str) -> Result<Vec<Group>, String> {
        let written: Vec<_> = yaml::read(&text.as_bytes().to_vec().into(), "").unwrap();
        resolve(&written, &["big/a", "big/b", "sum1", "sum2", "sum10"])
    }

    #[test]
    fn cases_go_by_name_folder_glob_or_number() {
        for (cases, expected) in [
            ("big", "big/a big/b"),
            ("'big/*'", "big/a big/b"),
            ("[sum10, sum1.in]", "sum1 sum10"),
            ("2..10", "sum2 sum10"),
        ] {
            let groups = resolved(&format!("- {{cases: {cases}, points: 5}}")).unwrap();
            assert_eq!((&*groups[0].name, &*groups[0].cases.join(" ")), ("1", expected));
        }
    }

    #[test]
    fn needs_reach_through_other_groups() {
        let text = "- {cases: sum1, points: 1, needs: [3]}\n- {cases: sum2, points: 1, needs: []}
- {cases: big, points: 1, needs: 2}";
        assert_eq!(resolved(text).unwrap()[0].needs, ["2", "3"]);
    }

    #[test]
    fn typing_slips_are_named() {
        for (keys, words) in [
            ("name: a，cases: b，points: 1", "not full-width"),
            ("cases: b, points: ３", "not full-width"),
            ("cases: *, points: 3", "in quotes"),
        ] {
            let read =
                yaml::read::<Vec<GroupConfig>>(&format!("- {{{keys}}}").into_bytes().into(), "");
            assert!(read.is_err_and(|error| error.to_string().contains(words)), "{keys}");
        }
    }

    #[test]
    fn mistakes_are_named() {
        for (keys, words) in [
            ("cases: [big, bug], points: 1", "`bug`, which matches no case"),
            ("cases: [big，sum1], points: 1", "not full-width"),
            ("cases: 1-2, points: 1", "a range as 3..7"),
            ("cases: “big”, points: 1", "not full-width"),
            ("cases: big, points: -1", "points go from 0"),
            ("cases: big, points: .nan", "points go from 0"),
            ("cases: big, points: 1, name: a", "two groups are called `a`"),
            ("cases: big, points: 1, name: b, needs: c", "needs `c`, but there is no such"),
            ("cases: big, points: 1, name: b, needs: a", "`a` needs itself, through `b`"),
            ("cases: big, points: 1, weights: {big/a: 2}", "need `score: sum`"),
            ("cases: big, points: 1, score: sum, weights: {sum1: 2}", "not one of its cases"),
        ] {
            let text = format!("- {{name: a, cases: sum1, points: 1, needs: b}}\n- {{{keys}}}");
            let error = resolved(&text).unwrap_err();
            assert!(error.contains(words), "{error}");
        }
    }
}
