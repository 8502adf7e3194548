//! Digits that spell bytes: 0/1 and hexadecimal.

use rngcrush_core::ReadError;
use rngcrush_math::dispatch;

use super::cells::{Cells, SEPARATORS, Split};
use super::chunks::{Chunks, shown};
use super::notation::DIGITS;
use crate::Order;
use crate::bytes::broken;
use crate::numbers::{Stretches, Tail};

/// The classes of bytes that are not digits; a digit's class is its value.
const SEPARATOR: u8 = 0x40;
const WRONG: u8 = 0x80;

pub struct Spelled {
    chunks: Chunks,
    split: Split,
    order: Order,
    is_hex: bool,
    classes: [u8; 256],
    cells: Cells,
    /// The values of the digits that have not made a word yet are `digits[..held]`.
    digits: Vec<u8>,
    held: usize,
    /// The line of the last digit so far, once it may be needed.
    last_line: u64,
}

impl Spelled {
    pub fn new(chunks: Chunks, split: Split, is_hex: bool, order: Order) -> Self {
        let mut classes = DIGITS.map(|value| if value < 2 || (is_hex && value < 16) { value } else { WRONG });
        for &separator in SEPARATORS.iter().chain(if is_hex { &b":-"[..] } else { &[] }) {
            classes[usize::from(separator)] = SEPARATOR;
        }
        Self {
            chunks,
            split,
            order,
            is_hex,
            classes,
            cells: Cells::default(),
            digits: Vec::new(),
            held: 0,
            last_line: 1,
        }
    }

    /// Appends the values of the chunk's digits. Every byte is stored, and only a digit moves the end on.
    fn gather(&mut self) -> Result<(), ReadError> {
        let text = self.chunks.text();
        if let Split::Table(_) = self.split {
            self.chunks.cut(self.split, &mut self.cells)?;
        } else {
            self.cells = Cells::one(0..text.len());
        }
        self.digits.resize(self.digits.len().max(self.held + text.len() + 64), 0);
        let (digits, classes, mut held) = (&mut self.digits[..], &self.classes, self.held);
        for cell in self.cells.iter() {
            let mut all = 0;
            for &byte in &text[cell.clone()] {
                let class = classes[usize::from(byte)];
                digits[held] = class;
                held += usize::from(class < SEPARATOR);
                all |= class;
            }
            if all & WRONG != 0 {
                let is_wrong = |&offset: &usize| classes[usize::from(text[offset])] == WRONG;
                return Err(self.complain(cell.clone().find(is_wrong).unwrap_or(cell.start)));
            }
        }
        if self.is_hex && held % 2 == 1 {
            self.last_line =
                text.iter().rposition(u8::is_ascii_hexdigit).map_or(self.last_line, |last| self.chunks.line_at(last));
        }
        self.held = held;
        Ok(())
    }

    fn complain(&self, offset: usize) -> ReadError {
        let rest = &self.chunks.text()[offset..];
        let letter = rest.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
        let found = shown(&rest[..letter.map_or(1, char::len_utf8)]);
        let digit = if self.is_hex { "a hex digit" } else { "0 or 1" };
        self.chunks.fault(offset, format!("has {found}, which is not {digit}; mend it, or give another --input-format"))
    }

    fn tail(&mut self) -> Result<Tail, ReadError> {
        let mut bits = self.held * if self.is_hex { 4 } else { 1 };
        if self.is_hex && !bits.is_multiple_of(8) {
            return Err(broken(format!(
                "line {} ends the hex digits with half a byte left over; restore the lost digit, or for a list of \
                 numbers give --input-format words and their --width",
                self.last_line
            )));
        }
        // The bits of an unfinished byte are its highest, which a reader from the lowest would not get to.
        if self.order == Order::LowestFirst {
            bits -= bits % 8;
        }
        self.digits[if self.is_hex { bits / 4 } else { bits }..].fill(0);
        let mut word = [0];
        join(&self.digits, self.is_hex, &mut word);
        Ok((word[0], bits as u32))
    }
}

impl Stretches for Spelled {
    fn next(&mut self, stretch: &mut Vec<u64>) -> Result<Option<Tail>, ReadError> {
        self.chunks.advance()?;
        self.gather()?;
        let per_word = if self.is_hex { 16 } else { 64 };
        stretch.resize(self.held / per_word, 0);
        join(&self.digits, self.is_hex, stretch);
        self.digits.copy_within(stretch.len() * per_word..self.held, 0);
        self.held %= per_word;
        self.chunks.is_last().then(|| self.tail()).transpose()
    }
}

/// Fills `words` with the bytes that `digits` spell, the first digit of each the highest.
fn join(digits: &[u8], is_hex: bool, words: &mut [u64]) {
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(words);
    if is_hex {
        dispatch!(_ => for (byte, [high, low]) in bytes.iter_mut().zip(digits.as_chunks().0) {
            *byte = high << 4 | low;
        });
    } else {
        // The product puts digit i at bit 63 - i, and no two of its terms meet.
        dispatch!(_ => for (byte, &eight) in bytes.iter_mut().zip(digits.as_chunks().0) {
            *byte = (u64::from_le_bytes(eight).wrapping_mul(0x8040_2010_0804_0201) >> 56) as u8;
        });
    }
}
