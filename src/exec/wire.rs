//! The messages between the harness and a launcher: a length, a body, and open files.

use std::{
    borrow::Cow,
    io::{self, IoSlice, IoSliceMut, Read, Write},
    mem::MaybeUninit,
    os::{
        fd::{BorrowedFd, OwnedFd},
        unix::net::UnixStream,
    },
};

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    request::{Bounds, Invocation, Visibility},
    usage::Usage,
};

/// Sent with stdin, stdout and stderr.
#[derive(Serialize, Deserialize)]
pub struct Request<'a> {
    pub invocation: Cow<'a, Invocation>,
    pub bounds: Bounds,
    /// None if it is the same as in the last request.
    pub visibility: Option<Cow<'a, Visibility>>,
    /// The three files are plain ones, and the run may be a fork of a parked process.
    pub may_park: bool,
    /// Where the thread that asks is pinned.
    pub core: Option<usize>,
}

pub type Reply = Result<Usage, String>;

pub const LAUNCHER_FLAG: &str = "--internal-launcher";
const HEADER: usize = size_of::<u32>();
/// A process that is being parked must not inherit the files of the run that waits for it.
#[cfg(target_os = "linux")]
const RECEIVING: RecvFlags = RecvFlags::CMSG_CLOEXEC;
#[cfg(not(target_os = "linux"))]
const RECEIVING: RecvFlags = RecvFlags::empty();
const FILES_SPACE: usize = rustix::cmsg_space!(ScmRights(3));

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    files: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; HEADER]).map_err(io::Error::other)?;
    let length = (frame.len() as u32).to_ne_bytes();
    frame[..HEADER].copy_from_slice(&length);
    let mut space = [MaybeUninit::uninit(); FILES_SPACE];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(files));
    }
    let sent = rustix::io::retry_on_intr(|| {
        rustix::net::sendmsg(socket, &[IoSlice::new(&frame)], &mut control, SendFlags::empty())
    })?;
    socket.write_all(&frame[sent..])
}

/// The two sides take turns, so one read never holds the start of a second message.
pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut frame = vec![0; 1024];
    let mut space = [MaybeUninit::uninit(); FILES_SPACE];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = rustix::io::retry_on_intr(|| {
        rustix::net::recvmsg(socket, &mut [IoSliceMut::new(&mut frame)], &mut control, RECEIVING)
    })?
    .bytes;
    let mut files = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            files.extend(rights);
        }
    }
    let header = frame[..received].first_chunk().ok_or(io::ErrorKind::UnexpectedEof)?;
    frame.resize(received.max(u32::from_ne_bytes(*header) as usize), 0);
    socket.read_exact(&mut frame[received..])?;
    Ok((postcard::from_bytes(&frame[HEADER..]).map_err(io::Error::other)?, files))
}
