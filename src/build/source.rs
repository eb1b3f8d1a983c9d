//! What a build starts from: one file, or a folder that holds the files of one program.

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

use super::{
    language::{Language, Languages, regex},
    reads::{self, LARGEST_SOURCE, MOST_FILES, OwnFile},
};
use crate::{files, model::words};

/// The entry of the table of languages that builds a folder by its own scripts.
const SCRIPTS: &str = "scripts";
const SCRIPT_NAMES: [&str; 2] = ["build", "run"];
const LARGEST_FOLDER: u64 = 256 << 20;

/// Its paths are absolute.
pub struct Source {
    /// Where the compiler runs.
    pub folder: PathBuf,
    /// The file in which the program starts.
    pub main: PathBuf,
    /// The main file, as it was saved.
    pub text: Vec<u8>,
    /// The further files that the compiler is given.
    pub more: Vec<PathBuf>,
    /// All of a folder's files, but for the main one.
    pub others: Vec<OwnFile>,
}

impl Source {
    /// `wanted` is the language for the files that it can claim; for all, if none can.
    pub fn read<'a>(
        path: &Path,
        languages: &'a Languages,
        wanted: Option<&'a Language>,
        allows_scripts: bool,
    ) -> Result<(Self, &'a Language)> {
        let language_of = |path: &Path, text: &[u8]| match wanted {
            Some(language) if language.claims(path) || !languages.knows(path) => Ok(language),
            _ => languages.of(path, text),
        };
        let path = std::path::absolute(path)?;
        if !path.is_dir() {
            let source = Self::of_file(path)?;
            let language = language_of(&source.main, &source.text)?;
            return Ok((source, language));
        }
        let files = files_of(&path)?;
        let script = SCRIPT_NAMES.iter().map(|name| path.join(name)).find(|it| files.contains(it));
        if let Some(script) = script
            && allows_scripts
        {
            return Ok((Self::of_folder(path, script, &files)?, languages.named(SCRIPTS)?));
        }
        let sources: Vec<_> = files.iter().filter(|file| languages.knows(file)).collect();
        let first = sources.first();
        let first = first.with_context(|| format!("{} holds no source", files::shown(&path)))?;
        let language = language_of(first, b"")?;
        if let Some(other) = sources
            .iter()
            .find(|file| language_of(file, b"").is_ok_and(|it| it.name != language.name))
        {
            bail!(
                "cannot tell the language of {}: it holds both {} and {}",
                files::shown(&path),
                files::shown(first),
                files::shown(other)
            );
        }
        let main = entry_point(&path, &sources, language)?;
        let mut source = Self::of_folder(path, main, &files)?;
        if language.takes_many == Some(true) {
            source.more =
                sources.into_iter().filter(|file| **file != source.main).cloned().collect();
        }
        let language = language_of(&source.main, &source.text)?;
        Ok((source, language))
    }

    fn of_file(main: PathBuf) -> Result<Self> {
        files::require_file(&main, LARGEST_SOURCE)?;
        let text =
            fs::read(&main).with_context(|| format!("cannot read {}", files::shown(&main)))?;
        let folder = main.parent().unwrap_or(&main).to_owned();
        Ok(Self { folder, main, text, more: Vec::new(), others: Vec::new() })
    }

    fn of_folder(folder: PathBuf, main: PathBuf, files: &[PathBuf]) -> Result<Self> {
        let others = files.iter().filter(|file| **file != main);
        let others = others.map(|file| OwnFile::under(&folder, file)).collect();
        Ok(Self { folder, others, ..Self::of_file(main)? })
    }

    /// The main file's name, as messages show it.
    pub fn name(&self) -> String {
        self.main.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// A file's path from the folder, which no compiler takes for an option.
    pub fn argument(&self, file: &Path) -> PathBuf {
        let inner = file.strip_prefix(&self.folder).unwrap_or(file);
        let looks_like_an_option =
            matches!(inner.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
        Path::new(if looks_like_an_option { "." } else { "" }).join(inner)
    }
}

/// A source's text, good enough to search.
pub fn decoded(saved: &[u8]) -> String {
    let mut text = Vec::new();
    files::decoded(saved).read_to_end(&mut text).expect("memory can always be read");
    String::from_utf8_lossy(&text).into_owned()
}

fn files_of(folder: &Path) -> Result<Vec<PathBuf>> {
    let size = |file: &PathBuf| fs::metadata(file).map_or(0, |found| found.len());
    let files = reads::files_under(folder);
    files.filter(|files| files.iter().map(size).sum::<u64>() <= LARGEST_FOLDER).with_context(|| {
        format!(
            "{} is too large for one program: the limits are {} and {}",
            files::shown(folder),
            words::counted(MOST_FILES, "file"),
            words::size(LARGEST_FOLDER)
        )
    })
}

/// The only source, or the one with a usual name, or the one that looks like a program.
fn entry_point(folder: &Path, sources: &[&PathBuf], language: &Language) -> Result<PathBuf> {
    let names = language.entry_points.as_deref().unwrap_or_default();
    let named =
        names.iter().find_map(|name| sources.iter().find(|file| **file == &folder.join(name)));
    if let Some(main) = named {
        return Ok((*main).clone());
    }
    let mut mains = sources.to_vec();
    if let (Some(pattern), [_, _, ..]) = (&language.main_pattern, sources) {
        let pattern = regex(pattern)?;
        mains.retain(|file| fs::read(file).is_ok_and(|text| pattern.is_match(&decoded(&text))));
    }
    match mains[..] {
        [main] => Ok(main.clone()),
        // The compiler gets them all, and says what is wrong.
        _ if language.takes_many == Some(true) => {
            Ok((*mains.first().unwrap_or(&sources[0])).clone())
        }
        _ => bail!(
            "cannot tell in which file of {} the program starts; name it {}",
            files::shown(folder),
            names.first().map_or("so that it is the only source", String::as_str)
        ),
    }
}
