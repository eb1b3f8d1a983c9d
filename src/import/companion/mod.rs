//! Reads what the Competitive Companion extension sends.

mod addresses;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::plan::Plan;
use crate::{
    model::words,
    workspace::{Case, layouts::SentLimits},
};
use addresses::Signs;

const LONGEST_ID: usize = 48;
const LONGEST_REASON: usize = 200;
const MOST_TESTS: usize = 100_000;

pub struct Page {
    /// Only letters, digits, `-` and `_`.
    pub id: String,
    /// The id is the online judge's own, so no other problem has it.
    pub id_is_exact: bool,
    pub plan: Plan,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message {
    name: String,
    #[serde(default)]
    url: String,
    /// In milliseconds. Null where the extension could not read the page.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    tests: Vec<Test>,
    input: Option<Stream>,
    output: Option<Stream>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    file_name: Option<String>,
}

pub fn parse(json: &[u8]) -> Result<Page> {
    let message: Message =
        serde_json::from_slice(json).context("this is not a problem from Competitive Companion")?;
    anyhow::ensure!(message.tests.len() <= MOST_TESTS, "it has more than {MOST_TESTS} tests");
    let [input_file, output_file] = [&message.input, &message.output]
        .map(|stream| stream.as_ref()?.file_name.as_deref().filter(|name| !name.is_empty()));
    let signs = Signs {
        url: &message.url,
        title: &message.name,
        input_file,
        time_limit: message.time_limit,
        sample: message.tests.first().map(|test| (&*test.input, &*test.output)),
    };
    let exact = signs.id()?;
    let mut plan = Plan::new(if message.url.is_empty() { &message.name } else { &message.url });
    plan.set_title(&message.name);
    let sent = SentLimits::read(&message.url, message.time_limit, message.memory_limit);
    let seconds = |ms: Option<f64>| ms.map(|ms| ms / 1000.0);
    plan.set_limits(seconds(sent.ms), sent.megabytes);
    if sent.java_ms.is_some() {
        plan.set_language_limits("java", seconds(sent.java_ms), sent.megabytes);
    }
    plan.assumptions.extend(sent.note());
    if let Err(error) = plan.set_files(input_file, output_file) {
        plan.leave_out("the file", &words::head(error.to_string().as_bytes(), LONGEST_REASON));
    }
    let case = |(test, number): (Test, usize)| Case {
        name: format!("sample-{number}"),
        input: test.input.into_bytes().into(),
        answer: Some(test.output.into_bytes().into()),
    };
    plan.cases = message.tests.into_iter().zip(1..).map(case).collect();
    if message.interactive == Some(true) {
        plan.sift_cases(|_| Ok(Some("a conversation, not an input".to_owned())))?;
        plan.leave_out("the interactor", "the page has none; name yours in problem.yaml");
    } else if plan.cases.is_empty() {
        plan.assumptions.push("The page has no samples; `judge add` stores a case.".to_owned());
    }
    let by_name = || Some(slug(&message.name)).filter(|slug| !slug.is_empty());
    let id = exact.clone().or_else(by_name).unwrap_or_else(|| "problem".to_owned());
    Ok(Page { id, id_is_exact: exact.is_some(), plan })
}

/// The first words in lower case, with a hyphen between each two.
fn slug(name: &str) -> String {
    let lowered = name.to_lowercase();
    let words =
        lowered.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let joined: String =
        words.flat_map(|word| word.chars().chain(['-'])).take(LONGEST_ID).collect();
    joined.trim_end_matches('-').to_owned()
}
