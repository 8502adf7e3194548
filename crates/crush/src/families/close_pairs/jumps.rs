//! From the arrival times of close pairs to statistics.

use rngcrush_core::{PValue, Statistic, Tails};
use rngcrush_math::laws;

use crate::goodness::{UNIFORM_MARGIN, anderson_darling, poisson};

pub const NAMES: [&str; 6] = ["NP", "mNP", "mNP1", "mNP2", "NJumps", "mNP2S"];

/// The statistics of [`NAMES`], from each replication's sorted times. A replication with fewer than `m` gave up.
pub fn statistics(arrivals: &[Vec<f64>], m: usize) -> [Statistic; 6] {
    let [first_name, each_name, all_name, places_name, count_name, spacings_name] = NAMES;
    let firsts = arrivals.iter().map(|times| times.first().copied().unwrap_or(f64::INFINITY));
    let first = match firsts.collect::<Vec<_>>()[..] {
        [time] => Statistic::new(first_name, time, PValue::from_ln(-time), Tails::Both),
        ref times => anderson_darling(first_name, &mut times.iter().copied().map(uniform).collect::<Vec<_>>()),
    };

    let [each, all] = if arrivals.iter().any(|times| times.len() < m) {
        [each_name, all_name].map(|name| Statistic::failed(name, format!("the {m} closest pairs are too far apart")))
    } else {
        let mut gaps: Vec<_> = arrivals.iter().flat_map(|times| differences(&times[..m]).map(uniform)).collect();
        let mut tests: Vec<_> = gaps.chunks_mut(m).map(|gaps| anderson_darling(each_name, gaps)).collect();
        let mut p_values: Vec<_> = tests.iter().filter_map(|test| test.p).map(PValue::value).collect();
        let each = if tests.len() == 1 { tests.remove(0) } else { anderson_darling(each_name, &mut p_values) };
        [each, anderson_darling(all_name, &mut gaps)]
    };

    let end = m as f64;
    let mut places: Vec<_> = arrivals.iter().flatten().filter(|&&time| time <= end).map(|time| time / end).collect();
    places.sort_unstable_by(f64::total_cmp);
    let count = poisson(count_name, places.len() as u64, end * arrivals.len() as f64);
    let [places, spacings] = if places.is_empty() {
        [places_name, spacings_name].map(|name| Statistic::failed(name, "no pair is close"))
    } else {
        let spacings = anderson_darling(spacings_name, &mut durbin_transform(&places));
        [anderson_darling(places_name, &mut places), spacings]
    };
    [first, each, all, places, count, spacings]
}

/// An exponential value as a uniform one.
fn uniform(gap: f64) -> f64 {
    1.0 - (-gap).exp()
}

/// Each value less the one before, the first less zero.
fn differences(values: &[f64]) -> impl Iterator<Item = f64> {
    values.iter().scan(0.0, |last, &value| Some(value - std::mem::replace(last, value)))
}

/// Turns the sorted spacings of a sorted uniform sample into another such sample.
fn durbin_transform(sample: &[f64]) -> Vec<f64> {
    let mut spacings: Vec<_> = differences(&[sample, &[1.0]].concat()).collect();
    spacings.sort_unstable_by(f64::total_cmp);
    let steps = differences(&spacings).zip((2..=spacings.len()).rev());
    let sums = steps.scan(0.0, |sum, (step, longer)| {
        *sum += step * longer as f64;
        Some(*sum)
    });
    sums.collect()
}

/// P(A² ≥ `statistic`) when a Poisson number of the smallest values, `ties` on average, are rounded down to zero.
///
/// The i-th smallest adds (2i − 1) / size times the fall in its logarithm, for which the mean fall stands in.
pub fn tail_with_ties(size: u64, statistic: f64, ties: f64) -> PValue {
    const EULER: f64 = 0.577_215_664_901_532_9;
    let (mut ln_chance, mut added, mut digamma) = (-ties, 0.0, -EULER);
    let (mut upper, mut lower) = (0.0, 0.0);
    for next in (1..=size).map(|count| count as f64) {
        let tail = laws::anderson_darling(size, statistic - added);
        upper += (ln_chance + tail.ln()).exp();
        lower += (ln_chance + tail.complement().ln()).exp();
        added += (2.0 * next - 1.0) / size as f64 * (digamma - (size as f64 * UNIFORM_MARGIN).ln());
        ln_chance += (ties / next).ln();
        digamma += 1.0 / next;
    }
    if upper < lower { PValue::new(upper) } else { PValue::new(lower).complement() }
}

/// P(A² ≥ `statistic`) for the p-values of `reps` replications, each with this mean number of `ties`.
///
/// Ties lower those p-values, which stretches all but the smallest A². The two constants are fitted, to 150,000
/// simulations of Crush's test 18: 10 replications of 30 gaps, with 0.07 ties.
pub fn second_level_with_ties(reps: u64, statistic: f64, ties: f64) -> PValue {
    const PIVOT: f64 = 0.28;
    const STRETCH_A_TIE: f64 = 1.6;
    laws::anderson_darling(reps, statistic.min(PIVOT + (statistic - PIVOT) / (1.0 + STRETCH_A_TIE * ties)))
}
