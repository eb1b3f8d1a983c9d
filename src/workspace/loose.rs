//! Makes a problem of what the command line names: an id, or a source in the user's own folder.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::{
    CaseStore, Spec, Workspace, archive, config_file,
    layouts::{self, IsSource},
};
use crate::{exec::Cancel, files};

impl Workspace {
    /// Whether a first argument names solutions as well as the problem.
    pub fn is_loose(&self, argument: &Path, has_cases: bool) -> bool {
        !self.has(&argument.to_string_lossy())
            && (argument.is_file() || (argument.is_dir() && has_cases))
    }

    /// `cases` is a folder or a zip to take in place of the problem's own cases.
    pub fn open(
        &self,
        argument: &Path,
        cases: Option<&Path>,
        is_source: IsSource<'_>,
        cancel: &Cancel,
    ) -> Result<Spec> {
        let typed = argument.to_string_lossy();
        let path = std::path::absolute(argument)?;
        let is_loose = self.is_loose(argument, cases.is_some());
        let source = (is_loose && path.is_file()).then_some(path.as_path());
        let named = cases.map(|cases| named_cases(cases, source, is_source, cancel)).transpose()?;
        let id = if is_loose { self.owner_of(&path) } else { Some(&*typed) };
        if let Some(id) = id {
            if !self.has(id) && is_source(argument) {
                bail!("there is no file {typed}");
            }
            let mut spec = self.problem(id)?;
            named.into_iter().for_each(|cases| spec.use_cases(cases));
            return Ok(spec);
        }
        let folder = source.and_then(Path::parent).unwrap_or(&path);
        // A class's folder says nothing of the problem, but its data may.
        let name = match cases {
            Some(cases) if source.is_none() => cases.canonicalize()?.with_extension(""),
            _ => folder.canonicalize()?,
        };
        let id =
            name.file_name().map_or_else(|| "problem".into(), |name| files::shown(name.as_ref()));
        let cases_are_named = named.is_some();
        let cases = match named {
            Some(cases) => cases,
            None => CaseStore::Found(layouts::loose_cases(&path, is_source)?),
        };
        // Settings beside the source come first, then any that came with the cases.
        let with_cases = if cases_are_named { config_file(cases.folder()) } else { None };
        let file = config_file(folder).or(with_cases);
        let folder = file.as_deref().and_then(Path::parent).unwrap_or(folder).to_owned();
        let is_theirs = cases_are_named && folder == cases.folder();
        let mut spec =
            Spec::read(&id, folder, file, cases, false).map_err(|error| match is_theirs {
                true => error.context("if --cases names a package, take it in with `judge import`"),
                false => error,
            })?;
        spec.loose = Some(argument.to_owned());
        Ok(spec)
    }

    /// A problem with no settings and no cases.
    pub fn blank_problem(&self) -> Result<Spec> {
        Spec::read(
            "this format",
            self.root.clone(),
            None,
            CaseStore::Found(Default::default()),
            false,
        )
    }

    /// The problem of the workspace in whose folder a file lies.
    fn owner_of<'a>(&self, path: &'a Path) -> Option<&'a str> {
        let mut parts = path.strip_prefix(self.problem_folder("")).ok()?.iter();
        let id = parts.next()?.to_str()?;
        // Someone's own `problems/abc100/a.cpp` with samples beside it is loose.
        let is_laid_out = parts.next()? == "solutions" || self.cases_folder(id).is_dir();
        (is_laid_out && self.has(id)).then_some(id)
    }
}

fn named_cases(
    path: &Path,
    source: Option<&Path>,
    is_source: IsSource<'_>,
    cancel: &Cancel,
) -> Result<CaseStore> {
    let path = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
    if path.is_dir() {
        return Ok(CaseStore::Found(layouts::cases_at(&path, source, is_source)?));
    }
    let unpacked = archive::unpack(&path, cancel)?;
    Ok(CaseStore::Archive(layouts::cases_at(unpacked.root(), source, is_source)?, unpacked, path))
}
