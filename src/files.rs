//! Reading text as people save it, and writing files whole or not at all.

use std::{
    borrow::Cow,
    fs::{self, File},
    io::{self, Read, Write},
    os::unix::{
        ffi::OsStrExt,
        fs::{MetadataExt, PermissionsExt},
    },
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use anyhow::{Context, Result, bail};
use encoding_rs::GBK;
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::model::{Fingerprint, words};

pub const LARGEST_CASE: u64 = 1 << 30;

/// Bytes on disk or in memory.
#[derive(Clone, Debug)]
pub enum Content {
    File(PathBuf),
    Bytes(Cow<'static, [u8]>),
}

impl Content {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Bytes(_) => None,
        }
    }

    /// In bytes, as it is stored.
    pub fn size(&self) -> u64 {
        match self {
            Self::File(path) => fs::metadata(path).map_or(0, |file| file.len()),
            Self::Bytes(bytes) => bytes.len() as u64,
        }
    }

    /// The text without its BOM, in UTF-8 if it was UTF-16, with LF ending every line.
    pub fn open(&self) -> Result<Box<dyn Read + '_>> {
        Ok(match self {
            // The buffer saves the decoder's look for a BOM a read of its own.
            Self::File(path) => Box::new(clean(io::BufReader::with_capacity(512, open(path)?))),
            Self::Bytes(bytes) => Box::new(clean(&bytes[..])),
        })
    }

    /// Of the bytes as they are stored.
    pub fn fingerprint(&self) -> Result<Fingerprint> {
        Ok(match self {
            Self::File(path) => blake3::Hasher::new().update_reader(open(path)?)?.finalize().into(),
            Self::Bytes(bytes) => Fingerprint::of_bytes(bytes),
        })
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        // One more, for a last line break.
        let mut text = Vec::with_capacity(self.size() as usize + 1);
        self.open()?.read_to_end(&mut text)?;
        Ok(text)
    }
}

impl From<Vec<u8>> for Content {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(bytes.into())
    }
}

/// What is enough to tell, without reading it, that a file is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    device: u64,
    inode: u64,
    pub size: u64,
    pub changed: SystemTime,
}

impl Stamp {
    /// A file changed within this time could change again without its stamp showing it.
    const CLOCK_GRAIN: Duration = Duration::from_secs(2);

    pub fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        let changed = SystemTime::UNIX_EPOCH
            + Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
        Some(Self { device: metadata.dev(), inode: metadata.ino(), size: metadata.len(), changed })
    }

    /// Whether any change to the file after that time is sure to give it another stamp.
    pub fn is_older_than(&self, time: SystemTime) -> bool {
        self.changed + Self::CLOCK_GRAIN < time
    }
}

/// The path that these bytes spell, as a compiler prints it.
pub fn path_of(bytes: &[u8]) -> &Path {
    Path::new(std::ffi::OsStr::from_bytes(bytes))
}

pub fn make_executable(file: &File) -> io::Result<()> {
    file.set_permissions(fs::Permissions::from_mode(0o755))
}

pub fn is_writable(path: &Path) -> bool {
    rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_ok()
}

/// A path as short as it can be for someone in the current folder.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let short = path.strip_prefix(here).ok().filter(|short| !short.as_os_str().is_empty());
    readable(short.unwrap_or(path))
}

/// A path as text. A part that is not UTF-8 is read as GBK, which Chinese Windows uses.
pub fn readable(path: &Path) -> String {
    if let Some(text) = path.to_str() {
        return text.to_owned();
    }
    let parts = path.as_os_str().as_encoded_bytes().split(|&byte| byte == b'/');
    let text = |part| str::from_utf8(part).map_or_else(|_| from_gbk(part), Cow::from);
    parts.map(text).collect::<Vec<_>>().join("/")
}

/// What is not GBK either is written as in an address, so that two names stay two.
pub fn from_gbk(bytes: &[u8]) -> Cow<'_, str> {
    let escaped = |&byte: &u8| {
        if byte.is_ascii() { char::from(byte).to_string() } else { format!("%{byte:02X}") }
    };
    GBK.decode_without_bom_handling_and_without_replacement(bytes)
        .unwrap_or_else(|| bytes.iter().map(escaped).collect::<String>().into())
}

pub fn open(path: &Path) -> Result<File> {
    File::open(path).with_context(|| format!("cannot read {}", shown(path)))
}

/// Refuses, without opening it, what would block a reader or swamp it.
pub fn require_file(path: &Path, largest: u64) -> Result<()> {
    let metadata = fs::metadata(path).with_context(|| format!("cannot read {}", shown(path)))?;
    if !metadata.is_file() {
        bail!("{} is not a regular file", shown(path));
    }
    refuse_larger(metadata.len(), largest, || shown(path))
}

fn refuse_larger(size: u64, largest: u64, name: impl FnOnce() -> String) -> Result<()> {
    if size > largest {
        bail!("{} is larger than the limit of {}", name(), words::size(largest));
    }
    Ok(())
}

/// A file that the user named, which may be a pipe; `-` is stdin.
pub fn named(path: &Path, largest: u64) -> Result<Content> {
    if path.is_file() {
        require_file(path, largest)?;
        return Ok(Content::File(path.to_owned()));
    }
    let stream: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(open(path)?) };
    let mut bytes = Vec::new();
    stream
        .take(largest + 1)
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {}", shown(path)))?;
    refuse_larger(bytes.len() as u64, largest, || shown(path))?;
    Ok(bytes.into())
}

/// Drops a BOM, and turns UTF-16 that has one into UTF-8. Other bytes pass unchanged.
pub fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

fn clean(source: impl Read) -> impl Read {
    UnixLines { source: decoded(source), last: b'\n' }
}

struct UnixLines<R> {
    source: R,
    /// The last byte read, before conversion.
    last: u8,
}

impl<R: Read> Read for UnixLines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !buffer.is_empty() {
            let count = self.source.read(buffer)?;
            if count == 0 {
                buffer[0] = b'\n';
                return Ok(usize::from(!matches!(
                    std::mem::replace(&mut self.last, b'\n'),
                    b'\n' | b'\r'
                )));
            }
            if self.last != b'\r' && memchr::memchr(b'\r', &buffer[..count]).is_none() {
                self.last = buffer[count - 1];
                return Ok(count);
            }
            let mut kept = 0;
            for at in 0..count {
                let byte = buffer[at];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(!(self.last == b'\r' && byte == b'\n'));
                self.last = byte;
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
        Ok(0)
    }
}

/// A hidden file beside `path`, to be renamed to it once it is whole.
pub fn draft_for(path: &Path) -> Result<NamedTempFile> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let draft = fs::create_dir_all(folder).and_then(|()| {
        tempfile::Builder::new()
            .prefix(".judge-")
            .permissions(fs::Permissions::from_mode(0o666))
            .tempfile_in(folder)
    });
    // The kind alone: the error's own text names the hidden file.
    draft
        .map_err(|error| io::Error::from(error.kind()))
        .with_context(|| format!("cannot write {}", shown(path)))
}

/// Writes a new file, and fails if the path is taken.
pub fn create(path: &Path, mut content: impl Read) -> Result<()> {
    let mut draft = draft_for(path)?;
    io::copy(&mut content, draft.as_file_mut())
        .and_then(|_| Ok(draft.persist_noclobber(path).map(drop)?))
        .with_context(|| format!("cannot write {}", shown(path)))
}

pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_with(path, |mut file| Ok(file.write_all(bytes)?))
}

pub fn replace_with(path: &Path, fill: impl FnOnce(&File) -> Result<()>) -> Result<()> {
    let draft = draft_for(path)?;
    if let Ok(earlier) = fs::metadata(path) {
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    fill(draft.as_file())
        .and_then(|()| Ok(draft.persist(path).map(drop).map_err(|failure| failure.error)?))
        .with_context(|| format!("cannot write {}", shown(path)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn cleaned(bytes: &[u8]) -> Vec<u8> {
        Content::from(bytes.to_vec()).read().unwrap()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
            "\u{feff}八\r\nb".encode_utf16().flat_map(to_bytes).collect::<Vec<_>>()
        };
        let (little, big) = (utf16(u16::to_le_bytes), utf16(u16::to_be_bytes));
        let narrow =
            ["八\nb\n", "八\r\nb\r\n", "八\rb\r", "八\nb", "\u{feff}八\nb\n"].map(str::as_bytes);
        for saved in narrow.into_iter().chain([&little[..], &big[..]]) {
            assert_eq!(cleaned(saved), "八\nb\n".as_bytes(), "{saved:?}");
        }
        assert_eq!(cleaned(b""), b"");
        assert_eq!(cleaned(b"\xb0\xcb\0\n"), b"\xb0\xcb\0\n");
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn line_ends_do_not_depend_on_where_reads_end(text in "[a\r\n]{0,12}", split in 0..12usize) {
            let (first, second) = text.as_bytes().split_at(split.min(text.len()));
            let mut actual = Vec::new();
            UnixLines { source: first.chain(second), last: b'\n' }.read_to_end(&mut actual).unwrap();
            let mut expected = text.replace("\r\n", "\n").replace('\r', "\n");
            if !expected.is_empty() && !expected.ends_with('\n') {
                expected.push('\n');
            }
            prop_assert_eq!(actual, expected.into_bytes());
        }
    }
}
