//! The record of one command: what `--json` saves, and all that a report may read.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{
    Bench, Detail, Expected, Finding, Fingerprint, Group, GroupScore, Hunt, Limits, Proof,
    PuzzleView, Shard, Tally, Verdict,
};

pub const SCHEMA: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Command {
    Run,
    Check,
    Stress,
    Verify,
    Bench,
}

impl std::fmt::Display for Command {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub schema: u32,
    #[serde(flatten)]
    pub body: Body,
    /// Set by `settled`.
    pub ok: bool,
    #[serde(default)]
    pub version: String,
    /// How its fingerprints were made. Those of different schemes cannot be compared.
    #[serde(default)]
    pub fingerprint_scheme: u32,
    #[serde(default)]
    pub machine: Machine,
    #[serde(default)]
    pub interrupted: bool,
    /// Cases were left out by `--case` or `--fail-fast`, so an expected failure may not show.
    #[serde(default)]
    pub partial: bool,
    /// The shards that this record covers; empty if the job was not split.
    #[serde(default)]
    pub shards: Vec<Shard>,
    #[serde(default)]
    pub problems: Vec<ProblemInfo>,
    #[serde(default)]
    pub solutions: Vec<SolutionInfo>,
    pub results: Vec<CaseResult>,
    /// The format from which inputs were made, as `--input` takes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input_format: Option<String>,
    /// How this differs from the record given to `--against`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<Change>>,
    #[serde(default)]
    pub notes: Vec<String>,
    /// Why some problems could not be judged, while the others were.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<String>,
    /// It stands for a whole job, so a missing shard counts against it.
    #[serde(skip)]
    pub is_merged: bool,
}

/// What each command adds to a record.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
pub enum Body {
    Run,
    Check,
    Stress(Hunt),
    Verify(Proof),
    Bench(Bench),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub system: String,
    pub processor: String,
    pub cores: usize,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ProblemInfo {
    pub id: String,
    pub title: Option<String>,
    pub limits: Limits,
    /// Of all that decides a verdict, limits aside.
    pub hash: Fingerprint,
    /// The number of cases selected, over all shards.
    pub cases: usize,
    /// In a class, the cases that `--case` left out. They have their share of the points too.
    #[serde(default)]
    pub unselected: usize,
    /// Further cases that have no answer, on which only a crash or a limit can show.
    #[serde(default)]
    pub unanswered: usize,
    /// Of their names, inputs and answers.
    pub cases_hash: Fingerprint,
    pub puzzle: Option<PuzzleView>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SolutionInfo {
    pub problem: String,
    pub name: String,
    pub language: String,
    pub compiler: String,
    pub standard: Option<String>,
    /// Of the source and the user's own files that it reads.
    pub source_hash: Fingerprint,
    /// Of all that decides what the program does: those files, the compiler and its flags.
    #[serde(default)]
    pub program_hash: Fingerprint,
    /// The online judge as which it was built and judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub site: Option<String>,
    /// Whose it is, in a class.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub person: Option<String>,
    /// With the language's allowance and `--time-scale` applied.
    pub limits: Limits,
    #[serde(flatten, with = "super::expected::fields")]
    pub expected: Expected,
    /// Its points, where there are groups and all their cases were judged. Set by `settled`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// In the order of the problem's groups. Set by `settled`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupScore>,
    /// What the build had to do that the user should know.
    pub notes: Vec<String>,
    /// The compiler's warnings of the kinds that often explain a failure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The command that judges it again, ready for `--case`.
    pub rerun: String,
}

impl SolutionInfo {
    /// Such as `cpp gnu++11`.
    pub fn built_as(&self) -> String {
        format!("{} {}", self.language, self.standard.as_deref().unwrap_or_default())
            .trim_end()
            .to_owned()
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CaseResult {
    pub problem: String,
    pub solution: String,
    pub case: Option<String>,
    pub verdict: Verdict,
    /// The share of the case's points, from 0 to 1, where a checker gave one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    pub cpu_ms: Option<f64>,
    pub wall_ms: Option<f64>,
    pub memory_kib: Option<u64>,
    pub query: Option<usize>,
    pub message: Option<String>,
    pub hint: Option<String>,
    pub input_hash: Option<Fingerprint>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer_hash: Option<Fingerprint>,
    /// `--changed` took it from an earlier run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reused: bool,
    pub detail: Option<Box<Detail>>,
}

impl CaseResult {
    /// A result with no measurements yet.
    pub fn new(problem: &str, solution: &str, case: Option<&str>, finding: Finding) -> Self {
        Self {
            problem: problem.to_owned(),
            solution: solution.to_owned(),
            case: case.map(str::to_owned),
            verdict: finding.verdict,
            score: finding.score,
            query: finding.query,
            message: finding.message,
            hint: finding.hint,
            detail: (finding.detail != Detail::default()).then(|| Box::new(finding.detail)),
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub problem: String,
    pub solution: String,
    pub case: Option<String>,
    pub queries: Option<usize>,
    pub before: String,
    pub after: String,
    /// A verdict that is now wrong, or a significant slowdown.
    pub regression: bool,
}

impl Record {
    pub fn new(body: Body, machine: Machine) -> Self {
        Self {
            schema: SCHEMA,
            body,
            ok: false,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            machine,
            interrupted: false,
            partial: false,
            shards: Vec::new(),
            problems: Vec::new(),
            solutions: Vec::new(),
            results: Vec::new(),
            input_format: None,
            fingerprint_scheme: Fingerprint::SCHEME,
            errors: Vec::new(),
            is_merged: false,
            changes: None,
            notes: Vec::new(),
        }
    }

    pub fn command(&self) -> Command {
        match self.body {
            Body::Run => Command::Run,
            Body::Check => Command::Check,
            Body::Stress(_) => Command::Stress,
            Body::Verify(_) => Command::Verify,
            Body::Bench(_) => Command::Bench,
        }
    }

    pub fn hunt(&self) -> Option<&Hunt> {
        match &self.body {
            Body::Stress(hunt) | Body::Verify(Proof { hunt, .. }) => Some(hunt),
            _ => None,
        }
    }

    pub fn hunt_mut(&mut self) -> Option<&mut Hunt> {
        match &mut self.body {
            Body::Stress(hunt) | Body::Verify(Proof { hunt, .. }) => Some(hunt),
            _ => None,
        }
    }

    pub fn bench(&self) -> Option<&Bench> {
        match &self.body {
            Body::Bench(bench) => Some(bench),
            _ => None,
        }
    }

    /// Whether a hunt or a benchmark let outputs pass that it could not check.
    pub fn has_unchecked_answers(&self) -> bool {
        self.hunt().is_some_and(|hunt| hunt.answers_unchecked)
            || self.bench().is_some_and(|bench| bench.answers_unchecked)
    }

    /// Whether it passed, but on unchecked outputs or on inputs of a guessed format.
    pub fn is_doubtful_pass(&self) -> bool {
        let is_guessed = self.hunt().is_some_and(|hunt| hunt.format_guessed);
        self.ok && (self.has_unchecked_answers() || is_guessed)
    }

    /// The results by solution, in the order in which the solutions were named.
    pub fn tallies(&self) -> Vec<Tally<'_>> {
        let known = self.solutions.iter().map(|info| (&info.problem, &info.name, Some(info), None));
        let judged = self.results.iter().map(|row| (&row.problem, &row.solution, None, Some(row)));
        let mut places = HashMap::new();
        let mut tallies = Vec::new();
        for (problem, solution, info, result) in known.chain(judged) {
            let place = *places.entry((problem, solution)).or_insert_with(|| {
                tallies.push(Tally { problem, solution, info, results: Vec::new() });
                tallies.len() - 1
            });
            tallies[place].results.extend(result);
        }
        tallies
    }

    /// A problem's groups; none if it is not scored.
    pub fn groups(&self, problem: &str) -> &[Group] {
        self.problems.iter().find(|info| info.id == problem).map_or(&[], |info| &info.groups)
    }

    pub fn missing_shards(&self) -> Vec<Shard> {
        let count = self.shards.first().map_or(0, |shard| shard.count);
        let present: std::collections::HashSet<_> = self.shards.iter().map(|s| s.number).collect();
        let missing = (1..=count).filter(|number| !present.contains(number));
        missing.map(|number| Shard { number, count }).collect()
    }
}
