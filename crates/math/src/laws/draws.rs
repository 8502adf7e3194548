//! Exact tails of the number of successes in draws with and without replacement.

use statrs::function::factorial::ln_binomial;

use super::binomial_ln_mass;
use crate::PValue;

/// P(X ≥ count) for a binomial variable.
pub fn binomial_at_least(trials: u64, chance: f64, count: u64) -> PValue {
    at_least((0, trials), trials as f64 * chance, count, |k| binomial_ln_mass(trials, chance, k))
}

/// Fisher's exact test: the chance that the first of two samples has as many of their hits, if both come from one law.
/// Each sample is its hits and its size.
pub fn more_hits_than((hits, size): (u64, u64), (other_hits, other_size): (u64, u64)) -> PValue {
    let (all_hits, all) = (hits + other_hits, size + other_size);
    let ln_mass = |k| ln_binomial(size, k) + ln_binomial(other_size, all_hits - k) - ln_binomial(all, all_hits);
    let support = (all_hits.saturating_sub(other_size), all_hits.min(size));
    at_least(support, all_hits as f64 * size as f64 / all as f64, hits, ln_mass)
}

/// Sums the tail that leads away from the mean, where the masses fall.
fn at_least((least, most): (u64, u64), mean: f64, count: u64, ln_mass: impl Fn(u64) -> f64) -> PValue {
    let sum = |start: u64, counts: &mut dyn Iterator<Item = u64>| {
        let first = ln_mass(start);
        let ratios = counts.map(|k| (ln_mass(k) - first).exp()).take_while(|&ratio| ratio > 1e-18);
        PValue::from_ln(first + ratios.sum::<f64>().ln())
    };
    match count {
        _ if count <= least => PValue::ONE,
        _ if count > most => PValue::ZERO,
        _ if count as f64 > mean => sum(count, &mut (count..=most)),
        _ => sum(count - 1, &mut (least..count).rev()).complement(),
    }
}

/// Expected values are SciPy's `binom.sf` and `hypergeom.sf`.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tails_agree_with_scipy() {
        let cases = [
            (binomial_at_least(100, 0.01, 1), 6.3396765873e-01),
            (binomial_at_least(100, 0.01, 5), 3.4323215878e-03),
            (binomial_at_least(100, 0.01, 100), 1.0000000000e-200),
            (binomial_at_least(100000, 0.01, 990), 6.2895674941e-01),
            (binomial_at_least(100000, 0.01, 1300), 4.3547714874e-20),
            (more_hits_than((6, 100), (1, 100)), 5.9202690532e-02),
            (more_hits_than((10, 10), (3, 268)), 4.4339957877e-16),
            (more_hits_than((40, 100), (210, 400)), 9.9070578183e-01),
            (more_hits_than((11000, 100000), (40000, 400000)), 9.9798147931e-21),
        ];
        for (p, expected) in cases {
            assert!((p.value() / expected - 1.0).abs() < 1e-8, "{p} is not {expected}");
        }
        assert_eq!(binomial_at_least(5, 0.5, 0), PValue::ONE);
        assert_eq!(binomial_at_least(5, 0.5, 6), PValue::ZERO);
        assert_eq!(more_hits_than((0, 0), (0, 0)), PValue::ONE);
    }
}
