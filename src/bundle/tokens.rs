//! Recognises attributes and items among Rust's tokens.

use std::ops::Range;

use proc_macro2::{Delimiter, TokenTree};

pub struct Attribute {
    pub range: Range<usize>,
    pub tokens: Vec<TokenTree>,
}

impl Attribute {
    pub fn path(&self) -> Option<String> {
        match &self.tokens[..] {
            [key, _, value] if is(key, "path") => string_value(value),
            _ => None,
        }
    }

    pub fn chooses_path(&self) -> bool {
        matches!(&self.tokens[..], [key, list] if is(key, "cfg_attr")
            && inside(list, Delimiter::Parenthesis).iter().flatten().any(|token| is(token, "path")))
    }
}

pub fn range(token: &TokenTree) -> Range<usize> {
    token.span().byte_range()
}

/// Whether the token is this word or punctuation mark.
pub fn is(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(word) => word == text,
        TokenTree::Punct(mark) => text.chars().eq([mark.as_char()]),
        _ => false,
    }
}

pub fn is_block(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

pub fn inside(token: &TokenTree, delimiter: Delimiter) -> Option<Vec<TokenTree>> {
    match token {
        TokenTree::Group(group) if group.delimiter() == delimiter => {
            Some(Vec::from_iter(group.stream()))
        }
        _ => None,
    }
}

pub fn string_value(token: &TokenTree) -> Option<String> {
    let TokenTree::Literal(literal) = token else { return None };
    Some(litrs::StringLit::parse(literal.to_string()).ok()?.value().to_owned())
}

/// What stands inside each `#![...]` at the start of a file or a module.
pub fn inner_attributes(body: &[TokenTree]) -> impl Iterator<Item = Vec<TokenTree>> {
    body.chunks(3).map_while(|chunk| match chunk {
        [hash, bang, list] if is(hash, "#") && is(bang, "!") => inside(list, Delimiter::Bracket),
        _ => None,
    })
}

/// The outer attributes, doc comments among them, and what follows them and any `pub`.
pub fn split_attributes(mut tokens: &[TokenTree]) -> (Vec<Attribute>, &[TokenTree]) {
    let mut attributes = Vec::new();
    while let [hash, body, rest @ ..] = tokens
        && is(hash, "#")
        && let Some(inner) = inside(body, Delimiter::Bracket)
    {
        attributes.push(Attribute { range: range(hash).start..range(body).end, tokens: inner });
        tokens = rest;
    }
    let item = match tokens {
        [word, reach, rest @ ..]
            if is(word, "pub") && inside(reach, Delimiter::Parenthesis).is_some() =>
        {
            rest
        }
        [word, rest @ ..] if is(word, "pub") => rest,
        _ => tokens,
    };
    (attributes, item)
}

/// `test`, `cfg(test)` or `cfg(all(test, ...))`.
pub fn marks_test(attribute: &[TokenTree]) -> bool {
    let list = |tokens: &[TokenTree], name| match tokens {
        [word, list] if is(word, name) => inside(list, Delimiter::Parenthesis),
        _ => None,
    };
    let condition = list(attribute, "cfg").unwrap_or_else(|| attribute.to_vec());
    let parts = list(&condition, "all").unwrap_or(condition);
    parts.split(|token| is(token, ",")).any(|part| matches!(part, [word] if is(word, "test")))
}

/// None for a field, an arm or a statement, which can stay: its attribute turns it off.
pub fn item_length(tokens: &[TokenTree]) -> Option<usize> {
    let [TokenTree::Ident(first), second, ..] = tokens else { return None };
    let may_end_in_block = match first.to_string().as_str() {
        "const" => ["fn", "unsafe", "async", "extern"].iter().any(|word| is(second, word)),
        "use" | "static" | "type" => false,
        "mod" | "fn" | "impl" | "struct" | "enum" | "trait" | "extern" | "macro_rules" => true,
        "unsafe" | "async" | "union" if matches!(second, TokenTree::Ident(_)) => true,
        _ => return None,
    };
    // A block before `>` or `,` is a generic argument.
    let is_body = |at: usize| {
        is_block(&tokens[at])
            && !tokens.get(at + 1).is_some_and(|next| is(next, ">") || is(next, ","))
    };
    let last =
        (0..tokens.len()).find(|&at| is(&tokens[at], ";") || (may_end_in_block && is_body(at)));
    last.map(|last| last + 1)
}
