//! The tests that take one count or sum from the whole sequence.

use rngcrush_core::PValue;
use rngcrush_math::bits::{count_differences, count_ones, sum_of_log_gaps};
use rngcrush_math::laws::{bounds, chi_square};
use rngcrush_math::spectrum::{PeakCounter, PeakScratch};

use super::value::{Value, both_normal_tails};

/// Section 2.1: the excess of ones is normal.
pub(crate) fn frequency(bits: &[u64], length: usize) -> Value {
    let n = length as f64;
    let excess = 2.0 * count_ones(bits, 0..length) as f64 - n;
    Value::new(excess, both_normal_tails(excess / n.sqrt()), None, || bounds::walk(n, excess))
}

/// Section 2.3: the number of runs is normal, given the share of ones.
///
/// NIST gives 0 when that share is four standard deviations out, as it is in one good sequence in 16,000. The
/// corrected p-value has no such check.
pub(crate) fn runs(bits: &[u64], length: usize) -> Value {
    let n = length as f64;
    let share = count_ones(bits, 0..length) as f64 / n;
    let changes = count_differences(bits, 1, length - 1) as f64;
    let spread = 2.0 * share * (1.0 - share);
    let p = both_normal_tails((changes + 1.0 - n * spread) / (spread * n.sqrt()));
    let (p, corrected) = if (share - 0.5).abs() > 2.0 / n.sqrt() { (PValue::ZERO, Some(p)) } else { (p, None) };
    Value::new(changes + 1.0, p, corrected, || bounds::walk(n - 1.0, 2.0 * changes - (n - 1.0)))
}

/// Section 2.6: the number of frequencies below the height that 95% stay under is normal.
///
/// NIST divides the binomial variance by 4; Pareschi, Rovatti and Setti found 3.8. No bound is proven. Ours treats the
/// frequencies as independent, which nearly doubles the variance.
pub(crate) fn spectral(bits: &[u64], length: usize, counter: &PeakCounter, scratch: &mut PeakScratch) -> Value {
    let n = length as f64;
    let low = counter.count_below(bits, 2.995_732_274 * n, scratch);
    let p = |divisor: f64| both_normal_tails((low as f64 - 0.95 * n / 2.0) / (n * 0.95 * 0.05 / divisor).sqrt());
    let (counts, chances) = ([low, length as u64 / 2 - low], [0.95, 0.05]);
    Value::new(low as f64, p(4.0), Some(p(3.8)), || bounds::multinomial(&counts, &chances))
        .tempered(|| chi_square(1.0, 3.8 * bounds::relative_entropy(&counts, &chances)))
}

/// The mean and variance of the logarithm of a gap, for blocks of 6 to 16 bits, as the standard rounds them.
const UNIVERSAL_MOMENTS: [(f64, f64); 11] = [
    (5.217_705_2, 2.954),
    (6.196_250_7, 3.125),
    (7.183_665_6, 3.238),
    (8.176_424_8, 3.311),
    (9.172_324_3, 3.356),
    (10.170_032, 3.384),
    (11.168_765, 3.401),
    (12.168_070, 3.410),
    (13.167_693, 3.416),
    (14.167_488, 3.419),
    (15.167_379, 3.421),
];

/// The widest blocks of which the sequence holds 1010 times every kind.
pub(crate) fn universal_width(length: usize) -> Option<usize> {
    (6..=16).rev().find(|&width| length >= (1010 * width) << width)
}

/// Section 2.9, Maurer's test: the mean logarithm of the gaps between equal blocks is normal.
///
/// No bound is proven. Ours treats the gaps as independent, which at least doubles the variance.
pub(crate) fn universal(bits: &[u64], length: usize) -> Option<Value> {
    universal_width(length).map(|width| universal_at(bits, length, width))
}

/// The same with blocks of `width` bits, which may be narrower than the length allows.
pub(crate) fn universal_at(bits: &[u64], length: usize, width: usize) -> Value {
    let (mean, variance) = UNIVERSAL_MOMENTS[width - 6];
    let initial = 10 << width;
    let tested = length / width - initial;
    let (l, k) = (width as f64, tested as f64);
    let statistic = sum_of_log_gaps(bits, width, initial, tested) / k;
    let z = (statistic - mean) / (variance / k).sqrt();
    let dependence = 0.7 - 0.8 / l + (4.0 + 32.0 / l) * k.powf(-3.0 / l) / 15.0;
    Value::new(statistic, both_normal_tails(z / dependence), None, || both_normal_tails(z))
}
