//! The Pólya-Aeppli law: the total size of a Poisson number of clumps, each of a geometric size.

use super::{binomial_ln_mass, discrete, ln_gamma};
use crate::PValue;

/// A term this far below the sum, as a logarithm, ends a series.
const NEGLIGIBLE: f64 = -40.0;

/// The [`discrete`] p-value of a count with this `mean`, whose events come in clumps: each event is followed by another
/// of its clump with the chance `sequel`, strictly between 0 and 1.
pub fn polya_aeppli(mean: f64, sequel: f64, count: u64) -> PValue {
    let ln_mass = |total| ln_mass(mean * (1.0 - sequel), sequel, total);
    // Only the tail away from the mean is summed; the other is what remains.
    let (at_most, at_least) = if count as f64 > mean {
        let beyond = ln_sum((count + 1..).map(ln_mass));
        (PValue::from_ln(beyond).complement(), PValue::from_ln(ln_add(beyond, ln_mass(count))))
    } else {
        let below = ln_sum((0..count).rev().map(ln_mass));
        (PValue::from_ln(ln_add(below, ln_mass(count))), PValue::from_ln(below).complement())
    };
    discrete(at_most, at_least)
}

/// ln P(X = total), summed over the number of clumps outwards from the likeliest.
fn ln_mass(mean_clumps: f64, sequel: f64, total: u64) -> f64 {
    if total == 0 {
        return -mean_clumps;
    }
    // The last event ends a clump, and so do `clumps - 1` of the others.
    let term = |clumps: u64| {
        let ln_poisson = clumps as f64 * mean_clumps.ln() - mean_clumps - ln_gamma(clumps as f64 + 1.0);
        ln_poisson + (-sequel).ln_1p() + binomial_ln_mass(total - 1, 1.0 - sequel, clumps - 1)
    };
    // The term for m + 1 clumps is odds (total − m) / (m (m + 1)) times that for m.
    let odds = mean_clumps * (1.0 - sequel) / sequel;
    let peak = 2.0 * odds * total as f64 / (1.0 + odds + ((1.0 + odds).powi(2) + 4.0 * odds * total as f64).sqrt());
    let peak = (peak.ceil() as u64).clamp(1, total);
    ln_add(ln_sum((peak..=total).map(term)), ln_sum((1..peak).rev().map(term)))
}

/// The logarithm of a sum, from the logarithms of terms that die away.
fn ln_sum(terms: impl Iterator<Item = f64>) -> f64 {
    let mut sum = f64::NEG_INFINITY;
    for term in terms {
        if term < sum + NEGLIGIBLE {
            break;
        }
        sum = ln_add(sum, term);
    }
    sum
}

fn ln_add(a: f64, b: f64) -> f64 {
    a.max(b) + (-(a - b).abs()).exp().ln_1p()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Panjer's recursion (1981) gives the masses of any compound Poisson law.
    fn panjer(mean: f64, sequel: f64, len: usize) -> Vec<f64> {
        let clumps = mean * (1.0 - sequel);
        let mut masses = vec![(-clumps).exp()];
        for total in 1..len {
            let term = |size: usize| size as f64 * (1.0 - sequel) * sequel.powi(size as i32 - 1) * masses[total - size];
            masses.push(clumps / total as f64 * (1..=total).map(term).sum::<f64>());
        }
        masses
    }

    #[test]
    fn both_tails_agree_with_panjers_recursion() {
        for (mean, sequel) in [(0.3, 0.5), (45.5, 0.25), (454.7, 0.25), (454.7, 1.0 / 32.0), (90.0, 1e-6)] {
            let masses = panjer(mean, sequel, 1500);
            for count in (0..3).chain((20..1200).step_by(37)).filter(|&count| masses[count] > 1e-250) {
                let (at_most, at_least): (f64, f64) = (masses[..=count].iter().sum(), masses[count..].iter().sum());
                let p = polya_aeppli(mean, sequel, count as u64);
                let expected = at_most.min(at_least).min(0.5);
                assert!((p.smaller_tail().value() / expected - 1.0).abs() < 1e-7, "{mean} {sequel} {count}: {p}");
                assert!(expected == 0.5 || (p < PValue::HALF) == (at_least < at_most));
            }
        }
    }

    /// Far out, one more event costs little more than the chance of a sequel.
    #[test]
    fn a_huge_count_has_a_finite_tail() {
        let per_event = polya_aeppli(1364.0, 0.25, 600_000_000).ln() / 6e8;
        assert!((per_event / 0.25f64.ln() - 1.0).abs() < 0.01, "{per_event}");
    }
}
