//! Which sizes to time, and where each solution gets too slow to go on.

use anyhow::{Result, bail};

use super::scaling::{Axis, Point, fit_power};
use crate::{
    model::words::grouped,
    space::{Sizes, Space},
};

/// The name of a puzzle's sizes.
const QUERIES: &str = "queries";
/// Nothing is projected past this many queries.
const MOST_PROJECTED_QUERIES: f64 = 1e9;
const QUERY_COUNTS: [u64; 6] = [1, 10, 100, 1000, 10_000, 100_000];
/// Sizes up to this are spaced evenly, since such a problem's solutions are often exponential.
const SMALL_SIZE: u64 = 64;
const SMALL_STEPS: u64 = 12;
/// A run is left out if it would take more than this part of a solution's share of the time.
const DEAREST_RUN: f64 = 0.25;
/// Below this part, a rise in the time is too likely to be noise to end a sweep.
const NEGLIGIBLE_RUN: f64 = 0.01;
/// A set-up is long from this part on, and a time that has risen by no more than `FLAT` is all set-up.
const LONG_SET_UP: f64 = 0.08;
const FLAT: f64 = 1.5;

pub struct Sweep {
    pub range: Sizes,
    /// In order.
    pub sizes: Vec<u64>,
    /// The user named the sizes, so none is left out to save time.
    pub is_chosen: bool,
}

impl Sweep {
    /// None if the space has no sizes, or if cases were chosen and sizes were not.
    pub fn plan(space: &dyn Space, chosen: &[u64], has_chosen_cases: bool) -> Result<Option<Self>> {
        let is_chosen = !chosen.is_empty();
        let range = match space.sizes() {
            None if is_chosen => bail!(
                "--sizes and --queries need a puzzle with many queries in a case, or a format with a count: --input 'n=1..1e5; a[n]=1..1e9'"
            ),
            Some(range) if is_chosen || !has_chosen_cases => range,
            _ => return Ok(None),
        };
        let Sizes { name, least, most, .. } = &range;
        if let Some(&size) = chosen.iter().find(|size| !(least..=most).contains(size)) {
            let [size, least, most] = [size, *least, *most].map(grouped);
            bail!("--sizes: {size} is outside the range of {name}, which is {least} to {most}");
        }
        let mut sizes = match name.as_str() {
            _ if is_chosen => chosen.to_vec(),
            QUERIES => query_counts(*most),
            _ => sizes_between(*least, *most),
        };
        sizes.sort_unstable();
        sizes.dedup();
        Ok(Some(Self { range, sizes, is_chosen }))
    }

    /// Whether this size is one of many steps, which a slow starter need not all take.
    pub fn has_spare(&self, size: u64) -> bool {
        !self.is_chosen && self.range.most > SMALL_SIZE && Some(&size) != self.sizes.last()
    }

    pub fn axis(&self) -> Axis<'_> {
        let Sizes { name, most, typical, .. } = &self.range;
        let name = Some(name.as_str()).filter(|&name| name != QUERIES);
        Axis {
            name,
            // A puzzle that states no maximum allows far more than any real input holds.
            largest: (typical == most).then_some(*most as usize),
            horizon: if name.is_some() { *most as f64 } else { MOST_PROJECTED_QUERIES },
        }
    }
}

fn query_counts(most: u64) -> Vec<u64> {
    let mut counts = QUERY_COUNTS.map(|count| count.min(most)).to_vec();
    counts.dedup();
    counts
}

/// The least, then 10, 20, 50, 100 and so on, then the most. Steps that small let a slow
/// solution's growth be seen before it reaches its limit.
fn sizes_between(least: u64, most: u64) -> Vec<u64> {
    let least = least.max(1).min(most);
    let between: Vec<u64> = if most <= SMALL_SIZE {
        let step = (most - least).div_ceil(SMALL_STEPS).max(1);
        (least..most).rev().skip(step as usize - 1).step_by(step as usize).collect()
    } else {
        let round = (1..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        round.filter(|&size| size > least && size + size / 2 <= most).collect()
    };
    let mut sizes = [vec![least, most], between].concat();
    sizes.sort_unstable();
    sizes.dedup();
    sizes
}

/// Whether a program can skip a size, since so far it has only paid for a long set-up. It then
/// reaches the large sizes in its share of the time.
pub fn may_skip(costs: &[Point], size: f64, share_ms: f64) -> bool {
    let ([(_, first_ms), ..], [.., (last_size, last_ms)]) = (costs, costs) else { return false };
    *last_ms > share_ms * LONG_SET_UP && *last_ms <= first_ms * FLAT && size < last_size * 10.0
}

/// `costs` holds one program's times at the smaller sizes, and `share_ms` is its part of the budget.
pub fn is_affordable(costs: &[Point], size: f64, share_ms: f64) -> bool {
    let [(_, first_ms), .., (last_size, last_ms)] = *costs else { return true };
    if last_ms < share_ms * NEGLIGIBLE_RUN {
        return true;
    }
    // Mere set-up time is no reason to stop: the growth is still unknown.
    if last_ms <= first_ms * FLAT {
        return costs.iter().map(|(_, cost_ms)| cost_ms).sum::<f64>() + last_ms <= share_ms * 2.0;
    }
    let (setup_ms, power) = fit_power(costs);
    let growth = (size / last_size).powf(power.unwrap_or(1.0).max(1.0));
    (last_ms - setup_ms) * growth <= share_ms * DEAREST_RUN
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_rise_from_the_least_to_the_most() {
        assert_eq!(query_counts(200), [1, 10, 100, 200]);
        assert_eq!(sizes_between(2, 1200), [2, 10, 20, 50, 100, 200, 500, 1200]);
        assert_eq!(sizes_between(0, 20), [1, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20]);
        assert_eq!(sizes_between(7, 7), [7]);
        assert!(sizes_between(0, u64::MAX).len() < 60);
    }

    #[test]
    fn a_solution_stops_before_the_run_that_would_use_up_its_time() {
        let reach = |time: fn(f64) -> f64| {
            let mut costs = Vec::new();
            for size in sizes_between(1, 200_000).into_iter().map(|size| size as f64) {
                let is_skipped = size < 200_000.0 && may_skip(&costs, size, 2250.0);
                if is_affordable(&costs, size, 2250.0) && !is_skipped {
                    costs.push((size, time(size)));
                }
            }
            costs[costs.len() - 1].0
        };
        assert_eq!(reach(|n| 60.0 + n / 1e3), 200_000.0);
        assert_eq!(reach(|n| 500.0 + n / 1e3), 200_000.0);
        assert_eq!(reach(|n| 1.0 + n * n / 1e6), 20_000.0);
        assert_eq!(reach(|n| 1.0 + n * n * n / 1e6), 500.0);
    }
}
