//! Joins a solution and the user's files that it needs into one file, and tries that file alone.

pub mod c;
mod directives;
mod find;
pub mod rust;
mod tokens;
mod unused;

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

pub use find::find;

use crate::{
    build::{Build, Builder, Options, cache::Cache},
    exec::Cancel,
    files,
    model::{Fingerprint, Listener, words},
};

const LARGEST_BUNDLE: usize = 16 << 20;
const DEEPEST_NESTING: usize = 200;
const HEADING: &[u8] = b"/* Made by `judge bundle`. */\n";

/// One file's worth of text.
#[derive(Default)]
pub struct Joined {
    pub text: Vec<u8>,
    /// The files that went in, by their real paths, the solution first.
    pub files: Vec<PathBuf>,
    pub notes: Vec<String>,
    /// It needs none of the user's other files.
    pub is_whole: bool,
}

pub enum Bundled {
    /// With the build that shows that it compiles alone.
    Ready(Joined, Box<Build>),
    /// What does not compile, and the compiler's message.
    Refused(String),
}

pub fn bundle(
    builder: &Builder,
    source: &Path,
    options: Options<'_>,
    cancel: &Cancel,
    listener: Listener<'_>,
) -> Result<Bundled> {
    let build = |path: &Path| builder.build(path, options, cancel, listener);
    let name = Path::new(source.file_name().unwrap_or_default());
    files::require_file(source, LARGEST_BUNDLE as u64)?;
    let original = build(source)?;
    if let Err(message) = &original.program {
        return Ok(Bundled::Refused(format!("{} does not compile:\n{message}", name.display())));
    }
    let joined = match original.language.as_str() {
        "c" | "cpp" => {
            let language = builder.languages.named(&original.language)?;
            c::join(source, &language.include_folders(options.includes)?, &original.own_files)?
        }
        "rust" => rust::join(source)?,
        _ => unchanged(source, &original.own_files[1..])?,
    };
    let away = TempDir::with_prefix("judge-bundle-").context("cannot make a temporary folder")?;
    let copy = away.path().join(name);
    files::create(&copy, &joined.text[..])?;
    let alone = build(&copy)?;
    if let Some(refusal) = &alone.refusal {
        return Ok(Bundled::Refused(format!("the bundle of {refusal}")));
    }
    let fault = match (&alone.program, alone.own_files.get(1)) {
        (Err(message), _) => message.clone(),
        (Ok(_), Some(other)) => format!("it still reads {}", other.display()),
        (Ok(_), None) => return Ok(Bundled::Ready(joined, Box::new(alone))),
    };
    Ok(Bundled::Refused(format!(
        "{} compiles where it is, but not as one file:\n{fault}",
        name.display()
    )))
}

impl Joined {
    /// Writes a new file, or over a bundle that is still as it was written, and never over
    /// anything else. A note in the cache tells which that is.
    pub fn save(&self, path: &Path, cache: &Cache) -> Result<()> {
        let note = || {
            let key = Fingerprint::of("bundle", &real_path(path)?.as_os_str());
            anyhow::Ok(cache.note_path(&key))
        };
        if path.symlink_metadata().is_err() {
            files::create(path, &self.text[..])?;
        } else {
            self.check_replaceable(path, &fs::read_to_string(note()?).unwrap_or_default())?;
            files::replace(path, &self.text)?;
        }
        files::replace(&note()?, Fingerprint::of_bytes(&self.text).as_str().as_bytes())
    }

    fn check_replaceable(&self, path: &Path, last_written: &str) -> Result<()> {
        if path.canonicalize().is_ok_and(|real| self.files.contains(&real)) {
            bail!("{} is a source of this bundle; choose another name", files::shown(path));
        }
        let old = read_bytes(path)?;
        if old == self.text || Fingerprint::of_bytes(&old).as_str() == last_written {
            return Ok(());
        }
        let cause = if old.starts_with(HEADING.trim_ascii_end()) {
            "is a bundle that may have been edited since it was made"
        } else {
            "exists and may be a source"
        };
        bail!("{} {cause}; remove it, or choose another name", files::shown(path))
    }

    fn with_heading() -> Self {
        Self { text: HEADING.to_vec(), is_whole: true, ..Self::default() }
    }

    fn put(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        self.text.extend_from_slice(text.as_ref());
        if self.text.len() > LARGEST_BUNDLE {
            bail!("the bundle grows past the limit of {}", words::size(LARGEST_BUNDLE as u64));
        }
        Ok(())
    }

    fn end_line(&mut self) -> Result<()> {
        self.put(if self.text.ends_with(b"\n") { "" } else { "\n" })
    }

    /// Counts a file in, by its real path, and gives its number.
    fn enlist(&mut self, real: &Path) -> usize {
        self.files.iter().position(|known| known == real).unwrap_or_else(|| {
            self.files.push(real.to_owned());
            self.files.len() - 1
        })
    }
}

fn real_path(path: &Path) -> Result<PathBuf> {
    path.canonicalize().with_context(|| format!("cannot read {}", files::shown(path)))
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    files::require_file(path, LARGEST_BUNDLE as u64)?;
    fs::read(path).with_context(|| format!("cannot read {}", files::shown(path)))
}

/// Without its BOM, which compilers take only at the start of a file.
fn read_source(path: &Path) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    files::decoded(&read_bytes(path)?[..]).read_to_end(&mut text)?;
    Ok(text)
}

/// Python finds its imports only when it runs, so compiling cannot show that one is missing.
fn unchanged(source: &Path, imported: &[PathBuf]) -> Result<Joined> {
    let note =
        |file: &PathBuf| format!("it imports {}, which is not in the bundle", files::shown(file));
    let notes = imported.iter().map(note).collect();
    Ok(Joined {
        text: read_bytes(source)?,
        files: vec![real_path(source)?],
        notes,
        is_whole: imported.is_empty(),
    })
}
