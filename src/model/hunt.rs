//! What `stress` and `verify` found.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Hunt {
    /// A repeated input counts once.
    pub checked: u64,
    /// How many of those the reference could not answer, so that only crashes and limits counted.
    #[serde(default)]
    pub unanswered: u64,
    pub counterexample: Option<Counterexample>,
    /// Those of further solutions, where several were attacked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_counterexamples: Vec<Counterexample>,
    pub seed: Option<u64>,
    /// There was no reference, so only crashes and limits could be found.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub answers_unchecked: bool,
    /// The record's `input_format` is a guess.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub format_guessed: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counterexample {
    /// Empty in the records of the first release, which had one solution.
    #[serde(default)]
    pub solution: String,
    pub input: String,
    /// None if it was not saved.
    pub path: Option<String>,
    /// The failure did not repeat, so the input is whole.
    pub flaky: bool,
    /// Only a guessed format says that the input is valid.
    #[serde(default)]
    pub guessed: bool,
    /// Where a guessed one was shrunk from a generator's input, the case that holds that input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generated_path: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Proof {
    #[serde(flatten)]
    pub hunt: Hunt,
    /// Set by `Record::settled`.
    #[serde(default)]
    pub complete: bool,
    /// The number of queries or inputs in the whole proof, over all shards. It is 0 if the proof
    /// was interrupted before they were counted.
    #[serde(default)]
    pub states: u64,
    /// Those states, in words.
    #[serde(default)]
    pub covers: String,
    /// How many of the checked ones the validator rejected.
    #[serde(default)]
    pub ruled_out: u64,
}

impl Proof {
    pub fn require_valid_input(&self) -> anyhow::Result<()> {
        let is_empty = self.ruled_out > 0 && self.ruled_out == self.states;
        anyhow::ensure!(!is_empty, "the validator rejects every input, so nothing was proved");
        Ok(())
    }
}

impl Hunt {
    pub fn counterexamples(&self) -> impl Iterator<Item = &Counterexample> {
        self.counterexample.iter().chain(&self.more_counterexamples)
    }

    pub fn counterexample_of(&self, solution: &str) -> Option<&Counterexample> {
        self.counterexamples().find(|found| found.solution.is_empty() || found.solution == solution)
    }

    pub fn add(&mut self, counterexample: Counterexample) {
        match self.counterexample {
            None => self.counterexample = Some(counterexample),
            Some(_) => self.more_counterexamples.push(counterexample),
        }
    }
}
