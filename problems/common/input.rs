//! Reads symbols (digits, `x`, `X`) and numbers that any amount of white space separates.
//!
//! Constraints: valid judge input. Cost: one small buffer, however long the input is.

use std::io::{ErrorKind, Read};

/// Large enough to make system calls rare, small enough to touch few fresh pages.
const BUFFER_SIZE: usize = 32 * 1024;

/// Set in the digits, `x` and `X`; clear in space, tab, CR and LF.
const SYMBOL_BIT: u8 = 0x10;

pub struct Input<R> {
    source: R,
    buffer: Vec<u8>,
    next: usize,
    end: usize,
}

impl<R: Read> Input<R> {
    pub fn new(source: R) -> Self {
        Self { source, buffer: vec![0; BUFFER_SIZE], next: 0, end: 0 }
    }

    /// Fills each line with the next `N` symbols, and returns how many lines the input filled.
    #[inline]
    pub fn fill<const N: usize>(&mut self, lines: &mut [[u8; N]]) -> usize {
        let mut count = 0;
        loop {
            count += self.evenly_spaced::<N, 3>(&mut lines[count..]);
            count += self.evenly_spaced::<N, 2>(&mut lines[count..]);
            count += self.evenly_spaced::<N, 1>(&mut lines[count..]);
            if count == lines.len() {
                return count;
            }
            let Some(line) = self.symbols() else {
                return count;
            };
            lines[count] = line;
            count += 1;
        }
    }

    /// The next `N` symbols, or `None` if the input ends first.
    #[inline(never)]
    pub fn symbols<const N: usize>(&mut self) -> Option<[u8; N]> {
        let mut symbols = [0; N];
        for symbol in &mut symbols {
            *symbol = self.symbol()?;
        }
        // Step over the line's end, so that the next line can take the fast path.
        let rest = &self.buffer[self.next..self.end];
        self.next += rest.iter().take_while(|&&byte| !is_symbol(byte)).count();
        Some(symbols)
    }

    /// The next decimal number, or `None` at the end of the input.
    pub fn number(&mut self) -> Option<usize> {
        let mut number = usize::from(self.symbol()? - b'0');
        while let Some(digit @ b'0'..=b'9') = self.byte() {
            number = 10 * number + usize::from(digit - b'0');
        }
        Some(number)
    }

    /// The fast path: takes buffered lines while they have a symbol at every `STRIDE`th byte and
    /// at no other. Returns how many it took.
    #[inline]
    fn evenly_spaced<const N: usize, const STRIDE: usize>(
        &mut self,
        lines: &mut [[u8; N]],
    ) -> usize {
        let width = (N - 1) * STRIDE + 2;
        let mut count = 0;
        for (bytes, line) in self.buffer[self.next..self.end].chunks_exact(width).zip(lines) {
            let expected = |i| {
                if i % STRIDE == 0 && i / STRIDE < N { SYMBOL_BIT } else { 0 }
            };
            // No early exit, so that the bytes are compared together.
            let misfits = (0..width).fold(0, |misfits, i| misfits | (bytes[i] ^ expected(i)));
            if misfits & SYMBOL_BIT != 0 {
                break;
            }
            *line = std::array::from_fn(|i| bytes[i * STRIDE]);
            count += 1;
        }
        self.next += count * width;
        count
    }

    fn symbol(&mut self) -> Option<u8> {
        std::iter::from_fn(|| self.byte()).find(|&byte| is_symbol(byte))
    }

    fn byte(&mut self) -> Option<u8> {
        while self.next == self.end {
            match self.source.read(&mut self.buffer) {
                Ok(0) => return None,
                Ok(count) => (self.next, self.end) = (0, count),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => panic!("cannot read the input: {error}"),
            }
        }
        self.next += 1;
        Some(self.buffer[self.next - 1])
    }
}

#[inline]
fn is_symbol(byte: u8) -> bool {
    byte & SYMBOL_BIT != 0
}
