//! Whether ones and patterns are spread too unevenly, or too evenly, at many scales.

use rngcrush_core::PValue;
use rngcrush_math::bits::{PatternCounter, shorten_patterns};
use rngcrush_math::dispatch;
use rngcrush_math::laws::chi_square;

use super::measure::Measured;
use crate::nist::patterns::{approximate_entropy, likelihood_excess, serial};
use crate::nist::value::{Value, larger};

/// Fewer squares than this cannot be small enough to fail.
pub(super) const LEAST_SQUARES: usize = 256;

/// The sum of the squared, standardised excesses of ones, over all blocks of one size.
pub(super) struct Squares {
    size: usize,
    blocks: usize,
    sum: f64,
}

impl Squares {
    /// Those of every power of two from 8 that gives at least four blocks, in the whole words of the bits.
    pub fn at_every_size(bits: &[u64], length: usize) -> Vec<Self> {
        let words = &bits[..length / 64];
        let square = |ones: u32, size: usize| (2 * i64::from(ones) - size as i64).pow(2);
        let mut sums = [0; 3];
        let mut weights = vec![0; words.len()];
        dispatch!(_ => for (&word, weight) in words.iter().zip(&mut weights) {
            let bytes = word.to_le_bytes().map(|byte| byte.count_ones());
            let pairs = [0, 2, 4, 6].map(|i| bytes[i] + bytes[i + 1]);
            let halves = [0, 2].map(|i| pairs[i] + pairs[i + 1]);
            for (level, ones) in [&bytes[..], &pairs, &halves].into_iter().enumerate() {
                sums[level] += ones.iter().map(|&ones| square(ones, 8 << level)).sum::<i64>();
            }
            *weight = halves[0] + halves[1];
        });
        let (mut sums, mut weights) = (sums.to_vec(), &mut weights[..]);
        while !weights.is_empty() {
            let size = 8 << sums.len();
            sums.push(dispatch!(_ => weights.iter().map(|&ones| square(ones, size)).sum()));
            weights = shorten_patterns(weights);
        }
        let squares = sums.into_iter().enumerate().map(|(level, sum)| {
            let size = 8 << level;
            Self { size, blocks: 64 * words.len() / size, sum: sum as f64 / size as f64 }
        });
        squares.filter(|squares| squares.blocks >= 4).collect()
    }

    /// A square has variance 2 − 2 / size, so the chi-square law is scaled to fit.
    fn upper_tail(&self) -> PValue {
        let scale = 1.0 - 1.0 / self.size as f64;
        chi_square(self.blocks as f64 / scale, self.sum / scale)
    }

    pub fn too_uneven(&self) -> Measured {
        let bound = || rngcrush_math::laws::bounds::chi_square(self.blocks as f64, self.sum);
        Measured::new(format!("{}-bit blocks", self.size), Value::new(self.sum, self.upper_tail(), None, bound))
    }

    pub fn too_even(&self) -> Option<Measured> {
        let bound = || shortfall_bound(self.blocks as f64, self.sum, 3.0);
        let value = Value::new(self.sum, self.upper_tail().complement(), None, bound);
        (self.blocks >= LEAST_SQUARES).then(|| Measured::new(format!("{}-bit blocks", self.size), value))
    }
}

/// Bounds the chance of so small a `sum` of `count` independent variables that are never negative, and have mean 1 and
/// this mean square (Maurer, 2003).
fn shortfall_bound(count: f64, sum: f64, mean_square: f64) -> PValue {
    PValue::from_ln(-(count - sum).max(0.0).powi(2) / (2.0 * count * mean_square))
}

/// All that comes from one count of the overlapping patterns.
#[derive(Default)]
pub(super) struct Patterns {
    pub serial: Vec<Measured>,
    pub entropy: Vec<Measured>,
    pub evenness: Vec<Measured>,
}

impl Patterns {
    pub fn of(bits: &[u64], length: usize) -> Self {
        let digits = length.ilog2() as usize + 1;
        let widest_serial = (digits - 4).clamp(2, 22);
        let widest_entropy = digits.saturating_sub([7, 8, 9, 10][[16, 20, 24].partition_point(|&top| digits > top)]);
        let widest_entropy = widest_entropy.clamp(2, 22);
        let (mut found, mut counter) = (Self::default(), PatternCounter::default());
        let widest = widest_serial.max(widest_entropy + 1);
        let mut counts = counter.count_cyclic(bits, length, widest);
        for m in (2..=widest).rev() {
            let contexts = counts.len() / 2;
            let visits = length as f64 / contexts as f64;
            if m <= widest_serial {
                let [first, second] = serial(counts, length);
                found.serial.push(Measured::new(format!("m={m} p-value2"), second));
                found.serial.push(Measured::new(format!("m={m} p-value1"), first));
                if contexts >= LEAST_SQUARES {
                    found.evenness.push(Measured::new(format!("{m}-bit patterns"), too_even(first, contexts, visits)));
                }
            }
            if (3..=widest_entropy + 1).contains(&m) {
                let value = unbiased(approximate_entropy(counts), contexts as f64, visits);
                found.entropy.push(Measured::new(format!("m={}", m - 1), value));
            }
            counts = shorten_patterns(counts);
        }
        found.serial.reverse();
        found.entropy.reverse();
        found.evenness.reverse();
        found
    }
}

/// The low tail of Serial's first statistic. A generator that draws its states without replacement lies there.
///
/// No bound is proven. Ours treats the contexts as independent, and has half as much variance again as they have.
fn too_even(serial: Value, contexts: usize, visits: f64) -> Value {
    let bound = || shortfall_bound(contexts as f64, serial.statistic, 3.0 + visits.recip());
    Value::new(serial.statistic, serial.p.complement(), None, bound)
}

/// Over many contexts, a likelihood ratio's small excess over its law comes to a standard deviation.
fn unbiased(value: Value, contexts: f64, visits: f64) -> Value {
    let excess = likelihood_excess(visits);
    if excess * (contexts / 2.0).sqrt() < 0.05 {
        return value;
    }
    let corrected = chi_square(contexts, value.statistic / (1.0 + excess));
    Value::new(value.statistic, value.p, Some(corrected), || larger(value.safe, corrected))
}

#[cfg(test)]
mod tests {
    use rngcrush_core::testing::good_word;
    use rngcrush_math::simd::for_each_level;

    use super::*;
    use crate::nist::blocks::block_frequency;

    #[test]
    fn every_size_has_the_statistic_of_nists_test() {
        let bits: Vec<_> = (0..333).map(|i| u64::from(good_word(1, i)) << 32 | u64::from(good_word(2, i))).collect();
        for_each_level(|_| {
            let all = Squares::at_every_size(&bits, 64 * bits.len());
            assert_eq!((all[0].size, all.len()), (8, 10));
            all.iter().for_each(|one| assert_eq!(one.sum, block_frequency(&bits, 64 * bits.len(), one.size).statistic));
        });
    }
}
