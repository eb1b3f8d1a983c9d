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
    let secret = specs.iter().flat_map(|spec| spec.secrets()).chain([cache]);
    let secret: Vec<PathBuf> = secret.map(Path::to_owned).collect();
    let folders: Vec<Option<PathBuf>> =
        solutions.iter().map(|solution| folder_of(&solution.source)).collect();
    let classes = solutions.iter().filter_map(|solution| solution.source.class.as_ref());
    let mut hidden: Vec<PathBuf> =
        secret.iter().chain(folders.iter().flatten()).chain(classes).cloned().collect();
    hidden.sort_unstable();
    hidden.dedup_by(|inner, outer| inner.starts_with(outer));

    let cases =
        Vec::from_iter(specs.iter().filter_map(|spec| spec.cases_folder().canonicalize().ok()));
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
        if let Some(file) = foreign_file(solution, &cases) {
            let why =
                format!("it includes or imports {}, which is not its own", files::shown(&file));
            solution.refusal = Some(Finding::failure(Verdict::CE, "not its own", why));
            solution.program = None;
        }
        solution.confine(&hidden, own.map(PathBuf::as_path))?;
    }
    Ok(())
}

/// A case or a classmate's file that a person's source includes or imports. The build reads those
/// for it, so hiding them from the run is not enough.
fn foreign_file(solution: &Solution, cases: &[PathBuf]) -> Option<PathBuf> {
    let source = &solution.source;
    source.person.as_ref()?;
    let (class, own) =
        (source.class.as_ref()?.canonicalize().ok()?, folder_of(source)?.canonicalize().ok()?);
    // Files that lie in the class's folder itself are meant for everybody.
    let is_of_class = |file: &Path| file.starts_with(&class) && file.parent() != Some(&class);
    let mut files = solution.files.iter().filter_map(|file| file.canonicalize().ok());
    files.find(|file| {
        !file.starts_with(&own)
            && (is_of_class(file) || cases.iter().any(|cases| file.starts_with(cases)))
    })
}
