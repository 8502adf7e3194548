//! The Poisson and binomial laws, and one p-value from the two tails of a count.

use statrs::function::factorial::ln_binomial;

use super::gamma;
use crate::PValue;

/// L'Ecuyer and Simard's p-value for a count x, from P(X ≤ x) and P(X ≥ x): near 0 when x is too large, near 1 when
/// it is too small. Only the median can get a p-value on the wrong side of 1/2, so the ends are never too common.
pub fn discrete(at_most: PValue, at_least: PValue) -> PValue {
    if at_least < at_most {
        at_least
    } else if at_most > PValue::HALF {
        PValue::HALF
    } else {
        at_most.complement()
    }
}

/// P(X ≥ count) for a Poisson variable.
pub fn poisson_at_least(mean: f64, count: u64) -> PValue {
    if count == 0 { PValue::ONE } else { gamma(count as f64, mean).complement() }
}

/// The [`discrete`] p-value of a Poisson count.
pub fn poisson(mean: f64, count: u64) -> PValue {
    discrete(poisson_at_least(mean, count + 1).complement(), poisson_at_least(mean, count))
}

/// ln P(X = count) for a binomial variable.
pub fn binomial_ln_mass(trials: u64, chance: f64, count: u64) -> f64 {
    ln_binomial(trials, count) + count as f64 * chance.ln() + (trials - count) as f64 * (-chance).ln_1p()
}

/// P(X = 0), …, P(X = trials) for a binomial variable.
pub fn binomial_masses(trials: u64, chance: f64) -> Vec<f64> {
    (0..=trials).map(|count| binomial_ln_mass(trials, chance, count).exp()).collect()
}
