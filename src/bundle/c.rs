//! Puts the user's headers in place of their `#include` lines.
//!
//! No `#if` is evaluated. A header that counts once is left out only where an earlier copy is
//! sure to have been read; anywhere else it is copied again, under a guard.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    rc::Rc,
};

use anyhow::{Result, bail};

use super::{
    DEEPEST_NESTING, Joined,
    directives::{Outline, outline},
    read_source, real_path,
};
use crate::{build::LOCAL_FOLDER, files, model::words};

/// `files_read` are the user's files that the compiler read.
pub fn join(source: &Path, folders: &[PathBuf], files_read: &[PathBuf]) -> Result<Joined> {
    let mut joiner = Joiner {
        joined: Joined::with_heading(),
        home: source.parent().unwrap_or(source),
        folders,
        files_read: files_read.iter().filter_map(|path| path.canonicalize().ok()).collect(),
        known: HashMap::new(),
        open: Vec::new(),
        branches: vec![Vec::new()],
    };
    joiner.copy(Path::new(source.file_name().unwrap_or_default()))?;
    Ok(joiner.joined)
}

struct File {
    number: usize,
    text: Vec<u8>,
    outline: Outline,
    has_pragma_once: bool,
}

impl File {
    fn counts_once(&self) -> bool {
        self.has_pragma_once || self.outline.guard.is_some()
    }
}

struct Joiner<'a> {
    joined: Joined,
    /// Where the compiler runs. Paths start here, as they do for it.
    home: &'a Path,
    folders: &'a [PathBuf],
    files_read: HashSet<PathBuf>,
    known: HashMap<PathBuf, Rc<File>>,
    /// The numbers of the files being copied, outermost first.
    open: Vec<usize>,
    /// For the top level and each `#if` branch around this point, the files copied in it.
    branches: Vec<Vec<Rc<File>>>,
}

impl Joiner<'_> {
    fn load(&mut self, path: &Path) -> Result<Rc<File>> {
        let real = real_path(&self.home.join(path))?;
        if !self.known.contains_key(&real) {
            let text = read_source(&real)?;
            let outline = outline(&text);
            let has_pragma_once =
                outline.directives.iter().any(|line| is_pragma_once(&line.words()));
            let file = File { number: self.joined.enlist(&real), text, outline, has_pragma_once };
            self.known.insert(real.clone(), Rc::new(file));
        }
        Ok(self.known[&real].clone())
    }

    fn copy(&mut self, path: &Path) -> Result<()> {
        let file = self.load(path)?;
        if self.open.len() > DEEPEST_NESTING {
            bail!("includes are nested more than {DEEPEST_NESTING} deep");
        }
        let needs_guard = file.has_pragma_once && !self.open.is_empty();
        if needs_guard {
            let guard = format!("BUNDLED_ONCE_{}", file.number);
            self.joined.put(format!("#ifndef {guard}\n#define {guard}\n"))?;
        }
        if file.counts_once()
            && let Some(branch) = self.branches.last_mut()
        {
            branch.push(file.clone());
        }
        self.open.push(file.number);
        let directives = &file.outline.directives;
        // What a guard encloses has been read by the end of it, here or in an earlier copy.
        let skipped = usize::from(file.outline.guard.is_some());
        let mut copied = 0;
        for directive in &directives[skipped..directives.len() - skipped] {
            let words = directive.words();
            let header = match words[..] {
                [b"include", name, ..] => self.resolve(name, path),
                _ => None,
            };
            if header.is_some() || is_pragma_once(&words) {
                self.joined.put(&file.text[copied..directive.range.start])?;
                copied = directive.range.end;
            }
            match header {
                Some(header) => self.include(&header)?,
                None => self.follow(&words),
            }
        }
        self.joined.put(&file.text[copied..])?;
        self.joined.end_line()?;
        if file.text.trim_ascii_end().ends_with(b"\\") {
            self.joined.put("\n")?;
        }
        self.open.pop();
        self.joined.put(if needs_guard { "#endif\n" } else { "" })
    }

    fn include(&mut self, path: &Path) -> Result<()> {
        let file = self.load(path)?;
        let name = words::printable(path.file_name().unwrap_or_default().as_encoded_bytes());
        let name = name.replace('\n', " ");
        if self.branches.iter().flatten().any(|read| read.number == file.number) {
            return self.joined.put(format!("/* {name} is above */"));
        }
        // If something like a guard stops the cycle, the compiler never reaches this line.
        if self.open.iter().filter(|&&open| open == file.number).count() > 1 {
            return self.joined.put(format!("#error \"{name} includes itself\""));
        }
        self.joined.put(format!("/* begin {name} */\n"))?;
        self.copy(path)?;
        self.joined.put(format!("/* end {name} */"))
    }

    /// Keeps track of which earlier copies are sure to have been read.
    fn follow(&mut self, words: &[&[u8]]) {
        match *words {
            [b"if" | b"ifdef" | b"ifndef", ..] => self.branches.push(Vec::new()),
            [b"else" | b"elif" | b"elifdef" | b"elifndef", ..] => {
                self.branches.last_mut().into_iter().for_each(Vec::clear);
            }
            [b"endif", ..] if self.branches.len() > 1 => drop(self.branches.pop()),
            [b"undef", name] => self.branches.iter_mut().for_each(|branch| {
                branch.retain(|file| file.outline.guard.as_deref() != Some(name));
            }),
            _ => {}
        }
    }

    /// The user's file that an include names, unless the compiler never opened it.
    fn resolve(&mut self, token: &[u8], includer: &Path) -> Option<PathBuf> {
        let (name, is_quoted) = match token {
            [b'"', name @ .., b'"'] => (files::path_of(name), true),
            [b'<', name @ .., b'>'] => (files::path_of(name), false),
            _ => return None,
        };
        let nearby = if is_quoted { vec![includer.parent()?, Path::new("")] } else { Vec::new() };
        let path = nearby
            .into_iter()
            .chain(self.folders.iter().map(PathBuf::as_path))
            .chain([Path::new(LOCAL_FOLDER)])
            .map(|folder| folder.join(name))
            .find(|path| self.home.join(path).is_file())?;
        if self.files_read.contains(&self.home.join(&path).canonicalize().ok()?) {
            return Some(path);
        }
        let note = format!("{} is left out: no `#if` branch in use includes it", name.display());
        if is_quoted && !self.joined.notes.contains(&note) {
            self.joined.notes.push(note);
        }
        None
    }
}

fn is_pragma_once(words: &[&[u8]]) -> bool {
    matches!(words, [b"pragma", b"once"])
}
