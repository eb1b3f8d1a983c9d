//! One solution's results, summed up.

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
}
