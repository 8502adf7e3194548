use fearless_simd::{Simd, prelude::*, u64x8};
use rngcrush_core::{Cuts, PValue, Piece, ReadError, Statistic, Stream};
use rngcrush_math::{dispatch, laws};

use crate::family::parameters;
use crate::goodness::normal_sum;
use crate::reals::WORDS;
use crate::reals::flags::load;
use crate::reals::groups::even_and_odd;
use crate::{Demand, Family, Words};

/// The serial correlation test (Fishman, 1978).
///
/// Sums UᵢUᵢ₊ₖ − ¼ over `n` numbers, which is normal for large `n`. TestU01 gives each term the variance 1/12. It is
/// 7/144, and the two terms that share a number with it add 3/144 each, so the corrected p-value takes 13/144.
#[derive(Clone, Copy, Debug)]
pub struct SampleCorr {
    /// Replications.
    pub reps: u64,
    /// Numbers.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// The lag.
    pub k: u32,
}
parameters!(SampleCorr: reps, n, r, k);

const NAME: &str = "correlation";

impl SampleCorr {
    /// The sum is exact, in integers.
    fn value(&self, stream: &mut Stream) -> Result<f64, ReadError> {
        let (lag, terms) = (self.k as usize, self.n - u64::from(self.k));
        let work = |sum: &mut u128, piece: Piece| {
            piece.for_each(1, |words| *sum += dispatch!(simd => sum_of_products(simd, words, lag, self.r)))
        };
        let (sums, _) = stream.pieces(Cuts::samples(terms, 1).overlapping(lag), || 0, work)?;
        stream.read(lag)?;
        let excess = sums.iter().sum::<u128>() as i128 - (i128::from(terms) << 62);
        Ok(excess as f64 / (WORDS * WORDS) * (12.0 / terms as f64).sqrt())
    }
}

/// The sum modulo 2⁶⁴ and the sum of the high halves together give the whole, for fewer than 2³² terms.
#[inline(always)]
fn sum_of_products<S: Simd>(simd: S, words: &[u32], lag: usize, r: u32) -> u128 {
    let ((early, early_rest), (late, late_rest)) =
        (words[..words.len() - lag].as_chunks::<16>(), words[lag..].as_chunks::<16>());
    let (mut wrapped, mut high) = (u64x8::splat(simd, 0), u64x8::splat(simd, 0));
    for (a, b) in early.iter().zip(late) {
        let (a, b) = (even_and_odd(load(simd, a, 0) << r), even_and_odd(load(simd, b, 0) << r));
        let (even, odd) = (a[0] * b[0], a[1] * b[1]);
        wrapped += even + odd;
        high += (even >> 32) + (odd >> 32);
    }
    let (wrapped, high) = (wrapped.reduce_sum(), high.reduce_sum());
    let rest: u128 = early_rest.iter().zip(late_rest).map(|(a, b)| u128::from(a << r) * u128::from(b << r)).sum();
    (u128::from(high) << 32) + u128::from(wrapped.wrapping_sub(high << 32)) + rest
}

impl Family for SampleCorr {
    fn meaning(&self) -> &'static str {
        "nearby values are correlated"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![NAME]
    }

    fn demand(&self) -> Demand {
        let words = self.reps * self.n;
        Demand { words: Words::Exactly(words), memory: 1 << 20, seconds: words as f64 * 0.17e-9 }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        if !(1..self.n).contains(&self.k.into()) {
            return Ok(vec![Statistic::not_applicable(NAME, "k must be at least 1, and less than n")]);
        }
        let values = (0..self.reps).map(|_| self.value(stream)).collect::<Result<Vec<_>, _>>()?;
        let corrected = self.corrected(0, values.iter().sum());
        Ok(vec![normal_sum(NAME, &values).corrected(corrected)])
    }

    fn corrected(&self, _index: usize, value: f64) -> Option<PValue> {
        Some(laws::normal(value / (self.reps as f64 * 13.0 / 12.0).sqrt()))
    }
}

#[cfg(test)]
mod tests {
    use rngcrush_core::testing::good;

    use super::*;
    use crate::goodness::anderson_darling;
    use crate::reals::testing::{assert_value, check, check_verdicts};

    #[test]
    fn sums_like_the_definition() {
        for (n, r, k) in [(600_000, 0, 1), (1001, 7, 2), (70_000, 0, 100)] {
            let plain = |draw: &mut dyn FnMut() -> f64| {
                let u: Vec<f64> = (0..n).map(|_| draw()).collect();
                let terms = u.iter().zip(&u[k as usize..]).map(|(a, b)| a * b - 0.25);
                terms.sum::<f64>() * (12.0 / (n - u64::from(k)) as f64).sqrt()
            };
            check(&SampleCorr { reps: 1, n, r, k }, plain, |ours, &value| assert_value(&ours[0], value));
        }
    }

    #[test]
    fn only_the_corrected_p_is_uniform() {
        let (test, mut stream) = (SampleCorr { reps: 1, n: 1000, r: 0, k: 2 }, Stream::new(good(3), 1));
        let statistics: Vec<_> = (0..60_000).map(|_| test.run(&mut stream).unwrap().remove(0)).collect();
        let fit = |p: fn(&Statistic) -> Option<PValue>| {
            let mut values: Vec<_> = statistics.iter().map(|statistic| p(statistic).unwrap().value()).collect();
            anderson_darling("", &mut values).p.unwrap().value()
        };
        assert!(fit(|statistic| statistic.p) < 1e-6);
        assert!(fit(|statistic| statistic.p_corrected) > 1e-3);
    }

    #[test]
    fn tells_good_from_degenerate() {
        check_verdicts(&SampleCorr { reps: 1, n: 4_000_000, r: 0, k: 2 });
    }
}
