//! Turns the stream into independent symbols of a small alphabet, and counts their overlapping tuples.

use std::fmt;

use rngcrush_core::PIECE;
use rngcrush_math::dispatch;
use rngcrush_math::laws::binomial_masses;
use rngcrush_math::tally::Tally;

use super::evidence::Evidence;
use super::field::Field;
use super::probe::{Pool, Probe, Share};
use super::spectra;

/// Tuples are as long as this many cells allow.
const MOST_CELLS: usize = 1 << 16;
/// While tuples are few, they are judged by their last symbols, with at least this many to a cell.
const TUPLES_A_CELL: u64 = 32;
/// The words that are turned into symbols at a time; a multiple of every block.
const CHUNK: usize = 1024;
/// The middle class of weights is as wide as stays under this chance.
const MIDDLE_UNDER: f64 = 0.56;

/// What a symbol is.
#[derive(Clone, Copy, Debug)]
pub enum Symbols {
    /// A field of 1, 2, 4 or 8 bits, as it is.
    Bits(Field),
    /// A field, whose width is a multiple of 4, modulo 3.
    Modulo3(Field),
    /// The same modulo 5.
    Modulo5(Field),
    /// Whether a field's weight is middling (0), low (1) or high (2).
    Weights(Field),
    /// The same, once the stream is XORed with itself this many bits on, at most 64.
    Changes(Field, usize),
    /// The same for blocks of this many words.
    BlockWeights(usize),
}

impl fmt::Display for Symbols {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bits(field) => write!(f, "{field}"),
            Self::Modulo3(field) => write!(f, "{field} modulo 3"),
            Self::Modulo5(field) => write!(f, "{field} modulo 5"),
            Self::Weights(field) => write!(f, "weights of {field}"),
            Self::Changes(field, delay) => write!(f, "weights of {field}, each bit XORed with the one {delay} on"),
            Self::BlockWeights(words) => write!(f, "weights of {}-bit blocks", 32 * words),
        }
    }
}

/// The middle class of weights.
#[derive(Clone, Copy, Default)]
struct Middle {
    lowest: u16,
    highest: u16,
    chance: f64,
}

impl Middle {
    fn of(bits: usize) -> Self {
        let (masses, half) = (binomial_masses(bits as u64, 0.5), bits / 2);
        let chance = |reach: usize| masses[half - reach..=half + reach].iter().sum::<f64>();
        let reach = (1..half).take_while(|&reach| chance(reach) < MIDDLE_UNDER).last().unwrap_or(0);
        Self { lowest: (half - reach) as u16, highest: (half + reach) as u16, chance: chance(reach) }
    }

    #[inline(always)]
    fn class(self, weight: u32) -> u16 {
        u16::from((weight as u16) < self.lowest) + 2 * u16::from(weight as u16 > self.highest)
    }
}

pub struct Tuples {
    symbols: Symbols,
    share: Share,
    radix: usize,
    length: usize,
    middle: Middle,
    tallies: Pool<Tally>,
}

/// A number with the same residues modulo 3 and 5, which both divide 2¹⁶ − 1.
#[inline(always)]
fn folded(value: u64) -> u32 {
    let (low, high) = (value as u32, (value >> 32) as u32);
    (low & 0xFFFF) + (low >> 16) + (high & 0xFFFF) + (high >> 16)
}

/// Puts each of `older` in front of the matching one of `newer`, which are below `scale`.
#[inline(always)]
fn join(older: &[u16], scale: usize, newer: &[u16], joined: &mut Vec<u16>) {
    joined.resize(newer.len(), 0);
    for ((joined, older), newer) in joined.iter_mut().zip(older).zip(newer) {
        *joined = older * scale as u16 + newer;
    }
}

impl Tuples {
    pub fn new(symbols: Symbols, share: Share) -> Self {
        let (radix, middle) = match symbols {
            Symbols::Bits(field) => (1 << field.bits, Middle::default()),
            Symbols::Modulo3(_) => (3, Middle::default()),
            Symbols::Modulo5(_) => (5, Middle::default()),
            Symbols::Weights(field) | Symbols::Changes(field, _) => (3, Middle::of(field.bits as usize)),
            Symbols::BlockWeights(words) => (3, Middle::of(32 * words)),
        };
        Self { symbols, share, radix, length: MOST_CELLS.ilog(radix) as usize, middle, tallies: Pool::new() }
    }

    /// Appends the symbols of the first [`CHUNK`] words of `rest`.
    #[inline(always)]
    fn extend(&self, rest: &[u32], out: &mut Vec<u16>) {
        let (middle, mut changes) = (self.middle, [0; CHUNK]);
        let mut words = &rest[..rest.len().min(CHUNK)];
        if let Symbols::Changes(_, delay) = self.symbols {
            // The last words of a piece have no partners.
            let count = words.len().min(rest.len().saturating_sub(4));
            let later = rest[delay / 32..].iter().zip(&rest[delay / 32 + 1..]);
            for ((change, word), (&low, &high)) in changes.iter_mut().zip(words).zip(later) {
                *change = word ^ low >> (delay % 32) ^ high << 1 << (31 - delay % 32);
            }
            words = &changes[..count];
        }
        match self.symbols {
            Symbols::Bits(field) => field.extend(
                words,
                out,
                #[inline(always)]
                |value| value as u16,
            ),
            Symbols::Modulo3(field) => field.extend(
                words,
                out,
                #[inline(always)]
                |value| (folded(value) % 3) as u16,
            ),
            Symbols::Modulo5(field) => field.extend(
                words,
                out,
                #[inline(always)]
                |value| (folded(value) % 5) as u16,
            ),
            Symbols::Weights(field) | Symbols::Changes(field, _) => {
                field.extend(
                    words,
                    out,
                    #[inline(always)]
                    |value| middle.class(value.count_ones()),
                );
            }
            Symbols::BlockWeights(size) => {
                for block in words.chunks_exact(size) {
                    let mut weight = 0;
                    for word in block {
                        weight += word.count_ones();
                    }
                    out.push(middle.class(weight));
                }
            }
        }
    }

    /// A tuple's cell has its symbols as digits, the newest lowest.
    #[inline(always)]
    fn count(&self, words: &[u32], tally: &mut Tally) {
        let [mut symbols, mut tuples, mut longer]: [Vec<u16>; 3] = Default::default();
        let mut cells = Vec::new();
        for first in (0..words.len()).step_by(CHUNK) {
            self.extend(&words[first..], &mut symbols);
            if symbols.len() < self.length {
                continue;
            }
            // Tuples grow as a power does by squaring: they double, and now and then gain a symbol.
            tuples.clone_from(&symbols);
            for place in (0..self.length.ilog2()).rev() {
                let half = self.length >> (place + 1);
                join(&tuples, self.radix.pow(half as u32), &tuples[half..], &mut longer);
                if self.length >> place & 1 == 1 {
                    join(&longer, self.radix, &symbols[2 * half..], &mut tuples);
                } else {
                    std::mem::swap(&mut tuples, &mut longer);
                }
            }
            cells.resize(tuples.len(), 0);
            for (cell, &tuple) in cells.iter_mut().zip(&tuples) {
                *cell = u64::from(tuple);
            }
            tally.add(&cells);
            symbols.drain(..tuples.len());
        }
    }

    fn cells(&self) -> usize {
        self.radix.pow(self.length as u32)
    }

    /// The count of each tuple.
    pub fn counts(&self) -> Vec<u64> {
        Tally::total(&self.tallies.all(), 0..self.cells())
    }
}

impl Probe for Tuples {
    fn scan(&self, start: u64, words: &[u32]) {
        if self.share.takes(start, PIECE) {
            self.tallies.with(|| Tally::new(self.cells()), |tally| dispatch!(_ => self.count(words, tally)));
        }
    }

    fn judge(&mut self) -> Option<Evidence> {
        let mut counts = self.counts();
        let total = Some(counts.iter().sum::<u64>()).filter(|&total| total > 0)?;
        while counts.len() > self.radix && counts.len() as u64 * TUPLES_A_CELL > total {
            let shorter = counts.len() / self.radix;
            let (kept, rest) = counts.split_at_mut(shorter);
            rest.chunks(shorter).for_each(|part| kept.iter_mut().zip(part).for_each(|(sum, count)| *sum += count));
            counts.truncate(shorter);
        }
        let counts: Vec<f64> = counts.into_iter().map(|count| count as f64).collect();
        let Evidence { ln_p, finding } = match self.symbols {
            Symbols::Bits(field) => spectra::parities(counts, field),
            Symbols::Modulo3(field) => spectra::residues::<3>(&counts, field.bits),
            Symbols::Modulo5(field) => spectra::residues::<5>(&counts, field.bits),
            _ => spectra::weights(&counts, self.middle.chance),
        };
        Some(Evidence { ln_p, finding: format!("{}: {finding}", self.symbols) })
    }
}
