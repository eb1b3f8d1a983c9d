//! After a timeout on many queries, finds out whether each query costs time.

use anyhow::Result;

use super::{Trial, Worker};
use crate::{
    check::Input,
    model::{Verdict, words},
};

/// Probing stops once a run takes this share of the limit.
const ENOUGH: f64 = 0.05;

/// Times ever longer beginnings of the input. A slow set-up gives flat times, and a hang on one
/// query gives a jump, so only steady growth that accounts for the timeout earns the hint.
pub fn growth_hint(trial: Trial<'_>, worker: &mut Worker) -> Result<Option<String>> {
    let (Some(puzzle), queries) = (trial.task.puzzle(), &trial.input.queries) else {
        return Ok(None);
    };
    let limit = trial.limits.time_ms;
    let mut times: Vec<(usize, f64)> = Vec::new();
    for count in std::iter::successors(Some(1), |count| Some(count * 3))
        .take_while(|&count| count < queries.len())
    {
        let input = Input::of_queries(puzzle, queries[..count].to_vec());
        let result = Trial { input: &input, ..trial }.attempt(worker)?;
        let Some(time) = result.cpu_ms.filter(|_| result.verdict != Verdict::TLE) else { break };
        times.push((count, time));
        if times.len() >= 3 && time > limit * ENOUGH {
            break;
        }
    }
    let [.., (_, least), (_, middle), (count, most)] = times[..] else { return Ok(None) };
    let each = (most - times[0].1) / (count - 1) as f64;
    let is_steady = least < middle && middle * 1.3 < most;
    Ok((is_steady && each * queries.len() as f64 > limit / 2.0).then(|| {
        let cure = if puzzle.is_tabled() {
            "; one table, built once before the first query, would cure it"
        } else {
            ""
        };
        format!(
            "the time grows with each query, by about {} ({} in all){cure}",
            words::time(each),
            words::counted(queries.len(), "query")
        )
    }))
}
