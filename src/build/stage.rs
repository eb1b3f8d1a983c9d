//! Prepares the file that the compiler is given: the user's own or, where that would not
//! build, a mended copy.

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::{
    java,
    language::{Language, regex},
    template::Values,
};
use crate::files;

#[derive(Default)]
pub struct Staged {
    /// Relative to the source's folder, or absolute if it is a copy.
    pub path: PathBuf,
    pub is_utf8: bool,
    pub main_class: String,
    pub notes: Vec<String>,
}

pub fn stage(language: &Language, source: &Path, saved: &[u8], folder: &Path) -> Result<Staged> {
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
    let own_name = source.file_name().unwrap_or_default();
    let name = match &language.stage_as {
        Some(template) if template.contains("{class}") => {
            let classes = java::classes(&String::from_utf8_lossy(&text));
            staged.main_class = classes.main;
            Values::default().with("{class}", classes.file_stem).word(template)
        }
        Some(name) => name.into(),
        // Compilers that are given a file's own name all skip a UTF-8 BOM themselves.
        None if saved.strip_prefix(b"\xef\xbb\xbf").unwrap_or(saved) == text => {
            let looks_like_an_option = own_name.as_encoded_bytes().starts_with(b"-")
                || own_name.as_encoded_bytes().starts_with(b"@");
            staged.path = Path::new(if looks_like_an_option { "." } else { "" }).join(own_name);
            return Ok(staged);
        }
        None => own_name.to_owned(),
    };
    staged.path = folder.join(name);
    fs::write(&staged.path, text)?;
    Ok(staged)
}
