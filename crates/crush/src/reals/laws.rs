//! Laws of functions of a few uniform numbers.
//!
//! The continuous ones take a row of values at a time. They use no fused multiply-add and no library function, so
//! every SIMD level gives the same bits.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2};

use fearless_simd::{Simd, f64x8, prelude::*, u64x8};
use rngcrush_math::dispatch;

/// Values in a row: enough vectors to hide the latency of a chain of products.
pub const ROW: usize = 32;

type Row<S> = [f64x8<S>; ROW / 8];

/// The chances of seeing 0, 1, …, `d` different symbols in `draws` draws from `d`.
pub fn occupancy(d: usize, draws: usize) -> Vec<f64> {
    let mut chances = vec![0.0; d + 1];
    chances[0] = 1.0;
    for _ in 0..draws {
        for seen in (1..=d).rev() {
            chances[seen] = (chances[seen] * seen as f64 + chances[seen - 1] * (d - seen + 1) as f64) / d as f64;
        }
        chances[0] = 0.0;
    }
    chances
}

/// Replaces each x by P(U₁ ⋯ Uₜ ≤ x) = x Σ (−ln x)ʲ / j!, over j < t.
pub fn product_law(t: u32, values: &mut [f64]) {
    let mut coefficients = vec![0.0; t.next_multiple_of(2) as usize];
    coefficients[0] = 1.0;
    (1..t as usize).for_each(|j| coefficients[j] = coefficients[j - 1] / j as f64);
    dispatch!(simd => for values in values.as_chunks_mut().0 {
        let x = load(simd, values);
        let y = each(#[inline(always)] |i| -ln(x[i].max(f64::MIN_POSITIVE)));
        let mut sum = [f64x8::splat(simd, 0.0); 4];
        // Two terms at a step, which halves the chain of dependent operations.
        for &[even, odd] in coefficients.as_chunks().0.iter().rev() {
            sum = each(#[inline(always)] |i| sum[i] * (y[i] * y[i]) + (y[i] * odd + even));
        }
        store(each(#[inline(always)] |i| x[i] * sum[i]), values);
    });
}

/// Replaces each x by P(U₁ + ⋯ + Uₙ ≤ x) = Σ (−1)ʲ (x − j)ⁿ / j! (n − j)!, over j < x (Irwin and Hall).
///
/// The sum runs from the nearer end. Cancellation costs about 10⁻¹² at n = 30, and 10⁻⁷ at n = 59.
pub fn sum_law(n: u32, values: &mut [f64]) {
    let size = f64::from(n);
    let first = (1..=n).map(f64::from).product::<f64>().recip();
    dispatch!(simd => for values in values.as_chunks_mut().0 {
        let x = load(simd, values);
        let nearer = each(#[inline(always)] |i| x[i].min(-x[i] + size));
        let (mut tail, mut coefficient) = ([f64x8::splat(simd, 0.0); 4], first);
        for j in (0..n.div_ceil(2)).map(f64::from) {
            let term = power(each(#[inline(always)] |i| (nearer[i] - j).max(0.0)), n);
            tail = each(#[inline(always)] |i| tail[i] + term[i] * coefficient);
            coefficient *= (j - size) / (j + 1.0);
        }
        store(each(#[inline(always)] |i| x[i].simd_lt(size / 2.0).select(tail[i], -tail[i] + 1.0)), values);
    });
}

/// Replaces each x by P(max(U₁, …, Uₜ) ≤ x) = xᵗ.
///
/// Squaring is off by up to t last places, so `powf` decides wherever that could change ⌊d xᵗ⌋.
pub fn maximum_law(t: u32, d: f64, values: &mut [f64]) {
    let doubt = 2.0 * f64::from(t) * f64::EPSILON * d;
    dispatch!(simd => for values in values.as_chunks_mut().0 {
        let u = power(load(simd, values), t);
        let [a, b, c, e] = each(#[inline(always)] |i| (u[i] * d - (u[i] * d).round_ties_even()).abs());
        if a.min(b).min(c.min(e)).simd_lt(doubt).any_true() {
            let before = *values;
            store(u, values);
            settle_doubts(t, d, doubt, &before, values);
        } else {
            store(u, values);
        }
    });
}

#[cold]
fn settle_doubts(t: u32, d: f64, doubt: f64, maxima: &[f64], powers: &mut [f64]) {
    for (x, u) in maxima.iter().zip(powers).filter(|(_, u)| (**u * d - (**u * d).round()).abs() < doubt) {
        *u = x.powf(f64::from(t));
    }
}

#[inline(always)]
fn each<T>(part: impl Fn(usize) -> T) -> [T; 4] {
    [part(0), part(1), part(2), part(3)]
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f64; ROW]) -> Row<S> {
    each(
        #[inline(always)]
        |i| f64x8::from_slice(simd, &values[8 * i..][..8]),
    )
}

#[inline(always)]
fn store<S: Simd>(row: Row<S>, values: &mut [f64; ROW]) {
    each(
        #[inline(always)]
        |i| row[i].to_array(),
    )
    .as_flattened()
    .iter()
    .zip(values)
    .for_each(|(new, old)| *old = *new);
}

#[inline(always)]
fn power<S: Simd>(x: Row<S>, exponent: u32) -> Row<S> {
    let mut result = x;
    for bit in (0..exponent.ilog2()).rev() {
        result = each(
            #[inline(always)]
            |i| result[i] * result[i],
        );
        if exponent >> bit & 1 == 1 {
            result = each(
                #[inline(always)]
                |i| result[i] * x[i],
            );
        }
    }
    result
}

/// ln x within 10⁻¹³ for a positive normal x = 2ᵉ m, with m near 1, from ln m = 2 artanh((m − 1) / (m + 1)).
#[inline(always)]
fn ln<S: Simd>(x: f64x8<S>) -> f64x8<S> {
    const INTEGERS: f64 = (1u64 << 52) as f64;
    let bits = x.bitcast::<u64x8<S>>() + (1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let exponent = ((bits >> 52) | INTEGERS.to_bits()).bitcast::<f64x8<S>>() - (INTEGERS + 1023.0);
    let m = ((bits & ((1 << 52) - 1)) + FRAC_1_SQRT_2.to_bits()).bitcast::<f64x8<S>>();
    let s = (m - 1.0) / (m + 1.0);
    let square = s * s;
    let mut series = square * (2.0 / 15.0) + 2.0 / 13.0;
    for odd in [11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = series * square + 2.0 / odd;
    }
    exponent * LN_2 + s * series
}

#[cfg(test)]
mod tests {
    use rngcrush_math::laws::gamma;
    use rngcrush_math::simd::for_each_level;

    use super::*;

    /// Knuth's poker hands, five cards of ten kinds (The Art of Computer Programming, 3.3.2).
    #[test]
    fn occupancy_gives_the_poker_chances() {
        for (ours, known) in occupancy(10, 5).iter().zip([0.0, 0.0001, 0.0135, 0.18, 0.504, 0.3024, 0.0]) {
            assert!((ours - known).abs() < 1e-15);
        }
    }

    #[test]
    fn minus_the_log_of_a_product_is_a_gamma_variable() {
        for_each_level(|level| {
            for t in [1, 8, 30] {
                let products: [f64; ROW] = std::array::from_fn(|i| (-0.07 * f64::from(t) * (i + 1) as f64).exp());
                let mut ours = products;
                product_law(t, &mut ours);
                for (x, u) in products.iter().zip(ours) {
                    assert!((u / gamma(f64::from(t), -x.ln()).value() - 1.0).abs() < 1e-11, "{level} {t} {x}");
                }
            }
        });
    }

    /// P(k ≤ sum < k + 1) is the Eulerian number ⟨n, k⟩ over n!; those of n = 6 are 1, 57, 302, 302, 57, 1.
    #[test]
    fn sums_follow_the_eulerian_numbers() {
        for_each_level(|level| {
            let mut ours: [f64; ROW] = std::array::from_fn(|i| i as f64);
            sum_law(6, &mut ours);
            for (u, known) in ours.iter().zip([0.0, 1.0, 58.0, 360.0, 662.0, 719.0, 720.0, 720.0]) {
                assert!((u * 720.0 - known).abs() < 1e-11, "{level}");
            }
        });
    }

    #[test]
    fn maxima_on_the_edge_of_a_cell_fall_where_powf_puts_them() {
        for_each_level(|level| {
            let maxima: Vec<f64> = (0..992).map(|cell| (f64::from(cell) / 1000.0).powf(1.0 / 24.0)).collect();
            let mut ours = maxima.clone();
            maximum_law(24, 1000.0, &mut ours);
            for (x, u) in maxima.iter().zip(ours) {
                assert_eq!((u * 1000.0).floor(), (x.powf(24.0) * 1000.0).floor(), "{level} {x}");
            }
        });
    }
}
