//! Tells which system calls a program may make before it is parked: those that give the same
//! result in every run, and whose effect a fork inherits. It is parked at any other.

use std::ffi::{c_int, c_long};

use libc::*;

use super::tracee::{Registers, Tracee};

/// Rust's runtime reads this to find its stack.
const OWN_MAPS: &[u8; 16] = b"/proc/self/maps\0";
const OWN_PROGRAM: &[u8; 15] = b"/proc/self/exe\0";

/// The 32-bit calls that mean the same as a 64-bit one, as far as this module looks.
const SAME_IN_32_BITS: [(u64, c_long); 17] = [
    (45, SYS_brk),
    (54, SYS_ioctl),
    (85, SYS_readlink),
    (91, SYS_munmap),
    (122, SYS_uname),
    (125, SYS_mprotect),
    (163, SYS_mremap),
    (174, SYS_rt_sigaction),
    (191, SYS_getrlimit),
    (192, SYS_mmap),
    (240, SYS_futex),
    (243, SYS_set_thread_area),
    (258, SYS_set_tid_address),
    (305, SYS_readlinkat),
    (311, SYS_set_robust_list),
    (355, SYS_getrandom),
    (386, SYS_rseq),
];

/// What has been learned from the calls so far.
#[derive(Default)]
pub struct Calls {
    /// Where the C library asked the kernel to keep its thread's id.
    pub thread_id_address: Option<u64>,
    has_keyed_malloc: bool,
}

impl Calls {
    /// Takes the registers at the entry to a call.
    pub fn is_harmless(&mut self, tracee: &Tracee, mut registers: Registers) -> bool {
        let number = match SAME_IN_32_BITS.iter().find(|(narrow, _)| *narrow == registers.orig_rax)
        {
            _ if !tracee.is_32_bit => registers.orig_rax as c_long,
            Some(&(_, wide)) => wide,
            None => return false,
        };
        let words = tracee.arguments(&mut registers).map(|word| *word);
        let [first, second, third, fourth, ..] = words.map(|word| word as c_int);
        let names_own_program = |path| tracee.read(path).is_ok_and(|path| path == *OWN_PROGRAM);
        #[expect(non_upper_case_globals)]
        match number {
            SYS_brk | SYS_munmap | SYS_mremap | SYS_mprotect => true,
            SYS_arch_prctl | SYS_set_thread_area | SYS_set_robust_list | SYS_rseq => true,
            SYS_rt_sigaction | SYS_rt_sigprocmask | SYS_sigaltstack => true,
            SYS_getrlimit | SYS_sched_getaffinity | SYS_uname | SYS_gettid => true,
            SYS_mmap => fourth & (MAP_SHARED | MAP_ANONYMOUS) == MAP_ANONYMOUS,
            SYS_madvise => matches!(third, MADV_DONTNEED | MADV_HUGEPAGE | MADV_NOHUGEPAGE),
            SYS_prlimit64 => first == 0 && (words[2] == 0 || second == RLIMIT_STACK as c_int),
            SYS_futex => second == FUTEX_WAKE | FUTEX_PRIVATE_FLAG,
            SYS_readlink => names_own_program(words[0]),
            SYS_readlinkat => names_own_program(words[1]),
            // Runtimes ask whether stdio is open, and whether it is a terminal.
            SYS_poll => (second, third) == (3, 0),
            SYS_ioctl => second == TCGETS as c_int,
            SYS_openat => {
                third == O_RDONLY | O_CLOEXEC
                    && tracee.read(words[1]).is_ok_and(|path| path == *OWN_MAPS)
            }
            SYS_read | SYS_fstat | SYS_newfstatat | SYS_close => first > STDERR_FILENO,
            SYS_set_tid_address => {
                self.thread_id_address = Some(words[0]);
                true
            }
            // The C library draws one word with which to detect a double `free`.
            SYS_getrandom => {
                (second, third) == (tracee.word_bytes() as c_int, GRND_NONBLOCK as c_int)
                    && !std::mem::replace(&mut self.has_keyed_malloc, true)
            }
            _ => false,
        }
    }
}
