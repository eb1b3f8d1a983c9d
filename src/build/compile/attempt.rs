//! One try at compiling a source under one standard, with the mends and retries that it calls for.

use std::{fs, path::PathBuf};

use anyhow::Result;

use super::{
    Compilation,
    messages::Messages,
    stage::{Staged, stage},
};
use crate::{
    build::{
        PROGRAM_FILE,
        cache::Draft,
        language::{Standard, regex},
        rule::Rule,
        toolchain::COMPILER_BOUNDS,
    },
    exec::{Cancel, Usage},
};

pub struct Attempt<'a> {
    pub standard: Option<&'a Standard>,
    pub draft: Draft,
    pub staged: Staged,
    /// The mends and retries that went in.
    pub rules: Vec<&'a Rule>,
    /// None for a language that is not compiled.
    pub usage: Option<Usage>,
    pub messages: Messages,
}

impl Attempt<'_> {
    pub fn program(&self) -> PathBuf {
        self.draft.folder().join(PROGRAM_FILE)
    }

    pub fn succeeded(&self) -> bool {
        self.usage.is_none_or(|usage| usage.succeeded())
    }

    /// Whether the compiler ran out of time or memory, which no other standard would cure.
    pub fn gave_up(&self) -> bool {
        self.usage.is_some_and(|usage| {
            usage.overrun.is_some()
                || usage.cpu > COMPILER_BOUNDS.cpu
                || usage.memory_kib << 10 > COMPILER_BOUNDS.memory_bytes
        })
    }

    /// The list that the compiler wrote of what it read.
    pub fn depfile(&self) -> Vec<u8> {
        fs::read(self.draft.folder().join("deps")).unwrap_or_default()
    }

    pub fn rule_flags(&self, sanitize: bool) -> Vec<String> {
        self.rules.iter().flat_map(|rule| rule.flags(sanitize)).cloned().collect()
    }

    /// Why it failed, in a few lines, of which the first is the error.
    pub fn complaint(&self) -> String {
        let text = self.messages.errors();
        match self.usage {
            _ if self.gave_up() => {
                format!("the compiler passed its limit of time or memory\n{text}").trim_end().into()
            }
            Some(usage) if text.is_empty() => format!("the compiler said nothing: {}", usage.exit),
            _ => text,
        }
    }
}

impl Compilation<'_> {
    pub(super) fn attempt<'s>(
        &'s self,
        standard: Option<&'s Standard>,
        may_precompile: bool,
        cancel: &Cancel,
    ) -> Result<Attempt<'s>> {
        let request = self.request;
        let draft = request.cache().draft()?;
        let staged = stage(request.language, request.source, draft.folder())?;
        let messages = Messages::new(request.language, &request.source.name())?;
        let mut attempt =
            Attempt { standard, draft, staged, rules: Vec::new(), usage: None, messages };
        if request.language.compile.is_none() {
            return Ok(attempt);
        }
        let retries = request.language.retries.iter().flatten();
        let retries = retries.filter(|retry| retry.checking_flags.is_some() == request.sanitizes());
        let mut waiting: Vec<&Rule> = self.mends().chain(retries).collect();
        attempt.rules = self.take_rules(&mut waiting, |rule| Ok(rule.when.is_none()))?;
        let header = self.precompiled(standard, may_precompile, cancel)?;
        loop {
            let mut flags = request.spelled(&self.flags(standard))?;
            flags.extend(header.iter().flat_map(|header| header.flags.clone()));
            flags.extend(request.spelled(&attempt.rule_flags(request.sanitizes()))?);
            let is_plain = !request.sanitizes() && !request.options.debug;
            let link = is_plain && !attempt.rules.iter().any(|rule| rule.without_link);
            let values = request
                .values(attempt.draft.folder(), flags, link)?
                .with("{source}", &attempt.staged.path)
                .with_list("{source}", attempt.staged.arguments(request.source))
                .with("{program}", attempt.program())
                .with("{encoding}", if attempt.staged.is_utf8 { "UTF-8" } else { "ISO-8859-1" });
            let run = request.run(&values, cancel)?;
            attempt.usage = Some(run.usage);
            attempt.messages.text = self.about_the_source(&run.messages, &attempt.staged)?;
            let answers = |rule: &Rule| rule.answers(&attempt.messages.text, !attempt.succeeded());
            // A name that a mend supplies is no reason to link in another way.
            let mut called =
                self.take_rules(&mut waiting, |rule| Ok(!rule.without_link && answers(rule)?))?;
            if called.is_empty() && link {
                called = self.take_rules(&mut waiting, answers)?;
            }
            if called.is_empty() || attempt.gave_up() {
                return Ok(attempt);
            }
            attempt.rules.extend(called);
        }
    }

    /// Takes out the rules that are due, and whose patterns the source matches.
    fn take_rules<'r>(
        &self,
        waiting: &mut Vec<&'r Rule>,
        is_due: impl Fn(&Rule) -> Result<bool>,
    ) -> Result<Vec<&'r Rule>> {
        let mut taken = Vec::new();
        for rule in std::mem::take(waiting) {
            let holds = is_due(rule)? && self.place_of(rule)?.is_some();
            if holds { &mut taken } else { &mut *waiting }.push(rule);
        }
        Ok(taken)
    }

    /// The compiler's messages, about the user's file rather than its staged copy.
    fn about_the_source(&self, messages: &[u8], staged: &Staged) -> Result<String> {
        let messages = String::from_utf8_lossy(messages);
        if staged.path.is_relative() || messages.is_empty() {
            return Ok(messages.into_owned());
        }
        let staged_name = staged.path.file_name().unwrap_or_default().to_string_lossy();
        // Compilers name the copy by its full path, by a relative one, or by its name alone.
        let [path, name] =
            [&staged.path.to_string_lossy(), &staged_name].map(|it| regex_lite::escape(it));
        let copy = regex(&format!(r"(?m){path}|(\S*/draft-\w+/|^){name}"))?;
        let own_name = self.request.source.name();
        Ok(copy.replace_all(&messages, regex_lite::NoExpand(&own_name)).into_owned())
    }
}
