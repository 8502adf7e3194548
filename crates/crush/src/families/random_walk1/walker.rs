//! Takes many walks side by side, one in each 16-bit lane, two steps at a time.

use fearless_simd::prelude::*;
use rngcrush_math::bits::{pack, window};
use rngcrush_math::dispatch;

use crate::bit_blocks::Blocks;

/// The most walks that go side by side.
pub const MAX_LANES: usize = 32;
/// The longest walk whose positions fit a lane.
pub const MAX_STEPS: u64 = i16::MAX as u64 - 1;

/// One thread's counts and scratch.
pub struct Walker {
    walks: Blocks,
    /// The histograms of H, M, J / 2, R and C, one after another, each with a cell for every value up to the length.
    histograms: Vec<u64>,
    bits: Vec<u64>,
    /// The steps of the walks in hand: 64 from each in turn, then their next 64.
    columns: Vec<u64>,
}

impl Walker {
    pub fn new(walks: Blocks) -> Self {
        let columns = vec![0; walks.length.div_ceil(64) * MAX_LANES];
        Self { walks, histograms: vec![0; 5 * (walks.length + 1)], bits: Vec::new(), columns }
    }

    pub fn into_histograms(self) -> Vec<u64> {
        self.histograms
    }

    /// Counts the walks in `words`.
    pub fn walk(&mut self, words: &[u32]) {
        pack(words, self.walks.field, &mut self.bits);
        let count = words.len() / self.walks.span();
        dispatch!(simd => self.walk_packed(simd, count));
    }

    #[inline(always)]
    fn walk_packed<S: Simd>(&mut self, simd: S, count: usize) {
        let (lanes, length) = (S::i16s::LEN, self.walks.length);
        let (stride, bits) = (self.walks.span() * self.walks.field.s as usize, self.bits.as_slice());
        let columns = &mut self.columns[..length.div_ceil(64) * lanes];
        for first in (0..count).step_by(lanes) {
            for lane in 0..lanes {
                for (index, column) in columns.chunks_exact_mut(lanes).enumerate() {
                    column[lane] = window(bits, (first + lane) * stride + 64 * index);
                }
            }
            let values = walk_columns(simd, columns, length / 2);
            for (histogram, values) in self.histograms.chunks_exact_mut(length + 1).zip(&values) {
                for &value in &values.as_slice()[..lanes.min(count - first)] {
                    histogram[value as usize] += 1;
                }
            }
        }
    }
}

/// H, M, J / 2, R and C of each lane's walk of `pairs` pairs of steps.
#[inline(always)]
fn walk_columns<S: Simd>(simd: S, columns: &[u64], pairs: usize) -> [S::i16s; 5] {
    let zero = S::i16s::splat(simd, 0);
    let first_steps = quarters(simd, &columns[..S::i16s::LEN])[0];
    let mut walks = Walks::<S> {
        half: zero,
        peak: zero - 1,
        was_below: !first_steps >> 15,
        below: zero,
        returns: zero,
        changes: zero,
    };
    let mut left = pairs;
    for column in columns.chunks_exact(S::i16s::LEN) {
        for steps in quarters(simd, column) {
            if left >= 8 {
                walks.advance(steps, 8);
            } else {
                walks.advance(steps, left);
            }
            left = left.saturating_sub(8);
        }
    }
    [walks.half + pairs as i16, walks.peak + 1, -walks.below + pairs as i16, walks.returns, walks.changes]
}

/// Turns one 64-bit word a walk into four vectors of 16 steps a walk, in order.
#[inline(always)]
fn quarters<S: Simd>(simd: S, column: &[u64]) -> [S::i16s; 4] {
    let mut parts = [S::u32s::splat(simd, 0); 4];
    for (part, words) in parts.iter_mut().zip(column.chunks_exact(S::u64s::LEN)) {
        *part = S::u64s::from_slice(simd, words).bitcast();
    }
    let ((late_a, early_a), (late_b, early_b)) = (parts[0].deinterleave(parts[1]), parts[2].deinterleave(parts[3]));
    let (second, first) = early_a.bitcast::<S::i16s>().deinterleave(early_b.bitcast::<S::i16s>());
    let (fourth, third) = late_a.bitcast::<S::i16s>().deinterleave(late_b.bitcast::<S::i16s>());
    [first, second, third, fourth]
}

/// Walks after an even number of steps. Only then can a walk be at 0, and only between them can it change sides.
struct Walks<S: Simd> {
    /// Half the position.
    half: S::i16s,
    /// The highest position, less one.
    peak: S::i16s,
    /// All ones where the last odd position was negative.
    was_below: S::i16s,
    /// Pairs of steps below the axis.
    below: S::i16s,
    returns: S::i16s,
    changes: S::i16s,
}

impl<S: Simd> Walks<S> {
    /// Takes the first `pairs` pairs of `steps`, from the top bit down.
    #[inline(always)]
    fn advance(&mut self, steps: S::i16s, pairs: usize) {
        // With the first step of each pair inverted, a bit spread over its lane is what to add, or to subtract.
        let mut steps = steps ^ 0xaaaa_u16 as i16;
        for _ in 0..pairs {
            // Half the odd position, rounded down.
            let middle = self.half + (steps >> 15);
            self.half = middle - ((steps << 1) >> 15);
            steps <<= 2;
            self.peak = self.peak.max(middle + self.half);
            let is_below = middle >> 15;
            self.below -= is_below;
            self.changes -= is_below ^ self.was_below;
            self.was_below = is_below;
            self.returns -= self.half.simd_eq(0).to_vector();
        }
    }
}
