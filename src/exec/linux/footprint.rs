//! Keeps the launcher's memory out of its children's figures.
//!
//! At `execve`, the kernel starts a child's peak resident size from that of the memory it
//! leaves, which is the launcher's. Most of that is code that ran once, at start-up, or that
//! was mapped only because it lies near code that did.

use std::{
    ffi::{c_int, c_void},
    os::fd::{AsRawFd, FromRawFd, OwnedFd},
};

/// From `linux/userfaultfd.h`. The structures of both requests are plain 64-bit words.
const USER_MODE_ONLY: c_int = 1;
const API_VERSION: u64 = 0xaa;
const FEATURE_ASYNC_WRITE_PROTECT: u64 = 1 << 15;
const MODE_WRITE_PROTECT: u64 = 2;
const REQUEST_API: libc::Ioctl = libc::_IOWR::<[u64; 3]>(0xaa, 0x3f);
const REQUEST_REGISTER: libc::Ioctl = libc::_IOWR::<[u64; 4]>(0xaa, 0);

/// Drops the loaded code and constants. For as long as the result is kept, only the pages that
/// are used come back. Where a step fails, small programs are reported at the launcher's size.
pub fn shrink() -> Option<OwnedFd> {
    let mut read_only: Vec<(usize, usize)> = Vec::new();
    // SAFETY: the callback gets this pointer back, and only during the call.
    unsafe { libc::dl_iterate_phdr(Some(collect_read_only), (&raw mut read_only).cast()) };
    let single_pages = map_single_pages(&read_only);
    for &(address, length) in &read_only {
        // SAFETY: the range is a read-only mapping of a file, so its pages come back unchanged
        // when they are next touched.
        unsafe { libc::madvise(address as *mut c_void, length, libc::MADV_DONTNEED) };
    }
    // Resets the recorded peak to the present size.
    let _ = std::fs::write("/proc/self/clear_refs", "5");
    single_pages
}

/// One touch can map 2 MiB of the page cache at once, except in memory that a userfaultfd
/// watches for writes. These ranges are never written, so the watch has no other effect.
fn map_single_pages(ranges: &[(usize, usize)]) -> Option<OwnedFd> {
    // SAFETY: the new descriptor is owned by no one else, and each request gets a live array
    // of the size that its number states.
    unsafe {
        let descriptor = libc::syscall(libc::SYS_userfaultfd, libc::O_CLOEXEC | USER_MODE_ONLY);
        let watch = (descriptor >= 0).then(|| OwnedFd::from_raw_fd(descriptor as c_int))?;
        libc::ioctl(
            watch.as_raw_fd(),
            REQUEST_API,
            &mut [API_VERSION, FEATURE_ASYNC_WRITE_PROTECT, 0],
        );
        for &(address, length) in ranges {
            libc::ioctl(
                watch.as_raw_fd(),
                REQUEST_REGISTER,
                &mut [address as u64, length as u64, MODE_WRITE_PROTECT, 0],
            );
        }
        Some(watch)
    }
}

unsafe extern "C" fn collect_read_only(
    object: *mut libc::dl_phdr_info,
    _size: usize,
    ranges: *mut c_void,
) -> c_int {
    // SAFETY: the loader passes a valid description with that many headers, and `ranges` is
    // the vector that `shrink` lent.
    let (object, headers, ranges) = unsafe {
        let headers = std::slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into());
        (&*object, headers, &mut *ranges.cast::<Vec<(usize, usize)>>())
    };
    for header in headers
        .iter()
        .filter(|header| header.p_type == libc::PT_LOAD && header.p_flags & libc::PF_W == 0)
    {
        // Whole pages only: a page at either end may be shared with a writable segment.
        let page = rustix::param::page_size();
        let start = (object.dlpi_addr + header.p_vaddr) as usize;
        let (first, end) =
            (start.next_multiple_of(page), (start + header.p_filesz as usize) / page * page);
        ranges.push((first, end.saturating_sub(first)));
    }
    0
}
