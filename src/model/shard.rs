//! One of several equal, disjoint parts of a job.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

const MOST_SHARDS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    /// From 1.
    pub number: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    pub fn holds(self, index: usize) -> bool {
        index % self.count == self.number - 1
    }

    /// How many of so many it holds.
    pub fn share_of(self, total: usize) -> usize {
        (total + self.count - self.number) / self.count
    }

    /// Among all, the index of the one that has this index in the shard.
    pub fn place(self, index: usize) -> usize {
        index * self.count + self.number - 1
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split_once('/')
            .and_then(|(k, n)| Some(Self { number: k.parse().ok()?, count: n.parse().ok()? }))
            .filter(|shard| (1..=shard.count).contains(&shard.number) && shard.count <= MOST_SHARDS)
            .ok_or_else(|| format!("a shard is K/N with 1 <= K <= N <= {MOST_SHARDS}, such as 2/8"))
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
