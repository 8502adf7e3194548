//! Marsaglia's xor128 (2003).

use super::seed_u32s;
use crate::answers::{Answers, TESTINGRNG};
use crate::engine::Word;
use crate::engine::linear::{Linear, Recurrence};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Xor128;

impl Recurrence<u32, 4> for Xor128 {
    #[inline(always)]
    fn step<W: Word<u32>>([x, y, z, w]: [W; 4]) -> ([W; 4], W) {
        let t = x ^ (x << 11);
        let next = w ^ (w >> 19) ^ t ^ (t >> 8);
        ([y, z, w, next], next)
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "xorshift_k4".into(),
        width: 32,
        state_bits: 128,
        jump: Jump::Polynomial,
        weakness: "every bit is linear: fails matrix rank and linear complexity tests",
        nanos_per_word: 0.1,
        seeding: seeding(|seed| Linear::new(Xor128, seed_u32s(seed))),
    }
}

pub const ANSWERS: &[Answers] =
    &[Answers::outputs("xorshift_k4", TESTINGRNG, &[0x9C3B_7068, 0x8747_5809, 0xBE5A_E8F1])];
