//! The table of languages: the built-in entries, overlaid with the workspace's.

use std::{
    collections::BTreeMap,
    ffi::OsString,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use super::{reads::includes, rule::Rule};
use crate::{
    exec::Parking,
    files::{self, Content},
    yaml::{self, OneOrMore, Size},
};

/// Declares an entry whose keys are all optional, so that one entry can overlay another.
macro_rules! language {
    ($($key:ident: $kind:ty,)*) => {
        #[derive(Clone, Debug, Default, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Language {
            #[serde(skip)]
            pub name: String,
            $(pub $key: Option<$kind>,)*
        }

        impl Language {
            fn overlay(&mut self, other: Self) {
                $(self.$key = other.$key.or(self.$key.take());)*
            }
        }
    };
}

language! {
    extensions: Vec<String>,
    first_line: String,
    entry_points: Vec<String>,
    main_pattern: String,
    takes_many: bool,
    compiler: OneOrMore<String>,
    version: Vec<String>,
    locate: Locate,
    libraries: Vec<String>,
    chosen_by: Vec<String>,
    build_env: Vec<String>,
    stage_as: String,
    flags: Vec<String>,
    link: Vec<String>,
    linkers: Vec<Linker>,
    compile: Vec<String>,
    compile_env: BTreeMap<String, String>,
    standard_flag: String,
    standards: Vec<Standard>,
    rewrites: Vec<Rewrite>,
    retries: Vec<Rule>,
    precompile: Precompile,
    preprocess: Vec<String>,
    sanitize: Vec<String>,
    debug: Vec<String>,
    flags_for_32_bits: Vec<String>,
    define_flag: String,
    include_flags: Vec<String>,
    reads: Reads,
    unknown_reads: String,
    cpu_clock: String,
    deps_in_output: String,
    missing_in_output: String,
    errors_in_output: String,
    error_line: String,
    warning_line: String,
    comments: String,
    opens: String,
    prepare: Prepare,
    parking: Parking,
    run: Vec<String>,
    run_env: BTreeMap<String, String>,
    starts_processes: bool,
    time_factor: f64,
    extra_memory: Size,
    out_of_memory: String,
    crash: String,
    typo: String,
    exit_statuses: BTreeMap<i32, String>,
}

/// How to ask a version manager's shim for the real program.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Locate {
    pub arguments: Vec<String>,
    pub then: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Standard {
    pub name: String,
    #[serde(default)]
    pub flags: Vec<String>,
    /// Why a site that has this standard refuses what does not build under it.
    pub reason: Option<String>,
}

/// How to learn which files a program reads, beside its source.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reads {
    /// The compiler lists them, and looks for them as a C compiler does.
    Includes,
    /// The compiler lists them.
    Listed,
    Python,
    /// Any neighbour whose name is among the source's words.
    Mentioned,
    Nothing,
}

/// A linker that is quicker than the compiler's usual one, but that not every system has.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Linker {
    program: String,
    flags: Vec<String>,
}

/// A change to a copy of the source, for what another system's compiler accepted.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Rewrite {
    pub find: String,
    pub replace: String,
    pub note: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Precompile {
    pub header: String,
    pub flags: Vec<String>,
    #[serde(rename = "use")]
    pub use_flags: Vec<String>,
}

/// Commands that are run once, to fill a `{folder}` that lets the runtime start sooner.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prepare {
    pub commands: Vec<Vec<String>>,
    #[serde(rename = "use")]
    pub use_flags: Vec<String>,
}

impl Language {
    pub fn claims(&self, path: &Path) -> bool {
        self.has_extension(&path.extension().unwrap_or_default().to_string_lossy())
    }

    pub fn reads(&self) -> Reads {
        let writes_a_list = self.compile.iter().flatten().any(|word| word.contains("{deps}"));
        let is_listed = writes_a_list || self.deps_in_output.is_some();
        self.reads.unwrap_or(if is_listed { Reads::Listed } else { Reads::Mentioned })
    }

    /// Where a C compiler looks for the user's headers, in order. A relative path starts from the
    /// source's folder.
    pub fn include_folders(&self, added: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let words: Vec<_> = self.compile.iter().chain(&self.flags).flatten().cloned().collect();
        let mut folders = includes::split_flags(&words).0;
        for folder in added {
            folders.push(std::path::absolute(folder)?);
        }
        Ok(folders.into_iter().chain(includes::folders_by_variable()).collect())
    }

    /// The values of the environment variables that change what the compiler makes.
    pub fn build_variables(&self) -> Vec<(&String, Option<OsString>)> {
        self.build_env.iter().flatten().map(|name| (name, std::env::var_os(name))).collect()
    }

    /// With those of the first linker that is installed.
    pub fn link_flags(&self) -> Vec<&String> {
        let linker =
            self.linkers.iter().flatten().find(|linker| which::which(&linker.program).is_ok());
        self.link.iter().chain(linker.map(|linker| &linker.flags)).flatten().collect()
    }

    fn has_extension(&self, extension: &str) -> bool {
        self.extensions.iter().flatten().any(|known| known.trim_start_matches('.') == extension)
    }
}

pub struct Languages(BTreeMap<String, Language>);

impl Languages {
    /// The built-in table, with the file at `overrides` laid over it if there is one.
    pub fn load(overrides: &Path) -> Result<Self> {
        let built_in = Content::Bytes(include_bytes!("languages.yaml").into());
        let mut table: BTreeMap<String, Language> =
            yaml::read(&built_in, "the built-in languages")?;
        if overrides.exists() {
            let file = files::shown(overrides);
            let entries: BTreeMap<String, Language> =
                yaml::read(&Content::File(overrides.to_owned()), &file)?;
            for (name, entry) in entries {
                let language = table.entry(name.clone()).or_default();
                language.overlay(entry);
                if language.extensions.is_none()
                    || language.compiler.is_none()
                    || language.run.is_none()
                {
                    bail!(
                        "{file}: `{name}` is a new language, so it needs `extensions`, `compiler` and `run`"
                    );
                }
                if language.time_factor.is_some_and(|factor| !(0.01..=1000.0).contains(&factor)) {
                    bail!("{file}: the `time_factor` of `{name}` must be from 0.01 to 1000");
                }
            }
        }
        table.iter_mut().for_each(|(name, language)| language.name.clone_from(name));
        Ok(Self(table))
    }

    pub fn named(&self, name: &str) -> Result<&Language> {
        let names = || self.0.keys().cloned().collect::<Vec<_>>().join(", ");
        self.0
            .get(name)
            .with_context(|| format!("unknown language `{name}`, expected one of {}", names()))
    }

    pub fn knows(&self, path: &Path) -> bool {
        !self.with_extension(path).is_empty()
    }

    /// By the extension, then by the first line where several share it.
    pub fn of(&self, path: &Path, text: &[u8]) -> Result<&Language> {
        // Notepad adds `.txt` to a name.
        let is_text = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("txt"));
        let name = if is_text && !self.knows(path) { &path.with_extension("") } else { path };
        let mut plain = None;
        for language in self.with_extension(name) {
            let first_line = || {
                String::from_utf8_lossy(
                    text.split(|&byte| byte == b'\n').next().unwrap_or_default(),
                )
            };
            match &language.first_line {
                Some(pattern) if regex(pattern)?.is_match(&first_line()) => return Ok(language),
                Some(_) => {}
                None => plain = plain.or(Some(language)),
            }
        }
        plain.with_context(|| {
            let mut known: Vec<&str> = self
                .0
                .values()
                .filter_map(|language| Some(language.extensions.as_ref()?.first()?.as_str()))
                .collect();
            known.dedup();
            format!(
                "cannot tell the language of {}: its extension is none of .{}",
                files::shown(path),
                known.join(" .")
            )
        })
    }

    /// `A.CPP` is C++, but `a.C` and `a.c` differ, so the exact spelling goes first.
    fn with_extension(&self, path: &Path) -> Vec<&Language> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let spelled = |extension: &str| -> Vec<&Language> {
            self.0.values().filter(|language| language.has_extension(extension)).collect()
        };
        Some(spelled(&extension))
            .filter(|found| !found.is_empty())
            .unwrap_or_else(|| spelled(&extension.to_lowercase()))
    }
}

pub fn regex(pattern: &str) -> Result<Regex> {
    Regex::new(pattern).with_context(|| format!("the pattern `{pattern}` is not valid"))
}
