//! How many frequencies of a bit string have less than a given power.
//!
//! The plain way is a transform in double precision. Here the bits are laid out as a matrix, whose columns and then
//! rows are transformed in single precision, sixteen at a time. Two real columns share one complex transform, and
//! half of the rows mirror the others. The few powers that land too near the limit for single precision to judge are
//! summed afresh in double precision, so the count is exact and the same at every SIMD level.

use std::sync::OnceLock;

use fearless_simd::prelude::*;
use realfft::num_complex::Complex;

use super::BitSpectrum;
use super::mixed_radix::{Transform, radices};
use super::point::{LANES, Point, Vector, root};
use crate::bits::window;
use crate::dispatch;

/// Powers within this share of the limit are summed afresh. It is some 20 times their typical error.
const DOUBT: f64 = 3e-6;

/// Counts the weak frequencies in sequences of one length. Threads can share it.
pub struct PeakCounter {
    length: usize,
    matrix: Option<Matrix>,
    double: OnceLock<BitSpectrum>,
}

/// A thread's working memory.
#[derive(Default)]
pub struct PeakScratch {
    column: Vec<Point>,
    rows: Vec<Point>,
}

impl PeakCounter {
    /// Plans for sequences of `length` bits. Even lengths with no prime factor above 5 are several times the fastest.
    pub fn new(length: usize) -> Self {
        Self { length, matrix: shape(length).map(Matrix::new), double: OnceLock::new() }
    }

    /// About how many bytes each thread needs at this length.
    pub fn memory(length: usize) -> usize {
        length * if shape(length).is_some() { 5 } else { 64 }
    }

    /// How many of the frequencies below `length / 2`, rounded down, have a squared modulus below `limit`.
    pub fn count_below(&self, bits: &[u64], limit: f64, scratch: &mut PeakScratch) -> u64 {
        if let Some(matrix) = &self.matrix {
            let (count, doubtful) = matrix.count_below(bits, limit, scratch);
            if doubtful.len() <= 64 + self.length / 100_000 {
                return count + doubtful.iter().filter(|&&k| power(bits, self.length, k) < limit).count() as u64;
            }
        }
        let coefficients = self.double.get_or_init(|| BitSpectrum::new(self.length)).coefficients(bits, 0);
        coefficients[..self.length / 2].iter().filter(|z| z.norm_sqr() < limit).count() as u64
    }
}

/// The height and width of the cheapest matrix of `length` bits that is nearly square.
fn shape(length: usize) -> Option<(usize, usize)> {
    if length < 256 || length % 2 == 1 || radices(length).is_none() {
        return None;
    }
    let passes = |points| radices(points).map_or(0, |radices| radices.len() + 2);
    let shapes = (length.isqrt() / 3..=3 * length.isqrt()).filter(|&height| length.is_multiple_of(height));
    shapes.map(|height| (height, length / height)).min_by_key(|&(height, width)| {
        width.div_ceil(2 * LANES) * height * passes(height) + (height / 2 + 1).div_ceil(LANES) * width * passes(width)
    })
}

/// Bit `a * width + b` is in row `a` and column `b`. Frequency `k + height * l` ends up as result `l` of row `k`.
struct Matrix {
    height: usize,
    width: usize,
    down: Transform,
    /// Where a column's transform leaves frequencies `k` and `-k`, for every row that is kept.
    places: Vec<[usize; 2]>,
    /// For each column, the part of the twiddle that differs among the sixteen rows of a group.
    twiddles: Vec<Point>,
    /// For each group of rows, a transform that includes the rest of the twiddle.
    across: Vec<Transform>,
    /// The `l` of each result of a row.
    order: Vec<usize>,
}

impl Matrix {
    fn new((height, width): (usize, usize)) -> Self {
        let (length, groups) = (height * width, (height / 2 + 1).div_ceil(LANES));
        let (down, frequencies) = Transform::new(height, 0, height);
        let mut place = vec![0; height];
        frequencies.iter().enumerate().for_each(|(at, &k)| place[k] = at);
        let places = (0..groups * LANES).map(|k| [place[k % height], place[(height - k % height) % height]]).collect();
        let columns = 0..width.next_multiple_of(2 * LANES);
        // Parting the two real columns doubles them.
        let twiddles = columns.map(|b| Point::from_fn(|lane| root(b * lane, length) / 2.0)).collect();
        let (first, order) = Transform::new(width, 0, length);
        let others = (1..groups).map(|group| Transform::new(width, group * LANES, length).0);
        Self { height, width, down, places, twiddles, across: [first].into_iter().chain(others).collect(), order }
    }

    /// The number of frequencies that are surely below the limit, and those that are in doubt.
    fn count_below(&self, bits: &[u64], limit: f64, scratch: &mut PeakScratch) -> (u64, Vec<usize>) {
        let stride = self.twiddles.len();
        scratch.column.resize(self.height, Point::default());
        scratch.rows.resize(self.across.len() * stride, Point::default());
        for first in (0..self.width).step_by(2 * LANES) {
            dispatch!(simd => self.load_columns(simd, bits, first, &mut scratch.column));
            self.down.apply(&mut scratch.column);
            dispatch!(simd => self.store_columns(simd, &scratch.column, first, &mut scratch.rows));
        }
        let (mut count, mut doubtful) = (0, Vec::new());
        for (group, (rows, across)) in scratch.rows.chunks_exact_mut(stride).zip(&self.across).enumerate() {
            let rows = &mut rows[..self.width];
            across.apply(rows);
            count += dispatch!(simd => self.count_rows(simd, rows, group * LANES, limit, &mut doubtful));
        }
        (count, doubtful)
    }

    /// Sixteen columns from `first` become the real parts, and the next sixteen the imaginary parts.
    #[inline(always)]
    fn load_columns<S: Simd>(&self, simd: S, bits: &[u64], first: usize, column: &mut [Point]) {
        let (plus, minus) = (S::f32s::splat(simd, 1.0), S::f32s::splat(simd, -1.0));
        let masks: [u32; 2 * LANES] = std::array::from_fn(|lane| 1 << (31 - lane));
        for (row, point) in column.iter_mut().enumerate() {
            let word = S::u32s::splat(simd, (window(bits, row * self.width + first) >> 32) as u32);
            for lane in (0..LANES).step_by(S::f32s::LEN) {
                let [re, im] = [&masks[lane..][..S::f32s::LEN], &masks[LANES + lane..][..S::f32s::LEN]];
                let re = (word & S::u32s::from_slice(simd, re)).simd_eq(0).select(minus, plus);
                let im = (word & S::u32s::from_slice(simd, im)).simd_eq(0).select(minus, plus);
                point.store(lane, Vector::<S> { re, im });
            }
        }
    }

    /// Parts the two real columns in each lane, and turns the matrix so that each lane holds a row.
    #[inline(always)]
    fn store_columns<S: Simd>(&self, simd: S, column: &[Point], first: usize, rows: &mut [Point]) {
        let size = S::f32s::LEN;
        let groups = rows.chunks_exact_mut(self.twiddles.len()).zip(self.places.as_chunks::<LANES>().0);
        for (rows, places) in groups {
            for half in [0, LANES] {
                let (rows, twiddles) = (&mut rows[first + half..][..LANES], &self.twiddles[first + half..][..LANES]);
                for row in (0..LANES).step_by(size) {
                    for lane in (0..LANES).step_by(size) {
                        let [mut re, mut im] = [[S::f32s::splat(simd, 0.0); LANES]; 2];
                        for i in 0..size {
                            let [up, down] = places[row + i];
                            let (up, down) = (column[up].load(simd, lane), column[down].load(simd, lane));
                            (re[i], im[i]) = if half == 0 {
                                (up.re + down.re, up.im - down.im)
                            } else {
                                (up.im + down.im, down.re - up.re)
                            };
                        }
                        let (re, im) = (transposed::<S>(re), transposed::<S>(im));
                        for i in 0..size {
                            let value = Vector { re: re[i], im: im[i] };
                            rows[lane + i].store(row, value.fused_times(twiddles[lane + i].load(simd, row)));
                        }
                    }
                }
            }
        }
    }

    /// Counts in the sixteen rows from `first`. Rows 0 and `height / 2` mirror themselves, so half of each counts.
    #[inline(always)]
    fn count_rows<S: Simd>(&self, simd: S, rows: &[Point], first: usize, limit: f64, doubtful: &mut Vec<usize>) -> u64 {
        let lanes = |wanted: &dyn Fn(usize) -> bool| (0..LANES).map(|i| u64::from(wanted(first + i)) << i).sum::<u64>();
        let whole = lanes(&|k| k > 0 && 2 * k < self.height);
        let (top, middle) = (lanes(&|k| k == 0), lanes(&|k| 2 * k == self.height));
        let (low, high) = ((limit * (1.0 - DOUBT)) as f32, (limit * (1.0 + DOUBT)) as f32);
        let mut count = 0;
        for (point, &l) in rows.iter().zip(&self.order) {
            let (mut surely, mut perhaps) = (0, 0);
            for lane in (0..LANES).step_by(S::f32s::LEN) {
                let z = point.load(simd, lane);
                let power = z.re.mul_add(z.re, z.im * z.im);
                surely |= power.simd_lt(low).to_bitmask() << lane;
                perhaps |= power.simd_lt(high).to_bitmask() << lane;
            }
            let counted = whole | (top * u64::from(2 * l < self.width)) | (middle * u64::from(2 * l + 1 < self.width));
            count += u64::from((surely & counted).count_ones());
            let mut unsure = (surely ^ perhaps) & counted;
            while unsure != 0 {
                doubtful.push(first + unsure.trailing_zeros() as usize + self.height * l);
                unsure &= unsure - 1;
            }
        }
        count
    }
}

/// Transposes the square that the first vectors make.
#[inline(always)]
fn transposed<S: Simd>(mut vectors: [S::f32s; LANES]) -> [S::f32s; LANES] {
    let half = S::f32s::LEN / 2;
    for _ in 0..S::f32s::LEN.ilog2() {
        let before = vectors;
        for i in 0..half {
            (vectors[2 * i], vectors[2 * i + 1]) = before[i].interleave(before[i + half]);
        }
    }
    vectors
}

/// The squared modulus at one frequency, in double precision, by a table for each byte of a word.
fn power(bits: &[u64], length: usize, frequency: usize) -> f64 {
    let turn = |position: usize| root(position * frequency, length);
    let mut tables = [[Complex::default(); 256]; 8];
    for (byte, table) in tables.iter_mut().enumerate() {
        for bit in 0..8 {
            let term = turn(63 - 8 * byte - bit);
            (0..1 << bit).for_each(|value| table[value | 1 << bit] = table[value] + term);
        }
    }
    let of_word = |word: u64| -> Complex<f64> {
        tables.iter().zip(word.to_le_bytes()).map(|(table, byte)| table[usize::from(byte)]).sum()
    };
    let turns: [_; 128] = std::array::from_fn(|word| turn(64 * word));
    let whole = length / 64;
    let mut ones = of_word(window(bits, 64 * whole) & !(u64::MAX >> (length % 64))) * turn(64 * whole);
    for (i, words) in bits[..whole].chunks(turns.len()).enumerate() {
        let sum: Complex<f64> = words.iter().zip(&turns).map(|(&word, turn)| of_word(word) * turn).sum();
        ones += sum * turn(64 * turns.len() * i);
    }
    (2.0 * ones - if frequency == 0 { length as f64 } else { 0.0 }).norm_sqr()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::for_each_level;
    use crate::test_bits::{packed, random_bits};

    fn powers(bits: &[u64], length: usize) -> Vec<f64> {
        BitSpectrum::new(length).coefficients(bits, 0)[..length / 2].iter().map(Complex::norm_sqr).collect()
    }

    #[test]
    fn counts_agree_with_double_precision() {
        let mut scratch = PeakScratch::default();
        for length in [100, 256, 270, 1000, 1001, 1024, 1250, 6750, 10_000, 31_250, 65_536, 100_000, 1_000_000] {
            let counter = PeakCounter::new(length);
            assert_eq!(counter.matrix.is_none(), matches!(length, 100 | 1001));
            let random = random_bits(8, length + 64);
            let periodic = (0..length).map(|i| random[i % 77]);
            for bits in [packed(random.clone()), packed(periodic), packed(vec![true; length])] {
                for limit in [0.7 * length as f64, 2.9957 * length as f64] {
                    let expected = powers(&bits, length).iter().filter(|&&power| power < limit).count() as u64;
                    for_each_level(|_| assert_eq!(counter.count_below(&bits, limit, &mut scratch), expected));
                }
            }
        }
    }

    #[test]
    fn limits_that_single_precision_cannot_tell_apart_give_different_counts() {
        let length = 20_000;
        let (bits, counter) = (packed(random_bits(9, length + 64)), PeakCounter::new(length));
        let powers = powers(&bits, length);
        let mut scratch = PeakScratch::default();
        let strong = powers.iter().enumerate().filter(|&(k, &power)| k == 0 || power > 2.0 * length as f64);
        for (_, &power) in strong.step_by(20) {
            let weaker = powers.iter().filter(|&&other| other < power).count() as u64;
            for_each_level(|_| {
                assert_eq!(counter.count_below(&bits, power * (1.0 - 1e-11), &mut scratch), weaker);
                assert_eq!(counter.count_below(&bits, power * (1.0 + 1e-11), &mut scratch), weaker + 1);
            });
        }
    }

    /// A single one among zeros has the same power, 4, at every frequency but 0.
    #[test]
    fn a_flat_spectrum_at_the_limit_is_counted_in_double_precision() {
        let bits = packed((0..1000).map(|i| i == 0));
        let count = |limit| PeakCounter::new(1000).count_below(&bits, limit, &mut PeakScratch::default());
        assert_eq!([count(4.0 - 1e-9), count(4.0 + 1e-9)], [0, 499]);
    }
}
