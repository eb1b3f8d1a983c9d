//! Decides what to time next: interleaved rounds, with the time shared fairly, until the
//! intervals are tight or the budget is spent. It runs nothing itself.

use anyhow::Result;

use super::statistics::Estimate;

/// An interval is tight within this share of its median, on either side.
const TIGHT: f64 = 0.01;
const LEAST_RUNS: usize = 20;
const MOST_RUNS: usize = 2000;
/// Every series may spend this much before any spends more, and then this much more again.
const FIRST_ALLOWANCE_MS: f64 = 4.0;
const ALLOWANCE_GROWTH: f64 = 1.5;
/// Even a slow series gets this many runs before quick ones get many.
const EARLY_ROUNDS: usize = 3;

#[derive(Clone, Copy)]
pub struct Sample {
    /// Samples of one input with the same round were taken back to back.
    pub round: usize,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
}

/// One solution on one input.
#[derive(Default)]
pub struct Series {
    pub solution: usize,
    pub samples: Vec<Sample>,
    /// What a run takes from the budget, its check included.
    pub cost_ms: f64,
    pub spent_ms: f64,
}

impl Series {
    pub fn cpu(&self) -> Estimate {
        Estimate::of(self.samples.iter().map(|sample| sample.cpu_ms).collect())
    }

    /// This one's time over the other's, from runs of the same round, so that drift cancels.
    pub fn ratio_to(&self, other: &Self) -> Estimate {
        let partner = |sample: &Sample| {
            other.samples.binary_search_by_key(&sample.round, |other| other.round).ok()
        };
        let mut ratios: Vec<f64> = self
            .samples
            .iter()
            .filter_map(|sample| Some(sample.cpu_ms / other.samples[partner(sample)?].cpu_ms))
            .collect();
        if ratios.is_empty() {
            ratios.push(self.cpu().median / other.cpu().median);
        }
        Estimate::of(ratios)
    }

    fn is_tight(&self) -> bool {
        self.samples.len() >= MOST_RUNS
            || (self.samples.len() >= LEAST_RUNS && self.cpu().is_within(TIGHT))
    }
}

/// `inputs` holds the series of each input. `time` runs a solution on an input, and gives the
/// sample and its cost, or nothing if the solution is out of the contest.
pub fn sample(
    inputs: &mut [Vec<Series>],
    mut budget_ms: f64,
    mut time: impl FnMut(usize, usize, usize) -> Result<Option<(Sample, f64)>>,
) -> Result<()> {
    let mut allowance_ms = FIRST_ALLOWANCE_MS;
    // The largest inputs come last and decide the most, so a short budget goes to them first.
    let mut open: Vec<usize> = (0..inputs.len()).rev().collect();
    let mut round = 0;
    while !open.is_empty() {
        round += 1;
        let mut ran = false;
        for &input in &open {
            let all = &mut inputs[input];
            let is_due = |series: &Series| {
                round <= EARLY_ROUNDS
                    || (series.spent_ms < allowance_ms && series.samples.len() < MOST_RUNS)
            };
            // Rivals of about the same cost run together, so that their samples pair up.
            let dearest_due = all
                .iter()
                .filter(|series| is_due(series))
                .map(|series| series.cost_ms)
                .fold(0.0, f64::max);
            let mut out = Vec::new();
            for turn in 0..all.len() {
                // The order turns round, so that no solution always follows the same one.
                let place = if round % 2 == 0 { turn } else { all.len() - 1 - turn };
                let series = &mut all[place];
                let keeps_company = (dearest_due / 2.0..=dearest_due * 2.0)
                    .contains(&series.cost_ms)
                    && series.samples.len() < MOST_RUNS;
                if !(is_due(series) || keeps_company) || series.cost_ms > budget_ms {
                    continue;
                }
                ran = true;
                match time(input, series.solution, round)? {
                    Some((sample, cost_ms)) => {
                        series.samples.push(sample);
                        series.spent_ms += cost_ms;
                        budget_ms -= cost_ms;
                    }
                    None => out.push(series.solution),
                }
            }
            all.retain(|series| !out.contains(&series.solution));
        }
        if !ran {
            // Looking only now and then keeps the early stop from biasing the intervals.
            allowance_ms *= ALLOWANCE_GROWTH;
            let can_go_on = |series: &Series| series.cost_ms <= budget_ms && !series.is_tight();
            open.retain(|&input| inputs[input].iter().any(can_go_on));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    /// Benchmarks two simulated 5 ms programs for two seconds, on a machine with 8% noise, slow
    /// drift and one run in twenty disturbed. Counts the wins of each.
    fn wins(true_ratio: f64, trials: u64) -> [u64; 2] {
        let mut wins = [0, 0];
        for seed in 0..trials {
            let mut random = Random::new(seed);
            let mut uniform = || random.below(10_000) as f64 / 10_000.0;
            let mut drift = 1.0;
            let mut inputs = [[0, 1]
                .map(|solution| Series { solution, cost_ms: 5.0, ..Series::default() })
                .into()];
            sample(&mut inputs, 2000.0, |_, solution, round| {
                drift *= 1.0 + (uniform() - 0.5) * 0.02;
                let noise = (((0..12).map(|_| uniform()).sum::<f64>() - 6.0) * 0.08).exp();
                let spike = if uniform() < 0.05 { 1.0 + uniform() } else { 1.0 };
                let cpu_ms = 5.0 * [1.0, true_ratio][solution] * drift * noise * spike;
                Ok(Some((Sample { round, cpu_ms, wall_ms: cpu_ms, memory_kib: 0 }, cpu_ms)))
            })
            .unwrap();
            let ratio = inputs[0][1].ratio_to(&inputs[0][0]);
            wins[0] += u64::from(ratio.names_a_winner());
            wins[1] += u64::from(ratio.inverse().names_a_winner());
        }
        wins
    }

    #[test]
    fn a_copy_does_not_win() {
        let [first, second] = wins(1.0, 1000);
        println!("a copy won {} of 1000", first + second);
        assert!(first + second <= 2);
    }

    #[test]
    fn a_gap_of_ten_percent_is_found() {
        let [faster, slower] = wins(1.1, 1000);
        println!("the gap was found in {faster} of 1000");
        assert!(faster >= 990 && slower == 0);
    }

    #[test]
    fn a_slow_rival_neither_starves_a_quick_one_nor_overruns_the_budget() {
        let costs = [1.0, 800.0];
        let mut inputs = [[0, 1]
            .map(|solution| Series { solution, cost_ms: costs[solution], ..Series::default() })
            .into()];
        sample(&mut inputs, 5000.0, |_, solution, round| {
            let cpu_ms = costs[solution] * (1.0 + (round % 7) as f64 / 10.0);
            Ok(Some((Sample { round, cpu_ms, wall_ms: cpu_ms, memory_kib: 0 }, costs[solution])))
        })
        .unwrap();
        let [quick, slow] = &inputs[0][..] else { panic!() };
        assert!(quick.samples.len() > 500 && slow.samples.len() >= 3);
        assert!(quick.spent_ms + slow.spent_ms <= 5000.0);
    }
}
