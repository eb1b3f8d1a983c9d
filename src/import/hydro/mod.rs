//! Reads Hydro's test data with its `config.yaml`, alone or in an exported problem.

mod subtasks;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use serde::Deserialize;

use super::{
    folder::Folder,
    loose::Loose,
    plain,
    plan::{Plan, UNKNOWN_LANGUAGE},
    settings::{Checker, Program},
};
use crate::{
    build::Languages,
    model::Scoring,
    workspace::{
        CONFIG_FILE, Case, CompareOptions, Tolerance,
        config::{Convention, PointScale},
    },
};
use subtasks::{Subtask, Test};

const CONFIG_FILES: [&str; 2] = ["config.yaml", "config.yml"];
const DATA_FOLDERS: [&str; 2] = ["", "testdata"];
const USUAL_TIME_MS: f64 = 1000.0;
const USUAL_MEMORY_MIB: f64 = 256.0;
const HEADERS: [&str; 3] = ["h", "hpp", "hh"];
/// The starts of Hydro's names for languages, the longer ones first.
const LANGUAGES: [(&str, &str); 8] = [
    ("py.pypy", "pypy"),
    ("py", "python"),
    ("cc", "cpp"),
    ("c", "c"),
    ("java", "java"),
    ("go", "go"),
    ("rs", "rust"),
    ("pas", "pascal"),
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Config {
    #[serde(rename = "type")]
    kind: Option<String>,
    time: Option<String>,
    memory: Option<String>,
    filename: Option<String>,
    checker_type: Option<String>,
    checker: Loose,
    interactor: Loose,
    validator: Loose,
    multi_pass: Option<u32>,
    user_extra_files: Loose,
    judge_extra_files: Loose,
    cases: Option<Vec<Test>>,
    subtasks: Option<Vec<Subtask>>,
    time_limit_rate: Option<BTreeMap<String, f64>>,
    memory_limit_rate: Option<BTreeMap<String, f64>>,
}

/// The `problem.yaml` of an exported problem.
#[derive(Default, Deserialize)]
struct Description {
    title: Option<String>,
}

fn config_file(folder: &Folder<'_>) -> Option<PathBuf> {
    let in_folder = |inner| CONFIG_FILES.iter().find_map(|name| folder.find(inner, name).ok()?);
    DATA_FOLDERS.into_iter().find_map(in_folder)
}

pub fn is_package(folder: &Folder<'_>) -> bool {
    config_file(folder).is_some()
}

struct Reader<'a> {
    folder: &'a Folder<'a>,
    /// The folder of the test data, from the root.
    data: &'a Path,
    languages: &'a Languages,
    config: Config,
    plan: Plan,
    used: Vec<PathBuf>,
}

pub fn read(folder: &Folder<'_>, languages: &Languages) -> Result<Plan> {
    let path = &config_file(folder).context("there is no config.yaml")?;
    // Luogu's file of the same name has a key for each input.
    if folder.keys(path)?.iter().any(|key| key.contains('.')) {
        return plain::refuse_settings(folder, path);
    }
    let mut reader = Reader {
        folder,
        data: path.parent().unwrap_or(path),
        languages,
        config: folder.settings(path)?,
        plan: Plan::of_package("Hydro test data"),
        used: vec![path.to_owned()],
    };
    reader.plan.set_title(&folder.settings::<Description>(CONFIG_FILE)?.title.unwrap_or_default());
    reader.programs()?;
    let subtasks = reader.subtasks()?;
    reader.limits(&subtasks)?;
    reader.plan.set_groups(subtasks::groups(subtasks));
    if let Some(name) = reader.config.filename.as_ref().filter(|name| !name.is_empty()) {
        reader.plan.set_files(Some(&format!("{name}.in")), Some(&format!("{name}.out")))?;
    }
    reader.plan.leave_out_unused(folder, reader.data, &reader.used)?;
    Ok(reader.plan)
}

impl Reader<'_> {
    fn programs(&mut self) -> Result<()> {
        let config = &self.config;
        if let Some(file) = config.user_extra_files.words().first() {
            bail!(
                "solutions are built with {file} (`user_extra_files`), which cannot be done here"
            );
        }
        ensure!(
            config.multi_pass < Some(2),
            "this is a multi-pass problem, which cannot be judged here"
        );
        let named =
            |source: &Loose| source.text_or("file").filter(|name| !name.is_empty()).cloned();
        let [checker, interactor, validator] =
            [&config.checker, &config.interactor, &config.validator].map(named);
        let extras = config.judge_extra_files.words();
        match config.kind.as_deref().unwrap_or("default") {
            "default" => self.plan.settings.checker = Some(self.checker(checker)?),
            "interactive" => {
                let name = interactor.context("config.yaml names no `interactor`")?;
                self.plan.settings.interactor = Some(self.program(Convention::Testlib, &name)?);
                self.plan.settings.checker = Some(Checker::Named("none"));
                self.plan.settings.checker_points = Some(PointScale::ShareOrPercent);
            }
            kind => bail!("this is a problem of type `{kind}`, which cannot be judged here"),
        }
        // Hydro validates only hacks, so its own cases need not pass.
        validator.iter().for_each(|name| self.plan.leave_out(name, "Hydro uses it only for hacks"));
        if self.plan.programs.is_empty() {
            return Ok(());
        }
        for name in &extras {
            ensure!(
                is_header(name.as_ref()),
                "the checker reads {name} (`judge_extra_files`), which cannot be given to it here"
            );
            self.copy(name)?;
        }
        for path in self.folder.entries(self.data)?.iter().filter(|path| is_header(path)) {
            self.copy(&path.strip_prefix(self.data)?.to_string_lossy())?;
        }
        self.plan.ask_for_testlib()
    }

    fn checker(&mut self, name: Option<String>) -> Result<Checker> {
        let convention = match self.config.checker_type.as_deref().unwrap_or("default") {
            "default" | "" => return Ok(Checker::Named("lines")),
            "strict" => return Ok(Checker::Named("strict")),
            "testlib" => Convention::Testlib,
            "kattis" => Convention::Kattis,
            "lemon" => Convention::Lemon,
            "syzoj" => Convention::Syzoj,
            "hustoj" => Convention::Hustoj,
            "qduoj" => Convention::Qduoj,
            other => bail!("no output can be judged without a checker of type `{other}`"),
        };
        let name = name.context("config.yaml has a `checker_type`, but names no `checker`")?;
        if !name.contains('.') && !self.folder.has(self.data.join(&name)) {
            return standard_checker(&name);
        }
        if convention == Convention::Testlib {
            self.plan.settings.checker_points = Some(PointScale::ShareOrPercent);
        }
        self.program(convention, &name).map(Checker::Program)
    }

    fn program(&mut self, convention: Convention, name: &str) -> Result<Program> {
        let lost = || format!("no output can be judged without {name}");
        ensure!(self.languages.knows(name.as_ref()), "{}: {UNKNOWN_LANGUAGE}", lost());
        self.copy(name).with_context(lost)?;
        Ok(Program::new(convention, name))
    }

    fn copy(&mut self, name: &str) -> Result<()> {
        let path = self.data.join(name);
        self.plan.programs.insert(name.into(), self.folder.file(&path)?);
        self.used.push(path);
        Ok(())
    }

    /// Plans the cases, and gives the subtasks with the names of theirs.
    fn subtasks(&mut self) -> Result<Vec<Subtask>> {
        let mut subtasks = match self.config.cases.take().filter(|cases| !cases.is_empty()) {
            Some(cases) => {
                vec![Subtask { scoring: Some(Scoring::Sum), cases, ..Subtask::default() }]
            }
            None => self.config.subtasks.take().unwrap_or_default(),
        };
        if subtasks.iter().all(|subtask| subtask.cases.is_empty()) {
            self.plan.cases = self.folder.cases(self.data)?.0;
            ensure!(
                !self.plan.cases.is_empty(),
                "config.yaml lists no cases, and none is beside it"
            );
            return Ok(subtasks::by_name(&self.plan.cases, subtasks));
        }
        let mut cases: IndexMap<String, (_, Case)> = IndexMap::new();
        for test in subtasks.iter_mut().flat_map(|subtask| &mut subtask.cases) {
            let content = |name: &Option<String>| match name.as_deref() {
                None | Some("" | "/dev/null") => Ok(Vec::new().into()),
                Some(name) => self.folder.file(self.data.join(name)),
            };
            let (input, answer) = (content(&test.input)?, content(&test.output)?);
            let file = [(&test.input, &input), (&test.output, &answer)]
                .into_iter()
                .find_map(|(name, content)| content.path().and(name.as_deref()));
            let stem = Path::new(file.unwrap_or("empty")).with_extension("");
            let files = (test.input.clone(), test.output.clone());
            test.name = stem.to_string_lossy().into_owned();
            // Other files, such as a.in1 and a.in2, can have the same stem.
            if cases.get(&test.name).is_some_and(|(known, _)| *known != files) {
                test.name = format!("{}-{}", test.name, cases.len() + 1);
            }
            let case = Case { name: test.name.clone(), input, answer: Some(answer) };
            cases.insert(case.name.clone(), (files, case));
        }
        self.plan.cases = cases.into_values().map(|(_, case)| case).collect();
        Ok(subtasks)
    }

    fn limits(&mut self, subtasks: &[Subtask]) -> Result<()> {
        let config = &self.config;
        let tests =
            || subtasks.iter().flat_map(|task| task.cases.iter().map(move |test| (task, test)));
        let times = tests().map(|(task, test)| [&test.time, &task.time, &config.time]);
        let time_units = [("us", 0.001), ("u", 0.001), ("ms", 1.0), ("m", 1.0), ("s", 1000.0)];
        let seconds = one_limit("time", USUAL_TIME_MS, times, &time_units)? / 1000.0;
        let sizes = tests().map(|(task, test)| [&test.memory, &task.memory, &config.memory]);
        let size_units = [("k", 1.0 / 1024.0), ("m", 1.0), ("g", 1024.0)];
        let mebibytes = one_limit("memory", USUAL_MEMORY_MIB, sizes, &size_units)?.ceil();
        self.plan.set_limits(Some(seconds), Some(mebibytes));
        for (_, language) in LANGUAGES {
            let rate = |rates: &Option<BTreeMap<String, f64>>| {
                let own =
                    rates.iter().flatten().filter(|(name, _)| our_name(name) == Some(language));
                own.map(|(_, &rate)| rate).reduce(f64::max)
            };
            self.plan.set_language_limits(
                language,
                rate(&config.time_limit_rate).map(|rate| rate * seconds),
                rate(&config.memory_limit_rate).map(|rate| (rate * mebibytes).ceil()),
            );
        }
        Ok(())
    }
}

fn our_name(hydro: &str) -> Option<&'static str> {
    let fits = |start: &str| {
        hydro
            .strip_prefix(start)
            .is_some_and(|rest| start.contains('.') || rest.is_empty() || rest.starts_with('.'))
    };
    LANGUAGES.into_iter().find(|(start, _)| fits(start)).map(|(_, ours)| ours)
}

fn is_header(path: &Path) -> bool {
    path.extension().is_some_and(|ending| HEADERS.iter().any(|header| ending == *header))
}

/// Hydro supplies testlib's own checkers by name. These have an equal here.
fn standard_checker(name: &str) -> Result<Checker> {
    let within = |error| CompareOptions::within(Tolerance(error));
    let compare = match name {
        "wcmp" | "ncmp" | "icmp" | "hcmp" => return Ok(Checker::Named("tokens")),
        "yesno" | "nyesno" => CompareOptions { ignore_case: true, ..CompareOptions::default() },
        "rcmp4" => within(1e-4),
        "rcmp6" | "dcmp" => within(1e-6),
        "rcmp9" => within(1e-9),
        _ => bail!(
            "no output can be judged without testlib's checker {name}; put {name}.cpp beside \
             config.yaml, and write `checker: {name}.cpp` there"
        ),
    };
    Ok(Checker::Compare { compare })
}

/// The limit that every case has. Each case gives its own, its subtask's and the problem's.
fn one_limit<'a>(
    what: &str,
    usual: f64,
    cases: impl Iterator<Item = [&'a Option<String>; 3]>,
    units: &[(&str, f64)],
) -> Result<f64> {
    let mut found: Option<(f64, &str)> = None;
    for written in cases {
        let text = written.into_iter().flatten().find(|text| !matches!(text.as_str(), "" | "0"));
        let limit = text.map_or(Some(usual), |text| amount(text, units));
        let text = text.map_or("the usual one", String::as_str);
        let limit =
            limit.with_context(|| format!("config.yaml: `{text}` is not a {what} limit"))?;
        let (first, first_text) = *found.get_or_insert((limit, text));
        ensure!(
            first == limit,
            "the cases have different {what} limits ({first_text} and {text}), and a problem \
             has only one here; make them equal in config.yaml"
        );
    }
    Ok(found.map_or(usual, |(limit, _)| limit))
}

/// A bare number is in milliseconds or MiB.
fn amount(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let text = text.trim().to_lowercase();
    let text = text.strip_suffix('b').unwrap_or(&text);
    let mut units = units.iter().chain(&[("", 1.0)]);
    units.find_map(|(unit, size)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * size))
}
