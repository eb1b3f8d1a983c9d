//! `judge run --watch`: judges again whenever something that the verdict depends on is saved.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::{Mutex, mpsc},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher, event::ModifyKind};

use super::{
    Status, console,
    judging::Judging,
    outputs::{Baseline, Outputs},
};
use crate::{
    exec::Cancel,
    files,
    judge::{self, Selection},
    locked,
    model::Record,
    workspace::Workspace,
};

/// An editor's save is several events; this much quiet means that it is over.
const QUIET: Duration = Duration::from_millis(40);
/// A file with one of these endings may be the include that a failed build was missing.
const INCLUDED_ENDINGS: [&str; 6] = ["h", "hpp", "hh", "inc", "rs", "py"];
const LITTER_ENDINGS: [&str; 9] = ["swp", "swx", "tmp", "bak", "json", "xml", "html", "md", "pyc"];

type Notice = notify::Result<notify::Event>;

pub fn watch(
    workspace: &Workspace,
    mut selection: Selection,
    judging: &Judging,
    outputs: &Outputs,
    baseline: &Baseline,
) -> Result<Status> {
    outputs.check()?;
    let interrupt = Cancel::on_signals()?;
    let (sender, events) = mpsc::channel();
    let lookout = Mutex::new(Lookout::new(workspace, &selection, sender)?);
    let on_read = |paths: &[PathBuf]| locked(&lookout).extend(paths);
    loop {
        let cancel = interrupt.child()?;
        on_read(&[]);
        let (changed, record) = thread::scope(|scope| {
            let judging = scope.spawn(|| {
                let record =
                    judging.with_harness_under(workspace, cancel.clone(), &on_read, |harness| {
                        judge::run(harness, &selection)
                    });
                let record = record.map(|record| baseline.apply(record)).and_then(|record| {
                    if !record.interrupted {
                        outputs.deliver(&record)?;
                    }
                    Ok(record)
                });
                if !cancel.is_cancelled() {
                    record.as_ref().err().into_iter().for_each(console::error);
                    console::remark("watching for changes; Ctrl-C stops");
                }
                record.ok()
            });
            let changed = next_change(&events, &lookout, &interrupt);
            cancel.cancel();
            judging.join().map(|record| (changed, record)).map_err(|_| anyhow!("judging panicked"))
        })?;
        let Some(changed) = changed else { return Ok(Status::Interrupted) };
        selection.first_case =
            record.as_ref().and_then(first_failing_case).or(selection.first_case);
        console::remark(&format!("{} changed", files::shown(&changed)));
    }
}

/// The path that changed, or none after Ctrl-C.
fn next_change(
    events: &mpsc::Receiver<Notice>,
    lookout: &Mutex<Lookout>,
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
            && let Some(path) = event.paths.into_iter().find(|path| locked(lookout).matters(path))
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
struct Lookout {
    watcher: RecommendedWatcher,
    trees: Vec<PathBuf>,
    files: HashSet<PathBuf>,
    watched: HashSet<PathBuf>,
}

impl Lookout {
    fn new(
        workspace: &Workspace,
        selection: &Selection,
        sender: mpsc::Sender<Notice>,
    ) -> Result<Self> {
        // A problem.yaml that is broken now can be mended while we watch.
        let id = selection
            .problem
            .as_ref()
            .map(|id| workspace.problem(id).map_or_else(|_| id.clone(), |problem| problem.id))
            .unwrap_or_default();
        let named = selection.solutions.iter().filter_map(|path| std::path::absolute(path).ok());
        Ok(Self {
            watcher: notify::recommended_watcher(sender).context("cannot watch for changes")?,
            trees: vec![workspace.problem_folder(&id), workspace.cases_folder(&id)],
            files: named.chain([workspace.languages_file()]).flat_map(both_names).collect(),
            watched: HashSet::new(),
        })
    }

    /// Takes in the files that builds have read, and the folders that have come to exist.
    fn extend(&mut self, read: &[PathBuf]) {
        self.files.extend(read.iter().cloned().flat_map(both_names));
        self.watched.retain(|folder| folder.is_dir());
        let nearest =
            |path: &Path| path.ancestors().find(|folder| folder.is_dir()).map(Path::to_owned);
        for path in self.trees.iter().chain(&self.files) {
            let Some(folder) = nearest(path).filter(|folder| !self.watched.contains(folder)) else {
                continue;
            };
            let mode = if self.trees.contains(&folder) {
                RecursiveMode::Recursive
            } else {
                RecursiveMode::NonRecursive
            };
            if let Err(error) = self.watcher.watch(&folder, mode) {
                console::remark(&format!("cannot watch {}: {error}", files::shown(&folder)));
            }
            self.watched.insert(folder);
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
            self.trees.iter().any(|tree| path.starts_with(tree) || tree.starts_with(path));
        self.files.contains(path) || (!is_litter && (in_tree || ends_in(&INCLUDED_ENDINGS)))
    }
}

/// A path as it is known, and as events will name it if it goes through a link or `..`.
fn both_names(path: PathBuf) -> impl Iterator<Item = PathBuf> {
    let in_real_folder =
        path.parent().and_then(|folder| Some(folder.canonicalize().ok()?.join(path.file_name()?)));
    [path.canonicalize().ok(), in_real_folder.or(Some(path))].into_iter().flatten()
}
