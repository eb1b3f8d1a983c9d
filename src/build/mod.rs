//! Turns a source file into a program: the table of languages, compiling, and the cache.

pub mod cache;
mod compile;
mod depfile;
mod java;
mod language;
mod program;
mod repack;
mod site;
mod stage;
mod template;
mod toolchain;

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::Mutex,
};

use anyhow::Result;

pub use language::Languages;
pub use program::Program;
pub use site::{Site, Sites};

use crate::{
    exec::Cancel,
    files, locked,
    model::{Event, Fingerprint, Listener},
};
use cache::{Cache, Entry, Turns};
use compile::{Compilation, Compiled};
use toolchain::Toolchain;

const LARGEST_SOURCE: u64 = 16 << 20;
/// What `{program}` is called in a build's folder.
const PROGRAM_FILE: &str = "program";

pub struct Builder {
    pub languages: Languages,
    pub sites: Sites,
    pub cache: Cache,
    toolchains: Mutex<HashMap<String, Toolchain>>,
    unpacked: Mutex<Option<Entry<()>>>,
    turns: Turns,
}

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// For files that this language can claim by their extension; for all, if none can.
    pub language: Option<&'a str>,
    /// The standard that a problem pins for a language, by the language's name.
    pub standards: &'a [(&'a str, &'a str)],
    pub sanitize: bool,
    /// The name of the site to build as.
    pub site: Option<&'a str>,
    /// `NAME` or `NAME=VALUE`.
    pub defines: &'a [String],
    pub includes: &'a [PathBuf],
    /// For a debugger: with symbols, and not optimised.
    pub debug: bool,
}

pub struct Build {
    /// Or the compiler's message.
    pub program: Result<Program, String>,
    pub key: String,
    /// Stands for all that decides what the program does: its files, flags and compiler.
    pub program_hash: Fingerprint,
    /// None where the site does not take the language.
    pub site: Option<String>,
    /// Where and why the site would refuse a source that builds here.
    pub refusal: Option<String>,
    /// What the compiler said that often explains a wrong answer.
    pub warnings: Vec<String>,
    pub language: String,
    pub compiler: String,
    pub standard: Option<String>,
    pub source_hash: Fingerprint,
    pub notes: Vec<String>,
    /// The source and the user's files that it includes.
    pub own_files: Vec<PathBuf>,
}

impl Builder {
    /// `overrides` is where a workspace's `languages.yaml` would be.
    pub fn new(overrides: &Path) -> Result<Self> {
        Ok(Self {
            languages: Languages::load(overrides)?,
            sites: Sites::load(&overrides.with_file_name("sites.yaml"))?,
            cache: Cache::open()?,
            toolchains: Mutex::default(),
            unpacked: Mutex::default(),
            turns: Turns::default(),
        })
    }

    pub fn build(
        &self,
        source: &Path,
        options: Options<'_>,
        cancel: &Cancel,
        listener: Listener<'_>,
    ) -> Result<Build> {
        files::require_file(source, LARGEST_SOURCE)?;
        let source = &std::path::absolute(source)?;
        let text = &fs::read(source)
            .map_err(|error| anyhow::anyhow!("cannot read {}: {error}", files::shown(source)))?;
        let language = match options.language.map(|name| self.languages.named(name)).transpose()? {
            Some(language) if language.claims(source) || !self.languages.knows(source) => language,
            _ => self.languages.of(source, text)?,
        };
        let toolchain = &{
            let mut known = locked(&self.toolchains);
            if !known.contains_key(&language.name) {
                known
                    .insert(language.name.clone(), Toolchain::find(language, &self.cache, cancel)?);
            }
            known[&language.name].clone()
        };
        let compilation = Compilation {
            cache: &self.cache,
            cancel,
            listener,
            turns: &self.turns,
            language,
            toolchain,
            source,
            text,
            pinned_standard: options
                .standards
                .iter()
                .find(|(name, _)| *name == language.name)
                .map(|&(_, standard)| standard),
            options,
            sanitize: options.sanitize && language.sanitize.is_some(),
        };
        let key = compilation.key();
        let compiled = self.turns.take(&key, || match self.cache.find(&key) {
            Some(entry) => Ok(Compiled::Built(entry)),
            None => {
                listener(Event::Working(&format!(
                    "building {}",
                    source.file_name().unwrap_or_default().display()
                )));
                compilation.compile()
            }
        })?;
        let mut build = Build {
            program: Err(String::new()),
            program_hash: Fingerprint::default(),
            site: options.site.map(str::to_owned),
            refusal: None,
            warnings: Vec::new(),
            key,
            language: language.name.clone(),
            compiler: toolchain.version.clone(),
            standard: compilation.pinned_standard.map(str::to_owned),
            source_hash: Fingerprint::of_bytes(text),
            notes: Vec::new(),
            own_files: vec![source.clone()],
        };
        match compiled {
            Compiled::Refused(message, included) => {
                build.program = Err(message);
                build.own_files.extend(included);
            }
            Compiled::Built(entry) => {
                let facts = entry.facts.clone();
                build.program_hash = Fingerprint::of(
                    "program",
                    &(&facts.source_hash, &toolchain.version, &facts.flags),
                );
                build.program = Ok(Program::new(&compilation, entry)?);
                (build.standard, build.source_hash, build.notes) =
                    (facts.standard, facts.source_hash, facts.notes);
                build.own_files = facts.own_files.into_iter().map(PathBuf::from).collect();
            }
        }
        if options.sanitize && !compilation.sanitize {
            build.notes.push(format!("--sanitize does not apply to {}", language.name));
        }
        Ok(build)
    }

    /// A folder that holds these files, for compilers, which cannot read embedded ones.
    pub fn unpack(
        &self,
        embedded: impl FnOnce() -> Vec<(&'static Path, &'static [u8])>,
    ) -> Result<PathBuf> {
        let mut unpacked = locked(&self.unpacked);
        if let Some(entry) = &*unpacked {
            return Ok(entry.folder.clone());
        }
        let embedded = embedded();
        let key = cache::key(
            embedded.iter().map(|(path, bytes)| (path, blake3::hash(bytes))).collect::<Vec<_>>(),
        );
        let entry = match self.cache.find(&key) {
            Some(entry) => entry,
            None => {
                let draft = self.cache.draft()?;
                embedded.iter().try_for_each(|(path, bytes)| {
                    files::create(&draft.folder().join(path), *bytes)
                })?;
                self.cache.publish(&key, draft, &[], ())?
            }
        };
        Ok(unpacked.insert(entry).folder.clone())
    }
}
