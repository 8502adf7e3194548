//! Cuts a chunk of text into the cells that hold data.
//!
//! Vectors mark the separators of 64 bytes at a time, and a loop over the marks steps from cell to cell, so that no
//! branch depends on a cell's length.

use std::ops::Range;

use rngcrush_math::dispatch;
use rngcrush_math::simd::fearless_simd::prelude::*;
use rngcrush_math::simd::fearless_simd::u8x64;

use super::chunks::{SLACK, is_line_end};

/// What may stand between the numbers of a list, as in a table, an array in source code, or JSON.
pub const SEPARATORS: [u8; 16] = *b"\n\r\t \x1A,;|\"'[]{}()";

/// The most bytes in a row of a table.
pub const LONGEST_ROW: usize = 1 << 20;

/// The complaint about a longer one.
pub const ROW_TOO_LONG: &str = "is too long for a row of a table, which may have 1 MiB; cut the column out first";

/// A stretch of a chunk.
type Cell = Range<usize>;

/// The starts and ends of cells, in turn.
#[derive(Default)]
pub struct Cells(Vec<u32>);

impl Cells {
    pub fn one(cell: Cell) -> Self {
        let mut cells = Self::default();
        cells.push(cell);
        cells
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Cell> + DoubleEndedIterator {
        self.0.as_chunks().0.iter().map(|&[start, end]| start as usize..end as usize)
    }

    fn push(&mut self, cell: Cell) {
        self.0.extend([cell.start as u32, cell.end as u32]);
    }
}

/// Where the data are in each line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// Between any of the [`SEPARATORS`] but the one, if any, that occurs within numbers.
    List { within: Option<u8> },
    /// In one field of each row.
    Table(Table),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table {
    /// A space stands for any run of spaces and tabs.
    pub delimiter: u8,
    /// From 0.
    pub column: usize,
    /// How many fields a row has.
    pub fields: usize,
}

impl Split {
    /// Replaces `cells` by those of a chunk that is followed by its slack. An error has an offset and a complaint.
    pub fn cut(self, with_slack: &[u8], cells: &mut Cells) -> Result<(), (usize, String)> {
        cells.0.clear();
        match self {
            Self::List { within } => {
                let marks = mark(with_slack, separators(within));
                cut_list(&marks, cells);
                Ok(())
            }
            Self::Table(table) => {
                let blank = if table.delimiter == b' ' { b'\t' } else { b'\n' };
                let marks = mark(with_slack, [b'\n', b'\r', b'"', table.delimiter, blank]);
                table.cut(&with_slack[..with_slack.len() - SLACK], &marks, cells)
            }
        }
    }
}

/// The [`SEPARATORS`] without `within`.
pub fn separators(within: Option<u8>) -> [u8; 16] {
    SEPARATORS.map(|separator| if Some(separator) == within { b'\n' } else { separator })
}

/// A bit for each byte of the text, set for those in `set`, and set everywhere from the end of the text on.
fn mark<const N: usize>(with_slack: &[u8], set: [u8; N]) -> Vec<u64> {
    let length = with_slack.len() - SLACK;
    let mut marks = vec![0; length / 64 + 1];
    dispatch!(simd => for (marks, block) in marks.iter_mut().zip(with_slack.as_chunks::<64>().0) {
        let block = u8x64::from_slice(simd, block);
        let mut found = block.simd_eq(set[0]);
        for &byte in &set[1..] {
            found |= block.simd_eq(byte);
        }
        *marks = found.to_bitmask();
    });
    marks[length / 64] |= u64::MAX << (length % 64);
    marks
}

/// A cell begins or ends wherever a marked byte and an unmarked one meet.
fn cut_list(marks: &[u64], cells: &mut Cells) {
    let mut before = 1;
    dispatch!(_ => for (block, &marks) in marks.iter().enumerate() {
        cells.0.extend(places(block, marks ^ (marks << 1 | before)).map(|place| place as u32));
        before = marks >> 63;
    });
}

#[inline(always)]
fn places(block: usize, mut marks: u64) -> impl Iterator<Item = usize> {
    (0..marks.count_ones()).map(move |_| {
        let place = 64 * block + marks.trailing_zeros() as usize;
        marks &= marks.wrapping_sub(1);
        place
    })
}

impl Table {
    fn cut(self, text: &[u8], marks: &[u64], cells: &mut Cells) -> Result<(), (usize, String)> {
        let merges = self.delimiter == b' ';
        let (mut row, mut start, mut fields, mut cell, mut is_quoted) = (0, 0, 0, 0..0, false);
        for (block, &marks) in marks.iter().enumerate() {
            for place in places(block, marks) {
                let byte = text.get(place).copied().unwrap_or(b'\n');
                is_quoted = (is_quoted != (byte == b'"')) && !is_line_end(byte);
                if is_quoted || byte == b'"' {
                    continue;
                }
                if fields == self.column {
                    cell = start..place;
                }
                fields += usize::from(!merges || place > start);
                start = place + 1;
                if is_line_end(byte) {
                    if place - row > LONGEST_ROW {
                        return Err((row, ROW_TOO_LONG.into()));
                    }
                    let found = trim(text, std::mem::replace(&mut cell, 0..0));
                    if fields == self.fields && !found.is_empty() {
                        cells.push(found);
                    } else if place > row
                        && let Some(found) = self.odd_row(&text[row..place], found).map_err(|fault| (row, fault))?
                    {
                        cells.push(found);
                    }
                    if place >= text.len() {
                        return Ok(());
                    }
                    (row, fields) = (start, 0);
                }
            }
        }
        Ok(())
    }

    /// Empty rows are passed over, and a row may lack or add empty fields at its end. Otherwise the columns may have
    /// moved, as when a number has the delimiter in it.
    fn odd_row(self, row: &[u8], cell: Cell) -> Result<Option<Cell>, String> {
        let row = String::from_utf8_lossy(row);
        let fields = fields_of(&row, self.delimiter);
        match fields.iter().rposition(|field| !field.trim_matches('\x1A').is_empty()).map(|last| last + 1) {
            None => Ok(None),
            Some(count) if count > self.fields || (self.delimiter == b' ' && count < self.fields) => {
                Err(format!("has {count} fields, but the table has {} columns", self.fields))
            }
            Some(_) if row.matches('"').count() % 2 == 1 => {
                Err("has an unpaired quote; remove it, or the line break within its field".into())
            }
            Some(_) if cell.is_empty() => Err(format!("has no value in column {}", self.column + 1)),
            Some(_) => Ok(Some(cell)),
        }
    }
}

fn trim(text: &[u8], mut cell: Cell) -> Cell {
    let is_padding = |byte: u8| byte <= b' ' || byte == b'"';
    while cell.start < cell.end && is_padding(text[cell.start]) {
        cell.start += 1;
    }
    while cell.start < cell.end && is_padding(text[cell.end - 1]) {
        cell.end -= 1;
    }
    cell
}

/// All the fields of one row, without their quotes and padding.
pub fn fields_of(row: &str, delimiter: u8) -> Vec<&str> {
    let mut is_quoted = false;
    let fields = row.split(|letter: char| {
        is_quoted ^= letter == '"';
        !is_quoted && (letter == char::from(delimiter) || (delimiter == b' ' && letter == '\t'))
    });
    let fields = fields.filter(|field| delimiter != b' ' || !field.is_empty());
    fields.map(|field| field.trim_matches([' ', '\t', '"'])).collect()
}
