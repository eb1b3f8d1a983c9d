//! Decides what the solutions of a run must not read: the answers, and each other.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::{
    files,
    model::{Finding, Verdict},
    problem::Solution,
    workspace::{Location, Source, Spec},
};

/// The folder of a person in a class, or else the one that the source lies in.
fn folder_of(source: &Source) -> Option<PathBuf> {
    let Location::Disk(path) = &source.location else { return None };
    let of_person =
        |class: &PathBuf| Some(class.join(path.parent()?.strip_prefix(class).ok()?.iter().next()?));
    source.class.as_ref().and_then(of_person).or(path.parent().map(Path::to_owned))
}

/// One solution alone, and those that lie with their problem, are taken to be the user's own and
/// are left as they are. `cache` holds the others' programs.
pub fn confine(specs: &[&Spec], cache: &Path, solutions: &mut [&mut Solution]) -> Result<()> {
    let is_own = |solution: &&mut Solution| {
        // A workspace's problems may share solutions.
        let spec = specs.iter().find(|spec| spec.id == solution.info.problem);
        let home = spec.and_then(|spec| {
            if spec.loose.is_some() { Some(&*spec.folder) } else { spec.folder.parent() }
        });
        let lies_with = |folder: PathBuf| home.is_some_and(|home| folder.starts_with(home));
        solution.source.class.is_none() && folder_of(&solution.source).is_none_or(lies_with)
    };
    if (solutions.len() == 1 && solutions[0].source.class.is_none()) || solutions.iter().all(is_own)
    {
        return Ok(());
    }
    let secret = specs.iter().flat_map(|spec| [&spec.folder, spec.cases_folder()]).chain([cache]);
    let secret: Vec<PathBuf> = secret.map(Path::to_owned).collect();
    let folders: Vec<Option<PathBuf>> =
        solutions.iter().map(|solution| folder_of(&solution.source)).collect();
    let classes = solutions.iter().filter_map(|solution| solution.source.class.as_ref());
    let mut hidden: Vec<PathBuf> =
        secret.iter().chain(folders.iter().flatten()).chain(classes).cloned().collect();
    hidden.sort_unstable();
    hidden.dedup_by(|inner, outer| inner.starts_with(outer));

    let mut sorted: Vec<&PathBuf> = folders.iter().flatten().collect();
    sorted.sort_unstable();
    for (solution, folder) in solutions.iter_mut().zip(&folders) {
        // A folder that holds nobody else's source, and no answers, may be read whole.
        let is_shared = |folder: &&PathBuf| {
            let next = sorted.get(sorted.partition_point(|other| other < folder) + 1);
            solution.source.person.is_none() && next.is_some_and(|other| other.starts_with(folder))
        };
        let own = folder.as_ref().filter(|folder| {
            !is_shared(folder) && !secret.iter().any(|secret| secret.starts_with(folder))
        });
        // What a source includes or imports is read for it, so that is no way in either.
        if let (Some(class), Some(folder), Some(_)) =
            (&solution.source.class, folder, &solution.source.person)
        {
            let cases = specs.iter().map(|spec| spec.cases_folder());
            let [class, folder] =
                [class, folder].map(|path| path.canonicalize().unwrap_or_default());
            let cases = Vec::from_iter(cases.filter_map(|path| path.canonicalize().ok()));
            // Files that lie in the class's folder itself are meant for everybody.
            let is_foreign = |file: &PathBuf| {
                let is_of_classmate = file.starts_with(&class) && file.parent() != Some(&class);
                !file.starts_with(&folder)
                    && (is_of_classmate || cases.iter().any(|cases| file.starts_with(cases)))
            };
            if let Some(file) =
                solution.files.iter().filter_map(|file| file.canonicalize().ok()).find(is_foreign)
            {
                let why =
                    format!("it includes or imports {}, which is not its own", files::shown(&file));
                (solution.program, solution.refusal) =
                    (None, Some(Finding::failure(Verdict::CE, "not its own", why)));
            }
        }
        solution.confine(&hidden, own.map(PathBuf::as_path))?;
    }
    Ok(())
}
