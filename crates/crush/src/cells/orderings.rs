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
/// Cells are numbered by Knuth's algorithm 3.3.2P: the place of the largest coordinate is one digit, the last coordinate
/// takes that place, and so on with one coordinate fewer. Of equal coordinates the first is the largest, as in TestU01;
/// ties are common enough to matter once leading bits are dropped.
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
        let zero = u32x16::splat(simd, 0);
        let (mut low, mut high) = (zero, zero);
        for column in columns.iter_mut() {
            // With the sign bit flipped, signed comparisons serve; only AVX-512 has unsigned ones.
            *column = (*column << self.r) ^ (1 << 31);
        }
        // Each round moves the last round's coordinate into its place on the way.
        let (mut moved, mut vacated) = (zero, !zero);
        for len in (2..=self.t).rev() {
            let (mut largest, mut place, mut here) = (u32x16::splat(simd, 1 << 31).cast_signed(), zero, zero);
            for column in &mut columns[..len] {
                *column = vacated.simd_eq(here).select(moved, *column);
                place = column.cast_signed().simd_gt(largest).select(here, place);
                largest = largest.max(column.cast_signed());
                here += 1;
            }
            (moved, vacated) = (columns[len - 1], place);
            if len > LOW_COORDINATES {
                high = high * len as u32 + place;
            } else {
                low = low * len as u32 + place;
            }
        }
        let low_cells: u64 = (1..=LOW_COORDINATES as u64).product();
        for ((cell, high), low) in cells.iter_mut().zip(high.to_array()).zip(low.to_array()) {
            *cell = u64::from(high) * low_cells + u64::from(low);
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
