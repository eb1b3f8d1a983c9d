//! Drops the modules of a Rust library that the solution never names.
//!
//! A library is a module that says `#![allow(dead_code)]`, and so expects to be used in part.

use std::{collections::HashSet, ops::Range};

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

use super::tokens::{inner_attributes, inside, is, item_length, range, split_attributes};

/// Attributes that can act without the module's name being written anywhere.
const FAR_REACHING: [&str; 7] = [
    "macro_export",
    "macro_use",
    "no_mangle",
    "export_name",
    "link_section",
    "global_allocator",
    "unsafe",
];

struct Module {
    name: String,
    range: Range<usize>,
    /// The modules that it may name.
    names: HashSet<String>,
}

pub fn without_unused_modules(text: &str) -> Option<String> {
    let tokens = Vec::from_iter(text.parse::<TokenStream>().ok()?);
    let libraries = tokens.windows(3).filter(|item| is(&item[0], "mod"));
    let mut unused: Vec<Module> = libraries
        .filter_map(|item| inside(&item[2], Delimiter::Brace))
        .filter(|body| inner_attributes(body).any(|attribute| allows_dead_code(&attribute)))
        .flat_map(|body| Vec::from_iter(items(&body).map_while(|item| item).filter_map(droppable)))
        .collect();
    let mut named = HashSet::new();
    collect_names(&tokens, false, &unused, &mut named);
    while let Some(place) = unused.iter().position(|module| named.contains(&module.name)) {
        named.extend(unused.remove(place).names);
    }
    let mut text = text.to_owned();
    for Module { range, .. } in unused.into_iter().rev() {
        let line_break = usize::from(text[range.end..].starts_with('\n'));
        text.replace_range(range.start..range.end + line_break, "");
    }
    Some(text)
}

fn allows_dead_code(attribute: &[TokenTree]) -> bool {
    matches!(attribute, [word, list] if is(word, "allow")
        && inside(list, Delimiter::Parenthesis).iter().flatten().any(|lint| is(lint, "dead_code")))
}

/// A module's items, each with its attributes. They end with `None` at one that is not understood.
fn items(body: &[TokenTree]) -> impl Iterator<Item = Option<&[TokenTree]>> {
    let mut rest = &body[3 * inner_attributes(body).count()..];
    std::iter::from_fn(move || {
        rest.first()?;
        let (_, bare) = split_attributes(rest);
        let length = item_length(bare).map(|length| rest.len() - bare.len() + length);
        let item = length.map(|length| &rest[..length]);
        rest = &rest[length.unwrap_or(rest.len())..];
        Some(item)
    })
}

/// The item, if it is a module that can matter only to code that names it.
fn droppable(item: &[TokenTree]) -> Option<Module> {
    let (_, [word, name, block]) = split_attributes(item) else { return None };
    let body = inside(block, Delimiter::Brace)?;
    let parts: Vec<&[TokenTree]> = items(&body).collect::<Option<_>>()?;
    let is_declared = |token: &TokenTree| {
        body.windows(2).any(|pair| {
            ["struct", "enum", "trait"].iter().any(|kind| is(&pair[0], kind))
                && is(token, &pair[1].to_string())
        })
    };
    let reaches_out = |part: &[TokenTree]| {
        let (attributes, bare) = split_attributes(part);
        let mut words = attributes.iter().filter_map(|attribute| attribute.tokens.first());
        let is_impl = bare.iter().take(2).any(|word| is(word, "impl"));
        words.any(|word| FAR_REACHING.iter().any(|name| is(word, name)))
            || (is_impl && !bare.iter().any(is_declared))
    };
    let has_submodules = body.iter().any(|token| is(token, "mod"));
    if !is(word, "mod") || has_submodules || reaches_out(item) || parts.into_iter().any(reaches_out)
    {
        return None;
    }
    let mut names = HashSet::new();
    collect_names(&body, false, &[], &mut names);
    Some(Module { name: name.to_string(), range: range(&item[0]).start..range(block).end, names })
}

/// The words that stand before `::` or in a `use`, outside the skipped modules.
fn collect_names(
    tokens: &[TokenTree],
    mut in_use: bool,
    skipped: &[Module],
    names: &mut HashSet<String>,
) {
    for (at, token) in tokens.iter().enumerate() {
        in_use = (in_use || is(token, "use")) && !is(token, ";");
        let begins_path = matches!(tokens.get(at + 1), Some(TokenTree::Punct(mark))
            if mark.as_char() == ':' && mark.spacing() == Spacing::Joint);
        match token {
            TokenTree::Ident(word) if in_use || begins_path => _ = names.insert(word.to_string()),
            TokenTree::Group(group)
                if !skipped.iter().any(|module| module.range.end == range(token).end) =>
            {
                collect_names(&Vec::from_iter(group.stream()), in_use, skipped, names);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_modules_that_nothing_names_are_dropped() {
        let library = "mod lib { #![allow(dead_code)]
            pub mod direct { use super::{indirect}; }
            pub mod indirect { pub struct Kept; }
            pub mod guard { impl Drop for super::indirect::Kept { fn drop(&mut self) {} } }
            pub mod macros { #[macro_export] macro_rules! m { () => {} } }
            /// Gone.
            pub mod idle { use super::idler; struct Gone; impl Gone {} }
            pub mod idler { struct Gone; }
            } fn main() { let idle = lib::direct::f(); }";
        let text = without_unused_modules(library).unwrap();
        assert_eq!((text.matches("pub mod").count(), text.contains("Gone")), (4, false), "{text}");
        let plain = library.replace("#![allow(dead_code)]", "");
        assert_eq!(without_unused_modules(&plain), Some(plain));
    }
}
