//! Prepares, once, what lets a language's runtime start sooner, such as the JVM's archive of
//! loaded classes.

use std::{ffi::OsString, path::Path};

use anyhow::Result;

use super::{
    cache::{Entry, entry_key},
    compile::Request,
    template::Values,
    toolchain::run_tool,
};
use crate::model::Event;

pub struct Prepared {
    /// What `{prepared}` stands for in the `run` command.
    pub flags: Vec<OsString>,
    pub entry: Entry<bool>,
}

/// None if there is nothing to prepare or it failed, which is remembered too.
pub fn prepare(request: &Request<'_>, compiler_folder: &Path) -> Result<Option<Prepared>> {
    let (builder, cache) = (request.builder, &request.builder.cache);
    let Some(prepare) = &request.language.prepare else { return Ok(None) };
    if cache.is_temporary() {
        return Ok(None);
    }
    let key = entry_key("runtime", &request.setup.key);
    let entry = cache.find_or_make(&key, || {
        (request.listener)(Event::Working(&format!("preparing {}, once", request.language.name)));
        let draft = cache.draft()?;
        let values = Values::default()
            .with("{compiler}", &request.setup.toolchain.compiler)
            .with("{compiler_folder}", compiler_folder)
            .with("{support}", builder.support()?)
            .with("{folder}", draft.folder());
        let mut worked = true;
        for command in &prepare.commands {
            worked = worked
                && run_tool(&values.command(command), &[], draft.folder(), request.cancel)?
                    .usage
                    .succeeded();
        }
        cache.publish(&key, draft.dependencies(), draft, worked)
    })?;
    let flags = Values::default().with("{folder}", &entry.folder).command(&prepare.use_flags);
    Ok(entry.facts.then_some(Prepared { flags, entry }))
}
