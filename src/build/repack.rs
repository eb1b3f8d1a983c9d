//! Makes a small program start sooner by writing it again in one piece.
//!
//! A linker's scattered writes, or a read from the disk, leave the file in the page cache as single
//! pages, which every run must map and unmap one by one. One large write leaves a few large ones,
//! and takes a quarter off the start of a static C++ program.

use std::{
    fs::{self, File},
    io::Write,
    path::Path,
};

use anyhow::Result;

use super::{PROGRAM_FILE, cache::Cache};

/// A large page counts as resident as a whole, so this also bounds what a program's memory
/// figure can gain.
const LARGEST_PROGRAM: u64 = 2 << 20;

/// Safe while others run the program. On failure it stays as it was.
pub fn repack(program: &Path, cache: &Cache) {
    let _ = replace_with_copy(program, cache);
}

fn replace_with_copy(program: &Path, cache: &Cache) -> Result<()> {
    let original = fs::symlink_metadata(program)?;
    if !original.is_file() || original.len() > LARGEST_PROGRAM {
        return Ok(());
    }
    let draft = cache.draft()?;
    let copy = draft.folder().join(PROGRAM_FILE);
    let mut file = File::create_new(&copy)?;
    file.lock()?;
    file.write_all(&fs::read(program)?)?;
    file.set_permissions(original.permissions())?;
    drop(file);
    // A process that another thread is starting holds the file open for a moment, and until it
    // lets go, the program cannot be run. The lock goes with its last holder.
    File::open(&copy)?.lock_shared()?;
    Ok(fs::rename(copy, program)?)
}
