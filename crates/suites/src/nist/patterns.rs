//! The tests that count overlapping patterns.

use rngcrush_core::PValue;
use rngcrush_math::bits::{PatternCounter, aperiodic_templates, shorten_patterns};
use rngcrush_math::dispatch;
use rngcrush_math::laws::{bounds, chi_square};

use super::value::{Value, times};

pub(crate) const TEMPLATE_BLOCKS: usize = 8;

/// The templates that sts 2.1.2 takes: at most 148, at even steps through their list.
pub(crate) fn templates(width: usize) -> Vec<usize> {
    const MOST: usize = 148;
    let all: Vec<_> = aperiodic_templates(width).collect();
    all.iter().copied().step_by((all.len() / MOST).max(1)).take(MOST).collect()
}

/// Section 2.7: each template's standardised counts in eight blocks make a chi-square variable.
///
/// A template cannot overlap itself, so skipping past each match, as the standard says, changes no count. Its count
/// has a generating polynomial with real roots only (Chudnovsky and Seymour), so it is a sum of independent indicators.
pub(crate) fn non_overlapping_templates(
    (bits, length): (&[u64], usize),
    (templates, width): (&[usize], usize),
    counter: &mut PatternCounter,
) -> impl Iterator<Item = Value> {
    let block = length / TEMPLATE_BLOCKS;
    let mut matches = vec![[0; TEMPLATE_BLOCKS]; templates.len()];
    for i in 0..TEMPLATE_BLOCKS {
        let counts = counter.count(bits, i * block..(i + 1) * block - width + 1, width);
        matches.iter_mut().zip(templates).for_each(|(matches, &template)| matches[i] = u64::from(counts[template]));
    }
    let chance = (-(width as f64)).exp2();
    let mean = (block - width + 1) as f64 * chance;
    let variance = block as f64 * chance * (1.0 - (2 * width - 1) as f64 * chance);
    matches.into_iter().map(move |matches| {
        let statistic = matches.iter().map(|&count| (count as f64 - mean).powi(2)).sum::<f64>() / variance;
        Value::new(statistic, chi_square(TEMPLATE_BLOCKS as f64, statistic), None, || {
            bounds::rare_events(&matches, mean)
        })
        .tempered(|| {
            let deviance: f64 = matches.iter().map(|&count| bounds::deviance(count, mean)).sum();
            chi_square(TEMPLATE_BLOCKS as f64, 2.0 * deviance * mean / variance)
        })
    })
}

/// Sections 2.11 and 2.12, from one count of the patterns in the sequence taken as a ring. Each test runs if it is
/// given its parameter.
pub(crate) fn serial_and_entropy(
    (bits, length): (&[u64], usize),
    (serial_m, entropy_m): (Option<usize>, Option<usize>),
    counter: &mut PatternCounter,
) -> (Option<[Value; 2]>, Option<Value>) {
    let widths = [serial_m, entropy_m.map(|m| m + 1)];
    let mut found = (None, None);
    if let (Some(&narrowest), Some(&widest)) = (widths.iter().flatten().min(), widths.iter().flatten().max()) {
        let mut counts = counter.count_cyclic(bits, length, widest);
        for width in (narrowest..=widest).rev() {
            found.0 = found.0.or_else(|| (widths[0] == Some(width)).then(|| serial(counts, length)));
            found.1 = found.1.or_else(|| (widths[1] == Some(width)).then(|| approximate_entropy(counts)));
            counts = shorten_patterns(counts);
        }
    }
    found
}

/// How many more ones than zeros follow each pattern, and how many bits follow it.
#[inline(always)]
fn leanings(counts: &[u32]) -> impl Iterator<Item = (i64, i64)> {
    let pairs = counts.as_chunks::<2>().0.iter();
    pairs.map(|&[zeros, ones]| (i64::from(ones) - i64::from(zeros), i64::from(ones) + i64::from(zeros)))
}

/// The same for the difference that the pattern's first bit makes.
#[inline(always)]
fn contrasts(counts: &[u32]) -> impl Iterator<Item = (i64, i64)> {
    let (after_zero, after_one) = counts.split_at(counts.len() / 2);
    leanings(after_zero).zip(leanings(after_one)).map(|(zero, one)| (zero.0 - one.0, zero.1 + one.1))
}

/// Each bit that is counted across the ring's seam can add at most 1/2 to the logarithm of the evidence.
fn ring_bound(counts: &[u32], sums: impl Iterator<Item = (i64, i64)>) -> PValue {
    let sums: Vec<_> = sums.map(|(sum, variance)| (sum as f64, variance as f64)).collect();
    times(bounds::martingales(&sums), (f64::from(counts.len().ilog2() - 1) / 2.0).exp())
}

/// The first and second differences of the standard's ψ² are chi-square. They are sums of squared leanings and of
/// squared contrasts, which spares subtracting large numbers.
pub(crate) fn serial(counts: &[u32], length: usize) -> [Value; 2] {
    let (first, second) = dispatch!(_ => (
        leanings(counts).map(|(sum, _)| sum * sum).sum::<i64>(),
        contrasts(counts).map(|(sum, _)| sum * sum).sum::<i64>(),
    ));
    let value = |squares: i64, degrees: usize, bound: &dyn Fn() -> PValue| {
        let statistic = squares as f64 * degrees as f64 / length as f64;
        Value::new(statistic, chi_square(degrees as f64, statistic), None, bound)
    };
    [
        value(first, counts.len() / 2, &|| ring_bound(counts, leanings(counts))),
        value(second, counts.len() / 4, &|| ring_bound(counts, contrasts(counts))),
    ]
}

/// 2n (ln 2 − ApEn) is chi-square: it is the likelihood-ratio statistic for the bit that follows each pattern.
pub(crate) fn approximate_entropy(counts: &[u32]) -> Value {
    let term = |count: u32, total: u32| match f64::from(count) {
        0.0 => 0.0,
        count => count * (2.0 * count / f64::from(total)).ln(),
    };
    let pairs = counts.as_chunks::<2>().0;
    let statistic = 2.0 * pairs.iter().map(|&[a, b]| term(a, a + b) + term(b, a + b)).sum::<f64>();
    Value::new(statistic, chi_square(pairs.len() as f64, statistic), None, || ring_bound(counts, leanings(counts)))
        .tempered(|| {
            let visits = counts.iter().map(|&count| f64::from(count)).sum::<f64>() / pairs.len() as f64;
            chi_square(pairs.len() as f64, statistic / (1.0 + likelihood_excess(visits)))
        })
}

/// The part by which a likelihood ratio on so many `visits` to each context exceeds its chi-square law (Williams, 1976).
pub(crate) fn likelihood_excess(visits: f64) -> f64 {
    0.5 / visits
}
