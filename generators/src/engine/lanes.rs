//! Runs a recurrence over GF(2) in vector lanes, and delivers its one true stream.
//!
//! A batch is cut into as many stretches as there are lanes, and each lane makes one. To start its
//! stretch of the next batch, a lane must jump by a whole batch. That is a sum of its first few
//! states (see [`super::polynomial`]), which it passes through anyway, so the jump costs no steps.
//! The outputs come a vector of lanes at a time, and are transposed into place together with the view.

use std::sync::Arc;

use rngcrush_core::{Source, View};
use rngcrush_math::simd::fearless_simd::{Level, dispatch, prelude::*};

use super::aligned::Aligned;
use super::bulk::Buffered;
use super::polynomial::{Jumps, Polynomial};
use super::word::{LOW_HALF, Vector};
use super::{Bulk, Word};

/// The steps in one [`Run`]: one for each coefficient in a word of a polynomial.
pub const STEPS: usize = 64;

/// The outputs in a batch. Longer stretches would put all lanes into the same few cache sets.
const BATCH: usize = 1 << 13;

/// One call of a kernel. A row holds one element of every lane.
pub struct Run<'a> {
    /// A row for each element of the state, to be advanced by [`STEPS`] steps.
    pub state: &'a mut [u32],
    /// The state before step i is to be added to `sum` if bit i is set.
    pub coefficients: u64,
    pub sum: &'a mut [u32],
    /// Room for [`STEPS`] outputs of the first vector of lanes, then of the second, and so on.
    pub outputs: &'a mut [u32],
    /// Room for as many rows as `state` and `outputs` together.
    pub scratch: &'a mut [u32],
}

#[derive(Clone, Copy)]
pub struct Kernel {
    pub run: fn(Level, Run<'_>),
    /// The 32-bit words in an element of the state, and in an output.
    pub element_words: usize,
    /// The vectors in a row.
    pub vectors: usize,
    /// The fewest outputs that a lane makes between jumps; at least the bits in the state.
    pub least_stretch: usize,
}

#[derive(Clone)]
pub struct Lanes {
    kernel: Kernel,
    /// Fixed at the start, since the number of lanes depends on it.
    level: Level,
    view: View,
    lanes: usize,
    /// The outputs that a lane makes in a batch.
    stretch: usize,
    jumps: Arc<Jumps>,
    batch_jump: Polynomial,
    state: Aligned,
    sum: Aligned,
    outputs: Aligned,
    scratch: Aligned,
}

impl Lanes {
    pub fn source(kernel: Kernel, state: &[u32], jumps: Jumps, view: View) -> Box<dyn Source> {
        let level = rngcrush_math::simd::level();
        let row = kernel.vectors * dispatch!(level, simd => vector_words(simd));
        let lanes = row / kernel.element_words;
        let stretch = kernel.least_stretch.max(BATCH / lanes);
        let mut this = Self {
            kernel,
            level,
            view,
            lanes,
            stretch,
            batch_jump: jumps.polynomial((lanes * stretch) as u128),
            jumps: Arc::new(jumps),
            state: Aligned::zeroed(state.len() * lanes),
            sum: Aligned::zeroed(state.len() * lanes),
            outputs: Aligned::zeroed(STEPS * row),
            scratch: Aligned::zeroed(state.len() * lanes + STEPS * row),
        };
        this.spread(state);
        Box::new(Buffered::new(Box::new(this)))
    }

    /// Starts lane i at i stretches after `state`, one binary digit of i at a time.
    fn spread(&mut self, state: &[u32]) {
        let (width, lanes) = (self.kernel.element_words, self.lanes);
        for (i, word) in self.state.iter_mut().enumerate() {
            *word = state[i / (width * lanes) * width + i % width];
        }
        for digit in 0..lanes.ilog2() {
            let before = self.state.clone();
            self.jump((self.stretch << digit) as u128);
            for (i, word) in self.state.iter_mut().enumerate() {
                if (i / width) >> digit & 1 == 0 {
                    *word = before[i];
                }
            }
        }
    }

    fn run(&mut self, coefficients: u64) {
        let run = Run {
            state: &mut self.state,
            coefficients,
            sum: &mut self.sum,
            outputs: &mut self.outputs,
            scratch: &mut self.scratch,
        };
        (self.kernel.run)(self.level, run);
    }

    fn adopt_sum(&mut self) {
        std::mem::swap(&mut self.state, &mut self.sum);
        self.sum.fill(0);
    }

    fn jump(&mut self, distance: u128) {
        for &coefficients in self.jumps.polynomial(distance).iter() {
            self.run(coefficients);
        }
        self.adopt_sum();
    }
}

impl Bulk for Lanes {
    fn granule(&self) -> usize {
        if self.view == View::Full { self.kernel.element_words } else { 1 }
    }

    fn batch(&self) -> usize {
        self.lanes * self.stretch * self.granule()
    }

    fn fill(&mut self, words: &mut [u32]) {
        let (granule, view, width) = (self.granule(), self.view, self.kernel.element_words);
        for batch in words.chunks_exact_mut(self.batch()) {
            for run in 0..self.stretch / STEPS {
                self.run(self.batch_jump.get(run).copied().unwrap_or(0));
                let target =
                    Target { words: &mut batch[run * STEPS * granule..], stride: self.stretch * granule, view };
                let outputs = &*self.outputs;
                dispatch!(self.level, simd => match view {
                    _ if width == 1 => transpose::<_, NARROW>(simd, outputs, target),
                    View::Full => transpose::<_, WHOLE>(simd, outputs, target),
                    _ if view.is_high() => transpose::<_, HIGH_HALVES>(simd, outputs, target),
                    _ => transpose::<_, LOW_HALVES>(simd, outputs, target),
                });
            }
            self.adopt_sum();
        }
    }

    fn skip(&mut self, granules: u128) {
        self.jump(granules);
    }

    fn fork(&self) -> Box<dyn Bulk> {
        Box::new(self.clone())
    }
}

fn vector_words<S: Simd>(_: S) -> usize {
    S::u32s::LEN
}

/// Lane i's words go to `words[i * stride..]`.
struct Target<'a> {
    words: &'a mut [u32],
    stride: usize,
    view: View,
}

// How 64 bits of a lane's stream come about: from two 64-bit outputs, two 32-bit outputs, or one 64-bit output.
const LOW_HALVES: u8 = 0;
const HIGH_HALVES: u8 = 1;
const NARROW: u8 = 2;
const WHOLE: u8 = 3;

/// The 64-bit elements in the widest vector.
const MAX_SIDE: usize = 8;

/// Moves a run's `outputs` into place in square tiles of 64-bit elements.
#[inline(always)]
fn transpose<S: Simd, const FORM: u8>(simd: S, outputs: &[u32], target: Target<'_>) {
    let (side, vector) = (S::u64s::LEN, S::u32s::LEN);
    let steps_a_tile = if FORM == WHOLE { side } else { 2 * side };
    let tiles = STEPS / steps_a_tile;
    let mut stretches = target.words.chunks_mut(target.stride);
    for column in outputs.chunks_exact(STEPS * vector) {
        for half in 0..if FORM == NARROW { 2 } else { 1 } {
            // Slices of a known length, so that the loop below checks no bounds.
            let mut lanes: [&mut [u32]; MAX_SIDE] = Default::default();
            for lane in &mut lanes[..side] {
                *lane = &mut stretches.next().expect("each lane has a stretch")[..tiles * vector];
            }
            for tile in 0..tiles {
                let steps = &column[tile * steps_a_tile * vector..][..steps_a_tile * vector];
                let mut square = transposed::<S>(paired::<S, FORM>(simd, steps, half));
                if FORM != WHOLE {
                    target.view.reorder_vectors::<S>(&mut square[..side]);
                }
                for (words, lane) in square.iter().zip(&mut lanes[..side]) {
                    words.store_slice(&mut lane[tile * vector..][..vector]);
                }
            }
        }
    }
}

/// A tile, with a vector of lanes in each row. 32-bit outputs have lanes for two tiles, of which `half` picks one.
#[inline(always)]
fn paired<S: Simd, const FORM: u8>(simd: S, steps: &[u32], half: usize) -> [S::u64s; MAX_SIDE] {
    let zero = Vector::<S, u64>::zero(simd);
    let mut square = [zero.0; MAX_SIDE];
    for (row, pair) in square.iter_mut().zip(steps.chunks_exact(steps.len() / S::u64s::LEN)) {
        let (first, second) = (zero.load(pair), zero.load(&pair[pair.len() - S::u32s::LEN..]));
        *row = match FORM {
            LOW_HALVES => ((first & LOW_HALF) | (second << 32)).0,
            HIGH_HALVES => ((first >> 32) | (second & !LOW_HALF)).0,
            NARROW if half == 0 => first.0.bitcast::<S::u32s>().zip_low(second.0.bitcast::<S::u32s>()).bitcast(),
            NARROW => first.0.bitcast::<S::u32s>().zip_high(second.0.bitcast::<S::u32s>()).bitcast(),
            _ => first.0,
        };
    }
    square
}

/// Each perfect shuffle moves one bit of the row number into the column number.
#[inline(always)]
fn transposed<S: Simd>(mut square: [S::u64s; MAX_SIDE]) -> [S::u32s; MAX_SIDE] {
    let side = S::u64s::LEN;
    for _ in 0..side.ilog2() {
        let before = square;
        for i in 0..side / 2 {
            (square[2 * i], square[2 * i + 1]) = before[i].interleave(before[i + side / 2]);
        }
    }
    let mut words = [square[0].bitcast(); MAX_SIDE];
    for (words, row) in words.iter_mut().zip(square) {
        *words = row.bitcast();
    }
    words
}
