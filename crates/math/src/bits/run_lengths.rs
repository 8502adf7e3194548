//! The lengths of the runs of equal bits.

use fearless_simd::prelude::*;

use super::{funnel, leading_mask, window};
use crate::dispatch;

/// Runs up to this length are counted in vectors; longer ones are rare enough to measure singly.
const SHORT: usize = 10;
/// Words whose run boundaries are marked at once.
const BATCH: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Run {
    bit: usize,
    length: u64,
}

/// The runs of zeros and of ones in a string, by length. The default is the empty string.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunLengths {
    /// All runs by bit and by length less one, the two at the ends included.
    counts: [[u64; Self::CAP]; 2],
    first: Run,
    last: Run,
    length: u64,
}

impl Default for RunLengths {
    fn default() -> Self {
        Self { counts: [[0; Self::CAP]; 2], first: Run::default(), last: Run::default(), length: 0 }
    }
}

impl RunLengths {
    /// Longer runs are counted with those of this length.
    pub const CAP: usize = 64;

    /// The runs in the first `length` bits.
    ///
    /// # Panics
    /// If `length` goes past the end of `bits`.
    pub fn of(bits: &[u64], length: usize) -> Self {
        let bits = &bits[..length.div_ceil(64)];
        if length == 0 {
            return Self::default();
        }
        let (first, last) = end_runs(bits, length);
        Self { counts: dispatch!(simd => count_runs(simd, bits, length)), first, last, length: length as u64 }
    }

    /// Extends the string by `next`, joining the runs that meet if they are of the same bit.
    pub fn append(&mut self, next: &Self) {
        if self.length == 0 || next.length == 0 {
            if next.length > 0 {
                self.clone_from(next);
            }
            return;
        }
        let others = next.counts.as_flattened();
        for (count, other) in self.counts.as_flattened_mut().iter_mut().zip(others) {
            *count += other;
        }
        let mut last = next.last;
        if self.last.bit == next.first.bit {
            let joint = Run { length: self.last.length + next.first.length, ..self.last };
            *self.count_of(joint) += 1;
            *self.count_of(self.last) -= 1;
            *self.count_of(next.first) -= 1;
            if self.first.length == self.length {
                self.first = joint;
            }
            if next.first.length == next.length {
                last = joint;
            }
        }
        self.last = last;
        self.length += next.length;
    }

    /// Runs of zeros, then runs of ones, by length less one, without the last run, which may go on.
    pub fn finished(&self) -> [[u64; Self::CAP]; 2] {
        let mut runs = self.clone();
        if self.length > 0 {
            *runs.count_of(self.last) -= 1;
        }
        runs.counts
    }

    /// The runs of ones that have begun.
    pub fn runs_of_ones(&self) -> u64 {
        self.counts[1].iter().sum()
    }

    /// The length so far of the last run.
    pub fn open_run(&self) -> u64 {
        self.last.length
    }

    /// Bits in the string.
    pub fn length(&self) -> u64 {
        self.length
    }

    fn count_of(&mut self, run: Run) -> &mut u64 {
        &mut self.counts[run.bit][run.length.min(Self::CAP as u64) as usize - 1]
    }
}

/// The first and the last run of a string that is not empty.
fn end_runs(bits: &[u64], length: usize) -> (Run, Run) {
    let bit_at = |position| (window(bits, position) >> 63) as usize;
    let others = |bit: usize, word: usize| {
        (bits[word] ^ (bit as u64).wrapping_neg()) & leading_mask((length - 64 * word).min(64))
    };
    let run = |bit, length: usize| Run { bit, length: length as u64 };
    let (first, last) = (bit_at(0), bit_at(length - 1));
    let first_end = (0..bits.len())
        .find(|&word| others(first, word) != 0)
        .map_or(length, |word| 64 * word + others(first, word).leading_zeros() as usize);
    let last_start = (0..bits.len())
        .rfind(|&word| others(last, word) != 0)
        .map_or(0, |word| 64 * word + 64 - others(last, word).trailing_zeros() as usize);
    (run(first, first_end), run(last, length - last_start))
}

/// Counts all runs by bit and length.
///
/// Instead of following each run, it marks the bits that start one, and strikes out in round `j`
/// those with another start `j` places on. What survives a round is counted by population.
#[inline(always)]
fn count_runs<S: Simd>(simd: S, bits: &[u64], length: usize) -> [[u64; RunLengths::CAP]; 2] {
    let lanes = S::u64s::LEN;
    let mut counts = [[0; RunLengths::CAP]; 2];
    // By round, the runs still alive: all of them, and those of ones.
    let mut alive = [[S::u64s::splat(simd, 0); 2]; SHORT + 1];
    let mut phantoms = 0;
    let (mut values, mut starts) = ([0; BATCH + 2], [0; BATCH + 1]);
    for base in (0..bits.len()).step_by(BATCH) {
        let words = (bits.len() - base).min(BATCH).next_multiple_of(lanes);
        let known = (bits.len() - base).min(words + 1);
        values[0] = if base == 0 { !bits[0] >> 63 } else { bits[base - 1] };
        values[1..=known].copy_from_slice(&bits[base..][..known]);
        for ((start, &before), &value) in starts[..words + 1].iter_mut().zip(&values).zip(&values[1..]) {
            *start = value ^ funnel(before, value, 63);
        }
        // Every bit past the end becomes a phantom run of one zero, which ends the last real run.
        for i in length / 64 - base..=words {
            let real = leading_mask(length.saturating_sub(64 * (base + i)));
            starts[i] |= !real;
            values[i + 1] &= real;
        }
        phantoms += (64 * (base + words)).saturating_sub(length) as u64;

        for i in (0..words).step_by(lanes) {
            let value = S::u64s::from_slice(simd, &values[i + 1..][..lanes]);
            let start = S::u64s::from_slice(simd, &starts[i..][..lanes]);
            let next = S::u64s::from_slice(simd, &starts[i + 1..][..lanes]);
            let mut survivors = start;
            for (round, [all, ones]) in (0u32..).zip(&mut alive) {
                if round > 0 {
                    survivors &= !((start << round) | (next >> (64 - round)));
                }
                *all += survivors.count_ones();
                *ones += (survivors & value).count_ones();
            }
            let mut busy = survivors.simd_ne(0).to_bitmask();
            while busy != 0 {
                let lane = busy.trailing_zeros() as usize;
                busy &= busy - 1;
                let mut long = survivors[lane];
                while long != 0 {
                    let position = 64 * (i + lane) + 63 - long.trailing_zeros() as usize;
                    long &= long - 1;
                    let bit = (window(&values[1..], position) >> 63) as usize;
                    let more = window(&starts, position + 1).leading_zeros() as usize;
                    counts[bit][more.min(RunLengths::CAP - 1)] += 1;
                }
            }
        }
    }
    let mut longer = [0; 2];
    for (round, [all, ones]) in alive.into_iter().enumerate().rev() {
        let totals = [(all - ones).reduce_sum(), ones.reduce_sum()];
        if round < SHORT {
            counts[0][round] = totals[0] - longer[0];
            counts[1][round] = totals[1] - longer[1];
        }
        longer = totals;
    }
    counts[0][0] -= phantoms;
    counts
}
