//! Multiples of a fraction, modulo 1. Numbers are slices of 64-bit limbs, lowest first.

use dashu_int::UBig;

/// 1 in the unit of [`Fraction::times`].
pub const ONE: f64 = (1u128 << 127) as f64 * 2.0;

pub fn number(limbs: &[u64]) -> UBig {
    UBig::from_le_bytes(bytemuck::cast_slice(limbs))
}

/// A number in [0, 1), as its first 64-bit digits.
pub struct Fraction(Vec<u64>);

impl Fraction {
    /// `numerator / modulus`, closely enough for factors of up to `limbs` limbs.
    pub fn new(numerator: &UBig, modulus: &UBig, limbs: usize) -> Self {
        let mut bytes = (((numerator % modulus) << (64 * (limbs + 2))) / modulus).to_le_bytes().into_vec();
        bytes.resize(8 * (limbs + 2), 0);
        Self(bytes.as_chunks().0.iter().rev().map(|&digit| u64::from_le_bytes(digit)).collect())
    }

    /// The fractional part of its product with `factor`, in units of 2⁻¹²⁸ and short by less than two for each limb.
    ///
    /// Of a limb's products with the digits only three matter: the others are whole numbers, or too small.
    #[inline(always)]
    pub fn times(&self, factor: impl IntoIterator<Item = u64>) -> u128 {
        let mut sum = 0u128;
        for (limb, digits) in factor.into_iter().zip(self.0.windows(3)) {
            let product = |digit: u64| u128::from(limb) * u128::from(digit);
            sum = sum.wrapping_add(product(digits[0]) << 64).wrapping_add(product(digits[1]));
            sum = sum.wrapping_add(product(digits[2]) >> 64);
        }
        sum
    }
}

#[cfg(test)]
mod tests {
    use rngcrush_core::testing::good_word;

    use super::*;

    #[test]
    fn agrees_with_big_integers() {
        for limbs in [1, 4, 16] {
            let draw = |seed| (0..limbs as u64).map(|i| u64::from(good_word(seed, i)) * 0xFFFF_FFFF).collect();
            let [factor, numerator, modulus]: [Vec<u64>; 3] = [1, 2, 3].map(draw);
            let (numerator, modulus) = (number(&numerator), number(&modulus));
            let exact = u128::try_from(((number(&factor) * &numerator % &modulus) << 128) / &modulus).unwrap();
            assert!(exact - Fraction::new(&numerator, &modulus, limbs).times(factor) <= 2 * limbs as u128);
        }
    }
}
