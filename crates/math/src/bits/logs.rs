//! Sums of logarithms, as Maurer's universal statistic needs them.

use crate::dispatch;

/// Independent products. Their number is fixed, so that rounding is the same at every SIMD level.
const LANES: usize = 32;
/// Factors below `2^32` that a product in `[1, 2)` can take without overflow.
const DEPTH: usize = 31;

/// The sum of the base-2 logarithms of `values`, all of which must be positive.
///
/// It multiplies the values, moves the exponents into an integer before they overflow, and takes
/// one logarithm at the end.
pub fn sum_of_logs(values: &[u32]) -> f64 {
    const ONE: u64 = 1f64.to_bits();
    const MANTISSA: u64 = (1 << 52) - 1;
    dispatch!(_ => {
        let mut products = [1f64; LANES];
        let mut exponent = 0;
        for batch in values.chunks(LANES * (DEPTH - 1)) {
            let (rows, rest) = batch.as_chunks::<LANES>();
            let mut last = [1; LANES];
            last[..rest.len()].copy_from_slice(rest);
            for part in [rows, &[last]] {
                for row in part {
                    for (product, &value) in products.iter_mut().zip(row) {
                        *product *= f64::from(value);
                    }
                }
            }
            for product in &mut products {
                exponent += (product.to_bits() - ONE) >> 52;
                *product = f64::from_bits((product.to_bits() & MANTISSA) | ONE);
            }
        }
        exponent as f64 + libm::log2(products.iter().product())
    })
}
