use fearless_simd::{f64x8, prelude::*};
use rngcrush_core::{ReadError, Statistic, Stream, Tails};
use rngcrush_math::{dispatch, laws};

use crate::family::parameters;
use crate::reals::groups::{fold_groups, store_reals, to_reals};
use crate::reals::large_sample::Sampler;
use crate::reals::laws::sum_law;
use crate::{Demand, Family, Words};

/// The sample mean test (L'Ecuyer and Simard, 2007).
///
/// The Anderson-Darling test compares `reps` sums of `n` numbers with their law: the exact one for `n` below 60, and
/// the normal one from there on, which holds only while `reps` is small beside n².
#[derive(Clone, Copy, Debug)]
pub struct SampleMean {
    /// Sums.
    pub reps: u64,
    /// Numbers in a sum.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
}
parameters!(SampleMean: reps, n, r);

const NAME: &str = "Anderson-Darling";
const NORMAL_FROM: u64 = 60;

impl SampleMean {
    fn transform(self, words: &[u32], values: &mut [f64]) {
        dispatch!(simd => fold_groups(simd, (words, self.n as usize), values, [f64x8::splat(simd, 0.0); 2],
            #[inline(always)] |sum, words| {
                let terms = to_reals(words << self.r);
                [sum[0] + terms[0], sum[1] + terms[1]]
            },
            store_reals,
        ));
        if self.n < NORMAL_FROM {
            sum_law(self.n as u32, values);
        } else {
            let n = self.n as f64;
            values.iter_mut().for_each(|sum| *sum = laws::normal((n / 2.0 - *sum) * (12.0 / n).sqrt()).value());
        }
    }
}

impl Family for SampleMean {
    fn meaning(&self) -> &'static str {
        "sums of successive values have the wrong law"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![NAME]
    }

    fn demand(&self) -> Demand {
        let words = self.reps * self.n;
        Demand { words: Words::Exactly(words), memory: Sampler::memory(self.reps), seconds: words as f64 * 0.31e-9 }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        if self.reps < 2 || !(2..=1 << 20).contains(&self.n) {
            return Ok(vec![Statistic::not_applicable(NAME, "reps must be at least 2, and n from 2 to 2^20")]);
        }
        let transform = |words: &[u32], values: &mut [f64]| self.transform(words, values);
        let fit = Sampler::new(self.reps, self.n as usize, 1, &transform).sample(stream)?;
        Ok(vec![Statistic::new(NAME, fit.a_squared, laws::anderson_darling(self.reps, fit.a_squared), Tails::Both)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::goodness::anderson_darling_value;
    use crate::reals::testing::{assert_value, check, check_verdicts};

    #[test]
    fn agrees_with_the_definition() {
        let triangular: fn(f64) -> f64 = |x| if x < 1.0 { x * x / 2.0 } else { 1.0 - (2.0 - x) * (2.0 - x) / 2.0 };
        let normal: fn(f64) -> f64 = |x| 1.0 - laws::normal((x - 37.5) / 2.5).value();
        for (reps, n, r, law) in [(270_001, 2, 0, triangular), (1000, 75, 3, normal)] {
            let plain = |draw: &mut dyn FnMut() -> f64| {
                anderson_darling_value(&mut (0..reps).map(|_| law((0..n).map(|_| draw()).sum())).collect::<Vec<_>>())
            };
            check(&SampleMean { reps, n, r }, plain, |ours, &value| assert_value(&ours[0], value));
        }
    }

    #[test]
    fn tells_good_from_degenerate() {
        check_verdicts(&SampleMean { reps: 50_000, n: 30, r: 0 });
    }
}
