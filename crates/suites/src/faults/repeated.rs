//! Sixteen bytes that occur twice, at any two offsets.
//!
//! Two blocks of fair bits are equal with chance 2^-128, even if they overlap, so the p-value is that times the number
//! of pairs. Only some blocks are remembered: of each window, the one that starts with the least bytes, which a copy of
//! the data tends to choose again however it is shifted. Sparser choices go to further tables, and last longer.

use std::f64::consts::LN_2;

use rngcrush_core::{PValue, Statistic, Tails};
use rngcrush_math::dispatch;

const BLOCK: usize = 16;
const WINDOW: usize = 256;
/// So many bytes at the start are cut into windows of one block, for the sake of short inputs.
const DENSE: u64 = 1 << 16;
const SLOT_BITS: u32 = 15;
/// Each table takes one in 2^6 of the blocks that the one before takes.
const THINNING: u32 = 6;
const TABLES: u32 = 4;

pub(super) struct RepeatedBlock {
    first_byte: u64,
    /// The bytes from offset `scanned` on.
    pending: Vec<u8>,
    scanned: u64,
    total: u64,
    /// A block's two halves, and its offset plus one.
    slots: Vec<[u64; 3]>,
    found: Option<(u64, u64)>,
}

impl RepeatedBlock {
    pub fn new(first_byte: u64) -> Self {
        let slots = vec![[0; 3]; (TABLES as usize) << SLOT_BITS];
        Self { first_byte, pending: Vec::new(), scanned: 0, total: 0, slots, found: None }
    }

    pub fn add(&mut self, words: &[u32]) {
        self.total += 4 * words.len() as u64;
        if self.found.is_some() {
            return;
        }
        let mut pending = std::mem::take(&mut self.pending);
        pending.extend(bytemuck::cast_slice(words));
        let mut rest = &pending[..];
        dispatch!(_ => loop {
            let window = if self.scanned < DENSE { BLOCK } else { WINDOW };
            if rest.len() < window + BLOCK || self.found.is_some() {
                break;
            }
            let start = if window == BLOCK { least::<BLOCK>(rest) } else { least::<WINDOW>(rest) };
            self.remember(*rest[start..].first_chunk().expect("a block follows the window"), self.scanned + start as u64);
            rest = &rest[window..];
            self.scanned += window as u64;
        });
        pending.drain(..pending.len() - rest.len());
        self.pending = pending;
    }

    fn remember(&mut self, block: [u8; BLOCK], offset: u64) {
        let [low, high]: [u64; 2] = bytemuck::cast(block);
        let hash = (low ^ high.rotate_left(29)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        for table in 0..TABLES.min(1 + (hash << SLOT_BITS).leading_zeros() / THINNING) {
            let slot = &mut self.slots[(table << SLOT_BITS) as usize + (hash >> (64 - SLOT_BITS)) as usize];
            if slot[..2] == [low, high] && slot[2] > 0 {
                self.found = Some((slot[2] - 1, offset));
                return;
            }
            *slot = [low, high, offset + 1];
        }
    }

    pub fn statistic(&self) -> Statistic {
        let Some((earlier, later)) = self.found else {
            return Statistic::new("distance", f64::NAN, PValue::ONE, Tails::Low);
        };
        let blocks = (self.total - BLOCK as u64 + 1) as f64;
        let p = PValue::from_ln((blocks * (blocks - 1.0) / 2.0).ln() - 8.0 * BLOCK as f64 * LN_2);
        let (earlier, later) = (self.first_byte + earlier, self.first_byte + later);
        let note = format!(
            "the {BLOCK} bytes at offset {later} repeat those at offset {earlier}; --skip {} starts after them",
            (later + BLOCK as u64).div_ceil(4)
        );
        Statistic { note: Some(note), ..Statistic::new("distance", (later - earlier) as f64, p, Tails::Low) }
    }
}

/// The offset below `WINDOW` at which the three bytes after the first are least.
#[inline(always)]
fn least<const WINDOW: usize>(bytes: &[u8]) -> usize {
    let mut least = u32::MAX;
    for shift in 0..4 {
        for (i, four) in bytes[shift..shift + WINDOW].as_chunks::<4>().0.iter().enumerate() {
            least = least.min(u32::from_le_bytes(*four) & !0xff | (4 * i + shift) as u32);
        }
    }
    (least & 0xff) as usize
}
