//! Raw bytes as words: from anything that reads, and from a regular file at any position.

use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;

use rngcrush_core::{ReadError, Source};

/// A source's own error, with `cause` as its text.
pub(crate) fn broken(cause: impl ToString) -> ReadError {
    ReadError::Broken(cause.to_string())
}

/// Fills `bytes`, short only at the end of the input.
pub(crate) fn read_fully(reader: &mut (impl Read + ?Sized), bytes: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while filled < bytes.len() {
        match reader.read(&mut bytes[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}

/// The bytes of a reader, read straight into the caller's words.
pub(crate) struct Words<R> {
    reader: R,
    leftover: (u32, u32),
}

impl<R> Words<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, leftover: (0, 0) }
    }
}

impl<R: Read + Send> Source for Words<R> {
    fn fill(&mut self, words: &mut [u32]) -> Result<usize, ReadError> {
        let bytes = read_fully(&mut self.reader, bytemuck::cast_slice_mut(words)).map_err(broken)?;
        let bits = bytes as u32 % 4 * 8;
        if bits > 0 {
            self.leftover = (words[bytes / 4] & ((1 << bits) - 1), bits);
        }
        Ok(bytes / 4)
    }

    fn leftover(&self) -> (u32, u32) {
        self.leftover
    }
}

/// A reader of a regular file with a position of its own, which stops at the length that the file had when opened.
#[derive(Clone)]
pub(crate) struct FileReader {
    file: Arc<File>,
    position: u64,
    length: u64,
}

impl FileReader {
    pub fn new(file: File, length: u64) -> Self {
        Self { file: Arc::new(file), position: 0, length }
    }

    pub fn bytes_left(&self) -> u64 {
        self.length - self.position
    }

    pub fn into_source(self) -> Box<dyn Source> {
        Box::new(FileWords(Words::new(self)))
    }
}

impl Read for FileReader {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let wanted = self.bytes_left().min(bytes.len() as u64) as usize;
        let count = crate::os::read_at(&self.file, &mut bytes[..wanted], self.position)?;
        if count == 0 && wanted > 0 {
            return Err(io::Error::other("the file became shorter while it was read"));
        }
        self.position += count as u64;
        Ok(count)
    }
}

struct FileWords(Words<FileReader>);

impl Source for FileWords {
    fn fill(&mut self, words: &mut [u32]) -> Result<usize, ReadError> {
        self.0.fill(words)
    }

    fn skip(&mut self, count: u64) -> Result<(), ReadError> {
        if count > self.0.reader.bytes_left() / 4 {
            return Err(ReadError::Ended);
        }
        self.0.reader.position += 4 * count;
        Ok(())
    }

    fn fork(&self) -> Option<Box<dyn Source>> {
        Some(self.0.reader.clone().into_source())
    }

    fn leftover(&self) -> (u32, u32) {
        self.0.leftover
    }
}
