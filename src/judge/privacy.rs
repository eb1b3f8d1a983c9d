//! Decides what the solutions of a run must not read: the answers, and each other.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anyhow::Result;

use crate::{
    files,
    harness::Harness,
    model::{Finding, Verdict},
    problem::Solution,
    workspace::{Location, Source, Spec},
};

/// A person's own folder, or else the one that the source lies in.
fn folder_of(source: &Source) -> Option<&Path> {
    let Location::Disk(path) = &source.location else { return None };
    let around = source.belongings.iter().find(|own| *own != path && path.starts_with(own));
    around.map(PathBuf::as_path).or(path.parent())
}

/// One solution alone, and those that lie with their problem, are taken to be the user's own and
/// are left as they are.
pub fn confine(
    harness: &Harness<'_>,
    specs: &[&Spec],
    solutions: &mut [&mut Solution],
) -> Result<()> {
    let is_own = |solution: &&mut Solution| {
        // A workspace's problems may share solutions.
        let spec = specs.iter().find(|spec| spec.id == solution.info.problem);
        let home = spec.and_then(|spec| {
            if spec.loose.is_some() { Some(&*spec.folder) } else { spec.folder.parent() }
        });
        let lies_with = |folder: &Path| home.is_some_and(|home| folder.starts_with(home));
        solution.source.class.is_none() && folder_of(&solution.source).is_none_or(lies_with)
    };
    if (solutions.len() == 1 && solutions[0].source.class.is_none()) || solutions.iter().all(is_own)
    {
        return Ok(());
    }
    // The cache holds the others' programs.
    let secret =
        specs.iter().flat_map(|spec| spec.secrets()).chain([harness.builder.cache.folder()]);
    let secret: Vec<PathBuf> = secret.map(Path::to_owned).collect();
    let folders: Vec<Option<PathBuf>> =
        solutions.iter().map(|solution| folder_of(&solution.source).map(Path::to_owned)).collect();
    let classes = solutions.iter().filter_map(|solution| solution.source.class.as_ref());
    let mut hidden: Vec<PathBuf> =
        secret.iter().chain(folders.iter().flatten()).chain(classes).cloned().collect();
    hidden.sort_unstable();
    hidden.dedup_by(|inner, outer| inner.starts_with(outer));

    let owners = Owners::new(harness, specs, solutions);
    let mut sorted: Vec<&PathBuf> = folders.iter().flatten().collect();
    sorted.sort_unstable();
    for (solution, folder) in solutions.iter_mut().zip(&folders) {
        // A folder that holds nobody else's source, and no answers, may be read whole.
        let is_shared = |folder: &&PathBuf| match solution.source.person {
            Some(_) => !solution.source.belongings.contains(folder),
            None => {
                let next = sorted.get(sorted.partition_point(|other| other < folder) + 1);
                next.is_some_and(|other| other.starts_with(folder))
            }
        };
        let own = folder.as_ref().filter(|folder| {
            !is_shared(folder) && !secret.iter().any(|secret| secret.starts_with(folder))
        });
        if let Some(file) = owners.foreign_file(solution) {
            let why =
                format!("it includes or imports {}, which is not its own", files::shown(&file));
            solution.refusal = Some(Finding::failure(Verdict::CE, "not its own", why));
            solution.program = None;
        }
        solution.confine(&hidden, own.map(PathBuf::as_path))?;
    }
    Ok(())
}

/// The places that belong to somebody, by their real paths. A build reads what a source includes
/// or imports, so hiding those from the run is not enough.
struct Owners {
    cases: HashSet<PathBuf>,
    problems: HashSet<PathBuf>,
    people: HashSet<PathBuf>,
    /// The folders of `-I`, which are meant for everybody.
    libraries: HashSet<PathBuf>,
}

fn real_paths(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> HashSet<PathBuf> {
    paths.into_iter().filter_map(|path| path.as_ref().canonicalize().ok()).collect()
}

impl Owners {
    fn new(harness: &Harness<'_>, specs: &[&Spec], solutions: &[&mut Solution]) -> Self {
        let belongings = solutions.iter().flat_map(|solution| &solution.source.belongings);
        Self {
            cases: real_paths(specs.iter().map(|spec| spec.cases_folder())),
            problems: real_paths(specs.iter().map(|spec| &spec.folder)),
            people: real_paths(HashSet::<&PathBuf>::from_iter(belongings)),
            libraries: real_paths(&harness.settings.includes),
        }
    }

    /// A case, a file of the problem or a classmate's file that a source in a class has used.
    fn foreign_file(&self, solution: &Solution) -> Option<PathBuf> {
        let class = solution.source.class.as_ref()?.canonicalize().ok()?;
        let own = real_paths(&solution.source.belongings);
        let is_foreign = |file: &PathBuf| {
            let is_in = |places: &HashSet<_>| file.ancestors().any(|place| places.contains(place));
            let is_common = file.starts_with(&class) || is_in(&self.libraries);
            // A class may keep its cases in its own folder, but its sources are none of them.
            let is_case = is_in(&self.cases) && !self.cases.contains(&class);
            !is_in(&own)
                && (is_case || is_in(&self.people) || (is_in(&self.problems) && !is_common))
        };
        real_paths(&solution.files).into_iter().filter(is_foreign).min()
    }
}
