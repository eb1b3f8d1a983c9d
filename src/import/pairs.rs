//! Reads a folder of inputs and answers, such as `oj download` leaves.

use std::path::Path;

use anyhow::{Result, bail};

use super::{folder::Folder, plan::Plan};
use crate::files;

const CASE_FOLDERS: [&str; 2] = ["test", "tests"];

/// A folder called `test` goes by the name of the one above it.
pub fn problem_name(folder: &Path) -> String {
    let mut names =
        folder.ancestors().filter_map(Path::file_name).map(|name| name.to_string_lossy());
    names.find(|name| !CASE_FOLDERS.contains(&&**name)).unwrap_or_default().into_owned()
}

pub fn read(folder: &Folder<'_>) -> Result<Plan> {
    let inner = CASE_FOLDERS.into_iter().find(|name| folder.root.join(name).is_dir());
    let (cases, mut others) = folder.cases(inner.unwrap_or_default())?;
    if cases.is_empty() {
        bail!(
            "{} has no .in files, nor the data/sample or data/secret of a Kattis package",
            files::shown(&folder.root.join(inner.unwrap_or_default()))
        );
    }
    if let Some(inner) = inner {
        others.extend(folder.entries("")?.into_iter().filter(|entry| entry != inner));
    }
    let mut plan = Plan::new("a folder of cases");
    plan.cases = cases;
    plan.set_limits(None, None);
    others.iter().for_each(|path| plan.leave_out(path.display(), "no part of a case"));
    Ok(plan)
}
