//! Marsaglia's 32-bit xorshift generator (2003), started from the low half of the seed.

use crate::answers::{Answers, TESTINGRNG};
use crate::engine::Word;
use crate::engine::linear::{Linear, Recurrence};
use crate::entry::{Entry, Jump, seeding};

#[derive(Clone)]
struct Xorshift32;

impl Recurrence<u32, 1> for Xorshift32 {
    #[inline(always)]
    fn step<W: Word<u32>>([y]: [W; 1]) -> ([W; 1], W) {
        let y = y ^ (y << 13);
        let y = y ^ (y >> 17);
        let y = y ^ (y << 5);
        ([y], y)
    }
}

pub fn entry() -> Entry {
    Entry {
        name: "xorshift32".into(),
        width: 32,
        state_bits: 32,
        jump: Jump::Polynomial,
        weakness: "linear, with a period below 2^32: fails every battery",
        nanos_per_word: 0.095,
        seeding: seeding(|seed| Linear::new(Xorshift32, [seed as u32])),
    }
}

pub const ANSWERS: &[Answers] = &[Answers::outputs("xorshift32", TESTINGRNG, &[0x1E29_0784, 0xE5EA_85E8, 0x8A36_A3F9])];
