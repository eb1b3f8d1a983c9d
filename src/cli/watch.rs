//! `judge run --watch`: judges again whenever something that the verdict depends on is saved.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, mpsc},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher, event::ModifyKind};

use super::{Status, console, judging::Judging, outputs::Outputs};
use crate::{
    exec::Cancel,
    files,
    harness::Harness,
    locked,
    model::Record,
    workspace::{Workspace, layouts::is_case_folder},
};

/// An editor's save is several events; this much quiet means that it is over.
const QUIET: Duration = Duration::from_millis(40);
/// A file with one of these endings may be the include that a failed build was missing.
const INCLUDED_ENDINGS: [&str; 6] = ["h", "hpp", "hh", "inc", "rs", "py"];
const LITTER_ENDINGS: [&str; 12] =
    ["csv", "exe", "o", "swp", "swx", "tmp", "bak", "json", "xml", "html", "md", "pyc"];

type Notice = notify::Result<notify::Event>;

/// What is watched from the start. The files that builds read are added as they become known.
pub struct Watched {
    trees: Vec<PathBuf>,
    /// Loose folders, of which only some subfolders hold cases.
    folders: Vec<PathBuf>,
    files: HashSet<PathBuf>,
}

impl Watched {
    /// With no `problems`, all of the workspace's.
    pub fn of(
        workspace: &Workspace,
        problems: &[PathBuf],
        solutions: &[PathBuf],
        cases: Option<&Path>,
    ) -> Self {
        let whole = |path: &Path| std::path::absolute(path).ok();
        let mut watched = Self { trees: Vec::new(), folders: Vec::new(), files: HashSet::new() };
        let mut ids = if problems.is_empty() { vec![String::new()] } else { Vec::new() };
        for problem in problems {
            match workspace.is_loose(problem, cases.is_some()) {
                true => watched
                    .folders
                    .extend(whole(problem).and_then(|path| path.parent()?.canonicalize().ok())),
                false => {
                    ids.extend(problem.file_name().map(|id| id.to_string_lossy().into_owned()))
                }
            }
        }
        watched.trees.extend(
            ids.iter().flat_map(|id| [workspace.problem_folder(id), workspace.cases_folder(id)]),
        );
        let settings = [workspace.languages_file(), workspace.root.join("sites.yaml")];
        for path in
            solutions.iter().map(PathBuf::as_path).chain(cases).filter_map(whole).chain(settings)
        {
            match path.is_dir() {
                true => watched.trees.extend(path.canonicalize()),
                false => watched.files.extend(both_names(path)),
            }
        }
        watched
    }
}

/// `work` gets the name of the case that failed last time, to try it first.
pub fn watch(
    workspace: &Workspace,
    watched: Watched,
    judging: &Judging,
    outputs: &Outputs,
    work: impl Fn(&Harness<'_>, Option<String>) -> Result<Record> + Sync,
) -> Result<Status> {
    outputs.check()?;
    let interrupt = Cancel::on_signals()?;
    let (sender, events) = mpsc::channel();
    let watcher = notify::recommended_watcher(sender).context("cannot watch for changes")?;
    let monitor = Mutex::new(Monitor { watcher, watched, subscribed: HashSet::new() });
    let mut first_case = None;
    console::clear_screen()?;
    loop {
        let cancel = interrupt.child()?;
        locked(&monitor).extend(&[]);
        let (changed, record) = thread::scope(|scope| {
            let judging = scope.spawn(|| {
                let record = judging.with_harness_under(
                    workspace,
                    cancel.clone(),
                    outputs.quiet,
                    |harness| {
                        let record = work(harness, first_case.clone());
                        locked(&monitor).extend(&harness.files_read());
                        record
                    },
                );
                let record = record.map(|record| judging.with_reruns(record)).and_then(|record| {
                    if !record.interrupted {
                        outputs.deliver(&record)?;
                    }
                    Ok(record)
                });
                if !cancel.is_cancelled() {
                    record.as_ref().err().into_iter().for_each(console::error);
                    console::stderr_line("watching for changes; Ctrl-C stops");
                }
                record.ok()
            });
            let changed = next_change(&events, &monitor, &interrupt);
            cancel.cancel();
            judging.join().map(|record| (changed, record)).map_err(|_| anyhow!("judging panicked"))
        })?;
        let Some(changed) = changed else { return Ok(Status::Interrupted) };
        first_case = record.as_ref().and_then(first_failing_case).or(first_case);
        console::clear_screen()?;
        console::stderr_line(&format!("{} changed", files::shown(&changed)));
    }
}

/// The path that changed, or none after Ctrl-C.
fn next_change(
    events: &mpsc::Receiver<Notice>,
    monitor: &Mutex<Monitor>,
    interrupt: &Cancel,
) -> Option<PathBuf> {
    let mut changed = None;
    let mut quiet_since = Instant::now();
    while !interrupt.is_cancelled() {
        if let Ok(Ok(event)) = events.recv_timeout(QUIET)
            && !matches!(
                event.kind,
                EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_))
            )
            && let Some(path) = event.paths.into_iter().find(|path| locked(monitor).matters(path))
        {
            changed.get_or_insert(path);
            quiet_since = Instant::now();
        }
        if changed.is_some() && quiet_since.elapsed() >= QUIET {
            return changed;
        }
    }
    None
}

fn first_failing_case(record: &Record) -> Option<String> {
    record
        .tallies()
        .iter()
        .find_map(|tally| tally.unexpected().find_map(|result| result.case.clone()))
}

/// Watches folders, not files, since editors save by renaming a new file over the old.
struct Monitor {
    watcher: RecommendedWatcher,
    watched: Watched,
    subscribed: HashSet<PathBuf>,
}

impl Monitor {
    /// Takes in the files that builds have read, and the folders that have come to exist.
    fn extend(&mut self, read: &[PathBuf]) {
        self.watched.files.extend(read.iter().cloned().flat_map(both_names));
        let inner = self.watched.folders.iter().flat_map(fs::read_dir).flatten().flatten();
        for folder in inner.map(|entry| entry.path()).filter(|path| holds_cases(path)) {
            if !self.watched.trees.contains(&folder) {
                self.watched.trees.push(folder);
            }
        }
        self.subscribed.retain(|folder| folder.is_dir());
        let nearest =
            |path: &Path| path.ancestors().find(|folder| folder.is_dir()).map(Path::to_owned);
        for path in
            self.watched.trees.iter().chain(&self.watched.folders).chain(&self.watched.files)
        {
            let Some(folder) = nearest(path).filter(|folder| !self.subscribed.contains(folder))
            else {
                continue;
            };
            let mode = if self.watched.trees.contains(&folder) {
                RecursiveMode::Recursive
            } else {
                RecursiveMode::NonRecursive
            };
            if let Err(error) = self.watcher.watch(&folder, mode) {
                console::stderr_line(&format!("cannot watch {}: {error}", files::shown(&folder)));
            }
            self.subscribed.insert(folder);
        }
    }

    fn matters(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let ends_in = |endings: &[&str]| {
            path.extension().is_some_and(|ending| endings.iter().any(|known| ending == *known))
        };
        let is_litter =
            name.starts_with(['.', '#']) || name.ends_with('~') || ends_in(&LITTER_ENDINGS);
        let in_tree =
            self.watched.trees.iter().any(|tree| path.starts_with(tree) || tree.starts_with(path));
        let is_beside = self.watched.folders.iter().any(|folder| path.parent() == Some(folder));
        // A file without an ending beside a source is most often its compiled program.
        let is_loose_case = is_beside
            && (path.extension().is_some()
                || !path.is_file()
                || name.contains(|c: char| c.is_ascii_digit()));
        self.watched.files.contains(path)
            || ends_in(&["prob"])
            || (is_beside && holds_cases(path))
            || (!is_litter && (in_tree || is_loose_case || ends_in(&INCLUDED_ENDINGS)))
    }
}

fn holds_cases(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    folder.is_dir()
        && (is_case_folder(&name) || [".cph", "input", "output", "in", "out"].contains(&&*name))
}

/// A path as it is known, and as events will name it if it goes through a link or `..`.
fn both_names(path: PathBuf) -> impl Iterator<Item = PathBuf> {
    let in_real_folder =
        path.parent().and_then(|folder| Some(folder.canonicalize().ok()?.join(path.file_name()?)));
    [path.canonicalize().ok(), in_real_folder.or(Some(path))].into_iter().flatten()
}
