use fearless_simd::{Simd, prelude::*, u32x16, u64x8};
use rngcrush_core::{ReadError, Statistic, Stream};
use rngcrush_math::dispatch;

use crate::family::parameters;
use crate::goodness::Classes;
use crate::reals::groups::{even_and_odd, fold_groups};
use crate::reals::{count_samples, replicate};
use crate::{Demand, Family, Words};

/// Savir's test (1983), as Marsaglia modified it.
///
/// Draws I₁ evenly from 1 to `m`, I₂ from 1 to I₁, and so on to Iₜ, `n` times over. A chi-square test compares the
/// values of Iₜ with their exact law, in classes that expect at least ten.
#[derive(Clone, Copy, Debug)]
pub struct Savir2 {
    /// Replications.
    pub reps: u64,
    /// Samples.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// The bound of the first draw.
    pub m: u64,
    /// Draws in a sample.
    pub t: u32,
}
parameters!(Savir2: reps, n, r, m, t);

const NAME: &str = "chi-square";
/// Values less likely than this are counted with the last class, and left out of its expectation.
const NEGLIGIBLE: f64 = 1e-15;
const LOW: u64 = u32::MAX as u64;

impl Savir2 {
    /// P(Iₜ = 0), P(Iₜ = 1), …, from P(Iₛ = j) = P(Iₛ = j + 1) + P(Iₛ₋₁ = j) / j.
    ///
    /// All the draws advance together, each one value of j behind the one before, so that they do not wait for one
    /// another.
    fn chances(&self) -> Vec<f64> {
        let (m, t) = (self.m as usize, self.t as usize);
        let mut reciprocals = vec![0.0; m + 2 * t];
        (1..=m as u32).zip(&mut reciprocals[t..]).for_each(|(j, reciprocal)| *reciprocal = f64::from(j).recip());
        let (mut now, mut next) = (vec![0.0; t], vec![0.0; t]);
        (now[0], next[0]) = (1.0 / m as f64, 1.0 / m as f64);
        let mut chances = Vec::new();
        dispatch!(_ => for reciprocals in reciprocals[1..m + 2 * t - 1].windows(t).rev() {
            for (((next, own), earlier), reciprocal) in next[1..].iter_mut().zip(&now[1..]).zip(&now).zip(&reciprocals[1..]) {
                *next = own + earlier * reciprocal;
            }
            std::mem::swap(&mut now, &mut next);
            if now[t - 1] > NEGLIGIBLE {
                chances.push(now[t - 1]);
            }
        });
        chances.push(0.0);
        chances.reverse();
        chances
    }

    #[inline(always)]
    fn classify<S: Simd>(self, simd: S, last: u32, words: &[u32], cells: &mut [u32]) {
        fold_groups(
            simd,
            (words, self.t as usize),
            cells,
            [u64x8::splat(simd, self.m); 2],
            #[inline(always)]
            |bounds, words| {
                let [even, odd] = even_and_odd(words << self.r);
                // The mask changes nothing, but lets the compiler use the narrow multiplication.
                [((even * (bounds[0] & LOW)) >> 32) + 1, ((odd * (bounds[1] & LOW)) >> 32) + 1]
            },
            #[inline(always)]
            |[even, odd], cells| (even | odd << 32).bitcast::<u32x16<S>>().min(last).store_array(cells),
        );
    }
}

impl Family for Savir2 {
    fn meaning(&self) -> &'static str {
        "successive values are not independent"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![NAME]
    }

    fn demand(&self) -> Demand {
        let words = self.reps * self.n * u64::from(self.t);
        Demand { words: Words::Exactly(words), memory: 32 * self.m + (1 << 20), seconds: words as f64 * 0.22e-9 }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        if !(2..=1 << 24).contains(&self.m) || self.t == 0 {
            return Ok(vec![Statistic::not_applicable(NAME, "m must be from 2 to 2^24, and t at least 1")]);
        }
        let classes = Classes::merged(self.chances().iter().map(|chance| chance * self.n as f64));
        let last = classes.first_cell_of_last();
        let classify =
            |words: &[u32], cells: &mut [u32]| dispatch!(simd => self.classify(simd, last as u32, words, cells));
        let sample = || count_samples(stream, (self.n, self.t as usize), last + 1, &classify).map(Ok);
        replicate(NAME, self.reps, &classes, sample)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reals::testing::{check_cells, check_verdicts};

    /// By hand: from 3, one draw gives thirds, two give (11, 5, 2) / 18, and three (85, 19, 4) / 108.
    #[test]
    fn chances_of_a_small_case() {
        for (t, known) in [(1, [36.0, 36.0, 36.0]), (2, [66.0, 30.0, 12.0]), (3, [85.0, 19.0, 4.0])] {
            let chances = Savir2 { reps: 1, n: 1, r: 0, m: 3, t }.chances();
            assert_eq!(chances.len(), 4);
            assert!(chances[1..].iter().zip(known).all(|(ours, known)| (ours * 108.0 - known).abs() < 1e-12));
        }
    }

    #[test]
    fn counts_like_the_definition() {
        for (r, m, t) in [(10, 1 << 14, 18), (0, 1000, 5)] {
            let test = Savir2 { reps: 1, n: 30_001, r, m, t };
            let classes = Classes::merged(test.chances().iter().map(|chance| chance * test.n as f64));
            check_cells(&test, test.n, &classes, |draw| {
                (0..t).fold(m as usize, |bound, _| 1 + (draw() * bound as f64) as usize)
            });
        }
    }

    #[test]
    fn tells_good_from_degenerate() {
        check_verdicts(&Savir2 { reps: 1, n: 50_000, r: 0, m: 10_000, t: 9 });
    }
}
