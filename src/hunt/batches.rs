//! Cuts a proof into runs. A batch starts well inside the real input's size, where a timeout
//! is a true failure, and grows as far as the solution's own speed allows.

use std::{collections::BTreeMap, ops::Range};

const LARGEST_BATCH: usize = 50_000;
const MOST_GROWTH: usize = 32;
/// A grown batch is given up on at this many times its expected time, plus a little.
const PATIENCE: f64 = 4.0;
const SPARE_MS: f64 = 250.0;

pub struct Batches {
    /// The stretches not yet handed out, the next one last.
    waiting: Vec<Range<usize>>,
    /// Everything before this has passed.
    pub passed_up_to: usize,
    passed_later: BTreeMap<usize, usize>,
    safe_size: usize,
    size: usize,
    ceiling: usize,
    limit_ms: f64,
    /// The size and time of the first batch that passed, and of the largest.
    measured: Option<[(usize, f64); 2]>,
}

pub struct Batch {
    pub range: Range<usize>,
    /// For a batch that has grown, how long to let it run.
    pub patience_ms: Option<f64>,
}

impl Batches {
    pub fn new(range: Range<usize>, typical: usize, most: usize, limit_ms: f64) -> Self {
        let safe_size = typical.div_ceil(4);
        Self {
            passed_up_to: range.start,
            waiting: vec![range],
            passed_later: BTreeMap::new(),
            safe_size,
            size: safe_size,
            ceiling: most.min(LARGEST_BATCH).max(safe_size),
            limit_ms,
            measured: None,
        }
    }

    pub fn take(&mut self) -> Option<Batch> {
        let stretch = self.waiting.pop().filter(|stretch| !stretch.is_empty())?;
        let end = stretch.end.min(stretch.start + self.size);
        self.waiting.extend((end < stretch.end).then_some(end..stretch.end));
        let count = end - stretch.start;
        let largest =
            if count > self.safe_size { self.measured.map(|[_, largest]| largest) } else { None };
        let patience_ms = largest
            .map(|(size, time)| time * (count as f64 / size as f64).max(1.0) * PATIENCE + SPARE_MS);
        Some(Batch { range: stretch.start..end, patience_ms })
    }

    pub fn passed(&mut self, range: Range<usize>, cpu_ms: f64) {
        let count = range.len();
        self.passed_later.insert(range.start, range.end);
        while let Some(end) = self.passed_later.remove(&self.passed_up_to) {
            self.passed_up_to = end;
        }
        let [first, largest] = self.measured.get_or_insert([(count, cpu_ms); 2]);
        if count < largest.0 {
            return;
        }
        *largest = (count, cpu_ms);
        // Spend half of the time that is left once the set-up is paid for.
        let wanted = match count > first.0 {
            true => {
                first.0 as f64
                    + (self.limit_ms - first.1)
                        / 2.0
                        / ((cpu_ms - first.1).max(1e-3) / (count - first.0) as f64)
            }
            false => (count * 4) as f64,
        };
        self.size = (wanted as usize).min(count * MOST_GROWTH).clamp(self.safe_size, self.ceiling);
    }

    /// Hands the stretch out again, in much smaller batches.
    pub fn too_large(&mut self, range: Range<usize>) {
        let known_to_fit = self.measured.map_or(0, |[_, largest]| largest.0);
        let smaller = if known_to_fit < range.len() { known_to_fit } else { range.len() / 16 };
        self.ceiling = self.ceiling.min(smaller).max(self.safe_size);
        self.size = self.size.min(self.ceiling);
        self.waiting.push(range);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the number of runs, or the size of a batch that failed for good.
    fn prove(cost_ms: impl Fn(&Range<usize>) -> f64) -> Result<usize, usize> {
        let mut batches = Batches::new(0..362_880, 1000, usize::MAX, 5000.0);
        let mut runs = 0;
        while let Some(Batch { range, patience_ms }) = batches.take() {
            runs += 1;
            match cost_ms(&range) {
                cost if cost <= patience_ms.unwrap_or(f64::MAX).min(5000.0) => {
                    batches.passed(range, cost)
                }
                _ if patience_ms.is_some() => batches.too_large(range),
                _ => return Err(range.len()),
            }
        }
        assert_eq!(batches.passed_up_to, 362_880);
        Ok(runs)
    }

    #[test]
    fn a_table_is_rebuilt_only_a_few_times() {
        assert!(prove(|range| 2.0 + range.len() as f64 * 1e-4).unwrap() <= 12);
        assert!(prove(|range| 4000.0 + range.len() as f64 * 0.01).unwrap() <= 12);
    }

    #[test]
    fn a_search_that_barely_fits_the_real_input_is_not_failed() {
        assert!(prove(|range| range.len() as f64 * 4.9).is_ok());
    }

    #[test]
    fn a_hang_is_cornered_in_a_small_batch() {
        assert_eq!(prove(|range| if range.contains(&200_000) { f64::MAX } else { 2.0 }), Err(250));
    }
}
