//! The tests of the walk that steps up at a one and down at a zero.

use std::f64::consts::SQRT_2;

use rngcrush_core::PValue;
use rngcrush_math::bits::{Excursions, walk_extremes};
use rngcrush_math::laws::{bounds, chi_square};

use super::value::{Value, both_normal_tails, larger, likelihood_ratio, pearson, times};

/// The excursion tests need this many cycles. The standard's other limit, 0.005 √n, is lower at every length we take.
pub(crate) const LEAST_CYCLES: u64 = 500;
pub(crate) const TOO_FEW_CYCLES: &str = "needs a walk with 500 cycles";

/// The states within `reach` of zero, but for zero itself.
pub(crate) fn states(reach: i64) -> impl Iterator<Item = i64> {
    (-reach..=reach).filter(|&state| state != 0)
}

/// Section 2.13: how far the walk strays from its start, and, taken backwards, from its end.
pub(crate) fn cumulative_sums(bits: &[u64], length: usize) -> [Value; 2] {
    let walk = walk_extremes(bits, length);
    [0, walk.end].map(|origin| {
        let distance = (walk.max - origin).max(origin - walk.min);
        let p = PValue::new(chance_of_straying(length as i64, distance));
        Value::new(distance as f64, p, None, || bounds::walk(length as f64, distance as f64))
    })
}

/// The reflection series for Brownian motion, cut off where sts 2.1.2 cuts it.
fn chance_of_straying(steps: i64, distance: i64) -> f64 {
    let unit = distance as f64 / (steps as f64).sqrt();
    let beyond = |multiple: i64| libm::erfc(multiple as f64 * unit / SQRT_2) / 2.0;
    // The normal mass from one less to one more than a multiple of the distance, which is not 0.
    let mass = |multiple: i64| beyond(multiple.abs() - 1) - beyond(multiple.abs() + 1);
    let (ratio, vanishing) = (steps / distance, (10.0 / unit) as i64 + 1);
    let terms = |first: i64| first.max(-vanishing)..=((ratio - 1) / 4).min(vanishing);
    let even: f64 = terms((1 - ratio) / 4).filter(|&k| k != 0).map(|k| mass(4 * k)).sum();
    let odd: f64 = terms((-3 - ratio) / 4).map(|k| mass(4 * k + 2)).sum();
    2.0 * beyond(1) + odd - even
}

/// Section 2.14: how many cycles visit a state never, once, and so on.
pub(crate) fn excursions(walk: &Excursions, length: usize, state: i64) -> Value {
    let escape = 0.5 / state.abs() as f64;
    let at_least = |visits: usize| if visits == 0 { 1.0 } else { escape * (1.0 - escape).powi(visits as i32 - 1) };
    let chances =
        [0, 1, 2, 3, 4, 5].map(|visits| at_least(visits) - if visits < 5 { at_least(visits + 1) } else { 0.0 });
    let counts = walk.cycles_by_visits(state);
    let statistic = pearson(&counts, &chances);
    Value::new(statistic, chi_square(5.0, statistic), None, || {
        // The last cycle may be cut short, so one is left out, from the class that suits the source best. The number
        // of cycles is not fixed in advance, so each possible number has its share of the chance.
        let without = |class: usize| {
            let mut counts = counts;
            counts[class] = counts[class].saturating_sub(1);
            bounds::multinomial(&counts, &chances)
        };
        times((0..6).map(without).fold(PValue::ZERO, larger), length as f64 / 2.0)
    })
    .tempered(|| likelihood_ratio(&counts, &chances))
}

/// Section 2.15: the visits to a state, less the number of cycles, are normal.
pub(crate) fn excursions_variant(walk: &Excursions, state: i64) -> Value {
    let (cycles, visits, distance) = (walk.cycles() as f64, walk.visits(state) as f64, state.abs() as f64);
    let p = both_normal_tails((visits - cycles) / (cycles * (4.0 * distance - 2.0)).sqrt());
    // Weigh the steps from 0 and from the state by 1, and those from between by 2. But for where the walk ends, they
    // sum to the difference in visits (Tanaka's formula).
    let between: u64 = (1..state.abs()).map(|level| walk.visits(level * state.signum())).sum();
    let (sum, variance) =
        (((visits - cycles).abs() - 2.0 * distance - 1.0).max(0.0), cycles + visits + 4.0 * between as f64);
    Value::new(visits, p, None, || bounds::martingales(&[(sum, variance)]))
        .tempered(|| both_normal_tails((visits - cycles) / variance.sqrt()))
}
