//! Keeps a language's large standard header precompiled, which is most of a C++ build.

use std::{ffi::OsString, fs};

use anyhow::Result;

use super::Compilation;
use crate::{
    build::{
        cache::{self, Entry},
        depfile,
        language::Precompile,
    },
    exec::Cancel,
    model::Event,
};

impl Compilation<'_> {
    /// The language's large header, compiled with these flags, if this source uses it.
    pub(super) fn precompiled(
        &self,
        flags: &[OsString],
        may_make: bool,
        cancel: &Cancel,
    ) -> Result<Option<Entry<bool>>> {
        let Some(precompile) = &self.language.precompile else { return Ok(None) };
        if memchr::memmem::find(self.text, precompile.header.as_bytes()).is_none()
            || self.cache.is_temporary()
            || self.sanitize
        {
            return Ok(None);
        }
        let variables = self.language.build_variables();
        let key =
            cache::key((precompile, &self.language.compile, self.toolchain, variables, flags));
        let find_or_make = || {
            self.cache
                .find(&key)
                .map_or_else(|| self.precompile(precompile, flags, &key, cancel), Ok)
        };
        let entry = if may_make {
            Some(self.turns.take(&key, find_or_make)?)
        } else {
            self.cache.find(&key)
        };
        Ok(entry.filter(|entry| entry.facts))
    }

    /// A failure is remembered too: the header is then compiled with each source.
    fn precompile(
        &self,
        precompile: &Precompile,
        flags: &[OsString],
        key: &str,
        cancel: &Cancel,
    ) -> Result<Entry<bool>> {
        (self.listener)(Event::Working(&format!("precompiling {}, once", precompile.header)));
        let draft = self.cache.draft()?;
        let wrapper = draft.folder().join("wrapper.h");
        let product = draft.folder().join(format!("{}.gch", precompile.header));
        fs::write(&wrapper, format!("#include <{}>\n", precompile.header))?;
        fs::create_dir_all(product.parent().unwrap_or(&product))?;
        let flags =
            flags.iter().cloned().chain(precompile.flags.iter().map(OsString::from)).collect();
        let values = self
            .values(draft.folder(), flags, false)
            .with("{source}", &wrapper)
            .with("{program}", &product);
        let worked = self.run(&values, cancel)?.usage.succeeded();
        let mut sources =
            depfile::parse(&fs::read(draft.folder().join("deps")).unwrap_or_default());
        sources.retain(|path| *path != wrapper);
        self.cache.publish(key, draft, &sources, worked)
    }
}
