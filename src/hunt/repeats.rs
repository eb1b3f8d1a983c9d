//! Tells new inputs from repeated ones, and notices a generator that makes nearly nothing new.

use anyhow::{Result, bail};
use rustc_hash::FxHashSet;

use crate::model::words::{counted, grouped};

/// A generator is blamed for making no more different inputs than this.
const FEW: usize = 10;

#[derive(Default)]
pub struct Repeats {
    seen: FxHashSet<blake3::Hash>,
    last: Option<blake3::Hash>,
    total: usize,
    /// The inputs that were the same as the one just before.
    echoes: usize,
    /// The repeats since the last new input.
    streak: usize,
}

impl Repeats {
    pub fn has(&self, hash: blake3::Hash) -> bool {
        self.seen.contains(&hash)
    }

    pub fn is_new(&mut self, hash: blake3::Hash) -> bool {
        let is_new = self.seen.insert(hash);
        self.total += 1;
        self.echoes += usize::from(self.last.replace(hash) == Some(hash));
        self.streak = if is_new { 0 } else { self.streak + 1 };
        is_new
    }

    /// Whether another new input is so unlikely that the hunt may as well end.
    pub fn is_exhausted(&self) -> bool {
        self.streak > 200 + 100 * self.seen.len()
    }

    /// Refuses the work of a generator whose inputs nearly all repeat. Gives a note where only
    /// most of them do.
    pub fn review(&self, generator: &str) -> Result<Option<String>> {
        let (distinct, total) = (self.seen.len(), self.total);
        let made = format!(
            "{generator} made only {} from {} seeds",
            counted(distinct, "different input"),
            grouped(total)
        );
        if total >= 5 && self.echoes * 4 >= total * 3 {
            bail!(
                "{made}: it ignores its seed, or takes one from the clock as srand(time(0)) does. Seed it from its first argument: srand(atoi(argv[1])) or random.seed(sys.argv[1])"
            );
        }
        if distinct <= FEW && total >= distinct * 10 {
            bail!("{made}, so nearly all were repeats; let it choose from more values");
        }
        Ok((total > distinct * 2).then(|| format!("{made}; a repeat counts once")))
    }
}
