//! Reads a full Polygon package by its `problem.xml`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use memchr::memmem;
use regex_lite::Regex;
use roxmltree::{Document, Node};

use super::{
    folder::Folder,
    plan::{Plan, UNKNOWN_LANGUAGE},
    settings::{Checker, ForCases, Program, Validator},
};
use crate::{
    build::Languages,
    files,
    model::{
        Expected, Group, Scoring,
        Verdict::{self, AC, MLE, OLE, PE, RE, TLE, WA},
    },
    workspace::{
        Case,
        config::{Convention, Expect, PointScale},
    },
};

const DESCRIPTION: &str = "problem.xml";
const LARGEST_DESCRIPTION: u64 = 4 << 20;
/// The XML parser recurses, and this bounds its depth. A real package has about fifty.
const MOST_PARENTS: usize = 2000;
const MAIN_TESTSET: &str = "tests";
/// The group of the tests that have points but no group.
const UNGROUPED: &str = "others";
const STATEMENT_ENDINGS: [&str; 3] = ["sty", "tex", "ftl"];
const TAGS: [(&str, &[Verdict]); 9] = [
    ("main", &[AC]),
    ("accepted", &[AC]),
    ("wrong-answer", &[WA, PE]),
    ("presentation-error", &[WA, PE]),
    ("time-limit-exceeded", &[TLE]),
    ("time-limit-exceeded-or-accepted", &[AC, TLE]),
    ("time-limit-exceeded-or-memory-limit-exceeded", &[TLE, MLE]),
    ("memory-limit-exceeded", &[MLE]),
    ("rejected", &[WA, PE, TLE, MLE, OLE, RE]),
];

pub fn is_package(folder: &Folder<'_>) -> bool {
    folder.has(DESCRIPTION)
}

/// The elements at a path such as `assets/solutions/solution`.
fn all<'a, 'x>(node: Node<'a, 'x>, path: &str) -> Vec<Node<'a, 'x>> {
    path.split('/').fold(vec![node], |parents, name| {
        parents.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

fn first<'a, 'x>(node: Node<'a, 'x>, path: &str) -> Option<Node<'a, 'x>> {
    all(node, path).into_iter().next()
}

fn text<'a>(node: Node<'a, '_>, path: &str) -> Option<&'a str> {
    first(node, path)?.text().map(str::trim)
}

fn points(node: Node<'_, '_>) -> Result<Option<f64>> {
    let parse =
        |text: &str| text.parse().with_context(|| format!("`{text}` is not a number of points"));
    node.attribute("points").map(parse).transpose()
}

/// A path such as `tests/%02d.a`, for one test.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (start, rest) = pattern.split_once('%')?;
    let (width, end) = rest.split_once('d')?;
    let width = if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() };
    Some(format!("{start}{number:0width$}{end}"))
}

struct Reader<'a> {
    folder: &'a Folder<'a>,
    languages: &'a Languages,
    plan: Plan,
}

pub fn read(folder: &Folder<'_>, languages: &Languages) -> Result<Plan> {
    let shown = files::shown(&folder.root.join(DESCRIPTION));
    files::require_file(&folder.root.join(DESCRIPTION), LARGEST_DESCRIPTION)?;
    let xml = String::from_utf8_lossy(&folder.file(DESCRIPTION)?.read()?).into_owned();
    let childless = Regex::new(r#"^(?:[/!?]|(?:"[^"]*"|'[^']*'|[^>"'])*/>)"#)?;
    let parents = xml.split('<').filter(|tag| !childless.is_match(tag)).count();
    ensure!(
        parents <= MOST_PARENTS,
        "{shown} has more than {MOST_PARENTS} elements that hold others"
    );
    let document = Document::parse(&xml).context(shown.clone())?;
    let problem = document.root_element();
    let judging = first(problem, "judging")
        .with_context(|| format!("{shown} has no <judging>, so it is not from Polygon"))?;
    let mut reader = Reader { folder, languages, plan: Plan::of_package("a Polygon package") };
    let names = all(problem, "names/name");
    let name = names.iter().find(|name| name.attribute("language") == Some("english"));
    let title = name.or(names.first()).and_then(|name| name.attribute("value"));
    reader.plan.set_title(title.unwrap_or_default());
    reader.helpers(problem)?;
    reader.judging(judging)?;
    reader.solutions(problem)?;
    let used = [DESCRIPTION, "files", "solutions", MAIN_TESTSET].map(PathBuf::from);
    reader.plan.leave_out_unused(folder, Path::new(""), &used)?;
    Ok(reader.plan)
}

impl Reader<'_> {
    fn judging(&mut self, judging: Node<'_, '_>) -> Result<()> {
        if judging.attribute("run-count").is_some_and(|count| count != "1") {
            bail!("a solution runs twice on each test (`run-count`), which cannot be done here");
        }
        let file = |key, stream| judging.attribute(key).filter(|name| !["", stream].contains(name));
        self.plan.set_files(file("input-file", "stdin"), file("output-file", "stdout"))?;
        let testsets = all(judging, "testset");
        let main = testsets.iter().find(|set| set.attribute("name") == Some(MAIN_TESTSET));
        let testset = *main.or(testsets.first()).context("the package has no tests")?;
        for other in testsets.iter().filter(|&&other| other != testset) {
            self.plan.leave_out(other.attribute("name").unwrap_or_default(), "another test set");
        }
        let number = |key| text(testset, key)?.parse::<f64>().ok();
        self.plan.set_limits(
            number("time-limit").map(|ms| ms / 1000.0),
            number("memory-limit").map(|bytes| (bytes / f64::from(1 << 20)).ceil()),
        );
        let tests = all(testset, "tests/test");
        let count = text(testset, "test-count").and_then(|count| count.parse().ok());
        for number in 1..=tests.len().max(count.unwrap_or(0)) {
            let path = |key| {
                let path = text(testset, key).and_then(|pattern| numbered(pattern, number));
                path.with_context(|| format!("{DESCRIPTION} has no usable <{key}>"))
            };
            let content = |path: String| {
                ensure!(
                    self.folder.has(&path),
                    "{path} is missing; download the full package (Linux or Windows), which holds \
                     the generated tests and their answers"
                );
                self.folder.file(path)
            };
            let input = content(path("input-path-pattern")?)?;
            let answer = Some(content(path("answer-path-pattern")?)?);
            self.plan.cases.push(Case { name: format!("{number:02}"), input, answer });
        }
        ensure!(!self.plan.cases.is_empty(), "the package has no tests");
        let groups = self.groups(testset, &tests)?;
        self.name_groups_to_helpers(&groups, testset.attribute("name").unwrap_or(MAIN_TESTSET))?;
        if Group::total(&groups) > 0.0 {
            self.plan.set_groups(groups);
            let is_percent =
                judging.attribute("treat-points-from-checker-as-percent") == Some("true");
            self.plan.settings.checker_points =
                Some(if is_percent { PointScale::Percent } else { PointScale::Points });
        }
        Ok(())
    }

    fn groups(&self, testset: Node<'_, '_>, tests: &[Node<'_, '_>]) -> Result<Vec<Group>> {
        let mut groups: IndexMap<&str, Group> = IndexMap::new();
        for (&test, case) in tests.iter().zip(&self.plan.cases) {
            let name = test.attribute("group").filter(|name| !name.is_empty()).unwrap_or(UNGROUPED);
            let group = groups.entry(name).or_insert_with(|| Group {
                name: name.to_owned(),
                score: Scoring::Sum,
                ..Group::default()
            });
            let points = points(test)?.unwrap_or_default();
            group.cases.push(case.name.clone());
            group.weights.push(points);
            group.points += points;
        }
        for stated in all(testset, "groups/group") {
            let needs = all(stated, "dependencies/dependency");
            // A group without tests is always passed.
            let needs = needs.iter().filter_map(|need| need.attribute("group"));
            let needs = needs.filter(|need| groups.contains_key(need)).map(str::to_owned).collect();
            let Some(group) = groups.get_mut(stated.attribute("name").unwrap_or_default()) else {
                continue;
            };
            group.needs = needs;
            let is_complete = stated.attribute("points-policy") == Some("complete-group");
            if is_complete || group.points == 0.0 {
                group.points = points(stated)?.unwrap_or(group.points);
                group.weights.clear();
            }
            if is_complete {
                group.score = Scoring::Min;
            }
        }
        Ok(groups.into_values().collect())
    }

    /// Polygon tells testlib the test's group. An older testlib would refuse to be told, so
    /// only the helpers that ask are.
    fn name_groups_to_helpers(&mut self, groups: &[Group], testset: &str) -> Result<()> {
        let mut asks = [false; 2];
        for (_, content) in
            self.plan.programs.iter().filter(|(path, _)| !path.ends_with("testlib.h"))
        {
            let source = content.read()?;
            for (asks, role) in asks.iter_mut().zip(["checker", "validator"]) {
                let has =
                    |call| memmem::find(&source, format!("{role}.{call}").as_bytes()).is_some();
                *asks |= has("group") || has("testset");
            }
        }
        let [checker_asks, validator_asks] = asks;
        let flags = |group: &[&str]| -> Vec<String> {
            [&["--testset", testset], group].concat().into_iter().map(str::to_owned).collect()
        };
        if checker_asks {
            self.plan.settings.checker_flags = flags(&[]);
        }
        if validator_asks {
            self.plan.settings.validator_flags = flags(&[]);
        }
        for group in groups.iter().filter(|group| group.name != UNGROUPED && asks != [false; 2]) {
            let own = flags(&["--group", &group.name]);
            self.plan.settings.for_cases.push(ForCases {
                cases: self.plan.patterns(&group.cases),
                checker_flags: checker_asks.then(|| own.clone()),
                validator_flags: validator_asks.then_some(own),
                ..ForCases::default()
            });
        }
        Ok(())
    }

    fn helpers(&mut self, problem: Node<'_, '_>) -> Result<()> {
        ensure!(
            first(problem, "assets/scorer").is_none(),
            "the package has a scorer, and no score can be worked out without it"
        );
        for resource in all(problem, "files/resources/file") {
            let path = resource.attribute("path").unwrap_or_default();
            let users = all(resource, "assets/asset");
            if users.iter().any(|user| user.attribute("name") == Some("solution")) {
                bail!("solutions are built with {path}, which cannot be done here");
            }
            if !STATEMENT_ENDINGS.iter().any(|ending| path.rsplit('.').next() == Some(ending)) {
                self.plan.programs.insert(path.into(), self.folder.file(path)?);
            }
        }
        let mut referee = |role: &str| -> Result<Option<Program>> {
            let Some(node) = first(problem, &format!("assets/{role}")) else { return Ok(None) };
            let (path, is_taken) = self.source(node)?;
            ensure!(
                is_taken,
                "no output can be judged without the {role} {path}: {UNKNOWN_LANGUAGE}"
            );
            Ok(Some(Program::new(Convention::Testlib, path)))
        };
        let (checker, interactor) = (referee("checker")?, referee("interactor")?);
        ensure!(checker.is_some() || interactor.is_some(), "the package has no checker");
        self.plan.settings.checker = Some(checker.map_or(Checker::Named("none"), Checker::Program));
        self.plan.settings.interactor = interactor;
        for node in
            [all(problem, "assets/validators/validator"), all(problem, "assets/validator")].concat()
        {
            match self.source(node)? {
                (path, true) => self.plan.settings.validator.push(Validator::Plain(path.into())),
                (path, false) => self.plan.leave_out(path, UNKNOWN_LANGUAGE),
            }
        }
        self.plan.ask_for_testlib()
    }

    /// A program's path, and whether it can be built here, in which case it is copied.
    fn source<'a>(&mut self, program: Node<'a, '_>) -> Result<(&'a str, bool)> {
        let source = first(program, "source");
        let path = source.and_then(|source| source.attribute("path")).with_context(|| {
            format!("{DESCRIPTION} has a <{}> without a source", program.tag_name().name())
        })?;
        let kind = source.and_then(|source| source.attribute("type")).unwrap_or_default();
        let is_known =
            self.languages.knows(path.as_ref()) && !["python.2", "python.pypy2"].contains(&kind);
        if is_known {
            self.plan.programs.insert(path.into(), self.folder.file(path)?);
        }
        Ok((path, is_known))
    }

    fn solutions(&mut self, problem: Node<'_, '_>) -> Result<()> {
        for solution in all(problem, "assets/solutions/solution") {
            let tag = solution.attribute("tag").unwrap_or_default();
            let (path, is_taken) = self.source(solution)?;
            match TAGS.iter().find(|(name, _)| *name == tag) {
                _ if !is_taken => self.plan.leave_out(path, UNKNOWN_LANGUAGE),
                None => {
                    self.plan.programs.remove(Path::new(path));
                    self.plan.leave_out(path, "no verdict is stated for it");
                }
                Some((_, verdicts)) => {
                    let settings = &mut self.plan.settings;
                    settings
                        .expect
                        .insert(path.into(), Expect(Expected::any_of(verdicts.to_vec())));
                    if tag == "main" && settings.interactor.is_none() {
                        settings.reference = Some(path.into());
                    }
                }
            }
        }
        Ok(())
    }
}
