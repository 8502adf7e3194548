use fearless_simd::{prelude::*, u32x16};
use rngcrush_core::{ReadError, Statistic, Stream};
use rngcrush_math::dispatch;

use crate::family::parameters;
use crate::goodness::{MIN_EXPECTED, chi_square_sum, pearson};
use crate::reals::groups::{fold_groups, store_reals, to_reals};
use crate::reals::large_sample::{Sampler, two_level};
use crate::reals::laws::maximum_law;
use crate::{Demand, Family, Words};

/// The maximum-of-t test (Knuth, The Art of Computer Programming, 3.3.2 H).
///
/// The largest of `t` numbers, raised to the power `t`, is uniform. `n` such values go to a chi-square test on `d`
/// equal cells, which must expect ten each, and to the Anderson-Darling test. Over several replications the
/// chi-squares are summed, and the Anderson-Darling p-values are tested again in the same way.
#[derive(Clone, Copy, Debug)]
pub struct MaxOft {
    /// Replications.
    pub reps: u64,
    /// Groups.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Cells.
    pub d: u64,
    /// Numbers in a group.
    pub t: u32,
}
parameters!(MaxOft: reps, n, r, d, t);

const NAMES: [&str; 2] = ["chi-square", "Anderson-Darling"];

impl MaxOft {
    fn transform(self, words: &[u32], values: &mut [f64]) {
        dispatch!(simd => fold_groups(simd, (words, self.t as usize), values, u32x16::splat(simd, 0),
            #[inline(always)] |largest, words| largest.max(words << self.r),
            #[inline(always)] |largest, values| store_reals(to_reals(largest), values),
        ));
        maximum_law(self.t, self.d as f64, values);
    }
}

impl Family for MaxOft {
    fn meaning(&self) -> &'static str {
        "the largest of a few successive values has the wrong law"
    }

    fn statistics(&self) -> Vec<&'static str> {
        NAMES.to_vec()
    }

    fn demand(&self) -> Demand {
        let groups = self.reps * self.n;
        let words = groups * u64::from(self.t);
        let seconds = words as f64 * 0.15e-9 + groups as f64 * 1.5e-9;
        Demand { words: Words::Exactly(words), memory: Sampler::memory(self.n), seconds }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        let expected = self.n as f64 / self.d as f64;
        if self.t < 2 || !(2..=Sampler::MAX_CELLS).contains(&self.d) || expected < MIN_EXPECTED {
            let need = "t must be at least 2, and d from 2 to n / 10 and at most 2^22";
            return Ok(NAMES.map(|name| Statistic::not_applicable(name, need)).to_vec());
        }
        let transform = |words: &[u32], values: &mut [f64]| self.transform(words, values);
        let sampler = Sampler::new(self.n, self.t as usize, self.d as u32, &transform);
        let (mut chi_squares, mut a_squared, mut counts) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..self.reps {
            let fit = sampler.sample(stream)?;
            chi_squares.push(pearson(fit.cells.iter().map(|&count| (count, expected))));
            a_squared.push(fit.a_squared);
            counts = fit.cells;
        }
        let chi_square = chi_square_sum(NAMES[0], &chi_squares, self.d - 1).with_counts(counts);
        Ok(vec![chi_square, two_level(NAMES[1], self.n, &a_squared)])
    }
}

#[cfg(test)]
mod tests {
    use rngcrush_math::laws::anderson_darling;

    use super::*;
    use crate::goodness::anderson_darling_value;
    use crate::reals::testing::{assert_value, check, check_verdicts};

    #[test]
    fn agrees_with_the_definition() {
        for (n, r, d, t) in [(270_001, 0, 10_000, 6), (1003, 4, 64, 32), (500, 0, 7, 3)] {
            let plain = |draw: &mut dyn FnMut() -> f64| {
                let mut sample = || (0..t).map(|_| draw()).fold(0.0, f64::max).powf(t.into());
                let (mut values, mut cells): (Vec<f64>, _) = ((0..n).map(|_| sample()).collect(), vec![0; d as usize]);
                values.iter().for_each(|u| cells[(u * d as f64) as usize] += 1);
                (cells, anderson_darling_value(&mut values))
            };
            check(&MaxOft { reps: 1, n, r, d, t }, plain, |ours, (cells, a_squared)| {
                assert_eq!(&ours[0].counts, cells);
                assert_value(&ours[1], anderson_darling(n, *a_squared).value());
            });
        }
    }

    #[test]
    fn tells_good_from_degenerate() {
        check_verdicts(&MaxOft { reps: 2, n: 300_000, r: 0, d: 1000, t: 5 });
    }
}
