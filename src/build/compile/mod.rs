//! Compiles one source into a cache entry, or learns why it does not compile.

mod attempt;
mod code;
mod facts;
mod header;
mod messages;
mod site;
mod stage;
mod standards;

use std::{
    ffi::OsString,
    path::Path,
    sync::{Mutex, OnceLock},
    thread,
};

use anyhow::Result;

pub use facts::Facts;

use super::{
    Builder, Options, Setup,
    cache::{Cache, Draft, Entry, entry_key},
    language::{Language, Reads, Standard},
    reads::{Imports, includes},
    site::Site,
    source::Source,
    template::Values,
    toolchain::{ToolRun, run_tool},
};
use crate::{
    exec::Cancel,
    files,
    model::{Event, Fingerprint, Listener},
};
use code::Code;

/// What is to be built, and how.
pub(super) struct Request<'a> {
    pub builder: &'a Builder,
    pub cancel: &'a Cancel,
    pub listener: Listener<'a>,
    pub language: &'a Language,
    pub setup: &'a Setup,
    pub source: &'a Source,
    pub imports: &'a Imports,
    /// None where the site does not take the language.
    pub site: Option<&'a Site>,
    pub options: Options<'a>,
}

impl Request<'_> {
    pub fn sanitizes(&self) -> bool {
        self.options.sanitize && self.language.sanitize.is_some()
    }

    fn pinned_standard(&self) -> Option<&str> {
        let mut standards = self.options.standards.iter();
        standards.find(|(name, _)| *name == self.language.name).map(|&(_, standard)| standard)
    }

    fn cache(&self) -> &Cache {
        &self.builder.cache
    }

    /// The build from the cache, or a new one.
    pub fn entry(&self) -> Result<Entry<Facts>> {
        let key = self.key()?;
        let entry = self.cache().find_or_make(&key, || Compilation::new(self)?.compile(&key))?;
        // The package that the note asked for may have been installed since.
        if entry.facts.wants_32_bits && self.can_build_32_bits()? {
            return Compilation::new(self)?.compile(&key);
        }
        Ok(entry)
    }

    fn key(&self) -> Result<Fingerprint> {
        let (source, options) = (self.source, &self.options);
        // Python's imports do not change what is compiled.
        let mentioned =
            if self.language.reads() == Reads::Mentioned { &self.imports.files[..] } else { &[] };
        let files = (source.main.as_os_str(), Fingerprint::of_bytes(&source.text));
        let files = (files, source.folder.as_os_str(), &source.others, mentioned);
        let site = self.site.map(|site| &site.name);
        let flags = (self.pinned_standard(), self.sanitizes(), options.debug, options.defines);
        Ok(entry_key("build", &(&self.setup.key, files, site, flags, self.include_flags()?)))
    }

    /// The flags that every try under this standard has, before placeholders are filled in.
    fn flags(&self, standard: Option<&Standard>, has_32_bits: bool) -> Vec<String> {
        let (language, options) = (self.language, &self.options);
        let mut flags = Vec::new();
        if let Some(standard) = standard {
            flags.extend(
                language.standard_flag.iter().map(|it| it.replace("{standard}", &standard.name)),
            );
            flags.extend_from_slice(&standard.flags);
        }
        for (is_wanted, more) in [
            (true, &language.flags),
            (has_32_bits, &language.flags_for_32_bits),
            (self.sanitizes(), &language.sanitize),
            (options.debug, &language.debug),
        ] {
            if is_wanted {
                flags.extend(more.iter().flatten().cloned());
            }
        }
        if let Some(template) = &language.define_flag {
            flags.extend(options.defines.iter().map(|define| {
                let name = define.split('=').next().unwrap_or(define);
                template.replace("{name}", name).replace("{define}", define)
            }));
        }
        flags
    }

    fn include_flags(&self) -> Result<Vec<OsString>> {
        let mut flags = Vec::new();
        for folder in self.options.includes {
            let values = Values::default().with("{folder}", std::path::absolute(folder)?);
            flags
                .extend(values.command(self.language.include_flags.as_deref().unwrap_or_default()));
        }
        Ok(flags)
    }

    /// The flags as the compiler gets them.
    fn spelled(&self, flags: &[String]) -> Result<Vec<OsString>> {
        let values = Values::default().with("{support}", self.builder.support()?);
        Ok(values.command(flags).into_iter().chain(self.include_flags()?).collect())
    }

    fn values(&self, out: &Path, flags: Vec<OsString>, link: bool) -> Result<Values> {
        Ok(Values::default()
            .with("{support}", self.builder.support()?)
            .with("{compiler}", &self.setup.toolchain.compiler)
            .with("{original}", &self.source.main)
            .with("{out}", out)
            .with("{deps}", out.join("deps"))
            .with_list("{flags}", flags)
            .with_list("{link}", if link { self.language.link_flags() } else { Vec::new() }))
    }

    /// In the source's folder, so that the user's own files have relative paths.
    fn run(&self, values: &Values, cancel: &Cancel) -> Result<ToolRun> {
        let variables = self.language.compile_env.iter().flatten();
        let variables: Vec<_> =
            variables.map(|(name, value)| (name.clone(), values.word(value))).collect();
        let command = values.command(self.language.compile.as_deref().unwrap_or_default());
        run_tool(&command, &variables, &self.source.folder, cancel)
    }
}

/// A request that the cache could not answer, and what is learnt on the way.
struct Compilation<'a> {
    request: &'a Request<'a>,
    /// For files that are no product. What changes after its making is not trusted.
    scratch: Draft,
    /// Empty unless the language has `#include`.
    search: includes::Search,
    pinned: Option<Standard>,
    has_32_bits: bool,
    code: OnceLock<Code>,
    reading_code: Mutex<()>,
}

impl<'a> Compilation<'a> {
    fn new(request: &'a Request<'a>) -> Result<Self> {
        let (source, language) = (request.source, request.language);
        // In a class, only the folder tells one person's source from another's.
        let is_bundled = request.cache().holds(&source.main);
        let name = if is_bundled { source.name() } else { files::shown(&source.main) };
        (request.listener)(Event::Working(&format!("building {name}")));
        let scratch = request.cache().draft()?;
        let mut search = includes::Search::default();
        if language.reads() == Reads::Includes {
            let sources = [&source.main].into_iter().chain(&source.more).cloned().collect();
            let folders = language.include_folders(request.options.includes)?;
            search = includes::Search::new(sources, &source.folder, &folders);
        }
        let pinned = request.pinned_standard();
        let pinned = pinned.map(|name| Standard { name: name.to_owned(), ..Standard::default() });
        let (code, reading_code) = Default::default();
        let mut compilation =
            Self { request, scratch, search, pinned, has_32_bits: false, code, reading_code };
        compilation.has_32_bits = compilation.builds_32_bits()?;
        Ok(compilation)
    }

    fn compile(&self, key: &Fingerprint) -> Result<Entry<Facts>> {
        thread::scope(|scope| {
            // This may need the preprocessor, which need not keep the compiler waiting.
            let opened_files = scope.spawn(|| self.opened_files());
            let tried = self.try_standards()?;
            self.publish(key, tried, joined(opened_files)?)
        })
    }

    fn flags(&self, standard: Option<&Standard>) -> Vec<String> {
        self.request.flags(standard, self.has_32_bits)
    }
}

fn joined<T>(thread: thread::ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
