//! A five-word xorshift generator with a product as its output, from a newsgroup post by Marsaglia. It is not xorwow.

use super::seed_u32s;
use crate::answers::{Answers, TESTINGRNG};
use crate::engine::Word;
use crate::engine::linear::{Linear, Recurrence};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Xorshift160;

impl Recurrence<u32, 5> for Xorshift160 {
    #[inline(always)]
    fn step<W: Word<u32>>([x, y, z, w, v]: [W; 5]) -> ([W; 5], W) {
        let t = x ^ (x >> 7);
        let next = v ^ (v << 6) ^ t ^ (t << 13);
        ([y, z, w, v, next], (z + z + 1) * next)
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "xorshift_k5".into(),
        width: 32,
        state_bits: 160,
        jump: Jump::Polynomial,
        weakness: "its lowest bit is linear: fails matrix rank and linear complexity tests, most clearly bit-reversed",
        nanos_per_word: 0.13,
        seeding: seeding(|seed| Linear::new(Xorshift160, seed_u32s(seed))),
    }
}

pub const ANSWERS: &[Answers] =
    &[Answers::outputs("xorshift_k5", TESTINGRNG, &[0x5812_97CE, 0xED2C_3669, 0x72AB_62B2])];
