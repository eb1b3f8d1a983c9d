//! Keeps a language's large standard header precompiled, which is most of a C++ build.

use std::{ffi::OsString, fs};

use anyhow::Result;

use super::Compilation;
use crate::{
    build::{
        cache::{Entry, Scope, entry_key},
        language::{Precompile, Standard},
        reads::depfile,
        template::Values,
    },
    exec::Cancel,
    model::{Event, Fingerprint},
};

pub struct Header {
    /// Those that make the compiler use it.
    pub flags: Vec<OsString>,
    _entry: Entry<bool>,
}

impl Compilation<'_> {
    /// The large header, compiled for this standard, if this source uses it. The compiler passes
    /// over it where a mend's flags make it unfit.
    pub(super) fn precompiled(
        &self,
        standard: Option<&Standard>,
        may_make: bool,
        cancel: &Cancel,
    ) -> Result<Option<Header>> {
        let request = self.request;
        let Some(precompile) = &request.language.precompile else { return Ok(None) };
        if memchr::memmem::find(&request.source.text, precompile.header.as_bytes()).is_none()
            || request.cache().is_temporary()
        {
            return Ok(None);
        }
        let flags = request.spelled(&self.flags(standard))?;
        let folders: Vec<_> = self.search.folders.iter().map(|path| path.as_os_str()).collect();
        let key = entry_key("header", &(&request.setup.key, &flags, folders));
        let entry = if may_make {
            let make = || self.precompile(precompile, flags, &key, cancel);
            Some(request.cache().find_or_make(&key, make)?)
        } else {
            request.cache().find(&key)
        };
        Ok(entry.filter(|entry| entry.facts).map(|entry| Header {
            flags: Values::default().with("{folder}", &entry.folder).command(&precompile.use_flags),
            _entry: entry,
        }))
    }

    /// A failure is remembered too: the header is then compiled with each source.
    fn precompile(
        &self,
        precompile: &Precompile,
        mut flags: Vec<OsString>,
        key: &Fingerprint,
        cancel: &Cancel,
    ) -> Result<Entry<bool>> {
        let request = self.request;
        (request.listener)(Event::Working(&format!("precompiling {}, once", precompile.header)));
        let draft = request.cache().draft()?;
        let wrapper = draft.folder().join("wrapper.h");
        let product = draft.folder().join(format!("{}.gch", precompile.header));
        fs::write(&wrapper, format!("#include <{}>\n", precompile.header))?;
        fs::create_dir_all(product.parent().unwrap_or(&product))?;
        flags.extend(precompile.flags.iter().map(OsString::from));
        let values = request.values(draft.folder(), flags, false)?;
        let values = values.with("{source}", &wrapper).with("{program}", &product);
        let worked = request.run(&values, cancel)?.usage.succeeded();
        // A second `#include` looks for the header itself where the first found its compiled form.
        let stand_in = format!("#include_next <{}>\n", precompile.header);
        fs::write(draft.folder().join(&precompile.header), stand_in)?;
        let mut dependencies = draft.dependencies();
        let read = depfile::parse(&fs::read(draft.folder().join("deps")).unwrap_or_default());
        for path in read.iter().filter(|path| !request.cache().holds(path)) {
            let path = request.source.folder.join(path);
            dependencies.read(&path, Scope::Shared);
            for (place, scope) in self.search.shadows(&path, false) {
                dependencies.looked_for(&place, scope);
            }
        }
        request.cache().publish(key, dependencies, draft, worked)
    }
}
