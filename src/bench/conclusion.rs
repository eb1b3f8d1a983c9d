//! The answer to "which should I submit?", in a sentence or two.

use super::statistics::LEAST_WINNING_RATIO;
use crate::model::{Bench, Comparison, Scaling, SolutionInfo, Timing, words};

/// `typical` is the size of the real judge's input. `objection` says what the runs showed against
/// submitting a solution, however fast it is.
pub fn conclusion(
    bench: &Bench,
    solutions: &[SolutionInfo],
    typical: usize,
    objection: impl Fn(&str) -> Option<String>,
) -> String {
    let mut field = at_typical_size(bench, typical).unwrap_or_else(|| bench.worst_cases());
    field.sort_by(|first, second| first.median_ms.total_cmp(&second.median_ms));
    let Some(&best) = field.first() else { return "No solution could be ranked.".into() };
    let (name, time, place) = (&best.solution, words::time(best.median_ms), place(bench, best));
    let objection = objection(name)
        .or_else(|| projected_timeout(bench, name, typical))
        .or_else(|| unknown_growth(bench, best, typical));
    let advice = match objection {
        None => format!("Submit {name}"),
        Some(_) => format!("{name} is the fastest"),
    };
    let ranking = match field.get(1) {
        None if bench.timings.iter().all(|timing| timing.solution == *name) => {
            format!("{name} takes {time} {place}.")
        }
        None => format!(
            "{advice}: it takes {time} {place}, and no other was quick enough to be timed there."
        ),
        Some(&next) => {
            let pair = comparison(bench, solutions, best, next);
            let (rival, ratio) = (&next.solution, words::rounded(pair.ratio));
            let (both, its) = match &next.case {
                Some(case) if is_among_cases(bench, next) => {
                    ("on their own worst cases", format!(", on its own ({case})"))
                }
                _ => (place.as_str(), String::new()),
            };
            if pair.significant {
                format!(
                    "{advice}: {place} it takes {time}, {ratio}× as fast as the next, {rival}{its}."
                )
            } else if let (None, Some(why)) = (&objection, projected_timeout(bench, rival, typical))
            {
                format!("Submit {name}: {place} it takes {time}. As for {rival}, {why}.")
            } else if pair.has_too_few_runs() {
                format!(
                    "No winner {both}: {name} seems {ratio}× as fast as {rival}, but there were too few runs to tell. Give a longer --time."
                )
            } else {
                let margin = (LEAST_WINNING_RATIO - 1.0) * 100.0;
                format!(
                    "No winner {both}: {name} and {rival} are not shown to differ by more than {margin:.0}%."
                )
            }
        }
    };
    let sentences = [ranking]
        .into_iter()
        .chain(objection.map(|why| format!("But {why}.")))
        .chain(crossings(bench, name));
    Vec::from_iter(sentences).join(" ")
}

/// The timings of the generated input that is nearest the typical size, and if possible no larger.
fn at_typical_size(bench: &Bench, typical: usize) -> Option<Vec<&Timing>> {
    let generated = || bench.timings.iter().filter(|timing| timing.case.is_none());
    let sizes = generated().filter_map(|timing| timing.queries);
    let size = sizes.min_by_key(|&size| (size > typical, size.abs_diff(typical)))?;
    Some(generated().filter(|timing| timing.queries == Some(size)).collect())
}

fn is_among_cases(bench: &Bench, timing: &Timing) -> bool {
    timing.case.is_some() && bench.timings.iter().any(|other| other.case != timing.case)
}

fn place(bench: &Bench, timing: &Timing) -> String {
    match &timing.case {
        Some(case) if is_among_cases(bench, timing) => format!("on its worst case ({case})"),
        Some(case) => format!("on {case}"),
        None => format!("at {}", bench.size(timing.queries.unwrap_or(0))),
    }
}

/// From paired runs where both are of one input, and otherwise from their two intervals.
fn comparison(
    bench: &Bench,
    solutions: &[SolutionInfo],
    best: &Timing,
    next: &Timing,
) -> Comparison {
    let pairs = || {
        bench
            .comparisons
            .iter()
            .filter(|pair| (&pair.faster, &pair.slower) == (&best.solution, &next.solution))
    };
    let is_on = |pair: &Comparison, timing: &Timing| {
        (&pair.case, pair.queries) == (&timing.case, timing.queries)
    };
    pairs().find(|pair| is_on(pair, best) && is_on(pair, next)).cloned().unwrap_or_else(|| {
        let program = |timing: &Timing| {
            let info = solutions.iter().find(|info| info.name == timing.solution);
            info.map(|info| info.program_hash.clone()).unwrap_or_default()
        };
        let same_program = program(best).matches(&program(next));
        let (ratio, has_intervals) =
            (next.median_ms / best.median_ms, best.runs.min(next.runs) > 1);
        let (ratio_low, ratio_high) = match has_intervals {
            true => (next.low_ms / best.high_ms, next.high_ms / best.low_ms),
            false => (ratio, ratio),
        };
        Comparison {
            ratio,
            ratio_low,
            ratio_high,
            significant: has_intervals && ratio_low > LEAST_WINNING_RATIO && !same_program,
            same_program,
            ..Comparison::default()
        }
    })
}

fn projected_timeout(bench: &Bench, solution: &str, typical: usize) -> Option<String> {
    let scaling = bench.scaling.iter().find(|scaling| scaling.solution == solution)?;
    let size = bench.about_size(scaling.limit_at.filter(|&size| size <= typical as u64)?);
    Some(format!("it would go over the time limit at {size} (projected)"))
}

/// A time at a small size says nothing of the largest, unless the growth shows.
fn unknown_growth(bench: &Bench, timing: &Timing, typical: usize) -> Option<String> {
    let size = timing.queries.filter(|&size| size < typical)?;
    let is_known =
        |scaling: &Scaling| scaling.solution == timing.solution && scaling.largest.is_some();
    let is_swept = timing.case.is_none() && bench.size_name.is_some();
    (is_swept && !bench.scaling.iter().any(is_known)).then(|| {
        let [timed, largest] = [size, typical].map(|size| bench.size(size));
        format!("it was timed only up to {timed}, which does not show its time at {largest}")
    })
}

fn crossings(bench: &Bench, best: &str) -> impl Iterator<Item = String> {
    let at = |size: u64, extrapolated: bool| {
        bench.about_size(size) + if extrapolated { " (projected)" } else { "" }
    };
    let mut crossings = bench.crossings.iter();
    let gained = crossings.clone().rfind(|crossing| crossing.winner == best).map(|crossing| {
        let size = at(crossing.queries, crossing.extrapolated);
        format!("It pays from {size}; below that, {} is faster.", crossing.loser)
    });
    let lost = crossings.find(|crossing| crossing.loser == best).map(|crossing| {
        let size = at(crossing.queries, crossing.extrapolated);
        format!("{} overtakes it at {size}.", crossing.winner)
    });
    gained.into_iter().chain(lost)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_cases(rows: &[(&str, &str, f64)], runs: usize) -> String {
        let spread = if runs > 1 { 1.01 } else { 1.0 };
        let timing = |&(solution, case, median_ms): &(&str, &str, f64)| Timing {
            solution: solution.into(),
            case: Some(case.into()),
            median_ms,
            low_ms: median_ms / spread,
            high_ms: median_ms * spread,
            runs,
            ..Timing::default()
        };
        conclusion(
            &Bench { timings: rows.iter().map(timing).collect(), ..Bench::default() },
            &[],
            1,
            |_| None,
        )
    }

    #[test]
    fn each_solution_is_ranked_by_its_own_worst_case() {
        // The table's slowest case, by a hair, is the one that the search answers at once.
        let rows = [
            ("search", "solved", 1.0),
            ("table", "solved", 86.0),
            ("search", "deep", 172.0),
            ("table", "deep", 85.0),
        ];
        assert_eq!(
            on_cases(&rows, 9),
            "Submit table: on its worst case (solved) it takes 86 ms, 2× as fast as the next, \
             search, on its own (deep)."
        );
        assert!(on_cases(&rows, 1).contains("too few runs"));
        let close = [rows[0], rows[1], ("search", "deep", 87.0), rows[3]];
        assert!(on_cases(&close, 9).contains("are not shown to differ"));
    }
}
