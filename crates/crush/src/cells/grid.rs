//! Points in a unit cube that is cut into equal boxes.

use fearless_simd::prelude::*;
use fearless_simd::{u32x16, u64x8};
use rngcrush_core::{Cuts, ReadError, Stream};
use rngcrush_math::dispatch;
use rngcrush_math::memory::Aligned;

use super::columns::{LANES, MAX_DIMENSION, map_points};
use super::{BATCH, Points, feed};

/// Points of `t` successive words. Each word gives one digit of the cell's number, the first the most significant.
#[derive(Clone, Copy)]
pub struct Grid {
    r: u32,
    digit_bits: u32,
    t: usize,
}

impl Grid {
    /// A cube of `t` dimensions with `d` boxes along each, for words without their `r` leading bits.
    pub fn new(r: u32, d: u64, t: u32) -> Self {
        assert!(d.is_power_of_two() && (2..=1 << 31).contains(&d), "d must be a power of two from 2 to 2^31, not {d}");
        assert!(r < 32, "r must be below 32, not {r}");
        assert!(t >= 1 && t <= 64 / d.ilog2(), "there must be from 2 to 2^64 cells, not {d}^{t}");
        Self { r, digit_bits: d.ilog2(), t: t as usize }
    }

    /// The bits in a cell's number.
    pub fn bits(self) -> u32 {
        self.digit_bits * self.t as u32
    }

    /// The number of cells.
    pub fn cells(self) -> f64 {
        f64::from(self.bits()).exp2()
    }

    /// Joins as many digits as fit in 32 bits before it turns to 64, at half the lanes.
    #[inline(always)]
    fn join<S: Simd>(self, simd: S, columns: &[u32x16<S>], cells: &mut [u64; LANES]) {
        let (mut low, mut high) = (u64x8::splat(simd, 0), u64x8::splat(simd, 0));
        for columns in columns.chunks((32 / self.digit_bits) as usize) {
            let mut digits = u32x16::splat(simd, 0);
            for &column in columns {
                digits = (digits << self.digit_bits) | (column << self.r >> (32 - self.digit_bits));
            }
            let (shift, digits) = (self.digit_bits * columns.len() as u32, digits.widen());
            (low, high) = ((low << shift) | digits.0, (high << shift) | digits.1);
        }
        low.store_slice(&mut cells[..LANES / 2]);
        high.store_slice(&mut cells[LANES / 2..]);
    }
}

impl Points for Grid {
    fn dimension(&self) -> usize {
        self.t
    }

    fn find_cells(&self, words: &[u32], emit: &mut dyn FnMut(&[u64])) {
        let grid = *self;
        dispatch!(simd => map_points(simd, words, grid.t, emit,
            #[inline(always)] |columns, cells| grid.join(simd, columns, cells)));
    }
}

/// The points of a [`Grid`] that begin at every word, with the words of a replication set in a circle.
pub struct Windows(Grid);

impl Windows {
    pub fn new(grid: Grid) -> Self {
        assert!(grid.t >= 2, "overlapping points need at least two dimensions");
        assert!(grid.t.div_ceil(2) as u32 * grid.digit_bits <= 32, "half of an overlapping point must fit in 32 bits");
        Self(grid)
    }

    /// Doubles the windows, instead of rolling one along: two windows, or-ed together where they overlap, make a longer
    /// one, and no step waits for its neighbour.
    #[inline(always)]
    fn double(&self, words: &[u32], emit: &mut dyn FnMut(&[u64])) {
        let Grid { r, digit_bits, t } = self.0;
        let buffers = &mut Aligned([[0u32; BATCH + MAX_DIMENSION + MAX_DIMENSION / 4]; 2]).0;
        let [mut windows, mut longer] = buffers.each_mut();
        let cells = &mut Aligned([0; BATCH]).0;
        for start in (0..(words.len() + 1).saturating_sub(t)).step_by(BATCH) {
            let words = &words[start..words.len().min(start + BATCH + t - 1)];
            for (window, word) in windows.iter_mut().zip(words) {
                *window = word << r >> (32 - digit_bits);
            }
            let mut width = 1;
            while 2 * width < t {
                let step = width.min(t.div_ceil(2) - width);
                // Windows past the last word are never used; making them keeps the loop's length fixed.
                for ((longer, first), second) in
                    longer.iter_mut().zip(&*windows).zip(&windows[step..][..BATCH + MAX_DIMENSION])
                {
                    *longer = first << (step as u32 * digit_bits) | second;
                }
                (windows, longer, width) = (longer, windows, width + step);
            }
            let (step, cells) = (t - width, &mut cells[..words.len() + 1 - t]);
            for ((cell, &first), &second) in cells.iter_mut().zip(&*windows).zip(&windows[step..]) {
                *cell = u64::from(first) << (step as u32 * digit_bits) | u64::from(second);
            }
            emit(cells);
        }
    }
}

impl Points for Windows {
    fn dimension(&self) -> usize {
        self.0.t
    }

    fn find_cells(&self, words: &[u32], emit: &mut dyn FnMut(&[u64])) {
        dispatch!(_ => self.double(words, emit));
    }

    fn throw<Sink: Send>(
        &self,
        stream: &mut Stream,
        n: u64,
        sinks: &mut [Sink],
        add: fn(&mut Sink, &[u64]),
    ) -> Result<(), ReadError> {
        let overlap = self.dimension() - 1;
        assert!(n > overlap as u64, "there must be at least t points, not {n}");
        let visit = |sink: &mut Sink, words: &[u32]| self.find_cells(words, &mut |cells| add(sink, cells));
        let first = stream.peek(overlap)?.to_vec();
        feed(stream, Cuts::samples(n - overlap as u64, 1).overlapping(overlap), 1, sinks, &visit)?;
        visit(&mut sinks[0], &[stream.read(overlap)?, &first].concat());
        Ok(())
    }
}
