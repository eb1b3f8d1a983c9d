//! Finds, in Java source, the name that its file must have and the class to start.

use std::sync::LazyLock;

use regex_lite::Regex;

/// Comments and literals come first, so that words inside them are passed over.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(?:[\w$.]|[^\x00-\x7f])+|[{}(;]"#)
        .expect("the pattern is fixed")
});

#[derive(Debug, PartialEq)]
pub struct Classes {
    pub file_stem: String,
    /// With its package, and `$` before a nested class.
    pub main: String,
}

pub fn classes(source: &str) -> Classes {
    let tokens: Vec<&str> = TOKEN
        .find_iter(source)
        .map(|token| token.as_str())
        .filter(|token| !token.starts_with(['/', '"', '\'']))
        .collect();
    let mut package = String::new();
    let mut public_class = None;
    let mut mains = Vec::new();
    // For each open brace, the class that it begins, if it begins one.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public) = (None, false);
    for at in 0..tokens.len() {
        match tokens[at..] {
            ["package", name, ..] if scopes.is_empty() => package = format!("{name}."),
            ["public", ..] => is_public = true,
            ["class" | "interface" | "enum", name, ..] | ["record", name, "(", ..] => {
                declared = Some(name);
                if is_public && scopes.is_empty() {
                    public_class = public_class.or(declared);
                }
            }
            ["void", "main", "(", ..] => {
                mains.push(scopes.iter().flatten().copied().collect::<Vec<_>>().join("$"))
            }
            ["{", ..] => scopes.push(declared.take()),
            ["}", ..] => {
                scopes.pop();
                is_public = false;
            }
            [";", ..] => declared = None,
            _ => {}
        }
    }
    let file_stem = public_class.unwrap_or("Main");
    mains.retain(|class| !class.is_empty());
    let main = mains
        .iter()
        .find(|class| *class == file_stem)
        .or(mains.first())
        .map_or(file_stem, String::as_str);
    Classes { file_stem: file_stem.to_owned(), main: package + main }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_and_the_main_class_are_found() {
        let main = "public static void main(String[] a) {}";
        for (source, file_stem, class) in [
            (format!("public class Main {{ {main} }}"), "Main", "Main"),
            (format!("package a.b; public final class Sol {{ {main} }}"), "Sol", "a.b.Sol"),
            (format!("class Node {{ public int x; }} class Go {{ {main} }}"), "Main", "Go"),
            (format!("public class Lib {{}} class Run {{ {main} }}"), "Lib", "Run"),
            (format!("class T {{ {main} }} public class P {{ {main} }}"), "P", "P"),
            (format!("public class A {{ public static class B {{ {main} }} }}"), "A", "A$B"),
            (
                format!(
                    "// public class No\n/* package no; */ class A {{ char c = '}}'; String s = \"\\\"}} class X {{\"; Object o = A.class; {main} }}"
                ),
                "Main",
                "A",
            ),
        ] {
            assert_eq!(
                classes(&source),
                Classes { file_stem: file_stem.into(), main: class.into() },
                "{source}"
            );
        }
    }
}
