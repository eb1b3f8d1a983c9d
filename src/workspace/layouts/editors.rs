//! Reads the cases and limits that editors keep in forms of their own.

use std::{fs, io::BufReader, path::Path};

use anyhow::{Context, Result, bail};
use rmpv::Value;
use serde::Deserialize;

use super::{Found, stem_of};
use crate::{
    files::{self, Content, readable},
    model::{parse_size, parse_time, words},
    workspace::{found::Case, pairing::left_out},
};

pub const CPH_FOLDER: &str = ".cph";
const LARGEST_FILE: u64 = 256 << 20;
const DEEPEST_TABLE: usize = 16;
const LONGEST_HEADING: usize = 20;

/// What cph saves in `.cph/.a.cpp_<hash of the source's path>.prob`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Saved {
    tests: Vec<Test>,
    #[serde(default)]
    url: String,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    /// It was made by hand, so its limits are only cph's defaults.
    local: Option<bool>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: String,
}

/// Each of cph's files, after the name of its source.
pub fn cph_files(folder: &Path) -> impl Iterator<Item = (String, fs::DirEntry)> {
    let entries = fs::read_dir(folder.join(CPH_FOLDER)).into_iter().flatten().flatten();
    entries.filter_map(|entry| {
        let file = readable(entry.file_name().as_ref());
        let (owner, _hash) =
            file.strip_suffix(".prob")?.trim_start_matches('.').rsplit_once('_')?;
        Some((owner.to_owned(), entry))
    })
}

impl Found {
    /// Takes what cph has for a source, or else for one of its name in another language. With no
    /// source named, there must be only one to choose.
    pub(super) fn add_cph(&mut self, folder: &Path, source: Option<&str>) -> Result<()> {
        let fitting: Vec<_> = cph_files(folder)
            .filter(|(owner, _)| source.is_none_or(|source| stem_of(source) == stem_of(owner)))
            .collect();
        if fitting.windows(2).any(|two| stem_of(&two[0].0) != stem_of(&two[1].0)) {
            let owners = fitting.iter().map(|(owner, _)| owner);
            self.notes.extend(left_out("cph's cases, which are for several problems", owners));
            return Ok(());
        }
        // A folder that was moved has one file for each of its places.
        let best = fitting.iter().max_by_key(|(owner, entry)| {
            (source == Some(owner), entry.metadata().and_then(|file| file.modified()).ok())
        });
        let Some(path) = best.map(|(_, entry)| entry.path()) else { return Ok(()) };
        files::require_file(&path, LARGEST_FILE)?;
        let saved: Saved = serde_json::from_slice(&Content::File(path.clone()).read()?)
            .with_context(|| format!("cannot read cph's cases in {}", files::shown(&path)))?;
        if saved.local != Some(true) {
            self.set_limits(&saved.url, saved.time_limit, saved.memory_limit);
        }
        if saved.interactive == Some(true) {
            self.notes.push("Left out (a conversation, not an input): cph's cases".to_owned());
            return Ok(());
        }
        for (test, number) in saved.tests.into_iter().zip(1..) {
            self.add_typed(format!("cph-{number}"), test.input.as_bytes(), test.output.as_bytes());
        }
        Ok(())
    }

    /// CompetiTest can keep all of a source's cases in `a.testcases`, as a Lua table in MessagePack.
    pub(super) fn add_competitest(&mut self, source: &Path) -> Result<()> {
        let path = source.with_extension("testcases");
        if !path.exists() {
            return Ok(());
        }
        files::require_file(&path, LARGEST_FILE)?;
        let table = rmpv::decode::read_value_with_max_depth(
            &mut BufReader::new(files::open(&path)?),
            DEEPEST_TABLE,
        );
        let tests: Vec<(Value, Value)> = match table {
            Ok(Value::Map(tests)) => tests,
            // Lua's lists count from 1.
            Ok(Value::Array(tests)) => (1..).map(Value::from).zip(tests).collect(),
            _ => bail!("cannot read CompetiTest's cases in {}", files::shown(&path)),
        };
        for (number, test) in tests {
            let [input, output] =
                ["input", "output"].map(|key| test[key].as_slice().unwrap_or_default());
            self.add_typed(
                format!("competitest-{}", number.as_u64().unwrap_or_default()),
                input,
                output,
            );
        }
        Ok(())
    }

    /// An editor's box is empty until something is typed in it.
    fn add_typed(&mut self, name: String, input: &[u8], output: &[u8]) {
        let answer = (!output.is_empty()).then(|| output.to_vec().into());
        if !input.is_empty() || answer.is_some() {
            self.cases.push(Case { name, input: input.to_vec().into(), answer });
        }
    }

    /// CP Editor begins a source with comments such as `// Time Limit: 1000 ms`.
    pub(super) fn add_heading(&mut self, source: &str) {
        let field = |label: &str| {
            source.lines().take(LONGEST_HEADING).find_map(|line| {
                let comment = line.strip_prefix("//").or(line.strip_prefix('#'))?;
                Some(comment.trim().strip_prefix(label)?.trim())
            })
        };
        let number = |label, unit| field(label)?.strip_suffix(unit)?.trim().parse().ok();
        let url = field("URL:").unwrap_or_default();
        self.set_limits(url, number("Time Limit:", "ms"), number("Memory Limit:", "MB"));
    }

    /// A limit that `problem.yaml` would refuse counts as not stated.
    fn set_limits(&mut self, url: &str, ms: Option<f64>, megabytes: Option<f64>) {
        let sent = SentLimits::read(url, ms, megabytes);
        let time = sent.ms.and_then(|ms| parse_time(&format!("{ms}ms")).ok());
        let memory = sent.megabytes.and_then(|size| parse_size(&format!("{size}MiB")).ok());
        if self.time_limit.is_none() {
            self.time_limit = time;
            self.notes.extend(sent.note());
        }
        self.memory_limit = self.memory_limit.or(memory);
    }
}

/// The limits that Competitive Companion sends, to an editor or to `import`, with its mistakes on
/// HDU put right.
pub struct SentLimits {
    pub ms: Option<f64>,
    pub megabytes: Option<f64>,
    /// What was sent, where that is the limit for Java alone.
    pub java_ms: Option<f64>,
}

impl SentLimits {
    pub fn read(url: &str, ms: Option<f64>, megabytes: Option<f64>) -> Self {
        match url.split_once("acm.hdu.edu.cn/") {
            // Of "2000/1000 MS (Java/Others)" it sends the first number.
            Some((_, page)) if page.contains("showproblem.php") => {
                Self { ms: ms.map(|ms| (ms / 2.0).round()), megabytes, java_ms: ms }
            }
            // On HDU's newer pages it sends kilobytes as megabytes.
            Some(_) => {
                let megabytes =
                    megabytes.map(|size| if size > 8192.0 { size / 1024.0 } else { size });
                Self { ms, megabytes, java_ms: None }
            }
            None => Self { ms, megabytes, java_ms: None },
        }
    }

    pub fn note(&self) -> Option<String> {
        let (java, others) = (words::time(self.java_ms?), words::time(self.ms?));
        Some(format!(
            "Only Java's limits come from an HDU page. For other languages the time limit is taken as {others}, half of Java's {java}, and the memory limit as Java's. The page may give them less."
        ))
    }
}
