//! Puts modules' files in place of their declarations, and drops what only tests use.
//!
//! It edits the text at the places of its tokens, so comments stay and every edition works.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use proc_macro2::{Delimiter, Literal, TokenStream, TokenTree};

use super::{
    DEEPEST_NESTING, Joined, read_bytes, read_source, real_path,
    tokens::{
        Attribute, inner_attributes, inside, is, is_block, item_length, marks_test, range,
        split_attributes, string_value,
    },
    unused::without_unused_modules,
};
use crate::files;

pub fn join(source: &Path) -> Result<Joined> {
    let mut joiner = Joiner { joined: Joined::with_heading(), open: Vec::new(), depth: 0 };
    joiner.copy(&File::read(source)?, &Scope::beside(source))?;
    if let Some(text) = without_unused_modules(&String::from_utf8_lossy(&joiner.joined.text)) {
        joiner.joined.text = text.into_bytes();
    }
    joiner.joined.text.truncate(joiner.joined.text.trim_ascii_end().len());
    joiner.joined.end_line()?;
    Ok(joiner.joined)
}

struct File {
    path: PathBuf,
    real: PathBuf,
    text: String,
    tokens: Vec<TokenTree>,
}

impl File {
    fn read(path: &Path) -> Result<Self> {
        let not_rust = || format!("{} is not Rust", files::shown(path));
        let mut text = String::from_utf8(read_source(path)?).with_context(not_rust)?;
        // The lexer's offsets would not count a second BOM.
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        if text.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('[')) {
            text.replace_range(..2, "// #!");
        }
        let tokens = text.parse::<TokenStream>().ok().with_context(not_rust)?.into_iter().collect();
        Ok(Self { path: path.to_owned(), real: real_path(path)?, text, tokens })
    }

    /// Whether `#![cfg(test)]` is among its first attributes.
    fn is_for_tests(&self) -> bool {
        inner_attributes(&self.tokens).any(|attribute| marks_test(&attribute))
    }
}

/// Where the files of the modules declared at some point are.
struct Scope {
    /// For a module with `#[path]`.
    base: PathBuf,
    /// For any other. In `a.rs`, unlike `a/mod.rs`, this is not the file's own folder.
    children: PathBuf,
}

impl Scope {
    fn at(folder: PathBuf) -> Self {
        Self { base: folder.clone(), children: folder }
    }

    fn beside(file: &Path) -> Self {
        Self::at(file.parent().unwrap_or(file).to_owned())
    }

    fn file_of(&self, name: &str, path: Option<&str>) -> (PathBuf, Self) {
        let folder = self.children.join(name);
        let flat = folder.with_extension("rs");
        match path.map(|path| self.base.join(path)) {
            Some(file) => (file.clone(), Self::beside(&file)),
            None if flat.is_file() => {
                (flat, Self { base: self.children.clone(), children: folder })
            }
            None => (folder.join("mod.rs"), Self::at(folder)),
        }
    }
}

/// A file, and how much of it has been copied or dropped.
struct Cursor<'a> {
    file: &'a File,
    done: usize,
}

struct Joiner {
    joined: Joined,
    /// The real paths of the files being copied.
    open: Vec<PathBuf>,
    depth: usize,
}

impl Joiner {
    fn copy(&mut self, file: &File, scope: &Scope) -> Result<()> {
        self.joined.enlist(&file.real);
        self.open.push(file.real.clone());
        let mut cursor = Cursor { file, done: 0 };
        self.walk(&mut cursor, &file.tokens, scope)?;
        self.open.pop();
        self.joined.put(file.text[cursor.done..].trim_end())?;
        self.joined.end_line()
    }

    /// Copies up to a range, and drops the range.
    fn cut(&mut self, cursor: &mut Cursor<'_>, range: Range<usize>) -> Result<()> {
        self.joined.put(&cursor.file.text[cursor.done..range.start.max(cursor.done)])?;
        cursor.done = range.end;
        Ok(())
    }

    /// Drops the space after the range too, so that no empty line is left.
    fn remove(&mut self, cursor: &mut Cursor<'_>, range: Range<usize>) -> Result<()> {
        let text = &cursor.file.text;
        let (before, after) =
            (text[..range.start].trim_end_matches([' ', '\t']), &text[range.end..]);
        let spaces = after.len() - after.trim_start().len();
        let is_alone = before.is_empty() || before.ends_with('\n');
        match after[..spaces].rfind('\n') {
            Some(last) if is_alone => self.cut(cursor, before.len()..range.end + last + 1),
            // The tokens on either side must stay apart.
            _ => self.cut(cursor, range).and_then(|()| self.joined.put(" ")),
        }
    }

    /// None for a file that rustc, which has taken the solution, cannot have read.
    fn load(&self, path: &Path) -> Option<File> {
        real_path(path).ok().filter(|real| !self.open.contains(real))?;
        File::read(path).ok()
    }

    fn walk(
        &mut self,
        cursor: &mut Cursor<'_>,
        mut rest: &[TokenTree],
        scope: &Scope,
    ) -> Result<()> {
        self.depth += 1;
        if self.depth > DEEPEST_NESTING {
            bail!("{} is nested more than {DEEPEST_NESTING} deep", files::shown(&cursor.file.path));
        }
        let mut begins_item = true;
        while let Some(first) = rest.first() {
            let start = range(first).start;
            let (attributes, item) = split_attributes(rest);
            let is_test = attributes.iter().any(|attribute| marks_test(&attribute.tokens));
            let taken = match item {
                _ if is_test && let Some(length) = item_length(item) => {
                    self.remove(cursor, start..range(&item[length - 1]).end)?;
                    length
                }
                [word, name, body, ..]
                    if is(word, "mod") && matches!(name, TokenTree::Ident(_)) =>
                {
                    let name = name.to_string();
                    self.module(
                        cursor,
                        start,
                        &attributes,
                        name.trim_start_matches("r#"),
                        body,
                        scope,
                    )?;
                    3
                }
                [quote, _lifetime, ..] if is(quote, "'") => 2,
                [word, _, _, _, ..] if is(word, "macro_rules") => 4,
                _ if let Some(length) = self.include(cursor, item, begins_item)? => length,
                [TokenTree::Group(group), ..] => {
                    self.walk(cursor, &Vec::from_iter(group.stream()), scope)?;
                    1
                }
                _ => item.len().min(1),
            };
            begins_item = item[..taken].last().is_some_and(|last| is(last, ";") || is_block(last));
            rest = &item[taken..];
        }
        self.depth -= 1;
        Ok(())
    }

    fn module(
        &mut self,
        cursor: &mut Cursor<'_>,
        start: usize,
        attributes: &[Attribute],
        name: &str,
        body: &TokenTree,
        scope: &Scope,
    ) -> Result<()> {
        let path = attributes.iter().find_map(Attribute::path);
        if let Some(tokens) = inside(body, Delimiter::Brace) {
            let folder =
                path.map_or_else(|| scope.children.join(name), |path| scope.base.join(path));
            return self.walk(cursor, &tokens, &Scope::at(folder));
        }
        let (path, scope) = scope.file_of(name, path.as_deref());
        let is_plain = is(body, ";") && !attributes.iter().any(Attribute::chooses_path);
        let (true, Some(file)) = (is_plain, self.load(&path)) else { return Ok(()) };
        if file.is_for_tests() {
            return self.remove(cursor, start..range(body).end);
        }
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_some()) {
            self.remove(cursor, attribute.range.clone())?;
        }
        // The lines are not indented: that would change a string that spans several.
        self.cut(cursor, range(body))?;
        self.joined.put(" {\n")?;
        self.copy(&file, &scope)?;
        self.joined.put("}")
    }

    /// Expands `include!`, `include_str!` or `include_bytes!`, and says how many tokens it took.
    fn include(
        &mut self,
        cursor: &mut Cursor<'_>,
        tokens: &[TokenTree],
        begins_item: bool,
    ) -> Result<Option<usize>> {
        let [name, bang, TokenTree::Group(arguments), rest @ ..] = tokens else { return Ok(None) };
        if !is(bang, "!") {
            return Ok(None);
        }
        let first = arguments.stream().into_iter().next();
        let Some(written) = first.as_ref().and_then(string_value) else { return Ok(None) };
        let path = Scope::beside(&cursor.file.path).base.join(written);
        let call = range(name).start..arguments.span().byte_range().end;
        if is(name, "include") {
            let Some(file) = self.load(&path) else { return Ok(None) };
            let is_item = begins_item && item_length(split_attributes(&file.tokens).1).is_some();
            let holds_items = rest.first().filter(|next| is_item && is(next, ";"));
            self.cut(cursor, call.start..holds_items.map_or(call.end, |end| range(end).end))?;
            self.joined.put(if holds_items.is_some() { "" } else { "(" })?;
            self.copy(&file, &Scope::beside(&path))?;
            self.joined.put(if holds_items.is_some() { "" } else { ")" })?;
            return Ok(Some(3 + usize::from(holds_items.is_some())));
        }
        let literal = match name.to_string().as_str() {
            "include_str" if path.is_file() => {
                Literal::string(&String::from_utf8_lossy(&read_bytes(&path)?))
            }
            "include_bytes" if path.is_file() => Literal::byte_string(&read_bytes(&path)?),
            _ => return Ok(None),
        };
        self.joined.enlist(&real_path(&path)?);
        self.cut(cursor, call)?;
        self.joined.put(literal.to_string())?;
        Ok(Some(3))
    }
}
