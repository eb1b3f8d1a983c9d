//! For a language whose imports are not understood: a source may load any neighbour whose name
//! is among its words, and so may that neighbour.

use std::{collections::HashSet, path::Path};

use indexmap::IndexSet;

use super::{Imports, Listings, MOST_FILES, OwnFile, files_under, may_be_code, text_of};
use crate::build::source::Source;

pub fn imports(source: &Source, listings: &Listings) -> Imports {
    let mut imports = Imports::default();
    let mut found = IndexSet::from([source.main.clone()]);
    let mut done = 0;
    while let Some(path) = found.get_index(done).cloned() {
        done += 1;
        let text = text_of(&path).unwrap_or_default();
        let words: HashSet<&str> = words_of(&text).collect();
        imports.is_partial |= text.contains("../");
        for name in listings.of(&source.folder).iter() {
            let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
            if name.starts_with('.') || !words_of(&stem).all(|word| words.contains(word)) {
                continue;
            }
            let files = files_under(&source.folder.join(name));
            imports.is_partial |= files.is_none();
            // JSON can be loaded as a module.
            let is_named_json = name.ends_with(".json") && text.contains(name.as_str());
            found.extend(
                files.into_iter().flatten().filter(|file| may_be_code(file) || is_named_json),
            );
        }
        if found.len() > MOST_FILES {
            imports.is_partial = true;
            break;
        }
    }
    imports.files = found.iter().skip(1).map(|path| OwnFile::under(&source.folder, path)).collect();
    imports
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}
