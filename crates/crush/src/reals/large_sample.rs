//! Anderson and Darling's A² for millions of values, without sorting them.
//!
//! With D(u) the number of values up to u less the n u expected, A² = ∫ D² / (u (1 − u)) du / n. The unit interval is
//! cut into 2¹⁶ or more bins, and each keeps the number of its values and their mean place in it. That gives D at
//! every edge and its integral over every bin. The rest of the integral of D² is replaced by its expectation, which
//! errs by about 10⁻⁶ in all. Near 0 and 1, where the weight is steep, the few values are sorted and the integral is
//! exact.
//!
//! The expectation takes the values to be spread evenly inside each bin. Where the bins' own fluctuations say
//! otherwise, as for a generator with few bits, the whole sample is sorted after all. So are small samples. The keys
//! for that sort are kept all along only if the words cannot be read again.

use std::sync::Mutex;

use rngcrush_core::{ReadError, Source, Statistic, Stream, Tails};
use rngcrush_math::memory::Buffer;
use rngcrush_math::{dispatch, laws};

use super::BATCH;
use super::laws::ROW;
use crate::goodness::{UNIFORM_MARGIN, anderson_darling, anderson_darling_value};

/// Smaller samples are sorted.
const BINNED_FROM: u64 = 1 << 18;
/// The values in this fraction of the bins, at each end, are kept in full.
const END_SHARE: u32 = 1024;
/// A value's place in its bin is kept to this many bits.
const PLACE_BITS: u32 = 8;
/// A bin is one word: a count in the bits from here up, and the sum of places below.
const COUNT_SHIFT: u32 = 20;

/// Turns up to [`BATCH`] groups of words into values that should be uniform, with room rounded up to whole rows.
pub type Transform<'a> = &'a (dyn Fn(&[u32], &mut [f64]) + Sync);

/// How values become integer keys, and keys bins.
#[derive(Clone, Copy)]
struct Grid {
    cells: u32,
    bins: u32,
    /// A key is its bin, then this many bits.
    shift: u32,
    /// Bins at each end whose values are kept in full.
    end_bins: u32,
}

impl Grid {
    fn new(n: u64, cells: u32) -> Self {
        let least = (n / 512).clamp(1 << 16, 1 << 22) as u32;
        let bins = cells * least.div_ceil(cells).next_power_of_two();
        let end_bins = if n < BINNED_FROM { bins } else { bins / END_SHARE };
        Self { cells, bins, shift: (bins - 1).leading_zeros(), end_bins }
    }

    fn keys(self) -> f64 {
        (u64::from(self.bins) << self.shift) as f64
    }

    #[inline(always)]
    fn is_inner(self, key: u32) -> bool {
        (key >> self.shift).wrapping_sub(self.end_bins) < self.bins.saturating_sub(2 * self.end_bins)
    }
}

/// One thread's part of a sample.
struct Part {
    /// A count may wrap round; the total then falls short.
    bins: Vec<u32>,
    keys: Option<Buffer<u32>>,
    len: usize,
    ends: Vec<f64>,
}

impl Part {
    #[inline(always)]
    fn add(&mut self, grid: Grid, values: &[f64]) {
        const INTEGERS: f64 = (1u64 << 52) as f64;
        let mut keys = [0; BATCH];
        let keys = &mut keys[..values.len()];
        let (scale, last) = (grid.keys(), grid.keys() - 1.0);
        for (key, value) in keys.iter_mut().zip(values) {
            let scaled = value * scale;
            let scaled = if scaled < last { scaled } else { last };
            *key = ((if scaled > 0.0 { scaled } else { 0.0 }).floor() + INTEGERS).to_bits() as u32;
        }
        let (rows, rest) = keys.as_chunks::<ROW>();
        for (row, values) in rows.iter().zip(values.chunks(ROW)) {
            if !row.iter().fold(true, |inner, &key| inner & grid.is_inner(key)) {
                keep_ends(grid, row, values, &mut self.ends);
            }
        }
        keep_ends(grid, rest, &values[rows.len() * ROW..], &mut self.ends);
        let bins = &mut self.bins[..];
        for &key in &*keys {
            let fine = key >> (grid.shift - PLACE_BITS);
            let bin = &mut bins[(fine >> PLACE_BITS) as usize];
            *bin = bin.wrapping_add(1 << COUNT_SHIFT | fine & ((1 << PLACE_BITS) - 1));
        }
        if let Some(kept) = &mut self.keys {
            kept[self.len..][..keys.len()].copy_from_slice(keys);
            self.len += keys.len();
        }
    }
}

#[inline(never)]
fn keep_ends(grid: Grid, keys: &[u32], values: &[f64], ends: &mut Vec<f64>) {
    ends.extend(keys.iter().zip(values).filter(|(key, _)| !grid.is_inner(**key)).map(|(_, value)| value));
}

/// Takes samples of `n` values, one from each group of `t` words. Its memory serves every replication.
pub struct Sampler<'a> {
    n: u64,
    t: usize,
    grid: Grid,
    transform: Transform<'a>,
    spare: Mutex<Vec<Buffer<u32>>>,
}

/// What a sample shows.
pub struct Fit {
    /// Anderson and Darling's statistic.
    pub a_squared: f64,
    /// How many values u have ⌊cells u⌋ = 0, 1, ….
    pub cells: Vec<u64>,
}

impl<'a> Sampler<'a> {
    /// The most equal cells that a sample may be counted in.
    pub const MAX_CELLS: u64 = 1 << 22;

    /// A sampler that also counts the values in this many equal `cells`.
    pub fn new(n: u64, t: usize, cells: u32, transform: Transform<'a>) -> Self {
        Self { n, t, grid: Grid::new(n, cells), transform, spare: Mutex::default() }
    }

    /// The bytes that a sample of `n` takes when it has to be sorted.
    pub fn memory(n: u64) -> u64 {
        20 * n + (4 << 20)
    }

    /// Reads one sample.
    pub fn sample(&self, stream: &mut Stream) -> Result<Fit, ReadError> {
        let again = if self.n < BINNED_FROM { None } else { stream.fork() };
        let fit = match (self.read(stream, again.is_none())?, again) {
            (None, Some(again)) => self.read(&mut Stream::new(again, stream.threads()), true)?,
            (fit, _) => fit,
        };
        Ok(fit.expect("keys can always be sorted"))
    }

    /// `None` if the sample must be sorted, and its keys were not kept.
    fn read(&self, stream: &mut Stream, keep_keys: bool) -> Result<Option<Fit>, ReadError> {
        let Self { n, t, grid, .. } = *self;
        let spare = || self.spare.lock().expect("nothing panics with the lock");
        let init = || {
            let keys = keep_keys.then(|| spare().pop().unwrap_or_else(|| Buffer::zeroed(n as usize)));
            Part { bins: vec![0; grid.bins as usize], keys, len: 0, ends: Vec::new() }
        };
        let mut parts = stream.samples(n, t, init, |part, words| {
            let mut values = [0.0; BATCH];
            for batch in words.chunks(BATCH * t) {
                let count = batch.len() / t;
                (self.transform)(batch, &mut values[..count.next_multiple_of(ROW)]);
                dispatch!(_ => part.add(grid, &values[..count]));
            }
        })?;
        let (mut bins, mut ends) = (std::mem::take(&mut parts[0].bins), std::mem::take(&mut parts[0].ends));
        for part in &mut parts[1..] {
            bins.iter_mut().zip(&part.bins).for_each(|(sum, bin)| *sum = sum.wrapping_add(*bin));
            ends.extend(std::mem::take(&mut part.ends));
        }
        let fit = self.binned(&bins, &mut ends).or_else(|| keep_keys.then(|| self.sorted(&parts, ends)));
        spare().extend(parts.into_iter().filter_map(|part| part.keys));
        Ok(fit)
    }

    fn sorted(&self, parts: &[Part], mut values: Vec<f64>) -> Fit {
        let grid = self.grid;
        let cell_shift = grid.shift + (grid.bins / grid.cells).ilog2();
        let mut cells = vec![0; grid.cells as usize];
        values.reserve_exact(self.n as usize - values.len());
        for &key in parts.iter().flat_map(|part| part.keys.iter().flat_map(|keys| &keys[..part.len])) {
            cells[(u64::from(key) >> cell_shift) as usize] += 1;
            if grid.is_inner(key) {
                values.push((f64::from(key) + 0.5) / grid.keys());
            }
        }
        Fit { a_squared: anderson_darling_value(&mut values), cells }
    }

    /// `None` where the bins cannot be trusted.
    fn binned(&self, bins: &[u32], ends: &mut [f64]) -> Option<Fit> {
        let count = |bin: &u32| u64::from(bin >> COUNT_SHIFT);
        if self.n < BINNED_FROM || bins.iter().map(count).sum::<u64>() != self.n {
            return None;
        }
        let (n, width, skipped) = (self.n as f64, 1.0 / bins.len() as f64, self.grid.end_bins as usize);
        let (inner, expected, edge) = (&bins[skipped..bins.len() - skipped], n * width, skipped as f64 * width);
        ends.sort_unstable_by(f64::total_cmp);
        let (low, high) = ends.split_at(ends.partition_point(|&u| u < 0.5));
        let mut integral = end_integral(n, edge, low.iter().copied());
        integral += end_integral(n, edge, high.iter().rev().map(|u| 1.0 - u));

        let (mut left, mut count_scatter, mut place_scatter) = (low.len() as f64 - n * edge, 0.0, 0.0);
        for (index, &bin) in (skipped as u32..).zip(inner) {
            let (count, places) = (f64::from(bin >> COUNT_SHIFT), f64::from(bin & ((1 << COUNT_SHIFT) - 1)));
            let excess = count - expected;
            let right = left + excess;
            // The mean height of D above the chord between the bin's edges.
            let bulge = count / 2.0 - (places + count / 2.0) / f64::from(1 << PLACE_BITS);
            let chord = (left * left + left * right + right * right) / 3.0;
            let middle = (f64::from(index) + 0.5) * width;
            integral +=
                (chord + (left + right + 1.2 * bulge) * bulge + count / 15.0) * width / (middle * (1.0 - middle));
            count_scatter += excess * excess;
            place_scatter += 12.0 * bulge * bulge;
            left = right;
        }
        // Each scatter is near a chi-square variable with a degree of freedom a bin.
        let degrees = inner.len() as f64;
        let even =
            |scatter: f64| (scatter / expected - degrees).abs() < 5.0 * (degrees * (2.0 + 2.0 / expected)).sqrt();
        let a_squared = integral / n;
        (even(count_scatter) && even(place_scatter)).then(|| {
            let cells = bins.chunks(bins.len() / self.grid.cells as usize);
            Fit { a_squared, cells: cells.map(|cell| cell.iter().map(count).sum()).collect() }
        })
    }
}

/// ∫ D² / (u (1 − u)) du from 0 to `edge`, given the values below `edge` in order.
fn end_integral(n: f64, edge: f64, sorted: impl Iterator<Item = f64>) -> f64 {
    let (ln_edge, ln_rest) = (edge.ln(), (-edge).ln_1p());
    let term = |(rank, u): (usize, f64)| {
        let (u, weight) = (u.max(UNIFORM_MARGIN), (2 * rank + 1) as f64);
        weight * (ln_edge - u.ln()) + (2.0 * n - weight) * (ln_rest - (-u).ln_1p())
    };
    sorted.enumerate().map(term).sum::<f64>() - n * n * (ln_rest + edge)
}

/// The test of the p-values of several A², each for `n` values: A² again.
///
/// A lone p-value is itself the statistic, as in TestU01, which therefore reports its complement.
pub fn two_level(name: &str, n: u64, a_squared: &[f64]) -> Statistic {
    let p = |value| laws::anderson_darling(n, value);
    match *a_squared {
        [value] => Statistic::new(name, p(value).value(), p(value).complement(), Tails::Both),
        _ => anderson_darling(name, &mut a_squared.iter().map(|&value| p(value).value()).collect::<Vec<_>>()),
    }
}

#[cfg(test)]
mod tests {
    use rngcrush_core::testing::{from_fn, good_word};

    use super::*;
    use crate::reals::WORDS;

    #[test]
    fn bins_agree_with_a_full_sort() {
        const N: u64 = 1 << 20;
        type Word = fn(u64) -> u32;
        let streams: [(&str, Word); 7] = [
            ("good", |i| good_word(1, i)),
            ("good too", |i| good_word(2, i)),
            ("17 bits", |i| good_word(3, i) & !0x7fff),
            ("13 bits", |i| good_word(4, i) & !0x7_ffff | 0x4_0000),
            ("some zeros", |i| if i % 5000 == 0 { 0 } else { good_word(5, i) }),
            ("a lump", |i| if i % 250 == 0 { 0x9000_0000 } else { good_word(6, i) }),
            ("too even", |i| (i as u32).wrapping_mul(0x9E37_79B9)),
        ];
        let real = |word: u32| f64::from(word) / WORDS;
        let transform = |words: &[u32], out: &mut [f64]| out.iter_mut().zip(words).for_each(|(u, &w)| *u = real(w));
        for (name, word) in streams {
            let mut values: Vec<f64> = (0..N).map(|i| real(word(i))).collect();
            let mut cells = vec![0; 1000];
            values.iter().for_each(|u| cells[(u * 1000.0) as usize] += 1);
            let exact = anderson_darling_value(&mut values);
            let fit = Sampler::new(N, 1, 1000, &transform).sample(&mut Stream::new(from_fn(word), 2)).unwrap();
            assert!((fit.a_squared - exact).abs() < 1e-5 * exact.max(1.0), "{name}: {} and {exact}", fit.a_squared);
            assert_eq!(fit.cells, cells, "{name}");
        }
    }
}
