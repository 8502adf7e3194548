//! FindBias: an affine map that takes the numbers near 0, sought on some of them and judged on the others.
//!
//! Congruential and multiply-with-carry generators have one, whatever their constants. However the search went, the
//! other numbers are independent of it, so their distances from 0 are uniform and their sum has the Irwin-Hall law.

use dashu_int::UBig;
use rngcrush_core::PValue;
use rngcrush_math::laws::{ln_gamma, normal};

use super::lattice::{self, Fraction, ONE, RANK, number};
use super::measure::Measured;
use super::{Distinguisher, Rule};
use crate::nist::value::Value;

/// Four numbers to search on, and two to judge.
pub(super) const LEAST_NUMBERS: usize = 6;

/// Tests `count` numbers below `modulus`. `limbs(i)` gives those of number `i`, lowest first. Blocks of a string
/// of bits have a `stride`.
pub(super) fn find_bias<L: ExactSizeIterator<Item = u64>>(
    (count, limbs): (usize, impl Fn(usize) -> L),
    modulus: &UBig,
    stride: Option<usize>,
    rule: &Rule,
) -> Measured {
    let (searched, size) = (RANK.min(2 * count / 3), limbs(0).len());
    let numbers: Vec<_> = (0..searched).map(|i| number(&limbs(i).collect::<Vec<_>>())).collect();
    let multiplier = lattice::multiplier(&numbers, modulus);
    let slope = Fraction::new(&multiplier, modulus, size);
    let centre = centre((0..searched).map(|i| slope.times(limbs(i))).collect());
    let offset = ((modulus * centre.wrapping_neg() + (1u128 << 127)) >> 128) % modulus;

    let shift = Fraction::new(&offset, modulus, 1).times([1]);
    let distance = |i| (slope.times(limbs(i)).wrapping_add(shift) as i128).unsigned_abs();
    let (high, low) = (searched..count)
        .map(distance)
        .fold((0, 0), |(high, low), distance| (high + (distance >> 64), low + u128::from(distance as u64)));
    let (judged, sum) = (count - searched, 2.0 * (high as f64 * ONE.sqrt() + low as f64) / ONE);
    // The images lie on a grid. Moving each within its cell would make them uniform, and add no more than this.
    let grid = lattice::order(&multiplier, modulus).to_f64().value().recip() + 128.0 / ONE;
    let value = Value::new(sum, irwin_hall(judged, sum + judged as f64 * grid), None, || PValue::ZERO);
    let found = || Distinguisher::Bias {
        modulus: format!("{modulus:#x}"),
        blocks: stride.map(|stride| (64 * size, stride)),
        multiplier: format!("{multiplier:#x}"),
        offset: format!("{offset:#x}"),
        searched,
        confirmed: judged,
        mean_distance: sum / (2 * judged) as f64,
    };
    Measured::new("result", value).explained(rule, || Some(found()))
}

/// The mean of points on a circle, cut where that leaves them the least variance.
fn centre(points: Vec<u128>) -> u128 {
    let count = points.len() as f64;
    let from = |&start: &u128| {
        let arcs = || points.iter().map(|point| point.wrapping_sub(start) as f64);
        let mean = arcs().sum::<f64>() / count;
        (arcs().map(|arc| (arc - mean).powi(2)).sum::<f64>(), start.wrapping_add(mean as u128))
    };
    points.iter().map(from).min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are points").1
}

/// P(the sum of `count` uniform variables ≤ `sum`). Above 36 it is the normal law's, whose far tail is the heavier.
fn irwin_hall(count: usize, sum: f64) -> PValue {
    let n = count as f64;
    if count > 36 {
        return normal((n / 2.0 - sum) / (n / 12.0).sqrt());
    }
    if sum > n / 2.0 {
        return irwin_hall(count, (n - sum).max(0.0)).complement();
    }
    // The alternating series, in units of its first term.
    let (mut series, mut binomial) = (1.0, 1.0);
    for k in (1..sum.ceil() as u32).map(f64::from) {
        binomial *= -(n + 1.0 - k) / k;
        series += binomial * (1.0 - k / sum).powi(count as i32);
    }
    PValue::from_ln(n * sum.ln() - ln_gamma(n + 1.0) + series.ln())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Up to a whole sum the law counts permutations by their ascents: the Eulerian numbers 1, 26, 66, 26, 1.
    #[test]
    fn irwin_hall_has_its_exact_values() {
        for (sum, permutations) in [(0.0, 0.0), (1.0, 1.0), (2.0, 27.0), (3.0, 93.0), (4.0, 119.0), (6.0, 120.0)] {
            assert!((irwin_hall(5, sum).value() - permutations / 120.0).abs() < 1e-12);
        }
        assert!((irwin_hall(36, 18.0).value() - 0.5).abs() < 1e-9);
    }

    #[test]
    fn the_centre_may_lie_across_zero() {
        assert_eq!(centre(vec![u128::MAX - 9, 2, 14]), 2);
    }
}
