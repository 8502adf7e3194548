//! Text in chunks that end between lines or numbers, with comments blanked out and lines counted.

use std::fmt::Display;
use std::io::Read;

use rngcrush_core::ReadError;
use rngcrush_math::dispatch;

use super::cells::{Cells, LONGEST_ROW, Split};
use crate::bytes::{broken, read_fully};
use crate::file::Options;

/// The most bytes in a chunk, unless a table's rows need more. The first chunk decides how a file is read.
const CHUNK: usize = 1 << 17;

/// A table's chunks grow until their later half has this many line ends.
const LEAST_LINE_ENDS: usize = 8;

/// What a chunk may end with, best first. The last two may also stand within a number.
const ENDINGS: [&[u8; 3]; 5] = [b"\n\r\r", b";\t|", b"\"])", b"}  ", b",''"];

/// Bytes after a chunk that may be loaded along with its end.
pub const SLACK: usize = 64;

/// What spreadsheets put in a cell that has no value. These are faults, not comments.
const SPREADSHEET_ERRORS: [&str; 7] = ["#N/A", "#DIV/0", "#VALUE", "#NUM!", "#REF!", "#NAME?", "#NULL!"];

/// Where in its line a chunk begins.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Start,
    Data,
    Comment,
}

pub struct Chunks {
    reader: Box<dyn Read + Send>,
    /// The chunk is `buffer[..end]`, and `buffer[end..filled]` is carried over to the next.
    buffer: Vec<u8>,
    end: usize,
    filled: usize,
    /// The number of the chunk's first line.
    line: u64,
    is_handed_out: bool,
    is_table: bool,
    next_place: Place,
}

impl Chunks {
    /// Loads the first chunk.
    pub fn new(reader: Box<dyn Read + Send>, options: &Options) -> Result<Self, ReadError> {
        let (buffer, is_table, next_place) = (vec![0; CHUNK + SLACK], options.one_column().is_some(), Place::Start);
        let mut chunks =
            Self { reader, buffer, end: 0, filled: 0, line: 1, is_handed_out: false, is_table, next_place };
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
        self.filled < self.capacity()
    }

    fn capacity(&self) -> usize {
        self.buffer.len() - SLACK
    }

    /// Replaces `cells` by those of the present chunk. The last may go on in the next.
    pub fn cut(&self, split: Split, cells: &mut Cells) -> Result<(), ReadError> {
        split.cut(self.with_slack(), cells).map_err(|(offset, complaint)| self.fault(offset, complaint))
    }

    /// The same, where each cell is a number and so must be whole.
    pub fn cut_numbers(&self, split: Split, cells: &mut Cells) -> Result<(), ReadError> {
        self.cut(split, cells)?;
        match cells.iter().next_back() {
            Some(last) if self.may_go_on(last.end) => {
                Err(self.fault(last.start, format!("has a number of {} KiB or more; mend it", (CHUNK / 2) >> 10)))
            }
            _ => Ok(()),
        }
    }

    /// Whether what ends at `offset` may go on in the next chunk.
    pub fn may_go_on(&self, offset: usize) -> bool {
        offset == self.end && !self.is_last()
    }

    /// The error for a first chunk without data.
    pub fn empty(&self) -> ReadError {
        if self.is_last() {
            return broken("it is empty of data");
        }
        broken(format!("its first {} KiB are empty of data; remove what stands above the data", (CHUNK / 2) >> 10))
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
        loop {
            let capacity = self.capacity();
            self.filled += read_fully(&mut self.reader, &mut self.buffer[self.filled..capacity]).map_err(broken)?;
            if self.is_last() {
                self.end = self.filled;
                return Ok(());
            }
            // The last byte stays behind, to show whether a carriage return before it ends a line alone.
            let late = &self.buffer[capacity / 2..capacity - 1];
            let may_grow = self.is_table && capacity < 4 * LONGEST_ROW;
            if !may_grow || memchr::memchr2_iter(b'\n', b'\r', late).nth(LEAST_LINE_ENDS - 1).is_some() {
                let last = ENDINGS.into_iter().find_map(|&[a, b, c]| memchr::memrchr3(a, b, c, late));
                self.end = last.map_or(capacity - 1, |last| capacity / 2 + last + 1);
                return Ok(());
            }
            self.buffer.resize(2 * capacity + SLACK, 0);
        }
    }

    fn blank_comments(&mut self) {
        let ends_line = self.text().last().is_none_or(|&byte| is_line_end(byte));
        let place = std::mem::replace(&mut self.next_place, if ends_line { Place::Start } else { Place::Data });
        let mut from = if place == Place::Comment { self.blank_line(0) } else { 0 };
        while let Some(found) = memchr::memchr3(b'#', b'`', b'/', &self.text()[from..]) {
            let (before, rest) = self.text().split_at(from + found);
            let last = before.iter().rfind(|byte| !b" \t\"".contains(byte));
            let begins_line = last.map_or(place == Place::Start, |&byte| is_line_end(byte));
            from = if begins_line && is_comment(rest) { self.blank_line(from + found) } else { from + found + 1 };
        }
    }

    /// Blanks out a comment from `start` on, and gives its end.
    fn blank_line(&mut self, start: usize) -> usize {
        let length = memchr::memchr2(b'\n', b'\r', &self.text()[start..]);
        if length.is_none() {
            self.next_place = Place::Comment;
        }
        let end = length.map_or(self.end, |length| start + length);
        self.buffer[start..end].fill(b' ');
        end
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
