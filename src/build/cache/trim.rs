//! Keeps the cache within its bounds. Builds and notes each have their own, so that neither
//! pushes the other out. Failures are left for the next time.

use std::{
    cmp::Reverse,
    fs::{self, DirEntry, File, Metadata},
    path::Path,
    time::Duration,
};

use super::Cache;

/// Each entry counts as at least this share of the limit, which bounds their number.
const MOST_ENTRIES: u64 = 8000;
/// A draft has its lock by this age, unless its owner is dead.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);
/// Notes may take this fraction of the limit, beside the builds.
const NOTES_DIVISOR: u64 = 16;
/// What the least file takes on the disk.
const BLOCK: u64 = 4096;
const NOTES_TRIMMED_EVERY: Duration = Duration::from_secs(600);

impl Cache {
    /// Removes abandoned drafts, and the entries used longest ago while the rest are too large.
    pub(super) fn trim_products(&self) {
        let size_of = |folder: &DirEntry| {
            let size: u64 = folder.file_name().to_str()?.rsplit_once('.')?.1.parse().ok()?;
            Some(size.max(self.limit / MOST_ENTRIES))
        };
        let (entries, drafts): (Vec<_>, Vec<_>) =
            listing(&self.root.join("products")).partition(|folder| size_of(folder).is_some());
        let mut unwanted: Vec<_> = drafts
            .into_iter()
            .filter(|draft| !is_younger(&draft.path(), ABANDONED_AFTER))
            .collect();
        // Names hold the sizes, so a cache with room costs one listing.
        if entries.iter().filter_map(size_of).sum::<u64>() > self.limit {
            unwanted.extend(beyond(self.limit, entries, |folder, _| size_of(folder).unwrap_or(0)));
        }
        for folder in unwanted {
            if let Ok(lock) = File::open(folder.path())
                && lock.try_lock().is_ok()
            {
                let name = folder.file_name().to_string_lossy().into_owned();
                let index = self.index_path(name.split('.').next().unwrap_or_default());
                let indexed = fs::read(&index).unwrap_or_default();
                if postcard::from_bytes::<String>(&indexed).is_ok_and(|current| current == name) {
                    let _ = fs::remove_file(index);
                }
                let _ = fs::remove_dir_all(folder.path());
            }
        }
    }

    /// Removes the notes written longest ago while the rest are too large.
    pub(super) fn trim_notes(&self) {
        let mark = self.root.join("notes-trimmed");
        if is_younger(&mark, NOTES_TRIMMED_EVERY) || fs::write(mark, "\n").is_err() {
            return;
        }
        let notes = listing(&self.root.join("notes")).collect();
        for note in beyond(self.limit / NOTES_DIVISOR, notes, |_, file| file.len().max(BLOCK)) {
            let _ = fs::remove_file(note.path());
        }
    }
}

fn listing(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn is_younger(path: &Path, age: Duration) -> bool {
    let modified = fs::metadata(path).and_then(|found| found.modified());
    modified.is_ok_and(|time| !time.elapsed().is_ok_and(|elapsed| elapsed > age))
}

/// What is left when the newest items have filled the room.
fn beyond(
    room: u64,
    items: Vec<DirEntry>,
    size_of: impl Fn(&DirEntry, &Metadata) -> u64,
) -> Vec<DirEntry> {
    let mut items: Vec<_> =
        items.into_iter().filter_map(|item| Some((item.metadata().ok()?, item))).collect();
    items.sort_by_key(|(metadata, _)| Reverse(metadata.modified().ok()));
    let mut total = 0;
    let rest = items.into_iter().skip_while(|(metadata, item)| {
        total += size_of(item, metadata);
        total <= room
    });
    rest.map(|(_, item)| item).collect()
}
