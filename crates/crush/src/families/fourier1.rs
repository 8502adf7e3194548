use rngcrush_core::{Cuts, PValue, ReadError, Statistic, Stream};
use rngcrush_math::bits::pack;
use rngcrush_math::laws;
use rngcrush_math::spectrum::{PeakCounter, PeakScratch};

use crate::bit_blocks::{field, seconds};
use crate::family::{parameters, with_corrections};
use crate::goodness::normal_sum;
use crate::{Demand, Family, Words};

/// The count of peaks in the spectrum (NIST SP 800-22; TestU01's `sspectral_Fourier1`).
///
/// A replication transforms n = 2^`k` bits, taken as ±1. Each of the first n/2 powers is close to exponential with mean
/// n, so 95% of them should lie below n ln 20. TestU01 takes their count as binomial with n/2 + 1 trials, and as normal.
///
/// But the powers have a fixed sum (Parseval), which takes away nearly half of that variance (Pareschi, Rovatti and
/// Setti, 2012). The corrected p-value allows for it from k = 14 on; below, the count is too skew for a normal law, and
/// TestU01's is safely wide.
#[derive(Clone, Copy, Debug)]
pub struct Fourier1 {
    /// Replications.
    pub reps: u64,
    /// The base-2 logarithm of the bits in a replication, from 2 to 20.
    pub k: u32,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Bits taken from each word.
    pub s: u32,
}
parameters!(Fourier1: reps, k, r, s);

const NAME: &str = "normal";
/// The share of powers below the limit.
const BELOW: f64 = 0.95;
/// The limit over the mean power: ln 20, to TestU01's digits.
const LIMIT: f64 = 2.995732274;
const LEAST_CORRECTED: u32 = 14;

impl Fourier1 {
    fn length(&self) -> usize {
        assert!((2..=20).contains(&self.k), "k must be from 2 to 20");
        1 << self.k
    }

    fn words(&self) -> u64 {
        self.length().div_ceil(self.s as usize) as u64
    }

    /// The count's mean and standard deviation, as TestU01 has them.
    fn moments(&self) -> (f64, f64) {
        let mean = BELOW * (self.length() / 2 + 1) as f64;
        (mean, (mean * (1.0 - BELOW)).sqrt())
    }
}

impl Family for Fourier1 {
    fn meaning(&self) -> &'static str {
        "the spectrum of the bits has too many or too few peaks"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![NAME]
    }

    fn demand(&self) -> Demand {
        let (words, memory) = (self.reps * self.words(), PeakCounter::memory(self.length()) as u64);
        Demand { words: Words::Exactly(words), memory, seconds: seconds(words, self.s, 2.0) }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let (length, (mean, deviation)) = (self.length(), self.moments());
        let counter = PeakCounter::new(length);
        let cuts = Cuts::equal(self.reps, self.words());
        let (_, values) = stream.pieces(cuts, <(Vec<u64>, PeakScratch)>::default, |(bits, scratch), mut piece| {
            pack(piece.read(self.words() as usize)?, field(self.r, self.s), bits);
            Ok((counter.count_below(bits, LIMIT * length as f64, scratch) as f64 - mean) / deviation)
        })?;
        Ok(with_corrections(self, [normal_sum(NAME, &values)]))
    }

    fn corrected(&self, _index: usize, value: f64) -> Option<PValue> {
        let ((mean, deviation), reps) = (self.moments(), self.reps as f64);
        let powers = reps * (self.length() / 2) as f64;
        // An indicator's variance, less the square of its covariance with the power itself.
        let variance = BELOW * (1.0 - BELOW) - (LIMIT * (1.0 - BELOW)).powi(2);
        let excess = value * deviation + reps * mean - BELOW * powers;
        (self.k >= LEAST_CORRECTED).then(|| laws::normal(excess / (powers * variance).sqrt()))
    }
}
