//! Joins a solution and the user's files that it needs into one file, and tries that file alone.

pub mod c;
mod directives;
mod find;
pub mod rust;
mod tokens;

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use regex_lite::Regex;
use tempfile::TempDir;

pub use find::find;

use crate::{
    build::{Build, Builder, Options},
    exec::Cancel,
    files,
    model::{Listener, words},
};

const LARGEST_BUNDLE: usize = 16 << 20;
const DEEPEST_NESTING: usize = 200;
/// Tells a bundle, which may be written over, from a source.
const HEADING: &[u8] = b"/* Made by `judge bundle`. */\n";

/// One file's worth of text.
#[derive(Default)]
pub struct Joined {
    pub text: Vec<u8>,
    /// The files that went in, by their real paths, the solution first.
    pub files: Vec<PathBuf>,
    pub notes: Vec<String>,
}

pub enum Outcome {
    /// With the build that shows that it compiles alone.
    Ready(Joined, Box<Build>),
    /// What does not compile, and the compiler's message.
    Refused(String),
}

pub fn bundle(
    builder: &Builder,
    source: &Path,
    cancel: &Cancel,
    listener: Listener<'_>,
) -> Result<Outcome> {
    let build = |path: &Path| builder.build(path, Options::default(), cancel, listener);
    let name = Path::new(source.file_name().unwrap_or_default());
    let original = build(source)?;
    if let Err(message) = &original.program {
        return Ok(Outcome::Refused(format!("{} does not compile:\n{message}", name.display())));
    }
    let joined = match original.language.as_str() {
        "c" | "cpp" => {
            let language = builder.languages.named(&original.language)?;
            let flags = language.flags.as_deref().unwrap_or_default();
            c::join(source, &c::include_folders(flags), &original.own_files)?
        }
        "rust" => rust::join(source)?,
        _ => unchanged(source)?,
    };
    let away = TempDir::with_prefix("judge-bundle-").context("cannot make a temporary folder")?;
    let copy = away.path().join(name);
    files::create(&copy, &joined.text[..])?;
    let alone = build(&copy)?;
    let fault = match (&alone.program, alone.own_files.get(1)) {
        (Err(message), _) => message.clone(),
        (Ok(_), Some(other)) => format!("it still reads {}", other.display()),
        (Ok(_), None) => return Ok(Outcome::Ready(joined, Box::new(alone))),
    };
    Ok(Outcome::Refused(format!(
        "{} compiles where it is, but not as one file:\n{fault}",
        name.display()
    )))
}

impl Joined {
    /// Writes a new file, or over an earlier bundle, and never over anything else.
    pub fn save(&self, path: &Path) -> Result<()> {
        if path.symlink_metadata().is_err() {
            return files::create(path, &self.text[..]);
        }
        if path.canonicalize().is_ok_and(|real| self.files.contains(&real)) {
            bail!("{} is a source of this bundle; choose another name", files::shown(path));
        }
        files::require_file(path, LARGEST_BUNDLE as u64)?;
        let old = fs::read(path).with_context(|| format!("cannot read {}", files::shown(path)))?;
        if !old.starts_with(HEADING) && old != self.text {
            bail!(
                "{} exists and may be a source; remove it, or choose another name",
                files::shown(path)
            );
        }
        files::replace(path, &self.text)
    }

    fn with_heading() -> Self {
        Self { text: HEADING.to_vec(), ..Self::default() }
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
fn unchanged(source: &Path) -> Result<Joined> {
    let text = read_bytes(source)?;
    let notes = Regex::new(r"(?m)^[ \t]*(?:from|import)[ \t]+(\w+)")?
        .captures_iter(&String::from_utf8_lossy(&text))
        .map(|found| source.with_file_name(&found[1]))
        .flat_map(|module| [module.with_extension("py"), module.join("__init__.py")])
        .filter(|file| file.is_file() && file != source)
        .map(|file| format!("it imports {}, which is not in the bundle", files::shown(&file)))
        .collect();
    Ok(Joined { text, files: vec![real_path(source)?], notes })
}
