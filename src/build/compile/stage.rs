//! Prepares the file that the compiler is given: the user's own or, where that would not
//! build, a mended copy.

use std::{
    ffi::OsString,
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::Result;

use crate::{
    build::{
        java,
        language::{Language, regex},
        source::Source,
        template::Values,
    },
    files,
};

#[derive(Default)]
pub struct Staged {
    /// Relative to the source's folder, or absolute if it is a copy.
    pub path: PathBuf,
    pub is_utf8: bool,
    pub main_class: String,
    pub notes: Vec<String>,
}

impl Staged {
    /// All the sources that the compiler is given.
    pub fn arguments(&self, source: &Source) -> Vec<PathBuf> {
        let more = source.more.iter().map(|file| source.argument(file));
        [self.path.clone()].into_iter().chain(more).collect()
    }
}

pub fn stage(language: &Language, source: &Source, folder: &Path) -> Result<Staged> {
    let saved = &source.text[..];
    let mut text = Vec::new();
    files::decoded(saved).read_to_end(&mut text)?;
    let mut staged = Staged { is_utf8: str::from_utf8(&text).is_ok(), ..Staged::default() };
    for rewrite in language.rewrites.iter().flatten() {
        // One character for each byte keeps a source in any encoding intact.
        let wide: String = text.iter().copied().map(char::from).collect();
        let rewritten = regex(&rewrite.find)?.replace_all(&wide, &rewrite.replace);
        if rewritten != wide {
            text = rewritten.chars().map(|character| character as u8).collect();
            staged.notes.push(rewrite.note.clone());
        }
    }
    let mut name = language.stage_as.as_ref().map(OsString::from);
    if let Some(template) = language.stage_as.as_ref().filter(|name| name.contains("{class}")) {
        let classes = java::classes(&String::from_utf8_lossy(&text));
        staged.main_class = classes.main;
        name = Some(Values::default().with("{class}", classes.file_stem).word(template));
    }
    // Compilers that are given a file's own name all skip a UTF-8 BOM themselves.
    let is_as_saved = saved.strip_prefix(b"\xef\xbb\xbf").unwrap_or(saved) == text;
    if (name.is_none() && is_as_saved) || !source.more.is_empty() {
        staged.path = source.argument(&source.main);
        return Ok(Staged { notes: Vec::new(), ..staged });
    }
    let name = name.unwrap_or_else(|| source.main.file_name().unwrap_or_default().to_owned());
    staged.path = folder.join(name);
    fs::write(&staged.path, text)?;
    Ok(staged)
}
