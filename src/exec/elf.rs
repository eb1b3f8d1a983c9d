//! Reads what a program needs to start from its headers.

use std::{fs::File, path::Path};

use super::read_part;

const HEADERS_BYTES: u64 = 4096;
/// The kind of the program header that names the dynamic loader.
const LOADER: usize = 3;

struct Segment {
    kind: usize,
    memory_bytes: usize,
}

/// False for anything but a little-endian ELF file without a loader.
pub fn is_static(program: &Path) -> bool {
    segments(program).is_some_and(|all| all.iter().all(|segment| segment.kind != LOADER))
}

/// The size of the largest segment, which holds the global variables if they are large.
pub fn global_bytes(program: &Path) -> Option<usize> {
    segments(program)?.iter().map(|segment| segment.memory_bytes).max()
}

fn segments(program: &Path) -> Option<Vec<Segment>> {
    let start = File::open(program).and_then(|file| read_part(&file, 0, HEADERS_BYTES)).ok()?;
    let number = |at: usize, bytes: usize| {
        let digits = start.get(at..at + bytes)?.iter().rev();
        Some(digits.fold(0, |number, &digit| number << 8 | usize::from(digit)))
    };
    // Where the table of program headers is stated, where its entries' size and count are, and
    // how wide an address is.
    let (table, sizes, word) = match start[..] {
        [0x7f, b'E', b'L', b'F', 1, 1, ..] => (28, 42, 4),
        [0x7f, b'E', b'L', b'F', 2, 1, ..] => (32, 54, 8),
        _ => return None,
    };
    let (table, size, count) = (number(table, 4)?, number(sizes, 2)?, number(sizes + 2, 2)?);
    let segment =
        |at| Some(Segment { kind: number(at, 4)?, memory_bytes: number(at + 5 * word, word)? });
    (0..count).map(|index| segment(table + index * size)).collect()
}
