//! Runs the real binary in a fresh folder.

pub mod puzzles;

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
    time::{Duration, Instant},
};

use serde_json::Value;
use tempfile::TempDir;

/// Reads two numbers and prints their sum.
pub const SUM_C: &str =
    "#include <stdio.h>\nint main(){long a,b;scanf(\"%ld %ld\",&a,&b);printf(\"%ld\\n\",a+b);}\n";

pub struct Folder {
    dir: TempDir,
    variables: Vec<(String, String)>,
}

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// `JUDGE_UNDER_TEST` lets another user run copies of the tests and of the binary.
pub fn binary() -> PathBuf {
    std::env::var_os("JUDGE_UNDER_TEST").unwrap_or(env!("CARGO_BIN_EXE_judge").into()).into()
}

/// Stands among the programs that a test needs for the kernel's guard on files.
pub const LANDLOCK: &str = "Landlock";

fn installed(name: &str) -> bool {
    #[cfg(target_os = "linux")]
    if name == LANDLOCK {
        use landlock::{AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr};
        let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        return strict.handle_access(AccessFs::Execute).and_then(Ruleset::create).is_ok();
    }
    which::which(name).is_ok()
}

/// Whether the programs are installed. If not, the test says that it is skipped, or fails in CI.
pub fn have(programs: &[&str]) -> bool {
    let missing: Vec<_> = programs.iter().filter(|name| !installed(name)).collect();
    if !missing.is_empty() {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "CI needs {missing:?}");
        // Past the test runner's capture, so that it is seen.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        let _ = writeln!(std::io::stderr(), "skipped {test}: {missing:?} not installed");
    }
    missing.is_empty()
}

/// Ends the test early unless the programs are installed.
macro_rules! needs {
    ($($program:expr),+) => {
        if !$crate::common::have(&[$($program),+]) {
            return;
        }
    };
}

/// Polls for something that another process will bring about.
pub fn wait_until(what: &str, mut happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !happened() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn signal(child: &Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}

impl Folder {
    /// An empty folder. Tests share a cache, unless they set `JUDGE_CACHE_DIR`.
    pub fn new() -> Self {
        let dir = TempDir::with_prefix("judge-test-").unwrap();
        let shared = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        let cache = std::env::var("JUDGE_CACHE_DIR").unwrap_or(shared.display().to_string());
        Self { dir, variables: vec![("JUDGE_CACHE_DIR".into(), cache)] }
    }

    /// A workspace with problem `sum`, these settings, and one case: 1 + 2.
    pub fn with_sum(config: &str) -> Self {
        let folder = Self::new();
        folder.write("problems/sum/problem.yaml", config);
        folder.write("cases/sum/1.in", "1 2\n").write("cases/sum/1.ans", "3\n");
        folder
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<std::ffi::OsStr>) -> &mut Self {
        self.variables.push((name.into(), value.as_ref().to_str().unwrap().into()));
        self
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.dir.path().join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, relative: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(relative)).unwrap()).into_owned()
    }

    /// How many bookmarks and histories the cache in `cache/` holds.
    pub fn cached_notes(&self) -> usize {
        let layouts = self.list("cache");
        layouts.iter().map(|layout| self.list(&format!("cache/{layout}/notes")).len()).sum()
    }

    /// An imported problem's settings, without the first line.
    pub fn imported_settings(&self, id: &str) -> String {
        self.read(&format!("problems/{id}/problem.yaml")).split_once('\n').unwrap().1.to_owned()
    }

    /// The names in a folder, sorted; none if it does not exist.
    pub fn list(&self, relative: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(relative)).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Any program, set up to run here with its output captured.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.dir.path())
            .env_remove("COLUMNS")
            .env_remove("LINES")
            .envs(self.variables.iter().cloned());
        command
            .env_remove("CLICOLOR_FORCE")
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// `judge` with arguments that are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(binary());
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn judge(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    pub fn judge_with_stdin(&self, arguments: &str, stdin: impl AsRef<[u8]>) -> Ran {
        let mut child = self.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
        // It may refuse before it reads.
        let _ = child.stdin.take().unwrap().write_all(stdin.as_ref());
        child.wait_with_output().unwrap().into()
    }

    /// The record of a command that must end with this status.
    #[track_caller]
    pub fn record(&self, arguments: &str, status: i32) -> Value {
        self.judge(&format!("{arguments} --json -")).exits(status).json()
    }

    /// Saves a solution, judges it on problem `sum`, and gives its first result.
    #[track_caller]
    pub fn try_sum(&self, file: &str, source: impl AsRef<[u8]>) -> Value {
        let quoted = shlex::try_quote(file).unwrap();
        self.write(file, source).judge(&format!("run sum {quoted} --json -")).json()["results"][0]
            .take()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Ran {
    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}", self.text());
        self
    }

    /// On stdout or stderr.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.text().contains(words), "no {words:?} in:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}:\n{}", self.text()))
    }
}

/// Asserts a result's verdict, and that its message holds some words.
#[track_caller]
pub fn assert_result(result: &Value, verdict: &str, words: &str) {
    assert_eq!(result["verdict"], verdict, "{result:#}");
    assert!(
        result["message"].as_str().unwrap_or_default().contains(words),
        "no {words:?} in {result:#}"
    );
}

/// One field of every result.
pub fn column<'a>(record: &'a Value, field: &str) -> Vec<&'a str> {
    let results = record["results"].as_array().unwrap();
    results.iter().map(|result| result[field].as_str().unwrap_or_default()).collect()
}
