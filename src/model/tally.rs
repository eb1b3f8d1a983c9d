//! One solution's results, summed up.

use std::collections::HashMap;

use super::{CaseResult, Expected, SolutionInfo, Verdict};

pub struct Tally<'a> {
    pub problem: &'a str,
    pub solution: &'a str,
    /// None where nothing was built, as under `check`.
    pub info: Option<&'a SolutionInfo>,
    pub results: Vec<&'a CaseResult>,
}

impl<'a> Tally<'a> {
    pub fn expected(&self) -> Expected {
        self.info.map(|info| info.expected.clone()).unwrap_or_default()
    }

    pub fn unexpected(&self) -> impl Iterator<Item = &'a CaseResult> + '_ {
        let expected = self.expected();
        self.results.iter().copied().filter(move |result| !expected.allows(result.verdict))
    }

    /// The first unexpected verdict, else the first failure, else AC.
    pub fn verdict(&self) -> Verdict {
        let failures = self.results.iter().copied().filter(|result| result.verdict != Verdict::AC);
        self.unexpected().chain(failures).next().map_or(Verdict::AC, |result| result.verdict)
    }

    pub fn passed(&self) -> usize {
        self.results.iter().filter(|result| result.verdict == Verdict::AC).count()
    }

    /// The unexpected results by their cause, each kind led by its most telling case.
    pub fn kinds(&self) -> Vec<Vec<&'a CaseResult>> {
        let is_tentative = |result: &CaseResult| {
            result.detail.as_ref().is_some_and(|detail| detail.tentative_hint)
        };
        let wrong_with_hint =
            |result: &CaseResult| result.verdict == Verdict::WA && result.hint.is_some();
        let firm_hint = self
            .unexpected()
            .find(|result| wrong_with_hint(result) && !is_tentative(result))
            .and_then(|result| result.hint.as_ref());
        let cause = |result: &'a CaseResult| match wrong_with_hint(result) {
            true if is_tentative(result) => firm_hint.or(result.hint.as_ref()),
            true => result.hint.as_ref(),
            false => result.detail.as_ref().and_then(|detail| detail.cause.as_ref()),
        };
        let mut places = HashMap::new();
        let mut kinds: Vec<Vec<&CaseResult>> = Vec::new();
        for result in self.unexpected() {
            let place = *places.entry((result.verdict, cause(result))).or_insert(kinds.len());
            kinds.resize_with(kinds.len().max(place + 1), Vec::new);
            kinds[place].push(result);
        }
        for kind in &mut kinds {
            let leader = kind
                .iter()
                .position(|result| result.hint.is_some() && !is_tentative(result))
                .unwrap_or(0);
            kind[..=leader].rotate_right(1);
        }
        kinds
    }
}
