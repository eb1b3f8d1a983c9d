//! Tells a program that needs no other file to start.

use std::{fs::File, path::Path};

use super::read_part;

const HEADERS_BYTES: u64 = 4096;
/// The kind of the program header that names the dynamic loader.
const LOADER: usize = 3;

/// False for anything but a little-endian ELF file without a loader.
pub fn is_static(program: &Path) -> bool {
    let start = File::open(program).and_then(|file| read_part(&file, 0, HEADERS_BYTES));
    start.ok().and_then(|start| has_loader(&start)) == Some(false)
}

fn has_loader(start: &[u8]) -> Option<bool> {
    let number = |at: usize, bytes: usize| {
        let digits = start.get(at..at + bytes)?.iter().rev();
        Some(digits.fold(0, |number, &digit| number << 8 | usize::from(digit)))
    };
    // Where the table of program headers is stated, and where its entries' size and count are.
    let (table, sizes) = match start {
        [0x7f, b'E', b'L', b'F', 1, 1, ..] => (28, 42),
        [0x7f, b'E', b'L', b'F', 2, 1, ..] => (32, 54),
        _ => return None,
    };
    let (table, size, count) = (number(table, 4)?, number(sizes, 2)?, number(sizes + 2, 2)?);
    (0..count)
        .try_fold(false, |found, index| Some(found || number(table + index * size, 4)? == LOADER))
}
