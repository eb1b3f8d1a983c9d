//! Keeps the launcher's memory out of its children's figures.
//!
//! At `execve`, the kernel starts a child's peak resident size from that of the memory it
//! leaves, which is the launcher's. Most of that is code that ran once, at start-up, or that
//! was mapped only because it lies near code that did.

use std::ffi::{c_int, c_void};

const PART_BYTES: usize = 16 << 10;

/// Drops the loaded code and constants, so that only those in use come back. Where a step
/// fails, small programs are reported at the launcher's size.
pub fn shrink() {
    let mut read_only: Vec<(usize, usize)> = Vec::new();
    // SAFETY: the callback gets this pointer back, and only during the call.
    unsafe { libc::dl_iterate_phdr(Some(collect_read_only), (&raw mut read_only).cast()) };
    for &(start, length) in &read_only {
        // SAFETY: the range is a read-only mapping of a file, so its pages come back unchanged
        // when they are next touched. The other advice is only about reading ahead.
        unsafe {
            // One touch can bring in 2 MiB, but never past the end of a mapping, and parts with
            // different advice are different mappings.
            for offset in (0..length).step_by(2 * PART_BYTES) {
                let part = (start + offset) as *mut c_void;
                libc::madvise(part, PART_BYTES.min(length - offset), libc::MADV_RANDOM);
            }
            libc::madvise(start as *mut c_void, length, libc::MADV_DONTNEED);
        }
    }
    // Resets the recorded peak to the present size.
    let _ = std::fs::write("/proc/self/clear_refs", "5");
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
