use fearless_simd::{f64x8, prelude::*};
use rngcrush_core::{ReadError, Statistic, Stream};
use rngcrush_math::dispatch;

use crate::family::parameters;
use crate::reals::groups::{fold_groups, store_reals, to_reals};
use crate::reals::large_sample::{Sampler, two_level};
use crate::reals::laws::product_law;
use crate::{Demand, Family, Words};

/// The sample product test (L'Ecuyer and Simard, 2007).
///
/// The Anderson-Darling test compares `n` products of `t` numbers with their exact law: minus the logarithm of one is
/// a gamma variable. Over several replications the p-values are tested again in the same way.
#[derive(Clone, Copy, Debug)]
pub struct SampleProd {
    /// Replications.
    pub reps: u64,
    /// Products.
    pub n: u64,
    /// Leading bits dropped from each word.
    pub r: u32,
    /// Factors in a product.
    pub t: u32,
}
parameters!(SampleProd: reps, n, r, t);

const NAME: &str = "Anderson-Darling";

impl SampleProd {
    fn transform(self, words: &[u32], values: &mut [f64]) {
        dispatch!(simd => fold_groups(simd, (words, self.t as usize), values, [f64x8::splat(simd, 1.0); 2],
            #[inline(always)] |product, words| {
                let factors = to_reals(words << self.r);
                [product[0] * factors[0], product[1] * factors[1]]
            },
            store_reals,
        ));
        product_law(self.t, values);
    }
}

impl Family for SampleProd {
    fn meaning(&self) -> &'static str {
        "products of successive values have the wrong law"
    }

    fn statistics(&self) -> Vec<&'static str> {
        vec![NAME]
    }

    fn demand(&self) -> Demand {
        let products = self.reps * self.n;
        let words = products * u64::from(self.t);
        let seconds = words as f64 * 0.22e-9 + products as f64 * 1.5e-9;
        Demand { words: Words::Exactly(words), memory: Sampler::memory(self.n), seconds }
    }

    fn run(&self, stream: &mut Stream) -> Result<Vec<Statistic>, ReadError> {
        if self.n < 2 || !(1..=100).contains(&self.t) {
            return Ok(vec![Statistic::not_applicable(NAME, "n must be at least 2, and t from 1 to 100")]);
        }
        let transform = |words: &[u32], values: &mut [f64]| self.transform(words, values);
        let sampler = Sampler::new(self.n, self.t as usize, 1, &transform);
        let a_squared = (0..self.reps).map(|_| Ok(sampler.sample(stream)?.a_squared));
        Ok(vec![two_level(NAME, self.n, &a_squared.collect::<Result<Vec<_>, _>>()?)])
    }
}

#[cfg(test)]
mod tests {
    use rngcrush_math::laws::gamma;

    use super::*;
    use crate::goodness::anderson_darling;
    use crate::reals::testing::{assert_value, check, check_verdicts};

    #[test]
    fn agrees_with_the_definition() {
        for (n, r, t) in [(270_001, 0, 8), (1003, 2, 30)] {
            let plain = |draw: &mut dyn FnMut() -> f64| {
                let mut sample = || gamma(t.into(), -(0..t).map(|_| draw()).product::<f64>().max(1e-300).ln()).value();
                anderson_darling("", &mut (0..n).map(|_| sample()).collect::<Vec<_>>()).p.unwrap().value()
            };
            check(&SampleProd { reps: 1, n, r, t }, plain, |ours, &value| assert_value(&ours[0], value));
        }
    }

    #[test]
    fn tells_good_from_degenerate() {
        check_verdicts(&SampleProd { reps: 1, n: 300_000, r: 0, t: 8 });
    }
}
