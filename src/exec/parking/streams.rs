//! The stdin, stdout and stderr that a launcher's parked processes and their forks all share.
//! Each run's input is copied in, and its output is copied out.

use std::{
    fs::File,
    hash::BuildHasher,
    io::{self, Seek, SeekFrom},
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::fs::FileExt,
    },
};

use rustix::fs::{OFlags, fcntl_setfl, fstat, sendfile, tell};

use crate::exec::platform::memory_file;

/// Two outputs that begin with the same bytes, this many, count as the same.
const HASHED_BYTES: usize = 64 << 10;

pub struct Streams([File; 3]);

impl Streams {
    pub fn new() -> io::Result<Self> {
        Ok(Self([memory_file()?, memory_file()?, memory_file()?]))
    }

    pub fn all(&self) -> [BorrowedFd<'_>; 3] {
        self.0.each_ref().map(File::as_fd)
    }

    pub fn outputs(&self) -> [Option<BorrowedFd<'_>>; 2] {
        [Some(self.0[1].as_fd()), Some(self.0[2].as_fd())]
    }

    /// Undoes whatever the last run did to them, but for the content of stdin.
    fn reset(&self) -> io::Result<()> {
        for (number, mut file) in self.0.iter().enumerate() {
            fcntl_setfl(file, OFlags::empty())?;
            if number > 0 && file.seek(SeekFrom::End(0))? == 0 {
                continue;
            }
            if number > 0 {
                file.set_len(0)?;
            }
            file.rewind()?;
        }
        Ok(())
    }

    /// Makes them ready for parking, with some input so that a read of it would show.
    pub fn prime(&self) -> io::Result<()> {
        self.reset()?;
        self.0[0].write_all_at(b"\n", 0)
    }

    /// Whether nothing was read or written since `prime`.
    pub fn are_untouched(&self) -> bool {
        self.0.iter().all(|file| tell(file) == Ok(0))
    }

    /// Makes them ready for a run on this input, and gives its size.
    pub fn load(&self, input: &OwnedFd) -> io::Result<u64> {
        let position = tell(input)?;
        self.reset()?;
        let mut stdin = &self.0[0];
        let size = copy(input.as_fd(), stdin.as_fd())?;
        stdin.set_len(size)?;
        stdin.seek(SeekFrom::Start(position))?;
        Ok(size)
    }

    /// Leaves a run's own files as a fresh process would have.
    pub fn deliver(&self, [stdin, stdout, stderr]: &[OwnedFd; 3]) -> io::Result<()> {
        rustix::fs::seek(stdin, rustix::fs::SeekFrom::Start(tell(&self.0[0])?))?;
        copy(self.0[1].as_fd(), stdout.as_fd())?;
        copy(self.0[2].as_fd(), stderr.as_fd()).map(drop)
    }

    /// None if nothing was printed.
    pub fn output_hash(&self) -> io::Result<Option<u64>> {
        let mut opening = vec![0; HASHED_BYTES];
        let length = self.0[1].read_at(&mut opening, 0)?;
        Ok((length > 0).then(|| rustc_hash::FxBuildHasher.hash_one(&opening[..length])))
    }
}

/// Writes a whole file, wherever its own position is, and gives its size.
fn copy(from: BorrowedFd<'_>, to: BorrowedFd<'_>) -> io::Result<u64> {
    let (size, mut done) = (fstat(from)?.st_size as u64, 0);
    while let left @ 1.. = size - done {
        if sendfile(to, from, Some(&mut done), left as usize)? == 0 {
            break;
        }
    }
    Ok(done)
}
