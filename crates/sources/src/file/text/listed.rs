//! Lists of numbers.

use rngcrush_core::ReadError;

use super::cells::{Cells, Split};
use super::chunks::{Chunks, shown};
use super::floats::Scale;
use super::notation::{Notation, plain_decimal, plain_power_of_two};
use crate::bytes::broken;
use crate::numbers::Numbers;

/// What a list's numbers are.
#[derive(Clone, Copy)]
pub enum Kind {
    /// Signed ones stand for their two's complement.
    Integers {
        radix: u32,
        is_signed: bool,
    },
    Floats(Scale),
}

pub struct Listed {
    pub chunks: Chunks,
    pub split: Split,
    pub notation: Notation,
    pub kind: Kind,
    pub width: u32,
    /// How many numbers a header promises.
    pub promised: Option<u64>,
    pub cells: Cells,
    pub count: u64,
}

impl Numbers for Listed {
    fn next(&mut self, batch: &mut Vec<u64>) -> Result<bool, ReadError> {
        self.chunks.advance()?;
        let text = self.chunks.with_slack();
        let fault = |(offset, complaint)| self.chunks.fault(offset, complaint);
        self.chunks.cut_numbers(self.split, &mut self.cells)?;
        batch.resize(self.cells.iter().len(), 0);
        self.convert(text, batch).map_err(fault)?;
        self.count += batch.len() as u64;
        if let Kind::Floats(scale) = self.kind {
            scale.check_count(self.count).map_err(broken)?;
        }
        match self.promised {
            Some(promised) if self.chunks.is_last() && promised != self.count => Err(fault((
                self.cells.iter().next_back().map_or(0, |cell| cell.start),
                format!(
                    "ends the list after {} numbers, but the header's count is {promised}; to read them anyway give \
                     --input-format integers --width {}",
                    self.count, self.width
                ),
            ))),
            _ => Ok(!self.chunks.is_last()),
        }
    }
}

impl Listed {
    fn convert(&self, text: &[u8], batch: &mut [u64]) -> Result<(), (usize, String)> {
        match self.kind {
            Kind::Integers { radix: 10, is_signed: false } => self.integers(text, batch, 10, false),
            Kind::Integers { radix: 16, is_signed: false } => self.integers(text, batch, 16, false),
            Kind::Integers { radix, is_signed } => self.integers(text, batch, radix, is_signed),
            Kind::Floats(scale) => batch.iter_mut().zip(self.cells.iter()).try_for_each(|(number, cell)| {
                let fraction = fraction(&text[cell.clone()], self.notation);
                *number = scale.apply(fraction.map_err(|complaint| (cell.start, complaint))?);
                Ok(())
            }),
        }
    }

    /// Inlined, so that the common kinds get loops of their own.
    #[inline(always)]
    fn integers(&self, text: &[u8], batch: &mut [u64], radix: u32, is_signed: bool) -> Result<(), (usize, String)> {
        let mask = u64::MAX >> (64 - self.width);
        let largest = mask >> u32::from(is_signed);
        for (number, cell) in batch.iter_mut().zip(self.cells.iter()) {
            let sign = usize::from(is_signed && text[cell.start] == b'-');
            let magnitude = match radix {
                10 => plain_decimal(&text[cell.start + sign..], cell.end - cell.start - sign),
                _ => plain_power_of_two(&text[cell.start + sign..cell.end], radix),
            };
            let value = match magnitude {
                Some(magnitude) if magnitude <= largest => magnitude.wrapping_mul(1u64.wrapping_sub(2 * sign as u64)),
                _ => {
                    self.unusual(&text[cell.clone()], radix, is_signed).map_err(|complaint| (cell.start, complaint))?
                }
            };
            *number = value & mask;
        }
        Ok(())
    }

    /// An integer that is more than plain digits, or is near or beyond the end of the range.
    #[cold]
    fn unusual(&self, cell: &[u8], radix: u32, is_signed: bool) -> Result<u64, String> {
        let value = integer(cell, self.notation, radix)?;
        match bits_needed(value, is_signed) {
            _ if value < 0 && !is_signed => Err(format!("is negative, unlike most of the list: {}", shown(cell))),
            needed if needed <= self.width => Ok(value as u64),
            65.. => Err(format!(
                "does not fit 64 bits, the widest --width: {}; for digits that spell bytes give --input-format hex",
                shown(cell)
            )),
            needed => Err(format!("does not fit {} bits: {} needs --width {needed}", self.width, shown(cell))),
        }
    }
}

/// The width that holds `value`.
pub fn bits_needed(value: i128, is_signed: bool) -> u32 {
    128 - value.max(!value).leading_zeros() + u32::from(is_signed)
}

/// The value of an integer, or the complaint about its line.
pub fn integer(cell: &[u8], notation: Notation, radix: u32) -> Result<i128, String> {
    notation.integer(cell, radix).ok_or_else(|| match (radix, notation.float(cell)) {
        (10, Some(value)) if value.fract() == 0.0 => rounded(cell),
        (10, _) => not_a("an integer", cell),
        (16, _) => not_a("a hex number", cell),
        _ => not_a("a binary number", cell),
    })
}

/// The complaint about a line whose integer has lost its last digits.
pub fn rounded(cell: &[u8]) -> String {
    format!("has {}, which seems to have been rounded, as spreadsheets do; save the numbers as text", shown(cell))
}

/// The value of a float, or the complaint about its line.
#[inline]
pub fn fraction(cell: &[u8], notation: Notation) -> Result<f64, String> {
    match notation.float(cell) {
        Some(value) if (0.0..1.0).contains(&value) => Ok(value),
        Some(_) => {
            Err(format!("is outside [0, 1): {}; scale the values, or save integers and give --width", shown(cell)))
        }
        None => Err(not_a("a number", cell)),
    }
}

fn not_a(expected: &str, cell: &[u8]) -> String {
    format!("has {}, which is not {expected}; mend it, or give --column or another --input-format", shown(cell))
}
