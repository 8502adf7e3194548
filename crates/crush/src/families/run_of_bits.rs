use std::f64::consts::LOG2_E;
use std::ops::ControlFlow;

use rngcrush_core::{BLOCK, PValue, ReadError, Statistic, Stream};
use rngcrush_math::bits::{RunLengths, pack};
use rngcrush_math::laws;

use crate::bit_blocks::{field, seconds};
use crate::family::parameters;
use crate::goodness::{MIN_EXPECTED, chi_square_sum, normal_sum};
use crate::{Demand, Family, Words};

/// The runs of equal bits (TestU01's `sstring_Run`).
///
/// It reads whole fields until the `n`th run of ones begins. A run has length j with chance p = 2^−j; lengths from k
/// up share a class, where k is the most that leaves each class expecting 10. The first statistic sums
/// (count − np)² / (np(1 − p)) over the classes of zeros and of ones. The second is (bits − 4n) / √(8n).
///
/// TestU01's laws for both are off, so both have a corrected p-value, which holds for `n` of 1000 or more:
/// - The first is judged as chi-square with 2k − 2 degrees of freedom, but its mean is 2k. It is a sum of squared normal
///   variables that are correlated, so its law is a weighted sum of chi-squares.
/// - A run's length has variance 2, so the 2n runs have variance 4n, and the second statistic 1/2 rather than 1.
#[derive(Clone, Copy, Debug)]
pub struct RunOfBits {
    /// Replications.
    pub reps: u64,
    /// Runs of ones in a replication.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Bits taken from each word.
    pub s: u32,
}
parameters!(RunOfBits: reps, n, r, s);

const NAMES: [&str; 2] = ["run lengths", "number of bits"];

/// A replication that needs this many times the words of a good stream has failed.
const PATIENCE: u64 = 16;

impl RunOfBits {
    /// The chance of each class of lengths.
    fn chances(&self) -> Vec<f64> {
        // Where n / 10 is a power of two, TestU01's k depends on the rounding of this very product.
        let k = (1.0 + LOG2_E * (self.n as f64 / MIN_EXPECTED).ln()) as i32;
        (1..=k).map(|length| 0.5f64.powi(length.min(k - 1))).collect()
    }

    /// The words that a replication takes on average, and at most.
    fn words(&self) -> (u64, u64) {
        let mean = (4 * self.n).div_ceil(field(self.r, self.s).s.into());
        (mean, PATIENCE * mean)
    }

    fn runs_in(&self, words: &[u32], bits: &mut Vec<u64>) -> RunLengths {
        pack(words, field(self.r, self.s), bits);
        RunLengths::of(bits, words.len() * self.s as usize)
    }

    /// Appends `next` unless that begins the last run of ones.
    fn append_if_short(&self, runs: &mut RunLengths, next: &RunLengths) -> bool {
        let mut longer = runs.clone();
        longer.append(next);
        let short = longer.runs_of_ones() < self.n;
        if short {
            *runs = longer;
        }
        short
    }

    /// Appends `words` as far as the one that begins the last run of ones, found by bisection, and says how many.
    fn finish(&self, runs: &mut RunLengths, words: &[u32]) -> usize {
        let (mut start, mut end, mut bits) = (0, words.len(), Vec::new());
        while end - start > 1 {
            let middle = start.midpoint(end);
            if self.append_if_short(runs, &self.runs_in(&words[start..middle], &mut bits)) {
                start = middle;
            } else {
                end = middle;
            }
        }
        runs.append(&self.runs_in(&words[start..end], &mut bits));
        end
    }

    /// The runs of one replication, or `None` if they come too slowly.
    fn replication(&self, stream: &mut Stream) -> Result<Option<RunLengths>, ReadError> {
        let (mean, cap) = self.words();
        let stretch = mean.min(2 * BLOCK as u64);
        let mut runs = RunLengths::default();
        let summarise = |bits: &mut Vec<u64>, words: &[u32]| self.runs_in(words, bits);
        stream.scan(stretch as usize, cap / stretch * stretch, Vec::new, summarise, |next, words| {
            if !self.append_if_short(&mut runs, &next) {
                ControlFlow::Break(self.finish(&mut runs, words))
            } else if runs.open_run() >= self.n {
                ControlFlow::Break(words.len())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        Ok((runs.runs_of_ones() >= self.n).then_some(runs))
    }
}

impl Family for RunOfBits {
    fn meaning(&self) -> &'static str {
        "runs of equal bits are too long or too short"
    }

    fn statistics(&self) -> Vec<&'static str> {
        NAMES.to_vec()
    }

    fn demand(&self) -> Demand {
        let (mean, cap) = self.words();
        let words = Words::About { mean: self.reps * mean, cap: self.reps * cap };
        Demand { words, memory: 2 << 20, seconds: seconds(self.reps * mean, self.s, 0.02) }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let (chances, n) = (self.chances(), self.n as f64);
        let k = chances.len();
        if k < 2 {
            return Ok(NAMES.map(|name| Statistic::not_applicable(name, "too few runs for two classes")).to_vec());
        }
        let (mut squares, mut normals, mut counts) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..self.reps {
            let Some(runs) = self.replication(stream)? else {
                let reason = "the bits almost never change";
                return Ok(NAMES.map(|name| Statistic::failed(name, reason)).to_vec());
            };
            counts.clear();
            for lengths in runs.finished() {
                counts.extend(&lengths[..k - 1]);
                counts.push(lengths[k - 1..].iter().sum());
            }
            let square = |(&count, p): (&u64, &f64)| (count as f64 - n * p).powi(2) / (n * p * (1.0 - p));
            squares.push(counts.iter().zip(chances.iter().cycle()).map(square).sum());
            normals.push((runs.length() as f64 - 4.0 * n) / (8.0 * n).sqrt());
        }
        let lengths = chi_square_sum(NAMES[0], &squares, 2 * (k as u64 - 1)).with_counts(counts);
        let correct = |(index, statistic): (usize, Statistic)| {
            let corrected = statistic.value.and_then(|value| self.corrected(index, value));
            statistic.corrected(corrected)
        };
        Ok([lengths, normal_sum(NAMES[1], &normals)].into_iter().enumerate().map(correct).collect())
    }

    fn corrected(&self, index: usize, value: f64) -> Option<PValue> {
        let (reps, n, s) = (self.reps as f64, self.n as f64, f64::from(self.s));
        if index == 0 {
            let weights = correlation_eigenvalues(&self.chances());
            return (!weights.is_empty()).then(|| laws::weighted_chi_square(&weights, 2 * self.reps, value));
        }
        // The last run begins at bit 4n − 2 on average, and the rest of its field is read too.
        let (excess, variance) = ((s - 1.0) / 2.0 - 2.0, 4.0 * n + (s * s - 1.0) / 12.0);
        Some(laws::normal((value * (8.0 * n).sqrt() - reps * excess) / (reps * variance).sqrt()))
    }
}

/// The non-zero eigenvalues of the correlation matrix of multinomial counts, whose `chances` do not increase.
///
/// That matrix is diag(d) − uuᵀ, with d = 1 / (1 − p) and u² = pd. So one eigenvalue lies between each two neighbours
/// in d, where Σ u² / (d − λ) rises through 1.
fn correlation_eigenvalues(chances: &[f64]) -> Vec<f64> {
    let diagonal: Vec<f64> = chances.iter().map(|p| 1.0 / (1.0 - p)).collect();
    let secular = |at: f64| chances.iter().zip(&diagonal).map(|(p, d)| p * d / (d - at)).sum::<f64>();
    let root = |pair: &[f64]| {
        let (mut low, mut high) = (pair[1], pair[0]);
        for _ in 0..f64::MANTISSA_DIGITS {
            let middle = low.midpoint(high);
            *(if secular(middle) < 1.0 { &mut low } else { &mut high }) = middle;
        }
        low
    };
    diagonal.windows(2).map(root).collect()
}

#[cfg(test)]
mod tests {
    use rngcrush_core::testing;

    use super::*;
    use crate::goodness::anderson_darling;

    /// The trace of a correlation matrix is its order; that of its square is the sum of its squared entries.
    #[test]
    fn eigenvalues_have_the_traces_of_the_correlation_matrix() {
        let chances = RunOfBits { reps: 1, n: 2_000_000_000, r: 0, s: 3 }.chances();
        let eigenvalues = correlation_eigenvalues(&chances);
        let odds: Vec<f64> = chances.iter().map(|p| p / (1.0 - p)).collect();
        let off_diagonal = odds.iter().sum::<f64>().powi(2) - odds.iter().map(|odds| odds * odds).sum::<f64>();
        assert!((eigenvalues.iter().sum::<f64>() - 28.0).abs() < 1e-10);
        assert!((eigenvalues.iter().map(|value| value * value).sum::<f64>() - 28.0 - off_diagonal).abs() < 1e-10);
    }

    #[test]
    fn on_a_good_stream_only_the_corrected_p_values_are_uniform() {
        for (reps, s) in [(1, 30), (3, 7)] {
            let (test, mut stream) = (RunOfBits { reps, n: 5000, r: 0, s }, Stream::new(testing::good(7), 1));
            let runs: Vec<_> = (0..3000).map(|_| test.run(&mut stream).unwrap()).collect();
            for index in 0..2 {
                let uniformity = |p: fn(&Statistic) -> Option<PValue>| {
                    let mut values: Vec<_> = runs.iter().map(|run| p(&run[index]).unwrap().value()).collect();
                    anderson_darling("", &mut values).p.unwrap().value()
                };
                let corrected = uniformity(|statistic| statistic.p_corrected);
                assert!(corrected > 0.001, "{test:?}, statistic {index}: {corrected}");
                assert!(uniformity(|statistic| statistic.p) < 1e-10);
            }
        }
    }
}
