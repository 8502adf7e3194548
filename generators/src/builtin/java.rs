//! `new java.util.Random(seed).nextInt()`: the top 32 bits of a linear congruential generator modulo 2^48.

use crate::answers::Answers;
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

/// −1170105035, 234785527 and −1360544799.
pub const ANSWERS: &[Answers] = &[Answers::bytes("java", "Java's new Random(42)", 42, "359d41baf78afe0de1bbe7ae")];
