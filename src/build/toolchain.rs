//! Finds a language's compiler, and runs it within bounds.

use std::{
    collections::BTreeSet,
    env,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::{
    cache::{Cache, entry_key},
    language::Language,
    template::Values,
};
use crate::{
    exec::{self, Bounds, Cancel, Guard, Invocation, Launcher, Usage},
    files::Stamp,
    model::{Fingerprint, words},
};

pub const COMPILER_BOUNDS: Bounds = Bounds {
    cpu: Duration::from_secs(30),
    idle: Duration::from_secs(60),
    memory_bytes: 2 << 30,
    output_bytes: 1 << 30,
    sparse: false,
};
const MOST_MESSAGE_BYTES: u64 = 1 << 20;
const LARGEST_SCRIPT: u64 = 64 << 10;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Toolchain {
    /// The real program, behind any version manager's shim.
    pub compiler: PathBuf,
    pub version: String,
    /// A compiler that is a script may add flags, which its version does not show.
    pub script: Option<Fingerprint>,
    pub libraries: Libraries,
    stamp: Option<Stamp>,
}

/// Where an interpreter finds the modules that are not the user's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Libraries {
    pub standard_modules: BTreeSet<String>,
    pub package_folders: Vec<PathBuf>,
}

pub struct ToolRun {
    pub usage: Usage,
    /// The start of stdout and stderr together.
    pub messages: Vec<u8>,
}

/// Runs a trusted program with the user's environment.
pub fn run_tool(
    command: &[OsString],
    variables: &[(String, OsString)],
    folder: &Path,
    cancel: &Cancel,
) -> Result<ToolRun> {
    let mut invocation = Invocation::default();
    let (program, arguments) =
        command.split_first().context("languages.yaml: a command is empty")?;
    invocation.argument(
        which::which(program).with_context(|| format!("cannot find {}", program.display()))?,
    )?;
    arguments.iter().try_for_each(|argument| invocation.argument(argument))?;
    env::vars_os().try_for_each(|(name, value)| invocation.variable(name, value))?;
    variables.iter().try_for_each(|(name, value)| invocation.variable(name, value))?;
    invocation.in_folder(folder)?;
    let (nothing, messages) = (exec::memory_file()?, exec::memory_file()?);
    let mut launcher = Launcher::start(Guard::Open)?;
    launcher.submit(&invocation, COMPILER_BOUNDS, [&nothing, &messages, &messages])?;
    let usage = launcher.wait(cancel)?;
    Ok(ToolRun { usage, messages: exec::read_part(&messages, 0, MOST_MESSAGE_BYTES)? })
}

impl Toolchain {
    pub fn find(
        language: &Language,
        cache: &Cache,
        support: impl FnOnce() -> Result<PathBuf>,
        cancel: &Cancel,
    ) -> Result<Self> {
        let names = language.compiler.as_ref().map_or(&[][..], |names| &names.0);
        let found = names.iter().find_map(|name| which::which(name).ok()).with_context(|| {
            format!(
                "no compiler for {}: install {}, or name another in languages.yaml",
                language.name,
                names.join(" or ")
            )
        })?;
        let choices: Vec<String> =
            language.chosen_by.iter().flatten().map(|choice| state_of(choice)).collect();
        let questions = format!("{:?}", (&language.locate, &language.version, &language.libraries));
        let key =
            entry_key("toolchain", &(found.as_os_str(), Stamp::of(&found), questions, choices));
        if let Some(entry) = cache
            .find::<Self>(&key)
            .filter(|entry| Stamp::of(&entry.facts.compiler) == entry.facts.stamp)
        {
            return Ok(entry.facts);
        }
        let values = Values::default().with("{support}", support()?);
        let ask = |program: &Path, arguments: &[String]| {
            let command: Vec<OsString> =
                [program.into()].into_iter().chain(values.command(arguments)).collect();
            run_tool(&command, &[], Path::new(&env::current_dir()?), cancel)
        };
        let mut compiler = found;
        if let Some(locate) = &language.locate {
            let answer = ask(&compiler, &locate.arguments)?;
            let said = words::last_lines(&answer.messages, 1);
            if !answer.usage.succeeded() {
                bail!("{} does not work ({}): {said}", compiler.display(), answer.usage.exit);
            }
            let mut real = PathBuf::from(said);
            real.extend(&locate.then);
            compiler = if real.is_file() { real } else { compiler };
        }
        let answer = ask(&compiler, language.version.as_deref().unwrap_or(&["--version".into()]))?;
        // The JVM announces the options that it finds in the environment.
        let version =
            words::lines(&answer.messages).filter(|line| !line.starts_with(b"Picked up")).take(1);
        let version = words::clipped_lines(version);
        let mut libraries = Libraries::default();
        if let Some(arguments) = &language.libraries {
            for line in String::from_utf8_lossy(&ask(&compiler, arguments)?.messages).lines() {
                match line.split_once(' ') {
                    Some(("module", name)) => drop(libraries.standard_modules.insert(name.into())),
                    Some(("packages", folder)) => libraries.package_folders.push(folder.into()),
                    _ => {}
                }
            }
        }
        let text = crate::files::require_file(&compiler, LARGEST_SCRIPT)
            .ok()
            .and_then(|()| fs::read(&compiler).ok());
        let script =
            text.filter(|text| text.starts_with(b"#!")).map(|it| Fingerprint::of_bytes(&it));
        let toolchain = Self { stamp: Stamp::of(&compiler), version, script, libraries, compiler };
        let draft = cache.draft()?;
        Ok(cache.publish(&key, draft.dependencies(), draft, toolchain)?.facts)
    }
}

/// The present state of a `$VARIABLE`, a `~/file`, or a file looked for from here upward.
fn state_of(choice: &str) -> String {
    if let Some(variable) = choice.strip_prefix('$') {
        return format!("{:?}", env::var_os(variable));
    }
    let stamp = match choice.strip_prefix("~/") {
        Some(file) => dirs::home_dir().and_then(|home| Stamp::of(&home.join(file))),
        None => env::current_dir()
            .ok()
            .and_then(|here| here.ancestors().find_map(|folder| Stamp::of(&folder.join(choice)))),
    };
    format!("{stamp:?}")
}
