//! Działa's Collatz-Weyl generator on 64-bit words (2023).

use super::splitmix63::odd_increment;
use crate::answers::{Answers, TESTINGRNG};
use crate::engine::Generator;
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct CollatzWeyl64 {
    x: u64,
    sum: u64,
    weyl: u64,
    increment: u64,
}

impl Generator for CollatzWeyl64 {
    type Output = u64;

    #[inline(always)]
    fn next(&mut self) -> u64 {
        self.sum = self.sum.wrapping_add(self.x);
        self.weyl = self.weyl.wrapping_add(self.increment);
        self.x = (self.x >> 1).wrapping_mul(self.sum | 1) ^ self.weyl;
        (self.sum >> 48) ^ self.x
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "CG64".into(),
        width: 64,
        state_bits: 255,
        jump: Jump::None,
        weakness: "its first output is its increment, as no outputs are dropped after seeding",
        nanos_per_word: 2.0,
        seeding: seeding(|seed| CollatzWeyl64 { x: 0, sum: 0, weyl: 0, increment: odd_increment(seed, 0) }),
    }
}

pub const ANSWERS: &[Answers] =
    &[Answers::outputs("CG64", TESTINGRNG, &[0xE7E5_C4F5_C97D_1E77, 0x5317_B50D_7ED6_A566, 0x9C12_4F54_3260_6DC3])];
