use fearless_simd::{Simd, i32x16, prelude::*};
use rngcrush_core::{ReadError, Statistic, Stream};
use rngcrush_math::{dispatch, laws};

use crate::family::parameters;
use crate::goodness::Classes;
use crate::reals::flags::{Interval, load};
use crate::reals::{count_samples, replicate};
use crate::{Demand, Family, Words};

/// The weight distribution test (Matsumoto and Kurita, 1994).
///
/// Takes `n` groups of `k` numbers, and counts in each those that lie in [α, β). A chi-square test compares these
/// weights with the binomial law, in classes that expect at least ten groups.
#[derive(Clone, Copy, Debug)]
pub struct WeightDistrib {
    /// Replications.
    pub reps: u64,
    /// Groups.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Numbers in a group.
    pub k: u32,
    /// The start of the interval.
    pub alpha: f64,
    /// Its end.
    pub beta: f64,
}
parameters!(WeightDistrib: reps, n, r, k, alpha, beta);

const NAME: &str = "chi-square";

impl WeightDistrib {
    fn classes(&self) -> Classes {
        let masses = laws::binomial_masses(self.k.into(), self.beta - self.alpha);
        Classes::merged(masses.iter().map(|mass| mass * self.n as f64))
    }
}

#[inline(always)]
fn weight<S: Simd>(simd: S, interval: Interval, group: &[u32]) -> u32 {
    let (blocks, rest) = group.as_chunks::<64>();
    let mut negated = i32x16::splat(simd, 0);
    for block in blocks {
        let mut hits = i32x16::splat(simd, 0);
        for at in [0, 16, 32, 48] {
            hits += interval.hits(load(simd, block, at)).to_vector();
        }
        negated += hits;
    }
    negated.reduce_sum().unsigned_abs() + rest.iter().map(|&word| u32::from(interval.holds(word))).sum::<u32>()
}

impl Family for WeightDistrib {
    fn meaning(&self) -> &'static str {
        "small values come in clumps, or too evenly"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![NAME]
    }

    fn demand(&self) -> Demand {
        let words = self.reps * self.n * u64::from(self.k);
        Demand { words: Words::Exactly(words), memory: 1 << 20, seconds: words as f64 * 0.15e-9 }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let k = self.k as usize;
        let Some(interval) = Interval::new(self.r, self.alpha, self.beta) else {
            return Ok(vec![Statistic::not_applicable(NAME, Interval::NEED)]);
        };
        let classify = |words: &[u32], cells: &mut [u32]| {
            dispatch!(simd => for (group, cell) in words.chunks_exact(k).zip(cells) {
                *cell = weight(simd, interval, group);
            });
        };
        replicate(NAME, self.reps, &self.classes(), || count_samples(stream, (self.n, k), k + 1, &classify).map(Ok))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reals::testing::{check_cells, check_verdicts};

    #[test]
    fn counts_like_the_definition() {
        for (r, k, alpha, beta) in [(28, 256, 0.0, 0.25), (0, 77, 0.3, 1.0), (5, 9, 0.25, 0.5)] {
            let test = WeightDistrib { reps: 1, n: 2500, r, k, alpha, beta };
            check_cells(&test, test.n, &test.classes(), |draw| {
                (0..k).filter(|_| (alpha..beta).contains(&draw())).count()
            });
        }
    }

    #[test]
    fn tells_good_from_degenerate() {
        check_verdicts(&WeightDistrib { reps: 1, n: 5000, r: 0, k: 256, alpha: 0.0, beta: 0.125 });
    }
}
