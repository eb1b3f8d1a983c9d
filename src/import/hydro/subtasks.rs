//! Hydro's subtasks, and the scores that it gives them where `config.yaml` is silent. No I/O.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::{
    model::{Group, Scoring},
    workspace::Case,
};

const FULL_SCORE: f64 = 100.0;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Subtask {
    pub id: Option<u64>,
    #[serde(rename = "type")]
    pub scoring: Option<Scoring>,
    pub score: Option<f64>,
    #[serde(rename = "if")]
    pub needs: Option<Vec<String>>,
    pub time: Option<String>,
    pub memory: Option<String>,
    pub cases: Vec<Test>,
}

#[derive(Default, Deserialize)]
pub struct Test {
    pub input: Option<String>,
    pub output: Option<String>,
    pub score: Option<f64>,
    pub time: Option<String>,
    pub memory: Option<String>,
    /// Its name among the plan's cases.
    #[serde(skip)]
    pub name: String,
}

/// Where no cases are listed, `a2-5` is in subtask 2, which is all or nothing, and other names
/// with a number share subtask 1.
pub fn by_name(cases: &[Case], listed: Vec<Subtask>) -> Vec<Subtask> {
    let mut subtasks: BTreeMap<u64, Subtask> =
        listed.into_iter().filter_map(|subtask| Some((subtask.id?, subtask))).collect();
    let is_digit = |c: char| c.is_ascii_digit();
    for case in cases.iter().filter(|case| case.name.contains(is_digit)) {
        let rest = case.name.trim_end_matches(is_digit);
        let ends_in_number = rest != case.name;
        let before = if ends_in_number { rest.strip_suffix(['-', '_']) } else { None };
        let before = before.unwrap_or_default();
        let number = before[before.trim_end_matches(is_digit).len()..].parse().ok();
        let id = number.unwrap_or(1);
        let scoring = Some(if number.is_some() { Scoring::Min } else { Scoring::Sum });
        let subtask =
            subtasks.entry(id).or_insert(Subtask { id: Some(id), scoring, ..Default::default() });
        subtask.cases.push(Test { name: case.name.clone(), ..Test::default() });
    }
    subtasks.into_values().collect()
}

/// Scores that are missing or 0 share what is left of the total in whole points, and the last
/// ones get the odd points.
fn filled(total: f64, scores: impl Iterator<Item = Option<f64>>) -> Vec<f64> {
    let mut scores: Vec<f64> = scores.map(Option::unwrap_or_default).collect();
    let mut left = (total - scores.iter().sum::<f64>()).max(0.0);
    let mut open = scores.iter().filter(|&&score| score == 0.0).count() as f64;
    for score in scores.iter_mut().filter(|score| **score == 0.0) {
        *score = (left / open).floor();
        (left, open) = (left - *score, open - 1.0);
    }
    scores
}

pub fn groups(mut subtasks: Vec<Subtask>) -> Vec<Group> {
    if subtasks.iter().all(|subtask| subtask.id.is_some()) {
        subtasks.sort_by_key(|subtask| subtask.id);
    }
    let scores = filled(FULL_SCORE, subtasks.iter().map(|subtask| subtask.score));
    let names: Vec<String> = subtasks
        .iter()
        .zip(1..)
        .map(|(task, number)| task.id.unwrap_or(number).to_string())
        .collect();
    let group = |((subtask, score), name): ((Subtask, f64), &String)| {
        let scoring = subtask.scoring.unwrap_or_default();
        let stated = subtask.cases.iter().map(|test| test.score);
        let own = stated.clone().map(|own| own.filter(|&own| own != 0.0).unwrap_or(score));
        let weights = if scoring == Scoring::Sum { filled(score, stated) } else { Vec::new() };
        let mut needs = subtask.needs.unwrap_or_default();
        needs.retain(|need| names.contains(need));
        Group {
            name: name.clone(),
            points: match scoring {
                Scoring::Min => own.fold(score, f64::min),
                Scoring::Max => own.fold(0.0, f64::max),
                Scoring::Sum => weights.iter().sum(),
            },
            cases: subtask.cases.into_iter().map(|test| test.name).collect(),
            score: scoring,
            needs,
            weights,
        }
    };
    subtasks.into_iter().zip(scores).zip(&names).map(group).collect()
}
