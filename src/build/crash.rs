//! Finds the user's own line, and the cause, in what a checking build prints as it crashes.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::source::decoded;
use crate::{files, model::words};

/// What comes before a cause, from the most telling to the least.
const CAUSE_MARKS: [&str; 6] = [
    "runtime error: ",
    "\nError: ",
    "what():  ",
    "terminate called ",
    "Assertion ",
    "ERROR: AddressSanitizer: ",
];
/// AddressSanitizer's names, in plain words.
const MEANINGS: [(&str, &str); 9] = [
    ("heap-buffer-overflow", "an access outside a block of allocated memory"),
    ("stack-buffer-overflow", "an access outside a local array"),
    ("dynamic-stack-buffer-overflow", "an access outside a local array"),
    ("stack-buffer-underflow", "an access before the start of a local array"),
    ("global-buffer-overflow", "an access outside a global array"),
    ("heap-use-after-free", "a use of memory that was freed"),
    ("stack-overflow", "the stack overflowed; the recursion may have no end"),
    ("SEGV", "an invalid memory access"),
    ("FPE", "a division by zero"),
];

/// `FILE:LINE: CAUSE`, and the text of that line below it.
pub fn place(stderr: &[u8], own_files: &[PathBuf]) -> Option<String> {
    let report = String::from_utf8_lossy(stderr);
    let mut lines = report.lines().filter(|line| {
        line.trim_start().starts_with('#')
            || line.contains("runtime error: ")
            || line.contains("Assertion ")
    });
    let (file, number) = lines.find_map(|line| own_place(line, own_files))?;
    let mut place = format!("{}:{number}", files::shown(file));
    if let Some(cause) = cause(&report) {
        place += &format!(": {}", words::head(cause.as_bytes(), 300));
    }
    let text = decoded(&fs::read(file).unwrap_or_default());
    if let Some(line) = text.lines().nth(number.saturating_sub(1)) {
        place += &format!("\n    {}", words::head(line.trim().replace('\t', " ").as_bytes(), 200));
    }
    Some(place)
}

/// Of several files with one name, that whose path matches furthest back.
fn own_place<'a>(line: &str, own_files: &'a [PathBuf]) -> Option<(&'a Path, usize)> {
    if line.contains("/include/c++/") || line.contains("libsanitizer/") {
        return None;
    }
    let places = own_files.iter().filter_map(|file| {
        let name = format!("{}:", file.file_name()?.display());
        let (at, _) = line
            .match_indices(&name)
            .find(|(at, _)| *at == 0 || line[..*at].ends_with(['/', ' ']))?;
        let end = at + name.len();
        let number = line[end..].split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()?;
        let path = file.to_string_lossy();
        let shared = path.bytes().rev().zip(line[..end - 1].bytes().rev());
        Some((shared.take_while(|(own, printed)| own == printed).count(), &**file, number))
    });
    places.max_by_key(|&(shared, ..)| shared).map(|(_, file, number)| (file, number))
}

fn cause(report: &str) -> Option<String> {
    let (mark, rest) =
        CAUSE_MARKS.iter().find_map(|mark| Some((*mark, report.split_once(mark)?.1)))?;
    let line = rest.lines().next()?;
    Some(match mark {
        // The library wraps its sentence.
        "\nError: " => Vec::from_iter(rest.lines().take_while(|line| !line.is_empty())).concat(),
        "what():  " => format!("an uncaught exception: {line}"),
        "terminate called " | "Assertion " => format!("{mark}{line}"),
        "ERROR: AddressSanitizer: " => {
            let kind = line.split(" on ").next()?;
            match MEANINGS.iter().find(|(name, _)| *name == kind) {
                Some((_, meaning)) => format!("{meaning} ({kind})"),
                None => kind.to_owned(),
            }
        }
        _ => line.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_frame_in_the_users_files_is_named_with_the_cause() {
        let own = ["/w/my a.cpp", "/w/x/vector", "/w/x/n.h", "/w/y/n.h"].map(PathBuf::from);
        for (report, expected) in [
            (
                "/usr/include/c++/12/debug/vector:442:\n\nError: index 3, but \nonly 3.\n\n==1==ERROR: AddressSanitizer: ABRT on
    #4 0x1 in at() /usr/include/c++/12/debug/vector:442\n    #5 0x2 in main /w/my a.cpp:4",
                "/w/my a.cpp:4: index 3, but only 3.",
            ),
            ("my a.cpp:1: debugging\nx/n.h:7:9: runtime error: load of null", "/w/x/n.h:7: load of null"),
            (
                "==1==ERROR: AddressSanitizer: SEGV on unknown\n #0 0x1 in f /w/fn.h:1\n #1 0x1 in g /w/y/n.h:2",
                "/w/y/n.h:2: an invalid memory access (SEGV)",
            ),
        ] {
            assert_eq!(place(report.as_bytes(), &own).unwrap(), expected);
        }
        assert_eq!(place(b"my a.cpp:3 is what I print", &own), None);
    }
}
