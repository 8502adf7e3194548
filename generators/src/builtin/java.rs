//! `new java.util.Random(seed).nextInt()`: the top 32 bits of a linear congruential generator modulo 2^48.

use crate::engine::congruential::{Lcg, Top32};
use crate::entry::{Entry, Jump, seeding};

const MULTIPLIER: u64 = 0x5_DEEC_E66D;
const INCREMENT: u64 = 11;
/// The state is kept at the top of a 64-bit word.
const SHIFT: u32 = 64 - 48;

pub fn entry() -> Entry {
    Entry {
        name: "java".into(),
        width: 32,
        state_bits: 48,
        jump: Jump::Power,
        weakness: "a small lattice, and short periods in its low bits: fails PractRand at 1 MiB",
        nanos_per_word: 0.076,
        seeding: seeding(|seed| {
            Lcg::step_first(Top32::<MULTIPLIER, { INCREMENT << SHIFT }>, (seed ^ MULTIPLIER) << SHIFT)
        }),
    }
}

#[cfg(test)]
mod tests {
    /// What Java's `new Random(42)` is well known to give.
    #[test]
    fn agrees_with_java() {
        let expected = [-1_170_105_035, 234_785_527, -1_360_544_799].map(i32::to_le_bytes);
        assert_eq!(crate::testing::bytes("java", 42, 12), expected.as_flattened());
    }
}
