//! The law of a quadratic form in normal variables.

use super::chi_square;
use crate::PValue;

/// P(Σ wᵢXᵢ ≥ x) for independent chi-square variables Xᵢ, each with the same even number of `degrees`.
///
/// After division by the least weight, the sum is chi-square with 2J more degrees of freedom, where J is a sum of
/// geometric variables (Robbins and Pitman, 1949). Every term of that mixture is positive, so both tails keep their
/// precision down to about 1e-250.
///
/// # Panics
/// Unless the degrees are even, and the weights are positive and within a factor of 2 of each other.
pub fn weighted_chi_square(weights: &[f64], degrees: u64, x: f64) -> PValue {
    let least = weights.iter().copied().fold(f64::INFINITY, f64::min);
    assert!(degrees.is_multiple_of(2), "the degrees of freedom must be even");
    assert!(least > 0.0 && weights.iter().all(|&weight| weight <= 2.0 * least), "the weights must be alike");
    let mean = weights.iter().map(|weight| weight / least - 1.0).sum::<f64>() * degrees as f64 / 2.0;
    // Terms peak below J = x / 4 or near J's mean, and then fall geometrically.
    let terms = 80.0 + 4.0 * mean + (x / least / 2.0).min(1000.0);
    let mut masses = vec![0.0; terms as usize];
    masses[0] = 1.0;
    for stop in weights.iter().map(|weight| least / weight) {
        for _ in 0..degrees / 2 {
            let mut previous = 0.0;
            for mass in &mut masses {
                *mass = stop * *mass + (1.0 - stop) * previous;
                previous = *mass;
            }
        }
    }
    let (mut upper, mut lower) = (0.0, 0.0);
    for (extra, mass) in masses.into_iter().enumerate() {
        let p = chi_square((degrees * weights.len() as u64) as f64 + 2.0 * extra as f64, x / least);
        upper += mass * p.value();
        lower += mass * p.complement().value();
    }
    if upper < lower { PValue::new(upper) } else { PValue::new(lower).complement() }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With two degrees each the terms are exponential, with means 3 and 5, and the tail has a closed form.
    #[test]
    fn two_terms_follow_the_hypoexponential_law() {
        for x in [0.01f64, 1.0, 8.0, 50.0, 300.0, 2000.0] {
            let upper = (5.0 * (-x / 5.0).exp() - 3.0 * (-x / 3.0).exp()) / 2.0;
            let p = weighted_chi_square(&[1.5, 2.5], 2, x);
            assert!((p.value() / upper - 1.0).abs() < 1e-8, "{x}");
            assert!((p.complement().value() / (1.0 - upper) - 1.0).abs() < 1e-8, "{x}");
        }
    }
}
