//! Unpacks someone else's zip into a temporary folder. Only plain files and folders are made, so
//! nothing in it can lead outside.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, BufReader, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use tempfile::TempDir;
use walkdir::WalkDir;
use zip::{CompressionMethod, ZipArchive, result::ZipError};

use super::listing::{files_and_folders, is_litter};
use crate::{
    exec::{Cancel, Cancelled},
    files::{self, LARGEST_CASE, from_gbk},
    model::words,
};

const MOST_ENTRIES: usize = 100_000;
const MOST_BYTES: u64 = 4 << 30;
const DEEPEST_FOLDER: usize = 32;
const LONGEST_LINK: u64 = 4096;
/// How often a link may lead to another link.
const LONGEST_CHAIN: usize = 8;
/// An interruption is noticed after at most this much.
const STEP_BYTES: u64 = 16 << 20;
const UNPACK_IT: &str = "unpack it yourself, and name the folder";
const UTF8_FLAG: u16 = 1 << 11;
/// Other archives, by the bytes that they have at some place.
const OTHER_KINDS: [(&str, usize, &[u8]); 7] = [
    ("RAR", 0, b"Rar!"),
    ("7z", 0, b"7z\xbc\xaf"),
    ("gzip", 0, b"\x1f\x8b"),
    ("bzip2", 0, b"BZh"),
    ("xz", 0, b"\xfd7zXZ"),
    ("Zstandard", 0, b"\x28\xb5\x2f\xfd"),
    ("tar", 257, b"ustar"),
];

/// The files last as long as this value.
#[derive(Debug)]
pub struct Unpacked {
    _folder: TempDir,
    root: PathBuf,
}

impl Unpacked {
    /// The top of the archive, past any folder that holds all the rest.
    pub fn root(&self) -> &Path {
        &self.root
    }
}

pub fn unpack(zip: &Path, cancel: &Cancel) -> Result<Unpacked> {
    files::require_file(zip, MOST_BYTES)?;
    let folder = TempDir::with_prefix("judge-zip-").context("cannot make a temporary folder")?;
    // Messages about a file then show which archive it came from.
    let mut root = folder.path().join(zip.file_name().unwrap_or_default());
    fs::create_dir(&root)?;
    let mut unpacker = Unpacker { root: &root, cancel, entries: 0, links: BTreeMap::new() };
    unpacker.unpack(zip).with_context(|| format!("cannot unpack {}", files::shown(zip)))?;
    loop {
        match files_and_folders(&root)? {
            (files, mut folders) if files.is_empty() && folders.len() == 1 => {
                root = folders.remove(0).path;
            }
            _ => return Ok(Unpacked { _folder: folder, root }),
        }
    }
}

type Archive = ZipArchive<BufReader<File>>;

struct Unpacker<'a> {
    root: &'a Path,
    cancel: &'a Cancel,
    /// The files and folders made so far.
    entries: usize,
    /// Each link that is still to be made, with its target. Both are paths from the root.
    links: BTreeMap<PathBuf, PathBuf>,
}

impl Unpacker<'_> {
    fn unpack(&mut self, zip: &Path) -> Result<()> {
        let mut archive = open(zip)?;
        for (index, name) in names(&archive)?.iter().enumerate() {
            let name = name.replace('\\', "/");
            if !name.split('/').any(is_litter) {
                self.entry(&mut archive, index, &name).with_context(|| quoted(name.as_ref()))?;
            }
        }
        self.copy_links()
    }

    fn entry(&mut self, archive: &mut Archive, index: usize, name: &str) -> Result<()> {
        let relative = inside(Path::new(""), name).context("its name leads out of the archive")?;
        ensure!(
            relative.iter().count() <= DEEPEST_FOLDER,
            "it is more than {DEEPEST_FOLDER} folders deep"
        );
        if name.ends_with('/') {
            return self.make_folder(&relative);
        }
        let mut entry = archive.by_index(index).map_err(explain)?;
        let folder = relative.parent().context("it has no name")?;
        self.make_folder(folder)?;
        if entry.is_symlink() {
            let mut target = Vec::new();
            entry.take(LONGEST_LINK).read_to_end(&mut target).map_err(damaged)?;
            let target = inside(folder, &String::from_utf8_lossy(&target));
            self.links
                .insert(relative, target.context("it is a link that leads out of the archive")?);
            return Ok(());
        }
        self.count_entry()?;
        let mut file = File::create_new(self.root.join(&relative)).map_err(twice)?;
        if entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0) {
            files::make_executable(&file)?;
        }
        // The stated sizes are within the limits, so holding each file to its own bounds them all.
        let mut left = entry.size();
        loop {
            let mut step = entry.by_ref().take(STEP_BYTES.min(left + 1));
            let count = io::copy(&mut step, &mut file).map_err(damaged)?;
            left = left.checked_sub(count).context("it is larger than the archive says")?;
            if count == 0 {
                return Ok(());
            }
            self.stop_if_cancelled()?;
        }
    }

    fn make_folder(&mut self, relative: &Path) -> Result<()> {
        let path = self.root.join(relative);
        if !path.is_dir() {
            self.make_folder(relative.parent().unwrap_or(relative))?;
            self.count_entry()?;
            fs::create_dir(path).map_err(twice)?;
        }
        Ok(())
    }

    /// A link becomes a second name for each file that it leads to.
    fn copy_links(&mut self) -> Result<()> {
        for _ in 0..LONGEST_CHAIN {
            for (link, target) in self.links.clone() {
                let next = self.links.range(target.clone()..).next();
                let awaits_a_link = next.is_some_and(|(other, _)| other.starts_with(&target));
                if !awaits_a_link && self.root.join(&target).exists() {
                    self.copy_link(&link, &target).with_context(|| quoted(&link))?;
                    self.links.remove(&link);
                }
            }
        }
        match self.links.keys().next() {
            Some(link) => bail!("{} is a link to nothing, or in a circle", quoted(link)),
            None => Ok(()),
        }
    }

    fn copy_link(&mut self, link: &Path, target: &Path) -> Result<()> {
        for entry in WalkDir::new(self.root.join(target)) {
            let entry = entry?;
            let copy: PathBuf = link.iter().chain(entry.relative_path()).collect();
            if entry.file_type().is_dir() {
                self.make_folder(&copy)?;
            } else {
                self.count_entry()?;
                fs::hard_link(entry.path(), self.root.join(copy)).map_err(twice)?;
            }
        }
        Ok(())
    }

    fn count_entry(&mut self) -> Result<()> {
        self.entries += 1;
        refuse_more_entries(self.entries)?;
        self.stop_if_cancelled()
    }

    fn stop_if_cancelled(&self) -> Result<()> {
        if self.cancel.is_cancelled() { Err(Cancelled.into()) } else { Ok(()) }
    }
}

/// Opens a zip, if what it says of itself is within the limits.
fn open(zip: &Path) -> Result<Archive> {
    let mut start = Vec::new();
    files::open(zip)?.take(512).read_to_end(&mut start)?;
    if !start.starts_with(b"PK") {
        let has = |at: usize, mark| start.get(at..).is_some_and(|rest| rest.starts_with(mark));
        match OTHER_KINDS.iter().find(|(_, at, mark)| has(*at, mark)) {
            Some((kind, ..)) => bail!("it is a {kind} archive, and only zip is read; {UNPACK_IT}"),
            None => bail!("it is neither a folder nor a zip archive"),
        }
    }
    let archive = ZipArchive::new(BufReader::new(files::open(zip)?)).map_err(explain)?;
    refuse_more_entries(archive.len())?;
    ensure!(!archive.has_duplicate_names(), "it holds two files of one name; pack it again");
    let mut total = 0;
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index)?;
        ensure!(!entry.encrypted(), "it needs a password; {UNPACK_IT}");
        ensure!(
            matches!(entry.compression(), CompressionMethod::Stored | CompressionMethod::Deflated),
            "it is packed in a way other than the usual Deflate; {UNPACK_IT}"
        );
        ensure!(
            entry.size() <= LARGEST_CASE,
            "it holds a file larger than the limit of {} GiB",
            LARGEST_CASE >> 30
        );
        total += entry.size();
    }
    ensure!(
        total <= MOST_BYTES,
        "its files are larger than the limit of {} GiB in all; {UNPACK_IT}",
        MOST_BYTES >> 30
    );
    Ok(archive)
}

/// Names that are not marked as UTF-8 are GBK, unless all of them read as UTF-8.
fn names(archive: &Archive) -> Result<Vec<String>> {
    let is_utf8 = archive.file_names_raw().all(|name| str::from_utf8(name).is_ok());
    let name = |index| {
        let entry = archive.by_index_data(index)?;
        Ok(match str::from_utf8(entry.name_raw()) {
            Ok(name) if is_utf8 || entry.flags().as_u16() & UTF8_FLAG != 0 => name.to_owned(),
            _ => from_gbk(entry.name_raw()).into_owned(),
        })
    };
    (0..archive.len()).map(name).collect()
}

/// Where a name leads from a folder of the archive, if that is in the archive too.
fn inside(folder: &Path, name: &str) -> Option<PathBuf> {
    let has_drive = name.get(1..3) == Some(":/");
    if name.starts_with('/') || has_drive {
        return None;
    }
    let mut path = folder.to_owned();
    for part in name.split('/') {
        match part {
            "" | "." => {}
            ".." => path.pop().then_some(())?,
            _ => path.push(part),
        }
    }
    Some(path)
}

fn refuse_more_entries(count: usize) -> Result<()> {
    ensure!(count <= MOST_ENTRIES, "there are more than {} files", words::grouped(MOST_ENTRIES));
    Ok(())
}

fn quoted(name: &Path) -> String {
    format!("`{}`", words::head(name.as_os_str().as_encoded_bytes(), 200))
}

fn explain(error: ZipError) -> anyhow::Error {
    anyhow!("it is damaged, or was not copied to its end ({error})")
}

/// An error of the disk has a number, and one of the archive has none.
fn damaged(error: io::Error) -> anyhow::Error {
    if error.raw_os_error().is_some() { error.into() } else { explain(error.into()) }
}

fn twice(error: io::Error) -> anyhow::Error {
    if error.kind() == io::ErrorKind::AlreadyExists {
        return anyhow!("the archive holds two files of this name; pack it again");
    }
    error.into()
}
