//! Blackman and Vigna's xoroshiro128+ with its constants of 2016, which are the ones in the published BigCrush runs.
//! Current libraries use other constants under this name.

use super::seed_words;
use crate::answers::{Answers, TESTINGRNG};
use crate::engine::Word;
use crate::engine::linear::{Linear, Recurrence};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Xoroshiro128Plus;

impl Recurrence<u64, 2> for Xoroshiro128Plus {
    #[inline(always)]
    fn step<W: Word<u64>>([a, b]: [W; 2]) -> ([W; 2], W) {
        let t = a ^ b;
        ([(a.rotate_left(55) ^ t).grouped() ^ (t << 14), t.rotate_left(36)], a + b)
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "xoroshiro128plus".into(),
        width: 64,
        state_bits: 128,
        jump: Jump::Polynomial,
        weakness: "its lowest bit is linear: fails matrix rank and linear complexity tests, most clearly bit-reversed",
        nanos_per_word: 0.12,
        seeding: seeding(|seed| Linear::new(Xoroshiro128Plus, seed_words(seed))),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs(
    "xoroshiro128plus",
    TESTINGRNG,
    &[0x7501_D44A_6A0D_7333, 0x7D22_E089_22B1_EAF5, 0x01EA_FC73_8D41_72C5],
)];
