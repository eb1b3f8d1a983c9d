//! A problem, resolved once for a command: its limits, how a solution is fed, what judges it and
//! what its inputs are. It is the same whether it comes from a workspace or from loose files.

mod feed;
mod helpers;
mod intake;
mod reference;
mod solution;
mod subtasks;
mod talk;
mod validators;

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};

pub use feed::{Fed, Feed};
pub use intake::{Intake, Screened, Stored};
pub use reference::{Reference, Unanswered};
pub use solution::Solution;
pub use talk::{Stall, Talk, talk};

use crate::{
    build::Site,
    check::{Checker, Input},
    files::Content,
    harness::Harness,
    model::{Fingerprint, ProblemInfo},
    pool::Worker,
    space::{self, Declared, Generated, Origin, Space},
    workspace::{Case, CaseFilter, InputFormat, Spec},
};
use helpers::Referees;
use subtasks::Subtasks;
use validators::Validators;

/// No more of the cases than this serve as examples.
const MOST_EXAMPLES: usize = 1000;
const MOST_EXAMPLE_BYTES: u64 = 4 << 20;

pub struct Problem {
    pub spec: Spec,
    pub info: ProblemInfo,
    pub site: Option<Site>,
    pub feed: Feed,
    /// None where an interactor alone decides.
    pub checker: Option<Checker>,
    /// In which the stored cases lie.
    pub space: Arc<dyn Space>,
    validators: Validators,
    pub subtasks: Subtasks,
}

/// The command line's say in where new inputs come from.
#[derive(Default)]
pub struct Supply {
    pub format: Option<InputFormat>,
    /// A program and its arguments.
    pub generator: Option<String>,
}

impl Problem {
    pub fn resolve(harness: &Harness<'_>, spec: Spec) -> Result<Self> {
        let (config, builder, settings) = (&spec.config, &harness.builder, &harness.settings);
        for name in config.languages.iter().flat_map(|languages| languages.keys()) {
            builder
                .languages
                .named(name)
                .map_err(|error| spec.mistake(&["languages", name], error))?;
        }
        let site = match &config.site {
            Some(name) => {
                builder.sites.named(name).map_err(|error| spec.mistake(&["site"], error))?
            }
            None => spec.names().find_map(|name| builder.sites.implied_by(name)),
        };
        if let Some((key, cause)) = config.contradiction() {
            return Err(spec.mistake(&[key], cause));
        }
        let subtasks = Subtasks::resolve(&spec)?;
        let Referees { checker, interactor, fingerprint } = Referees::build(harness, &spec)?;
        // Only a program gives points, which count against a case's worth.
        let has_program = interactor.is_some() || matches!(checker, Some(Checker::Outside(_)));
        let worth = has_program.then_some(&subtasks.worth);
        let feed = match (interactor, &config.files) {
            (Some(_), Some(_)) => {
                return Err(spec.mistake(&["files"], "an interactive problem cannot use files"));
            }
            (Some(interactor), None) => Feed::Interactor(Arc::new(interactor)),
            (None, Some(files)) => Feed::Files(files.clone()),
            (None, None) => Feed::Stdio,
        };
        let rules = site.map(|site| (site.ignores_exit_status, site.exact_spacing));
        let info = ProblemInfo {
            id: spec.id.clone(),
            title: config.title.clone(),
            limits: config.limits().overridden(settings.time_limit, settings.memory_limit),
            hash: Fingerprint::joined("problem", &[&fingerprint], &(&config.files, rules, worth)),
            puzzle: config.puzzle().map(|puzzle| puzzle.view()),
            ..ProblemInfo::default()
        };
        Ok(Self {
            info,
            site: site.cloned(),
            feed,
            checker,
            space: space::of_cases(config),
            validators: Validators::build(harness, &spec)?,
            subtasks,
            spec,
        })
    }

    /// What a hunt counts.
    pub fn units(&self) -> &'static str {
        if self.info.puzzle.is_some() { "queries" } else { "inputs" }
    }

    pub fn load(&self, case: &Case) -> Result<Input> {
        self.load_by(case, |text| self.space.read(text))
    }

    /// The same for a case that has been `validated`, which is not done again for each solution.
    pub fn load_valid(&self, case: &Case) -> Result<Input> {
        self.load_by(case, |text| self.space.read_valid(text))
    }

    fn load_by(&self, case: &Case, read: impl FnOnce(Content) -> Result<Input>) -> Result<Input> {
        let worth = self.subtasks.worth.get(&case.name).copied();
        Ok(Input { worth, ..space::load(case, read)? })
    }

    /// Puts the groups in `info`, so that a run is scored. Gives a note on the cases in none.
    pub fn adopt_groups(&mut self) -> Result<Option<String>> {
        if let Some((key, cause)) = &self.subtasks.mistake {
            return Err(self.spec.mistake(&[key], cause));
        }
        self.info.groups = std::mem::take(&mut self.subtasks.groups);
        Ok(self.subtasks.note.take())
    }

    /// Refuses a case that is not valid input, before any solution is blamed for it.
    pub fn validated(&self, case: &Case, worker: &mut Worker) -> Result<Input> {
        let input = self.load(case)?;
        match self.objection(&input, worker)? {
            Some(objection) => bail!("{} is not a valid case: {objection}", case.shown()),
            None => Ok(input),
        }
    }

    /// Of all that can refuse a case; none if nothing can.
    pub fn validity(&self) -> Option<Fingerprint> {
        (self.has_validator() || self.space.origin() != Origin::Unknown).then(|| {
            let parts = [&self.space.fingerprint(), &self.validators.fingerprint()];
            Fingerprint::joined("validity", &parts, &())
        })
    }

    pub fn has_validator(&self) -> bool {
        !self.validators.is_empty()
    }

    /// Why a validator program rejects the input, if one does.
    pub fn objection(&self, input: &Input, worker: &mut Worker) -> Result<Option<String>> {
        self.validators.objection(input, worker)
    }

    /// Where new inputs come from: a generator, a format or a puzzle. The command line outranks
    /// `problem.yaml`. With none of those, nothing is known of the space.
    pub fn supply(&self, harness: &Harness<'_>, supply: &Supply) -> Result<Arc<dyn Space>> {
        let (known, generator): (Arc<dyn Space>, _) = match (&supply.format, &supply.generator) {
            (Some(_), _) if self.info.puzzle.is_some() => {
                bail!(
                    "{} is a puzzle and makes its own inputs, so it takes no --input",
                    self.info.id
                )
            }
            (Some(format), named) => {
                (Arc::new(Declared::new(format.0.clone(), &[])), named.as_ref())
            }
            (None, named) => {
                (self.space.clone(), named.as_ref().or(self.spec.config.generator.as_ref()))
            }
        };
        let Some(command) = generator else { return Ok(known) };
        let (path, arguments) = self.spec.command(command);
        let generator = helpers::generator(harness, &self.spec, &path)?;
        Ok(Arc::new(Generated::new(generator, arguments, known)))
    }

    /// The same with what the cases teach: examples for a format, or else a guess at one.
    pub fn supply_or_guess(
        &self,
        harness: &Harness<'_>,
        supply: &Supply,
    ) -> Result<Arc<dyn Space>> {
        let space = self.supply(harness, supply)?;
        match (space.origin(), supply.format.as_ref().or(self.spec.config.input.as_ref())) {
            (Origin::Unknown, _) => {}
            (Origin::Declared, Some(format)) => {
                // What a hunt has saved is left out, so that its seed gives the same inputs again.
                let examples = self.examples(|case| !case.is_counterexample())?;
                return Ok(Arc::new(Declared::new(format.0.clone(), &examples)));
            }
            _ => return Ok(space),
        }
        let examples = self.examples(|_| true)?;
        let guess = match examples.is_empty() {
            true => {
                let cause = "there is no case to guess their format from".to_owned();
                let notes = self.spec.cases(&CaseFilter::default())?.notes;
                Err([vec![cause], notes].concat().join("\n"))
            }
            false => Declared::guessed(&examples),
        };
        let guess = guess.map_err(|cause| anyhow!(cause)).context(
            "inputs are needed: give --input FORMAT or --gen PROGRAM, or name a `generator` in problem.yaml",
        )?;
        Ok(Arc::new(guess))
    }

    /// A note, once an interactor's output file has had no answer to be compared with.
    pub fn unchecked_talk(&self) -> Option<String> {
        let Feed::Interactor(interactor) = &self.feed else { return None };
        interactor.has_left_output().then(|| {
            format!(
                "{} wrote an output file, and there was no answer to compare it with; if it \
                 decides alone, write `checker: none`",
                interactor.helper.name
            )
        })
    }

    /// The inputs of the smallest cases.
    pub fn examples(&self, is_wanted: impl Fn(&Case) -> bool) -> Result<Vec<Vec<u8>>> {
        let mut cases = self.spec.cases(&CaseFilter::default())?.cases;
        cases.retain(is_wanted);
        cases.sort_by_cached_key(|case| case.input.size());
        let mut bytes = 0;
        let examples = cases.iter().take(MOST_EXAMPLES).take_while(|case| {
            bytes += case.input.size();
            bytes <= MOST_EXAMPLE_BYTES
        });
        examples.map(|case| case.input.read()).collect()
    }

    /// The solution that gives answers, where the problem has one and has a use for answers.
    pub fn reference(&self, harness: &Harness<'_>) -> Result<Option<Reference>> {
        let config = &self.spec.config;
        let has_use = matches!(self.checker, Some(Checker::Text(_) | Checker::Outside(_)))
            || matches!(&self.feed, Feed::Interactor(interactor) if interactor.may_leave_output());
        match &config.reference {
            Some(path) if has_use => {
                let helper = helpers::reference(harness, &self.spec, path, self.site.as_ref())?;
                Ok(Some(Reference::new(helper, self.feed.clone())))
            }
            _ => Ok(None),
        }
    }
}
