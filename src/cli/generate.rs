//! `judge gen`

use anyhow::{Context, Result, anyhow, bail};

use super::{Status, console, fresh_seed, judging::Judging};
use crate::random::Random;
use crate::{puzzle::Recipe, workspace::Workspace};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge gen hdu1043 --queries 1000 --seed 7
  judge gen poj1077 --depth 30 | judge add poj1077")]
pub struct Arguments {
    problem: String,
    /// How many queries [default: 1]
    #[arg(long, value_name = "N")]
    queries: Option<usize>,
    /// Make every solvable query exactly this many moves deep [default: uniform]
    #[arg(long, value_name = "D")]
    depth: Option<usize>,
    /// The share of queries without a solution, such as 0.25 or 25%
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    unsolvable: Option<f64>,
    /// The same seed gives the same bytes on any machine [default: a fresh one, shown on stderr]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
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
        let problem = workspace.problem(&self.problem)?;
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let text = match problem.config.puzzle() {
            Some(puzzle) => {
                let recipe = Recipe {
                    queries: self.queries.unwrap_or(1),
                    depth: self.depth,
                    unsolvable: self.unsolvable,
                };
                puzzle.write_case(
                    &puzzle
                        .generate(recipe, &mut Random::new(seed))
                        .map_err(|cause| anyhow!("{}: {cause}", problem.id))?,
                )
            }
            None if self.queries.is_some() || self.depth.is_some() || self.unsolvable.is_some() => {
                bail!(
                    "--queries, --depth and --unsolvable are for replay problems, and {} is not one",
                    problem.id
                );
            }
            None => Judging::default().with_harness(workspace, |harness| {
                let missing = || {
                    format!(
                        "{} is not a replay problem, so it needs a `generator` in problem.yaml",
                        problem.id
                    )
                };
                let generator = harness.generator(&problem)?.with_context(missing)?;
                harness
                    .task(problem)?
                    .generated(&generator, seed, &mut harness.worker())?
                    .text
                    .read()
            })?,
        };
        if self.seed.is_none() {
            console::remark(&format!("seed {seed}"));
        }
        console::data(|stdout| Ok(stdout.write_all(&text)?))?;
        Ok(Status::AsExpected)
    }
}
