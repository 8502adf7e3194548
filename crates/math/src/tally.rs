//! A histogram of up to many millions of cells.
//!
//! Counting goes as fast as the counters' cache, so each is one byte, and carries go to a second table that is seldom
//! touched. A histogram of few cells has several counters for each, so that an increment need not wait for the last.

use std::ops::Range;

use crate::memory::Buffer;

/// How many cells fit in the first-level cache with room to spare.
const NEAR: usize = 1 << 13;
const MAX_COPIES: usize = 64;

/// How often each cell was met. It takes at most 5 bytes a cell, and counts to 2⁴⁰.
pub struct Tally {
    low: Buffer<u8>,
    high: Buffer<u32>,
    /// The base-2 logarithm of the number of counters for each cell.
    copy_bits: u32,
}

impl Tally {
    /// All zero.
    pub fn new(cells: usize) -> Self {
        let copy_bits = (NEAR / cells).clamp(1, MAX_COPIES).ilog2();
        Self { low: Buffer::zeroed(cells << copy_bits), high: Buffer::zeroed(cells << copy_bits), copy_bits }
    }

    /// Counts one for each of `cells`.
    pub fn add(&mut self, cells: &[u64]) {
        let (low, high, copies) = (&mut *self.low, &mut *self.high, 1 << self.copy_bits);
        let mut count = |counter: usize| {
            low[counter] = low[counter].wrapping_add(1);
            if low[counter] == 0 {
                std::hint::cold_path();
                high[counter] += 1;
            }
        };
        if copies == 1 {
            cells.iter().for_each(|&cell| count(cell as usize));
        } else {
            cells.iter().enumerate().for_each(|(turn, &cell)| count(cell as usize * copies + (turn & (copies - 1))));
        }
    }

    /// The counts of these cells, summed over `tallies`.
    pub fn total(tallies: &[Self], cells: Range<usize>) -> Vec<u64> {
        let mut totals = vec![0; cells.len()];
        for tally in tallies {
            let counters = cells.start << tally.copy_bits..cells.end << tally.copy_bits;
            let counts = tally.low[counters.clone()].iter().zip(&tally.high[counters]);
            let counts = counts.map(|(&low, &high)| u64::from(high) << 8 | u64::from(low));
            if tally.copy_bits == 0 {
                totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
            } else {
                counts.enumerate().for_each(|(counter, count)| totals[counter >> tally.copy_bits] += count);
            }
        }
        totals
    }
}
