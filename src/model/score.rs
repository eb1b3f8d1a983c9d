//! Groups of cases, and the points that a solution's results earn in them.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{CaseResult, Finding, Verdict};

/// How a group's share of its points follows from the shares of its cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    #[default]
    Min,
    Sum,
    Max,
}

/// A subtask, with every case by name, so that a saved record alone can be scored again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    /// All of them, whichever were selected to run.
    pub cases: Vec<String>,
    pub points: f64,
    pub score: Scoring,
    /// The groups in which every case must pass, with the ones that those need in turn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
    /// Under `sum`, one for each case. Without them the cases count alike.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub weights: Vec<f64>,
}

/// What one solution earned in one group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GroupScore {
    pub name: String,
    /// Cases that were not judged earn nothing.
    pub score: f64,
    /// How many of its cases passed.
    pub passed: usize,
    /// How many were not run, or got JE. The score is final only if no group has any.
    pub unjudged: usize,
    /// A group that this one needs, and that was not passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<String>,
}

impl Group {
    /// The points of all groups together.
    pub fn total(groups: &[Self]) -> f64 {
        rounded(groups.iter().map(|group| group.points).sum())
    }

    /// The most that each case can bring, in the order of `cases`.
    pub fn case_points(&self) -> impl Iterator<Item = f64> {
        let weight = |place: usize| self.weights.get(place).copied().unwrap_or(1.0);
        let all: f64 = (0..self.cases.len()).map(weight).sum();
        (0..self.cases.len()).map(move |place| match self.score {
            Scoring::Sum if all > 0.0 => self.points * weight(place) / all,
            Scoring::Sum => 0.0,
            Scoring::Min | Scoring::Max => self.points,
        })
    }

    fn earned(&self, judged: &HashMap<&str, &CaseResult>) -> GroupScore {
        let results = || self.cases.iter().map(|case| judged.get(case.as_str()));
        let points = results()
            .zip(self.case_points())
            .map(|(result, points)| points * result.map_or(0.0, |result| result.share()));
        let score = points.reduce(match self.score {
            Scoring::Min => f64::min,
            Scoring::Sum => |sum, points| sum + points,
            Scoring::Max => f64::max,
        });
        GroupScore {
            name: self.name.clone(),
            score: rounded(score.unwrap_or_default()),
            passed: results().flatten().filter(|result| result.verdict == Verdict::AC).count(),
            unjudged: results().filter(Option::is_none).count(),
            blocked_by: None,
        }
    }
}

impl CaseResult {
    /// The part of its case's points that it earns, from 0 to 1.
    pub fn share(&self) -> f64 {
        self.score.unwrap_or(if self.verdict == Verdict::AC { 1.0 } else { 0.0 })
    }
}

/// One solution's score in each group, and its whole score if every case in them was judged.
pub(super) fn score(groups: &[Group], results: &[&CaseResult]) -> (Option<f64>, Vec<GroupScore>) {
    if groups.is_empty() {
        return (None, Vec::new());
    }
    // A site can refuse a source whose cases were judged all the same.
    if results.iter().any(|result| result.verdict == Verdict::CE) {
        let nothing = |group: &Group| GroupScore { name: group.name.clone(), ..Default::default() };
        return (Some(0.0), groups.iter().map(nothing).collect());
    }
    let judged = results
        .iter()
        .filter(|result| result.verdict != Verdict::JE)
        .filter_map(|&result| Some((result.case.as_deref()?, result)))
        .collect();
    let mut scores: Vec<GroupScore> = groups.iter().map(|group| group.earned(&judged)).collect();
    let is_passed: HashMap<&String, bool> = groups
        .iter()
        .zip(&scores)
        .map(|(group, score)| (&group.name, score.passed == group.cases.len()))
        .collect();
    for (group, score) in groups.iter().zip(&mut scores) {
        if let Some(need) = group.needs.iter().find(|need| is_passed.get(need) != Some(&true)) {
            (score.score, score.blocked_by) = (0.0, Some(need.clone()));
        }
    }
    let is_whole = scores.iter().all(|score| score.unjudged == 0);
    (is_whole.then(|| GroupScore::sum(&scores)), scores)
}

/// The score if every case that has no result passes.
pub(super) fn best_score(groups: &[Group], results: &[&CaseResult]) -> f64 {
    let cases = groups.iter().flat_map(|group| &group.cases);
    let passes =
        Vec::from_iter(cases.map(|case| CaseResult::new("", "", Some(case), Finding::default())));
    // The later result of a case counts.
    let results = Vec::from_iter(passes.iter().chain(results.iter().copied()));
    GroupScore::sum(&score(groups, &results).1)
}

impl GroupScore {
    /// The points earned so far, which further cases can only raise.
    pub fn sum(scores: &[Self]) -> f64 {
        rounded(scores.iter().map(|group| group.score).sum())
    }
}

/// Ten tenths of 30 points must be 30.
fn rounded(points: f64) -> f64 {
    (points * 1e9).round() / 1e9 + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::{AC, CE, JE, WA};

    fn groups() -> Vec<Group> {
        let group = |name: &str, cases: &str, points, score| Group {
            name: name.into(),
            cases: cases.chars().map(String::from).collect(),
            points,
            score,
            ..Group::default()
        };
        vec![
            group("small", "ab", 30.0, Scoring::Min),
            Group { needs: vec!["small".into()], ..group("large", "c", 50.0, Scoring::Min) },
            Group { weights: vec![1.0, 3.0], ..group("bonus", "de", 12.0, Scoring::Sum) },
            group("best", "de", 8.0, Scoring::Max),
        ]
    }

    /// Every case passes but for the changes. `None` stands for a case that was not run.
    fn scored(changes: &[(&str, Option<Verdict>, Option<f64>)]) -> (Option<f64>, Vec<f64>) {
        let mut rows = HashMap::from(["a", "b", "c", "d", "e"].map(|case| (case, (AC, None))));
        for &(case, verdict, share) in changes {
            rows.remove(case);
            rows.extend(verdict.map(|verdict| (case, (verdict, share))));
        }
        let results: Vec<CaseResult> = rows
            .into_iter()
            .map(|(case, (verdict, score))| CaseResult {
                case: (!case.is_empty()).then(|| case.into()),
                verdict,
                score,
                ..CaseResult::default()
            })
            .collect();
        let (whole, scores) = score(&groups(), &results.iter().collect::<Vec<_>>());
        (whole, scores.iter().map(|group| group.score).collect())
    }

    #[test]
    fn groups_take_the_least_the_sum_or_the_best_of_their_cases() {
        assert_eq!(scored(&[]), (Some(100.0), vec![30.0, 50.0, 12.0, 8.0]));
        assert_eq!(scored(&[("e", Some(WA), None)]), (Some(91.0), vec![30.0, 50.0, 3.0, 8.0]));
        assert_eq!(scored(&[("c", Some(WA), Some(0.5))]).0, Some(75.0));
    }

    #[test]
    fn a_needed_group_must_be_passed_whole() {
        assert_eq!(scored(&[("a", Some(WA), Some(0.5))]).1, [15.0, 0.0, 12.0, 8.0]);
        assert_eq!(scored(&[("a", Some(AC), Some(0.5))]).1, [15.0, 50.0, 12.0, 8.0]);
    }

    #[test]
    fn unjudged_cases_earn_nothing_and_leave_no_whole_score() {
        for verdict in [None, Some(JE)] {
            assert_eq!(scored(&[("b", verdict, None)]), (None, vec![0.0, 0.0, 12.0, 8.0]));
        }
    }

    #[test]
    fn a_refused_source_scores_nothing_even_beside_passed_cases() {
        assert_eq!(scored(&[("", Some(CE), None)]), (Some(0.0), vec![0.0; 4]));
    }
}
