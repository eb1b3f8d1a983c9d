//! A stopped x86 process, of 64 or 32 bits, with the launcher as its debugger.

use std::{
    ffi::{c_int, c_long},
    fs::{self, File},
    io,
    os::unix::fs::FileExt,
};

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};

use crate::exec::linux::ptrace;

pub type Registers = libc::user_regs_struct;

/// A stop at a system call, told apart from a real SIGTRAP.
pub const CALL_STOP: c_int = libc::SIGTRAP | 0x80;
pub const BREAKPOINT: u8 = 0xcc;
/// The length of `syscall`, and of `int 0x80`.
pub const CALL_BYTES: u64 = 2;
/// In `orig_rax`: the process is in no system call, so the kernel runs or restarts none.
pub const NO_CALL: u64 = u64::MAX;
const CODE_SEGMENT_32: u64 = 0x23;

/// The calls that a tracee is made to run, by their numbers for 64 and for 32 bits.
pub type Call = (c_long, c_long);
pub const CLONE: Call = (libc::SYS_clone, 120);
pub const MMAP: Call = (libc::SYS_mmap, 192);
pub const MPROTECT: Call = (libc::SYS_mprotect, 125);
pub const PRCTL: Call = (libc::SYS_prctl, 172);

/// The requests that need only a process's id.
#[derive(Clone, Copy)]
pub struct Traced(pub Pid);

impl Traced {
    fn request(self, request: c_long, number: c_int) -> io::Result<()> {
        // SAFETY: the callers' requests take a number, not a pointer.
        unsafe { ptrace(request, self.0.as_raw_pid(), number as usize) }
    }

    pub fn resume(self) -> io::Result<()> {
        self.request(libc::PTRACE_CONT as _, 0)
    }

    /// It stops again on entering or leaving a system call.
    pub fn resume_until_call(self) -> io::Result<()> {
        self.request(libc::PTRACE_SYSCALL as _, 0)
    }

    /// Lets it go on untraced, with the signal for which it stopped.
    pub fn release(self, signal: c_int) -> io::Result<()> {
        self.request(libc::PTRACE_DETACH as _, signal)
    }

    /// Waits for a stop, and gives its signal. A process that has ended is not reaped, so its
    /// id stays taken.
    pub fn stop(self) -> Result<c_int> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let status = rustix::io::retry_on_intr(|| waitid(WaitId::Pid(self.0), options))?;
        status.and_then(|status| status.trapping_signal()).context("it has ended")
    }

    pub fn kill_and_reap(self) {
        // These fail only where nothing is left.
        let _ = kill_process(self.0, Signal::KILL);
        let _ = rustix::io::retry_on_intr(|| waitid(WaitId::Pid(self.0), WaitIdOptions::EXITED));
    }

    pub fn registers(self) -> io::Result<Registers> {
        // SAFETY: the structure is plain integers, and the request fills in one of its type.
        unsafe {
            let mut registers: Registers = std::mem::zeroed();
            let address = (&raw mut registers).expose_provenance();
            ptrace(libc::PTRACE_GETREGS as _, self.0.as_raw_pid(), address)?;
            Ok(registers)
        }
    }

    pub fn set_registers(self, registers: &Registers) -> io::Result<()> {
        let address = std::ptr::from_ref(registers).expose_provenance();
        // SAFETY: the request reads one structure of this type.
        unsafe { ptrace(libc::PTRACE_SETREGS as _, self.0.as_raw_pid(), address) }
    }
}

/// The parts that need its memory too.
pub struct Tracee {
    pub process: Traced,
    pub is_32_bit: bool,
    memory: File,
    /// Where its memory holds a system call and then a breakpoint.
    call_site: u64,
}

impl Tracee {
    /// Takes a child that has stopped after `execve`. It and its forks die with the launcher.
    pub fn new(process: Traced) -> Result<Self> {
        let options = libc::PTRACE_O_EXITKILL | libc::PTRACE_O_TRACESYSGOOD;
        process.request(libc::PTRACE_SETOPTIONS as _, options)?;
        let is_32_bit = process.registers()?.cs == CODE_SEGMENT_32;
        let memory =
            File::options().read(true).write(true).open(format!("/proc/{}/mem", process.0))?;
        let code = if is_32_bit { [0xcd, 0x80, BREAKPOINT] } else { [0x0f, 0x05, BREAKPOINT] };
        let mut tracee = Self { process, is_32_bit, memory, call_site: 0 };
        // The code goes in the padding of the vDSO's header. Once a mapping is written to, each
        // fork copies its page table, and this is the smallest one that can be run.
        tracee.call_site = tracee.auxiliary(libc::AT_SYSINFO_EHDR)? + libc::EI_PAD as u64;
        tracee.write(tracee.call_site, &code)?;
        Ok(tracee)
    }

    /// One of the values that the kernel passes to a new program.
    pub fn auxiliary(&self, key: u64) -> Result<u64> {
        let vector = fs::read(self.file("auxv"))?;
        let mut pairs = vector.chunks_exact(2 * self.word_bytes());
        let pair = pairs.find(|pair| u64::from(pair[0]) == key).context("it has no such value")?;
        let bytes = pair[self.word_bytes()..].iter().rev();
        Ok(bytes.fold(0, |value, &byte| value << 8 | u64::from(byte)))
    }

    /// The path of one of its files in `/proc`.
    pub fn file(&self, name: &str) -> String {
        format!("/proc/{}/{name}", self.process.0)
    }

    pub fn word_bytes(&self) -> usize {
        if self.is_32_bit { 4 } else { 8 }
    }

    pub fn read<const N: usize>(&self, address: u64) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.memory.read_exact_at(&mut bytes, address)?;
        Ok(bytes)
    }

    pub fn write(&self, address: u64, bytes: &[u8]) -> io::Result<()> {
        self.memory.write_all_at(bytes, address)
    }

    /// The registers that carry a system call's arguments.
    pub fn arguments<'a>(&self, all: &'a mut Registers) -> [&'a mut u64; 6] {
        match self.is_32_bit {
            true => {
                [&mut all.rbx, &mut all.rcx, &mut all.rdx, &mut all.rsi, &mut all.rdi, &mut all.rbp]
            }
            false => {
                [&mut all.rdi, &mut all.rsi, &mut all.rdx, &mut all.r10, &mut all.r8, &mut all.r9]
            }
        }
    }

    /// Makes it run one system call. Its registers are lost.
    pub fn call(&self, (wide, narrow): Call, arguments: &[u64]) -> Result<u64> {
        let number = if self.is_32_bit { narrow } else { wide } as u64;
        let mut registers = Registers {
            rip: self.call_site,
            rax: number,
            orig_rax: NO_CALL,
            ..self.process.registers()?
        };
        for (index, register) in self.arguments(&mut registers).into_iter().enumerate() {
            *register = arguments.get(index).copied().unwrap_or(0);
        }
        self.process.set_registers(&registers)?;
        self.process.resume()?;
        ensure!(self.process.stop()? == libc::SIGTRAP, "it got a signal");
        let Registers { rax, rip, .. } = self.process.registers()?;
        let signed = if self.is_32_bit { i64::from(rax as i32) } else { rax as i64 };
        ensure!(
            rip == self.call_site + CALL_BYTES + 1 && !(-4095..0).contains(&signed),
            "the call failed"
        );
        Ok(if self.is_32_bit { u64::from(rax as u32) } else { rax })
    }
}
