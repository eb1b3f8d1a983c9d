//! What a site changes in a build: its mends, its 32-bit `long`, and what it would refuse.

use std::fs;

use anyhow::Result;
use indexmap::IndexMap;

use super::{Compilation, Request, attempt::Attempt};
use crate::{
    build::{
        PROGRAM_FILE,
        cache::entry_key,
        language::{Standard, regex},
        rule::Rule,
        site::Site,
        toolchain::run_tool,
    },
    model::words,
};

/// Needs the 32-bit headers of the C library and of the kernel.
const PROBE: &str = "#include <errno.h>\nint main(void) { return sizeof(long) != 4; }\n";
const NO_32_BITS: &str = "`long` has 32 bits, but here it has 64, since the compiler cannot make \
    32-bit programs; on x86, installing g++-multilib (Debian, Ubuntu) would let it";

impl Request<'_> {
    /// Only a yes is kept in the cache: a no ends when a package is installed.
    pub(super) fn can_build_32_bits(&self) -> Result<bool> {
        let (cache, key) = (self.cache(), entry_key("32 bits", &self.setup.key));
        if let Some(known) = self.setup.builds_32_bits.get() {
            return Ok(*known);
        }
        let entry = cache.find_or_make(&key, || {
            let draft = cache.draft()?;
            let (source, program) =
                (draft.folder().join("probe.c"), draft.folder().join(PROGRAM_FILE));
            fs::write(&source, PROBE)?;
            let flags =
                self.spelled(self.language.flags_for_32_bits.as_deref().unwrap_or_default())?;
            let values = self.values(draft.folder(), flags, false)?;
            let values = values.with("{source}", source).with("{program}", &program);
            let works = self.run(&values, self.cancel)?.usage.succeeded()
                && run_tool(&[program.into()], &[], draft.folder(), self.cancel)
                    .is_ok_and(|run| run.usage.succeeded());
            let mut dependencies = draft.dependencies();
            dependencies.is_settled = works;
            cache.publish(&key, dependencies, draft, works)
        })?;
        Ok(*self.setup.builds_32_bits.get_or_init(|| entry.facts))
    }

    fn site_has_32_bits(&self) -> bool {
        self.site.is_some_and(|site| site.long_has_32_bits)
            && self.language.flags_for_32_bits.is_some()
    }
}

impl<'a> Compilation<'a> {
    /// A source with `__int128` cannot be built so, and should still be judged.
    pub(super) fn builds_32_bits(&self) -> Result<bool> {
        Ok(self.request.site_has_32_bits()
            && self.find(&regex(r"\b__u?int128")?, false, |_| true)?.is_none()
            && self.request.can_build_32_bits()?)
    }

    /// A note, if the source uses a plain `long` and the compiler cannot give it the site's size.
    pub(super) fn long_note(&self) -> Result<Option<String>> {
        let request = self.request;
        if self.has_32_bits || !request.site_has_32_bits() || request.can_build_32_bits()? {
            return Ok(None);
        }
        let long = regex(r"\blong\b(\s+(?:long|double)\b)?")?;
        let place = self.find(&long, false, |found| found.get(1).is_none())?;
        Ok(place
            .zip(request.site)
            .map(|(place, site)| format!("{place}: {}'s {NO_32_BITS}", site.name)))
    }

    fn rules(&self, of: impl Fn(&'a Site) -> &'a [Rule]) -> impl Iterator<Item = &'a Rule> {
        let request = self.request;
        request.site.into_iter().flat_map(of).filter(|rule| rule.is_for(request.language))
    }

    /// Under a pinned standard, a source is built as it is written.
    pub(super) fn mends(&self) -> impl Iterator<Item = &'a Rule> {
        let is_pinned = self.pinned.is_some();
        self.rules(move |site| if is_pinned { &[] } else { &site.mends })
    }

    pub(super) fn cautions(&self) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        for rule in self.rules(|site| &site.cautions) {
            notes.extend(
                self.place_of(rule)?
                    .zip(rule.note.as_ref())
                    .map(|(place, note)| format!("{place}: {note}")),
            );
        }
        Ok(notes)
    }

    /// To pin another standard than the site's is to say that its compilers have changed.
    fn has_other_compilers(&self) -> bool {
        let of_site =
            self.request.site.and_then(|site| site.standards.get(&self.request.language.name));
        of_site
            .zip(self.pinned.as_ref())
            .is_some_and(|(of_site, pinned)| of_site.name != pinned.name)
    }

    pub(super) fn site_standard(&self) -> Option<&'a Standard> {
        if self.has_other_compilers() {
            return None;
        }
        self.request.site?.standards.get(&self.request.language.name)
    }

    pub(super) fn refusal_by_source(&self) -> Result<Option<String>> {
        if self.has_other_compilers() {
            return Ok(None);
        }
        for rule in self.rules(|site| &site.refusals).filter(|rule| rule.when.is_none()) {
            if let Some(place) = self.place_of(rule)? {
                return Ok(Some(self.refusal(&place, rule.note.as_deref())));
            }
        }
        Ok(None)
    }

    /// For an attempt under the site's own standard.
    pub(super) fn refusal_by_compiler(&self, attempt: &Attempt<'_>) -> Result<Option<String>> {
        let mut faults = Vec::new();
        for rule in self.rules(|site| &site.refusals) {
            let Some(when) = &rule.when else { continue };
            let found = attempt.messages.located(&regex(when)?);
            faults.extend(found.into_iter().map(|(said, line)| (line, said, rule.note.as_deref())));
        }
        if !attempt.succeeded() {
            let reason = attempt.standard.and_then(|standard| standard.reason.as_deref());
            let errors = attempt.messages.located_errors();
            faults.extend(errors.into_iter().map(|(said, line)| (line, said, reason)));
        }
        // A failure that names no line, such as an unknown flag, is this compiler's own.
        let first =
            faults.into_iter().filter_map(|(line, said, reason)| Some((line?, said, reason)));
        Ok(first.min_by_key(|&(line, ..)| line).map(|(line, said, reason)| {
            let place = format!("{}:{line}", self.request.source.name());
            format!("{}\n{}", self.refusal(&place, reason), words::head(said.as_bytes(), 240))
        }))
    }

    fn refusal(&self, place: &str, reason: Option<&str>) -> String {
        let site = self.request.site.map_or("", |site| &site.name);
        let reason = reason.unwrap_or("its standard does not allow it");
        format!("{place}: {site} would refuse this: {reason}")
    }

    /// Names the sites whose mends would cure what the compiler complained of.
    pub(super) fn forgiveness(&self, attempt: &Attempt<'_>) -> Result<Vec<String>> {
        let (request, said) = (self.request, &attempt.messages.text);
        if request.site.is_some() && self.pinned.is_none() {
            return Ok(Vec::new());
        }
        let mut sites: IndexMap<&str, Vec<&str>> = IndexMap::new();
        for site in request.builder.sites.all().filter(|site| site.takes(request.language)) {
            for mend in site.mends.iter().filter(|mend| mend.is_for(request.language)) {
                // The messages quote the lines that they are about.
                let is_cause = match mend.source_pattern() {
                    Some(pattern) if mend.when.is_none() => regex(pattern)?.is_match(said),
                    _ => mend.answers(said, !attempt.succeeded())?,
                };
                if is_cause && self.place_of(mend)?.is_some() {
                    sites
                        .entry(mend.note.as_deref().unwrap_or_default())
                        .or_default()
                        .push(&site.name);
                }
            }
        }
        let unpinned = if self.pinned.is_some() { ", with no standard pinned," } else { "" };
        let notes = sites.into_iter().map(|(mend, sites)| {
            let (all, one) = (sites.join(" and "), sites[0]);
            format!("note: {all} would forgive this: `--site {one}`{unpinned} would have {mend}")
        });
        Ok(notes.collect())
    }
}
