//! Text in chunks that end between lines or numbers, with comments blanked out and lines counted.

use std::fmt::Display;
use std::io::Read;

use rngcrush_core::ReadError;
use rngcrush_math::dispatch;

use crate::bytes::{broken, read_fully};

/// The most bytes in a chunk. The first chunk decides how a file is read.
const CHUNK: usize = 1 << 17;

/// Bytes after a chunk that may be loaded along with its end.
pub const SLACK: usize = 64;

/// What spreadsheets put in a cell that has no value. These are faults, not comments.
const SPREADSHEET_ERRORS: [&str; 7] = ["#N/A", "#DIV/0", "#VALUE", "#NUM!", "#REF!", "#NAME?", "#NULL!"];

pub struct Chunks {
    reader: Box<dyn Read + Send>,
    /// The chunk is `buffer[..end]`, and `buffer[end..filled]` is carried over to the next.
    buffer: Vec<u8>,
    end: usize,
    filled: usize,
    /// The number of the chunk's first line.
    line: u64,
    is_handed_out: bool,
}

impl Chunks {
    /// Loads the first chunk.
    pub fn new(reader: Box<dyn Read + Send>) -> Result<Self, ReadError> {
        let buffer = vec![0; CHUNK + SLACK];
        let mut chunks = Self { reader, buffer, end: 0, filled: 0, line: 1, is_handed_out: false };
        chunks.load()?;
        Ok(chunks)
    }

    /// The present chunk.
    pub fn text(&self) -> &[u8] {
        &self.buffer[..self.end]
    }

    /// The present chunk, followed by [`SLACK`] bytes of anything.
    pub fn with_slack(&self) -> &[u8] {
        &self.buffer[..self.end + SLACK]
    }

    pub fn is_last(&self) -> bool {
        self.filled < CHUNK
    }

    /// Blanks out the chunk up to `offset`, and its comments.
    pub fn start_at(&mut self, offset: usize) {
        self.buffer[..offset].iter_mut().filter(|byte| !is_line_end(**byte)).for_each(|byte| *byte = b' ');
        self.blank_comments();
    }

    /// Moves to the next chunk; the first call stays at the first.
    pub fn advance(&mut self) -> Result<(), ReadError> {
        if std::mem::replace(&mut self.is_handed_out, true) {
            self.line = self.line_at(self.end);
            self.load()?;
            self.blank_comments();
        }
        Ok(())
    }

    /// The number of the line in which byte `offset` of the chunk lies.
    pub fn line_at(&self, offset: usize) -> u64 {
        let (text, next) = (&self.buffer[..offset], &self.buffer[1..]);
        self.line
            + dispatch!(_ => {
                let mut lines = 0;
                for (text, next) in text.chunks(128).zip(next.chunks(128)) {
                    let mut count = 0u8;
                    for (&byte, &next) in text.iter().zip(next) {
                        count += u8::from((byte == b'\n') | (byte == b'\r') & (next != b'\n'));
                    }
                    lines += u64::from(count);
                }
                lines
            })
    }

    /// The error "line N `complaint`", for the line of byte `offset`.
    pub fn fault(&self, offset: usize, complaint: impl Display) -> ReadError {
        broken(format!("line {} {complaint}", self.line_at(offset)))
    }

    fn load(&mut self) -> Result<(), ReadError> {
        self.buffer.copy_within(self.end..self.filled, 0);
        self.filled -= self.end;
        self.filled += read_fully(&mut self.reader, &mut self.buffer[self.filled..CHUNK]).map_err(broken)?;
        // The last byte stays behind, to show whether a carriage return before it ends a line alone.
        let late = &self.buffer[CHUNK / 2..CHUNK - 1];
        let cut = || {
            let last = memchr::memrchr2(b'\n', b'\r', late)
                .or_else(|| memchr::memrchr3(b';', b'\t', b' ', late))
                .or_else(|| memchr::memrchr(b',', late));
            last.map_or(CHUNK - 1, |last| CHUNK / 2 + last + 1)
        };
        self.end = if self.is_last() { self.filled } else { cut() };
        Ok(())
    }

    fn blank_comments(&mut self) {
        let (text, mut from) = (&mut self.buffer[..self.end], 0);
        while let Some(found) = memchr::memchr3(b'#', b'`', b'/', &text[from..]) {
            let start = from + found;
            from = start + 1;
            let before = text[..start].iter().rfind(|byte| !b" \t\"".contains(byte));
            if before.is_none_or(|&byte| is_line_end(byte)) && is_comment(&text[start..]) {
                from = memchr::memchr2(b'\n', b'\r', &text[start..]).map_or(text.len(), |length| start + length);
                text[start..from].fill(b' ');
            }
        }
    }
}

pub fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

/// Whether a line that begins with `text` is a comment or a code fence.
pub fn is_comment(text: &[u8]) -> bool {
    let begins = |start: &&str| text.starts_with(start.as_bytes());
    ["#", "//", "```"].iter().any(begins) && !SPREADSHEET_ERRORS.iter().any(begins)
}

/// A cell as a message shows it.
pub fn shown(cell: &[u8]) -> String {
    let text = String::from_utf8_lossy(cell);
    let (text, more) = text.char_indices().nth(40).map_or((&*text, ""), |(end, _)| (&text[..end], "..."));
    format!("`{}{more}`", text.escape_debug().to_string().replace("\\\"", "\""))
}
