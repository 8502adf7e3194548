//! Vigna's xorshift64* (2016).

use super::seed_words;
use crate::answers::{Answers, MODEL};
use crate::engine::Word;
use crate::engine::linear::{Linear, Recurrence};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Xorshift64Star;

impl Recurrence<u64, 1> for Xorshift64Star {
    #[inline(always)]
    fn step<W: Word<u64>>([x]: [W; 1]) -> ([W; 1], W) {
        let x = x ^ (x >> 12);
        let x = x ^ (x << 25);
        let x = x ^ (x >> 27);
        ([x], x * 0x2545_F491_4F6C_DD1D)
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "xorshift64star".into(),
        width: 64,
        state_bits: 64,
        jump: Jump::Polynomial,
        weakness: "its lowest bit is linear: fails matrix rank and linear complexity tests, most clearly bit-reversed",
        nanos_per_word: 0.15,
        seeding: seeding(|seed| Linear::new(Xorshift64Star, seed_words(seed))),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs(
    "xorshift64star",
    MODEL,
    &[0x48E7_F290_0339_F71B, 0x9E34_4446_81E7_2BFE, 0x317B_2E24_6B36_09E5],
)];
