//! Reads what the Competitive Companion extension sends.

use anyhow::{Context, Result};
use regex_lite::Regex;
use serde::Deserialize;

use super::plan::Plan;
use crate::workspace::Case;

const LONGEST_ID: usize = 48;
const MOST_TESTS: usize = 100_000;
/// A pattern for an address without its scheme and subdomain, and the id that it gives.
const JUDGES: [(&str, &str); 8] = [
    (r"poj\.org/problem\?(?:.*&)?id=(\d{1,9})\b", "poj$1"),
    (r"hdu\.edu\.cn/showproblem\.php\?(?:.*&)?pid=(\d{1,9})\b", "hdu$1"),
    (r"hdu\.edu\.cn/contest.*\bcid=(\d{1,9})\b.*\bpid=(\d{1,9})\b", "hdu-$1-$2"),
    (r"hdu\.edu\.cn/contest.*\bpid=(\d{1,9})\b.*\bcid=(\d{1,9})\b", "hdu-$2-$1"),
    (r"luogu\.com\.cn/problem/(\w{1,24})\b", "luogu-$1"),
    (
        r"codeforces\.com/(?:problemset/problem|contest|gym)/(\d{1,9})/(?:problem/)?([a-z]\d?)\b",
        "cf$1$2",
    ),
    (r"atcoder\.jp/contests/[\w-]+/tasks/(\w{1,40})\b", "$1"),
    (r"kattis\.com/(?:.*/)?problems/([a-z0-9]{1,40})(?:$|[/?#])", "kattis-$1"),
];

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
    let mut plan = Plan::new(if message.url.is_empty() { &message.name } else { &message.url });
    plan.set_title(&message.name);
    plan.set_limits(message.time_limit.map(|ms| ms / 1000.0), message.memory_limit);
    for stream in [message.input, message.output].into_iter().flatten() {
        if let Some(name) = stream.file_name.filter(|name| !name.is_empty()) {
            plan.leave_out(slug(&name, '.'), "solutions use stdin and stdout here, not files");
        }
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
    let exact = id_on_judge(&plan.origin.to_lowercase())?;
    let by_name = || Some(slug(&message.name, '-')).filter(|slug| !slug.is_empty());
    let id = exact.clone().or_else(by_name).unwrap_or_else(|| "problem".to_owned());
    Ok(Page { id, id_is_exact: exact.is_some(), plan })
}

fn id_on_judge(url: &str) -> Result<Option<String>> {
    for (pattern, template) in JUDGES {
        if let Some(found) =
            Regex::new(&format!(r"^https?://(?:[\w-]+\.)*{pattern}"))?.captures(url)
        {
            let mut id = String::new();
            found.expand(template, &mut id);
            return Ok(Some(id));
        }
    }
    Ok(None)
}

/// The first words in lower case, with one mark between each two.
fn slug(name: &str, mark: char) -> String {
    let lowered = name.to_lowercase();
    let words =
        lowered.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let joined: String =
        words.flat_map(|word| word.chars().chain([mark])).take(LONGEST_ID).collect();
    joined.trim_end_matches(mark).to_owned()
}
