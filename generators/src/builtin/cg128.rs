//! Działa's Collatz-Weyl generator on 128-bit words (2023).

use super::seed_u128s;
use crate::answers::{Answers, TESTINGRNG};
use crate::engine::Generator;
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct CollatzWeyl128 {
    x: u128,
    sum: u128,
    weyl: u128,
    increment: u128,
}

impl Generator for CollatzWeyl128 {
    type Output = u128;

    #[inline(always)]
    fn next(&mut self) -> u128 {
        self.sum = self.sum.wrapping_add(self.x);
        self.weyl = self.weyl.wrapping_add(self.increment);
        self.x = (self.x >> 1).wrapping_mul(self.sum | 1) ^ self.weyl;
        (self.sum >> 96) ^ self.x
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "CG128".into(),
        width: 128,
        state_bits: 511,
        jump: Jump::None,
        weakness: "its first output is its increment, as no outputs are dropped after seeding",
        nanos_per_word: 0.56,
        seeding: seeding(|seed| CollatzWeyl128 { x: 0, sum: 0, weyl: 0, increment: seed_u128s::<1>(seed)[0] | 1 }),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs(
    "CG128",
    TESTINGRNG,
    &[
        0x11D5_CF7B_5B0A_E679_632C_04CF_0F02_8CBB,
        0xAAD8_DECC_25C8_FF09_BB19_5291_A273_97E2,
        0x7BBF_3EC1_FA7A_3297_8303_C041_9C16_FF46,
    ],
)];
