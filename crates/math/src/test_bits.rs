//! Bit strings for tests, one `bool` a bit.

/// Top bits of a 64-bit linear congruential generator.
pub fn random_bits(seed: u64, count: usize) -> Vec<bool> {
    let next = |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    std::iter::successors(Some(seed), next).skip(2).take(count).map(|state| state >> 63 == 1).collect()
}

/// The layout of [`crate::bits`].
pub fn packed(bits: impl IntoIterator<Item = bool>) -> Vec<u64> {
    let mut words = Vec::new();
    for (i, bit) in bits.into_iter().enumerate() {
        words.resize(i / 64 + 1, 0);
        words[i / 64] |= u64::from(bit) << (63 - i % 64);
    }
    words
}
