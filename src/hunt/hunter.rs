//! What `stress` and `verify` share: one solution under test, and what its runs have shown.

use std::{sync::Mutex, time::Duration};

use anyhow::Result;

use super::answers::Answers;
use crate::{
    check::Input,
    harness::Harness,
    judge::Trial,
    locked,
    model::{CaseResult, Finding, Fingerprint, ProblemInfo, Record, Verdict},
    problem::{Problem, Solution},
    space::Space,
    workspace::Source,
};

/// The problem of a hunt, and where its inputs come from.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub harness: &'a Harness<'a>,
    pub problem: &'a Problem,
    pub space: &'a dyn Space,
    pub shrink_time: Duration,
}

#[derive(Clone)]
pub struct Failure {
    pub input: Input,
    pub result: CaseResult,
}

pub struct Hunter<'a> {
    pub target: Target<'a>,
    pub answers: &'a Answers<'a>,
    pub solution: Solution,
    pub progress: Mutex<Progress>,
}

#[derive(Clone, Default)]
pub struct Progress {
    pub checked: u64,
    pub slowest_ms: Option<f64>,
    most_memory_kib: Option<u64>,
    /// The failure with the earliest place in the order of the inputs.
    pub failure: Option<(u64, Failure)>,
}

impl Target<'_> {
    /// Says in the record what is hunted in. Its inputs and answers stand for the cases.
    pub fn describe(&self, answers: &Answers<'_>, record: &mut Record) {
        let (space, validity) = (self.space.fingerprint(), self.problem.validity());
        let reference = answers.reference.iter().map(|reference| &reference.helper.fingerprint);
        let parts = Vec::from_iter([&space].into_iter().chain(&validity).chain(reference));
        let cases_hash = Fingerprint::joined("inputs", &parts, &());
        record.problems.push(ProblemInfo { cases_hash, ..self.problem.info.clone() });
        record.input_format = self.space.format().map(str::to_owned);
    }
}

impl<'a> Hunter<'a> {
    /// Builds the solution. None if it does not compile, which the record then says.
    pub fn new(
        target: Target<'a>,
        answers: &'a Answers<'a>,
        source: &Source,
        record: &mut Record,
    ) -> Result<Option<Self>> {
        let Target { harness, problem, .. } = target;
        let mut solution = Solution::build(harness, problem, source, &harness.pool.cancel)?;
        solution.overlook_site();
        record.solutions.push(solution.info.clone());
        record.results.extend(solution.compile_error());
        Ok(solution.program.is_some().then(|| Self {
            target,
            answers,
            solution,
            progress: Mutex::default(),
        }))
    }

    pub fn trial<'t>(&'t self, input: &'t Input) -> Trial<'t> {
        let trial = Trial::new(self.target.problem, &self.solution, input);
        Trial { checks_output: self.answers.can_check(input), ..trial }
    }

    /// Counts a run as `weight` states, and says whether it passed.
    pub fn note(&self, place: u64, weight: u64, input: Input, result: CaseResult) -> bool {
        let mut progress = locked(&self.progress);
        if result.verdict == Verdict::AC {
            progress.checked += weight;
            progress.slowest_ms =
                progress.slowest_ms.into_iter().chain(result.cpu_ms).reduce(f64::max);
            progress.most_memory_kib = progress.most_memory_kib.max(result.memory_kib);
            return true;
        }
        if progress.failure.as_ref().is_none_or(|(earlier, _)| place < *earlier) {
            progress.failure = Some((place, Failure { input, result }));
        }
        false
    }

    /// Writes the count into the record, with a row if nothing failed. Gives the failure.
    /// `has_ended` says that the search was not cut short.
    pub fn conclude(&self, record: &mut Record, has_ended: bool) -> Result<Option<Failure>> {
        let Progress { checked, slowest_ms, most_memory_kib, failure } =
            locked(&self.progress).clone();
        let failure = failure.map(|(_, failure)| failure);
        let before_failure =
            failure.as_ref().map_or(0, |failure| failure.result.query.unwrap_or(1));
        record
            .hunt_mut()
            .into_iter()
            .for_each(|hunt| hunt.checked += checked + before_failure as u64);
        let rests_on_answers =
            |failure: &Failure| matches!(failure.result.verdict, Verdict::WA | Verdict::PE);
        if has_ended && failure.as_ref().is_none_or(rests_on_answers) {
            let Target { harness, space, .. } = self.target;
            self.answers.require_real(space, &mut harness.pool.worker())?;
        }
        if failure.is_none() && checked > 0 {
            let info = &self.solution.info;
            let row = CaseResult::new(&info.problem, &info.name, None, Finding::default());
            record.results.push(CaseResult {
                cpu_ms: slowest_ms,
                memory_kib: most_memory_kib,
                ..row
            });
        }
        Ok(failure)
    }
}
