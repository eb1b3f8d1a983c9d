//! What the outputs on a generated input are checked against: the reference while it is quick
//! enough, and otherwise the output of one of the solutions.

use anyhow::Result;

use super::{scaling::Point, sweep::is_affordable};
use crate::{
    check::Input,
    exec,
    files::Content,
    model::Bench,
    pool::Worker,
    problem::{Fed, Feed, Problem, Reference, Solution},
};

#[derive(Clone, PartialEq)]
pub enum Basis {
    /// The checker or the interactor needs no answer.
    Checker,
    Reference,
    /// The output of the solution of this name, which may itself be wrong.
    Peer(String),
    Unchecked,
}

pub struct Answers<'a> {
    problem: &'a Problem,
    reference: Option<Reference>,
    share_ms: f64,
    /// The reference's CPU time, by size.
    costs: Vec<Point>,
    /// Why the reference gave no answer, once it has failed to.
    failure: Option<String>,
    /// Each input's size and basis, in order.
    bases: Vec<(Option<u64>, Basis)>,
}

impl<'a> Answers<'a> {
    /// The reference gets `share_ms`, as a solution does.
    pub fn new(problem: &'a Problem, reference: Option<Reference>, share_ms: f64) -> Self {
        Self { problem, reference, share_ms, costs: Vec::new(), failure: None, bases: Vec::new() }
    }

    /// `solutions` are those that will be timed on the input.
    pub fn answer(
        &mut self,
        mut input: Input,
        solutions: &[&Solution],
        worker: &mut Worker,
    ) -> Result<(Input, Basis)> {
        let basis;
        (input.answer, basis) =
            if self.reference.is_none() && !self.problem.spec.config.needs_answers() {
                (None, Basis::Checker)
            } else if let Some(answer) = self.ask_reference(&input, worker)? {
                (Some(answer), Basis::Reference)
            } else {
                self.ask_peers(&input, solutions, worker)?
            };
        self.bases.push((input.size, basis.clone()));
        Ok((input, basis))
    }

    fn ask_reference(&mut self, input: &Input, worker: &mut Worker) -> Result<Option<Content>> {
        let size = input.size.unwrap_or(0) as f64;
        let Some(reference) = &self.reference else { return Ok(None) };
        if self.failure.is_some() || !is_affordable(&self.costs, size, self.share_ms) {
            return Ok(None);
        }
        // Its first run may be slow only because it starts slowly.
        let time_ms =
            if self.costs.is_empty() { f64::INFINITY } else { self.share_ms + self.costs[0].1 };
        Ok(match reference.try_answer(input, time_ms, worker)? {
            Ok(answered) => {
                self.costs.push((size, answered.cpu_ms));
                Some(answered.text)
            }
            Err(unanswered) => {
                self.failure = Some(unanswered.message);
                None
            }
        })
    }

    /// The first solution that ends cleanly gives the answer, if another is left to compare with it.
    fn ask_peers(
        &self,
        input: &Input,
        solutions: &[&Solution],
        worker: &mut Worker,
    ) -> Result<(Option<Content>, Basis)> {
        if matches!(self.problem.feed, Feed::Interactor(_)) {
            return Ok((None, Basis::Unchecked));
        }
        let mut solutions = solutions.to_vec();
        solutions.sort_by_key(|solution| solution.info.expected.demands_failure());
        solutions.pop();
        for solution in solutions {
            let (program, invocation) = solution.start()?;
            let call = (&*invocation, program.bounds(&solution.info.limits));
            let (files, launcher) =
                (self.problem.feed.files(), worker.solution.ready(program.guard)?);
            let fed = Fed::run(files, program, call, input, launcher, &worker.cancel)?;
            if fed.run.usage.succeeded() && fed.misuse.is_none() {
                let answer = exec::read_part(&fed.run.stdout, 0, u64::MAX)?;
                return Ok((Some(answer.into()), Basis::Peer(solution.info.name.clone())));
            }
        }
        Ok((None, Basis::Unchecked))
    }

    /// Whether some outputs were compared with nothing that is known to be right.
    pub fn has_doubts(&self) -> bool {
        let is_doubtful = |basis: &Basis| matches!(basis, Basis::Peer(_) | Basis::Unchecked);
        self.bases.iter().any(|(_, basis)| is_doubtful(basis))
            || self.problem.unchecked_talk().is_some()
    }

    /// How far the outputs were checked, and against what.
    pub fn notes(&self, bench: &Bench) -> Vec<String> {
        let reference = self.reference.as_ref().map(|reference| &reference.helper.name);
        let same_kind = |first: &Basis, second: &Basis| {
            std::mem::discriminant(first) == std::mem::discriminant(second)
        };
        let stretches = self.bases.chunk_by(|first, second| same_kind(&first.1, &second.1));
        let parts = Vec::from_iter(stretches.filter_map(|stretch| {
            let (size, basis) = stretch.last()?;
            let how = match basis {
                Basis::Checker => return None,
                Basis::Reference => format!("checked against {}", reference?),
                Basis::Peer(_) => "only compared with each other".into(),
                Basis::Unchecked => return Some("not checked".into()),
            };
            Some(
                how + &size
                    .map(|size| format!(" up to {}", bench.size(size as usize)))
                    .unwrap_or_default(),
            )
        }));
        let why = if reference.is_none() { "there is no reference, so " } else { "" };
        let checks =
            (!parts.is_empty()).then(|| format!("{why}outputs were {}", parts.join(", then ")));
        let failure = self.failure.as_ref().and_then(|failure| failure.lines().next());
        checks.into_iter().chain(failure.map(str::to_owned)).collect()
    }
}
