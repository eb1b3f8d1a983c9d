//! Writes lines in large blocks.
//!
//! Cost: one small buffer, however long the output is.

use std::io::{Result, Write};

const BLOCK_SIZE: usize = 32 * 1024;

pub struct Output<W> {
    sink: W,
    buffer: Vec<u8>,
}

impl<W: Write> Output<W> {
    pub fn new(sink: W) -> Self {
        // The spare room lets the line that fills a block in without growing the buffer.
        let buffer = Vec::with_capacity(BLOCK_SIZE + 256);
        Self { sink, buffer }
    }

    /// Adds a line, whose text `append` pushes onto the buffer.
    #[inline]
    pub fn line(&mut self, append: impl FnOnce(&mut Vec<u8>)) -> Result<()> {
        append(&mut self.buffer);
        self.buffer.push(b'\n');
        if self.buffer.len() >= BLOCK_SIZE {
            self.flush()?;
        }
        Ok(())
    }

    /// Must follow the last line.
    pub fn flush(&mut self) -> Result<()> {
        self.sink.write_all(&self.buffer)?;
        self.buffer.clear();
        self.sink.flush()
    }
}
