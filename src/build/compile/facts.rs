//! What is remembered of a build: what it came from, its fingerprint, and what to tell the user.

use std::path::{Path, PathBuf};

use anyhow::Result;
use indexmap::IndexSet;
use regex_lite::Captures;
use serde::{Deserialize, Serialize};

use super::{Compilation, attempt::Attempt, standards::Tried};
use crate::{
    build::{
        SUPPORT,
        cache::{Dependencies, Entry, Scope},
        language::{Reads, regex},
        reads::{self, OwnFile, depfile, includes},
        repack::repack,
    },
    model::Fingerprint,
};

#[derive(Serialize, Deserialize)]
pub struct Facts {
    /// The compiler's message, if there is no program.
    pub error: Option<String>,
    pub refusal: Option<String>,
    pub standard: Option<String>,
    pub main_class: String,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    pub opened_files: Vec<String>,
    pub reads_cpu_clock: bool,
    /// The user's files that the compiler read, beside the source.
    pub own_files: Vec<OwnFile>,
    /// Stands for all else that decides the program: the compiler, its flags, the system's files.
    pub recipe: Fingerprint,
    /// It would be built otherwise if the compiler could make 32-bit programs.
    pub wants_32_bits: bool,
}

/// The files that a build read, beside the source.
#[derive(Default)]
struct Inputs {
    own: Vec<OwnFile>,
    installed: Vec<Fingerprint>,
    is_partial: bool,
}

impl Compilation<'_> {
    pub(super) fn publish(
        &self,
        key: &Fingerprint,
        Tried { attempt, judgement }: Tried<'_>,
        opened_files: Vec<String>,
    ) -> Result<Entry<Facts>> {
        let request = self.request;
        let mut dependencies = self.scratch.dependencies();
        let mut inputs = self.inputs(&attempt, &mut dependencies)?;
        inputs.installed.sort_by(|first, second| first.as_str().cmp(second.as_str()));
        dependencies.is_settled &= !inputs.is_partial;
        let long_note = self.long_note()?;
        let cpu_clock = request.language.cpu_clock.as_deref().map(regex).transpose()?;
        let cpu_clock =
            cpu_clock.map(|pattern| self.find(&pattern, false, |_| true)).transpose()?;
        let mut facts = Facts {
            error: None,
            recipe: if dependencies.is_settled {
                self.recipe(&attempt, &inputs, judgement.refusal.is_some())
            } else {
                Fingerprint::default()
            },
            refusal: judgement.refusal,
            standard: request.pinned_standard().map(str::to_owned),
            main_class: attempt.staged.main_class.clone(),
            notes: Vec::new(),
            warnings: Vec::new(),
            opened_files,
            reads_cpu_clock: cpu_clock.flatten().is_some(),
            own_files: inputs.own,
            wants_32_bits: long_note.is_some() && !request.can_build_32_bits()?,
        };
        if !attempt.succeeded() {
            let notes = self.forgiveness(&attempt)?.into_iter().map(|it| format!("\nnote: {it}"));
            facts.error = Some(attempt.complaint() + &notes.collect::<String>());
            dependencies.is_settled &= self.fails_for_certain(&attempt);
            return request.cache().publish(key, dependencies, request.cache().draft()?, facts);
        }
        facts.standard = attempt.standard.map(|standard| standard.name.clone());
        facts.notes = self.mend_notes(&attempt);
        facts.notes.extend(judgement.cautions.into_iter().chain(long_note));
        facts.warnings = attempt.messages.warnings();
        if !facts.warnings.is_empty() {
            facts.warnings.extend(self.forgiveness(&attempt)?);
        }
        repack(&attempt.program(), request.cache());
        request.cache().publish(key, dependencies, attempt.draft, facts)
    }

    fn mend_notes(&self, attempt: &Attempt<'_>) -> Vec<String> {
        let mut notes = attempt.staged.notes.clone();
        notes.extend(attempt.rules.iter().filter_map(|rule| rule.note.clone()));
        let flags = attempt.standard.map_or(&[][..], |standard| &standard.flags);
        let added = flags.windows(2).filter(|pair| pair[0] == "-include");
        notes.extend(added.map(|pair| format!("added #include <{}>", pair[1])));
        notes
    }

    /// Whether the failure can be kept: it lies in the source, and all that was read is known.
    fn fails_for_certain(&self, attempt: &Attempt<'_>) -> bool {
        let messages = &attempt.messages;
        let is_all_known = match self.request.language.reads() {
            Reads::Includes => !attempt.depfile().is_empty(),
            reads => reads != Reads::Listed,
        };
        is_all_known
            && !attempt.gave_up()
            && !messages.failed_to_link()
            && !messages.text.contains("fatal error")
            && messages.located_errors().iter().any(|(_, line)| line.is_some())
    }

    /// Holds no path, so that it is the same in every checkout.
    fn recipe(&self, attempt: &Attempt<'_>, inputs: &Inputs, is_refused: bool) -> Fingerprint {
        let request = self.request;
        let (language, toolchain) = (request.language, &request.setup.toolchain);
        let site = request.site.map(|site| &site.name);
        let flags =
            [self.flags(attempt.standard), attempt.rule_flags(request.sanitizes())].concat();
        let words = || flags.iter().chain(language.compile.iter().flatten());
        let support = SUPPORT.iter().filter(|(name, _)| words().any(|word| word.ends_with(name)));
        let support: Vec<_> = support.collect();
        let mut variables = language.build_variables();
        variables.retain(|(name, _)| !name.ends_with("PATH"));
        let compiler = (&language.name, &toolchain.version, &toolchain.script, variables);
        let building =
            (&language.compile, &language.compile_env, &language.link, &language.rewrites);
        let flags = (includes::split_flags(&flags).1, support);
        let running = (&language.run, &language.run_env, language.starts_processes);
        let read = (&inputs.installed, &self.search.tests);
        let outcome = (attempt.succeeded(), is_refused);
        Fingerprint::of("recipe", &(compiler, building, flags, running, read, site, outcome))
    }

    fn inputs(&self, attempt: &Attempt<'_>, dependencies: &mut Dependencies) -> Result<Inputs> {
        let (source, language) = (self.request.source, self.request.language);
        // The key stands for these as they were first read. A save since then must not be filed
        // under it.
        let text = Fingerprint::of_bytes(&source.text);
        let others = source.others.iter().map(|file| (Path::new(&file.path), &file.hash));
        for (path, hash) in others.chain([(&*source.main, &text)]) {
            dependencies.is_settled &= dependencies.read(path, Scope::Own) == *hash;
        }
        let mut inputs = Inputs::default();
        let (read, missing) = self.listed_files(attempt)?;
        for path in read {
            let (is_own, full) = (self.is_own(&path), source.folder.join(&path));
            let hash = dependencies.read(&full, if is_own { Scope::Own } else { Scope::Shared });
            for (place, scope) in self.search.shadows(&full, is_own) {
                dependencies.looked_for(&place, scope);
            }
            if is_own {
                let name = full.file_name().unwrap_or_default().to_string_lossy().into_owned();
                inputs.own.push(OwnFile { path: full.into(), name, hash });
            } else {
                inputs.installed.push(hash);
            }
        }
        let flags = language.flags.iter().chain(&language.link).flatten().cloned();
        let named = reads::named_by_flags(&flags.collect::<Vec<_>>(), &source.folder);
        inputs.is_partial = named.is_none();
        inputs
            .installed
            .extend(named.iter().flatten().map(|path| dependencies.read(path, Scope::Shared)));
        if let Some(pattern) = &language.unknown_reads {
            let pattern = regex(pattern)?;
            let counts = |found: Captures<'_>| found.get(found.len() - 1).is_some();
            let texts = self.as_saved();
            inputs.is_partial |=
                texts.iter().any(|(_, text)| pattern.captures_iter(text).any(counts));
        }
        let missing = missing.into_iter().map(|path| (source.folder.join(path), Scope::Own));
        for (place, scope) in missing.chain(self.search.places.iter().cloned()) {
            dependencies.looked_for(&place, scope);
        }
        for name in depfile::variables(&attempt.depfile()) {
            inputs.installed.push(Fingerprint::of("variable", &(&name, std::env::var_os(&name))));
            dependencies.variable(name);
        }
        Ok(inputs)
    }

    /// For a file as the compiler names it.
    pub(super) fn is_own(&self, path: &Path) -> bool {
        let request = self.request;
        let is_added =
            |folder: &PathBuf| std::path::absolute(folder).is_ok_and(|it| path.starts_with(it));
        match request.language.reads() {
            _ if path.is_relative() => true,
            _ if request.cache().holds(path) => false,
            Reads::Includes => self.search.is_own(path),
            // Only a compiler that prints its search tells of the system's files.
            _ if request.language.deps_in_output.is_none() => true,
            _ => {
                path.starts_with(&request.source.folder)
                    || request.options.includes.iter().any(is_added)
            }
        }
    }

    /// What the compiler read beside the source, and what it did not find, as it names them.
    fn listed_files(
        &self,
        attempt: &Attempt<'_>,
    ) -> Result<(IndexSet<PathBuf>, IndexSet<PathBuf>)> {
        let (source, language) = (self.request.source, self.request.language);
        let printed = |pattern: &Option<String>| -> Result<IndexSet<PathBuf>> {
            let Some(pattern) = pattern else { return Ok(IndexSet::new()) };
            let pattern = regex(pattern)?;
            let found = pattern.captures_iter(&attempt.messages.text);
            let names = found.filter_map(|found| found.iter().skip(1).flatten().next());
            Ok(names.map(|name| PathBuf::from(name.as_str())).collect())
        };
        let (mut read, mut missing) =
            (printed(&language.deps_in_output)?, printed(&language.missing_in_output)?);
        read.extend(depfile::parse(&attempt.depfile()));
        // The compiler's list is cut short by a failure, and covers one source of several.
        if !attempt.succeeded() || !source.more.is_empty() {
            read.extend(self.search.reached.iter().map(|(path, _)| path.clone()));
        }
        // A Rust module may be `a.rs` or `a/mod.rs`, but not both.
        for path in read.iter().filter(|path| path.extension().is_some_and(|end| end == "rs")) {
            missing.insert(match path.parent() {
                Some(folder) if path.ends_with("mod.rs") => folder.with_extension("rs"),
                _ => path.with_extension("").join("mod.rs"),
            });
        }
        let is_outside = |path: &PathBuf| !self.request.cache().holds(path);
        read.retain(|path| is_outside(path) && source.folder.join(path) != source.main);
        missing.retain(is_outside);
        Ok((read, missing))
    }
}
