//! The record of one command: what `--json` saves, and all that a report may read.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Bench, Detail, Expected, Finding, Limits, PuzzleView, Shard, Tally, Verdict};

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
    pub command: Command,
    pub ok: bool,
    #[serde(default)]
    pub version: String,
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
    #[serde(flatten)]
    pub hunt: Option<Hunt>,
    #[serde(flatten)]
    pub coverage: Option<Coverage>,
    #[serde(flatten)]
    pub bench: Option<Bench>,
    /// How this differs from the record given to `--against`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<Change>>,
    #[serde(default)]
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub system: String,
    pub processor: String,
    pub cores: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProblemInfo {
    pub id: String,
    pub title: Option<String>,
    pub limits: Limits,
    /// Of all that decides a verdict, limits aside.
    pub hash: String,
    /// The number of cases selected, over all shards, and a hash of their names.
    pub cases: usize,
    pub cases_hash: String,
    pub puzzle: Option<PuzzleView>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SolutionInfo {
    pub problem: String,
    pub name: String,
    pub language: String,
    pub compiler: String,
    pub standard: Option<String>,
    /// Of the source and the user's own files that it includes.
    pub source_hash: String,
    /// With the language's allowance and `--time-scale` applied.
    pub limits: Limits,
    pub expected: Expected,
    /// What the build had to do that the user should know.
    pub notes: Vec<String>,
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
    pub cpu_ms: Option<f64>,
    pub wall_ms: Option<f64>,
    pub memory_kib: Option<u64>,
    pub query: Option<usize>,
    pub message: Option<String>,
    pub hint: Option<String>,
    pub input_hash: Option<String>,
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
            query: finding.query,
            message: finding.message,
            hint: finding.hint,
            detail: (finding.detail != Detail::default()).then(|| Box::new(finding.detail)),
            ..Self::default()
        }
    }
}

/// What `stress` and `verify` add.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Hunt {
    pub checked: u64,
    pub counterexample: Option<Counterexample>,
    pub seed: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counterexample {
    pub input: String,
    /// None if it could not be saved.
    pub path: Option<String>,
    /// The failure did not repeat, so the input is whole.
    pub flaky: bool,
}

/// What `verify` adds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Coverage {
    pub complete: bool,
    /// The number of queries in the whole proof, over all shards.
    pub states: u64,
    /// Those queries, in words.
    pub covers: String,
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
    pub fn new(command: Command, machine: Machine) -> Self {
        Self {
            schema: SCHEMA,
            command,
            ok: false,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            machine,
            interrupted: false,
            partial: false,
            shards: Vec::new(),
            problems: Vec::new(),
            solutions: Vec::new(),
            results: Vec::new(),
            hunt: None,
            coverage: None,
            bench: None,
            changes: None,
            notes: Vec::new(),
        }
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

    pub fn missing_shards(&self) -> Vec<Shard> {
        let count = self.shards.first().map_or(0, |shard| shard.count);
        let present: std::collections::HashSet<_> = self.shards.iter().map(|s| s.number).collect();
        let missing = (1..=count).filter(|number| !present.contains(number));
        missing.map(|number| Shard { number, count }).collect()
    }

    /// Whether a solution that is meant to fail saw every case and passed them all.
    pub fn escaped_failure(&self, tally: &Tally<'_>) -> bool {
        tally.expected().demands_failure()
            && tally.verdict() == Verdict::AC
            && self.command == Command::Run
            && !(self.partial || self.interrupted)
            && self.missing_shards().is_empty()
    }

    pub fn meets_expectation(&self, tally: &Tally<'_>) -> bool {
        tally.unexpected().next().is_none() && !self.escaped_failure(tally)
    }

    pub fn judging_failed(&self) -> bool {
        self.results.iter().any(|result| result.verdict == Verdict::JE)
    }

    /// A proof is complete when every state has been judged, and none failed.
    pub fn settle_proof(&mut self) {
        let checked = self.hunt.as_ref().map_or(0, |hunt| hunt.checked);
        let is_sound = self.ok && self.missing_shards().is_empty();
        if let Some(coverage) = &mut self.coverage {
            coverage.complete = is_sound && checked == coverage.states;
        }
    }

    /// Works out `ok` from the rest.
    pub fn settled(mut self) -> Self {
        let slower = self.command == Command::Bench
            && self.changes.iter().flatten().any(|change| change.regression);
        self.ok = !(self.interrupted || slower || self.judging_failed())
            && self.tallies().iter().all(|tally| self.meets_expectation(tally));
        self
    }
}
