use std::ops::Sub;

use fearless_simd::{Simd, prelude::*};
use rngcrush_core::{Cuts, PValue, Piece, ReadError, Statistic, Stream};
use rngcrush_math::{dispatch, laws};

use crate::family::{parameters, with_corrections};
use crate::goodness::chi_square_sum;
use crate::reals::flags::{flags, load};
use crate::{Demand, Family, Words};

/// The run test (Knuth, The Art of Computer Programming, 3.3.2 G; Levene and Wolfowitz, 1944).
///
/// Counts the rising (or falling) runs of lengths 1 to 5, and of 6 or more, among `n` numbers; a tie continues a run.
/// Adjacent runs are dependent, so the statistic is a quadratic form in the six counts. It is chi-square with six
/// degrees of freedom when `n` is some thousands or more.
///
/// That law has no ties. With 17 bits left of a word they lengthen the runs enough to show in 10⁹ numbers, so the
/// corrected law is the non-central one.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// Replications.
    pub reps: u64,
    /// Numbers.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Whether the runs rise.
    pub up: bool,
}
parameters!(Run: reps, n, r, up);

const NAME: &str = "chi-square";
const LONGEST: usize = 6;
/// Runs of each length, for each number.
const MEANS: [f64; LONGEST] = [1.0 / 6.0, 5.0 / 24.0, 11.0 / 120.0, 19.0 / 720.0, 29.0 / 5040.0, 1.0 / 840.0];
/// The inverse of the counts' covariance, for each number, from the diagonal on: Knuth's matrix, to TestU01's digits.
const PRECISION: [&[f64]; LONGEST] = [
    &[4529.35365, 9044.90208, 13567.9452, 18091.2672, 22614.7139, 27892.1588],
    &[18097.0254, 27139.4552, 36186.6493, 45233.8198, 55788.8311],
    &[40721.3320, 54281.2656, 67852.0446, 83684.5705],
    &[72413.6082, 90470.0789, 111580.110],
    &[113261.815, 139475.555],
    &[172860.170],
];

/// Element j is the number of places where j + 1 successive numbers lie in one run.
///
/// These add up over stretches with no regard to where runs begin, and their second differences count the runs.
type Windows = [u64; LONGEST + 1];

/// The runs of each length, from the elements of [`Windows`].
fn run_counts<T: Default + Sub<Output = T>>(windows: impl Fn(usize) -> T) -> [T; LONGEST] {
    let longer_than = |j: usize| if j < LONGEST { windows(j) - windows(j + 1) } else { T::default() };
    std::array::from_fn(|j| longer_than(j) - longer_than(j + 1))
}

impl Run {
    fn count(&self, stream: &mut Stream) -> Result<[u64; LONGEST], ReadError> {
        let windows = |words: &[u32], steps: &mut Vec<u64>| dispatch!(simd => self.windows(simd, words, steps));
        let work = |(sums, steps): &mut (Windows, Vec<u64>), piece: Piece| {
            piece.for_each(1, |words| {
                let (all, overlap) = (windows(words, steps), windows(&words[words.len() - LONGEST..], steps));
                (0..=LONGEST).for_each(|j| sums[j] += all[j] - overlap[j]);
            })
        };
        let cuts = Cuts::samples(self.n - LONGEST as u64, 1).overlapping(LONGEST);
        let (states, _) = stream.pieces(cuts, Default::default, work)?;
        let tail = windows(stream.read(LONGEST)?, &mut Vec::new());
        Ok(run_counts(|j| tail[j] + states.iter().map(|(sums, _)| sums[j]).sum::<u64>()))
    }

    /// Bit i of `steps` says that word i + 1 continues the run of word i.
    #[inline(always)]
    fn windows<S: Simd>(self, simd: S, words: &[u32], steps: &mut Vec<u64>) -> Windows {
        let (before, after) = (&words[..words.len() - 1], &words[1..]);
        let (low, high) = if self.up { (before, after) } else { (after, before) };
        let ((low, low_rest), (high, high_rest)) = (low.as_chunks::<64>(), high.as_chunks::<64>());
        steps.resize(low.len() + 2, 0);
        for ((step, low), high) in steps.iter_mut().zip(low).zip(high) {
            *step = flags(
                #[inline(always)]
                |at| (load(simd, low, at) << self.r).simd_le(load(simd, high, at) << self.r),
            );
        }
        let rest = low_rest.iter().zip(high_rest).rev();
        steps[low.len()] = rest.fold(0, |bits, (low, high)| bits << 1 | u64::from(low << self.r <= high << self.r));
        steps[low.len() + 1] = 0;

        let mut windows = [0; LONGEST + 1];
        windows[0] = words.len() as u64;
        for (&own, &next) in steps.iter().zip(&steps[1..]) {
            let mut unbroken = own;
            for (j, windows) in windows.iter_mut().enumerate().skip(1) {
                *windows += u64::from(unbroken.count_ones());
                unbroken &= own >> j | next << (64 - j);
            }
        }
        windows
    }

    /// The mean counts, ties included. Of M values, j lie in one run with chance C(M + j − 1, j) / Mʲ.
    fn means_with_ties(&self) -> [f64; LONGEST] {
        let step = (f64::from(self.r) - 32.0).exp2();
        let windows = |j: usize| (0..=j).map(|i| (1.0 + i as f64 * step) / (i + 1) as f64).product::<f64>();
        run_counts(|j| self.n as f64 * windows(j))
    }

    fn value(&self, counts: [f64; LONGEST]) -> f64 {
        let n = self.n as f64;
        let excess = |i: usize| counts[i] - n * MEANS[i];
        let term = |i: usize, j: usize| PRECISION[i.min(j)][i.abs_diff(j)] * excess(i) * excess(j);
        (0..LONGEST).flat_map(|i| (0..LONGEST).map(move |j| term(i, j))).sum::<f64>() / (n - 6.0)
    }
}

impl Family for Run {
    fn meaning(&self) -> &'static str {
        "values rise or fall in runs of the wrong lengths"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![NAME]
    }

    fn demand(&self) -> Demand {
        let words = self.reps * self.n;
        Demand { words: Words::Exactly(words), memory: 1 << 20, seconds: words as f64 * 0.15e-9 }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        if self.n < 600 {
            return Ok(vec![Statistic::not_applicable(NAME, "n must be at least 600")]);
        }
        let replications = (0..self.reps).map(|_| self.count(stream)).collect::<Result<Vec<_>, _>>()?;
        let values: Vec<f64> = replications.iter().map(|counts| self.value(counts.map(|count| count as f64))).collect();
        let counts = replications.last().map_or_else(Vec::new, |counts| counts.to_vec());
        Ok(with_corrections(self, [chi_square_sum(NAME, &values, LONGEST as u64).with_counts(counts)]))
    }

    /// Ties add the statistic of their mean counts. A multiple of a chi-square with the same mean and variance stands
    /// for the non-central law (Patnaik, 1949), which is close while that shift is small beside the degrees of freedom.
    fn corrected(&self, _index: usize, value: f64) -> Option<PValue> {
        let (reps, shift) = (self.reps as f64, self.value(self.means_with_ties()));
        let mean = LONGEST as f64 + shift;
        let scale = (mean + shift) / mean;
        (shift > 0.01).then(|| laws::chi_square(reps * mean / scale, value / scale))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reals::testing::{check, check_verdicts};

    #[test]
    fn counts_like_the_definition() {
        for (n, r, up) in [(600, 0, true), (647, 29, false), (600_001, 15, true)] {
            let plain = |draw: &mut dyn FnMut() -> f64| {
                let (numbers, mut counts): (Vec<f64>, _) = ((0..n).map(|_| draw()).collect(), vec![0; LONGEST]);
                let runs = numbers.chunk_by(|a, b| if up { a <= b } else { a >= b });
                runs.for_each(|run| counts[run.len().min(LONGEST) - 1] += 1);
                counts
            };
            check(&Run { reps: 1, n, r, up }, plain, |ours, counts| assert_eq!(&ours[0].counts, counts));
        }
    }

    #[test]
    fn tells_good_from_degenerate() {
        check_verdicts(&Run { reps: 2, n: 200_000, r: 0, up: true });
    }
}
