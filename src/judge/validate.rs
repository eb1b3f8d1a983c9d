//! Checks inputs before any solution is blamed for them.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::{Harness, Task, Worker};
use crate::{
    build::cache,
    check::{Helper, Input},
    exec::{self, Exit},
    model::words,
    workspace::Case,
};

impl Task {
    /// The generator's input for a seed. If that is not valid, the generator is blamed.
    pub fn generated(&self, generator: &Helper, seed: u64, worker: &mut Worker) -> Result<Input> {
        let text = generator
            .output(&[seed.to_string()], &exec::memory_file()?, &mut worker.helper, &worker.cancel)
            .with_context(|| format!("seed {seed}"))?;
        let blame = || format!("{} made an invalid input for seed {seed}", generator.name);
        let input = Input::load(self.puzzle(), text.into(), None, || blame() + ", line")?;
        match self.objection(&input, worker)? {
            Some(objection) => bail!("{}: {objection}", blame()),
            None => Ok(input),
        }
    }

    pub fn has_validator(&self) -> bool {
        self.validator.is_some()
    }

    /// Why the problem's validator rejects the input, if it does.
    pub fn objection(&self, input: &Input, worker: &mut Worker) -> Result<Option<String>> {
        let Some(validator) = &self.validator else { return Ok(None) };
        let run = validator.run(&[], &input.stdin()?, &mut worker.helper, &worker.cancel)?;
        match run.usage.exit {
            Exit::Status(0 | 42) if run.usage.overrun.is_none() => Ok(None),
            _ if run.usage.overrun.is_some() => bail!(validator.failure(&run.usage, &run.stderr)?),
            exit => {
                let said =
                    [exec::read_tail(&run.stdout, 2048)?, exec::read_tail(&run.stderr, 2048)?]
                        .concat();
                Ok(Some(
                    format!(
                        "{} rejects it ({exit})\n{}",
                        validator.name,
                        words::last_lines(&said, 6)
                    )
                    .trim_end()
                    .to_owned(),
                ))
            }
        }
    }
}

impl Harness<'_> {
    /// Refuses the first case that is not valid input.
    pub fn validate(&self, task: &Task, cases: &[Case]) -> Result<()> {
        let paths: Vec<PathBuf> =
            cases.iter().filter_map(|case| case.input.path().map(PathBuf::from)).collect();
        let Some(validator) = &task.validator else {
            return cases
                .iter()
                .filter(|_| task.puzzle().is_some())
                .try_for_each(|case| task.load(case).map(drop));
        };
        // A validator costs a process for each case, so its approval is kept in the cache.
        let key = cache::key(("valid", &validator.source_hash, &task.info.hash, &paths));
        if self.builder.cache.find::<()>(&key).is_none() {
            let draft = self.builder.cache.draft()?;
            self.for_each(cases.len(), |worker, index| {
                match task.objection(&task.load(&cases[index])?, worker)? {
                    Some(objection) => {
                        bail!("{} is not a valid case: {objection}", cases[index].shown())
                    }
                    None => Ok(()),
                }
            })?;
            self.builder.cache.publish(&key, draft, &paths, ())?;
        }
        Ok(())
    }
}
