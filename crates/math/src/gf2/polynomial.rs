//! Polynomials over GF(2). The coefficient of x^i is bit `i % 64` of word `i / 64`.

use super::carryless::{LANES, Multiplier, with_multiplier};

/// The most words that a factor of a schoolbook product has.
const SCHOOLBOOK_WORDS: usize = 96;

/// The product, in `a.len() + b.len()` words, by Karatsuba's method.
pub fn multiply(a: &[u64], b: &[u64]) -> Vec<u64> {
    let mut product = vec![0; a.len() + b.len()];
    add_product(&mut product, a, b);
    product
}

/// Adds `a * b` to `sum`, which has at least `a.len() + b.len()` words.
pub(super) fn add_product(sum: &mut [u64], a: &[u64], b: &[u64]) {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let half = long.len().div_ceil(2);
    if short.is_empty() {
    } else if long.len() <= SCHOOLBOOK_WORDS {
        with_multiplier!(multiplier => schoolbook(multiplier, sum, short, long));
    } else if short.len() <= half {
        add_product(sum, short, &long[..half]);
        add_product(&mut sum[half..], short, &long[half..]);
    } else {
        let ((a0, a1), (b0, b1)) = (short.split_at(half), long.split_at(half));
        let (mut a01, mut b01) = (a0.to_vec(), b0.to_vec());
        add(&mut a01, a1);
        add(&mut b01, b1);
        add_product(&mut sum[half..], &a01, &b01);
        for (offset, product) in [(0, multiply(a0, b0)), (half, multiply(a1, b1))] {
            add(&mut sum[offset..], &product);
            add(&mut sum[offset + half..], &product);
        }
    }
}

#[inline(always)]
pub(super) fn add(sum: &mut [u64], term: &[u64]) {
    for (sum, term) in sum.iter_mut().zip(term) {
        *sum ^= term;
    }
}

/// Gathers all the terms of eight words of the product before it touches memory.
#[inline(always)]
fn schoolbook(multiplier: impl Multiplier, sum: &mut [u64], short: &[u64], long: &[u64]) {
    let mut padded = [0; SCHOOLBOOK_WORDS + 2 * LANES];
    padded[LANES..][..long.len()].copy_from_slice(long);
    for start in (0..short.len() + long.len() - 1).step_by(LANES) {
        let (mut low, mut high) = ([0; LANES], [0; LANES]);
        for i in (start + 1).saturating_sub(long.len())..short.len().min(start + LANES) {
            let words = padded[LANES + start - i..].first_chunk().expect("padding follows");
            let product = multiplier.multiply([short[i]; LANES], *words);
            add(&mut low, &product[0]);
            add(&mut high, &product[1]);
        }
        add(&mut sum[start..], &low);
        add(&mut sum[start + 1..], &high);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::for_each_level;
    use crate::test_bits::{packed, random_bits};

    fn shift_and_add(a: &[u64], b: &[u64]) -> Vec<u64> {
        let mut product = vec![0; a.len() + b.len()];
        for i in (0..64 * a.len()).filter(|i| a[i / 64] >> (i % 64) & 1 == 1) {
            for (j, &word) in b.iter().enumerate() {
                let shifted = u128::from(word) << (i % 64);
                product[i / 64 + j] ^= shifted as u64;
                product[i / 64 + j + 1] ^= (shifted >> 64) as u64;
            }
        }
        product
    }

    #[test]
    fn products_agree_with_shift_and_add() {
        for (m, n) in [(0, 3), (1, 1), (7, 9), (8, 8), (96, 96), (97, 50), (49, 97), (3, 400), (301, 257)] {
            let random = (packed(random_bits(2, 64 * m)), packed(random_bits(3, 64 * n)));
            for (a, b) in [random, (vec![!0; m], vec![!0; n])] {
                let expected = shift_and_add(&a, &b);
                for_each_level(|_| assert_eq!(multiply(&a, &b), expected, "{m} by {n} words"));
            }
        }
    }
}
