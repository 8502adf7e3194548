//! Upper bounds on p-values that hold at every sample size, where the limit laws hold only near their middle.

use std::f64::consts::LN_2;

use super::gamma;
use crate::PValue;

/// Bounds the chance that a sum of `steps` fair signs ever strays `distance` from zero (Azuma, Hoeffding).
pub fn walk(steps: f64, distance: f64) -> PValue {
    PValue::from_ln(LN_2 - distance * distance / (2.0 * steps))
}

/// Chernoff's bound for a chi-square variable. It holds too for a sum of squared, standardised sums of fair signs.
pub fn chi_square(degrees: f64, x: f64) -> PValue {
    if x <= degrees { PValue::ONE } else { PValue::from_ln((degrees - x + degrees * (x / degrees).ln()) / 2.0) }
}

/// Bounds the chance of multinomial counts as far from their expectation, in relative entropy (Agrawal, 2020).
pub fn multinomial(counts: &[u64], chances: &[f64]) -> PValue {
    chi_square(2.0 * (counts.len() - 1) as f64, 2.0 * relative_entropy(counts, chances))
}

/// That of the counts' shares to their chances, times their total.
pub fn relative_entropy(counts: &[u64], chances: &[f64]) -> f64 {
    let total = counts.iter().sum::<u64>() as f64;
    counts.iter().zip(chances).map(|(&count, chance)| deviance(count, total * chance)).sum()
}

/// Bounds the chance of counts as far from `mean`, if they are independent and each is a sum of independent
/// indicators. By Chernoff, each deviance is then no larger in law than ln 2 plus an exponential variable.
pub fn rare_events(counts: &[u64], mean: f64) -> PValue {
    gamma(counts.len() as f64, counts.iter().map(|&count| deviance(count, mean) - LN_2).sum())
}

/// Bounds the chance of sums as large, where each fair sign of a string goes, with a weight, to one sum, and earlier
/// signs alone choose the weight and the sum. A sum comes with its variance: the total of its squared weights.
///
/// exp(t sum - t² variance / 2) is a supermartingale for every t. This averages it over a normal t for each sum (de la
/// Peña, Klass and Lai), and tries several spreads of t.
pub fn martingales(sums_and_variances: &[(f64, f64)]) -> PValue {
    const SPREADS: i32 = 16;
    let count = sums_and_variances.len() as f64;
    let mean_variance = sums_and_variances.iter().map(|(_, variance)| variance).sum::<f64>() / count;
    let ln_evidence = |spread: f64| {
        let gain: f64 = sums_and_variances.iter().map(|(sum, variance)| sum * sum / (spread.recip() + variance)).sum();
        // The logarithm of the mean stands in for the mean of the logarithms, which is no larger.
        (gain - count * (spread * mean_variance).ln_1p()) / 2.0
    };
    let best = (0..SPREADS).map(|step| ln_evidence(0.25f64.powi(step))).fold(0.0, f64::max);
    PValue::from_ln(f64::from(SPREADS).ln() - best)
}

/// How far a count is from its mean, as the exponent of a Poisson tail. Twice this is about its squared z-score.
pub fn deviance(count: u64, mean: f64) -> f64 {
    let count = count as f64;
    if count == 0.0 { mean } else { count * (count / mean).ln() - count + mean }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bits::{count_ones, walk_extremes, window};
    use crate::laws::binomial_masses;

    /// No bound is met more often than it says, and the smallest is below `reaches`.
    fn assert_valid(mut bounds_and_chances: Vec<(f64, f64)>, reaches: f64) {
        bounds_and_chances.sort_by(|a, b| a.0.total_cmp(&b.0));
        assert!(bounds_and_chances[0].0 < reaches, "{:?}", bounds_and_chances[0]);
        let mut total = 0.0;
        for (bound, chance) in bounds_and_chances {
            total += chance;
            assert!(total <= bound * (1.0 + 1e-9), "{total} > {bound}");
        }
    }

    fn on_every_string(bound: impl Fn(&[u64]) -> PValue) -> Vec<(f64, f64)> {
        (0..1u64 << 18).map(|string| (bound(&[string << 46]).value(), 0.5f64.powi(18))).collect()
    }

    #[test]
    fn bounds_on_signs_hold_on_every_string_of_18_bits() {
        let furthest = |bits: &[u64]| walk_extremes(bits, 18).max.max(-walk_extremes(bits, 18).min) as f64;
        assert_valid(on_every_string(|bits| walk(18.0, furthest(bits))), 1e-3);
        let square = |bits: &[u64], start| (2.0 * count_ones(bits, start..start + 9) as f64 - 9.0).powi(2) / 9.0;
        assert_valid(on_every_string(|bits| chi_square(2.0, square(bits, 0) + square(bits, 9))), 1e-2);
        let by_last_bit = |bits: &[u64]| {
            let mut sums = [(0.0, 0.0); 2];
            for pair in (0..17).map(|start| window(bits, start) >> 62) {
                let (sum, variance) = &mut sums[pair as usize >> 1];
                (*sum, *variance) = (*sum + 2.0 * (pair & 1) as f64 - 1.0, *variance + 1.0);
            }
            martingales(&sums)
        };
        assert_valid(on_every_string(by_last_bit), 0.1);
    }

    #[test]
    fn bounds_on_counts_hold_under_the_exact_laws() {
        let (mut three_classes, mut two_counts) = (Vec::new(), Vec::new());
        for (first, chance) in (0..).zip(binomial_masses(100, 0.02)) {
            for (second, given) in (0..).zip(binomial_masses(100 - first, 0.5)) {
                let bound = multinomial(&[first, second, 100 - first - second], &[0.02, 0.49, 0.49]);
                three_classes.push((bound.value(), chance * given));
            }
            for (second, other) in (0..).zip(binomial_masses(100, 0.02)) {
                two_counts.push((rare_events(&[first, second], 2.0).value(), chance * other));
            }
        }
        assert_valid(three_classes, 1e-100);
        assert_valid(two_counts, 1e-100);
    }
}
