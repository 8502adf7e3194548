//! The top 32 bits of a linear congruential generator modulo 2^64, with the constants of Knuth's MMIX.

use super::seed_words;
use crate::answers::{Answers, MODEL};
use crate::engine::congruential::{Lcg, Top32};
use crate::entry::{Entry, Jump, seeding};

const MULTIPLIER: u64 = 6_364_136_223_846_793_005;
const INCREMENT: u64 = 1_442_695_040_888_963_407;

pub fn entry() -> Entry {
    Entry {
        name: "lcg64".into(),
        width: 32,
        state_bits: 64,
        jump: Jump::Power,
        weakness: "lattice structure, and short periods in its low bits",
        nanos_per_word: 0.073,
        seeding: seeding(|seed| Lcg::step_first(Top32::<MULTIPLIER, INCREMENT>, seed_words::<1>(seed)[0])),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs("lcg64", MODEL, &[0x933B_3761, 0xF8C0_B86C, 0xE4A3_4AB3])];
