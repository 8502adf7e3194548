//! Points whose cell is the order of their coordinates.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use rngcrush_math::dispatch;

use super::Points;
use super::columns::{LANES, map_points};

/// 12! is the last factorial that fits in 32 bits, and 19!/12! fits too.
const LOW_COORDINATES: usize = 12;
const MAX_DIMENSION: u32 = 19;

/// Points of `t` successive words, in one of t! cells.
///
/// Cells are numbered by Lehmer's code, whose digit for each coordinate is how many earlier ones are larger. That takes
/// only independent comparisons. TestU01 numbers the same cells otherwise, which no statistic sees.
#[derive(Clone, Copy)]
pub struct Orderings {
    r: u32,
    t: usize,
}

impl Orderings {
    /// For words without their `r` leading bits.
    pub fn new(r: u32, t: u32) -> Self {
        assert!(r < 32, "r must be below 32, not {r}");
        assert!((2..=MAX_DIMENSION).contains(&t), "t must be from 2 to {MAX_DIMENSION}, not {t}");
        Self { r, t: t as usize }
    }

    /// The number of cells.
    pub fn cells(self) -> u64 {
        (1..=self.t as u64).product()
    }

    #[inline(always)]
    fn number<S: Simd>(self, simd: S, columns: &mut [u32x16<S>], cells: &mut [u64; LANES]) {
        for column in columns.iter_mut() {
            // With the top bit flipped, signed comparisons serve; only AVX-512 has unsigned ones.
            *column = (*column << self.r) ^ (1 << 31);
        }
        loop {
            let tied = lehmer_codes(simd, columns, cells);
            if tied == 0 {
                return;
            }
            break_ties(columns, tied);
        }
    }
}

/// Numbers the points, and returns a bit for each that has equal coordinates.
#[inline(always)]
fn lehmer_codes<S: Simd>(simd: S, columns: &[u32x16<S>], cells: &mut [u64; LANES]) -> u64 {
    let zero = u32x16::splat(simd, 0);
    let (mut low, mut high, mut least_change) = (zero, zero, !zero);
    for (index, &column) in columns.iter().enumerate().skip(1) {
        let (mut larger, mut change) = (zero, !zero);
        for &earlier in &columns[..index] {
            larger -= earlier.cast_signed().simd_gt(column.cast_signed()).to_vector().cast_unsigned();
            change = change.min(earlier ^ column);
        }
        least_change = least_change.min(change);
        if index < LOW_COORDINATES {
            low = low * (index as u32 + 1) + larger;
        } else {
            high = high * (index as u32 + 1) + larger;
        }
    }
    let low_cells: u64 = (1..=LOW_COORDINATES as u64).product();
    for ((cell, high), low) in cells.iter_mut().zip(high.to_array()).zip(low.to_array()) {
        *cell = u64::from(high) * low_cells + u64::from(low);
    }
    least_change.simd_eq(zero).to_bitmask()
}

/// Replaces the coordinates of the `tied` points by their ranks. Ties are common enough to matter once leading bits are
/// dropped, so they fall as in TestU01, which follows Knuth's algorithm 3.3.2P: the first of the largest coordinates
/// ranks highest, the last coordinate takes its place, and so on with one fewer.
#[cold]
fn break_ties<S: Simd>(columns: &mut [u32x16<S>], tied: u64) {
    let mut unranked = [(0, 0); MAX_DIMENSION as usize];
    for lane in (0..LANES).filter(|lane| tied >> lane & 1 == 1) {
        for (index, column) in columns.iter().enumerate() {
            unranked[index] = (column[lane].cast_signed(), index);
        }
        for rank in (0..columns.len()).rev() {
            // Of equal keys, `max_by_key` takes the last that it meets.
            let place = (0..rank + 1).rev().max_by_key(|&place| unranked[place].0).unwrap_or(0);
            columns[unranked[place].1][lane] = rank as u32;
            unranked[place] = unranked[rank];
        }
    }
}

impl Points for Orderings {
    fn dimension(&self) -> usize {
        self.t
    }

    fn find_cells(&self, words: &[u32], emit: &mut dyn FnMut(&[u64])) {
        let orderings = *self;
        dispatch!(simd => map_points(simd, words, orderings.t, emit,
            #[inline(always)] |columns, cells| orderings.number(simd, columns, cells)));
    }
}
