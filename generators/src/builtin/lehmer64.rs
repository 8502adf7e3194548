//! A multiplicative congruential generator modulo 2^128 that gives its top 64 bits, as in testingRNG. As there, the
//! state is not made odd, and each trailing zero bit in it halves the period.

use super::seed_u128s;
use crate::answers::{Answers, TESTINGRNG};
use crate::engine::congruential::{Lcg, Top64};
use crate::entry::{Entry, Jump, seeding};

const MULTIPLIER: u128 = 0xDA94_2042_E4DD_58B5;

pub fn entry() -> Entry {
    Entry {
        name: "lehmer64".into(),
        width: 64,
        state_bits: 128,
        jump: Jump::Power,
        weakness: "lattice structure: fails PractRand at 128 GiB, and birthday spacings on every 4096th output",
        nanos_per_word: 0.21,
        seeding: seeding(|seed| Lcg::step_first(Top64::<MULTIPLIER, 0>, seed_u128s::<1>(seed)[0])),
    }
}

pub const ANSWERS: &[Answers] =
    &[Answers::outputs("lehmer64", TESTINGRNG, &[0x8850_D06C_5D7C_77C4, 0x0B9F_3576_1D61_6F40, 0x6467_EE7D_466D_A4AA])];
