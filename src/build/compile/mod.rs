//! Compiles one source: under each of its language's standards until one takes it.

mod attempt;
mod header;

use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    thread,
};

use anyhow::{Result, anyhow, bail};
use serde::{Deserialize, Serialize};

use crate::build::{
    cache::{self, Cache, Entry, Turns},
    depfile,
    language::{Language, Standard, regex},
    repack::repack,
    stage::stage,
    template::Values,
    toolchain::{ToolRun, Toolchain, run_tool},
};
use crate::{
    exec::Cancel,
    model::{Fingerprint, Listener},
};

use attempt::Attempt;

/// A compiler that says this failed for no fault of the source.
const MACHINE_FAULTS: &str = "No space left on device|Disk quota exceeded|Read-only file system|build cache|linker `.*` not found|cannot execute '(cc1|as|ld)";

/// What is remembered of a build.
#[derive(Clone, Serialize, Deserialize)]
pub struct Facts {
    pub standard: Option<String>,
    pub main_class: String,
    pub notes: Vec<String>,
    pub source_hash: Fingerprint,
    /// The user's own files that went in, the source among them.
    pub own_files: Vec<OsString>,
    pub flags: Vec<OsString>,
}

pub struct Compilation<'a> {
    pub cache: &'a Cache,
    pub cancel: &'a Cancel,
    pub listener: Listener<'a>,
    pub turns: &'a Turns,
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    /// Absolute.
    pub source: &'a Path,
    pub text: &'a [u8],
    pub pinned_standard: Option<&'a str>,
    pub sanitize: bool,
    pub options: super::Options<'a>,
}

pub enum Compiled {
    Built(Entry<Facts>),
    /// The compiler's message, and the user's files that it is known to have read.
    Refused(String, Vec<PathBuf>),
}

impl Compilation<'_> {
    pub fn key(&self) -> String {
        let source = (self.source, blake3::hash(self.text));
        cache::key((
            self.language,
            self.toolchain,
            self.language.build_variables(),
            source,
            self.pinned_standard,
            self.sanitize,
            (self.options.defines, self.options.includes, self.options.debug),
        ))
    }

    pub fn compile(&self) -> Result<Compiled> {
        let standards = match self.pinned_standard {
            Some(name) => vec![Standard { name: name.to_owned(), flags: Vec::new() }],
            None => self.language.standards.clone().unwrap_or_default(),
        };
        let first = self.attempt(standards.first(), true, self.cancel)?;
        if first.succeeded() {
            return self.publish(first, standards.first());
        }
        if let Some(fault) = regex(MACHINE_FAULTS)?.find(&first.messages()) {
            bail!("{} could not work: {}", self.toolchain.compiler.display(), fault.as_str());
        }
        if !first.gave_up()
            && let Some((attempt, standard)) =
                self.first_success(standards.get(1..).unwrap_or_default())?
        {
            // This standard is in use here, so the next edit should be quick too.
            self.precompiled(&self.flags(Some(standard), &[]), true, self.cancel)?;
            return self.publish(attempt, Some(standard));
        }
        let own_files = self.files_read(&first)?.into_iter().filter(|path| path.is_relative());
        Ok(Compiled::Refused(
            first.complaint(self.language, self.source)?,
            own_files.map(|path| self.folder().join(path)).collect(),
        ))
    }

    /// Tries the standards side by side, and takes the earliest in the list that works.
    fn first_success<'s>(
        &self,
        standards: &'s [Standard],
    ) -> Result<Option<(Attempt, &'s Standard)>> {
        let rest = self.cancel.child()?;
        thread::scope(|scope| {
            let tries: Vec<_> = standards
                .iter()
                .map(|standard| scope.spawn(|| self.attempt(Some(standard), false, &rest)))
                .collect();
            for (attempt, standard) in tries.into_iter().zip(standards) {
                let attempt = attempt.join().map_err(|_| anyhow!("a build panicked"))??;
                if attempt.succeeded() {
                    rest.cancel();
                    return Ok(Some((attempt, standard)));
                }
            }
            Ok(None)
        })
    }

    fn attempt(
        &self,
        standard: Option<&Standard>,
        may_precompile: bool,
        cancel: &Cancel,
    ) -> Result<Attempt> {
        let draft = self.cache.draft()?;
        let staged = stage(self.language, self.source, self.text, draft.folder())?;
        let mut attempt = Attempt { draft, run: None, staged };
        if self.language.compile.is_none() {
            return Ok(attempt);
        }
        let mut extra_flags = Vec::new();
        let mut link = !self.sanitize && !self.options.debug;
        let mut retries: Vec<_> = self.language.retries.iter().flatten().collect();
        loop {
            let mut flags = self.flags(standard, &extra_flags);
            let header =
                self.precompiled(&flags, may_precompile && extra_flags.is_empty(), cancel)?;
            if let (Some(header), Some(precompile)) = (&header, &self.language.precompile) {
                flags.extend(
                    Values::default()
                        .with("{folder}", &header.folder)
                        .command(&precompile.use_flags),
                );
            }
            let values = self
                .values(attempt.draft.folder(), flags, link)
                .with("{source}", &attempt.staged.path)
                .with("{program}", attempt.program())
                .with("{encoding}", if attempt.staged.is_utf8 { "UTF-8" } else { "ISO-8859-1" });
            attempt.run = Some(self.run(&values, cancel)?);
            let messages = attempt.messages();
            let mut called_for = None;
            for (index, retry) in retries.iter().enumerate() {
                // Other link flags mend a failure; other compile flags mend a success.
                if retry.without_link != attempt.succeeded()
                    && regex(&retry.when)?.is_match(&messages)
                {
                    called_for = called_for.or(Some(index));
                }
            }
            let Some(retry) =
                called_for.filter(|_| !self.sanitize).map(|index| retries.remove(index))
            else {
                return Ok(attempt);
            };
            extra_flags.extend_from_slice(&retry.flags);
            link &= !retry.without_link;
            attempt.staged.notes.extend(retry.note.clone());
        }
    }

    fn flags(&self, standard: Option<&Standard>, extra: &[String]) -> Vec<OsString> {
        let language = self.language;
        let mut flags = Vec::new();
        if let (Some(standard), Some(template)) = (standard, &language.standard_flag) {
            flags.push(Values::default().with("{standard}", &standard.name).word(template));
            flags.extend(standard.flags.iter().map(OsString::from));
        }
        let sanitizers = language.sanitize.iter().flatten().filter(|_| self.sanitize);
        flags.extend(
            language.flags.iter().flatten().chain(sanitizers).chain(extra).map(OsString::from),
        );
        if language.precompile.is_some() || language.name == "c" {
            flags.extend(self.options.defines.iter().map(|name| format!("-D{name}").into()));
            for folder in self.options.includes {
                flags.extend(["-I".into(), std::path::absolute(folder).unwrap_or_default().into()]);
            }
            if self.options.debug {
                flags.extend(["-g".into(), "-O0".into()]);
            }
        }
        flags
    }

    fn values(&self, out: &Path, flags: Vec<OsString>, link: bool) -> Values {
        Values::default()
            .with("{compiler}", &self.toolchain.compiler)
            .with("{original}", self.source)
            .with("{out}", out)
            .with("{deps}", out.join("deps"))
            .with_list("{flags}", flags)
            .with_list("{link}", if link { self.language.link_flags() } else { Vec::new() })
    }

    /// In the source's folder, so that the user's own files have relative paths.
    fn run(&self, values: &Values, cancel: &Cancel) -> Result<ToolRun> {
        let variables: Vec<_> = self
            .language
            .compile_env
            .iter()
            .flatten()
            .map(|(name, value)| (name.clone(), values.word(value)))
            .collect();
        run_tool(
            &values.command(self.language.compile.as_deref().unwrap_or_default()),
            &variables,
            self.folder(),
            cancel,
        )
    }

    fn folder(&self) -> &Path {
        self.source.parent().unwrap_or(self.source)
    }

    /// As the compiler names them, without what is in the cache.
    fn files_read(&self, attempt: &Attempt) -> Result<Vec<PathBuf>> {
        let mut paths =
            depfile::parse(&fs::read(attempt.draft.folder().join("deps")).unwrap_or_default());
        if let Some(pattern) = &self.language.deps_in_output {
            paths.extend(
                regex(pattern)?
                    .captures_iter(&attempt.messages())
                    .filter_map(|found| Some(PathBuf::from(found.get(1)?.as_str()))),
            );
        }
        let is_product = |path: &PathBuf| {
            path.starts_with(attempt.draft.folder())
                || path.extension().is_some_and(|end| end == "gch")
        };
        let mut seen = std::collections::HashSet::new();
        paths.retain(|path| {
            !is_product(path) && *path != attempt.staged.path && seen.insert(path.clone())
        });
        Ok(paths)
    }

    fn publish(&self, attempt: Attempt, standard: Option<&Standard>) -> Result<Compiled> {
        repack(&attempt.program(), self.cache);
        let mut hasher = blake3::Hasher::new();
        hasher.update(self.text);
        let mut own_files = vec![self.source.as_os_str().to_owned()];
        let mut sources = vec![self.source.to_owned()];
        for path in self.files_read(&attempt)? {
            let full = self.folder().join(&path);
            if path.is_relative() && full.is_file() {
                hasher.update_reader(fs::File::open(&full)?)?;
                own_files.push(full.clone().into());
            }
            sources.push(full);
        }
        // The key stands for the text as first read; a save since then must not be filed under it.
        let key = if fs::read(self.source).is_ok_and(|now| now == self.text) {
            self.key()
        } else {
            cache::key(attempt.draft.folder())
        };
        let facts = Facts {
            standard: standard.map(|standard| standard.name.clone()),
            main_class: attempt.staged.main_class,
            notes: attempt.staged.notes,
            source_hash: hasher.finalize().into(),
            own_files,
            flags: self.flags(standard, &[]),
        };
        Ok(Compiled::Built(self.cache.publish(&key, attempt.draft, &sources, facts)?))
    }
}
