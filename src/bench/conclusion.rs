//! The answer to "which should I submit?", in a sentence or two.

use super::statistics::LEAST_WINNING_RATIO;
use crate::model::{
    Bench, Timing,
    words::{self, about, counted},
};

/// `typical` is the number of queries in the real judge's input.
pub fn conclusion(bench: &Bench, typical: usize) -> String {
    let swept = || bench.timings.iter().filter(|timing| timing.case.is_none());
    let nearest_typical = swept().min_by_key(|timing| {
        (timing.queries > Some(typical), timing.queries.unwrap_or(0).abs_diff(typical))
    });
    // A time limit bites on the hardest case.
    let hardest = || {
        bench.timings.iter().max_by(|first, second| first.median_ms.total_cmp(&second.median_ms))
    };
    let Some(decider) = nearest_typical.or_else(hardest) else {
        return "No solution could be ranked.".into();
    };
    let place = match &decider.case {
        Some(case) if bench.timings.iter().all(|timing| timing.case == decider.case) => {
            format!("on {case}")
        }
        Some(case) => format!("on the hardest case ({case})"),
        None => format!("at {}", counted(decider.queries.unwrap_or(0), "query")),
    };
    let mut field: Vec<&Timing> = bench
        .timings
        .iter()
        .filter(|timing| (&timing.case, timing.queries) == (&decider.case, decider.queries))
        .collect();
    field.sort_by(|first, second| first.median_ms.total_cmp(&second.median_ms));
    let best = &field[0].solution;
    let time = words::time(field[0].median_ms);
    let Some(second) = field.get(1).map(|timing| &timing.solution) else {
        let is_alone = bench.timings.iter().all(|timing| timing.solution == *best);
        return match is_alone {
            true => format!("{best} takes {time} {place}."),
            false => format!(
                "Submit {best}: it takes {time} {place}, and no other was quick enough to be timed there.{}",
                crossings(bench, best)
            ),
        };
    };
    let contest = bench.comparisons.iter().find(|pair| {
        (&pair.case, pair.queries, &pair.faster, &pair.slower)
            == (&decider.case, decider.queries, best, second)
    });
    match contest.filter(|pair| pair.significant) {
        Some(pair) => format!(
            "Submit {best}: {place} it takes {time}, {}× as fast as the next, {second}.{}",
            words::rounded(pair.ratio),
            crossings(bench, best)
        ),
        None => {
            let margin = (LEAST_WINNING_RATIO - 1.0) * 100.0;
            format!(
                "No winner {place}: {best} and {second} are not shown to differ by more than {margin:.0}%.{}",
                crossings(bench, best)
            )
        }
    }
}

fn crossings(bench: &Bench, best: &str) -> String {
    let mark = |extrapolated: bool| if extrapolated { " (extrapolated)" } else { "" };
    let gained = bench
        .crossings
        .iter()
        .filter(|crossing| crossing.winner == best)
        .max_by_key(|crossing| crossing.queries);
    let lost = bench
        .crossings
        .iter()
        .filter(|crossing| crossing.loser == best)
        .min_by_key(|crossing| crossing.queries);
    let gained = gained.map(|at| {
        format!(
            " It pays from about {} queries{}; below that, {} is faster.",
            about(at.queries),
            mark(at.extrapolated),
            at.loser
        )
    });
    let lost = lost.map(|at| {
        format!(
            " {} overtakes it at about {} queries{}.",
            at.winner,
            about(at.queries),
            mark(at.extrapolated)
        )
    });
    gained.into_iter().chain(lost).collect()
}
