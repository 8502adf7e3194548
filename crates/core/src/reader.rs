//! A buffer in front of a source, so that a test takes exactly the words it needs.

use rngcrush_math::memory::Buffer;

use crate::{BLOCK, ReadError, Source};

/// Words in a cache line.
pub(crate) const LINE: usize = 16;

pub(crate) struct Reader {
    /// `None` once it has ended.
    source: Option<Box<dyn Source>>,
    buffer: Buffer<u32>,
    /// The unread words are `buffer[start..end]`.
    start: usize,
    end: usize,
    position: u64,
    leftover: (u32, u32),
}

impl Reader {
    pub fn new(source: Option<Box<dyn Source>>) -> Self {
        Self { source, buffer: Buffer::zeroed(2 * BLOCK), start: 0, end: 0, position: 0, leftover: (0, 0) }
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    pub fn leftover(&self) -> (u32, u32) {
        self.leftover
    }

    pub fn buffered(&self) -> &[u32] {
        &self.buffer[self.start..self.end]
    }

    pub fn fork(&self) -> Option<Self> {
        let mut fork = Self::new(Some(self.source.as_ref()?.fork()?));
        fork.position = self.position + self.buffered().len() as u64;
        fork.unread(self.buffered());
        Some(fork)
    }

    /// The next `count` words, or all that are left, without consuming them.
    pub fn peek(&mut self, count: usize) -> Result<&[u32], ReadError> {
        let held = self.end - self.start;
        if held < count && self.source.is_some() {
            let missing = (count - held).next_multiple_of(BLOCK);
            self.place_end_at(held.next_multiple_of(LINE), missing);
            let free = &mut self.buffer[self.end..self.end + missing];
            self.end += fill(&mut self.source, &mut self.leftover, free)?;
        }
        Ok(&self.buffer[self.start..self.end.min(self.start + count)])
    }

    /// Consumes `count` words and lends them with the `overlap` words that follow.
    pub fn take(&mut self, count: usize, overlap: usize) -> Result<&[u32], ReadError> {
        if self.peek(count + overlap)?.len() < count + overlap {
            return Err(ReadError::Ended);
        }
        let first = self.start;
        self.consume(count);
        Ok(&self.buffer[first..first + count + overlap])
    }

    /// Goes forward to `position`.
    pub fn seek(&mut self, position: u64) -> Result<(), ReadError> {
        let distance = position - self.position;
        let held = distance.min(self.buffered().len() as u64);
        self.consume(held as usize);
        if distance > held {
            let skipped = self.source.as_mut().ok_or(ReadError::Ended)?.skip(distance - held);
            skipped.inspect_err(|_| self.source = None)?;
        }
        self.position = position;
        Ok(())
    }

    /// Consumes words straight into `words`, and says how many: fewer than all only at the end of the input.
    pub fn read_into(&mut self, words: &mut [u32]) -> Result<usize, ReadError> {
        let held = self.buffered().len().min(words.len());
        words[..held].copy_from_slice(&self.buffered()[..held]);
        self.consume(held);
        let fresh = fill(&mut self.source, &mut self.leftover, &mut words[held..])?;
        self.position += fresh as u64;
        Ok(held + fresh)
    }

    /// Replaces what this reader holds by the next `count` words of `other`, and a copy of `overlap` more.
    pub fn load(&mut self, other: &mut Self, count: usize, overlap: usize) -> Result<(), ReadError> {
        self.start = self.end;
        self.place_end_at(0, count + overlap);
        self.position = other.position;
        self.end = other.read_into(&mut self.buffer[..count + overlap])?;
        other.unread(&self.buffer[count.min(self.end)..self.end]);
        Ok(())
    }

    /// Puts back the words that were consumed last.
    pub fn unread(&mut self, words: &[u32]) {
        if words.len() > self.start {
            self.place_end_at(words.len() + self.buffered().len(), 0);
        }
        self.buffer[self.start - words.len()..self.start].copy_from_slice(words);
        self.start -= words.len();
        self.position -= words.len() as u64;
    }

    fn consume(&mut self, count: usize) {
        self.start += count;
        self.position += count as u64;
    }

    /// Moves the unread words so that they end at `end`, with room for `room` more.
    fn place_end_at(&mut self, end: usize, room: usize) {
        let start = end - self.buffered().len();
        if end + room > self.buffer.len() {
            let mut larger = Buffer::zeroed(end + room + BLOCK);
            larger[start..end].copy_from_slice(self.buffered());
            self.buffer = larger;
        } else {
            self.buffer.copy_within(self.start..self.end, start);
        }
        (self.start, self.end) = (start, end);
    }
}

/// Fills `words`, and lets go of the source at its end: a terminal or a growing file might otherwise give more.
fn fill(
    source: &mut Option<Box<dyn Source>>,
    leftover: &mut (u32, u32),
    words: &mut [u32],
) -> Result<usize, ReadError> {
    let Some(open) = source.as_mut().filter(|_| !words.is_empty()) else { return Ok(0) };
    let count = open.fill(words)?;
    if count < words.len() {
        *leftover = open.leftover();
        *source = None;
    }
    Ok(count)
}
