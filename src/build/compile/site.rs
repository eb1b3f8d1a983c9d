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
const NO_32_BITS: &str = "the compiler cannot make 32-bit programs; on x86, installing \
    g++-multilib (Debian, Ubuntu) would let it";

/// What the site would say of a source.
#[derive(Default)]
pub struct Judgement {
    pub refusal: Option<String>,
    pub cautions: Vec<String>,
}

fn caution(place: &str, rule: &Rule) -> String {
    format!("{place}: {}", rule.note.as_deref().unwrap_or_default())
}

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

    /// A note, if the source uses a plain `long` and the build cannot give it the site's size.
    pub(super) fn long_note(&self) -> Result<Option<String>> {
        let request = self.request;
        if self.has_32_bits || !request.site_has_32_bits() {
            return Ok(None);
        }
        let long = regex(r"\blong\b(\s+(?:long|double)\b)?")?;
        let place = self.find(&long, false, |found| found.get(1).is_none())?;
        let Some((place, site)) = place.zip(request.site) else { return Ok(None) };
        let why = if request.can_build_32_bits()? { "`__int128` needs that" } else { NO_32_BITS };
        Ok(Some(format!(
            "{place}: {}'s `long` has 32 bits, but here it has 64, since {why}",
            site.name
        )))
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

    pub(super) fn judgement_by_source(&self) -> Result<Judgement> {
        let mut judgement = Judgement::default();
        for rule in self.rules(|site| &site.cautions).filter(|rule| rule.when.is_none()) {
            judgement.cautions.extend(self.place_of(rule)?.map(|place| caution(&place, rule)));
        }
        if self.has_other_compilers() {
            return Ok(judgement);
        }
        for rule in self.rules(|site| &site.refusals).filter(|rule| rule.when.is_none()) {
            if let Some(place) = self.place_of(rule)? {
                judgement.refusal = Some(self.refusal(&place, rule.note.as_deref()));
                break;
            }
        }
        Ok(judgement)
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

    /// For an attempt under the site's own standard. A message that names no line, as about an
    /// unknown flag, is this compiler's own affair.
    pub(super) fn add_by_compiler(
        &self,
        judgement: &mut Judgement,
        attempt: &Attempt<'_>,
    ) -> Result<()> {
        let messages = &attempt.messages;
        let place = |line: usize| format!("{}:{line}", self.request.source.name());
        let matching = |rule: &Rule| {
            let pattern = rule.when.as_deref().map(regex).transpose()?;
            anyhow::Ok(pattern.map(|pattern| messages.located(&pattern)).unwrap_or_default())
        };
        let mut errors = if attempt.succeeded() { Vec::new() } else { messages.located_errors() };
        for rule in self.rules(|site| &site.cautions) {
            let found = matching(rule)?;
            errors.retain(|error| !found.contains(error));
            let first = found.iter().find_map(|(_, line)| *line);
            judgement.cautions.extend(first.map(|line| caution(&place(line), rule)));
        }
        let reason = attempt.standard.and_then(|standard| standard.reason.as_deref());
        let mut faults: Vec<_> = errors.into_iter().map(|error| (error, reason)).collect();
        for rule in self.rules(|site| &site.refusals) {
            faults.extend(matching(rule)?.into_iter().map(|found| (found, rule.note.as_deref())));
        }
        let faults =
            faults.into_iter().filter_map(|((said, line), reason)| Some((line?, said, reason)));
        judgement.refusal = faults.min_by_key(|&(line, ..)| line).map(|(line, said, reason)| {
            format!("{}\n{}", self.refusal(&place(line), reason), words::head(said.as_bytes(), 240))
        });
        Ok(())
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
            format!("{all} would forgive this: `--site {one}`{unpinned} would have {mend}")
        });
        Ok(notes.collect())
    }
}
