//! Follows a Python script's imports through the user's modules and packages.
//!
//! Whatever looks like an import counts, even in a comment or a branch that never runs.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use indexmap::IndexMap;

use super::{Imports, Listings, MOST_FILES, OwnFile, files_under, may_be_code, text_of};
use crate::build::{
    language::Language,
    source::{Source, decoded},
    toolchain::Libraries,
};

const MODULE_EXTENSIONS: [&str; 3] = ["py", "pyc", "so"];
/// These load code from places that only a run can show.
const LOADERS: [&str; 4] = ["addsitedir", "runpy", "spec_from_file", "FileLoader"];
/// These do so if the script also reads a file.
const LOADERS_OF_FILES: [&str; 4] = ["__file__", "argv[0]", "exec(", "eval("];
const FILE_READERS: [&str; 4] = ["read_text(", "read_bytes(", ".load(", "loadtxt("];
const IMPORT_FUNCTIONS: [&str; 2] = ["__import__(", "import_module("];

struct Follower<'a> {
    libraries: &'a Libraries,
    listings: &'a Listings,
    /// The user's folders on the module path.
    roots: Vec<PathBuf>,
    /// Each file, with the folder that it was found from.
    found: IndexMap<PathBuf, PathBuf>,
    modules: HashSet<String>,
    imports: Imports,
}

pub fn imports(
    language: &Language,
    source: &Source,
    libraries: &Libraries,
    listings: &Listings,
) -> Imports {
    let module_path = language.run_env.as_ref().and_then(|variables| variables.get("PYTHONPATH"));
    let added = module_path.into_iter().flat_map(std::env::split_paths);
    let added = added.map(|path| match path.strip_prefix("{source_folder}") {
        Ok(inner) => source.folder.join(inner),
        Err(_) => path,
    });
    let mut roots = vec![source.folder.clone()];
    roots.extend(added.filter(|path| path.is_absolute() && *path != source.folder));
    let mut follower = Follower {
        libraries,
        listings,
        roots,
        found: IndexMap::from([(source.main.clone(), source.folder.clone())]),
        modules: HashSet::new(),
        imports: Imports::default(),
    };
    follower.add_shadows();
    follower.follow(&source.main, &decoded(&source.text));
    let mut done = 1;
    while let Some((path, root)) = follower.found.get_index(done) {
        let path = path.clone();
        follower.imports.files.push(OwnFile::under(root, &path));
        if path.extension().is_some_and(|end| end == "py") {
            follower.follow(&path, &text_of(&path).unwrap_or_default());
        }
        done += 1;
        if done > MOST_FILES {
            follower.imports.is_partial = true;
            break;
        }
    }
    follower.imports
}

impl Follower<'_> {
    /// The standard modules import one another, and get the user's file if it has such a name.
    fn add_shadows(&mut self) {
        for root in self.roots.clone() {
            let names = self.listings.of(&root);
            let stems = names.iter().map(|name| stem(name));
            for module in stems.filter(|name| self.libraries.standard_modules.contains(*name)) {
                self.add_module(&root, &root, module);
            }
        }
    }

    fn follow(&mut self, path: &Path, text: &str) {
        let folder = path.parent().unwrap_or(path);
        let reads_a_file = FILE_READERS.iter().any(|word| text.contains(word))
            || after(text, "open(").any(|rest| !rest.starts_with(['0', '1']));
        let mut modules = imported(text);
        if uses_module_path(text, &modules)
            || LOADERS.iter().any(|word| text.contains(word))
            || (reads_a_file && LOADERS_OF_FILES.iter().any(|word| text.contains(word)))
        {
            self.imports.is_partial = true;
            self.add_named_paths(folder, text);
        }
        for rest in IMPORT_FUNCTIONS.iter().flat_map(|function| after(text, function)) {
            match rest.strip_prefix(['"', '\'']).and_then(|rest| rest.split_once(['"', '\''])) {
                Some((name, end)) if end.starts_with(')') => modules.push(name.to_owned()),
                _ => self.roots.clone().iter().for_each(|root| self.add_all(root, root)),
            }
        }
        for module in modules {
            let name = module.trim_start_matches('.');
            match module.len() - name.len() {
                0 => self.import(name),
                dots => {
                    let root = self.found[path].clone();
                    self.add_module(
                        &root,
                        folder.ancestors().nth(dots - 1).unwrap_or(folder),
                        name,
                    );
                }
            }
        }
    }

    /// The best guess at what a script loads by path, so that it may still read it.
    fn add_named_paths(&mut self, folder: &Path, text: &str) {
        let strings: Vec<&str> =
            text.lines().flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2)).collect();
        for base in folder.ancestors().take(3) {
            let named = strings.iter().flat_map(|name| [*name, name.trim_start_matches('/')]);
            for path in named.chain([""]).filter_map(|name| base.join(name).canonicalize().ok()) {
                if path.is_dir() && !self.roots.contains(&path) {
                    self.roots.push(path);
                    self.modules.clear();
                } else if path.is_file() && may_be_code(&path) {
                    self.found.entry(path).or_insert_with(|| folder.to_owned());
                }
            }
        }
    }

    fn import(&mut self, module: &str) {
        if !self.modules.insert(module.to_owned()) {
            return;
        }
        self.roots.clone().iter().for_each(|root| self.add_module(root, root, module));
        let top = stem(module);
        if self.libraries.standard_modules.contains(top) {
            return;
        }
        for folder in &self.libraries.package_folders {
            let names = self.listings.of(folder);
            let prefix = format!("{}-", top.to_lowercase());
            let is_record = |name: &&String| {
                name.ends_with("-info") && name.to_lowercase().starts_with(&prefix)
            };
            match names.iter().find(is_record) {
                Some(record) => drop(self.imports.packages.insert(record.clone())),
                None => self.add_module(folder, folder, module),
            }
        }
    }

    /// Adds the files of `a.b.c`, of `a.b` and of `a`.
    fn add_module(&mut self, root: &Path, folder: &Path, module: &str) {
        let mut folder = folder.to_owned();
        for part in module.split('.').filter(|part| !part.is_empty()) {
            if part == "*" {
                return self.add_all(root, &folder);
            }
            self.add_files(root, &folder, part);
            if !self.listings.of(&folder).contains(part) {
                return;
            }
            folder.push(part);
            self.add_files(root, &folder, "__init__");
        }
    }

    fn add_files(&mut self, root: &Path, folder: &Path, module: &str) {
        let (names, prefix) = (self.listings.of(folder), format!("{module}."));
        for name in names.range(prefix.clone()..).take_while(|name| name.starts_with(&prefix)) {
            if is_module(Path::new(name)) {
                self.found.entry(folder.join(name)).or_insert_with(|| root.to_owned());
            }
        }
    }

    fn add_all(&mut self, root: &Path, folder: &Path) {
        let files = files_under(folder);
        self.imports.is_partial |= files.is_none();
        for file in files.into_iter().flatten().filter(|file| is_module(file)) {
            self.found.entry(file).or_insert_with(|| root.to_owned());
        }
    }
}

/// Whether it gets at `sys.path`, by any name. Many scripts have a `path` of their own.
fn uses_module_path(text: &str, modules: &[String]) -> bool {
    let has = |module: &str| modules.iter().any(|name| name == module);
    let aliases =
        after(text, "sys as ").filter_map(|rest| rest.split([',', ';', ' ', '\r', '\n']).next());
    let mut names = aliases.chain(["sys", "sys')", "sys\")"]);
    let is_assigned = after(text, "path").any(|rest| rest.trim_start().starts_with('='));
    names.any(|name| text.contains(&format!("{name}.path")))
        || has("sys.path")
        || (has("sys.*") && text.contains("path") && !is_assigned)
}

fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

fn is_module(path: &Path) -> bool {
    path.extension().is_some_and(|end| MODULE_EXTENSIONS.iter().any(|known| end == *known))
}

/// What follows each place where these words stand.
fn after<'a>(text: &'a str, words: &'a str) -> impl Iterator<Item = &'a str> {
    text.match_indices(words).map(|(at, words)| &text[at + words.len()..])
}

/// The dotted names that import statements may load. `from a import b` gives `a.b`.
fn imported(text: &str) -> Vec<String> {
    let text = text.replace('\r', "\n").replace("\\\n\n", " ").replace("\\\n", " ");
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut modules = Vec::new();
    for (at, word) in text.match_indices("import") {
        let (before, rest) = (&text[..at], &text[at + word.len()..]);
        if before.ends_with(is_word) || rest.starts_with(is_word) {
            continue;
        }
        let start = before.char_indices().rev().take(256).find(|(_, it)| "\n;:".contains(*it));
        let head = before[start.map_or(0, |(at, _)| at + 1)..].trim_start();
        let package = head.strip_prefix("from").map(|name| name.replace([' ', '\t'], ""));
        let rest = rest.trim_start_matches([' ', '\t']);
        let (rest, is_enclosed) = rest.strip_prefix('(').map_or((rest, false), |rest| (rest, true));
        for line in rest.lines().take(if is_enclosed { 1000 } else { 1 }) {
            let line = line.split(['#', ';']).next().unwrap_or_default();
            let items = line.split(')').next().unwrap_or_default().split(',');
            for item in items.filter_map(|item| item.split_whitespace().next()) {
                modules.push(match &package {
                    Some(package) if package.ends_with('.') => format!("{package}{item}"),
                    Some(package) => format!("{package}.{item}"),
                    None => item.to_owned(),
                });
            }
            if line.contains(')') {
                break;
            }
        }
    }
    modules
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_module_path_is_noticed_by_any_name() {
        for (text, expected) in [
            ("import sys; sys.path.append('lib')", true),
            ("from sys import stdin, path", true),
            ("from sys import *\npath.insert(0, 'lib')", true),
            ("import os, sys as s\ns.path += ['lib']", true),
            ("__import__('sys').path[:0] = ['lib']", true),
            ("from sys import *\npath = []\npath.append(1)", false),
            ("import sys, os\npath.append(os.path.sep)", false),
        ] {
            assert_eq!(uses_module_path(text, &imported(text)), expected, "{text}");
        }
    }

    #[test]
    fn every_form_of_import_is_found() {
        for (text, expected) in [
            ("import a, b.c as d # import_e", &["a", "b.c"][..]),
            ("x=1;import a;from b import*", &["a", "b.*"]),
            ("try: from a.b import (c, # (note)\r\n d as e,\r\n)\nf", &["a.b.c", "a.b.d"]),
            ("from . import a\nfrom ..b import c\nfrom.import d", &[".a", "..b.c", ".d"]),
            ("import a, \\\r\n  八\nimportant = reimport", &["a", "八"]),
        ] {
            assert_eq!(imported(text), expected, "{text}");
        }
    }
}
