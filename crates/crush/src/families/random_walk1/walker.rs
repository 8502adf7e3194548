//! Takes many walks side by side, one in each byte of a vector, two steps at a time.

use fearless_simd::prelude::*;
use rngcrush_math::bits::pack;
use rngcrush_math::dispatch;

use crate::bit_blocks::Blocks;

/// The most walks that go side by side.
pub const MAX_LANES: usize = 64;
/// The longest walk whose positions fit 16 bits.
pub const MAX_STEPS: u64 = i16::MAX as u64 - 1;

/// One thread's counts and scratch.
pub struct Walker {
    walks: Blocks,
    /// The histograms of H, M, J / 2, R and C, one after another, each with a cell for every value up to the length.
    histograms: Vec<u64>,
    bits: Vec<u64>,
    /// The words of `bits` that hold the walks in hand: the first of each walk, then the second, and so on.
    columns: Vec<u64>,
}

impl Walker {
    pub fn new(walks: Blocks) -> Self {
        let columns = vec![0; (walks.length.div_ceil(64) + 1) * MAX_LANES];
        Self { walks, histograms: vec![0; 5 * (walks.length + 1)], bits: Vec::new(), columns }
    }

    pub fn into_histograms(self) -> Vec<u64> {
        self.histograms
    }

    /// Counts the walks in `words`.
    pub fn walk(&mut self, words: &[u32]) {
        pack(words, self.walks.field, &mut self.bits);
        let count = words.len() / self.walks.span();
        // Lanes past the last walk take steps too, which are not counted.
        self.bits.resize((count.next_multiple_of(MAX_LANES) * self.stride()).div_ceil(64) + 1, 0);
        dispatch!(simd => self.walk_packed(simd, count));
    }

    /// The bits from one walk's start to the next one's.
    fn stride(&self) -> usize {
        self.walks.span() * self.walks.field.s as usize
    }

    #[inline(always)]
    fn walk_packed<S: Simd>(&mut self, simd: S, count: usize) {
        let (lanes, length) = (S::i8s::LEN, self.walks.length);
        let stride = self.stride();
        let columns = &mut self.columns[..(length.div_ceil(64) + 1) * lanes];
        let (mut offsets, mut shifts) = ([0; MAX_LANES], [0; MAX_LANES]);
        for first in (0..count).step_by(lanes) {
            for lane in 0..lanes {
                let start = (first + lane) * stride;
                (offsets[lane], shifts[lane]) = (start / 64, start as u64 % 64);
            }
            for (index, column) in columns.chunks_exact_mut(lanes).enumerate() {
                let bits = &self.bits[index..];
                for (word, &offset) in column[..lanes].iter_mut().zip(&offsets) {
                    *word = bits[offset];
                }
            }
            let values = walk_columns(simd, columns, &shifts, length / 2);
            let [ups, highest, above, returns, changes] = split_evenly(&mut self.histograms);
            for (half, values) in values.iter().enumerate() {
                for lane in 0..(count - first).saturating_sub(half * lanes / 2).min(lanes / 2) {
                    ups[values[0][lane] as usize] += 1;
                    highest[values[1][lane] as usize] += 1;
                    above[values[2][lane] as usize] += 1;
                    returns[values[3][lane] as usize] += 1;
                    changes[values[4][lane] as usize] += 1;
                }
            }
        }
    }
}

#[inline(always)]
fn split_evenly<const N: usize>(cells: &mut [u64]) -> [&mut [u64]; N] {
    let mut parts = cells.chunks_exact_mut(cells.len() / N);
    std::array::from_fn(|_| parts.next().expect("there are N parts"))
}

/// H, M, J / 2, R and C of walks of `pairs` pairs of steps: for the first half of the lanes, and for the second.
///
/// A column's 64 steps are taken in bytes. A walk too far from 0 to reach it in them is moved nearer meanwhile.
#[inline(always)]
fn walk_columns<S: Simd>(simd: S, columns: &[u64], shifts: &[u64; MAX_LANES], pairs: usize) -> [[S::i16s; 5]; 2] {
    const OUT_OF_REACH: i16 = 33;
    let (zero, none) = (S::i8s::splat(simd, 0), S::i8s::splat(simd, i8::MIN));
    let mut totals = [[S::i16s::splat(simd, 0); 5]; 2];
    let (mut was_below, mut left) = (zero, pairs);
    for two_columns in columns.windows(2 * S::i8s::LEN).step_by(S::i8s::LEN) {
        let bytes = transpose(simd, two_columns, shifts);
        if left == pairs {
            // The first step picks a side without changing sides.
            was_below = top_bits(simd, !bytes[0]);
        }
        let near = [totals[0][0].clamp(-OUT_OF_REACH, OUT_OF_REACH), totals[1][0].clamp(-OUT_OF_REACH, OUT_OF_REACH)];
        let half = near[0].saturating_narrow(near[1]);
        let mut leg =
            Leg::<S> { half, even_peak: none, odd_peak: none, was_below, below: zero, returns: zero, changes: zero };
        for steps in bytes {
            if left >= 4 {
                leg.advance(simd, steps, 4);
            } else {
                leg.advance(simd, steps, left);
            }
            left = left.saturating_sub(4);
        }
        was_below = leg.was_below;
        for (side, [half, peak, below, returns, changes]) in totals.iter_mut().enumerate() {
            let moved = *half - near[side];
            let highest = ((widen::<S>(leg.odd_peak, side) << 1) + 1).max(widen::<S>(leg.even_peak, side) << 1);
            *half = widen::<S>(leg.half, side) + moved;
            *peak = peak.max(highest + (moved << 1));
            *below += widen::<S>(leg.below, side);
            *returns += widen::<S>(leg.returns, side);
            *changes += widen::<S>(leg.changes, side);
        }
    }
    for [half, _, below, _, _] in &mut totals {
        (*half, *below) = (*half + pairs as i16, -*below + pairs as i16);
    }
    totals
}

#[inline(always)]
fn widen<S: Simd>(bytes: S::i8s, side: usize) -> S::i16s {
    <[_; 2]>::from(bytes.widen())[side]
}

/// All ones in the lanes whose top bit is set.
#[inline(always)]
fn top_bits<S: Simd>(simd: S, bytes: S::i8s) -> S::i8s {
    bytes.simd_lt(S::i8s::splat(simd, 0)).to_vector()
}

/// Takes 64 steps of each walk, which start `shifts` bits into the first column, as eight vectors of 8 steps a walk.
#[inline(always)]
fn transpose<S: Simd>(simd: S, two_columns: &[u64], shifts: &[u64; MAX_LANES]) -> [S::i8s; 8] {
    let (two_columns, lanes) = (&two_columns[..2 * S::i8s::LEN], S::u64s::LEN);
    let mut rows = [S::i8s::splat(simd, 0); 8];
    for (i, row) in rows.iter_mut().enumerate() {
        let shift = S::u64s::from_slice(simd, &shifts[i * lanes..][..lanes]);
        let first = S::u64s::from_slice(simd, &two_columns[i * lanes..][..lanes]);
        let second = S::u64s::from_slice(simd, &two_columns[(i + 8) * lanes..][..lanes]);
        *row = ((first << shift) | ((second >> 1) >> (shift ^ 63))).bitcast();
    }
    for _ in 0..3 {
        let before = rows;
        for i in 0..4 {
            (rows[i], rows[i + 4]) = before[2 * i].deinterleave(before[2 * i + 1]);
        }
    }
    rows.reverse();
    rows
}

/// Walks after an even number of steps. Only then can a walk be at 0, and only there can it change sides.
struct Leg<S: Simd> {
    /// Half the position.
    half: S::i8s,
    /// Half the highest even position.
    even_peak: S::i8s,
    /// Half the highest odd position, rounded down.
    odd_peak: S::i8s,
    /// All ones where the last odd position was negative.
    was_below: S::i8s,
    /// Pairs of steps below the axis.
    below: S::i8s,
    returns: S::i8s,
    changes: S::i8s,
}

impl<S: Simd> Leg<S> {
    /// Takes the first `pairs` pairs of `steps`, from the top bit down.
    #[inline(always)]
    fn advance(&mut self, simd: S, steps: S::i8s, pairs: usize) {
        // With the first step of each pair inverted, a bit spread over its lane is what to add, or to subtract.
        let mut steps = steps ^ 0xaa_u8.cast_signed();
        for _ in 0..pairs {
            // Half the odd position, rounded down.
            let middle = self.half + top_bits(simd, steps);
            steps += steps;
            self.half = middle - top_bits(simd, steps);
            steps += steps;
            self.odd_peak = self.odd_peak.max(middle);
            self.even_peak = self.even_peak.max(self.half);
            let is_below = top_bits(simd, middle);
            self.below -= is_below;
            self.changes -= is_below ^ self.was_below;
            self.was_below = is_below;
            self.returns -= self.half.simd_eq(0).to_vector();
        }
    }
}
