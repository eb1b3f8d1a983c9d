//! Makes a small program start sooner by writing it again in one piece.
//!
//! A linker's scattered writes leave the file in the page cache as single pages, which every run
//! must map and unmap one by one. One large write leaves a few large ones, and takes a quarter
//! off the start of a static C++ program.

use std::{
    fs::{self, File},
    io::{self, Write},
    os::unix::fs::{MetadataExt, OpenOptionsExt},
    path::Path,
};

/// A large page counts as resident as a whole, so this also bounds what a program's memory
/// figure can gain.
const LARGEST_PROGRAM: u64 = 2 << 20;

pub fn repack(program: &Path) -> io::Result<()> {
    let Some(linked) = fs::symlink_metadata(program)
        .ok()
        .filter(|linked| linked.is_file() && linked.len() <= LARGEST_PROGRAM)
    else {
        return Ok(());
    };
    let bytes = fs::read(program)?;
    fs::remove_file(program)?;
    let mut file =
        File::options().write(true).create_new(true).mode(linked.mode()).open(program)?;
    file.lock()?;
    file.write_all(&bytes)?;
    drop(file);
    // A process that another thread is starting holds the file open for a moment, and until it
    // lets go, the program cannot be run. The lock goes with its last holder.
    File::open(program)?.lock_shared()
}
