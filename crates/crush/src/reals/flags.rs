//! One bit for each word, from a comparison.

use fearless_simd::{Simd, i32x16, mask32x16, prelude::*, u32x16};

use super::WORDS;

/// Bit i is the flag of word i of a block of 64, where `test(at)` flags the sixteen words from `at`.
#[inline(always)]
pub fn flags<S: Simd>(test: impl Fn(usize) -> mask32x16<S>) -> u64 {
    test(0).to_bitmask() | test(16).to_bitmask() << 16 | test(32).to_bitmask() << 32 | test(48).to_bitmask() << 48
}

/// Writes `base` plus the place of each set bit to the start of `room`, and rubbish after them.
///
/// It is quick for up to `USUAL` set bits, at most 16: writing too many is cheaper than a branch on their number.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn list_ones<S: Simd, const USUAL: usize>(simd: S, mut bits: u64, base: u32, room: &mut [u32]) {
    #[cfg(target_arch = "x86_64")]
    if USUAL > 2 && simd.level().as_avx512().is_some() && bits.count_ones() <= 16 {
        use fearless_simd::u8x64;
        let places = u8x64::from_fn(simd, |place| place as u8).compress(SimdMask::from_bitmask(simd, bits));
        return (places.widen().0.widen().0 + base).store_slice(&mut room[..16]);
    }
    for place in &mut room[..USUAL] {
        (*place, bits) = (base + bits.trailing_zeros(), bits & bits.wrapping_sub(1));
    }
    let mut slot = USUAL;
    while bits != 0 {
        (room[slot], bits) = (base + bits.trailing_zeros(), bits & (bits - 1));
        slot += 1;
    }
}

/// The sixteen words from `at`.
#[inline(always)]
pub fn load<S: Simd>(simd: S, words: &[u32], at: usize) -> u32x16<S> {
    u32x16::from_slice(simd, &words[at..at + 16])
}

/// The words whose real number, without `r` leading bits, lies in [α, β).
#[derive(Clone, Copy)]
pub struct Interval {
    r: u32,
    /// Moves the interval to the bottom of the signed integers, where one comparison finds it on every processor.
    shift: u32,
    end: i32,
}

impl Interval {
    /// What [`new`](Self::new) asks for.
    pub const NEED: &str = "[alpha, beta) must be a part of [0, 1), neither empty nor whole";

    /// `None` unless the interval lies in [0, 1], and holds some words but not all.
    pub fn new(r: u32, alpha: f64, beta: f64) -> Option<Self> {
        let (first, end) = ((alpha * WORDS).ceil(), (beta * WORDS).ceil());
        (0.0 <= first && first < end && end <= WORDS && end - first < WORDS).then(|| Self {
            r,
            shift: (1u32 << 31).wrapping_sub(first as u32),
            end: i32::MIN.wrapping_add_unsigned((end - first) as u32),
        })
    }

    /// Whether `word` lies in it.
    #[inline(always)]
    pub fn holds(self, word: u32) -> bool {
        (word << self.r).wrapping_add(self.shift).cast_signed() < self.end
    }

    /// Which of `words` lie in it.
    #[inline(always)]
    pub fn hits<S: Simd>(self, words: u32x16<S>) -> mask32x16<S> {
        ((words << self.r) + self.shift).bitcast::<i32x16<S>>().simd_lt(self.end)
    }
}
