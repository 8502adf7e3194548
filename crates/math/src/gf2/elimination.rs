//! Gaussian elimination of a large matrix by the method of four Russians.
//!
//! Columns are cleared in panels of 64. The pivots of a panel are found on its own words alone.
//! Every other row then needs some sum of the pivot rows, which it picks, four rows at a time,
//! from tables of sums that fit the first-level cache.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::Shape;
use crate::bits::window;

const LINE_WORDS: usize = 8;

/// 512 columns of one row.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Line([u64; LINE_WORDS]);

/// A matrix stored as strips of 512 columns, with the scratch space to eliminate it.
pub(super) struct Matrix {
    shape: Shape,
    lines: Vec<Line>,
    panel: Vec<u64>,
    tables: Box<Tables>,
}

impl Matrix {
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            lines: vec![Line::default(); shape.rows * shape.columns.div_ceil(512)],
            panel: Vec::with_capacity(shape.rows),
            tables: Box::default(),
        }
    }

    /// Copies matrix number `index`. Bits past the last column come along, and are never pivots.
    #[inline(always)]
    pub fn load(&mut self, bits: &[u64], index: usize) {
        for row in 0..self.shape.rows {
            let start = self.shape.row_start(index, row);
            let shift = start % 64;
            for (strip, line) in self.lines[row..].iter_mut().step_by(self.shape.rows).enumerate() {
                let first = start / 64 + strip * LINE_WORDS;
                if let Some(words) = bits[first..].first_chunk::<{ LINE_WORDS + 1 }>() {
                    for i in 0..LINE_WORDS {
                        line.0[i] = words[i] << shift | words[i + 1] >> 1 >> (63 - shift);
                    }
                } else {
                    for (word, i) in line.0.iter_mut().zip(first..bits.len()) {
                        *word = window(bits, 64 * i + shift);
                    }
                }
            }
        }
    }

    /// Returns the rank, and leaves the matrix spoilt.
    #[inline(always)]
    pub fn eliminate<S: Simd>(&mut self, simd: S) -> usize {
        let Shape { rows, columns, .. } = self.shape;
        let panels = columns.div_ceil(64);
        let mut rank = 0;
        for panel in 0..panels {
            let in_matrix = !0 << (64 * (panel + 1)).saturating_sub(columns);
            let strip = &self.lines[panel / LINE_WORDS * rows..][rank..rows];
            self.panel.clear();
            self.panel.extend(strip.iter().map(|line| line.0[panel % LINE_WORDS] & in_matrix));

            let pivots = Pivots::find(simd, &self.panel);
            let found = pivots.count();
            if panel + 1 == panels || rank + found == rows {
                return rank + found;
            }
            let moves = pivots.moves();
            for &(from, to) in &moves {
                self.panel[to] = self.panel[from];
            }
            for strip in self.lines.chunks_exact_mut(rows).skip((panel + 1) / LINE_WORDS) {
                let strip = &mut strip[rank..];
                let mut reduced = [Line::default(); 64];
                self.tables.build(simd, |slot| &strip[pivots.rows[slot]]);
                self.tables.add_sums(simd, &pivots.slots_by_column, &mut reduced);
                for &(from, to) in &moves {
                    strip[to] = strip[from];
                }
                self.tables.build(simd, |column| &reduced[column]);
                self.tables.add_sums(simd, &self.panel[found..], &mut strip[found..]);
            }
            rank += found;
        }
        rank
    }
}

/// A basis of a panel's words, in up to 64 slots.
struct Pivots {
    /// One bit for each slot in use.
    used: u64,
    /// The row in each slot.
    rows: [usize; 64],
    /// For each pivot column, the slots whose rows sum to 1 there and 0 in the other pivot columns.
    slots_by_column: [u64; 64],
}

impl Pivots {
    /// Gauss-Jordan elimination on the first 64 words at once. A slot whose word turns out to be
    /// dependent takes the next independent one from further down.
    #[inline(always)]
    fn find<S: Simd>(simd: S, panel: &[u64]) -> Self {
        let zero = u64x8::splat(simd, 0);
        let slots = panel.len().min(64);
        let mut words = [0; 64];
        words[..slots].copy_from_slice(&panel[..slots]);
        let mut sums: [u64; 64] = std::array::from_fn(|slot| 1 << slot);
        let mut pivot_bits = [0; 64];
        let mut pivots = Self { used: 0, rows: [0; 64], slots_by_column: [0; 64] };
        let mut spare_rows = slots..panel.len();

        for slot in 0..slots {
            let (mut row, mut word, mut sum) = (slot, words[slot], sums[slot]);
            while word == 0 {
                let Some(spare) = spare_rows.next() else { break };
                row = spare;
                word = panel[row] ^ sum_where_set(panel[row], &pivot_bits, &words);
                if word != 0 {
                    sum = 1 << slot ^ sum_where_set(panel[row], &pivot_bits, &sums);
                }
            }
            if word == 0 {
                continue;
            }
            let pivot = word & word.wrapping_neg();
            for (words, sums) in words.as_chunks_mut().0.iter_mut().zip(sums.as_chunks_mut().0) {
                let (w, s) = (u64x8::load_array_ref(simd, words), u64x8::load_array_ref(simd, sums));
                let clear = (w & pivot).simd_eq(zero);
                (w ^ clear.select(zero, u64x8::splat(simd, word))).store_array(words);
                (s ^ clear.select(zero, u64x8::splat(simd, sum))).store_array(sums);
            }
            (words[slot], sums[slot], pivot_bits[slot]) = (word, sum, pivot);
            pivots.rows[slot] = row;
            pivots.used |= 1 << slot;
        }
        for (pivot, sum) in pivot_bits.into_iter().zip(sums).filter(|&(pivot, _)| pivot != 0) {
            pivots.slots_by_column[pivot.trailing_zeros() as usize] = sum;
        }
        pivots
    }

    fn count(&self) -> usize {
        self.used.count_ones() as usize
    }

    /// The copies, from and to, that gather all other rows after the first `count()`.
    fn moves(&self) -> Vec<(usize, usize)> {
        let count = self.count();
        let in_use = |slot: &usize| self.used >> slot & 1 == 1;
        let kept = (0..count).filter(|slot| !in_use(slot) || self.rows[*slot] != *slot);
        let holes = (0..64).filter(in_use).map(|slot| self.rows[slot]).filter(|&row| row >= count);
        kept.zip(holes).collect()
    }
}

/// The sum of the `values` whose pivot bit is set in `word`.
#[inline(always)]
fn sum_where_set(word: u64, pivot_bits: &[u64; 64], values: &[u64; 64]) -> u64 {
    let mut sum = 0;
    for (pivot, value) in pivot_bits.iter().zip(values) {
        sum ^= value & u64::from(word & pivot != 0).wrapping_neg();
    }
    sum
}

/// For each four of 64 lines, their 16 sums.
#[derive(Default)]
struct Tables([[Line; 16]; 16]);

impl Tables {
    #[inline(always)]
    fn build<'a, S: Simd>(&mut self, simd: S, line: impl Fn(usize) -> &'a Line) {
        for (group, table) in self.0.iter_mut().enumerate() {
            let mut sum = u64x8::splat(simd, 0);
            let lines = [0, 1, 2, 3].map(|i| line(4 * group + i));
            // In Gray-code order each sum is one line away from the last.
            for step in 1..16usize {
                sum ^= u64x8::load_array_ref(simd, &lines[step.trailing_zeros() as usize].0);
                sum.store_array(&mut table[step ^ step >> 1].0);
            }
        }
    }

    /// Adds to each target the lines that the bits of its selector name.
    #[inline(always)]
    fn add_sums<S: Simd>(&self, simd: S, selectors: &[u64], targets: &mut [Line]) {
        for (target, selector) in targets.iter_mut().zip(selectors) {
            let mut sum = u64x8::load_array_ref(simd, &target.0);
            for (group, table) in self.0.iter().enumerate() {
                sum ^= u64x8::load_array_ref(simd, &table[(selector >> (4 * group) & 15) as usize].0);
            }
            sum.store_array(&mut target.0);
        }
    }
}
