//! `judge gen`

use std::{io, path::PathBuf};

use anyhow::{Context, Result, bail};

use super::{Status, console, fresh_seed, judging::Judging, supply::Inputs};
use crate::{
    model::words,
    problem::Problem,
    space::{Origin, Recipe, Size},
    workspace::Workspace,
};

/// An input that the validator rejects is replaced so many times.
const MOST_TRIES: u64 = 200;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge gen --input 'n=1..2e5; a[n]=1..1e9' --size max
  judge gen hdu1043 --queries 1000 --seed 7
  judge gen poj1077 --depth 30 | judge add poj1077")]
pub struct Arguments {
    /// A problem's id, or a source that has its cases beside it
    #[arg(value_name = "PROBLEM|FILE", required_unless_present_any = ["format", "generator"])]
    problem: Option<PathBuf>,
    /// The size of the input, or `max`. A puzzle's size is its number of queries
    #[arg(long, visible_alias = "queries", value_name = "N", value_parser = parse_input_size)]
    size: Option<Size>,
    /// Make every solvable query of a puzzle exactly this many moves deep [default: uniform]
    #[arg(long, value_name = "D")]
    depth: Option<usize>,
    /// The share of a puzzle's queries without a solution, such as 0.25 or 25%
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    unsolvable: Option<f64>,
    /// The same seed gives the same bytes on any machine [default: a fresh one, shown on stderr]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    inputs: Inputs,
}

fn parse_input_size(text: &str) -> Result<Size, &'static str> {
    let written_short = || {
        text.parse::<f64>().ok().filter(|size| size.fract() == 0.0 && (0.0..=1e18).contains(size))
    };
    match text.parse().ok().or_else(|| Some(written_short()? as u64)) {
        Some(size) => Ok(Size::Exactly(size)),
        None if text == "max" => Ok(Size::Largest),
        None => Err("expected a whole number, such as 1000 or 2e5, or `max`"),
    }
}

fn parse_share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let share = number.parse::<f64>().ok().map(|number| number / whole);
    share
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a share from 0 to 1, or from 0% to 100%")
}

impl Arguments {
    pub fn execute(self, workspace: &Workspace) -> Result<Status> {
        let (supply, seed) = (self.inputs.supply()?, self.seed.unwrap_or_else(fresh_seed));
        let recipe = Recipe { size: self.size, depth: self.depth, unsolvable: self.unsolvable };
        let judging = Judging::default();
        let text = judging.with_harness(workspace, |harness| {
            let spec = match &self.problem {
                Some(argument) => judging.overrides.open(workspace, harness, argument)?,
                None => workspace.blank_problem()?,
            };
            let problem = Problem::resolve(harness, spec)?;
            let (space, mut worker) =
                (problem.supply_or_guess(harness, &supply)?, harness.pool.worker());
            if let (Origin::Guessed, Some(format)) = (space.origin(), space.format()) {
                console::stderr_line(&format!("guessed --input {}", words::shell_word(format)));
            }
            for attempt in 0..MOST_TRIES {
                let input = space.generate(&recipe, seed.wrapping_add(attempt << 32), &mut worker);
                let input = input
                    .with_context(|| format!("cannot make an input for {}", problem.info.id))?;
                match (problem.objection(&input, &mut worker)?, space.origin()) {
                    (None, _) => return Ok(input.text),
                    (Some(why), Origin::Program(name)) => {
                        bail!("{name} made an invalid input for seed {seed}: {why}")
                    }
                    (Some(_), _) => {}
                }
            }
            bail!("the validator rejected {MOST_TRIES} inputs in a row")
        })?;
        if self.seed.is_none() {
            console::stderr_line(&format!("seed {seed}"));
        }
        console::stdout_bytes(|stdout| Ok(io::copy(&mut text.open()?, stdout).map(drop)?))?;
        Ok(Status::AsExpected)
    }
}
