//! A problem with the cases that were chosen of it, each known to be valid before it is used.

use anyhow::{Result, bail};

use super::history::{History, Measured};
use crate::{
    files,
    harness::Harness,
    model::{Fingerprint, words},
    pool::Worker,
    problem::Problem,
    workspace::{Case, CaseFilter, Spec, layouts::Found},
};

pub struct Suite {
    pub problem: Problem,
    pub cases: Vec<Case>,
    pub notes: Vec<String>,
    pub(super) history: History,
}

/// The chosen cases, with the answers that the checker needs. There are none only if the filter
/// matches none.
pub fn cases_to_judge(spec: &Spec, filter: &CaseFilter) -> Result<Found> {
    let found = spec.cases(filter)?;
    let add = format!("judge add {}", words::shell_word(&spec.argument()));
    let notes: String = found.notes.iter().map(|note| format!("\n{note}")).collect();
    if found.cases.is_empty() && filter.is_empty() {
        let folder = files::shown(spec.cases_folder());
        match &spec.loose {
            Some(_) => bail!(
                "there are no cases for {}. Save an input as 1.in and its answer as 1.ans beside it, or paste both with `{add} --answer -`. For the cases of a problem, name the problem first: `judge run PROBLEM {0}`{notes}",
                spec.argument()
            ),
            None => {
                bail!("{} has no cases; put .in files in {folder}, or use `{add}`{notes}", spec.id)
            }
        }
    }
    // A counterexample has no answer where there was no reference. Among loose files, an input
    // without one is often only a scratch file.
    let is_excused = |case: &Case| {
        case.is_counterexample()
            || (spec.loose.is_some() && found.cases.iter().any(|other| other.answer.is_some()))
    };
    if spec.config.needs_answers()
        && let Some(case) =
            found.cases.iter().find(|case| case.answer.is_none() && !is_excused(case))
    {
        bail!(
            "{} has no answer: the checker needs {}.ans beside it. `judge exec` runs an input without one{notes}",
            case.shown(),
            case.name
        );
    }
    Ok(found)
}

impl Suite {
    pub fn gather(harness: &Harness<'_>, spec: Spec, filter: &CaseFilter) -> Result<Self> {
        let mut found = cases_to_judge(&spec, filter)?;
        let history = History::open(&harness.builder.cache, &spec);
        let mut problem = Problem::resolve(harness, spec)?;
        found.notes.extend(problem.adopt_groups()?);
        let mut suite = Self { problem, cases: found.cases, notes: found.notes, history };
        suite.problem.info.cases = suite.count_answered(&suite.cases);
        suite.problem.info.unanswered = suite.cases.len() - suite.problem.info.cases;
        Ok(suite)
    }

    pub(super) fn count_unselected(&mut self) -> Result<()> {
        let all = self.count_answered(&self.problem.spec.cases(&CaseFilter::default())?.cases);
        self.problem.info.unselected = all.saturating_sub(self.problem.info.cases);
        Ok(())
    }

    fn count_answered(&self, cases: &[Case]) -> usize {
        cases.iter().filter(|case| !self.is_unanswered(case)).count()
    }

    /// Whether nothing can say if an output for this case is right.
    pub fn is_unanswered(&self, case: &Case) -> bool {
        case.answer.is_none() && self.problem.spec.config.needs_answers()
    }

    /// Of a case's input and of its answer.
    pub(super) fn hashes(&self, case: &Case) -> Result<(Fingerprint, Option<Fingerprint>)> {
        let answer = case.answer.as_ref().map(|answer| self.history.hash(answer));
        Ok((self.history.hash(&case.input)?, answer.transpose()?))
    }

    /// Of all the cases, with their names.
    pub(super) fn fingerprint(&self) -> Result<Fingerprint> {
        let cases = self.cases.iter().map(|case| Ok((&case.name, self.hashes(case)?)));
        Ok(Fingerprint::of("cases", &cases.collect::<Result<Vec<_>>>()?))
    }

    /// Refuses a case that is not valid input. An approval is remembered, since a validator costs
    /// a process for each case.
    pub(super) fn validate_case(&self, case: &Case, worker: &mut Worker) -> Result<()> {
        let Some(validity) = self.problem.validity() else { return Ok(()) };
        let key = || -> Result<_> {
            Ok(Fingerprint::joined(
                "valid",
                &[&validity, &self.history.hash(&case.input)?],
                &case.name,
            ))
        };
        let before = key()?;
        if self.history.pass(&before).is_none() {
            self.problem.validated(case, worker)?;
            if before == key()? {
                self.history.note(before, Some(Measured::default()));
            }
        }
        Ok(())
    }
}

impl Drop for Suite {
    fn drop(&mut self) {
        self.history.save();
    }
}
