//! `judge list`

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::{Status, console, destination};
use crate::{
    build::Languages,
    exec::Cancel,
    model::{Expected, Limits, words},
    report::page::{BOLD, DIM, PLAIN, Page, Screen},
    workspace::{CaseFilter, Workspace},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge list\n  judge list hdu1043")]
pub struct Arguments {
    /// Show only this problem, pattern of ids or source, with the names of its cases
    #[arg(value_name = "PROBLEM|FILE")]
    problem: Option<PathBuf>,
    /// Write the list as JSON; - is stdout
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    json: Option<PathBuf>,
}

#[derive(Serialize)]
struct Listed {
    id: String,
    title: Option<String>,
    bundled: bool,
    limits: Limits,
    solutions: Vec<ListedSolution>,
    cases: Vec<String>,
}

#[derive(Serialize)]
struct ListedSolution {
    name: String,
    expected: Expected,
}

impl Arguments {
    pub fn execute(self, workspace: &Workspace) -> Result<Status> {
        let languages = Languages::load(&workspace.languages_file())?;
        let cancel = Cancel::manual()?;
        let describe = |name: &Path| -> Result<Listed> {
            let problem = workspace.open(name, None, &|path| languages.knows(path), &cancel)?;
            let found = problem.cases(&CaseFilter::default())?;
            found.notes.iter().for_each(|note| console::stderr_line(note));
            let solutions = problem.solutions(|path| languages.knows(path)).into_iter();
            Ok(Listed {
                solutions: solutions
                    .map(|solution| ListedSolution {
                        name: solution.name,
                        expected: solution.expected,
                    })
                    .collect(),
                cases: found.cases.into_iter().map(|case| case.name).collect(),
                limits: problem.config.limits(),
                bundled: problem.is_bundled,
                title: problem.config.title,
                id: problem.id,
            })
        };
        // One broken problem does not hide the others.
        let mut status = Status::AsExpected;
        let mut problems = Vec::new();
        let all = || Ok(workspace.all_ids().into_iter().map(PathBuf::from).collect());
        for name in self.problem.as_deref().map_or_else(all, |named| workspace.expand(named))? {
            match describe(&name) {
                Ok(listed) => problems.push(listed),
                Err(error) => {
                    console::error(&error);
                    status = Status::CouldNotJudge;
                }
            }
        }
        let json = || {
            serde_json::json!({"schema": crate::model::SCHEMA, "command": "list", "problems": problems}).to_string() + "\n"
        };
        match &self.json {
            Some(path) => {
                destination::check(path, &destination::JSON)?;
                destination::write(path, |sink| Ok(sink.write_all(json().as_bytes())?))?
            }
            None => console::stdout_text(&self.render(&problems))?,
        }
        Ok(status)
    }

    fn render(&self, problems: &[Listed]) -> String {
        let mut page = Page::new(Screen::of_stdout());
        for problem in problems {
            let mut facts = vec![
                words::counted(problem.cases.len(), "case"),
                words::time(problem.limits.time_ms),
                words::memory(problem.limits.memory_kib),
            ];
            facts.extend(problem.bundled.then(|| "bundled".to_owned()));
            page.put(BOLD, &problem.id).pad(2);
            problem.title.iter().for_each(|title| _ = page.flow(4, PLAIN, title).pad(2));
            page.flow(4, DIM, format!("({})", facts.join(", "))).end();
            for solution in &problem.solutions {
                page.pad(2).put(PLAIN, &solution.name);
                if solution.expected != Expected::default() {
                    page.pad(2).flow(4, DIM, format!("expected {}", solution.expected));
                }
                page.end();
            }
            if self.problem.is_some() && !problem.cases.is_empty() {
                page.gap().listing("cases", PLAIN, &problem.cases.join("\n"));
            }
        }
        page.into_text()
    }
}
