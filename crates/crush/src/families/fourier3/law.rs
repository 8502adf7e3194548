//! The limit law of A² for many standard normal values whose mean has only half the variance that independence gives.
//!
//! For independent values, A² is a sum of chi-square terms with weights 1 / (j (j + 1)), one for each Legendre
//! polynomial (Anderson and Darling, 1952). Taking variance from the mean subtracts a matrix of rank one from the
//! covariance of those components, so the new weights are the roots of its secular equation. Smirnov's formula then gives
//! the tail.

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use rngcrush_core::PValue;
use rngcrush_math::laws;

/// The terms kept, an even number. The others are replaced by their mean.
const TERMS: usize = 100;

/// The weights, largest first, when the mean loses this share of its variance.
fn weights(loss: f64) -> Vec<f64> {
    let plain: Vec<f64> = (1..=TERMS + 2).map(|j| 1.0 / (j * (j + 1)) as f64).collect();
    let loadings = squared_loadings();
    let secular = |weight: f64| (0..TERMS).map(|j| loss * loadings[j] * plain[j] / (plain[j] - weight)).sum::<f64>();
    let moved = |j: usize| {
        let (mut low, mut high) = (plain[j + 2], plain[j]);
        for _ in 0..40 {
            let middle = (low + high) / 2.0;
            *(if secular(middle) < 1.0 { &mut low } else { &mut high }) = middle;
        }
        low
    };
    // The normal quantile is odd, so the terms of even degree stay as they are.
    let mut weights: Vec<_> = (0..TERMS).map(|j| if j % 2 == 0 { moved(j) } else { plain[j] }).collect();
    weights.sort_by(|a, b| b.total_cmp(a));
    weights
}

/// The squared correlation of a normal value z with each Legendre polynomial of 2 Φ(z) − 1, from degree 1.
fn squared_loadings() -> Vec<f64> {
    const STEP: f64 = 0.01;
    let mut means = vec![0.0; TERMS];
    for z in (-800..=800).map(|i| f64::from(i) * STEP) {
        let (x, mass) = (1.0 - 2.0 * laws::normal(z).value(), STEP * (-z * z / 2.0).exp() / TAU.sqrt());
        let (mut previous, mut legendre) = (1.0, x);
        for (degree, mean) in (1..).map(f64::from).zip(&mut means) {
            *mean += z * legendre * mass;
            (previous, legendre) =
                (legendre, ((2.0 * degree + 1.0) * x * legendre - degree * previous) / (degree + 1.0));
        }
    }
    (1..).zip(means).map(|(degree, mean)| f64::from(2 * degree + 1) * mean * mean).collect()
}

/// P(Σ weight × χ²₁ ≥ x), as an alternating sum of integrals between pairs of reciprocal weights.
fn smirnov(weights: &[f64], x: f64) -> PValue {
    const NODES: u32 = 64;
    let x = x - 1.0 / (TERMS + 1) as f64;
    if x <= 0.0 {
        return PValue::ONE;
    }
    let first = 1.0 / weights[0];
    let mut sum = 0.0;
    for (pair, sign) in weights.chunks(2).zip([1.0, -1.0].into_iter().cycle()) {
        let (low, high) = (1.0 / pair[0], 1.0 / pair[1]);
        // Chebyshev's nodes absorb the poles at both ends.
        for angle in (0..NODES).map(|node| PI * (f64::from(node) + 0.5) / f64::from(NODES)) {
            let u = low + (high - low) * (1.0 - angle.cos()) / 2.0;
            let determinant: f64 = weights.iter().map(|weight| (1.0 - u * weight).abs()).product();
            sum += sign * (-x * (u - first) / 2.0).exp() * (high - low) * angle.sin() / (2.0 * u * determinant.sqrt());
        }
    }
    PValue::from_ln((sum / f64::from(NODES)).ln() - x * first / 2.0)
}

/// P(A² ≥ `statistic`).
pub fn upper_tail(statistic: f64) -> PValue {
    static WEIGHTS: LazyLock<Vec<f64>> = LazyLock::new(|| weights(0.5));
    smirnov(&WEIGHTS, statistic)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Anderson and Darling's own points for 10% and 5%; and the first loading is 3 / π.
    #[test]
    fn with_no_loss_it_is_the_usual_law() {
        let weights = weights(0.0);
        assert!((smirnov(&weights, 1.933).value() - 0.10).abs() < 1e-4);
        assert!((smirnov(&weights, 2.492).value() - 0.05).abs() < 1e-4);
        assert!((squared_loadings()[0] - 3.0 / PI).abs() < 1e-9);
    }

    #[test]
    fn the_tail_falls_from_one_to_nothing() {
        let tails = [0.0, 0.05, 0.1, 1.0, 10.0, 1e3, 1e6].map(upper_tail);
        assert!(tails.is_sorted_by(|a, b| a > b), "{tails:?}");
        assert!(tails[1].value() > 1.0 - 1e-6 && tails[4].value() < 1e-8);
    }
}
