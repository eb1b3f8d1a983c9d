//! After a timeout on many queries, finds out whether each query costs time.

use anyhow::Result;

use super::Trial;
use crate::{
    model::{Verdict, words},
    pool::Worker,
};

/// Probing stops once a run takes this share of the limit.
const ENOUGH: f64 = 0.05;

/// Times ever longer beginnings of the input. A slow set-up gives flat times, and a hang on one
/// query gives a jump, so only steady growth that accounts for the timeout earns the hint.
pub fn growth_hint(trial: Trial<'_>, worker: &mut Worker) -> Result<Option<String>> {
    let Some(queries) = trial.problem.space.split(trial.input) else { return Ok(None) };
    let (limit, total) = (trial.limits.time_ms, queries.count());
    let mut times: Vec<(usize, f64)> = Vec::new();
    for count in
        std::iter::successors(Some(1), |count| Some(count * 3)).take_while(|&count| count < total)
    {
        let Some(input) = &queries.part(0..count) else { continue };
        let result = Trial { input, checks_output: false, ..trial }.attempt(worker)?;
        let (Some(time), false) = (result.cpu_ms, result.verdict == Verdict::TLE) else { break };
        times.push((count, time));
        if times.len() >= 3 && time > limit * ENOUGH {
            break;
        }
    }
    let [.., (_, least), (_, middle), (count, most)] = times[..] else { return Ok(None) };
    let each = (most - times[0].1) / (count - 1) as f64;
    let is_steady = least < middle && middle * 1.3 < most;
    Ok((is_steady && each * total as f64 > limit / 2.0).then(|| {
        format!(
            "the time grows with each query, by about {} ({} in all){}",
            words::time(each),
            words::counted(total, "query"),
            queries.cure_for_growth().map(|cure| format!("; {cure}")).unwrap_or_default()
        )
    }))
}
