//! Turns a source into a program: the tables of languages and sites, compiling, and the cache.

pub mod cache;
mod compile;
mod crash;
mod java;
mod language;
mod program;
mod reads;
mod repack;
mod rule;
mod runtime;
mod site;
mod source;
mod template;
mod toolchain;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock},
};

use anyhow::Result;

pub use language::Languages;
pub use program::Program;
pub use reads::includes::LOCAL_FOLDER;
pub use site::{Site, Sites};

use crate::{
    exec::Cancel,
    locked,
    model::{Fingerprint, Listener},
};
use cache::{Cache, Entry, entry_key};
use compile::Request;
use language::Language;
use reads::{Listings, OwnFile};
use source::Source;
use toolchain::Toolchain;

/// What `{program}` is called in a build's folder.
const PROGRAM_FILE: &str = "program";
/// The files of the folder `{support}`.
const SUPPORT: [(&str, &str); 5] = [
    ("judge_windows.h", include_str!("support/judge_windows.h")),
    ("debug/debug.h", include_str!("support/debug/debug.h")),
    ("byte_compile.py", include_str!("support/byte_compile.py")),
    ("libraries.py", include_str!("support/libraries.py")),
    ("Usual.java", include_str!("support/Usual.java")),
];

pub struct Builder {
    pub languages: Languages,
    pub sites: Sites,
    pub cache: Cache,
    setups: Mutex<HashMap<String, Arc<Setup>>>,
    listings: Listings,
    unpacked: OnceLock<Entry<()>>,
    support: OnceLock<Entry<()>>,
}

/// What all builds in one language share.
struct Setup {
    toolchain: Toolchain,
    /// Changes with the compiler, its environment and the tables.
    key: Fingerprint,
    builds_32_bits: OnceLock<bool>,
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
    /// A folder may have `build` and `run` scripts. `build` runs with the user's rights, so this
    /// is for helpers and never for solutions.
    pub scripts: bool,
}

pub struct Build {
    /// Or the compiler's message, whose first line is the error.
    pub program: Result<Program, String>,
    /// Stands for all that decides what the program does: its files, flags and compiler.
    pub program_hash: Fingerprint,
    /// Stands for the user's files alone.
    pub source_hash: Fingerprint,
    /// None where the site does not take the language.
    pub site: Option<String>,
    /// Where and why the site would refuse a source that builds here.
    pub refusal: Option<String>,
    pub language: String,
    pub compiler: String,
    pub standard: Option<String>,
    /// Each mend, and whatever else the user should know.
    pub notes: Vec<String>,
    /// What the compiler said that often explains a wrong answer.
    pub warnings: Vec<String>,
    /// The source first, then the user's files that it includes or imports.
    pub own_files: Vec<PathBuf>,
}

impl Builder {
    /// `overrides` is where a workspace's `languages.yaml` would be. Its `sites.yaml` is beside it.
    pub fn new(overrides: &Path) -> Result<Self> {
        let languages = Languages::load(overrides)?;
        Ok(Self {
            sites: Sites::load(&overrides.with_file_name("sites.yaml"), &languages)?,
            languages,
            cache: Cache::open()?,
            setups: Mutex::default(),
            listings: Listings::default(),
            unpacked: OnceLock::new(),
            support: OnceLock::new(),
        })
    }

    /// `path` is a source file, or a folder that holds one program.
    pub fn build(
        &self,
        path: &Path,
        options: Options<'_>,
        cancel: &Cancel,
        listener: Listener<'_>,
    ) -> Result<Build> {
        let wanted = options.language.map(|name| self.languages.named(name)).transpose()?;
        let (source, language) = &Source::read(path, &self.languages, wanted, options.scripts)?;
        let site = options.site.map(|name| self.sites.named(name)).transpose()?.flatten();
        let site = site.filter(|site| site.takes(language));
        let setup = &*self.setup(language, cancel)?;
        let imports = &reads::imports(language, source, &setup.toolchain, &self.listings);
        let request = Request {
            builder: self,
            cancel,
            listener,
            language,
            setup,
            source,
            imports,
            site,
            options,
        };
        let entry = request.entry()?;
        let facts = &entry.facts;

        let others = || source.others.iter().chain(&facts.own_files).chain(&imports.files);
        let source_hash = source_hash(source, others());
        let is_known = facts.recipe.is_known()
            && !imports.is_partial
            && others().all(|file| file.hash.is_known());
        let parts = (&source_hash, &facts.recipe, &imports.packages);
        let program_hash =
            if is_known { Fingerprint::of("program", &parts) } else { Fingerprint::default() };
        let own_files =
            [source.main.clone()].into_iter().chain(others().map(|it| it.path.clone().into()));
        let own_files = Vec::from_iter(own_files.collect::<indexmap::IndexSet<PathBuf>>());
        let mut notes = facts.notes.clone();
        if options.sanitize && !request.sanitizes() {
            notes.push(format!("--sanitize does not apply to {}", language.name));
        }
        Ok(Build {
            program_hash,
            source_hash,
            site: site.map(|site| site.name.clone()),
            refusal: facts.refusal.clone(),
            language: language.name.clone(),
            compiler: setup.toolchain.version.clone(),
            standard: facts.standard.clone(),
            notes,
            warnings: facts.warnings.clone(),
            program: match facts.error.clone() {
                Some(message) => Err(message),
                None => Ok(Program::new(&request, entry, own_files.clone())?),
            },
            own_files,
        })
    }

    /// A folder that holds these files, for compilers, which cannot read embedded ones.
    pub fn unpack(
        &self,
        embedded: impl FnOnce() -> Vec<(&'static Path, &'static [u8])>,
    ) -> Result<PathBuf> {
        self.unpack_once(&self.unpacked, embedded)
    }

    fn support(&self) -> Result<PathBuf> {
        let files = SUPPORT.map(|(path, text)| (Path::new(path), text.as_bytes()));
        self.unpack_once(&self.support, || files.into())
    }

    fn unpack_once(
        &self,
        kept: &OnceLock<Entry<()>>,
        embedded: impl FnOnce() -> Vec<(&'static Path, &'static [u8])>,
    ) -> Result<PathBuf> {
        if let Some(entry) = kept.get() {
            return Ok(entry.folder.clone());
        }
        let entry = self.cache.unpack(&embedded())?;
        Ok(kept.get_or_init(|| entry).folder.clone())
    }

    fn setup(&self, language: &Language, cancel: &Cancel) -> Result<Arc<Setup>> {
        let mut known = locked(&self.setups);
        if let Some(setup) = known.get(&language.name) {
            return Ok(setup.clone());
        }
        let toolchain = Toolchain::find(language, &self.cache, || self.support(), cancel)?;
        let tables = format!("{:?}", (language, Vec::from_iter(self.sites.all())));
        let tables =
            Fingerprint::of_bytes((tables + &SUPPORT.map(|(_, text)| text).concat()).as_bytes());
        let key = entry_key("setup", &(&toolchain, language.build_variables(), tables));
        let setup = Arc::new(Setup { toolchain, key, builds_32_bits: OnceLock::new() });
        known.insert(language.name.clone(), setup.clone());
        Ok(setup)
    }
}

/// The source's own name and folder are left out, so that two copies are the same.
fn source_hash<'a>(source: &Source, others: impl Iterator<Item = &'a OwnFile>) -> Fingerprint {
    let text = Fingerprint::of_bytes(&source.text);
    let others: Vec<_> = others.map(|file| (&file.name, &file.hash)).collect();
    if others.is_empty() { text } else { Fingerprint::of("sources", &(text, others)) }
}
