//! Medians and ratios with 95% intervals, and the rule for naming a winner.

/// A solution wins only if the whole interval of the ratio lies above this.
pub const LEAST_WINNING_RATIO: f64 = 1.03;
/// Student's t at 97.5%, for 2 to 5 samples.
const STUDENT_T: [f64; 4] = [12.706, 4.303, 3.182, 2.776];

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub median: f64,
    pub low: f64,
    pub high: f64,
    pub samples: usize,
}

impl Estimate {
    /// Of at least one positive sample. The interval is between two order statistics, which
    /// assumes nothing about the noise. Under six samples no such pair reaches 95%, so it is
    /// Student's on the logarithms. One sample has no interval.
    pub fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let count = samples.len();
        let median = (samples[(count - 1) / 2] + samples[count / 2]) / 2.0;
        let (low, high) = match count {
            1 => (median, median),
            2..=5 => {
                let mean = samples.iter().map(|sample| sample.ln()).sum::<f64>() / count as f64;
                let variance =
                    samples.iter().map(|sample| (sample.ln() - mean).powi(2)).sum::<f64>()
                        / (count - 1) as f64;
                let reach = STUDENT_T[count - 2] * (variance / count as f64).sqrt();
                ((mean - reach).exp().min(median), (mean + reach).exp().max(median))
            }
            _ => {
                let outside = outside_each_end(count);
                (samples[outside], samples[count - 1 - outside])
            }
        };
        Self { median, low, high, samples: count }
    }

    pub fn is_within(&self, share: f64) -> bool {
        self.high - self.low <= 2.0 * share * self.median
    }

    pub fn inverse(self) -> Self {
        Self { median: self.median.recip(), low: self.high.recip(), high: self.low.recip(), ..self }
    }

    /// For a ratio of the slower to the faster.
    pub fn names_a_winner(&self) -> bool {
        self.samples > 1 && self.low > LEAST_WINNING_RATIO
    }
}

/// The greatest `k` for which at most `k` heads in `count` fair tosses has a chance within 2.5%.
fn outside_each_end(count: usize) -> usize {
    // In logarithms, since 2 to the power of `-count` underflows.
    let mut log_chance = -(count as f64) * std::f64::consts::LN_2;
    let mut total = 0.0;
    let within = (0..count).take_while(|&heads| {
        total += log_chance.exp();
        log_chance += ((count - heads) as f64 / (heads + 1) as f64).ln();
        total <= 0.025
    });
    within.count().saturating_sub(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn the_interval_matches_the_sign_test_tables() {
        assert_eq!([6, 10, 20, 100].map(outside_each_end), [0, 1, 5, 39]);
    }

    #[test]
    fn the_interval_covers_the_true_median_at_every_size() {
        let mut random = Random::new(5);
        let mut noise =
            || ((0..12).map(|_| random.below(1000) as f64 / 1000.0).sum::<f64>() - 6.0) * 0.1;
        for count in [2, 3, 5, 6, 11, 50, 400] {
            let covers = |estimate: &Estimate| estimate.low <= 1.0 && 1.0 <= estimate.high;
            let covered = (0..1000)
                .map(|_| Estimate::of((0..count).map(|_| noise().exp()).collect()))
                .filter(covers)
                .count();
            assert!(covered >= 930, "{count} samples: {covered} of 1000");
        }
    }
}
