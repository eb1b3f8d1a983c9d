//! Writes and installs a seccomp filter that covers several calling conventions at once.

use std::io;

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JA, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W, c_long,
    sock_filter,
};

/// Offsets in the kernel's `seccomp_data`, on a little-endian machine.
const NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;
const ARGUMENTS: u32 = 16;
/// The x32 convention shares x86-64's architecture code, and sets this bit in every number.
const X32_BIT: u32 = 1 << 30;
/// ENOSYS is the one error on which a library retries `clone3` as `clone`.
const REFUSE: u32 = libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32;

/// Asks whether some bits of one half of an argument have a value.
#[derive(Clone, Copy)]
pub struct Test {
    offset: u32,
    mask: u32,
    value: u32,
}

impl Test {
    pub fn bits(argument: u32, mask: u32, value: u32) -> Self {
        Self { offset: ARGUMENTS + 8 * argument, mask, value }
    }

    pub fn equal(argument: u32, value: u32) -> Self {
        Self::bits(argument, u32::MAX, value)
    }

    pub fn equal_wide(argument: u32, value: u64) -> [Self; 2] {
        let low = Self::equal(argument, value as u32);
        [low, Self { offset: low.offset + 4, value: (value >> 32) as u32, ..low }]
    }
}

/// The rules for one calling convention. The first that fits decides; with none, a call is allowed.
#[derive(Default)]
pub struct Rules(Vec<sock_filter>);

impl Rules {
    pub fn allow(&mut self, call: c_long, when: &[Test]) {
        self.add(call, when, libc::SECCOMP_RET_ALLOW);
    }

    pub fn refuse(&mut self, call: c_long, when: &[Test]) {
        self.add(call, when, REFUSE);
    }

    fn add(&mut self, call: c_long, tests: &[Test], action: u32) {
        let is_call = Test { offset: NUMBER, mask: u32::MAX, value: call as u32 };
        for (test, later) in [is_call].iter().chain(tests).zip((0..=tests.len() as u8).rev()) {
            self.0.extend([
                load(test.offset),
                statement(BPF_ALU | BPF_AND, test.mask),
                skip_unless(BPF_JEQ, test.value, 3 * later + 1),
            ]);
        }
        self.0.push(statement(BPF_RET, action));
    }
}

/// Takes each convention's architecture code and rules. Any other convention is refused whole.
pub fn install(conventions: Vec<(u32, Rules)>) -> io::Result<()> {
    let mut program =
        vec![load(NUMBER), skip_unless(BPF_JGE, X32_BIT, 1), statement(BPF_RET, REFUSE)];
    for (architecture, Rules(rules)) in conventions {
        program.extend([
            load(ARCHITECTURE),
            sock_filter { jt: 1, ..statement(BPF_JMP | BPF_JEQ, architecture) },
            statement(BPF_JMP | BPF_JA, rules.len() as u32 + 1),
        ]);
        program.extend(rules);
        program.push(statement(BPF_RET, libc::SECCOMP_RET_ALLOW));
    }
    program.push(statement(BPF_RET, REFUSE));
    let program = libc::sock_fprog { len: program.len() as u16, filter: program.as_mut_ptr() };
    // SAFETY: the kernel copies the instructions, which are alive and as many as stated.
    match unsafe { libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &program) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn skip_unless(comparison: u32, value: u32, count: u8) -> sock_filter {
    sock_filter { jf: count, ..statement(BPF_JMP | comparison, value) }
}
