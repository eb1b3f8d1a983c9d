//! Follows the `#include` lines of C and C++ through the user's folders, to learn which headers
//! are the user's own, and where a new file would change the build.
//!
//! No `#if` and no comment is heeded: looking at too many places does no harm.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use super::{LARGEST_SOURCE, MOST_FILES};
use crate::{
    build::{cache::Scope, source::decoded},
    files,
};

const FOLDER_FLAGS: [&str; 4] = ["-I", "-iquote", "-isystem", "-idirafter"];
const FOLDER_VARIABLES: [&str; 3] = ["CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"];
/// Where people install libraries of their own, which a judge does not have.
pub const LOCAL_FOLDER: &str = "/usr/local/include";
const SYSTEM_FOLDER: &str = "/usr/include";

/// Parts flags into the folders that they have the compiler search, and the rest.
pub fn split_flags(flags: &[String]) -> (Vec<PathBuf>, Vec<&String>) {
    let (mut folders, mut rest, mut flags) = (Vec::new(), Vec::new(), flags.iter());
    while let Some(flag) = flags.next() {
        match FOLDER_FLAGS.iter().find_map(|name| flag.strip_prefix(name)) {
            // This one is in every command, and serves quoted names only.
            Some("")
                if flag == "-iquote" && flags.as_slice().first().is_some_and(|it| it == ".") =>
            {
                flags.next();
            }
            Some("") => folders.extend(flags.next().map(PathBuf::from)),
            Some(folder) => folders.push(folder.into()),
            None => rest.push(flag),
        }
    }
    (folders, rest)
}

pub fn folders_by_variable() -> Vec<PathBuf> {
    let lists: Vec<_> = FOLDER_VARIABLES.iter().filter_map(std::env::var_os).collect();
    lists.iter().filter(|list| !list.is_empty()).flat_map(std::env::split_paths).collect()
}

#[derive(Default)]
pub struct Search {
    /// The folders that the user has added to the compiler's.
    pub folders: Vec<PathBuf>,
    /// The sources, and each header that they may include, with its text.
    pub reached: Vec<(PathBuf, String)>,
    real_paths: HashSet<PathBuf>,
    /// Every place where the compiler may have looked.
    pub places: Vec<(PathBuf, Scope)>,
    /// Whether each `__has_include` finds its file.
    pub tests: Vec<bool>,
}

#[derive(Debug, PartialEq)]
struct Named<'a> {
    name: &'a [u8],
    is_quoted: bool,
    is_test: bool,
}

impl Search {
    /// `home` is where the compiler runs.
    pub fn new(sources: Vec<PathBuf>, home: &Path, folders: &[PathBuf]) -> Self {
        let folders = folders.iter().map(|folder| home.join(folder)).collect();
        let mut search = Self { folders, ..Self::default() };
        let mut waiting: Vec<_> = sources.into_iter().rev().collect();
        while let Some(path) = waiting.pop()
            && search.reached.len() < MOST_FILES
        {
            if files::require_file(&path, LARGEST_SOURCE).is_err()
                || !path.canonicalize().is_ok_and(|real| search.real_paths.insert(real))
            {
                continue;
            }
            let bytes = fs::read(&path).unwrap_or_default();
            let text = decoded(&bytes);
            // A name in a legacy encoding must keep its bytes, but UTF-16 hides every name.
            for named in names(if bytes.contains(&0) { text.as_bytes() } else { &bytes }) {
                waiting.extend(search.look(&named, &[path.parent().unwrap_or(home), home]));
            }
            search.reached.push((path, text));
        }
        search
    }

    /// The user's files that a name may stand for.
    fn look(&mut self, named: &Named<'_>, nearby: &[&Path]) -> Vec<PathBuf> {
        let name = files::path_of(named.name);
        let nearby = if named.is_quoted { nearby } else { &[] };
        let far = self.folders.iter().map(PathBuf::as_path).chain([Path::new(LOCAL_FOLDER)]);
        let mut places: Vec<_> =
            nearby.iter().map(|folder| (folder.join(name), Scope::Own)).collect();
        places.extend(far.map(|folder| (folder.join(name), Scope::Shared)));
        let found: Vec<_> =
            places.iter().map(|(path, _)| path.clone()).filter(|path| path.is_file()).collect();
        if named.is_test {
            let installed = Path::new(SYSTEM_FOLDER).join(name);
            self.tests.push(!found.is_empty() || installed.is_file());
            places.push((installed, Scope::Shared));
        }
        self.places.extend(places);
        found
    }

    /// Whether a header that the compiler read is the user's, not the system's.
    pub fn is_own(&self, header: &Path) -> bool {
        let is_added = |folder: &PathBuf| folder != SYSTEM_FOLDER && header.starts_with(folder);
        // Most headers are the system's, and finding a real path is slow.
        self.folders.iter().any(is_added)
            || (!header.starts_with(SYSTEM_FOLDER)
                && header.canonicalize().is_ok_and(|real| self.real_paths.contains(&real)))
    }

    /// Where a new file could take the place of a header that was read. The name by which it was
    /// included is not known if a macro or another of the system's headers gave it.
    pub fn shadows(&self, header: &Path, is_own: bool) -> Vec<(PathBuf, Scope)> {
        let mut folders: Vec<_> =
            self.folders.iter().map(|path| (&**path, Scope::Shared)).collect();
        if is_own {
            let nearby = self.reached.iter().filter_map(|(path, _)| path.parent());
            folders
                .extend(nearby.collect::<HashSet<_>>().into_iter().map(|path| (path, Scope::Own)));
        }
        let names = header.ancestors().skip(1).take(3);
        let names = names.filter_map(|folder| header.strip_prefix(folder).ok());
        names
            .flat_map(|name| folders.iter().map(move |(folder, scope)| (folder.join(name), *scope)))
            .collect()
    }
}

/// The names after `include`, `include_next` and `__has_include`.
fn names(text: &[u8]) -> impl Iterator<Item = Named<'_>> {
    memchr::memmem::find_iter(text, b"include").filter_map(|at| {
        let rest = &text[at + b"include".len()..];
        let rest = rest.strip_prefix(b"_next").unwrap_or(rest).trim_ascii_start();
        let is_test = text[..at].ends_with(b"__has_");
        let rest = if is_test { rest.strip_prefix(b"(")?.trim_ascii_start() } else { rest };
        let (close, rest) = match rest {
            [b'"', rest @ ..] => (b'"', rest),
            [b'<', rest @ ..] => (b'>', rest),
            _ => return None,
        };
        let length = rest.iter().take(4096).position(|&byte| byte == close || byte == b'\n')?;
        (rest[length] == close && length > 0).then(|| Named {
            name: &rest[..length],
            is_quoted: close == b'"',
            is_test,
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_in_every_form() {
        let text = b"#include<a>\n# include_next \"b c.h\"\n#if __has_include ( <d/e> )\nincludes(<x>) include <y\n>";
        let found: Vec<_> = names(text).map(|it| (it.name, it.is_quoted, it.is_test)).collect();
        assert_eq!(
            found,
            [(&b"a"[..], false, false), (b"b c.h", true, false), (b"d/e", false, true)]
        );
    }
}
