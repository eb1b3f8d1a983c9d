//! Reads the Makefile rules in which compilers list the files that they read.

use std::path::PathBuf;

use crate::files;

/// The prerequisites of the first rule.
pub fn parse(text: &[u8]) -> Vec<PathBuf> {
    let start = memchr::memmem::find(text, b": ").map_or(text.len(), |colon| colon + 2);
    let mut rest = &text[start..];
    let mut names = vec![Vec::new()];
    loop {
        let (taken, byte) = match rest {
            [] | [b'\n', ..] => break,
            [b'\\', b'\n', ..] => (2, None),
            [b'\\', escaped @ (b' ' | b'#' | b':'), ..] | [b'$', escaped @ b'$', ..] => {
                (2, Some(*escaped))
            }
            [b' ', ..] => (1, None),
            [byte, ..] => (1, Some(*byte)),
        };
        match (byte, names.last_mut()) {
            (Some(byte), Some(name)) => name.push(byte),
            _ => names.push(Vec::new()),
        }
        rest = &rest[taken..];
    }
    names
        .into_iter()
        .filter(|name| !name.is_empty())
        .map(|name| files::path_of(&name).to_owned())
        .collect()
}

/// The environment variables that rustc says it read.
pub fn variables(text: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(text);
    let lines = text.lines().filter_map(|line| line.strip_prefix("# env-dep:"));
    lines.filter_map(|line| line.split('=').next()).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_continuations_are_undone() {
        let names = parse("out: my\\ dir/八.cpp \\\n /usr/a$$.h b\\#.h\n\nb.h:\n".as_bytes());
        assert_eq!(names, ["my dir/八.cpp", "/usr/a$.h", "b#.h"].map(PathBuf::from));
    }
}
